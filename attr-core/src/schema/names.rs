//! Names as people spell them: loose matching, and suggestions for near misses.

use alloc::{borrow::ToOwned, boxed::Box, string::String, vec::Vec};
use core::fmt;

use once_cell::race::OnceBox;

/// No real name is longer, and comparing two names costs the product of their lengths.
const LONGEST: usize = 96;

/// Drops case, spaces and punctuation, so that `Max Health` and `max_health` are one name.
pub(crate) fn fold(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: Vec<char> = fold(name).take(LONGEST).collect();
    let allowed = (wanted.len() / 3).max(1);
    let mut other: Vec<char> = Vec::new();
    candidates
        .into_iter()
        .filter_map(|candidate| {
            other.clear();
            other.extend(fold(candidate).take(LONGEST));
            if other.len().abs_diff(wanted.len()) > allowed {
                return None;
            }
            let edits = distance(&wanted, &other);
            (edits <= allowed && keeps_meaning(name, candidate)).then_some((edits, candidate))
        })
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

/// Whether each word of `name` is at most a slip away from its match. `heal_dealt` is few edits from
/// `hit_dealt`, but `heal` is another word than `hit`.
fn keeps_meaning(name: &str, candidate: &str) -> bool {
    let (mut typed, mut known) = (words(name), words(candidate));
    if typed.concat() == known.concat() {
        return !typed.is_empty();
    } else if typed.len() != known.len() {
        (typed, known) = (alloc::vec![typed.concat()], alloc::vec![known.concat()]);
    }
    typed.iter().zip(&known).all(|(a, b)| {
        let (edits, length) = (distance(a, b), a.len().max(b.len()));
        // Another start makes another word of a short one, and `un` or `dis` makes the opposite.
        let starts_alike = a.first() == b.first() || (a.first(), a.get(1)) == (b.get(1), b.first());
        match edits {
            0 => true,
            1 => length > 1 && starts_alike || length > 4,
            2 => length > 5 && starts_alike,
            _ => false,
        }
    })
}

/// The folded words of `MaxHealth`, `max_health` or `Max Health`.
fn words(name: &str) -> Vec<Vec<char>> {
    let (mut words, mut last) = (Vec::<Vec<char>>::new(), ' ');
    let letters = name.chars().flat_map(|letter| {
        let is_start = !last.is_alphanumeric() || last.is_lowercase() && letter.is_uppercase();
        last = letter;
        letter.to_lowercase().filter(move |_| letter.is_alphanumeric()).map(move |it| (it, is_start))
    });
    for (letter, is_start) in letters.take(LONGEST) {
        match words.last_mut().filter(|_| !is_start) {
            Some(word) => word.push(letter),
            None => words.push(alloc::vec![letter]),
        }
    }
    words
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut rows = [[0_usize; LONGEST + 1]; 3];
    for i in 0..=a.len() {
        let (row, above, twice_above) = (i % 3, (i + 2) % 3, (i + 1) % 3);
        for j in 0..=b.len() {
            rows[row][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let substitute = rows[above][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let best = substitute.min(rows[above][j] + 1).min(rows[row][j - 1] + 1);
                let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                if swapped { best.min(rows[twice_above][j - 2] + 1) } else { best }
            };
        }
    }
    rows[a.len() % 3][b.len()]
}

/// One enum's variant names, folded and sorted on first use.
#[derive(Debug, Default)]
pub struct NameIndex(OnceBox<Vec<(String, usize)>>);

impl NameIndex {
    /// An index that has not been built yet.
    #[must_use]
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// The position of `name` in `names`. A loose spelling that fits two names fits neither.
    pub(crate) fn find(&self, names: &[&str], name: &str) -> Option<usize> {
        let sorted = self.0.get_or_init(|| {
            let mut sorted: Vec<(String, usize)> =
                names.iter().map(|name| fold(name).collect()).zip(0..).collect();
            sorted.sort_unstable();
            Box::new(sorted)
        });
        let start = sorted.partition_point(|(folded, _)| folded.chars().lt(fold(name)));
        let count = sorted[start..].iter().take_while(|(folded, _)| folded.chars().eq(fold(name))).count();
        match &sorted[start..start + count] {
            [(_, only)] => Some(*only),
            several => several.iter().map(|&(_, index)| index).find(|&index| names[index] == name),
        }
    }
}

/// A name that matches nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    what: &'static str,
    name: Box<str>,
    suggestion: Option<Box<str>>,
}

impl UnknownName {
    /// `what` is the noun for the thing sought, such as "attribute".
    #[cold]
    // The command-line tool, which is pinned to this very version, words its errors alike.
    #[doc(hidden)]
    pub fn new<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let suggestion = nearest(name, known).map(|near| near.to_owned().into());
        Self { what, name: name.chars().take(LONGEST).collect(), suggestion }
    }

    /// The name as it was given, cut short if it was absurdly long.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The known name that is nearest, if one is close.
    #[must_use]
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} `{}`", self.what, self.name)?;
        match &self.suggestion {
            Some(suggestion) => write!(f, "; did you mean `{suggestion}`?"),
            None => Ok(()),
        }
    }
}

impl core::error::Error for UnknownName {}

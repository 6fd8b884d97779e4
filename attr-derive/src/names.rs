//! Spellings of a name.

use syn::{Ident, ext::IdentExt};

/// The identifier's text, without any `r#`.
pub fn plain(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// `max_health` as `MaxHealth`.
pub fn pascal(name: &str) -> String {
    name.split('_').map(capitalize).collect()
}

/// `max_health` as `Max health`.
pub fn words(name: &str) -> String {
    capitalize(&name.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}

fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Drops case, spaces and punctuation, as the runtime does when it looks a name up.
pub fn fold(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: Vec<char> = fold(name).chars().collect();
    let allowed = (wanted.len() / 3).max(1);
    let close = candidates.into_iter().filter_map(|candidate| {
        let other: Vec<char> = fold(candidate).chars().collect();
        let is_longer_form = other.len() >= 3 && wanted.starts_with(&other);
        let edits = (0..=allowed.min(3)).find(|&edits| within(&wanted, &other, edits));
        edits.or(is_longer_form.then_some(allowed + 1)).map(|edits| (edits, candidate))
    });
    close.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

/// Whether that many insertions, deletions, substitutions and swaps turn `a` into `b`.
fn within(a: &[char], b: &[char], edits: usize) -> bool {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() || edits == 0 {
        return a.len().max(b.len()) <= edits;
    }
    let swapped = a.get(1) == b.first() && b.get(1) == a.first();
    let rest = |(x, y): (usize, usize)| within(&a[x..], &b[y..], edits - 1);
    [(1, 1), (1, 0), (0, 1)].into_iter().chain(swapped.then_some((2, 2))).any(rest)
}

/// `` `a`, `b` or `c` ``, with `mark` around each.
pub fn list(names: &[&str], mark: char) -> String {
    let mut text = String::new();
    for (place, name) in names.iter().enumerate() {
        text += match place {
            0 => "",
            _ if place + 1 == names.len() => " or ",
            _ => ", ",
        };
        text += &format!("{mark}{name}{mark}");
    }
    text
}

//! Puts back the comments that went with something that an edit removed.

use alloc::{string::String, vec, vec::Vec};

use hashbrown::HashMap;
use toml_parser::lexer::TokenKind;

/// A line without its ending. A string that spans several lines is part of one.
struct Line<'a> {
    text: &'a str,
    comment: Option<&'a str>,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut comment) = (Vec::new(), 0, None);
    for token in toml_parser::Source::new(text).lex() {
        let span = token.span();
        match token.kind() {
            TokenKind::Comment => comment = Some(text[span.start()..span.end()].trim_end()),
            TokenKind::Eof if start == span.start() => {}
            TokenKind::Newline | TokenKind::Eof => {
                lines.push(Line { text: &text[start..span.start()], comment: comment.take() });
                start = span.end();
            }
            _ => {}
        }
    }
    lines
}

/// Where each line is, or `None` for one that occurs more than once.
fn places<'a>(lines: &[Line<'a>]) -> HashMap<&'a str, Option<usize>> {
    let mut places = HashMap::new();
    for (place, line) in lines.iter().enumerate() {
        places.entry(line.text).and_modify(|known| *known = None).or_insert(Some(place));
    }
    places
}

/// `new`, with each comment of `old` that it lacks on a line of its own near where it stood.
pub(super) fn restore(old: &str, new: &str) -> String {
    let (old, new) = (lines(old), lines(new));
    let (in_old, in_new) = (places(&old), places(&new));
    let mut spare: HashMap<&str, usize> = HashMap::new();
    new.iter().filter_map(|line| line.comment).for_each(|comment| *spare.entry(comment).or_default() += 1);
    let mut is_kept =
        |comment: &str| spare.get_mut(comment).filter(|left| **left > 0).map(|left| *left -= 1).is_some();

    // `next` follows along in `new`, and finds its place again at each line that is unique in both.
    let (mut next, mut unmatched) = (0, Vec::new());
    for line in &old {
        let unique = in_old[line.text].and(in_new.get(line.text).copied().flatten());
        match unique.or(new.get(next).filter(|same| same.text == line.text).map(|_| next)) {
            Some(place) => {
                line.comment.map(&mut is_kept);
                next = place + 1;
            }
            None => unmatched.extend(line.comment.map(|comment| (next, comment))),
        }
    }
    let mut lost = vec![Vec::new(); new.len() + 1];
    unmatched
        .into_iter()
        .filter(|(_, comment)| !is_kept(comment))
        .for_each(|(at, comment)| lost[at].push(comment));

    let texts = new.iter().map(|line| Some(line.text)).chain([None]);
    let all = lost.into_iter().zip(texts).flat_map(|(comments, line)| comments.into_iter().chain(line));
    all.flat_map(|line| [line, "\n"]).collect()
}

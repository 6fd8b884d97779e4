//! Finds what to underline. The loaders give a line and a key or a column, but no offsets.

use std::ops::Range;

use super::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Underline {
    /// The first name that the message quotes.
    #[default]
    Name,
    /// That name, within the key and value that the diagnostic's place names.
    Key,
    /// A cell of a CSV file, counted from 1.
    Cell(u32),
}

/// The bytes of `line` to underline. Where nothing narrower is found, that is all of it.
pub(super) fn find(diagnostic: &Diagnostic, line: &str) -> Range<usize> {
    let whole = trimmed(line, 0..line.len());
    let quoted = |within: Range<usize>| word(line, diagnostic.message.split('`').nth(1)?, within);
    match diagnostic.details.underline {
        Underline::Name => quoted(whole.clone()).unwrap_or(whole),
        Underline::Key => {
            let (start, value) = key(line, diagnostic.place.as_deref().unwrap_or_default());
            if let Some(found) = in_formula(&diagnostic.message, line, value.clone()) {
                return found;
            }
            quoted(value.clone())
                .or_else(|| quoted(start..value.end))
                .unwrap_or(trimmed(line, start..value.end))
        }
        Underline::Cell(number) => cell(line, number as usize).unwrap_or(whole),
    }
}

/// For a message like ``in `2 * source.X`, column 5: unknown attribute `X` ``: the name that it quotes
/// from that column on, or else the character there.
fn in_formula(message: &str, line: &str, within: Range<usize>) -> Option<Range<usize>> {
    let (formula, rest) = message.strip_prefix("in `")?.split_once("`, column ")?;
    let (column, fault) = rest.split_once(": ")?;
    let start = within.start + line[within.clone()].find(formula.trim_end_matches('…'))?;
    let mut characters = line[start..within.end].char_indices();
    let (at, c) = characters.nth(column.parse::<usize>().ok()?.checked_sub(1)?)?;
    let name = fault.split('`').nth(1).and_then(|name| word(line, name, start + at..within.end));
    name.or(Some(start + at..start + at + c.len_utf8()))
}

fn trimmed(line: &str, range: Range<usize>) -> Range<usize> {
    let text = line[range.clone()].trim_start();
    let start = range.end - text.len();
    start..start + text.trim_end().len()
}

/// Each place where `word` stands in `line[within]`, other than as part of a longer word.
fn words<'a>(line: &'a str, word: &'a str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let found = line[within.clone()].match_indices(word).map(move |(at, _)| within.start + at);
    found.map(|at| at..at + word.len()).filter(move |found| {
        !(word.is_empty()
            || word.starts_with(is_letter) && line[..found.start].ends_with(is_letter)
            || word.ends_with(is_letter) && line[found.end..].starts_with(is_letter))
    })
}

fn word(line: &str, word: &str, within: Range<usize>) -> Option<Range<usize>> {
    words(line, word, within).next()
}

/// Follows as much of a path like `effects.burn.on_tick[1].damage` as is written on this line. Gives
/// where the last such key or item starts, and its value.
fn key(line: &str, path: &str) -> (usize, Range<usize>) {
    let (mut start, mut value) = (0, 0..line.len());
    for step in path.split(['.', '[']) {
        if let Some(index) = step.strip_suffix(']').and_then(|index| index.parse::<usize>().ok()) {
            if line[value.clone()].starts_with('[') {
                let item = (0..index)
                    .fold(value.start + 1, |at, _| line.ceil_char_boundary(value_end(line, at) + 1));
                value = trimmed(line, item..value_end(line, item));
                start = value.start;
            }
        } else if let Some((key, after)) = words(line, step, value.clone()).find_map(|key| {
            let rest =
                line[key.end..].trim_start_matches(['"', '\'', ' ', '\t']).strip_prefix(['=', ':', '.'])?;
            Some((key.start, line.len() - rest.len()))
        }) {
            start = line[..key].trim_end_matches(['"', '\'']).len();
            value = trimmed(line, after..value_end(line, after));
        }
    }
    (start, value)
}

/// Where the TOML, JSON or RON value that begins at `start` ends, or else where the line does.
fn value_end(line: &str, start: usize) -> usize {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, c) in line[start..].char_indices() {
        match (quote, c) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') if depth > 0 => depth -= 1,
            (None, ']' | '}' | ')' | ',') if depth == 0 => return start + at,
            (None, '#') => return start + at,
            _ => {}
        }
    }
    line.len()
}

/// The cell with this number. A comma is the separator only if no other gives that many cells, since
/// it may also be a decimal mark.
fn cell(line: &str, number: usize) -> Option<Range<usize>> {
    let cells = |separator: char| {
        let (mut start, mut is_quoted) = (0, false);
        let pieces = line.split(move |c| {
            is_quoted ^= c == '"';
            c == separator && !is_quoted
        });
        pieces.map(move |piece| {
            start += piece.len() + 1;
            trimmed(line, start - piece.len() - 1..start - 1)
        })
    };
    let separator =
        ['\t', ';', '|'].into_iter().find(|&it| cells(it).count() >= number.max(2)).unwrap_or(',');
    cells(separator).nth(number.checked_sub(1)?)
}

//! The text of a TOML file, cut into headers, pairs and the comments between them.

use alloc::{string::String, vec::Vec};

use toml_parser::{Source, lexer::TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `[table]` or `[[list]]`.
    Header,
    /// `key = value`, on however many lines.
    Pair,
    /// Comments with a blank line or the end of the file below them.
    Note,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) kind: Kind,
    /// Any blank lines, and then the comments directly above the statement.
    pub(super) above: String,
    /// The header or pair, to the end of its last line. A note has none.
    pub(super) statement: String,
}

impl Piece {
    pub(super) fn has_gap(&self) -> bool {
        self.above.lines().next().is_some_and(|line| line.trim().is_empty())
    }
}

/// Cuts valid TOML, whose last line has an ending, into pieces that add up to it.
pub(super) fn split(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut push = |kind, above: &str, statement: &str| {
        pieces.push(Piece { kind, above: above.into(), statement: statement.into() });
    };
    // Where the piece begins, and where its last line does. Brackets join lines into one.
    let (mut start, mut line, mut depth, mut first) = (0, 0, 0_usize, None);
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Whitespace => continue,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            TokenKind::Newline if depth == 0 => {
                let (above, end) = (&text[start..line], token.span().end());
                match first.take() {
                    Some(TokenKind::Comment) => {}
                    Some(first) => {
                        let kind =
                            if first == TokenKind::LeftSquareBracket { Kind::Header } else { Kind::Pair };
                        push(kind, above, &text[line..end]);
                        start = end;
                    }
                    None if above.lines().next_back().is_some_and(|last| last.contains('#')) => {
                        push(Kind::Note, above, "");
                        start = line;
                    }
                    None => {}
                }
                line = end;
                continue;
            }
            _ => {}
        }
        first.get_or_insert(token.kind());
    }
    if start < text.len() {
        push(Kind::Note, &text[start..], "");
    }
    pieces
}

/// Every comment in `text`, with its `#`.
pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}

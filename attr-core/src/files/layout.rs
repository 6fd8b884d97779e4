//! Keeps the lines that an edit does not touch as they were, and where they were.
//!
//! `toml_edit` regroups dotted keys and respells keys as it prints. So it is given each statement
//! with a numbered marker in place of the comments above it, and the file is then put together from
//! the original text of the statements whose markers come back.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{cmp::Reverse, mem::take, ops::Range};

use hashbrown::{HashMap, HashSet};
use toml_edit::DocumentMut;

use super::pieces::{Kind, Piece, comments, split};
use crate::document::with_lf;

/// A comment that no one writes.
const MARKER: &str = "#\u{E000}";

/// Numbers the pieces of a file in their order, and goes on counting in each later save.
type Id = usize;

/// A piece as its file had it.
#[derive(Clone, Debug)]
struct Original {
    piece: Piece,
    /// Its place among the pieces of that file.
    index: usize,
    /// Its statement as `toml_edit` prints it unchanged.
    printed: String,
    /// The statement that `toml_edit` prints next.
    next: Option<Id>,
    /// For a note inside a table, that table's header.
    owner: Option<Id>,
}

/// The pieces that saves have deleted from one file, and during an edit those that it has.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    originals: BTreeMap<Id, Original>,
    current: Range<Id>,
}

/// A piece of the new file.
struct Placed {
    piece: Piece,
    /// A new statement has the rank of the one that it follows.
    rank: usize,
    id: Option<Id>,
    /// It is back from an earlier save, or follows one that is.
    is_restored: bool,
}

impl Layout {
    /// Changes `text` as `edit` changes its document. `edit` gives the comments of what it deleted.
    pub(super) fn edit(
        &mut self,
        text: &str,
        edit: impl FnOnce(&mut DocumentMut) -> Option<HashSet<String>>,
    ) -> Option<String> {
        let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let is_unended = !text.is_empty() && !text.ends_with('\n');
        let mut document = self.open(&[text, if is_unended { ending } else { "" }].concat())?;
        let deleted = edit(&mut document)?;
        let mut new = self.close(split(&document.to_string()), &deleted, ending);
        if is_unended && new.ends_with(ending) {
            new.truncate(new.len() - ending.len());
        }
        Some(new)
    }

    fn open(&mut self, text: &str) -> Option<DocumentMut> {
        let pieces = split(text);
        self.current = self.current.end..self.current.end + pieces.len();
        let (mut marked, mut header, mut notes) = (String::new(), None, Vec::new());
        for (index, (id, piece)) in self.current.clone().zip(pieces).enumerate() {
            // A note is inside a table if it touches the pair above it, or if more pairs follow.
            let owner = header.filter(|_| piece.kind == Kind::Note && !piece.has_gap());
            match piece.kind {
                Kind::Note => notes.push(id),
                Kind::Header => (header, notes) = (Some(id), Vec::new()),
                Kind::Pair => {
                    for note in notes.drain(..) {
                        self.originals.get_mut(&note)?.owner = header;
                    }
                }
            }
            if piece.kind != Kind::Note {
                marked += &format!("{MARKER}{id}\n{}", with_lf(&piece.statement));
            }
            self.originals.insert(id, Original { piece, index, printed: String::new(), next: None, owner });
        }
        let document: DocumentMut = marked.parse().ok()?;
        let mut next = None;
        for piece in split(&document.to_string()).into_iter().rev() {
            let id = marker(&piece)?;
            let original = self.originals.get_mut(&id)?;
            (original.printed, original.next, next) = (piece.statement, next, Some(id));
        }
        Some(document)
    }

    fn close(&mut self, printed: Vec<Piece>, deleted: &HashSet<String>, ending: &str) -> String {
        let mut kept: HashSet<Id> = printed.iter().filter_map(marker).collect();
        // These are gone only because their values are now written in another way.
        let mut displaced: HashSet<Id> = (self.current.clone())
            .filter(|id| self.originals[id].piece.kind != Kind::Note)
            .filter(|id| !kept.contains(id) && !deleted.contains(&format!("{MARKER}{id}")))
            .collect();
        let notes: Vec<Id> = (self.originals.iter())
            .filter(|(id, note)| {
                let stays = |owner| kept.contains(&owner) || displaced.contains(&owner);
                note.piece.kind == Kind::Note && note.owner.map_or(self.current.contains(id), stays)
            })
            .map(|(&id, _)| id)
            .collect();
        kept.extend(notes.iter().chain(&displaced));
        let ranks = self.ranks(&kept);

        let mut statements = self.statements(printed, &ranks, &mut displaced, deleted, ending);
        arrange(&mut statements);
        let left = displaced.iter().map(|&id| (id, self.comments_of(id, ending)));
        let mut notes: Vec<Placed> = (notes.iter().map(|id| (*id, self.originals[id].piece.above.clone())))
            .chain(left.filter(|(_, above)| above.contains('#')))
            .map(|(id, above)| {
                let piece = Piece { kind: Kind::Note, above, statement: String::new() };
                Placed { piece, rank: ranks[&id], id: Some(id), is_restored: false }
            })
            .collect();
        notes.sort_by_key(|note| note.rank);
        let text = self.join(merge(statements, notes, |placed| placed.rank), ending);
        self.originals.retain(|id, _| !kept.contains(id));
        text
    }

    /// The order of the pieces. Those that are back take their old places, the latest save's first.
    fn ranks(&self, kept: &HashSet<Id>) -> HashMap<Id, usize> {
        let mut restored: Vec<Id> = kept.iter().copied().filter(|id| !self.current.contains(id)).collect();
        restored.sort_by_key(|id| (Reverse(id - self.originals[id].index), *id));
        let mut order: Vec<Id> = self.current.clone().collect();
        for id in restored {
            order.insert(self.originals[&id].index.min(order.len()), id);
        }
        order.into_iter().zip(0..).collect()
    }

    /// Gives each printed statement its rank, its comments and what it can keep of its text.
    fn statements(
        &self,
        printed: Vec<Piece>,
        ranks: &HashMap<Id, usize>,
        displaced: &mut HashSet<Id>,
        deleted: &HashSet<String>,
        ending: &str,
    ) -> Vec<Placed> {
        let mut next = self.current.clone().find(|id| self.originals[id].piece.kind != Kind::Note);
        let (mut rank, mut is_restored) = (next.map_or(usize::MAX, |_| 0), false);
        let place = |mut piece: Piece| {
            let mut id = marker(&piece);
            if let Some(id) = id {
                let original = &self.originals[&id];
                (rank, next, is_restored) = (ranks[&id], original.next, !self.current.contains(&id));
                piece.above.clone_from(&original.piece.above);
                if piece.statement == original.printed {
                    piece.statement.clone_from(&original.piece.statement);
                } else {
                    let new = take(&mut piece.statement);
                    let still: HashSet<&str> = comments(&new).collect();
                    let lost =
                        comments(&original.printed).filter(|c| !still.contains(c) && !deleted.contains(*c));
                    piece.above.extend(lost.flat_map(|comment| [comment, ending]));
                    piece.statement = original.changed_to(&new).replace('\n', ending);
                }
            } else {
                let mut above = String::new();
                while let Some(old) = next.filter(|old| displaced.remove(old)) {
                    above += &self.comments_of(old, ending);
                    (rank, next) = (ranks[id.get_or_insert(old)], self.originals[&old].next);
                }
                piece.above = if id.is_some() { above } else { piece.above.replace('\n', ending) };
                piece.statement = piece.statement.replace('\n', ending);
            }
            Placed { piece, rank, id, is_restored }
        };
        printed.into_iter().map(place).collect()
    }

    /// What is above a statement, and then each comment inside it on a line of its own.
    fn comments_of(&self, id: Id, ending: &str) -> String {
        let Piece { above, statement, .. } = &self.originals[&id].piece;
        comments(statement).fold(above.clone(), |lines, comment| lines + comment + ending)
    }

    /// The text, with a blank line after each note, and none added at the top.
    fn join(&self, pieces: Vec<Placed>, ending: &str) -> String {
        let (mut text, mut follows_note) = (String::new(), false);
        for Placed { piece, id, .. } in pieces {
            let was_first = id.is_some_and(|id| self.originals[&id].index == 0);
            let needs_gap = follows_note || was_first && piece.kind != Kind::Pair && !text.is_empty();
            if needs_gap && !piece.has_gap() {
                text += ending;
            }
            let is_new_top = text.is_empty() && !was_first;
            text.extend(
                piece.above.split_inclusive('\n').skip_while(|line| is_new_top && line.trim().is_empty()),
            );
            text += &piece.statement;
            follows_note = piece.kind == Kind::Note;
        }
        text
    }
}

impl Original {
    /// Its own text with the change that turns `printed` into `new`, or else `new`.
    fn changed_to(&self, new: &str) -> String {
        let (own, old) = (with_lf(&self.piece.statement), self.printed.as_str());
        let head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let head = old.floor_char_boundary(head);
        let tail =
            old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let rest = &old[old.ceil_char_boundary(old.len() - tail)..];
        let tail = rest.len() - rest.find('\n').unwrap_or(rest.len());
        // The changed lines are sought whole, and then without a key that is spelt in another way.
        let line = old[..head].rfind('\n').map_or(0, |end| end + 1);
        let starts = [Some(line), old[..head].find('=').filter(|_| line == 0)];
        let carried = starts.into_iter().flatten().find_map(|start| {
            let from = &old[start..old.len() - tail];
            (own.matches(from).count() == 1).then(|| own.replace(from, &new[start..new.len() - tail]))
        });
        carried.unwrap_or_else(|| new.into())
    }
}

fn marker(piece: &Piece) -> Option<Id> {
    piece.above.lines().find_map(|line| line.strip_prefix(MARKER)?.parse().ok())
}

/// Sorts the pairs under each header, and moves restored tables to their places. The other tables
/// keep the printed order, since that is the order of a `[[list]]`.
fn arrange(statements: &mut Vec<Placed>) {
    let mut tables: Vec<Vec<Placed>> = alloc::vec![Vec::new()];
    for placed in statements.drain(..) {
        match tables.last_mut() {
            Some(table) if placed.piece.kind != Kind::Header => table.push(placed),
            _ => tables.push(alloc::vec![placed]),
        }
    }
    for table in &mut tables {
        table.sort_by_key(|placed| (placed.piece.kind != Kind::Header, placed.rank));
    }
    statements.extend(tables.remove(0));
    let (mut restored, others): (Vec<_>, Vec<_>) = tables.into_iter().partition(|table| table[0].is_restored);
    restored.sort_by_key(|table| table[0].rank);
    statements.extend(merge(others, restored, |table| table[0].rank).into_iter().flatten());
}

/// Puts each of `sorted` before the first of `items` whose rank is no lower.
fn merge<T>(items: Vec<T>, sorted: Vec<T>, rank: impl Fn(&T) -> usize) -> Vec<T> {
    let (mut merged, mut sorted) = (Vec::new(), sorted.into_iter().peekable());
    for item in items {
        merged.extend(core::iter::from_fn(|| sorted.next_if(|other| rank(other) <= rank(&item))));
        merged.push(item);
    }
    merged.extend(sorted);
    merged
}

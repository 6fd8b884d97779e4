//! `hit.has(tag)`, and `table.name(hit, target)`. A table by tags becomes a product of `has` questions,
//! so whatever follows or hides those does the same for it.

use alloc::{format, string::String, vec::Vec};

use super::{Fault, Node, Parser, Scope};
use crate::content::{
    LookupRow, NameKind, Table, Who,
    formula::{Fact, Property, fact::side, node::Binary},
};

/// What one number of a table counts as, against the limit on the uses of named formulas.
const BYTES_PER_CELL: usize = 32;

/// Whose tags a table looks at.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Hit,
    Actor(Who),
}

fn product(factors: Vec<Node>) -> Node {
    Node::Run(
        Node::Number(1.0).into(),
        factors.into_iter().map(|factor| (Binary::Multiply, factor)).collect(),
    )
}

impl<S: Scope> Parser<'_, S> {
    /// The rest of `hit.has(tag)`, after its `(`.
    pub(super) fn hit_question(&mut self) -> Result<Result<Node, String>, Fault> {
        let name = self.name_argument()?;
        Ok(self.scope.resolve(NameKind::Tag, name).and_then(|tag| self.has(Side::Hit, tag)))
    }

    /// Takes two sides and the `)` after them, if that is what comes next.
    pub(super) fn sides(&mut self) -> Option<[Side; 2]> {
        let named = |word: &str| if word == "hit" { Some(Side::Hit) } else { side(word).map(Side::Actor) };
        let (inside, rest) = self.rest.split_once(')')?;
        let (first, second) = inside.split_once(',')?;
        let sides = [named(first.trim())?, named(second.trim())?];
        self.rest = rest.trim_start();
        Some(sides)
    }

    /// The rest of `table.name(hit, target)`, after its `(`.
    pub(super) fn chart(
        &mut self,
        name: &str,
        rows: &Table<LookupRow>,
    ) -> Result<Result<Node, String>, Fault> {
        let Some(sides) = self.sides() else {
            let usage =
                format!("this table goes by the tags of two sides, as in `table.{name}(hit, target)`");
            return Err(self.fault(self.rest, usage));
        };
        Ok(self.expand_chart(name, rows, sides))
    }

    fn expand_chart(
        &mut self,
        name: &str,
        rows: &Table<LookupRow>,
        [first, second]: [Side; 2],
    ) -> Result<Node, String> {
        let cells: usize = rows.iter().map(|(_, row)| 1 + row.against.len()).sum();
        // The content is refused already, so this stand-in is never worked out.
        if !self.scope.expand(name, cells * BYTES_PER_CELL)? {
            return Ok(Node::Random);
        }
        let mut factors = Vec::new();
        for (tag, row) in rows.iter() {
            let cells = row.against.iter().filter_map(|(tag, cell)| Some((tag, cell.number()?)));
            let cells = cells.map(|(tag, number)| self.factor(second, tag, Node::Number(number)));
            let row = product(cells.collect::<Result<_, _>>()?);
            factors.push(self.factor(first, tag, row)?);
        }
        Ok(product(factors))
    }

    /// `value` if `side` has the tag, and else 1. An unknown tag is reported where its table is.
    fn factor(&mut self, side: Side, tag: &str, value: Node) -> Result<Node, String> {
        let Ok(tag) = self.scope.resolve(NameKind::Tag, tag) else { return Ok(Node::Number(1.0)) };
        Ok(Node::If([self.has(side, tag)?, value, Node::Number(1.0)].into()))
    }

    fn has(&mut self, side: Side, tag: usize) -> Result<Node, String> {
        self.fact(match side {
            Side::Hit => Fact::HitHas(tag as u32),
            Side::Actor(who) => Fact::Of(who, Property::Has(tag as u32)),
        })
    }
}

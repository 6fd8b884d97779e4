//! `formula.name` and `table.name(x)`. A named formula is parsed again wherever it is used, so that
//! what it reads obeys the rules of that place.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::{MAX_DEPTH, Parser, Scope};
use crate::content::{
    Variable,
    formula::{
        named::{NamedFormula, Points},
        node::Node,
    },
};

/// The most characters of named formulas in one formula, with each use counted.
const MAX_EXPANSION: usize = 8192;

/// The named formulas within one formula.
#[derive(Default)]
pub(super) struct Expansion {
    /// Those that are being parsed, outermost first.
    open: Vec<String>,
    length: usize,
}

impl Expansion {
    pub(super) fn is_outermost(&self) -> bool {
        self.open.is_empty()
    }
}

impl<S: Scope> Parser<'_, S> {
    pub(super) fn named_formula(&mut self, name: &str) -> Result<Node, String> {
        let Some(named) = self.named else { return self.ask("formula", name) };
        let text = match named.formulas.get(name) {
            None => return Err(self.scope.unknown("formula", name, named.formulas.keys())),
            Some(NamedFormula::Number(number)) => return Ok(Node::Number(*number)),
            Some(NamedFormula::ByLevel(points)) => {
                return Ok(Node::Lookup(Arc::clone(points), Node::Read(Variable::Level).into()));
            }
            Some(NamedFormula::Text(text)) => text,
        };
        if let Some(first) = self.expansion.open.iter().position(|open| open == name) {
            return Err(format!(
                "`{name}` uses itself: {} -> {name}",
                self.expansion.open[first..].join(" -> ")
            ));
        }
        // The content is refused already, so this stand-in is never worked out.
        if !self.faults.is_empty() || !self.scope.expand(name, text.len())? {
            return Ok(Node::Random);
        }
        self.expansion.length += text.chars().count();
        if self.expansion.length > MAX_EXPANSION {
            return Err(format!(
                "its named formulas come to more than the limit of {MAX_EXPANSION} characters"
            ));
        } else if self.depth == MAX_DEPTH {
            return Err(format!("named formulas are nested deeper than the limit of {MAX_DEPTH}"));
        }

        self.expansion.open.push(name.into());
        let outer = (self.text, self.rest);
        (self.text, self.rest) = (text, text.trim_start());
        let node = self.nested(Self::whole);
        (self.text, self.rest) = outer;
        self.expansion.open.pop();
        let first_fault = self.faults.drain(..).next();
        first_fault.map_or(node, Err).map_err(|fault| {
            // Only the outermost is named, since a chain of them would bury the message.
            if self.expansion.is_outermost() {
                format!("in `formula.{name}`: {}", fault.message)
            } else {
                fault.message
            }
        })
    }

    pub(super) fn lookup(&mut self, name: &str, arguments: Vec<Node>) -> Result<Node, String> {
        let Some(named) = self.named else { return self.ask("table", name) };
        let points: &Arc<Points> =
            named.tables.get(name).ok_or_else(|| self.scope.unknown("table", name, named.tables.keys()))?;
        let [x] = arguments.try_into().map_err(|_| table_usage(name))?;
        Ok(Node::Lookup(Arc::clone(points), Node::into(x)))
    }

    fn ask(&mut self, owner: &str, name: &str) -> Result<Node, String> {
        self.scope.stand_in(&format!("{owner}.{name}")).map(Node::Read)
    }
}

pub(super) fn table_usage(name: &str) -> String {
    format!("a table is read with one number, as in `table.{name}(level)`")
}

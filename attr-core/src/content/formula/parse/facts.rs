//! `target.stacks(poison)`, `holder.Attack`, `pseudo(25%)` and the like.

use alloc::{format, string::String};

use super::{Fault, Node, Parsed, Parser, Scope};
use crate::{
    content::{
        Magnitude, NameKind, Variable, Who,
        formula::{
            Fact, Points, Property,
            fact::{QUESTIONS, argument},
        },
        name::variable_place,
    },
    schema::names::nearest,
};

impl<'t, S: Scope> Parser<'t, S> {
    pub(super) fn fact(&mut self, fact: Fact) -> Result<Node, String> {
        self.scope.fact(fact).map(|()| Node::Read(Variable::Fact(fact)))
    }

    /// An attribute or a variable of one side.
    pub(super) fn value_of(&mut self, side: Who, name: &str) -> Result<Node, String> {
        let index = self.scope.resolve(NameKind::Attribute, name)?;
        self.reads.source |= side == Who::Source;
        self.reads.target |= side == Who::Target;
        match side {
            Who::Source if variable_place(index).is_none() => Ok(Node::Read(Variable::Source(index))),
            Who::Target if variable_place(index).is_none() => Ok(Node::Read(Variable::Target(index))),
            _ => self.fact(Fact::Of(side, Property::Value(index as u32))),
        }
    }

    /// Reads a name and the `)` after it. The name is free text, since effects may have spaces in theirs.
    pub(super) fn name_argument(&mut self) -> Result<&'t str, Fault> {
        let rest = self.rest;
        let (name, close) =
            argument(rest).ok_or_else(|| self.fault("", "expected `)`, but the formula ends"))?;
        self.rest = rest[close + 1..].trim_start();
        Ok(&rest[name])
    }

    /// The rest of `side.word(name)`, after its `(`.
    pub(super) fn question(&mut self, side: Who, word: &str) -> Result<Result<Node, String>, Fault> {
        let name = self.name_argument()?;
        let Some(&(_, kind, ask)) = QUESTIONS.iter().find(|(known, ..)| *known == word) else {
            let words = QUESTIONS.map(|(known, ..)| known);
            return Ok(Err(match nearest(word, words) {
                Some(near) => format!("unknown function `{word}`; did you mean `{near}`?"),
                None => format!("unknown function `{word}`; an actor has `{}`", words.join("`, `")),
            }));
        };
        if name.is_empty() && matches!(ask(0), Property::Shield(_)) {
            return Ok(self.fact(Fact::Of(side, Property::AllShields)));
        }
        let index = self.scope.resolve(kind, name);
        Ok(index.and_then(|index| self.fact(Fact::Of(side, ask(index as u32)))))
    }

    /// The inside of a formula that is `pseudo(…)` as a whole, after its `(`.
    pub(super) fn pseudo(&mut self) -> Parsed {
        self.scope.pseudo().map_err(|message| self.fault(self.text, message))?;
        self.reads.pseudo = true;
        if let Some(Magnitude::ByLevel(numbers)) = self.rest.trim_end().strip_suffix(')').map(Magnitude::from)
        {
            self.rest = "";
            return Ok(Node::Lookup(Points::new(&[], &numbers, false), Node::Read(Variable::Level).into()));
        }
        let inner = self.nested(Self::either)?;
        if self.eat(")") && self.rest.is_empty() {
            Ok(inner)
        } else {
            Err(self.fault(self.rest, "`pseudo(…)` must hold the whole chance"))
        }
    }
}

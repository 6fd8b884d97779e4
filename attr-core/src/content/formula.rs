//! The little language of designers' formulas.

mod complete;
mod fact;
mod inputs;
mod named;
mod node;
mod parse;
mod streams;
mod token;

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{cell::RefCell, fmt, num::NonZeroU32};

pub(super) use fact::names_in;
pub(crate) use fact::{Ending, Fact, Property, spell};
pub(crate) use inputs::{HitNumber, Inputs, Reads, Variable};
pub(super) use named::{Named, NamedFormula, Points};
use node::Node;
pub(crate) use parse::WORDS;
pub(super) use parse::{Fault, Scope};
pub(crate) use streams::{assign_streams, stream_key};
pub(super) use token::number;

use crate::schema::decimal::saturate;

/// A formula such as `20 + 0.5 * source.Attack`. It is compiled when its content is checked.
///
/// Two formulas are equal if their texts are.
#[derive(Clone, Default)]
pub struct Formula {
    text: Box<str>,
    compiled: Option<Arc<Compiled>>,
    reads: Reads,
    /// The key of its random stream, in the definitions of a world that has streams.
    pub(super) stream: Option<NonZeroU32>,
}

struct Compiled {
    root: Node,
    /// What it was compiled with, which a preview needs again.
    named: Option<Arc<Named>>,
}

impl Formula {
    /// A formula that is this one variable, and has no text.
    pub(crate) fn reading(variable: Variable<'static>) -> Self {
        let compiled = Compiled { root: Node::Read(variable), named: None };
        Self { compiled: Some(Arc::new(compiled)), ..Self::default() }
    }

    /// The attributes and facts that it reads, each once.
    pub(crate) fn inputs(&self) -> Vec<Variable<'static>> {
        let inputs = RefCell::new(Vec::new());
        self.reads_any(&|variable| {
            let input = match variable {
                Variable::Source(index) => Variable::Source(index),
                Variable::Target(index) => Variable::Target(index),
                Variable::Fact(fact) => Variable::Fact(fact),
                _ => return false,
            };
            if !inputs.borrow().contains(&input) {
                inputs.borrow_mut().push(input);
            }
            false
        });
        inputs.into_inner()
    }

    /// The named formulas and tables that it was compiled with.
    pub(super) fn named(&self) -> Option<&Arc<Named>> {
        self.compiled.as_ref()?.named.as_ref()
    }

    /// The formula as it was written.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The result is finite: NaN gives 0, and an overflow saturates.
    #[inline]
    pub(crate) fn evaluate(&self, inputs: &mut impl Inputs) -> f64 {
        let result = self.compiled.as_ref().map_or(0.0, |it| it.root.value::<false>(inputs));
        if result.is_nan() { 0.0 } else { saturate(result) }
    }

    /// Whether any branch reads a variable that `picks` picks.
    pub(crate) fn reads_any(&self, picks: &dyn Fn(Variable<'_>) -> bool) -> bool {
        self.compiled.as_ref().is_some_and(|it| it.root.reads_any(picks))
    }

    #[inline]
    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    /// Binds it to the names of `scope`, and gives whatever is wrong with it.
    pub(super) fn compile(&mut self, scope: &mut impl Scope, named: Option<Arc<Named>>) -> Vec<Fault> {
        let (root, reads, faults) = parse::parse(&self.text, scope, named.as_deref());
        (self.compiled, self.reads) = (root.map(|root| Arc::new(Compiled { root, named })), reads);
        faults
    }

    /// Its result, if it is compiled and reads nothing. This one may be NaN or infinite.
    pub(super) fn constant(&self) -> Option<f64> {
        self.compiled.as_ref()?.root.constant()
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

//! What each variable in the store is, and who has it.

use alloc::{boxed::Box, vec::Vec};

use super::names::NameTable;
use crate::{
    content::{Formula, Magnitude, Name, Variable},
    world::base::VarIndex,
};

impl VarIndex {
    /// What an effect's shield can still absorb.
    pub(crate) const SHIELD: Self = Self(0);
    /// What that shield's amount last came to.
    pub(crate) const SHIELD_FULL: Self = Self(1);
}

/// Says that an effect, or every actor, has a variable. A reload or a load drops any other.
pub(crate) struct VarDef {
    pub var: VarIndex,
    /// The formulas whose results are written to it. It is hidden from whoever may not know one.
    #[cfg_attr(not(feature = "net"), expect(dead_code))]
    pub inputs: Box<[Magnitude]>,
}

impl VarDef {
    /// One that every client may know.
    pub(super) fn public(var: VarIndex) -> Self {
        Self { var, inputs: Box::default() }
    }

    /// One that is hidden whenever `input` is.
    pub(super) fn holding(var: VarIndex, input: Variable<'static>) -> Self {
        Self { var, inputs: [Magnitude::Formula(Formula::reading(input))].into() }
    }
}

/// The name of every variable, by which saves and reloads find it.
pub(crate) struct VarTable {
    pub names: NameTable,
    /// By index: the least number that it can hold.
    pub minimums: Vec<f64>,
    /// Those that every actor has.
    pub of_actors: Vec<VarDef>,
}

impl VarTable {
    pub(super) fn new() -> Self {
        let vars = [(Name::from("shield"), 0.0), (Name::from("shield_full"), 0.0)];
        Self {
            names: NameTable::new("variable", vars.iter().map(|(name, _)| name)),
            minimums: vars.iter().map(|&(_, minimum)| minimum).collect(),
            of_actors: Vec::new(),
        }
    }

    /// The index of the variable with this name, which is added if it is new. It can hold any number.
    pub(super) fn intern(&mut self, name: &str) -> VarIndex {
        VarIndex(self.names.find(name).unwrap_or_else(|| {
            self.minimums.push(f64::MIN);
            self.names.push(name.into())
        }))
    }
}

//! What definitions add to as they are compiled.

use alloc::vec::Vec;

use super::{reaction::ReactionDef, variables::Variables, vars::VarTable};
use crate::content::Linked;

pub(super) struct Tables<'a> {
    pub linked: &'a Linked,
    pub reactions: Vec<ReactionDef>,
    pub vars: VarTable,
    pub variables: Variables,
}

impl<'a> Tables<'a> {
    pub(super) fn new(linked: &'a Linked) -> Self {
        let mut vars = VarTable::new();
        let variables = Variables::compile(linked, &mut vars);
        Self { linked, reactions: Vec::new(), vars, variables }
    }
}

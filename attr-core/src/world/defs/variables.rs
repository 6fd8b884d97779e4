//! The variables that content declares for actors and for effects, and where each is stored.

use alloc::{boxed::Box, format, vec::Vec};

use super::{
    names::NameTable,
    vars::{VarDef, VarTable},
};
use crate::{
    content::{AliasMap, FIRST_VARIABLE, Fact, Linked, Name, Property, Variable, Who},
    world::base::{AttributeIndex, VarIndex, VarValue, VariableIndex, Vars},
};

/// How the stored names of an actor's variable, of its modified value and of an effect's variable begin.
const PREFIXES: [&str; 3] = ["variable.", "modified.", "effect."];

/// One of `[variables]`.
pub(crate) struct VariableDef {
    pub name: Name,
    /// Its index where it stands for an attribute.
    pub index: AttributeIndex,
    pub default: f64,
    pub min: f64,
    pub max: f64,
    /// Holds what was last written.
    pub base: VarIndex,
    /// Holds its value, while modifiers make that differ from the base.
    pub modified: VarIndex,
    /// The name under which a cause captures the source's.
    pub note: Name,
}

impl VariableDef {
    pub(crate) fn clamp(&self, number: f64) -> f64 {
        number.clamp(self.min, self.max) + 0.0
    }

    /// NaN if it is hidden.
    pub(crate) fn base(&self, vars: &Vars) -> f64 {
        match vars.get(self.base) {
            Some(VarValue::Number(number)) => self.clamp(number),
            _ => self.default,
        }
    }

    /// NaN if it is hidden.
    pub(crate) fn value(&self, vars: &Vars) -> f64 {
        if let Some(VarValue::Number(number)) = vars.get(self.modified) { number } else { self.base(vars) }
    }
}

pub(crate) struct Variables {
    pub names: NameTable,
    pub of_actors: Box<[VariableDef]>,
    /// By the index of a `EffectVariableName`.
    pub of_effects: Box<[VarIndex]>,
    /// Those that causes capture of their source, because some formula reads them so.
    pub captured: Box<[VariableIndex]>,
    /// The pools that some formula reads as `paid.X`, each with the name under which a cause notes that.
    pub paid: Box<[(AttributeIndex, Name)]>,
    /// Holds an actor's owner.
    pub owner: VarIndex,
    /// Holds when an effect began, if it reads `effect.elapsed`.
    pub started: VarIndex,
}

impl Variables {
    pub(super) fn compile(linked: &Linked, vars: &mut VarTable) -> Self {
        let ([base, modified, own], declared) = (PREFIXES, &linked.content.variables);
        let mut of_actors = Vec::new();
        for ((name, variable), index) in declared.iter().zip(FIRST_VARIABLE as u32..) {
            let [default, min, max] = variable.numbers();
            let [base, modified] = [base, modified].map(|prefix| vars.intern(&format!("{prefix}{name}")));
            let read = Variable::Fact(Fact::Of(Who::Target, Property::Value(index)));
            vars.of_actors.extend([base, modified].map(|var| VarDef::holding(var, read)));
            let (name, index, note) = (name.clone(), AttributeIndex(index), format!("source.{name}").into());
            of_actors.push(VariableDef { name, index, default, min, max, base, modified, note });
        }
        let paid = |&index: &usize| {
            (AttributeIndex(index as u32), format!("paid.{}", linked.value_name(index)).into())
        };
        let owner = vars.intern("owner");
        vars.of_actors.push(VarDef::public(owner));
        Self {
            names: NameTable::new("variable", declared.iter().map(|(name, _)| name)),
            of_actors: of_actors.into(),
            of_effects: linked
                .effect_variables
                .iter()
                .map(|name| vars.intern(&format!("{own}{name}")))
                .collect(),
            captured: linked.facts.of_source.iter().map(|&place| VariableIndex(place as u32)).collect(),
            paid: linked.facts.paid.iter().map(paid).collect(),
            started: vars.intern("started"),
            owner,
        }
    }

    #[inline]
    pub(crate) fn get(&self, variable: VariableIndex) -> &VariableDef {
        &self.of_actors[variable.get()]
    }

    /// Where what was once stored as `name` is now, if its variable has been renamed.
    pub(crate) fn renamed(&self, aliases: &AliasMap, name: &str) -> Option<VarIndex> {
        let find = |prefix| Some(self.get(VariableIndex(*aliases.get(name.strip_prefix(prefix)?)?)));
        find(PREFIXES[0]).map(|def| def.base).or_else(|| Some(find(PREFIXES[1])?.modified))
    }

    /// The name in content of what is stored as `name`, if that is an actor's or an effect's variable.
    pub(crate) fn declared_name(name: &str) -> Option<&str> {
        name.strip_prefix(PREFIXES[0]).or_else(|| name.strip_prefix(PREFIXES[2]))
    }
}

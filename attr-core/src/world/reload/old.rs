//! What live state needs to know of the content that it was made under.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use hashbrown::HashMap;

use crate::{
    content::{Ability, Name},
    world::{
        base::{AbilityId, AbilityIndex},
        defs::Defs,
    },
};

/// What each index in some live state stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct OldNames {
    pub effects: Vec<Name>,
    pub abilities: Vec<Name>,
    pub tags: Vec<Name>,
    pub stats: Vec<Name>,
    pub groups: Vec<Name>,
    pub vars: Vec<Name>,
    /// Whether each actor's tag counts hold all that it had. In a save of version 1 they do not.
    pub knows_tags: bool,
    /// Whether the old content is known to equal the new.
    pub is_unchanged: bool,
    /// By ability. A save of version 1 has none.
    pub keys: Vec<Option<AbilityKeys>>,
}

/// The keys of an ability whose old values a reload needs, to tell what has changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AbilityKeys {
    pub effects: Vec<Name>,
    pub period: Option<String>,
    pub group: Option<Name>,
    /// Each as `name = amount`.
    pub stats: Vec<String>,
}

impl AbilityKeys {
    pub(crate) fn of(ability: &Ability) -> Self {
        Self {
            effects: ability.effects.iter().map(|name| name.0.clone()).collect(),
            stats: ability.stats.iter().map(|(name, amount)| format!("{name} = {amount}")).collect(),
            period: ability.period.as_ref().map(ToString::to_string),
            group: ability.cooldown.as_ref().and_then(|cooldown| Some(cooldown.group.clone()?.0)),
        }
    }
}

impl OldNames {
    pub(crate) fn of(defs: &Defs) -> Self {
        let tables =
            [&defs.effects, &defs.abilities, &defs.tags, &defs.stats, &defs.groups, &defs.vars.names];
        let [effects, abilities, tags, stats, groups, vars] = tables.map(|table| table.names.clone());
        let keys = defs.content().abilities.iter().map(|(_, def)| Some(AbilityKeys::of(def))).collect();
        Self { effects, abilities, tags, stats, groups, vars, knows_tags: true, is_unchanged: false, keys }
    }
}

/// The old index of each granted ability's definition.
pub(crate) type OldIndices = HashMap<AbilityId, AbilityIndex>;

//! Stats in a form that Bevy's reflection can read.

use std::collections::BTreeMap;

use attr_core::{AttributeType, schema::Number};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;

use crate::Stats;

/// A copy of one character's stats, by name, for inspectors. Writing to it changes nothing.
///
/// `AttrPlugin::reflect` keeps one on each actor's entity, and [`reflect_stats`] beside each [`Stats`].
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatsView {
    /// The current value of each attribute that it has, except those hidden from this client.
    pub values: BTreeMap<String, f64>,
    /// Its tags.
    pub tags: Vec<String>,
    /// The stacks of each of its effects.
    pub effects: BTreeMap<String, u32>,
    /// Its abilities.
    pub abilities: Vec<String>,
    /// Its team, if it is an actor.
    pub team: Option<u32>,
    /// Whether it is dead.
    pub is_dead: bool,
}

impl StatsView {
    fn of_values<K: AttributeType>(values: impl Iterator<Item = (K, K::Value)>) -> Self {
        let values = values.map(|(attribute, value)| (attribute.name().into(), value.to_f64())).collect();
        Self { values, ..Self::default() }
    }

    #[cfg(feature = "world")]
    pub(crate) fn of_actor<K: AttributeType, C: attr_core::EffectContext>(
        actor: attr_core::world::ActorRef<'_, K, C>,
    ) -> Self {
        let mut effects = BTreeMap::<String, u32>::new();
        for effect in actor.effects() {
            let stacks = effects.entry(effect.name().into()).or_default();
            *stacks = stacks.saturating_add(effect.stacks());
        }
        Self {
            tags: actor.tags().map(|(tag, _)| tag.to_string()).collect(),
            effects,
            abilities: actor.abilities().map(|ability| ability.name().into()).collect(),
            team: Some(actor.team().0),
            is_dead: actor.is_dead(),
            ..Self::of_values(actor.attributes().iter().filter(|&(attribute, _)| !actor.is_hidden(attribute)))
        }
    }
}

/// A system that keeps a [`StatsView`] beside each [`Stats<K>`], for a game with no world.
pub fn reflect_stats<K: AttributeType>(
    changed: Query<(Entity, &Stats<K>), Changed<Stats<K>>>,
    mut commands: Commands,
) {
    for (entity, stats) in &changed {
        commands.entity(entity).try_insert(StatsView::of_values(stats.iter()));
    }
}

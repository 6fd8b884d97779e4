//! The names that generated content declares, and the keys that refer to them.

use super::numbers::test;
use crate::{
    node::Node,
    recipe::{At, Make, Recipe, list, record},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Effect,
    Ability,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub kind: Kind,
    pub name: &'static str,
    /// In how many games of 100 it is defined.
    percent: u32,
}

impl Definition {
    pub fn exists(&self, recipe: &Recipe) -> bool {
        recipe.defines(self.name, self.percent)
    }
}

/// A definition sets off only those after it, so the only loops are [`ECHO`] and [`RICOCHET`], and those
/// that go through conditions and deaths.
pub const DEFINITIONS: &[Definition] = &[
    Definition { kind: Kind::Ability, name: ORDER, percent: 90 },
    Definition { kind: Kind::Ability, name: "bolt", percent: 90 },
    Definition { kind: Kind::Effect, name: "burn", percent: 90 },
    Definition { kind: Kind::Effect, name: "aura_a", percent: 80 },
    Definition { kind: Kind::Ability, name: "rush", percent: 90 },
    Definition { kind: Kind::Effect, name: GIFT, percent: 70 },
    Definition { kind: Kind::Ability, name: "nova", percent: 90 },
    Definition { kind: Kind::Ability, name: RICOCHET, percent: 4 },
    Definition { kind: Kind::Effect, name: "aura_b", percent: 90 },
    Definition { kind: Kind::Effect, name: "slow", percent: 90 },
    Definition { kind: Kind::Effect, name: "mark", percent: 90 },
    Definition { kind: Kind::Effect, name: SPILL, percent: 60 },
    Definition { kind: Kind::Effect, name: ECHO, percent: 6 },
];
/// Where the last ability is behind. Boosts and combat's reactions reach only from here on.
pub const AFTER_ABILITIES: usize = 8;

/// The ability that may read `given.power`.
pub const ORDER: &str = "order";
/// The effect that may read `given.power`.
pub const GIFT: &str = "gift";
/// The effect that only overflows apply, so that it may read `hit.overkill`.
pub const SPILL: &str = "spill";
/// An effect that applies itself until it meets the limit.
pub const ECHO: &str = "echo";
/// An ability that launches itself until it meets the limit.
pub const RICOCHET: &str = "ricochet";

pub const ITEMS: &[&str] = &["sword", "ring"];

/// The effect that auras give. It always lasts and stacks, reads `given.power`, and sets nothing off.
pub const HALO: &str = "halo";

/// Whether only an ability's `effects` may name this effect. Such a one must end with its ability.
pub fn is_aura(name: &str) -> bool {
    name.starts_with("aura")
}

/// The tags that a patch may remove or rename. The parents `Status` and `Damage` are implied.
pub const TAGS: &[&str] =
    &["Status.Stun", "Status.Wet", "Damage.Fire", "Damage.Cold", "Busy", "Holy", "Dead"];

pub fn is_declared(recipe: &Recipe, tag: &str) -> bool {
    recipe.defines(tag, 100)
}

/// One of some tags, with spaces between them.
pub fn tag(tags: &'static str) -> impl Make {
    move |mut at: At<'_>| {
        let tag = at.random.pick(&tags.split(' ').collect::<Vec<_>>());
        let exists = TAGS.iter().any(|leaf| leaf.starts_with(tag) && is_declared(at.recipe, leaf));
        exists.then(|| Node::text(at.recipe.name(tag)))
    }
}

/// A table with a value for each of `tags` that is declared, if any is.
pub fn by_tag(tags: &'static [&'static str], value: impl Make) -> impl Make {
    move |at: At<'_>| {
        let table = at.record(|r| {
            for tag in tags.iter().filter(|tag| is_declared(r.at.recipe, tag)).collect::<Vec<_>>() {
                r.set(&format!("'{}'", r.at.recipe.name(tag)), value(r.at.child(tag)));
            }
        });
        table.filter(|table| *table != Node::EMPTY)
    }
}

/// Tags that actors have.
pub fn states(at: At<'_>) -> Option<Node> {
    list(2, tag("Status.Stun Status.Wet Status.Wet Status Busy Busy Holy"))(at)
}

/// Tags that hits, effects and abilities have.
pub fn kinds(at: At<'_>) -> Option<Node> {
    list(2, tag("Damage.Fire Damage.Fire Damage.Cold Damage Holy"))(at)
}

fn pick(mut at: At<'_>, from: usize, accepts: impl Fn(&Definition) -> bool) -> Option<Node> {
    // The first of three draws that is defined, so that removing one name leaves the others' uses alone.
    let candidates: Vec<_> = DEFINITIONS[from..].iter().filter(|it| accepts(it)).collect();
    candidates.first()?;
    let found = (0..3).map(|_| at.random.pick(&candidates)).find(|it| it.exists(at.recipe))?;
    Some(Node::text(at.recipe.name(found.name)))
}

/// Any definition, for a key that sets nothing off.
pub fn any_of(kind: Kind) -> impl Make {
    move |at: At<'_>| pick(at, 0, |it| it.kind == kind)
}

/// A definition that may be set off from here.
pub fn reachable(kind: Kind, accepts: fn(&str) -> bool) -> impl Make {
    move |at: At<'_>| {
        let from = at.scope.first_reachable;
        pick(at, from, |it| it.kind == kind && accepts(it.name))
    }
}

pub fn filter(kind: Kind) -> impl Make {
    record(move |r| {
        r.key("tags", 50, kinds);
        r.key("names", 60, list(2, any_of(kind)));
        if kind == Kind::Effect && r.at.recipe.edition >= 3 {
            r.key("all", 15, kinds);
            r.key("none", 20, kinds);
        }
    })
}

/// A requirement on an actor that usually holds.
pub fn requirement(at: At<'_>) -> Option<Node> {
    at.record(|r| {
        r.key("all", 6, list(1, tag("Status Busy Holy Dead")));
        r.key("any", 10, states);
        r.key("none", 55, states);
        r.key("test", 40, test);
    })
}

/// A requirement on an actor that usually fails.
pub fn rare_requirement(at: At<'_>) -> Option<Node> {
    at.record(|r| {
        r.key("any", 80, states);
        r.key("none", 15, states);
        r.key("test", if r.has("any") { 15 } else { 100 }, test);
    })
}

pub fn hit_requirement(at: At<'_>) -> Option<Node> {
    at.record(|r| {
        r.key("all", 15, kinds);
        r.key("any", 30, kinds);
        r.key("none", 35, kinds);
        r.key("test", 25, test);
    })
}

pub fn hit_filter(at: At<'_>) -> Option<Node> {
    at.record(|r| {
        r.key("hit", 55, hit_requirement);
        r.key("source", 30, requirement);
        r.key("target", 35, requirement);
    })
}

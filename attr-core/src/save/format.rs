//! The saved form, in its present version. It keeps the types of version 1 that have not changed.
//!
//! A released layout never changes: a new one gets new types, a new version and a migration. Formats
//! that do not describe themselves rule out skipped fields and untagged enums, and TOML rules out
//! `None` in a list.

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

mod migrate;
pub(super) mod v1;

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use serde::{Deserialize, Serialize};
pub(super) use v1::{
    Ability, Boost, Captured, CapturedSource, Cast, Cause, CausePlace, Footer, Launch, Length, Moment,
    Regeneration, Shape, Slot, Stage, StatModifier, Struck, Ticker, Who,
};

use crate::attributes::{ModifierId, SavedAttributes, Wide};

pub(super) const VERSION: u32 = 2;

/// By name. New kinds of live state go here, and need no new version.
pub(super) type Variables = BTreeMap<String, Value>;

saved! {
    pub(super) struct World {
        pub random: Wide,
        pub actors: Vec<Actor>,
        /// The ids that vacant places will give, the next one last.
        pub free: Vec<Who>,
        /// The places whose generations have run out.
        pub retired: Vec<u32>,
        pub launches: Vec<Launch>,
        /// The pairs of teams that are friends though they differ, or enemies though they do not.
        pub stances: Vec<(u32, u32)>,
        pub causes: Vec<Cause>,
        #[serde(default)]
        pub notes: Vec<Note>,
        /// By the name of each granted ability.
        pub definitions: BTreeMap<String, AbilityKeys>,
        #[serde(default)]
        pub auras: Vec<Aura>,
        pub footer: Footer,
        /// If it has random streams. `random` is then their seed.
        #[serde(default)]
        pub streams: Option<Streams>,
    }

    pub(super) struct Streams {
        pub selected: Wide,
        /// Each stream, and how many numbers it has given.
        pub draws: Vec<(Wide, Wide)>,
    }

    pub(super) struct LoneActor {
        pub actor: Actor,
        /// The ability of each launch that it had under way.
        pub left_behind: Vec<String>,
        pub causes: Vec<Cause>,
        #[serde(default)]
        pub notes: Vec<Note>,
        pub definitions: BTreeMap<String, AbilityKeys>,
        pub footer: Footer,
    }

    /// A number or an actor that one of the causes carries beyond those of version 1.
    pub(super) struct Note {
        pub cause: CausePlace,
        pub name: String,
        pub value: Value,
    }

    /// What an ability's definition said, so that a load can tell what a patch has changed.
    pub(super) struct AbilityKeys {
        pub effects: Vec<String>,
        pub period: Option<String>,
        pub group: Option<String>,
        pub stats: Vec<String>,
    }

    pub(super) struct Actor {
        pub id: Who,
        pub name: Option<String>,
        pub team: u32,
        pub dead: bool,
        pub turn: Wide,
        pub in_turn: bool,
        /// Only those that the game added.
        pub tags: BTreeMap<String, u32>,
        /// Every tag that it had, so that a load can tell which a patch has changed. Version 1 lacks it.
        pub held_tags: Option<Vec<String>>,
        pub attributes: SavedAttributes,
        pub effects: Vec<Effect>,
        pub abilities: Vec<Ability>,
        pub cooldowns: Vec<Cooldown>,
        pub slots: Vec<Slot>,
        pub regeneration: Vec<Regeneration>,
        pub variables: Variables,
    }

    pub(super) struct Effect {
        pub serial: Wide,
        /// A timed modifier has none.
        pub name: Option<String>,
        pub stacks: u32,
        pub active: bool,
        pub cause: CausePlace,
        pub expires: Option<Moment>,
        pub duration: Wide,
        /// The other stacks' own timers, on the clock of `expires`.
        pub later: Vec<Wide>,
        pub keeper: Option<Keeper>,
        pub ticker: Option<Ticker>,
        pub interval: Option<Ticker>,
        pub seed: Option<Wide>,
        pub variables: Variables,
    }

    pub(super) struct Cooldown {
        pub serial: Wide,
        pub of: CooldownOf,
        pub spent: u32,
        pub next: Moment,
        pub duration: Wide,
        /// It has none at a rate of 1.
        pub pace: Option<Pace>,
    }

    pub(super) enum CooldownOf {
        Ability(Wide),
        Group(String),
        Revoked(String),
        Lockout(String),
        Recast(Wide),
    }

    #[derive(Copy)]
    pub(super) enum Pace {
        Rate(f64),
        Stopped(Wide),
    }

    #[derive(Copy)]
    pub(super) enum Keeper {
        Passive(Wide),
        Cast(Wide),
        Modifier(ModifierId),
        Aura(Wide),
    }

    /// Who is in range of one aura.
    pub(super) struct Aura {
        pub holder: Who,
        pub serial: Wide,
        pub in_range: Vec<(Who, Reach)>,
    }

    #[derive(Copy)]
    pub(super) enum Reach {
        Skipped,
        Blocked,
        Given,
    }

    #[derive(Copy)]
    pub(super) enum Value {
        Number(f64),
        Actor(Who),
        Deadline(Moment),
    }
}

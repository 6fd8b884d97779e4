//! Version 1 of the saved form.
//!
//! Players have files like this, so nothing here may change, not even the order of fields or variants.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{
    attributes::{Group, ModifierId, Operator, SavedAttributes, Source, Wide},
    context::SavedContext,
};

/// An actor's place and generation.
pub(in crate::save) type Who = (u32, NonZeroU32);
/// A place in the save's `causes`.
pub(in crate::save) type CausePlace = u32;
/// By attribute name.
pub(in crate::save) type Values = BTreeMap<String, f64>;

saved! {
    pub(in crate::save) struct World {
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
        pub footer: Footer,
    }

    pub(in crate::save) struct LoneActor {
        pub actor: Actor,
        /// The ability of each launch that it had under way.
        pub left_behind: Vec<String>,
        pub causes: Vec<Cause>,
        pub footer: Footer,
    }

    /// It comes last, since TOML that is cut short between two lines still parses.
    pub(in crate::save) struct Footer {
        /// In nanoseconds.
        pub time: Wide,
        /// The last that was issued.
        pub serial: Wide,
        /// A behaviour made the save while steps were waiting to run.
        pub unfinished: bool,
    }

    pub(in crate::save) struct Actor {
        pub id: Who,
        pub name: Option<String>,
        pub team: u32,
        pub dead: bool,
        pub turn: Wide,
        pub in_turn: bool,
        /// Only those that the game added.
        pub tags: BTreeMap<String, u32>,
        pub attributes: SavedAttributes,
        pub effects: Vec<Effect>,
        pub abilities: Vec<Ability>,
        pub cooldowns: Vec<Cooldown>,
        pub slots: Vec<Slot>,
        pub regeneration: Vec<Regeneration>,
    }

    #[derive(Copy)]
    pub(in crate::save) enum Moment {
        Nanosecond(Wide),
        Turn(Wide),
    }

    #[derive(Copy)]
    pub(in crate::save) enum Length {
        Nanoseconds(Wide),
        Turns(Wide),
    }

    #[derive(Copy)]
    pub(in crate::save) struct Ticker {
        pub next: Moment,
        pub span: Wide,
        pub parts: u32,
        pub part: u32,
    }

    pub(in crate::save) struct Effect {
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
        pub shield_left: f64,
        pub shield_full: f64,
        pub seed: Option<Wide>,
    }

    #[derive(Copy)]
    pub(in crate::save) enum Keeper {
        Passive(Wide),
        Cast(Wide),
        Modifier(ModifierId),
    }

    pub(in crate::save) struct Ability {
        pub serial: Wide,
        pub name: String,
        pub level: u32,
        pub giver: Option<Wide>,
        pub bases: Vec<(String, f64)>,
        pub modifiers: Vec<StatModifier>,
        pub next_modifier: u32,
        pub passives: Vec<String>,
        pub held: Option<CausePlace>,
        pub rests_until: Option<Moment>,
        pub cast: Option<Cast>,
    }

    pub(in crate::save) struct StatModifier {
        pub id: ModifierId,
        pub stat: String,
        pub operator: Operator,
        pub amount: f64,
        pub layer: i8,
        pub group: Option<Group>,
        pub source: Option<Source>,
    }

    pub(in crate::save) struct Cast {
        pub serial: Wide,
        pub cause: CausePlace,
        pub stage: Stage,
    }

    pub(in crate::save) enum Stage {
        Charging { since: Wide },
        Casting { since: Wide, commits: Moment },
        Active { notifies: Vec<Moment>, ticker: Option<Ticker>, ends: Option<Moment>, duration: Wide },
        Ending,
    }

    pub(in crate::save) struct Cooldown {
        pub serial: Wide,
        pub of: CooldownOf,
        pub spent: u32,
        pub next: Moment,
        pub duration: Wide,
    }

    pub(in crate::save) enum CooldownOf {
        Ability(Wide),
        Group(String),
        Revoked(String),
    }

    pub(in crate::save) struct Slot {
        pub ability: Option<Wide>,
        pub key: Option<String>,
        pub button: Option<String>,
    }

    pub(in crate::save) struct Regeneration {
        pub serial: Wide,
        pub pool: String,
        pub rate: String,
        pub next: Option<Moment>,
        pub period: Wide,
        pub paused_until: Option<Moment>,
    }

    pub(in crate::save) struct Launch {
        pub serial: Wide,
        pub ability: String,
        pub caster: Who,
        pub cause: CausePlace,
        pub shape: Shape,
        pub starts: Option<Moment>,
        pub ends: Moment,
        pub hits_left: Option<u32>,
        pub rehit: Option<Length>,
        pub struck: Vec<Struck>,
        pub boosts: Vec<Boost>,
    }

    #[derive(Copy)]
    pub(in crate::save) enum Shape {
        Ray { range: f64, radius: f64 },
        Projectile { index: u32, angle: f64, speed: f64, range: f64, radius: f64 },
        Area { radius: f64, on_caster: bool, lasts: bool },
        Dash { speed: f64, radius: f64 },
    }

    pub(in crate::save) struct Struck {
        pub actor: Who,
        pub again: Option<Moment>,
    }

    pub(in crate::save) struct Boost {
        pub effect: String,
        pub place: u32,
        pub stacks: u32,
    }

    pub(in crate::save) struct Cause {
        pub instigator: Option<Who>,
        pub causer: Option<Who>,
        pub item: Option<Source>,
        pub ability: Option<(Who, Wide)>,
        pub launch: Option<Wide>,
        pub level: u32,
        pub origin: Option<[f64; 3]>,
        pub point: Option<[f64; 3]>,
        pub targets: Vec<Who>,
        pub given: Vec<(String, f64)>,
        pub boosting: Option<(Who, Wide)>,
        pub stats: Vec<(String, f64)>,
        /// Amount, requested, mitigated, absorbed, dealt and overkill.
        pub hit: [f64; 6],
        pub held: f64,
        pub combo: u32,
        pub chain: u32,
        pub reaction: bool,
        pub context: SavedContext,
        pub source: Option<CapturedSource>,
        pub target: Option<Captured>,
    }

    pub(in crate::save) struct CapturedSource {
        pub actor: Who,
        pub team: u32,
        pub captured: Captured,
    }

    pub(in crate::save) struct Captured {
        /// The struct whose aliases and defaults apply.
        pub holder: String,
        pub values: Values,
    }
}

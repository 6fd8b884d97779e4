//! Definitions of tags, effects and abilities: plain data that designers write.
//!
//! Every definition is a struct with public fields, a `Default`, and a setter named after each
//! field. A content file uses the same names.

#[macro_use]
mod declare;

mod ability;
mod action;
mod aura;
mod combat;
mod data;
mod delivery;
mod deserialize;
mod effect;
pub(crate) mod extends;
mod formula;
mod group;
pub(crate) mod inheritance;
mod item;
mod library;
mod link;
mod lookup;
mod magnitude;
mod name;
mod notation;
pub(crate) mod origins;
pub(crate) mod placeholders;
mod preview;
// The editor walks definitions through this, and is pinned to this very version.
#[doc(hidden)]
pub mod part;
mod path;
mod problem;
mod reaction;
mod references;
mod requirement;
mod rule;
mod selector;
mod serialize;
pub(crate) mod spelling;
pub(crate) mod table;
pub(crate) mod template;
mod variable;
mod vocabulary;
pub(crate) mod walk;
pub(crate) mod written;

pub use ability::{Ability, Cooldown, CooldownStart, Cost, GlobalCooldown, Input, LaunchOn, Payment, Recast};
pub use action::{
    Action, Apply, Cancel, Change, CooldownAction, CooldownChange, CopyEffects, Cue, Damage, Dispel,
    ExtendEffects, Heal, Kill, Lockout, Operation, PickOutcome, Revive, SetEffectVariable, Share, Signal,
    TickEffects, When, Who, WithGiven,
};
pub use aura::Aura;
pub use combat::{
    Avoid, Combat, ContextWrite, Conversion, HitKind, Regeneration, Scale, Scaling, ShieldPool, Step,
};
pub use data::Data;
pub use delivery::{Affects, Anchor, Area, Dash, Delivery, Hitscan, Pattern, Projectiles, Targeted};
pub use effect::{
    Boost, Effect, EffectModifier, EndsWith, Expiry, LastTick, Reapply, Shield, SourceValues, StackPer,
    Stacking, StatModifier,
};
pub use formula::Formula;
pub use group::RankedGroup;
pub use item::{Item, Roll};
pub use library::{Aliases, Content};
pub use lookup::{LookupRow, LookupTable};
pub use magnitude::{Clock, Lifetime, Magnitude, Span};
pub use name::{
    AbilityName, AttributeName, BehaviourName, ContextName, CueName, EffectName, EffectVariableName,
    GroupName, ItemName, ItemSlotName, Name, NameKind, StatName, TagName,
};
pub use path::{Path, Segment};
pub use problem::{ContentError, Problem, ProblemKind, Severity};
pub use reaction::{Credit, Reaction, Trigger};
pub use requirement::{AbilityFilter, EffectFilter, HitFilter, Requirement};
pub use selector::{Each, Relation};
pub use table::Table;
pub use variable::ActorVariable;
pub use vocabulary::Vocabulary;

pub(crate) use formula::{Ending, Fact, HitNumber, Inputs, Property, Reads, Variable, WORDS, spell};
pub(crate) use formula::{assign_streams, stream_key};
pub(crate) use link::{AliasMap, Linked, MAX_PROJECTILES, link};
pub(crate) use name::{FIRST_VARIABLE, variable_place};
pub(crate) use vocabulary::KnownAttribute;

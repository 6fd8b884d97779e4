//! Definitions of tags, effects and abilities: plain data that designers write.
//!
//! Every definition is a struct with public fields, a `Default`, and a setter named after each
//! field. A content file uses the same names.

#[macro_use]
mod declare;

mod ability;
mod action;
mod combat;
mod delivery;
mod effect;
mod formula;
mod library;
mod magnitude;
mod name;
pub mod part;
mod requirement;
mod table;

pub use ability::{Ability, Cooldown, CooldownStart, Cost, Input, LaunchMoment, Payment};
pub use action::{
    Action, Apply, Change, CooldownAction, CooldownChange, Cue, Damage, Dispel, Heal, Operation, Revive,
    Share, When, Who,
};
pub use combat::{Combat, ContextWrite, HitKind, Reaction, Regeneration, Scale, Scaling, Step, Trigger};
pub use delivery::{Affects, Anchor, Area, Dash, Delivery, Hitscan, Pattern, Projectiles, Targeted};
pub use effect::{
    Boost, Effect, EffectModifier, Expiry, Reapply, Shield, SourceValues, StackPer, Stacking, StatModifier,
};
pub use formula::Formula;
pub use library::Content;
pub use magnitude::{Clock, Lifetime, Magnitude, Span};
pub use name::{
    AbilityName, AttributeName, BehaviourName, ContextName, CueName, EffectName, GroupName, Name, NameKind,
    StatName, TagName,
};
pub use requirement::{AbilityFilter, EffectFilter, HitFilter, Requirement};
pub use table::Table;

pub(crate) use formula::{HitNumber, Inputs, Reads, Variable};

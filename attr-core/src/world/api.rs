//! What a game calls. Each method of `World` checks its arguments, and then runs one operation.

mod abilities;
mod actors;
mod aim;
mod auras;
mod behaviour;
mod calculation;
mod casts;
mod changes;
mod clock;
mod combat;
mod effects;
mod events;
mod items;
mod launches;
mod refs;
mod rules;
mod tooltip;
mod variables;
mod world;

pub use self::{
    actors::AttributesMut,
    aim::Aim,
    behaviour::Behaviour,
    changes::{ChangeReader, Changes},
    combat::Hit,
    effects::{Applying, Dispelling},
    refs::*,
    rules::{Rules, RulesBuilder},
    tooltip::{Tooltip, TooltipValue},
    world::World,
};

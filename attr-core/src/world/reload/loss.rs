//! What a reload or a load has no place for.

use alloc::boxed::Box;
use core::fmt;

use crate::{content::Name, world::base::ActorId};

/// Live state that the content has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// An effect that is no longer defined as a lasting one has ended.
    Effect(ActorId, Name),
    /// An ability that is no longer defined has been revoked.
    Ability(ActorId, Name),
    /// A launch of an ability that is no longer defined has ended.
    Launch(ActorId, Name),
    /// A launch has lost the boost of an effect that no longer has it.
    Boost(ActorId, Name),
    /// A tag that the game added is no longer declared.
    Tag(ActorId, Name),
    /// The base or modifiers that the game gave a stat which its ability no longer declares.
    #[non_exhaustive]
    Stat {
        /// Who has the ability.
        actor: ActorId,
        /// The ability's definition.
        ability: Name,
        /// The stat.
        stat: Name,
    },
    /// A running cooldown of a group or an ability that is no longer defined.
    Cooldown(ActorId, Name),
    /// The slot with this number, which was filled or bound, is past the last one.
    Slot(ActorId, u32),
    /// A live effect or cast now reads `given.*` with this name, and was given none. It reads 0.
    Given(ActorId, Box<str>),
    /// An item that no longer fits in the slots has come off.
    Item(ActorId, Name),
    /// What was written to a variable, of the actor or of one of its effects, that is no longer declared.
    Variable(ActorId, Name),
}

impl Loss {
    /// Whose loss it is.
    #[must_use]
    pub fn actor(&self) -> ActorId {
        match *self {
            Self::Effect(actor, _)
            | Self::Ability(actor, _)
            | Self::Launch(actor, _)
            | Self::Boost(actor, _)
            | Self::Tag(actor, _)
            | Self::Stat { actor, .. }
            | Self::Cooldown(actor, _)
            | Self::Slot(actor, _)
            | Self::Item(actor, _)
            | Self::Variable(actor, _)
            | Self::Given(actor, _) => actor,
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effect(actor, name) => {
                write!(f, "{actor} lost the effect `{name}`, which no longer lasts or exists")
            }
            Self::Ability(actor, name) => {
                write!(f, "{actor} lost the ability `{name}`, which no longer exists")
            }
            Self::Launch(actor, name) => {
                write!(f, "{actor} lost a launch of `{name}`, which no longer exists")
            }
            Self::Boost(actor, name) => {
                write!(f, "a launch of {actor} lost a boost from `{name}`, which no longer gives it")
            }
            Self::Tag(actor, name) => write!(f, "{actor} lost the tag `{name}`, which is no longer declared"),
            Self::Stat { actor, ability, stat } => {
                write!(f, "{actor} lost changes to `{stat}`, a stat that `{ability}` no longer has")
            }
            Self::Cooldown(actor, name) => {
                write!(f, "{actor} lost the cooldown of `{name}`, which no longer exists")
            }
            Self::Variable(actor, name) => {
                write!(f, "{actor} lost the variable `{name}`, which is no longer declared")
            }
            Self::Slot(actor, slot) => write!(f, "{actor} lost slot {slot}, as there are now fewer"),
            Self::Item(actor, name) => write!(f, "{actor} took off `{name}`, which no longer fits"),
            Self::Given(actor, name) => {
                write!(f, "{actor} was never given `given.{name}`, which now reads 0")
            }
        }
    }
}

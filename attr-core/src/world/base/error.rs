//! Why a call was refused.

use alloc::boxed::Box;
use core::{error::Error, fmt};

use super::{
    event::Blocked,
    ids::{AbilityId, ActorId, EffectId, LaunchId},
};
use crate::{AttributeError, content::ContentError, schema::UnknownName};

/// Why a call on a world was refused. The call changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldError {
    /// The actor has been despawned.
    StaleActor(ActorId),
    /// The effect has ended.
    StaleEffect(EffectId),
    /// The ability has been revoked.
    StaleAbility(AbilityId),
    /// The launch has ended.
    StaleLaunch(LaunchId),
    /// The content has no tag, effect, ability, ability set or stat of that name.
    Unknown(UnknownName),
    /// The actor's attributes refused it.
    Attribute(AttributeError),
    /// The new content has mistakes.
    Content(ContentError),
    /// The rules do not know the struct with this name.
    Unregistered(&'static str),
    /// A formula reads `given.*` with this name, and the cause does not supply it.
    MissingGiven(Box<str>),
    /// This number is NaN or infinite.
    NotFinite(&'static str),
    /// This number is below 0.
    Negative(&'static str),
    /// This wait or share is not above 0.
    NotPositive(&'static str),
    /// The hit names no pool, and the content has no vital one.
    NoVitalPool,
    /// The actor has only this many slots.
    NoSuchSlot(u32),
    /// The actor's turn has begun and not ended.
    TurnUnderWay,
    /// The actor's turn has not begun.
    NoTurn,
    /// The ability is not active.
    NotActive,
    /// The ability has no cooldown.
    NoCooldown,
    /// This effect grants the ability, which goes only with it.
    GrantedBy(EffectId),
    /// The actor is alive.
    NotDead,
    /// A behaviour cannot end a turn or reload content.
    InBehaviour,
    /// The world has as many actors as it can number.
    Full,
    /// That is an item, which is equipped and not applied.
    IsItem,
    /// This actor already wears an item with that id.
    AlreadyWorn(ActorId),
    /// The actor does not wear that item.
    NotWorn,
    /// The actor cannot wear the item, for this reason.
    CannotWear(Blocked),
    /// The ability is the follow-up of this one, and goes only with it.
    FollowUpOf(AbilityId),
    /// The effect has no `aura`.
    NotAura,
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleActor(actor) => write!(f, "{actor} has been despawned"),
            Self::StaleEffect(effect) => write!(f, "that effect on {} has ended", effect.actor),
            Self::StaleAbility(ability) => write!(f, "{} no longer has that ability", ability.actor),
            Self::StaleLaunch(_) => f.write_str("that launch has ended"),
            Self::Unknown(error) => error.fmt(f),
            Self::Attribute(error) => error.fmt(f),
            Self::Content(error) => error.fmt(f),
            Self::Unregistered(name) => {
                write!(f, "the rules do not know {name}; add `.actor::<{name}>()` to their builder")
            }
            Self::MissingGiven(name) => missing_given(f, name),
            Self::NotFinite(what) => write!(f, "the {what} is NaN or infinite"),
            Self::Negative(what) => write!(f, "the {what} is negative"),
            Self::NotPositive(what) => write!(f, "the {what} must be more than 0"),
            Self::NoVitalPool => f.write_str("the hit has no pool; name one, or set `combat.vital`"),
            Self::NoSuchSlot(slots) => write!(f, "an actor has {slots} slots, counted from 0"),
            Self::TurnUnderWay => f.write_str("the actor's last turn has not ended"),
            Self::NoTurn => f.write_str("the actor's turn has not begun"),
            Self::NotActive => f.write_str("the ability is not active"),
            Self::NoCooldown => f.write_str("the ability has no cooldown"),
            Self::GrantedBy(_) => f.write_str("an effect grants that ability; end the effect instead"),
            Self::NotDead => f.write_str("the actor is not dead"),
            Self::InBehaviour => f.write_str("a behaviour cannot end a turn or reload content"),
            Self::Full => f.write_str("the world has no room for another actor"),
            Self::FollowUpOf(_) => {
                f.write_str("that ability is a follow-up; revoke the one before it instead")
            }
            Self::NotAura => f.write_str("that effect has no `aura`"),
            Self::IsItem => f.write_str("that is an item; put it on with `equip`"),
            Self::AlreadyWorn(actor) => write!(f, "{actor} already wears an item with that id"),
            Self::NotWorn => f.write_str("the actor does not wear that item"),
            Self::CannotWear(reason) => write!(f, "the actor cannot wear that item: {reason}"),
        }
    }
}

pub(super) fn missing_given(f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    write!(f, "a formula reads `given.{name}`; supply it with `Cause::given(\"{name}\", …)`")
}

impl Error for WorldError {}

impl From<UnknownName> for WorldError {
    fn from(error: UnknownName) -> Self {
        Self::Unknown(error)
    }
}

impl From<AttributeError> for WorldError {
    fn from(error: AttributeError) -> Self {
        Self::Attribute(error)
    }
}

impl From<ContentError> for WorldError {
    fn from(error: ContentError) -> Self {
        Self::Content(error)
    }
}

//! The handles that a game holds, and the indices that stand for names inside a world.

use core::{fmt, num::NonZeroU32};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{
    AttributeType,
    content::{Name, variable_place},
};

/// An actor of a world. Once it is despawned the id is stale, and never reaches another actor.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(into = "u64")]
pub struct ActorId {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl ActorId {
    /// No world has room for so many actors.
    pub(crate) const NOBODY: Self = Self { index: u32::MAX, generation: NonZeroU32::MIN };
}

impl From<ActorId> for u64 {
    fn from(id: ActorId) -> Self {
        Self::from(id.generation.get()) << 32 | Self::from(id.index)
    }
}

impl TryFrom<u64> for ActorId {
    type Error = core::num::TryFromIntError;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        Ok(Self { index: bits as u32, generation: ((bits >> 32) as u32).try_into()? })
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "actor {}", self.index)?;
        if self.generation.get() > 1 { write!(f, "v{}", self.generation) } else { Ok(()) }
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ActorId({}v{})", self.index, self.generation)
    }
}

/// Numbers everything that a world starts, in the order in which it was started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Serial(pub u64);

#[cfg(feature = "net")]
impl Serial {
    /// A client numbers what it predicts from here, afresh at each replay.
    pub(crate) const PREDICTED: Self = Self(1 << 56);
    /// A client's game knows what was predicted by a number from here, which lasts.
    pub(crate) const SHOWN: Self = Self(1 << 57);
}

macro_rules! held_by_an_actor {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) serial: Serial,
        }

        impl $name {
            /// The actor that holds it.
            #[must_use]
            pub const fn actor(self) -> ActorId {
                self.actor
            }

            /// Its id once [`World::restore_actor`](crate::world::World::restore_actor) has brought its
            /// holder back as `actor`.
            #[must_use]
            pub const fn on(self, actor: ActorId) -> Self {
                Self { actor, ..self }
            }
        }
    )*};
}

held_by_an_actor! {
    /// One live effect. It is never reused.
    EffectId;
    /// One granted ability. It is never reused.
    AbilityId;
}

impl AbilityId {
    /// It sorts before every other.
    pub(crate) const LOWEST: Self =
        Self { actor: ActorId { index: 0, generation: NonZeroU32::MIN }, serial: Serial(0) };
}

/// One projectile, ray, area or dash. It is never reused.
#[doc(alias = "projectile")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct LaunchId(pub(crate) Serial);

/// Reads an id from a `u64` under the id's own type, by which an import finds the ids in a context.
struct IdVisitor<T>(fn(u64) -> Option<T>);

impl<T> de::Visitor<'_> for IdVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the number of an id")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.0(number).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        let unsigned = number.try_into().map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self));
        self.visit_u64(unsigned?)
    }
}

impl<'de> Deserialize<'de> for ActorId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u64(IdVisitor(|bits| bits.try_into().ok()))
    }
}

impl<'de> Deserialize<'de> for LaunchId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u64(IdVisitor(|serial| Some(Self(Serial(serial)))))
    }
}

/// A side. Different teams are hostile, unless [`World::set_hostile`](crate::world::World::set_hostile)
/// says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Team(pub u32);

macro_rules! indices {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(pub u32);

        impl $name {
            #[inline]
            pub(crate) const fn get(self) -> usize {
                self.0 as usize
            }
        }

        /// The name must be linked.
        impl From<&Name> for $name {
            #[inline]
            fn from(name: &Name) -> Self {
                Self(name.index() as u32)
            }
        }
    )*};
}

indices! {
    EffectIndex AbilityIndex TagIndex StatIndex GroupIndex CueIndex BehaviourIndex ReactionIndex VarIndex
    AttributeIndex VariableIndex
}

/// The index that a linked name stands for.
#[inline]
pub(crate) fn index_of<I: for<'n> From<&'n Name>>(name: &Name) -> I {
    name.into()
}

impl EffectIndex {
    /// Stands for the blank definition that timed modifiers share.
    pub(crate) const TIMED_MODIFIER: Self = Self(u32::MAX);
}

impl AttributeIndex {
    /// The variable that it stands for, where a key allows one in place of an attribute.
    #[inline]
    pub(crate) fn variable(self) -> Option<VariableIndex> {
        variable_place(self.get()).map(|place| VariableIndex(place as u32))
    }

    /// `None` if it stands for a variable.
    pub(crate) fn attribute<K: AttributeType>(self) -> Option<K> {
        K::ALL.get(self.get()).copied()
    }

    #[inline]
    pub(crate) fn variant<K: AttributeType>(self) -> K {
        K::ALL[self.get()]
    }
}

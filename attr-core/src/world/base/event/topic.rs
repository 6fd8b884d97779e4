//! The kinds of event that can be turned off.

use super::{AbilityMoment, EffectMoment, EventKind};
use crate::AttributeType;

macro_rules! topics {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A kind of event that can be turned off. Behaviours hear of it all the same.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Topic {
            $($(#[$doc])* $name,)*
            /// Each change to a pool, with its reason and its cause. It is not among [`ALL`](Self::ALL):
            /// a world records these only once [`listen_to`](crate::world::World::listen_to) names them,
            /// and never sends them to clients.
            PoolChanges,
        }

        impl Topic {
            /// Every topic that a new world records, which is all but [`PoolChanges`](Self::PoolChanges).
            pub const ALL: &'static [Self] = &[$(Self::$name),*];
        }
    };
}

topics! {
    /// Spawning, despawning, teams and turns.
    Actors,
    /// Changed values.
    Attributes,
    /// Depleted pools.
    Pools,
    /// Tags gained and lost.
    Tags,
    /// Effects applied and reapplied.
    EffectsApplied,
    /// Effects blocked.
    EffectsBlocked,
    /// Effects that gain or lose stacks, or are suspended or resumed; and reactions that run.
    EffectsChanged,
    /// Effects' ticks and intervals.
    EffectsTicked,
    /// Effects about to expire.
    EffectsExpiring,
    /// Effects ended.
    EffectsEnded,
    /// Sounds, visuals and signals.
    Cues,
    /// Damage and healing, and hits that were avoided.
    Hits,
    /// Deaths, prevented deaths and revivals.
    Deaths,
    /// Abilities granted and revoked.
    Grants,
    /// Each step of a cast.
    Casts,
    /// Charges used and regained, recast windows and lockouts.
    Cooldowns,
    /// Each step of a launch.
    Launches,
    /// Faults, which are recorded even if this is turned off.
    Faults,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Topics(u32);

impl Topics {
    #[inline]
    pub(crate) const fn has(self, topic: Topic) -> bool {
        self.0 >> topic as u32 & 1 == 1
    }
}

impl FromIterator<Topic> for Topics {
    fn from_iter<I: IntoIterator<Item = Topic>>(topics: I) -> Self {
        Self(topics.into_iter().fold(0, |bits, topic| bits | 1 << topic as u32))
    }
}

impl EffectMoment {
    #[inline]
    pub(crate) const fn topic(self) -> Topic {
        match self {
            Self::Applied | Self::Reapplied => Topic::EffectsApplied,
            Self::StacksChanged { .. } | Self::Suspended | Self::Resumed => Topic::EffectsChanged,
            Self::Ticked | Self::Interval => Topic::EffectsTicked,
            Self::PreventedDeath => Topic::Deaths,
            Self::Expiring => Topic::EffectsExpiring,
            Self::Ended(_) => Topic::EffectsEnded,
        }
    }
}

impl<K> AbilityMoment<K> {
    #[inline]
    pub(crate) const fn topic(&self) -> Topic {
        match self {
            Self::Granted | Self::Revoked => Topic::Grants,
            Self::CooldownStarted
            | Self::Recharged
            | Self::RecastOpened
            | Self::RecastClosed
            | Self::LockedOut => Topic::Cooldowns,
            _ => Topic::Casts,
        }
    }
}

impl<K: AttributeType> EventKind<K> {
    /// The topic that turns it on and off.
    #[inline]
    #[must_use]
    pub const fn topic(&self) -> Topic {
        match self {
            Self::Spawned | Self::Despawned | Self::TeamChanged(_) | Self::TurnBegan | Self::TurnEnded => {
                Topic::Actors
            }
            Self::AttributeChanged { .. } | Self::VariableChanged { .. } => Topic::Attributes,
            Self::PoolDepleted(_) => Topic::Pools,
            Self::TagGained(_) | Self::TagLost(_) => Topic::Tags,
            Self::Effect { moment, .. } => moment.topic(),
            Self::EffectBlocked { .. } => Topic::EffectsBlocked,
            Self::Cue(_) | Self::Signal(_) => Topic::Cues,
            Self::Reacted { .. } => Topic::EffectsChanged,
            Self::Hit(_) | Self::HitAvoided(_) => Topic::Hits,
            Self::PoolChanged(_) => Topic::PoolChanges,
            Self::Died { .. } | Self::DeathPrevented | Self::Revived => Topic::Deaths,
            Self::Ability { moment, .. } => moment.topic(),
            Self::Launch { .. } => Topic::Launches,
            Self::Fault(_) => Topic::Faults,
        }
    }
}

//! The events that a world records for the game.

mod text;
mod topic;

use core::{fmt, time::Duration};

use super::{
    cause::{Cause, Point, SharedCause},
    error::WorldError,
    hit::HitReport,
    ids::{AbilityId, ActorId, EffectId, LaunchId, Team},
    pool_change::PoolChange,
    refusal::Refusal,
    shape::Shape,
};
use crate::{
    AttributeType,
    content::{AbilityName, CueName, EffectName, Name, TagName, Trigger},
};

pub use topic::Topic;
pub(crate) use topic::Topics;

/// Something that happened. `Display` writes it as a line of a log.
#[derive(Clone, PartialEq)]
pub struct Event<K: AttributeType, C = ()> {
    /// Whom it happened to: an effect's holder, a hit's target, or the caster of an ability or launch.
    pub actor: ActorId,
    /// The world's clock at that moment.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind<K>,
    pub(crate) cause: Option<SharedCause<K, C>>,
}

impl<K: AttributeType, C> Event<K, C> {
    /// Who and what was behind it. Events of effects, cues, hits, deaths, casts and launches have one.
    #[must_use]
    pub fn cause(&self) -> Option<&Cause<K, C>> {
        self.cause.as_deref()
    }
}

impl<K: AttributeType, C> fmt::Debug for Event<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actor, time, kind, .. } = self;
        f.debug_struct("Event")
            .field("actor", actor)
            .field("time", time)
            .field("kind", kind)
            .finish_non_exhaustive()
    }
}

/// What happened in an [`Event`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind<K: AttributeType> {
    /// The actor entered the world.
    Spawned,
    /// The actor left it.
    Despawned,
    /// The actor joined this team.
    TeamChanged(Team),
    /// The actor's turn began.
    TurnBegan,
    /// The actor's turn ended, with all that was due then.
    TurnEnded,
    /// A value changed.
    #[non_exhaustive]
    AttributeChanged {
        /// Which.
        attribute: K,
        /// What it was.
        from: K::Value,
        /// What it is.
        to: K::Value,
    },
    /// This pool fell to its minimum.
    PoolDepleted(K),
    /// The actor gained this tag. Each parent that it gained too has its own event.
    TagGained(TagName),
    /// The actor lost this tag.
    TagLost(TagName),
    /// Something happened to an effect.
    #[non_exhaustive]
    Effect {
        /// The instance. That of an instant effect is stale from the start.
        id: EffectId,
        /// Its definition.
        name: EffectName,
        /// What happened.
        moment: EffectMoment,
    },
    /// An effect was not applied.
    #[non_exhaustive]
    EffectBlocked {
        /// Its definition.
        name: EffectName,
        /// Why not.
        reason: Blocked,
    },
    /// The game should play this sound or visual.
    #[doc(alias = "vfx", alias = "sfx")]
    Cue(CueName),
    /// The actor was hit or healed.
    Hit(HitReport<K>),
    /// The actor died.
    #[non_exhaustive]
    Died {
        /// The instigator of the fatal hit or change.
        killer: Option<ActorId>,
    },
    /// A reaction or a behaviour kept the actor alive.
    DeathPrevented,
    /// The actor came back to life.
    Revived,
    /// Something happened to an ability.
    #[non_exhaustive]
    Ability {
        /// The instance.
        id: AbilityId,
        /// Its definition.
        name: AbilityName,
        /// What happened.
        moment: AbilityMoment<K>,
    },
    /// Something happened to a launch.
    #[doc(alias = "projectile")]
    #[non_exhaustive]
    Launch {
        /// The launch. A delivery to the caster or to chosen targets is instant, so its id is stale.
        id: LaunchId,
        /// The ability whose delivery it is.
        name: AbilityName,
        /// What happened.
        moment: LaunchMoment,
    },
    /// One of the content's `[variables]` changed.
    #[non_exhaustive]
    VariableChanged {
        /// Which.
        name: Name,
        /// What it was.
        from: f64,
        /// What it is.
        to: f64,
    },
    /// The actor was sent this signal.
    Signal(TagName),
    /// One of the actor's reactions that names a `behaviour` ran. Clients are not told.
    #[non_exhaustive]
    Reacted {
        /// What set it off.
        trigger: Trigger,
        /// The effect that has it, unless every actor does.
        effect: Option<EffectId>,
        /// The other side.
        other: Option<ActorId>,
        /// The ability, effect, tag, attribute or variable that the trigger was about.
        subject: Option<Name>,
        /// What a hit dealt, a value changed by, or a signal carried.
        amount: f64,
    },
    /// Something could not be carried out. These cannot be turned off.
    Fault(Fault),
    /// The actor avoided a hit, which did nothing.
    #[doc(alias = "miss", alias = "dodge", alias = "evade")]
    HitAvoided(HitReport<K>),
    /// A pool changed, or would have but for its limits. It is recorded only on request: see
    /// [`Topic::PoolChanges`].
    PoolChanged(PoolChange<K>),
}

/// A step in an effect's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectMoment {
    /// It began.
    Applied,
    /// Another application joined it.
    Reapplied,
    /// It gained or lost stacks.
    #[non_exhaustive]
    StacksChanged {
        /// How many it had.
        from: u32,
        /// How many it has.
        to: u32,
    },
    /// It ticked.
    Ticked,
    /// The interval that a behaviour started has passed.
    Interval,
    /// Its `active_while` stopped holding.
    Suspended,
    /// Its `active_while` holds again.
    Resumed,
    /// Its reaction or its behaviour kept its holder alive.
    PreventedDeath,
    /// Its time is up, and its modifiers still apply. More time given now keeps it alive.
    Expiring,
    /// It is over.
    Ended(EffectEnd),
}

/// Why an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectEnd {
    /// Its time ran out.
    Expired,
    /// The game removed it, what held it or it `ends_with` ended, or its source went past its
    /// `stacking.holders`.
    Removed,
    /// It was dispelled.
    Dispelled,
    /// Its `removed_when` held, or its `source_requires` did not.
    Requirement,
    /// Its shield was used up, or its reactions spent its last stack.
    Depleted,
    /// Its holder died.
    Died,
    /// Its holder was despawned.
    Despawned,
    /// The content no longer defines it as a lasting effect.
    Undefined,
}

/// Why an effect was not applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocked {
    /// The target is dead.
    Dead,
    /// The target fails its `requires`, or meets its `removed_when`.
    Requirement,
    /// This effect on the target blocks it.
    By(EffectName),
    /// It is harmful, and the target is invincible.
    Invincible,
    /// Its chance failed.
    Chance,
    /// It came too deep in a chain, or the target has too many effects. See [`Fault::Runaway`].
    Runaway,
    /// The instance that it would join has a greater `stacking.strength`.
    Weaker,
}

/// A step in an ability's life.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AbilityMoment<K> {
    /// The actor gained it.
    Granted,
    /// The actor lost it.
    Revoked,
    /// Its key went down, and it charges until the release.
    Charging,
    /// It passed its checks, and its cast time began.
    Started,
    /// Its costs were paid.
    Committed,
    /// It became active.
    Activated,
    /// It reached the notify with this number, counted from 1.
    Notified(u32),
    /// It ticked.
    Ticked,
    /// It is about to finish, and its tags and effects still apply.
    Ending,
    /// The cast is over.
    Ended(CastEnd<K>),
    /// A charge was used up.
    CooldownStarted,
    /// A charge came back.
    Recharged,
    /// It is a follow-up, and can now be cast.
    RecastOpened,
    /// It is a follow-up, and was cast or can be no longer.
    RecastClosed,
    /// Its cast was cancelled, and abilities like it cannot be cast for a while.
    LockedOut,
}

/// Why a cast ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CastEnd<K> {
    /// It ran its course, or the game or its key finished it.
    Finished,
    /// The game, its key or a `cancel` action cancelled it.
    Cancelled,
    /// The caster gained this tag.
    Interrupted(TagName),
    /// It was refused at commit, or could not pay for a tick, or its channel has no target left.
    Failed(Refusal<K>),
    /// The caster died.
    Died,
    /// The ability was revoked, or the caster despawned.
    Revoked,
}

/// A step in a launch's life.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LaunchMoment {
    /// The game should start to move or trace this.
    Started(Shape),
    /// The game reported it here.
    Stepped(Point),
    /// It hit this actor.
    Hit(ActorId),
    /// It is over.
    Ended,
}

/// Something that could not be carried out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// Things set each other off more than 32 deep, or 100,000 times in one call or deadline, or
    /// would have given an actor more than 20,000 effects, an effect more than 10,000 stacks with their
    /// own timers, or the world more than 100,000 launches. The rest were left out.
    Runaway,
    /// [`World::advance`](crate::world::World::advance) stopped short, and returned the time left over. The
    /// event's actor had the last deadline.
    TooManyDeadlines,
    /// A volley was to have more than 1,024 projectiles. The rest were left out.
    TooManyProjectiles,
    /// A behaviour returned this error, or an effect met it.
    Error(WorldError),
}

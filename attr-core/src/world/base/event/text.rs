//! Events as lines of a log.

use core::fmt::{self, Display, Formatter};

use super::{
    AbilityMoment, Blocked, CastEnd, EffectEnd, EffectMoment, Event, EventKind, Fault, LaunchMoment,
};
use crate::{
    AttributeType,
    content::{HitKind, part::Choice},
    schema::{Brief, Number},
    world::base::{
        hit::{HitOutcome, HitReport},
        ids::ActorId,
        pool_change::{PoolChange, PoolReason},
    },
};

fn shown(value: impl Number) -> Brief {
    Brief(libm::round(value.to_f64() * 100.0) / 100.0)
}

impl<K: AttributeType, C> Event<K, C> {
    /// As `Display`, with the game's own names for actors.
    pub fn display_with<N: Display>(&self, name: impl Fn(ActorId) -> N) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", name(self.actor))?;
            self.write_kind(f, &name)
        })
    }

    fn write_kind<N: Display>(&self, f: &mut Formatter<'_>, who: &impl Fn(ActorId) -> N) -> fmt::Result {
        let other = self.cause().and_then(|cause| cause.instigator).filter(|&other| other != self.actor);
        let from = fmt::from_fn(|f| other.map_or(Ok(()), |other| write!(f, " from {}", who(other))));
        match &self.kind {
            EventKind::Spawned => f.write_str(" appears"),
            EventKind::Despawned => f.write_str(" is gone"),
            EventKind::TeamChanged(team) => write!(f, " joins team {}", team.0),
            EventKind::TurnBegan => f.write_str(" begins a turn"),
            EventKind::TurnEnded => f.write_str(" ends a turn"),
            EventKind::AttributeChanged { attribute, from, to } => {
                write!(f, "'s {} goes from {} to {}", attribute.name(), shown(*from), shown(*to))
            }
            EventKind::VariableChanged { name, from, to } => {
                write!(f, "'s {name} goes from {} to {}", shown(*from), shown(*to))
            }
            EventKind::Signal(tag) => write!(f, " hears {tag}{from}"),
            EventKind::Reacted { trigger, .. } => write!(f, " reacts on {}", trigger.chosen()),
            EventKind::PoolDepleted(pool) => write!(f, " runs out of {}", pool.name()),
            EventKind::TagGained(tag) => write!(f, " gains the tag {tag}"),
            EventKind::TagLost(tag) => write!(f, " loses the tag {tag}"),
            EventKind::Effect { name, moment: EffectMoment::Applied, .. } => write!(f, " gets {name}{from}"),
            EventKind::Effect { name, moment, .. } => write!(f, "'s {name} {moment}"),
            EventKind::EffectBlocked { name, reason } => write!(f, " does not get {name}{from}: {reason}"),
            EventKind::Cue(cue) => write!(f, " plays {cue}"),
            EventKind::Hit(report) | EventKind::HitAvoided(report) => write_hit(f, report, &from),
            EventKind::PoolChanged(change) => write_pool_change(f, change, &from),
            EventKind::Died { killer: Some(killer) } => write!(f, " is killed by {}", who(*killer)),
            EventKind::Died { killer: None } => f.write_str(" dies"),
            EventKind::DeathPrevented => f.write_str(" escapes death"),
            EventKind::Revived => f.write_str(" is revived"),
            EventKind::Ability { name, moment, .. } => write!(f, "'s {name} {moment}"),
            EventKind::Launch { name, moment, .. } => match moment {
                LaunchMoment::Started(_) => write!(f, " launches {name}"),
                LaunchMoment::Stepped(at) => write!(f, "'s {name} is at {}, {}, {}", at.x, at.y, at.z),
                LaunchMoment::Hit(target) => write!(f, "'s {name} hits {}", who(*target)),
                LaunchMoment::Ended => write!(f, "'s {name} is spent"),
            },
            EventKind::Fault(fault) => write!(f, ": {fault}"),
        }
    }
}

fn write_hit<K: AttributeType>(
    f: &mut Formatter<'_>,
    hit: &HitReport<K>,
    from: &impl Display,
) -> fmt::Result {
    let tags = fmt::from_fn(|f| {
        for (place, tag) in hit.tags().iter().enumerate() {
            write!(f, "{}{tag}", if place == 0 { " [" } else { ", " })?;
            if let Some(part) = hit.parts().iter().find(|part| part.tag == *tag && shown(part.amount).0 > 0.0)
            {
                write!(f, " {}", shown(part.amount))?;
            }
        }
        f.write_str(if hit.tags().is_empty() { "" } else { "]" })
    });
    let (verb, rest) = match (hit.outcome, hit.kind) {
        (HitOutcome::Avoided, _) => return write!(f, " avoids a hit{tags}{from}"),
        (HitOutcome::Immune, _) => return write!(f, " is immune to a hit{from}"),
        (HitOutcome::Invincible, _) => return write!(f, " is invincible to a hit{from}"),
        (_, HitKind::Damage) => ("loses", "overkill"),
        (_, HitKind::Heal) => ("regains", "overhealed"),
    };
    write!(f, " {verb} {} {}{tags}{from}", shown(hit.dealt), hit.pool.name())?;
    let parts = [(hit.mitigated, "mitigated"), (hit.absorbed, "absorbed"), (hit.overkill, rest)];
    (parts.into_iter().filter(|(amount, _)| shown(*amount).0 > 0.0))
        .try_for_each(|(amount, word)| write!(f, ", {} {word}", shown(amount)))
}

fn write_pool_change<K: AttributeType>(
    f: &mut Formatter<'_>,
    change: &PoolChange<K>,
    from: &impl Display,
) -> fmt::Result {
    let verb = if change.amount + change.wasted < 0.0 { "falls" } else { "rises" };
    write!(f, "'s {} {verb} by {}", change.pool.name(), shown(change.amount.abs()))?;
    let reason = match change.reason {
        PoolReason::Hit => "a hit",
        PoolReason::Cost => "a cost",
        PoolReason::Change => "a change",
        PoolReason::Regeneration => "regeneration",
        PoolReason::Revival => "revival",
        PoolReason::Other => return Ok(()),
    };
    write!(f, ": {reason}")?;
    if let Some(name) = change.effect().map(|name| &name.0).or(change.ability().map(|name| &name.0)) {
        write!(f, " of {name}")?;
    }
    write!(f, "{from}")?;
    if change.wasted == 0.0 { Ok(()) } else { write!(f, ", {} wasted", shown(change.wasted.abs())) }
}

impl<K: AttributeType, C> Display for Event<K, C> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.display_with(|actor| actor).fmt(f)
    }
}

impl Display for EffectMoment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Applied => "is applied",
            Self::Reapplied => "is applied again",
            Self::StacksChanged { from, to } => return write!(f, "goes from {from} to {to} stacks"),
            Self::Ticked => "ticks",
            Self::Interval => "reaches its interval",
            Self::Suspended => "is suspended",
            Self::Resumed => "resumes",
            Self::PreventedDeath => "prevents a death",
            Self::Expiring => "is about to expire",
            Self::Ended(reason) => return write!(f, "ends: {reason}"),
        })
    }
}

impl Display for EffectEnd {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Expired => "expired",
            Self::Removed => "removed",
            Self::Dispelled => "dispelled",
            Self::Requirement => "its condition for removal holds",
            Self::Depleted => "used up",
            Self::Died => "its holder died",
            Self::Despawned => "its holder is gone",
            Self::Undefined => "no longer defined",
        })
    }
}

impl Display for Blocked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dead => "the target is dead",
            Self::Requirement => "its requirement is not met",
            Self::By(effect) => return write!(f, "blocked by {effect}"),
            Self::Invincible => "the target is invincible",
            Self::Chance => "its chance failed",
            Self::Runaway => "too many effects were set off",
            Self::Weaker => "a stronger one is there",
        })
    }
}

impl<K: AttributeType> Display for AbilityMoment<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Granted => "is granted",
            Self::Revoked => "is revoked",
            Self::Charging => "is charging",
            Self::Started => "starts",
            Self::Committed => "is paid for",
            Self::Activated => "is active",
            Self::Notified(count) => return write!(f, "takes effect ({count})"),
            Self::Ticked => "ticks",
            Self::Ending => "is about to end",
            Self::Ended(reason) => return write!(f, "ends: {reason}"),
            Self::CooldownStarted => "goes on cooldown",
            Self::Recharged => "is ready",
            Self::RecastOpened => "can follow",
            Self::RecastClosed => "can no longer follow",
            Self::LockedOut => "is locked out",
        })
    }
}

impl<K: AttributeType> Display for CastEnd<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Cancelled => f.write_str("cancelled"),
            Self::Interrupted(tag) => write!(f, "interrupted by {tag}"),
            Self::Failed(refusal) => refusal.fmt(f),
            Self::Died => f.write_str("its caster died"),
            Self::Revoked => f.write_str("revoked"),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Runaway => f.write_str(
                "things set each other off without end, or met the limit of effects, timed stacks or launches, \
                 and were cut short",
            ),
            Self::TooManyDeadlines => {
                f.write_str("the step had too many deadlines, and the clock stopped short")
            }
            Self::TooManyProjectiles => f.write_str("a volley was cut to the limit of 1,024 projectiles"),
            Self::Error(error) => error.fmt(f),
        }
    }
}

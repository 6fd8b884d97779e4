//! Encodes events, without the numbers that are hidden from their audience.
//!
//! Events that a client can derive by comparing states, such as a changed value, are never sent.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::time::Duration;

use super::{
    Detail, ReadResult, Reader, Wire, WireAttribute, WireNumber, Writer, read_cause, wire_enum, write_cause,
};
use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, CueName, EffectName, HitKind, Name, TagName},
    net::{
        NetError,
        visibility::{Audience, NetSchema},
    },
    world::{
        AbilityId, AbilityMoment, ActorId, Blocked, CastEnd, EffectEnd, EffectId, EffectMoment, Event,
        EventKind, HitOutcome, HitPart, HitReport, LaunchMoment, Refusal,
        base::{HitDetails, SharedCause, SharedDetails},
        defs::NameTable,
    },
};

/// Writes a name as its index, or as text if the content lacks it, as with a cue that the game plays
/// itself.
#[inline]
fn write_name(out: &mut Writer<'_>, name: &Name, index: &NameTable) {
    let is_linked = index.names.get(name.index()) == Some(name);
    match if is_linked { Some(name.index() as u32) } else { index.find(name) } {
        Some(place) => (place + 1).put(out),
        None => out.put(&0_u32).blob(name.as_bytes()),
    }
}

fn read_name(from: &mut Reader<'_>, index: &NameTable) -> ReadResult<Name> {
    match from.take::<usize>()?.checked_sub(1) {
        Some(place) => index.names.get(place).cloned().ok_or(NetError::Malformed("name")),
        None => Ok(Name::from(&*from.take::<Box<str>>()?)),
    }
}

macro_rules! names {
    ($($name:ident in $table:ident;)*) => {$(
        impl Wire for $name {
            #[inline]
            fn put(&self, out: &mut Writer<'_>) {
                write_name(out, self, out.names.$table);
            }

            fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
                read_name(from, from.names.$table).map(Self)
            }
        }
    )*};
}

names! {
    EffectName in effects;
    AbilityName in abilities;
    TagName in tags;
    CueName in cues;
}

impl Wire for Name {
    fn put(&self, out: &mut Writer<'_>) {
        out.blob(self.as_bytes());
    }

    fn take(from: &mut Reader<'_>) -> ReadResult<Self> {
        Ok(Self::from(&*from.take::<Box<str>>()?))
    }
}

wire_enum!([] HitKind, "hit" { 0 => Damage, 1 => Heal });
wire_enum!([] HitOutcome, "hit" { 0 => Landed, 1 => Killed, 2 => Immune, 3 => Invincible, 4 => Dead, 5 => Avoided });
wire_enum!([] EffectEnd, "event" {
    0 => Expired, 1 => Removed, 2 => Dispelled, 3 => Requirement, 4 => Depleted, 5 => Died, 6 => Despawned,
    7 => Undefined,
});
wire_enum!([] EffectMoment, "event" {
    0 => Applied, 1 => Reapplied, 2 => StacksChanged { from, to }, 3 => Ticked, 4 => Interval, 5 => Suspended,
    6 => Resumed, 7 => PreventedDeath, 8 => Expiring, 9 => Ended(reason),
});
wire_enum!([] Blocked, "event" {
    0 => Dead, 1 => Requirement, 2 => By(effect), 3 => Invincible, 4 => Chance, 5 => Runaway, 6 => Weaker,
});
wire_enum!([] LaunchMoment, "event" { 0 => Started(shape), 1 => Stepped(point), 2 => Hit(actor), 3 => Ended });
wire_enum!([K: AttributeType] CastEnd<K>, "event" {
    0 => Finished, 1 => Cancelled, 2 => Interrupted(tag), 3 => Failed(refusal), 4 => Died, 5 => Revoked,
});
wire_enum!([K: AttributeType] AbilityMoment<K>, "event" {
    0 => Granted, 1 => Revoked, 2 => Charging, 3 => Started, 4 => Committed, 5 => Activated, 6 => Notified(count),
    7 => Ticked, 8 => Ending, 9 => Ended(reason), 10 => CooldownStarted, 11 => Recharged,
    12 => RecastOpened, 13 => RecastClosed, 14 => LockedOut,
});
wire_enum!([K: AttributeType] Refusal<K>, "refusal" {
    0 => NotGranted, 1 => Passive, 2 => Dead, 3 => OnCooldown(wait), 4 => InUse, 5 => MissingTag(tag),
    6 => BlockedBy(tag), 7 => Requirement, 8 => CannotAfford { pool as WireAttribute, cost, available }, 9 => NoTarget,
    10 => TooManyTargets(limit), 11 => BadTarget(actor), 12 => OutOfRange(range), 13 => MissingGiven(name),
    14 => NotFinite, 15 => Vetoed, 16 => Undecided, 17 => NotOwner, 18 => TooFast, 19 => Unsendable,
    20 => NoRoom { pool as WireAttribute, cost, room }, 21 => NoRecast,
    40 => Variable { name, cost, available },
});

/// The bits of an event's first byte, above its kind.
const NEW_TIME: u8 = 1 << 4;
const NEW_CAUSE: u8 = 1 << 5;
const SAME_CAUSE: u8 = 1 << 6;

/// Writes the events of one actor that `audience` may see, and returns their count. A repeated time or
/// cause is written once. No event may be later than `now`.
pub(in crate::net) fn write_events<'e, K: AttributeType, C: EffectContext>(
    out: &mut Writer<'_>,
    events: impl Iterator<Item = &'e Event<K, C>>,
    now: u64,
    audience: Audience<'_, K>,
) -> usize {
    let (mut count, mut time, mut last) = (0, now, None::<&SharedCause<K, C>>);
    for event in events {
        let start = out.bytes.len();
        out.bytes.push(0);
        let Some(mut head) = write_kind(out, &event.kind, audience) else {
            out.bytes.truncate(start);
            continue;
        };
        let at = event.time.as_nanos() as u64;
        if core::mem::replace(&mut time, at) != at {
            head |= NEW_TIME;
            out.put(&now.saturating_sub(at));
        }
        match &event.cause {
            Some(cause) if last.is_some_and(|last| Arc::ptr_eq(last, cause)) => head |= SAME_CAUSE,
            Some(cause) => {
                (head, last) = (head | NEW_CAUSE, Some(cause));
                write_cause(out, cause, audience, Detail::Brief);
            }
            None => {}
        }
        out.bytes[start] = head;
        count += 1;
    }
    out.bytes.push(0);
    count
}

/// Returns the kind's number, which is never 0, or `None` if the event is not sent.
#[inline]
fn write_kind<K: AttributeType>(
    out: &mut Writer<'_>,
    kind: &EventKind<K>,
    audience: Audience<'_, K>,
) -> Option<u8> {
    let (number, _) = match kind {
        EventKind::TeamChanged(team) => (1, out.put(team)),
        EventKind::TurnBegan => (2, out),
        EventKind::TurnEnded => (3, out),
        EventKind::Effect { id, name, moment } => (4, out.put(&id.serial).put(name).put(moment)),
        EventKind::EffectBlocked { name, reason } => (5, out.put(name).put(reason)),
        EventKind::Cue(name) => (6, out.put(name)),
        EventKind::Hit(report) | EventKind::HitAvoided(report) => {
            write_hit(out, report, audience)?;
            (7, out)
        }
        EventKind::Died { killer } => (8, out.put(killer)),
        EventKind::DeathPrevented => (9, out),
        EventKind::Revived => (10, out),
        EventKind::Ability { id, name, moment: AbilityMoment::Ended(CastEnd::Failed(refusal)) } => {
            let moment = AbilityMoment::Ended(CastEnd::Failed(audience.refusal(refusal.clone())));
            (11, out.put(&id.serial).put(name).put(&moment))
        }
        EventKind::Ability { id, name, moment } => (11, out.put(&id.serial).put(name).put(moment)),
        // The game replicates positions itself.
        EventKind::Launch { moment: LaunchMoment::Stepped(_), .. } => return None,
        EventKind::Launch { id, name, moment } => (12, out.put(id).put(name).put(moment)),
        EventKind::Signal(tag) => (15, out.put(tag)),
        EventKind::Spawned
        | EventKind::VariableChanged { .. }
        | EventKind::Reacted { .. }
        | EventKind::Despawned
        | EventKind::AttributeChanged { .. }
        | EventKind::PoolDepleted(_)
        | EventKind::PoolChanged(_)
        | EventKind::TagGained(_)
        | EventKind::TagLost(_)
        | EventKind::Fault(_) => return None,
    };
    Some(number)
}

fn write_hit<K: AttributeType>(
    out: &mut Writer<'_>,
    report: &HitReport<K>,
    audience: Audience<'_, K>,
) -> Option<()> {
    let numbers = audience.hit_numbers(report)?;
    out.put(&report.kind).put(&WireAttribute(report.pool)).put(&report.outcome);
    numbers.into_iter().for_each(|number| WireNumber(number).put(out));
    out.list(report.tags().iter(), |out, tag| tag.put(out));
    out.put(&report.ability().cloned()).put(&report.effect().cloned());
    out.list(report.parts().iter(), |out, part| {
        let [requested, amount] = audience.part_numbers(part).map(WireNumber);
        out.put(&part.tag).put(&requested).put(&amount);
    });
    Some(())
}

fn read_hit<K: AttributeType>(from: &mut Reader<'_>) -> ReadResult<HitReport<K>> {
    let number = |from: &mut Reader<'_>| from.take().map(|WireNumber(number)| number);
    let part = |from: &mut Reader<'_>| {
        Ok(HitPart { tag: from.take()?, requested: number(from)?, amount: number(from)? })
    };
    let (kind, WireAttribute(pool), outcome) = (from.take()?, from.take()?, from.take()?);
    let (requested, mitigated, absorbed) = (number(from)?, number(from)?, number(from)?);
    let (dealt, overkill) = (number(from)?, number(from)?);
    let details = HitDetails::Shared(Arc::new(SharedDetails {
        tags: from.list(Reader::take)?,
        ability: from.take()?,
        effect: from.take()?,
        parts: from.list(part)?,
    }));
    Ok(HitReport { kind, pool, outcome, requested, mitigated, absorbed, dealt, overkill, details })
}

fn read_kind<K: AttributeType>(
    from: &mut Reader<'_>,
    number: u8,
    actor: ActorId,
) -> ReadResult<EventKind<K>> {
    Ok(match number {
        1 => EventKind::TeamChanged(from.take()?),
        2 => EventKind::TurnBegan,
        3 => EventKind::TurnEnded,
        4 => EventKind::Effect {
            id: EffectId { actor, serial: from.take()? },
            name: from.take()?,
            moment: from.take()?,
        },
        5 => EventKind::EffectBlocked { name: from.take()?, reason: from.take()? },
        6 => EventKind::Cue(from.take()?),
        7 => match read_hit(from)? {
            report if report.outcome == HitOutcome::Avoided => EventKind::HitAvoided(report),
            report => EventKind::Hit(report),
        },
        8 => EventKind::Died { killer: from.take()? },
        9 => EventKind::DeathPrevented,
        10 => EventKind::Revived,
        11 => EventKind::Ability {
            id: AbilityId { actor, serial: from.take()? },
            name: from.take()?,
            moment: from.take()?,
        },
        12 => EventKind::Launch { id: from.take()?, name: from.take()?, moment: from.take()? },
        15 => EventKind::Signal(from.take()?),
        _ => return Err(NetError::Malformed("event")),
    })
}

pub(in crate::net) fn read_events<K: AttributeType, C: EffectContext>(
    from: &mut Reader<'_>,
    actor: ActorId,
    now: u64,
    net_schema: &NetSchema<K>,
    events: &mut Vec<Event<K, C>>,
) -> ReadResult<()> {
    let (mut time, mut last) = (now, None);
    while let head @ 1.. = from.valid::<u8>("event", |&head| head < SAME_CAUSE + NEW_CAUSE)? {
        let kind = read_kind(from, head % NEW_TIME, actor)?;
        if head & NEW_TIME != 0 {
            time = now.checked_sub(from.take()?).ok_or(NetError::Malformed("time"))?;
        }
        if head & NEW_CAUSE != 0 {
            last = Some(read_cause(from, net_schema)?);
        }
        let cause = if head & (NEW_CAUSE | SAME_CAUSE) == 0 { None } else { last.clone() };
        events.push(Event { actor, time: Duration::from_nanos(time), kind, cause });
    }
    Ok(())
}

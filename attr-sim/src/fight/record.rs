//! Turns the world's events into each group's record.

use attr_core::{
    AttributeType, EffectContext,
    content::{HitKind, Name},
    schema::Number,
    world::{
        AbilityMoment, EffectMoment, Event, EventKind, HitReport, LaunchId, LaunchMoment, PoolChange,
        PoolReason, Topic,
    },
};

use super::{
    Fault, Fight,
    roster::{Fighter, Life, Roster},
};
use crate::{
    outcome::{LineRecord, Record},
    setup::{Setup, Time},
};

/// The source of a hit that came of no ability and no effect.
const OTHER: &str = "(other)";

/// The last is left out when the accounts of pools are not wanted.
const TOPICS: [Topic; 8] = [
    Topic::Actors,
    Topic::Hits,
    Topic::Deaths,
    Topic::EffectsApplied,
    Topic::EffectsEnded,
    Topic::Cooldowns,
    Topic::Launches,
    Topic::PoolChanges,
];

pub(super) struct Recorder<K> {
    pub records: Vec<Record>,
    pub events: u64,
    /// The fighters whose pools or rates of regeneration may have changed.
    changed: Vec<usize>,
    /// Whether any regeneration could be wasted, and that is wanted.
    watches_overflows: bool,
    /// An aura may have begun, or someone may have come into one or left it.
    pub are_auras_stale: bool,
    vital: Option<K>,
    keeps_accounts: bool,
    /// The regeneration that full pools are losing now.
    overflows: Vec<Overflow<K>>,
    /// Actors that the game's own code has spawned, whose teams and owners are not yet known.
    strangers: Vec<usize>,
    fault: Option<Fault>,
}

struct Overflow<K> {
    who: usize,
    pool: K,
    rate: f64,
    since: Time,
}

impl<K: AttributeType> Recorder<K> {
    pub(super) fn new<C: EffectContext>(setup: &Setup<K, C>, wants_accounts: bool) -> Self {
        let records = setup.groups.iter().map(|group| Record {
            team: group.team,
            count: group.count,
            lines: vec![LineRecord::default(); group.priority.len()],
            ..Record::default()
        });
        Self {
            records: records.collect(),
            events: 0,
            changed: Vec::new(),
            watches_overflows: wants_accounts && !setup.pools.regeneration.is_empty(),
            are_auras_stale: false,
            vital: setup.pools.vital,
            keeps_accounts: wants_accounts && !setup.pools.resources.is_empty(),
            overflows: Vec::new(),
            strangers: Vec::new(),
            fault: None,
        }
    }

    pub(super) fn topics(&self) -> &'static [Topic] {
        &TOPICS[..TOPICS.len() - usize::from(!self.keeps_accounts)]
    }

    pub(super) fn miss(&mut self, group: usize, source: &Name) {
        self.records[group].damage.sources.entry(source).misses += 1;
    }

    #[inline]
    fn note<C>(&mut self, roster: &mut Roster, launched: &mut Vec<LaunchId>, now: Time, event: &Event<K, C>) {
        self.events += 1;
        match &event.kind {
            EventKind::Ability { moment: AbilityMoment::CooldownStarted, .. } => return,
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => return launched.push(*id),
            EventKind::Launch { .. } => return,
            _ => {}
        }
        let who = roster.find(event.actor).unwrap_or_else(|| {
            let who = roster.fighters.len();
            roster.fighters.push(Fighter::default());
            roster.enter(who, event.actor);
            self.strangers.push(who);
            who
        });
        let fighter = &mut roster.fighters[who];
        match &event.kind {
            EventKind::Ability { moment: AbilityMoment::Recharged, .. } => fighter.sleeps_until = Time::ZERO,
            EventKind::Hit(hit) | EventKind::HitAvoided(hit)
                if self.vital.is_none_or(|vital| vital == hit.pool) =>
            {
                let victim = fighter.group;
                let dealer = event.cause().and_then(|cause| cause.instigator);
                // Harm to oneself is taken, but not dealt.
                let dealer = dealer.filter(|&id| id != event.actor || hit.kind == HitKind::Heal);
                let dealer = dealer.and_then(|id| roster.fighters[roster.find(id)?].credit);
                self.note_hit(hit, dealer, victim, matches!(event.kind, EventKind::HitAvoided(_)));
            }
            EventKind::Effect { name, moment: EffectMoment::Applied, .. } => {
                // It may have brought another charge.
                fighter.sleeps_until = Time::ZERO;
                let held = fighter.effects.entry(name);
                held.since = if held.count == 0 { now } else { held.since };
                held.count += 1;
                self.mark_changed(who);
            }
            EventKind::Effect { name, moment: EffectMoment::Ended(_), .. } => {
                let held = fighter.effects.entry(name);
                held.count = held.count.saturating_sub(1);
                if let Some(group) = fighter.group.filter(|_| held.count == 0 && now > held.since) {
                    *self.records[group].uptime.entry(name) += (now - held.since).amount();
                }
                self.mark_changed(who);
            }
            EventKind::PoolChanged(change) => {
                fighter.group.into_iter().for_each(|group| self.note_pool(group, change, now));
                self.mark_changed(who);
            }
            EventKind::Spawned => self.mark_changed(who),
            EventKind::Died { .. } => self.note_life(roster, who, Life::Dead),
            EventKind::Revived => self.note_life(roster, who, Life::Alive),
            EventKind::Despawned if fighter.life != Life::Dead => self.note_life(roster, who, Life::Gone),
            EventKind::TeamChanged(team) => (fighter.team, roster.has_changed) = (*team, true),
            EventKind::Fault(fault) => _ = self.fault.get_or_insert_with(|| fault.to_string()),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn mark_changed(&mut self, who: usize) {
        self.are_auras_stale = true;
        if self.watches_overflows {
            self.changed.push(who);
        }
    }

    fn note_life(&mut self, roster: &mut Roster, who: usize, life: Life) {
        roster.set_life(who, life);
        self.mark_changed(who);
    }

    /// A hit counts for what shields and the pool took, and not for overkill.
    #[inline]
    fn note_hit(
        &mut self,
        hit: &HitReport<K>,
        dealer: Option<usize>,
        victim: Option<usize>,
        is_avoided: bool,
    ) {
        let (amount, is_heal) = (hit.dealt.to_f64() + hit.absorbed.to_f64(), hit.kind == HitKind::Heal);
        if let Some(record) = victim.map(|group| &mut self.records[group]) {
            (if is_heal { &mut record.healing } else { &mut record.damage }).taken += amount;
        }
        let Some(record) = dealer.map(|group| &mut self.records[group]) else { return };
        let hits = if is_heal { &mut record.healing } else { &mut record.damage };
        hits.dealt += amount;
        let source = match (hit.effect(), hit.ability()) {
            (Some(effect), _) => hits.sources.entry(effect),
            (None, Some(ability)) => hits.sources.entry(ability),
            (None, None) => hits.sources.entry(&OTHER.into()),
        };
        source.amount += amount;
        *(if is_avoided { &mut source.misses } else { &mut source.hits }) += 1;
    }

    fn note_pool(&mut self, group: usize, change: &PoolChange<K>, now: Time) {
        // Filling a pool to the limit that its starting items gave it is no gain.
        if change.reason == PoolReason::Other && now == Time::ZERO {
            return;
        }
        let flow = self.records[group].pools.entry(&change.pool.name());
        *(if change.amount < 0.0 { &mut flow.spent } else { &mut flow.gained }) += change.amount.abs();
        flow.wasted += change.wasted.max(0.0);
    }

    /// Counts as wasted the regeneration that a fighter's full pools have lost until now.
    fn end_overflows(&mut self, who: usize, group: usize, now: Time) {
        for Overflow { pool, rate, since, .. } in self.overflows.extract_if(.., |it| it.who == who) {
            self.records[group].pools.entry(&pool.name()).wasted += rate * (now - since).amount();
        }
    }
}

impl<K: AttributeType, C: EffectContext> Fight<'_, K, C> {
    #[inline]
    pub(super) fn read_events(&mut self) -> Result<(), Fault> {
        let Self { world, roster, recorder, launched, observer, now, .. } = self;
        if let Some(observer) = observer {
            while let Some(event) = world.next_event() {
                recorder.note(roster, launched, *now, &event);
                observer(world, roster, *now, &event);
            }
        } else {
            world.read_events(|event| recorder.note(roster, launched, *now, event));
        }
        if !(recorder.changed.is_empty() && recorder.strangers.is_empty()) {
            self.look_at_changes();
        }
        self.recorder.fault.take().map_or(Ok(()), Err)
    }

    /// Asks the world what its events do not say.
    fn look_at_changes(&mut self) {
        let Self { world, roster, recorder, setup, now, .. } = self;
        for who in recorder.strangers.drain(..) {
            let Some(actor) = roster.fighters[who].id.and_then(|id| world.actor(id).ok()) else { continue };
            let credit = actor.owner().and_then(|owner| roster.fighters[roster.find(owner)?].credit);
            (roster.fighters[who].team, roster.fighters[who].credit) = (actor.team(), credit);
        }
        // Regeneration rests while its pool is full, so the world has no event for what that loses.
        recorder.changed.dedup();
        while let Some(who) = recorder.changed.pop() {
            let Some(group) = roster.fighters[who].group else {
                continue;
            };
            recorder.end_overflows(who, group, *now);
            let Some(actor) = roster.living(who).and_then(|id| world.actor(id).ok()) else { continue };
            for &(pool, rate, clock) in setup.pools.regeneration.iter().filter(|it| actor.has(it.0)) {
                let pace = if clock == setup.clock { 1.0 } else { setup.turn_time.amount() };
                let rate = actor.get(rate).to_f64() * pace;
                if rate > 0.0 && actor.get(pool) >= actor.limits(pool).1 {
                    recorder.overflows.push(Overflow { who, pool, rate, since: *now });
                }
            }
        }
    }

    /// Adds what is still going on at the end.
    pub(super) fn close_records(&mut self) {
        for (who, fighter) in self.roster.fighters.iter().enumerate() {
            let Some(group) = fighter.group else { continue };
            self.recorder.end_overflows(who, group, self.now);
            let Some(actor) = fighter.id.and_then(|id| self.world.actor(id).ok()) else { continue };
            // An instant effect is applied, and never ends.
            for (name, held) in fighter.effects.0.iter().filter(|(name, _)| actor.effect(name).is_some()) {
                *self.recorder.records[group].uptime.entry(name) += (self.now - held.since).amount();
            }
        }
    }

    #[inline]
    pub(super) fn line_record(&mut self, who: usize, line: usize) -> &mut LineRecord {
        let group = self.roster.fighters[who].group.unwrap_or_default();
        &mut self.recorder.records[group].lines[line]
    }
}

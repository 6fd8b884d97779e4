//! Plays one fight. It stands in for the game: it moves the clock, makes the actors cast, and lands
//! what they launch.

mod priority;
mod record;
mod roster;
mod schedule;
mod space;

use std::time::Duration;

use attr_core::{
    AttributeType, EffectContext,
    content::Clock,
    world::{ActorId, Event, LaunchId, Team, Topic, World},
};

pub(crate) use self::roster::Roster;
use self::{record::Recorder, roster::Life, space::Shot};
use crate::{
    dice,
    outcome::Outcome,
    setup::{Group, Setup, Time},
};

/// More casts than this by one actor at one instant are taken for an endless loop.
const MAX_CASTS_AT_ONCE: u32 = 1000;

/// Why a fight could not go on.
pub(crate) type Fault = String;

/// Hears every event of a fight, at its time on the fight's clock.
pub(crate) type Observer<'a, K, C> = dyn FnMut(&World<K, C>, &Roster, Time, &Event<K, C>) + 'a;

/// How much is noted of a fight. It makes no difference to what happens.
pub(crate) enum Detail<'a, K: AttributeType, C: EffectContext> {
    Totals,
    /// Also the accounts of pools.
    Full,
    Observed(&'a mut Observer<'a, K, C>),
}

pub(crate) fn play<'a, K: AttributeType, C: EffectContext>(
    setup: &'a Setup<K, C>,
    seed: u64,
    detail: Detail<'a, K, C>,
) -> Result<Outcome, Fault> {
    let mut fight = Fight::new(setup, seed, detail);
    if setup.clock == Clock::Turns { fight.in_turns() } else { fight.in_real_time() }?;
    Ok(fight.finish())
}

/// Equips one actor of a group, so that what it cannot wear or hold is found before any fight.
pub(crate) fn rehearse<K: AttributeType, C: EffectContext>(
    setup: &Setup<K, C>,
    group: usize,
) -> Result<(), Fault> {
    let mut fight = Fight::new(setup, 0, Detail::Totals);
    let Some(who) = fight.roster.members(group).next() else { return Ok(()) };
    fight.spawn(who)?;
    fight.equip(who)
}

struct Fight<'a, K: AttributeType, C: EffectContext> {
    setup: &'a Setup<K, C>,
    world: World<K, C>,
    now: Time,
    end: Time,
    roster: Roster,
    /// The order in which fighters act at one instant. Each run draws its own, so that none gains by
    /// its place in the file.
    order: Vec<usize>,
    /// Whether it began with several teams, and so can be won.
    is_contest: bool,
    recorder: Recorder<K>,
    observer: Option<&'a mut Observer<'a, K, C>>,
    /// When each scheduled event is next due.
    event_times: Vec<Time>,
    /// The next event, arrival or departure.
    next_scheduled: Time,
    shots: Vec<Shot>,
    /// Kept for its memory.
    candidates: Vec<ActorId>,
    /// Launches that have begun, and have no shot yet.
    launched: Vec<LaunchId>,
}

impl<'a, K: AttributeType, C: EffectContext> Fight<'a, K, C> {
    fn new(setup: &'a Setup<K, C>, seed: u64, detail: Detail<'a, K, C>) -> Self {
        let (mut world, roster) = (World::with_streams(setup.rules.clone(), seed), Roster::new(setup, seed));
        let recorder = Recorder::new(setup, !matches!(detail, Detail::Totals));
        let observer = if let Detail::Observed(observer) = detail { Some(observer) } else { None };
        match observer {
            Some(_) => world.listen_to(&[Topic::ALL, &[Topic::PoolChanges]].concat()),
            None => world.listen_to(recorder.topics()),
        }
        world.ignore_pools(setup.pools.vital.as_slice());
        let mut order: Vec<usize> = (0..roster.fighters.len()).collect();
        order.sort_by_key(|&who| roster.fighters[who].luck);
        let swing = 2.0 * dice::fraction(dice::mix_name(seed, "length")) - 1.0;
        let length = setup.length.amount() * (1.0 + setup.vary * swing);
        Self {
            setup,
            world,
            now: Time::ZERO,
            end: Time::of(if setup.clock == Clock::Turns { length.round().max(1.0) } else { length }),
            is_contest: roster.teams_left().1,
            roster,
            order,
            recorder,
            observer,
            event_times: setup.events.iter().map(|event| event.at).collect(),
            next_scheduled: Time::ZERO,
            shots: Vec::new(),
            candidates: Vec::new(),
            launched: Vec::new(),
        }
    }

    /// Steps from one instant at which something may happen to the next.
    fn in_real_time(&mut self) -> Result<(), Fault> {
        while self.now < self.end && !self.is_decided() {
            self.run_schedule()?;
            let wake = self.act_all()?;
            if self.is_decided() {
                break;
            }
            let deadline = self.world.next_deadline().map_or(Time::NEVER, |at| Time(at.as_nanos() as u64));
            let others = [wake, deadline, self.next_scheduled].into_iter();
            let next = others.chain(self.shots.iter().map(|shot| shot.at)).fold(self.end, Time::min);
            self.world.advance(Duration::from_nanos((next - self.now).0));
            self.now = next;
            self.settle()?;
        }
        Ok(())
    }

    /// Lets the fighters cast by turns until none will, and gives the time at which one wants to look again.
    fn act_all(&mut self) -> Result<Time, Fault> {
        let mut casts = 0;
        loop {
            let (mut wake, mut caster) = (Time::NEVER, None);
            for place in 0..self.order.len() {
                let who = self.order[place];
                if self.is_decided() {
                    return Ok(wake);
                } else if let Some(line) = self.act(who)? {
                    caster = Some((who, line));
                }
                wake = wake.min(self.roster.fighters[who].wakes(self.now));
            }
            let Some((who, line)) = caster else { return Ok(wake) };
            casts += 1;
            if casts > MAX_CASTS_AT_ONCE {
                let (name, line) = (self.roster.name(self.setup, who), &self.group(who).priority[line].label);
                return Err(format!(
                    "{name} casts `{line}` without end, and no time passes; give it a cooldown or a cast time"
                ));
            }
        }
    }

    /// In each round, every fighter that lives has one turn.
    fn in_turns(&mut self) -> Result<(), Fault> {
        while self.now < self.end && !self.is_decided() {
            let (start, mut turns) = (self.now, Vec::new());
            self.run_schedule()?;
            for &who in &self.order {
                let Some(id) = self.roster.living(who) else { continue };
                let formula = self.setup.turn_order.as_ref();
                turns.push((formula.map_or(Ok(0.0), |it| self.evaluate(it, id, Some(id)))?, who));
            }
            turns.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (place, &(_, who)) in turns.iter().enumerate() {
                self.now = start + Time::of(place as f64 / turns.len() as f64);
                self.take_turn(who)?;
            }
            if !self.is_decided() {
                self.world.advance(Duration::from_nanos(self.setup.turn_time.0));
            }
            self.now = start + Time::TURN;
            self.settle()?;
        }
        Ok(())
    }

    fn take_turn(&mut self, who: usize) -> Result<(), Fault> {
        let Some(id) = self.roster.living(who).filter(|_| !self.is_decided()) else { return Ok(()) };
        self.world.begin_turn(id).map_err(fault)?;
        self.settle()?;
        self.roster.fighters[who].forget_refusals();
        for _ in 0..self.group(who).actions {
            if self.is_decided() || self.act(who)?.is_none() {
                break;
            }
        }
        if !self.is_decided() && self.world.contains(id) {
            self.world.end_turn(id).map_err(fault)?;
        }
        self.settle()
    }

    #[inline]
    fn is_decided(&mut self) -> bool {
        if std::mem::take(&mut self.roster.has_changed) {
            let (first, has_several) = self.roster.teams_left();
            self.roster.is_decided = first.is_none() || self.is_contest && !has_several;
        }
        self.roster.is_decided
    }

    /// Reads the events that wait, and lands the shots that are due and spreads auras, until all is still.
    #[inline]
    fn settle(&mut self) -> Result<(), Fault> {
        self.read_events()?;
        while self.move_shots()? | self.spread_auras()? {
            self.read_events()?;
        }
        Ok(())
    }

    fn finish(mut self) -> Outcome {
        let is_decided = self.is_decided();
        self.close_records();
        let winner: Option<Team> = self.roster.teams_left().0.filter(|_| is_decided);
        for fighter in &self.roster.fighters {
            if let (Some(group), Life::Dead) = (fighter.group, fighter.life) {
                self.recorder.records[group].dead += 1;
            }
        }
        Outcome {
            duration: self.now.amount(),
            winner,
            is_unfinished: self.is_contest && !is_decided,
            events: self.recorder.events,
            records: self.recorder.records,
        }
    }

    /// The group of one of the scenario's own fighters.
    #[inline]
    fn group(&self, who: usize) -> &'a Group<K> {
        &self.setup.groups[self.roster.fighters[who].group.expect("only the scenario's fighters act")]
    }
}

fn fault(error: impl ToString) -> Fault {
    error.to_string()
}

//! Plays one run again, for its log or for its timeline.

use std::io::{self, Write};

use attr_core::{
    AttributeType, EffectContext,
    content::Clock,
    schema::Number,
    world::{AbilityMoment, ActorId, EffectMoment, Event, EventKind, PoolReason, World},
};

use crate::{
    fight::{self, Detail, Roster},
    outcome::Metric,
    report::{Lane, Run, Timeline, plain},
    scenario::{Scenario, unknown},
    setup::Time,
};

/// A timeline tells this many instants apart.
const RESOLUTION: f64 = 400.0;

impl<K: AttributeType, C: EffectContext> Scenario<K, C> {
    /// Writes the log of the run with this seed, of the base or of the fight that a report calls `variant`.
    ///
    /// # Errors
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) if there is no such fight, or what `out` returns.
    pub fn replay(&self, variant: Option<&str>, seed: u64, out: &mut dyn Write) -> io::Result<()> {
        let case = match variant {
            Some(name) => self.cases.iter().rev().find(|case| case.name == name),
            None => self.cases.first(),
        };
        let pair = || self.tournament.as_ref()?.setup_named(variant?);
        let Some(setup) = case.map(|case| case.setup.clone()).or_else(pair) else {
            let message = match variant.filter(|_| !self.cases.is_empty()) {
                Some(name) => unknown("variant", name, self.cases.iter().map(|case| case.name.as_str())),
                None => "name two of the tournament's rows as the variant, as in `Axe vs Zeus`".into(),
            };
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        };
        let mut written = Ok(());
        let mut log = |_: &World<K, C>, roster: &Roster, now: Time, event: &Event<K, C>| {
            if written.is_ok() && is_worth_logging(event) {
                let name =
                    |id: ActorId| roster.find(id).map_or(id.to_string(), |who| roster.name(&setup, who));
                let line = plain(&event.display_with(name).to_string());
                written = match setup.clock {
                    Clock::Turns => writeln!(out, "turn {:<4} {line}", now.amount() as u64 + 1),
                    _ => writeln!(out, "{:>9.3}  {line}", now.amount()),
                };
            }
        };
        let outcome = fight::play(&setup, seed, Detail::Observed(&mut log));
        written?;
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(fault) => return writeln!(out, "Stopped by a fault: {}", plain(&fault)),
        };
        let result = outcome.winner.map_or("A draw".into(), |team| format!("Team {} wins", team.0));
        let unit = if setup.clock == Clock::Turns { "turns" } else { "s" };
        writeln!(out, "{result} after {} {unit}.", outcome.duration)?;
        setup.groups.iter().enumerate().try_for_each(|(place, group)| {
            let (dealt, rate) = (outcome.records[place].damage.dealt, outcome.measure(place, Metric::Dps));
            let rate = rate.map_or(String::new(), |rate| format!(", dps {rate:.3}"));
            writeln!(out, "{} dealt {dealt:.1} damage{rate}", plain(&group.name))
        })
    }

    /// The pools, effects and casts of the first actor of each group, in one run of the base.
    pub(crate) fn timeline(&self, run: Run) -> Option<Timeline> {
        let (setup, grain) = (&self.base, run.duration / RESOLUTION);
        let mut timeline = Timeline { duration: run.duration, ..Timeline::default() };
        let mut watch = |world: &World<K, C>, roster: &Roster, now: Time, event: &Event<K, C>| {
            let Some((group, 0)) = roster.find(event.actor).and_then(|who| roster.origin(who)) else {
                return;
            };
            let (now, actor) = (now.amount(), world.actor(event.actor).ok());
            let mut mark = |lane: Lane, what: &str, is_on: bool| {
                let spans = timeline.lanes.entry((group, lane, what.into())).or_default();
                let end = if lane == Lane::Effect && is_on { run.duration } else { now };
                match spans.last_mut() {
                    Some(last) if !is_on || last[1] + grain >= now => last[1] = end,
                    _ if is_on => spans.push([now, end]),
                    _ => {}
                }
            };
            match (&event.kind, actor) {
                (EventKind::Ability { name, moment: AbilityMoment::Committed, .. }, _) => {
                    mark(Lane::Cast, name, true);
                }
                (
                    EventKind::Effect {
                        name, moment: EffectMoment::Applied | EffectMoment::Ended(_), ..
                    },
                    _,
                ) => {
                    mark(Lane::Effect, name, actor.is_some_and(|actor| actor.effect(name).is_some()));
                }
                (EventKind::Spawned | EventKind::AttributeChanged { .. }, Some(actor)) => {
                    let pools = setup.pools.vital.iter().chain(&setup.pools.resources);
                    for &pool in pools.filter(|&&pool| actor.has(pool)) {
                        let share = actor.get(pool).to_f64() / actor.limits(pool).1.to_f64();
                        let points = timeline.pools.entry(pool.name()).or_default().entry(group).or_default();
                        match &mut points[..] {
                            [.., last] if last[1] == share => {}
                            [.., before, last] if now - before[0] < grain => *last = [now, share],
                            _ if share.is_finite() => points.push([now, share]),
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        };
        fight::play(setup, run.seed, Detail::Observed(&mut watch)).ok()?;
        timeline.lanes.retain(|_, spans| !spans.is_empty() && *spans != [[0.0, run.duration]]);
        timeline.lanes.sort_by(|a, _, b, _| (a.0, a.1).cmp(&(b.0, b.1)));
        (run.duration > 0.0).then_some(timeline)
    }
}

/// A log leaves out the steps that always follow one another, and each tick of regeneration.
fn is_worth_logging<K: AttributeType, C>(event: &Event<K, C>) -> bool {
    match &event.kind {
        EventKind::Ability { moment, .. } => !matches!(
            moment,
            AbilityMoment::Granted
                | AbilityMoment::Activated
                | AbilityMoment::Ending
                | AbilityMoment::CooldownStarted
        ),
        EventKind::Effect { moment, .. } => !matches!(moment, EffectMoment::Expiring | EffectMoment::Ticked),
        EventKind::PoolChanged(change) => matches!(change.reason, PoolReason::Cost | PoolReason::Change),
        EventKind::AttributeChanged { .. } => false,
        _ => true,
    }
}

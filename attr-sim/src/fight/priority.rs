//! A fighter casts the first line of its priority list that it can.

use std::mem;

use attr_core::{
    AttributeType, EffectContext,
    content::{Clock, Formula},
    world::{AbilityId, ActorId, CastStage, Cause, Refusal, Wait},
};

use super::{
    Fault, Fight, fault,
    roster::{Casting, Life},
};
use crate::{
    dice,
    outcome::Reason,
    setup::{Aim, Line, Pick, Side, Time},
};

/// Why a cast did not start.
enum Refused {
    For(Reason),
    Fault(Fault),
}

impl<K: AttributeType> From<Refusal<K>> for Refused {
    fn from(refusal: Refusal<K>) -> Self {
        Self::For(match refusal {
            Refusal::MissingGiven(name) => {
                return Self::Fault(format!(
                    "a formula reads `given.{name}`; add `given.{name}` to the line"
                ));
            }
            Refusal::OnCooldown(_) => Reason::Cooldown,
            Refusal::CannotAfford { .. } | Refusal::NoRoom { .. } => Reason::Cost,
            Refusal::InUse => Reason::InUse,
            Refusal::NoTarget | Refusal::BadTarget(_) => Reason::Target,
            Refusal::OutOfRange(_) => Reason::Range,
            Refusal::Vetoed => Reason::Vetoed,
            _ => Reason::Requirement,
        })
    }
}

impl<K: AttributeType, C: EffectContext> Fight<'_, K, C> {
    /// Gives the place of the line that fired, if the fighter was free and one did.
    #[inline]
    pub(super) fn act(&mut self, who: usize) -> Result<Option<usize>, Fault> {
        let fighter = &self.roster.fighters[who];
        match self.roster.living(who) {
            Some(id) if fighter.sleeps_until <= self.now && !fighter.refusals.is_empty() => {
                self.choose(who, id)
            }
            _ => Ok(None),
        }
    }

    fn choose(&mut self, who: usize, id: ActorId) -> Result<Option<usize>, Fault> {
        if self.is_casting(who)? {
            return Ok(None);
        }
        let (lines, now) = (&self.group(who).priority, self.now);
        // It sleeps if cooldowns alone hold it back, and otherwise looks whenever anything happens.
        let (mut ready_in, mut polls) = (Time::NEVER, false);
        for (place, line) in lines.iter().enumerate() {
            let ability = self.world.ability(self.roster.fighters[who].abilities[line.ability]);
            let reason = match ability.ok().and_then(|ability| ability.ready_in()) {
                Some(Wait::Time(left)) => {
                    ready_in = ready_in.min(Time(left.as_nanos() as u64));
                    Reason::Cooldown
                }
                Some(_) => Reason::Cooldown,
                None => match self.try_line(who, id, line) {
                    Ok(()) => {
                        self.roster.fighters[who].forget_refusals();
                        self.line_record(who, place).fired += 1;
                        return self.settle().map(|()| Some(place));
                    }
                    Err(Refused::Fault(fault)) => return Err(format!("{}: {fault}", line.label)),
                    Err(Refused::For(reason)) => {
                        // These may read the clock, and so change with no event.
                        polls |= matches!(reason, Reason::Condition | Reason::Requirement | Reason::Vetoed);
                        ready_in = Time::ZERO;
                        reason
                    }
                },
            };
            // A refusal counts once, however often the fighter looks while it waits.
            if self.roster.fighters[who].refusals[place].replace(reason) != Some(reason) {
                self.line_record(who, place).refused[reason as usize] += 1;
            }
        }
        if self.setup.clock != Clock::Turns {
            let fighter = &mut self.roster.fighters[who];
            fighter.sleeps_until = now + ready_in;
            fighter.looks_at = if polls { now.next_multiple(self.setup.poll) } else { fighter.sleeps_until };
        }
        Ok(None)
    }

    /// A cast keeps its caster busy through its cast time, and through an active phase that has an end.
    #[inline]
    fn is_casting(&mut self, who: usize) -> Result<bool, Fault> {
        let Some(Casting { ability, waits, releases }) = self.roster.fighters[who].casting else {
            return Ok(false);
        };
        if releases.is_some_and(|at| at <= self.now) {
            // A release that is refused ends the charging, as it would for a player.
            _ = self.world.release(ability);
            self.roster.fighters[who].casting = Some(Casting { ability, waits, releases: None });
            self.settle()?;
        }
        let is_busy = self.world.ability(ability).is_ok_and(|ability| match ability.stage() {
            Some(CastStage::Active) => waits && ability.time_left().is_some(),
            stage => stage.is_some(),
        });
        self.roster.fighters[who].casting.take_if(|_| !is_busy);
        Ok(is_busy)
    }

    #[inline]
    fn try_line(&mut self, who: usize, id: ActorId, line: &Line) -> Result<(), Refused> {
        if matches!(line.pick, Pick::First) && line.aim != Aim::Several {
            let first = self.targets(who, line).next();
            return self.cast_at(who, id, line, first.as_slice());
        }
        let mut candidates = mem::take(&mut self.candidates);
        candidates.clear();
        candidates.extend(self.targets(who, line));
        self.rank(who, id, line, &mut candidates).map_err(Refused::Fault)?;
        let mut outcome = self.cast_at(who, id, line, &candidates);
        for first in (1..candidates.len()).filter(|_| !matches!(line.pick, Pick::First)) {
            if !matches!(outcome, Err(Refused::For(Reason::Condition | Reason::Target | Reason::Range))) {
                break;
            }
            outcome = self.cast_at(who, id, line, &candidates[first..]);
        }
        if outcome.is_ok() && matches!(line.pick, Pick::Random) {
            self.roster.fighters[who].picks += 1;
        }
        self.candidates = candidates;
        outcome
    }

    /// Those that a line may be cast at, in the file's order.
    #[inline]
    fn targets(&self, who: usize, line: &Line) -> impl Iterator<Item = ActorId> {
        let team = self.roster.fighters[who].team;
        self.roster.fighters.iter().enumerate().filter_map(move |(other, fighter)| {
            let is_there = fighter.life == Life::Alive || fighter.life == Life::Dead && line.affects_dead;
            let fits = || match line.side {
                Side::Enemy => other != who && self.world.is_hostile(team, fighter.team),
                Side::Ally => other == who || !self.world.is_hostile(team, fighter.team),
                Side::Caster => other == who,
                Side::Group(group) => fighter.group == Some(group),
            };
            fighter.id.filter(|_| is_there && fits())
        })
    }

    fn rank(&self, who: usize, id: ActorId, line: &Line, candidates: &mut Vec<ActorId>) -> Result<(), Fault> {
        let fighter = &self.roster.fighters[who];
        let score = |target: ActorId| match &line.pick {
            Pick::First | Pick::Any => Ok(0.0),
            // The draw changes with each cast that used one, and not with each look.
            Pick::Random => {
                let draw = dice::mix(dice::mix(fighter.luck, fighter.picks), target.into());
                Ok(dice::fraction(draw))
            }
            Pick::Lowest(formula) => self.evaluate(formula, id, Some(target)),
            Pick::Highest(formula) => self.evaluate(formula, id, Some(target)).map(|score| -score),
        };
        if candidates.len() > 1 && !matches!(line.pick, Pick::First | Pick::Any) {
            let scored = candidates.iter().map(|&target| Ok((score(target)?, target)));
            let mut scored = scored.collect::<Result<Vec<(f64, ActorId)>, Fault>>()?;
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            candidates.clear();
            candidates.extend(scored.into_iter().map(|(_, target)| target));
        }
        Ok(())
    }

    /// Casts at the first of `targets`, and at as many of the rest as the ability takes.
    #[inline]
    fn cast_at(&mut self, who: usize, id: ActorId, line: &Line, targets: &[ActorId]) -> Result<(), Refused> {
        let first = targets.first().copied();
        if first.is_none() && line.aim != Aim::Nothing {
            return Err(Refused::For(Reason::Target));
        } else if let Some(condition) = &line.condition
            && self.evaluate(condition, id, first).map_err(Refused::Fault)? == 0.0
        {
            return Err(Refused::For(Reason::Condition));
        }
        let ability = self.roster.fighters[who].abilities[line.ability];
        let mut aim = match first.filter(|_| line.aim != Aim::Nothing) {
            Some(first) => {
                let mut aim = Cause::at(first);
                (aim.origin, aim.point) =
                    (Some([0.0, 0.0].into()), Some([self.distance(who, first), 0.0].into()));
                aim
            }
            None => Cause::new(),
        };
        for (name, number) in &line.given {
            aim = aim.given(name, *number);
        }
        if line.aim == Aim::Several {
            aim = self.with_more_targets(ability, aim, &targets[1..])?;
        }
        if line.hold.is_some() { self.world.press(ability, aim) } else { self.world.cast(ability, aim) }?;
        let releases = line.hold.map(|hold| self.now + hold);
        self.roster.fighters[who].casting = Some(Casting { ability, waits: line.waits, releases });
        Ok(())
    }

    fn with_more_targets(
        &self,
        ability: AbilityId,
        mut aim: Cause<K, C>,
        others: &[ActorId],
    ) -> Result<Cause<K, C>, Refusal<K>> {
        let ability = self.world.ability(ability).map_err(|_| Refusal::NotGranted)?;
        ability.can_cast(&aim)?;
        for &other in others {
            let wider = aim.clone().target(other);
            match ability.can_cast(&wider) {
                Ok(()) => aim = wider,
                Err(Refusal::TooManyTargets(_)) => break,
                Err(_) => {}
            }
        }
        Ok(aim)
    }

    #[inline]
    pub(super) fn evaluate(
        &self,
        formula: &Formula,
        source: ActorId,
        target: Option<ActorId>,
    ) -> Result<f64, Fault> {
        self.world.evaluate(formula, source, target).map_err(fault)
    }
}

//! The stand-in for space.
//!
//! Seen from a caster, everyone stands on one line: its allies with it, and each enemy at the larger of
//! the two actors' own distances, or else at the scenario's. Nobody moves unless an event says so.

use std::mem;

use attr_core::{
    AttributeType, EffectContext,
    content::{Anchor, Clock, Delivery, Hitscan, Magnitude, Name, Projectiles},
    world::{ActorId, Contact, LaunchId, Shape},
};

use super::{Fault, Fight, fault};
use crate::setup::Time;

/// A launch that is on its way, or that lasts.
pub(super) struct Shot {
    pub at: Time,
    launch: LaunchId,
    /// Whom it touches, in order, and where.
    targets: Vec<(ActorId, f32)>,
    /// Where it stops if none of them stops it.
    stop: f32,
    ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// It ends once it has touched its targets.
    Spent,
    /// The world ends it.
    Timed,
    /// It touches them again and again, until the world ends it.
    Lasting,
}

impl<K: AttributeType, C: EffectContext> Fight<'_, K, C> {
    #[inline]
    pub(super) fn distance(&self, who: usize, other: ActorId) -> f32 {
        let caster = &self.roster.fighters[who];
        match self.roster.find(other).filter(|&other| other != who).map(|other| &self.roster.fighters[other])
        {
            Some(other) if self.world.is_hostile(caster.team, other.team) => caster
                .distance
                .into_iter()
                .chain(other.distance)
                .reduce(f32::max)
                .unwrap_or(self.setup.distance),
            _ => 0.0,
        }
    }

    /// Tells the world who is in range of each aura, if that may have changed. Gives whether it did so.
    #[inline]
    pub(super) fn spread_auras(&mut self) -> Result<bool, Fault> {
        if !mem::take(&mut self.recorder.are_auras_stale) {
            return Ok(false);
        }
        let auras: Vec<_> = self.world.auras().map(|aura| (aura.id(), aura.aura_radius())).collect();
        for &(aura, radius) in &auras {
            let Some(holder) = self.roster.find(aura.actor()).filter(|_| self.world.effect(aura).is_ok())
            else {
                continue;
            };
            let present =
                self.roster.fighters.iter().filter_map(|it| it.id).filter(|&id| self.world.contains(id));
            let in_range =
                present.filter(|&id| radius.is_none_or(|it| f64::from(self.distance(holder, id)) <= it));
            self.world.set_in_range(aura, in_range.collect::<Vec<_>>()).map_err(fault)?;
        }
        Ok(!auras.is_empty())
    }

    /// Starts the shots of new launches, and lands those that are due. Gives whether any landed.
    #[inline]
    pub(super) fn move_shots(&mut self) -> Result<bool, Fault> {
        if self.launched.is_empty() && self.shots.is_empty() {
            return Ok(false);
        }
        for place in 0..self.launched.len() {
            let shot = self.aim(self.launched[place]);
            self.shots.extend(shot);
        }
        self.launched.clear();
        let now = self.now;
        let due: Vec<Shot> = self.shots.extract_if(.., |shot| shot.at <= now).collect();
        let has_landed = !due.is_empty();
        due.into_iter().try_for_each(|shot| self.land(shot))?;
        Ok(has_landed)
    }

    fn aim(&mut self, id: LaunchId) -> Option<Shot> {
        let launch = self.world.launch(id).ok()?;
        let (cause, who) = (launch.cause(), self.roster.find(launch.caster())?);
        let group = self.roster.fighters[who].group;
        let space = group.map(|group| self.setup.groups[group].space);
        let origin = cause.origin.map_or(0.0, |point| point.x);
        let point = cause.point.map_or(origin, |point| point.x);
        let (centre, reach, speed, ending) = match launch.shape() {
            Shape::Ray { range, .. } => (origin, range, f32::INFINITY, Ending::Spent),
            Shape::Projectile { range, speed, .. } => (origin, range, speed, Ending::Spent),
            Shape::Dash { speed, radius, .. } => {
                (origin, speed * launch.time_left().amount() as f32 + radius, speed, Ending::Timed)
            }
            Shape::Area { radius, at, lasts, .. } => {
                let centre = if at == Anchor::Point { point } else { 0.0 };
                (centre, radius, f32::INFINITY, if lasts { Ending::Lasting } else { Ending::Spent })
            }
            _ => return None,
        };
        let chosen = cause.targets().first().copied();
        let others = self.roster.fighters.iter().filter_map(|it| it.id).filter(|&id| Some(id) != chosen);
        let most = match &launch.definition().delivery {
            Delivery::Hitscan(Hitscan { pierce, .. }) | Delivery::Projectiles(Projectiles { pierce, .. })
                if *pierce == Magnitude::Number(0.0) =>
            {
                1
            }
            _ => space.map_or(u32::MAX, |space| space.area_targets),
        };
        let placed = chosen.into_iter().chain(others).map(|id| (id, self.distance(who, id)));
        let reached = placed.filter(|&(id, at)| (at - centre).abs() <= reach && launch.can_hit(id));
        let mut targets: Vec<(ActorId, f32)> = reached.take(most as usize).collect();
        let is_area = matches!(launch.shape(), Shape::Area { .. });
        let is_missed = !is_area
            && (targets.is_empty()
                || space.is_some_and(|it| {
                    it.accuracy < 1.0 && self.roster.fighters[who].roll(launch.name()) >= it.accuracy
                }));
        if is_missed {
            targets.clear();
            group.into_iter().for_each(|group| self.recorder.miss(group, &Name::from(launch.name())));
        }
        let flown = targets.first().map_or(reach, |&(_, at)| (at - centre).abs());
        let seconds = if self.setup.clock == Clock::Turns || is_area {
            0.0
        } else {
            f64::from(flown) / f64::from(speed)
        };
        // The world would end a dash at that very instant, before it could be reported.
        let at = Time::of(seconds.max(0.0)).min(Time::of(launch.time_left().amount()) - Time(1));
        let stop = if is_area { centre } else { origin + reach };
        Some(Shot { at: self.now + at, launch: id, targets, stop, ending })
    }

    fn land(&mut self, shot: Shot) -> Result<(), Fault> {
        let is_live = |fight: &Self| fight.world.launch(shot.launch).is_ok();
        for &(target, at) in &shot.targets {
            if is_live(self)
                && self.world.contains(target)
                && self.world.report_hit(shot.launch, target, [at, 0.0]).map_err(fault)? == Contact::Stopped
            {
                break;
            }
        }
        match shot.ending {
            Ending::Spent if is_live(self) => {
                self.world.end_launch(shot.launch, [shot.stop, 0.0]).map_err(fault)?;
            }
            Ending::Lasting if is_live(self) => {
                self.shots.push(Shot { at: self.now + self.setup.poll, ..shot });
            }
            _ => {}
        }
        Ok(())
    }
}

//! Firing a delivery, and what its hits do.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{Engine, Scope, cast::ability_scope};
use crate::{
    AttributeType, EffectContext,
    content::{
        Ability, AbilityName, Action, Boost, Clock, Delivery, MAX_PROJECTILES, Magnitude, Pattern,
        Projectiles, TagName,
    },
    schema::Number,
    world::{
        cause::Shared,
        dice::Dice,
        event::{EventKind, Fault, LaunchMoment, Topic},
        ids::{AbilityId, AbilityIndex, ActorId, LaunchId},
        profile::Traits,
        queue::Due,
        shape::{Contact, Impact, Shape},
        state::{Launch, LaunchBoost},
        time::{Length, MILLISECOND},
        view::{Reading, is_authority},
    },
};

/// The most launches in a world at once. Those that start one another as they stop need no game.
const MAX_LAUNCHES: usize = 100_000;
/// The most launches that can lead to one another.
const MAX_CHAIN: u32 = 32;
/// How long past its time a launch waits for the game to end it.
const GRACE: u64 = 1000 * MILLISECOND;

type BoostActions = fn(&Boost) -> &[Action];
type Boosts = SmallVec<[LaunchBoost; 2]>;

/// One launch as its delivery describes it.
#[derive(Clone, Copy)]
struct Plan {
    shape: Shape,
    delay: u64,
    lasts: Length,
    hits: Option<u32>,
    rehit: Option<Length>,
    is_cut: bool,
}

pub(crate) fn dash_tags(ability: &Ability) -> &[TagName] {
    if let Delivery::Dash(dash) = &ability.delivery { &dash.grants } else { &[] }
}

impl<K: AttributeType, C: EffectContext> Reading<'_, K, C> {
    fn size(&self, magnitude: &Magnitude, dice: &mut Dice) -> Option<f32> {
        Some(f32::from_f64(self.number(magnitude, dice)?.max(0.0)))
    }

    fn plans(&self, delivery: &Delivery, dice: &mut Dice) -> Option<SmallVec<[Plan; 8]>> {
        let brief = |shape| Plan {
            shape,
            delay: 0,
            lasts: Length::new(GRACE, Clock::Seconds),
            hits: None,
            rehit: None,
            is_cut: false,
        };
        let plan = match delivery {
            Delivery::Hitscan(ray) => {
                let shape =
                    Shape::Ray { range: self.size(&ray.range, dice)?, radius: self.size(&ray.radius, dice)? };
                Plan { hits: Some(self.count(&ray.pierce, 0, dice)?.saturating_add(1)), ..brief(shape) }
            }
            Delivery::Area(area) => {
                let radius = self.size(&area.radius, dice)?;
                let mut plan = brief(Shape::Area { radius, at: area.at, lasts: area.duration.is_some() });
                if let Some(span) = &area.duration {
                    plan.lasts = self.length(span, dice)?.at_least(1);
                }
                if let Some(span) = &area.rehit {
                    plan.rehit = Some(self.period(span, dice)?);
                }
                plan
            }
            Delivery::Dash(dash) => {
                let shape = Shape::Dash {
                    speed: self.size(&dash.speed, dice)?,
                    radius: self.size(&dash.radius, dice)?,
                };
                Plan { lasts: self.length(&dash.duration, dice)?.at_least(1), ..brief(shape) }
            }
            Delivery::Projectiles(projectiles) => return self.volley(projectiles, dice),
            Delivery::Caster | Delivery::Target(_) => return None,
        };
        Some([plan].into_iter().collect())
    }

    fn volley(&self, def: &Projectiles, dice: &mut Dice) -> Option<SmallVec<[Plan; 8]>> {
        let wanted = self.count(&def.count, 1, dice)?;
        let count = wanted.min(MAX_PROJECTILES);
        let (speed, range, radius) =
            (self.size(&def.speed, dice)?, self.size(&def.range, dice)?, self.size(&def.radius, dice)?);
        let hits = Some(self.count(&def.pierce, 0, dice)?.saturating_add(1));
        let time_for = |distance: f64| {
            if speed > 0.0 { Length::of(distance / speed.to_f64(), Clock::Seconds).amount } else { 0 }
        };
        let lasts = Length::new(time_for(range.to_f64()) + GRACE, Clock::Seconds);
        let (spacing, arc) = match &def.pattern {
            Pattern::Line(spacing) => (self.number(spacing, dice)?, 0.0),
            Pattern::Cone(degrees) => (0.0, self.number(degrees, dice)?.clamp(0.0, 360.0)),
        };
        // In a full circle the two ends of the fan would meet.
        let step = arc.to_radians() / f64::from(if arc < 360.0 { (count - 1).max(1) } else { count });
        let plans = (0..count).map(|index| {
            let angle = ((f64::from(index) - f64::from(count - 1) / 2.0) * step) as f32 + 0.0;
            let shape = Shape::Projectile { index, angle, speed, range, radius };
            Plan {
                shape,
                delay: time_for(spacing * f64::from(index)),
                lasts,
                hits,
                rehit: None,
                is_cut: index == 0 && wanted > count,
            }
        });
        Some(plans.collect())
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(crate) fn emit_launch(
        &mut self,
        id: LaunchId,
        def: AbilityIndex,
        caster: ActorId,
        cause: &Shared<K, C>,
        moment: LaunchMoment,
    ) {
        let (name, ability) = self.book.ability(def);
        let kind = || EventKind::Launch { id, name: AbilityName(name.clone()), moment };
        self.emit(Topic::Launches, caster, Some(cause), ability.behaviour.as_ref().as_slice(), kind);
    }

    /// Runs an ability's own actions on `target`, and then those that its boosts add.
    #[inline]
    fn run_boosted(
        &mut self,
        (ability, own): (&Ability, &[Action]),
        (boosts, added): (&[LaunchBoost], BoostActions),
        cause: &Shared<K, C>,
        target: ActorId,
    ) {
        self.run(own, &ability_scope(ability, cause, target));
        for boost in boosts {
            let actions = added(&self.book.effect(boost.effect).1.boosts[boost.place as usize]);
            self.run(actions, &Scope { stacks: boost.stacks, ..ability_scope(ability, cause, target) });
        }
    }

    #[inline]
    fn land(
        &mut self,
        id: LaunchId,
        def: AbilityIndex,
        cause: &Shared<K, C>,
        boosts: &[LaunchBoost],
        target: ActorId,
    ) -> Option<()> {
        let ability = &self.book.ability(def).1;
        self.emit_launch(id, def, cause.instigator?, cause, LaunchMoment::Hit(target));
        self.run_boosted((ability, &ability.on_hit), (boosts, |boost| &boost.on_hit), cause, target);
        Some(())
    }

    /// Fires the delivery of `def`. Its projectiles and rays pass through `spared`.
    #[inline]
    pub(super) fn launch(
        &mut self,
        def: AbilityIndex,
        cause: &Shared<K, C>,
        spared: Option<ActorId>,
    ) -> Option<()> {
        let (ability, caster) = (&self.book.ability(def).1, cause.instigator?);
        // A client predicts only the launches of its own actors.
        if !is_authority(*self.dice) {
            self.own(caster)?;
        }
        let mut boosts = Boosts::new();
        if let Some(actor) =
            self.state.actors.get(caster).filter(|actor| actor.notes.traits.has(Traits::BOOSTS))
        {
            let granted = cause.ability.and_then(|id| actor.ability(id.serial));
            let acting = self
                .view()
                .boosts(def, granted, actor)
                .filter(|(.., boost)| !(boost.on_launch.is_empty() && boost.on_hit.is_empty()));
            boosts.extend(acting.map(|(live, place, _)| LaunchBoost {
                effect: live.def,
                place: place as u32,
                stacks: live.stacks,
            }));
        }
        self.run_boosted((ability, &ability.on_launch), (&boosts, |boost| &boost.on_launch), cause, caster);
        match &ability.delivery {
            Delivery::Caster if ability.on_hit.is_empty() && boosts.is_empty() => {}
            Delivery::Caster => {
                let id = LaunchId(self.state.next_serial());
                self.land(id, def, cause, &boosts, caster);
            }
            Delivery::Target(targeted) => {
                let id = LaunchId(self.state.next_serial());
                let count = self
                    .read(&Scope::new(cause, Some(caster)), |at, dice| at.count(&targeted.count, 1, dice))?;
                for &target in cause.targets.iter().take(count as usize) {
                    if self.view().reaches(ability, cause, target)? {
                        self.land(id, def, cause, &boosts, target);
                    }
                }
            }
            delivery => {
                for plan in self
                    .read(&Scope::new(cause, Some(caster)), |reading, dice| reading.plans(delivery, dice))?
                {
                    if plan.is_cut {
                        self.announce(caster, None, EventKind::Fault(Fault::TooManyProjectiles));
                    }
                    self.spend(caster).then_some(())?;
                    self.release_launch(def, cause, plan, &boosts, spared);
                }
            }
        }
        Some(())
    }

    fn release_launch(
        &mut self,
        def: AbilityIndex,
        cause: &Shared<K, C>,
        plan: Plan,
        boosts: &Boosts,
        spared: Option<ActorId>,
    ) -> Option<()> {
        let caster = cause.instigator?;
        let actor = self.state.actors.get(caster);
        let is_dash = matches!(plan.shape, Shape::Dash { .. });
        if (is_dash && actor?.is_dead()) || (plan.lasts.clock == Clock::Turns && actor.is_none()) {
            return None;
        } else if self.state.launches.len() >= MAX_LAUNCHES {
            self.run_away(caster);
            return None;
        }
        let (id, now) = (LaunchId(self.state.next_serial()), self.state.now(caster));
        let starts = (plan.delay > 0).then(|| now.after(Length::new(plan.delay, Clock::Seconds)));
        let ends = now.after(Length::new(plan.lasts.amount + plan.delay, plan.lasts.clock));
        let cause = self.derive(cause, |_, cause| cause.launch = Some(id));
        self.state.launches.push_back(Launch {
            serial: id.0,
            shape: plan.shape,
            hits_left: plan.hits,
            rehit: plan.rehit,
            struck: spared.filter(|_| plan.hits.is_some()).map(|actor| (actor, None)).into_iter().collect(),
            boosts: boosts.clone(),
            def,
            caster,
            cause,
            starts,
            ends,
        });
        self.schedule(ends, caster, id.0, Due::LaunchEnd);
        if is_dash {
            self.touch(caster)?.notes.dashes.push(id);
            self.raise_tags(caster, dash_tags(&self.book.ability(def).1));
        }
        let Some(starts) = starts else { return self.start_launch(id) };
        self.schedule(starts, caster, id.0, Due::LaunchStart);
        Some(())
    }

    pub(super) fn start_launch(&mut self, id: LaunchId) -> Option<()> {
        let launch = self.state.launch_mut(id)?;
        launch.starts = None;
        let (def, caster, shape, cause) =
            (launch.def, launch.caster, launch.shape, Arc::clone(&launch.cause));
        self.emit_launch(id, def, caster, &cause, LaunchMoment::Started(shape));
        Some(())
    }

    /// The `launch` action: fires another ability's delivery from where a hit landed.
    pub(super) fn launch_onward(&mut self, def: AbilityIndex, scope: &Scope<'_, K, C>) -> Option<()> {
        let caster = scope.cause.instigator?;
        if scope.cause.captured.chain >= MAX_CHAIN {
            self.run_away(caster);
            return None;
        }
        let cause = self.derive(scope.cause, |view, cause| {
            let actor = view.state.actors.get(caster);
            let own =
                cause.ability.and_then(|id| actor?.ability(id.serial)).filter(|granted| granted.def == def);
            let granted = own.or_else(|| actor?.abilities.iter().find(|granted| granted.def == def));
            cause.ability =
                granted.map(|granted| AbilityId { actor: caster, serial: granted.serial }).or(cause.ability);
            (cause.origin, cause.targets) =
                (cause.point.or(cause.origin), scope.target.into_iter().collect());
            cause.captured.chain += 1;
            cause.captured.stats = view.stats(def, granted, actor, cause);
        });
        self.nested(caster, |engine| engine.launch(def, &cause, scope.target))
    }

    /// Whether the launch outlasts the hit is known only once reactions and behaviours have run.
    pub(crate) fn report_hit(&mut self, id: LaunchId, target: ActorId, impact: Impact<C>) -> Option<Contact> {
        let launch = self.state.launch(id)?;
        let (def, now) = (launch.def, self.state.now(launch.caster));
        let earlier = launch.struck.iter().position(|&(struck, _)| struck == target);
        if !self.view().can_hit(launch, target) {
            return Some(Contact::Ignored);
        }
        let launch = self.state.launch_mut(id)?;
        let struck = (target, launch.rehit.map(|rehit| now.after(rehit)));
        match earlier {
            Some(place) => launch.struck[place] = struck,
            None => launch.struck.push(struck),
        }
        launch.hits_left = launch.hits_left.map(|left| left.saturating_sub(1));
        let (is_spent, boosts, parent) =
            (launch.hits_left == Some(0), launch.boosts.clone(), Arc::clone(&launch.cause));
        let (point, shape) = (impact.point, launch.shape);
        let cause = self.derive(&parent, |_, cause| {
            impact.mark(shape, cause);
            cause.targets = [target].into_iter().collect();
        });
        self.land(id, def, &cause, &boosts, target);
        if is_spent {
            self.stop_launch(id, Impact { point, context: None });
        }
        Some(Contact::Struck)
    }

    /// Ends a launch that has run its course. Only the server knows where that is.
    pub(crate) fn stop_launch(&mut self, id: LaunchId, impact: Impact<C>) -> Option<()> {
        let launch = self.state.launch(id)?;
        let (ability, caster, shape) = (&self.book.ability(launch.def).1, launch.caster, launch.shape);
        let parent =
            (is_authority(*self.dice) && !ability.on_stop.is_empty()).then(|| Arc::clone(&launch.cause));
        self.end_launch(id)?;
        if let Some(parent) = parent {
            let cause = self.derive(&parent, |_, cause| impact.mark(shape, cause));
            self.run(&ability.on_stop, &ability_scope(ability, &cause, caster));
        }
        Some(())
    }

    pub(crate) fn end_launch(&mut self, id: LaunchId) -> Option<()> {
        let launch = self.state.launches.remove(self.state.launch_place(id)?)?;
        if launch.starts.is_none() {
            self.emit_launch(id, launch.def, launch.caster, &launch.cause, LaunchMoment::Ended);
        }
        if launch.is_dash()
            && let Some(caster) = self.touch(launch.caster)
        {
            caster.notes.dashes.retain(|&dash| dash != id);
            self.lower_tags(launch.caster, dash_tags(&self.book.ability(launch.def).1));
        }
        Some(())
    }

    /// Ends the launches that count the turns of an actor which will have no more.
    pub(super) fn strand_launches(&mut self, caster: ActorId) {
        let stranded = self
            .state
            .launches
            .iter()
            .filter(|launch| launch.caster == caster && launch.ends.clock == Clock::Turns);
        for serial in stranded.map(|launch| launch.serial).collect::<SmallVec<[_; 4]>>() {
            self.end_launch(LaunchId(serial));
        }
    }
}

//! Firing a delivery, and what its hits do.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{
    delivery::Plan,
    launch_list::{Launch, LaunchBoost},
};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Delivery},
    world::{
        base::{
            AbilityId, AbilityIndex, ActorId, Contact, Due, EventKind, Fault, Impact, LaunchId, LaunchMoment,
            Length, Notes, Shape, SharedCause,
        },
        defs::{AbilityDef, Action, BoostDef, EffectFlags},
        engine::Engine,
        script::actions::ActionScope,
    },
};

/// The most launches in a world at once. Those that start one another as they stop need no game.
const MAX_LAUNCHES: usize = 100_000;
/// The most launches that can lead to one another.
const MAX_CHAIN: u32 = 32;

type BoostActions = fn(&BoostDef) -> &[Action];
type Boosts = SmallVec<[LaunchBoost; 2]>;

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Runs an ability's own actions on `target`, and then those that its boosts add.
    #[inline]
    fn run_boosted(
        &mut self,
        (ability, own): (&AbilityDef, &[Action]),
        (boosts, added): (&[LaunchBoost], BoostActions),
        cause: &SharedCause<K, C>,
        target: ActorId,
    ) {
        self.run(own, &ActionScope::of_ability(ability, cause, target));
        for boost in boosts {
            let actions = added(&self.rules.effect(boost.effect).boosts[boost.place as usize]);
            let mut scope =
                ActionScope { stacks: boost.stacks, ..ActionScope::of_ability(ability, cause, target) };
            scope.dealer.effect = Some(&self.rules.effect(boost.effect).name);
            self.run(actions, &scope);
        }
    }

    #[inline]
    fn land(
        &mut self,
        id: LaunchId,
        def: AbilityIndex,
        cause: &SharedCause<K, C>,
        boosts: &[LaunchBoost],
        target: ActorId,
    ) -> Option<()> {
        let ability = self.rules.ability(def);
        self.emit_launch(id, def, cause.instigator?, cause, LaunchMoment::Hit(target));
        self.run_boosted((ability, &ability.on_hit), (boosts, |boost| &boost.on_hit), cause, target);
        Some(())
    }

    /// Fires the delivery of `def`. Its projectiles and rays pass through `spared`.
    pub(crate) fn launch(
        &mut self,
        def: AbilityIndex,
        cause: &SharedCause<K, C>,
        spared: Option<ActorId>,
    ) -> Option<()> {
        let (ability, caster) = (self.rules.ability(def), cause.instigator?);
        // A client predicts only the launches of its own actors.
        if !self.rng.is_authority() {
            self.own(caster)?;
        }
        let mut boosts = Boosts::new();
        if let Some(actor) =
            self.state.actors.get(caster).filter(|actor| actor.effects.flags().has(EffectFlags::BOOSTS))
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
                let count = self.eval(&ActionScope::new(cause, Some(caster)), |context, rng| {
                    context.count(&targeted.count, 1, rng)
                })?;
                for &target in cause.targets.iter().take(count as usize) {
                    if self.view().reaches(ability, cause, target)? {
                        self.land(id, def, cause, &boosts, target);
                    }
                }
            }
            delivery => return self.release_launches(def, delivery, cause, &boosts, spared),
        }
        Some(())
    }

    #[inline(never)]
    fn release_launches(
        &mut self,
        def: AbilityIndex,
        delivery: &Delivery,
        cause: &SharedCause<K, C>,
        boosts: &Boosts,
        spared: Option<ActorId>,
    ) -> Option<()> {
        let caster = cause.instigator?;
        for &plan in
            &self.eval(&ActionScope::new(cause, Some(caster)), |context, rng| context.plans(delivery, rng))?
        {
            if plan.is_cut {
                self.announce(caster, None, EventKind::Fault(Fault::TooManyProjectiles));
            }
            self.spend(caster).then_some(())?;
            self.release_launch(def, cause, plan, boosts, spared);
        }
        Some(())
    }

    fn release_launch(
        &mut self,
        def: AbilityIndex,
        cause: &SharedCause<K, C>,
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
        self.state.launches.push(Launch {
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
        self.state.tie_launch(id);
        if is_dash {
            // A tag that the caster already has may forbid it.
            self.touch(caster)?.tags.mark_changed();
            self.raise_tags(caster, &self.rules.ability(def).dash_grants);
        }
        let Some(starts) = starts else { return self.start_launch(id) };
        self.schedule(starts, caster, id.0, Due::LaunchStart);
        Some(())
    }

    pub(crate) fn start_launch(&mut self, id: LaunchId) -> Option<()> {
        let launch = self.state.launches.get_mut(id)?;
        launch.starts = None;
        let (def, caster, shape, cause) =
            (launch.def, launch.caster, launch.shape, Arc::clone(&launch.cause));
        self.state.actors.journal.note_launch(id);
        self.emit_launch(id, def, caster, &cause, LaunchMoment::Started(shape));
        Some(())
    }

    /// The `launch` action: fires another ability's delivery from where a hit landed.
    #[inline(never)]
    pub(crate) fn launch_onward(&mut self, def: AbilityIndex, scope: &ActionScope<'_, K, C>) -> Option<()> {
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
            let ability = view.rules.ability(def);
            // A delivery to a target goes to this very one.
            if ability.skips_visited && !matches!(ability.delivery, Delivery::Target(_)) {
                scope
                    .target
                    .into_iter()
                    .for_each(|from| cause.captured.notes.mark(Notes::VISITED.into(), from));
            }
            cause.captured.stats = view.stats(def, granted, actor, cause);
        });
        self.nested(caster, |engine| engine.launch(def, &cause, scope.target))
    }

    /// Whether the launch outlasts the hit is known only once reactions and behaviours have run.
    pub(crate) fn report_hit(&mut self, id: LaunchId, target: ActorId, impact: Impact<C>) -> Option<Contact> {
        let launch = self.state.launches.get(id)?;
        let (def, now) = (launch.def, self.state.now(launch.caster));
        if !self.view().can_hit(launch, target) {
            return Some(Contact::Ignored);
        }
        let launch = self.state.launches.get_mut(id)?;
        launch.struck.note(target, launch.rehit.map(|rehit| now.after(rehit)));
        launch.hits_left = launch.hits_left.map(|left| left.saturating_sub(1));
        let (is_spent, boosts, parent) =
            (launch.hits_left == Some(0), launch.boosts.clone(), Arc::clone(&launch.cause));
        let (point, shape) = (impact.point, launch.shape);
        let cause = self.derive(&parent, |_, cause| {
            impact.write_to(shape, cause);
            cause.targets.clear();
            cause.targets.push(target);
        });
        self.land(id, def, &cause, &boosts, target);
        if is_spent {
            self.stop_launch(id, Impact { point, context: None });
        }
        Some(Contact::Struck)
    }

    /// Ends a launch that has run its course. Only the server knows where that is.
    pub(crate) fn stop_launch(&mut self, id: LaunchId, impact: Impact<C>) -> Option<()> {
        let launch = self.state.launches.get(id)?;
        let (ability, caster, shape) = (self.rules.ability(launch.def), launch.caster, launch.shape);
        let parent =
            (self.rng.is_authority() && !ability.on_stop.is_empty()).then(|| Arc::clone(&launch.cause));
        self.end_launch(id)?;
        if let Some(parent) = parent {
            let cause = self.derive(&parent, |_, cause| impact.write_to(shape, cause));
            self.run(&ability.on_stop, &ActionScope::of_ability(ability, &cause, caster));
        }
        Some(())
    }

    pub(crate) fn end_launch(&mut self, id: LaunchId) -> Option<()> {
        let launch = self.state.launches.remove(id)?;
        if launch.starts.is_none() {
            self.state.actors.journal.note_launch(id);
            self.emit_launch(id, launch.def, launch.caster, &launch.cause, LaunchMoment::Ended);
        }
        if launch.is_tied_to_caster()
            && let Some(caster) = self.state.actors.get_mut(launch.caster)
        {
            caster.cache.launches.retain(|&tied| tied != id);
            if launch.is_dash() {
                self.touch(launch.caster);
                self.lower_tags(launch.caster, &self.rules.ability(launch.def).dash_grants);
            }
        }
        Some(())
    }
}

//! Whether an ability can be cast, and whom it can hit.

use super::{
    costs::Costs,
    interrupts::interrupting,
    launch_list::Launch,
    state::{Cooldown, GrantedAbility},
};
use crate::{
    AttributeType, EffectContext,
    content::{Affects, Area, Delivery, Lifetime, Magnitude, Targeted},
    world::{
        actor::{
            state::{Actor, Role},
            tags::TagCounts,
        },
        base::{AbilityId, ActorId, Cause, Deadline, Notes, Refusal, Rng, SourceSnapshot},
        defs::{AbilityDef, Condition, Tagged},
        script::eval::{EvalContext, whole},
        view::WorldView,
    },
};

/// Which checks are due.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    /// Those that need no aim.
    Readiness,
    /// All of them.
    Start,
    /// Those that a cast in progress must still pass.
    Commit,
}

pub(crate) type Checked<K, T = ()> = Result<T, Refusal<K>>;
type Holding<'a, K, C> = (&'a Actor<K, C>, &'a GrantedAbility<K, C>);

#[inline]
fn known<K, T>(answer: Option<T>) -> Checked<K, T> {
    match answer {
        Some(answer) => Ok(answer),
        None => Err(Refusal::Undecided),
    }
}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    #[inline]
    pub(crate) fn granted(self, id: AbilityId) -> Checked<K, Holding<'a, K, C>> {
        match self.state.actors.get(id.actor).and_then(|caster| Some((caster, caster.ability(id.serial)?))) {
            Some(holding) => Ok(holding),
            None => Err(Refusal::NotGranted),
        }
    }

    /// Makes `cause` that of a cast, checks the cast, and adds its costs up into `costs`.
    pub(crate) fn capture_and_check(
        self,
        id: AbilityId,
        cause: &mut Cause<K, C>,
        checks: Checks,
        costs: &mut Costs<K>,
    ) -> Checked<K> {
        let (caster, granted) = self.granted(id)?;
        self.capture_cast(id, caster, granted, cause);
        let ability = self.rules.ability(granted.def);
        let (context, rng) = (self.context(cause, Some(caster), 1), &mut { Rng::UNKNOWN });
        if !ability.is_cast {
            return Err(Refusal::Passive);
        } else if caster.is_dead() {
            return Err(Refusal::Dead);
        }
        if self.rules.has_recasts && checks != Checks::Commit {
            caster.check_recast(granted)?;
        }
        let lockout = if checks == Checks::Commit { None } else { self.lockout(caster, ability) };
        if let Some(cooldown) =
            known(self.held_by(caster, granted, lockout, |charges| context.count(charges, 1, rng)))?
        {
            return Err(Refusal::OnCooldown(cooldown.wait(self.state.now(id.actor)).into()));
        }
        if checks != Checks::Commit {
            if granted.cast.is_some() {
                return Err(Refusal::InUse);
            } else if let Some(tag) = interrupting(&self.rules.combat, ability, &caster.tags, &[]) {
                return Err(Refusal::BlockedBy(tag.clone()));
            } else if !known(context.holds(&ability.requires, &caster.tags, rng))? {
                return Err(unmet(&ability.requires, &caster.tags));
            }
        }
        if checks != Checks::Readiness {
            self.check_aim(granted, &context)?;
        }
        self.add_up_costs(caster, &ability.costs, &context, costs)?;
        if caster.role != Role::Authority {
            known(can_predict(caster, ability, &context))?;
        } else if checks != Checks::Readiness && self.rules.combat.has_behaviours {
            let mut judges = ability.behaviour.into_iter().chain(self.rules.combat.behaviour);
            if judges.any(|behaviour| !self.rules.hooks.allow_cast(behaviour, self, id, cause)) {
                return Err(Refusal::Vetoed);
            }
        }
        if !self.rules.variables.paid.is_empty() {
            let paid = &self.rules.variables.paid;
            cause.captured.notes.numbers.retain(|(name, _)| paid.iter().all(|(_, note)| note != name));
            self.note_paid(id.actor, costs, cause);
        }
        Ok(())
    }

    /// The longer of `lockout` and the ability's cooldown, if that has used up what `count` says it has.
    #[inline]
    pub(crate) fn held_by(
        self,
        caster: &'a Actor<K, C>,
        granted: &GrantedAbility<K, C>,
        lockout: Option<&'a Cooldown>,
        count: impl FnOnce(&Magnitude) -> Option<u32>,
    ) -> Option<Option<&'a Cooldown>> {
        if let Some(def) = &self.rules.ability(granted.def).cooldown
            && let Some(cooldown) = self.cooldown(caster, granted)
            && cooldown.spent >= count(&def.charges)?
        {
            let outlasts = |other: &&Cooldown| {
                other.next.clock == cooldown.next.clock && other.next.at > cooldown.next.at
            };
            return Some(lockout.filter(outlasts).or(Some(cooldown)));
        }
        Some(lockout)
    }

    /// Whether the ability has a fixed number of charges, and has used them up.
    #[inline]
    pub(crate) fn is_plainly_on_cooldown(
        self,
        caster: &'a Actor<K, C>,
        granted: &GrantedAbility<K, C>,
    ) -> bool {
        let charges = |charges: &Magnitude| charges.number().map(|number| whole(number, 1));
        self.held_by(caster, granted, None, charges).flatten().is_some()
    }

    #[inline]
    pub(crate) fn check_aim(
        self,
        granted: &GrantedAbility<K, C>,
        context: &EvalContext<'_, K, C>,
    ) -> Checked<K> {
        let (ability, cause) = (self.rules.ability(granted.def), context.cause);
        self.check_cause(granted, cause)?;
        // The same each time, so that a refusal changes nothing.
        let rng = &mut Rng::new(self.state.hidden.is_empty().then_some(0));
        if let Delivery::Target(Targeted { count, .. }) = &ability.delivery {
            let limit = known(context.count(count, 1, rng))?;
            if cause.targets.is_empty() {
                return Err(Refusal::NoTarget);
            } else if cause.targets.len() > limit as usize {
                return Err(Refusal::TooManyTargets(limit));
            }
            for &target in &cause.targets {
                if !known(self.reaches(ability, cause, target))? {
                    return Err(Refusal::BadTarget(target));
                }
            }
        }
        if let Delivery::Target(Targeted { range: Some(range), .. })
        | Delivery::Area(Area { range: Some(range), .. }) = &ability.delivery
            && let Some((origin, point)) = cause.origin.zip(cause.point)
        {
            let range = known(context.number(range, rng))?;
            // A game that pulls the point in to the range does so in `f32`.
            if origin.distance(point) > range * (1.0 + 1e-4) {
                return Err(Refusal::OutOfRange(range));
            }
        }
        Ok(())
    }

    /// Whether a cause is fit to be kept for a cast of `granted`.
    #[inline]
    pub(crate) fn check_cause(self, granted: &GrantedAbility<K, C>, cause: &Cause<K, C>) -> Checked<K> {
        if let Some(name) = cause.lacks(self.rules.ability_needs(granted.def)).next() {
            return Err(Refusal::MissingGiven(name.clone()));
        }
        cause.not_finite().map_or(Ok(()), |_| Err(Refusal::NotFinite))
    }

    /// Whether a launch may hit `target` now. A client that cannot tell says that it may.
    pub(crate) fn can_hit(self, launch: &Launch<K, C>, target: ActorId) -> bool {
        let has_passed = |again: Deadline| self.state.now(launch.caster).until(again).amount == 0;
        launch.struck.get(target).is_none_or(|again| again.is_some_and(has_passed))
            && self.reaches(self.rules.ability(launch.def), &launch.cause, target) != Some(false)
    }

    /// Whether a delivery of `ability` may hit `target`.
    pub(crate) fn reaches(self, ability: &AbilityDef, cause: &Cause<K, C>, target: ActorId) -> Option<bool> {
        let Some(actor) = self.state.actors.get(target) else { return Some(false) };
        // An instigator that is gone has the team that it last had.
        let team = |source: &SourceSnapshot<K>| {
            self.state.actors.get(source.actor).map_or(source.team, |actor| actor.team)
        };
        let side = if cause.instigator == Some(target) {
            Affects::Caster
        } else if cause
            .captured
            .source
            .as_ref()
            .is_none_or(|source| self.state.is_hostile(team(source), actor.team))
        {
            Affects::Hostile
        } else {
            Affects::Friendly
        };
        Some(
            ability.affects.contains(&side)
                && !(ability.skips_visited && cause.captured.notes.has_mark(Notes::VISITED, target))
                && (ability.affects_dead || !actor.is_dead())
                && self
                    .context(cause, Some(actor), 1)
                    .holds(&ability.affects_only, &actor.tags, &mut { Rng::UNKNOWN })?,
        )
    }
}

/// The refusal for a caster that fails `requires`.
#[cold]
fn unmet<K>(requires: &Condition, tags: &TagCounts) -> Refusal<K> {
    if let Some(tag) = requires.none.tags.iter().find(|tag| tags.has(tag)) {
        return Refusal::BlockedBy(tag.clone());
    }
    let none_of_any = requires.any.tags.first().filter(|_| !requires.any.any_on(tags));
    let missing = requires.all.tags.iter().find(|tag| !tags.has(tag)).or(none_of_any);
    missing.map_or(Refusal::Requirement, |tag| Refusal::MissingTag(tag.clone()))
}

/// Whether a client can tell the whole timing of a cast.
#[inline(never)]
fn can_predict<K: AttributeType, C: EffectContext>(
    caster: &Actor<K, C>,
    ability: &AbilityDef,
    context: &EvalContext<'_, K, C>,
) -> Option<()> {
    let duration = if let Lifetime::For(span) = &ability.duration { Some(span) } else { None };
    let cooldown = ability.cooldown.as_ref().map(|cooldown| &cooldown.duration);
    let global = ability.global_cooldown.as_ref().map(|global| &global.duration);
    let window = ability.recast.as_ref().map(|recast| &recast.within);
    let spans = [ability.cast_time.as_ref(), duration, ability.period.as_ref(), cooldown, global, window]
        .into_iter()
        .flatten();
    spans
        .chain(&ability.notifies)
        .try_for_each(|span| context.length(span, &mut { Rng::UNKNOWN }).map(drop))?;
    (caster.role == Role::Predicted && ability.behaviour.is_none()).then_some(())
}

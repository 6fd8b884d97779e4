//! Looking up what a formula asks of an actor, of its own effect or of its trigger.

use alloc::collections::BTreeSet;
use core::ptr;

use super::{
    about::{About, Subject},
    eval::EvalContext,
};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Ending, Fact, Property, Who},
    schema::{Number, Values, decimal},
    world::{
        ability::state::GrantedAbility,
        actor::state::{Actor, Role},
        base::{
            ActorId, AttributeIndex, Cause, Deadline, EffectEnd, EffectIndex, Length, Now, Rng, TagIndex,
            VarIndex, VarValue, Wait,
        },
        defs::{EffectFlags, Tagged},
        effect::state::LiveEffect,
        view::WorldView,
    },
};

fn amount(length: Length) -> f64 {
    Wait::from(length).amount()
}

/// An effect that lasts for ever has the longest time that there is.
fn time_left<K: AttributeType, C>(live: &LiveEffect<K, C>, now: Now) -> f64 {
    amount(live.ends().map_or(Length::new(u64::MAX, Clock::Seconds), |ends| now.until(ends)))
}

fn add_shield<K: AttributeType, C>(sum: f64, live: &LiveEffect<K, C>) -> f64 {
    let left = live.extras.vars.number(VarIndex::SHIELD);
    if left.is_nan() || sum.is_nan() { f64::NAN } else { decimal::sum(sum, left) }
}

fn ending(reason: EffectEnd) -> Ending {
    match reason {
        EffectEnd::Expired => Ending::Expired,
        EffectEnd::Dispelled => Ending::Dispelled,
        EffectEnd::Depleted => Ending::Depleted,
        EffectEnd::Died => Ending::Died,
        EffectEnd::Requirement => Ending::Requirement,
        _ => Ending::Removed,
    }
}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The actor that `side` stands for.
    #[inline]
    pub(crate) fn side(
        self,
        side: Who,
        about: &About,
        [source, target]: [Option<ActorId>; 2],
    ) -> Option<ActorId> {
        match side {
            Who::Target => target,
            Who::Source => source,
            Who::Holder => about.holder.or(source),
            Who::Other => about.other,
            Who::Applier => about.applier,
            Who::Owner => self.owner_of(self.state.actors.get(about.holder.or(source)?)?),
        }
    }

    /// It may have been despawned.
    pub(crate) fn owner_of(self, actor: &Actor<K, C>) -> Option<ActorId> {
        if let VarValue::Actor(owner) = actor.vars.get(self.rules.variables.owner)? {
            Some(owner)
        } else {
            None
        }
    }

    fn charges_in_hand(self, actor: &'a Actor<K, C>, granted: &GrantedAbility<K, C>) -> Option<f64> {
        let Some(def) = &self.rules.ability(granted.def).cooldown else { return Some(1.0) };
        let mut cause = Cause::new().level(granted.level);
        cause.captured.stats =
            self.stats_in(granted.def, Some(granted), Some(actor), &self.own_context(&cause, actor));
        let most = self.own_context(&cause, actor).count(&def.charges, 1, &mut { Rng::UNKNOWN })?;
        Some(most.saturating_sub(self.cooldown(actor, granted).map_or(0, |running| running.spent)).into())
    }
}

impl<K: AttributeType, C: EffectContext> EvalContext<'_, K, C> {
    /// NaN if a client cannot tell.
    #[inline(never)]
    pub(crate) fn fact(&self, fact: Fact) -> f64 {
        let (state, variables) = (self.view.state, &self.view.rules.variables);
        let own =
            || self.about.effect_id().and_then(|id| Some((state.live_or_ended(id)?, state.now(id.actor))));
        let found = match (fact, self.about.subject) {
            (Fact::Of(side, property), _) => return self.property(side, property),
            (Fact::EffectVariable(name), _) => {
                own().map(|(live, _)| live.extras.vars.number(variables.of_effects[name as usize]))
            }
            (Fact::TimeLeft, _) => own().map(|(live, now)| time_left(live, now)),
            (Fact::Duration, _) => own().map(|(live, now)| match live.expires {
                Some(ends) => amount(Length::new(live.duration, ends.clock)),
                None => time_left(live, now),
            }),
            (Fact::Elapsed, _) => {
                own().and_then(|(live, now)| match live.extras.vars.get(variables.started)? {
                    VarValue::Deadline(Deadline { at, clock }) => {
                        Some(amount(Length::new(now.on(clock).at.saturating_sub(at), clock)))
                    }
                    _ => None,
                })
            }
            (Fact::HitHas(tag), _) => Some(self.hit_tags.has(self.view.rules.tag(TagIndex(tag))).into()),
            (Fact::Time, _) => Some(state.time as f64 / 1e9),
            (Fact::Paid(pool), _) => (variables.paid.iter().find(|(known, _)| known.0 == pool))
                .and_then(|(_, note)| self.cause.captured.notes.number(note)),
            (Fact::ChangeFrom, Subject::Change { from, .. }) => Some(from),
            (Fact::ChangeTo, Subject::Change { to, .. }) => Some(to),
            (Fact::ChangeAmount, Subject::Change { from, to, .. }) => Some(decimal::difference(to, from)),
            (Fact::SignalAmount, Subject::Signal(_, amount)) => Some(amount),
            (Fact::Ended(asked), Subject::Ended(_, reason)) => Some((ending(reason) == asked).into()),
            _ => None,
        };
        found.unwrap_or(0.0)
    }

    fn property(&self, side: Who, property: Property) -> f64 {
        let (view, source) = (self.view, self.origin.instigator);
        if let (Who::Source, Property::Value(index)) = (side, property)
            && let Some(variable) = AttributeIndex(index).variable()
            && let Some(captured) =
                self.origin.captured.notes.number(&view.rules.variables.get(variable).note)
        {
            return self.shifted(captured, index, |id| Some(id) == source);
        }
        let id = view.side(side, self.about, [source, None]);
        let actor = match id {
            Some(id) => view.state.actors.get(id),
            // With no instigator, a source can only be the target itself, as in regeneration.
            None if side == Who::Target => self.target_actor,
            None if matches!(side, Who::Source | Who::Holder) && self.source.is_some() => self.target_actor,
            None => None,
        };
        let Some(actor) = actor.filter(|actor| actor.role != Role::Remote) else {
            return if view.state.is_client() && (id.is_some() || actor.is_some()) { f64::NAN } else { 0.0 };
        };
        let now = Now { time: view.state.time, turn: actor.turn };
        let instances = |def: u32| actor.effects.iter().filter(move |live| live.def.0 == def);
        let granted = |def: u32| actor.abilities.iter().find(|granted| granted.def.0 == def);
        match property {
            Property::Value(index) => match AttributeIndex(index).variable() {
                Some(variable) => {
                    let is_meant = |id| view.state.actors.get(id).is_some_and(|it| ptr::eq(it, actor));
                    self.shifted(view.rules.variables.get(variable).value(&actor.vars), index, is_meant)
                }
                None => self.attribute_of(actor, id.is_some() && id == source, index as usize),
            },
            Property::Stacks(def) => actor.effects.stacks_of(EffectIndex(def)) as f64,
            Property::OwnStacks(def) => (instances(def).filter(|live| live.cause.instigator == source))
                .fold(0.0, |sum, live| sum + f64::from(live.stacks)),
            Property::Effects(tag) => {
                let is_tagged = |def: &EffectIndex| {
                    let (effect, tag) = (view.rules.effect(*def), TagIndex(tag));
                    effect.tags.has(view.rules.tag(tag)) || effect.grants.contains(&tag)
                };
                actor.effects.iter().map(|live| live.def).filter(is_tagged).collect::<BTreeSet<_>>().len()
                    as f64
            }
            Property::Holders(_) if view.state.is_client() => f64::NAN,
            Property::Holders(def) => {
                let applied = id.into_iter().flat_map(|source| view.applied_by(source, EffectIndex(def)));
                applied.map(|effect| effect.actor).collect::<BTreeSet<_>>().len() as f64
            }
            Property::Shield(def) => instances(def).fold(0.0, add_shield),
            Property::AllShields => actor.effects.with(EffectFlags::SHIELD).fold(0.0, add_shield),
            Property::Has(tag) => (actor.tags.count(TagIndex(tag)) > 0).into(),
            Property::TimeLeft(def) => instances(def).map(|live| time_left(live, now)).fold(0.0, f64::max),
            Property::Cooldown(def) => (granted(def).and_then(|granted| view.cooldown(actor, granted)))
                .map_or(0.0, |running| amount(running.wait(now))),
            Property::Charges(def) => {
                granted(def).map_or(0.0, |granted| view.charges_in_hand(actor, granted).unwrap_or(f64::NAN))
            }
        }
    }

    /// The value of the variable with this index, with the conditional modifiers that count in the hit at hand.
    fn shifted(&self, value: f64, index: u32, is_meant: impl Fn(ActorId) -> bool) -> f64 {
        let shift = self.shifts.iter().find(|&&(actor, variable, _)| variable.0 == index && is_meant(actor));
        shift.map_or(value, |&(.., by)| decimal::sum(value, by))
    }

    /// Its present value, with the conditional modifiers that count in the hit at hand.
    fn attribute_of(&self, actor: &Actor<K, C>, is_source: bool, index: usize) -> f64 {
        let read = |values: &Values<K>| values.as_ref()[index].to_f64();
        let present = read(actor.attributes.values());
        match (self.target.zip(self.target_actor), self.source.zip(self.origin.captured.source.as_ref())) {
            _ if self.view.state.hidden.get(index) == Some(&true) => f64::NAN,
            (Some((values, target)), _) if ptr::eq(target, actor) => read(values),
            (_, Some((adjusted, captured))) if is_source && read(adjusted) != read(&captured.values) => {
                decimal::sum(present, decimal::difference(read(adjusted), read(&captured.values)))
            }
            _ => present,
        }
    }
}

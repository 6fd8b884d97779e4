//! The modifiers that an effect holds.

use alloc::{collections::BTreeMap, vec::Vec};

use super::state::{EffectOwner, LiveEffect, Modifiers};
use crate::{
    AttributeType, Attributes, EffectContext,
    attributes::{Modifier, ModifierId, Operator, Source},
    content::{Effect, EffectModifier, Magnitude, variable_place},
    schema::{Float, Number, decimal},
    world::{
        actor::state::Actor,
        base::{ActorId, Cause, EffectId, EffectIndex, Serial},
        defs::{EffectDef, EffectFlags, ModifierDef},
        engine::Engine,
        script::eval::EvalContext,
        view::WorldView,
    },
};

/// Which of an effect's held amounts is meant, so that each has its own random number.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Modifier(usize),
    Variable(usize),
    Boost(usize, usize),
    Shield,
    Period,
}

impl Held {
    /// The modifier at `place` in content, where those of attributes and of variables share one list.
    pub(crate) fn as_written(effect: &Effect, place: usize) -> Self {
        let is_of_variable = |modifier: &EffectModifier| variable_place(modifier.attribute.index()).is_some();
        let earlier = effect.modifiers[..place].iter().filter(|it| is_of_variable(it)).count();
        if is_of_variable(&effect.modifiers[place]) {
            Self::Variable(earlier)
        } else {
            Self::Modifier(place - earlier)
        }
    }

    fn key(self) -> u64 {
        match self {
            Self::Shield => 0,
            Self::Period => 1,
            Self::Modifier(place) => 2 + place as u64,
            Self::Variable(place) => 1 << 31 | place as u64,
            Self::Boost(boost, place) => (1 + boost as u64) << 32 | place as u64,
        }
    }

    fn is_live(self, effect: &EffectDef) -> bool {
        match self {
            Self::Modifier(place) => effect.modifiers[place].is_live,
            Self::Variable(place) => effect.variable_modifiers[place].is_live,
            Self::Boost(boost, place) => effect.boosts[boost].modifiers[place].is_live,
            Self::Shield | Self::Period => false,
        }
    }
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// One of an effect's held amounts, for one stack.
    #[inline]
    pub(crate) fn held(self, effect: &LiveEffect<K, C>, amount: &Magnitude, which: Held) -> Option<f64> {
        if let Magnitude::Number(number) = amount {
            return Some(*number);
        }
        let target = effect.cause.captured.target.as_ref();
        let context = EvalContext { target, ..self.context(&effect.cause, None, effect.stacks) };
        let rng = &mut effect.extras.seed.fork(which.key());
        if !effect.flags.has(EffectFlags::INPUTS) {
            return context.number(amount, rng);
        }
        let def = self.rules.effect(effect.def);
        let inputs = || def.following.inputs.iter().filter(|input| input.is_live == which.is_live(def));
        context.recalling(amount, rng, &|read| {
            inputs().find(|input| input.read == read).map(|input| effect.extras.vars.number(input.var))
        })
    }

    /// One of an effect's held amounts, for all of its stacks.
    #[inline]
    pub(crate) fn stacked(
        self,
        effect: &LiveEffect<K, C>,
        operator: Operator,
        amount: &Magnitude,
        which: Held,
    ) -> Option<f64> {
        let one = self.held(effect, amount, which)?;
        if effect.stacks == 1 || amount.reads().stacks {
            return Some(one);
        }
        let stacks = f64::from(effect.stacks);
        Some(decimal::product(match operator {
            Operator::Set | Operator::AtLeast | Operator::AtMost => one,
            Operator::Compound => libm::pow((1.0 + one).max(0.0), stacks) - 1.0,
            _ => one * stacks,
        }))
    }

    /// Adds to `out` those of an effect's modifiers that `counts` picks and its holder can take.
    #[inline]
    pub(crate) fn gather_modifiers(
        self,
        holder: &Actor<K, C>,
        effect: &LiveEffect<K, C>,
        out: &mut Modifiers<K>,
        mut counts: impl FnMut(&ModifierDef) -> Option<bool>,
    ) -> Option<()> {
        for (place, def) in self.rules.effect(effect.def).modifiers.iter().enumerate() {
            let attribute: K = def.of.variant();
            let field = holder.attributes.schema().field(attribute);
            if field.is_none_or(|field| field.pool().is_some()) || !counts(def)? {
                continue;
            } else if holder.attributes.is_pinned(attribute) {
                // The value waits for the server, and a hit that it would change cannot be predicted.
                def.when.is_none().then_some(())?;
                continue;
            }
            let amount = self.stacked(effect, def.operator, &def.amount, Held::Modifier(place))?;
            let modifier = Modifier::new(attribute, def.operator, Number::from_f64(amount))
                .in_layer(def.layer)
                .with_source(Source::effect(effect.serial.0));
            out.push(def.group.map_or(modifier, |group| modifier.in_group(group)));
        }
        Some(())
    }

    /// Adds to `out` the modifiers that an active effect should hold.
    fn wanted_modifiers(
        self,
        holder: &Actor<K, C>,
        live: &LiveEffect<K, C>,
        out: &mut Modifiers<K>,
    ) -> Option<()> {
        (live.is_active && !live.flags.has(EffectFlags::TIMED_MODIFIER)).then_some(())?;
        self.gather_modifiers(holder, live, out, |def| Some(def.when.is_none()))
    }
}

/// Whether `held`, in the order in which attributes store them, are the `wanted` ones.
fn are_held<K: AttributeType>(wanted: &[Modifier<K>], held: impl Iterator<Item = Modifier<K>>) -> bool {
    let order = |modifier: &Modifier<K>| (modifier.attribute().index(), modifier.layer());
    if wanted.is_sorted_by_key(order) {
        return held.eq(wanted.iter().copied());
    }
    let mut sorted = Modifiers::from_slice(wanted);
    sorted.sort_by_key(order);
    held.eq(sorted)
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Changes an actor's modifiers. However often one operation does so, the actor's pools move
    /// once, from where they stood to where their limits end up.
    #[inline]
    pub(crate) fn change_modifiers<R>(
        &mut self,
        id: ActorId,
        write: impl FnOnce(&mut Attributes<K>) -> R,
    ) -> Option<R> {
        self.touch(id)?;
        let (actor, marks) = (self.state.actors.get_mut(id)?, &mut self.scratch.pool_marks);
        let start = actor.cache.pool_marks;
        if start.is_none() && actor.attributes.schema().pool_count > 0 {
            actor.cache.pool_marks = Some(marks.len() as u32);
            marks.extend(actor.attributes.pool_marks());
        }
        Some(actor.attributes.write(|attributes| {
            let outcome = write(attributes);
            if let Some(start) = start {
                attributes.settle_pools_from(&marks[start as usize..]);
            }
            outcome
        }))
    }

    /// Gives the actor's attributes the content's ranked groups, if they have others.
    #[inline]
    pub(crate) fn update_ranks(&mut self, id: ActorId) -> Option<()> {
        let ranks = &self.rules.ranks;
        (!self.state.actors.get(id)?.attributes.has_ranks(ranks)).then_some(())?;
        self.change_modifiers(id, |attributes| attributes.set_ranks(ranks))
    }

    pub(super) fn add_modifiers(&mut self, id: EffectId) -> Option<()> {
        let (actor, mut wanted) = (self.state.actors.get(id.actor)?, Modifiers::new());
        self.view().wanted_modifiers(actor, actor.effects.get(id.serial)?, &mut wanted)?;
        wanted.first()?;
        let outcome = self.change_modifiers(id.actor, |attributes| match wanted[..] {
            [only] => attributes.add_modifier(only).map(drop),
            _ => attributes.add_modifiers(wanted.iter().copied()),
        })?;
        outcome.map_err(|error| self.fault(id.actor, error)).ok()
    }

    pub(super) fn remove_modifiers(&mut self, id: EffectId, def: EffectIndex, owner: Option<EffectOwner>) {
        let handle = if let Some(EffectOwner::Modifier(handle)) = owner { Some(handle) } else { None };
        if handle.is_some() || !self.rules.effect(def).modifiers.is_empty() {
            self.change_modifiers(id.actor, |attributes| {
                handle.and_then(|handle| attributes.remove_modifier(handle));
                // The game, or a save, may have put others under a timed modifier's source.
                attributes.remove_source(Source::effect(id.serial.0));
            });
        }
    }

    /// Removes, in one pass, the modifiers of the effects with these serials and those with these
    /// handles. Both are sorted.
    pub(crate) fn remove_modifiers_of(&mut self, id: ActorId, serials: &[Serial], handles: &[ModifierId]) {
        let picks = |handle, source: Option<Source>| {
            let serial = source.and_then(Source::as_effect);
            serial.is_some_and(|serial| serials.binary_search(&Serial(serial)).is_ok())
                || handles.binary_search(&handle).is_ok()
        };
        self.change_modifiers(id, |attributes| attributes.batch(|batch| batch.remove_where(&picks)));
    }

    /// Works out again the variables that `effect` modifies.
    #[inline]
    pub(super) fn update_variables(&mut self, holder: ActorId, effect: &EffectDef) {
        for variable in effect.variable_modifiers.iter().filter_map(|def| def.of.variable()) {
            self.update_variable(holder, self.rules.variables.get(variable), None);
        }
    }

    /// Works out its modifiers again. If they come to the same, they keep their place in the order.
    pub(crate) fn update_modifiers(&mut self, id: EffectId) -> Option<()> {
        let effect = self.rules.effect(self.state.effect(id)?.def);
        self.follow_boost(id.actor, effect);
        self.update_variables(id.actor, effect);
        effect.modifiers.first()?;
        let (actor, mut wanted) = (self.state.actors.get(id.actor)?, Modifiers::new());
        self.view().wanted_modifiers(actor, actor.effects.get(id.serial)?, &mut wanted)?;
        let source = Source::effect(id.serial.0);
        if are_held(&wanted, actor.attributes.modifiers_from(source)) {
            return Some(());
        }
        let outcome = self.change_modifiers(id.actor, |attributes| {
            attributes.batch(|batch| {
                batch.remove_source(source);
                batch.add_modifiers(wanted.iter().copied())
            })
        })?;
        outcome.map_err(|error| self.fault(id.actor, error)).ok()
    }

    /// Makes the actor's modifiers those that its effects should hold, in one pass however many.
    #[cold]
    pub(crate) fn update_all_modifiers(&mut self, id: ActorId) -> Option<()> {
        let (actor, mut held) = (self.own(id)?, BTreeMap::<Serial, Modifiers<K>>::new());
        for (_, modifier) in actor.attributes.modifiers() {
            if let Some(serial) = modifier.source().and_then(Source::as_effect) {
                held.entry(Serial(serial)).or_default().push(modifier);
            }
        }
        let mut added = Vec::new();
        for live in actor.effects.iter().filter(|live| live.is_active) {
            let (mut wanted, own) = (Modifiers::new(), held.get(&live.serial).into_iter().flatten().copied());
            if self.view().wanted_modifiers(actor, live, &mut wanted).is_none() || are_held(&wanted, own) {
                held.remove(&live.serial);
            } else {
                added.extend(wanted);
            }
        }
        (!held.is_empty() || !added.is_empty()).then_some(())?;
        let is_outdated = |_, source: Option<Source>| {
            source.and_then(Source::as_effect).is_some_and(|serial| held.contains_key(&Serial(serial)))
        };
        let outcome = self.change_modifiers(id, |attributes| {
            attributes.batch(|batch| {
                batch.remove_where(&is_outdated);
                batch.add_modifiers(added)
            })
        })?;
        outcome.map_err(|error| self.fault(id, error)).ok()
    }

    /// Takes its own modifiers out of what `cause` captured of its holder, or a buff that reads
    /// what it modifies would grow each time.
    pub(super) fn discount_itself(&self, id: EffectId, cause: &mut Cause<K, C>) -> Option<()> {
        let source = cause.captured.source.as_mut().filter(|source| source.actor == id.actor)?;
        self.state.effect(id).filter(|live| self.rules.effect(live.def).can_feed_itself)?;
        let attributes = &self.state.actors.get(id.actor)?.attributes;
        let without =
            attributes.preview(|batch| Ok(batch.remove_source(Source::effect(id.serial.0)))).ok()?;
        for change in without.changes() {
            let value = &mut source.values.as_mut()[change.attribute.index()];
            // What is hidden from a client stays so.
            if value.is_finite() {
                *value = change.after;
            }
        }
        Some(())
    }
}

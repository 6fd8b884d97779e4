//! A hit on its way through the pipeline, from its amount to the target's incoming scales.

use alloc::borrow::Cow;
use core::fmt;

use super::{
    ActorRef, EffectRef,
    book::attribute,
    cause::Cause,
    dice::Dice,
    hit::HitTags,
    ids::{ActorId, EffectId},
    profile::Traits,
    state::{Actor, Role},
    view::{HitScene, Reading, View, is_authority, tidy},
};
use crate::{
    AttributeType, Attributes, EffectContext,
    content::{BehaviourName, HitKind, HitNumber, Scale, Scaling, Step},
    schema::{Number, UnknownName, Values, decimal},
};

/// A hit that a [`Behaviour`](super::Behaviour) may change before it lands.
pub struct Calculation<'a, K: AttributeType, C: EffectContext = ()> {
    view: View<'a, K, C>,
    cause: &'a Cause<K, C>,
    kind: HitKind,
    target: (ActorId, &'a Actor<K, C>),
    source: Option<(ActorId, &'a Actor<K, C>)>,
    /// The source's and the target's values, if conditional modifiers change them.
    adjusted: [Option<Values<K>>; 2],
    /// The tags that `adjusted` took into account.
    adjusted_for: usize,
    /// Those of both sides' effects.
    traits: Traits,
    effect: Option<EffectId>,
    pub(crate) tags: &'a mut HitTags,
    pub(crate) context: Cow<'a, C>,
    pub(crate) numbers: [f64; 6],
    pub(crate) through_shields: f64,
    pub(crate) dice: Dice,
}

/// Attributes to try conditional modifiers on, kept so as to reuse their memory.
pub(crate) type Bench<K> = Option<Attributes<K>>;

impl<'a, K: AttributeType, C: EffectContext> Calculation<'a, K, C> {
    /// Damage or healing.
    #[must_use]
    pub fn kind(&self) -> HitKind {
        self.kind
    }

    /// The amount so far.
    #[must_use]
    pub fn amount(&self) -> K::Value {
        Number::from_f64(self.numbers[HitNumber::Amount as usize])
    }

    /// Replaces the amount. A negative one becomes 0, and NaN is ignored.
    pub fn set_amount(&mut self, amount: K::Value) {
        self.put(amount.to_f64());
    }

    /// Sets the share of the amount, from 0 to 1, that goes past shields. NaN is ignored.
    pub fn set_through_shields(&mut self, share: f64) {
        if !share.is_nan() {
            self.through_shields = share.clamp(0.0, 1.0);
        }
    }

    /// The source's captured value, with the conditional modifiers that count. Without a source, 0.
    #[inline]
    #[must_use]
    pub fn source_value(&self, attribute: K) -> K::Value {
        self.reading().source.map(|values| values.as_ref()[attribute.index()]).unwrap_or_default()
    }

    /// The target's value, with the conditional modifiers that count.
    #[inline]
    #[must_use]
    pub fn target_value(&self, attribute: K) -> K::Value {
        self.reading().target.map(|values| values.as_ref()[attribute.index()]).unwrap_or_default()
    }

    /// The instigator, if there is one and it has not been despawned.
    #[must_use]
    pub fn source(&self) -> Option<ActorRef<'a, K, C>> {
        self.source.map(|(id, actor)| ActorRef::new(self.view, id, actor))
    }

    /// Who takes the hit.
    #[must_use]
    pub fn target(&self) -> ActorRef<'a, K, C> {
        ActorRef::new(self.view, self.target.0, self.target.1)
    }

    /// The effect whose behaviour is being asked, during `outgoing` and `incoming`.
    #[must_use]
    pub fn effect(&self) -> Option<EffectRef<'a, K, C>> {
        EffectRef::find(self.view, self.effect?).ok()
    }

    /// Who and what is behind the hit. For its context, see [`context`](Self::context).
    #[must_use]
    pub fn cause(&self) -> &'a Cause<K, C> {
        self.cause
    }

    /// The game's own data, with what has been written to it so far.
    #[must_use]
    pub fn context(&self) -> &C {
        &self.context
    }

    /// The game's own data. What is written here reaches this hit's events and reactions.
    pub fn context_mut(&mut self) -> &mut C {
        self.context.to_mut()
    }

    /// Whether the hit has `tag`, or one beneath it.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn has_tag(&self, tag: &str) -> Result<bool, UnknownName> {
        Ok(self.view.book.tag_named(tag)?.is_among(self.tags))
    }

    /// Adds a tag to the hit.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn add_tag(&mut self, tag: &str) -> Result<(), UnknownName> {
        add_tags(self.tags, [self.view.book.tag_named(tag)?]);
        Ok(())
    }

    /// The world's next random number, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.dice.roll().unwrap_or(0.0)
    }

    #[inline]
    pub(crate) fn new(
        view: View<'a, K, C>,
        cause: &'a Cause<K, C>,
        kind: HitKind,
        target: (ActorId, &'a Actor<K, C>),
        tags: &'a mut HitTags,
        dice: Dice,
    ) -> Self {
        let source = cause.instigator.and_then(|id| Some((id, view.state.actors.get(id)?)));
        Self {
            traits: source.iter().fold(target.1.notes.traits, |all, (_, actor)| all | actor.notes.traits),
            source,
            adjusted: [None, None],
            adjusted_for: usize::MAX,
            effect: None,
            context: Cow::Borrowed(&cause.context),
            numbers: [0.0; 6],
            through_shields: 0.0,
            view,
            cause,
            kind,
            target,
            tags,
            dice,
        }
    }

    #[inline(always)]
    pub(crate) fn reading(&self) -> Reading<'_, K, C> {
        let plain = self.view.reading(self.cause, Some(self.target.1), 1);
        let [source, target] = self.adjusted.each_ref().map(Option::as_ref);
        let (source, target) = (source.or(plain.source), target.or(plain.target));
        Reading { source, target, context: &self.context, hit: &self.numbers, ..plain }
    }

    #[inline]
    fn scene(&self) -> HitScene<'_> {
        let source = self.source.map(|(_, actor)| &actor.tags);
        HitScene { hit: self.tags, source, target: Some(&self.target.1.tags) }
    }

    #[inline]
    fn put(&mut self, amount: f64) {
        if !amount.is_nan() {
            // The cap keeps the report's parts adding up in the runtime's number type.
            let most = K::Value::from_f64(f64::MAX).to_f64();
            self.numbers[HitNumber::Amount as usize] = amount.clamp(0.0, most) + 0.0;
        }
    }

    /// Brings in the conditional modifiers that count for the hit as it now is.
    #[inline]
    pub(crate) fn adjust(&mut self, bench: &mut Bench<K>) -> Option<()> {
        if self.traits.has(Traits::CONDITIONAL) { self.adjust_sides(bench) } else { Some(()) }
    }

    fn adjust_sides(&mut self, bench: &mut Bench<K>) -> Option<()> {
        if self.adjusted_for == self.tags.len() && !self.traits.has(Traits::TESTS_HITS) {
            return Some(());
        }
        let sides = [self.source.map(|(_, actor)| actor), Some(self.target.1)];
        (self.adjusted, self.adjusted_for) = ([None, None], self.tags.len());
        let mut adjusted = [None, None];
        let reading = self.reading();
        for ((actor, plain), out) in
            sides.into_iter().zip([reading.source, reading.target]).zip(&mut adjusted)
        {
            let Some((actor, &(mut values))) = actor.zip(plain) else { continue };
            let modifiers = self.view.conditional_modifiers(actor, &reading, self.scene())?;
            if modifiers.is_empty() {
                continue;
            }
            let trial = bench.get_or_insert_with(|| actor.attributes.clone());
            trial.clone_from(&actor.attributes);
            trial.add_modifiers(modifiers).ok()?;
            // The source's values were captured earlier, so they take only the difference.
            let pairs = actor.attributes.values().as_ref().iter().zip(trial.values().as_ref());
            for (value, (&without, &with)) in
                values.as_mut().iter_mut().zip(pairs).filter(|(_, (a, b))| a != b)
            {
                let gain = decimal::sum(with.to_f64(), -without.to_f64());
                *value = if *value == without {
                    with
                } else {
                    Number::from_f64(decimal::sum(value.to_f64(), gain))
                };
            }
            *out = Some(values);
        }
        self.adjusted = adjusted;
        Some(())
    }

    /// Runs the outgoing scales, the calculation and the incoming scales.
    #[inline]
    pub(crate) fn run(
        &mut self,
        amount: f64,
        dealer: Option<&BehaviourName>,
        bench: &mut Bench<K>,
    ) -> Option<()> {
        let (book, kind) = (self.view.book, self.kind);
        let combat = book.combat();
        self.put(amount);
        self.numbers[HitNumber::Requested as usize] = self.numbers[HitNumber::Amount as usize];
        if self.source.is_some_and(|(_, actor)| actor.role == Role::Remote) && combat_reads_source(self.view)
        {
            return None;
        }

        self.adjust(bench)?;
        if let Some(source) = &self.cause.captured.source {
            for scale in combat.outgoing.iter().filter(|scale| scale.kind == kind) {
                if source.schema.field(attribute(&scale.attribute)).is_some() {
                    self.scale(scale, self.source_value(attribute(&scale.attribute)))?;
                }
            }
        }
        self.adjust(bench)?;
        self.ask_effects(self.source, bench, |behaviour, hit| behaviour.outgoing(hit))?;

        for step in combat.calculation.iter().filter(|step| step.kind == kind) {
            self.step(step)?;
            self.adjust(bench)?;
        }
        let own = dealer.filter(|&own| Some(own) != combat.behaviour.as_ref());
        for name in combat.behaviour.iter().chain(own) {
            is_authority(self.dice).then(|| book.behaviour(name).calculate(self))?;
            self.adjust(bench)?;
        }

        for scale in combat.incoming.iter().filter(|scale| scale.kind == kind) {
            if self.target.1.attributes.has(attribute(&scale.attribute)) {
                self.scale(scale, self.target_value(attribute(&scale.attribute)))?;
            }
        }
        self.adjust(bench)?;
        self.ask_effects(Some(self.target), bench, |behaviour, hit| behaviour.incoming(hit))?;

        for step in combat.finally.iter().filter(|step| step.kind == kind) {
            self.step(step)?;
            self.adjust(bench)?;
        }
        Some(())
    }

    #[inline]
    fn scale(&mut self, scale: &Scale, value: K::Value) -> Option<()> {
        let mut dice = self.dice;
        let counts =
            scale.when.is_none() || self.reading().admits(scale.when.as_ref(), self.scene(), &mut dice)?;
        self.dice = dice;
        if counts {
            let (amount, value) = (self.numbers[HitNumber::Amount as usize], value.to_f64());
            if value.is_nan() || self.view.state.is_veiled(attribute(&scale.attribute)) {
                return None;
            }
            self.put(tidy(match scale.scaling {
                Scaling::Multiplier => amount * value,
                Scaling::Bonus => amount + amount * value,
                Scaling::Reduction => amount - amount * value,
                Scaling::Plus => amount + value,
                Scaling::Minus => amount - value,
            }));
        }
        Some(())
    }

    fn step(&mut self, step: &Step) -> Option<()> {
        let dice = &mut { self.dice };
        if (step.when.is_none() || self.reading().admits(step.when.as_ref(), self.scene(), dice)?)
            && (step.chance.is_none() || self.reading().passes(step.chance.as_ref(), dice)?)
        {
            if let Some(amount) = &step.amount {
                self.put(self.reading().number(amount, dice)?);
            }
            if let Some(share) = &step.through_shields {
                self.set_through_shields(self.reading().number(share, dice)?);
            }
            for write in &step.writes {
                let value = self.reading().number(&write.value, dice)?;
                self.context.to_mut().__set_number(write.field.index(), value);
            }
            add_tags(self.tags, &step.tags);
        }
        self.dice = *dice;
        Some(())
    }

    #[inline]
    fn ask_effects(
        &mut self,
        holder: Option<(ActorId, &'a Actor<K, C>)>,
        bench: &mut Bench<K>,
        ask: impl Fn(&dyn super::Behaviour<K, C>, &mut Self),
    ) -> Option<()> {
        let Some((actor, holder)) = holder.filter(|_| self.traits.has(Traits::SCRIPTED)) else {
            return Some(());
        };
        let book = self.view.book;
        for effect in holder.effects_that(Traits::SCRIPTED) {
            let behaviour = book.behaviour(book.effect(effect.def).1.behaviour.as_ref()?);
            self.effect = Some(EffectId { actor, serial: effect.serial });
            is_authority(self.dice).then(|| ask(&**behaviour, self))?;
            self.effect = None;
            self.adjust(bench)?;
        }
        Some(())
    }
}

/// Whether a hit may depend on the tags that its source has as it lands, which a client knows only
/// late for an actor that is not its own.
fn combat_reads_source<K: AttributeType, C: EffectContext>(view: View<'_, K, C>) -> bool {
    let combat = view.book.combat();
    let scales = combat.outgoing.iter().chain(&combat.incoming).map(|scale| &scale.when);
    let filters = scales.chain(combat.steps().map(|step| &step.when)).flatten();
    filters
        .map(|filter| &filter.source)
        .any(|source| !(source.all.is_empty() && source.any.is_empty() && source.none.is_empty()))
}

/// Adds each tag that is not there yet.
#[inline]
pub(crate) fn add_tags<'a>(tags: &mut HitTags, more: impl IntoIterator<Item = &'a crate::content::TagName>) {
    for tag in more {
        if !tags.iter().any(|known| known.index() == tag.index()) {
            tags.push(tag.clone());
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Calculation<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hit = f.debug_struct("Calculation");
        hit.field("kind", &self.kind)
            .field("amount", &self.amount())
            .field("tags", &self.tags)
            .finish_non_exhaustive()
    }
}

//! What a behaviour can read and change of a hit.

use alloc::vec::Vec;
use core::fmt;

use super::refs::{ActorRef, EffectRef};
use crate::{
    AttributeType, EffectContext,
    content::{HitKind, HitNumber},
    schema::{Number, UnknownName},
    world::base::Rng,
    world::{
        base::Cause,
        combat::calculation::Calculation,
        defs::{TagSet, Tagged},
    },
};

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
        self.eval_context().source.map(|values| values.as_ref()[attribute.index()]).unwrap_or_default()
    }

    /// The target's value, with the conditional modifiers that count.
    #[inline]
    #[must_use]
    pub fn target_value(&self, attribute: K) -> K::Value {
        self.eval_context().target.map(|values| values.as_ref()[attribute.index()]).unwrap_or_default()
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
        Ok(self.tags.has(self.view.rules.tag(self.view.rules.tag_named(tag)?)))
    }

    /// Adds a tag to the hit.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn add_tag(&mut self, tag: &str) -> Result<(), UnknownName> {
        TagSet::merge(&mut self.tags, self.view.rules.tag_set(self.view.rules.tag_named(tag)?));
        Ok(())
    }

    /// The world's next random number, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.rng.select(|| Some(Rng::GAME), self.cause.instigator);
        self.rng.roll().unwrap_or(0.0)
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Calculation<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tags: Vec<_> = self.tags.iter().map(|tag| self.view.rules.tag(tag)).collect();
        let mut hit = f.debug_struct("Calculation");
        hit.field("kind", &self.kind)
            .field("amount", &self.amount())
            .field("tags", &tags)
            .finish_non_exhaustive()
    }
}

//! A read-only view of a world. Each subject adds the questions that are its own.
//!
//! On a client an answer may be `None`: it depends on chance, or on something hidden from it.

use alloc::boxed::Box;

use super::{
    actor::state::{Actor, Role},
    base::{ActorId, Cause, SourceSnapshot, WorldError},
    binding::Binding,
    state::State,
};
use crate::{
    AttributeType, EffectContext,
    schema::{Number, Values},
};

pub(crate) struct WorldView<'a, K: AttributeType, C: EffectContext> {
    pub rules: &'a Binding<K, C>,
    pub state: &'a State<K, C>,
}

impl<K: AttributeType, C: EffectContext> Clone for WorldView<'_, K, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: AttributeType, C: EffectContext> Copy for WorldView<'_, K, C> {}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    #[inline]
    pub(crate) fn actor(self, id: ActorId) -> Result<&'a Actor<K, C>, WorldError> {
        match self.state.actors.get(id) {
            Some(actor) => Ok(actor),
            None => Err(WorldError::StaleActor(id)),
        }
    }

    /// The actor's values, with NaN for those that are hidden.
    #[inline]
    pub(crate) fn visible_values(self, actor: &Actor<K, C>) -> Values<K> {
        let mut values = *actor.attributes.values();
        self.hide(&mut values);
        values
    }

    #[inline]
    fn hide(self, values: &mut Values<K>) {
        if !self.state.hidden.is_empty() {
            let hidden =
                values.as_mut().iter_mut().zip(&self.state.hidden).filter(|(_, is_hidden)| **is_hidden);
            hidden.for_each(|(value, _)| *value = Number::from_f64(f64::NAN));
        }
    }

    /// What formulas read of an actor. A client does not predict from the values of others.
    #[inline]
    pub(crate) fn values_of(self, actor: &'a Actor<K, C>) -> &'a Values<K> {
        if actor.role == Role::Remote { &self.rules.unknown } else { actor.attributes.values() }
    }

    /// Captures the instigator's present values, if it is still there.
    #[inline]
    pub(crate) fn capture_source(self, cause: &mut Cause<K, C>) {
        if let Some(id) = cause.instigator
            && let Some(actor) = self.state.actors.get(id)
        {
            let (schema, values) = (actor.attributes.schema(), *self.values_of(actor));
            let source =
                cause.captured.source.insert(SourceSnapshot { actor: id, team: actor.team, schema, values });
            self.hide(&mut source.values);
            for &variable in &self.rules.variables.captured {
                let def = self.rules.variables.get(variable);
                let value = if actor.role == Role::Remote { f64::NAN } else { def.value(&actor.vars) };
                cause.captured.notes.set(&def.note, value);
            }
        }
    }

    /// Checks a cause that the game gave, and captures what its formulas will read.
    pub(crate) fn accept(self, cause: &mut Cause<K, C>, needs: &[Box<str>]) -> Result<(), WorldError> {
        if let Some(what) = cause.not_finite() {
            return Err(WorldError::NotFinite(what));
        }
        if let Some(name) = cause.lacks(needs).next() {
            return Err(WorldError::MissingGiven(name.clone()));
        }
        self.capture_source(cause);
        cause.captured.target = None;
        match cause.instigator {
            None => cause.captured.source = None,
            Some(id) if cause.captured.source.as_ref().is_some_and(|source| source.actor == id) => {}
            Some(id) => return Err(WorldError::StaleActor(id)),
        }
        if let Some((caster, granted)) = cause.ability.and_then(|id| self.granted(id).ok()) {
            cause.captured.stats = self.stats(granted.def, Some(granted), Some(caster), cause);
        }
        Ok(())
    }
}

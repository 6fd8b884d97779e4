//! One live effect, to read.

use core::fmt;

use super::actor::ActorRef;
use crate::{
    AttributeType, EffectContext,
    content::Effect,
    schema::{Number, UnknownName},
    world::{
        api::tooltip::Tooltip,
        base::{ActorId, Cause, EffectId, Length, Rng, RolledItem, VarIndex, Wait, WorldError},
        effect::state::LiveEffect,
        script::{
            about::About,
            estimate::{Estimate, Subject},
        },
        view::WorldView,
    },
};

/// One live effect, to read. `Display` writes its name, its stacks and who applied it, or
/// that it is worn.
pub struct EffectRef<'a, K: AttributeType, C: EffectContext = ()> {
    view: WorldView<'a, K, C>,
    holder: ActorId,
    live: &'a LiveEffect<K, C>,
}

copyable!(EffectRef);

impl<'a, K: AttributeType, C: EffectContext> EffectRef<'a, K, C> {
    pub(crate) fn new(view: WorldView<'a, K, C>, holder: ActorId, live: &'a LiveEffect<K, C>) -> Self {
        Self { view, holder, live }
    }

    pub(crate) fn find(view: WorldView<'a, K, C>, id: EffectId) -> Result<Self, WorldError> {
        let inner = EffectId { serial: view.state.aliases.inner(id.serial), ..id };
        view.state
            .effect(inner)
            .map(|live| Self::new(view, id.actor, live))
            .ok_or(WorldError::StaleEffect(id))
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> EffectId {
        EffectId { actor: self.holder, serial: self.view.state.aliases.shown(self.live.serial) }
    }

    /// Its definition's name.
    #[must_use]
    pub fn name(self) -> &'a str {
        &self.view.rules.effect(self.live.def).name
    }

    /// Its definition.
    #[must_use]
    pub fn definition(self) -> &'a Effect {
        self.view.rules.effect_content(self.live.def)
    }

    /// Who and what was behind its latest application.
    #[must_use]
    pub fn cause(self) -> &'a Cause<K, C> {
        &self.live.cause
    }

    /// The item that it is, if it is one.
    #[must_use]
    pub fn item(self) -> Option<RolledItem> {
        self.live.item(self.view.rules)
    }

    /// Its description and its numbers, for all of its stacks.
    #[must_use]
    pub fn tooltip(self) -> Tooltip<'a> {
        let subject = Subject::Effect(self.live.def, Some(self.live));
        Tooltip::new(&Estimate::new(self.view, subject, self.cause().clone(), Some(self.holder)))
    }

    /// How many stacks it has.
    #[must_use]
    pub fn stacks(self) -> u32 {
        self.live.stacks
    }

    /// Whether its `active_while` does not hold, or a stronger aura gives the same effect.
    #[must_use]
    pub fn is_suspended(self) -> bool {
        !self.live.is_active
    }

    /// The wait until its last timer runs out, unless it lasts until it is removed. An effect that
    /// loses one stack at a time starts again then.
    #[must_use]
    pub fn time_left(self) -> Option<Wait> {
        self.live.ends().map(|ends| self.view.state.now(self.holder).until(ends).into())
    }

    /// The duration of its latest application, for drawing a bar.
    #[must_use]
    pub fn duration(self) -> Option<Wait> {
        self.live.expires.map(|expires| Length::new(self.live.duration, expires.clock).into())
    }

    /// The `radius` of its aura, if it has one.
    #[must_use]
    pub fn aura_radius(self) -> Option<f64> {
        let radius = self.view.rules.effect(self.live.def).aura.as_ref()?.radius.as_ref()?;
        let (live, holder) = (self.live, self.view.state.actors.get(self.holder));
        let about = About::effect(
            EffectId { actor: self.holder, serial: live.serial },
            live.def,
            live.cause.instigator,
        );
        let context = self.view.context(&live.cause, holder, live.stacks).about(&about);
        Some(context.number(radius, &mut { Rng::UNKNOWN })?.max(0.0))
    }

    /// The actors in range of its aura, with its holder. A client knows of none.
    pub fn in_range(self) -> impl Iterator<Item = ActorId> + use<'a, K, C> {
        let id = EffectId { actor: self.holder, serial: self.live.serial };
        self.view.state.in_range.of(id).map(|(actor, _)| actor)
    }

    /// What its shield can still absorb, if it has one.
    #[must_use]
    pub fn shield(self) -> Option<K::Value> {
        let left = self.definition().shield.as_ref().map(|_| self.live.extras.vars.number(VarIndex::SHIELD));
        left.filter(|left| !left.is_nan()).map(Number::from_f64)
    }

    /// Its own variables. On a client, one that is hidden is NaN.
    pub fn variables(self) -> impl ExactSizeIterator<Item = (&'a str, f64)> {
        let stored = self.view.rules.effect(self.live.def).variables.iter();
        let declared = self.definition().variables.0.iter().zip(stored);
        declared.map(move |((name, _), (var, _))| (name.as_str(), self.live.extras.vars.number(*var)))
    }

    /// One of its own variables.
    ///
    /// # Errors
    /// If it does not declare it.
    pub fn variable(self, name: &str) -> Result<f64, UnknownName> {
        Ok(self.live.extras.vars.number(self.var_named(name)?))
    }

    pub(crate) fn var_named(self, name: &str) -> Result<VarIndex, UnknownName> {
        let names = || self.variables().map(|(name, _)| name);
        let place = names().position(|known| known == name);
        place
            .map(|place| self.view.rules.effect(self.live.def).variables[place].0)
            .ok_or_else(|| UnknownName::new("effect variable", name, names()))
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Display for EffectRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if self.stacks() > 1 {
            write!(f, " ×{}", self.stacks())?;
        }
        if self.view.rules.item(self.live.def).is_some() {
            return f.write_str(" (worn)");
        }
        let Some(id) = self.cause().instigator else { return Ok(()) };
        match self.view.state.actors.get(id) {
            Some(actor) => write!(f, " by {}", ActorRef::new(self.view, id, actor)),
            None => write!(f, " by {id}"),
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for EffectRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut effect = f.debug_struct("Effect");
        effect.field("name", &self.name()).field("stacks", &self.stacks());
        effect.field("time_left", &self.time_left()).finish_non_exhaustive()
    }
}

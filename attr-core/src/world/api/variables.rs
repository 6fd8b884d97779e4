//! Variables, owners, signals and formulas of the game's own.

use super::{rules::Rules, world::World};
use crate::{
    AttributeType, EffectContext,
    content::{ContentError, Formula},
    world::base::{ActorId, Cause, EffectId, Rng, VarValue, VariableIndex, WorldError},
};

fn finite(number: f64, what: &'static str) -> Result<f64, WorldError> {
    if number.is_finite() { Ok(number + 0.0) } else { Err(WorldError::NotFinite(what)) }
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Writes the base of one of the content's `[variables]`, clamped to its range. Read it with
    /// [`ActorRef::variable`](crate::world::ActorRef::variable).
    ///
    /// # Errors
    /// If the id is stale, the content does not declare the variable, or the number is not finite.
    pub fn set_variable(&mut self, actor: ActorId, name: &str, number: f64) -> Result<(), WorldError> {
        self.view().actor(actor)?;
        let variable = VariableIndex(self.rules.bound.variables.names.require(name)?);
        let number = finite(number, "variable")?;
        self.operate(|engine| {
            engine.update_variable(actor, engine.rules.variables.get(variable), Some(number))
        });
        Ok(())
    }

    /// Writes one of an effect's own variables. Read it with
    /// [`EffectRef::variable`](crate::world::EffectRef::variable).
    ///
    /// # Errors
    /// If the effect has ended or does not declare the variable, or the number is not finite.
    pub fn set_effect_variable(
        &mut self,
        effect: EffectId,
        name: &str,
        number: f64,
    ) -> Result<(), WorldError> {
        let (var, number) = (self.effect(effect)?.var_named(name)?, finite(number, "variable")?);
        self.operate(|engine| {
            engine.touch_effect(effect).map(|live| live.extras.vars.set(var, VarValue::Number(number)))
        });
        Ok(())
    }

    /// Makes an actor the summon of `owner`, or of nobody. Content reaches the two as `owner` and as
    /// `each.of = "summons"`.
    ///
    /// # Errors
    /// If an id is stale.
    #[doc(alias = "summon", alias = "pet")]
    pub fn set_owner(&mut self, actor: ActorId, owner: Option<ActorId>) -> Result<(), WorldError> {
        owner.into_iter().chain([actor]).try_for_each(|id| self.view().actor(id).map(drop))?;
        self.operate(|engine| {
            let var = engine.rules.variables.owner;
            let vars = &mut engine.touch(actor)?.vars;
            match owner {
                Some(owner) => vars.set(var, VarValue::Actor(owner)),
                None => vars.remove(var),
            }
            engine.note_live_readers(actor)
        });
        Ok(())
    }

    /// Sets off the actor's reactions `on` "signal", for something that only the game knows of, such as a
    /// jump. A signal is named by a tag. Its reactions read `amount` as `signal.amount`, and the instigator
    /// of `cause` is their other side.
    ///
    /// # Errors
    /// If an id is stale, the content does not declare the tag, or a number is not finite.
    pub fn signal(
        &mut self,
        actor: ActorId,
        tag: &str,
        amount: f64,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<(), WorldError> {
        self.view().actor(actor)?;
        let (tag, amount) = (self.rules.bound.tag_named(tag)?, finite(amount, "amount")?);
        let mut cause = cause.into();
        self.operate(|engine| {
            engine.with_cause(&mut cause, None, |engine, cause| _ = engine.signal(actor, tag, amount, cause))
        })
    }

    /// Works out a formula as things stand. On a client it is NaN if it reads something hidden.
    ///
    /// One that [`Rules::formula`] did not give for the present content is compiled first, at each call.
    ///
    /// # Errors
    /// If an id is stale, or the formula has a mistake.
    pub fn evaluate(
        &self,
        formula: &Formula,
        source: ActorId,
        target: Option<ActorId>,
    ) -> Result<f64, WorldError> {
        let (view, mut cause) = (self.view(), Cause::by(source));
        if !view.rules.linked.has_compiled(formula) {
            return self.evaluate(&self.rules.formula(formula.text())?, source, target);
        }
        view.accept(&mut cause, &[])?;
        let context = view.context(&cause, target.map(|id| view.actor(id)).transpose()?, 1);
        Ok(context.formula(formula, &mut { Rng::UNKNOWN }).unwrap_or(f64::NAN))
    }
}

impl<K: AttributeType, C: EffectContext> Rules<K, C> {
    /// Compiles a formula of the game's own, such as an AI's `target.time_left(burn) < 1`, for
    /// [`World::evaluate`]. It can read what an ability's formulas can of actors, but cannot call `random`.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn formula(&self, text: &str) -> Result<Formula, ContentError> {
        self.bound.linked.formula(&self.bound.vocabulary, text)
    }
}

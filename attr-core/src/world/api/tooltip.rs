//! Descriptions with their numbers filled in.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::world::World;
use crate::{
    AttributeType, EffectContext,
    content::template::{self, Piece},
    world::{
        base::{AbilityIndex, ActorId, Cause, RolledItem, WorldError},
        effect::equipment::give_rolls,
        script::estimate::{Estimate, Subject},
        view::WorldView,
    },
};

/// The numbers of an ability, an effect or an item, as things stood when it was made. `Display` writes
/// the `description` with its placeholders filled in.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "description", alias = "localization")]
pub struct Tooltip<'a> {
    description: &'a str,
    values: Vec<TooltipValue>,
}

/// The number behind one placeholder. On a client, one that depends on a hidden value is NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TooltipValue {
    /// What stands between the braces, such as `damage` or `burn.duration`.
    pub name: String,
    /// The number, or the low end of its range if it calls `random`.
    pub min: f64,
    /// The same number, or the high end.
    pub max: f64,
}

impl<'a> Tooltip<'a> {
    pub(super) fn new<K: AttributeType, C: EffectContext>(estimate: &Estimate<'a, K, C>) -> Self {
        let values = estimate.ranges().into_iter().map(|(name, [min, max])| TooltipValue { name, min, max });
        Self { description: estimate.description(), values: values.collect() }
    }

    /// Every number that a description could show, whether or not this one does.
    #[must_use]
    pub fn values(&self) -> &[TooltipValue] {
        &self.values
    }

    /// The number called `name`.
    #[must_use]
    pub fn value(&self, name: &str) -> Option<&TooltipValue> {
        self.values.iter().find(|value| value.name == name)
    }

    /// Fills in other text, such as a translation. An unknown placeholder is left as it is.
    pub fn fill(&self, text: &str) -> impl fmt::Display {
        let find = |placeholder| {
            let (name, format) = template::parse(placeholder)?;
            Some((self.value(name)?, format?))
        };
        fmt::from_fn(move |f| {
            template::pieces(text).try_for_each(|piece| match piece {
                Piece::Placeholder(placeholder) if let Some((value, format)) = find(placeholder) => {
                    format.write(f, value.min, value.max)
                }
                Piece::Text(text) | Piece::Placeholder(text) => f.write_str(text),
            })
        })
    }
}

impl fmt::Display for Tooltip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fill(self.description).fmt(f)
    }
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// Checks and captures the cause of a tooltip, and returns its first target.
    fn accept_for_tooltip(self, cause: &mut Cause<K, C>) -> Result<Option<ActorId>, WorldError> {
        self.accept(cause, &[])?;
        cause.targets.first().map(|&target| self.actor(target).map(|_| target)).transpose()
    }
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// The tooltip of an ability that need not be granted, as in a shop or a skill tree. The cause gives
    /// its caster, its level and its target. For one that is granted, see
    /// [`AbilityRef::tooltip`](crate::world::AbilityRef::tooltip).
    ///
    /// # Errors
    /// If the name is unknown, or an id is stale.
    pub fn ability_tooltip(
        &self,
        name: &str,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<Tooltip<'_>, WorldError> {
        let (view, mut cause) = (self.view(), cause.into());
        let def = AbilityIndex(view.rules.abilities.require(name)?);
        let target = view.accept_for_tooltip(&mut cause)?;
        let caster = cause.instigator.and_then(|id| view.state.actors.get(id));
        cause.captured.stats = view.stats(def, None, caster, &cause);
        Ok(Tooltip::new(&Estimate::new(view, Subject::Ability(def), cause, target)))
    }

    /// The tooltip of one stack of an effect that need not be applied. The cause's first target stands
    /// for its holder. For a live one, see [`EffectRef::tooltip`](crate::world::EffectRef::tooltip).
    ///
    /// # Errors
    /// If the name is unknown, or an id is stale.
    pub fn effect_tooltip(
        &self,
        name: &str,
        cause: impl Into<Cause<K, C>>,
    ) -> Result<Tooltip<'_>, WorldError> {
        let (view, mut cause) = (self.view(), cause.into());
        let subject = Subject::Effect(view.rules.effect_named(name)?, None);
        let holder = view.accept_for_tooltip(&mut cause)?;
        Ok(Tooltip::new(&Estimate::new(view, subject, cause, holder)))
    }

    /// The tooltip of an item, with its level and rolls, as it would be on `wearer`.
    ///
    /// # Errors
    /// If the item is unknown or has a roll that is not finite, or the id is stale.
    pub fn item_tooltip(
        &self,
        item: &RolledItem,
        wearer: Option<ActorId>,
    ) -> Result<Tooltip<'_>, WorldError> {
        let view = self.view();
        let (def, definition) = view.rules.item_named(&item.name)?;
        let mut cause = Cause { instigator: wearer, level: item.level, ..Cause::new() };
        give_rolls(&mut cause, definition, |name| item.rolls.get(name).copied());
        view.accept(&mut cause, &[])?;
        Ok(Tooltip::new(&Estimate::new(view, Subject::Effect(def, None), cause, wearer)))
    }
}

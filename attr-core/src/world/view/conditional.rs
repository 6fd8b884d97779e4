//! Conditions on hits, and the modifiers that count only under them.

use smallvec::SmallVec;

use super::{Held, Reading, View};
use crate::{
    AttributeType, EffectContext,
    attributes::{Group, Modifier, Source},
    content::{EffectModifier, HitFilter, Requirement, TagName},
    schema::Number,
    world::{
        book::attribute,
        dice::Dice,
        profile::Traits,
        state::{Actor, LiveEffect, TagCounts},
    },
};

/// The tags of a hit and of its two sides.
#[derive(Clone, Copy)]
pub(crate) struct HitScene<'a> {
    pub hit: &'a [TagName],
    pub source: Option<&'a TagCounts>,
    pub target: Option<&'a TagCounts>,
}

pub(crate) type Modifiers<K> = SmallVec<[Modifier<K>; 4]>;

impl<K: AttributeType, C: EffectContext> Reading<'_, K, C> {
    #[inline]
    pub(crate) fn hit_meets(
        &self,
        requirement: &Requirement,
        tags: &[TagName],
        dice: &mut Dice,
    ) -> Option<bool> {
        Some(requirement.tags_hold(|tag| tag.is_among(tags)) && self.test(requirement, dice)?)
    }

    #[inline]
    pub(crate) fn admits(
        &self,
        filter: Option<&HitFilter>,
        scene: HitScene<'_>,
        dice: &mut Dice,
    ) -> Option<bool> {
        let Some(filter) = filter else { return Some(true) };
        Some(
            self.hit_meets(&filter.hit, scene.hit, dice)?
                && self.holds(&filter.source, scene.source, dice)?
                && self.holds(&filter.target, scene.target, dice)?,
        )
    }
}

impl<K: AttributeType, C: EffectContext> View<'_, K, C> {
    /// Adds to `out` those of an effect's modifiers that `counts` picks and its holder can take.
    #[inline]
    pub(crate) fn gather_modifiers(
        self,
        holder: &Actor<K, C>,
        effect: &LiveEffect<K, C>,
        out: &mut Modifiers<K>,
        mut counts: impl FnMut(&EffectModifier) -> Option<bool>,
    ) -> Option<()> {
        for (place, def) in self.book.effect(effect.def).1.modifiers.iter().enumerate() {
            let attribute: K = attribute(&def.attribute);
            let field = holder.attributes.schema().field(attribute);
            if field.is_none_or(|field| field.pool().is_some()) || !counts(def)? {
                continue;
            } else if holder.attributes.is_pinned(attribute) {
                // The value waits for the server, and a hit that it would change cannot be told.
                def.when.is_none().then_some(())?;
                continue;
            }
            let amount = self.stacked(effect, def.operator, &def.amount, Held::Modifier(place))?;
            let modifier = Modifier::new(attribute, def.operator, Number::from_f64(amount))
                .in_layer(def.layer)
                .with_source(Source::effect(effect.serial.0));
            out.push(
                def.group
                    .as_ref()
                    .map_or(modifier, |name| modifier.in_group(Group::content(name.index() as u16))),
            );
        }
        Some(())
    }

    /// The actor's conditional modifiers that count during this hit.
    pub(crate) fn conditional_modifiers(
        self,
        actor: &Actor<K, C>,
        reading: &Reading<'_, K, C>,
        scene: HitScene<'_>,
    ) -> Option<Modifiers<K>> {
        let mut modifiers = Modifiers::new();
        for effect in actor.effects_that(Traits::CONDITIONAL) {
            let reading = Reading { cause: &effect.cause, stacks: effect.stacks, ..*reading };
            self.gather_modifiers(actor, effect, &mut modifiers, |def| {
                Some(def.when.is_some() && reading.admits(def.when.as_ref(), scene, &mut { Dice::UNKNOWN })?)
            })?;
        }
        Some(modifiers)
    }
}

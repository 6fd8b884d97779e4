//! The stats of an ability, with their modifiers and boosts.

use smallvec::SmallVec;

use super::{Held, View};
use crate::{
    AttributeType, EffectContext,
    attributes::{Group, Source, Term, value_of},
    content::Boost,
    world::{
        cause::{Cause, Stats},
        dice::Dice,
        ids::{AbilityId, AbilityIndex, StatIndex},
        profile::Traits,
        state::{Actor, Granted, LiveEffect},
    },
};

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    /// The boosts on `caster` that reach this ability, each with its effect and its place there.
    #[inline]
    pub(crate) fn boosts(
        self,
        def: AbilityIndex,
        granted: Option<&Granted<K, C>>,
        caster: &'a Actor<K, C>,
    ) -> impl Iterator<Item = (&'a LiveEffect<K, C>, usize, &'a Boost)> + use<'a, K, C> {
        let (book, serial) = (self.book, granted.map(|granted| granted.serial));
        let (name, ability) = book.ability(def);
        let is_meant = move |only: AbilityId| Some(only.serial) == serial;
        let effects = caster.effects_that(Traits::BOOSTS);
        effects.filter(move |effect| effect.cause.boosting.is_none_or(is_meant)).flat_map(move |effect| {
            let boosts = book.effect(effect.def).1.boosts.iter().enumerate();
            let reaching = boosts.filter(move |(_, boost)| boost.abilities.picks(name, &ability.tags));
            reaching.map(move |(place, boost)| (effect, place, boost))
        })
    }

    /// Every stat that the ability declares. `cause` must hold the level and the caster's values.
    #[inline]
    pub(crate) fn stats(
        self,
        def: AbilityIndex,
        granted: Option<&Granted<K, C>>,
        caster: Option<&'a Actor<K, C>>,
        cause: &Cause<K, C>,
    ) -> Stats {
        let mut stats = Stats::new();
        for (name, magnitude) in self.book.ability(def).1.stats.iter() {
            let (stat, mut terms) = (StatIndex::of(name), SmallVec::<[Term; 8]>::new());
            let base = granted
                .and_then(|granted| granted.base(stat))
                .or_else(|| self.reading(cause, caster, 1).number(magnitude, &mut { Dice::UNKNOWN }));
            let value = base.and_then(|base| {
                self.each_term(stat, def, granted, caster, |term, _| terms.push(term))?;
                Some(if terms.is_empty() { base } else { value_of(base, &terms) })
            });
            stats.push((stat, value.unwrap_or(f64::NAN)));
        }
        stats
    }

    /// Shows each of a stat's modifiers with its source: the game's, and then those of boosts.
    #[inline]
    pub(crate) fn each_term(
        self,
        stat: StatIndex,
        def: AbilityIndex,
        granted: Option<&Granted<K, C>>,
        caster: Option<&'a Actor<K, C>>,
        mut show: impl FnMut(Term, Option<Source>),
    ) -> Option<()> {
        let own = granted.iter().flat_map(|granted| &granted.modifiers).filter(|own| own.stat == stat);
        own.for_each(|own| show(own.term, own.source));
        for (effect, place, boost) in caster.into_iter().flat_map(|caster| self.boosts(def, granted, caster))
        {
            for (line, def) in
                boost.modifiers.iter().enumerate().filter(|(_, def)| StatIndex::of(&def.stat) == stat)
            {
                let term = Term {
                    operator: def.operator,
                    amount: self.stacked(effect, def.operator, &def.amount, Held::Boost(place, line))?,
                    layer: def.layer,
                    group: def.group.as_ref().map(|name| Group::content(name.index() as u16)),
                };
                show(term, Some(Source::effect(effect.serial.0)));
            }
        }
        Some(())
    }

    /// Makes `cause` that of a cast of `granted`, as things stand now.
    #[inline]
    pub(crate) fn sign(
        self,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &Granted<K, C>,
        cause: &mut Cause<K, C>,
    ) {
        (cause.instigator, cause.ability, cause.level) = (Some(id.actor), Some(id), granted.level);
        self.capture_source(cause);
        cause.captured.stats = self.stats(granted.def, Some(granted), Some(caster), cause);
    }
}

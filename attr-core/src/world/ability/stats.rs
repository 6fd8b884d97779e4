//! The stats of an ability, with their modifiers and boosts.

use smallvec::SmallVec;

use super::state::GrantedAbility;
use crate::{
    AttributeType, EffectContext,
    attributes::{Source, Term, value_of},
    world::{
        actor::state::Actor,
        base::{AbilityId, AbilityIndex, Cause, Rng, StatIndex, Stats},
        defs::{BoostDef, EffectFlags},
        effect::{modifiers::Held, state::LiveEffect},
        script::eval::EvalContext,
        view::WorldView,
    },
};

type CasterAndAbility<'a, K, C> = (&'a Actor<K, C>, &'a GrantedAbility<K, C>);

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The boosts on `caster` that reach this ability, each with its effect and its place there.
    #[inline]
    pub(crate) fn boosts(
        self,
        def: AbilityIndex,
        granted: Option<&GrantedAbility<K, C>>,
        caster: &'a Actor<K, C>,
    ) -> impl Iterator<Item = (&'a LiveEffect<K, C>, usize, &'a BoostDef)> + use<'a, K, C> {
        let (rules, serial) = (self.rules, granted.map(|granted| granted.serial));
        let ability = rules.ability(def);
        let is_meant = move |only: AbilityId| Some(only.serial) == serial;
        let effects = caster.effects.with(EffectFlags::BOOSTS);
        effects.filter(move |effect| effect.cause.boosting.is_none_or(is_meant)).flat_map(move |effect| {
            let boosts = rules.effect(effect.def).boosts.iter().enumerate();
            let reaching = boosts.filter(move |(_, boost)| boost.abilities.picks(def, &ability.tags));
            reaching.map(move |(place, boost)| (effect, place, boost))
        })
    }

    /// Every stat that the ability declares. `cause` must hold the level and the caster's values.
    pub(crate) fn stats(
        self,
        def: AbilityIndex,
        granted: Option<&GrantedAbility<K, C>>,
        caster: Option<&'a Actor<K, C>>,
        cause: &Cause<K, C>,
    ) -> Stats {
        self.stats_in(def, granted, caster, &self.context(cause, caster, 1))
    }

    /// As [`stats`](Self::stats), with formulas that read `context`.
    pub(crate) fn stats_in(
        self,
        def: AbilityIndex,
        granted: Option<&GrantedAbility<K, C>>,
        caster: Option<&'a Actor<K, C>>,
        context: &EvalContext<'_, K, C>,
    ) -> Stats {
        let mut stats = Stats::new();
        for &(stat, ref magnitude) in &self.rules.ability(def).stats {
            let mut terms = SmallVec::<[Term; 8]>::new();
            let base = granted
                .and_then(|granted| granted.base(stat))
                .or_else(|| context.number(magnitude, &mut { Rng::UNKNOWN }));
            let value = base.and_then(|base| {
                self.each_term(stat, def, granted, caster, |term, _| terms.push(term))?;
                Some(if terms.is_empty() { base } else { value_of(base, &terms, &self.rules.ranks) })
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
        granted: Option<&GrantedAbility<K, C>>,
        caster: Option<&'a Actor<K, C>>,
        mut show: impl FnMut(Term, Option<Source>),
    ) -> Option<()> {
        let own = granted.iter().flat_map(|granted| &granted.modifiers).filter(|own| own.stat == stat);
        own.for_each(|own| show(own.term, own.source));
        for (effect, place, boost) in caster.into_iter().flat_map(|caster| self.boosts(def, granted, caster))
        {
            for (line, def) in boost.modifiers.iter().enumerate().filter(|(_, def)| def.of == stat) {
                let term = Term {
                    operator: def.operator,
                    amount: self.stacked(effect, def.operator, &def.amount, Held::Boost(place, line))?,
                    layer: def.layer,
                    group: def.group,
                };
                show(term, Some(Source::effect(effect.serial.0)));
            }
        }
        Some(())
    }

    /// Overwrites `cause` with that of the ability's cast in progress.
    pub(crate) fn copy_cast_cause(
        self,
        id: AbilityId,
        cause: &mut Cause<K, C>,
    ) -> Option<CasterAndAbility<'a, K, C>> {
        let (caster, granted) = self.granted(id).ok()?;
        cause.copy_from(&granted.cast.as_ref()?.cause);
        Some((caster, granted))
    }

    /// Makes `cause` that of a cast of `granted`, as things stand now.
    #[inline]
    pub(crate) fn capture_cast(
        self,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &GrantedAbility<K, C>,
        cause: &mut Cause<K, C>,
    ) {
        (cause.instigator, cause.ability, cause.level) = (Some(id.actor), Some(id), granted.level);
        self.capture_source(cause);
        if self.rules.ability(granted.def).stats.is_empty() {
            cause.captured.stats.clear();
        } else {
            cause.captured.stats = self.stats(granted.def, Some(granted), Some(caster), cause);
        }
    }
}

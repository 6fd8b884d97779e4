//! Making a hit's report, and the names that reports share.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{damage::HitRequest, resolve::ResolvedHit};
use crate::{
    AttributeType, EffectContext,
    schema::Number,
    world::{
        base::{HitDetails, HitOutcome, HitReport, SharedDetails, Topic},
        defs::{Defs, TagSet},
        engine::Engine,
        script::actions::{ActionScope, Dealer},
    },
};

/// When the cache holds this many, it starts afresh.
const MAX_CACHED: usize = 4096;

/// The details of earlier hits, by dealer and tags. It goes by index, so a reload must replace it.
pub(crate) struct DetailCache<K: AttributeType>(HashMap<Box<[u32]>, Arc<SharedDetails<K>>>);

impl<K: AttributeType> Default for DetailCache<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: AttributeType> DetailCache<K> {
    fn get(&mut self, defs: &Defs, dealer: Dealer<'_>, tags: &TagSet) -> Arc<SharedDetails<K>> {
        let names = [dealer.ability.map(|name| &name.0), dealer.effect.map(|name| &name.0)];
        let places = names.into_iter().map(|name| name.map_or(u32::MAX, |name| name.index() as u32));
        let key: SmallVec<[u32; 8]> = places.chain(tags.iter().map(|tag| tag.0)).collect();
        if let Some(details) = self.0.get(&key[..]) {
            return Arc::clone(details);
        } else if self.0.len() >= MAX_CACHED {
            self.0.clear();
        }
        let details = Arc::new(details(defs, dealer, tags));
        self.0.insert(key[..].into(), Arc::clone(&details));
        details
    }
}

fn details<K: AttributeType>(defs: &Defs, dealer: Dealer<'_>, tags: &TagSet) -> SharedDetails<K> {
    SharedDetails {
        tags: tags.iter().map(|tag| defs.tag(tag).clone()).collect(),
        ability: dealer.ability.cloned(),
        effect: dealer.effect.cloned(),
        parts: Vec::new(),
    }
}

/// What a [`HitReport`] has beyond its request.
pub(crate) struct HitResult<K: AttributeType> {
    outcome: HitOutcome,
    amounts: [K::Value; 5],
    /// Unless it has no more than two tags to tell of, or nobody will read its report.
    details: Option<Arc<SharedDetails<K>>>,
}

impl<K: AttributeType> HitRequest<'_, K> {
    #[inline(always)]
    pub(crate) fn report(&self, defs: &Defs, result: &HitResult<K>) -> HitReport<K> {
        let HitResult { outcome, amounts: [requested, mitigated, absorbed, dealt, overkill], .. } = *result;
        let (kind, pool, name) = (self.kind, self.pool, |tag| defs.tag(tag).clone());
        let details = match (&result.details, self.tags.as_slice()) {
            (Some(details), _) => HitDetails::Shared(Arc::clone(details)),
            (None, &[only]) => HitDetails::OneTag([name(only)]),
            (None, &[first, second]) => HitDetails::TwoTags([name(first), name(second)]),
            (None, _) => HitDetails::None,
        };
        HitReport { kind, pool, outcome, requested, mitigated, absorbed, dealt, overkill, details }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline(always)]
    pub(super) fn hit_result(
        &mut self,
        request: &HitRequest<'_, K>,
        hit: &ResolvedHit<K, C>,
        scope: &ActionScope<'_, K, C>,
    ) -> HitResult<K> {
        let (narrow, [_, requested, mitigated, absorbed, dealt, overkill]) =
            (K::Value::from_f64, hit.numbers);
        let amounts =
            [narrow(requested), narrow(mitigated), narrow(absorbed), narrow(dealt), narrow(overkill)];
        let is_plain = request.tags.len() <= 2
            && hit.parts.is_empty()
            && (scope.dealer.ability.is_none() && scope.dealer.effect.is_none())
            && scope.cause.ability.is_none();
        let is_read =
            || request.returns_report || self.is_recorded(Topic::Hits) || self.rules.combat.has_behaviours;
        let details = (!is_plain && is_read()).then(|| self.hit_details(&request.tags, hit, scope));
        HitResult { outcome: hit.outcome, amounts, details }
    }

    #[inline(never)]
    fn hit_details(
        &mut self,
        tags: &TagSet,
        hit: &ResolvedHit<K, C>,
        scope: &ActionScope<'_, K, C>,
    ) -> Arc<SharedDetails<K>> {
        let dealer = self.dealer(scope);
        if hit.parts.is_empty() {
            self.scratch.hit_details.get(self.rules, dealer, tags)
        } else {
            Arc::new(SharedDetails { parts: hit.parts.clone(), ..details(self.rules, dealer, tags) })
        }
    }
}

impl<'a, K: AttributeType, C: EffectContext> Engine<'a, K, C> {
    /// The scope's dealer. If no ability runs the actions, it has the one that led to them.
    pub(crate) fn dealer<'s>(&self, scope: &ActionScope<'s, K, C>) -> Dealer<'s>
    where
        'a: 's,
    {
        let rules = self.rules;
        let earlier = || Some(&rules.ability(self.view().granted(scope.cause.ability?).ok()?.1.def).name);
        Dealer { ability: scope.dealer.ability.or_else(earlier), ..scope.dealer }
    }
}

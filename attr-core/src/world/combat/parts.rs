//! Hits that have several types of damage, as written or through conversion.

use alloc::{borrow::Cow, vec::Vec};
use core::mem;

use super::{calculation::Calculation, resolve::ResolvedHit};
use crate::{
    AttributeType, Attributes, EffectContext,
    content::{HitKind, HitNumber, Magnitude},
    schema::{Number, decimal},
    world::{
        base::{BehaviourIndex, EffectId, HitOutcome, HitPart, TagIndex},
        defs::{ConversionDef, Defs, EffectFlags, TagSet, Tagged},
        effect::state::LiveEffect,
        script::actions::ActionScope,
    },
};

/// One type of damage, before the pipeline.
pub(super) struct Part {
    tag: TagIndex,
    /// The tag that it was converted from.
    former: Option<TagIndex>,
    /// Its own tag, and those that the whole hit has.
    tags: TagSet,
    amount: f64,
}

impl Part {
    fn new(defs: &Defs, tag: TagIndex, others: impl Iterator<Item = TagIndex>) -> Self {
        let mut tags = defs.tag_set(tag).clone();
        others.for_each(|other| tags.extend(defs.tag_set(other)));
        Self { tag, former: None, tags, amount: 0.0 }
    }
}

/// The tags of a whole hit: each part's own, and then the rest.
fn tags_of<'p>(defs: &Defs, parts: impl Iterator<Item = (&'p Part, &'p TagSet)> + Clone) -> TagSet {
    let mut all = TagSet::EMPTY.clone();
    parts.clone().for_each(|(part, _)| all.extend(defs.tag_set(part.tag)));
    parts.for_each(|(_, tags)| all.extend(tags));
    all
}

/// What one conversion takes of a part.
struct Share<'d> {
    def: &'d ConversionDef,
    /// The part's tag that is, or is beneath, the conversion's `from`.
    from: TagIndex,
    share: f64,
}

impl<K: AttributeType, C> ResolvedHit<K, C> {
    /// Lists a part for the report, which has one entry for each tag.
    pub(super) fn add_part(&mut self, defs: &Defs, part: &Part, amount: f64) {
        let (tag, zero) = (defs.tag(part.tag), K::Value::default());
        let entry = match self.parts.iter().position(|known| known.tag == *tag) {
            Some(place) => &mut self.parts[place],
            None => self.parts.push_mut(HitPart { tag: tag.clone(), requested: zero, amount: zero }),
        };
        entry.requested = Number::from_f64(decimal::sum(entry.requested.to_f64(), part.amount));
        entry.amount = Number::from_f64(decimal::sum(entry.amount.to_f64(), amount));
    }
}

impl<'a, K: AttributeType, C: EffectContext> Calculation<'a, K, C> {
    /// Works out each part that an action lists, with its own tag, and returns their sum.
    #[inline(never)]
    pub(super) fn split(
        &mut self,
        written: &[(TagIndex, Magnitude)],
        scope: &ActionScope<'_, K, C>,
        parts: &mut Vec<Part>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<f64> {
        let common = TagSet::clone(&self.tags);
        for (tag, amount) in written {
            let part = Part::new(self.view.rules, *tag, common.iter());
            self.retag(part.tags.clone(), None, scratch)?;
            parts.push(Part { amount: self.amount_of(amount, scope)?.max(0.0), ..part });
        }
        self.unite(parts, scratch)?;
        Some(parts.iter().map(|part| part.amount).fold(0.0, decimal::sum))
    }

    fn unite(&mut self, parts: &[Part], scratch: &mut Option<Attributes<K>>) -> Option<()> {
        self.retag(tags_of(self.view.rules, parts.iter().map(|part| (part, &part.tags))), None, scratch)
    }

    /// Applies every conversion at once, so nothing is converted twice. A hit with no `parts` gets
    /// some only if a conversion takes something of it.
    #[inline(never)]
    pub(super) fn convert(
        &mut self,
        parts: &mut Vec<Part>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<()> {
        if parts.is_empty() {
            let shares = self.shares()?;
            let Some(first) = shares.first() else { return Some(()) };
            let whole = Part::new(self.view.rules, first.from, self.tags.iter());
            let amount = self.numbers[HitNumber::Amount as usize];
            divide(self.view.rules, Part { amount, ..whole }, &shares, parts);
        } else {
            for part in mem::take(parts) {
                self.retag(part.tags.clone(), None, scratch)?;
                divide(self.view.rules, part, &self.shares()?, parts);
            }
        }
        self.unite(parts, scratch)
    }

    /// What combat's conversions, and then those of the source's effects, take of the present tags.
    fn shares(&mut self) -> Option<Vec<Share<'a>>> {
        let (rules, source, mut shares) = (self.view.rules, self.source, Vec::<Share<'a>>::new());
        let effects = source.into_iter().flat_map(|(_, actor)| actor.effects.with(EffectFlags::CONVERTS));
        let own =
            effects.flat_map(|live| rules.effect(live.def).convert.iter().map(move |def| (def, Some(live))));
        for (def, live) in rules.combat.convert.iter().map(|def| (def, None)).chain(own) {
            if !self.tags.has(&def.from) {
                continue;
            }
            let from = self.tags.iter().find(|tag| def.from.covers(tag.get()))?;
            let share = if def.extra || !def.to.covers(from.get()) { self.share(def, live)? } else { 0.0 };
            let is_alike = |known: &&mut Share<'_>| {
                (&known.def.from, &known.def.to, known.def.extra) == (&def.from, &def.to, def.extra)
            };
            match shares.iter_mut().find(is_alike) {
                Some(known) => known.share = decimal::sum(known.share, share),
                None => shares.extend((share > 0.0).then_some(Share { def, from, share })),
            }
        }
        Some(shares)
    }

    fn share(&mut self, def: &ConversionDef, live: Option<&LiveEffect<K, C>>) -> Option<f64> {
        // A client learns late of the effects of an actor that is not its own.
        (live.is_none() || !self.has_remote_source()).then_some(())?;
        let stacks = live.map_or(1, |live| live.stacks);
        self.effect = live.zip(self.source).map(|(live, (actor, _))| EffectId { actor, serial: live.serial });
        let is_admitted = def.when.as_ref().map_or(Some(true), |when| self.admits(when))?;
        let share = if is_admitted { self.number(&def.share)? } else { 0.0 };
        self.effect = None;
        let times = if def.share.reads().stacks { 1 } else { stacks };
        Some(decimal::product(share.max(0.0) * f64::from(times)))
    }

    /// Takes each part through the pipeline and the target's defences, and returns what shields absorb.
    /// It is left as the whole hit.
    #[inline(never)]
    pub(super) fn run_parts(
        &mut self,
        parts: &[Part],
        pool: K,
        dealer: Option<BehaviourIndex>,
        hit: &mut ResolvedHit<K, C>,
        scratch: &mut Option<Attributes<K>>,
    ) -> Option<f64> {
        let (rules, dice) = (self.view.rules, self.rng.spawn("combat.calculation", self.cause.instigator));
        let (rng, mut context) = (self.rng.take(), Cow::Borrowed(&self.cause.context));
        let (mut amount, mut absorbed, mut landed) = (0.0, 0.0, Vec::new());
        for part in parts {
            self.through_shields = 0.0;
            self.start(part.amount)?;
            self.retag(part.tags.clone(), part.former, scratch)?;
            for (key, stage) in (0..).zip(rules.combat.pipeline(HitKind::Damage)) {
                // Every part draws the same numbers at a stage, so the hit has one roll of each chance.
                *self.rng = dice.fork(key);
                self.run_stage(stage, dealer, scratch)?;
            }
            hit.outcome = HitOutcome::Landed;
            absorbed = decimal::sum(absorbed, self.defend(pool, hit)?);
            if hit.outcome == HitOutcome::Landed {
                landed.push((part, TagSet::clone(&self.tags)));
            }
            hit.add_part(rules, part, self.numbers[HitNumber::Amount as usize]);
            amount = decimal::sum(amount, self.numbers[HitNumber::Amount as usize]);
            self.move_writes_to(&mut context);
        }
        // A part that the target is immune to sets off no reaction that asks for its tag.
        self.tags = Cow::Owned(if landed.is_empty() {
            tags_of(rules, parts.iter().map(|part| (part, &part.tags)))
        } else {
            hit.outcome = HitOutcome::Landed;
            tags_of(rules, landed.iter().map(|(part, tags)| (*part, tags)))
        });
        (*self.rng, self.context) = (rng, context);
        self.put(amount);
        Some(absorbed)
    }

    /// Adds what this part wrote to what the earlier ones did, and leaves the context as it was for them.
    fn move_writes_to(&mut self, all: &mut Cow<'a, C>) {
        let before = &self.cause.context;
        match (mem::replace(&mut self.context, Cow::Borrowed(before)), all) {
            (Cow::Borrowed(_), _) => {}
            (Cow::Owned(written), Cow::Owned(all)) => {
                for field in 0..C::FIELDS.len() {
                    let number = written.__number(field);
                    if number.to_bits() != before.__number(field).to_bits() {
                        all.__set_number(field, number);
                    }
                }
            }
            (written, all) => *all = written,
        }
    }
}

/// Adds to `out` what is left of `part`, and then what each share makes of it. Shares that come to
/// more than the whole are scaled down to it.
fn divide(defs: &Defs, part: Part, shares: &[Share<'_>], out: &mut Vec<Part>) {
    let taken = shares.iter().filter(|it| !it.def.extra).map(|it| it.share).fold(0.0, decimal::sum);
    let first = out.len();
    for &Share { def, from, share } in shares {
        let kept = part.tags.iter().filter(|tag| !def.from.covers(tag.get()));
        let converted = Part::new(defs, TagIndex::from(&def.to.0), kept);
        let share = if def.extra { share } else { share / taken.max(1.0) };
        out.push(Part { former: Some(from), amount: decimal::product(part.amount * share), ..converted });
    }
    if taken < 1.0 {
        let amount = decimal::product(part.amount * decimal::difference(1.0, taken));
        out.insert(first, Part { amount, ..part });
    }
}

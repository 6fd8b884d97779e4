//! What each client may be told.
//!
//! A hidden attribute taints every number that a formula works out from it, so the content is
//! searched once for all that it can reach. What a game must show anyway, such as a visible value,
//! a duration or the damage dealt, is not kept back.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use super::{ClientId, NetError};
use crate::{
    AttributeType, EffectContext,
    content::{
        Magnitude, Name, Variable,
        part::{Part, View},
    },
    schema::{FieldInfo, Number, Replicate, Schema},
    world::{ActorId, Cause, HitReport, Refusal, book::Book},
};

/// Whether a field is sent to its actor's owner, or else to others.
#[inline]
pub(super) fn shows<K: AttributeType>(field: &FieldInfo<K>, is_owner: bool) -> bool {
    match field.replicate() {
        Replicate::All => true,
        Replicate::Owner => is_owner,
        Replicate::Never => false,
    }
}

/// Whether an owner has all that a field's formula and bounds read.
pub(super) fn is_computable<K: AttributeType>(schema: &Schema<K>, field: &FieldInfo<K>) -> bool {
    let code = [field.formula(), field.moving_min(), field.moving_max()].into_iter().flatten();
    let mut inputs = code.flat_map(|code| code.inputs()).filter_map(|&input| schema.field(input));
    shows(field, true) && inputs.all(|input| shows(input, true))
}

/// The numbers that may hold a hidden value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Secrets {
    /// By index: those that any struct hides.
    pub attributes: Vec<bool>,
    pub stats: Vec<bool>,
    pub given: Vec<Name>,
    /// Places in the context's fields.
    pub context: Vec<usize>,
    /// What a hit asked for, and what was taken off it.
    hits: bool,
    /// What any shield absorbs.
    shields: bool,
    /// A hit's numbers as a reaction reads them.
    pub captured_hits: bool,
    costs: bool,
}

/// The amounts that are spread through the content's actions.
#[derive(Default)]
struct Amounts {
    given: Vec<(Name, Magnitude)>,
    hits: Vec<Magnitude>,
}

impl Amounts {
    /// `key` is the field that holds `part`, and `choice` the nearest variant above it.
    fn gather(&mut self, part: &mut dyn Part, key: &str, choice: &str) {
        match part.view() {
            View::Magnitude(amount) if key == "amount" && matches!(choice, "damage" | "heal") => {
                self.hits.push(amount.clone());
            }
            View::List(list) => {
                for place in 0..list.count() {
                    let name = list.name(place).filter(|_| key == "given").cloned();
                    let Some(item) = list.item(place) else { continue };
                    match name {
                        Some(name) if let View::Magnitude(amount) = item.view() => {
                            self.given.push((name, amount.clone()));
                        }
                        _ => self.gather(item, "", ""),
                    }
                }
            }
            View::Optional(optional) => {
                optional.get().into_iter().for_each(|part| self.gather(part, key, choice));
            }
            View::Record(fields) => {
                fields.into_iter().for_each(|field| self.gather(field.part, field.name, choice));
            }
            View::Choice(chosen) => {
                let choice = chosen.chosen();
                chosen.payload().into_iter().for_each(|part| self.gather(part, "", choice));
            }
            _ => {}
        }
    }
}

impl Secrets {
    /// Whether `amount` may come to a hidden value.
    pub(super) fn taint<C: EffectContext>(&self, amount: &Magnitude) -> bool {
        self.taint_with::<C>(amount, self)
    }

    /// `target` holds the secrets of whoever the amount reads as `target`.
    fn taint_with<C: EffectContext>(&self, amount: &Magnitude, target: &Self) -> bool {
        let Magnitude::Formula(formula) = amount else { return false };
        formula.reads_any(&|variable| match variable {
            Variable::Source(index) => self.attributes[index],
            Variable::Target(index) => target.attributes[index],
            Variable::Stat(index) => self.stats[index],
            Variable::Context(field) => C::FIELDS[field].is_local() || self.context.contains(&field),
            Variable::Given(name) => self.given.iter().any(|given| given == name),
            Variable::Hit(_) => self.captured_hits,
            Variable::Level
            | Variable::Stacks
            | Variable::Held
            | Variable::Combo
            | Variable::Chain
            | Variable::Distance => false,
        })
    }

    /// With `foreign`, the secrets of an owner's own doings; without, those of anyone else's.
    fn find<K: AttributeType, C: EffectContext>(
        book: &Book<K, C>,
        amounts: &Amounts,
        foreign: Option<&Self>,
    ) -> Self {
        let (content, combat) = (book.content(), book.combat());
        let fields = || book.code.schemas.iter().flat_map(|schema| schema.fields());
        let hidden = || fields().filter(|field| !shows(field, foreign.is_some()));
        let mut attributes = vec![false; K::COUNT];
        hidden().for_each(|field| attributes[field.index()] = true);
        let mut secrets = Self {
            attributes,
            stats: vec![false; book.stats.names.len()],
            given: Vec::new(),
            // A hit has two sides, so what it leaves behind is never wholly an owner's.
            context: foreign.map(|foreign| foreign.context.clone()).unwrap_or_default(),
            captured_hits: foreign.map_or_else(
                || hidden().any(|field| field.pool().is_some()),
                |foreign| foreign.captured_hits,
            ),
            hits: false,
            shields: false,
            costs: false,
        };
        let (effects, abilities) =
            (|| content.effects.iter().map(|(_, def)| def), || content.abilities.iter().map(|(_, def)| def));
        loop {
            let known = secrets.clone();
            let taint = |amount: &Magnitude| known.taint::<C>(amount);
            let boosts = effects().flat_map(|effect| &effect.boosts).flat_map(|boost| &boost.modifiers);
            let stats = abilities().flat_map(|ability| ability.stats.iter());
            for (stat, amount) in stats.chain(boosts.map(|boost| (&boost.stat.0, &boost.amount))) {
                secrets.stats[stat.index()] |= taint(amount);
            }
            for (name, amount) in &amounts.given {
                if !secrets.given.contains(name) && known.taint_with::<C>(amount, foreign.unwrap_or(&known)) {
                    secrets.given.push(name.clone());
                }
            }
            for write in combat.calculation.iter().flat_map(|step| &step.writes) {
                if !secrets.context.contains(&write.field.index()) && taint(&write.value) {
                    secrets.context.push(write.field.index());
                }
            }
            // A step reads the hit itself as `hit`, which is secret only if something else makes it so.
            let within = Self { captured_hits: known.hits, ..known.clone() };
            let mut steps =
                combat.calculation.iter().flat_map(|step| step.amount.iter().chain(&step.through_shields));
            secrets.hits = amounts.hits.iter().any(taint)
                || steps.any(|amount| within.taint::<C>(amount))
                || combat
                    .outgoing
                    .iter()
                    .chain(&combat.incoming)
                    .any(|scale| known.attributes[scale.attribute.index()]);
            secrets.shields = effects().flat_map(|effect| &effect.shield).any(|shield| taint(&shield.amount))
                || combat.shields.iter().any(|shield| known.attributes[shield.pool.index()]);
            secrets.costs = abilities().flat_map(|ability| &ability.costs).any(|cost| taint(&cost.amount));
            secrets.captured_hits |= secrets.hits || secrets.shields;
            if secrets == known {
                return secrets;
            }
        }
    }
}

/// What the wire needs to know of some rules.
#[derive(Debug)]
pub(super) struct Shelf<K: AttributeType> {
    schemas: Vec<&'static Schema<K>>,
    /// What is kept from an owner about what its own actors do to themselves.
    pub own: Secrets,
    /// What is kept back of everything else.
    foreign: Secrets,
}

impl<K: AttributeType> Shelf<K> {
    pub(super) fn of<C: EffectContext>(book: &Book<K, C>) -> Self {
        let mut amounts = Amounts::default();
        amounts.gather(&mut book.content().clone(), "", "");
        let foreign = Secrets::find(book, &amounts, None);
        Self { schemas: sorted_schemas(book), own: Secrets::find(book, &amounts, Some(&foreign)), foreign }
    }

    #[inline]
    pub(super) fn place(&self, schema: &Schema<K>) -> usize {
        self.schemas.iter().position(|known| known.name() == schema.name()).unwrap_or(0)
    }

    pub(super) fn schema(&self, place: usize) -> Result<&'static Schema<K>, NetError> {
        self.schemas.get(place).copied().ok_or(NetError::Malformed("struct"))
    }
}

/// Those who are told the same of one actor: its owner, or else everyone else.
#[derive(Clone, Copy)]
pub(super) struct Audience<'a, K: AttributeType> {
    pub shelf: &'a Shelf<K>,
    pub owners: &'a BTreeMap<ActorId, ClientId>,
    pub owner: Option<ClientId>,
    /// The actor's struct, unless it has been despawned.
    pub schema: Option<&'static Schema<K>>,
}

impl<'a, K: AttributeType> Audience<'a, K> {
    #[inline]
    pub(super) fn owns(self, actor: ActorId) -> bool {
        self.owner.is_some() && self.owners.get(&actor) == self.owner.as_ref()
    }

    #[inline]
    pub(super) fn secrets_of<C>(self, cause: &Cause<K, C>) -> &'a Secrets {
        // A reaction keeps the numbers of whoever applied the effect that reacts.
        let is_own = !cause.captured.is_reaction && cause.instigator.is_some_and(|actor| self.owns(actor));
        if is_own { &self.shelf.own } else { &self.shelf.foreign }
    }

    fn about_actor(self) -> &'a Secrets {
        if self.owner.is_some() { &self.shelf.own } else { &self.shelf.foreign }
    }

    #[inline]
    fn sees(self, attribute: K) -> bool {
        match self.schema.and_then(|schema| schema.field(attribute)) {
            Some(field) => shows(field, self.owner.is_some()),
            None => !self.about_actor().attributes[attribute.index()],
        }
    }

    /// A report's numbers in their order, still adding up, unless its pool is hidden.
    #[inline]
    pub(super) fn hit_numbers(self, report: &HitReport<K>) -> Option<[K::Value; 5]> {
        let (Secrets { hits, shields, .. }, zero) = (&self.shelf.foreign, K::Value::default());
        let HitReport { requested, mitigated, absorbed, dealt, overkill, .. } = *report;
        self.sees(report.pool).then(|| match (hits, shields) {
            (false, false) => [requested, mitigated, absorbed, dealt, overkill],
            (true, false) => {
                [Number::from_f64(absorbed.to_f64() + dealt.to_f64()), zero, absorbed, dealt, zero]
            }
            (_, true) => [dealt, zero, zero, dealt, zero],
        })
    }

    pub(super) fn refusal(self, refusal: Refusal<K>) -> Refusal<K> {
        let is_secret = |pool| !self.sees(pool) || self.about_actor().costs;
        match refusal {
            Refusal::NoRoom { pool, .. } if is_secret(pool) => {
                Refusal::NoRoom { pool, cost: f64::NAN, room: f64::NAN }
            }
            Refusal::CannotAfford { pool, .. } if is_secret(pool) => {
                Refusal::CannotAfford { pool, cost: f64::NAN, available: f64::NAN }
            }
            refusal => refusal,
        }
    }
}

/// By name, so that the order in which the game lists them does not matter.
pub(super) fn sorted_schemas<K: AttributeType, C: EffectContext>(
    book: &Book<K, C>,
) -> Vec<&'static Schema<K>> {
    let mut schemas = book.code.schemas.clone();
    schemas.sort_by_key(|schema| schema.name());
    schemas
}

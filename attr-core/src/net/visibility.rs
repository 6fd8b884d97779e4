//! Decides which numbers are hidden from each client.
//!
//! A number that a formula computes from a hidden attribute is hidden too, so the content is searched
//! once for all such numbers. What a game must show anyway, such as a visible value, a duration or the
//! damage dealt, is still sent.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use super::{ClientId, NetError};
use crate::{
    AttributeType, EffectContext,
    content::{
        Content, Fact, Magnitude, Name, NameKind, Property, Segment, Variable, Who,
        part::{Rule, View},
        variable_place,
        walk::{Site, walk},
    },
    schema::{FieldInfo, Number, Replicate, Schema},
    world::{
        ActorId, Cause, HitPart, HitReport, Refusal,
        base::{VarValue, Vars},
        binding::Binding,
        defs::VarDef,
    },
};

/// Whether a field is sent to the actor's owner (`is_owner`) or to other clients.
#[inline]
pub(super) fn is_sent<K: AttributeType>(field: &FieldInfo<K>, is_owner: bool) -> bool {
    reaches(field.replicate(), is_owner)
}

#[inline]
fn reaches(replicate: Replicate, is_owner: bool) -> bool {
    match replicate {
        Replicate::All => true,
        Replicate::Owner => is_owner,
        Replicate::Never => false,
    }
}

/// Whether an owner is sent the field, and every input of its formula and bounds.
pub(super) fn is_computable<K: AttributeType>(schema: &Schema<K>, field: &FieldInfo<K>) -> bool {
    let code = [field.formula(), field.moving_min(), field.moving_max()].into_iter().flatten();
    let mut inputs = code.flat_map(|code| code.inputs()).filter_map(|&input| schema.field(input));
    is_sent(field, true) && inputs.all(|input| is_sent(input, true))
}

/// Which numbers are hidden, because they may reveal a hidden attribute.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Visibility {
    /// By attribute index: whether any struct hides it.
    pub hidden_attributes: Vec<bool>,
    hidden_variables: Vec<bool>,
    /// The attributes and variables that are hidden of an actor which the client does not own.
    of_others: [Vec<bool>; 2],
    /// By the index of their names. A reaction may write one from anyone's values.
    hidden_effect_variables: Vec<bool>,
    /// The numbers that a cause notes, and that may be sent.
    pub shown_notes: Vec<Name>,
    pub hidden_stats: Vec<bool>,
    pub hidden_given: Vec<Name>,
    /// Positions among the context's fields.
    pub hidden_context: Vec<usize>,
    /// A hit's requested, mitigated and overkill amounts.
    hides_hits: bool,
    /// The amounts that shields absorb.
    hides_shields: bool,
    /// A hit's numbers as a reaction reads them.
    pub hides_captured_hits: bool,
    hides_costs: bool,
}

/// The formulas in the content, by where clients could see their results.
#[derive(Default)]
struct Amounts {
    given: Vec<(Name, Magnitude)>,
    /// By the index of the name of the effect's variable that they are written to.
    variables: Vec<(usize, Magnitude)>,
    /// The variable that the last `set` named.
    named: usize,
    hits: Vec<Magnitude>,
    steps: Vec<Magnitude>,
    shields: Vec<Magnitude>,
    costs: Vec<Magnitude>,
}

impl Amounts {
    fn of(content: &Content) -> Self {
        let mut amounts = Self::default();
        walk(&mut content.clone(), &mut |site: &Site, view: &mut View<'_>| match view {
            View::Magnitude(amount @ Magnitude::Formula(_)) => amounts.add(site, amount),
            View::Name(NameKind::EffectVariable, name) => amounts.named = name.index(),
            _ => {}
        });
        amounts
    }

    fn add(&mut self, site: &Site, amount: &Magnitude) {
        let Self { given, variables, named, hits, steps, shields, costs } = self;
        match site.path.last() {
            Some(Segment::Entry(name)) if site.is(Rule::Given) => given.push((name.clone(), amount.clone())),
            Some(Segment::Entry(name)) if site.is(Rule::EffectVariable) => {
                variables.push((name.index(), amount.clone()));
            }
            _ if site.is(Rule::EffectVariable) => variables.push((*named, amount.clone())),
            _ if site.is(Rule::HitAmount) => hits.push(amount.clone()),
            _ if site.is(Rule::StepAmount) => steps.push(amount.clone()),
            _ if site.is(Rule::ShieldAmount) => shields.push(amount.clone()),
            _ if site.is(Rule::CostAmount) => costs.push(amount.clone()),
            _ if site.is(Rule::Guarded) || site.is(Rule::Public) => {}
            // A key that does not say where its result goes may reveal it anywhere.
            _ => [hits, shields, costs].into_iter().for_each(|amounts| amounts.push(amount.clone())),
        }
    }
}

impl Visibility {
    /// What may be sent of the variables that their owner `declares`. A hidden one goes as NaN whether
    /// or not it has been written. `holder` is what is hidden of the actor that has them.
    pub(super) fn vars<C: EffectContext>(&self, vars: &Vars, declares: &[VarDef], holder: &Self) -> Vars {
        let sent = |def: &VarDef| {
            let is_hidden = def.inputs.iter().any(|amount| self.hides_with::<C>(amount, holder));
            Some((def.var, if is_hidden { VarValue::Number(f64::NAN) } else { vars.get(def.var)? }))
        };
        declares.iter().filter_map(sent).collect()
    }

    /// Whether `amount` is hidden, because it reads a hidden number.
    pub(super) fn hides<C: EffectContext>(&self, amount: &Magnitude) -> bool {
        self.hides_with::<C>(amount, self)
    }

    /// As `hides`, with `target` deciding which of the target's attributes are hidden.
    fn hides_with<C: EffectContext>(&self, amount: &Magnitude, target: &Self) -> bool {
        let Magnitude::Formula(formula) = amount else { return false };
        formula.reads_any(&|variable| match variable {
            Variable::Source(index) => self.hidden_attributes[index],
            Variable::Target(index) => target.hidden_attributes[index],
            Variable::Stat(index) => self.hidden_stats[index],
            Variable::Context(field) => C::FIELDS[field].is_local() || self.hidden_context.contains(&field),
            Variable::Given(name) => self.hidden_given.iter().any(|given| given == name),
            Variable::Hit(_) => self.hides_captured_hits,
            Variable::Fact(fact) => self.hides_fact(fact, target),
            Variable::Level
            | Variable::Stacks
            | Variable::Held
            | Variable::Combo
            | Variable::Chain
            | Variable::Distance => false,
        })
    }

    /// Whether the attribute or the variable with this index is hidden.
    pub(super) fn hides_value(&self, index: usize) -> bool {
        variable_place(index)
            .map_or_else(|| self.hidden_attributes[index], |place| self.hidden_variables[place])
    }

    fn hides_fact(&self, fact: Fact, target: &Self) -> bool {
        let [attributes, variables] = &self.of_others;
        match fact {
            Fact::Of(Who::Source, Property::Value(index)) => self.hides_value(index as usize),
            Fact::Of(Who::Target, Property::Value(index)) => target.hides_value(index as usize),
            Fact::Of(_, Property::Value(index)) => variable_place(index as usize)
                .map_or_else(|| attributes[index as usize], |place| variables[place]),
            Fact::Of(_, Property::Shield(_) | Property::AllShields) => {
                self.hides_shields || self.hides_captured_hits
            }
            // It counts actors that a client may not see.
            Fact::Of(_, Property::Holders(_)) => true,
            // Stacks, tags, timers and cooldowns are sent to all.
            Fact::Of(..)
            | Fact::HitHas(_)
            | Fact::TimeLeft
            | Fact::Duration
            | Fact::Elapsed
            | Fact::Time
            | Fact::Ended(_) => false,
            Fact::EffectVariable(name) => self.hidden_effect_variables[name as usize],
            Fact::Paid(pool) => self.hides_costs || self.hides_value(pool as usize),
            // These may come from any value.
            Fact::ChangeFrom | Fact::ChangeTo | Fact::ChangeAmount | Fact::SignalAmount => {
                attributes.contains(&true) || variables.contains(&true) || !self.hidden_context.is_empty()
            }
        }
    }

    /// With `foreign`, finds what is hidden from an owner about its own actions. Without, finds what is
    /// hidden about anyone else's.
    fn find<K: AttributeType, C: EffectContext>(
        rules: &Binding<K, C>,
        amounts: &Amounts,
        foreign: Option<&Self>,
    ) -> Self {
        let (content, combat) = (rules.content(), &rules.content().combat);
        let fields = || rules.schemas.iter().flat_map(|schema| schema.fields());
        let hidden = || fields().filter(|field| !is_sent(field, foreign.is_some()));
        let mut attributes = vec![false; K::COUNT];
        hidden().for_each(|field| attributes[field.index()] = true);
        let variables: Vec<bool> =
            content.variables.iter().map(|(_, def)| !reaches(def.replicate, foreign.is_some())).collect();
        let mut visibility = Self {
            of_others: foreign
                .map_or_else(|| [attributes.clone(), variables.clone()], |it| it.of_others.clone()),
            hidden_effect_variables: foreign.map_or_else(
                || vec![false; rules.variables.of_effects.len()],
                |it| it.hidden_effect_variables.clone(),
            ),
            shown_notes: Vec::new(),
            hidden_variables: variables,
            hidden_attributes: attributes,
            hidden_stats: vec![false; rules.stats.names.len()],
            hidden_given: Vec::new(),
            // A hit involves two actors, so a context field that it writes may reveal the other's
            // values.
            hidden_context: foreign.map(|foreign| foreign.hidden_context.clone()).unwrap_or_default(),
            hides_captured_hits: foreign.map_or_else(
                || hidden().any(|field| field.pool().is_some()),
                |foreign| foreign.hides_captured_hits,
            ),
            hides_hits: false,
            hides_shields: false,
            hides_costs: false,
        };
        let (effects, abilities) =
            (|| content.effects.iter().map(|(_, def)| def), || content.abilities.iter().map(|(_, def)| def));
        loop {
            let known = visibility.clone();
            let hides = |amount: &Magnitude| known.hides::<C>(amount);
            let boosts = effects().flat_map(|effect| &effect.boosts).flat_map(|boost| &boost.modifiers);
            let stats = abilities().flat_map(|ability| ability.stats.iter());
            for (stat, amount) in stats.chain(boosts.map(|boost| (&boost.stat.0, &boost.amount))) {
                visibility.hidden_stats[stat.index()] |= hides(amount);
            }
            for (name, amount) in &amounts.given {
                if !visibility.hidden_given.contains(name)
                    && known.hides_with::<C>(amount, foreign.unwrap_or(&known))
                {
                    visibility.hidden_given.push(name.clone());
                }
            }
            for (name, amount) in &amounts.variables {
                visibility.hidden_effect_variables[*name] |= hides(amount);
            }
            let steps = effects().flat_map(|effect| effect.outgoing.iter().chain(&effect.incoming));
            for write in steps.chain(&combat.calculation).chain(&combat.finally).flat_map(|it| &it.writes) {
                if !visibility.hidden_context.contains(&write.field.index()) && hides(&write.value) {
                    visibility.hidden_context.push(write.field.index());
                }
            }
            // In a calculation step `hit` is the hit in progress, which is hidden only if its inputs
            // are.
            let within = Self { hides_captured_hits: known.hides_hits, ..known.clone() };
            visibility.hides_hits = amounts.hits.iter().any(hides)
                || amounts.steps.iter().any(|amount| within.hides::<C>(amount))
                || combat
                    .outgoing
                    .iter()
                    .chain(&combat.incoming)
                    .any(|scale| known.hides_value(scale.attribute.index()));
            visibility.hides_shields = amounts.shields.iter().any(hides)
                || combat.shields.iter().any(|shield| known.hidden_attributes[shield.pool.index()]);
            visibility.hides_costs = amounts.costs.iter().any(hides);
            visibility.hides_captured_hits |= visibility.hides_hits || visibility.hides_shields;
            if visibility == known {
                let captured =
                    rules.variables.of_actors.iter().filter(|def| !known.hides_value(def.index.get()));
                let paid = rules
                    .variables
                    .paid
                    .iter()
                    .filter(|(pool, _)| !known.hides_fact(Fact::Paid(pool.0), &known));
                visibility.shown_notes =
                    captured.map(|def| &def.note).chain(paid.map(|(_, note)| note)).cloned().collect();
                return visibility;
            }
        }
    }
}

/// What the encoding derives from a set of rules: the numbering of structs, and what is hidden.
#[derive(Debug)]
pub(super) struct NetSchema<K: AttributeType> {
    schemas: Vec<&'static Schema<K>>,
    /// What is hidden from an owner about its own actors' actions on themselves.
    pub own: Visibility,
    /// What is hidden about everything else.
    foreign: Visibility,
}

impl<K: AttributeType> NetSchema<K> {
    pub(super) fn of<C: EffectContext>(rules: &Binding<K, C>) -> Self {
        let amounts = Amounts::of(rules.content());
        let foreign = Visibility::find(rules, &amounts, None);
        Self {
            schemas: sorted_schemas(rules),
            own: Visibility::find(rules, &amounts, Some(&foreign)),
            foreign,
        }
    }

    #[inline]
    pub(super) fn place(&self, schema: &Schema<K>) -> usize {
        self.schemas.iter().position(|known| known.name() == schema.name()).unwrap_or(0)
    }

    pub(super) fn schema(&self, place: usize) -> Result<&'static Schema<K>, NetError> {
        self.schemas.get(place).copied().ok_or(NetError::Malformed("struct"))
    }
}

/// The clients that get the same data about one actor: either its owner, or everyone else.
#[derive(Clone, Copy)]
pub(super) struct Audience<'a, K: AttributeType> {
    pub net_schema: &'a NetSchema<K>,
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
    pub(super) fn visibility_of<C>(self, cause: &Cause<K, C>) -> &'a Visibility {
        // A reaction's cause holds the numbers of whoever applied the reacting effect.
        let is_own = !cause.captured.is_reaction && cause.instigator.is_some_and(|actor| self.owns(actor));
        if is_own { &self.net_schema.own } else { &self.net_schema.foreign }
    }

    pub(super) fn actor_visibility(self) -> &'a Visibility {
        if self.owner.is_some() { &self.net_schema.own } else { &self.net_schema.foreign }
    }

    #[inline]
    fn sees(self, attribute: K) -> bool {
        match self.schema.and_then(|schema| schema.field(attribute)) {
            Some(field) => is_sent(field, self.owner.is_some()),
            None => !self.actor_visibility().hidden_attributes[attribute.index()],
        }
    }

    /// A hit's five amounts, with hidden ones zeroed and `requested` reduced to match. `None` if the
    /// pool is hidden.
    #[inline]
    pub(super) fn hit_numbers(self, report: &HitReport<K>) -> Option<[K::Value; 5]> {
        let (Visibility { hides_hits, hides_shields, .. }, zero) =
            (&self.net_schema.foreign, K::Value::default());
        let HitReport { requested, mitigated, absorbed, dealt, overkill, .. } = *report;
        self.sees(report.pool).then(|| match (hides_hits, hides_shields) {
            (false, false) => [requested, mitigated, absorbed, dealt, overkill],
            (true, false) => {
                [Number::from_f64(absorbed.to_f64() + dealt.to_f64()), zero, absorbed, dealt, zero]
            }
            (_, true) => [dealt, zero, zero, dealt, zero],
        })
    }

    /// A part's requested and final amounts, or zeros if the hit's own amounts are not all sent.
    pub(super) fn part_numbers(self, part: &HitPart<K>) -> [K::Value; 2] {
        let Visibility { hides_hits, hides_shields, .. } = self.net_schema.foreign;
        if hides_hits || hides_shields { [K::Value::default(); 2] } else { [part.requested, part.amount] }
    }

    pub(super) fn refusal(self, refusal: Refusal<K>) -> Refusal<K> {
        let is_hidden = |pool| !self.sees(pool) || self.actor_visibility().hides_costs;
        match refusal {
            Refusal::NoRoom { pool, .. } if is_hidden(pool) => {
                Refusal::NoRoom { pool, cost: f64::NAN, room: f64::NAN }
            }
            Refusal::CannotAfford { pool, .. } if is_hidden(pool) => {
                Refusal::CannotAfford { pool, cost: f64::NAN, available: f64::NAN }
            }
            Refusal::Variable { name, .. }
                if self.actor_visibility().hides_costs
                    || self.actor_visibility().hidden_variables.contains(&true) =>
            {
                Refusal::Variable { name, cost: f64::NAN, available: f64::NAN }
            }
            refusal => refusal,
        }
    }
}

/// The actors' structs sorted by name, so that the order in which the game lists them does not matter.
pub(super) fn sorted_schemas<K: AttributeType, C: EffectContext>(
    rules: &Binding<K, C>,
) -> Vec<&'static Schema<K>> {
    let mut schemas = rules.schemas.clone();
    schemas.sort_by_key(|schema| schema.name());
    schemas
}

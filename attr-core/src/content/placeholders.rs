//! The numbers of a definition, by the names that its description knows them by.
//!
//! A number is named after its key, so a new key needs no code here. A second of the same name is
//! `name.2`.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::any::Any;

use hashbrown::HashMap;

use super::{
    Action, Apply, Boost, Change, Cooldown, Cost, Damage, Effect, EffectModifier, Heal, HitFilter, Lifetime,
    Magnitude, Name, NameKind, Operation, Reaction, Requirement, Shield, StatModifier,
    part::{Part, Rule, RuleSet, View},
    walk::MAX_PATH,
};
use crate::attributes::Operator;

/// What a placeholder stands for.
pub(crate) enum Quantity {
    Amount(Magnitude),
    /// An amount that its effect holds, and that grows with the stacks as this operator's does.
    Held(Magnitude, Operator, HeldBy),
    /// Damage or healing as it leaves the pipeline. Each of its `parts` has a placeholder too.
    Hit(Box<Action>),
    /// The part with this tag, of the hit that comes before it.
    Part(Name),
    /// An ability's stat.
    Stat(Name),
    /// A number that the caller gives, such as an item's roll.
    Given(Name),
    /// An effect's variable, with what it starts as.
    Variable(Name, Magnitude),
    Level,
    Stacks,
}

/// Which of an effect's keys holds an amount, by its places in their lists.
#[derive(Clone, Copy)]
pub(crate) enum HeldBy {
    Modifier(usize),
    Boost(usize, usize),
    Shield,
}

/// When a number is worked out, which decides who its `source` and `target` are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// For an effect's holder, or an ability's caster.
    Own,
    /// As `Own`, once for each stack.
    Tick,
    /// For whoever an ability hits.
    Delivery,
    /// For the other side of a reaction or a boost, with the holder as the source.
    Answer,
}

pub(crate) struct Placeholder {
    pub name: String,
    pub quantity: Quantity,
    pub occasion: Occasion,
    /// The last of `Placeholders::locals` that it can read.
    pub local: Option<usize>,
}

/// A number that a `with` action gives.
pub(crate) struct Local {
    pub name: Name,
    pub amount: Magnitude,
    /// The one before it.
    pub outer: Option<usize>,
}

/// An effect that a definition applies or an ability that it launches. Its numbers are `name.number`.
pub(crate) struct Started {
    pub kind: NameKind,
    pub name: Name,
    /// The action, if one applies it.
    pub apply: Option<Apply>,
    pub occasion: Occasion,
    pub local: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Placeholders {
    pub own: Vec<Placeholder>,
    /// The first time that each is started.
    pub started: Vec<Started>,
    pub locals: Vec<Local>,
    /// The last of them that the present part can read.
    local: Option<usize>,
    /// How often each name has been given out.
    counts: HashMap<String, u32>,
    started_names: HashMap<Name, usize>,
    stats: Vec<Name>,
    modifiers: usize,
    /// How many modifiers each boost so far has.
    boosts: Vec<usize>,
}

/// Where a part is within its definition.
#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    rules: RuleSet,
    occasion: Occasion,
    depth: usize,
}

impl Placeholders {
    /// `definition` is an effect or an ability, and `given` are the `given.*` that it needs.
    pub(crate) fn of(definition: &(impl Part + Clone), given: &[Box<str>]) -> Self {
        let mut all = Self::default();
        if (definition as &dyn Any).is::<Effect>() {
            all.add("stacks", Quantity::Stacks, Occasion::Own);
        }
        all.gather(
            &mut definition.clone(),
            Place { name: "", rules: RuleSet::default(), occasion: Occasion::Own, depth: 0 },
        );
        // These give way to keys: beside a stat called `damage`, `{damage}` is still the hit.
        let stats = core::mem::take(&mut all.stats);
        let stats = stats.into_iter().map(|name| ("ability", name, Quantity::Stat as fn(_) -> _));
        let given = given.iter().map(|name| ("given", Name::from(&**name), Quantity::Given as fn(_) -> _));
        for (owner, name, quantity) in stats.chain(given) {
            let shown = if all.counts.contains_key(name.as_str()) {
                format!("{owner}.{name}")
            } else {
                name.as_str().into()
            };
            all.add(&shown, quantity(name), Occasion::Own);
        }
        all.add("level", Quantity::Level, Occasion::Own);
        all
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        let is_numbered = || {
            let (name, number) =
                name.rsplit_once('.').filter(|(_, number)| !number.starts_with(['0', '+']))?;
            Some((2..=*self.counts.get(name)?).contains(&number.parse().ok()?))
        };
        self.counts.contains_key(name) || is_numbered() == Some(true)
    }

    pub(crate) fn find_started(&self, name: &str) -> Option<&Started> {
        Some(&self.started[*self.started_names.get(name)?])
    }

    fn add(&mut self, name: &str, quantity: Quantity, occasion: Occasion) {
        let count = self.counts.entry(name.into()).or_default();
        *count += 1;
        let name = if *count == 1 { name.into() } else { format!("{name}.{count}") };
        self.own.push(Placeholder { name, quantity, occasion, local: self.local });
    }

    fn start(&mut self, kind: NameKind, name: &Name, apply: Option<&Apply>, occasion: Occasion) {
        if self.started_names.try_insert(name.clone(), self.started.len()).is_ok() {
            self.started.push(Started {
                kind,
                name: name.clone(),
                apply: apply.cloned(),
                occasion,
                local: self.local,
            });
        }
    }

    /// Adds the main number of a record that is not named after its key, and tells whether that is all
    /// of the record that counts.
    fn add_record(&mut self, part: &dyn Any, occasion: Occasion) -> bool {
        if let Some(EffectModifier { attribute, operator, amount, .. }) = part.downcast_ref() {
            self.add(
                attribute,
                Quantity::Held(amount.clone(), *operator, HeldBy::Modifier(self.modifiers)),
                occasion,
            );
            self.modifiers += 1;
        } else if let Some(StatModifier { stat, operator, amount, .. }) = part.downcast_ref()
            && let Some(boost) = self.boosts.len().checked_sub(1)
        {
            let by = HeldBy::Boost(boost, self.boosts[boost]);
            self.add(stat, Quantity::Held(amount.clone(), *operator, by), Occasion::Own);
            self.boosts[boost] += 1;
        } else if let Some(Shield { amount, .. }) = part.downcast_ref() {
            self.add("shield", Quantity::Held(amount.clone(), Operator::Add, HeldBy::Shield), occasion);
        } else if let Some(Change { attribute, operation, amount, .. }) = part.downcast_ref() {
            let occasion = if *operation == Operation::Add { occasion } else { occasion.once() };
            self.add(attribute, Quantity::Amount(amount.clone()), occasion);
        } else if let Some(Cost { amount, .. }) = part.downcast_ref() {
            self.add("cost", Quantity::Amount(amount.clone()), occasion);
        } else {
            return part.is::<Requirement>() || part.is::<HitFilter>();
        }
        true
    }

    fn add_action(&mut self, action: &Action, occasion: Occasion) {
        let hit = |action: Action| Quantity::Hit(Box::new(action));
        match action {
            Action::Damage(damage) => {
                self.add("damage", hit(Damage { then: Vec::new(), ..damage.clone() }.into()), occasion);
                for (tag, _) in damage.parts.iter() {
                    self.add(tag, Quantity::Part(tag.clone()), occasion);
                }
            }
            Action::Heal(heal) => {
                self.add("heal", hit(Heal { then: Vec::new(), ..heal.clone() }.into()), occasion);
            }
            Action::Apply(apply) => self.start(NameKind::Effect, &apply.effect, Some(apply), occasion),
            _ => {}
        }
    }

    fn gather(&mut self, part: &mut dyn Part, mut at: Place<'_>) {
        let any: &dyn Any = part;
        if at.depth > MAX_PATH || at.rules.has(Rule::HitAmount) || self.add_record(any, at.occasion) {
            return;
        } else if let Some(action) = any.downcast_ref() {
            self.add_action(action, at.occasion);
        } else if any.is::<Boost>() || any.is::<Reaction>() {
            self.boosts.extend(any.is::<Boost>().then_some(0));
            at.occasion = Occasion::Answer;
        }
        let main_key = if any.is::<Cooldown>() { "duration" } else { "amount" };
        let within = Place { depth: at.depth + 1, ..at };
        match part.view() {
            View::Count(count) => {
                self.add(at.name, Quantity::Amount(f64::from(*count).into()), Occasion::Own);
            }
            View::Magnitude(amount) => {
                self.add(at.name, Quantity::Amount(amount.clone()), at.occasion.once());
            }
            View::Span(span) | View::Lifetime(Lifetime::For(span)) => {
                self.add(at.name, Quantity::Amount(span.amount.clone()), at.occasion.once());
            }
            View::Name(kind @ (NameKind::Effect | NameKind::Ability), name)
                if !at.rules.has(Rule::Reference) =>
            {
                self.start(kind, name, None, at.occasion);
            }
            View::Optional(optional) => optional.get().into_iter().for_each(|part| self.gather(part, at)),
            View::List(list) => {
                for place in 0..list.count() {
                    match (list.name(place).cloned(), list.item(place)) {
                        (Some(name), _) if at.rules.has(Rule::Stats) => self.stats.push(name),
                        (Some(name), Some(item)) if at.rules.has(Rule::EffectVariable) => {
                            if let View::Magnitude(start) = item.view() {
                                self.add(&name, Quantity::Variable(name.clone(), start.clone()), at.occasion);
                            }
                        }
                        (Some(name), Some(item)) if at.rules.has(Rule::Local) => {
                            if let View::Magnitude(amount) = item.view() {
                                self.add(&name, Quantity::Amount(amount.clone()), at.occasion.once());
                                let outer = self.local.replace(self.locals.len());
                                self.locals.push(Local { name, amount: amount.clone(), outer });
                            }
                        }
                        (name, Some(item)) => {
                            self.gather(item, Place { name: name.as_deref().unwrap_or(at.name), ..within });
                        }
                        (_, None) => {}
                    }
                }
            }
            View::Record(mut fields) => {
                // What an effect does by itself takes the plain names.
                fields.sort_by_key(|field| {
                    (field.part as &dyn Any).is::<Vec<Boost>>() || field.rules.has(Rule::Reactions)
                });
                let outer = self.local;
                for field in fields.into_iter().filter(|field| field.applies) {
                    let name = if field.name == main_key { at.name } else { field.name };
                    let occasion = if at.depth == 0 { Occasion::of_key(field.rules) } else { at.occasion };
                    self.gather(field.part, Place { name, rules: field.rules, occasion, ..within });
                }
                self.local = outer;
            }
            View::Choice(choice) => {
                let (name, rules) = (choice.chosen(), choice.rules());
                choice
                    .payload()
                    .into_iter()
                    .for_each(|payload| self.gather(payload, Place { name, rules, ..within }));
            }
            _ => {}
        }
    }
}

impl Occasion {
    /// That of a definition's own key.
    fn of_key(rules: RuleSet) -> Self {
        match () {
            () if rules.has(Rule::Recurring) => Self::Tick,
            () if rules.has(Rule::InLaunch) && rules.has(Rule::MainList) => Self::Delivery,
            () => Self::Own,
        }
    }

    /// For a number that a tick does not count for each stack, such as a chance.
    pub(crate) fn once(self) -> Self {
        if self == Self::Tick { Self::Own } else { self }
    }
}

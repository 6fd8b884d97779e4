//! Working out a definition's numbers for a tooltip, with no roll of the dice and no change to the world.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::{about::About, actions::ActionScope, eval::EvalContext};
use crate::{
    AttributeType, EffectContext,
    content::{
        Fact, Magnitude, NameKind,
        placeholders::{HeldBy, Local, Occasion, Placeholder, Placeholders, Quantity, Started},
    },
    schema::{Number, decimal},
    world::{
        base::{AbilityIndex, ActorId, Cause, EffectIndex, HitPart, Rng, SharedCause, index_of},
        defs::Action,
        effect::{modifiers::Held, state::LiveEffect},
        view::WorldView,
    },
};

/// What `random()` gives for the high end of a range. Like any draw, it is below 1.
const HIGHEST_DRAW: f64 = 1.0 - 1e-12;

pub(crate) enum Subject<'a, K: AttributeType, C> {
    Ability(AbilityIndex),
    /// With its instance, if it is live.
    Effect(EffectIndex, Option<&'a LiveEffect<K, C>>),
}

pub(crate) struct Estimate<'a, K: AttributeType, C: EffectContext> {
    view: WorldView<'a, K, C>,
    subject: Subject<'a, K, C>,
    cause: SharedCause<K, C>,
    /// The cause of an effect's reactions and boosts, whose source is its holder.
    answering: SharedCause<K, C>,
    /// An effect's holder, or whom an ability is aimed at.
    target: Option<ActorId>,
}

impl<'a, K: AttributeType, C: EffectContext> Estimate<'a, K, C> {
    pub(crate) fn new(
        view: WorldView<'a, K, C>,
        subject: Subject<'a, K, C>,
        cause: Cause<K, C>,
        target: Option<ActorId>,
    ) -> Self {
        let mut answering = Cause { instigator: target.or(cause.instigator), ..cause.clone() };
        view.capture_source(&mut answering);
        Self { view, subject, cause: Arc::new(cause), answering: Arc::new(answering), target }
    }

    pub(crate) fn description(&self) -> &'a str {
        match self.subject {
            Subject::Ability(def) => &self.view.rules.ability_content(def).description,
            Subject::Effect(def, _) => &self.view.rules.effect_content(def).description,
        }
    }

    /// The lowest and highest value of each placeholder: its own, and then those of what it starts.
    pub(crate) fn ranges(&self) -> Vec<(String, [f64; 2])> {
        let (placeholders, draws) = (self.placeholders(), [0.0, HIGHEST_DRAW]);
        let mut ranges = Vec::new();
        let mut add = |prefix: &str, own: Vec<Placeholder>, [first, second]: [Vec<f64>; 2]| {
            let ends = first.into_iter().zip(second).map(range);
            ranges.extend(own.iter().map(|it| format!("{prefix}{}", it.name)).zip(ends));
        };
        let numbers = draws.map(|draw| self.numbers(&placeholders, draw));
        add("", placeholders.own, numbers);
        for started in &placeholders.started {
            let estimates = draws.map(|draw| {
                let cause = self.cause_with(&placeholders.locals, started.local, started.occasion, draw);
                (self.start(started, &cause, draw), cause, draw)
            });
            let inner = estimates[0].0.placeholders();
            let numbers = estimates.map(|(estimate, cause, draw)| {
                let mut numbers = estimate.numbers(&inner, draw);
                // The action may give a duration in place of the effect's.
                if let Some(span) = started.apply.as_ref().and_then(|apply| apply.duration.as_ref())
                    && let Some(place) = inner.own.iter().position(|it| it.name == "duration")
                {
                    let scope = ActionScope { cause: &cause, ..self.scope(started.occasion.once()) };
                    numbers[place] = self.amount(&span.amount, &scope, draw).unwrap_or(f64::NAN);
                }
                numbers
            });
            add(&format!("{}.", started.name), inner.own, numbers);
        }
        ranges
    }

    fn placeholders(&self) -> Placeholders {
        let rules = self.view.rules;
        match self.subject {
            Subject::Ability(def) => Placeholders::of(rules.ability_content(def), &[]),
            Subject::Effect(def, _) => Placeholders::of(rules.effect_content(def), rules.effect_needs(def)),
        }
    }

    fn scope(&self, occasion: Occasion) -> ActionScope<'_, K, C> {
        let rules = self.view.rules;
        match self.subject {
            Subject::Ability(def) => {
                let is_aimed = occasion == Occasion::Delivery && rules.ability_content(def).reaches_others();
                let target = if is_aimed { self.target } else { self.cause.instigator };
                let ability = rules.ability(def);
                ActionScope {
                    tags: &ability.tags,
                    behaviour: ability.behaviour,
                    ..ActionScope::new(&self.cause, target)
                }
            }
            Subject::Effect(def, live) => {
                let (effect, stacks) = (rules.effect(def), live.map_or(1, |live| live.stacks));
                let times = if occasion == Occasion::Tick { stacks } else { 1 };
                let (cause, target) = if occasion == Occasion::Answer {
                    (&self.answering, None)
                } else {
                    (&self.cause, self.target)
                };
                let about = About {
                    holder: self.target,
                    applier: self.cause.instigator,
                    effect: live.map(|live| (live.serial, def)),
                    ..About::NOBODY
                };
                let (tags, behaviour) = (&effect.tags, effect.behaviour);
                ActionScope { stacks, times, tags, behaviour, about, ..ActionScope::new(cause, target) }
            }
        }
    }

    fn context<'s>(&'s self, scope: &'s ActionScope<'_, K, C>) -> EvalContext<'s, K, C> {
        let target = scope.target.and_then(|id| self.view.state.actors.get(id));
        self.view.context(scope.cause, target, scope.stacks).about(&scope.about)
    }

    fn amount(&self, amount: &Magnitude, scope: &ActionScope<'_, K, C>, draw: f64) -> Option<f64> {
        let number = self.context(scope).number(amount, &mut Rng::fixed(draw))?;
        Some(decimal::product(number * scope.times_for(amount)))
    }

    /// The cause on this occasion, with the numbers that `with` actions give up to `last`.
    fn cause_with(
        &self,
        locals: &[Local],
        last: Option<usize>,
        occasion: Occasion,
        draw: f64,
    ) -> SharedCause<K, C> {
        let scope = self.scope(occasion);
        let Some(local) = last.map(|place| &locals[place]) else { return Arc::clone(scope.cause) };
        let mut cause = self.cause_with(locals, local.outer, occasion, draw);
        let number = self
            .context(&ActionScope { cause: &cause, ..scope })
            .number(&local.amount, &mut Rng::fixed(draw));
        Arc::make_mut(&mut cause).give(local.name.clone(), number.unwrap_or(f64::NAN));
        cause
    }

    /// The estimate of an effect that it applies or an ability that it launches.
    fn start(&self, started: &Started, cause: &SharedCause<K, C>, draw: f64) -> Self {
        let (view, scope) = (self.view, ActionScope { cause, ..self.scope(started.occasion.once()) });
        let (mut cause, mut target) = (Cause::clone(scope.cause), scope.target);
        cause.captured.target = None;
        if let Some(apply) = &started.apply {
            target = view.side(apply.to, &scope.about, [cause.instigator, scope.target]);
            let level = |level| self.context(&scope).count(level, 1, &mut Rng::fixed(draw));
            cause.level = apply.level.as_ref().and_then(level).unwrap_or(cause.level);
            for (name, amount) in apply.given.iter() {
                cause.give(name.clone(), self.amount(amount, &scope, draw).unwrap_or(f64::NAN));
            }
        }
        if started.kind == NameKind::Effect {
            return Self::new(view, Subject::Effect(index_of(&started.name), None), cause, target);
        }
        let (def, caster) =
            (index_of(&started.name), cause.instigator.and_then(|id| view.state.actors.get(id)));
        let granted = caster.and_then(|caster| caster.abilities.iter().find(|granted| granted.def == def));
        cause.captured.chain += 1;
        cause.captured.stats = view.stats(def, granted, caster, &cause);
        Self::new(
            view,
            Subject::Ability(def),
            cause,
            target.filter(|_| started.occasion == Occasion::Delivery),
        )
    }

    fn numbers(&self, placeholders: &Placeholders, draw: f64) -> Vec<f64> {
        // The parts of the latest hit, whose placeholders follow it.
        let mut parts: Option<Vec<HitPart<K>>> = None;
        let number = |Placeholder { quantity, occasion, local, .. }: &Placeholder| {
            let cause = self.cause_with(&placeholders.locals, *local, *occasion, draw);
            let scope = ActionScope { cause: &cause, ..self.scope(*occasion) };
            match (quantity, &self.subject) {
                (Quantity::Held(amount, operator, by), Subject::Effect(_, Some(live))) => {
                    let which = match *by {
                        HeldBy::Modifier(place) => {
                            Held::as_written(self.view.rules.effect_content(live.def), place)
                        }
                        HeldBy::Boost(boost, place) => Held::Boost(boost, place),
                        HeldBy::Shield => Held::Shield,
                    };
                    self.view.stacked(live, *operator, amount, which)
                }
                (Quantity::Variable(name, _), Subject::Effect(_, Some(_))) => {
                    Some(self.context(&scope).fact(Fact::EffectVariable(name.index() as u32)))
                }
                (
                    Quantity::Amount(amount) | Quantity::Held(amount, ..) | Quantity::Variable(_, amount),
                    _,
                ) => self.amount(amount, &scope, draw),
                (Quantity::Hit(action), _) => {
                    let Action::Hit(hit) = self.view.rules.compile_action(action) else { return None };
                    let amount;
                    (amount, parts) = self.view.estimate_hit(&hit, &scope, &mut Rng::fixed(draw)).unzip();
                    amount
                }
                (Quantity::Part(tag), _) => {
                    let part = parts.as_ref()?.iter().find(|part| part.tag.0 == *tag);
                    Some(part.map_or(0.0, |part| part.amount.to_f64()))
                }
                (Quantity::Stat(name), _) => self.cause.stat(index_of(name)),
                (Quantity::Given(name), _) => Some(self.cause.given_value(name).unwrap_or(0.0)),
                (Quantity::Level, _) => Some(self.cause.level.into()),
                (Quantity::Stacks, _) => Some(scope.stacks.into()),
            }
        };
        placeholders.own.iter().map(number).map(|number| number.unwrap_or(f64::NAN)).collect()
    }
}

/// From the results of the lowest and the highest draw. Rounding takes the second to the end that it nears.
fn range((first, second): (f64, f64)) -> [f64; 2] {
    let second = if second == first { second } else { decimal::saturate(libm::round(second * 1e6) / 1e6) };
    if second < first { [second, first] } else { [first, second] }
}

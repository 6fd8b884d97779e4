//! Compiled reactions.

use alloc::{boxed::Box, format, vec::Vec};

use super::{
    action::{Actions, compile_actions},
    condition::{Condition, Filter, HitCondition},
    tables::Tables,
    tags::TagTree,
    vars::VarDef,
};
use crate::{
    content::{Credit, HitFilter, Magnitude, Name, Reaction, Span, TagName, Trigger, part::Choice},
    world::base::{
        AbilityIndex, AttributeIndex, BehaviourIndex, EffectIndex, ReactionIndex, VarIndex, index_of,
    },
};

/// One row of the table of triggers.
pub(crate) struct ReactionDef {
    pub trigger: Trigger,
    /// The keys of its `when` that any hit has.
    pub when: Option<Box<HitCondition>>,
    /// The other keys.
    pub filter: Option<Box<TriggerFilter>>,
    /// Its `when` reads something that can change while it waits to run.
    pub can_lapse: bool,
    /// It does not hear hits that came of reactions.
    pub ignores_procs: bool,
    /// How a cause notes that it came of this reaction, if that could set it off again.
    pub mark: Option<Name>,
    /// Unless it is one of the gates.
    pub chance: Option<Magnitude>,
    pub gates: Option<Box<Gates>>,
    pub by: Credit,
    pub then: Actions,
    pub spends: Option<Magnitude>,
    /// It runs before the next action does, so that two hits cannot use up one stack.
    pub is_prompt: bool,
    pub behaviour: Option<BehaviourIndex>,
}

pub(crate) struct TriggerFilter {
    pub holder: Condition,
    pub other: Condition,
    pub ability: Option<Filter<AbilityIndex>>,
    pub effect: Option<Filter<EffectIndex>>,
    pub tags: Box<[TagName]>,
    pub values: Box<[AttributeIndex]>,
    pub pools: Box<[AttributeIndex]>,
    pub test: Option<Magnitude>,
}

/// The checks that keep state. They are made as the reaction runs, so that each sees the last one's.
pub(crate) struct Gates {
    /// With the deadline before which it hears nothing.
    pub cooldown: Option<(Span, VarIndex)>,
    /// With the triggers that it has counted.
    pub every: Option<(Magnitude, VarIndex)>,
    pub chance: Option<Magnitude>,
    /// If the chance is `pseudo`: the failures since its last success.
    pub misses: Option<VarIndex>,
}

impl TriggerFilter {
    fn compile(filter: &HitFilter) -> Option<Box<Self>> {
        let HitFilter { hit, source, target, holder, other, ability, effect, tag, attribute, pool, test } =
            filter;
        let plain = HitFilter::default().hit(hit.clone()).source(source.clone()).target(target.clone());
        (*filter != plain).then(|| {
            Box::new(Self {
                holder: Condition::compile(holder),
                other: Condition::compile(other),
                ability: ability.as_ref().map(Filter::from),
                effect: effect.as_ref().map(Filter::from),
                tags: tag.as_slice().into(),
                values: attribute.iter().map(|name| index_of(name)).collect(),
                pools: pool.iter().map(|name| index_of(name)).collect(),
                test: test.clone(),
            })
        })
    }
}

impl Tables<'_> {
    /// Adds the reactions of an effect, or with no `owner` those of every actor, to the table. The
    /// variables of their gates go to `declared`.
    pub(super) fn add_reactions(
        &mut self,
        owner: &str,
        reactions: &[Reaction],
        tree: &TagTree,
        declared: &mut Vec<VarDef>,
    ) -> Box<[ReactionIndex]> {
        let mut counts = [0_u32; 32];
        let add = |reaction: &Reaction| {
            let Reaction { on, when, procs, every, chance, cooldown, by, then, spends, behaviour, at_once } =
                reaction;
            // A patch that adds a reaction to another trigger leaves this one its state.
            counts[*on as usize] += 1;
            let name = format!("{}.{}", on.chosen(), counts[*on as usize]);
            let mut var = |what: &str| {
                let var = self.vars.intern(&format!("{name}.{what}"));
                declared.push(VarDef::public(var));
                var
            };
            let is_pseudo = chance.as_ref().is_some_and(|chance| chance.reads().pseudo);
            let gates = (is_pseudo || every.is_some() || cooldown.is_some()).then(|| Gates {
                cooldown: cooldown.clone().map(|span| (span, var("ready"))),
                every: every.clone().map(|every| (every, var("count"))),
                chance: chance.clone(),
                misses: is_pseudo.then(|| var("misses")),
            });
            let (filter, when) =
                (when.as_ref().and_then(TriggerFilter::compile), HitCondition::compile(when.as_ref()));
            let ignores_procs =
                !procs && on.is_about_hit() && !matches!(on, Trigger::HealTaken | Trigger::HealDealt);
            // Without `procs`, a kill that a reaction made is heard by that reaction too.
            let is_marked = *procs || !(ignores_procs || matches!(on, Trigger::Kill | Trigger::Death));
            self.reactions.push(ReactionDef {
                trigger: *on,
                can_lapse: filter.is_some()
                    || when
                        .as_ref()
                        .is_some_and(|when| when.has_test() || when.source.is_set || when.target.is_set),
                mark: is_marked.then(|| format!("{owner}.{name}").into()),
                chance: chance.clone().filter(|_| gates.is_none()),
                gates: gates.map(Box::new),
                by: by.unwrap_or(if on.is_about_turn() { Credit::Applier } else { Credit::Holder }),
                then: compile_actions(then, tree),
                spends: spends.clone(),
                is_prompt: (*at_once || spends.is_some()) && on.can_run_at_once(),
                behaviour: behaviour.as_deref().map(index_of),
                ignores_procs,
                filter,
                when,
            });
            ReactionIndex(self.reactions.len() as u32 - 1)
        };
        reactions.iter().map(add).collect()
    }
}

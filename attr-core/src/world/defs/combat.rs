//! The compiled rules of hits and regeneration.

use alloc::{boxed::Box, vec, vec::Vec};

use super::{
    condition::{Condition, HitCondition},
    effect::EffectFlags,
    tables::Tables,
    tags::{TagList, TagSet, TagTree},
};
use crate::{
    content::{self, Content, HitKind, Magnitude, Scaling, Span, TagName, Variable, Who},
    world::base::{AttributeIndex, BehaviourIndex, ReactionIndex, TagIndex, index_of},
};

/// Fields that `content::Combat` has too mean the same here.
pub(crate) struct CombatDef {
    pub vital: Option<AttributeIndex>,
    /// That of a hit which names none.
    pub pool: Option<AttributeIndex>,
    /// With its parents.
    pub dead: Box<[TagIndex]>,
    pub invincible: TagList,
    pub harmful: TagList,
    pub interrupts: TagList,
    pub shields: Box<[(AttributeIndex, Condition)]>,
    pub reactions: Box<[ReactionIndex]>,
    /// The triggers of those reactions.
    pub flags: EffectFlags,
    /// Those, and the triggers of every effect's reactions.
    pub all_triggers: EffectFlags,
    pub behaviour: Option<BehaviourIndex>,
    /// Some definition names a behaviour.
    pub has_behaviours: bool,
    /// A stage depends on the tags that the source has as the hit lands.
    pub reads_source_tags: bool,
    pub convert: Box<[ConversionDef]>,
    /// It or some effect has a conversion.
    pub has_conversions: bool,
    pub avoid: Box<[AvoidDef]>,
    damage: Box<[Stage]>,
    healing: Box<[Stage]>,
}

/// One operation of the damage pipeline.
pub(crate) enum Stage {
    Scale(ScaleDef),
    Step(StepDef),
    /// Judges the conditional modifiers again, as the hit may have changed.
    Readjust,
    /// The steps of one side's effects.
    Effects(Who),
    Behaviours(HitHook),
}

impl Stage {
    /// Whether it has no meaning without a target. A behaviour may read anything.
    #[cold]
    pub(crate) fn reads_target(&self) -> bool {
        let (when, amounts) = match self {
            Self::Scale(ScaleDef { side: Who::Target, .. })
            | Self::Effects(Who::Target)
            | Self::Behaviours(_) => return true,
            Self::Readjust | Self::Effects(_) => return false,
            Self::Scale(ScaleDef { when, .. }) => (when, [&None, &None]),
            Self::Step(StepDef { when, chance, amount, .. }) => (when, [chance, amount]),
        };
        let tests = when.iter().flat_map(|when| [&when.hit.test, &when.source.test]);
        when.as_ref().is_some_and(|when| when.target.is_set)
            || tests.chain(amounts).flatten().any(|amount| amount.reads().target)
    }
}

/// Which method of a behaviour a hit calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HitHook {
    Outgoing,
    Calculate,
    Incoming,
}

pub(crate) struct ScaleDef {
    pub side: Who,
    pub attribute: AttributeIndex,
    pub scaling: Scaling,
    pub when: Option<Box<HitCondition>>,
}

pub(crate) struct StepDef {
    pub when: Option<Box<HitCondition>>,
    pub chance: Option<Magnitude>,
    pub amount: Option<Magnitude>,
    pub through_shields: Option<Magnitude>,
    /// By the place of the context's field.
    pub writes: Box<[(usize, Magnitude)]>,
    pub tags: TagSet,
}

impl StepDef {
    fn compile(step: &content::Step, tree: &TagTree) -> Self {
        let content::Step { amount, kind: _, when, chance, through_shields, tags, writes } = step;
        Self {
            when: HitCondition::compile(when.as_ref()),
            chance: chance.clone(),
            amount: amount.clone(),
            through_shields: through_shields.clone(),
            writes: writes.iter().map(|write| (write.field.index(), write.value.clone())).collect(),
            tags: tree.set(tags),
        }
    }
}

/// One of an effect's `outgoing` or `incoming` steps.
pub(crate) struct EffectStep {
    /// The side of a hit that the holder must be.
    pub side: Who,
    pub kind: HitKind,
    pub stage: Stage,
}

impl EffectStep {
    pub(super) fn compile_all(effect: &content::Effect, tree: &TagTree) -> Box<[Self]> {
        let outgoing = effect.outgoing.iter().map(|step| (Who::Source, step));
        (outgoing.chain(effect.incoming.iter().map(|step| (Who::Target, step))))
            .map(|(side, step)| Self {
                side,
                kind: step.kind,
                stage: Stage::Step(StepDef::compile(step, tree)),
            })
            .collect()
    }
}

pub(crate) struct AvoidDef {
    pub when: Option<Box<HitCondition>>,
    pub chance: Magnitude,
    pub tags: TagSet,
}

pub(crate) struct ConversionDef {
    pub from: TagName,
    pub to: TagName,
    pub share: Magnitude,
    pub extra: bool,
    pub when: Option<Box<HitCondition>>,
}

impl ConversionDef {
    pub(super) fn compile(conversion: &content::Conversion) -> Self {
        let content::Conversion { from, to, share, extra, when } = conversion.clone();
        Self { from, to, share, extra, when: HitCondition::compile(when.as_ref()) }
    }
}

impl CombatDef {
    pub(super) fn compile(content: &Content, tree: &TagTree, tables: &mut Tables<'_>) -> Self {
        let (combat, effects) = (&content.combat, || content.effects.iter().map(|(_, effect)| effect));
        let has_behaviours = combat.behaviour.is_some()
            || effects().any(|effect| effect.behaviour.is_some())
            || content.abilities.iter().any(|(_, ability)| ability.behaviour.is_some());
        // Only a formula sees the amount change. Any other condition changes with the hit's tags alone.
        let has_tests = effects()
            .flat_map(|effect| &effect.modifiers)
            .filter_map(|modifier| HitCondition::compile(modifier.when.as_ref()))
            .any(|when| when.has_test());
        let [damage, healing] = [HitKind::Damage, HitKind::Heal].map(|kind| {
            let stages = pipeline(combat, kind, tree).into_iter().filter(|stage| match stage {
                Stage::Readjust => has_tests,
                Stage::Effects(Who::Source) => effects().any(|effect| !effect.outgoing.is_empty()),
                Stage::Effects(_) => effects().any(|effect| !effect.incoming.is_empty()),
                Stage::Behaviours(_) => has_behaviours,
                _ => true,
            });
            stages.collect::<Box<[Stage]>>()
        });
        let avoid = |content::Avoid { chance, when, tags }: &content::Avoid| AvoidDef {
            when: HitCondition::compile(when.as_ref()),
            chance: chance.clone(),
            tags: tree.set(tags),
        };
        let avoid: Box<[_]> = combat.avoid.iter().map(avoid).collect();
        let convert: Box<[_]> = combat.convert.iter().map(ConversionDef::compile).collect();
        let filters = damage.iter().chain(&healing).filter_map(|stage| match stage {
            Stage::Scale(ScaleDef { when, .. }) | Stage::Step(StepDef { when, .. }) => Some(when),
            _ => None,
        });
        let filters =
            filters.chain(avoid.iter().map(|def| &def.when)).chain(convert.iter().map(|def| &def.when));
        let of_effects: Vec<_> = (effects().flat_map(|effect| &effect.incoming))
            .map(|step| HitCondition::compile(step.when.as_ref()))
            .collect();
        let reads_source_tags = filters.chain(&of_effects).flatten().any(|when| when.source.reads_tags());
        let shield = |content::ShieldPool { pool, absorbs }: &content::ShieldPool| {
            (index_of(pool), Condition::compile(absorbs))
        };
        let mut gates = Vec::new();
        let reactions = tables.add_reactions("", &combat.reactions, tree, &mut gates);
        tables.vars.of_actors.append(&mut gates);
        let flags = EffectFlags::of_reactions(&combat.reactions);
        Self {
            all_triggers: effects()
                .fold(flags, |all, effect| all | EffectFlags::of_reactions(&effect.reactions)),
            vital: combat.vital.as_deref().map(index_of),
            pool: combat.pool.as_deref().or(combat.vital.as_deref()).map(index_of),
            dead: tree.grants(combat.dead.as_slice()),
            invincible: TagList::new(combat.invincible.as_slice()),
            harmful: TagList::new(&combat.harmful),
            interrupts: TagList::new(&combat.interrupts),
            shields: combat.shields.iter().map(shield).collect(),
            reactions,
            flags,
            behaviour: combat.behaviour.as_deref().map(index_of),
            has_behaviours,
            reads_source_tags,
            has_conversions: !convert.is_empty() || effects().any(|effect| !effect.convert.is_empty()),
            convert,
            avoid,
            damage,
            healing,
        }
    }

    #[inline]
    pub(crate) fn pipeline(&self, kind: HitKind) -> &[Stage] {
        if kind == HitKind::Damage { &self.damage } else { &self.healing }
    }
}

fn pipeline(combat: &content::Combat, kind: HitKind, tree: &TagTree) -> Vec<Stage> {
    let scales = |scales: &[content::Scale], side: Who, stages: &mut Vec<Stage>| {
        for content::Scale { attribute, scaling, kind: _, when } in
            scales.iter().filter(|scale| scale.kind == kind)
        {
            let when = HitCondition::compile(when.as_ref());
            stages.push(Stage::Scale(ScaleDef {
                side,
                attribute: index_of(attribute),
                scaling: *scaling,
                when,
            }));
        }
        stages.push(Stage::Readjust);
    };
    let steps = |steps: &[content::Step], stages: &mut Vec<Stage>| {
        for step in steps.iter().filter(|step| step.kind == kind) {
            stages.extend([Stage::Step(StepDef::compile(step, tree)), Stage::Readjust]);
        }
    };
    let mut stages = vec![Stage::Readjust];
    scales(&combat.outgoing, Who::Source, &mut stages);
    stages.extend([Stage::Effects(Who::Source), Stage::Behaviours(HitHook::Outgoing)]);
    steps(&combat.calculation, &mut stages);
    stages.push(Stage::Behaviours(HitHook::Calculate));
    scales(&combat.incoming, Who::Target, &mut stages);
    stages.extend([Stage::Effects(Who::Target), Stage::Behaviours(HitHook::Incoming)]);
    steps(&combat.finally, &mut stages);
    stages
}

pub(crate) struct RegenerationDef {
    pub pool: AttributeIndex,
    pub rate: AttributeIndex,
    pub period: Span,
    pub delay: Option<Span>,
    pub requires: Condition,
    /// It depends on more than attributes and tags.
    pub reads_facts: bool,
}

impl RegenerationDef {
    pub(super) fn compile(
        content::Regeneration { pool, rate, period, delay, requires }: &content::Regeneration,
    ) -> Self {
        Self {
            pool: index_of(pool),
            rate: index_of(rate),
            period: period.clone(),
            delay: delay.clone(),
            requires: Condition::compile(requires),
            reads_facts: [pool, rate].iter().any(|name| content::variable_place(name.index()).is_some())
                || Condition::compile(requires).reads(&|read| matches!(read, Variable::Fact(_))),
        }
    }
}

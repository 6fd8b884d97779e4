//! A compiled effect.

use alloc::{boxed::Box, vec::Vec};
use core::ops::BitOr;

use super::{
    action::{Actions, compile_actions},
    combat::{ConversionDef, EffectStep},
    condition::{ActorInputs, Condition, Filter, HitCondition},
    following::Following,
    tables::Tables,
    tags::{TagList, TagSet, TagTree},
    vars::VarDef,
};
use crate::{
    attributes::{Group, Operator},
    content::{
        self, Affects, Effect, EffectName, Fact, GroupName, LastTick, Lifetime, Magnitude, Name, Requirement,
        SourceValues, Span, Stacking, Trigger, Variable,
    },
    world::base::{
        AbilityIndex, AttributeIndex, BehaviourIndex, EffectIndex, ReactionIndex, StatIndex, TagIndex,
        VarIndex, index_of,
    },
};

/// The ways in which an effect must be consulted. An actor has those of all its effects, so a hot
/// path skips the list when no effect has a say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EffectFlags(u64);

impl EffectFlags {
    /// It has `active_while` or `removed_when`.
    pub(crate) const CONDITIONS: Self = Self(1);
    /// Those read its own cause or stacks, so they are judged for each instance.
    pub(crate) const OWN_CONDITIONS: Self = Self(1 << 1);
    /// It has modifiers that count only during some hits.
    pub(crate) const HIT_MODIFIERS: Self = Self(1 << 2);
    /// The condition of such a modifier is a formula, which may come to hold as a hit is worked out.
    pub(crate) const HIT_TESTS: Self = Self(1 << 3);
    pub(crate) const BLOCKS: Self = Self(1 << 4);
    pub(crate) const IMMUNITY: Self = Self(1 << 5);
    pub(crate) const SHIELD: Self = Self(1 << 6);
    pub(crate) const BOOSTS: Self = Self(1 << 7);
    pub(crate) const BEHAVIOUR: Self = Self(1 << 8);
    pub(crate) const TIMED_MODIFIER: Self = Self(1 << 9);
    /// Its held amounts read inputs that it keeps in variables.
    pub(crate) const INPUTS: Self = Self(1 << 10);
    /// It must look again when its holder, its source or the owner changes.
    pub(crate) const FOLLOWS: Self = Self(1 << 11);
    /// It must look again when the clock moves.
    pub(crate) const FOLLOWS_CLOCK: Self = Self(1 << 12);
    pub(crate) const VARIABLE_MODIFIERS: Self = Self(1 << 13);
    /// Its actions or gates use its own state, which they may do just after it has ended.
    pub(crate) const OWN_STATE: Self = Self(1 << 14);
    /// It is a worn item.
    pub(crate) const ITEM: Self = Self(1 << 20);
    pub(crate) const CONVERTS: Self = Self(1 << 16);
    /// It has `outgoing` or `incoming` steps.
    pub(crate) const STEPS: Self = Self(1 << 17);
    /// It has a reaction that `spends`.
    pub(crate) const SPENDS: Self = Self(1 << 18);
    /// Its instances are listed under their sources, for `WorldView::applied_by`.
    pub(crate) const BY_SOURCE: Self = Self(1 << 25);
    pub(crate) const AURA: Self = Self(1 << 26);

    /// It has a reaction to `trigger`. There is room for 32 triggers.
    #[inline]
    pub(crate) const fn reacts_to(trigger: Trigger) -> Self {
        Self(1 << (32 + trigger as u32))
    }

    pub(super) fn of_reactions(reactions: &[content::Reaction]) -> Self {
        reactions.iter().map(|reaction| Self::reacts_to(reaction.on)).fold(Self::default(), BitOr::bitor)
    }

    /// Whether it has any of `other`.
    #[inline]
    pub(crate) const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for EffectFlags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Fields that `content::Effect` has too mean the same here.
pub(crate) struct EffectDef {
    pub name: EffectName,
    pub flags: EffectFlags,
    pub tags: TagSet,
    pub duration: Lifetime,
    pub chance: Option<Magnitude>,
    pub requires: Condition,
    pub active_while: Option<Box<Condition>>,
    pub removed_when: Option<Box<Condition>>,
    /// What those two read of the holder.
    pub condition_inputs: ActorInputs,
    /// Those of attributes.
    pub modifiers: Box<[ModifierDef]>,
    pub variable_modifiers: Box<[ModifierDef]>,
    /// Its own variables, with their first values.
    pub variables: Box<[(VarIndex, Magnitude)]>,
    pub reads_elapsed: bool,
    pub following: Following,
    /// With their parents.
    pub grants: Box<[TagIndex]>,
    pub abilities: Box<[AbilityIndex]>,
    pub period: Option<Span>,
    pub ticks: Option<u32>,
    pub tick_on_apply: bool,
    pub last_tick: LastTick,
    pub source_values: SourceValues,
    pub stacking: Option<Stacking>,
    pub blocks: Filter<EffectIndex>,
    pub immune_to: TagList,
    pub convert: Box<[ConversionDef]>,
    pub steps: Box<[EffectStep]>,
    pub shield: Option<Box<ShieldDef>>,
    pub aura: Option<Box<AuraDef>>,
    pub boosts: Box<[BoostDef]>,
    pub reactions: Box<[ReactionIndex]>,
    pub vars: Box<[VarDef]>,
    pub on_apply: Actions,
    pub on_tick: Actions,
    pub on_full_stacks: Actions,
    pub on_expire: Actions,
    pub on_end: Actions,
    pub persists: bool,
    pub affects_dead: bool,
    pub behaviour: Option<BehaviourIndex>,
    /// Its held amounts read `target.*`, which must then be captured.
    pub reads_target: bool,
    /// Its modifiers read `source.*`, which they may change if its holder is its source.
    pub can_feed_itself: bool,
    /// Its held amounts are random, so it needs a seed.
    pub is_random: bool,
}

/// A modifier of an attribute or, in a boost, of an ability's stat.
pub(crate) struct ModifierDef<I = AttributeIndex> {
    pub of: I,
    pub operator: Operator,
    pub amount: Magnitude,
    pub is_live: bool,
    pub layer: i8,
    pub group: Option<Group>,
    pub when: Option<Box<HitCondition>>,
}

pub(crate) struct ShieldDef {
    pub amount: Magnitude,
    pub absorbs: Condition,
    pub decay: Option<Magnitude>,
}

pub(crate) struct AuraDef {
    pub effect: EffectIndex,
    pub radius: Option<Magnitude>,
    pub affects: Box<[Affects]>,
    pub linger: Option<Span>,
    pub given: Box<[(Name, Magnitude)]>,
}

pub(crate) struct BoostDef {
    pub abilities: Filter<AbilityIndex>,
    pub modifiers: Box<[ModifierDef<StatIndex>]>,
    pub cooldown_rate: Option<Magnitude>,
    pub on_launch: Actions,
    pub on_hit: Actions,
}

fn group(name: Option<&GroupName>) -> Option<Group> {
    name.map(|name| Group::content(name.index() as u16))
}

fn modifier(modifier: &content::EffectModifier) -> ModifierDef {
    let content::EffectModifier {
        ref attribute,
        operator,
        ref amount,
        live,
        layer,
        group: ref name,
        ref when,
    } = *modifier;
    let (group, when) = (group(name.as_ref()), HitCondition::compile(when.as_ref()));
    ModifierDef {
        of: index_of(attribute),
        operator,
        amount: amount.clone(),
        is_live: live == Some(true),
        layer,
        group,
        when,
    }
}

fn aura(content::Aura { effect, radius, affects, linger, given }: &content::Aura) -> Box<AuraDef> {
    let (affects, given) = (affects.as_slice().into(), given.0.as_slice().into());
    Box::new(AuraDef {
        effect: index_of(effect),
        radius: radius.clone(),
        affects,
        linger: linger.clone(),
        given,
    })
}

fn boost(
    content::Boost { abilities, modifiers, cooldown_rate, on_launch, on_hit }: &content::Boost,
    tree: &TagTree,
) -> BoostDef {
    let modifier =
        |&content::StatModifier { ref stat, operator, ref amount, live, layer, group: ref name }| {
            ModifierDef {
                of: index_of(stat),
                operator,
                amount: amount.clone(),
                is_live: live == Some(true),
                layer,
                group: group(name.as_ref()),
                when: None,
            }
        };
    BoostDef {
        abilities: abilities.into(),
        modifiers: modifiers.iter().map(modifier).collect(),
        cooldown_rate: cooldown_rate.clone(),
        on_launch: compile_actions(on_launch, tree),
        on_hit: compile_actions(on_hit, tree),
    }
}

impl EffectDef {
    pub(super) fn compile(name: &Name, effect: &Effect, tree: &TagTree, tables: &mut Tables<'_>) -> Self {
        let condition =
            |requirement: &Option<Requirement>| requirement.as_ref().map(Condition::compile).map(Box::new);
        let (active_while, removed_when) = (condition(&effect.active_while), condition(&effect.removed_when));
        let conditions = || active_while.iter().chain(&removed_when);
        let (variable_modifiers, modifiers): (Vec<_>, Vec<_>) =
            effect.modifiers.iter().map(modifier).partition(|modifier| modifier.of.variable().is_some());
        let (facts, mut vars, mut variables) = (&tables.linked.facts, Vec::new(), Vec::new());
        for (name, first) in effect.variables.iter() {
            let var = tables.variables.of_effects[name.index()];
            vars.push(VarDef::holding(var, Variable::Fact(Fact::EffectVariable(name.index() as u32))));
            variables.push((var, first.clone()));
        }
        let reads_elapsed = facts.elapsed.contains(&name.index());
        vars.extend(reads_elapsed.then(|| VarDef::public(tables.variables.started)));
        let reactions = tables.add_reactions(name, &effect.reactions, tree, &mut vars);
        let has_own_state = !vars.is_empty() || facts.own_state.contains(&name.index());
        let following = tables.following(effect, held_amounts(effect), &mut vars);
        let filters =
            || modifiers.iter().chain(&variable_modifiers).filter_map(|modifier| modifier.when.as_ref());
        let reads_instance = |variable: Variable<'_>| !matches!(variable, Variable::Target(_));
        let flags = [
            (EffectFlags::CONDITIONS, conditions().next().is_some()),
            (EffectFlags::OWN_CONDITIONS, conditions().any(|condition| condition.reads(&reads_instance))),
            (EffectFlags::HIT_MODIFIERS, filters().next().is_some()),
            (EffectFlags::HIT_TESTS, filters().any(|when| when.has_test())),
            (EffectFlags::BLOCKS, !effect.blocks.is_empty()),
            (EffectFlags::IMMUNITY, !effect.immune_to.is_empty()),
            (EffectFlags::CONVERTS, !effect.convert.is_empty()),
            (EffectFlags::STEPS, !(effect.outgoing.is_empty() && effect.incoming.is_empty())),
            (EffectFlags::SPENDS, effect.reactions.iter().any(|reaction| reaction.spends.is_some())),
            (EffectFlags::SHIELD, effect.shield.is_some()),
            (EffectFlags::BOOSTS, !effect.boosts.is_empty()),
            (EffectFlags::AURA, effect.aura.is_some()),
            (EffectFlags::BEHAVIOUR, effect.behaviour.is_some()),
            (
                EffectFlags::BY_SOURCE,
                effect.stacking.as_ref().is_some_and(|stacking| stacking.holders.is_some())
                    || facts.holders.contains(&name.index()),
            ),
            (EffectFlags::INPUTS, !following.inputs.is_empty()),
            (EffectFlags::FOLLOWS, following.follows()),
            (EffectFlags::FOLLOWS_CLOCK, following.follows_clock),
            (EffectFlags::VARIABLE_MODIFIERS, !variable_modifiers.is_empty()),
            (EffectFlags::OWN_STATE, has_own_state),
        ];
        let flags = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag));
        let shield_vars = effect.shield.iter().flat_map(|shield| {
            [VarIndex::SHIELD, VarIndex::SHIELD_FULL].map(|var| VarDef {
                var,
                inputs: shield.decay.iter().chain([&shield.amount]).cloned().collect(),
            })
        });
        Self {
            name: EffectName(name.clone()),
            flags: flags.fold(EffectFlags::of_reactions(&effect.reactions), BitOr::bitor),
            tags: tree.set(&effect.tags),
            duration: effect.duration.clone(),
            chance: effect.chance.clone(),
            requires: Condition::compile(&effect.requires),
            condition_inputs: conditions()
                .map(|condition| condition.inputs())
                .fold(ActorInputs::NONE, BitOr::bitor),
            grants: tree.grants(&effect.grants),
            abilities: effect.abilities.iter().map(|name| index_of(name)).collect(),
            period: effect.period.clone(),
            ticks: effect.ticks,
            tick_on_apply: effect.tick_on_apply,
            last_tick: effect.last_tick,
            source_values: effect.source_values,
            stacking: effect.stacking.clone(),
            blocks: (&effect.blocks).into(),
            immune_to: TagList::new(&effect.immune_to),
            convert: effect.convert.iter().map(ConversionDef::compile).collect(),
            steps: EffectStep::compile_all(effect, tree),
            shield: effect.shield.as_ref().map(|content::Shield { amount, absorbs, decay }| {
                Box::new(ShieldDef {
                    amount: amount.clone(),
                    absorbs: Condition::compile(absorbs),
                    decay: decay.clone(),
                })
            }),
            aura: effect.aura.as_ref().map(aura),
            boosts: effect.boosts.iter().map(|def| boost(def, tree)).collect(),
            vars: shield_vars.chain(vars).collect(),
            on_apply: compile_actions(&effect.on_apply, tree),
            on_tick: compile_actions(&effect.on_tick, tree),
            on_full_stacks: compile_actions(&effect.on_full_stacks, tree),
            on_expire: compile_actions(&effect.on_expire, tree),
            on_end: compile_actions(&effect.on_end, tree),
            persists: effect.persists,
            affects_dead: effect.affects_dead,
            behaviour: effect.behaviour.as_deref().map(index_of),
            reads_target: held_amounts(effect).any(|(amount, is_live)| !is_live && amount.reads().target),
            can_feed_itself: effect.modifiers.iter().any(|modifier| modifier.amount.reads().source),
            is_random: held_amounts(effect).any(|(amount, _)| amount.reads().random),
            active_while,
            removed_when,
            modifiers: modifiers.into(),
            variable_modifiers: variable_modifiers.into(),
            variables: variables.into(),
            reads_elapsed,
            following,
            reactions,
        }
    }

    /// Makes it an item's: it lasts while it is worn, alive or dead, and joins no other.
    pub(super) fn wear(&mut self) {
        self.flags = self.flags | EffectFlags::ITEM;
        (self.duration, self.chance, self.stacking, self.ticks) = (Lifetime::Forever, None, None, None);
        (self.persists, self.affects_dead) = (true, true);
    }

    #[inline]
    pub(crate) fn lasts(&self) -> bool {
        !matches!(self.duration, Lifetime::Instant)
    }

    #[inline]
    pub(crate) fn is_periodic(&self) -> bool {
        self.period.is_some() || self.ticks.is_some()
    }
}

/// The amounts that are worked out again while it lives, each with whether it is live. Any other must
/// give the same each time.
fn held_amounts(effect: &Effect) -> impl Iterator<Item = (&Magnitude, bool)> {
    let boosts = effect.boosts.iter().flat_map(|boost| &boost.modifiers);
    (effect.modifiers.iter().map(|modifier| (&modifier.amount, modifier.live == Some(true))))
        .chain(boosts.map(|modifier| (&modifier.amount, modifier.live == Some(true))))
        .chain(effect.shield.iter().map(|shield| (&shield.amount, false)))
        .chain(effect.period.iter().map(|period| (&period.amount, false)))
        .chain(effect.boosts.iter().flat_map(|boost| &boost.cooldown_rate).map(|rate| (rate, false)))
}

//! A compiled ability.

use alloc::boxed::Box;

use smallvec::SmallVec;

use super::{
    action::{Actions, compile_actions},
    condition::Condition,
    tags::{TagList, TagSet, TagTree},
};
use crate::{
    content::{
        self, Ability, AbilityName, Affects, CooldownStart, Delivery, Input, LaunchOn, Lifetime, Magnitude,
        Name, Payment, SourceValues, Span,
    },
    world::base::{
        AbilityIndex, AttributeIndex, BehaviourIndex, EffectIndex, GroupIndex, StatIndex, TagIndex, index_of,
    },
};

/// Fields that `content::Ability` has too mean the same here.
pub(crate) struct AbilityDef {
    pub name: AbilityName,
    pub input: Input,
    pub tags: TagSet,
    pub stats: Box<[(StatIndex, Magnitude)]>,
    pub requires: Condition,
    pub cancelled_by: TagList,
    pub unstoppable: bool,
    /// Those that are paid at commit.
    pub costs: Box<[CostDef]>,
    pub tick_costs: Box<[CostDef]>,
    pub cooldown: Option<CooldownDef>,
    pub global_cooldown: Option<Box<GlobalCooldownDef>>,
    pub recast: Option<Box<RecastDef>>,
    pub shared: bool,
    pub cast_time: Option<Span>,
    pub duration: Lifetime,
    pub period: Option<Span>,
    pub notifies: Box<[Span]>,
    /// With their parents, as are `dash_grants`.
    pub grants: Box<[TagIndex]>,
    pub dash_grants: Box<[TagIndex]>,
    pub effects: Box<[EffectIndex]>,
    pub delivery: Delivery,
    pub affects: SmallVec<[Affects; 3]>,
    pub affects_dead: bool,
    pub affects_only: Condition,
    pub skips_visited: bool,
    pub launches: LaunchOn,
    pub source_values: SourceValues,
    pub on_hit: Actions,
    pub on_activate: Actions,
    pub on_notify: Actions,
    pub on_tick: Actions,
    pub on_launch: Actions,
    pub on_stop: Actions,
    pub on_end: Actions,
    pub behaviour: Option<BehaviourIndex>,
    /// It is not passive.
    pub is_cast: bool,
    /// It stays active until its key ends it, if it has no duration.
    pub follows_key: bool,
    /// Nothing keeps it active past its activation.
    pub is_instant: bool,
}

pub(crate) struct CostDef {
    pub pool: AttributeIndex,
    pub amount: Magnitude,
    pub payment: Payment,
}

pub(crate) struct CooldownDef {
    pub duration: Span,
    pub charges: Magnitude,
    pub starts: CooldownStart,
    pub group: Option<GroupIndex>,
    pub rate: Magnitude,
}

pub(crate) struct GlobalCooldownDef {
    pub duration: Span,
    pub group: GroupIndex,
}

pub(crate) struct RecastDef {
    pub ability: AbilityIndex,
    pub within: Span,
    /// The cooldown starts as the series of casts ends, and at no other moment.
    pub starts_cooldown: bool,
}

impl AbilityDef {
    pub(super) fn compile(name: &Name, ability: &Ability, tree: &TagTree) -> Self {
        let costs = |each_tick: bool| {
            let due = ability.costs.iter().filter(|cost| cost.each_tick == each_tick);
            due.map(|cost| CostDef {
                pool: index_of(&cost.pool),
                amount: cost.amount.clone(),
                payment: cost.payment,
            })
            .collect()
        };
        let starts_cooldown = ability.recast.as_ref().is_some_and(|recast| recast.delays_cooldown)
            && ability.cooldown.as_ref().is_some_and(|cooldown| cooldown.starts != CooldownStart::Request);
        let cooldown =
            |content::Cooldown { duration, charges, starts, group, rate }: &content::Cooldown| CooldownDef {
                duration: duration.clone(),
                charges: charges.clone(),
                starts: if starts_cooldown { CooldownStart::Request } else { *starts },
                rate: rate.clone(),
                group: group.as_deref().map(index_of),
            };
        Self {
            name: AbilityName(name.clone()),
            input: ability.input.clone(),
            tags: tree.set(&ability.tags),
            stats: ability.stats.iter().map(|(name, amount)| (index_of(name), amount.clone())).collect(),
            requires: Condition::compile(&ability.requires),
            cancelled_by: TagList::new(&ability.cancelled_by),
            unstoppable: ability.unstoppable,
            costs: costs(false),
            tick_costs: costs(true),
            cooldown: ability.cooldown.as_ref().map(cooldown),
            global_cooldown: ability.global_cooldown.as_ref().map(
                |content::GlobalCooldown { duration, group }| {
                    Box::new(GlobalCooldownDef { duration: duration.clone(), group: index_of(group) })
                },
            ),
            recast: ability.recast.as_ref().map(|content::Recast { ability, within, .. }| {
                Box::new(RecastDef { ability: index_of(ability), within: within.clone(), starts_cooldown })
            }),
            shared: ability.shared,
            cast_time: ability.cast_time.clone(),
            duration: ability.duration.clone(),
            period: ability.period.clone(),
            notifies: ability.notifies.as_slice().into(),
            grants: tree.grants(&ability.grants),
            dash_grants: tree.grants(if let Delivery::Dash(dash) = &ability.delivery {
                &dash.grants
            } else {
                &[]
            }),
            effects: ability.effects.iter().map(|name| index_of(name)).collect(),
            delivery: ability.delivery.clone(),
            affects: ability.affects.as_slice().into(),
            affects_dead: ability.affects_dead,
            affects_only: Condition::compile(&ability.affects_only),
            skips_visited: ability.skips_visited,
            launches: ability.launches,
            source_values: ability.source_values,
            on_hit: compile_actions(&ability.on_hit, tree),
            on_activate: compile_actions(&ability.on_activate, tree),
            on_notify: compile_actions(&ability.on_notify, tree),
            on_tick: compile_actions(&ability.on_tick, tree),
            on_launch: compile_actions(&ability.on_launch, tree),
            on_stop: compile_actions(&ability.on_stop, tree),
            on_end: compile_actions(&ability.on_end, tree),
            behaviour: ability.behaviour.as_deref().map(index_of),
            is_cast: ability.is_cast(),
            follows_key: ability.follows_key(),
            is_instant: ability.ends_at_once(),
        }
    }

    #[inline]
    pub(crate) fn cooldown_starts(&self, at: CooldownStart) -> bool {
        self.cooldown.as_ref().is_some_and(|cooldown| cooldown.starts == at)
    }
}

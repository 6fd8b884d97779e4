//! Compiled actions.

use alloc::boxed::Box;

use super::{
    condition::{Condition, Filter},
    tags::{TagSet, TagTree},
};
use crate::{
    content::{
        self, AttributeName, CooldownChange, HitKind, Magnitude, Name, Operation, Relation, Share, Span, Who,
    },
    world::base::{AbilityIndex, AttributeIndex, CueIndex, EffectIndex, TagIndex, index_of},
};

pub(crate) type Actions = Box<[Action]>;

pub(crate) enum Action {
    Hit(HitAction),
    Change(ChangeAction),
    Apply(ApplyAction),
    Dispel(DispelAction),
    Cue {
        cue: CueIndex,
        to: Who,
    },
    Launch(AbilityIndex),
    Cooldown(CooldownAction),
    Revive {
        share: Magnitude,
        to: Who,
    },
    When(Box<Branch>),
    /// By the index of the variable's name.
    Set {
        variable: usize,
        amount: Magnitude,
    },
    Signal {
        tag: TagIndex,
        amount: Magnitude,
        to: Who,
    },
    Each(Box<Selector>),
    Cancel(Box<CancelAction>),
    Copy {
        picks: EffectPicks,
        from: Who,
        to: Who,
    },
    Extend {
        picks: EffectPicks,
        by: Span,
        to: Who,
    },
    Kill(Who),
    /// Each list with its weight.
    Pick(Box<[(Magnitude, Actions)]>),
    With {
        given: Box<[(Name, Magnitude)]>,
        then: Actions,
    },
    Tick {
        picks: EffectPicks,
        share: Magnitude,
        to: Who,
    },
}

/// Damage or healing.
pub(crate) struct HitAction {
    pub kind: HitKind,
    pub amount: Magnitude,
    /// If there are any, they take the place of `amount`.
    pub parts: Box<[(TagIndex, Magnitude)]>,
    pub then: Actions,
    pub tags: TagSet,
    pub pool: Option<AttributeIndex>,
    pub overflow: Option<EffectIndex>,
    pub to: Who,
}

pub(crate) struct ChangeAction {
    pub attribute: AttributeIndex,
    pub operation: Operation,
    pub amount: Magnitude,
    pub of: Option<Share>,
    pub to: Who,
}

pub(crate) struct ApplyAction {
    pub effect: EffectIndex,
    pub given: Box<[(Name, Magnitude)]>,
    pub to: Who,
    pub level: Option<Magnitude>,
    pub stacks: Option<Magnitude>,
    pub duration: Option<Span>,
}

/// Which of an actor's effects an action is for.
pub(crate) struct EffectPicks {
    pub effects: Filter<EffectIndex>,
    pub from_source: bool,
    pub count: Option<u32>,
    pub newest: bool,
}

pub(crate) struct DispelAction {
    pub picks: EffectPicks,
    pub stacks: Option<Magnitude>,
    pub then: Actions,
    pub to: Who,
}

pub(crate) struct CooldownAction {
    pub change: CooldownChange,
    pub abilities: Filter<AbilityIndex>,
    pub to: Who,
}

pub(crate) struct CancelAction {
    pub abilities: Filter<AbilityIndex>,
    pub lockout: Option<content::Lockout>,
    pub to: Who,
}

pub(crate) struct Branch {
    pub target: Condition,
    pub source: Condition,
    pub effect: Option<Filter<EffectIndex>>,
    pub test: Option<Magnitude>,
    pub chance: Option<Magnitude>,
    pub then: Actions,
    pub otherwise: Actions,
}

/// A compiled `Each`.
pub(crate) struct Selector {
    pub of: Relation,
    pub whose: Who,
    pub except: Box<[Who]>,
    pub among_targets: bool,
    pub requires: Condition,
    pub affects_dead: bool,
    /// What to sort by, and the sign that puts the best first.
    pub rank: Option<(Magnitude, f64)>,
    pub count: Option<Magnitude>,
    pub chain: bool,
    pub then: Actions,
}

impl Selector {
    fn compile(each: &content::Each, tree: &TagTree) -> Self {
        let content::Each {
            of,
            whose,
            except,
            among_targets,
            requires,
            affects_dead,
            lowest,
            highest,
            count,
            chain,
            then,
        } = each;
        Self {
            of: of.clone(),
            whose: *whose,
            except: except.as_slice().into(),
            among_targets: *among_targets,
            requires: Condition::compile(requires),
            affects_dead: *affects_dead,
            rank: lowest.clone().zip(Some(1.0)).or_else(|| highest.clone().zip(Some(-1.0))),
            count: count.clone(),
            chain: *chain,
            then: compile_actions(then, tree),
        }
    }
}

pub(super) fn compile_actions(actions: &[content::Action], tree: &TagTree) -> Actions {
    actions.iter().map(|action| Action::compile(action, tree)).collect()
}

impl Action {
    // Content is taken apart field by field, so that a key which is added cannot be forgotten.
    pub(super) fn compile(action: &content::Action, tree: &TagTree) -> Self {
        let hit = |kind, amount: &Magnitude, tags, pool: &Option<AttributeName>, overflow, to, then| {
            let pool = pool.as_deref().map(index_of);
            let (parts, then) = (Box::default(), compile_actions(then, tree));
            HitAction { kind, amount: amount.clone(), parts, then, tags: tree.set(tags), pool, overflow, to }
        };
        match action {
            content::Action::Damage(content::Damage { amount, parts, tags, pool, to, then }) => {
                let parts = parts.iter().map(|(tag, amount)| (index_of(tag), amount.clone())).collect();
                Self::Hit(HitAction { parts, ..hit(HitKind::Damage, amount, tags, pool, None, *to, then) })
            }
            content::Action::Heal(content::Heal { amount, tags, pool, overflow, to, then }) => Self::Hit(
                hit(HitKind::Heal, amount, tags, pool, overflow.as_deref().map(index_of), *to, then),
            ),
            &content::Action::Change(content::Change { ref attribute, operation, ref amount, of, to }) => {
                Self::Change(ChangeAction {
                    attribute: index_of(attribute),
                    operation,
                    amount: amount.clone(),
                    of,
                    to,
                })
            }
            content::Action::Apply(content::Apply { effect, given, to, stacks, duration, level }) => {
                Self::Apply(ApplyAction {
                    effect: index_of(effect),
                    given: given.0.as_slice().into(),
                    level: level.clone(),
                    stacks: stacks.clone(),
                    duration: duration.clone(),
                    to: *to,
                })
            }
            &content::Action::Dispel(content::Dispel {
                ref effects,
                from_source,
                count,
                to,
                ref stacks,
                newest,
                ref then,
            }) => Self::Dispel(DispelAction {
                picks: EffectPicks { effects: effects.into(), from_source, count, newest },
                stacks: stacks.clone(),
                then: compile_actions(then, tree),
                to,
            }),
            &content::Action::Copy(content::CopyEffects {
                ref effects,
                from_source,
                count,
                newest,
                from,
                to,
            }) => Self::Copy {
                picks: EffectPicks { effects: effects.into(), from_source, count, newest },
                from,
                to,
            },
            &content::Action::Extend(content::ExtendEffects { ref by, ref effects, from_source, to }) => {
                let picks = EffectPicks { effects: effects.into(), from_source, count: None, newest: false };
                Self::Extend { picks, by: by.clone(), to }
            }
            &content::Action::Tick(content::TickEffects { ref effects, ref share, from_source, to }) => {
                let picks = EffectPicks { effects: effects.into(), from_source, count: None, newest: false };
                Self::Tick { picks, share: share.clone(), to }
            }
            content::Action::Pick(outcomes) => {
                let compile =
                    |content::PickOutcome { weight, then }: &_| (weight.clone(), compile_actions(then, tree));
                Self::Pick(outcomes.iter().map(compile).collect())
            }
            content::Action::With(content::WithGiven { given, then }) => {
                Self::With { given: given.0.as_slice().into(), then: compile_actions(then, tree) }
            }
            content::Action::Kill(content::Kill { to }) => Self::Kill(*to),
            content::Action::Cue(content::Cue { name, to }) => Self::Cue { cue: index_of(name), to: *to },
            content::Action::Launch(name) => Self::Launch(index_of(name)),
            content::Action::Cooldown(content::CooldownAction { change, abilities, to }) => {
                Self::Cooldown(CooldownAction {
                    change: change.clone(),
                    abilities: abilities.into(),
                    to: *to,
                })
            }
            content::Action::Cancel(content::Cancel { abilities, lockout, to }) => {
                Self::Cancel(Box::new(CancelAction {
                    abilities: abilities.into(),
                    lockout: lockout.clone(),
                    to: *to,
                }))
            }
            content::Action::Revive(content::Revive { share, to }) => {
                Self::Revive { share: share.clone(), to: *to }
            }
            content::Action::Set(content::SetEffectVariable { variable, amount }) => {
                Self::Set { variable: variable.index(), amount: amount.clone() }
            }
            content::Action::Signal(content::Signal { tag, amount, to }) => {
                Self::Signal { tag: index_of(tag), amount: amount.clone(), to: *to }
            }
            content::Action::Each(each) => Self::Each(Box::new(Selector::compile(each, tree))),
            content::Action::When(content::When {
                target,
                source,
                test,
                chance,
                then,
                otherwise,
                effect,
            }) => Self::When(Box::new(Branch {
                target: Condition::compile(target),
                source: Condition::compile(source),
                effect: effect.as_ref().map(Into::into),
                test: test.clone(),
                chance: chance.clone(),
                then: compile_actions(then, tree),
                otherwise: compile_actions(otherwise, tree),
            })),
        }
    }
}

//! Checks that every start has exactly one end, and that events agree with the world.

use std::collections::BTreeSet;

use attr_core::{content::Lifetime, prelude::*, world::CastStage};

use crate::{
    check::{Verdict, ensure},
    schema::{GameEvent, GameWorld},
    show::Show,
};

/// Something that has started and not ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Open {
    Actor(ActorId),
    Turn(ActorId),
    Death(ActorId),
    Tag(ActorId, String),
    Effect(EffectId),
    Suspension(EffectId),
    Grant(AbilityId),
    Cast(AbilityId),
    Charge(AbilityId),
    Launch(LaunchId),
}

impl Open {
    fn noun(&self) -> &'static str {
        match self {
            Self::Actor(_) => "an actor",
            Self::Turn(_) => "a turn",
            Self::Death(_) => "a death",
            Self::Tag(..) => "a tag",
            Self::Effect(_) => "an effect",
            Self::Suspension(_) => "a suspension",
            Self::Grant(_) => "a grant",
            Self::Cast(_) => "a cast",
            Self::Charge(_) => "a charge",
            Self::Launch(_) => "a launch",
        }
    }
}

/// What a game that reads only events believes to be going on.
#[derive(Clone, Debug, Default)]
pub struct Lifetimes(BTreeSet<Open>);

impl Lifetimes {
    /// What is going on in `world`, for a listener that arrives late.
    pub fn of(world: &GameWorld) -> Self {
        let mut open: BTreeSet<_> = world.launches().map(|launch| Open::Launch(launch.id())).collect();
        for actor in world.actors() {
            let id = actor.id();
            open.insert(Open::Actor(id));
            open.extend(actor.is_in_turn().then_some(Open::Turn(id)));
            open.extend(actor.is_dead().then_some(Open::Death(id)));
            for (tag, _) in actor.tags() {
                let parents = tag.match_indices('.').map(|(end, _)| &tag.as_str()[..end]);
                open.extend(parents.chain([tag.as_str()]).map(|tag| Open::Tag(id, tag.into())));
            }
            for effect in actor.effects() {
                open.insert(Open::Effect(effect.id()));
                open.extend(effect.is_suspended().then_some(Open::Suspension(effect.id())));
            }
            for ability in actor.abilities() {
                open.insert(Open::Grant(ability.id()));
                open.extend(ability.stage().map(|_| Open::Cast(ability.id())));
                open.extend(
                    (ability.stage() == Some(CastStage::Charging)).then_some(Open::Charge(ability.id())),
                );
            }
        }
        Self(open)
    }

    /// Breaks the law if the event starts what has started, or ends what has not. `content` is that
    /// under which it was raised.
    pub fn hear(&mut self, event: &GameEvent, content: &Content) -> Verdict {
        let actor = event.actor;
        let (open, starts) = match event.kind {
            EventKind::Spawned => (Open::Actor(actor), true),
            EventKind::Despawned => {
                // These have no end of their own when the actor goes.
                self.0.retain(|open| match *open {
                    Open::Turn(id) | Open::Death(id) | Open::Tag(id, _) => id != actor,
                    Open::Grant(id) => id.actor() != actor,
                    _ => true,
                });
                (Open::Actor(actor), false)
            }
            EventKind::TurnBegan => (Open::Turn(actor), true),
            EventKind::TurnEnded => (Open::Turn(actor), false),
            EventKind::Died { .. } => (Open::Death(actor), true),
            EventKind::Revived => (Open::Death(actor), false),
            EventKind::TagGained(ref tag) => (Open::Tag(actor, tag.as_str().into()), true),
            EventKind::TagLost(ref tag) => (Open::Tag(actor, tag.as_str().into()), false),
            EventKind::Effect { id, ref name, moment, .. } => match moment {
                EffectMoment::Applied
                    if content.effects.get(name).is_some_and(|it| it.duration == Lifetime::Instant) =>
                {
                    return Ok(());
                }
                EffectMoment::Applied => (Open::Effect(id), true),
                EffectMoment::Suspended => (Open::Suspension(id), true),
                EffectMoment::Resumed => (Open::Suspension(id), false),
                EffectMoment::Ended(_) => {
                    self.0.remove(&Open::Suspension(id));
                    (Open::Effect(id), false)
                }
                _ => return Ok(()),
            },
            EventKind::Ability { id, ref moment, .. } => match moment {
                AbilityMoment::Granted => (Open::Grant(id), true),
                AbilityMoment::Revoked => (Open::Grant(id), false),
                AbilityMoment::Charging => {
                    self.0.insert(Open::Charge(id));
                    (Open::Cast(id), true)
                }
                AbilityMoment::Started if self.0.remove(&Open::Charge(id)) => return Ok(()),
                AbilityMoment::Started => (Open::Cast(id), true),
                AbilityMoment::Ended(_) => {
                    self.0.remove(&Open::Charge(id));
                    (Open::Cast(id), false)
                }
                _ => return Ok(()),
            },
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => (Open::Launch(id), true),
            EventKind::Launch { id, moment: LaunchMoment::Ended, .. } => (Open::Launch(id), false),
            _ => return Ok(()),
        };
        let kind =
            format!("{} {}", open.noun(), if starts { "starts twice" } else { "ends without a start" });
        ensure(if starts { self.0.insert(open) } else { self.0.remove(&open) }, &kind, || event.show())
    }

    /// Breaks the law unless exactly what has started and not ended is going on in `world`.
    pub fn agrees_with(&self, world: &GameWorld) -> Verdict {
        self.0.symmetric_difference(&Self::of(world).0).try_for_each(|open| {
            let what = if self.0.contains(open) { "ends" } else { "starts" };
            ensure(false, &format!("{} {what} with no event", open.noun()), || format!("{open:?}"))
        })
    }
}

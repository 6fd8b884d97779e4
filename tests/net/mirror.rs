//! What a game knows if it only follows events.

use std::collections::BTreeSet;

use attr_core::{content::Lifetime, prelude::*, world::CastStage};

/// Everything that has started and not yet ended.
#[derive(Default, Debug, PartialEq)]
pub struct Mirror {
    actors: BTreeSet<ActorId>,
    dead: BTreeSet<ActorId>,
    in_turn: BTreeSet<ActorId>,
    tags: BTreeSet<(ActorId, String)>,
    effects: BTreeSet<EffectId>,
    suspended: BTreeSet<EffectId>,
    launches: BTreeSet<LaunchId>,
    casts: BTreeSet<AbilityId>,
    charging: BTreeSet<AbilityId>,
}

impl Mirror {
    /// Returns false if the event starts what is going on, or ends what is not.
    pub fn follow<K: AttributeType, C>(&mut self, event: &Event<K, C>, content: &Content) -> bool {
        let is_instant =
            |name| content.effects.get(name).is_some_and(|def| def.duration == Lifetime::Instant);
        match &event.kind {
            EventKind::Spawned => self.actors.insert(event.actor),
            EventKind::Despawned => {
                self.tags.retain(|tag| tag.0 != event.actor);
                self.dead.remove(&event.actor);
                self.in_turn.remove(&event.actor);
                self.actors.remove(&event.actor)
            }
            EventKind::Died { .. } => self.dead.insert(event.actor),
            EventKind::Revived => self.dead.remove(&event.actor),
            EventKind::TurnBegan => self.in_turn.insert(event.actor),
            EventKind::TurnEnded => self.in_turn.remove(&event.actor),
            EventKind::TagGained(tag) => self.tags.insert((event.actor, tag.to_string())),
            EventKind::TagLost(tag) => self.tags.remove(&(event.actor, tag.to_string())),
            EventKind::Effect { name, moment: EffectMoment::Applied, .. } if is_instant(name) => true,
            EventKind::Effect { id, moment: EffectMoment::Applied, .. } => self.effects.insert(*id),
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => {
                self.suspended.remove(id);
                self.effects.remove(id)
            }
            EventKind::Effect { id, moment: EffectMoment::Suspended, .. } => {
                self.effects.contains(id) && self.suspended.insert(*id)
            }
            EventKind::Effect { id, moment: EffectMoment::Resumed, .. } => self.suspended.remove(id),
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => self.launches.insert(*id),
            EventKind::Launch { id, moment: LaunchMoment::Ended, .. } => self.launches.remove(id),
            EventKind::Ability { id, moment, .. } => match moment {
                AbilityMoment::Charging => self.charging.insert(*id) && self.casts.insert(*id),
                AbilityMoment::Started => self.charging.remove(id) || self.casts.insert(*id),
                AbilityMoment::Ended(_) => {
                    self.charging.remove(id);
                    self.casts.remove(id)
                }
                _ => true,
            },
            _ => true,
        }
    }

    /// What is going on in `world`.
    pub fn of<K: AttributeType, C: EffectContext>(world: &World<K, C>) -> Self {
        let mut mirror =
            Self { launches: world.launches().map(|launch| launch.id()).collect(), ..Self::default() };
        for actor in world.actors() {
            mirror.actors.insert(actor.id());
            mirror.dead.extend(actor.is_dead().then_some(actor.id()));
            mirror.effects.extend(actor.effects().map(|effect| effect.id()));
            let suspended = actor.effects().filter(|effect| effect.is_suspended());
            mirror.suspended.extend(suspended.map(|effect| effect.id()));
            mirror.in_turn.extend(actor.is_in_turn().then_some(actor.id()));
            for ability in actor.abilities() {
                mirror.casts.extend(ability.stage().map(|_| ability.id()));
                mirror
                    .charging
                    .extend((ability.stage() == Some(CastStage::Charging)).then_some(ability.id()));
            }
            for (tag, _) in actor.tags() {
                let ends = tag.match_indices('.').map(|(dot, _)| dot).chain([tag.len()]);
                mirror.tags.extend(ends.map(|end| (actor.id(), tag[..end].to_owned())));
            }
        }
        mirror
    }
}

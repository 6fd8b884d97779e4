//! What a game knows if it only follows events.

use std::collections::BTreeSet;

use attr_core::{content::Lifetime, prelude::*};

/// Everything that has started and not yet ended.
#[derive(Default, Debug, PartialEq)]
pub struct Mirror {
    actors: BTreeSet<ActorId>,
    dead: BTreeSet<ActorId>,
    tags: BTreeSet<(ActorId, String)>,
    effects: BTreeSet<EffectId>,
    launches: BTreeSet<LaunchId>,
    casts: BTreeSet<AbilityId>,
}

impl Mirror {
    /// Checks that every start in `events` has exactly one end, or is still going on in `world`.
    pub fn check<K: AttributeType, C: EffectContext>(
        events: &[Event<K, C>],
        world: &World<K, C>,
    ) -> Result<(), String> {
        let (mut mirror, mut charging) = (Self::default(), BTreeSet::new());
        for event in events {
            if !mirror.follow(event, &mut charging, world.rules().content()) {
                return Err(format!("a second start or end: {event:?}"));
            }
        }
        let state = Self::of(world);
        if mirror == state {
            Ok(())
        } else {
            Err(format!("the events give {mirror:?}, but the world has {state:?}"))
        }
    }

    /// Returns false if the event starts what is going on, or ends what is not.
    fn follow<K: AttributeType, C>(
        &mut self,
        event: &Event<K, C>,
        charging: &mut BTreeSet<AbilityId>,
        content: &Content,
    ) -> bool {
        let is_instant =
            |name| content.effects.get(name).is_some_and(|def| def.duration == Lifetime::Instant);
        match &event.kind {
            EventKind::Spawned => self.actors.insert(event.actor),
            EventKind::Despawned => {
                self.tags.retain(|tag| tag.0 != event.actor);
                self.dead.remove(&event.actor);
                self.actors.remove(&event.actor)
            }
            EventKind::Died { .. } => self.dead.insert(event.actor),
            EventKind::Revived => self.dead.remove(&event.actor),
            EventKind::TagGained(tag) => self.tags.insert((event.actor, tag.to_string())),
            EventKind::TagLost(tag) => self.tags.remove(&(event.actor, tag.to_string())),
            EventKind::Effect { name, moment: EffectMoment::Applied, .. } if is_instant(name) => true,
            EventKind::Effect { id, moment: EffectMoment::Applied, .. } => self.effects.insert(*id),
            EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => self.effects.remove(id),
            EventKind::Launch { id, moment: LaunchMoment::Started(_), .. } => self.launches.insert(*id),
            EventKind::Launch { id, moment: LaunchMoment::Ended, .. } => self.launches.remove(id),
            EventKind::Ability { id, moment, .. } => match moment {
                AbilityMoment::Charging => charging.insert(*id) && self.casts.insert(*id),
                AbilityMoment::Started => charging.remove(id) || self.casts.insert(*id),
                AbilityMoment::Ended(_) => {
                    charging.remove(id);
                    self.casts.remove(id)
                }
                _ => true,
            },
            _ => true,
        }
    }

    fn of<K: AttributeType, C: EffectContext>(world: &World<K, C>) -> Self {
        let mut mirror =
            Self { launches: world.launches().map(|launch| launch.id()).collect(), ..Self::default() };
        for actor in world.actors() {
            mirror.actors.insert(actor.id());
            mirror.dead.extend(actor.is_dead().then_some(actor.id()));
            mirror.effects.extend(actor.effects().map(|effect| effect.id()));
            let in_use = actor.abilities().filter(|ability| ability.stage().is_some());
            mirror.casts.extend(in_use.map(|ability| ability.id()));
            for (tag, _) in actor.tags() {
                let ends = tag.match_indices('.').map(|(dot, _)| dot).chain([tag.len()]);
                mirror.tags.extend(ends.map(|end| (actor.id(), tag[..end].to_owned())));
            }
        }
        mirror
    }
}

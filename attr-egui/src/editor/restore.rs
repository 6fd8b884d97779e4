//! Giving actors back what an edit took from them, once the content has a place for it again.

use attr_core::{
    AttributeType, EffectContext,
    content::{Content, Name},
    world::{ActorId, ActorRef, Loss, World},
};

/// What the game gave an actor, and so no content would give it again.
#[derive(Debug)]
pub(super) struct Belonging {
    actor: ActorId,
    thing: Thing,
}

#[derive(Debug)]
enum Thing {
    /// With no level it comes of an effect, which gives it again by itself.
    Ability {
        name: Name,
        level: Option<u32>,
        slots: Vec<u32>,
    },
    Slot {
        place: u32,
        ability: Option<Name>,
        key: Option<Box<str>>,
        button: Option<Box<str>>,
    },
    Tag(Name),
}

/// The abilities and slots that `content` has no place for. Ask before the reload that takes them.
pub(super) fn at_risk<K: AttributeType, C: EffectContext>(
    world: &World<K, C>,
    content: &Content,
) -> Vec<Belonging> {
    let mut found = Vec::new();
    for actor in world.actors() {
        let mut note = |thing| found.push(Belonging { actor: actor.id(), thing });
        for ability in actor.abilities().filter(|ability| content.abilities.get(ability.name()).is_none()) {
            let slots = actor.slots().zip(0..).filter(|(slot, _)| slot.ability == Some(ability.id()));
            let level = (!is_given(actor, ability.name())).then(|| ability.level());
            note(Thing::Ability {
                name: ability.name().into(),
                level,
                slots: slots.map(|(_, place)| place).collect(),
            });
        }
        for (slot, place) in actor.slots().zip(0..).skip(content.slots as usize) {
            let ability = slot.ability.and_then(|id| world.ability(id).ok()).map(|it| it.name().into());
            note(Thing::Slot { place, ability, key: slot.key.clone(), button: slot.button.clone() });
        }
    }
    found
}

/// Those of `at_risk` that were lost, and the tags that were. The others followed an alias, or were empty.
pub(super) fn lost(mut at_risk: Vec<Belonging>, losses: &[Loss]) -> Vec<Belonging> {
    at_risk.retain(|Belonging { actor, thing }| match thing {
        Thing::Ability { name, .. } => losses.contains(&Loss::Ability(*actor, name.clone())),
        Thing::Slot { place, .. } => losses.contains(&Loss::Slot(*actor, *place)),
        Thing::Tag(_) => false,
    });
    for loss in losses {
        if let Loss::Tag(actor, name) = loss {
            at_risk.push(Belonging { actor: *actor, thing: Thing::Tag(name.clone()) });
        }
    }
    at_risk
}

fn is_given<K: AttributeType, C: EffectContext>(actor: ActorRef<'_, K, C>, ability: &str) -> bool {
    actor.effects().any(|effect| effect.definition().abilities.iter().any(|given| given.as_str() == ability))
}

impl Belonging {
    /// Returns whether it is settled: it is back, or its actor is gone.
    pub(super) fn give_back<K: AttributeType, C: EffectContext>(&self, world: &mut World<K, C>) -> bool {
        let (actor, content) = (self.actor, world.rules().content());
        let Ok(holder) = world.actor(actor) else { return true };
        match &self.thing {
            Thing::Ability { name, .. } if content.abilities.get(name).is_none() => return false,
            Thing::Slot { place, .. } if *place >= content.slots => return false,
            Thing::Tag(name) => return world.add_tag(actor, name).is_ok(),
            Thing::Ability { name, level, slots } => {
                // A slot that was given to another ability meanwhile keeps it.
                let is_free = |place: &&u32| {
                    holder.slots().nth(**place as usize).is_some_and(|slot| slot.ability.is_none())
                };
                let free: Vec<u32> = slots.iter().filter(is_free).copied().collect();
                let ability = match level {
                    Some(level) => {
                        world.grant(actor, name).ok().inspect(|&id| _ = world.set_level(id, *level))
                    }
                    None => holder.ability(name).map(|ability| ability.id()),
                };
                free.into_iter().for_each(|place| _ = ability.map(|id| world.fill_slot(place, id)));
            }
            Thing::Slot { place, ability, key, button } => {
                let ability = ability.as_ref().and_then(|name| holder.ability(name)).map(|it| it.id());
                _ = ability.map(|id| world.fill_slot(*place, id));
                _ = world.bind_key(actor, *place, key.as_deref());
                _ = world.bind_button(actor, *place, button.as_deref());
            }
        }
        true
    }
}

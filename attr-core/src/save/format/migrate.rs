//! From version 1 to the present form.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{Actor, Cooldown, CooldownOf, Effect, Keeper, LoneActor, Value, World, v1};

impl From<v1::World> for World {
    fn from(old: v1::World) -> Self {
        let v1::World { random, actors, free, retired, launches, stances, causes, footer } = old;
        let (actors, definitions) = (actors.into_iter().map(Actor::from).collect(), BTreeMap::new());
        Self {
            random,
            actors,
            free,
            retired,
            launches,
            stances,
            causes,
            notes: Vec::new(),
            definitions,
            auras: Vec::new(),
            footer,
            streams: None,
        }
    }
}

impl From<v1::LoneActor> for LoneActor {
    fn from(v1::LoneActor { actor, left_behind, causes, footer }: v1::LoneActor) -> Self {
        Self {
            actor: actor.into(),
            left_behind,
            causes,
            notes: Vec::new(),
            definitions: BTreeMap::new(),
            footer,
        }
    }
}

impl From<v1::Actor> for Actor {
    fn from(old: v1::Actor) -> Self {
        Self {
            id: old.id,
            name: old.name,
            team: old.team,
            dead: old.dead,
            turn: old.turn,
            in_turn: old.in_turn,
            tags: old.tags,
            held_tags: None,
            attributes: old.attributes,
            effects: old.effects.into_iter().map(Effect::from).collect(),
            abilities: old.abilities,
            cooldowns: old.cooldowns.into_iter().map(Cooldown::from).collect(),
            slots: old.slots,
            regeneration: old.regeneration,
            variables: BTreeMap::new(),
        }
    }
}

impl From<v1::Cooldown> for Cooldown {
    fn from(v1::Cooldown { serial, of, spent, next, duration }: v1::Cooldown) -> Self {
        let of = match of {
            v1::CooldownOf::Ability(serial) => CooldownOf::Ability(serial),
            v1::CooldownOf::Group(name) => CooldownOf::Group(name),
            v1::CooldownOf::Revoked(name) => CooldownOf::Revoked(name),
        };
        Self { serial, of, spent, next, duration, pace: None }
    }
}

impl From<v1::Effect> for Effect {
    fn from(old: v1::Effect) -> Self {
        let v1::Effect {
            serial,
            name,
            stacks,
            active,
            cause,
            expires,
            duration,
            later,
            keeper,
            ticker,
            interval,
            seed,
            ..
        } = old;
        let shield = [("shield", old.shield_left), ("shield_full", old.shield_full)];
        let has_shield = shield.iter().any(|&(_, number)| number != 0.0);
        let variables = shield
            .into_iter()
            .filter(|_| has_shield)
            .map(|(name, number)| (name.into(), Value::Number(number)))
            .collect();
        let keeper = keeper.map(|keeper| match keeper {
            v1::Keeper::Passive(serial) => Keeper::Passive(serial),
            v1::Keeper::Cast(serial) => Keeper::Cast(serial),
            v1::Keeper::Modifier(handle) => Keeper::Modifier(handle),
        });
        Self {
            serial,
            name,
            stacks,
            active,
            cause,
            expires,
            duration,
            later,
            keeper,
            ticker,
            interval,
            seed,
            variables,
        }
    }
}

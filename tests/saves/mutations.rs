//! No edit to a save makes the world panic or hang, as it loads or afterwards.

use attr_core::{
    prelude::*,
    save::{SavedActor, SavedWorld},
};
use serde_json::{Value, json};

use crate::{
    formats::Format,
    harness::secs,
    random_fight::{self as fight, Call, Random},
    version_1::{
        ACTOR_JSON, WORLD_JSON,
        game::{Game, rules},
    },
};

/// Every value beneath `value`, by its pointer.
fn pointers(value: &Value, own: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{own}/{key}"));
        pointers(child, &format!("{own}/{key}"), all);
    }
}

struct Mutator {
    original: Value,
    pointers: Vec<String>,
    random: Random,
}

impl Mutator {
    fn new(original: Value, seed: u64) -> Self {
        let mut all = Vec::new();
        pointers(&original, "", &mut all);
        // Attributes and captured values would otherwise take most of the edits.
        let mut random = Random::new(seed);
        all.retain(|at| !(at.contains("/attributes/") || at.contains("/causes/")) || random.below(6) == 0);
        Self { original, pointers: all, random }
    }

    /// A few edits that mostly keep the layout, so that they reach the checks behind it.
    fn next(&mut self) -> Value {
        let (mut saved, random) = (self.original.clone(), &mut self.random);
        for _ in 0..=random.below(3) {
            let at = random.pick(&self.pointers).unwrap();
            let key = at.rsplit('/').next();
            let alike = random.pick(self.pointers.iter().filter(|other| other.rsplit('/').next() == key));
            let borrowed = self.original.pointer(alike.unwrap()).unwrap().clone();
            let Some(value) = saved.pointer_mut(at) else { continue };
            match value {
                _ if random.below(3) == 0 => *value = borrowed,
                Value::Bool(flag) => *flag = !*flag,
                Value::Number(number) if number.is_f64() => {
                    *value = json!(random.pick([0.0, -1.0, 1e-310, 1e39, f64::MAX, f64::MIN]));
                }
                Value::Number(number) => {
                    let old = number.as_u64().unwrap_or(0);
                    let edges =
                        [0, 2, old + 1, old.saturating_sub(1), u32::MAX.into(), 1 << 62, 1 << 63, u64::MAX];
                    *value = json!(random.pick(edges));
                }
                Value::Array(items) if !items.is_empty() => {
                    let place = random.below(items.len() as u64) as usize;
                    match random.below(3) {
                        0 => drop(items.remove(place)),
                        1 => items.push(items[place].clone()),
                        _ => items.swap(0, place),
                    }
                }
                Value::String(text) => text.push('x'),
                Value::Object(_) => *value = Value::Null,
                _ => *value = borrowed,
            }
        }
        saved
    }
}

/// Uses everything that is live, and saves what comes of it.
fn exercise(mut world: Game) {
    for _ in 0..2 {
        let actors: Vec<_> = world.actors().map(|actor| actor.id()).collect();
        let abilities: Vec<_> =
            world.actors().flat_map(|actor| actor.abilities()).map(|it| it.id()).collect();
        for (launch, &target) in
            world.launches().map(|it| it.id()).collect::<Vec<_>>().into_iter().zip(&actors)
        {
            _ = world.report_hit(launch, target, ());
        }
        for &actor in &actors {
            _ = (world.end_turn(actor), world.begin_turn(actor), world.apply(actor, "fury", ()));
            _ = (world.hit(actor, Hit::damage(15.0)), world.remove_tag(actor, "Blessed"));
        }
        _ = format!("{world:?}");
        world.advance(secs(3.0));
        for id in abilities {
            _ = (world.release(id), world.shorten_cooldown(id, secs(1.0)), world.cast(id, ()));
        }
        _ = actors.first().map(|&actor| world.despawn(actor));
    }
    Format::Postcard.write(&world.save());
}

#[test]
fn a_mutated_fixture_is_refused_or_plays_on() {
    let (rules, mut loaded) = (rules(), 0);
    let mut mutator = Mutator::new(Format::Json.read(WORLD_JSON).unwrap(), 1);
    for _ in 0..800 {
        let Ok(saved) = serde_json::from_value::<SavedWorld>(mutator.next()) else { continue };
        if let Ok((world, _)) = World::restore(rules.clone(), saved) {
            exercise(world);
            loaded += 1;
        }
    }
    assert!((150..650).contains(&loaded), "{loaded}");
}

#[test]
fn a_mutated_actor_is_refused_whole_or_plays_on() {
    let (host, _) = World::restore(rules(), Format::Json.read::<SavedWorld>(WORLD_JSON).unwrap()).unwrap();
    let (mut mutator, mut loaded) = (Mutator::new(Format::Json.read(ACTOR_JSON).unwrap(), 2), 0);
    for _ in 0..400 {
        let Ok(saved) = serde_json::from_value::<SavedActor>(mutator.next()) else { continue };
        let mut world = host.clone();
        if world.restore_actor(saved).is_ok() {
            exercise(world);
            loaded += 1;
        } else {
            assert_eq!(world, host);
        }
    }
    assert!((75..325).contains(&loaded), "{loaded}");
}

#[test]
fn a_mutated_fight_is_refused_or_plays_on() {
    let (editions, mut loaded) = ([0, 1, 2].map(fight::rules), 0);
    for seed in 0..6 {
        let (mut world, script) = (fight::arena(seed), fight::script(seed, 300));
        let mut calls = script.into_iter().filter(|call| !matches!(call, Call::Reload(_)));
        calls.by_ref().take(220).for_each(|call| _ = call.play(&mut world));
        let mut mutator = Mutator::new(serde_json::to_value(world.save()).unwrap(), seed);
        for rules in editions.iter().cycle().take(40) {
            let Ok(saved) = serde_json::from_value::<SavedWorld>(mutator.next()) else { continue };
            if let Ok((mut world, _)) = World::restore(rules.clone(), saved) {
                calls.clone().for_each(|call| _ = call.play(&mut world));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 40, "{loaded}");
}

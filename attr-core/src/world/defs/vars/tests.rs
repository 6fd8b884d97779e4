//! A variable that is declared only here is saved and replicated: `save` and `net` need not know it.

use alloc::{sync::Arc, vec::Vec};
use core::time::Duration;

use super::{NameTable, VarDef};
use crate::{
    content::Name,
    files::Loader,
    net::{Client, ClientId, Server, Settings},
    prelude::*,
    save::SavedWorld,
    world::base::{VarIndex, VarValue},
};

#[derive(AttributeData)]
#[attribute(crate = crate)]
struct Unit {
    #[attribute]
    speed: f32,
}

type Game = World<UnitAttribute>;

/// Rules in which every actor, and the effect `rage`, has each of these counters.
fn rules_with(counters: &[&str]) -> Rules<UnitAttribute> {
    let content = Loader::new().text("game.toml", "effects.rage.duration = 60").load().unwrap();
    let mut rules = Rules::new::<Unit>(content).unwrap();
    let defs = &mut Arc::get_mut(&mut rules.bound).unwrap().defs;
    let mut names = defs.vars.names.names.clone();
    let first = names.len() as u32;
    names.extend(counters.iter().copied().map(Name::from));
    let declared =
        || (first..names.len() as u32).map(|var| VarDef { var: VarIndex(var), inputs: [].into() }).collect();
    defs.vars.names = NameTable::new("variable", names.iter());
    defs.vars.minimums = names.iter().map(|_| 0.0).collect();
    (defs.vars.of_actors, defs.effect_defs[0].vars) = (declared(), declared());
    rules
}

fn combo(world: &Game) -> VarIndex {
    VarIndex(world.rules.bound.vars.names.find("combo").unwrap())
}

/// Sets the combo of the effect's holder, and that of the effect.
fn set_combos(world: &mut Game, rage: EffectId, combos: [f64; 2]) {
    let (var, [of_actor, of_effect]) = (combo(world), combos.map(VarValue::Number));
    world.operate(|engine| {
        engine.touch(rage.actor).unwrap().vars.set(var, of_actor);
        engine.touch_effect(rage).unwrap().extras.vars.set(var, of_effect);
    });
}

fn combos(world: &Game, actor: ActorId) -> [f64; 2] {
    let actor = world.state.actors.get(actor).unwrap();
    [&actor.vars, &actor.effects.iter().next().unwrap().extras.vars].map(|vars| vars.number(combo(world)))
}

/// An actor with a combo of 3, whose effect has one of 5.
fn raging() -> (Game, EffectId) {
    let mut world = World::new(rules_with(&["combo"]), 7);
    let hero = world.spawn(&Unit { speed: 1.0 }, Team(0)).unwrap();
    let rage = world.apply(hero, "rage", ()).unwrap().id().unwrap();
    set_combos(&mut world, rage, [3.0, 5.0]);
    (world, rage)
}

#[test]
fn a_new_counter_is_saved_and_restored() {
    let (world, rage) = raging();
    let text: SavedWorld = serde_json::from_str(&serde_json::to_string(&world.save()).unwrap()).unwrap();
    let binary: SavedWorld = postcard::from_bytes(&postcard::to_allocvec(&world.save()).unwrap()).unwrap();
    for saved in [text, binary] {
        let (restored, report) = World::restore(world.rules.clone(), saved).unwrap();
        assert!(report.is_clean(), "{report}");
        assert_eq!(combos(&restored, rage.actor), [3.0, 5.0]);
        assert_eq!(restored, world);
    }
}

#[test]
fn a_saved_counter_is_found_by_name_or_else_dropped() {
    let (world, rage) = raging();
    let (moved, _) = World::restore(rules_with(&["heat", "combo"]), world.save()).unwrap();
    assert_ne!(combo(&moved), combo(&world));
    assert_eq!(combos(&moved, rage.actor), [3.0, 5.0]);

    let (without, _) = World::restore(rules_with(&["heat"]), world.save()).unwrap();
    assert_eq!(without.state.actors.get(rage.actor).unwrap().vars.iter().len(), 0);
}

#[test]
fn a_new_counter_travels_with_a_saved_actor() {
    let (world, rage) = raging();
    let mut other = World::new(rules_with(&["heat", "combo"]), 1);
    let (hero, _) = other.restore_actor(world.save_actor(rage.actor).unwrap()).unwrap();
    assert_eq!(combos(&other, hero), [3.0, 5.0]);
}

#[test]
fn a_new_counter_reaches_the_owner_and_other_clients() {
    let (mut world, rage) = raging();
    let mut server = Server::new(&mut world, Settings::default());
    let mut clients: Vec<_> = (0..2).map(|_| Client::new(world.rules.clone(), Settings::default())).collect();
    (0..2).for_each(|id| server.connect(ClientId(id)));
    server.set_owner(rage.actor, ClientId(0));
    // The first update is a full one, and the others hold only what changed.
    for expected in [[3.0, 5.0], [4.0, 5.0], [4.0, 0.0]] {
        set_combos(&mut world, rage, expected);
        for (id, client) in (0..).zip(&mut clients) {
            client.send(|message| server.receive(&mut world, ClientId(id), message).unwrap());
        }
        server.advance(&mut world, Duration::from_millis(20));
        server.send(&mut world, |id, message| clients[id.0 as usize].receive(message).unwrap());
        clients.iter().for_each(|client| assert_eq!(combos(client.world(), rage.actor), expected));
    }
}

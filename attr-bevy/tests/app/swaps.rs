use attr_bevy::prelude::*;
use attr_core::world::World;

use crate::{
    game::{HERO, Stat, Stat::*},
    harness::*,
};

/// Its actors have the same ids as the first two of any other world.
fn loaded() -> (World<Stat>, [ActorId; 2]) {
    let mut world = World::new(rules(), 1);
    let actors = [0, 1].map(|team| world.spawn(&HERO, Team(team)).unwrap());
    (world, actors)
}

#[test]
fn a_replaced_world_gets_new_entities() {
    let mut app = app();
    let old = [app.hero(), app.hero(), app.hero()];
    let (world, actors) = loaded();
    assert_eq!(app.sim().replace(world).actors().count(), 3);
    let own = app.world_mut().spawn(Actor(actors[1])).id();
    app.update();
    assert!(old.iter().all(|(entity, _)| !app.exists(*entity)));
    let spawned = app.sim().entity_of(actors[0]).unwrap();
    assert_eq!(app.cast(), [(spawned, actors[0]), (own, actors[1])]);
}

#[test]
fn despawning_an_old_entity_spares_the_loaded_actor_with_its_id() {
    let mut app = app();
    let (entity, old) = app.hero();
    let (world, actors) = loaded();
    assert_eq!(old, actors[0]);
    app.sim().replace(world);
    app.world_mut().despawn(entity);
    app.update();
    assert_eq!((app.sim().actors().count(), app.cast().len()), (2, 2));
}

#[test]
fn an_old_entity_that_is_given_a_loaded_actor_stays() {
    for order in [[0, 1], [1, 0]] {
        let mut app = app();
        let old = [app.hero().0, app.hero().0];
        let (world, actors) = loaded();
        app.sim().replace(world);
        for (place, actor) in order.into_iter().zip(actors) {
            app.world_mut().entity_mut(old[place]).insert(Actor(actor));
        }
        app.update();
        assert_eq!(app.cast(), [(old[order[0]], actors[0]), (old[order[1]], actors[1])]);
        assert_eq!(app.sim().actors().count(), 2);
    }
}

#[test]
fn each_worlds_events_carry_that_worlds_entities() {
    let mut app = app();
    let (old, _) = app.hero();
    let (world, actors) = loaded();
    app.sim().replace(loaded().0);
    app.sim().replace(world);
    app.update();
    let heard: Vec<_> = app.heard().iter().map(|message| message.entity).collect();
    assert_eq!((heard.len(), heard[0]), (5, old));
    assert!(!app.exists(heard[1]) && !app.exists(heard[2]));
    assert_eq!(app.cast(), [(heard[3], actors[0]), (heard[4], actors[1])]);
}

#[test]
fn a_rollback_keeps_the_entities_of_actors_in_both_worlds() {
    let mut app = app();
    let [kept, (fallen_entity, fallen)] = [app.hero(), app.hero()];
    app.update();
    let snapshot = (**app.sim()).clone();

    app.sim().hit(kept.1, Hit::damage(30.0)).unwrap();
    app.world_mut().despawn(fallen_entity);
    let (latecomer, _) = app.hero();
    **app.sim() = snapshot;
    app.update();

    assert_eq!(app.sim().get(kept.1, Health), Ok(100.0));
    assert!(!app.exists(latecomer));
    let revived = app.sim().entity_of(fallen).unwrap();
    assert_eq!(app.cast(), [kept, (revived, fallen)]);
}

#[test]
fn a_saved_game_comes_back_on_the_entities_that_the_game_spawns() {
    let mut app = app();
    let [(gone, _), (old, hero)] = [app.hero(), app.hero()];
    app.world_mut().despawn(gone);
    app.sim().apply(hero, "poison", ()).unwrap();
    app.frames(50, STEP);
    let saved = app.sim().save();
    app.frames(50, STEP);

    let (world, _) = World::restore(app.sim().rules().clone(), saved).unwrap();
    app.sim().replace(world);
    let entity = app.world_mut().spawn(Actor(hero)).id();
    app.heard();
    app.frames(5, STEP);
    assert!(!app.exists(old));
    assert_eq!((app.cast(), app.sim().get(hero, Health)), (vec![(entity, hero)], Ok(89.0)));
    assert_eq!(app.heard().last().unwrap().entity, entity);
}

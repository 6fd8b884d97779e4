use attr_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};

use crate::{
    game::{HERO, Stat::*},
    harness::*,
};

#[test]
fn a_system_ties_an_actor_to_its_own_entity() {
    let mut app = app();
    app.add_systems(FixedUpdate, |mut world: ResMut<Sim>, mut commands: Commands| {
        commands.spawn((Actor(world.spawn(&HERO, Team(0)).unwrap()), Name::new("Ada")));
    });
    app.frames(3, STEP);
    let cast = app.cast();
    assert_eq!(cast.len(), 3);
    for (entity, actor) in cast {
        assert_eq!(app.sim().entity_of(actor), Some(entity));
        assert!(app.world().get::<Name>(entity).is_some());
    }
}

#[test]
fn despawning_the_entity_despawns_the_actor_at_once() {
    let mut app = app();
    let [(entity, actor), other] = [app.hero(), app.hero()];
    app.world_mut().despawn(entity);
    assert!(!app.sim().contains(actor));
    assert_eq!(app.sim().entity_of(actor), None);
    app.update();
    assert_eq!(app.cast(), [other]);
}

#[test]
fn despawning_the_actor_despawns_the_entity_and_its_childrens_actors() {
    let mut app = app();
    let [(rider, actor), (pet, pets_actor)] = [app.hero(), app.hero()];
    app.world_mut().entity_mut(rider).add_child(pet);
    app.sim().despawn(actor).unwrap();
    app.update();
    assert!(!app.exists(rider) && !app.exists(pet) && !app.sim().contains(pets_actor));
    let gone = app.heard().into_iter().filter(|message| message.kind == EventKind::Despawned);
    assert_eq!(gone.map(|message| message.entity).collect::<Vec<_>>(), [rider, pet]);
}

#[test]
fn ties_hold_with_every_event_turned_off() {
    let mut app = app();
    app.sim().listen_to(&[]);
    let (entity, old) = app.hero();
    app.sim().despawn(old).unwrap();
    let new = app.actor();
    app.update();
    assert!(!app.exists(entity));
    let entity = app.sim().entity_of(new).unwrap();
    assert_eq!(app.cast(), [(entity, new)]);
}

#[test]
fn removing_the_component_despawns_the_actor_and_keeps_the_entity() {
    let mut app = app();
    let (entity, actor) = app.hero();
    app.world_mut().entity_mut(entity).remove::<Actor>();
    app.update();
    assert!(!app.sim().contains(actor) && app.exists(entity));
}

#[test]
fn replacing_the_component_despawns_only_the_old_actor() {
    let mut app = app();
    let ((entity, old), new) = (app.hero(), app.actor());
    app.world_mut().entity_mut(entity).insert(Actor(new));
    app.update();
    assert!(!app.sim().contains(old));
    assert_eq!((app.cast(), app.sim().entity_of(new)), (vec![(entity, new)], Some(entity)));
}

#[test]
fn inserting_the_same_actor_again_changes_nothing() {
    let mut app = app();
    let (entity, actor) = app.hero();
    app.world_mut().entity_mut(entity).insert(Actor(actor));
    app.update();
    assert_eq!(app.sim().entity_of(actor), Some(entity));
}

#[test]
fn an_actor_moves_to_the_newest_entity() {
    let mut app = app();
    let (first, actor) = app.hero();
    let second = app.world_mut().spawn(Actor(actor)).id();
    assert!(app.exists(first));
    assert_eq!(app.cast(), [(second, actor)]);
    app.world_mut().despawn(first);
    app.update();
    assert_eq!(app.sim().entity_of(actor), Some(second));
}

#[test]
fn the_plugins_own_entity_gives_way_to_the_games() {
    let mut app = app();
    let actor = app.actor();
    app.update();
    let stand_in = app.sim().entity_of(actor).unwrap();
    let entity = app.world_mut().spawn(Actor(actor)).id();
    assert!(!app.exists(stand_in));
    assert_eq!(app.sim().entity_of(actor), Some(entity));
}

#[test]
fn a_clone_of_the_entity_does_not_take_the_actor() {
    let mut app = app();
    let hero = app.hero();
    app.world_mut().entity_mut(hero.0).clone_and_spawn();
    assert_eq!(app.cast(), [hero]);
}

#[test]
fn an_entity_given_a_stale_id_is_despawned() {
    let mut app = app();
    let stale = app.actor();
    app.sim().despawn(stale).unwrap();
    app.update();
    let (other, entity) = (app.hero(), app.world_mut().spawn(Actor(stale)).id());
    app.update();
    assert!(!app.exists(entity));
    assert_eq!(app.cast(), [other]);
}

#[test]
fn a_disabled_entity_keeps_its_actor_and_goes_with_it() {
    let mut app = app();
    let (entity, actor) = app.hero();
    app.world_mut().entity_mut(entity).insert(Disabled);
    app.update();
    assert_eq!(app.sim().entity_of(actor), Some(entity));
    app.sim().despawn(actor).unwrap();
    app.update();
    assert!(!app.exists(entity));
}

#[test]
fn changes_inside_a_resource_scope_are_caught_up_with() {
    let mut app = app();
    let (old_entity, old) = app.hero();
    let new = app.world_mut().resource_scope(|ecs, mut world: Mut<Sim>| {
        let actor = world.spawn(&HERO, Team(0)).unwrap();
        ecs.despawn(old_entity);
        (ecs.spawn(Actor(actor)).id(), actor)
    });
    app.update();
    assert!(!app.sim().contains(old));
    assert_eq!(app.cast(), [new]);
}

#[test]
fn an_observer_can_read_a_new_actor_and_dress_its_entity() {
    let mut app = app();
    app.add_observer(
        |add: On<Add<Actor>>, actors: Query<&Actor>, world: Res<Sim>, mut commands: Commands| {
            let speed = world.get(actors.get(add.entity).unwrap().0, Speed).unwrap();
            commands.entity(add.entity).insert(Name::new(format!("speed {speed}")));
        },
    );
    let actor = app.actor();
    app.update();
    let entity = app.sim().entity_of(actor).unwrap();
    assert_eq!(app.world().get::<Name>(entity).unwrap().as_str(), "speed 10");
}

#[test]
fn an_observer_may_despawn_what_the_plugin_spawns() {
    let mut app = app();
    app.add_observer(|add: On<Add<Actor>>, mut commands: Commands| commands.entity(add.entity).despawn());
    let actor = app.actor();
    app.update();
    assert!(!app.sim().contains(actor));
    let heard = app.heard();
    assert_eq!((heard.len(), heard[0].entity), (2, heard[1].entity));
}

#[test]
fn the_app_runs_on_without_the_resource() {
    let mut app = app();
    let [(entity, _), other] = [app.hero(), app.hero()];
    let world = app.world_mut().remove_resource::<Sim>().unwrap();
    app.world_mut().despawn(entity);
    app.frames(2, STEP);
    app.insert_resource(world).update();
    assert_eq!((app.cast(), app.sim().actors().count(), app.sim().time()), (vec![other], 1, STEP));
}

#[test]
fn an_observer_finds_the_entity_that_the_game_spawned() {
    let mut app = app();
    app.add_observer(
        |add: On<Add<Actor>>, actors: Query<&Actor>, world: Res<Sim>, mut commands: Commands| {
            assert_eq!(world.entity_of(actors.get(add.entity).unwrap().0), Some(add.entity));
            commands.entity(add.entity).insert(Stunned);
        },
    );
    let (first, actor) = app.hero();
    let (moved_to, declared) = (app.world_mut().spawn(Actor(actor)).id(), app.spawn(0));
    assert!([first, moved_to, declared].iter().all(|&entity| app.has::<Stunned>(entity)));
}

#[test]
fn a_component_makes_the_actor() {
    let mut app = app();
    let entity = app.world_mut().commands().spawn((NewActor(HERO, Team(3)), Name::new("Ada"))).id();
    app.world_mut().flush();
    let Actor(actor) = app.get(entity).unwrap();
    let sim = app.sim();
    let actor = sim.actor(actor).unwrap();
    assert_eq!((actor.team(), actor.name(), actor.attributes().get(Speed)), (Team(3), Some("Ada"), 10.0));
    app.update();
    assert_eq!(app.all::<Actor>(), [entity]);
}

#[test]
fn a_struct_that_the_rules_lack_is_reported() {
    #[derive(AttributeData)]
    #[attribute(types = crate::game::Stat)]
    struct Cart {
        #[attribute]
        speed: f32,
    }
    let mut app = app();
    app.keep_errors();
    let entity = app.world_mut().spawn(NewActor(Cart { speed: 1.0 }, Team(0))).id();
    assert!(matches!(&errors()[..], [error] if error.contains("Cart")));
    assert!(!app.has::<Actor>(entity));
}

#[test]
fn an_entity_can_wait_for_its_world() {
    let mut loaded = attr_core::world::World::new(rules(), 0);
    let actor = loaded.spawn(&HERO, Team(0)).unwrap();
    let mut app = app();
    let entity = app.world_mut().spawn(AwaitedActor(actor)).id();
    app.order(entity, |entity| _ = entity.apply_effect("haste", None));
    app.frames(3, STEP);
    assert!(app.exists(entity) && app.cast().is_empty());

    app.sim().replace(loaded);
    app.frames(2, STEP);
    assert_eq!((app.cast(), app.sim().get(actor, Speed)), (vec![(entity, actor)], Ok(15.0)));
    assert!(!app.has::<AwaitedActor>(entity));
}

#[test]
fn waiting_for_an_actor_that_is_there_ends_at_once() {
    let mut app = app();
    let actor = app.actor();
    app.update();
    let entity = app.world_mut().spawn(AwaitedActor(actor)).id();
    assert_eq!(app.cast(), [(entity, actor)]);
}

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use attr_bevy::prelude::*;
use attr_core::files::Loader;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::{
    game::{HERO, Stat},
    harness::*,
};

fn app() -> App {
    app_from(App::new(), mirrored())
}

#[test]
fn mirrors_come_with_the_actor_and_go_with_it() {
    let mut app = app();
    let (entity, summoned) = (app.spawn(0), app.actor());
    assert_eq!((app.get(entity), app.get(entity)), (Some(Life(100.0)), Some(Pace(10.0))));
    app.update();
    let summoned = app.sim().entity_of(summoned).unwrap();
    assert_eq!(app.get(summoned), Some(Life(100.0)));

    app.world_mut().entity_mut(entity).remove::<Actor>();
    assert!(!app.has::<Life>(entity) && !app.has::<Pace>(entity));
}

#[test]
fn a_mirror_is_touched_only_when_its_value_moves() {
    #[derive(Resource, Default)]
    struct Moves(Vec<f32>, Vec<f32>);

    let mut app = app();
    app.init_resource::<Moves>().add_systems(
        Update,
        |lives: Query<&Life, Changed<Life>>, paces: Query<&Pace, Changed<Pace>>, mut moves: ResMut<Moves>| {
            moves.0.extend(lives.iter().map(|life| life.0));
            moves.1.extend(paces.iter().map(|pace| pace.0));
        },
    );
    let (_, hero) = app.hero();
    app.sim().apply(hero, "poison", ()).unwrap();
    app.frames(15, STEP);
    let Moves(lives, paces) = app.world().resource();
    assert_eq!((&lives[..], &paces[..]), (&[100.0, 99.0, 98.0, 97.0][..], &[10.0][..]));
}

#[test]
fn a_tag_is_a_marker_while_it_is_held_even_with_events_off() {
    let mut app = app();
    app.sim().listen_to(&[]);
    let [(entity, hero), _] = [app.hero(), app.hero()];
    app.sim().apply(hero, "stun", ()).unwrap();
    app.frames(49, STEP);
    assert_eq!(app.all::<Stunned>(), [entity]);
    app.update();
    assert_eq!(app.all::<Stunned>(), []);
}

#[test]
fn mirrors_follow_a_rollback_a_swap_back_and_a_reload() {
    let mut app = app();
    let (entity, hero) = app.hero();
    app.sim().apply(hero, "stun", ()).unwrap();
    app.update();
    let mut other = (**app.sim()).clone();
    app.sim().hit(hero, Hit::damage(30.0)).unwrap();
    app.update();
    for life in [100.0, 70.0, 100.0] {
        std::mem::swap(&mut **app.sim(), &mut other);
        app.update();
        assert_eq!(app.get(entity), Some(Life(life)));
    }

    assert!(app.has::<Stunned>(entity));
    app.sim().reload(Loader::new().text("a.toml", "effects.stun.duration = 1").load().unwrap()).unwrap();
    app.update();
    assert!(!app.has::<Stunned>(entity));
}

#[test]
fn an_actor_without_the_attribute_gets_no_mirror() {
    #[derive(AttributeData)]
    #[attribute(types = Stat)]
    struct Cart {
        #[attribute]
        speed: f32,
    }
    let rules = Rules::<Stat>::builder().actor::<Cart>().build(Content::default()).unwrap();
    let mut app =
        app_from(App::new(), AttrPlugin::new(rules).mirror(Stat::Health, Life).mirror(Stat::Speed, Pace));
    let cart = app.world_mut().spawn(NewActor(Cart { speed: 2.0 }, Team(0))).id();
    assert_eq!((app.get::<Life>(cart), app.get(cart)), (None, Some(Pace(2.0))));
}

#[test]
fn a_sync_looks_only_at_the_actors_that_changed() {
    #[derive(Component, PartialEq)]
    struct Dead;

    let reads = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&reads);
    let plugin = AttrPlugin::new(rules()).mirror_with(move |actor| {
        count.fetch_add(1, Ordering::Relaxed);
        actor.is_dead().then_some(Dead)
    });
    let mut app = app_from(App::new(), plugin);
    let actors: Vec<_> = (0..500).map(|_| app.sim().spawn(&HERO, Team(0)).unwrap()).collect();
    app.update();
    assert_eq!(reads.swap(0, Ordering::Relaxed), 500);

    app.sim().hit(actors[7], Hit::damage(50.0)).unwrap();
    app.sim().hit(actors[7], Hit::damage(50.0)).unwrap();
    app.sim().despawn(actors[8]).unwrap();
    app.frames(10, STEP);
    assert_eq!(reads.load(Ordering::Relaxed), 1);
    assert_eq!(app.all::<Dead>(), [app.sim().entity_of(actors[7]).unwrap()]);
}

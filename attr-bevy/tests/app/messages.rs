use std::time::Duration;

use attr_bevy::prelude::*;
use attr_core::world::Topic;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};

use crate::{
    game::{HERO, Stat},
    harness::*,
};

#[derive(Resource, Default)]
struct HeardInSteps(Vec<Duration>);

#[test]
fn no_message_is_lost_or_repeated_at_any_frame_rate() {
    // Twenty frames to a step, through to twelve steps to a frame.
    for millis in [1, 7, 20, 33, 250] {
        let mut app = app();
        app.init_resource::<HeardInSteps>().add_systems(
            FixedUpdate,
            |mut messages: MessageReader<ActorMessage<Stat>>, mut heard: ResMut<HeardInSteps>| {
                heard.0.extend(messages.read().map(|message| message.time));
            },
        );
        app.sim().listen_to(&[Topic::Hits]);
        let (entity, hero) = app.hero();
        app.sim().apply(hero, "poison", ()).unwrap();
        app.frames(5_500 / millis, Duration::from_millis(millis.into()));

        let ticks: Vec<_> = (1..=50).map(|tick| Duration::from_millis(100 * tick)).collect();
        let heard = app.heard();
        assert!(heard.iter().all(|message| message.entity == entity));
        assert_eq!(heard.iter().map(|message| message.time).collect::<Vec<_>>(), ticks, "{millis} ms");
        assert_eq!(app.world().resource::<HeardInSteps>().0, ticks, "{millis} ms");
    }
}

#[test]
fn what_happens_during_a_pause_reaches_both_kinds_of_reader() {
    let mut app = app();
    app.init_resource::<HeardInSteps>().add_systems(
        FixedUpdate,
        |mut messages: MessageReader<ActorMessage<Stat>>, mut heard: ResMut<HeardInSteps>| {
            heard.0.extend(messages.read().map(|message| message.time));
        },
    );
    app.update();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..10 {
        app.hero();
        app.update();
        assert_eq!(app.heard().len(), 1);
    }
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.update();
    assert_eq!(app.world().resource::<HeardInSteps>().0.len(), 10);
}

#[test]
fn a_hit_names_both_entities_even_if_both_are_gone() {
    let mut app = app();
    let [(attacker, by), (victim, target)] = [app.hero(), app.hero()];
    app.sim().hit(target, Hit::damage(5.0).by(by)).unwrap();
    app.world_mut().despawn(attacker);
    app.sim().despawn(target).unwrap();
    app.update();
    let heard = app.heard();
    let hit = heard.iter().find(|message| matches!(message.kind, EventKind::Hit(_))).unwrap();
    assert_eq!((hit.entity, hit.instigator), (victim, Some(attacker)));
}

#[test]
fn an_instigator_that_is_long_gone_has_no_entity() {
    let mut app = app();
    let [(caster, by), (victim, target)] = [app.hero(), app.hero()];
    app.sim().apply(target, "poison", by).unwrap();
    app.world_mut().despawn(caster);
    app.frames(5, STEP);
    let heard = app.heard();
    let hit = heard.iter().find(|message| matches!(message.kind, EventKind::Hit(_))).unwrap();
    assert_eq!((hit.entity, hit.instigator), (victim, None));
}

#[test]
fn a_launch_names_its_casters_entity_to_the_end() {
    let mut app = app();
    let (entity, caster) = app.hero();
    let bolt = app.sim().grant(caster, "bolt").unwrap();
    app.sim().cast(bolt, ()).unwrap();
    app.world_mut().despawn(entity);
    app.frames(3, STEP);
    app.heard();

    let target = app.sim().spawn(&HERO, Team(1)).unwrap();
    let launch = app.sim().launches().next().unwrap().id();
    app.sim().report_hit(launch, target, [0.0, 0.0]).unwrap();
    app.update();
    let heard = app.heard();
    let ended = |kind: &_| matches!(kind, EventKind::Launch { moment: LaunchMoment::Ended, .. });
    assert_eq!(heard.iter().find(|message| ended(&message.kind)).unwrap().entity, entity);
}

#[test]
fn an_actor_that_came_and_went_between_syncs_is_still_told_of() {
    let mut app = app();
    let actor = app.actor();
    app.sim().despawn(actor).unwrap();
    app.update();
    let [spawned, despawned] = &app.heard()[..] else { panic!("expected two messages") };
    assert_eq!((&spawned.kind, &despawned.kind), (&EventKind::Spawned, &EventKind::Despawned));
    assert_eq!(spawned.entity, despawned.entity);
    assert!(!app.exists(spawned.entity));
}

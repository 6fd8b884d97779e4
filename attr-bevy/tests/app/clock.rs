use std::time::Duration;

use attr_bevy::prelude::*;
use attr_core::world::Topic;
use bevy_app::prelude::*;
use bevy_ecs::{
    prelude::*,
    schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel},
};
use bevy_time::{Time, Virtual};

use crate::{game::Stat::*, harness::*};

#[test]
fn only_whole_steps_pass() {
    let mut app = app();
    app.frames(10, Duration::from_millis(7));
    assert_eq!(app.sim().time(), Duration::from_millis(60));
}

#[test]
fn frame_rate_does_not_change_the_outcome() {
    let [fast, slow] = [(400, 5), (8, 250)].map(|(frames, millis)| {
        let mut app = app();
        let (_, hero) = app.hero();
        app.sim().apply(hero, "poison", ()).unwrap();
        app.frames(frames, Duration::from_millis(millis));
        assert_eq!(app.sim().get(hero, Health), Ok(80.0));
        (**app.sim()).clone()
    });
    assert_eq!(fast, slow);
}

#[test]
fn pausing_virtual_time_stops_the_clock() {
    let mut app = app();
    app.frames(2, STEP);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.frames(5, STEP);
    assert_eq!(app.sim().time(), 2 * STEP);
}

#[test]
fn a_condition_on_advance_stops_the_clock_and_nothing_else() {
    let mut app = app();
    app.configure_sets(FixedPostUpdate, AttrSystems::Advance.run_if(|| false));
    app.actor();
    app.frames(5, STEP);
    assert_eq!((app.sim().time(), app.cast().len(), app.heard().len()), (Duration::ZERO, 1, 1));
}

#[test]
fn time_that_a_step_had_no_budget_for_is_made_up() {
    let mut app = app();
    let heroes = [(); 3].map(|()| app.hero().1);
    app.sim().listen_to(&[Topic::Deaths]);
    // Each ticks 20 times in a step, so 60,000 pass its budget of about a million deadlines.
    for &hero in heroes.iter().cycle().take(60_000) {
        app.sim().apply(hero, "hum", ()).unwrap();
    }
    app.update();
    assert!(app.sim().time() < STEP);
    for hero in heroes {
        app.sim().despawn(hero).unwrap();
    }
    app.update();
    assert_eq!(app.sim().time(), 2 * STEP);
}

#[test]
fn the_seed_reaches_the_world() {
    let mut app = app_from(App::new(), AttrPlugin::new(rules()).seed(7));
    assert_eq!(app.sim().random(), attr_core::world::World::new(rules(), 7).random());
}

#[test]
fn a_frame_without_a_step_leaves_the_resource_unchanged() {
    let mut app = app();
    app.actor();
    app.frames(1, Duration::ZERO);
    let tick = app.sim().last_changed();
    app.frames(3, Duration::ZERO);
    assert_eq!(app.sim().last_changed(), tick);
}

#[test]
fn the_plugins_systems_are_ordered_among_themselves() {
    let mut app = App::new();
    app.add_plugins(AttrPlugin::new(rules())).configure_schedules(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    app.world_mut()
        .schedule_scope(FixedPostUpdate, |ecs, schedule| assert!(schedule.initialize(ecs).is_ok()));
}

#[test]
#[should_panic = "already added"]
fn a_second_world_is_refused() {
    #[derive(AttributeData)]
    struct Ship {
        #[attribute]
        hull: f32,
    }
    App::new()
        .add_plugins(AttrPlugin::new(rules()))
        .add_plugins(AttrPlugin::new(Rules::new::<Ship>(Content::default()).unwrap()));
}

#[test]
fn an_idle_world_is_not_marked_as_changed() {
    let mut app = app();
    let (_, hero) = app.hero();
    app.sim().apply(hero, "stun", ()).unwrap();
    app.update();
    let mut changes = Vec::new();
    for frame in 2..=100 {
        let before = app.sim().last_changed();
        app.update();
        changes.extend((app.sim().last_changed() != before).then_some(frame));
    }
    assert_eq!(changes, [50], "only the frame in which the stun of 1 s ends");
}

#[test]
fn the_world_advances_in_the_chosen_schedule() {
    for schedule in [PreUpdate.intern(), Update.intern(), PostUpdate.intern()] {
        let mut app = app_from(App::new(), AttrPlugin::new(rules()).in_schedule(schedule));
        app.frames(10, Duration::from_millis(7));
        assert_eq!(app.sim().time(), Duration::from_millis(70), "{schedule:?}");
    }
}

#[cfg(feature = "net")]
#[test]
fn a_server_that_the_game_advances_takes_the_clock_over() {
    #[derive(Resource)]
    struct Own(attr_core::net::Server<crate::game::Stat>);

    let mut app = app();
    let server = Own(attr_core::net::Server::new(&mut app.sim(), Default::default()));
    app.insert_resource(server).add_systems(
        FixedUpdate,
        |mut own: If<ResMut<Own>>, mut world: ResMut<Sim>| {
            own.0.0.advance(&mut world, STEP);
        },
    );
    app.frames(10, STEP);
    assert_eq!(app.sim().time(), 10 * STEP);

    app.world_mut().remove_resource::<Own>();
    app.frames(5, STEP);
    assert_eq!(app.sim().time(), 15 * STEP);
}

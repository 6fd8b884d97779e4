//! What `attr-bevy` adds to a frame.

use std::{hint::black_box, time::Duration};

use attr_bevy::prelude::*;
use attr_core::{
    files::Loader,
    world::{Event, World},
};
use bevy_app::{App, Update};
use bevy_ecs::prelude::{Component, MessageReader, ResMut, Resource};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

use crate::{
    harness::{ATTR, Goal, Row},
    report::Report,
};

const FRAME: Duration = Duration::from_millis(16);
/// The poison's period, in frames.
const PERIOD: u32 = 10;
const BARE: &str = "bare world";

/// Each tick of the poison deals 3 and heals 3, so the fight never changes.
const CONTENT: &str = r#"
tags = ["Poisoned"]
combat.vital = "Health"
effects.poison = { duration = "forever", period = "160ms", grants = "Poisoned", on_tick = [{ damage = 3 }, { heal = 3 }] }
effects.plate = { duration = 1e6, modifiers = { attribute = "Armour", amount = 5 } }
"#;

#[derive(AttributeData)]
struct Soldier {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute(min = 0)]
    armour: f32,
}

type Stat = SoldierAttribute;

#[derive(Component, PartialEq)]
struct Health(f32);

#[derive(Component, Default)]
struct Poisoned;

#[derive(Resource, Default)]
struct Dealt(u64);

pub fn run(report: &mut Report) {
    if report.wants("plugin/idle") {
        let mut row = Row::new("plugin/idle", "A Bevy frame of 100,000 idle actors, with two mirrors", 1);
        row.enter("1,000 actors", frames(mirrored(plugin()), crowd(1_000, "plate")));
        row.enter(ATTR, frames(mirrored(plugin()), crowd(100_000, "plate")));
        row.run(&[Goal::Within(2.0, "1,000 actors")], report);
    }
    if report.wants("plugin/busy") {
        let title =
            "A Bevy frame of 100,000 actors, of which 10,000 are hit and healed, with every event read";
        let mut row = Row::new("plugin/busy", title, 1);
        let mut world = crowd(100_000, "poison");
        row.enter(ATTR, frames(plugin(), world.clone()));
        row.enter("attr, mirrors", frames(mirrored(plugin()), world.clone()));
        row.enter(BARE, move || {
            world.advance(black_box(FRAME));
            let mut sum = 0;
            world.read_events(|event| sum += dealt(event));
            sum
        });
        row.run(&[Goal::Within(1.5, BARE)], report);
    }
    if report.wants("plugin/buffs") {
        crate::frame::run_in_app("plugin/buffs", report);
    }
}

fn rules() -> Rules<Stat> {
    Rules::new::<Soldier>(Loader::new().text("fight.toml", CONTENT).load().unwrap()).unwrap()
}

fn plugin() -> AttrPlugin<Stat> {
    AttrPlugin::new(rules())
}

fn mirrored(plugin: AttrPlugin<Stat>) -> AttrPlugin<Stat> {
    plugin.mirror(Stat::Health, Health).mirror_tag::<Poisoned>("Poisoned")
}

/// Each actor has the effect, and a tenth of them got it in each of the last ten frames.
fn crowd(actors: usize, effect: &str) -> World<Stat> {
    let mut world = World::new(rules(), 0);
    let soldier = Soldier { health: 100.0, armour: 0.0 };
    let ids: Vec<_> = (0..actors).map(|_| world.spawn(&soldier, Team(0)).unwrap()).collect();
    for frame in 0..PERIOD as usize {
        ids.iter()
            .skip(frame)
            .step_by(PERIOD as usize)
            .for_each(|&id| _ = world.apply(id, effect, ()).unwrap());
        world.advance(FRAME);
    }
    world.read_events(|_| {});
    world
}

fn dealt(event: &Event<Stat>) -> u64 {
    if let EventKind::Hit(report) = &event.kind { report.dealt as u64 } else { 0 }
}

/// An app that runs `world`, one step of `frame` in each update. It has spawned the entities.
pub fn app<K: AttributeType>(plugin: AttrPlugin<K>, world: World<K>, frame: Duration) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin))
        .insert_resource(Time::<Fixed>::from_duration(frame))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.world_mut().resource_mut::<AttrWorld<K>>().replace(world);
    // No time passes in the first frame.
    app.update();
    app
}

fn frames(plugin: AttrPlugin<Stat>, world: World<Stat>) -> impl FnMut() -> u64 {
    let mut app = app(plugin, world, FRAME);
    let read = |mut messages: MessageReader<ActorMessage<Stat>>, mut sum: ResMut<Dealt>| {
        sum.0 = messages.read().map(|message| dealt(message)).sum();
    };
    app.init_resource::<Dealt>().add_systems(Update, read);
    move || {
        app.update();
        app.world().resource::<Dealt>().0
    }
}

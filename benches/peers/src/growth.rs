//! Work on many effects, launches or keys at once, at ten times the size.

use std::time::Duration;

use attr_core::{files::Loader, prelude::*, world::Contact};

use crate::{
    harness::{ATTR, Row},
    report::Report,
    scale::{LINEAR, SMALL},
    work::Work,
};

const HEALTH: f32 = 1e6;

#[derive(AttributeData)]
struct Unit {
    #[attribute(min = 0, max = HEALTH, pool)]
    health: f32,
    #[attribute]
    armour: f32,
}

type World = attr_core::world::World<UnitAttribute>;

const CONTENT: &str = r#"
tags = ["Wet", "Cursed"]
combat.vital = "Health"

[effects]
burn = { duration = 60, period = 1, removed_when = "Wet", on_tick.damage = 1 }
curse = { duration = 60, grants = "Cursed", modifiers = { attribute = "Armour", amount = -1 } }
mark = { duration = 60, stacking = { limit = 3, per = "source" } }

[abilities]
bolt = { delivery.projectiles = { speed = 1, range = 60 }, on_hit.damage = 1 }
blizzard = { delivery.area = { radius = 9, duration = 60 }, on_hit.damage = 1 }
jab = { input = "repeat", cooldown = 60 }
"#;

fn content(text: &str) -> Content {
    Loader::new().text("growth.toml", text).load().unwrap()
}

/// The work to time. It panics on a wrong result.
type Timed = Box<dyn FnMut(&mut World)>;

/// Sets a world up for a size, and returns the work to do on it.
type Scenario = fn(&mut World, usize) -> Timed;

/// Work that uses its world up, so that each pass gets a fresh copy.
struct OnCopy {
    original: World,
    copy: World,
    work: Timed,
}

impl OnCopy {
    fn new(scenario: Scenario, size: usize) -> Self {
        let mut original = World::new(Rules::new::<Unit>(content(CONTENT)).unwrap(), 0);
        original.listen_to(&[]);
        let work = scenario(&mut original, size);
        Self { copy: original.clone(), original, work }
    }
}

impl Work for OnCopy {
    fn pass(&mut self) -> u64 {
        (self.work)(&mut self.copy);
        0
    }

    fn prepare(&mut self) -> bool {
        self.copy = self.original.clone();
        true
    }
}

fn spawn(world: &mut World, team: u32) -> ActorId {
    world.spawn(&Unit { health: HEALTH, armour: 0.0 }, Team(team)).unwrap()
}

fn crowd(world: &mut World, size: usize) -> Vec<ActorId> {
    (0..size).map(|_| spawn(world, 1)).collect()
}

fn actor_with(world: &mut World, effect: &str, count: usize) -> ActorId {
    let actor = spawn(world, 0);
    (0..count).for_each(|_| _ = world.apply(actor, effect, ()).unwrap());
    actor
}

fn cast(world: &mut World, caster: ActorId, ability: &str) {
    let ability = world.grant(caster, ability).unwrap();
    world.cast(ability, ()).unwrap();
}

fn launches(world: &World) -> Vec<LaunchId> {
    world.launches().map(|launch| launch.id()).collect()
}

fn burns(world: &mut World, size: usize) -> Timed {
    let actor = actor_with(world, "burn", size);
    Box::new(move |world| {
        world.advance(Duration::from_secs(1));
        assert_eq!(world.get(actor, UnitAttribute::Health), Ok(HEALTH - size as f32));
    })
}

fn death(world: &mut World, size: usize) -> Timed {
    let actor = actor_with(world, "curse", size);
    Box::new(move |world| {
        world.hit(actor, Hit::damage(HEALTH)).unwrap();
        assert_eq!(world.get(actor, UnitAttribute::Armour), Ok(0.0));
    })
}

fn reload(world: &mut World, size: usize) -> Timed {
    let actor = actor_with(world, "curse", size);
    let patch = content(&CONTENT.replace("amount = -1", "amount = -2"));
    Box::new(move |world| {
        world.reload(patch.clone()).unwrap();
        assert_eq!(world.get(actor, UnitAttribute::Armour), Ok(-2.0 * size as f32));
    })
}

fn per_source(world: &mut World, size: usize) -> Timed {
    let (target, sources) = (spawn(world, 0), crowd(world, size));
    Box::new(move |world| {
        sources.iter().for_each(|&source| _ = world.apply(target, "mark", source).unwrap());
        assert_eq!(world.actor(target).unwrap().effects().count(), size);
    })
}

fn despawn(world: &mut World, size: usize) -> Timed {
    let casters = crowd(world, size);
    casters.iter().for_each(|&caster| cast(world, caster, "bolt"));
    Box::new(move |world| {
        casters.iter().for_each(|&caster| world.despawn(caster).unwrap());
        assert_eq!(world.launches().count(), size);
    })
}

fn revive(world: &mut World, size: usize) -> Timed {
    for holder in crowd(world, size) {
        let jab = world.grant(holder, "jab").unwrap();
        world.press(jab, ()).unwrap();
    }
    let dead = crowd(world, size);
    dead.iter().for_each(|&actor| _ = world.hit(actor, Hit::damage(HEALTH)).unwrap());
    Box::new(move |world| {
        for &actor in &dead {
            world.revive(actor, 0.5).unwrap();
            assert_eq!(world.get(actor, UnitAttribute::Health), Ok(HEALTH / 2.0));
        }
    })
}

fn end_launches(world: &mut World, size: usize) -> Timed {
    crowd(world, size).into_iter().for_each(|caster| cast(world, caster, "bolt"));
    let launches = shuffled(launches(world), world);
    Box::new(move |world| {
        launches.iter().for_each(|&launch| world.end_launch(launch, ()).unwrap());
        assert_eq!(world.launches().count(), 0);
    })
}

fn area(world: &mut World, size: usize) -> Timed {
    let caster = spawn(world, 0);
    cast(world, caster, "blizzard");
    let (area, victims) = (launches(world)[0], shuffled(crowd(world, size), world));
    Box::new(move |world| {
        for &victim in &victims {
            assert_eq!(world.report_hit(area, victim, ()), Ok(Contact::Struck));
        }
    })
}

fn shuffled<T>(mut items: Vec<T>, world: &mut World) -> Vec<T> {
    items.sort_by_cached_key(|_| world.random().to_bits());
    items
}

const ROWS: [(&str, &str, usize, Scenario); 8] = [
    ("growth/burns", "A second of 1,000 burns with `removed_when` on one actor", 1_000, burns),
    ("growth/death", "The death of an actor with 5,000 effects", 5_000, death),
    ("growth/reload", "A reload under an actor with 5,000 effects", 5_000, reload),
    ("growth/per-source", "Apply an effect that stacks per source, from 5,000 sources", 5_000, per_source),
    ("growth/despawn", "Despawn 5,000 actors that each have a launch in flight", 5_000, despawn),
    ("growth/revive", "Revive 2,000 actors while 2,000 others hold keys", 2_000, revive),
    ("growth/end-launches", "End 10,000 launches in random order", 10_000, end_launches),
    ("growth/area", "Report 20,000 hits on one area, in random order", 20_000, area),
];

pub fn run(report: &mut Report) {
    for (name, title, size, scenario) in ROWS {
        if report.wants(name) {
            let mut row = Row::new(name, title, 1);
            row.enter(SMALL, OnCopy::new(scenario, size / 10));
            row.enter(ATTR, OnCopy::new(scenario, size));
            row.run(&[LINEAR], report);
        }
    }
}

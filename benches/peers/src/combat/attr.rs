//! The fight in attr, with every event turned on.

use std::{hint::black_box, time::Duration};

use attr_core::{files::Loader, prelude::*};

use super::{FIGHTERS, PLENTY};

#[derive(AttributeData)]
struct Fighter {
    #[attribute(min = 0, max = PLENTY, pool)]
    health: f32,
    #[attribute(min = 0, max = PLENTY, pool)]
    mana: f32,
    #[attribute(min = 0)]
    dealt: f32,
    #[attribute(min = 0)]
    armour: f32,
    #[attribute(max = 1)]
    resist: f32,
}

pub const CONTENT: &str = r#"
tags = ["Invincible", "Stun", "Fire"]

[combat]
vital = "Health"
invincible = "Invincible"
interrupts = "Stun"
outgoing = { attribute = "Dealt", scaling = "multiplier" }
calculation = { amount = "hit.amount * 100 / (100 + target.Armour)", through_shields = 0.5 }
incoming = { attribute = "Resist", scaling = "reduction" }

[effects.ward]
duration = "forever"
shield = 16e6
modifiers = [{ attribute = "Dealt", operator = "multi", amount = 0.5 }, { attribute = "Resist", amount = 0.25 }]

[abilities.shout]
costs = { pool = "Mana", amount = 1 }
cooldown = 1
"#;

/// Counts an event as 1, or as what it says that a pool lost.
#[inline]
fn weigh<K: AttributeType<Value = f32>>(event: &Event<K>) -> u64 {
    match black_box(event).kind {
        EventKind::Hit(ref hit) => (hit.dealt + hit.absorbed) as u64,
        EventKind::AttributeChanged { from, to, .. } => (from - to) as u64,
        _ => 1,
    }
}

pub fn drain<K: AttributeType<Value = f32>>(world: &mut World<K>) -> u64 {
    world.drain_events().map(|event| weigh(&event)).sum()
}

pub struct Fight {
    world: World<FighterAttribute>,
    shouts: Vec<AbilityId>,
}

impl Fight {
    pub fn new() -> Self {
        let content = Loader::new().text("fight.toml", CONTENT).load().unwrap();
        let mut world = World::new(Rules::new::<Fighter>(content).unwrap(), 0);
        let fighter = Fighter { health: PLENTY, mana: PLENTY, dealt: 1.0, armour: 100.0, resist: 0.0 };
        let spawn = |_| {
            let id = world.spawn(&fighter, Team(0)).unwrap();
            world.apply(id, "ward", ()).unwrap();
            world.grant(id, "shout").unwrap()
        };
        let mut fight = Self { shouts: (0..FIGHTERS).map(spawn).collect(), world };
        drain(&mut fight.world);
        (0..3).for_each(|_| _ = fight.hit_all() + fight.cast_all());
        fight
    }

    pub fn hit_all(&mut self) -> u64 {
        for (source, target) in self.shouts.iter().zip(self.shouts.iter().rev()) {
            self.world
                .hit(target.actor(), Hit::damage(black_box(32.0)).tag("Fire").by(source.actor()))
                .unwrap();
        }
        drain(&mut self.world)
    }

    fn shout_all(&mut self) {
        self.shouts.iter().for_each(|&shout| self.world.cast(shout, ()).unwrap());
        self.world.advance(Duration::from_secs(1));
    }

    pub fn cast_all(&mut self) -> u64 {
        self.shout_all();
        drain(&mut self.world)
    }
}

#[cfg(feature = "recent")]
impl Fight {
    fn read(&mut self) -> u64 {
        let mut sum = 0;
        self.world.read_events(|event| sum += weigh(event));
        sum
    }

    pub fn hit_all_by_handle(&mut self) -> u64 {
        let fire = self.world.rules().tag("Fire").unwrap();
        for (source, target) in self.shouts.iter().zip(self.shouts.iter().rev()) {
            let hit = Hit::damage(black_box(32.0)).tag_handle(&fire).by(source.actor());
            self.world.hit(target.actor(), hit).unwrap();
        }
        self.read()
    }

    pub fn cast_all_and_read(&mut self) -> u64 {
        self.shout_all();
        self.read()
    }
}

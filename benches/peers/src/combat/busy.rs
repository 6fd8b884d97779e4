//! The same hit between fighters that each have ten effects.

use std::hint::black_box;

use attr_core::{files::Loader, prelude::*};

use super::{
    FIGHTERS, PLENTY,
    attr::{CONTENT, drain},
};

#[derive(AttributeData, Default)]
struct Veteran {
    #[attribute(min = 0, max = PLENTY, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool)]
    mana: f32,
    #[attribute(min = 0)]
    dealt: f32,
    #[attribute(min = 0)]
    armour: f32,
    #[attribute(max = 1)]
    resist: f32,
    #[attribute(min = 0)]
    speed: f32,
}

/// Nine effects to go with the plain hit's `ward`. The clock stands still, so none ticks or expires.
const EFFECTS: &str = r#"
tags = ["Burning", "Wet", "Slowed", "Poisoned"]

[effects]
plate = { duration = "forever", modifiers = { attribute = "Armour", amount = 60 } }
stoneskin = { duration = 30, modifiers = { attribute = "Armour", operator = "multi", amount = 0.25 } }
haste = { duration = 30, modifiers = { attribute = "Speed", operator = "multi", amount = 0.3 } }
chill = { duration = 30, grants = "Slowed", modifiers = { attribute = "Speed", amount = -1 } }
poison = { duration = 30, period = 1, stacking = 3, grants = "Poisoned", on_tick.damage = 2 }
burn = { duration = 30, period = 1, grants = "Burning", removed_when = "Wet", on_tick.damage = 3 }

[effects.last_stand]
duration = "forever"
active_while.test = "target.Health < 100"
modifiers = { attribute = "Resist", amount = 0.25 }

[effects.pyromaniac]
duration = "forever"
modifiers = { attribute = "Dealt", operator = "multi", amount = 0.5, when = { hit = "Fire", target = "Burning" } }

[effects.thorns]
duration = "forever"
reactions = { on = "hit_taken", when.hit = "Fire", then.damage = "20 + hit.dealt" }
"#;

/// The hit is 32 × 2 × ½ × ¾ = 24, and the thorns are 32 × 1.5 × ½ × ¾ = 18. Health loses half of each.
const CHECKSUM_PER_HIT: u64 = 24 + 12 + 18 + 9;

/// Returns a pass in which every fighter hits another.
pub fn hits() -> impl FnMut() -> u64 {
    let content = Loader::new().text("fight.toml", CONTENT).text("busy.toml", EFFECTS).load().unwrap();
    let effects: Vec<String> = content.effects.iter().map(|(name, _)| name.to_string()).collect();
    let mut world = World::new(Rules::new::<Veteran>(content).unwrap(), 0);
    let veteran = Veteran { health: PLENTY, dealt: 1.0, armour: 32.0, speed: 5.0, ..Veteran::default() };
    let spawn = |_| {
        let id = world.spawn(&veteran, Team(0)).unwrap();
        effects.iter().for_each(|effect| _ = world.apply(id, effect, ()).unwrap());
        assert_eq!(world.actor(id).unwrap().effects().count(), 10);
        id
    };
    let fighters: Vec<ActorId> = (0..FIGHTERS).map(spawn).collect();
    drain(&mut world);

    let mut pass = move || {
        for (&source, &target) in fighters.iter().zip(fighters.iter().rev()) {
            world.hit(target, Hit::damage(black_box(32.0)).tag("Fire").by(source)).unwrap();
        }
        drain(&mut world)
    };
    (0..3).for_each(|_| assert_eq!(pass(), CHECKSUM_PER_HIT * FIGHTERS as u64));
    pass
}

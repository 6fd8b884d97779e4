//! The frame in attr, where each buff is an effect that is applied by name.

use std::time::Duration;

use attr_core::{files::Loader, prelude::*, world::Topic};

use super::work::{LIFE, READ, frames_left, warmed};
use crate::{
    characters::{
        attr::{Hero, HeroAttribute},
        work::bases,
    },
    harness::checksum,
};

pub const FRAME: Duration = Duration::from_millis(16);
const NAMES: [&str; 3] = ["vigour", "focus", "endurance"];
const CONTENT: &str = r#"
[effects]
vigour = { duration = 1.6, modifiers = { attribute = "Health", operator = "final_multi", amount = 0.25 } }
focus = { duration = 1.6, modifiers = { attribute = "Mana", amount = 4 } }
endurance = { duration = 1.6, modifiers = { attribute = "Stamina", amount = 8 } }
"#;

/// Who applies the buffs. A caster's values are captured, which no other entrant does.
#[derive(Clone, Copy)]
pub enum Caster {
    Nobody,
    Holder,
}

impl Caster {
    #[inline]
    fn apply(self, world: &mut World<HeroAttribute>, actor: ActorId, name: &str) -> EffectId {
        let applied = match self {
            Self::Nobody => world.apply(actor, name, ()),
            Self::Holder => world.apply(actor, name, actor),
        };
        applied.unwrap().id().unwrap()
    }
}

fn crowd(actors: usize) -> (World<HeroAttribute>, Vec<ActorId>) {
    let content = Loader::new().text("buffs.toml", CONTENT).load().unwrap();
    let mut world = World::new(Rules::new::<Hero>(content).unwrap(), 0);
    world.listen_to(&[Topic::EffectsEnded]);
    let ids = (0..actors).map(|actor| world.spawn(&Hero::new(&bases(actor)), Team(0)).unwrap()).collect();
    (world, ids)
}

/// Actors that each have a buff which outlasts the benchmark.
pub fn idle(actors: usize) -> World<HeroAttribute> {
    let (mut world, ids) = crowd(actors);
    for id in ids {
        let buff = Caster::Nobody.apply(&mut world, id, NAMES[0]);
        world.set_time_left(buff, Duration::from_secs(1 << 30)).unwrap();
    }
    world.advance(FRAME * LIFE);
    world
}

/// Actors that each have all three buffs, with the time left that the work gives them.
pub fn buffed(actors: usize, caster: Caster) -> (World<HeroAttribute>, Vec<ActorId>) {
    let (mut world, ids) = crowd(actors);
    for (&id, left) in ids.iter().zip(frames_left(actors)) {
        for (name, left) in NAMES.into_iter().zip(left) {
            let buff = caster.apply(&mut world, id, name);
            world.set_time_left(buff, FRAME * left).unwrap();
        }
    }
    (world, ids)
}

pub fn frames(actors: usize, caster: Caster) -> impl FnMut() -> u64 {
    let (mut world, ids) = buffed(actors, caster);
    warmed(move || {
        world.advance(FRAME);
        let mut expired = 0;
        while let Some(event) = world.next_event() {
            if let EventKind::Effect { name, .. } = &event.kind {
                caster.apply(&mut world, event.actor, name);
                expired += 1;
            }
        }
        let read =
            |id| checksum(READ.into_iter().map(|index| world.get(id, HeroAttribute::ALL[index]).unwrap()));
        expired + ids.iter().copied().map(read).sum::<u64>()
    })
}

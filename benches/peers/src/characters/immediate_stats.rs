//! The work in `immediate_stats`, which keeps no modifiers: to remove one, the game resets the stat
//! and applies the others again.

use immediate_stats::{Modifier, Stat, StatContainer};

use super::work::{ATTRIBUTES, Bases, Bonus, Crowd, HEALTH};
use crate::harness::{checksum, rough_checksum};

pub fn modifier(bonus: Bonus) -> Modifier {
    match bonus {
        Bonus::Flat(amount) => Modifier::from_bonus(amount as i32),
        Bonus::Share(amount) => Modifier::from_multiplier(1.0 + amount),
    }
}

#[derive(Default)]
pub struct Characters {
    stats: Vec<[Stat; ATTRIBUTES]>,
    /// One list for the whole crowd, which flatters it: a game would keep one for each character.
    on_health: Vec<Modifier>,
}

impl Crowd for Characters {
    fn create(&mut self, roster: &[Bases]) {
        self.on_health.clear();
        self.stats.clear();
        self.stats.extend(roster.iter().map(|bases| bases.map(|base| Stat::new(base as i32))));
    }

    fn equip(&mut self, bonuses: &[(usize, Bonus)]) {
        for &(attribute, bonus) in bonuses {
            self.stats.iter_mut().for_each(|stats| stats[attribute].apply(modifier(bonus)));
            self.on_health.extend((attribute == HEALTH).then(|| modifier(bonus)));
        }
    }

    fn read(&mut self) -> u64 {
        checksum(self.stats.iter().map(|stats| stats[HEALTH].total() as f32))
    }

    fn add_and_remove(&mut self, bonus: Bonus) -> u64 {
        rough_checksum(self.stats.iter_mut().map(|stats| {
            let health = &mut stats[HEALTH];
            health.apply(modifier(bonus));
            let with = health.total();
            health.reset_modifiers();
            self.on_health.iter().for_each(|&modifier| health.apply(modifier));
            (with + health.total()) as f32
        }))
    }
}

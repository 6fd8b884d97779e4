//! The work in `game_stat`, where a modifier lasts as long as its handle.

use game_stat::prelude::{Stat, StatModifier};

use super::work::{ATTRIBUTES, Bases, Bonus, Crowd, HEALTH};
use crate::harness::{checksum, rough_checksum};

pub fn modifier(bonus: Bonus) -> StatModifier {
    match bonus {
        Bonus::Flat(amount) => StatModifier::Flat(amount),
        Bonus::Share(amount) => StatModifier::PercentAdd(amount),
    }
}

/// Each stat has room for two modifiers, and moves to the heap when it gets more.
#[derive(Default)]
pub struct Characters(Vec<[Stat<2>; ATTRIBUTES]>);

impl Crowd for Characters {
    fn create(&mut self, roster: &[Bases]) {
        self.0.clear();
        self.0.extend(roster.iter().map(|bases| bases.map(Stat::new)));
    }

    fn equip(&mut self, bonuses: &[(usize, Bonus)]) {
        for stats in &mut self.0 {
            // Forgotten, so that a list of handles does not count against its size.
            bonuses
                .iter()
                .for_each(|&(index, bonus)| std::mem::forget(stats[index].add_modifier(modifier(bonus))));
        }
    }

    fn read(&mut self) -> u64 {
        checksum(self.0.iter().map(|stats| stats[HEALTH].value()))
    }

    fn add_and_remove(&mut self, bonus: Bonus) -> u64 {
        rough_checksum(self.0.iter_mut().map(|stats| {
            let handle = stats[HEALTH].add_modifier(modifier(bonus));
            let with = stats[HEALTH].value();
            drop(handle);
            with + stats[HEALTH].value()
        }))
    }
}

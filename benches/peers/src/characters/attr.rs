//! The work in attr.

use attr_core::prelude::*;

use super::work::{Bases, Bonus, Crowd};
use crate::harness::{checksum, rough_checksum};

macro_rules! hero {
    ($($field:ident)*) => {
        #[derive(AttributeData)]
        pub struct Hero {
            $(#[attribute(min = 0, max = 99_999)] $field: f32,)*
        }

        impl Hero {
            pub fn new(&[$($field),*]: &Bases) -> Self {
                Self { $($field),* }
            }
        }
    };
}

hero! {
    health mana stamina strength agility intellect spirit luck attack magic armour resistance
    accuracy evasion speed haste reach
}

fn modifier(attribute: HeroAttribute, bonus: Bonus) -> Modifier<HeroAttribute> {
    match bonus {
        Bonus::Flat(amount) => Modifier::add(attribute, amount),
        Bonus::Share(amount) => Modifier::final_multi(attribute, amount),
    }
}

#[derive(Default)]
pub struct Characters(Vec<Attributes<HeroAttribute>>);

impl Crowd for Characters {
    fn create(&mut self, roster: &[Bases]) {
        self.0.clear();
        self.0.extend(roster.iter().map(|bases| Attributes::new(&Hero::new(bases))));
    }

    fn equip(&mut self, bonuses: &[(usize, Bonus)]) {
        for character in &mut self.0 {
            for &(attribute, bonus) in bonuses {
                character.add_modifier(modifier(HeroAttribute::ALL[attribute], bonus)).unwrap();
            }
        }
    }

    fn read(&mut self) -> u64 {
        checksum(self.0.iter().map(|character| character.get(HeroAttribute::Health)))
    }

    fn add_and_remove(&mut self, bonus: Bonus) -> u64 {
        let modifier = modifier(HeroAttribute::Health, bonus);
        rough_checksum(self.0.iter_mut().map(|character| {
            let id = character.add_modifier(modifier).unwrap();
            let with = character.get(HeroAttribute::Health);
            character.remove_modifier(id);
            with + character.get(HeroAttribute::Health)
        }))
    }
}

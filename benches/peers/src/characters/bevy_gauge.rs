//! The work in `bevy_gauge`, where an attribute with shares is an expression over two parts.

use bevy_gauge::prelude::{AttributesMut, Modifier, ReduceFn};

use super::work::{ATTRIBUTES, Bases, Bonus, Crowd, HEALTH};
use crate::{gauge::Gauge, harness::rough_checksum};

const FLAT: &str = "Stat0.flat";
const SHARE: &str = "Stat0.share";

pub struct Characters {
    gauge: Gauge,
    names: [String; ATTRIBUTES],
}

impl Characters {
    pub fn new() -> Self {
        Self { gauge: Gauge::new(), names: std::array::from_fn(|index| format!("Stat{index}")) }
    }
}

/// Where a bonus goes. Only health takes shares, so the others can be plain sums.
fn target(names: &[String], attribute: usize, bonus: Bonus) -> (&str, f32) {
    match bonus {
        Bonus::Flat(amount) if attribute != HEALTH => (&names[attribute], amount),
        Bonus::Flat(amount) => (FLAT, amount),
        Bonus::Share(amount) => (SHARE, amount),
    }
}

impl Crowd for Characters {
    fn create(&mut self, roster: &[Bases]) {
        let parts = [("flat", ReduceFn::Sum), ("share", ReduceFn::Sum)];
        self.gauge.respawn(roster.len());
        let (mut attributes, entities) = self.gauge.writer();
        for (&entity, bases) in entities.iter().zip(roster) {
            attributes.complex_attribute(entity, &self.names[HEALTH], &parts, "flat * (1 + share)").unwrap();
            for (attribute, &base) in bases.iter().enumerate() {
                attributes.add_modifier(entity, target(&self.names, attribute, Bonus::Flat(base)).0, base);
            }
        }
    }

    fn equip(&mut self, bonuses: &[(usize, Bonus)]) {
        let (mut attributes, entities) = self.gauge.writer();
        for &(attribute, bonus) in bonuses {
            let (name, amount) = target(&self.names, attribute, bonus);
            entities.iter().for_each(|&entity| attributes.add_modifier(entity, name, amount));
        }
    }

    fn read(&mut self) -> u64 {
        self.gauge.read_all(&self.names[HEALTH])
    }

    fn add_and_remove(&mut self, bonus: Bonus) -> u64 {
        let ((name, amount), health) = (target(&self.names, HEALTH, bonus), Gauge::id(&self.names[HEALTH]));
        let (mut attributes, entities) = self.gauge.writer();
        let read =
            |attributes: &AttributesMut, entity| attributes.get_attributes(entity).unwrap().get(health);
        rough_checksum(entities.iter().map(|&entity| {
            attributes.add_modifier(entity, name, amount);
            let with = read(&attributes, entity);
            attributes.remove_modifier(entity, name, &Modifier::Flat(amount));
            with + read(&attributes, entity)
        }))
    }
}

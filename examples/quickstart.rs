//! Declares a hero, equips a ring and asks why the result is what it is.

use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    Vitality,
    MaxHealth,
    Health,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct Hero {
    #[attribute(type = "Vitality", min = 0, max = 99)]
    vitality: u8,
    #[attribute(type = "MaxHealth", min = 1, formula = max_health + 10.0 * vitality)]
    max_health: f32,
    #[attribute(type = "Health", max = max_health, pool)]
    health: f32,
}

fn main() -> Result<(), AttributeError> {
    let mut stats = Attributes::new(&Hero { vitality: 5, max_health: 50.0, health: 100.0 });

    let ring = stats.add_modifier(Modifier::add(Stat::Vitality, 5.0))?;
    stats.add_modifier(Modifier::multi(Stat::MaxHealth, 0.2))?;
    assert_eq!(stats.get(Stat::MaxHealth), 180.0);
    println!("{}", stats.explain(Stat::MaxHealth));

    stats.refill(Stat::Health)?;
    stats.remove_modifier(ring);
    assert_eq!(stats.get(Stat::Health), 120.0);
    Ok(())
}

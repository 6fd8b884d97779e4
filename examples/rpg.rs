//! A JRPG character of 17 attributes, whose maximum health goes 100, 125, 145, 120.

use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    MaxHealth,
    MaxMana,
    HealthRecovery,
    ManaRecovery,
    PhysicalAttack,
    MagicAttack,
    TrueAttack,
    PhysicalPenetration,
    MagicPenetration,
    PhysicalPenetrationRate,
    MagicPenetrationRate,
    PhysicalDefence,
    MagicDefence,
    PhysicalDefenceRate,
    MagicDefenceRate,
    CriticalRate,
    CriticalScale,
}

#[derive(AttributeData, Default)]
#[attribute(types = Stat)]
struct Character {
    name: String,
    #[attribute(type = "MaxHealth", min = 1)]
    max_health: f32,
    #[attribute(type = "MaxMana", min = 0)]
    max_mana: f32,
    /// Health regained each turn.
    #[attribute(type = "HealthRecovery", min = 0)]
    health_recovery: f32,
    /// Mana regained each turn.
    #[attribute(type = "ManaRecovery", min = 0)]
    mana_recovery: f32,
    #[attribute(type = "PhysicalAttack", min = 0)]
    physical_attack: f32,
    #[attribute(type = "MagicAttack", min = 0)]
    magic_attack: f32,
    /// Damage that no defence reduces.
    #[attribute(type = "TrueAttack", min = 0)]
    true_attack: f32,
    #[attribute(type = "PhysicalPenetration", min = 0)]
    physical_penetration: f32,
    #[attribute(type = "MagicPenetration", min = 0)]
    magic_penetration: f32,
    #[attribute(type = "PhysicalPenetrationRate", min = 0, max = 1, unit = "percent")]
    physical_penetration_rate: f32,
    #[attribute(type = "MagicPenetrationRate", min = 0, max = 1, unit = "percent")]
    magic_penetration_rate: f32,
    #[attribute(type = "PhysicalDefence", min = 0)]
    physical_defence: f32,
    #[attribute(type = "MagicDefence", min = 0)]
    magic_defence: f32,
    #[attribute(type = "PhysicalDefenceRate", min = 0, max = 1, unit = "percent")]
    physical_defence_rate: f32,
    #[attribute(type = "MagicDefenceRate", min = 0, max = 1, unit = "percent")]
    magic_defence_rate: f32,
    #[attribute(type = "CriticalRate", min = 0, max = 1, unit = "percent")]
    critical_rate: f32,
    /// What a critical hit multiplies damage by.
    #[attribute(type = "CriticalScale", min = 1)]
    critical_scale: f32,
}

const AMULET: Source = Source::new(1);
const BLESSING: Source = Source::new(2);

fn source_name(source: Source) -> Option<&'static str> {
    match source {
        AMULET => Some("the amulet"),
        BLESSING => Some("the blessing"),
        _ => None,
    }
}

fn main() -> Result<(), AttributeError> {
    let mut knight = Character {
        name: "Aldric".into(),
        max_health: 100.0,
        max_mana: 30.0,
        health_recovery: 2.0,
        physical_attack: 18.0,
        physical_defence: 12.0,
        critical_scale: 1.5,
        ..Character::default()
    };

    if let Err(error) = knight.try_set_critical_rate(7.0) {
        println!("Refused: {error}");
    }
    knight.set_critical_rate(7.0);
    println!("Clamped: the critical rate is {}", knight.critical_rate());

    let mut stats = Attributes::new(&knight);
    println!("\n{}", knight.name);
    for field in Character::FIELDS {
        println!("  {:<26} {:>5}", field.label(), stats.get(field.attribute()));
    }

    let show = |step: &str, stats: &Attributes<Stat>| {
        println!("\n{step}\n{}", stats.explain(Stat::MaxHealth).display_with(source_name));
    };
    show("He sets out.", &stats);
    let amulet = stats.add_modifier(Modifier::add(Stat::MaxHealth, 25.0).with_source(AMULET))?;
    show("He puts on an amulet.", &stats);
    stats.add_modifier(Modifier::multi(Stat::MaxHealth, 0.2).with_source(BLESSING))?;
    show("He is blessed.", &stats);
    stats.remove_modifier(amulet);
    show("He takes the amulet off.", &stats);
    Ok(())
}

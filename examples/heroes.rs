//! Loads a roster, prints it with its field table, and equips its first hero.
//!
//! `cargo run --example heroes [FILE]`, where the file is CSV, JSON, TOML or RON. The aliases let it
//! read `heroes.json` from the `dotaconstants` package as it is.

use std::{env, error::Error, process::ExitCode};

use attr_core::{prelude::*, schema::Expression, sheet};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    Strength,
    Agility,
    Intelligence,
    MaxHealth,
    Health,
    MaxMana,
    Armour,
    MoveSpeed,
    CriticalRate,
}

#[derive(AttributeData, serde::Deserialize)]
#[attribute(types = Stat)]
struct Hero {
    name: String,
    localized_name: Option<String>,
    #[attribute(min = 0, max = 999, alias = "base_str")]
    strength: u16,
    #[attribute(min = 0, max = 999, alias = "base_agi")]
    agility: u16,
    #[attribute(min = 0, max = 999, alias = "base_int")]
    intelligence: u16,
    #[attribute(min = 1, formula = max_health + 22.0 * strength, round = "down", alias = "base_health")]
    max_health: f32,
    #[attribute(max = max_health, pool = "keep_ratio", round = "up")]
    health: f32,
    #[attribute(min = 0, formula = max_mana + 12.0 * intelligence, alias = "base_mana")]
    max_mana: f32,
    #[attribute(formula = armour + agility / 6.0, round = "nearest", alias = "base_armor")]
    armour: f32,
    #[attribute(min = 100, max = 550)]
    move_speed: f32,
    #[attribute(min = 0, max = 1, default = 0.05, unit = "percent")]
    critical_rate: f32,
}

impl Hero {
    fn title(&self) -> &str {
        self.localized_name.as_deref().unwrap_or(&self.name)
    }
}

struct Item {
    name: &'static str,
    source: Source,
    bonuses: &'static [Modifier<Stat>],
}

impl Item {
    fn modifiers(&self) -> impl Iterator<Item = Modifier<Stat>> {
        self.bonuses.iter().map(|bonus| bonus.with_source(self.source))
    }
}

const BELT: Item = Item {
    name: "Ogre's Belt",
    source: Source::new(1),
    bonuses: &[Modifier::add(Stat::Strength, 10.0), Modifier::multi(Stat::MoveSpeed, -0.05)],
};
const HEARTSTONE: Item = Item {
    name: "Heartstone",
    source: Source::new(2),
    bonuses: &[Modifier::multi(Stat::MaxHealth, 0.15), Modifier::add(Stat::MaxHealth, 50.0)],
};
const SASH: Item = Item {
    name: "Dancer's Sash",
    source: Source::new(3),
    bonuses: &[Modifier::add(Stat::Agility, 12.0), Modifier::add(Stat::CriticalRate, 0.1)],
};

fn item_name(source: Source) -> Option<&'static str> {
    [BELT, HEARTSTONE, SASH].iter().find(|item| item.source == source).map(|item| item.name)
}

fn print_fields() {
    let bound = |constant: Option<f64>, moving: Option<&Expression<Stat>>| {
        constant.map_or_else(|| moving.map_or("", Expression::text).into(), |number| number.to_string())
    };
    println!("{:<14} {:<4} {:>4} {:>10}  Formula", "Field", "Type", "Min", "Max");
    for field in Hero::FIELDS {
        let (min, max) = (bound(field.min(), field.moving_min()), bound(field.max(), field.moving_max()));
        let formula = field.formula().map_or("", Expression::text);
        println!("{:<14} {:<4} {min:>4} {max:>10}  {formula}", field.name(), field.kind().name());
    }
}

fn print_roster(heroes: &[Hero]) {
    print!("\n{:<20}", format!("Heroes: {}", heroes.len()));
    Hero::FIELDS.iter().for_each(|field| print!("  {}", field.label()));
    for hero in heroes {
        print!("\n{:<20}", hero.title());
        let stats = Attributes::new(hero);
        for field in Hero::FIELDS {
            print!("  {:>width$}", stats.get(field.attribute()), width = field.label().len());
        }
    }
    println!();
}

fn equip(hero: &Hero) -> Result<(), AttributeError> {
    let mut stats = Attributes::new(hero);
    let print_health = |step: &str, stats: &Attributes<Stat>| {
        let (health, max) = (stats.get(Stat::Health), stats.get(Stat::MaxHealth));
        println!("\n{} {step}: {health}/{max} health", hero.title());
    };
    stats.multiply_pool(Stat::Health, 0.5)?;
    print_health("is wounded", &stats);

    stats.add_modifiers(BELT.modifiers().chain(HEARTSTONE.modifiers()))?;
    print_health(&format!("equips {} and {}", BELT.name, HEARTSTONE.name), &stats);
    for stat in [Stat::Strength, Stat::MaxHealth] {
        println!("{}", stats.explain(stat).display_with(item_name));
    }

    println!("\n{} in place of {} would give", SASH.name, BELT.name);
    let swap = stats.preview(|batch| {
        batch.remove_source(BELT.source);
        batch.add_modifiers(SASH.modifiers())
    })?;
    for change in swap.changes() {
        println!("  {}: {} -> {}", change.attribute, change.before, change.after);
    }

    stats.batch(|batch| batch.remove_source(BELT.source) + batch.remove_source(HEARTSTONE.source));
    print_health("takes both off", &stats);
    Ok(())
}

fn run() -> Result<(), Box<dyn Error>> {
    let sheet = match env::args_os().nth(1) {
        Some(path) => sheet::load::<Hero>(path)?,
        None => sheet::from_bytes("heroes.csv", include_bytes!("data/heroes.csv"))?,
    };
    sheet.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    print_fields();
    print_roster(sheet.rows());
    Ok(sheet.rows().first().map_or(Ok(()), equip)?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

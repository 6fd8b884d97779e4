//! A tournament of Dota 2's heroes, checked against exact probabilities.
//!
//! It reads `build/heroes.json` of <https://github.com/odota/dotaconstants>, which is not included.
//!
//! ```sh
//! cargo run --release -p attr-sim --example dota -- heroes.json [report.html]
//! ```

use std::{convert::Infallible, env, error::Error, fs, time::Instant};

use attr_core::{prelude::*, sheet};
use attr_sim::Scenario;
use serde_json::Value;

#[derive(AttributeData, serde::Deserialize)]
struct Hero {
    localized_name: String,
    primary_attr: String,
    #[attribute]
    base_str: f32,
    #[attribute]
    base_agi: f32,
    #[attribute]
    base_int: f32,
    #[attribute]
    base_health: f32,
    #[attribute(min = 0, max = base_health + 22.0 * base_str, pool)]
    health: f32,
    #[attribute]
    base_armor: f32,
    #[attribute]
    base_attack_min: f32,
    #[attribute]
    base_attack_max: f32,
    /// The seconds between attacks at a speed of 100.
    #[attribute]
    attack_rate: f32,
    /// Despite its name, the attack speed before agility.
    #[attribute]
    base_attack_time: f32,
    /// The damage from the primary attribute.
    #[attribute(default = 0)]
    bonus: f32,
}

/// The decimal that the file has, and not the nearest `f32`.
fn exact(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}

/// The chance that `attacker` needs exactly 1, 2, 3… hits, by convolving its damage rolls.
fn hits_to_kill(attacker: &Hero, victim: &Hero) -> Vec<f64> {
    let armour = exact(victim.base_armor) + exact(victim.base_agi) / 6.0;
    let health = (exact(victim.base_health) + 22.0 * exact(victim.base_str))
        / (1.0 - 0.06 * armour / (1.0 + 0.06 * armour.abs()));
    let least = exact(attacker.base_attack_min) + exact(attacker.bonus);
    let faces = (attacker.base_attack_max - attacker.base_attack_min) as usize + 1;
    // The chance that the victim lives, with each sum of what was rolled above the least.
    let (mut alive, mut chances) = (vec![1.0], Vec::new());
    while !alive.is_empty() {
        let mut next = vec![0.0; alive.len() + faces - 1];
        for (sum, chance) in alive.iter().enumerate() {
            next[sum..sum + faces].iter_mut().for_each(|it| *it += chance / faces as f64);
        }
        let left = health - least * (chances.len() + 1) as f64;
        chances.push(next.drain(((left - 1e-9).ceil().max(0.0) as usize).min(next.len())..).sum());
        alive = next;
    }
    chances
}

/// Both strike at once, and then at their own rates. A coin settles two killing blows at one instant.
fn chance_to_win(a: &Hero, b: &Hero) -> f64 {
    let nanos = |it: &Hero| {
        (1e11 * exact(it.attack_rate) / exact(it.base_attack_time + it.base_agi)).round() as usize
    };
    let (of_a, of_b) = (hits_to_kill(a, b), hits_to_kill(b, a));
    let endings = of_a.iter().enumerate().flat_map(|a| of_b.iter().enumerate().map(move |b| (a, b)));
    endings
        .map(|((m, p), (n, q))| p * q * (0.5 + 0.5 * f64::from((n * nanos(b)).cmp(&(m * nanos(a))) as i8)))
        .sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = env::args().nth(1).ok_or("give the path of heroes.json")?;
    let mut heroes = sheet::load::<Hero>(file)?.into_rows();
    for hero in &mut heroes {
        hero.bonus = match hero.primary_attr.as_str() {
            "str" => hero.base_str,
            "agi" => hero.base_agi,
            "int" => hero.base_int,
            _ => 45.0 * (hero.base_str + hero.base_agi + hero.base_int) / 100.0,
        };
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/dota/tournament.toml");
    let scenario = Scenario::<_>::load_with(path, &Rules::builder().actor::<Hero>(), |_| {
        Ok::<_, Infallible>(
            heroes.iter().map(|it| (it.localized_name.clone(), Attributes::new(it))).collect(),
        )
    })?;
    let start = Instant::now();
    let report = scenario.run()?;
    println!("{report}\nIt took {:.1?}.\n", start.elapsed());
    env::args().nth(2).map_or(Ok(()), |path| fs::write(path, report.to_html()))?;

    let json: Value = serde_json::from_str(&report.to_json())?;
    let (mut close, mut squares, mut impossible) = (0, 0.0, 0);
    for (a, b) in
        heroes.iter().enumerate().flat_map(|(place, a)| heroes[place + 1..].iter().map(move |b| (a, b)))
    {
        let (first, second, chance) = (&a.localized_name, &b.localized_name, chance_to_win(a, b));
        let rate = &json["tournament"]["rows"][first]["against"][second];
        let (found, runs) = rate["mean"].as_f64().zip(rate["runs"].as_f64()).ok_or("a pair is missing")?;
        let score = (found - chance) / (chance * (1.0 - chance) / runs + 1e-4).sqrt();
        impossible += usize::from(score.abs() > 5.0);
        if (0.1..0.9).contains(&chance) {
            (close, squares) =
                (close + 1, squares + (found - chance).powi(2) * runs / (chance * (1.0 - chance)));
            if close <= 3 {
                println!(
                    "{first} beats {second} in {found:.2} of the fights; the exact chance is {chance:.3}."
                );
            }
        }
    }
    let spread = (squares / f64::from(close)).sqrt();
    println!(
        "The {close} close pairs are {spread:.2} standard errors from their exact chances, where luck gives 1."
    );
    if impossible == 0 { Ok(()) } else { Err(format!("{impossible} pairs are beyond any luck").into()) }
}

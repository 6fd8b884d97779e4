//! The simulator against loops that are written by hand for one fight each.
//!
//! ```sh
//! cargo bench -p attr-sim
//! ```

use std::{error::Error, fs, time::Duration, time::Instant};

use attr_core::{prelude::*, world::Topic};
use attr_sim::Scenario;
use cpu_time::ProcessTime;
use serde_json::Value;
use tempfile::TempDir;

#[derive(AttributeData, serde::Deserialize)]
struct Unit {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 5000, pool)]
    mana: f32,
    #[attribute]
    attack: f32,
    #[attribute]
    delay: f32,
}

type Outcome<T> = Result<T, Box<dyn Error>>;
type Arena = World<UnitAttribute>;

const UNITS: &str =
    "Name,Max Health,Attack,Delay\nHero,2000,100,1.301\nRival,2400,90,1.499\nDummy,1000000,0,0";
const CONTENT: &str = r#"
combat = { vital = "Health", calculation = { amount = "2 * hit.amount", chance = "25%" } }
effects.burn = { duration = 12, period = 2, stacking.limit = 1, on_tick.damage = "0.3 * source.Attack" }
abilities.bolt = { cast_time = 2, delivery = "target", on_hit.damage = "source.Attack" }
abilities.fireball = { extends = "bolt", costs = { pool = "Mana", amount = 10 } }
abilities.ignite = { cast_time = 1, delivery = "target", on_hit.apply = "burn" }
abilities.strike = { cooldown = "source.Delay", delivery = "target", on_hit.damage = "source.Attack * random(0.8, 1.2)" }
"#;

struct Fight {
    name: &'static str,
    runs: u32,
    /// The enemy's row, the hero's priority list and the enemy's.
    actors: [&'static str; 3],
    /// Plays it, and gives the damage that the enemy took.
    by_hand: fn(&mut Arena, [ActorId; 2]) -> Outcome<f64>,
}

const FIGHTS: [Fight; 3] = [
    Fight { name: "One spell, 300 s", runs: 2000, actors: ["Dummy", "'bolt'", "[]"], by_hand: one_spell },
    Fight {
        name: "A rotation, 300 s",
        runs: 1000,
        actors: ["Dummy", "[{ cast = 'ignite', if = 'target.time_left(burn) < 1' }, 'fireball']", "[]"],
        by_hand: rotation,
    },
    Fight {
        name: "A duel, about 25 s",
        runs: 8000,
        actors: ["Rival", "'strike'", "'strike'"],
        by_hand: duel,
    },
];

fn damage_to(world: &mut Arena, victim: ActorId) -> f64 {
    let mut total = 0.0;
    world.read_events(|event| match &event.kind {
        EventKind::Hit(hit) if event.actor == victim => total += f64::from(hit.dealt),
        _ => {}
    });
    total
}

fn one_spell(world: &mut Arena, [hero, enemy]: [ActorId; 2]) -> Outcome<f64> {
    let (bolt, mut total) = (world.grant(hero, "bolt")?, 0.0);
    for _ in 0..150 {
        world.cast(bolt, enemy)?;
        world.advance(Duration::from_secs(2));
        total += damage_to(world, enemy);
    }
    Ok(total)
}

fn rotation(world: &mut Arena, [hero, enemy]: [ActorId; 2]) -> Outcome<f64> {
    let (ignite, fireball, mut total) = (world.grant(hero, "ignite")?, world.grant(hero, "fireball")?, 0.0);
    let end = Duration::from_secs(300);
    while world.time() < end {
        let left =
            world.actor(enemy)?.effect("burn").and_then(|burn| burn.time_left()).map_or(0.0, Wait::amount);
        let (ability, seconds) = if left < 1.0 { (ignite, 1) } else { (fireball, 2) };
        world.cast(ability, enemy)?;
        world.advance(Duration::from_secs(seconds).min(end - world.time()));
        total += damage_to(world, enemy);
    }
    Ok(total)
}

fn duel(world: &mut Arena, actors: [ActorId; 2]) -> Outcome<f64> {
    let strikes = [world.grant(actors[0], "strike")?, world.grant(actors[1], "strike")?];
    let (delays, mut due, mut total) = ([1301, 1499].map(Duration::from_millis), [Duration::ZERO; 2], 0.0);
    loop {
        let side = usize::from(due[1] < due[0]);
        world.advance(due[side] - world.time());
        world.cast(strikes[side], actors[1 - side])?;
        (due[side], total) = (due[side] + delays[side], total + damage_to(world, actors[1]));
        if world.actor(actors[1 - side])?.is_dead() {
            return Ok(total);
        }
    }
}

impl Fight {
    fn scenario(&self, folder: &TempDir, runs: u32) -> Outcome<Scenario<UnitAttribute>> {
        let ([enemy, own, theirs], path) = (self.actors, folder.path().join("fight.toml"));
        let text = format!(
            "content = 'content.toml'\nlength = 300\nruns = {runs}
            actors.hero = {{ row = 'units.csv:Hero', team = 0, priority = {own} }}
            actors.enemy = {{ row = 'units.csv:{enemy}', team = 1, priority = {theirs} }}"
        );
        fs::write(&path, text)?;
        Ok(Scenario::load::<Unit>(path)?)
    }

    /// The mean damage that the enemy took.
    fn play_by_hand(&self, folder: &TempDir) -> Outcome<f64> {
        let rules = Rules::new::<Unit>(attr_core::files::load(folder.path().join("content.toml"))?)?;
        let units = attr_core::sheet::load::<Unit>(folder.path().join("units.csv"))?;
        let (hero, enemy) = units.get("Hero").zip(units.get(self.actors[0])).ok_or("a row is missing")?;
        let mut total = 0.0;
        for seed in 0..self.runs {
            let mut world = World::with_streams(rules.clone(), seed.into());
            world.listen_to(&[Topic::Hits]);
            let actors = [world.spawn(hero, Team(0))?, world.spawn(enemy, Team(1))?];
            total += (self.by_hand)(&mut world, actors)?;
        }
        Ok(total / f64::from(self.runs))
    }
}

/// Runs `work`, and lowers `best`, its processor time and its wall time in seconds, if it was faster.
fn time<T>(best: &mut [f64; 2], work: impl FnOnce() -> T) -> T {
    let (processor, wall) = (ProcessTime::now(), Instant::now());
    let result = work();
    *best = [best[0].min(processor.elapsed().as_secs_f64()), best[1].min(wall.elapsed().as_secs_f64())];
    result
}

fn main() -> Outcome<()> {
    let folder = TempDir::new()?;
    fs::write(folder.path().join("content.toml"), CONTENT)?;
    fs::write(folder.path().join("units.csv"), UNITS)?;
    println!(
        "| Fight | By hand | Simulated | Ratio | Fights/s | Events/s | Two threads: speed | Two threads: processor time |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for fight in &FIGHTS {
        let (scenario, runs) = (fight.scenario(&folder, fight.runs)?, f64::from(fight.runs));
        let ([mut hand, mut one, mut two], mut json) = ([[f64::INFINITY; 2]; 3], String::new());
        for _ in 0..7 {
            let expected = time(&mut hand, || fight.play_by_hand(&folder))?;
            time(&mut two, || scenario.run_with(2, |_, _| {}))?;
            let report = time(&mut one, || scenario.run_with(1, |_, _| {}))?;
            let taken = report.get("actors.enemy.damage_taken").ok_or("the report has no damage")?;
            assert!(
                (taken.mean - expected).abs() < 3.0 * taken.error,
                "{}: the two play different fights",
                fight.name
            );
            json = report.to_json();
        }
        let events = serde_json::from_str::<Value>(&json)?["events"].as_f64().unwrap_or(0.0);
        println!(
            "| {} | {:.1} µs | {:.1} µs | {:.2}× | {:.0} | {:.1} million | {:.2}× | {:.2}× |",
            fight.name,
            1e6 * hand[0] / runs,
            1e6 * one[0] / runs,
            one[0] / hand[0],
            runs / one[0],
            1e-6 * events / one[0],
            one[1] / two[1],
            two[0] / one[0],
        );
    }
    println!("\n| Runs of the duel | Most memory in use |\n|--:|--:|");
    for runs in [20_000, 200_000] {
        let mut most = 0;
        let sample =
            |_, _| most = memory_stats::memory_stats().map_or(most, |usage| usage.physical_mem.max(most));
        FIGHTS[2].scenario(&folder, runs)?.run_with(2, sample)?;
        println!("| {runs} | {:.1} MB |", most as f64 / 1e6);
    }
    Ok(())
}

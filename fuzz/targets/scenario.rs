//! A scenario of the simulator. It is loaded as it is, and played after it has been made short.
//!
//! A JSON input is written as TOML first, so that the mutations of `tree` serve here too.

#![no_main]

use std::{convert::Infallible, fs, io, path::Path, sync::LazyLock};

use attr_core::prelude::*;
use attr_fuzz::{
    fight::{Blow, HERO, Hero, Stat},
    game,
    tree::Grafter,
};
use attr_sim::{Baseline, Rows, Scenario};
use toml::{Table, Value};

const SEEDS: [&str; 3] = [
    include_str!("../seeds/scenarios/duel.toml"),
    include_str!("../seeds/scenarios/turns.toml"),
    include_str!("../seeds/scenarios/tournament.toml"),
];

static GRAFTER: LazyLock<Grafter> =
    LazyLock::new(|| Grafter::new(SEEDS.map(|seed| toml::from_str(seed).unwrap())));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    GRAFTER.mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let from_json = serde_json::from_str::<Table>(text).ok().and_then(|table| toml::to_string(&table).ok());
    let text = from_json.as_deref().unwrap_or(text);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), game::TOML).unwrap();
    fs::write(folder.path().join("small.toml"), include_str!("../seeds/scenarios/content/small.toml"))
        .unwrap();
    if load(folder.path(), text).is_some() {
        play(folder.path(), text);
    }
});

fn load(folder: &Path, text: &str) -> Option<Scenario<Stat, Blow>> {
    // No path may lead out of the folder. A slash after a space is left for formulas to divide with.
    if text.contains("..") || text.contains('\\') || text.replace(" /", "").contains('/') {
        return None;
    }
    let path = folder.join("scenario.toml");
    fs::write(&path, text).unwrap();
    let rows = |_: &Path| {
        let row =
            |(name, vitality): (&str, u8)| (name.to_owned(), Attributes::new(&Hero { vitality, ..HERO }));
        Ok::<_, Infallible>(Rows::from_iter([("Mage", 0), ("Orc", 40), ("Giant", 80)].map(row)))
    };
    let loaded = Scenario::load_with(&path, &Rules::builder().actor::<Hero>(), rows);
    loaded.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

fn play(folder: &Path, text: &str) -> Option<()> {
    let mut table: Table = toml::from_str(text).ok()?;
    table.iter_mut().for_each(|(key, value)| shorten(key, value));
    table.insert("runs".into(), 2.into());
    let scenario = load(folder, &toml::to_string(&table).ok()?)?;
    let mut report = scenario.run_with(1, |_, _| {}).unwrap();
    let json = report.to_json();
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
    match text.len() % 4 {
        0 => assert_eq!(scenario.run_with(2, |_, _| {}).unwrap().to_json(), json),
        1 => assert!(report.to_html().ends_with("</html>")),
        2 => _ = scenario.replay(None, 0, &mut io::sink()),
        _ => {
            let earlier = folder.join("old.json");
            fs::write(&earlier, &json).unwrap();
            report.compare(&Baseline::load(earlier).ok()?);
        }
    }
    assert!(!report.to_string().is_empty());
    Some(())
}

/// Bounds each number that the length or the number of fights grows with, in variants and sweeps too.
fn shorten(key: &str, value: &mut Value) {
    const MOST: i64 = 4;
    let word = key.rsplit('.').next().unwrap_or(key);
    let is_size = ["length", "time", "count", "actions", "from", "to", "values"].contains(&word);
    match value {
        Value::Table(table) => table.iter_mut().for_each(|(key, value)| shorten(key, value)),
        Value::Array(items) => items.iter_mut().for_each(|item| shorten(key, item)),
        _ if word == "step" => *value = 2.into(),
        Value::Integer(number) if is_size => *number = (*number).clamp(-MOST, MOST),
        Value::Float(number) if is_size => *number = number.clamp(-MOST as f64, MOST as f64),
        Value::String(text) if is_size && text.contains(|it: char| it.is_ascii_digit()) => {
            *value = if text.contains("turn") { format!("{MOST} turns").into() } else { MOST.into() };
        }
        _ => {}
    }
}

//! One formula: alone, in a world, and at each kind of place that content has for one.

#![no_main]

use std::sync::LazyLock;

use attr_core::{
    content::{Formula, Magnitude},
    files::Loader,
    prelude::*,
};
use attr_fuzz::{
    game::{GAMES, crowd},
    laws::{assert_content_round_trips, assert_world_round_trips},
    play::stir,
};
use serde_json::{Value, json};

/// Something of each kind for a formula to name.
const NAMES: &str = r#"
    tags = ["Harmful", "Status.Burning", "Damage.Fire"]
    combat.vital = "Health"
    variables.Souls = { default = 2, max = 20 }
    formulas = { base = [4, 6], power = "formula.base + source.Attack" }
    tables.falloff = { at = [5, 20], values = [1, 0.4], interpolate = true }
    tables.types.rows."Damage.Fire".against."Status.Burning" = 2
    effects.burn = { duration = 3, grants = "Status.Burning", shield = 5 }
    abilities.bolt.cooldown = 2
"#;

static BASE: LazyLock<Content> = LazyLock::new(|| Loader::new().text("names.toml", NAMES).load().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for input in [0.0, 3.0, -1e300] {
        assert_brackets_change_nothing(text, |text| {
            let formula = Magnitude::Formula(Formula::from(text));
            let read = |name: &str| if name == "random" { 0.25 } else { input };
            BASE.preview(&formula, read).map_err(|error| error.to_string())
        });
    }
    let world = &GAMES[0].world;
    let actors: Vec<_> = world.actors().map(|actor| actor.id()).collect();
    assert_brackets_change_nothing(text, |text| {
        let formula = world.rules().formula(text).map_err(|error| error.to_string())?;
        Ok(world.evaluate(&formula, actors[0], Some(actors[1])).unwrap())
    });
    play(text);
});

fn assert_brackets_change_nothing(text: &str, value: impl Fn(&str) -> Result<f64, String>) {
    let Ok(result) = value(text).inspect_err(|error| assert!(!error.is_empty())) else { return };
    assert!(result.is_finite());
    for (wrapped, expected) in [(format!("( {text} ) * 1"), result), (format!("-({text})"), -result)] {
        match value(&wrapped) {
            Ok(found) => assert_eq!(found, expected, "{wrapped}"),
            Err(error) => assert!(error.contains("limit") || text.contains("pseudo"), "{error}"),
        }
    }
}

/// A content file with the text in one place, which its length chooses.
fn file(text: &str) -> Value {
    let lasting = |key: &str, value: Value| json!({ "effects": { "it": { "duration": 2, "variables": { "taken": 1 }, key: value } } });
    match text.len() % 10 {
        0 => json!({ "effects": { "it": { "duration": text } } }),
        1 => lasting("modifiers", json!({ "attribute": "Speed", "amount": text, "live": true })),
        2 => lasting("shield", json!(text)),
        3 => lasting("active_while", json!({ "test": text })),
        4 => lasting("reactions", json!({ "on": "hit_taken", "then": { "damage": text } })),
        5 => lasting("incoming", json!(text)),
        6 => lasting("on_end", json!({ "heal": text })),
        7 => json!({ "formulas": { "it": text }, "effects": { "it": { "chance": "formula.it" } } }),
        place => {
            let (amount, description) = if place == 8 { (text, "{damage}") } else { ("random(1, 3)", text) };
            json!({ "abilities": { "it": {
                "description": description,
                "stats": { "power": 3 },
                "costs": { "pool": "Mana", "amount": 5 },
                "delivery": "target",
                "on_hit": [{ "damage": amount }, { "apply": "burn" }],
            } } })
        }
    }
}

fn play(text: &str) -> Option<()> {
    let (file, mut content) =
        (Loader::new().text("a.json", &file(text).to_string()).load().ok()?, BASE.clone());
    file.formulas.iter().for_each(|(name, it)| content.formulas.push(name, it.clone()));
    file.effects.iter().for_each(|(name, it)| content.effects.push(name, it.clone()));
    file.abilities.iter().for_each(|(name, it)| content.abilities.push(name, it.clone()));
    let mut world = crowd(World::new(GAMES[0].world.rules().with_content(content).ok()?, 1));
    assert_content_round_trips(&file);
    stir(&mut world);
    assert_world_round_trips(&world, Clone::clone);
    Some(())
}

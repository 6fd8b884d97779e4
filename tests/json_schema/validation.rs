//! The output of `schema`, in a real validator.

#[path = "../../attr-cli/tests/tool/harness.rs"]
#[allow(dead_code)]
mod harness;

use std::{collections::HashSet, fs, path::Path};

use attr_core::files::{self, Loader};
use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::harness::{Folder, assert_has};

/// The tool's schema, in a validator that has checked it against the draft's own.
struct Validator(Schemas, SchemaIndex);

impl Validator {
    fn new(folder: &Folder, arguments: &str) -> Self {
        let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
        compiler.add_resource("content.json", schema(folder, arguments)).unwrap();
        let index = compiler.compile("content.json", &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn check(&self, value: &Value) -> Result<(), String> {
        self.0.validate(value, self.1).map_err(|error| format!("{error:#}"))
    }

    fn check_toml(&self, text: &str) -> Result<(), String> {
        self.check(&toml::from_str(text).unwrap())
    }
}

fn schema(folder: &Folder, arguments: &str) -> Value {
    let output = folder.run(&format!("schema {arguments}"));
    assert_eq!(output.code, 0, "{}", output.err);
    serde_json::from_str(&output.out).unwrap()
}

fn loads(value: &Value) -> bool {
    Loader::new().text("a.json", &value.to_string()).load().is_ok()
}

/// Every content file of the repository, and each TOML snippet of the manual that is content.
fn repository() -> Vec<(String, Value)> {
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|it| !["target", ".git"].iter().any(|name| it.file_name() == *name)) {
        let path = entry.unwrap().into_path();
        let (name, read) = (path.display().to_string(), || fs::read_to_string(&path).unwrap());
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") if files::load(&path).is_ok() => {
                found.push((name, toml::from_str(&read()).unwrap()));
            }
            Some("json") if files::load(&path).is_ok() => {
                found.push((name, serde_json::from_str(&read()).unwrap()));
            }
            Some("md") => {
                let text = read();
                let snippets = text.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
                let values = snippets.filter_map(|snippet| toml::from_str(snippet).ok());
                found.extend(values.filter(loads).map(|value| (name.clone(), value)));
            }
            _ => {}
        }
    }
    found
}

#[test]
fn all_content_in_the_repository_is_accepted() {
    let (validator, found) = (Validator::new(&Folder::with(&[]), ""), repository());
    for known in ["random_fight.toml", "game.json", "abilities.toml", "mage.toml", "effects.md"] {
        assert!(found.iter().any(|(name, _)| name.ends_with(known)), "{known} was not found");
    }
    for (name, value) in found {
        validator.check(&value).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

/// A copy of `value` for each key in it whose path is new, with that key misspelt.
fn misspellings(value: &Value, path: &str, seen: &mut HashSet<String>) -> Vec<Value> {
    let with = |at: &dyn Fn(&mut Value)| {
        let mut copy = value.clone();
        at(&mut copy);
        copy
    };
    let mut all = Vec::new();
    for (place, item) in value.as_array().into_iter().flatten().enumerate() {
        all.extend(
            misspellings(item, path, seen).iter().map(|item| with(&|copy| copy[place] = item.clone())),
        );
    }
    // Only a serializer writes `key_order`, and the schema does not look inside it.
    for (key, item) in value.as_object().into_iter().flatten().filter(|_| !path.ends_with(".key_order")) {
        // The names of definitions are no part of a path.
        let path = if path.matches('.').count() == 1 { format!("{path}.*") } else { format!("{path}.{key}") };
        all.extend(misspellings(item, &path, seen).iter().map(|item| with(&|copy| copy[key] = item.clone())));
        if seen.insert(path) {
            all.push(with(&|copy| {
                copy[format!("{key}x")] = copy.as_object_mut().unwrap().remove(key).unwrap();
            }));
        }
    }
    all
}

#[test]
fn a_misspelt_key_is_refused_wherever_the_loader_refuses_it() {
    let (validator, mut refused) = (Validator::new(&Folder::with(&[]), ""), 0);
    let mut seen = HashSet::new();
    for (name, file) in repository() {
        // One definition at a time keeps each copy small.
        let pieces = file.as_object().unwrap().iter().flat_map(|(key, value)| match value.as_object() {
            Some(entries) => entries.iter().map(|(name, entry)| json!({ key: { name: entry } })).collect(),
            None => vec![json!({ key: value })],
        });
        for wrong in pieces.filter(loads).flat_map(|piece| misspellings(&piece, "", &mut seen)) {
            let is_accepted = validator.check(&wrong).is_ok();
            assert_eq!(is_accepted, loads(&wrong), "{name}: {wrong}");
            refused += usize::from(!is_accepted);
        }
    }
    assert!(refused > 200, "{refused}");
}

#[test]
fn shorthand_types_and_ranges_are_judged() {
    let validator = Validator::new(&Folder::with(&[]), "");
    for right in [
        "effects.a = 5",
        "combat.reactions = { on = 'kill', chance.pseudo = '25%' }",
        "effects.a.on_apply.damage.parts = { Fire = 1 }",
        "effects.a.duration = [1, '2s']",
        "effects.a.on_apply = [{ Damage = '30%' }, 'revive', { dispel = 'Magic' }]",
        "effects.a.modifiers = { attribute = 'Attack', operator = 'FinalMulti', amount = 1 }",
        "abilities.a = { delivery = 'target', cooldown = 3 }",
        "abilities.b = { extends = 'a', cooldown.charges = 2, delivery.projectiles.count = 3 }",
        "combat.calculation.writes = { field = 'pierces', value = true }",
    ] {
        assert_eq!(validator.check_toml(right), Ok(()), "{right}");
    }
    for wrong in [
        "version = 2",
        "effects = []",
        "effects.a.chance.pseudo = 0.5",
        "effects.a.on_apply.damage.tags = 'Fire'",
        "items.a.duration = 1",
        "effects.a.duration = true",
        "effects.a.chance = 30",
        "effects.a.ticks = 1.5",
        "effects.a.on_apply = 'damage'",
        "effects.a.on_apply = { damage = 1, heal = 1 }",
        "effects.a.modifiers = 'Attack'",
        "effects.a.modifiers = { attribute = 'Attack', operator = 'times', amount = 1 }",
        "abilities.a.cooldown.charges = 2",
        "abilities.a.delivery.projectiles.count = 3",
        "abilities.b = { extends = 'a', costs = { pool = 'Health' } }",
    ] {
        assert!(validator.check_toml(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn keys_and_the_games_names_come_with_their_docs() {
    let folder = Folder::with(&[("a.toml", "tags = ['Status.Soaked']\neffects.drench = {}")]);
    let text = schema(&folder, "./a.toml").to_string();
    assert_has(&text, r#"{"const":"MaxHealth","description":"Health before levels add to it."}"#);
    for part in
        ["\"thorns\"", "\"pierces\"", "\"Status.Soaked\"", "\"drench\"", "\"The time between ticks.\""]
    {
        assert_has(&text, part);
    }
}

#[test]
fn with_content_the_names_in_the_games_code_are_checked() {
    let folder = Folder::with(&[("a.toml", "variables.Souls = 0")]);
    let (open, closed) = (Validator::new(&folder, ""), Validator::new(&folder, "./a.toml"));
    let modifier = |name| format!("effects.a.modifiers = {{ attribute = '{name}', amount = 1 }}");
    for right in [
        modifier("SpellPower"),
        modifier("spell power"),
        modifier("Magic"),
        modifier("Souls"),
        "effects.a.tags = 'New'".into(),
    ] {
        assert_eq!(closed.check_toml(&right), Ok(()), "{right}");
    }
    for wrong in [modifier("SpellPowr"), modifier("Health"), "combat.behaviour = 'thorn'".into()] {
        assert!(closed.check_toml(&wrong).is_err() && open.check_toml(&wrong).is_ok(), "{wrong}");
    }
}

#[test]
fn a_folder_can_hold_its_schema_and_json_can_name_it() {
    let folder = Folder::with(&[("a.json", r#"{ "$schema": ".schema.json", "effects": { "a": {} } }"#)]);
    assert_eq!(folder.run("schema ./ --out ./.schema.json").code, 0);
    assert_eq!(fs::read_to_string(folder.path(".schema.json")).unwrap(), folder.run("schema ./").out);
    assert_eq!(folder.run("check ./").code, 0);
    assert_eq!(files::load(folder.path("")).unwrap().effects.len(), 1);
}

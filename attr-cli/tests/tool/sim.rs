//! The `sim` command, and scenarios in `check`. What fights come to is tested in `attr-sim`.

use std::fs;

use serde_json::Value;

use crate::harness::{Folder, HEROES, assert_has};

const CONTENT: &str = r#"
combat.vital = "Health"
abilities.bolt = { cast_time = 2, delivery = "target", behaviour = "thorns", on_hit.damage = "source.SpellPower" }
"#;

const SCENARIO: &str = r#"content = "content"
length = 300
runs = 5

[actors.mage]
row = "heroes.csv:Mage"
team = 0
priority = ["bolt"]

[actors.ogre]
row = "monsters.csv:Ogre"
team = 1

[expect]
"actors.mage.dps" = [19, 21]
"#;

fn folder(scenario: &str) -> Folder {
    let monsters = ("monsters.csv", "Name,Max Health,Attack\nOgre,400,500\n");
    Folder::with(&[("content/game.toml", CONTENT), ("heroes.csv", HEROES), monsters, ("duel.toml", scenario)])
}

#[test]
fn it_prints_a_table_and_writes_json_and_a_page() {
    let folder = folder(SCENARIO);
    let output = folder.run("sim ./duel.toml --json ./out.json --html ./out.html --threads 2");
    assert_eq!((output.code, output.err.as_str()), (0, ""));
    assert_has(&output.out, "A fight lasts 20 seconds");
    let result: Value = serde_json::from_slice(&fs::read(folder.path("out.json")).unwrap()).unwrap();
    assert_eq!((&result["runs"], &result["actors"]["mage"]["dps"]["mean"]), (&5.into(), &20.0.into()));
    assert_has(&fs::read_to_string(folder.path("out.html")).unwrap(), "<title>duel</title>");

    let replay = folder.run(&format!("sim ./duel.toml --replay {}", result["notable"]["best"]["seed"]));
    assert_has(&replay.out, "20.000  ogre is killed by mage");

    folder.write("heroes.csv", HEROES.replace(",40", ",50"));
    let output = folder.run("sim ./duel.toml --compare ./out.json --json ./out.json");
    assert_eq!(output.code, 1);
    assert_has(&output.out, "FAILED actors.mage.dps is 25, and is expected from 19 to 21.");
    assert_has(&output.out.split_whitespace().collect::<Vec<_>>().join(" "), "actors.mage.dps 20 25 +5");
}

#[test]
fn faults_in_files_exit_with_1_and_misuse_with_2() {
    let folder = folder(SCENARIO);
    for (line, code, message) in [
        ("sim ./nothing.toml", 1, "cannot read it"),
        ("sim ./duel.toml --json ./no/such/folder.json", 1, "cannot write it"),
        ("sim ./duel.toml --compare ./heroes.csv", 1, "heroes.csv"),
        ("sim ./duel.toml --threads 0", 2, "--threads"),
        ("sim ./duel.toml --replay 1 --variant bsae", 2, "did you mean `base`?"),
    ] {
        let output = folder.run(line);
        assert_eq!(output.code, code, "{line}");
        assert_has(&output.err, message);
    }
}

#[test]
fn a_wrong_cell_is_shown_with_its_line_and_with_the_row_that_needs_it() {
    let folder = folder(SCENARIO);
    folder.write("monsters.csv", "Name,Max Health,Attack\nOgre,400,lots\n");
    let output = folder.run("sim ./duel.toml");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "monsters.csv:2:");
    assert_has(&output.err, "`monsters.csv` could not be loaded");
}

#[test]
fn check_reads_scenarios_and_lists_a_shared_mistake_once() {
    assert_has(&folder(SCENARIO).run("check ./").out, "duel.toml: a scenario");
    let output = folder(&SCENARIO.replace(r#"["bolt"]"#, r#"["blot"]"#)).run("check ./duel.toml");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "unknown ability `blot`; did you mean `bolt`?");
    assert_has(&output.err, "duel.toml:8:");
    let folder = folder(SCENARIO);
    folder.write("content/game.toml", CONTENT.replace("SpellPower", "SpellPowr"));
    assert_has(&folder.run("check ./").out, "Failed: 1 error");
}

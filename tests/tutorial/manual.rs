//! Follows the tutorial from top to bottom as a reader would, and checks the simulator's scenarios.
//!
//! In the tutorial, a block of code is the file that the text before it names last. A `diff` block
//! changes that file, and a `console` block is a command with lines that it prints.

use std::{fs, path::Path, process::Command};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const SIMULATOR: &str = include_str!("../../docs/simulator.md");

struct Block {
    text_before: String,
    language: String,
    code: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let page = page.replace("\r\n", "\n");
    let pieces: Vec<_> = page.split("```").collect();
    let block = |pair: &[&str]| {
        let (language, code) = pair[1].split_once('\n').unwrap();
        Block { text_before: pair[0].into(), language: language.into(), code: code.into() }
    };
    pieces.chunks_exact(2).map(block).collect()
}

struct Output {
    exit_code: i32,
    text: String,
}

fn run(folder: &Path, line: &str) -> Output {
    let words: Vec<_> = line.split(' ').collect();
    let (program, arguments) = match words.as_slice() {
        ["cargo", "run", "--bin", "brawl", arguments @ ..] => (env!("CARGO_BIN_EXE_brawl"), arguments),
        ["tool", arguments @ ..] => (env!("CARGO_BIN_EXE_tool"), arguments),
        _ => panic!("unknown command: {line}"),
    };
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(folder).env("NO_COLOR", "1").output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    Output { exit_code: output.status.code().unwrap(), text }
}

/// Runs the first line, which must print the others in that order. `…` stands for any lines.
fn run_as_shown(folder: &Path, console: &str) -> Output {
    let (line, shown) = console.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let output = run(folder, line);
    let mut rest = output.text.as_str();
    for lines in shown.split("…\n") {
        let found = rest.split_once(lines);
        (_, rest) = found.unwrap_or_else(|| panic!("`{line}` did not print\n{lines}but\n{}", output.text));
    }
    output
}

fn patch(file: &Path, diff: &str) {
    let without = |sign| -> String {
        diff.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
    };
    let (text, old, new) = (fs::read_to_string(file).unwrap(), without('+'), without('-'));
    assert_eq!(text.matches(&old).count(), 1, "{old}");
    fs::write(file, text.replace(&old, &new)).unwrap();
}

/// The text of a file that this package is built from.
fn source(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap().replace("\r\n", "\n")
}

/// Does what the tutorial says in `folder`, and returns what each of its commands gave.
fn follow_tutorial(folder: &Path) -> Vec<Output> {
    let mut outputs = Vec::new();
    for Block { text_before, language, code } in blocks(TUTORIAL) {
        if language == "console" {
            outputs.push(run_as_shown(folder, &code));
            continue;
        }
        match (language.as_str(), text_before.rsplit('`').nth(1).unwrap()) {
            ("diff", file) => patch(&folder.join(file), &code),
            ("rust", file) => assert_eq!(source(file), code, "{file} is not what the page shows"),
            (_, file @ "Cargo.toml") => assert!(source(file).contains(&code.replace("../attr/", "../../"))),
            (_, file) => fs::write(folder.join(file), code).unwrap(),
        }
    }
    outputs
}

/// The chance that six smashes, each from 0.5 to 1.5 times `attack`, leave the knight some of 120 health.
///
/// That is the Irwin–Hall distribution of a sum of six uniform numbers.
fn chance_to_win(attack: f64) -> f64 {
    let sum = 120.0 / attack - 3.0;
    let terms = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0].into_iter().zip(0..);
    terms.map(|(factor, k)| factor * (sum - f64::from(k)).max(0.0).powi(6)).sum::<f64>() / 720.0
}

/// The percentage in the row that begins with `row` is within three standard errors of arithmetic.
#[track_caller]
fn assert_win_rate(output: &Output, row: &str, attack: f64) {
    let line = output.text.lines().find(|line| line.starts_with(&format!("  {row} "))).unwrap();
    let percent: f64 = line.split(' ').find_map(|word| word.strip_suffix('%')).unwrap().parse().unwrap();
    let exact = chance_to_win(attack);
    let standard_error = (exact * (1.0 - exact) / 500.0).sqrt();
    assert!((percent / 100.0 - exact).abs() < 3.0 * standard_error, "expected {exact} in {line}");
}

#[test]
fn the_tutorial_ends_in_a_balanced_fight() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = follow_tutorial(folder.path());
    let [fight, check, unbalanced, sweep, balanced] = outputs.as_slice() else { panic!("five commands") };
    assert_eq!([fight, check, unbalanced, sweep, balanced].map(|it| it.exit_code), [0, 1, 1, 1, 0]);

    let losses = |who| -> Vec<f64> {
        let lines = fight.text.lines().filter_map(|line| line.strip_prefix(&format!("{who} loses ")));
        lines.map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect()
    };
    let (smashes, slashes) = (losses("Knight"), losses("Ogre"));
    assert!((smashes.iter().sum::<f64>() - 120.0).abs() < 0.05, "{smashes:?}");
    assert_eq!(slashes, vec![10.0; smashes.len() * 5 / 2]);

    assert_win_rate(unbalanced, "knight", 24.0);
    for attack in [18.0, 20.0, 22.0] {
        assert_win_rate(sweep, &attack.to_string(), attack);
    }
    assert_win_rate(balanced, "knight", 20.0);
    assert!(fs::read_to_string(folder.path().join("fight.html")).unwrap().contains("<svg"));
}

/// What the scenarios of the simulator's page name.
const CONTENT: &str = r#"
combat.vital = "Health"

[effects]
staff.duration = "forever"
wand.duration = "forever"
enraged.duration = "forever"
burn = { duration = 3, modifiers = [{ attribute = "Vitality", amount = -1 }, { attribute = "Attack", operator = "multi", amount = "-5%" }] }

[abilities]
strike = { cast_time = 1, delivery = "target", on_hit.damage = "source.Attack" }
fireball = { cast_time = 2, delivery = "target", on_hit.damage = 100 }
ignite = { cast_time = 1, delivery = "target", on_hit.apply = "burn" }
"#;

#[test]
fn the_simulators_scenarios_pass_the_check() {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| fs::write(folder.path().join(file), text).unwrap();
    fs::create_dir(folder.path().join("content")).unwrap();
    write("content/game.toml", CONTENT);
    write("heroes.csv", "Name,Vitality,Attack\nMage,8,5\nOrc,20,9\n");

    let snippets: Vec<_> = blocks(SIMULATOR).into_iter().filter(|block| block.language == "toml").collect();
    let (whole, additions) = snippets.split_first().unwrap();
    let (top_keys, _) = whole.code.split_once("\n[").unwrap();
    assert!(!additions.is_empty());
    for Block { code, .. } in additions {
        let base = if code.starts_with("[tournament]") { top_keys } else { &whole.code };
        write("fight.toml", &format!("{base}\n{code}"));
        let output = run(folder.path(), "tool check fight.toml");
        assert_eq!(output.exit_code, 0, "{code}\n{}", output.text);
    }
}

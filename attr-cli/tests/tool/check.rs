use std::{
    io::{self, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::harness::{Folder, HEROES, assert_has, tool};

const BOLT: &str = "[combat]\nvital = 'Health'\n[abilities.bolt]\ndelivery = 'target'\non_hit.damage = '2 * source.SpellPower'\n";

fn report(folder: &Folder, paths: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("check --format json {paths}")).out).unwrap()
}

/// The text that each diagnostic of one file underlines.
fn underlined(name: &str, text: &str) -> Vec<String> {
    let report = report(&Folder::with(&[(name, text)]), "./");
    let part = |diagnostic: &Value| {
        let [line, from, to] =
            ["line", "column", "end_column"].map(|key| diagnostic[key].as_u64().unwrap() as usize - 1);
        text.lines().nth(line).unwrap().chars().take(to).skip(from).collect()
    };
    report["diagnostics"].as_array().unwrap().iter().map(part).collect()
}

#[test]
fn a_misspelt_attribute_is_shown_on_its_line() {
    let folder = Folder::with(&[("spells.toml", &BOLT.replace("Power", "Powr"))]);
    let output = folder.run("check ./spells.toml");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "did you mean `SpellPower`?");
    assert_has(&output.err, "spells.toml:5:29");
    assert_has(
        &output.err,
        "5 | on_hit.damage = '2 * source.SpellPowr'\n  |                             ^^^^^^^^^ abilities.bolt",
    );
    assert!(!output.err.contains('\x1b'));
}

#[test]
fn a_folder_is_sorted_into_content_sheets_and_curves() {
    let folder = Folder::with(&[
        ("content/spells.toml", BOLT),
        ("content/more.json", r#"{ "effects": { "spiky": { "duration": 1, "behaviour": "thorns" } } }"#),
        ("heroes.CSV", HEROES),
        ("wild.tsv", "Name\tMax Health\tAttack\nOrc\t100\t500\n"),
        ("pets.json", r#"[{ "name": "Cat", "max_health": 9, "attack": 1 }]"#),
        ("levels.csv", "---,1,10\nImp.MaxHealth,10,100\nImp.Attack,1,10\nRat.MaxHealth,1,2\n"),
        ("~$heroes.xlsx", "a lock"),
        (".hidden/broken.toml", "["),
        ("notes.txt", "["),
    ]);
    let output = folder.run("check ./ ./content/spells.toml");
    assert_eq!(
        output.out,
        "heroes.CSV: 2 rows of Hero\nlevels.csv: 2 curve groups of Monster\npets.json: 1 row of Monster\n\
         wild.tsv: 1 row of Monster\n2 content files: 1 effect, 1 ability\nAll is well.\n",
        "{}",
        output.err
    );
    assert_eq!(output.code, 0);
}

#[test]
fn items_are_counted_if_there_are_any() {
    let output = Folder::with(&[("gear.toml", "items = { ring = {}, hat = {} }")]).run("check ./");
    assert_has(&output.out, "1 content file: 0 effects, 0 abilities, 2 items\n");
}

#[test]
fn a_folder_holds_at_most_10_000_files() {
    let folder = Folder::with(&[("spells.toml", BOLT)]);
    (1..10_000).for_each(|number| folder.write(&format!("{number}.txt"), ""));
    assert_eq!(folder.run("check ./").code, 0);
    folder.write("last.txt", "");
    let output = folder.run("check ./");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "more than the limit of 10000 files");
}

#[test]
fn a_line_of_more_than_4000_bytes_is_not_quoted() {
    for (bytes, is_quoted) in [(4000, true), (4001, false)] {
        let line = format!("{:x<bytes$}", "combat.vital = 'Helth' # ");
        let output = Folder::with(&[("combat.toml", &line)]).run("check ./");
        assert_has(&output.err, "did you mean `Health`?");
        assert_eq!(output.err.contains("vital = 'Helth'"), is_quoted, "{}", output.err);
    }
}

#[test]
fn a_wrong_cell_does_not_pass_as_another_struct() {
    // 500 is too much for a hero, and not for a monster.
    let folder = Folder::with(&[
        ("party.csv", &HEROES.replace(",5,", ",500,")),
        ("heroes.csv", "Name,Max Health,Attack\nMage,80,500\n"),
    ]);
    for file in ["party.csv", "heroes.csv"] {
        let output = folder.run(&format!("check ./{file}"));
        assert_eq!(output.code, 1);
        assert_has(&output.err, "above its maximum of 100");
        assert_has(&output.err, "^^^ row `Mage`, column C `Attack`");
    }
    assert_eq!(folder.run("check ./heroes.csv --type monster").code, 0);
}

#[test]
fn rows_that_lack_a_column_do_not_pass_as_curves() {
    for rows in ["Orc,100,500", "Orc,100,500\nImp,10,20", "Orc,100,500\nAttack,10,20"] {
        let output = Folder::with(&[("a.csv", &format!("Name,Max Health,Atack\n{rows}"))]).run("check ./");
        assert_eq!(output.code, 1, "{rows}: {}", output.out);
        assert_has(&output.err, "did you mean `attack`?");
    }
    let folder = Folder::with(&[
        ("rows.csv", "Name,Level,Max Health\nMage,1,80\nKnight,2,150"),
        ("curves.csv", "Level,Max Health,Attack\n1,80,5\n2,150,9"),
    ]);
    assert_eq!(folder.run("check ./rows.csv").code, 1);
    assert_has(&folder.run("check ./curves.csv").out, "1 curve group");
}

#[test]
fn misspelt_content_is_not_taken_for_a_sheet() {
    let output = Folder::with(&[("a.toml", "[efects.slow]\nduration = 3\n")]).run("check ./");
    assert_eq!(output.code, 1);
    assert_has(&output.err, "did you mean `effects`?");
}

#[test]
fn the_underline_is_on_the_mistake() {
    let effect = |line: &str| underlined("a.toml", &format!("[effects.'é']\nduration = 1\n{line}\n"));
    assert_eq!(effect("perod = 1"), ["perod"]);
    assert_eq!(effect("period = true # often"), ["true"]);
    assert_eq!(effect("period = '1 + (2 * * 3)'"), ["*"]);
    assert_eq!(effect("behaviour = 'thorn'"), ["thorn"]);
    assert_eq!(
        effect("modifiers = [{ attribute = 'Attack', amount = 1 }, { attribute = 'Attack', amount = {} }]"),
        ["amount = {}"]
    );
    assert_eq!(
        underlined("a.json", r#"{"effects": {"a": {"description": "é, }", "duration": {}}}}"#),
        [r#""duration": {}"#]
    );
    assert_eq!(underlined("a.csv", "Name,Max Health,Attack\n\"Zoë, Bold\",2x,1\n"), ["2x"]);
    assert_eq!(underlined("a.csv", "Name;Max Health;Attack\r\nAda;1,5;-2,5\r\n"), ["-2,5"]);
    assert_eq!(underlined("a.csv", "---,1,10\nImp.MaxHealth,10,lots\n"), ["lots"]);
}

#[test]
fn warnings_alone_pass() {
    let folder = Folder::with(&[("a.csv", "Name,Max Health,Attack,Colour\nOrc,1,1,green\n")]);
    assert_eq!(folder.run("check ./").code, 0);
    let report = report(&folder, "./");
    assert_eq!((&report["errors"], &report["warnings"]), (&json!(0), &json!(1)));
    assert_eq!(report["diagnostics"][0]["severity"], "warning");
}

#[test]
fn unused_content_is_listed() {
    let content = "
        tags = ['Status.Slow', 'Status.Lost', 'Status', 'Ice']
        formulas = { used = '1 + source.Souls', idle = 2 }
        variables = { Souls = 0, Debt = 0 }
        ability_sets.kit = 'frost'
        effects.frost = { duration = 'formula.used', grants = 'Status.Slow' }
        effects.echo = { duration = 1, on_expire.apply = 'echo' }
        abilities.frost = { delivery = 'target', on_hit = [{ apply = 'frost' }, { damage.parts.Ice = 1 }] }
        combat.vital = 'Health'
        abilities.spare = {}";
    let folder = Folder::with(&[("a.toml", content)]);
    assert_eq!(
        report(&folder, "./")["unused"],
        json!({ "tags": ["Status.Lost"], "formulas": ["idle"], "variables": ["Debt"],
            "effects": ["echo"], "abilities": ["spare"] })
    );
    assert_eq!(folder.run("check ./").code, 0);
}

#[test]
fn misuse_exits_with_2_and_missing_files_with_1() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    for line in ["", "check", "chekc ./", "check ./ --format xml", "check ./ --type Dragon"] {
        assert_eq!(folder.run(line).code, 2, "{line}");
    }
    for line in
        ["check ./gone.toml", "check ./gone.csv", "check ./gone", "check ./empty", "check ./empty/notes.txt"]
    {
        assert_eq!(folder.run(line).code, 1, "{line}");
    }
    assert_eq!(folder.run("--help").code, 0);
}

#[test]
fn a_file_cannot_send_control_codes_to_the_terminal() {
    let folder =
        Folder::with(&[("a.json", "{\"effects\": {\"\\u001b[2J\": {\"\\u001b[2J\": 1}}} // \x1b[2J")]);
    let output = folder.run("check ./");
    assert_eq!(output.code, 1);
    assert!(!output.err.contains('\x1b'), "{:?}", output.err);
}

/// Sends what was written at each flush, and fails once nobody listens.
struct Reports(Vec<u8>, mpsc::Sender<Value>);

impl Write for Reports {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let report = serde_json::from_slice(&std::mem::take(&mut self.0)).unwrap();
        self.1.send(report).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

#[test]
fn watch_checks_again_after_each_change() {
    let folder = Folder::with(&[("a.toml", BOLT)]);
    let (sender, reports) = mpsc::channel();
    let arguments =
        ["tool", "check", "--watch", "--format=json", folder.path("").to_str().unwrap()].map(String::from);
    let watcher =
        thread::spawn(|| tool().run_with(arguments, &mut Reports(Vec::new(), sender), &mut io::sink()));
    let errors = || reports.recv_timeout(Duration::from_secs(60)).unwrap()["errors"].clone();
    assert_eq!(errors(), 0);
    folder.write("new.toml", "efects = {}");
    assert_eq!(errors(), 1);
    folder.write("new.toml", "effects = {}");
    assert_eq!(errors(), 0);
    drop(reports);
    folder.write("new.toml", "");
    watcher.join().unwrap();
}

#[test]
fn an_encoding_and_a_decimal_mark_can_be_named() {
    let folder = Folder::with(&[("b.tsv", "Name\tMax Health\tAttack\nOrc\t1,200\t1\n")]);
    folder.write("a.csv", b"Name,Max Health,Attack\n\x83\x58\x83\x89\x83\x43\x83\x80,10,x\n");
    assert_has(&folder.run("check ./a.csv").err, "`--encoding shift_jis`");
    assert_has(&folder.run("check ./a.csv --encoding shift_jis").err, "2 | スライム,10,x");
    assert_has(&folder.run("explain ./b.tsv --decimal-mark ,").out, "Max health: 1.2\n");
    assert_has(&folder.run("explain ./b.tsv --decimal-mark .").out, "Max health: 1200\n");
}

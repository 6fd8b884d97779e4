//! A scenario loads at each limit of the manual, and is refused one step past it.

use crate::harness::*;

/// `scenario` makes the text of a given size, and may write more files.
#[track_caller]
fn assert_edge(most: usize, words: &str, scenario: impl Fn(&Folder, usize) -> String) {
    let folder = Folder::new("", "");
    let load = |size| {
        folder.write("test.toml", scenario(&folder, size));
        folder.load()
    };
    load(most).unwrap();
    assert_has(&load(most + 1).unwrap_err().to_string(), words);
}

fn with_dummy(keys: &str) -> String {
    format!("content = 'common.toml'\n{DUMMY}{keys}")
}

#[test]
fn a_file_has_at_most_1_mib() {
    let text = with_dummy("length = 1");
    assert_edge(1 << 20, "limit of 1 MiB", |_, size| text.clone() + &" ".repeat(size - text.len()));
}

#[test]
fn a_time_is_at_most_a_day() {
    assert_edge(86_400, "maximum of 86400", |_, size| with_dummy(&format!("length = {size}")));
    assert_edge(86_400, "maximum of 86400", |_, size| with_dummy(&format!("length = '{size} turns'")));
}

#[test]
fn there_are_at_most_100_million_runs() {
    assert_edge(100_000_000, "maximum of 100000000", |_, size| {
        with_dummy(&format!("length = 1\nruns = {size}"))
    });
}

#[test]
fn a_fight_has_at_most_1000_actors() {
    assert_edge(1000, "limit of 1000", |_, size| {
        with_dummy(&format!(
            "length = 1\nactors.mob = {{ row = 'units.csv:Mage', team = 0, count = {} }}",
            size - 1
        ))
    });
}

#[test]
fn a_tournament_has_at_most_500_rows() {
    assert_edge(500, "from 2 to 500", |folder, size| {
        let rows: String = (0..size).map(|n| format!("u{n},100,10\n")).collect();
        folder.write("many.csv", format!("Name,Max Health,Attack\n{rows}"));
        "content = 'common.toml'\nlength = 1\ntournament.rows = 'many.csv'".into()
    });
}

#[test]
fn variants_and_sweep_points_come_to_at_most_1000() {
    assert_edge(1000, "limit of 1000", |_, size| {
        with_dummy(&format!("length = 1\nsweep = {{ key = 'length', from = 1, to = {size} }}"))
    });
}

//! Times the loading of a large workbook against calamine's own reading: `cargo run --release`.
//!
//! It fails if the two disagree on a value, or if attr misses a goal.

use std::{
    io::{Cursor, Write},
    process::ExitCode,
};

use attr_core::{prelude::*, sheet};
use calamine::{DataType, Reader, Xlsx};
use cpu_time::ThreadTime;
use zip::{ZipWriter, write::SimpleFileOptions};

const ROWS: usize = 100_000;
const ROUNDS: usize = 7;
const HEADER: [&str; 6] = ["Name", "Health", "Attack", "Armor", "Critical Rate", "Speed"];

#[derive(AttributeData, serde::Deserialize)]
struct Unit {
    name: String,
    #[attribute(min = 1)]
    health: f32,
    #[attribute(min = 0)]
    attack: u16,
    #[attribute(default = 0)]
    armor: f32,
    #[attribute(min = 0, max = 1, unit = "percent")]
    critical_rate: f32,
    #[attribute(min = 0)]
    speed: f32,
}

/// What the cells hold besides names, numbers and percentages.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Extras {
    Nothing,
    Formulas,
    FormulasAndFormattedBlanks,
}

fn row(number: usize, extras: Extras) -> String {
    let formula = if extras == Extras::Nothing { String::new() } else { format!("<f>C{number}*2</f>") };
    let is_blank = extras == Extras::FormulasAndFormattedBlanks && number.is_multiple_of(10);
    let armor =
        if is_blank { r#" s="1">"#.into() } else { format!("><v>{}</v>", (number % 80) as f64 / 4.0) };
    let cells = [
        format!(r#" t="s"><v>{}</v>"#, HEADER.len() + number - 2),
        format!(">{formula}<v>{}</v>", 2 + number % 900 * 2),
        format!("><v>{}</v>", 1 + number % 900),
        armor,
        format!(r#" s="1"><v>{}</v>"#, (number % 100) as f64 / 100.0),
        format!("><v>{}</v>", 250.5 + (number % 70) as f64),
    ];
    line(number, cells)
}

fn line(number: usize, cells: impl IntoIterator<Item = String>) -> String {
    let cells = ('A'..).zip(cells).map(|(column, rest)| format!(r#"<c r="{column}{number}"{rest}</c>"#));
    format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>())
}

/// An `.xlsx` laid out as a spreadsheet saves it, with shared strings.
fn workbook(rows: usize, extras: Extras) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, to: &str| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="{TYPES}/{kind}" Target="{to}"/></Relationships>"#
        )
    };
    let names = HEADER.map(String::from).into_iter().chain((0..rows).map(|index| format!("Unit {index}")));
    let strings: String = names.map(|name| format!("<si><t>{name}</t></si>")).collect();
    let header = line(1, (0..HEADER.len()).map(|index| format!(r#" t="s"><v>{index}</v>"#)));
    let body: String = (2..rows + 2).map(|number| row(number, extras)).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Units" r:id="r"/></sheets></workbook>"#.into()),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf/><xf numFmtId="9"/></cellXfs></styleSheet>"#.into()),
        ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{header}{body}</sheetData></worksheet>")),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each entrant returns a checksum of the names' lengths and of two columns of numbers.
fn with_attr(bytes: &[u8]) -> f64 {
    let units = sheet::from_bytes::<Unit>("units.xlsx", bytes).unwrap();
    units.iter().map(|unit| unit.name.len() as f64 + f64::from(unit.health + unit.speed)).sum()
}

fn with_calamine(bytes: &[u8]) -> f64 {
    let range = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range("Units").unwrap();
    let sum = |row: &[calamine::Data]| {
        Some(row[0].get_string()?.len() as f64 + row[1].as_f64()? + row[5].as_f64()?)
    };
    range.rows().skip(1).map(|row| sum(row).unwrap()).sum()
}

/// Milliseconds of CPU time, and the checksum.
fn time(entrant: fn(&[u8]) -> f64, bytes: &[u8]) -> (f64, f64) {
    let start = ThreadTime::now();
    let checksum = entrant(bytes);
    (start.elapsed().as_secs_f64() * 1e3, checksum)
}

fn main() -> ExitCode {
    let mut is_met = true;
    for extras in [Extras::Nothing, Extras::Formulas, Extras::FormulasAndFormattedBlanks] {
        let (small, large) = (workbook(ROWS / 10, extras), workbook(ROWS, extras));
        let rounds = [(); ROUNDS].map(|()| {
            let ((attr, ours), (calamine, theirs)) = (time(with_attr, &large), time(with_calamine, &large));
            assert_eq!(ours, theirs, "attr and calamine disagree");
            [attr, calamine, attr / calamine, attr / time(with_attr, &small).0]
        });
        let [attr, calamine, ratio, growth] = [0, 1, 2, 3].map(|index| {
            let mut figures = rounds.map(|round| round[index]);
            figures.sort_by(f64::total_cmp);
            figures[ROUNDS / 2]
        });
        println!("{ROWS} rows, with {extras:?}: attr {attr:.0} ms, calamine {calamine:.0} ms");
        for (figure, most, of) in [(ratio, 2.0, "calamine"), (growth, 20.0, "a tenth of the rows")] {
            let verdict = if figure <= most { "met" } else { "MISSED" };
            println!("  {verdict}: {figure:.2}× the time of {of}, at most {most}×");
            is_met &= figure <= most;
        }
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

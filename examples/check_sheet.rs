//! Prints the rows of a sheet, or every problem in it.
//!
//! ```text
//! cargo run --example check_sheet -- tests/sheets/samples/units.csv
//! cargo run --example check_sheet -- --curves tests/sheets/samples/levels.csv
//! cargo run --example check_sheet -- --template
//! ```
//!
//! Put your own struct in place of `Unit` to give designers a checker for your game.

use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    iter,
    path::Path,
    process::ExitCode,
};

use attr_core::{
    prelude::*,
    sheet::{self, Curves, Problem, SheetError, Warning},
};
use serde::Deserialize;

const USAGE: &str = "usage: check_sheet FILE | --curves FILE | --template";

#[derive(AttributeData, Deserialize)]
struct Unit {
    name: String,
    #[attribute(min = 1, max = 1_000_000, alias = "MaxHP", alias = "base_health")]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 100_000, alias = "base_attack_max")]
    attack: u32,
    #[attribute(min = -100, max = 1000, default = 0, alias = "base_armor")]
    armor: f32,
    #[attribute(min = 0, max = 1, default = 0, unit = "percent")]
    critical_rate: f32,
    #[attribute(min = 0, default = 300, alias = "MovementSpeed")]
    move_speed: f32,
}

/// What goes to the standard output, and the warnings.
type Checked = (String, Vec<Problem<Warning>>);

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let checked = match arguments.as_slice() {
        [flag] if flag == "--template" => Ok((sheet::template::<Unit>(), Vec::new())),
        [flag, file] if flag == "--curves" => check_curves(file.as_ref()),
        [file] if !file.as_encoded_bytes().starts_with(b"--") => check_rows(file.as_ref()),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    let warnings = checked.as_ref().map_or_else(SheetError::warnings, |(_, warnings)| warnings);
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    match checked.map(|(text, _)| io::stdout().write_all(text.as_bytes())) {
        Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => eprintln!("error: {error}"),
        Ok(_) => return ExitCode::SUCCESS,
        Err(error) => error.errors().iter().for_each(|error| eprintln!("error: {error}")),
    }
    ExitCode::FAILURE
}

fn check_rows(file: &Path) -> Result<Checked, SheetError> {
    let units = sheet::load::<Unit>(file)?;
    let describe = |unit: &Unit| {
        let values = Unit::FIELDS
            .iter()
            .filter_map(|field| Some(format!("{} {}", field.attribute(), unit.get(field.attribute())?)));
        format!("{}: {}\n", unit.name, values.collect::<Vec<String>>().join(", "))
    };
    Ok((units.rows().iter().map(describe).collect(), units.warnings().to_vec()))
}

fn check_curves(file: &Path) -> Result<Checked, SheetError> {
    let curves = sheet::load_curves::<Unit>(file)?;
    let groups = iter::once(("*", &curves)).chain(curves.groups());
    let text = groups.map(|(name, group)| describe_curves(name, group)).collect();
    Ok((text, curves.warnings().to_vec()))
}

fn describe_curves(group: &str, curves: &Curves<Unit>) -> String {
    let line = |attribute: UnitAttribute| {
        let point = |level: f64| Some(format!("{} at {level}", curves.value(attribute, level)?));
        let points: Vec<String> = curves.levels().into_iter().filter_map(point).collect();
        (!points.is_empty()).then(|| format!("{group}.{attribute}: {}\n", points.join(", ")))
    };
    Unit::FIELDS.iter().filter_map(|field| line(field.attribute())).collect()
}

//! Chooses the struct that a sheet is of, and whether it holds rows or curves.
//!
//! Only the header and the file's name decide, so a wrong cell cannot pass as another struct's.

use std::path::Path;

use attr_core::{
    AttributeData, AttributeType, Attributes,
    schema::Schema,
    sheet::{Curves, Fault, Problem, SheetError, Warning},
};
use encoding_rs::Encoding;
use serde::de::DeserializeOwned;

use super::sheet::{MakeActor, Sheet, SheetOptions};
use crate::diagnostic::{Diagnostic, Severity};

/// One of the game's structs, without its type.
#[derive(Clone)]
pub(crate) struct ActorType<K: AttributeType> {
    pub schema: &'static Schema<K>,
    rows: fn(&Path, &SheetOptions) -> Attempt<K>,
    curves: fn(&Path, &SheetOptions) -> Attempt<K>,
}

impl<K: AttributeType> ActorType<K> {
    pub(super) fn of<T: AttributeData<Attribute = K> + DeserializeOwned + 'static>() -> Self {
        Self { schema: T::SCHEMA, rows: rows::<T>, curves: curves::<T> }
    }
}

/// A file, read one way.
pub(super) struct Attempt<K: AttributeType> {
    pub result: Result<Sheet<K>, Vec<Diagnostic>>,
    /// How many columns and lines were ignored or missing. It is `usize::MAX` if there was no table.
    misfits: usize,
    /// Whether some of its keys are known to be the struct's.
    pub is_recognised: bool,
}

/// Of structs that fit equally, it takes one that the file is named after, and then the smallest.
pub(super) fn best<K: AttributeType>(
    actor_types: &[ActorType<K>],
    path: &Path,
    options: &SheetOptions,
) -> Option<Attempt<K>> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let attempts = actor_types.iter().map(|ActorType { schema, rows, curves }| {
        let rows = rows(path, options);
        let curves = (rows.misfits > 0).then(|| curves(path, options));
        let attempt = curves.filter(|curves| curves.misfits < rows.misfits).unwrap_or(rows);
        let is_namesake = file_name.contains(&schema.name().to_lowercase());
        ((attempt.misfits, !is_namesake, schema.fields().len()), attempt)
    });
    attempts.min_by_key(|(rank, _)| *rank).map(|(_, attempt)| attempt)
}

fn rows<T: AttributeData + DeserializeOwned + 'static>(
    path: &Path,
    options: &SheetOptions,
) -> Attempt<T::Attribute> {
    let loaded = options.for_loader().load::<T>(path).map(|sheet| {
        let name =
            |((key, _), number): ((Option<&str>, &T), usize)| key.map_or(number.to_string(), String::from);
        Loaded {
            names: sheet.entries().zip(1..).map(name).collect(),
            warnings: sheet.warnings().to_vec(),
            make: Box::new(move |place, _| Ok(Attributes::new(&sheet.rows()[place]))),
        }
    });
    Attempt::new(loaded, T::SCHEMA, false, path, options)
}

fn curves<T: AttributeData + DeserializeOwned + 'static>(
    path: &Path,
    options: &SheetOptions,
) -> Attempt<T::Attribute> {
    let encoding = options.encoding;
    let loaded = options.for_loader().load_curves::<T>(path).map(|file| {
        let (mut names, mut groups): (Vec<String>, Vec<Curves<T>>) =
            file.groups().map(|(name, group)| (name.into(), group.clone())).unzip();
        if groups.is_empty() {
            names.push(path.file_stem().unwrap_or_default().to_string_lossy().into());
            groups.push(file.clone());
        }
        let make = move |place: usize, level: Option<f64>| {
            let data = groups[place].at(level.unwrap_or(f64::NEG_INFINITY));
            data.map(|data| Attributes::new(&data)).map_err(|error| diagnostics(&error, encoding))
        };
        Loaded { names, warnings: file.warnings().to_vec(), make: Box::new(make) }
    });
    Attempt::new(loaded, T::SCHEMA, true, path, options)
}

struct Loaded<K: AttributeType> {
    names: Vec<String>,
    warnings: Vec<Problem<Warning>>,
    make: MakeActor<K>,
}

impl<K: AttributeType> Attempt<K> {
    fn new(
        loaded: Result<Loaded<K>, SheetError>,
        schema: &'static Schema<K>,
        is_curves: bool,
        path: &Path,
        options: &SheetOptions,
    ) -> Self {
        let (errors, warnings) = match &loaded {
            Ok(loaded) => (&[][..], &loaded.warnings[..]),
            Err(error) => (error.errors(), error.warnings()),
        };
        let missing = errors.iter().filter(|it| matches!(it.kind(), Fault::MissingColumn(_))).count();
        let ignored = warnings.iter().map(Problem::kind).filter(|kind| {
            matches!(
                kind,
                Warning::IgnoredColumn { .. } | Warning::IgnoredRow { .. } | Warning::SkippedLine(_)
            )
        });
        let has_table = errors.iter().all(|error| is_within_table(error.kind()));
        let misfits = if has_table { missing + ignored.count() } else { usize::MAX };
        // A struct whose every field has a default can be read from any table at all.
        let needs_columns = is_curves
            || schema
                .fields()
                .iter()
                .any(|it| it.default().is_none() && it.pool().is_none() && it.formula().is_none());
        let is_recognised = misfits == 0 || has_table && missing == 0 && needs_columns;
        let result = loaded.map_err(|error| diagnostics(&error, options.encoding)).map(|loaded| {
            let warnings = loaded
                .warnings
                .iter()
                .map(|it| Diagnostic::of_sheet(Severity::Warning, it, options.encoding));
            let Loaded { names, make, .. } = loaded;
            Sheet { path: path.into(), schema, is_curves, names, warnings: warnings.collect(), make }
        });
        Self { result, misfits, is_recognised }
    }
}

fn is_within_table(fault: &Fault) -> bool {
    !matches!(
        fault,
        Fault::Io { .. }
            | Fault::NotText
            | Fault::Syntax(_)
            | Fault::NoHeader { .. }
            | Fault::NoSuchTable(_)
            | Fault::SeveralTables(_)
            | Fault::NotARow
            | Fault::NoCurves
    )
}

/// The errors and the warnings, in the file's order.
fn diagnostics(error: &SheetError, encoding: Option<&'static Encoding>) -> Vec<Diagnostic> {
    let warnings = error.warnings().iter().map(|it| Diagnostic::of_sheet(Severity::Warning, it, encoding));
    let errors = error.errors().iter().map(|it| Diagnostic::of_sheet(Severity::Error, it, encoding));
    let mut all: Vec<Diagnostic> = warnings.chain(errors).collect();
    all.sort_by_key(|diagnostic| diagnostic.line);
    all
}

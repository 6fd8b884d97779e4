//! Chooses the struct that a sheet is of, and whether it holds rows or curves.
//!
//! Only the header and the file's name decide, so a wrong cell cannot pass as another struct's.

use std::path::Path;

use attr_core::{
    AttributeData, AttributeType, Attributes,
    schema::Schema,
    sheet::{self, Curves, Fault, Problem, SheetError, Warning},
};
use encoding_rs::Encoding;
use serde::de::DeserializeOwned;

use super::sheet::{MakeActor, Sheet, SheetOptions};
use crate::diagnostic::{Diagnostic, Severity};

/// One of the game's structs, without its type.
#[derive(Clone)]
pub(crate) struct ActorType<K: AttributeType> {
    pub schema: &'static Schema<K>,
    /// Gives a blank CSV file.
    pub template: fn() -> String,
    #[cfg(feature = "xlsx")]
    pub columns: fn() -> Vec<sheet::Column<K>>,
    /// Gives a workbook's worksheets, with whether each has a header of this struct.
    #[cfg(feature = "xlsx")]
    pub(super) worksheets: fn(&Path) -> Vec<(String, bool)>,
    rows: fn(&Path, &SheetOptions) -> Attempt<K>,
    curves: fn(&Path, &SheetOptions) -> Attempt<K>,
}

impl<K: AttributeType> ActorType<K> {
    pub(super) fn of<T: AttributeData<Attribute = K> + DeserializeOwned + 'static>() -> Self {
        Self {
            schema: T::SCHEMA,
            template: sheet::template::<T>,
            #[cfg(feature = "xlsx")]
            columns: sheet::columns::<T>,
            #[cfg(feature = "xlsx")]
            worksheets: sheet::worksheets::<T>,
            rows: rows::<T>,
            curves: curves::<T>,
        }
    }
}

/// A file, read one way.
pub(super) struct Attempt<K: AttributeType> {
    pub result: Result<Sheet<K>, Vec<Diagnostic>>,
    /// How many columns, curves and stray cells were ignored or missing. It is `usize::MAX` if there was no table.
    misfits: usize,
    /// Whether some of its keys are known to be the struct's.
    pub is_recognised: bool,
}

/// Of structs that fit equally, it takes one that the worksheet or the file is named after, and then the smallest.
pub(super) fn best<K: AttributeType>(
    actor_types: &[ActorType<K>],
    path: &Path,
    options: &SheetOptions,
) -> Option<Attempt<K>> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let attempts = actor_types.iter().map(|ActorType { schema, rows, curves, .. }| {
        let rows = rows(path, options);
        let curves = (rows.misfits > 0).then(|| curves(path, options));
        let attempt = curves.filter(|curves| curves.misfits < rows.misfits).unwrap_or(rows);
        let names = [options.table.as_deref().unwrap_or_default(), &file_name];
        ((attempt.misfits, names.map(|name| !is_named_after(name, schema)), schema.fields().len()), attempt)
    });
    attempts.min_by_key(|(rank, _)| *rank).map(|(_, attempt)| attempt)
}

/// `Heroes` is named after `Hero`.
pub(super) fn is_named_after<K: AttributeType>(name: &str, schema: &Schema<K>) -> bool {
    name.to_lowercase().contains(&schema.name().to_lowercase())
}

fn rows<T: AttributeData + DeserializeOwned + 'static>(
    path: &Path,
    options: &SheetOptions,
) -> Attempt<T::Attribute> {
    let loaded = match &options.unsaved {
        Some(bytes) => options.for_loader().from_bytes::<T>(&path.to_string_lossy(), bytes),
        None => options.for_loader().load::<T>(path),
    };
    let loaded = loaded.map(|sheet| {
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
    let (encoding, mut has_single_points) = (options.encoding, false);
    let loaded = match &options.unsaved {
        Some(bytes) => options.for_loader().curves_from_bytes::<T>(&path.to_string_lossy(), bytes),
        None => options.for_loader().load_curves::<T>(path),
    };
    let loaded = loaded.map(|file| {
        let (mut names, mut groups): (Vec<String>, Vec<Curves<T>>) =
            file.groups().map(|(name, group)| (name.into(), group.clone())).unzip();
        if groups.is_empty() {
            names.push(path.file_stem().unwrap_or_default().to_string_lossy().into());
            groups.push(file.clone());
        }
        has_single_points = groups.iter().all(|group| group.levels().len() < 2);
        let make = move |place: usize, level: Option<f64>| {
            let data = groups[place].at(level.unwrap_or(f64::NEG_INFINITY));
            data.map(|data| Attributes::new(&data)).map_err(|error| diagnostics(&error, encoding))
        };
        Loaded { names, warnings: file.warnings().to_vec(), make: Box::new(make) }
    });
    let attempt = Attempt::new(loaded, T::SCHEMA, true, path, options);
    // Rows with a `Level` column also read as curves of one point each, even if a column is missing.
    if has_single_points { Attempt { misfits: usize::MAX - 1, ..attempt } } else { attempt }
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
        let ignored = warnings.iter().map(|warning| match warning.kind() {
            // The header of a sheet of rows is such a line, if a row below it is taken for levels.
            Warning::SkippedLine(cells) => cells.split(", ").count(),
            Warning::IgnoredColumn { .. } | Warning::IgnoredRow { .. } => 1,
            Warning::IgnoredColumns(names) | Warning::IgnoredRows(names) => names.len(),
            _ => 0,
        });
        // A sheet's last row of numbers would pass for a line of levels with no curves below it.
        let lacks_curves = is_curves && warnings.iter().any(|it| matches!(it.kind(), Warning::NoRows));
        let has_table = !lacks_curves && errors.iter().all(|error| is_within_table(error.kind()));
        let misfits = if has_table { missing + ignored.sum::<usize>() } else { usize::MAX };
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
            Sheet {
                path: path.into(),
                table: options.table.clone(),
                schema,
                is_curves,
                names,
                warnings: warnings.collect(),
                make,
            }
        });
        Self { result, misfits, is_recognised }
    }
}

fn is_within_table(fault: &Fault) -> bool {
    !matches!(
        fault,
        Fault::Io { .. }
            | Fault::Workbook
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

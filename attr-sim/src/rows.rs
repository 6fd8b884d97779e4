//! The actors that a sheet or a file of level curves holds.

use std::{fmt, path::Path};

use attr_core::{
    AttributeData, AttributeType, Attributes,
    content::Severity,
    sheet::{self, SheetError},
};
use serde::de::DeserializeOwned;

use crate::problem::Problem;

type Make<K> = dyn Fn(usize, Option<f64>) -> Result<Attributes<K>, String>;

/// The named actors of one file, whichever struct they are of.
pub struct Rows<K: AttributeType> {
    pub(crate) names: Vec<String>,
    pub(crate) make: Box<Make<K>>,
    pub(crate) warnings: Vec<Problem>,
}

impl<K: AttributeType> Rows<K> {
    /// Rows of the game's own making. `make` is given a place in `names`, and the level if there is one.
    pub fn new(
        names: Vec<String>,
        make: impl Fn(usize, Option<f64>) -> Result<Attributes<K>, String> + 'static,
    ) -> Self {
        Self { names, make: Box::new(make), warnings: Vec::new() }
    }

    /// Loads a sheet of `T`, or level curves if the file is more like those.
    ///
    /// # Errors
    /// The file's faults.
    pub fn load<T>(path: &Path) -> Result<Self, Vec<Problem>>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        let doubts = |read: &Result<Self, Vec<Problem>>| match read {
            Ok(rows) => (false, rows.warnings.len()),
            Err(errors) => (true, errors.len()),
        };
        let rows = Self::of_sheet::<T>(path).map_err(errors);
        if doubts(&rows) == (false, 0) {
            return rows;
        }
        let curves = Self::of_curves::<T>(path).map_err(errors);
        if curves.is_ok() && doubts(&curves) < doubts(&rows) { curves } else { rows }
    }

    fn of_sheet<T>(path: &Path) -> Result<Self, SheetError>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        let sheet = sheet::load::<T>(path)?;
        let names =
            sheet.entries().zip(1..).map(|((key, _), n): (_, usize)| key.map_or(n.to_string(), String::from));
        let (names, warnings) = (names.collect(), warnings(sheet.warnings()));
        Ok(Self { warnings, ..Self::new(names, move |place, _| Ok(Attributes::new(&sheet.rows()[place]))) })
    }

    fn of_curves<T>(path: &Path) -> Result<Self, SheetError>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        let file = sheet::load_curves::<T>(path)?;
        let mut names: Vec<String> = file.groups().map(|(name, _)| name.into()).collect();
        if names.is_empty() {
            names.push(path.file_stem().unwrap_or_default().to_string_lossy().into());
        }
        let warnings = warnings(file.warnings());
        let make = move |place, level: Option<f64>| {
            let curves = file.groups().nth(place).map_or(&file, |(_, group)| group);
            let data = curves.at(level.unwrap_or(f64::NEG_INFINITY));
            data.map(|data| Attributes::new(&data)).map_err(|error| error.to_string())
        };
        Ok(Self { warnings, ..Self::new(names, make) })
    }
}

fn errors(error: SheetError) -> Vec<Problem> {
    error.errors().iter().map(|it| Problem::of_sheet(Severity::Error, it)).collect()
}

fn warnings(warnings: &[sheet::Problem<sheet::Warning>]) -> Vec<Problem> {
    warnings.iter().map(|it| Problem::of_sheet(Severity::Warning, it)).collect()
}

impl<K: AttributeType> fmt::Debug for Rows<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rows").field(&self.names).finish()
    }
}

/// Splits `heroes.csv:Mage` at the first colon after a file's extension, since a Windows path and a
/// row's name may both hold colons.
#[doc(hidden)]
#[must_use]
pub fn split_reference(reference: &str) -> (&str, Option<&str>) {
    let mut splits = reference.match_indices(':').map(|(at, _)| (&reference[..at], &reference[at + 1..]));
    let split = splits.find(|(file, _)| Path::new(file).extension().is_some());
    split.map_or((reference, None), |(file, name)| (file, Some(name.trim())))
}

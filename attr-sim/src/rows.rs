//! The actors that a sheet or a file of level curves holds.

use std::{fmt, path::Path};

use attr_core::{
    AttributeData, AttributeType, Attributes,
    content::Problem,
    sheet::{self, SheetError},
};
use serde::de::DeserializeOwned;

use crate::{problem, scenario::unknown};

type Make<K> = dyn Fn(usize, Option<f64>) -> Result<Attributes<K>, String>;

/// The named actors of one file, whichever struct they are of.
///
/// [Load](Self::load) them, or collect pairs of a name and its [`Attributes`].
pub struct Rows<K: AttributeType> {
    pub(crate) names: Vec<String>,
    pub(crate) make: Box<Make<K>>,
    pub(crate) warnings: Vec<Problem>,
}

impl<K: AttributeType> Rows<K> {
    /// For `attr-cli`. `make` is given a place in `names`, and the level if there is one.
    #[doc(hidden)]
    pub fn from_fn(
        names: Vec<String>,
        make: impl Fn(usize, Option<f64>) -> Result<Attributes<K>, String> + 'static,
    ) -> Self {
        Self { names, make: Box::new(make), warnings: Vec::new() }
    }

    /// Loads a sheet of `T`, or level curves if the file is more like those.
    ///
    /// # Errors
    /// The file's faults.
    pub fn load<T>(path: &Path) -> Result<Self, SheetError>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        let doubts = |read: &Result<Self, SheetError>| match read {
            Ok(rows) => (false, rows.warnings.len()),
            Err(error) => (true, error.errors().len()),
        };
        let rows = Self::of_sheet::<T>(path);
        if doubts(&rows) == (false, 0) {
            return rows;
        }
        let curves = Self::of_curves::<T>(path);
        if curves.is_ok() && doubts(&curves) < doubts(&rows) { curves } else { rows }
    }

    fn of_sheet<T>(path: &Path) -> Result<Self, SheetError>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        let sheet = sheet::load::<T>(path)?;
        let names =
            sheet.entries().zip(1..).map(|((key, _), n): (_, usize)| key.map_or(n.to_string(), String::from));
        let (names, warnings) = (names.collect(), sheet.warnings().iter().map(problem::in_sheet).collect());
        Ok(Self {
            warnings,
            ..Self::from_fn(names, move |place, _| Ok(Attributes::new(&sheet.rows()[place])))
        })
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
        let warnings = file.warnings().iter().map(problem::in_sheet).collect();
        let make = move |place, level: Option<f64>| {
            let curves = file.groups().nth(place).map_or(&file, |(_, group)| group);
            let data = curves.at(level.unwrap_or(f64::NEG_INFINITY));
            data.map(|data| Attributes::new(&data)).map_err(|error| error.to_string())
        };
        Ok(Self { warnings, ..Self::from_fn(names, make) })
    }
}

impl<K: AttributeType> FromIterator<(String, Attributes<K>)> for Rows<K> {
    fn from_iter<I: IntoIterator<Item = (String, Attributes<K>)>>(rows: I) -> Self {
        let (names, actors): (_, Vec<_>) = rows.into_iter().unzip();
        Self::from_fn(names, move |place, _| Ok(actors[place].clone()))
    }
}

impl<K: AttributeType> fmt::Debug for Rows<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rows").field(&self.names).finish()
    }
}

/// The place of the row with this name, which a file of one row does not need.
///
/// # Errors
/// A message for a designer.
#[doc(hidden)]
pub fn find_row(file: &str, names: &[String], name: Option<&str>) -> Result<usize, String> {
    match (name, names) {
        (_, []) => Err("the sheet has no rows".into()),
        (None, [_]) => Ok(0),
        (None, [first, ..]) => Err(format!("name a row, as in `{file}:{first}`")),
        (Some(name), _) => match names.iter().position(|known| known == name) {
            Some(place) if names[place + 1..].iter().all(|other| other != name) => Ok(place),
            Some(_) => Err(format!(
                "several rows are called `{name}`; rename one, or choose a worksheet with `--table`"
            )),
            None => Err(unknown("row", name, names.iter().map(String::as_str))),
        },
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

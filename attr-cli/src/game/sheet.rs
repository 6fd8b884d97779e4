//! A loaded sheet, whichever struct it is of.

use std::path::{Path, PathBuf};

use attr_core::{
    AttributeError, AttributeType, Attributes,
    schema::{Number, Schema, UnknownName},
    sheet::Options,
};
use encoding_rs::Encoding;

use crate::diagnostic::Diagnostic;

/// What a sheet may leave open.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading sheets")]
pub(crate) struct SheetOptions {
    /// The kind of actor that sheets hold [default: the one that fits the header]
    #[arg(long = "type", global = true, value_name = "NAME")]
    pub actor_type: Option<String>,
    /// The worksheet, or the top-level key, to read
    #[arg(long, global = true, value_name = "NAME")]
    pub table: Option<String>,
    #[arg(skip)]
    pub encoding: Option<&'static Encoding>,
}

impl SheetOptions {
    pub(crate) fn for_loader(&self) -> Options {
        self.table.iter().fold(Options::new(), Options::table)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

pub(crate) fn is_workbook(path: &Path) -> bool {
    has_extension(path, &["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"])
}

/// Whether the file's name shows it to be a sheet. TOML, JSON and RON may hold anything.
pub(crate) fn is_sheet(path: &Path) -> bool {
    has_extension(path, &["csv", "tsv"]) || is_workbook(path)
}

/// Makes the actor at a place in [`Sheet::names`], at a level.
pub(super) type MakeActor<K> = Box<dyn Fn(usize, Option<f64>) -> Result<Attributes<K>, Vec<Diagnostic>>>;

/// Rows, or groups of level curves.
pub(crate) struct Sheet<K: AttributeType> {
    pub path: PathBuf,
    /// The struct that it was read as.
    pub schema: &'static Schema<K>,
    pub is_curves: bool,
    /// Each row's key, or else its number from 1. For curves, each group's name, or else the file's.
    pub names: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub(super) make: MakeActor<K>,
}

impl<K: AttributeType> Sheet<K> {
    /// The actor with this name, which a sheet of one row does not need.
    pub(crate) fn actor(
        &self,
        name: Option<&str>,
        level: Option<f64>,
    ) -> Result<Attributes<K>, Vec<Diagnostic>> {
        self.actor_at(self.find(name).map_err(|error| vec![error])?, level)
    }

    /// The actor at a place in [`names`](Self::names).
    ///
    /// Curves are read at `level`, or else at their lowest. If the struct has an attribute called
    /// `Level`, that is set too, which is all that a level does to a row.
    pub(crate) fn actor_at(
        &self,
        place: usize,
        level: Option<f64>,
    ) -> Result<Attributes<K>, Vec<Diagnostic>> {
        let mut actor = (self.make)(place, level)?;
        set_bases(&mut actor, self.level_attribute().zip(level))
            .map_err(|error| vec![Diagnostic::error(error).in_file(&self.path)])?;
        Ok(actor)
    }

    pub(crate) fn level_attribute(&self) -> Option<K> {
        Some(self.schema.field_named("level").ok()?.attribute())
    }

    fn find(&self, name: Option<&str>) -> Result<usize, Diagnostic> {
        let (file, noun) = (self.path.display(), if self.is_curves { "group" } else { "row" });
        let message = match (name, &self.names[..]) {
            (_, []) => "the sheet has no rows".into(),
            (None, [_]) => return Ok(0),
            (None, [first, ..]) => format!("name a {noun}, as in `{file}:{first}`"),
            (Some(name), names) => match names.iter().position(|known| known == name) {
                Some(place) => return Ok(place),
                None => UnknownName::new(noun, name, names.iter().map(String::as_str)).to_string(),
            },
        };
        Err(Diagnostic::error(message).in_file(&self.path))
    }
}

/// Sets bases, and keeps full the pools that were full and are not among them.
pub(crate) fn set_bases<K: AttributeType>(
    actor: &mut Attributes<K>,
    bases: impl IntoIterator<Item = (K, f64)>,
) -> Result<(), AttributeError> {
    let pools = actor.schema().fields().iter().filter(|field| field.pool().is_some());
    let mut full: Vec<K> = pools
        .map(|field| field.attribute())
        .filter(|&pool| actor.get(pool) == actor.limits(pool).1)
        .collect();
    for (attribute, value) in bases {
        actor.set_base(attribute, Number::from_f64(value))?;
        full.retain(|&pool| pool != attribute);
    }
    full.into_iter().try_for_each(|pool| actor.refill(pool).map(drop))
}

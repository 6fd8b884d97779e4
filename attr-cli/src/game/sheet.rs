//! A loaded sheet, whichever struct it is of.

use std::path::{Path, PathBuf};

use attr_core::{
    AttributeType, Attributes,
    schema::{Number, Schema},
    sheet::{DecimalMark, Options},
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
    /// The encoding of sheets that are not UTF-8, such as shift_jis, gbk or windows-1251
    #[arg(long, global = true, value_name = "LABEL", value_parser = encoding)]
    #[allow(clippy::doc_markdown)]
    pub encoding: Option<&'static Encoding>,
    /// What to read in place of the file.
    #[arg(skip)]
    pub unsaved: Option<Vec<u8>>,
    /// What stands before a number's decimals, where a sheet leaves that open: . or ,
    #[arg(long, global = true, value_name = "MARK", value_parser = decimal_mark)]
    pub decimal_mark: Option<DecimalMark>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as `shift_jis` or `gbk`")
}

fn decimal_mark(text: &str) -> Result<DecimalMark, &'static str> {
    match text {
        "." => Ok(DecimalMark::Point),
        "," => Ok(DecimalMark::Comma),
        _ => Err("expected `.` or `,`"),
    }
}

impl SheetOptions {
    pub(crate) fn for_loader(&self) -> Options {
        let options = self.table.iter().fold(Options::new(), Options::table);
        let options = self.encoding.map(Encoding::name).into_iter().fold(options, Options::encoding);
        self.decimal_mark.into_iter().fold(options, Options::decimal_mark)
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
    /// The worksheet or the table that was asked for.
    pub table: Option<String>,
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
        let place = attr_sim::find_row(&self.path.to_string_lossy(), &self.names, name);
        self.actor_at(place.map_err(|message| vec![Diagnostic::error(message).in_file(&self.path)])?, level)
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
        if let Some((attribute, level)) = level_attribute(&actor).zip(level) {
            set_level(&mut actor, attribute, level).map_err(|error| vec![error.in_file(&self.path)])?;
        }
        Ok(actor)
    }

    /// The rows of both. It keeps this one's `schema`, though each actor has its own struct's.
    pub(super) fn joined(self, other: Self) -> Self {
        let (count, first, second) = (self.names.len(), self.make, other.make);
        let make = move |place: usize, level| match place.checked_sub(count) {
            Some(place) => second(place, level),
            None => first(place, level),
        };
        Self {
            table: None,
            is_curves: self.is_curves || other.is_curves,
            names: [self.names, other.names].concat(),
            warnings: [self.warnings, other.warnings].concat(),
            make: Box::new(make),
            ..self
        }
    }
}

pub(crate) fn level_attribute<K: AttributeType>(actor: &Attributes<K>) -> Option<K> {
    Some(actor.schema().field_named("level").ok()?.attribute())
}

/// Keeps full the pools that were full.
fn set_level<K: AttributeType>(
    actor: &mut Attributes<K>,
    attribute: K,
    level: f64,
) -> Result<(), Diagnostic> {
    // The actor would clamp it in silence.
    let (low, high) = actor.limits(attribute);
    let nearest = level.max(low.to_f64()).min(high.to_f64());
    if nearest != level {
        return Err(Diagnostic::error(format!("level {level} is past the limit of {nearest}")));
    }
    let pools = actor.schema().fields().iter().filter(|field| field.pool().is_some());
    let full: Vec<K> = pools
        .map(|field| field.attribute())
        .filter(|&pool| actor.get(pool) == actor.limits(pool).1)
        .collect();
    actor.set_base(attribute, Number::from_f64(level)).map_err(Diagnostic::error)?;
    full.into_iter().try_for_each(|pool| actor.refill(pool).map(drop)).map_err(Diagnostic::error)
}

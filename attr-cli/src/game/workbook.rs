//! Finds the worksheets of a workbook that hold actors.

use std::path::Path;

use attr_core::AttributeType;

use super::{
    Tables,
    fit::{self, ActorType},
    sheet::SheetOptions,
};

/// Reads each worksheet that has all of a struct's columns, or has some and is named after a struct.
/// Gives `None` if there is no such worksheet, or only one worksheet in all.
pub(super) fn read<K: AttributeType>(
    actor_types: &[ActorType<K>],
    path: &Path,
    options: &SheetOptions,
) -> Option<Tables<K>> {
    let surveys: Vec<_> = actor_types.iter().map(|it| (it.worksheets)(path)).collect();
    let mut tables = Tables { read: Vec::new(), skipped: Vec::new() };
    for (place, (name, _)) in surveys.first().filter(|all| all.len() > 1)?.iter().enumerate() {
        let has_header =
            surveys.iter().any(|survey| survey.get(place).is_some_and(|&(_, has_header)| has_header));
        let options = SheetOptions { table: Some(name.clone()), ..options.clone() };
        let is_namesake = actor_types.iter().any(|it| fit::is_named_after(name, it.schema));
        match has_header.then(|| fit::best(actor_types, path, &options)).flatten() {
            Some(attempt) if attempt.is_recognised || is_namesake => tables.read.push(attempt.result),
            _ => tables.skipped.push(name.clone()),
        }
    }
    (!tables.read.is_empty()).then_some(tables)
}

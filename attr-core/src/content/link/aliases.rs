//! The earlier names of effects and abilities.

use alloc::{format, string::String, vec::Vec};

use hashbrown::HashMap;

use super::names::{Declared, fault};
use crate::content::{Name, Path, Problem, ProblemKind, Segment, Table};

/// The place of the definition that each alias stands for.
pub(crate) type Aliases = HashMap<Name, u32>;

/// Gathers the aliases in the table at `key`, and reports those that could mean two things.
pub(super) fn gather<T>(
    key: &'static str,
    table: &Table<T>,
    aliases_of: fn(&T) -> &[String],
    defined: &Declared,
    problems: &mut Vec<Problem>,
) -> Aliases {
    let mut aliases = Aliases::new();
    for ((name, definition), place) in table.iter().zip(0..) {
        for (item, alias) in aliases_of(definition).iter().enumerate() {
            let (kind, message) = if let Some(fault) = fault(alias, false) {
                (ProblemKind::BadName, fault)
            } else if defined.get(alias).is_some() {
                (ProblemKind::Duplicate, format!("`{alias}` is still defined, so it cannot be an alias"))
            } else if let Some(&owner) = aliases.get(alias.as_str()) {
                let owner = &table.0[owner as usize].0;
                (ProblemKind::Duplicate, format!("`{alias}` is already an alias of `{owner}`"))
            } else {
                aliases.insert(alias.as_str().into(), place);
                continue;
            };
            let at =
                [Segment::Key(key), Segment::Entry(name.clone()), Segment::Key("alias"), Segment::Item(item)];
            problems.push(Problem::error(kind, &Path::from_iter(at), message));
        }
    }
    aliases
}

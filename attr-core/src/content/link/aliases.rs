//! The earlier names of things.

use alloc::{format, string::String, vec::Vec};

use hashbrown::HashMap;

use super::names::{Declared, Names, fault};
use crate::content::{Content, Name, NameKind, Path, Problem, ProblemKind, Segment, Table};

/// The index that each alias stands for.
pub(crate) type AliasMap = HashMap<Name, u32>;

/// The aliases of each kind of name.
#[derive(Clone, Debug)]
pub(crate) struct AliasMaps {
    pub effects: AliasMap,
    pub abilities: AliasMap,
    pub tags: AliasMap,
    pub stats: AliasMap,
    pub groups: AliasMap,
    pub variables: AliasMap,
}

/// One present name, its aliases, and where they are written.
type Entry<'a> = (&'a Name, &'a [String], Path);

/// Collects every alias, and reports those that name nothing or could mean two things.
pub(super) fn gather(content: &Content, names: &Names<'_>, problems: &mut Vec<Problem>) -> AliasMaps {
    let mut map = |kind, declared, entries| gather_kind(kind, declared, entries, problems);
    AliasMaps {
        effects: map(NameKind::Effect, &names.effects, own("effects", &content.effects, |def| &def.alias)),
        abilities: map(
            NameKind::Ability,
            &names.abilities,
            own("abilities", &content.abilities, |def| &def.alias),
        ),
        tags: map(NameKind::Tag, &names.tags, listed("tags", &content.alias.tags)),
        stats: map(NameKind::Stat, &names.stats, listed("stats", &content.alias.stats)),
        groups: map(NameKind::Group, &names.groups, listed("groups", &content.alias.groups)),
        variables: map(
            NameKind::Attribute,
            &names.actor_variables,
            own("variables", &content.variables, |def| &def.alias),
        ),
    }
}

/// The aliases that definitions hold themselves.
fn own<'a, T>(key: &'static str, table: &'a Table<T>, aliases: fn(&T) -> &[String]) -> Vec<Entry<'a>> {
    let path = |name: &Name| [Segment::Key(key), Segment::Entry(name.clone()), Segment::Key("alias")];
    let renamed = table.iter().filter(|(_, def)| !aliases(def).is_empty());
    renamed.map(|(name, def)| (name, aliases(def), Path::from_iter(path(name)))).collect()
}

/// The aliases in one table of the top-level `alias`.
fn listed<'a>(key: &'static str, table: &'a Table<Vec<String>>) -> Vec<Entry<'a>> {
    let path = |name: &Name| [Segment::Key("alias"), Segment::Key(key), Segment::Entry(name.clone())];
    table.iter().map(|(name, aliases)| (name, &aliases[..], Path::from_iter(path(name)))).collect()
}

fn gather_kind(
    kind: NameKind,
    declared: &Declared,
    entries: Vec<Entry<'_>>,
    problems: &mut Vec<Problem>,
) -> AliasMap {
    let mut owners = HashMap::<Name, &Name>::new();
    for (name, aliases, path) in entries {
        let Some(owner) = declared.get(name) else {
            let message = format!("there is no {} `{name}`; write `new_name = \"old_name\"`", kind.noun());
            problems.push(Problem::error(ProblemKind::UnknownName, &path, message));
            continue;
        };
        for (item, alias) in aliases.iter().enumerate() {
            let (problem, message) = if let Some(fault) = fault(alias, false) {
                (ProblemKind::BadName, fault)
            // One ability may rename a stat that another still has.
            } else if kind != NameKind::Stat && declared.get(alias).is_some() {
                (ProblemKind::Duplicate, format!("`{alias}` is still defined, so it cannot be an alias"))
            } else if let Some(owner) = owners.get(alias.as_str()) {
                (ProblemKind::Duplicate, format!("`{alias}` is already an alias of `{owner}`"))
            } else {
                owners.insert(alias.as_str().into(), owner);
                continue;
            };
            problems.push(Problem::error(problem, &path.join(Segment::Item(item)), message));
        }
    }
    owners.into_iter().map(|(alias, owner)| (alias, owner.index() as u32)).collect()
}

//! What a formula may read, by where it stands.

use alloc::{format, string::String};

use super::{Linker, carried::Read};
use crate::{
    content::{Formula, Name, NameKind, Path, ProblemKind, Variable, formula::Scope},
    schema::names::nearest,
};

struct Site<'a, 'v> {
    linker: &'a mut Linker<'v>,
    path: &'a Path,
}

impl Linker<'_> {
    pub(super) fn formula(&mut self, path: &Path, formula: &mut Formula) {
        for fault in formula.compile(&mut Site { linker: self, path }) {
            self.error(ProblemKind::Formula, path, fault.describe(formula.text()));
        }
    }
}

impl Scope for Site<'_, '_> {
    fn resolve(&mut self, kind: NameKind, name: &str) -> Result<usize, String> {
        if kind == NameKind::Stat && self.path.key(0) == "abilities" {
            let own = &self.linker.own_stats;
            if self.path.key(2) == "stats" {
                return Err("an ability's stats cannot read `ability.*`".into());
            } else if !own.contains(name) {
                let mut names: alloc::vec::Vec<&str> = own.iter().take(256).map(Name::as_str).collect();
                names.sort_unstable();
                return Err(match nearest(name, names) {
                    Some(near) => format!("this ability has no stat `{name}`; did you mean `{near}`?"),
                    None => format!("this ability has no stat `{name}`; add it to `stats`"),
                });
            }
        }
        let resolved = self.linker.names.resolve(kind, name).map_err(|(_, message)| message)?;
        if kind == NameKind::Attribute {
            self.linker.warn_if_absent(self.path, &resolved);
        }
        Ok(resolved.index())
    }

    fn given(&mut self, name: &str) -> Result<(), String> {
        let Linker { graph, names, .. } = &mut *self.linker;
        graph.read(names, self.path, name).ok_or_else(|| format!("no caller can supply `given.{name}` here"))
    }

    fn word(&mut self, word: &'static str, variable: Variable<'static>) -> Result<(), String> {
        let node = self.linker.graph.owner(&self.linker.names, self.path);
        self.linker.carried.extend(Read::at(self.path, node, word, variable)?);
        Ok(())
    }

    fn has_stat(&self, name: &str) -> bool {
        match self.path.key(0) {
            "abilities" => self.linker.own_stats.contains(name),
            _ => self.linker.names.stats.get(name).is_some(),
        }
    }

    fn random(&mut self) -> Result<(), String> {
        let path = self.path;
        match (path.key(0), path.key(2), path.key(3), path.key(4)) {
            ("abilities", "stats" | "costs" | "requires" | "affects_only", ..)
            | ("abilities", "cooldown", "charges", _)
            | ("effects", "active_while" | "removed_when", ..)
            | ("effects", "modifiers", _, "when")
            | ("regeneration", "requires", ..) => {
                Err("`random` cannot be used here: this is worked out many times, and must agree".into())
            }
            _ => Ok(()),
        }
    }
}

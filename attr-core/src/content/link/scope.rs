//! What a formula may read, by the rules of its key.

use alloc::{format, string::String};

use super::{Linker, cause::Read};
use crate::{
    content::{Formula, Name, NameKind, ProblemKind, Variable, formula::Scope, part::Rule, walk::Site},
    schema::names::nearest,
};

struct KeyScope<'a, 'v> {
    linker: &'a mut Linker<'v>,
    site: &'a Site,
}

impl Linker<'_> {
    pub(super) fn formula(&mut self, site: &Site, formula: &mut Formula) {
        for fault in formula.compile(&mut KeyScope { linker: self, site }) {
            self.error(ProblemKind::Formula, &site.path, fault.describe(formula.text()));
        }
    }
}

impl Scope for KeyScope<'_, '_> {
    fn resolve(&mut self, kind: NameKind, name: &str) -> Result<usize, String> {
        if kind == NameKind::Stat && self.site.is_within(Rule::Abilities) {
            let own = &self.linker.own_stats;
            if self.site.is(Rule::Stats) {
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
            self.linker.warn_if_absent(self.site, &resolved);
        }
        Ok(resolved.index())
    }

    fn given(&mut self, name: &str) -> Result<(), String> {
        let Linker { graph, names, .. } = &mut *self.linker;
        graph.read(names, self.site, name).ok_or_else(|| format!("no caller can supply `given.{name}` here"))
    }

    fn word(&mut self, word: &'static str, variable: Variable<'static>) -> Result<(), String> {
        let node = self.linker.graph.owner(&self.linker.names, self.site);
        self.linker.cause_reads.extend(Read::at(self.site, node, word, variable)?);
        Ok(())
    }

    fn has_stat(&self, name: &str) -> bool {
        if self.site.is_within(Rule::Abilities) {
            self.linker.own_stats.contains(name)
        } else {
            self.linker.names.stats.get(name).is_some()
        }
    }

    fn random(&mut self) -> Result<(), String> {
        if self.site.is_within(Rule::Once) {
            return Ok(());
        }
        Err("`random` cannot be used here: this is worked out many times, and must agree".into())
    }
}

//! What a formula may read, by the rules of its key.

use alloc::{format, string::String};

use super::{Linker, cause::Read};
use crate::{
    content::{
        Fact, Formula, Name, NameKind, ProblemKind, Segment, Variable, formula::Scope, part::Rule, walk::Site,
    },
    schema::names::nearest,
};

/// The most bytes of named formulas in all of some content, with each use counted.
const MAX_EXPANDED: usize = 10_000_000;

struct KeyScope<'a, 'v> {
    linker: &'a mut Linker<'v>,
    site: &'a Site,
}

impl Linker<'_> {
    pub(super) fn formula(&mut self, site: &Site, formula: &mut Formula) {
        let named = self.named.clone();
        for fault in formula.compile(&mut KeyScope { linker: self, site }, Some(named)) {
            self.note_wrong(site);
            self.error(ProblemKind::Formula, &site.path, fault.describe(formula.text()));
        }
    }

    /// Notes that the named formula at `site`, if it is one, cannot be used.
    fn note_wrong(&mut self, site: &Site) {
        if let Some(Segment::Entry(name)) = site.path.last().filter(|_| site.is(Rule::Formulas)) {
            self.wrong_formulas.insert(name.clone());
        }
    }
}

/// Where a named formula is declared it may read anything. Each use is checked by its own key.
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
        if kind == NameKind::EffectVariable && !self.site.is(Rule::Formulas) {
            self.linker.own_variable_fault(self.site, name).map_or(Ok(()), Err)?;
        } else if kind == NameKind::Tag
            && self.linker.names.tags.get(name).is_none()
            && self.linker.names.effects.get(name).is_some()
        {
            return Err(format!("`{name}` is an effect, not a tag; write `stacks({name}) > 0`"));
        }
        let resolved = self.linker.names.resolve(kind, name).map_err(|(_, message)| message)?;
        if kind == NameKind::Attribute {
            self.linker.warn_if_absent(self.site, &resolved);
        }
        Ok(resolved.index())
    }

    fn given(&mut self, name: &str) -> Result<(), String> {
        if self.site.is(Rule::Formulas) {
            return Ok(());
        }
        let Linker { graph, names, .. } = &mut *self.linker;
        graph.read(names, self.site, name).ok_or_else(|| format!("no caller can supply `given.{name}` here"))
    }

    fn word(&mut self, word: &'static str, variable: Variable<'static>) -> Result<(), String> {
        if self.site.is(Rule::Formulas) {
            return Ok(());
        }
        let node = self.linker.graph.owner(&self.linker.names, self.site);
        self.linker.cause_reads.extend(Read::at(self.site, node, word, variable)?);
        Ok(())
    }

    fn fact(&mut self, fact: Fact) -> Result<(), String> {
        if self.site.is(Rule::Formulas) { Ok(()) } else { self.linker.fact(self.site, fact) }
    }

    fn pseudo(&mut self) -> Result<(), String> {
        let message = "only the `chance` of a reaction can be `pseudo`";
        self.site.is(Rule::OrPseudo).then_some(()).ok_or_else(|| message.into())
    }

    fn has_stat(&self, name: &str) -> bool {
        if self.site.is_within(Rule::Abilities) {
            self.linker.own_stats.contains(name)
        } else {
            self.linker.names.stats.get(name).is_some()
        }
    }

    fn expand(&mut self, name: &str, length: usize) -> Result<bool, String> {
        let Linker { expanded, wrong_formulas, .. } = &mut *self.linker;
        if *expanded > MAX_EXPANDED || wrong_formulas.contains(name) {
            self.linker.note_wrong(self.site);
            return Ok(false);
        }
        *expanded += length;
        if *expanded > MAX_EXPANDED {
            return Err(format!(
                "the uses of named formulas come to more than the limit of {MAX_EXPANDED} bytes in all"
            ));
        }
        Ok(true)
    }

    fn unknown<'a>(
        &mut self,
        what: &'static str,
        name: &str,
        known: impl ExactSizeIterator<Item = &'a Name>,
    ) -> String {
        self.linker.names.unknown(what, name, known)
    }

    fn random(&mut self) -> Result<(), String> {
        if self.site.is_within(Rule::Once) || self.site.is(Rule::Formulas) {
            return Ok(());
        }
        let advice = if self.site.is(Rule::Stats) {
            "; to share one roll among actions, write `with = { given.roll = \"random(1, 100)\", then = [...] }`"
        } else {
            ""
        };
        Err(format!("`random` cannot be used here: this is worked out many times, and must agree{advice}"))
    }
}

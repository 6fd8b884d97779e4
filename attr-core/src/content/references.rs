//! What content declares, what refers to it, and renaming both together.

use alloc::{format, string::String, vec::Vec};

use super::{
    Aliases, Content, ContentError, Lifetime, Magnitude, Name, NameKind, Path, Problem, ProblemKind, Segment,
    Span, TagName,
    formula::names_in,
    link::declaration_fault,
    part::{Rule, View},
    walk::{Site, walk},
};

impl Content {
    /// The names of one kind that this content declares or, for kinds that it does not declare,
    /// mentions outside formulas. They are sorted, and tags come with their implied parents.
    #[must_use]
    pub fn names(&self, kind: NameKind) -> Vec<Name> {
        let mut names: Vec<Name> = match kind {
            NameKind::Tag => self.tags.iter().flat_map(|tag| tag.lineage()).map(Name::from).collect(),
            NameKind::Effect => self.effects.iter().map(|(name, _)| name.clone()).collect(),
            NameKind::Ability => self.abilities.iter().map(|(name, _)| name.clone()).collect(),
            NameKind::Item => self.items.iter().map(|(name, _)| name.clone()).collect(),
            NameKind::ItemSlot => self.item_slots.iter().map(|(name, _)| name.clone()).collect(),
            NameKind::Stat => {
                let stats = self.abilities.iter().flat_map(|(_, ability)| ability.stats.iter());
                stats.map(|(name, _)| name.clone()).collect()
            }
            NameKind::EffectVariable => {
                let variables = self.effects.iter().flat_map(|(_, effect)| effect.variables.iter());
                variables.map(|(name, _)| name.clone()).collect()
            }
            _ => {
                let mut names = Vec::new();
                self.clone().each_name(kind, |_, name| names.push(name.clone()));
                names.extend(
                    self.groups.iter().filter(|_| kind == NameKind::Group).map(|(name, _)| name.clone()),
                );
                names
            }
        };
        names.sort_unstable_by(|a, b| a.split('.').cmp(b.split('.')));
        names.dedup();
        names
    }

    /// Every place that refers to `name` or, for a tag, to one beneath it. Declarations are not among
    /// them, and formulas are only for tags, effects and abilities.
    #[must_use]
    pub fn uses(&self, kind: NameKind, name: &str) -> Vec<Path> {
        let mut paths = Vec::new();
        self.clone().each_name(kind, |site, found| {
            if !site.is(Rule::Tags) && remainder(kind, found, name).is_some() {
                paths.push(site.path.clone());
            }
        });
        paths
    }

    /// Renames a tag, an effect, an ability, an item, a cue or a group, and every reference to it. The tags
    /// beneath a tag go with it. If `to` was one of its own aliases, it is that no longer.
    ///
    /// # Errors
    /// Changes nothing if `from` does not exist, if `to` does or is no valid name, or if names of
    /// this kind belong to the game's code or to formulas.
    pub fn rename(&mut self, kind: NameKind, from: &str, to: &str) -> Result<(), ContentError> {
        if let Some((problem, message)) = self.rename_fault(kind, from, to) {
            return Err(ContentError::of(Problem::error(problem, &Path::default(), message)));
        }
        self.change_throughout(|content| {
            content.each_name(kind, |_, name| {
                if let Some(rest) = remainder(kind, name, from) {
                    *name = format!("{to}{rest}").into();
                }
            });
        });
        if let Some(aliases) = self.aliases_mut(kind, from) {
            aliases.retain(|alias| alias != to);
        }
        let Aliases { tags, groups, .. } = &mut self.alias;
        for (owner, table) in [(NameKind::Tag, tags), (NameKind::Group, groups)] {
            for (name, aliases) in table.0.iter_mut().filter(|_| owner == kind) {
                if let Some(rest) = remainder(kind, name, from) {
                    *name = format!("{to}{rest}").into();
                    aliases.retain(|alias| *name != alias.as_str());
                }
            }
        }
        let (table, key) = match kind {
            NameKind::Effect => ("effects", self.effects.key_mut(from)),
            NameKind::Ability => ("abilities", self.abilities.key_mut(from)),
            NameKind::Group => ("groups", self.groups.key_mut(from)),
            NameKind::Item => ("items", self.items.key_mut(from)),
            _ => return Ok(()),
        };
        if let Some(key) = key {
            *key = to.into();
            self.origins.rename(table, Segment::Entry(from.into()), Segment::Entry(to.into()));
        }
        Ok(())
    }

    /// The `alias` list of the effect, ability or item with this name, for the editor.
    #[doc(hidden)]
    pub fn aliases_mut(&mut self, kind: NameKind, name: &str) -> Option<&mut Vec<String>> {
        match kind {
            NameKind::Effect => Some(&mut self.effects.get_mut(name)?.alias),
            NameKind::Ability => Some(&mut self.abilities.get_mut(name)?.alias),
            NameKind::Item => Some(&mut self.items.get_mut(name)?.effect.alias),
            _ => None,
        }
    }

    fn rename_fault(&self, kind: NameKind, from: &str, to: &str) -> Option<(ProblemKind, String)> {
        use NameKind::{Ability, Cue, Effect, Group, Item, Tag};

        let (noun, names) = (kind.noun(), self.names(kind));
        if !matches!(kind, Tag | Effect | Ability | Item | Cue | Group) {
            Some((ProblemKind::BadName, format!("the {noun} `{from}` cannot be renamed from here")))
        } else if !names.iter().any(|name| name == from) {
            Some((ProblemKind::UnknownName, format!("there is no {noun} `{from}`")))
        } else if from != to && names.iter().any(|name| name == to) {
            Some((ProblemKind::Duplicate, format!("the {noun} `{to}` already exists")))
        } else {
            let mut rests = names.iter().filter_map(|name| remainder(kind, name, from));
            let fault = rests.find_map(|rest| declaration_fault(kind, &format!("{to}{rest}")))?;
            Some((ProblemKind::BadName, fault))
        }
    }

    fn each_name(&mut self, kind: NameKind, mut visit: impl FnMut(&Site, &mut Name)) {
        walk(self, &mut |site: &Site, view: &mut View<'_>| match view {
            View::Name(found, name) if *found == kind => visit(site, name),
            // A filter of effects can name an item.
            View::Name(NameKind::Effect, name) if kind == NameKind::Item => visit(site, name),
            View::List(table) if kind == NameKind::Tag && site.is(Rule::TagKeys) => {
                for place in 0..table.count() {
                    if let Some(name) = table.name(place) {
                        visit(&site.within(Segment::Entry(name.clone())), name);
                    }
                }
            }
            View::Magnitude(Magnitude::Formula(formula))
            | View::Span(Span { amount: Magnitude::Formula(formula), .. })
            | View::Lifetime(Lifetime::For(Span { amount: Magnitude::Formula(formula), .. })) => {
                for place in names_in(formula.text(), kind).into_iter().rev() {
                    let (text, old) = (formula.text(), &formula.text()[place.clone()]);
                    let mut name = Name::from(old);
                    visit(site, &mut name);
                    if name != old {
                        *formula =
                            format!("{}{name}{}", &text[..place.start], &text[place.end..]).as_str().into();
                    }
                }
            }
            _ => {}
        });
    }
}

/// What follows `wanted` in `name`, if `name` is it or is a tag beneath it.
fn remainder<'a>(kind: NameKind, name: &'a Name, wanted: &str) -> Option<&'a str> {
    let matches = if kind == NameKind::Tag { TagName(name.clone()).matches(wanted) } else { name == wanted };
    name.strip_prefix(wanted).filter(|_| matches)
}

//! Finds the definitions that no other content names.

use std::collections::{BTreeMap, HashSet};

use attr_core::content::{
    Content, Lifetime, Magnitude, NameKind, Span,
    part::{Part, Rule, View},
};

/// The names that content mentions, apart from a definition's mentions of itself.
#[derive(Default)]
struct Mentions {
    /// In keys, by kind.
    names: HashSet<(NameKind, String)>,
    /// In formulas. A dotted name is here whole, and with each of its leading parts.
    words: HashSet<String>,
}

/// The unused names under each top-level key that has any.
pub(super) fn find(mut content: Content) -> BTreeMap<&'static str, Vec<String>> {
    let (mut mentions, mut unused) = (Mentions::default(), BTreeMap::new());
    let View::Record(mut fields) = content.view() else { return unused };
    for field in fields.iter_mut().filter(|field| !field.rules.has(Rule::Tags)) {
        let kind = [(Rule::Effects, NameKind::Effect), (Rule::Abilities, NameKind::Ability)]
            .into_iter()
            .find_map(|(rule, kind)| field.rules.has(rule).then_some(kind));
        match (kind, field.part.view()) {
            (Some(kind), View::List(table)) => {
                for place in 0..table.count() {
                    let own = (kind, table.name(place).map(|name| name.to_string()).unwrap_or_default());
                    let was_mentioned = mentions.names.contains(&own);
                    table.item(place).into_iter().for_each(|item| mentions.gather(item));
                    if !was_mentioned {
                        mentions.names.remove(&own);
                    }
                }
            }
            _ => mentions.gather(field.part),
        }
    }
    drop(fields);

    let is_named = |kind: NameKind, name: &str| {
        mentions.names.contains(&(kind, name.into())) || mentions.words.contains(name)
    };
    let is_read = |prefix: &str, name: &str| mentions.words.contains(&format!("{prefix}.{name}"));
    let mut list = |key: &'static str, names: Vec<&str>, is_used: &dyn Fn(&str) -> bool| {
        let names: Vec<String> = names.into_iter().filter(|name| !is_used(name)).map(String::from).collect();
        unused.extend((!names.is_empty()).then_some((key, names)));
    };
    let Content { tags, effects, abilities, formulas, tables, item_slots, variables, .. } = &content;
    list("tags", tags.iter().map(|tag| tag.as_str()).collect(), &|it| is_named(NameKind::Tag, it));
    list("effects", effects.iter().map(|it| it.0.as_str()).collect(), &|it| is_named(NameKind::Effect, it));
    list("abilities", abilities.iter().map(|it| it.0.as_str()).collect(), &|it| {
        is_named(NameKind::Ability, it)
    });
    list("formulas", formulas.iter().map(|it| it.0.as_str()).collect(), &|it| is_read("formula", it));
    list("tables", tables.iter().map(|it| it.0.as_str()).collect(), &|it| is_read("table", it));
    list("item_slots", item_slots.iter().map(|it| it.0.as_str()).collect(), &|it| {
        is_named(NameKind::ItemSlot, it)
    });
    // A formula reads a variable after any of several words, as in `source.Souls`.
    let endings: HashSet<&str> =
        mentions.words.iter().filter_map(|word| Some(word.rsplit_once('.')?.1)).collect();
    list("variables", variables.iter().map(|it| it.0.as_str()).collect(), &|it| {
        is_named(NameKind::Attribute, it) || endings.contains(it)
    });
    unused
}

impl Mentions {
    fn add_tag(&mut self, tag: &str) {
        self.names.extend(lineage(tag).map(|it| (NameKind::Tag, it)));
    }

    fn gather(&mut self, part: &mut dyn Part) {
        match part.view() {
            View::Name(NameKind::Tag, tag) => self.add_tag(tag),
            View::Name(kind, name) => _ = self.names.insert((kind, name.to_string())),
            View::Magnitude(amount)
            | View::Span(Span { amount, .. })
            | View::Lifetime(Lifetime::For(Span { amount, .. })) => {
                if let Magnitude::Formula(formula) = amount {
                    let words = formula.text().split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
                    self.words.extend(words.flat_map(lineage));
                }
            }
            View::Optional(optional) => optional.get().into_iter().for_each(|part| self.gather(part)),
            View::List(list) => {
                (0..list.count()).for_each(|at| list.item(at).into_iter().for_each(|part| self.gather(part)));
            }
            View::Record(fields) => {
                for field in fields {
                    if let (true, View::List(table)) = (field.rules.has(Rule::TagKeys), field.part.view()) {
                        for place in 0..table.count() {
                            table.name(place).into_iter().for_each(|tag| self.add_tag(tag));
                        }
                    }
                    self.gather(field.part);
                }
            }
            View::Choice(choice) => choice.payload().into_iter().for_each(|part| self.gather(part)),
            _ => {}
        }
    }
}

/// `a`, `a.b` and `a.b.c`, for the last of these.
fn lineage(name: &str) -> impl Iterator<Item = String> {
    name.match_indices('.').map(|(at, _)| &name[..at]).chain([name]).map(String::from)
}

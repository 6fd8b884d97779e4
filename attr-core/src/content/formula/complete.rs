//! Completing the name that is being typed in a formula.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{
    WORDS,
    fact::{QUESTIONS, side},
    parse::FUNCTIONS,
    token,
};
use crate::content::{Content, Name, NameKind, Segment, Table, Vocabulary, Who, part::Choice};

impl Content {
    /// For the editor: what the end of `typed`, the start of a formula at `path`, may become. It gives
    /// where the unfinished name starts, and the texts that may replace it, the likeliest first.
    #[doc(hidden)]
    #[must_use]
    pub fn complete(&self, vocabulary: &Vocabulary, path: &[Segment], typed: &str) -> (usize, Vec<String>) {
        let (start, mut names) = match open_question(typed) {
            Some((start, kind)) => (start, self.names(kind).iter().map(|name| format!("{name})")).collect()),
            None => {
                let before = typed.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
                // After a number or a bracket comes an operator or a unit.
                let follows_value =
                    before.trim_end().ends_with(|c: char| c.is_ascii_digit() || ")]%".contains(c));
                let is_name = token::is_name(&typed[before.len()..]) && !follows_value;
                (before.len(), if is_name { self.formula_names(vocabulary, path) } else { Vec::new() })
            }
        };
        let word = typed[start..].to_lowercase();
        let rank = |name: &String| {
            let name = name.to_lowercase();
            let (owner, last) = word.rsplit_once('.').unwrap_or(("", &word));
            let is_within =
                name.strip_prefix(owner).is_some_and(|rest| last.len() > 1 && rest.contains(last));
            // Until its dot is typed, an owner stands for all of its names.
            let is_start = name.starts_with(&word) && !name[word.len()..].trim_end_matches('.').contains('.');
            [is_start, is_within].iter().position(|&fits| fits).or(name.starts_with(&word).then_some(2))
        };
        names.retain(|name| rank(name).is_some() && *name != typed[start..]);
        names.sort_by_cached_key(rank);
        (start, names)
    }

    /// For the editor: all that a formula at `path` can name. An owner ends in `.`, and a function in `(`.
    #[doc(hidden)]
    #[must_use]
    pub fn formula_names(&self, vocabulary: &Vocabulary, path: &[Segment]) -> Vec<String> {
        fn keys<T>(table: &Table<T>) -> Vec<String> {
            table.iter().map(|(name, _)| name.to_string()).collect()
        }
        let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect::<Vec<_>>();
        let everywhere = |kind| self.names(kind).iter().map(Name::to_string).collect();
        let own = |table| match path {
            [Segment::Key(key), Segment::Entry(name), ..] if *key == table => name.as_str(),
            _ => "",
        };
        let mut values = owned(vocabulary.names(NameKind::Attribute));
        if values.is_empty() {
            values = everywhere(NameKind::Attribute);
        }
        values.extend(keys(&self.variables));
        values.extend(QUESTIONS.map(|(word, ..)| format!("{word}(")));
        let (ability, item) = (self.abilities.get(own("abilities")), self.items.get(own("items")));
        let effect = self.effects.get(own("effects")).or(item.map(|item| &item.effect));
        let owners = [
            ("ability", ability.map_or_else(|| everywhere(NameKind::Stat), |it| keys(&it.stats))),
            ("effect", effect.map(|it| keys(&it.variables)).unwrap_or_default()),
            ("given", item.map(|it| keys(&it.rolls)).unwrap_or_default()),
            ("context", owned(vocabulary.names(NameKind::Context))),
            ("paid", ability.iter().flat_map(|it| &it.costs).map(|cost| cost.pool.to_string()).collect()),
            ("formula", keys(&self.formulas)),
            ("table", keys(&self.tables).into_iter().map(|name| name + "(").collect()),
        ];
        let mut sides = Who::default().variants().to_vec();
        sides.sort_by_key(|side| side.name != Who::Source.chosen());
        let sides = sides.iter().map(|side| (side.name, values.clone()));
        let mut names = Vec::new();
        for (owner, own) in sides.chain(owners).filter(|(_, own)| !own.is_empty()) {
            names.push(format!("{owner}."));
            names.extend(own.iter().map(|name| format!("{owner}.{name}")));
        }
        names.extend(WORDS.map(|(word, _)| word.to_string()));
        names.extend(FUNCTIONS.map(|(name, _)| format!("{name}(")));
        names
    }
}

/// If `typed` ends within the likes of `target.stacks(…`: where that name starts, and its kind.
fn open_question(typed: &str) -> Option<(usize, NameKind)> {
    let (before, name) = typed.rsplit_once('(').filter(|(_, name)| !name.contains(')'))?;
    let (owner, word) = before.trim_end().rsplit_once('.')?;
    side(owner.rsplit(|c: char| !c.is_alphanumeric()).next()?)?;
    let &(_, kind, _) = QUESTIONS.iter().find(|(known, ..)| *known == word)?;
    Some((typed.len() - name.trim_start().len(), kind))
}

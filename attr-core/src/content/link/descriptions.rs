//! Checks the placeholders of descriptions. Mistakes are warnings, since any text is a valid description.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use hashbrown::HashMap;

use crate::{
    content::{
        Content, NameKind, Path, Problem, ProblemKind, Segment,
        placeholders::Placeholders,
        template::{Format, Piece, parse, pieces},
    },
    schema::names::nearest,
};

/// The most warnings for one description, and the most names that one of them lists.
const MAX_LISTED: usize = 12;
/// The most dots in a placeholder that are tried as the end of a definition's name.
const MAX_DOTS: usize = 8;

struct Checker<'a> {
    content: &'a Content,
    effect_needs: &'a [Vec<Box<str>>],
    known: HashMap<(NameKind, usize), Rc<Placeholders>>,
}

pub(super) fn report(content: &Content, effect_needs: &[Vec<Box<str>>], problems: &mut Vec<Problem>) {
    let mut checker = Checker { content, effect_needs, known: HashMap::new() };
    let effects =
        content.effects.iter().map(|(name, it)| (NameKind::Effect, "effects", name, &it.description));
    let abilities =
        content.abilities.iter().map(|(name, it)| (NameKind::Ability, "abilities", name, &it.description));
    for (place, (kind, table, name, text)) in effects.enumerate().chain(abilities.enumerate()) {
        let faults = pieces(text).filter_map(|piece| match piece {
            Piece::Placeholder(placeholder) => checker.fault(kind, place, placeholder),
            Piece::Text(_) => None,
        });
        for message in faults.take(MAX_LISTED) {
            let path = Path::from_iter([
                Segment::Key(table),
                Segment::Entry(name.clone()),
                Segment::Key("description"),
            ]);
            problems.push(Problem::warning(ProblemKind::UnknownName, &path, message));
        }
    }
}

impl Checker<'_> {
    /// `None` for a name that did not resolve.
    fn of(&mut self, kind: NameKind, place: usize) -> Option<Rc<Placeholders>> {
        if !self.known.contains_key(&(kind, place)) {
            let placeholders = match kind {
                NameKind::Effect => {
                    Placeholders::of(&self.content.effects.0.get(place)?.1, &self.effect_needs[place])
                }
                _ => Placeholders::of(&self.content.abilities.0.get(place)?.1, &[]),
            };
            self.known.insert((kind, place), Rc::new(placeholders));
        }
        self.known.get(&(kind, place)).cloned()
    }

    fn fault(&mut self, kind: NameKind, place: usize, placeholder: &str) -> Option<String> {
        let Some((name, format)) = parse(placeholder) else {
            return Some(format!("`{placeholder:.40}` is not closed; for a plain brace write `{{{{`"));
        };
        let own = self.of(kind, place)?;
        let (mut prefix, mut among) = ("", Rc::clone(&own));
        for (dot, _) in name.match_indices('.').take(MAX_DOTS).filter(|_| !own.has(name)) {
            if let Some(started) = own.find_started(&name[..dot]) {
                (prefix, among) = (&name[..=dot], self.of(started.kind, started.name.index())?);
            }
        }
        let name = &name[prefix.len()..];
        if among.has(name) {
            return format.is_none().then(|| format!("in `{placeholder:.40}`, {}", Format::USAGE));
        }
        let names = among.own.iter().map(|known| known.name.as_str());
        let advice = match nearest(name, names.clone().take(256)) {
            Some(near) => format!("did you mean `{{{prefix}{near}}}`?"),
            None => {
                let own = names.map(|name| format!("`{{{prefix}{name}}}`"));
                let started = among
                    .started
                    .iter()
                    .filter(|_| prefix.is_empty())
                    .map(|it| format!("`{{{}.…}}`", it.name));
                let listed: Vec<_> = own.chain(started).take(MAX_LISTED).collect();
                format!("write one such as {}, or `{{{{` for a plain brace", listed.join(", "))
            }
        };
        Some(format!("unknown placeholder `{placeholder:.40}`, which is shown as it is; {advice}"))
    }
}

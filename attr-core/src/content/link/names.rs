//! Everything that content can name.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use hashbrown::{HashMap, HashSet};

use crate::{
    content::{Content, FIRST_VARIABLE, Name, NameKind, Path, Problem, ProblemKind, Segment, Vocabulary},
    schema::{UnknownName, names::fold},
};

/// The most bytes in a name.
const MAX_NAME: usize = 128;
/// How many candidates one check compares with unknown names. Past it there are no suggestions,
/// which would otherwise cost the square of the content's size.
const SUGGESTION_BUDGET: usize = 200_000;

/// The names of one kind.
#[derive(Default)]
pub(super) struct Declared {
    in_order: Vec<Name>,
    by_text: HashSet<Name>,
}

impl Declared {
    fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut declared = Self::default();
        names.into_iter().for_each(|name| _ = declared.push(name, 0));
        declared
    }

    /// A repeated name takes a place, but the first is the one that is found.
    fn push(&mut self, text: &str, end: usize) -> Name {
        let name = Name::resolved(text, self.in_order.len() as u32, end as u32);
        self.by_text.insert(name.clone());
        self.in_order.push(name.clone());
        name
    }

    fn intern(&mut self, text: &str) -> Name {
        self.get(text).cloned().unwrap_or_else(|| self.push(text, 0))
    }

    pub(super) fn get(&self, text: &str) -> Option<&Name> {
        self.by_text.get(text)
    }

    pub(super) fn list<T>(self, wrap: fn(Name) -> T) -> Vec<T> {
        self.in_order.into_iter().map(wrap).collect()
    }
}

pub(super) struct Names<'a> {
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) tags: Declared,
    pub(super) effects: Declared,
    pub(super) abilities: Declared,
    pub(super) stats: Declared,
    pub(super) groups: Declared,
    pub(super) cues: Declared,
    items: Declared,
    slots: Declared,
    /// Those that effects declare.
    pub(super) variables: Declared,
    /// Those of `[variables]`.
    pub(super) actor_variables: Declared,
    behaviours: Declared,
    context: Declared,
    /// Also holds each loose spelling that has been met.
    attributes: Declared,
    /// `None` for a spelling that fits several attributes.
    folded: HashMap<String, Option<usize>>,
    budget: usize,
}

impl<'a> Names<'a> {
    pub(super) fn declared(
        content: &Content,
        vocabulary: &'a Vocabulary,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut stats = Declared::default();
        for (name, _) in content.abilities.iter().flat_map(|(_, ability)| ability.stats.iter()) {
            stats.intern(name);
        }
        let mut variables = Declared::default();
        for (name, _) in content.effects.iter().flat_map(|(_, effect)| effect.variables.iter()) {
            variables.intern(name);
        }
        let mut folded = HashMap::new();
        for (index, attribute) in vocabulary.attributes.iter().enumerate() {
            for name in attribute.aliases.iter().chain([&attribute.name]) {
                let known = folded.entry(fold(name).collect()).or_insert(Some(index));
                *known = known.filter(|&known| known == index);
            }
        }
        Self {
            vocabulary,
            tags: tags(content, problems),
            effects: Declared::of(content.effects.iter().map(|(name, _)| name.as_str())),
            abilities: Declared::of(content.abilities.iter().map(|(name, _)| name.as_str())),
            items: Declared::of(content.items.iter().map(|(name, _)| name.as_str())),
            slots: Declared::of(content.item_slots.iter().map(|(name, _)| name.as_str())),
            stats,
            variables,
            actor_variables: Declared::of(content.variables.iter().map(|(name, _)| name.as_str())),
            groups: Declared::of(content.groups.iter().map(|(name, _)| name.as_str())),
            cues: Declared::default(),
            behaviours: Declared::of(vocabulary.names(NameKind::Behaviour)),
            context: Declared::of(vocabulary.context.iter().map(|&(name, _)| name)),
            attributes: Declared::of(vocabulary.names(NameKind::Attribute)),
            folded,
            budget: SUGGESTION_BUDGET,
        }
    }

    /// An unknown attribute's index is above this.
    pub(super) fn attribute_count(&self) -> usize {
        self.attributes.in_order.len()
    }

    /// Whether the game has an attribute that is spelt like `text`.
    pub(super) fn is_attribute(&self, text: &str) -> bool {
        self.folded.contains_key(&fold(text).collect::<String>())
    }

    /// The message for a named formula or a table that is not among `known`.
    pub(super) fn unknown<'n>(
        &mut self,
        what: &'static str,
        text: &str,
        known: impl ExactSizeIterator<Item = &'n Name>,
    ) -> String {
        self.budget = self.budget.saturating_sub(known.len());
        let mut known: Vec<&str> = known.take(self.budget).map(Name::as_str).collect();
        known.sort_unstable();
        let unknown = UnknownName::new(what, text, known);
        match unknown.suggestion() {
            Some(_) => unknown.to_string(),
            None => format!("{unknown}; declare it in the top-level `{what}s`"),
        }
    }

    pub(super) fn resolve(&mut self, kind: NameKind, text: &str) -> Result<Name, (ProblemKind, String)> {
        if text.is_empty() {
            return Err((ProblemKind::Missing, format!("the {} has no name", kind.noun())));
        }
        if let Some(variable) = self.actor_variables.get(text).filter(|_| kind == NameKind::Attribute) {
            return Ok(Name::resolved(text, (FIRST_VARIABLE + variable.index()) as u32, 0));
        }
        let is_open = !self.vocabulary.is_known;
        let (declared, is_open) = match kind {
            NameKind::Tag => (&mut self.tags, false),
            NameKind::Effect => (&mut self.effects, false),
            NameKind::Ability => (&mut self.abilities, false),
            NameKind::Item => (&mut self.items, false),
            NameKind::ItemSlot => (&mut self.slots, false),
            NameKind::Stat => (&mut self.stats, false),
            NameKind::EffectVariable => (&mut self.variables, false),
            NameKind::Group => (&mut self.groups, true),
            NameKind::Cue => (&mut self.cues, true),
            NameKind::Attribute => (&mut self.attributes, is_open),
            NameKind::Behaviour => (&mut self.behaviours, is_open),
            NameKind::Context => (&mut self.context, is_open),
        };
        if let Some(name) = declared.get(text) {
            if kind == NameKind::Context
                && matches!(self.vocabulary.context.get(name.index()), Some((_, false)))
            {
                return Err((ProblemKind::WrongType, format!("`{text}` is not a number or a flag")));
            }
            return Ok(name.clone());
        }
        if is_open {
            let fault = fault(text, false);
            return fault
                .map_or_else(|| Ok(declared.push(text, 0)), |fault| Err((ProblemKind::BadName, fault)));
        }
        if kind == NameKind::Attribute
            && let Some(&Some(index)) = self.folded.get(&fold(text).collect::<String>())
        {
            let name = Name::resolved(text, index as u32, 0);
            declared.by_text.insert(name.clone());
            return Ok(name);
        }
        if kind == NameKind::Context && self.actor_variables.get(text).is_some() {
            let message = format!(
                "`{text}` is a variable, not a field of the game's context; read it as `target.{text}`, and \
                 write it with a `change` action, such as in a reaction `on` \"hit_taken\""
            );
            return Err((ProblemKind::WrongType, message));
        }
        self.budget = self.budget.saturating_sub(declared.in_order.len());
        let candidates = if self.budget > 0 { &declared.in_order[..] } else { &[] };
        let variables = self.actor_variables.in_order.iter().filter(|_| kind == NameKind::Attribute);
        let candidates: Vec<Name> = candidates.iter().chain(variables.take(self.budget)).cloned().collect();
        Err((ProblemKind::UnknownName, unknown(kind, text, &candidates)))
    }
}

fn unknown(kind: NameKind, text: &str, candidates: &[Name]) -> String {
    let unknown = UnknownName::new(kind.noun(), text, candidates.iter().map(Name::as_str));
    if kind == NameKind::ItemSlot && unknown.suggestion().is_none() {
        return format!("{unknown}; declare it at the top level, as `item_slots.{text} = 1`");
    }
    if kind != NameKind::Tag || unknown.suggestion().is_some() {
        return unknown.to_string();
    }
    let leaf = |tag: &str| tag.rsplit('.').next().map(str::to_lowercase);
    let wanted = leaf(text);
    match candidates.iter().find(|tag| leaf(tag) == wanted) {
        Some(tag) => format!("{unknown}; did you mean `{tag}`?"),
        None => format!("{unknown}; declare it in the top-level `tags`"),
    }
}

/// Why `text` cannot be declared. A name that formulas read is held to their syntax.
pub(super) fn fault(text: &str, in_formulas: bool) -> Option<String> {
    Some(if text.is_empty() {
        "a name cannot be empty".into()
    } else if text.len() > MAX_NAME {
        format!("this name is longer than the limit of {MAX_NAME} bytes")
    } else if text.trim() != text || text.contains(char::is_control) {
        format!("the name {text:?} has a space at one end, or a control character")
    } else if in_formulas && !text.chars().all(|c| c.is_alphanumeric() || c == '_') {
        format!("formulas cannot read `{text}`; use only letters, digits and `_`")
    } else {
        return None;
    })
}

/// Why nothing of this kind can be called `text`.
pub(in crate::content) fn declaration_fault(kind: NameKind, text: &str) -> Option<String> {
    fault(text, kind == NameKind::Stat).or_else(|| {
        let is_malformed = text.split('.').any(|part| part.is_empty() || part.trim() != part);
        (kind == NameKind::Tag && is_malformed)
            .then(|| format!("`{text}` is not names joined by single dots, like `Status.Stun`"))
    })
}

/// The declared tags and their parents, each followed by all that are beneath it.
fn tags(content: &Content, problems: &mut Vec<Problem>) -> Declared {
    let mut written = HashSet::new();
    let mut all: Vec<&str> = Vec::new();
    for (place, tag) in content.tags.iter().enumerate() {
        let path = || Path::from_iter([Segment::Key("tags"), Segment::Item(place)]);
        if let Some(fault) = declaration_fault(NameKind::Tag, tag) {
            problems.push(Problem::error(ProblemKind::BadName, &path(), fault));
        } else if written.insert(tag.as_str()) {
            all.extend(tag.lineage());
        } else {
            problems.push(Problem::warning(
                ProblemKind::Duplicate,
                &path(),
                format!("`{tag}` is declared twice"),
            ));
        }
    }
    all.sort_unstable_by(|a, b| a.split('.').cmp(b.split('.')));
    all.dedup();
    let mut declared = Declared::default();
    for (place, tag) in all.iter().enumerate() {
        let is_beneath = |other: &&str| other.strip_prefix(tag).is_some_and(|rest| rest.starts_with('.'));
        declared.push(tag, place + 1 + all[place + 1..].partition_point(is_beneath));
    }
    declared
}

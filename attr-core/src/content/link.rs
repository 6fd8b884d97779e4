//! Checks content, resolves its names and compiles its formulas.

mod aliases;
mod cause;
mod effects;
mod graph;
mod growth;
mod items;
mod lookups;
mod names;
mod numbers;
mod records;
mod scope;

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

pub(crate) use aliases::AliasMap;
use aliases::AliasMaps;
use graph::Graph;
use hashbrown::HashSet;
use names::Names;
pub(super) use names::declaration_fault;
pub(crate) use numbers::MAX_PROJECTILES;

use super::{
    Content, ContentError, CueName, GroupName, Lifetime, Name, NameKind, Path, Problem, ProblemKind, Segment,
    StatName, TagName, Vocabulary, extends,
    formula::Named,
    part::{List, Part, Rule, View},
    walk::{MAX_ITEMS, Site, Visitor, too_many_items, walk},
};

/// Content that is ready to run. A name's index is its place in the list or table of its kind.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    /// Its `effects` end with those of the items.
    pub content: Content,
    /// The content with its items whole, if it has any.
    pub unfolded: Option<Box<Content>>,
    /// Parents first, the implied ones too.
    pub tags: Vec<TagName>,
    pub stats: Vec<StatName>,
    pub groups: Vec<GroupName>,
    pub cues: Vec<CueName>,
    /// The `given.*` names that whoever applies each effect must supply, sorted.
    pub effect_needs: Vec<Vec<Box<str>>>,
    /// The same for whoever casts each ability.
    pub ability_needs: Vec<Vec<Box<str>>>,
    pub aliases: AliasMaps,
    pub warnings: Vec<Problem>,
}

/// Names keep their spelling, so the linked content equals the one that was given, once its
/// `extends` are applied.
pub(crate) fn link(mut content: Content, vocabulary: &Vocabulary) -> Result<Linked, ContentError> {
    let (extends, mut problems) = (extends::apply(&mut content), Vec::new());
    content.fold_items();
    let mut linker = Linker {
        names: Names::declared(&content, vocabulary, &mut problems),
        graph: Graph::new(&content),
        effects: effects::summaries(&content),
        has_vital: content.combat.vital.is_some(),
        own_stats: HashSet::new(),
        named: Arc::new(content.named()),
        wrong_formulas: HashSet::new(),
        expanded: 0,
        cause_reads: Vec::new(),
        items: 0,
        problems,
    };
    walk(&mut content, &mut linker);
    let Linker { names, graph, cause_reads, mut problems, .. } = linker;
    cause::report(&cause_reads, &graph, &content, &mut problems);
    graph.report_cycles(&content, &mut problems);
    let (effect_needs, ability_needs) = graph.needs(&content, &mut problems);
    growth::report(&graph, &content, &mut problems);
    let aliases = aliases::gather(&content, &names, &mut problems);
    items::report(&content, &graph, &effect_needs, &mut problems);
    extends.amend(&mut problems);

    problems.iter_mut().for_each(|problem| problem.locate(&content.origins));
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(Linked {
        warnings: ContentError::unless_harmless(problems)?,
        tags: names.tags.list(TagName),
        stats: names.stats.list(StatName),
        groups: names.groups.list(GroupName),
        cues: names.cues.list(CueName),
        unfolded: content.unfolded(),
        content,
        effect_needs,
        ability_needs,
        aliases,
    })
}

impl Content {
    /// Every error and warning that building rules from this content would give.
    #[must_use]
    pub fn check(&self, vocabulary: &Vocabulary) -> Vec<Problem> {
        link(self.clone(), vocabulary).map_or_else(|error| error.0, |linked| linked.warnings)
    }
}

struct Linker<'a> {
    names: Names<'a>,
    graph: Graph,
    effects: Vec<effects::EffectSummary>,
    has_vital: bool,
    /// The stats of the ability that is being visited.
    own_stats: HashSet<Name>,
    named: Arc<Named>,
    /// The named formulas whose mistakes are reported, so that their uses need not repeat them.
    wrong_formulas: HashSet<Name>,
    /// The bytes of named formulas that have been parsed where they are used.
    expanded: usize,
    cause_reads: Vec<cause::Read>,
    items: usize,
    problems: Vec<Problem>,
}

impl Visitor for Linker<'_> {
    fn enter(&mut self, site: &Site, view: &mut View<'_>) {
        match view {
            View::Name(kind, name) => self.name(site, *kind, name),
            View::Count(count) => self.count(site, **count),
            View::Magnitude(magnitude) => self.magnitude(site, magnitude),
            View::Span(span) => self.span(site, span),
            View::Lifetime(Lifetime::For(span)) => self.span(site, span),
            View::List(list) => self.list(site, *list),
            View::Record(fields) => self.fields(site, fields),
            _ => {}
        }
    }

    fn leave(&mut self, site: &Site, part: &mut dyn Part) {
        self.record(site, part);
    }
}

impl Linker<'_> {
    fn error(&mut self, kind: ProblemKind, path: &Path, message: impl Into<alloc::string::String>) {
        self.problems.push(Problem::error(kind, path, message));
    }

    fn name(&mut self, site: &Site, kind: NameKind, name: &mut Name) {
        // An index from an earlier link must not outlive a failure of this one.
        *name = match self.names.resolve(kind, name) {
            Ok(resolved) => resolved,
            // A declaration's fault is already reported.
            Err(_) if site.is(Rule::Tags) => name.as_str().into(),
            Err((problem, message)) => {
                self.error(problem, &site.path, message);
                name.as_str().into()
            }
        };
        match kind {
            NameKind::Attribute => self.attribute(site, name),
            NameKind::Effect | NameKind::Ability if !site.is(Rule::Reference) => {
                self.graph.start(&self.names, site, kind, name);
            }
            _ => {}
        }
    }

    fn list(&mut self, site: &Site, list: &mut dyn List) {
        let had_room = self.items <= MAX_ITEMS;
        self.items += list.count();
        if had_room && self.items > MAX_ITEMS {
            self.error(ProblemKind::Limit, &site.path, too_many_items());
        }
        if list.is_table() {
            self.keys(site, list);
        }
    }

    /// Checks and resolves the names that a table declares.
    fn keys(&mut self, site: &Site, table: &mut dyn List) {
        let in_formulas = [Rule::Stats, Rule::Given, Rule::Formulas, Rule::Tables, Rule::Rolls]
            .into_iter()
            .any(|rule| site.is(rule));
        let mut seen = HashSet::new();
        for place in 0..table.count() {
            let Some(name) = table.name(place) else { continue };
            let at = || site.path.join(Segment::Entry(name.clone()));
            if let Some(fault) = names::fault(name, in_formulas) {
                self.error(ProblemKind::BadName, &at(), fault);
            } else if !seen.insert(name.clone()) {
                self.error(ProblemKind::Duplicate, &at(), format!("`{name}` is defined twice"));
            }
            if site.is(Rule::TagKeys) {
                self.name(&site.within(Segment::Entry(name.clone())), NameKind::Tag, name);
                continue;
            }
            let declared = match site {
                _ if site.is(Rule::Effects) => self.names.effects.get(name),
                _ if site.is(Rule::Abilities) => self.names.abilities.get(name),
                _ if site.is(Rule::Stats) => self.names.stats.get(name),
                _ => None,
            };
            *name = declared.cloned().unwrap_or_else(|| Name::resolved(name, place as u32, 0));
        }
    }
}

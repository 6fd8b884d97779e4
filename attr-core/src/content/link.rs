//! Checks content, resolves its names and compiles its formulas.

mod abilities;
mod aliases;
mod cause;
mod descriptions;
mod effects;
mod facts;
mod graph;
mod groups;
mod growth;
mod items;
mod live;
mod locals;
mod lookups;
mod names;
mod numbers;
mod reactions;
mod records;
mod scope;
mod slips;
mod variables;

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

pub(crate) use aliases::AliasMap;
use aliases::AliasMaps;
pub(crate) use facts::FactsRead;
use graph::Graph;
use hashbrown::HashSet;
use names::Names;
pub(super) use names::declaration_fault;
pub(crate) use numbers::MAX_PROJECTILES;

use super::{
    Content, ContentError, CueName, EffectVariableName, Formula, GroupName, Lifetime, Name, NameKind, Path,
    Problem, ProblemKind, Segment, StatName, TagName, Trigger, Vocabulary, extends,
    formula::Named,
    part::{List, Part, Rule, View},
    variable_place,
    walk::{MAX_ITEMS, Site, Visitor, too_many_items, walk},
};

/// Content that is ready to run. A name's index is its place in the list or table of its kind.
#[derive(Clone)]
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
    /// The variables that effects declare.
    pub effect_variables: Vec<EffectVariableName>,
    pub facts: FactsRead,
    attributes: Vec<&'static str>,
    named: Arc<Named>,
    pub aliases: AliasMaps,
    pub warnings: Vec<Problem>,
}

/// Names keep their spelling, so the linked content equals the one that was given, once its
/// `extends` are applied.
pub(crate) fn link(mut content: Content, vocabulary: &Vocabulary) -> Result<Linked, ContentError> {
    let extends = extends::apply(&mut content);
    content.fold_items();
    let mut linker = Linker::new(&content, vocabulary, Arc::new(content.named()));
    walk(&mut content, &mut linker);
    let Linker { names, graph, cause_reads, facts, named, mut problems, .. } = linker;
    live::report(&content, vocabulary, &mut problems);
    cause::report(&cause_reads, &graph, &content, &mut problems);
    graph.report_cycles(&content, &mut problems);
    let (effect_needs, ability_needs) = graph.needs(&content, &mut problems);
    abilities::report(&content, &mut problems);
    growth::report(&graph, &content, &mut problems);
    let aliases = aliases::gather(&content, &names, &mut problems);
    descriptions::report(&content, &effect_needs, &mut problems);
    items::report(&content, &graph, &effect_needs, &mut problems);
    groups::report(&content, &mut problems);
    slips::report(&mut content, vocabulary, &mut problems);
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
        effect_variables: names.variables.list(EffectVariableName),
        attributes: vocabulary.attributes.iter().map(|attribute| attribute.name).collect(),
        facts,
        named,
        content,
        effect_needs,
        ability_needs,
        aliases,
    })
}

impl Linked {
    /// The name of the attribute or the variable with this index.
    pub(crate) fn value_name(&self, index: usize) -> &str {
        variable_place(index)
            .map_or_else(|| self.attributes[index], |place| &self.content.variables.0[place].0)
    }

    /// Compiles a formula that is no part of the content.
    pub(crate) fn formula(&self, vocabulary: &Vocabulary, text: &str) -> Result<Formula, ContentError> {
        let (mut linker, mut formula) =
            (Linker::new(&self.content, vocabulary, self.named.clone()), text.into());
        linker.problems.clear();
        linker.formula(&Site::default(), &mut formula);
        ContentError::unless_harmless(linker.problems).map(|_| formula)
    }

    /// Whether `formula` was compiled for this very content.
    pub(crate) fn has_compiled(&self, formula: &Formula) -> bool {
        formula.named().is_some_and(|named| Arc::ptr_eq(named, &self.named))
    }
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
    /// The variables of the effect that is being visited.
    own_variables: HashSet<Name>,
    /// The trigger of the reaction that was last entered.
    trigger: Trigger,
    facts: FactsRead,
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

impl<'a> Linker<'a> {
    fn new(content: &Content, vocabulary: &'a Vocabulary, named: Arc<Named>) -> Self {
        let mut problems = Vec::new();
        Self {
            names: Names::declared(content, vocabulary, &mut problems),
            graph: Graph::new(content),
            effects: effects::summaries(content),
            has_vital: content.combat.vital.is_some(),
            own_stats: HashSet::new(),
            own_variables: HashSet::new(),
            trigger: Trigger::default(),
            facts: FactsRead::default(),
            wrong_formulas: HashSet::new(),
            expanded: 0,
            cause_reads: Vec::new(),
            items: 0,
            named,
            problems,
        }
    }

    fn error(&mut self, kind: ProblemKind, path: &Path, message: impl Into<alloc::string::String>) {
        self.problems.push(Problem::error(kind, path, message));
    }

    fn warn(&mut self, kind: ProblemKind, path: &Path, message: impl Into<alloc::string::String>) {
        self.problems.push(Problem::warning(kind, path, message));
    }

    fn name(&mut self, site: &Site, kind: NameKind, name: &mut Name) {
        if kind == NameKind::EffectVariable
            && let Some(fault) = self.own_variable_fault(site, name)
        {
            *name = name.as_str().into();
            return self.error(ProblemKind::UnknownName, &site.path, fault);
        }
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
        let in_formulas = [
            Rule::Stats,
            Rule::Given,
            Rule::Formulas,
            Rule::Tables,
            Rule::Rolls,
            Rule::Variables,
            Rule::EffectVariable,
        ]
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
            } else if let Some(fault) = self.variable_clash(site, name) {
                self.error(ProblemKind::BadName, &at(), fault);
            }
            if site.is(Rule::TagKeys) {
                self.name(&site.within(Segment::Entry(name.clone())), NameKind::Tag, name);
                continue;
            }
            let declared = match site {
                _ if site.is(Rule::Effects) => self.names.effects.get(name),
                _ if site.is(Rule::Abilities) => self.names.abilities.get(name),
                _ if site.is(Rule::Stats) => self.names.stats.get(name),
                _ if site.is(Rule::EffectVariable) => self.names.variables.get(name),
                _ => None,
            };
            *name = declared.cloned().unwrap_or_else(|| Name::resolved(name, place as u32, 0));
        }
    }
}

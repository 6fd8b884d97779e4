//! Which definitions apply or launch which: their cycles, and the `given.*` that pass between them.

use alloc::{boxed::Box, format, vec, vec::Vec};

use super::{
    locals::{Locals, Visible},
    names::Names,
};
use crate::{
    content::{
        Content, Effect, Magnitude, Name, NameKind, Path, Problem, ProblemKind, Requirement, Segment, Table,
        part::Rule, walk::Site,
    },
    schema::names::nearest,
};

/// The most `given.*` names that one effect or ability can need.
const MAX_GIVEN: usize = 32;
/// The most names in a printed chain.
const MAX_CHAIN: usize = 12;

type Needs = Vec<Vec<Box<str>>>;

/// The nodes are the effects, then each ability's launch, then each ability's whole cast.
pub(super) struct Graph {
    pub(super) effects: usize,
    pub(super) abilities: usize,
    pub(super) edges: Vec<Edge>,
    /// The `given.*` that nodes read for themselves.
    reads: Vec<(usize, Name)>,
    pub(super) locals: Locals,
}

pub(super) struct Edge {
    /// `None` where there is no caller to give anything.
    pub(super) from: Option<usize>,
    pub(super) to: usize,
    pub(super) site: Site,
    supplies: Vec<Name>,
    locals: Visible,
}

impl Graph {
    pub(super) fn new(content: &Content) -> Self {
        let (effects, abilities) = (content.effects.len(), content.abilities.len());
        let launches = (effects..effects + abilities).map(|launch| Edge {
            from: Some(launch + abilities),
            to: launch,
            site: Site::default(),
            supplies: Vec::new(),
            locals: Visible::default(),
        });
        Self { effects, abilities, edges: launches.collect(), reads: Vec::new(), locals: Locals::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.effects + 2 * self.abilities
    }

    /// The node whose caller supplies `given.*` at `site`.
    pub(super) fn owner(&self, names: &Names<'_>, site: &Site) -> Option<usize> {
        let Some(Segment::Entry(name)) = site.path.get(1) else { return None };
        if site.is_within(Rule::Abilities) {
            let launch = self.effects + names.abilities.get(name)?.index();
            Some(if site.is_within(Rule::InLaunch) { launch } else { launch + self.abilities })
        } else if site.is_within(Rule::Effects) && !site.is_within(Rule::InBoost) {
            Some(names.effects.get(name)?.index())
        } else {
            None
        }
    }

    /// Notes that the formula at `site` reads `given.name`. `None` if nothing can supply it.
    pub(super) fn read(&mut self, names: &Names<'_>, site: &Site, name: &str) -> Option<()> {
        if !self.locals.supply(self.locals.visible, name) {
            self.reads.push((self.owner(names, site)?, name.into()));
        }
        Some(())
    }

    pub(super) fn apply(&mut self, names: &Names<'_>, site: &Site, effect: &Name, given: &Table<Magnitude>) {
        if effect.index() < self.effects {
            let supplies = given.iter().map(|(name, _)| name.clone()).collect();
            let (from, locals) = (self.owner(names, site), self.locals.visible);
            self.edges.push(Edge { from, to: effect.index(), site: site.clone(), supplies, locals });
        }
    }

    /// Notes a name that applies an effect or launches an ability.
    pub(super) fn start(&mut self, names: &Names<'_>, site: &Site, kind: NameKind, name: &Name) {
        let to = match kind {
            NameKind::Effect if name.index() < self.effects => name.index(),
            NameKind::Ability if name.index() < self.abilities => self.effects + name.index(),
            _ => return,
        };
        let (from, locals) = (self.owner(names, site), self.locals.visible);
        self.edges.push(Edge { from, to, site: site.clone(), supplies: Vec::new(), locals });
    }

    /// The table that holds a node, and its name there.
    fn definition<'a>(&self, content: &'a Content, node: usize) -> (&'static str, &'a Name) {
        match node.checked_sub(self.effects) {
            None => ("effects", &content.effects.0[node].0),
            Some(ability) => ("abilities", &content.abilities.0[ability % self.abilities].0),
        }
    }

    /// A depth-first search with its own stack, since a chain may be as long as the content.
    pub(super) fn report_cycles(&self, content: &Content, problems: &mut Vec<Problem>) {
        #[derive(Clone, Copy)]
        enum Mark {
            New,
            OnStack(usize),
            Done,
        }

        let mut outgoing = vec![Vec::new(); self.len()];
        for edge in self.edges.iter().rev() {
            if let Some(from) = edge.from.filter(|&from| is_certain(content, from, edge)) {
                outgoing[from].push(edge);
            }
        }
        let mut marks = vec![Mark::New; self.len()];
        for start in 0..self.len() {
            let mut stack = vec![start];
            while let Some(&node) = stack.last() {
                marks[node] = Mark::OnStack(stack.len() - 1);
                let Some(edge) = outgoing[node].pop() else {
                    marks[node] = Mark::Done;
                    stack.pop();
                    continue;
                };
                match marks[edge.to] {
                    Mark::New => stack.push(edge.to),
                    Mark::OnStack(place) => problems.push(self.cycle(content, &stack[place..], edge)),
                    Mark::Done => {}
                }
            }
        }
    }

    fn cycle(&self, content: &Content, nodes: &[usize], closing: &Edge) -> Problem {
        let name = |node: &usize| self.definition(content, *node).1.as_str();
        let mut chain: Vec<&str> = nodes.iter().take(MAX_CHAIN).map(name).collect();
        chain.extend((nodes.len() > MAX_CHAIN).then_some("…"));
        chain.push(name(&closing.to));
        let message = format!(
            "these set each other off without end: {}; put a `when` or some time between two of them",
            chain.join(" -> ")
        );
        Problem::error(ProblemKind::Cycle, &closing.site.path, message)
    }

    /// Whether a grant follows `edge`. Unlike a cast, it supplies nothing.
    fn is_passive_effect(&self, content: &Content, from: usize, edge: &Edge) -> bool {
        let ability =
            from.checked_sub(self.effects + self.abilities).map(|cast| &content.abilities.0[cast].1);
        edge.to < self.effects && ability.is_some_and(|ability| !ability.is_cast())
    }

    /// What the callers of each effect, and of each ability, must supply.
    pub(super) fn needs(&self, content: &Content, problems: &mut Vec<Problem>) -> (Needs, Needs) {
        let mut callers = vec![Vec::new(); self.len()];
        self.edges.iter().for_each(|edge| callers[edge.to].push(edge));
        let mut needs: Vec<Vec<&Name>> = vec![Vec::new(); self.len()];
        let mut pending: Vec<(usize, &Name)> = self.reads.iter().map(|(node, name)| (*node, name)).collect();
        while let Some((node, name)) = pending.pop() {
            if needs[node].len() > MAX_GIVEN || needs[node].contains(&name) {
                continue;
            }
            needs[node].push(name);
            if needs[node].len() > MAX_GIVEN {
                let (table, name) = self.definition(content, node);
                let path = Path::from_iter([Segment::Key(table), Segment::Entry(name.clone())]);
                let message = format!("this needs more than the limit of {MAX_GIVEN} `given.*` values");
                problems.push(Problem::error(ProblemKind::Limit, &path, message));
                continue;
            }
            let is_supplied =
                |edge: &Edge| edge.supplies.contains(name) || self.locals.supply(edge.locals, name);
            for edge in callers[node].iter().filter(|edge| !is_supplied(edge)) {
                if let Some(from) = edge.from.filter(|&from| !self.is_passive_effect(content, from, edge)) {
                    pending.push((from, name));
                } else {
                    let callee = self.definition(content, node).1;
                    let message = format!("`{callee}` reads `given.{name}`, which no caller can supply here");
                    problems.push(Problem::error(ProblemKind::Missing, &edge.site.path, message));
                }
            }
        }
        self.report_unread(content, &needs, problems);

        let mut sorted = needs.into_iter().map(|names| {
            let mut names: Vec<Box<str>> = names.into_iter().map(|name| name.as_str().into()).collect();
            names.sort_unstable();
            names
        });
        (sorted.by_ref().take(self.effects).collect(), sorted.skip(self.abilities).collect())
    }

    fn report_unread(&self, content: &Content, needs: &[Vec<&Name>], problems: &mut Vec<Problem>) {
        for edge in &self.edges {
            if content.effects.0.get(edge.to).is_some_and(|(_, effect)| effect.behaviour.is_some()) {
                self.locals.supply_all(edge.locals);
            }
        }
        self.locals.report_unread(problems);
        for edge in self.edges.iter().filter(|edge| !edge.supplies.is_empty()) {
            let ((callee, effect), read) = (&content.effects.0[edge.to], &needs[edge.to]);
            for name in edge.supplies.iter().filter(|name| effect.behaviour.is_none() && !read.contains(name))
            {
                let mut message = format!("`{callee}` never reads `given.{name}`");
                if let Some(near) = nearest(name, read.iter().map(|name| name.as_str())) {
                    message += &format!("; did you mean `{near}`?");
                }
                // An aura's site is its record, and an action's is above its variant.
                let variant =
                    (edge.site.path.last() != Some(&Segment::Key("aura"))).then_some(Segment::Key("apply"));
                let within = variant.into_iter().chain([Segment::Key("given"), Segment::Entry(name.clone())]);
                let path = edge.site.path.iter().cloned().chain(within).collect();
                problems.push(Problem::warning(ProblemKind::Unused, &path, message));
            }
        }
    }
}

/// Whether `edge` is followed at once, every time that its start is reached.
fn is_certain(content: &Content, from: usize, edge: &Edge) -> bool {
    edge.site.is(Rule::Immediate)
        && content.effects.0.get(from).is_none_or(|(name, effect)| always_applies(name, effect))
}

fn always_applies(name: &Name, effect: &Effect) -> bool {
    matches!(effect.chance, None | Some(Magnitude::Number(1.0)))
        && effect.requires == Requirement::default()
        && !effect.blocks.picks(name, &effect.tags)
}

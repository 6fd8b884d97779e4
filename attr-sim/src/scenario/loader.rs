//! Turns a scenario's tree, with a variant's changes, into a [`Setup`]. It loads each file once.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use attr_core::{
    AttributeType, Attributes, EffectContext,
    content::{Clock, Content, ContentError},
    files,
    world::{Rules, RulesBuilder},
};

use super::{
    FIGHT_KEYS, QUESTION_KEYS, Sheets,
    actors::{BUILD_KEYS, MAX_ACTORS, SPACE_KEYS, Scope},
    document::Node,
    edit::{self, content_keys},
    reader::{Reader, unknown},
};
use crate::{
    fight, path,
    rows::{Rows, find_row, split_reference},
    setup::{Group, Pools, Setup, Space, Time},
};

/// A path, and the value that a variant or a sweep puts there.
pub(super) type Change = (String, Node);

pub(super) struct Loader<'a, K: AttributeType, C: EffectContext> {
    pub reader: &'a Reader,
    pub root: &'a Node,
    pub folder: &'a Path,
    pub game: &'a RulesBuilder<K, C>,
    pub read_sheet: &'a mut Sheets<'a, K>,
    /// `None` for what has failed, and been reported.
    pub sheets: HashMap<PathBuf, Option<Rc<Rows<K>>>>,
    pub contents: HashMap<Vec<PathBuf>, Option<Rules<K, C>>>,
}

impl<K: AttributeType, C: EffectContext> Loader<'_, K, C> {
    pub(super) fn setup(&mut self, changes: &[Change]) -> Option<Setup<K, C>> {
        let (reader, mut root, mut edits) = (self.reader, self.root.clone(), Vec::new());
        for (path, node) in changes {
            match path::split(path, [""; 0]) {
                ("content", rest) if !rest.is_empty() && !path.starts_with("content[") => {
                    edits.push((rest, node));
                }
                (key, _) if FIGHT_KEYS.contains(&key) => _ = reader.accept(node, root.set(path, node)),
                (key, _) if QUESTION_KEYS.contains(&key) => {
                    reader.error(node, format_args!("`{key}` is the same for every variant"));
                }
                (key, _) if content_keys().contains(&key) => edits.push((path, node)),
                (key, _) => {
                    reader.error(node, unknown("key", key, FIGHT_KEYS.into_iter().chain(content_keys())));
                }
            }
        }
        let timing = Timing::read(reader, &root);
        let rules = self.rules(&root).and_then(|rules| self.edited(rules, &edits));
        let actors = root.get("actors").and_then(|it| reader.table(it)).unwrap_or_default();
        let rows: Vec<_> = actors.iter().map(|(name, node)| self.row(name, node)).collect();
        let (timing, rules) = timing.zip(rules)?;
        let scope = self.scope(&root, &rules, timing.clock);
        let base = self.root.get("actors");
        let groups = actors.iter().zip(rows).map(|((name, node), attributes)| {
            let is_added = base.and_then(|base| base.get(name)).is_none();
            Some(Group { is_added, ..scope.group(name, node, attributes)? })
        });
        let groups: Vec<Option<Group<K>>> = groups.collect();
        let events = root.list("events").iter().filter_map(|node| scope.event(node)).collect();
        let turn_order = root.get("turns").and_then(|turns| scope.formula(turns.get("order")?));
        let groups: Vec<Group<K>> = groups.into_iter().collect::<Option<_>>()?;
        if groups.iter().map(|group| group.count).sum::<u32>() > MAX_ACTORS {
            return reader
                .fail(root.get("actors")?, format_args!("there are more than the limit of {MAX_ACTORS}"));
        }
        let Timing { clock, length, vary, poll, turn_time } = timing;
        let pools = Pools::new(rules.content(), &groups);
        let distance = scope.space.distance.unwrap_or(0.0);
        let setup = Setup {
            rules,
            distance,
            clock,
            length,
            vary,
            poll,
            turn_order,
            turn_time,
            groups,
            events,
            pools,
        };
        for (place, (_, node)) in actors.iter().enumerate() {
            reader.accept(node, fight::rehearse(&setup, place));
        }
        Some(setup)
    }

    pub(super) fn scope<'s>(&self, root: &'s Node, rules: &'s Rules<K, C>, clock: Clock) -> Scope<'s, K, C>
    where
        Self: 's,
    {
        let mut space = Space { distance: None, area_targets: u32::MAX, accuracy: 1.0 };
        if let Some(node) = root.get("space") {
            self.reader.record(node, &SPACE_KEYS);
            space = self.reader.space(node, space);
        }
        let actors = root.get("actors").map(Node::entries).unwrap_or_default();
        let names = actors.iter().map(|(name, _)| name.as_str()).collect();
        Scope { reader: self.reader, rules, clock, space, names }
    }

    fn rules(&mut self, root: &Node) -> Option<Rules<K, C>> {
        let (reader, game) = (self.reader, self.game);
        reader.need(root, "content")?;
        let paths = root.list("content").iter().map(|node| {
            let path = Some(self.folder.join(reader.text(node)?));
            path.filter(|path| path.exists()).or_else(|| reader.fail(node, "there is no such file or folder"))
        });
        let paths: Vec<PathBuf> = paths.collect::<Option<_>>()?;
        let rules = self.contents.entry(paths).or_insert_with_key(|paths| {
            let load = || -> Result<Rules<K, C>, ContentError> {
                let blank = game.build(Content::default())?;
                let files = paths.iter().fold(files::Loader::new(), files::Loader::path);
                game.build(files.load_checked(blank.vocabulary())?)
            };
            let rules = load();
            let problems = rules.as_ref().map_or_else(ContentError::problems, Rules::warnings);
            problems.iter().for_each(|problem| reader.note(problem.clone()));
            rules.ok()
        });
        rules.clone()
    }

    fn edited(&self, rules: Rules<K, C>, edits: &[(&str, &Node)]) -> Option<Rules<K, C>> {
        let Some(&(_, first)) = edits.first() else { return Some(rules) };
        let mut content = rules.content().clone();
        edits
            .iter()
            .for_each(|(path, node)| _ = self.reader.accept(node, edit::set(&mut content, path, node)));
        let report = |error: ContentError| {
            for problem in error.problems().iter().filter(|problem| problem.is_error()) {
                // It is blamed on the edit whose path begins most like its own.
                let place = problem.path().to_string();
                let shared = |path: &str| path.bytes().zip(place.bytes()).take_while(|(a, b)| a == b).count();
                let node = edits.iter().max_by_key(|(path, _)| shared(path)).map_or(first, |(_, node)| node);
                self.reader.error(node, format_args!("{} (at {place})", problem.message()));
            }
        };
        rules.with_content(content).map_err(report).ok()
    }

    /// The rows of the file that `node` names as `file`.
    pub(super) fn sheet(&mut self, node: &Node, file: &str) -> Option<Rc<Rows<K>>> {
        let (reader, read) = (self.reader, &mut *self.read_sheet);
        let sheet = self.sheets.entry(self.folder.join(file)).or_insert_with_key(|path| {
            let rows = read(path).map_err(|error| format!("`{file}` could not be loaded: {error}"));
            let rows = reader.accept(node, rows)?;
            rows.warnings.iter().for_each(|warning| reader.note(warning.clone()));
            Some(Rc::new(rows))
        });
        sheet.clone()
    }

    fn row(&mut self, name: &str, actor: &Node) -> Option<Attributes<K>> {
        let reader = self.reader;
        let base = self.root.get("actors").map(Node::entries).unwrap_or_default();
        if actor.get("row").is_none() && base.iter().all(|(known, _)| known != name) {
            return reader.fail(actor, unknown("actor", name, base.iter().map(|(known, _)| known.as_str())));
        }
        let own_keys = ["row", "team", "count", "arrives", "leaves"];
        reader.record(actor, &[&own_keys[..], &BUILD_KEYS, &SPACE_KEYS].concat())?;
        reader.need(actor, "team");
        let node = reader.need(actor, "row")?;
        let (file, row) = split_reference(reader.text(node)?);
        let rows = self.sheet(node, file)?;
        let place = reader.accept(node, find_row(file, &rows.names, row))?;
        self.attributes(actor, &rows, place)
    }

    pub(super) fn attributes(&self, actor: &Node, rows: &Rows<K>, place: usize) -> Option<Attributes<K>> {
        let made = (rows.make)(place, self.reader.level(actor).map(f64::from));
        let mut attributes = self.reader.accept(actor, made)?;
        self.reader.adjust(actor, &mut attributes);
        Some(attributes)
    }
}

struct Timing {
    clock: Clock,
    length: Time,
    vary: f64,
    poll: Time,
    turn_time: Time,
}

impl Timing {
    fn read(reader: &Reader, root: &Node) -> Option<Self> {
        let mut node = reader.need(root, "length")?;
        let vary = node.get("vary").and_then(|it| reader.number(it, 0.0..=1.0)).unwrap_or(0.0);
        if node.is_table() {
            reader.record(node, &["time", "vary"]);
            node = reader.need(node, "time")?;
        }
        let (length, clock) = reader.span(node, Clock::Seconds)?;
        if length == Time::ZERO {
            reader.error(node, "it must be more than 0");
        }
        let (poll, unused) =
            if clock == Clock::Turns { (Time::TURN, "poll") } else { (Time::of(0.1), "turns") };
        if let Some(node) = root.get(unused) {
            let unit = if clock == Clock::Turns { "turns" } else { "seconds" };
            reader.error(node, format_args!("it has no meaning when `length` is in {unit}"));
        }
        let poll = root.get("poll").and_then(|it| reader.period(it, clock)).unwrap_or(poll);
        let turns = root.get("turns").filter(|node| reader.record(node, &["order", "seconds"]).is_some());
        let turn_time = turns.and_then(|turns| reader.time(turns.get("seconds")?, Clock::Seconds));
        Some(Self { clock, length, vary, poll, turn_time: turn_time.unwrap_or_default() })
    }
}

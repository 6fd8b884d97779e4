//! A scenario file, loaded and checked.

mod actors;
mod document;
mod edit;
mod events;
mod loader;
mod questions;
mod reader;

use std::{collections::HashMap, fmt, path::Path};

use attr_core::{
    AttributeData, AttributeType, Attributes, EffectContext,
    content::{ContentError, Problem},
    world::{Rules, RulesBuilder},
};
use serde::de::DeserializeOwned;

pub(crate) use self::reader::unknown;
use self::{
    document::{Node, Value},
    loader::Loader,
    reader::Reader,
};
use crate::{outcome::Metric, path, rows::Rows, setup::Setup};

/// The keys that a variant can change.
const FIGHT_KEYS: [&str; 7] = ["content", "length", "poll", "turns", "space", "actors", "events"];
const QUESTION_KEYS: [&str; 9] =
    ["title", "runs", "seed", "metric", "variants", "sweep", "weights", "tournament", "expect"];
const MAX_RUNS: u32 = 100_000_000;

type Sheets<'a, K> = dyn FnMut(&Path) -> Result<Rows<K>, String> + 'a;

/// A fight and the questions about it, checked against a game.
pub struct Scenario<K: AttributeType, C: EffectContext = ()> {
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) runs: Runs,
    /// The base comes first. There are none if it has only a tournament.
    pub(crate) cases: Vec<Case<K, C>>,
    pub(crate) focus: Focus,
    pub(crate) tournament: Option<Tournament<K, C>>,
    pub(crate) expectations: Vec<Expectation>,
    /// Its rules and its clock, whatever it asks.
    pub(crate) base: Setup<K, C>,
    warnings: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub(crate) struct Runs {
    pub max: u64,
    /// The error, as a share of the mean, at which to stop sooner.
    pub error: Option<f64>,
}

/// One version of the fight.
pub(crate) struct Case<K: AttributeType, C: EffectContext> {
    pub name: String,
    pub role: Role,
    pub setup: Setup<K, C>,
}

pub(crate) enum Role {
    Base,
    Variant,
    Sweep {
        key: String,
        value: f64,
        variant: Option<String>,
    },
    /// The actor has `points` more of an attribute, each of `point_size`.
    Weight {
        actor: String,
        attribute: &'static str,
        point_size: f64,
        points: f64,
    },
}

impl Role {
    /// Whether its report says where damage came from, and so on.
    pub(crate) fn has_details(&self) -> bool {
        matches!(self, Self::Base | Self::Variant)
    }
}

/// The figure that runs are ranked by, and that charts and weights show.
#[derive(Clone, Default)]
pub(crate) struct Focus {
    pub actor: String,
    pub metric: Metric,
    /// The file named it.
    pub is_chosen: bool,
}

pub(crate) struct Tournament<K: AttributeType, C: EffectContext> {
    /// Its two groups take each pair's names and attributes.
    pub setup: Setup<K, C>,
    pub entrants: Vec<(String, Attributes<K>)>,
}

pub(crate) struct Expectation {
    pub path: String,
    pub range: [f64; 2],
    node: Node,
}

impl<K: AttributeType> Scenario<K> {
    /// Loads a scenario for a game with one kind of actor, no behaviours and no context.
    ///
    /// # Errors
    /// Every mistake in it, and in the content and sheets that it names.
    pub fn load<T>(path: impl AsRef<Path>) -> Result<Self, ContentError>
    where
        T: AttributeData<Attribute = K> + DeserializeOwned + 'static,
    {
        Self::load_with(path, &Rules::builder().actor::<T>(), Rows::load::<T>)
    }
}

impl<K: AttributeType, C: EffectContext> Scenario<K, C> {
    /// Loads a scenario for any game. `sheets` is asked once for each file of actors, and so chooses
    /// its struct; [`Rows::load`] does the rest.
    ///
    /// # Errors
    /// As [`load`](Scenario::load).
    pub fn load_with<E: fmt::Display>(
        path: impl AsRef<Path>,
        game: &RulesBuilder<K, C>,
        mut sheets: impl FnMut(&Path) -> Result<Rows<K>, E>,
    ) -> Result<Self, ContentError> {
        let (path, file) = (path.as_ref(), path.as_ref().to_string_lossy());
        let (root, reader) = (document::parse(&file, &document::read(path)?)?, Reader::new(&file));
        let loader = Loader {
            reader: &reader,
            root: &root,
            folder: path.parent().unwrap_or(Path::new("")),
            game,
            read_sheet: &mut |path| sheets(path).map_err(|error| error.to_string()),
            sheets: HashMap::new(),
            contents: HashMap::new(),
        };
        let scenario = Self::read(loader, path).filter(|_| !reader.has_errors());
        let problems = reader.into_problems();
        match scenario {
            Some(scenario) => Ok(Self { warnings: problems, ..scenario }),
            None => Err(ContentError::in_scenario(problems)),
        }
    }

    fn read(mut loader: Loader<'_, K, C>, path: &Path) -> Option<Self> {
        let (reader, root) = (loader.reader, loader.root);
        reader.record(root, &[&FIGHT_KEYS[..], &QUESTION_KEYS].concat());
        let title = root.get("title").and_then(|it| reader.text(it));
        let title = title.map_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
        let seed = root.get("seed").and_then(|node| match node.value {
            Value::Integer(seed) if seed >= 0 => Some(seed as u64),
            _ => reader.fail(node, "expected a whole number, from 0"),
        });
        let runs = root.get("runs").and_then(|node| read_runs(reader, node));
        let expectations = read_expectations(reader, root);
        let base = loader.setup(&[])?;
        let focus = read_focus(reader, root, &base);
        let tournament = root.get("tournament").and_then(|node| loader.tournament(node, &base));
        let cases =
            if base.groups.is_empty() { Vec::new() } else { loader.cases(base.clone(), &focus.actor) };
        if cases.is_empty() && root.get("tournament").is_none() {
            reader.error(root, "it has no `actors` and no `tournament`");
        }
        for node in ["variants", "sweep", "weights", "events"].iter().filter_map(|key| root.get(key)) {
            if cases.is_empty() {
                reader.error(node, "it has no meaning without `actors`");
            }
        }
        let scenario = Self {
            title: title.into(),
            seed: seed.unwrap_or(0),
            runs: runs.unwrap_or(Runs { max: 1000, error: None }),
            cases,
            focus,
            tournament,
            expectations,
            base,
            warnings: Vec::new(),
        };
        // A case that failed to load would make its paths seem wrong too.
        if !reader.has_errors() {
            scenario.check_expectations().for_each(|(it, message)| reader.error(&it.node, message));
        }
        Some(scenario)
    }

    /// What is doubtful in the content and the sheets, though no mistake.
    #[must_use]
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Scenario<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("title", &self.title).finish_non_exhaustive()
    }
}

/// Whether a file is meant as a scenario, whatever its mistakes: it is TOML, and has a scenario's keys.
#[doc(hidden)]
#[must_use]
pub fn is_scenario(path: &Path) -> bool {
    let has_keys = |text: String| match document::parse("", &text) {
        Ok(root) => {
            let has = |keys: &[&str]| keys.iter().filter(|key| root.get(key).is_some()).count();
            has(&["content", "length", "actors", "tournament", "runs"]) >= 2
        }
        Err(_) => text.lines().any(|line| line.starts_with("[actors.") || line.starts_with("[tournament]")),
    };
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        && document::read(path).is_ok_and(has_keys)
}

fn read_runs(reader: &Reader, node: &Node) -> Option<Runs> {
    if !node.is_table() {
        return Some(Runs { max: reader.whole(node, 1..=MAX_RUNS)?.into(), error: None });
    }
    reader.record(node, &["error", "max"]);
    let max = node.get("max").and_then(|it| reader.whole(it, 1..=MAX_RUNS)).unwrap_or(100_000);
    Some(Runs { max: max.into(), error: Some(reader.number(reader.need(node, "error")?, 0.0..=1.0)?) })
}

/// By default it is the damage rate of the first actor that casts anything.
fn read_focus<K: AttributeType, C: EffectContext>(reader: &Reader, root: &Node, base: &Setup<K, C>) -> Focus {
    let chosen = root.get("metric").and_then(|node| {
        let Some(rest) = reader.text(node)?.strip_prefix("actors.") else {
            return reader.fail(node, "expected an actor's figure, such as `actors.mage.dps`");
        };
        let names = base.groups.iter().map(|group| group.name.as_str());
        let (actor, metric) = path::split(rest, names.clone());
        let word = |text: &str| node.with(Value::Text(text.into()));
        reader.choice(&word(actor), "actor", names)?;
        let metric = Metric::ALL[reader.choice(&word(metric), "figure", Metric::ALL.map(Metric::key))?];
        Some(Focus { actor: actor.into(), metric, is_chosen: true })
    });
    let caster = base.groups.iter().find(|group| !group.priority.is_empty()).or(base.groups.first());
    chosen
        .unwrap_or(Focus { actor: caster.map(|it| it.name.clone()).unwrap_or_default(), ..Focus::default() })
}

fn read_expectations(reader: &Reader, root: &Node) -> Vec<Expectation> {
    let table = root.get("expect").filter(|node| reader.table(node).is_some());
    let read = |(path, node): (String, &Node)| match &node.value {
        Value::List(ends) if ends.len() == 2 => {
            let low = reader.number(&ends[0], f64::NEG_INFINITY..=f64::INFINITY)?;
            let range = [low, reader.number(&ends[1], low..=f64::INFINITY)?];
            Some(Expectation { path, range, node: node.clone() })
        }
        _ => reader.fail(node, "expected a range, such as [60, 65] or [60, inf]"),
    };
    table.map(Node::leaves).unwrap_or_default().into_iter().filter_map(read).collect()
}

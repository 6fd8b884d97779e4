//! The answers to a scenario's questions. Its fields are the JSON's keys.

mod charts;
mod compare;
mod figures;
mod html;
mod text;

use std::{collections::BTreeMap, fmt};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

pub use self::compare::Baseline;
pub(crate) use self::figures::plain;
use crate::{
    estimate::Estimate,
    expect,
    outcome::{Metric, Reason},
    scenario::Focus,
};

/// The most kinds of fault that are listed. The last stands for all the rest.
const MAX_FAULTS: usize = 20;

/// The answers to a scenario's questions. `Display` writes them as short tables.
#[derive(Serialize)]
pub struct Report {
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    pub(crate) fights: u64,
    pub(crate) events: u64,
    /// What times are in, and rates are over.
    pub(crate) unit: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) metric: Option<String>,
    #[serde(skip)]
    pub(crate) focus: Focus,
    pub(crate) notes: Vec<String>,
    pub(crate) faults: Faults,
    pub(crate) expect: Vec<Expected>,
    #[serde(flatten)]
    pub(crate) base: Option<Summary>,
    pub(crate) variants: IndexMap<String, Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sweep: Option<Sweep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) weights: Option<Weights>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<Standings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) notable: Option<Notable>,
    pub(crate) distributions: Distributions,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) comparison: Option<compare::Comparison>,
    #[serde(skip)]
    pub(crate) timeline: Option<Timeline>,
}

/// The figures of one version of the fight.
#[derive(Serialize)]
pub(crate) struct Summary {
    pub duration: Estimate,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
    pub actors: IndexMap<String, ActorReport>,
}

#[derive(Serialize)]
pub(crate) struct ActorReport {
    pub team: u32,
    pub count: u32,
    #[serde(flatten)]
    pub metrics: IndexMap<Metric, Estimate>,
    pub damage: IndexMap<String, SourceReport>,
    pub healing: IndexMap<String, SourceReport>,
    pub uptime: IndexMap<String, Estimate>,
    pub resources: IndexMap<&'static str, ResourceReport>,
    pub priority: Vec<LineReport>,
}

#[derive(Serialize)]
pub(crate) struct SourceReport {
    pub share: Estimate,
    pub amount: Estimate,
    pub hits: Estimate,
    pub misses: Estimate,
}

#[derive(Serialize)]
pub(crate) struct ResourceReport {
    pub gained: Estimate,
    pub spent: Estimate,
    pub wasted: Estimate,
}

#[derive(Serialize)]
pub(crate) struct LineReport {
    pub line: String,
    pub fired: Estimate,
    pub refused: IndexMap<Reason, Estimate>,
}

#[derive(Serialize)]
pub(crate) struct Sweep {
    pub key: String,
    pub points: Vec<SweepPoint>,
}

#[derive(Serialize)]
pub(crate) struct SweepPoint {
    pub value: f64,
    #[serde(flatten)]
    pub base: Summary,
    pub variants: IndexMap<String, Summary>,
}

#[derive(Serialize)]
pub(crate) struct Weights {
    pub actor: String,
    pub attributes: IndexMap<&'static str, Weight>,
}

#[derive(Serialize)]
pub(crate) struct Weight {
    /// What one point adds to the metric.
    #[serde(flatten)]
    pub worth: Estimate,
    /// 1, or 0.01 for a share.
    pub point_size: f64,
    /// How many points were added to measure it.
    pub points: f64,
}

#[derive(Serialize)]
pub(crate) struct Standings {
    /// The best first.
    pub rows: IndexMap<String, Standing>,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    pub win_rate: Estimate,
    pub draw_rate: Estimate,
    pub against: IndexMap<String, Estimate>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Notable {
    pub worst: Run,
    pub median: Run,
    pub best: Run,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Run {
    pub seed: u64,
    /// Its metric.
    pub value: f64,
    pub duration: f64,
}

#[derive(Serialize)]
pub(crate) struct Distributions {
    pub metric: Option<Histogram>,
    pub duration: Option<Histogram>,
}

#[derive(Serialize)]
pub(crate) struct Histogram {
    pub from: f64,
    pub width: f64,
    pub counts: Vec<u32>,
}

#[derive(Serialize)]
pub(crate) struct Expected {
    pub path: String,
    pub mean: f64,
    pub range: [f64; 2],
    #[serde(rename = "met")]
    pub is_met: bool,
}

#[derive(Default, Serialize)]
pub(crate) struct Faults(pub Vec<FaultReport>);

#[derive(Serialize)]
pub(crate) struct FaultReport {
    pub variant: String,
    pub message: String,
    pub fights: u64,
    /// That of the first fight to meet it.
    pub seed: u64,
}

impl Faults {
    pub(crate) fn add(&mut self, variant: &str, message: &str, seed: u64, fights: u64) {
        let is_full = self.0.len() == MAX_FAULTS;
        let message =
            if self.0.len() + 1 == MAX_FAULTS { &format!("{message} (and other faults)") } else { message };
        let known = self.0.iter().position(|it| it.variant == variant && message.starts_with(&it.message));
        match known.or(is_full.then_some(MAX_FAULTS - 1)) {
            Some(place) => self.0[place].fights += fights,
            None => {
                self.0.push(FaultReport { variant: variant.into(), message: message.into(), fights, seed });
            }
        }
    }
}

/// What happened when, in the median run.
#[derive(Default)]
pub(crate) struct Timeline {
    pub duration: f64,
    /// For each pool and actor's place, the times at which it changed and how full it then was.
    pub pools: IndexMap<&'static str, BTreeMap<usize, Vec<[f64; 2]>>>,
    /// For an actor's place and one of its abilities or effects, the start and end of each use.
    pub lanes: IndexMap<(usize, Lane, String), Vec<[f64; 2]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lane {
    Cast,
    Effect,
}

impl Report {
    /// Whether every `expect` was met, and no fight met a fault.
    #[must_use]
    pub fn passed(&self) -> bool {
        self.faults.0.is_empty() && self.expect.iter().all(|expected| expected.is_met)
    }

    /// The figure at a path into the JSON, such as `actors.mage.dps` or
    /// `variants.wand.actors.mage.dps.difference`. It makes the JSON afresh at each call.
    #[must_use]
    pub fn get(&self, path: &str) -> Option<Estimate> {
        Estimate::from_json(expect::find(&self.to_value(), path, "").ok()?.first()?.1)
    }

    /// Every figure, as JSON.
    #[must_use]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of a report is text") + "\n"
    }

    /// One page, which needs no other file and no script.
    #[must_use]
    pub fn to_html(&self) -> String {
        html::page(self).into_string()
    }

    pub(crate) fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("every key of a report is text")
    }

    /// The scenario's metric in one version of the fight.
    pub(crate) fn focus_of<'a>(&self, summary: &'a Summary) -> Option<&'a Estimate> {
        summary.actors.get(&self.focus.actor)?.metrics.get(&self.focus.metric)
    }

    /// The base, and then the variants.
    fn summaries(&self) -> impl Iterator<Item = (&str, &Summary)> + Clone {
        let variants = self.variants.iter().map(|(name, summary)| (name.as_str(), summary));
        self.base.iter().map(|base| ("base", base)).chain(variants)
    }

    /// Says which fights some of the means leave out.
    pub(crate) fn note_odd_fights(&mut self) {
        let mut notes = Vec::new();
        for (name, summary) in self.summaries() {
            let (runs, unfinished) = (summary.duration.runs, &summary.unfinished_rate);
            let count = (unfinished.mean * runs as f64).round() as u64;
            if count > 0 {
                notes.push(format!(
                    "{name}: {count} of {runs} fights were still going at their length. They count as draws, and have no time to kill."
                ));
            }
            let timed = summary.actors.values().next().map_or(runs, |actor| actor.metrics[&Metric::Dps].runs);
            if timed < runs {
                let count = runs - timed;
                notes.push(format!(
                    "{name}: {count} of {runs} fights were over before any time passed, and have no rates. Does an ability lack a cooldown?"
                ));
            }
        }
        self.notes.extend(notes);
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("title", &self.title).field("runs", &self.runs).finish_non_exhaustive()
    }
}

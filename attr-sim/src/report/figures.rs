//! Numbers as people read them, and the tables that the terminal and the page share.

use super::{FaultReport, Notable, Report, Summary};
use crate::{estimate::Estimate, outcome::Metric};

const ABSENT: &str = "–";

/// Text from a file, with nothing in it that a terminal would obey.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A number with about three figures, or with as many as `error` leaves some doubt in.
fn decimals(number: f64, error: f64) -> usize {
    let for_figures =
        |number: f64, figures: f64| (figures - 1.0 - number.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    match (number.abs() > 1e-9, error > 1e-9) {
        (true, true) => for_figures(error, 1.0).max(for_figures(number, 3.0).min(for_figures(error, 2.0))),
        (false, true) => for_figures(error, 1.0),
        (true, false) if (number - number.round()).abs() > 1e-7 * number.abs() => for_figures(number, 3.0),
        _ => 0,
    }
}

pub(super) fn number(number: f64) -> String {
    if number.is_nan() { ABSENT.into() } else { format!("{number:.*}", decimals(number, 0.0)) }
}

/// A mean and its error, each as text.
#[derive(Clone, Default)]
pub(super) struct Cell {
    pub text: String,
    pub error: Option<String>,
    /// For a difference that is clear: whether it is for the better.
    pub is_gain: Option<bool>,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Cell {
    pub(super) fn new(estimate: &Estimate, is_share: bool) -> Self {
        let (scale, unit) = if is_share { (100.0, "%") } else { (1.0, "") };
        let (mean, error) = (estimate.mean * scale, estimate.error * scale);
        // The game's own numbers may be `f32`s, whose last bits are no spread.
        let error = if error < 1e-7 * mean.abs() { 0.0 } else { error };
        let places = decimals(mean, error);
        // No wins in a hundred runs is not the same as none in a million.
        let error = match estimate.interval.filter(|_| error == 0.0) {
            Some([low, high]) => {
                Some(format!("{:.*}", decimals(0.0, (high - low) * scale), (high - low) * scale))
            }
            None => (error > 1e-9).then(|| format!("{error:.places$}")),
        };
        let text = if mean.is_nan() {
            ABSENT.into()
        } else {
            format!("{:.places$}{unit}", if mean.abs() > 1e-9 { mean } else { 0.0 })
        };
        Self { text, error, is_gain: None }
    }

    pub(super) fn difference(difference: &Estimate, metric: Metric) -> Self {
        let cell = Self::new(difference, metric.is_share());
        let sign = if difference.mean > 1e-9 { "+" } else { "" };
        let is_gain = difference.is_clear().then(|| (difference.mean > 0.0) != metric.is_better_low());
        Self { text: format!("{sign}{}", cell.text), is_gain, ..cell }
    }
}

/// Its first column holds names, and the others numbers.
pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(super) fn new<R: Into<Vec<Cell>>>(header: &[&str], rows: impl IntoIterator<Item = R>) -> Self {
        Self {
            header: header.iter().map(|&it| it.into()).collect(),
            rows: rows.into_iter().map(Into::into).collect(),
        }
    }
}

impl Report {
    pub(super) fn label(&self, metric: Metric) -> String {
        if self.unit == "turns" { metric.label().replace("second", "turn") } else { metric.label().into() }
    }

    /// Such as "mage's damage per second".
    pub(super) fn focus_label(&self) -> String {
        format!("{}'s {}", self.focus.actor, self.label(self.focus.metric))
    }

    pub(super) fn focus_cell(&self, summary: &Summary) -> Cell {
        self.focus_of(summary).map_or(ABSENT.into(), |it| Cell::new(it, self.focus.metric.is_share()))
    }

    /// A column for each of `metrics` that is not 0 or absent for everyone.
    pub(super) fn actor_table(&self, summary: &Summary, metrics: &[Metric]) -> Table {
        let is_told = |it: &&Metric| summary.actors.values().any(|actor| actor.metrics[*it].mean > 0.0);
        let metrics: Vec<Metric> = metrics.iter().filter(is_told).copied().collect();
        let rows = summary.actors.iter().map(|(name, actor)| {
            let name = if actor.count == 1 { name.clone() } else { format!("{name} ×{}", actor.count) };
            let cells = metrics.iter().map(|it| Cell::new(&actor.metrics[it], it.is_share()));
            [name.into()].into_iter().chain(cells).collect()
        });
        let header = ["actor".into()].into_iter().chain(metrics.iter().map(|&it| self.label(it)));
        Table { header: header.collect(), rows: rows.collect() }
    }

    pub(super) fn variant_table(&self) -> Option<Table> {
        let metric = self.focus.metric;
        let wins = |summary: &'_ Summary| {
            Some(summary.actors.get(&self.focus.actor)?.metrics[&Metric::WinRate].clone())
        };
        let has_wins = metric != Metric::WinRate
            && self.summaries().any(|(_, it)| wins(it).is_some_and(|it| it.mean > 0.0));
        let rows = self.summaries().map(|(name, summary)| {
            let difference = self.focus_of(summary).and_then(|it| it.difference.as_ref());
            let difference = difference.map_or(Cell::default(), |it| Cell::difference(it, metric));
            let wins = has_wins.then(|| wins(summary).map_or(ABSENT.into(), |it| Cell::new(&it, true)));
            [name.into(), self.focus_cell(summary), difference].into_iter().chain(wins).collect::<Vec<_>>()
        });
        let header = ["variant", &self.label(metric), "difference", "win rate"];
        (!self.variants.is_empty()).then(|| Table::new(&header[..3 + usize::from(has_wins)], rows))
    }

    pub(super) fn sweep_table(&self) -> Option<Table> {
        let sweep = self.sweep.as_ref()?;
        let rows = sweep.points.iter().map(|point| {
            let cells =
                [&point.base].into_iter().chain(point.variants.values()).map(|it| self.focus_cell(it));
            [point.value.to_string().into()].into_iter().chain(cells).collect::<Vec<_>>()
        });
        let header: Vec<&str> = ["value"].into_iter().chain(self.summaries().map(|(name, _)| name)).collect();
        Some(Table::new(&header, rows))
    }

    /// The attributes that make a difference, the most valuable first.
    pub(super) fn ranked_weights(&self) -> Vec<(String, &Estimate)> {
        let weights = self.weights.iter().flat_map(|weights| &weights.attributes);
        let mut ranked: Vec<(String, &Estimate)> = (weights
            .filter(|(_, it)| it.worth.mean != 0.0 || it.worth.error > 0.0))
        .map(|(name, it)| (format!("+1{} {name}", if it.point_size == 1.0 { "" } else { "%" }), &it.worth))
        .collect();
        ranked.sort_by(|a, b| b.1.mean.abs().total_cmp(&a.1.mean.abs()));
        ranked
    }

    pub(super) fn notable_table(&self) -> Option<Table> {
        let Notable { worst, median, best } = self.notable?;
        let rows = [("worst", worst), ("median", median), ("best", best)].map(|(name, run)| {
            [name.into(), number(run.value).into(), number(run.duration).into(), run.seed.to_string().into()]
        });
        Some(Table::new(&["run", &self.label(self.focus.metric), self.unit, "seed"], rows))
    }

    pub(super) fn comparison_table(&self) -> Option<Table> {
        let changes = &self.comparison.as_ref().filter(|it| !it.changes.is_empty())?.changes;
        let rows = changes.iter().map(|change| {
            let (mean, error) = (change.after - change.before, change.error);
            let difference =
                Estimate { mean, error, sd: f64::NAN, runs: 0, interval: None, difference: None };
            let difference = Cell { is_gain: None, ..Cell::difference(&difference, Metric::Dps) };
            [
                change.path.as_str().into(),
                number(change.before).into(),
                number(change.after).into(),
                difference,
            ]
        });
        Some(Table::new(&["figure", "before", "now", "change"], rows))
    }

    /// A sentence for each fault, and for each expectation that was missed.
    pub(super) fn failures(&self) -> Vec<String> {
        let faults = self.faults.0.iter().map(|it| {
            let FaultReport { variant, message, fights, seed } = it;
            format!("{variant}: {fights} fights met a fault, and are left out of the means: {message}. The first has the seed {seed}.")
        });
        let missed = self.expect.iter().filter(|it| !it.is_met).map(|it| {
            let mean = if it.mean.is_nan() {
                "was never measured".into()
            } else {
                format!("is {}", (it.mean * 1e4).round() / 1e4)
            };
            format!("{} {mean}, and is expected from {} to {}.", it.path, it.range[0], it.range[1])
        });
        faults.chain(missed).collect()
    }

    pub(super) fn subtitle(&self) -> String {
        let (runs, fights, seed) = (self.runs, self.fights, self.seed);
        format!("{runs} runs, {fights} fights in all, from the seed {seed}. Each ± is a 95% interval.")
    }
}

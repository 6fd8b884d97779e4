//! A report against an earlier one: did that change break something?

use std::{fs, path::Path};

use attr_core::content::ContentError;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::Report;
use crate::{estimate::Estimate, expect, outcome::Metric, problem};

/// An earlier result, to [compare](Report::compare) a report with.
#[derive(Clone, Debug)]
pub struct Baseline(IndexMap<String, Estimate>);

impl Baseline {
    /// Reads a file of what [`Report::to_json`] gave.
    ///
    /// # Errors
    /// If the file cannot be read, or is no such result.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        let file = path.as_ref().to_string_lossy();
        let json = fs::read_to_string(&path)
            .map_err(|error| problem::in_file(&file, None, format_args!("cannot read it: {error}")))?;
        let earlier: Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| problem::in_file(&file, u32::try_from(error.line()).ok(), error))?;
        let figures = figures(&earlier);
        if figures.is_empty() {
            return Err(problem::in_file(&file, None, "this is not a result that `sim --json` wrote"));
        }
        Ok(Self(figures))
    }
}

#[derive(Serialize)]
pub(crate) struct Comparison {
    /// How many figures both reports have.
    pub figures: usize,
    /// Those that differ by more than chance would explain.
    pub changes: Vec<Change>,
    /// The paths that only this report has, and those that only the earlier one has.
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub path: String,
    pub before: f64,
    pub after: f64,
    /// Half of the 95% interval of the difference.
    pub error: f64,
}

/// The main figures of a report, by their paths.
fn figures(report: &Value) -> IndexMap<String, Estimate> {
    let metrics = Metric::ALL.map(|metric| format!("actors.*.{}", metric.key()));
    let of_a_fight = metrics.iter().map(String::as_str).chain(["duration", "draw_rate"]);
    let paths =
        ["", "variants.*."].iter().flat_map(|start| of_a_fight.clone().map(move |it| format!("{start}{it}")));
    let paths = paths.chain(["weights.attributes.*".into(), "tournament.rows.*.win_rate".into()]);
    let found = paths.flat_map(|path| expect::find(report, &path, "").unwrap_or_default());
    found.filter_map(|(path, value)| Some((path, Estimate::from_json(value)?))).collect()
}

impl Report {
    /// Adds what has changed since an earlier result.
    pub fn compare(&mut self, baseline: &Baseline) {
        let (before, after) = (&baseline.0, figures(&self.to_value()));
        let shared = after.iter().filter_map(|(path, after)| Some((path, before.get(path)?, after)));
        let changes = shared.clone().filter_map(|(path, before, after)| {
            // The runs cannot be paired any more, so this is wider than a variant's error would be.
            let error = before.error.hypot(after.error);
            let noise = error.max(0.0) + 1e-9 * before.mean.abs();
            let differs =
                (after.mean - before.mean).abs() > noise || before.mean.is_nan() != after.mean.is_nan();
            differs.then(|| Change { path: path.clone(), before: before.mean, after: after.mean, error })
        });
        self.comparison = Some(Comparison {
            changes: changes.collect(),
            figures: shared.count(),
            added: after.keys().filter(|path| !before.contains_key(*path)).cloned().collect(),
            removed: before.keys().filter(|path| !after.contains_key(*path)).cloned().collect(),
        });
    }
}

impl Comparison {
    pub(super) fn summary(&self) -> String {
        let (changed, figures) = (self.changes.len(), self.figures);
        let mut text = format!("{changed} of {figures} figures differ by more than chance explains.");
        if !(self.added.is_empty() && self.removed.is_empty()) {
            text += &format!(" {} are new, and {} are gone.", self.added.len(), self.removed.len());
        }
        text
    }
}

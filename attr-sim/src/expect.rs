//! `expect`: ranges that a report's means must lie in.

use attr_core::{AttributeType, EffectContext, content::Name};
use serde_json::Value;

use crate::{
    path,
    report::{Expected, Report},
    scenario::{Expectation, Scenario, unknown},
};

/// Each mean or plain number that `path` leads to, with its own path. `*` stands for every key.
pub(crate) fn find<'a>(
    value: &'a Value,
    path: &str,
    trail: &str,
) -> Result<Vec<(String, &'a Value)>, String> {
    let children: Vec<(String, &Value)> = match value {
        _ if path.is_empty() && (value.is_number() || value.is_null() || value.get("mean").is_some()) => {
            return Ok(vec![(trail.into(), value)]);
        }
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
        }
        _ => return Err(format!("`{trail}` is no figure, and has none within it")),
    };
    let keys = children.iter().map(|(key, _)| key.as_str());
    let (step, rest) = path::split(path, keys.clone());
    let mut chosen = children.iter().filter(|(key, _)| key == step || step == "*").peekable();
    if path.is_empty() {
        return Err(format!(
            "this is no figure; go on to one of: {}",
            keys.take(20).collect::<Vec<_>>().join(", ")
        ));
    } else if chosen.peek().is_none() && step != "*" {
        return Err(unknown("key", step, keys));
    }
    // Under `*` it is enough that some have the rest of the path.
    let found: Vec<_> = chosen.map(|(key, child)| find(child, rest, &path::join(trail, key))).collect();
    match found.iter().all(Result::is_err).then(|| found.first().cloned()).flatten() {
        Some(error) => error,
        None => Ok(found.into_iter().flatten().flatten().collect()),
    }
}

impl<K: AttributeType, C: EffectContext> Scenario<K, C> {
    /// Those whose paths no report of this scenario could have, each with why.
    pub(crate) fn check_expectations(&self) -> impl Iterator<Item = (&Expectation, String)> {
        let blank = (!self.expectations.is_empty()).then(|| {
            let mut totals = self.no_totals();
            for (tally, case) in totals.tallies.iter_mut().zip(&self.cases) {
                let content = case.setup.rules.content();
                let names =
                    content.effects.iter().map(|it| it.0).chain(content.abilities.iter().map(|it| it.0));
                let names: Vec<Name> = names.chain(content.items.iter().map(|it| it.0)).cloned().collect();
                tally.expect_names(&names);
            }
            let tournament = self.tournament.as_ref().map(|it| it.no_standings());
            Report { tournament, ..self.report(totals) }.to_value()
        });
        self.expectations.iter().filter_map(move |expectation| {
            Some((expectation, find(blank.as_ref()?, &expectation.path, "").err()?))
        })
    }

    pub(crate) fn judge_expectations(&self, report: &mut Report) {
        let Some(value) = (!self.expectations.is_empty()).then(|| report.to_value()) else { return };
        // The paths have been checked, so one that is absent names something that never happened.
        let never = Value::from(0);
        for expectation in &self.expectations {
            let found =
                find(&value, &expectation.path, "").unwrap_or(vec![(expectation.path.clone(), &never)]);
            for (path, figure) in found {
                let mean = figure.get("mean").unwrap_or(figure).as_f64().unwrap_or(f64::NAN);
                let [low, high] = expectation.range;
                // A mean that is exactly at an end must not fail by its last bit.
                let slack = 1e-9 * mean.abs();
                let is_met = low - slack <= mean && mean <= high + slack;
                report.expect.push(Expected { path, mean, range: expectation.range, is_met });
            }
        }
    }
}

//! Mistakes in a scenario, which are reported as those in content are.

use std::fmt::Display;

use attr_core::content::{ContentError, Path, Problem, Segment, Severity};

/// An error at a key such as `actors.mage.effects[1]`.
pub(crate) fn at_key(file: &str, line: Option<u32>, key: &str, message: impl Display) -> Problem {
    let path = key.split('.').filter(|_| !key.is_empty()).flat_map(segments).collect();
    Problem::in_scenario(Severity::Error, Some(file), line, path, message.to_string())
}

/// An error that stops a whole file from being read.
pub(crate) fn in_file(file: &str, line: Option<u32>, message: impl Display) -> ContentError {
    ContentError::in_scenario(vec![at_key(file, line, "", message)])
}

/// A sheet's warning, which displays its own file, line, row and column.
pub(crate) fn in_sheet(warning: impl Display) -> Problem {
    Problem::in_scenario(Severity::Warning, None, None, Path::default(), warning.to_string())
}

/// The name and the places of a step such as `effects[1]`.
fn segments(mut step: &str) -> impl Iterator<Item = Segment> {
    let mut places = Vec::new();
    while let Some((name, place)) = step.strip_suffix(']').and_then(|rest| rest.rsplit_once('['))
        && let Ok(place) = place.parse()
    {
        places.push(Segment::Item(place));
        step = name;
    }
    [Segment::Entry(step.into())].into_iter().chain(places.into_iter().rev())
}

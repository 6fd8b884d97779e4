//! Lists of problems and notes as text.

use core::fmt::{self, Display};

/// Writes each item on a line of its own, with no break after the last.
pub(crate) fn write_lines(f: &mut fmt::Formatter<'_>, items: &[impl Display]) -> fmt::Result {
    let mut lines = items.iter().enumerate();
    lines.try_for_each(|(place, item)| write!(f, "{}{item}", if place == 0 { "" } else { "\n" }))
}

//! Tables that a formula looks a number up in.

use super::Magnitude;

record! {
    /// Numbers that a formula reads as `table.name(x)`. The first and last hold beyond the ends.
    pub struct LookupTable {
        /// The results.
        values: list<Magnitude> [Finite, Public],
        /// The `x` of each result, from low to high. Without it they are 1, 2, 3 and so on.
        at: list<Magnitude> [Finite, Public],
        /// Whether results lie on a line between two points. Otherwise each holds until the next.
        interpolate: one<bool>,
    }
}

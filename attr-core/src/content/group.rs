//! Groups of modifiers in which more than the strongest counts.

use super::Magnitude;

record! {
    /// Makes each modifier of a group count by its rank. Bonuses and penalties are ranked apart.
    pub struct RankedGroup {
        /// How much of each amount counts, strongest first. Those beyond the list count for nothing.
        weights: list<Magnitude> [NotNegative, Percentage, Public],
    }
}

//! Tables that a formula looks a number up in.

use super::Magnitude;

const BY_TAGS: &str = "beside `rows`; a table goes by a number or by tags";

record! {
    /// Numbers that a formula reads as `table.name(x)`, or by two sides' tags as `table.name(hit, target)`.
    pub struct LookupTable as table {
        /// The results. The first and last hold beyond the ends.
        values: list<Magnitude> [Finite, Public]; if table.rows.is_empty() => BY_TAGS,
        /// The `x` of each result, from low to high. Without it they are 1, 2, 3 and so on.
        at: list<Magnitude> [Finite, Public]; if table.rows.is_empty() => BY_TAGS,
        /// Whether results lie on a line between two points. Otherwise each holds until the next.
        interpolate: one<bool>; if table.rows.is_empty() => BY_TAGS,
        /// In place of `values`: a row for each tag of the first side. The result is the product of the
        /// numbers whose two tags are both held, or 1 if there are none.
        rows: table<LookupRow> [TagKeys],
    }

    /// The numbers of one tag in a table by tags, such as a type chart.
    pub struct LookupRow {
        /// A number for each tag of the second side.
        against: table<Magnitude> [Finite, Public, TagKeys],
    }
}

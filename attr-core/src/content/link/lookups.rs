//! Checks of look-up tables.

use alloc::format;

use super::Linker;
use crate::content::{LookupTable, Magnitude, ProblemKind, Segment, walk::Site};

impl Linker<'_> {
    pub(super) fn lookup_table(&mut self, site: &Site, table: &LookupTable) {
        let LookupTable { values, at, interpolate: _, rows } = table;
        let path = |key| site.path.join(Segment::Key(key));
        for (name, row) in rows.iter() {
            if let Some((tag, _)) = row.against.iter().find(|(_, cell)| cell.number().is_none()) {
                let within =
                    [Segment::Entry(name.clone()), Segment::Key("against"), Segment::Entry(tag.clone())];
                let at = path("rows").iter().cloned().chain(within).collect();
                self.error(
                    ProblemKind::WrongType,
                    &at,
                    "a table holds only plain numbers, such as 2 or \"50%\"",
                );
            }
        }
        if values.is_empty() && rows.is_empty() {
            self.error(
                ProblemKind::Missing,
                &path("values"),
                "a table needs at least one of `values`, or `rows`",
            );
        } else if !at.is_empty() && at.len() != values.len() {
            let message =
                format!("`at` has {} numbers and `values` has {}; give one for each", at.len(), values.len());
            self.error(ProblemKind::OutOfRange, &path("at"), message);
        }
        for (key, list) in [("values", values), ("at", at)] {
            if let Some(place) = list.iter().position(|item| item.number().is_none()) {
                let message = format!("`{key}` holds only plain numbers, such as 5 or \"30%\"");
                self.error(ProblemKind::WrongType, &path(key).join(Segment::Item(place)), message);
            }
        }
        let is_fall =
            |pair: &[Magnitude]| pair[0].number().zip(pair[1].number()).is_some_and(|(a, b)| b <= a);
        if let Some(place) = at.windows(2).position(is_fall) {
            let message = format!("`at` must rise, but {} follows {}", at[place + 1], at[place]);
            self.error(ProblemKind::OutOfRange, &path("at").join(Segment::Item(place + 1)), message);
        }
    }
}

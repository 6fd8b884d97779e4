//! The named formulas and look-up tables that formulas can use.

use alloc::{boxed::Box, sync::Arc};

use hashbrown::HashMap;

use crate::content::{LookupRow, Name, Table};

/// A content's `formulas` and `tables`.
#[derive(Default)]
pub(in crate::content) struct Named {
    pub(in crate::content) formulas: HashMap<Name, NamedFormula>,
    pub(in crate::content) tables: HashMap<Name, Arc<Points>>,
    /// The `rows` of those tables that have any.
    pub(in crate::content) charts: HashMap<Name, Table<LookupRow>>,
}

pub(in crate::content) enum NamedFormula {
    Number(f64),
    ByLevel(Arc<Points>),
    Text(Box<str>),
}

/// A compiled look-up table.
#[derive(Debug)]
pub(in crate::content) struct Points {
    /// Each `x` and its result, from low to high.
    points: Box<[(f64, f64)]>,
    interpolate: bool,
}

impl Points {
    pub(in crate::content) fn new(at: &[f64], values: &[f64], interpolate: bool) -> Arc<Self> {
        let x = |place: usize| at.get(place).copied().unwrap_or((place + 1) as f64);
        let points = values.iter().enumerate().map(|(place, &value)| (x(place), value)).collect();
        Arc::new(Self { points, interpolate })
    }

    /// NaN gives the first result.
    pub(in crate::content) fn get(&self, x: f64) -> f64 {
        let (below, above) = self.points.split_at(self.points.partition_point(|&(at, _)| at <= x));
        match (below.last(), above.first()) {
            (Some(&(from, low)), Some(&(to, high))) if self.interpolate => {
                low + (high - low) * ((x - from) / (to - from))
            }
            (Some(&(_, value)), _) | (None, Some(&(_, value))) => value,
            (None, None) => 0.0,
        }
    }
}

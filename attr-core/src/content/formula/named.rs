//! The named formulas and look-up tables that formulas can use.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use hashbrown::HashMap;

use crate::content::{Content, LookupTable, Magnitude, Name};

/// A content's `formulas` and `tables`.
#[derive(Default)]
pub(in crate::content) struct Named {
    pub(super) formulas: HashMap<Name, NamedFormula>,
    pub(super) tables: HashMap<Name, Arc<Points>>,
}

pub(super) enum NamedFormula {
    Number(f64),
    ByLevel(Arc<Points>),
    Text(Box<str>),
}

impl Named {
    /// It checks nothing: the linker reports what is wrong with each of them.
    pub(in crate::content) fn of(content: &Content) -> Self {
        let formula = |magnitude: &Magnitude| match magnitude {
            Magnitude::Number(number) => NamedFormula::Number(*number),
            Magnitude::ByLevel(numbers) => NamedFormula::ByLevel(Points::new(&[], numbers, false)),
            Magnitude::Formula(formula) => NamedFormula::Text(formula.text().into()),
        };
        let table = |table: &LookupTable| {
            let numbers = |list: &[Magnitude]| list.iter().filter_map(Magnitude::number).collect::<Vec<_>>();
            Points::new(&numbers(&table.at), &numbers(&table.values), table.interpolate)
        };
        Self {
            formulas: content.formulas.iter().map(|(name, it)| (name.clone(), formula(it))).collect(),
            tables: content.tables.iter().map(|(name, it)| (name.clone(), table(it))).collect(),
        }
    }
}

/// A compiled look-up table.
#[derive(Debug)]
pub(super) struct Points {
    /// Each `x` and its result, from low to high.
    points: Box<[(f64, f64)]>,
    interpolate: bool,
}

impl Points {
    fn new(at: &[f64], values: &[f64], interpolate: bool) -> Arc<Self> {
        let x = |place: usize| at.get(place).copied().unwrap_or((place + 1) as f64);
        let points = values.iter().enumerate().map(|(place, &value)| (x(place), value)).collect();
        Arc::new(Self { points, interpolate })
    }

    /// NaN gives the first result.
    pub(super) fn get(&self, x: f64) -> f64 {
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

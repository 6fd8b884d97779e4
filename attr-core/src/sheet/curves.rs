//! Attributes that grow with a level.

use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use core::{fmt, marker::PhantomData};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::{
    bases::Given,
    binding::key_slot,
    cell::CellValue,
    fault::Fault,
    layout::{Layout, Slot},
    number::Convention,
    problem::{Origin, Place, Problem, Report, SheetError, Stop},
    record::{self, Flaw},
    table::Content,
    warning::Warning,
};
use crate::schema::{AttributeData, AttributeType, Number, data, decimal};

/// One attribute's values at some levels.
#[derive(Debug)]
pub(super) struct Curve {
    pub(super) line: u32,
    /// Levels and values, by rising level. There is at least one.
    pub(super) points: Vec<(f64, f64)>,
}

impl Curve {
    fn at(&self, level: f64) -> f64 {
        let next = self.points.partition_point(|&(at, _)| at <= level);
        let (from, before) = self.points[next.saturating_sub(1)];
        match self.points.get(next) {
            Some(&(to, after)) if next > 0 => {
                let share = (level - from) / (to - from);
                let value =
                    decimal::snap(before * (1.0 - share) + after * share, before.abs().max(after.abs()));
                value.clamp(before.min(after), before.max(after))
            }
            _ => before,
        }
    }
}

pub(super) type BySlot = BTreeMap<Slot, Curve>;

/// Level curves for the attributes of `T`: straight between the file's levels, and flat beyond them.
///
/// A file may hold several groups, in rows named like `Zombie.MaxHealth`. Rows without a group
/// belong to the file itself, and to each group that has no row of its own for that attribute.
///
/// ```
/// use attr_core::{prelude::*, sheet};
///
/// #[derive(AttributeData, serde::Deserialize)]
/// struct Monster {
///     #[attribute(min = 1)]
///     max_health: f32,
/// }
///
/// let curves = sheet::curves_from_bytes::<Monster>("monsters.csv", b"---,1,10,20\nZombie.MaxHealth,50,100,300")?;
/// let zombie = curves.group("Zombie").unwrap().at(15)?;
/// assert_eq!(zombie.max_health(), 200.0);
/// # Ok::<(), sheet::SheetError>(())
/// ```
pub struct Curves<T> {
    origin: Origin,
    group: Option<Arc<str>>,
    own: Arc<BySlot>,
    shared: Arc<BySlot>,
    groups: BTreeMap<Arc<str>, Self>,
    pub(super) warnings: Vec<Problem<Warning>>,
    of: PhantomData<fn() -> T>,
}

impl<T: AttributeData> Curves<T> {
    pub(super) fn new(origin: &Origin, shared: BySlot, groups: BTreeMap<String, BySlot>) -> Self {
        let shared = Arc::new(shared);
        let curves = |group, own| Self {
            origin: origin.clone(),
            group,
            own,
            shared: shared.clone(),
            groups: BTreeMap::new(),
            warnings: Vec::new(),
            of: PhantomData,
        };
        let groups = groups.into_iter().map(|(name, own)| {
            let name = Arc::<str>::from(name);
            (name.clone(), curves(Some(name), Arc::new(own)))
        });
        Self { groups: groups.collect(), ..curves(None, shared.clone()) }
    }

    /// The group with exactly this name.
    #[must_use]
    pub fn group(&self, name: &str) -> Option<&Self> {
        self.groups.get(name)
    }

    /// Every group, in the order of their names.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (&str, &Self)> {
        self.groups.iter().map(|(name, curves)| (&**name, curves))
    }

    /// The base of `attribute` at `level`, rounded as its field is, if it has a curve. A NaN level
    /// counts as the lowest.
    #[must_use]
    pub fn value(
        &self,
        attribute: T::Attribute,
        level: impl Into<f64>,
    ) -> Option<<T::Attribute as AttributeType>::Value> {
        self.base(T::SCHEMA.place(T::SCHEMA.field(attribute)?), level.into()).map(Number::from_f64)
    }

    /// Sets each attribute that has a curve to its base at `level`, clamped as by a setter. The
    /// other fields stay as they are.
    pub fn apply(&self, level: impl Into<f64>, target: &mut T) {
        let level = level.into();
        // In this order a maximum has moved before the value that it limits is set.
        for field in (0..T::FIELDS.len()).map(|rank| T::SCHEMA.by_rank(rank)) {
            if let Some(base) = self.base(T::SCHEMA.place(field), level) {
                let (low, high) = data::limits(target, field);
                data::store(target, field, base.clamp(low, high));
            }
        }
    }

    /// A whole struct at `level`, as if from a row whose key is the group's name, or else the
    /// file's. A field without a curve is blank: it takes its default, and a pool starts full.
    ///
    /// # Errors
    /// If a field has neither a curve nor a default, or is past a moving bound at this level.
    pub fn at(&self, level: impl Into<f64>) -> Result<T, SheetError>
    where
        T: DeserializeOwned,
    {
        let layout = Layout::of::<T>();
        let key = self.group.as_deref().or_else(|| Path::new(&*self.origin.file).file_stem()?.to_str());
        let name = key_slot(&layout, key.into_iter(), |_| false).zip(key);
        let name = name.map(|(slot, key)| (slot, CellValue::new(Content::Text(key), Convention::Unknown)));
        let mut flaws = Vec::new();
        let built = record::build(&layout, &self.given(level.into()), name.as_slice(), &mut flaws);
        let result = Report::collect(&self.origin.file, |report| {
            report.origin = self.origin.clone();
            for flaw in flaws {
                let (slot, fault) = match flaw {
                    Flaw::Missing(slot, name) => (slot, Fault::MissingCurve(name.into())),
                    Flaw::Cell(slot, _, fault) => (Some(slot), fault),
                    Flaw::Row(fault) => (None, fault),
                };
                report.error(self.place(slot), fault);
            }
            built.ok_or(Stop)
        });
        result.map(|(built, _)| built)
    }

    /// What was passed over or assumed in the file. A group has none of its own.
    #[must_use]
    pub fn warnings(&self) -> &[Problem<Warning>] {
        &self.warnings
    }

    /// The levels at which any of these curves has a value, in rising order.
    #[must_use]
    pub fn levels(&self) -> Vec<f64> {
        Self::levels_of((0..T::FIELDS.len()).filter_map(|slot| self.curve(slot)))
    }

    /// As [`levels`](Self::levels), without the rows that a group shares.
    pub(super) fn own_levels(&self) -> Vec<f64> {
        Self::levels_of(self.own.values())
    }

    fn levels_of<'a>(curves: impl Iterator<Item = &'a Curve>) -> Vec<f64> {
        let mut levels: Vec<f64> = curves.flat_map(|curve| &curve.points).map(|point| point.0).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }

    pub(super) fn given(&self, level: f64) -> Vec<Given> {
        (0..T::FIELDS.len()).map(|slot| self.base(slot, level).map_or(Given::Blank, Given::Number)).collect()
    }

    pub(super) fn place(&self, slot: Option<Slot>) -> Place<'_> {
        let line = slot.and_then(|slot| self.curve(slot)).map(|curve| curve.line);
        Place { line, row: self.group.as_deref(), ..Place::default() }
    }

    pub(super) fn curve(&self, slot: Slot) -> Option<&Curve> {
        self.own.get(&slot).or_else(|| self.shared.get(&slot))
    }

    fn base(&self, slot: Slot, level: f64) -> Option<f64> {
        let (field, value) = (&T::FIELDS[slot], self.curve(slot)?.at(level));
        Some(field.clamp_base(field.round(value, value)))
    }
}

// Written out, since a derive would ask the same of `T`.
impl<T> Clone for Curves<T> {
    fn clone(&self) -> Self {
        Self {
            origin: self.origin.clone(),
            group: self.group.clone(),
            own: self.own.clone(),
            shared: self.shared.clone(),
            groups: self.groups.clone(),
            warnings: self.warnings.clone(),
            of: PhantomData,
        }
    }
}

impl<T> fmt::Debug for Curves<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Curves")
            .field("file", &self.origin.file)
            .field("groups", &self.groups.keys())
            .finish_non_exhaustive()
    }
}

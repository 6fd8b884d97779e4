//! Turns one row's attribute cells into bases: fills the blanks, and checks every range.

use alloc::{vec, vec::Vec};

use super::layout::Slot;
use crate::schema::{Array, AttributeType, FieldInfo, Number, RangeError, Schema, Values};

/// What a row says about one attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Given {
    Number(f64),
    Blank,
    /// Something that has already been reported.
    Bad,
}

/// Whether the field's formula makes its base meaningless.
pub(super) fn is_computed<K: AttributeType>(field: &FieldInfo<K>) -> bool {
    field.formula().is_some_and(|formula| !formula.reads_base())
}

/// Whether a blank is an error.
pub(super) fn is_required<K: AttributeType>(field: &FieldInfo<K>) -> bool {
    field.default().is_none() && field.pool().is_none() && !is_computed(field)
}

/// Each field's base, by slot. They mean something only if nothing was bad, required or refused.
///
/// A bound that follows a bad cell is not checked, so that one mistake gives one error.
pub(super) fn settle<K: AttributeType>(
    schema: &Schema<K>,
    given: &[Given],
    mut refuse: impl FnMut(Slot, RangeError),
) -> Vec<f64> {
    let mut bases = vec![0.0; given.len()];
    let mut results = Values::<K>::zeroed();
    let mut unsure = vec![false; given.len()];
    for rank in 0..given.len() {
        let field = schema.by_rank(rank);
        let slot = schema.place(field);
        let follows_unsure = |expression: Option<&crate::schema::Expression<K>>| {
            let inputs = expression.map_or(&[][..], |expression| expression.inputs());
            inputs.iter().filter_map(|&input| schema.field(input)).any(|input| unsure[schema.place(input)])
        };
        let bounds_unsure = follows_unsure(field.moving_min()) || follows_unsure(field.moving_max());
        let formula_unsure = follows_unsure(field.formula());
        let limits = field.limits(results.as_ref());
        let (low, high) = if field.has_moving_bound() && !bounds_unsure { limits } else { field.range() };
        let value = match (given[slot], field.default()) {
            (Given::Number(value), _) => Some(value),
            (Given::Blank, _) if is_computed(field) => Some(field.fallback().clamp(low, high)),
            (Given::Blank, Some(default)) => Some(default),
            (Given::Blank, None) if field.pool().is_some() => Some(high),
            _ => None,
        };
        let value =
            value.filter(|&value| field.check(value, (low, high)).map_err(|e| refuse(slot, e)).is_ok());
        unsure[slot] = value.is_none() || bounds_unsure || formula_unsure;
        bases[slot] = value.unwrap_or(field.fallback());
        let start = field.start(K::Value::from_f64(field.clamp_base(bases[slot])), results.as_ref());
        results.as_mut()[field.index()] =
            K::Value::from_f64(field.round(start, start).clamp(limits.0, limits.1));
    }
    bases
}

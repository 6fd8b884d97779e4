//! What the derives' output calls, so that the logic is typed, tested and compiled once.

pub use serde;

pub use super::field::{Bound, Declared};
pub use super::names::NameIndex;
use super::{AttributeData, AttributeType, Expression, FieldInfo, Number, RangeError, Schema, data};

/// A row of the table.
#[must_use]
pub const fn field<K: AttributeType>(declared: Declared<K>) -> FieldInfo<K> {
    FieldInfo::new(declared)
}

/// A formula or moving bound. `evaluate` takes every current value by attribute index, and the
/// field's own base.
#[must_use]
pub const fn expression<K: AttributeType>(
    text: &'static str,
    inputs: &'static [K],
    reads_base: bool,
    evaluate: fn(&[K::Value], K::Value) -> K::Value,
) -> Expression<K> {
    Expression { text, inputs, reads_base, evaluate }
}

/// For each of the enum's `COUNT` variants, its place in `fields`.
#[must_use]
pub const fn places<K: AttributeType, const COUNT: usize>(fields: &[FieldInfo<K>]) -> [u16; COUNT] {
    let mut places = [u16::MAX; COUNT];
    let mut place = 0;
    while place < fields.len() {
        places[fields[place].index()] = place as u16;
        place += 1;
    }
    places
}

/// The table. `order` lists the places of all fields by rank.
#[must_use]
pub const fn schema<K: AttributeType>(
    name: &'static str,
    aliases: &'static [&'static str],
    fields: &'static [FieldInfo<K>],
    places: &'static [u16],
    order: &'static [u16],
) -> Schema<K> {
    let (mut pool_count, mut plain, mut place) = (0, true, 0);
    while place < fields.len() {
        pool_count += fields[place].pool().is_some() as usize;
        plain &= fields[place].plain;
        place += 1;
    }
    Schema { name, aliases, fields, places, order, pool_count, plain }
}

/// One line of `AttributeData::__bases`.
#[inline(always)]
pub fn put_base<K: AttributeType, N: Number>(field: &FieldInfo<K>, stored: N, out: &mut [K::Value]) {
    out[field.index()] = field.clamp_base(stored).convert();
}

/// The body of `x()`.
#[inline(always)]
pub fn get<T: AttributeData + ?Sized, N: Number>(data: &T, place: usize, stored: N) -> N {
    let field = &T::FIELDS[place];
    let base = field.clamp_base(stored);
    if field.has_moving_bound() { N::from_f64(data::clamp(data, field, base.to_f64())) } else { base }
}

/// What `set_x(value)` stores in place of `stored`.
#[inline(always)]
pub fn set<T: AttributeData + ?Sized, N: Number>(data: &T, place: usize, stored: N, value: N) -> N {
    let is_nan = value.partial_cmp(&value).is_none();
    if is_nan { stored } else { get(data, place, value) }
}

/// What `try_set_x(value)` stores.
///
/// # Errors
/// If `value` is out of range.
#[inline]
pub fn try_set<T: AttributeData + ?Sized, N: Number>(
    data: &T,
    place: usize,
    value: N,
) -> Result<N, RangeError> {
    let field = &T::FIELDS[place];
    field.check(value.to_f64(), data::limits(data, field)).map(|()| value)
}

//! What the derives' output calls, so that the logic is typed, tested and compiled once.

pub use core::primitive::{f64, i128, str, usize};

pub use serde;

pub use super::checks::{check_default, check_division, check_max, check_min, check_precision};
pub use super::field::{Bound, Declared};
pub use super::names::NameIndex;
pub use super::variant_serde::{deserialize_variant, serialize_variant};
pub use super::{
    AttributeData, AttributeType, FieldInfo, PoolPolicy, RangeError, Replicate, Rounding, Schema, Unit,
    UnknownName,
};
use super::{Expression, Number, NumberKind, data, decimal};

/// `K`, given its `COUNT`. If `K` lacks its derive, that constant is an error, and rustc then
/// keeps quiet about every use of this type.
pub type Checked<K, const COUNT: usize> = <[K; COUNT] as IntoIterator>::Item;

/// A field with no keys.
#[must_use]
pub const fn declared<K: AttributeType>(attribute: K, index: usize, kind: NumberKind) -> Declared<K> {
    Declared {
        name: "",
        aliases: &[],
        serde_names: &[],
        attribute,
        index: index as u16,
        kind,
        min: Bound::None,
        max: Bound::None,
        default: None,
        formula: None,
        pool: None,
        pools_before: 0,
        round: None,
        label: "",
        unit: Unit::Plain,
        doc: "",
        replicate: Replicate::All,
        rank: 0,
        dependants: &[],
    }
}

/// Stands in for a variant whose name was refused, in a build that has already failed.
#[must_use]
pub const fn placeholder<K: AttributeType>() -> K {
    K::ALL[0]
}

/// `Number::to_f64` for a constant, where no trait method can be called. It takes the number and
/// its two casts.
#[must_use]
pub const fn constant<N>(_: &N, float: f64, whole: i128) -> f64 {
    if float as i128 != whole {
        // 2^53 + 1 must not pass for 2^53.
        if float > 0.0 { float.next_up() } else { float.next_down() }
    } else if size_of::<N>() == size_of::<f32>() && float as f32 as f64 == float {
        decimal::widen(float as f32)
    } else {
        float
    }
}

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

/// All that generated code does with a field's type. As one trait, it gives one error for a type
/// that is not a number.
#[diagnostic::on_unimplemented(
    message = "an attribute must be a primitive number, and `{Self}` is not",
    label = "not a number",
    note = "remove `#[attribute]` to leave this field alone"
)]
pub trait Stored: Sized {
    /// Which type this is.
    const KIND: NumberKind;

    /// One arm of `AttributeData::__read`.
    fn read(stored: Self) -> f64;

    /// One arm of `AttributeData::__write`.
    fn write(value: f64) -> Self;

    /// One line of `AttributeData::__bases`.
    fn put_base<K: AttributeType>(field: &FieldInfo<K>, stored: Self, out: &mut [K::Value]);

    /// The body of `x()`.
    fn get<T: AttributeData + ?Sized>(data: &T, place: usize, stored: Self) -> Self;

    /// What `set_x(value)` stores in place of `stored`.
    fn set<T: AttributeData + ?Sized>(data: &T, place: usize, stored: Self, value: Self) -> Self;

    /// Whether `try_set_x(value)` stores it.
    ///
    /// # Errors
    /// If `value` is out of range.
    fn check<T: AttributeData + ?Sized>(data: &T, place: usize, value: Self) -> Result<(), RangeError>;
}

#[diagnostic::do_not_recommend]
impl<N: Number> Stored for N {
    const KIND: NumberKind = <N as Number>::KIND;

    #[inline]
    fn read(stored: N) -> f64 {
        stored.to_f64()
    }

    #[inline]
    fn write(value: f64) -> N {
        N::from_f64(value)
    }

    #[inline(always)]
    fn put_base<K: AttributeType>(field: &FieldInfo<K>, stored: N, out: &mut [K::Value]) {
        out[field.index()] = field.clamp_base(stored).convert();
    }

    #[inline(always)]
    fn get<T: AttributeData + ?Sized>(data: &T, place: usize, stored: N) -> N {
        let field = &T::FIELDS[place];
        let base = field.clamp_base(stored);
        if field.has_moving_bound() { N::from_f64(data::clamp(data, field, base.to_f64())) } else { base }
    }

    #[inline(always)]
    fn set<T: AttributeData + ?Sized>(data: &T, place: usize, stored: N, value: N) -> N {
        let is_nan = value.partial_cmp(&value).is_none();
        if is_nan { stored } else { Self::get(data, place, value) }
    }

    #[inline]
    fn check<T: AttributeData + ?Sized>(data: &T, place: usize, value: N) -> Result<(), RangeError> {
        let field = &T::FIELDS[place];
        field.check(value.to_f64(), data::limits(data, field))
    }
}

//! The annotated struct.

use alloc::vec::Vec;

use super::{
    AttributeError, AttributeType, FieldInfo, Number, RangeError, Schema, ValidationError, Values,
    attribute_type::Array,
};

type Value<T> = <<T as AttributeData>::Attribute as AttributeType>::Value;

/// A struct whose annotated fields are the bases of attributes. Derive it; its hidden items may
/// change in any release.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no attribute table",
    note = "add `#[derive(AttributeData)]` to `{Self}`, and `#[attribute]` to its stats"
)]
pub trait AttributeData {
    /// The enum that names the attributes.
    type Attribute: AttributeType;

    /// The attribute fields, in declaration order.
    const FIELDS: &'static [FieldInfo<Self::Attribute>];

    /// The struct's name and fields.
    const SCHEMA: &'static Schema<Self::Attribute>;

    /// The clamped base of `attribute`, if the struct has it.
    fn get(&self, attribute: Self::Attribute) -> Option<Value<Self>> {
        let field = Self::SCHEMA.field(attribute)?;
        let stored = self.__read(Self::SCHEMA.place(field));
        Some(Number::from_f64(clamp(self, field, field.clamp_base(stored))))
    }

    /// Stores `value`, clamped, and rounded if the field is an integer.
    ///
    /// # Errors
    /// If the struct lacks the attribute, or `value` is NaN.
    fn set(&mut self, attribute: Self::Attribute, value: Value<Self>) -> Result<(), AttributeError> {
        let field = Self::SCHEMA.require(attribute)?;
        let value = value.to_f64();
        if value.is_nan() {
            return Err(AttributeError::NotFinite { attribute: attribute.name() });
        }
        let value = clamp(self, field, value);
        store(self, field, value);
        Ok(())
    }

    /// Stores `value` if the field can hold it as it is.
    ///
    /// # Errors
    /// If the struct lacks the attribute, or `value` is out of range.
    fn try_set(&mut self, attribute: Self::Attribute, value: Value<Self>) -> Result<(), AttributeError> {
        let field = Self::SCHEMA.require(attribute)?;
        field.check(value.to_f64(), limits(self, field))?;
        store(self, field, value.to_f64());
        Ok(())
    }

    /// As [`get`](Self::get), for any name that [`Schema::field_named`] accepts.
    ///
    /// # Errors
    /// If no field answers to `name`.
    fn get_named(&self, name: &str) -> Result<Value<Self>, AttributeError> {
        Ok(self.get(Self::SCHEMA.field_named(name)?.attribute()).unwrap_or_default())
    }

    /// As [`set`](Self::set), for any name that [`Schema::field_named`] accepts.
    ///
    /// # Errors
    /// If no field answers to `name`, or `value` is NaN.
    fn set_named(&mut self, name: &str, value: Value<Self>) -> Result<(), AttributeError> {
        self.set(Self::SCHEMA.field_named(name)?.attribute(), value)
    }

    /// Checks the stored numbers, which a struct literal or a plain `Deserialize` may have put
    /// out of range.
    ///
    /// # Errors
    /// Lists every field that is NaN or out of range.
    fn validate(&self) -> Result<(), ValidationError> {
        let results = Self::SCHEMA.results(&bases(self));
        let errors: Vec<RangeError> = (Self::FIELDS.iter().enumerate())
            .filter_map(|(place, field)| {
                let limits =
                    if field.has_moving_bound() { field.limits(results.as_ref()) } else { field.range() };
                field.check(self.__read(place), limits).err()
            })
            .collect();
        if errors.is_empty() { Ok(()) } else { Err(ValidationError(errors)) }
    }

    /// The stored number of `FIELDS[place]`, unclamped, through `Number::to_f64`.
    #[doc(hidden)]
    fn __read(&self, place: usize) -> f64;

    /// Stores into `FIELDS[place]`, unchecked, through `Number::from_f64`.
    #[doc(hidden)]
    fn __write(&mut self, place: usize, value: f64);

    /// Calls `Stored::put_base` for each field.
    #[doc(hidden)]
    fn __bases(&self, out: &mut [Value<Self>]);
}

/// Every base within its constant bounds, by attribute index.
#[inline]
pub(crate) fn bases<T: AttributeData + ?Sized>(data: &T) -> Values<T::Attribute> {
    let mut bases = Values::<T::Attribute>::zeroed();
    data.__bases(bases.as_mut());
    bases
}

/// The range of a field on the struct, where a moving bound is a result without modifiers.
pub(crate) fn limits<T: AttributeData + ?Sized>(data: &T, field: &FieldInfo<T::Attribute>) -> (f64, f64) {
    if field.has_moving_bound() {
        field.limits(T::SCHEMA.results(&bases(data)).as_ref())
    } else {
        field.range()
    }
}

pub(super) fn clamp<T: AttributeData + ?Sized>(data: &T, field: &FieldInfo<T::Attribute>, value: f64) -> f64 {
    let (low, high) = limits(data, field);
    value.clamp(low, high)
}

/// Writes a value that is in range, rounding it for an integer field.
pub(crate) fn store<T: AttributeData + ?Sized>(data: &mut T, field: &FieldInfo<T::Attribute>, value: f64) {
    let value = if field.kind().is_integer() { field.round(value, value) } else { value };
    data.__write(T::SCHEMA.place(field), value);
}

//! One struct's static table.

use super::{
    AttributeError, AttributeType, FieldInfo, Number, UnknownName, Values, attribute_type::Array, names::fold,
};

/// The table of one annotated struct, for code that does not know the struct's type.
#[derive(Debug)]
pub struct Schema<K: AttributeType> {
    pub(super) name: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) fields: &'static [FieldInfo<K>],
    /// For each variant, its place in `fields`, or `u16::MAX`.
    pub(super) places: &'static [u16],
    /// Places in `fields`, by rank.
    pub(super) order: &'static [u16],
    pub(crate) pool_count: usize,
    /// Every result equals its clamped base until there are modifiers.
    pub(crate) plain: bool,
}

impl<K: AttributeType> Schema<K> {
    /// What saves and the wire call the struct.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Other names that old saves may use for the struct.
    #[must_use]
    pub const fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// The attribute fields, in declaration order.
    #[must_use]
    pub const fn fields(&self) -> &'static [FieldInfo<K>] {
        self.fields
    }

    /// The field that holds `attribute`, if the struct has one.
    #[inline]
    #[must_use]
    pub fn field(&self, attribute: K) -> Option<&'static FieldInfo<K>> {
        self.fields.get(usize::from(*self.places.get(attribute.index())?))
    }

    /// Finds a field by its name, its attribute's name or an alias, ignoring case, spaces and
    /// punctuation.
    ///
    /// # Errors
    /// If no field answers to `name`. The error suggests a near miss.
    pub fn field_named(&self, name: &str) -> Result<&'static FieldInfo<K>, UnknownName> {
        let names = |field: &'static FieldInfo<K>| {
            [field.attribute().name(), field.name()].into_iter().chain(field.aliases().iter().copied())
        };
        let by_variant = K::__name_index().find(K::__NAMES, name).and_then(|index| self.field(K::ALL[index]));
        let fields = || self.fields.iter();
        by_variant
            .filter(|field| names(field).any(|known| known == name))
            .or_else(|| fields().find(|field| names(field).any(|known| known == name)))
            .or(by_variant)
            .or_else(|| fields().find(|field| names(field).any(|known| fold(known).eq(fold(name)))))
            .ok_or_else(|| UnknownName::new("attribute", name, fields().flat_map(names)))
    }

    #[inline]
    pub(crate) fn require(&self, attribute: K) -> Result<&'static FieldInfo<K>, AttributeError> {
        self.field(attribute)
            .ok_or_else(|| AttributeError::Missing { attribute: attribute.name(), struct_name: self.name })
    }

    /// Whether both are of one struct. A constant may have several addresses.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let attributes = |schema: &Self| schema.fields.iter().map(FieldInfo::attribute);
        core::ptr::eq(self, other) || (self.name == other.name && attributes(self).eq(attributes(other)))
    }

    /// The place in [`fields`](Self::fields) of one of this table's fields.
    pub(crate) fn place(&self, field: &FieldInfo<K>) -> usize {
        usize::from(self.places[field.index()])
    }

    #[inline]
    pub(crate) fn by_rank(&self, rank: usize) -> &'static FieldInfo<K> {
        &self.fields[usize::from(self.order[rank])]
    }

    /// Every attribute's result without modifiers.
    pub(crate) fn results(&self, bases: &Values<K>) -> Values<K> {
        let mut results = Values::<K>::zeroed();
        for rank in 0..self.fields.len() {
            let field = self.by_rank(rank);
            let start = field.start(bases.as_ref()[field.index()], results.as_ref());
            let (low, high) = field.limits(results.as_ref());
            results.as_mut()[field.index()] = K::Value::from_f64(field.round(start, start).clamp(low, high));
        }
        results
    }
}

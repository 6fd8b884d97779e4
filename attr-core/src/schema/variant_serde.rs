//! Serde for an enum that the derive writes. It goes by name in every format, so that reordering
//! a struct's fields breaks no save.

use core::{fmt, marker::PhantomData};

use serde::{
    Deserializer, Serializer,
    de::{DeserializeSeed, EnumAccess, Error, VariantAccess, Visitor},
};

use super::AttributeType;

/// Writes a variant of the enum called `name`.
///
/// # Errors
/// If the format fails.
pub fn serialize_variant<K: AttributeType, S: Serializer>(
    variant: K,
    name: &'static str,
    to: S,
) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() {
        to.serialize_unit_variant(name, variant.index() as u32, variant.name())
    } else {
        to.serialize_str(variant.name())
    }
}

/// Reads a variant of the enum called `name`.
///
/// # Errors
/// If the format fails, or no variant has the name that it holds.
pub fn deserialize_variant<'de, K: AttributeType, D: Deserializer<'de>>(
    name: &'static str,
    from: D,
) -> Result<K, D::Error> {
    if from.is_human_readable() {
        from.deserialize_enum(name, K::__NAMES, ByName(PhantomData))
    } else {
        from.deserialize_str(ByName(PhantomData))
    }
}

struct ByName<K>(PhantomData<K>);

impl<'de, K: AttributeType> Visitor<'de> for ByName<K> {
    type Value = K;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute's name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<K, E> {
        K::from_name(name).map_err(E::custom)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<K, A::Error> {
        let (variant, content) = access.variant_seed(self)?;
        content.unit_variant().map(|()| variant)
    }
}

impl<'de, K: AttributeType> DeserializeSeed<'de> for ByName<K> {
    type Value = K;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<K, D::Error> {
        from.deserialize_identifier(self)
    }
}

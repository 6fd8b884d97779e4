//! Telling whether bytes, or a save and its rules, are what they were.

use alloc::boxed::Box;

use postcard::ser_flavors::Flavor;
use serde::Serialize;

use crate::{
    AttributeType, EffectContext,
    attributes::Wide,
    world::{actor::state::Actor, binding::Binding},
};

/// 64-bit FNV-1a. Any change to one byte changes it.
struct Digest(u64);

impl Digest {
    const EMPTY: Self = Self(0xCBF2_9CE4_8422_2325);

    fn add(&mut self, byte: u8) {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    }

    fn with(self, value: &(impl Serialize + ?Sized)) -> Option<Self> {
        postcard::serialize_with_flavor(value, self).ok()
    }
}

impl Flavor for Digest {
    type Output = Self;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.add(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Self> {
        Ok(self)
    }
}

/// It is part of the binary format.
pub(super) fn checksum(key: &str, bytes: &[u8]) -> [u8; 8] {
    let mut digest = Digest::EMPTY;
    key.bytes().chain(bytes.iter().copied()).for_each(|byte| digest.add(byte));
    digest.0.to_le_bytes()
}

/// Covers the content, what was saved, and the values that the game's formulas made of it. If a
/// load arrives at the same, it has nothing to work out again. A release may change how it is
/// made, as a mismatch only takes the longer way.
pub(super) fn fingerprint<'a, K: AttributeType, C: EffectContext>(
    rules: &Binding<K, C>,
    body: &impl Serialize,
    actors: impl IntoIterator<Item = &'a Actor<K, C>>,
) -> Option<Wide> {
    let content = rules.digest.get_or_init(|| Box::new(Digest::EMPTY.with(rules.content()).map(|all| all.0)));
    let start = Digest((*content)?).with(body)?;
    let mut values = actors.into_iter().map(|actor| actor.attributes.values().as_ref());
    values.try_fold(start, Digest::with).map(|all| Wide(all.0))
}

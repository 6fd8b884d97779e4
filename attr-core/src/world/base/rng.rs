//! The seeded generator.

/// A `SplitMix64` generator. Its sequence is part of the save format.
///
/// A client's has no state, so every draw gives `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rng(pub Option<u64>);

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

impl Rng {
    pub(crate) const UNKNOWN: Self = Self(None);

    /// Whether it can draw, which is how a server's world is told from a client's.
    #[inline]
    pub(crate) fn is_authority(self) -> bool {
        self.0.is_some()
    }

    #[inline]
    fn next(&mut self) -> Option<u64> {
        let state = self.0.as_mut()?;
        *state = state.wrapping_add(STEP);
        let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Some(mixed ^ (mixed >> 31))
    }

    /// A number from 0 up to 1, but never 1.
    #[inline]
    pub(crate) fn roll(&mut self) -> Option<f64> {
        Some((self.next()? >> 11) as f64 / (1_u64 << 53) as f64)
    }

    /// A certain or impossible chance rolls nothing.
    #[inline]
    pub(crate) fn passes(&mut self, chance: f64) -> Option<bool> {
        Some(chance >= 1.0 || (chance > 0.0 && self.roll()? < chance))
    }

    /// Seeds another generator.
    pub(crate) fn spawn(&mut self) -> Self {
        Self(self.next())
    }

    /// A generator that is the same whenever it is asked for by `key`.
    #[inline]
    pub(crate) fn fork(self, key: u64) -> Self {
        Self(self.0.map(|state| state.wrapping_add(key.wrapping_mul(STEP)))).spawn()
    }
}

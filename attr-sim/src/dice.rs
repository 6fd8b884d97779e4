//! The simulator's own chances, such as who acts first and whether a shot lands.
//!
//! A roll is a hash of the run's seed and of what it decides, so no roll shifts another. A seed must
//! replay in every build, which rules out the standard library's hasher.

/// One step of `SplitMix64`, from the two numbers combined.
#[inline]
pub(crate) fn mix(key: u64, number: u64) -> u64 {
    let state = key.wrapping_add(number.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    state ^ (state >> 31)
}

#[inline]
pub(crate) fn mix_name(key: u64, name: &str) -> u64 {
    name.bytes().fold(mix(key, 0), |key, byte| mix(key, byte.into()))
}

/// A number from 0 up to 1.
#[inline]
pub(crate) fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

/// The seed of one run. It has 52 bits, so that any reader of JSON keeps it whole.
pub(crate) fn run_seed(seed: u64, run: u64) -> u64 {
    mix(mix(seed, 0), run) >> 12
}

//! The seeded generator.

use alloc::{boxed::Box, collections::BTreeMap};
use core::mem;

use super::ids::ActorId;

/// A `SplitMix64` generator. Its sequence is part of the save format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Rng {
    /// A client's, whose every draw gives `None`.
    Unknown,
    /// One sequence for every draw.
    Single(u64),
    Streams(Box<Streams>),
    /// A tooltip's. Every draw is this one, and only a certain chance passes.
    Fixed(u64),
}

/// One sequence for each pair of a source of chance and the actor that rolls it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Streams {
    pub seed: u64,
    /// The stream that the next draw comes from.
    pub selected: u64,
    /// How many numbers each stream has given.
    pub draws: BTreeMap<u64, u64>,
}

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
fn mix(state: u64) -> u64 {
    let mixed = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

impl Streams {
    #[inline(never)]
    fn next(&mut self) -> u64 {
        let draws = self.draws.entry(self.selected).or_default();
        *draws = draws.wrapping_add(1);
        let start = mix(mix(self.seed.wrapping_add(STEP)) ^ mix(self.selected));
        mix(start.wrapping_add(draws.wrapping_mul(STEP)))
    }
}

impl Rng {
    pub(crate) const UNKNOWN: Self = Self::Unknown;
    /// The key of the draws that the game's code makes.
    pub(crate) const GAME: u32 = 0;

    #[inline]
    pub(crate) fn new(state: Option<u64>) -> Self {
        state.map_or(Self::Unknown, Self::Single)
    }

    /// `draw` is from 0 up to 1.
    pub(crate) fn fixed(draw: f64) -> Self {
        Self::Fixed((draw * u64::MAX as f64) as u64)
    }

    /// The state of a single sequence, or the seed of streams.
    #[inline]
    pub(crate) fn state(&self) -> Option<u64> {
        match self {
            Self::Unknown => None,
            Self::Single(state) | Self::Fixed(state) => Some(*state),
            Self::Streams(streams) => Some(streams.seed),
        }
    }

    /// Whether it can draw, which is how a server's world is told from a client's.
    #[inline]
    pub(crate) fn is_authority(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    /// Moves it out, for a step that must also borrow its owner. Put it back on every path.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        mem::replace(self, Self::Unknown)
    }

    /// If it has streams and there is a key, the next draws come from the stream of that key and actor.
    #[inline]
    pub(crate) fn select(&mut self, key: impl FnOnce() -> Option<u32>, actor: Option<ActorId>) {
        if let Self::Streams(streams) = self
            && let Some(key) = key()
        {
            // Actors that reuse a place share its streams, which bounds their number.
            streams.selected = u64::from(key) << 32 | u64::from(actor.map_or(u32::MAX, |actor| actor.index));
        }
    }

    #[inline]
    fn next(&mut self) -> Option<u64> {
        match self {
            Self::Unknown => None,
            Self::Single(state) => {
                *state = state.wrapping_add(STEP);
                Some(mix(*state))
            }
            Self::Streams(streams) => Some(streams.next()),
            Self::Fixed(draw) => Some(*draw),
        }
    }

    /// A number from 0 up to 1, but never 1.
    #[inline]
    pub(crate) fn roll(&mut self) -> Option<f64> {
        Some((self.next()? >> 11) as f64 / (1_u64 << 53) as f64)
    }

    /// A certain or impossible chance rolls nothing.
    #[inline]
    pub(crate) fn passes(&mut self, chance: f64) -> Option<bool> {
        Some(chance >= 1.0 || (chance > 0.0 && !matches!(self, Self::Fixed(_)) && self.roll()? < chance))
    }

    /// Seeds another generator, from `source`'s stream for whatever has this name.
    pub(crate) fn spawn(&mut self, name: &str, source: Option<ActorId>) -> Self {
        self.select(|| Some(crate::content::stream_key(name).get()), source);
        if let Self::Fixed(_) = self { self.clone() } else { Self::new(self.next()) }
    }

    /// A generator that is the same whenever it is asked for by `key`.
    #[inline]
    pub(crate) fn fork(&self, key: u64) -> Self {
        if let Self::Fixed(_) = self {
            return self.clone();
        }
        Self::new(self.state().map(|state| mix(state.wrapping_add(key.wrapping_add(1).wrapping_mul(STEP)))))
    }
}

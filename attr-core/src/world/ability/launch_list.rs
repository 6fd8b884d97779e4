//! The projectiles, rays, areas and dashes in progress.

use alloc::{boxed::Box, vec::Vec};

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    AttributeType,
    content::Clock,
    world::base::{
        AbilityIndex, ActorId, Cached, Deadline, Deadlines, Due, EffectIndex, LaunchId, Length, Serial,
        Shape, SharedCause,
    },
};

/// A boost that was on the caster as it launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LaunchBoost {
    pub effect: EffectIndex,
    /// Its place in the effect's `boosts`.
    pub place: u32,
    pub stacks: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Launch<K: AttributeType, C> {
    pub serial: Serial,
    pub def: AbilityIndex,
    pub caster: ActorId,
    pub cause: SharedCause<K, C>,
    pub shape: Shape,
    /// A later shot of a burst is unknown to the game until this.
    pub starts: Option<Deadline>,
    pub ends: Deadline,
    /// It ends when this many more actors are hit.
    pub hits_left: Option<u32>,
    pub rehit: Option<Length>,
    pub struck: Struck,
    pub boosts: SmallVec<[LaunchBoost; 2]>,
}

impl<K: AttributeType, C> Launch<K, C> {
    pub(crate) fn is_dash(&self) -> bool {
        matches!(self.shape, Shape::Dash { .. })
    }

    /// Whether its caster keeps a list of it: a dash, or one that counts the caster's turns.
    pub(crate) fn is_tied_to_caster(&self) -> bool {
        self.is_dash() || self.ends.clock == Clock::Turns
    }

    pub(crate) fn deadlines(&self, show: &mut Deadlines<'_>) {
        show(self.starts, self.serial, Due::LaunchStart);
        show(Some(self.ends), self.serial, Due::LaunchEnd);
    }
}

/// Those that a launch has hit, in order, each with when it can again, if ever.
///
/// A new actor takes over the entry of a despawned one in its place, so the list cannot outgrow the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Struck {
    hits: SmallVec<[(ActorId, Option<Deadline>); 2]>,
    /// Once there are many: from an actor's index to its place in `hits`.
    places: Cached<Option<Box<HashMap<u32, usize>>>>,
}

impl Struck {
    fn place(&self, index: u32) -> Option<usize> {
        match &*self.places {
            Some(places) => places.get(&index).copied(),
            None => self.hits.iter().position(|(struck, _)| struck.index == index),
        }
    }

    /// If `actor` has been hit, when it can be again.
    pub(crate) fn get(&self, actor: ActorId) -> Option<Option<Deadline>> {
        let (struck, again) = self.hits[self.place(actor.index)?];
        (struck == actor).then_some(again)
    }

    pub(crate) fn note(&mut self, actor: ActorId, again: Option<Deadline>) {
        if let Some(place) = self.place(actor.index) {
            self.hits[place] = (actor, again);
            return;
        }
        self.hits.push((actor, again));
        match &mut *self.places {
            Some(places) => _ = places.insert(actor.index, self.hits.len() - 1),
            None if self.hits.len() > 32 => {
                *self.places =
                    Some(Box::new(self.hits.iter().map(|(struck, _)| struck.index).zip(0..).collect()));
            }
            None => {}
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ActorId, Option<Deadline>)> {
        self.hits.iter().copied()
    }
}

impl FromIterator<(ActorId, Option<Deadline>)> for Struck {
    fn from_iter<I: IntoIterator<Item = (ActorId, Option<Deadline>)>>(hits: I) -> Self {
        let mut struck = Self::default();
        hits.into_iter().for_each(|(actor, again)| struck.note(actor, again));
        struck
    }
}

/// Oldest first, which is by serial. One that ends leaves a gap, until half are gaps.
#[derive(Clone, Debug)]
pub(crate) struct Launches<K: AttributeType, C> {
    serials: Vec<Serial>,
    launches: Vec<Option<Launch<K, C>>>,
    len: usize,
}

impl<K: AttributeType, C> Default for Launches<K, C> {
    fn default() -> Self {
        Self { serials: Vec::new(), launches: Vec::new(), len: 0 }
    }
}

impl<K: AttributeType, C: PartialEq> PartialEq for Launches<K, C> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: AttributeType, C> Launches<K, C> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Launch<K, C>> + Clone {
        self.launches.iter().flatten()
    }

    #[inline]
    pub(crate) fn get(&self, id: LaunchId) -> Option<&Launch<K, C>> {
        self.launches[self.serials.binary_search(&id.0).ok()?].as_ref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: LaunchId) -> Option<&mut Launch<K, C>> {
        self.launches[self.serials.binary_search(&id.0).ok()?].as_mut()
    }

    /// Adds one that is newer than the others.
    #[inline]
    pub(crate) fn push(&mut self, launch: Launch<K, C>) {
        self.len += 1;
        self.serials.push(launch.serial);
        self.launches.push(Some(launch));
    }

    pub(crate) fn remove(&mut self, id: LaunchId) -> Option<Launch<K, C>> {
        let launch = self.launches[self.serials.binary_search(&id.0).ok()?].take()?;
        self.len -= 1;
        if self.launches.len() > 2 * self.len {
            self.launches.retain(Option::is_some);
            self.serials.clear();
            self.serials.extend(self.launches.iter().flatten().map(|launch| launch.serial));
        }
        Some(launch)
    }

    #[cfg(feature = "net")]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.serials.clear();
        self.launches.clear();
    }
}

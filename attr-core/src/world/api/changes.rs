//! Finding what changed without looking at every actor.

use alloc::{
    sync::{Arc, Weak},
    vec::Vec,
};

use super::world::World;
use crate::{
    AttributeType, EffectContext,
    world::base::{ActorId, Journal, LaunchId},
};

/// Tells an engine's adapter which actors and launches to look at again, so that keeping entities in
/// step costs what changed. It works whichever events are turned off or drained.
///
/// A world serves one reader at a time. With two, each is always told to look at everything.
#[derive(Debug, Default)]
pub struct ChangeReader {
    token: Arc<()>,
}

/// What [`World::take_changes`] has found. Ids may repeat, and may be stale.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Anything may have changed, whatever the lists hold: the reader is new to this world, as after a
    /// rollback, or the content was reloaded, or there were too many changes to list.
    pub everything: bool,
    /// The actors that were spawned or despawned, or of which anything may have changed.
    pub actors: Vec<ActorId>,
    /// The launches that started or ended.
    pub launches: Vec<LaunchId>,
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Adds to `changes` what has changed since `reader` last asked, and returns whether anything has.
    /// The passing of time is no change.
    pub fn take_changes(&mut self, reader: &mut ChangeReader, changes: &mut Changes) -> bool {
        let journal = &mut *self.state.actors.journal;
        if journal.reader.as_ref().map(Weak::as_ptr) != Some(Arc::as_ptr(&reader.token)) {
            // With a new token, a world that is swapped out and back in also counts as new.
            *reader = ChangeReader::default();
            *journal = Journal { reader: Some(Arc::downgrade(&reader.token)), ..Journal::default() };
            changes.everything = true;
            return true;
        }
        let has_changed = !(journal.actors.is_empty() && journal.launches.is_empty());
        journal.actors.iter().for_each(|actor| journal.listed[actor.index as usize] = 0);
        changes.actors.append(&mut journal.actors);
        changes.launches.append(&mut journal.launches);
        has_changed
    }

    /// Whether a `net::Server` that still exists has advanced this world. The clock is then that
    /// server's, and an engine's adapter should not advance it as well.
    #[must_use]
    pub fn is_served(&self) -> bool {
        self.tap.clock_owner.strong_count() > 0
    }
}

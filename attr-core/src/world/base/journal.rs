//! Which actors and launches have changed, for an engine that keeps copies of them.

use alloc::{sync::Weak, vec::Vec};

use super::ids::{ActorId, LaunchId};

/// Past this many entries beyond two for each actor, the reader might as well look at everything.
const SLACK: usize = 1 << 16;

/// It records nothing until it has a reader, and stops again if that falls far behind.
#[derive(Debug, Default)]
pub(crate) struct Journal {
    /// The token of the `ChangeReader` that it is kept for.
    pub reader: Option<Weak<()>>,
    pub actors: Vec<ActorId>,
    pub launches: Vec<LaunchId>,
    /// By place: the generation that is in `actors`, or 0.
    pub listed: Vec<u32>,
}

/// A reader follows one world, and not its clones.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Journal {
    #[inline]
    pub(crate) fn note_actor(&mut self, id: ActorId) {
        if self.reader.is_some() {
            self.list_actor(id);
        }
    }

    #[inline(never)]
    fn list_actor(&mut self, id: ActorId) {
        let place = id.index as usize;
        if place >= self.listed.len() {
            self.listed.resize(place + 1, 0);
        }
        if core::mem::replace(&mut self.listed[place], id.generation.get()) != id.generation.get() {
            self.actors.push(id);
            self.limit();
        }
    }

    #[inline]
    pub(crate) fn note_launch(&mut self, id: LaunchId) {
        if self.reader.is_some() {
            self.launches.push(id);
            self.limit();
        }
    }

    fn limit(&mut self) {
        if self.actors.len() + self.launches.len() > 2 * self.listed.len() + SLACK {
            *self = Self::default();
        }
    }
}

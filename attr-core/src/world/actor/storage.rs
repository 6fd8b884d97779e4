//! Actors by generational id.

use alloc::{collections::VecDeque, vec::Vec};
use core::{mem, num::NonZeroU32};

use super::state::Actor;
#[cfg(feature = "net")]
use crate::world::base::PlaceSet;
use crate::{
    AttributeType,
    schema::{Array, Values},
    world::base::{ActorId, Cached, Journal},
};

/// So few actors stay in the cache.
const ALWAYS_CACHED: usize = 1024;

/// An actor's values as the game was last told them. They are packed apart from the rest of the
/// actor, so that reading every actor's speed touches little memory.
#[derive(Clone, Copy, Debug)]
struct Published<K: AttributeType> {
    /// 0 if the place is vacant.
    generation: u32,
    values: Values<K>,
}

/// The generation comes first, to share a cache line with the fields that are used most.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
struct Place<K: AttributeType, C> {
    generation: NonZeroU32,
    actor: Actor<K, C>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Actors<K: AttributeType, C> {
    places: Vec<Option<Place<K, C>>>,
    published: Cached<Vec<Published<K>>>,
    /// The ids that vacant places will give, the next one last.
    pub free: Vec<ActorId>,
    len: usize,
    pub journal: Cached<Journal>,
    /// Where an actor has come, gone or been touched since a server last looked.
    #[cfg(feature = "net")]
    pub unsent: Cached<PlaceSet>,
}

impl<K: AttributeType, C> Default for Actors<K, C> {
    fn default() -> Self {
        Self {
            places: Vec::new(),
            published: Cached(Vec::new()),
            free: Vec::new(),
            len: 0,
            journal: Cached::default(),
            #[cfg(feature = "net")]
            unsent: Cached::default(),
        }
    }
}

impl<K: AttributeType, C> Actors<K, C> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The number of places, vacant or not.
    #[inline]
    pub(crate) fn places(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub(crate) fn get(&self, id: ActorId) -> Option<&Actor<K, C>> {
        let Place { generation, actor } = self.places.get(id.index as usize)?.as_ref()?;
        (*generation == id.generation).then_some(actor)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor<K, C>> {
        let Place { generation, actor } = self.places.get_mut(id.index as usize)?.as_mut()?;
        (*generation == id.generation).then_some(actor)
    }

    /// An actor to change. It joins `touched`, unless it waits there already.
    #[inline]
    pub(crate) fn touch(&mut self, id: ActorId, touched: &mut VecDeque<ActorId>) -> Option<&mut Actor<K, C>> {
        let place = self.places.get_mut(id.index as usize)?.as_mut();
        let actor = &mut place.filter(|place| place.generation == id.generation)?.actor;
        if !mem::replace(&mut actor.cache.is_touched, true) {
            touched.push_back(id);
            #[cfg(feature = "net")]
            self.unsent.insert(id.index);
        }
        Some(actor)
    }

    /// The id of the actor in a place.
    #[cfg(feature = "net")]
    #[inline]
    pub(crate) fn id_at(&self, index: u32) -> Option<ActorId> {
        Some(ActorId { index, generation: self.places.get(index as usize)?.as_ref()?.generation })
    }

    fn note_come_or_gone(&mut self, id: ActorId) {
        self.journal.note_actor(id);
        #[cfg(feature = "net")]
        self.unsent.insert(id.index);
    }

    #[inline]
    pub(crate) fn published(&self, id: ActorId) -> Option<&Values<K>> {
        let published = self.published.get(id.index as usize)?;
        (published.generation == id.generation.get()).then_some(&published.values)
    }

    /// Publishes one value of an actor that is there. If it differs, it returns the old and the new.
    #[inline]
    pub(crate) fn publish(&mut self, id: ActorId, attribute: K) -> Option<(K::Value, K::Value)> {
        let Place { actor, .. } = self.places.get(id.index as usize)?.as_ref()?;
        let to = actor.attributes.get(attribute);
        let from = mem::replace(
            &mut self.published.get_mut(id.index as usize)?.values.as_mut()[attribute.index()],
            to,
        );
        (from != to).then_some((from, to))
    }

    /// Starts to bring these actors into the cache. An operation meets its misses one after
    /// another; asked for together, they overlap.
    pub(crate) fn warm(&self, ids: impl Iterator<Item = ActorId> + Clone) {
        if self.len <= ALWAYS_CACHED {
            return;
        }
        let place = |id: ActorId| self.places.get(id.index as usize)?.as_ref().map(|place| &place.actor);
        let published = |id: ActorId| self.published.get(id.index as usize);
        let fields = ids.clone().fold(0, |sum: u64, id| {
            let values = published(id).map_or(0, |published| {
                let last = published.values.as_ref().last();
                u64::from(published.generation) + u64::from(last == Some(&K::Value::default()))
            });
            sum ^ values ^ place(id).map_or(0, Actor::probe_fields)
        });
        core::hint::black_box(ids.filter_map(place).fold(fields, |sum, actor| sum ^ actor.probe_lists()));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ActorId, &Actor<K, C>)> + Clone {
        (0..).zip(&self.places).filter_map(|(index, place)| {
            place
                .as_ref()
                .map(|Place { generation, actor }| (ActorId { index, generation: *generation }, actor))
        })
    }

    /// What [`reserve`](Self::reserve) would give.
    pub(crate) fn next_id(&self) -> Option<ActorId> {
        let fresh = u32::try_from(self.places.len()).ok();
        self.free.last().copied().or(fresh.map(|index| ActorId { index, generation: NonZeroU32::MIN }))
    }

    /// The id for the next actor to be [`put`](Self::put) under.
    pub(crate) fn reserve(&mut self) -> Option<ActorId> {
        self.next_id().inspect(|_| _ = self.free.pop())
    }

    /// Makes vacant places until there are `places`.
    pub(crate) fn grow_to(&mut self, places: usize) {
        if places > self.places.len() {
            self.places.resize_with(places, || None);
            self.published.resize(places, Published { generation: 0, values: Array::zeroed() });
        }
    }

    /// Replaces whatever is in the place of `id`, with its values published.
    pub(crate) fn put(&mut self, id: ActorId, actor: Actor<K, C>) {
        let index = id.index as usize;
        self.grow_to(index + 1);
        self.note_come_or_gone(id);
        self.published[index] =
            Published { generation: id.generation.get(), values: *actor.attributes.values() };
        self.len +=
            usize::from(self.places[index].replace(Place { generation: id.generation, actor }).is_none());
    }

    /// Vacates a place. One whose generations have run out is never used again.
    pub(crate) fn remove(&mut self, id: ActorId) -> Option<Actor<K, C>> {
        self.get(id)?;
        self.len -= 1;
        self.note_come_or_gone(id);
        self.published[id.index as usize].generation = 0;
        self.free.extend(id.generation.checked_add(1).map(|generation| ActorId { generation, ..id }));
        self.places[id.index as usize].take().map(|place| place.actor)
    }
}

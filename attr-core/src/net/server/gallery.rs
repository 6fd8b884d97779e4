//! Each actor's images, drawn and compared once a tick however many clients see it.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;

use super::ClientId;
use crate::{
    AttributeType, EffectContext,
    net::{
        image::Image,
        portrait::draw,
        secrets::{Audience, Shelf},
    },
    world::{ActorId, World},
};

/// All that the server writes from.
pub(super) struct Scene<'a, K: AttributeType, C: EffectContext> {
    pub world: &'a World<K, C>,
    pub shelf: &'a Shelf<K>,
    pub owners: &'a BTreeMap<ActorId, ClientId>,
}

impl<'a, K: AttributeType, C: EffectContext> Scene<'a, K, C> {
    #[inline]
    pub(super) fn audience(&self, actor: ActorId, owner: Option<ClientId>) -> Audience<'a, K> {
        let schema = self.world.state.actors.get(actor).map(|actor| actor.attributes.schema());
        Audience { shelf: self.shelf, owners: self.owners, owner, schema }
    }
}

/// What each client's update looks up of an actor, packed apart from its images.
#[derive(Clone, Default)]
struct Label {
    /// 0 if the place is vacant.
    generation: u32,
    revision: u64,
    /// For others and for its owner: whether the image is up to date.
    is_drawn: [bool; 2],
    /// Where in `changes` this tick's changes to that image lie.
    changes: [Range<u32>; 2],
}

#[derive(Default)]
pub(super) struct Gallery {
    /// By index, as is `images`.
    labels: Vec<Label>,
    images: Vec<[Image; 2]>,
    /// Every actor, in order.
    pub actors: Vec<ActorId>,
    changes: Vec<u8>,
    spare: Image,
    have_owners_changed: bool,
}

impl Gallery {
    /// An owner's images depend on which other actors it owns.
    pub(super) fn owners_changed(&mut self) {
        self.have_owners_changed = true;
    }

    /// Starts a tick by noting which actors may have changed.
    pub(super) fn survey<K: AttributeType, C: EffectContext>(&mut self, world: &World<K, C>) {
        let places = world.state.actors.places().max(self.labels.len());
        self.labels.resize_with(places, Label::default);
        self.images.resize_with(places, Default::default);
        for gone in self.actors.drain(..).filter(|&id| !world.contains(id)) {
            (self.labels[gone.index as usize], self.images[gone.index as usize]) = Default::default();
        }
        self.changes.clear();
        let have_owners_changed = core::mem::take(&mut self.have_owners_changed);
        for (id, actor) in world.state.actors.iter() {
            let label = &mut self.labels[id.index as usize];
            let is_same = label.revision == actor.notes.revision;
            let is_drawn =
                [label.is_drawn[0] && is_same, label.is_drawn[1] && is_same && !have_owners_changed];
            *label = Label {
                generation: id.generation.get(),
                revision: actor.notes.revision,
                is_drawn,
                ..Label::default()
            };
            self.actors.push(id);
        }
    }

    #[inline]
    pub(super) fn holds(&self, id: ActorId) -> bool {
        self.labels.get(id.index as usize).is_some_and(|label| label.generation == id.generation.get())
    }

    pub(super) fn places(&self) -> usize {
        self.labels.len()
    }

    /// How the actor's image differs from the last tick's. Whoever sees an actor asks every tick.
    #[inline]
    pub(super) fn changes<K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) -> &[u8] {
        let (index, side) = (id.index as usize, usize::from(owner.is_some()));
        if !self.labels[index].is_drawn[side] {
            self.redraw(scene, id, owner);
        }
        let Range { start, end } = self.labels[index].changes[side];
        &self.changes[start as usize..end as usize]
    }

    fn redraw<K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
    ) {
        let (index, side, start) = (id.index as usize, usize::from(owner.is_some()), self.changes.len());
        let Some(actor) = scene.world.state.actors.get(id) else { return };
        let (image, label) = (&mut self.images[index][side], &mut self.labels[index]);
        draw(&mut self.spare, &scene.world.rules.0, actor, scene.audience(id, owner));
        self.spare.write_changes(image, &mut self.changes);
        core::mem::swap(image, &mut self.spare);
        (label.is_drawn[side], label.changes[side]) = (true, start as u32..self.changes.len() as u32);
    }

    /// Appends the whole of the actor's image.
    pub(super) fn write_whole<K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        id: ActorId,
        owner: Option<ClientId>,
        out: &mut Vec<u8>,
    ) {
        self.changes(scene, id, owner);
        self.images[id.index as usize][usize::from(owner.is_some())].write_changes(&Image::default(), out);
    }
}

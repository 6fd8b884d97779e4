//! A tick's events and launches, each written once for its owner and once for everyone else.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::Range;

use super::{ClientId, gallery::Scene};
use crate::{
    AttributeType, EffectContext,
    net::{
        protocol::Record,
        wire::{Writer, write_events, write_launch},
    },
    world::{ActorId, Event, EventKind, event::Topics, ids::Serial},
};

/// A run of events of one actor, or one launch.
pub(super) struct Item {
    pub actor: ActorId,
    pub owner: Option<ClientId>,
    /// The actor has been despawned.
    pub is_orphan: bool,
    /// The launch that it is, or that the events of an orphan are all about.
    pub launch: Option<Serial>,
    pub has_started: bool,
    /// Its place among the world's events or launches.
    pub places: Range<usize>,
    /// Where its record lies, for others and for its owner, once it has been written.
    records: [Option<Range<usize>>; 2],
}

#[derive(Default)]
pub(super) struct News {
    pub runs: Vec<Item>,
    /// By serial.
    pub launches: Vec<Item>,
    pub bytes: Vec<u8>,
}

impl News {
    /// `joins` are the places among the events at which a client joined. No run spans one.
    pub(super) fn gather<K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        joins: &BTreeSet<usize>,
    ) {
        let world = scene.world;
        let item = |actor, launch, places| Item {
            actor,
            owner: scene.owners.get(&actor).copied(),
            is_orphan: !world.contains(actor),
            launch,
            has_started: true,
            places,
            records: [None, None],
        };
        self.bytes.clear();
        self.launches.clear();
        for (place, launch) in world.state.launches.iter().enumerate() {
            let item = item(launch.caster, Some(launch.serial), place..place + 1);
            self.launches.push(Item { has_started: launch.starts.is_none(), ..item });
        }
        self.runs.clear();
        for (place, Event { actor, kind, .. }) in world.log.tap.iter().enumerate() {
            let launch = match kind {
                EventKind::Launch { id, .. } if !world.contains(*actor) => Some(id.0),
                _ => None,
            };
            match self.runs.last_mut() {
                Some(run) if (run.actor, run.launch) == (*actor, launch) && !joins.contains(&place) => {
                    run.places.end += 1
                }
                _ => self.runs.push(item(*actor, launch, place..place + 1)),
            }
        }
    }
}

impl Item {
    /// Its record in `bytes`, which `write` appends the first time.
    #[inline]
    fn record<'b>(
        &mut self,
        client: ClientId,
        bytes: &'b mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>, Range<usize>, Option<ClientId>),
    ) -> &'b [u8] {
        let owner = self.owner.filter(|&owner| owner == client);
        let range = self.records[usize::from(owner.is_some())].get_or_insert_with(|| {
            let start = bytes.len();
            write(bytes, self.places.clone(), owner);
            start..bytes.len()
        });
        &bytes[range.clone()]
    }

    /// It is empty if the client is told none of the events. Others are told only `topics`.
    #[inline]
    pub(super) fn events<'b, K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        (client, topics): (ClientId, Topics),
        bytes: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        let (actor, world) = (self.actor, scene.world);
        self.record(client, bytes, |bytes, places, owner| {
            let (start, out) = (bytes.len(), &mut Writer::new(bytes, &world.rules.0));
            Record::Events.write(actor.index.into(), out);
            out.put(&actor.generation);
            let events = world.log.tap[places]
                .iter()
                .filter(|event| owner.is_some() || topics.has(event.kind.topic()));
            if write_events(out, events, world.state.time, scene.audience(actor, owner)) == 0 {
                bytes.truncate(start);
            }
        })
    }

    pub(super) fn launch<'b, K: AttributeType, C: EffectContext>(
        &mut self,
        scene: &Scene<'_, K, C>,
        client: ClientId,
        bytes: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        self.record(client, bytes, |bytes, places, owner| {
            let (launch, out) =
                (&scene.world.state.launches[places.start], &mut Writer::new(bytes, &scene.world.rules.0));
            Record::Launch.write(launch.serial.0, out);
            write_launch(out, launch, scene.audience(launch.caster, owner));
        })
    }
}

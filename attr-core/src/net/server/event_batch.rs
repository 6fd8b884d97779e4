//! A tick's events and launches, each encoded once for its owner and once for everyone else.

use alloc::{collections::BTreeSet, vec::Vec};
use core::ops::Range;

use super::{ClientId, snapshot_cache::SendContext};
use crate::{
    AttributeType, EffectContext,
    net::{
        protocol::Record,
        wire::{Writer, write_events, write_launch},
    },
    world::{
        ActorId, Event, EventKind, LaunchId,
        base::{Serial, Topics},
    },
};

/// Consecutive events of one actor, or one launch.
pub(super) struct BatchItem {
    pub actor: ActorId,
    pub owner: Option<ClientId>,
    /// The actor has been despawned.
    pub is_despawned: bool,
    /// The despawned actor was still there at the last tick.
    pub was_there: bool,
    /// The launch that this item is. For events of a despawned actor, the launch that they are all
    /// about.
    pub launch: Option<Serial>,
    pub has_started: bool,
    /// The range of a run in the world's events.
    pub places: Range<usize>,
    /// The range of its record in the batch's bytes, for others and for the owner, once it is encoded.
    records: [Option<Range<usize>>; 2],
}

#[derive(Default)]
pub(super) struct EventBatch {
    pub runs: Vec<BatchItem>,
    /// The index of each run's actor, unless it has been despawned. Every client's update scans these.
    pub run_actors: Vec<Option<u32>>,
    /// By serial.
    pub launches: Vec<BatchItem>,
    pub bytes: Vec<u8>,
}

impl EventBatch {
    /// `joins` are the positions among the events at which a client joined. No run spans one.
    pub(super) fn collect<K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        joins: &BTreeSet<usize>,
        was_there: impl Fn(ActorId) -> bool,
    ) {
        let world = context.world;
        let item = |actor, launch, places| BatchItem {
            actor,
            owner: context.owners.get(&actor).copied(),
            is_despawned: !world.contains(actor),
            was_there: was_there(actor),
            launch,
            has_started: true,
            places,
            records: [None, None],
        };
        self.bytes.clear();
        self.launches.clear();
        for launch in world.state.launches.iter() {
            let item = item(launch.caster, Some(launch.serial), 0..0);
            self.launches.push(BatchItem { has_started: launch.starts.is_none(), ..item });
        }
        self.runs.clear();
        for (place, Event { actor, kind, .. }) in world.tap.events.iter().enumerate() {
            let launch = match kind {
                EventKind::Launch { id, .. } if !world.contains(*actor) => Some(id.0),
                _ => None,
            };
            match self.runs.last_mut() {
                Some(run) if (run.actor, run.launch) == (*actor, launch) && !joins.contains(&place) => {
                    run.places.end += 1;
                }
                _ => self.runs.push(item(*actor, launch, place..place + 1)),
            }
        }
        self.run_actors.clear();
        self.run_actors.extend(self.runs.iter().map(|run| (!run.is_despawned).then_some(run.actor.index)));
    }
}

impl BatchItem {
    /// The item's record for `client`. On first use, `write` appends it to `bytes`.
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

    /// The record of a run of events, which is empty if none is for this client. A client that does not
    /// own the actor gets only `topics`.
    #[inline]
    pub(super) fn events<'b, K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        (client, topics): (ClientId, Topics),
        bytes: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        let (actor, world) = (self.actor, context.world);
        self.record(client, bytes, |bytes, places, owner| {
            let (start, out) = (bytes.len(), &mut Writer::new(bytes, &world.rules.bound));
            Record::Events.write(actor.index.into(), out);
            out.put(&actor.generation);
            let events = world.tap.events[places]
                .iter()
                .filter(|event| owner.is_some() || topics.has(event.kind.topic()));
            if write_events(out, events, world.state.time, context.audience(actor, owner)) == 0 {
                bytes.truncate(start);
            }
        })
    }

    pub(super) fn launch<'b, K: AttributeType, C: EffectContext>(
        &mut self,
        context: &SendContext<'_, K, C>,
        client: ClientId,
        bytes: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        let (world, serial) = (context.world, self.launch);
        self.record(client, bytes, |bytes, _, owner| {
            let Some(launch) = serial.and_then(|serial| world.state.launches.get(LaunchId(serial))) else {
                return;
            };
            let out = &mut Writer::new(bytes, &world.rules.bound);
            Record::Launch.write(launch.serial.0, out);
            write_launch(out, launch, context.audience(launch.caster, owner));
        })
    }
}

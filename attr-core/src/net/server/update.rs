//! Assembles each client's update from the shared, encoded pieces.

use alloc::vec::Vec;
use core::mem;

use super::{
    ClientId, Server,
    event_batch::{BatchItem, EventBatch},
    peer::{Interest, Peer, SentLaunch},
    snapshot_cache::{Changed, Owned, SendContext, SnapshotCache},
};
use crate::{
    AttributeType, EffectContext,
    net::{
        Closed,
        protocol::{MessageKind, Record, content_bytes, flag},
        settings::nanos,
        wire::Writer,
    },
    world::{
        ActorId, World,
        base::{PlaceSet, Topics},
    },
};

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// Passes `deliver` one message for each client, with the changes since the last call. The transport
    /// must bring every message to its client, once and in order.
    ///
    /// Call it at the rate at which clients should be updated, such as 30 times a second.
    pub fn send(&mut self, world: &mut World<K, C>, mut deliver: impl FnMut(ClientId, &[u8])) {
        self.sync_with(world);
        let (timeout, backlog) = (nanos(self.settings.timeout), self.settings.max_backlog);
        let stalled =
            self.peers.iter().filter(|(_, peer)| peer.silent_for > timeout || peer.backlog.exceeds(backlog));
        for client in stalled.map(|(&client, _)| client).collect::<Vec<_>>() {
            self.close(client, Closed::Stalled);
        }
        let (rules, Buffers { message, records, sent_before, launches }) =
            (&*self.rules.bound, &mut self.buffers);
        for (client, reason) in self.unsent_closes.drain(..) {
            message.clear();
            Writer::new(message, rules).put(&MessageKind::Close).put(&reason);
            deliver(client, message);
        }

        self.cache.begin_tick(world, &self.owners, &mut self.changed);
        let context = SendContext { world, net_schema: &self.net_schema, owners: &self.owners };
        let joins = self.peers.values().map(|peer| peer.missed_events).filter(|&missed| missed > 0);
        let was_there = |id: ActorId| {
            self.changed.places.contains(id.index) && self.cache.former_at(id.index) == Some(id)
        };
        self.batch.collect(&context, &joins.collect(), was_there);
        let mut writer = UpdateWriter {
            context,
            cache: &mut self.cache,
            batch: &mut self.batch,
            topics: self.settings.topics.iter().copied().collect(),
            changed: &self.changed,
            sent_before,
            launches,
            records,
            count: 0,
        };
        let mut content = None;
        for (&client, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.has_joined()) {
            writer.write_records(client, peer);
            let is_full = peer.last_update_time.is_none();
            let lacks_content = peer.content.replace(self.fingerprint.content) != peer.content;
            let content = lacks_content.then(|| &content.get_or_insert_with(|| content_bytes(rules))[..]);
            message.clear();
            let out = &mut Writer::new(message, rules);
            peer.write_header(out, writer.context.world, self.is_paused, content);
            out.put(&writer.count).raw(writer.records);
            peer.backlog.add(message, is_full);
            deliver(client, message);
        }
        self.clear_unsent(world);
    }
}

impl<K: AttributeType, C: EffectContext> Peer<K, C> {
    fn write_header(
        &mut self,
        out: &mut Writer<'_>,
        world: &World<K, C>,
        is_paused: bool,
        content: Option<&[u8]>,
    ) {
        let (state, verdicts) = (&world.state, self.requests - self.queue.len() as u32);
        let (since, clock_offset) = (self.last_update_time.replace(state.time), self.clock_offset.take());
        let has_verdicts = mem::replace(&mut self.verdicts, verdicts) != verdicts;
        let has_stances = self.stances != state.stances;
        let flags = [
            (flag::FULL, since.is_none()),
            (flag::PAUSED, is_paused),
            (flag::CONTENT, content.is_some()),
            (flag::CLOCK_OFFSET, clock_offset.is_some()),
            (flag::VERDICTS, has_verdicts),
            (flag::STANCES, has_stances),
        ];
        let flags: u8 = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum();
        out.put(&MessageKind::Update)
            .put(&self.next_update)
            .put(&flags)
            .put(&(state.time - since.unwrap_or(0)));
        self.next_update = self.next_update.wrapping_add(1);
        content.into_iter().for_each(|content| out.blob(content));
        clock_offset.iter().for_each(|clock_offset| _ = out.put(clock_offset));
        if has_verdicts {
            out.put(&verdicts).put(&self.refusals);
            self.refusals.clear();
        }
        if has_stances {
            self.stances.clone_from(&state.stances);
            out.put(&self.stances);
        }
    }
}

/// Kept from one `send` to the next, only so that it need not allocate.
#[derive(Default)]
pub(super) struct Buffers {
    message: Vec<u8>,
    records: Vec<u8>,
    sent_before: PlaceSet,
    launches: Vec<SentLaunch>,
}

struct UpdateWriter<'a, K: AttributeType, C: EffectContext> {
    context: SendContext<'a, K, C>,
    cache: &'a mut SnapshotCache,
    batch: &'a mut EventBatch,
    topics: Topics,
    changed: &'a Changed,
    /// The places of the actors in the current client's last update.
    sent_before: &'a mut PlaceSet,
    launches: &'a mut Vec<SentLaunch>,
    records: &'a mut Vec<u8>,
    count: usize,
}

impl<K: AttributeType, C: EffectContext> UpdateWriter<'_, K, C> {
    /// Writes the client's records to `records`, and stores in `peer` what they contain.
    fn write_records(&mut self, client: ClientId, peer: &mut Peer<K, C>) {
        self.records.clear();
        self.launches.clear();
        self.count = 0;
        self.find_visible(client, peer);

        let is_full = peer.last_update_time.is_none();
        self.actors(client, &peer.sent, is_full);
        self.launches(client, peer, if is_full { &[] } else { &peer.launches });
        self.events(client, peer);
        peer.has_world = true;
        peer.launches.clone_from(self.launches);
    }

    /// Moves `peer.sent` to `sent_before`, and fills it with what the client sees now.
    fn find_visible(&mut self, client: ClientId, peer: &mut Peer<K, C>) {
        self.sent_before.copy_from(&peer.sent);
        if !(mem::take(&mut peer.has_new_interest) || self.changed.has_new_roster) {
            return;
        }
        peer.sent.clear();
        match &peer.interest {
            Interest::All => peer.sent.extend(self.cache.actors().map(|id| id.index)),
            Interest::Only(actors) => {
                let present = actors.iter().filter(|&&id| self.cache.actor_at(id.index) == Some(id));
                peer.sent.extend(present.map(|id| id.index));
            }
        }
        peer.sent.extend(owned_by(&self.changed.owned, client).iter().map(|(_, id)| id.index));
    }

    fn actors(&mut self, client: ClientId, visible: &PlaceSet, is_full: bool) {
        let out = &mut Writer::new(self.records, &self.context.world.rules.bound);
        let known = if is_full { &PlaceSet::default() } else { &*self.sent_before };
        let [own, own_before] =
            [&self.changed.owned, &self.changed.owned_before].map(|all| owned_by(all, client));
        for place in visible.changes_from(known, &self.changed.places) {
            let Some(id) = self.cache.actor_at(place).filter(|_| visible.contains(place)) else {
                Record::Leave.write(place.into(), out);
                self.count += 1;
                continue;
            };
            // The owner's actors are numbered by their order in the last update, which takes fewer bytes.
            let [owner, own_number] = [own, own_before].map(|own| own.binary_search(&(client, id)).ok());
            let owner = owner.map(|_| client);
            let is_known = known.contains(place) && self.cache.former_at(place) == Some(id);
            if is_known && owner.is_some() == own_number.is_some() {
                let changes = self.cache.changes(&self.context, id, owner);
                if changes.is_empty() {
                    continue;
                }
                match own_number {
                    Some(number) => Record::ChangeOwn.write(number as u64, out),
                    None => Record::Change.write(place.into(), out),
                }
                out.raw(changes);
            } else {
                Record::Enter.write(place.into(), out);
                out.put(&id.generation).put(&owner.is_some());
                self.cache.write_full(&self.context, id, owner, out.bytes);
            }
            self.count += 1;
        }
    }

    fn events(&mut self, client: ClientId, peer: &Peer<K, C>) {
        let EventBatch { runs, run_actors, bytes, .. } = &mut *self.batch;
        for (run, actor) in runs.iter_mut().zip(&*run_actors) {
            if actor.is_some_and(|index| !peer.sent.contains(index)) {
                continue;
            }
            // A new client gets no events of an actor that was despawned before its first update.
            let is_old = run.places.start < peer.missed_events || (run.is_despawned && !peer.has_world);
            if !is_old && is_relevant(run, client, peer, self.sent_before) {
                let record = run.events(&self.context, (client, self.topics), bytes);
                self.records.extend_from_slice(record);
                self.count += usize::from(!record.is_empty());
            }
        }
    }

    fn launches(&mut self, client: ClientId, peer: &Peer<K, C>, known: &[SentLaunch]) {
        let out = &mut Writer::new(self.records, &self.context.world.rules.bound);
        let (mut known, mut gone) = (known.iter().peekable(), Vec::new());
        for item in &mut self.batch.launches {
            // Only the owner is sent a launch that has not started, because it predicts the start.
            let is_sent = is_relevant(item, client, peer, self.sent_before)
                && (item.has_started || item.owner == Some(client));
            let Some(serial) = item.launch.filter(|_| is_sent) else { continue };
            let sent = SentLaunch { serial, has_started: item.has_started };
            gone.extend(core::iter::from_fn(|| known.next_if(|old| old.serial < serial)));
            if known.next_if(|old| old.serial == serial) != Some(&sent) {
                out.raw(item.launch(&self.context, client, &mut self.batch.bytes));
                self.count += 1;
            }
            self.launches.push(sent);
        }
        for launch in gone.into_iter().chain(known) {
            Record::LaunchGone.write(launch.serial.0, out);
            self.count += 1;
        }
    }
}

/// Whether the client gets this item. That of a despawned actor goes to the clients that saw the actor,
/// or would have.
#[inline]
fn is_relevant<K: AttributeType, C>(
    item: &BatchItem,
    client: ClientId,
    peer: &Peer<K, C>,
    sent_before: &PlaceSet,
) -> bool {
    if !item.is_despawned {
        return peer.sent.contains(item.actor.index);
    }
    item.owner == Some(client)
        || peer.may_see(item.actor)
        || (item.was_there && sent_before.contains(item.actor.index))
        || item.launch.is_some_and(|serial| peer.was_sent_launch(serial))
}

#[inline]
fn owned_by(owned: &Owned, client: ClientId) -> &Owned {
    &owned[owned.partition_point(|pair| pair.0 < client)..owned.partition_point(|pair| pair.0 <= client)]
}

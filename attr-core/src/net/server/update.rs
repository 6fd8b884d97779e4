//! Assembles each client's update from the shared, encoded pieces.

use alloc::{vec, vec::Vec};
use core::mem;

use super::{
    ClientId, Server,
    event_batch::{BatchItem, EventBatch},
    peer::{Interest, Peer, SentActor, SentLaunch},
    snapshot_cache::{SendContext, SnapshotCache},
};
use crate::{
    AttributeType, EffectContext,
    net::{
        Closed,
        protocol::{MessageKind, Record, content_bytes, flag},
        settings::nanos,
        wire::Writer,
    },
    world::{World, base::Topics},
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
        let (rules, mut message) = (&*self.rules.bound, Vec::new());
        for (client, reason) in self.unsent_closes.drain(..) {
            message.clear();
            Writer::new(&mut message, rules).put(&MessageKind::Close).put(&reason);
            deliver(client, &message);
        }

        let context = SendContext { world, net_schema: &self.net_schema, owners: &self.owners };
        self.cache.begin_tick(context.world);
        let joins = self.peers.values().map(|peer| peer.missed_events).filter(|&missed| missed > 0);
        self.batch.collect(&context, &joins.collect());
        let mut owned: Vec<_> = self.owners.iter().map(|(&actor, &owner)| (owner, actor)).collect();
        owned.sort_unstable();
        let mut writer = UpdateWriter {
            is_visible: vec![false; self.cache.places()],
            context,
            cache: &mut self.cache,
            batch: &mut self.batch,
            topics: self.settings.topics.iter().copied().collect(),
            visible: Vec::new(),
            launches: Vec::new(),
            records: Vec::new(),
            count: 0,
        };
        let mut content = None;
        for (&client, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.has_joined()) {
            let own = &owned[owned.partition_point(|pair| pair.0 < client)..];
            writer.write_records(
                client,
                peer,
                own.iter().take_while(|pair| pair.0 == client).map(|&(_, id)| SentActor { id, is_own: true }),
            );
            let is_full = peer.last_update_time.is_none();
            let lacks_content = peer.content.replace(self.fingerprint.content) != peer.content;
            let content = lacks_content.then(|| &content.get_or_insert_with(|| content_bytes(rules))[..]);
            message.clear();
            let out = &mut Writer::new(&mut message, rules);
            peer.write_header(out, writer.context.world, self.is_paused, content);
            out.put(&writer.count).raw(&writer.records);
            peer.backlog.add(&message, is_full);
            deliver(client, &message);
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

struct UpdateWriter<'a, K: AttributeType, C: EffectContext> {
    context: SendContext<'a, K, C>,
    cache: &'a mut SnapshotCache,
    batch: &'a mut EventBatch,
    topics: Topics,
    /// The actors that the current client sees, sorted. `is_visible` holds the same by actor index.
    visible: Vec<SentActor>,
    is_visible: Vec<bool>,
    launches: Vec<SentLaunch>,
    records: Vec<u8>,
    count: usize,
}

impl<K: AttributeType, C: EffectContext> UpdateWriter<'_, K, C> {
    /// Writes the client's records to `records`, and stores in `peer` what they contain.
    fn write_records(
        &mut self,
        client: ClientId,
        peer: &mut Peer<K, C>,
        owned: impl Iterator<Item = SentActor>,
    ) {
        self.records.clear();
        self.visible.clear();
        self.launches.clear();
        self.count = 0;
        let others = match &peer.interest {
            Interest::All => &self.cache.actors,
            Interest::Only(actors) => actors,
        };
        let wanted = owned.chain(others.iter().map(|&id| SentActor { id, is_own: false }));
        // Owned actors come first, so an actor that is listed twice counts as owned.
        let is_new = |sent: &SentActor| {
            self.cache.contains(sent.id) && !mem::replace(&mut self.is_visible[sent.id.index as usize], true)
        };
        self.visible.extend(wanted.filter(is_new));
        self.visible.sort_by_key(|sent| sent.id.index);

        let is_full = peer.last_update_time.is_none();
        self.actors(client, if is_full { &[] } else { &peer.sent });
        self.launches(client, peer, if is_full { &[] } else { &peer.launches });
        for run in &mut self.batch.runs {
            // A new client gets no events of an actor that was despawned before its first update.
            let is_old = run.places.start < peer.missed_events || (run.is_despawned && !peer.has_world);
            if !is_old && is_relevant(run, client, peer, &self.is_visible) {
                let record = run.events(&self.context, (client, self.topics), &mut self.batch.bytes);
                self.records.extend_from_slice(record);
                self.count += usize::from(!record.is_empty());
            }
        }
        self.visible.iter().for_each(|sent| self.is_visible[sent.id.index as usize] = false);
        peer.has_world = true;
        peer.sent.clone_from(&self.visible);
        peer.launches.clone_from(&self.launches);
    }

    fn actors(&mut self, client: ClientId, known: &[SentActor]) {
        let out = &mut Writer::new(&mut self.records, &self.context.world.rules.bound);
        let (mut known, mut visible, mut own_place) =
            (known.iter().peekable(), self.visible.iter().peekable(), 0);
        while let Some(index) = known.peek().into_iter().chain(visible.peek()).map(|sent| sent.id.index).min()
        {
            let (old, new) = (
                known.next_if(|sent| sent.id.index == index),
                visible.next_if(|sent| sent.id.index == index),
            );
            let (place, owner) = (own_place, new.and_then(|sent| sent.is_own.then_some(client)));
            own_place += u64::from(old.is_some_and(|sent| sent.is_own));
            match new {
                None => Record::Leave.write(index.into(), out),
                Some(&SentActor { id, is_own }) if old != new => {
                    Record::Enter.write(index.into(), out);
                    out.put(&id.generation).put(&is_own);
                    self.cache.write_full(&self.context, id, owner, out.bytes);
                }
                Some(&SentActor { id, is_own }) => {
                    let changes = self.cache.changes(&self.context, id, owner);
                    if changes.is_empty() {
                        continue;
                    }
                    if is_own {
                        Record::ChangeOwn.write(place, out);
                    } else {
                        Record::Change.write(index.into(), out);
                    }
                    out.raw(changes);
                }
            }
            self.count += 1;
        }
    }

    fn launches(&mut self, client: ClientId, peer: &Peer<K, C>, known: &[SentLaunch]) {
        let out = &mut Writer::new(&mut self.records, &self.context.world.rules.bound);
        let (mut known, mut gone) = (known.iter().peekable(), Vec::new());
        for item in &mut self.batch.launches {
            // Only the owner is sent a launch that has not started, because it predicts the start.
            let is_sent = is_relevant(item, client, peer, &self.is_visible)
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
    is_visible: &[bool],
) -> bool {
    if !item.is_despawned {
        return is_visible[item.actor.index as usize];
    }
    item.owner == Some(client)
        || peer.may_see(item.actor)
        || peer.was_sent(item.actor)
        || item.launch.is_some_and(|serial| peer.was_sent_launch(serial))
}

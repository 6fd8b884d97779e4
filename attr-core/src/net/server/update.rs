//! Putting each client's update together from the shared pieces.

use alloc::{vec, vec::Vec};
use core::mem;

use super::{
    ClientId, Server,
    gallery::{Gallery, Scene},
    news::{Item, News},
    peer::{Peer, Seen, SeenLaunch, Sight},
};
use crate::{
    AttributeType, EffectContext,
    net::{
        Closed,
        protocol::{Kind, Record, content_bytes, flag},
        settings::nanos,
        wire::Writer,
    },
    world::{World, event::Topics},
};

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// Gives `deliver` one message for each client, with what has changed since the last call. The
    /// transport must bring every one of them to that client, once and in order.
    ///
    /// Call it at the rate at which clients should hear, such as 30 times a second.
    pub fn send(&mut self, world: &mut World<K, C>, mut deliver: impl FnMut(ClientId, &[u8])) {
        self.follow(world);
        let (timeout, backlog) = (nanos(self.settings.timeout), self.settings.max_backlog);
        let stalled =
            self.peers.iter().filter(|(_, peer)| peer.silence > timeout || peer.backlog.exceeds(backlog));
        for client in stalled.map(|(&client, _)| client).collect::<Vec<_>>() {
            self.close(client, Closed::Stalled);
        }
        let (book, mut message) = (&*self.rules.0, Vec::new());
        for (client, reason) in self.farewells.drain(..) {
            message.clear();
            Writer::new(&mut message, book).put(&Kind::Close).put(&reason);
            deliver(client, &message);
        }

        let scene = Scene { world, shelf: &self.shelf, owners: &self.owners };
        self.gallery.survey(scene.world);
        let joins = self.peers.values().map(|peer| peer.missed_events).filter(|&missed| missed > 0);
        self.news.gather(&scene, &joins.collect());
        let mut owned: Vec<_> = self.owners.iter().map(|(&actor, &owner)| (owner, actor)).collect();
        owned.sort_unstable();
        let mut composer = Composer {
            is_shown: vec![false; self.gallery.places()],
            scene,
            gallery: &mut self.gallery,
            news: &mut self.news,
            topics: self.settings.topics.iter().copied().collect(),
            shown: Vec::new(),
            launches: Vec::new(),
            records: Vec::new(),
            count: 0,
        };
        let mut content = None;
        for (&client, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.has_joined()) {
            let own = &owned[owned.partition_point(|pair| pair.0 < client)..];
            composer.compose(
                client,
                peer,
                own.iter().take_while(|pair| pair.0 == client).map(|&(_, id)| Seen { id, is_own: true }),
            );
            let is_full = peer.told_time.is_none();
            let lacks_content = peer.content.replace(self.fingerprint.content) != peer.content;
            let content = lacks_content.then(|| &content.get_or_insert_with(|| content_bytes(book))[..]);
            message.clear();
            let out = &mut Writer::new(&mut message, book);
            peer.write_heading(out, composer.scene.world, self.is_paused, content);
            out.put(&composer.count).raw(&composer.records);
            peer.backlog.add(&message, is_full);
            deliver(client, &message);
        }
        self.clear_unsent(world);
    }
}

impl<K: AttributeType, C: EffectContext> Peer<K, C> {
    fn write_heading(
        &mut self,
        out: &mut Writer<'_>,
        world: &World<K, C>,
        is_paused: bool,
        content: Option<&[u8]>,
    ) {
        let (state, verdicts) = (&world.state, self.requests - self.orders.len() as u32);
        let (since, echo) = (self.told_time.replace(state.time), self.echo.take());
        let has_verdicts = mem::replace(&mut self.verdicts, verdicts) != verdicts;
        let has_stances = self.stances != state.stances;
        let flags = [
            (flag::FRESH, since.is_none()),
            (flag::PAUSED, is_paused),
            (flag::CONTENT, content.is_some()),
            (flag::ECHO, echo.is_some()),
            (flag::VERDICTS, has_verdicts),
            (flag::STANCES, has_stances),
        ];
        let flags: u8 = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum();
        out.put(&Kind::Update).put(&self.next_update).put(&flags).put(&(state.time - since.unwrap_or(0)));
        self.next_update = self.next_update.wrapping_add(1);
        content.into_iter().for_each(|content| out.blob(content));
        echo.iter().for_each(|echo| _ = out.put(echo));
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

struct Composer<'a, K: AttributeType, C: EffectContext> {
    scene: Scene<'a, K, C>,
    gallery: &'a mut Gallery,
    news: &'a mut News,
    topics: Topics,
    /// The actors that the present client is shown, in order, and the same by index.
    shown: Vec<Seen>,
    is_shown: Vec<bool>,
    launches: Vec<SeenLaunch>,
    records: Vec<u8>,
    count: usize,
}

impl<K: AttributeType, C: EffectContext> Composer<'_, K, C> {
    /// Leaves the client's records in `records`, and notes in `peer` what they tell it.
    fn compose(&mut self, client: ClientId, peer: &mut Peer<K, C>, owned: impl Iterator<Item = Seen>) {
        self.records.clear();
        self.shown.clear();
        self.launches.clear();
        self.count = 0;
        let others = match &peer.sight {
            Sight::All => &self.gallery.actors,
            Sight::Only(actors) => actors,
        };
        let wanted = owned.chain(others.iter().map(|&id| Seen { id, is_own: false }));
        // An owned actor comes first, so that is the entry which stays.
        let is_new = |seen: &Seen| {
            self.gallery.holds(seen.id) && !mem::replace(&mut self.is_shown[seen.id.index as usize], true)
        };
        self.shown.extend(wanted.filter(is_new));
        self.shown.sort_by_key(|seen| seen.id.index);

        let is_fresh = peer.told_time.is_none();
        self.actors(client, if is_fresh { &[] } else { &peer.seen });
        self.launches(client, peer, if is_fresh { &[] } else { &peer.launches });
        for run in &mut self.news.runs {
            // A new client is told nothing of an actor that was gone before it got the world.
            let is_old = run.places.start < peer.missed_events || (run.is_orphan && !peer.has_world);
            if !is_old && reaches(run, client, peer, &self.is_shown) {
                let record = run.events(&self.scene, (client, self.topics), &mut self.news.bytes);
                self.records.extend_from_slice(record);
                self.count += usize::from(!record.is_empty());
            }
        }
        self.shown.iter().for_each(|seen| self.is_shown[seen.id.index as usize] = false);
        peer.has_world = true;
        peer.seen.clone_from(&self.shown);
        peer.launches.clone_from(&self.launches);
    }

    fn actors(&mut self, client: ClientId, known: &[Seen]) {
        let out = &mut Writer::new(&mut self.records, &self.scene.world.rules.0);
        let (mut known, mut shown, mut own_place) =
            (known.iter().peekable(), self.shown.iter().peekable(), 0);
        while let Some(index) = known.peek().into_iter().chain(shown.peek()).map(|seen| seen.id.index).min() {
            let (old, new) =
                (known.next_if(|seen| seen.id.index == index), shown.next_if(|seen| seen.id.index == index));
            let (place, owner) = (own_place, new.and_then(|seen| seen.is_own.then_some(client)));
            own_place += u64::from(old.is_some_and(|seen| seen.is_own));
            match new {
                None => Record::Leave.write(index.into(), out),
                Some(&Seen { id, is_own }) if old != new => {
                    Record::Enter.write(index.into(), out);
                    out.put(&id.generation).put(&is_own);
                    self.gallery.write_whole(&self.scene, id, owner, out.bytes);
                }
                Some(&Seen { id, is_own }) => {
                    let changes = self.gallery.changes(&self.scene, id, owner);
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

    fn launches(&mut self, client: ClientId, peer: &Peer<K, C>, known: &[SeenLaunch]) {
        let out = &mut Writer::new(&mut self.records, &self.scene.world.rules.0);
        let (mut known, mut gone) = (known.iter().peekable(), Vec::new());
        for item in &mut self.news.launches {
            // Only an owner hears of a shot before it starts, as it predicts the start.
            let is_told = reaches(item, client, peer, &self.is_shown)
                && (item.has_started || item.owner == Some(client));
            let Some(serial) = item.launch.filter(|_| is_told) else { continue };
            let seen = SeenLaunch { serial, has_started: item.has_started };
            gone.extend(core::iter::from_fn(|| known.next_if(|old| old.serial < serial)));
            if known.next_if(|old| old.serial == serial) != Some(&seen) {
                out.raw(item.launch(&self.scene, client, &mut self.news.bytes));
                self.count += 1;
            }
            self.launches.push(seen);
        }
        for launch in gone.into_iter().chain(known) {
            Record::LaunchGone.write(launch.serial.0, out);
            self.count += 1;
        }
    }
}

/// What a despawned actor leaves behind goes to those who saw it, or would have.
#[inline]
fn reaches<K: AttributeType, C>(item: &Item, client: ClientId, peer: &Peer<K, C>, is_shown: &[bool]) -> bool {
    if !item.is_orphan {
        return is_shown[item.actor.index as usize];
    }
    item.owner == Some(client)
        || peer.may_see(item.actor)
        || peer.has_seen(item.actor)
        || item.launch.is_some_and(|serial| peer.has_seen_launch(serial))
}

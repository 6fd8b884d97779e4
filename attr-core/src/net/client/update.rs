//! Reading an update whole, and only then taking it in.

use alloc::{vec, vec::Vec};

use super::{Client, ClientNotice, Known};
use crate::{
    AttributeType, EffectContext,
    net::{
        Closed, NetError,
        image::Image,
        portrait,
        protocol::{Kind, MAX_TO_CLIENT, Record, expect_number, flag, weight},
        secrets::{Shelf, is_computable, shows},
        wire::{Read, Reader, read_events, read_launch},
    },
    world::{
        ActorId, Event, Refusal, Rules, Team,
        book::Book,
        ids::Serial,
        state::{Actor, Launch, Role},
        time::END_OF_TIME,
    },
};

type Drawn<K, C> = (ActorId, Image, Actor<K, C>);

/// An update that has passed every check.
struct Update<K: AttributeType, C> {
    flags: u8,
    time: u64,
    echo: Option<i64>,
    verdicts: u32,
    refusals: Vec<(u32, Refusal<K>)>,
    stances: Option<Vec<(Team, Team)>>,
    /// By index: each actor that has entered or changed, or else left.
    actors: Vec<(u32, Option<Drawn<K, C>>)>,
    launches: Vec<(Serial, Option<Launch<K, C>>)>,
    events: Vec<Event<K, C>>,
}

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// Takes one message from the server: it restores the state that the server describes, and
    /// replays the requests that have no verdict yet.
    ///
    /// # Errors
    /// If the message is malformed, oversized or out of its order. Nothing has changed then.
    /// [`NetError::Closed`] if the connection has ended, by this message or earlier.
    pub fn receive(&mut self, message: &[u8]) -> Result<(), NetError> {
        if let Some(reason) = self.closed {
            return Err(NetError::Closed(reason));
        } else if message.len() > MAX_TO_CLIENT {
            return Err(NetError::Oversized(MAX_TO_CLIENT));
        }
        let rules = self.world.rules.clone();
        let from = &mut Reader::new(message, &rules.0);
        if from.valid::<Kind>("kind", |kind| matches!(kind, Kind::Update | Kind::Close))? == Kind::Close {
            let reason = from.take()?;
            from.finish()?;
            self.close(reason, false);
            return Err(NetError::Closed(reason));
        }
        expect_number(from, self.next_update)?;
        let needs_fresh = |flags: u8| self.confirmed_time.is_none() || flags & flag::CONTENT != 0;
        let flags = from.valid("flag", |&flags| {
            flags <= flag::ALL && (flags & flag::FRESH != 0 || !needs_fresh(flags))
        })?;
        let since = self.confirmed_time.filter(|_| flags & flag::FRESH == 0).unwrap_or(0);
        let time = since + from.valid::<u64>("time", |&step| step <= END_OF_TIME - since)?;

        if flags & flag::CONTENT == 0 {
            let update = self.read_update(from.bytes, &rules.0, &self.shelf, flags, time)?;
            self.take_in(update);
        } else {
            let rules = self.reloaded(from.blob()?)?;
            let shelf = Shelf::of(&rules.0);
            let update = self.read_update(from.bytes, &rules.0, &shelf, flags, time)?;
            (self.world.rules, self.shelf) = (rules, shelf);
            self.notices.push_back(ClientNotice::Reloaded);
            self.take_in(update);
        }
        (self.next_update, self.received) =
            (self.next_update.wrapping_add(1), self.received + weight(message));
        Ok(())
    }

    fn reloaded(&mut self, content: &[u8]) -> Read<Rules<K, C>> {
        let content = postcard::from_bytes(content).map_err(|_| NetError::Malformed("content"))?;
        let rules =
            self.settings.follows_reloads.then(|| self.world.rules.with_content(content).ok()).flatten();
        rules.ok_or_else(|| {
            self.close(Closed::Reload, true);
            NetError::Closed(Closed::Reload)
        })
    }

    fn read_update(
        &self,
        bytes: &[u8],
        book: &Book<K, C>,
        shelf: &Shelf<K>,
        flags: u8,
        time: u64,
    ) -> Read<Update<K, C>> {
        let (from, has) = (&mut Reader::new(bytes, book), |flag: u8| flags & flag != 0);
        let echo = has(flag::ECHO).then(|| from.take()).transpose()?;
        let (mut verdicts, mut refusals) = (self.verdicts, Vec::new());
        if has(flag::VERDICTS) {
            let sent = self.pending.iter().filter(|pending| pending.unsent.is_none()).count() as u32;
            verdicts =
                from.valid("verdict", |count| (self.verdicts..=self.verdicts + sent).contains(count))?;
            refusals = from.take()?;
        }
        let stances = has(flag::STANCES)
            .then(|| from.valid("stance", |stances: &Vec<_>| stances.is_sorted()))
            .transpose()?;
        let (actors, launches, events) = (Vec::new(), Vec::new(), Vec::new());
        let mut update = Update { flags, time, echo, verdicts, refusals, stances, actors, launches, events };

        let owned: Vec<u32> = self.owned().map(|actor| actor.index).collect();
        for _ in 0..from.take::<usize>()? {
            let (record, number) = Record::read(from)?;
            let index = || match u32::try_from(number) {
                Ok(place) if record == Record::ChangeOwn => {
                    owned.get(place as usize).copied().ok_or(NetError::Malformed("actor"))
                }
                Ok(index) if index < self.settings.max_actors => Ok(index),
                _ => Err(NetError::TooManyActors(self.settings.max_actors)),
            };
            let serial = Some(Serial(number))
                .filter(|&serial| serial < Serial::PREDICTED)
                .ok_or(NetError::Malformed("serial"));
            match record {
                Record::Launch => {
                    update.launches.push((Serial(number), Some(read_launch(from, serial?, shelf)?)));
                }
                Record::LaunchGone => update.launches.push((serial?, None)),
                Record::Events => {
                    let actor = ActorId { index: index()?, generation: from.take()? };
                    read_events(from, actor, time, shelf, &mut update.events)?;
                }
                _ => {
                    let index = index()?;
                    if update.actors.last().is_some_and(|last| last.0 >= index) {
                        return Err(NetError::Malformed("order of actors"));
                    }
                    let known = self
                        .known
                        .get(&index)
                        .filter(|_| !has(flag::FRESH))
                        .ok_or(NetError::Malformed("actor"));
                    let (id, is_own, image) = match record {
                        Record::Leave => {
                            update.actors.push((known?.id.index, None));
                            continue;
                        }
                        Record::Enter => {
                            (ActorId { index, generation: from.take()? }, from.take()?, &Image::default())
                        }
                        _ => known.map(|known| (known.id, known.confirmed.is_some(), &known.image))?,
                    };
                    let image = image.patched(from)?;
                    let actor = portrait::read(
                        &image,
                        book,
                        shelf,
                        if is_own { Role::Predicted } else { Role::Remote },
                    )?;
                    update.actors.push((index, Some((id, image, actor))));
                }
            }
        }
        from.finish()?;
        Ok(update)
    }

    fn take_in(&mut self, update: Update<K, C>) {
        let (is_fresh, is_paused) = (update.flags & flag::FRESH != 0, update.flags & flag::PAUSED != 0);
        let Some(since) = self.confirmed_time.replace(update.time) else {
            self.notices.push_back(ClientNotice::Joined);
            return self.take_in(update);
        };
        // A reload keeps the clock. A loaded world may have another.
        let is_reset = is_fresh && update.flags & flag::CONTENT == 0;
        if core::mem::replace(&mut self.clock.is_paused, is_paused) || is_reset || update.time < since {
            self.clock.forget();
            self.world.state.time = update.time;
        }
        update.echo.filter(|_| !is_paused).into_iter().for_each(|offset| self.clock.hear(offset));
        let latest = update.time.saturating_add(if is_paused { 0 } else { self.max_lead() });
        let now = self.world.state.time.clamp(update.time, latest);

        if let Some(first) = self.pending.front().filter(|first| first.order.at < update.time) {
            self.ledger.slip(first.order.number, update.time.saturating_sub(since));
        }
        let judged = update.verdicts - core::mem::replace(&mut self.verdicts, update.verdicts);
        let mut refused = Vec::new();
        for pending in self.pending.drain(..judged as usize) {
            let (command, ability, number) =
                (pending.order.command, pending.order.ability, pending.order.number);
            if let Some((_, reason)) = update.refusals.iter().find(|refusal| refusal.0 == number) {
                self.ledger.refuse(number);
                refused.push((ability, reason.clone()));
                self.notices.push_back(ClientNotice::Refused { command, ability, reason: reason.clone() });
            }
        }

        let owned_before: Vec<_> = self.owned().collect();
        let mut changed = owned_before.clone();
        if is_fresh {
            self.launches.clear();
            for index in self.known.keys().copied().collect::<Vec<_>>() {
                self.replace(index, None, &mut changed);
            }
        }
        update.actors.into_iter().for_each(|(index, drawn)| self.replace(index, drawn, &mut changed));
        changed.sort_unstable();
        changed.dedup();
        for (serial, launch) in update.launches {
            _ = match launch {
                Some(launch) => self.launches.insert(serial, launch),
                None => self.launches.remove(&serial),
            };
        }
        update.stances.into_iter().for_each(|stances| self.world.state.stances = stances);
        self.note_owners(&owned_before);

        self.restore(update.time);
        self.tell_confirmed(update.events, &changed);
        self.replay_to(now, true);
        self.ledger.expire(update.time, self.verdicts);
        for actor in self.teller.settle(&self.world, &changed, &refused, &mut self.ledger) {
            if owned_before.contains(&actor) && self.owns(actor) {
                self.notices.push_back(ClientNotice::Corrected(actor));
            }
        }
    }

    /// Puts an actor in a place, or vacates it, and notes in `changed` who came and went.
    fn replace(&mut self, index: u32, drawn: Option<Drawn<K, C>>, changed: &mut Vec<ActorId>) {
        let actors = &mut self.world.state.actors;
        if let Some(old) = self.known.remove(&index) {
            actors.remove(old.id);
            actors.free.clear();
            changed.push(old.id);
        }
        if let Some((id, image, actor)) = drawn {
            let confirmed = (actor.role == Role::Predicted).then(|| actor.clone());
            actors.put(id, actor);
            self.known.insert(index, Known { id, image, confirmed });
            changed.push(id);
        }
    }

    /// Tells of a change in what is owned, and veils what is hidden of those actors.
    fn note_owners(&mut self, before: &[ActorId]) {
        let after: Vec<_> = self.owned().collect();
        if after == before {
            return;
        }
        self.notices
            .extend(before.iter().filter(|actor| !after.contains(actor)).copied().map(ClientNotice::Lost));
        self.notices
            .extend(after.iter().filter(|actor| !before.contains(actor)).copied().map(ClientNotice::Gained));
        let mut veiled = vec![false; K::COUNT];
        for actor in self.known.values().filter_map(|known| known.confirmed.as_ref()) {
            let schema = actor.attributes.schema();
            for field in schema.fields() {
                veiled[field.index()] |=
                    if field.pool().is_some() { !is_computable(schema, field) } else { !shows(field, true) };
            }
        }
        self.world.state.veiled = veiled;
    }
}

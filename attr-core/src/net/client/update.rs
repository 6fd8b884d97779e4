//! Decodes and checks a whole update, and only then applies it.

use alloc::{vec, vec::Vec};

use super::{Client, ClientNotice, Replica};
use crate::{
    AttributeType, EffectContext,
    net::{
        Closed, NetError,
        protocol::{MAX_TO_CLIENT, MessageKind, Record, backlog_size, expect_number, flag},
        snapshot::{Snapshot, decode},
        visibility::{NetSchema, is_computable, is_sent},
        wire::{ReadResult, Reader, read_events, read_launch},
    },
    world::{
        ActorId, Event, Refusal, Rules, Team,
        ability::launch_list::Launch,
        actor::state::{Actor, Role},
        base::{END_OF_TIME, Serial},
        binding::Binding,
    },
};

type DecodedActor<K, C> = (ActorId, Snapshot, Actor<K, C>);

/// An update that has passed every check.
struct Update<K: AttributeType, C> {
    flags: u8,
    time: u64,
    clock_offset: Option<i64>,
    verdicts: u32,
    refusals: Vec<(u32, Refusal<K>)>,
    stances: Option<Vec<(Team, Team)>>,
    /// By actor index: each actor that entered or changed, or `None` for one that left.
    actors: Vec<(u32, Option<DecodedActor<K, C>>)>,
    launches: Vec<(Serial, Option<Launch<K, C>>)>,
    events: Vec<Event<K, C>>,
}

impl<K: AttributeType, C: EffectContext> Client<K, C> {
    /// Handles one message from the server. The client restores the state that it describes, and replays
    /// the requests that the server has not yet answered.
    ///
    /// # Errors
    /// If the message is malformed, oversized or out of order. Nothing has changed then.
    /// [`NetError::Closed`] if this message or an earlier one ended the connection.
    pub fn receive(&mut self, message: &[u8]) -> Result<(), NetError> {
        if let Some(reason) = self.closed {
            return Err(NetError::Closed(reason));
        } else if message.len() > MAX_TO_CLIENT {
            return Err(NetError::Oversized(MAX_TO_CLIENT));
        }
        let rules = self.world.rules.clone();
        let from = &mut Reader::new(message, &rules.bound);
        if from
            .valid::<MessageKind>("kind", |kind| matches!(kind, MessageKind::Update | MessageKind::Close))?
            == MessageKind::Close
        {
            let reason = from.take()?;
            from.finish()?;
            self.close(reason, false);
            return Err(NetError::Closed(reason));
        }
        expect_number(from, self.next_update)?;
        let needs_full = |flags: u8| self.confirmed_time.is_none() || flags & flag::CONTENT != 0;
        let flags = from
            .valid("flag", |&flags| flags <= flag::ALL && (flags & flag::FULL != 0 || !needs_full(flags)))?;
        let since = self.confirmed_time.filter(|_| flags & flag::FULL == 0).unwrap_or(0);
        let time = since + from.valid::<u64>("time", |&step| step <= END_OF_TIME - since)?;

        if flags & flag::CONTENT == 0 {
            let update = self.read_update(from.bytes, &rules.bound, &self.net_schema, flags, time)?;
            self.apply_update(update);
        } else {
            let rules = self.reloaded(from.blob()?)?;
            let net_schema = NetSchema::of(&rules.bound);
            let update = self.read_update(from.bytes, &rules.bound, &net_schema, flags, time)?;
            (self.world.rules, self.net_schema) = (rules, net_schema);
            self.notices.push_back(ClientNotice::Reloaded);
            self.apply_update(update);
        }
        (self.next_update, self.received) =
            (self.next_update.wrapping_add(1), self.received + backlog_size(message));
        Ok(())
    }

    fn reloaded(&mut self, content: &[u8]) -> ReadResult<Rules<K, C>> {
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
        rules: &Binding<K, C>,
        net_schema: &NetSchema<K>,
        flags: u8,
        time: u64,
    ) -> ReadResult<Update<K, C>> {
        let (from, has) = (&mut Reader::new(bytes, rules), |flag: u8| flags & flag != 0);
        let clock_offset = has(flag::CLOCK_OFFSET).then(|| from.take()).transpose()?;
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
        let mut update =
            Update { flags, time, clock_offset, verdicts, refusals, stances, actors, launches, events };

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
                    update.launches.push((Serial(number), Some(read_launch(from, serial?, net_schema)?)));
                }
                Record::LaunchGone => update.launches.push((serial?, None)),
                Record::Events => {
                    let actor = ActorId { index: index()?, generation: from.take()? };
                    read_events(from, actor, time, net_schema, &mut update.events)?;
                }
                _ => {
                    let index = index()?;
                    if update.actors.last().is_some_and(|last| last.0 >= index) {
                        return Err(NetError::Malformed("order of actors"));
                    }
                    let replica = self
                        .replicas
                        .get(&index)
                        .filter(|_| !has(flag::FULL))
                        .ok_or(NetError::Malformed("actor"));
                    let (id, is_own, snapshot) = match record {
                        Record::Leave => {
                            update.actors.push((replica?.id.index, None));
                            continue;
                        }
                        Record::Enter => {
                            (ActorId { index, generation: from.take()? }, from.take()?, &Snapshot::default())
                        }
                        _ => replica
                            .map(|replica| (replica.id, replica.confirmed.is_some(), &replica.snapshot))?,
                    };
                    let snapshot = snapshot.patched(from)?;
                    let actor = decode(
                        &snapshot,
                        rules,
                        net_schema,
                        if is_own { Role::Predicted } else { Role::Remote },
                    )?;
                    update.actors.push((index, Some((id, snapshot, actor))));
                }
            }
        }
        from.finish()?;
        Ok(update)
    }

    fn apply_update(&mut self, update: Update<K, C>) {
        let (is_full, is_paused) = (update.flags & flag::FULL != 0, update.flags & flag::PAUSED != 0);
        let Some(since) = self.confirmed_time.replace(update.time) else {
            self.notices.push_back(ClientNotice::Joined);
            return self.apply_update(update);
        };
        // A reload keeps the clock, but a loaded world may have a different time.
        let is_reset = is_full && update.flags & flag::CONTENT == 0;
        if core::mem::replace(&mut self.clock.is_paused, is_paused) || is_reset || update.time < since {
            self.clock.reset();
            self.world.state.time = update.time;
        }
        update
            .clock_offset
            .filter(|_| !is_paused)
            .into_iter()
            .for_each(|offset| self.clock.add_sample(offset));
        let latest = update.time.saturating_add(if is_paused { 0 } else { self.max_lead() });
        let now = self.world.state.time.clamp(update.time, latest);

        self.predictions.is_paused = is_paused;
        if let Some(first) = self.pending.front().filter(|first| first.request.at < update.time) {
            self.predictions.delay(first.request.number, update.time.saturating_sub(since));
        }
        let answered = update.verdicts - core::mem::replace(&mut self.verdicts, update.verdicts);
        let mut refused = Vec::new();
        for pending in self.pending.drain(..answered as usize) {
            let (command, ability, number) =
                (pending.request.command, pending.request.ability, pending.request.number);
            if let Some((_, reason)) = update.refusals.iter().find(|refusal| refusal.0 == number) {
                self.predictions.refuse(number);
                refused.push((ability, reason.clone()));
                self.notices.push_back(ClientNotice::Refused { command, ability, reason: reason.clone() });
            }
        }

        let owned_before: Vec<_> = self.owned().collect();
        let mut changed = owned_before.clone();
        if is_full {
            self.launches.clear();
            for index in self.replicas.keys().copied().collect::<Vec<_>>() {
                self.replace(index, None, &mut changed);
            }
        }
        update.actors.into_iter().for_each(|(index, decoded)| self.replace(index, decoded, &mut changed));
        changed.sort_unstable();
        changed.dedup();
        for (serial, launch) in update.launches {
            _ = match launch {
                Some(launch) => self.launches.insert(serial, launch),
                None => self.launches.remove(&serial),
            };
        }
        update.stances.into_iter().for_each(|stances| self.world.state.stances = stances);
        self.update_ownership(&owned_before);

        self.restore(update.time);
        self.report_confirmed(update.events, &changed);
        self.replay_to(now, true);
        self.predictions.expire(update.time, self.verdicts);
        for actor in self.reconciler.reconcile(&self.world, &changed, &refused, &mut self.predictions) {
            if owned_before.contains(&actor) && self.owns(actor) {
                self.notices.push_back(ClientNotice::Corrected(actor));
            }
        }
    }

    /// Replaces or removes the actor at `index`, and adds the old and new ids to `changed`.
    fn replace(&mut self, index: u32, decoded: Option<DecodedActor<K, C>>, changed: &mut Vec<ActorId>) {
        let actors = &mut self.world.state.actors;
        if let Some(old) = self.replicas.remove(&index) {
            actors.remove(old.id);
            actors.free.clear();
            changed.push(old.id);
        }
        if let Some((id, snapshot, actor)) = decoded {
            let confirmed = (actor.role == Role::Predicted).then(|| actor.clone());
            actors.put(id, actor);
            self.replicas.insert(index, Replica { id, snapshot, confirmed });
            changed.push(id);
        }
    }

    /// Gives notices of changes in ownership, and marks the attributes that are hidden on the owned
    /// actors.
    fn update_ownership(&mut self, before: &[ActorId]) {
        let after: Vec<_> = self.owned().collect();
        if after == before {
            return;
        }
        self.notices
            .extend(before.iter().filter(|actor| !after.contains(actor)).copied().map(ClientNotice::Lost));
        self.notices
            .extend(after.iter().filter(|actor| !before.contains(actor)).copied().map(ClientNotice::Gained));
        let mut hidden = vec![false; K::COUNT];
        for actor in self.replicas.values().filter_map(|replica| replica.confirmed.as_ref()) {
            let schema = actor.attributes.schema();
            for field in schema.fields() {
                hidden[field.index()] |= if field.pool().is_some() {
                    !is_computable(schema, field)
                } else {
                    !is_sent(field, true)
                };
            }
        }
        self.world.state.hidden = hidden;
    }
}

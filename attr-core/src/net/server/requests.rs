//! Receives clients' messages, and runs their requests at the right time.

use alloc::{sync::Arc, vec::Vec};
use core::time::Duration;

use super::{ClientId, Server, ServerNotice};
use crate::{
    AttributeType, EffectContext,
    content::Input,
    net::{
        Closed, NetError, Request,
        protocol::{Fingerprint, MAX_TO_SERVER, MessageKind, VERSION, WINDOW, expect_number},
        request::QueuedRequest,
        settings::nanos,
        visibility::Audience,
        wire::Reader,
    },
    world::{ActorId, CastStage, Refusal, World},
};

const SECOND: u64 = 1_000_000_000;

type Verdict<K> = Result<(), Refusal<K>>;

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// Handles one message from a client. Its requests are queued for [`advance`](Self::advance).
    ///
    /// # Errors
    /// If the client is not connected, or the message is malformed, oversized or out of order. Nothing
    /// has changed then. [`NetError::Closed`] if the message ended the connection, as a failed handshake
    /// does.
    pub fn receive(
        &mut self,
        world: &mut World<K, C>,
        client: ClientId,
        message: &[u8],
    ) -> Result<(), NetError> {
        self.sync_with(world);
        let has_joined = self.peer(client)?.has_joined();
        if message.len() > MAX_TO_SERVER {
            return Err(NetError::Oversized(MAX_TO_SERVER));
        }
        let rules = world.rules.clone();
        let from = &mut Reader::new(message, &rules.bound);
        let outcome = match from.take()? {
            MessageKind::Hello if !has_joined => self.handshake(client, from, world),
            MessageKind::Requests if has_joined => self.take_requests(client, from, world.state.time),
            MessageKind::Close => {
                from.take().and_then(|reason| from.finish().and(Err(NetError::Closed(reason))))
            }
            _ => Err(NetError::Malformed("kind")),
        };
        if let Err(NetError::Closed(reason)) = outcome {
            self.close(client, reason);
        }
        outcome
    }

    fn handshake(
        &mut self,
        client: ClientId,
        from: &mut Reader<'_>,
        world: &mut World<K, C>,
    ) -> Result<(), NetError> {
        let version = from.take()?;
        if version != VERSION {
            return Err(NetError::Closed(Closed::Version { server: VERSION, client: version }));
        }
        let (theirs, clock): (Fingerprint, u64) = from.take()?;
        from.finish()?;
        self.fingerprint.mismatch(theirs).map_or(Ok(()), |reason| Err(NetError::Closed(reason)))?;
        let peer = self.peer(client)?;
        (peer.content, peer.clock_offset, peer.silent_for) =
            (Some(theirs.content), Some(world.state.time.wrapping_sub(clock).cast_signed()), 0);
        peer.missed_events = world.tap.events.len();
        self.subscribe(world);
        self.notices.push_back(ServerNotice::Joined(client));
        Ok(())
    }

    fn take_requests(&mut self, client: ClientId, from: &mut Reader<'_>, now: u64) -> Result<(), NetError> {
        let latest = now.saturating_add(nanos(self.settings.max_lead));
        let peer = self.peer(client)?;
        expect_number(from, peer.next_message)?;
        let acknowledged = from.valid("acknowledgement", |&total| peer.backlog.can_acknowledge(total))?;
        let (clock, mut number): (u64, _) = (from.take()?, peer.requests);
        let mut queue = Vec::new();
        for _ in 0..from.valid("count of requests", |&count: &usize| count <= WINDOW)? {
            number = number.checked_add(1).ok_or(NetError::Closed(Closed::Flooded))?;
            let queued = QueuedRequest::read(from, number)?;
            queue.push(QueuedRequest { at: queued.at.min(latest), ..queued });
        }
        from.finish()?;
        if (number - peer.verdicts) as usize > WINDOW {
            return Err(NetError::Closed(Closed::Flooded));
        }
        peer.queue.extend(queue);
        peer.backlog.acknowledge(acknowledged);
        (peer.next_message, peer.requests) = (peer.next_message.wrapping_add(1), number);
        (peer.clock_offset, peer.silent_for) = (Some(now.wrapping_sub(clock).cast_signed()), 0);
        Ok(())
    }

    /// As [`World::advance`], but also runs each request at the time that its client predicted, or at
    /// once if it arrived late.
    ///
    /// A `step` of 0 means that the clock is stopped, as in a pause or a turn-based game. Requests then
    /// run without waiting, and clients stop their clocks too.
    pub fn advance(&mut self, world: &mut World<K, C>, step: Duration) -> Duration {
        self.advance_with(world, step, |_, _| Ok(()))
    }

    /// As [`advance`](Self::advance), but calls `check` just before each request runs. It may correct
    /// the aim, or refuse with a reason such as [`Refusal::Vetoed`].
    ///
    /// A repeating key is checked only when it is pressed or aimed. To check each of its casts, use
    /// [`Behaviour::allow_cast`](crate::world::Behaviour::allow_cast).
    pub fn advance_with(
        &mut self,
        world: &mut World<K, C>,
        step: Duration,
        mut check: impl FnMut(&World<K, C>, &mut Request<K, C>) -> Verdict<K>,
    ) -> Duration {
        self.sync_with(world);
        world.tap.clock_owner = Arc::downgrade(&self.clock_token);
        self.limit_unsent(world);
        self.is_paused = step.is_zero();
        self.pass_time(nanos(step));
        core::mem::take(&mut self.keys_to_release).into_iter().for_each(|actor| release_keys(world, actor));

        let start = world.time();
        let end = if self.is_paused { u64::MAX } else { world.state.time.saturating_add(nanos(step)) };
        while let Some((due, client)) = self.next_due(world.state.time).filter(|&(due, _)| due <= end) {
            if !self.is_paused && !world.advance(Duration::from_nanos(due - world.state.time)).is_zero() {
                return step - (world.time() - start);
            }
            self.run_next_request(world, client, &mut check);
        }
        world.advance(step - (world.time() - start))
    }

    fn pass_time(&mut self, step: u64) {
        let rate = f64::from(self.settings.requests_per_second);
        // While the clock is stopped, each call earns one request.
        let earned = if step == 0 { 1.0 } else { rate * step as f64 / SECOND as f64 };
        for peer in self.peers.values_mut() {
            peer.request_budget = (peer.request_budget + earned).min(rate);
            // A large jump of the world's clock must not time a client out.
            peer.silent_for = peer.silent_for.saturating_add(step.min(SECOND));
        }
    }

    fn next_due(&self, now: u64) -> Option<(u64, ClientId)> {
        let firsts = self
            .peers
            .iter()
            .filter_map(|(&client, peer)| Some((peer.queue.front()?.at.max(peer.not_before), client)));
        firsts.min().map(|(due, client)| (due.max(now), client))
    }

    /// Runs, refuses or postpones a client's first queued request.
    fn run_next_request(
        &mut self,
        world: &mut World<K, C>,
        client: ClientId,
        check: &mut impl FnMut(&World<K, C>, &mut Request<K, C>) -> Verdict<K>,
    ) -> Option<()> {
        let (peer, owns) = (self.peers.get_mut(&client)?, |actor| self.owners.get(&actor) == Some(&client));
        let first = peer.queue.front()?;
        if !self.is_paused
            && owns(first.ability.actor)
            && let Some(ready) = first.retry_at(world, nanos(self.settings.patience))
        {
            peer.not_before = ready;
            return None;
        }
        peer.not_before = 0;
        let mut queued = peer.queue.pop_front()?;
        let is_allowed = !queued.command.is_aimed() || peer.request_budget >= 1.0;
        peer.request_budget -= f64::from(is_allowed && queued.command.is_aimed());
        let was_sent =
            |id: ActorId| peer.sent.contains(id.index) && self.cache.actor_at(id.index) == Some(id);
        let unseen = queued
            .aim
            .targets
            .iter()
            .find(|&&target| !(owns(target) || peer.may_see(target) || was_sent(target)));
        let verdict = if !is_allowed {
            Err(Refusal::TooFast)
        } else if !owns(queued.ability.actor) {
            Err(Refusal::NotOwner)
        } else if let Some(&target) = unseen {
            Err(Refusal::BadTarget(target))
        } else {
            let aim = core::mem::take(&mut queued.aim);
            let mut request = Request { client, command: queued.command, ability: queued.ability, aim };
            check(world, &mut request).and_then(|()| queued.execute(world, request.aim))
        };
        let refusal = verdict.err()?;
        let schema = world.actor(queued.ability.actor).ok().map(|actor| actor.schema());
        let audience =
            Audience { net_schema: &self.net_schema, owners: &self.owners, owner: Some(client), schema };
        peer.refusals.push((queued.number, audience.refusal(refusal)));
        Some(())
    }
}

/// Releases every held key of an actor. A charging ability is cancelled instead of cast.
fn release_keys<K: AttributeType, C: EffectContext>(world: &mut World<K, C>, actor: ActorId) {
    let abilities = world.actor(actor).into_iter().flat_map(|actor| actor.abilities());
    let held = abilities.filter_map(|ability| {
        let is_charging = ability.stage() == Some(CastStage::Charging);
        (is_charging || ability.is_held() || ability.definition().input == Input::Hold)
            .then_some((ability.id(), is_charging))
    });
    for (ability, is_charging) in held.collect::<Vec<_>>() {
        _ = if is_charging { world.cancel(ability).is_ok() } else { world.release(ability).is_ok() };
    }
}

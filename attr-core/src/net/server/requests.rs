//! Taking in clients' messages, and carrying out their requests on time.

use alloc::vec::Vec;
use core::time::Duration;

use super::{ClientId, Server, ServerNotice};
use crate::{
    AttributeType, EffectContext,
    content::Input,
    net::{
        Closed, NetError, Request,
        protocol::{Fingerprint, Kind, MAX_TO_SERVER, VERSION, WINDOW, expect_number},
        request::Order,
        secrets::Audience,
        settings::nanos,
        wire::Reader,
    },
    world::{ActorId, CastStage, Refusal, World},
};

const SECOND: u64 = 1_000_000_000;

type Verdict<K> = Result<(), Refusal<K>>;

impl<K: AttributeType, C: EffectContext> Server<K, C> {
    /// Takes one message from a client. Its requests wait for [`advance`](Self::advance).
    ///
    /// # Errors
    /// If the client is not connected, or the message is malformed, oversized or out of its order.
    /// Nothing has changed then. [`NetError::Closed`] if the message ended the connection, as a
    /// failed handshake does.
    pub fn receive(
        &mut self,
        world: &mut World<K, C>,
        client: ClientId,
        message: &[u8],
    ) -> Result<(), NetError> {
        self.follow(world);
        let has_joined = self.peer(client)?.has_joined();
        if message.len() > MAX_TO_SERVER {
            return Err(NetError::Oversized(MAX_TO_SERVER));
        }
        let rules = world.rules.clone();
        let from = &mut Reader::new(message, &rules.0);
        let outcome = match from.take()? {
            Kind::Hello if !has_joined => self.greet(client, from, world),
            Kind::Requests if has_joined => self.take_requests(client, from, world.state.time),
            Kind::Close => from.take().and_then(|reason| from.finish().and(Err(NetError::Closed(reason)))),
            _ => Err(NetError::Malformed("kind")),
        };
        if let Err(NetError::Closed(reason)) = outcome {
            self.close(client, reason);
        }
        outcome
    }

    fn greet(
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
        (peer.content, peer.echo, peer.silence) =
            (Some(theirs.content), Some(world.state.time.wrapping_sub(clock).cast_signed()), 0);
        peer.missed_events = world.log.tap.len();
        self.subscribe(world);
        self.events.push_back(ServerNotice::Joined(client));
        Ok(())
    }

    fn take_requests(&mut self, client: ClientId, from: &mut Reader<'_>, now: u64) -> Result<(), NetError> {
        let latest = now.saturating_add(nanos(self.settings.max_lead));
        let peer = self.peer(client)?;
        expect_number(from, peer.next_message)?;
        let acknowledged = from.valid("acknowledgement", |&total| peer.backlog.can_acknowledge(total))?;
        let (clock, mut number): (u64, _) = (from.take()?, peer.requests);
        let mut orders = Vec::new();
        for _ in 0..from.valid("count of requests", |&count: &usize| count <= WINDOW)? {
            number = number.checked_add(1).ok_or(NetError::Closed(Closed::Flooded))?;
            let order = Order::read(from, number)?;
            orders.push(Order { at: order.at.min(latest), ..order });
        }
        from.finish()?;
        if (number - peer.verdicts) as usize > WINDOW {
            return Err(NetError::Closed(Closed::Flooded));
        }
        peer.orders.extend(orders);
        peer.backlog.acknowledge(acknowledged);
        (peer.next_message, peer.requests) = (peer.next_message.wrapping_add(1), number);
        (peer.echo, peer.silence) = (Some(now.wrapping_sub(clock).cast_signed()), 0);
        Ok(())
    }

    /// As [`World::advance`], carrying out each request at the instant that its client predicted it
    /// for, or at once if it came late.
    ///
    /// A `step` of 0 says that the clock is stopped, as in a pause or a game of turns. Requests do
    /// not wait then, and clients stop their clocks too.
    pub fn advance(&mut self, world: &mut World<K, C>, step: Duration) -> Duration {
        self.advance_with(world, step, |_, _| Ok(()))
    }

    /// As [`advance`](Self::advance), with `check` asked about each request just before it is
    /// carried out. It may correct the aim, or refuse with a reason such as [`Refusal::Vetoed`].
    ///
    /// A key that repeats is checked when it is pressed or aimed. To judge each of its casts, use
    /// [`Behaviour::allow_cast`](crate::world::Behaviour::allow_cast).
    pub fn advance_with(
        &mut self,
        world: &mut World<K, C>,
        step: Duration,
        mut check: impl FnMut(&World<K, C>, &mut Request<K, C>) -> Verdict<K>,
    ) -> Duration {
        self.follow(world);
        self.limit_unsent(world);
        self.is_paused = step.is_zero();
        self.pass_time(nanos(step));
        core::mem::take(&mut self.abandoned).into_iter().for_each(|actor| let_go(world, actor));

        let start = world.time();
        let end = if self.is_paused { u64::MAX } else { world.state.time.saturating_add(nanos(step)) };
        while let Some((due, client)) = self.next_due(world.state.time).filter(|&(due, _)| due <= end) {
            if !self.is_paused && !world.advance(Duration::from_nanos(due - world.state.time)).is_zero() {
                return step - (world.time() - start);
            }
            self.judge(world, client, &mut check);
        }
        world.advance(step - (world.time() - start))
    }

    fn pass_time(&mut self, step: u64) {
        let rate = f64::from(self.settings.requests_per_second);
        // With the clock stopped, calls are the only measure of time.
        let earned = if step == 0 { 1.0 } else { rate * step as f64 / SECOND as f64 };
        for peer in self.peers.values_mut() {
            peer.allowance = (peer.allowance + earned).min(rate);
            // A leap of the world's clock is no silence of the client's.
            peer.silence = peer.silence.saturating_add(step.min(SECOND));
        }
    }

    fn next_due(&self, now: u64) -> Option<(u64, ClientId)> {
        let firsts = self
            .peers
            .iter()
            .filter_map(|(&client, peer)| Some((peer.orders.front()?.at.max(peer.not_before), client)));
        firsts.min().map(|(due, client)| (due.max(now), client))
    }

    /// Deals with a client's first order, or puts it off.
    fn judge(
        &mut self,
        world: &mut World<K, C>,
        client: ClientId,
        check: &mut impl FnMut(&World<K, C>, &mut Request<K, C>) -> Verdict<K>,
    ) -> Option<()> {
        let (peer, owns) = (self.peers.get_mut(&client)?, |actor| self.owners.get(&actor) == Some(&client));
        let first = peer.orders.front()?;
        if !self.is_paused
            && owns(first.ability.actor)
            && let Some(ready) = first.postponed(world, nanos(self.settings.patience))
        {
            peer.not_before = ready;
            return None;
        }
        peer.not_before = 0;
        let mut order = peer.orders.pop_front()?;
        let is_allowed = !order.command.is_aimed() || peer.allowance >= 1.0;
        peer.allowance -= f64::from(is_allowed && order.command.is_aimed());
        let unseen = order
            .aim
            .targets
            .iter()
            .find(|&&target| !(owns(target) || peer.may_see(target) || peer.has_seen(target)));
        let verdict = if !is_allowed {
            Err(Refusal::TooFast)
        } else if !owns(order.ability.actor) {
            Err(Refusal::NotOwner)
        } else if let Some(&target) = unseen {
            Err(Refusal::BadTarget(target))
        } else {
            let aim = core::mem::take(&mut order.aim);
            let mut request = Request { client, command: order.command, ability: order.ability, aim };
            check(world, &mut request).and_then(|()| order.perform(world, request.aim))
        };
        let refusal = verdict.err()?;
        let schema = world.actor(order.ability.actor).ok().map(|actor| actor.schema());
        let audience = Audience { shelf: &self.shelf, owners: &self.owners, owner: Some(client), schema };
        peer.refusals.push((order.number, audience.refusal(refusal)));
        Some(())
    }
}

/// Does what lifting every key would, but casts nothing that was charging.
fn let_go<K: AttributeType, C: EffectContext>(world: &mut World<K, C>, actor: ActorId) {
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

//! The server's side of a networked game.

use std::{
    fmt, mem,
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

#[cfg(feature = "udp")]
use attr_core::net::udp::{Host, HostConfig, UdpError};
use attr_core::{
    AttributeType, EffectContext,
    net::{ClientId, Closed, NetError, Request, Server, ServerNotice, Settings},
    world::{self, ActorId, Refusal},
};
use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, resource::IsResource, system::SystemParam};
use bevy_time::{Real, Time, Virtual};
use hashbrown::HashSet;

use crate::{
    Actor, AttrSystems, AttrWorld,
    plugin::{AdvanceAlone, StepSchedule},
    ties::Ties,
};

/// Replicates the [`AttrWorld`] while the app has an [`AttrServer`] resource, and advances the world
/// through it. Add it after [`AttrPlugin`](crate::AttrPlugin).
///
/// The host plays on the world itself, so a listen server needs nothing more. When the world's clock is
/// paused, so are the clients', and their requests still run.
#[derive(Debug)]
#[must_use = "add it to the app"]
pub struct AttrServerPlugin<K: AttributeType, C: EffectContext = ()> {
    check: Check<K, C>,
}

type CheckFn<K, C> =
    dyn Fn(&mut Request<K, C>, &RequestContext<'_, K, C>) -> Result<(), Refusal<K>> + Send + Sync;

#[derive(Resource, Clone)]
struct Check<K: AttributeType, C: EffectContext>(Arc<CheckFn<K, C>>);

impl<K: AttributeType, C: EffectContext> fmt::Debug for Check<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Check(..)")
    }
}

impl<K: AttributeType, C: EffectContext> Default for AttrServerPlugin<K, C> {
    fn default() -> Self {
        Self::with_check(|_, _| Ok(()))
    }
}

impl<K: AttributeType, C: EffectContext> AttrServerPlugin<K, C> {
    /// A plugin that calls `check` just before each of a client's requests runs. An aim is only the
    /// client's claim, which `check` may correct or refuse, as in [`Server::advance_with`].
    pub fn with_check(
        check: impl Fn(&mut Request<K, C>, &RequestContext<'_, K, C>) -> Result<(), Refusal<K>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self { check: Check(Arc::new(check)) }
    }
}

impl<K: AttributeType, C: EffectContext> Plugin for AttrServerPlugin<K, C> {
    fn build(&self, app: &mut App) {
        let step = StepSchedule::of::<K, C>(app);
        let is_paused = |time: Res<Time<Virtual>>| time.is_paused() || time.relative_speed() == 0.0;
        app.insert_resource(self.check.clone())
            .add_systems(
                PreUpdate,
                (receive::<K, C>, stand_still::<K, C>.run_if(is_paused)).chain().in_set(AttrSystems::Receive),
            )
            .add_systems(
                step,
                (
                    advance::<K, C>.in_set(AttrSystems::Advance).before(AdvanceAlone),
                    stand_still::<K, C>.after(AttrSystems::Advance).before(AttrSystems::Sync),
                ),
            )
            .add_systems(PostUpdate, send::<K, C>.in_set(AttrSystems::Send));
    }
}

/// What a [check](AttrServerPlugin::with_check) can read.
pub struct RequestContext<'a, K: AttributeType, C: EffectContext = ()> {
    /// The world, at the instant at which the request runs.
    pub world: &'a world::World<K, C>,
    entity_of: &'a dyn Fn(ActorId) -> Option<EntityRef<'a>>,
}

impl<'a, K: AttributeType, C: EffectContext> RequestContext<'a, K, C> {
    /// A component of the actor's entity, such as its `Transform`.
    #[must_use]
    pub fn get<T: Component>(&self, actor: ActorId) -> Option<&'a T> {
        (self.entity_of)(actor)?.get()
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for RequestContext<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RequestContext").finish_non_exhaustive()
    }
}

/// On the server: the client that may cast for this entity's actor, and predicts it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnedBy(pub ClientId);

/// On the server: the only clients that see this entity's actor, apart from its owner. Without it, all do.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct VisibleTo(pub Vec<ClientId>);

/// A client passed the handshake. What an observer spawns for it is in its first update.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientJoined {
    /// Which.
    pub client: ClientId,
}

/// A client's connection ended, or its handshake was refused. Its actors stay.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientLeft {
    /// Which.
    pub client: ClientId,
    /// Why.
    pub reason: Closed,
}

/// A running [`Server`], which it dereferences to. Insert it to host a game, and remove it to stop.
///
/// [`AttrServerPlugin`] calls the server's `receive`, `advance`, `send` and `next_notice`, so the game
/// must not.
#[derive(Resource, Debug)]
pub struct AttrServer<K: AttributeType, C: EffectContext = ()> {
    transport: Transport<K, C>,
    /// Whether [`AttrSystems::Advance`] has run in this step.
    has_advanced: bool,
    is_update_due: bool,
    /// The actors that had an [`OwnedBy`] at the last update.
    owned: HashSet<ActorId>,
    /// Whether any had a [`VisibleTo`] then.
    had_hidden: bool,
}

#[derive(Debug)]
enum Transport<K: AttributeType, C: EffectContext> {
    Game {
        server: Box<Server<K, C>>,
        received: Queue,
        sent: Queue,
    },
    #[cfg(feature = "udp")]
    Udp(Box<Host<K, C>>),
}

impl<K: AttributeType, C: EffectContext> AttrServer<K, C> {
    /// A server for the game's own transport, which needs one reliable, ordered channel each way. That
    /// calls [`connect`](Self::connect), [`disconnect`](Server::disconnect),
    /// [`insert_received`](Self::insert_received) and [`take_sent`](Self::take_sent).
    #[must_use]
    pub fn new(world: &mut world::World<K, C>, settings: Settings) -> Self {
        let server = Box::new(Server::new(world, settings));
        Self::on(Transport::Game { server, received: Vec::new(), sent: Vec::new() })
    }

    /// A server on a UDP socket.
    ///
    /// # Errors
    /// As [`Host::listen`].
    #[cfg(feature = "udp")]
    pub fn listen(world: &mut world::World<K, C>, config: HostConfig) -> Result<Self, UdpError> {
        Ok(Self::on(Transport::Udp(Box::new(Host::listen(world, config)?))))
    }

    fn on(transport: Transport<K, C>) -> Self {
        Self {
            transport,
            has_advanced: false,
            is_update_due: false,
            owned: HashSet::new(),
            had_hidden: false,
        }
    }

    /// The UDP host, if it is one: for its address, and the game's own messages.
    #[cfg(feature = "udp")]
    pub fn udp_mut(&mut self) -> Option<&mut Host<K, C>> {
        if let Transport::Udp(host) = &mut self.transport { Some(host) } else { None }
    }

    /// As [`Server::connect`]. It also drops the messages that wait from that client's last connection.
    pub fn connect(&mut self, client: ClientId) {
        if let Some((received, sent)) = self.queues() {
            [received, sent].into_iter().for_each(|queue| queue.retain(|&(other, _)| other != client));
        }
        (**self).connect(client);
    }

    /// Gives it a client's message, for the next [`AttrSystems::Receive`]. A client whose message cannot
    /// be read is disconnected. On UDP it does nothing.
    pub fn insert_received(&mut self, client: ClientId, message: impl Into<Vec<u8>>) {
        if let Some((received, _)) = self.queues() {
            received.push((client, message.into()));
        }
    }

    /// Takes out the messages that [`AttrSystems::Send`] wrote, oldest first. On UDP there are none.
    #[must_use = "each must reach its client"]
    pub fn take_sent(&mut self) -> Vec<(ClientId, Vec<u8>)> {
        self.queues().map(|(_, sent)| mem::take(sent)).unwrap_or_default()
    }

    fn queues(&mut self) -> Option<(&mut Queue, &mut Queue)> {
        match &mut self.transport {
            Transport::Game { received, sent, .. } => Some((received, sent)),
            #[cfg(feature = "udp")]
            Transport::Udp(_) => None,
        }
    }
}

type Queue = Vec<(ClientId, Vec<u8>)>;

impl<K: AttributeType, C: EffectContext> Deref for AttrServer<K, C> {
    type Target = Server<K, C>;

    fn deref(&self) -> &Server<K, C> {
        match &self.transport {
            Transport::Game { server, .. } => server,
            #[cfg(feature = "udp")]
            Transport::Udp(host) => host,
        }
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for AttrServer<K, C> {
    fn deref_mut(&mut self) -> &mut Server<K, C> {
        match &mut self.transport {
            Transport::Game { server, .. } => server,
            #[cfg(feature = "udp")]
            Transport::Udp(host) => host,
        }
    }
}

fn receive<K: AttributeType, C: EffectContext>(
    If(mut server): If<ResMut<AttrServer<K, C>>>,
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    _time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let Some(world) = world.bypass_change_detection().try_mut() else { return };
    match &mut server.transport {
        Transport::Game { server, received, .. } => {
            for (client, message) in received.drain(..) {
                match server.receive(world, client, &message) {
                    Ok(()) | Err(NetError::Closed(_) | NetError::UnknownClient(_)) => {}
                    Err(error) => {
                        log::warn!("{client} is disconnected: {error}");
                        server.disconnect(client);
                    }
                }
            }
        }
        #[cfg(feature = "udp")]
        Transport::Udp(host) => {
            host.poll(world, _time.delta()).unwrap_or_else(|error| log::error!("the host's socket: {error}"));
        }
    }
    while let Some(notice) = server.next_notice() {
        match notice {
            ServerNotice::Joined(client) => commands.trigger(ClientJoined { client }),
            ServerNotice::Left(client, reason) => commands.trigger(ClientLeft { client, reason }),
            _ => {}
        }
    }
}

#[derive(SystemParam)]
struct Stepper<'w, 's, K: AttributeType, C: EffectContext> {
    server: ResMut<'w, AttrServer<K, C>>,
    world: ResMut<'w, AttrWorld<K, C>>,
    check: Res<'w, Check<K, C>>,
    entities: Query<'w, 's, EntityRef<'static>, (Without<IsResource>, Allow<Disabled>)>,
}

impl<K: AttributeType, C: EffectContext> Stepper<'_, '_, K, C> {
    fn advance(&mut self, step: Duration) {
        let Self { server, world, check, entities } = self;
        if world.is_client() {
            return;
        }
        server.is_update_due = true;
        AttrWorld::edit(world, |AttrWorld { world, ties, owed, .. }| {
            let step = if step.is_zero() { step } else { step.saturating_add(mem::take(owed)) };
            let entity_of = |actor| entities.get(Ties::holder(ties, actor)?).ok();
            *owed += server.advance_with(world, step, |world, request| {
                check.0(request, &RequestContext { world, entity_of: &|actor| entity_of(actor) })
            });
        });
    }
}

fn advance<K: AttributeType, C: EffectContext>(If(mut stepper): If<Stepper<K, C>>, time: Res<Time>) {
    stepper.advance(time.delta());
    stepper.server.has_advanced = true;
}

/// Runs requests, and tells clients that the clock is stopped, unless it has just moved.
fn stand_still<K: AttributeType, C: EffectContext>(If(mut stepper): If<Stepper<K, C>>) {
    if !mem::take(&mut stepper.server.has_advanced) {
        stepper.advance(Duration::ZERO);
    }
}

fn send<K: AttributeType, C: EffectContext>(
    If(server): If<ResMut<AttrServer<K, C>>>,
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    owners: Query<(&Actor, &OwnedBy), Allow<Disabled>>,
    hidden: Query<(), (With<VisibleTo>, Allow<Disabled>)>,
    actors: Query<(&Actor, Option<&VisibleTo>), Allow<Disabled>>,
) {
    let server = server.into_inner();
    let Some(world) = world.bypass_change_detection().try_mut() else { return };
    if !mem::take(&mut server.is_update_due) {
        return;
    }

    let owned = owners.iter().map(|(actor, _)| actor.0).collect();
    for actor in mem::replace(&mut server.owned, owned) {
        if !server.owned.contains(&actor) {
            server.set_owner(actor, None);
        }
    }
    owners.iter().for_each(|(actor, owner)| server.set_owner(actor.0, owner.0));

    // An actor with no entity yet may be about to get a `VisibleTo`, so it is not among those shown.
    let has_hidden = !hidden.is_empty();
    if mem::replace(&mut server.had_hidden, has_hidden) || has_hidden {
        for client in server.clients().collect::<Vec<_>>() {
            let shown = actors.iter().filter(|(_, only)| only.is_none_or(|only| only.0.contains(&client)));
            _ = if has_hidden {
                server.set_visible(client, shown.map(|(actor, _)| actor.0))
            } else {
                server.set_all_visible(client)
            };
        }
    }

    match &mut server.transport {
        Transport::Game { server, sent, .. } => {
            server.send(world, |client, bytes| sent.push((client, bytes.to_vec())));
        }
        #[cfg(feature = "udp")]
        Transport::Udp(host) => host.flush(world),
    }
}

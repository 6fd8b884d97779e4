//! A client's side of a networked game.

use std::{
    marker::PhantomData,
    mem,
    ops::{Deref, DerefMut},
    sync::Arc,
};

#[cfg(feature = "udp")]
use attr_core::net::udp::Guest;
use attr_core::{
    AttributeType, EffectContext,
    net::{Client, ClientNotice},
    world,
};
use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time, Virtual};

use crate::{
    AttrSystems, AttrWorld,
    events::CastRefused,
    mirror::{self, Mirror, Mirrors},
    plugin::StepSchedule,
};

/// Runs the [`AttrClient`] of an [`AttrWorld`] that has [joined](AttrWorld::join) a server. Add it after
/// [`AttrPlugin`](crate::AttrPlugin).
///
/// The app then has the entities, mirrors and events that a host has. Only the server can pause its clock.
#[derive(Debug)]
#[must_use = "add it to the app"]
pub struct AttrClientPlugin<K: AttributeType, C: EffectContext = ()>(PhantomData<fn() -> (K, C)>);

impl<K: AttributeType, C: EffectContext> Default for AttrClientPlugin<K, C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<K: AttributeType, C: EffectContext> Plugin for AttrClientPlugin<K, C> {
    fn build(&self, app: &mut App) {
        let step = StepSchedule::of::<K, C>(app);
        app.add_systems(PreUpdate, receive::<K, C>.in_set(AttrSystems::Receive))
            .add_systems(PreUpdate, notify::<K, C>.after(AttrSystems::Sync))
            .add_systems(step, advance::<K, C>.after(AttrSystems::LoadContent).before(AttrSystems::Advance))
            .add_systems(PostUpdate, send::<K, C>.in_set(AttrSystems::Send));
        let controlled = Mirror::new::<Controlled>(|ecs, actors| {
            if ecs.get_resource().is_some_and(AttrWorld::<K, C>::is_client) {
                mirror::mark::<K, C, Controlled>(ecs, actors, |world, actor| {
                    world.client().is_some_and(|client| client.owns(actor))
                });
            }
        });
        Arc::make_mut(&mut app.world_mut().resource_mut::<Mirrors>().0).push(controlled);
    }
}

/// This player gives the entity's actor its input. A client puts it on the actors that it owns. A host
/// may put it on its own, so that one input system serves both.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controlled;

/// A change in the client's connection, ownership or predictions. It is triggered after the
/// [`Sync`](AttrSystems::Sync) of `PreUpdate`, so the entities are there.
#[derive(Event, Clone, Debug, PartialEq)]
pub struct ClientEvent<K: AttributeType>(pub ClientNotice<K>);

/// A running [`Client`], which it dereferences to. Make it from a `Client`, for the game's own
/// transport, or from a UDP `Guest`.
///
/// [`AttrClientPlugin`] calls the client's `receive`, `advance`, `send` and `next_notice`, and takes its
/// events, so the game must not.
#[derive(Debug)]
pub struct AttrClient<K: AttributeType, C: EffectContext = ()>(Transport<K, C>);

#[derive(Debug)]
enum Transport<K: AttributeType, C: EffectContext> {
    Game {
        client: Box<Client<K, C>>,
        received: Vec<Vec<u8>>,
        sent: Vec<Vec<u8>>,
    },
    #[cfg(feature = "udp")]
    Udp(Box<Guest<K, C>>),
}

impl<K: AttributeType, C: EffectContext> From<Client<K, C>> for AttrClient<K, C> {
    fn from(client: Client<K, C>) -> Self {
        Self(Transport::Game { client: Box::new(client), received: Vec::new(), sent: Vec::new() })
    }
}

#[cfg(feature = "udp")]
impl<K: AttributeType, C: EffectContext> From<Guest<K, C>> for AttrClient<K, C> {
    fn from(guest: Guest<K, C>) -> Self {
        Self(Transport::Udp(Box::new(guest)))
    }
}

impl<K: AttributeType, C: EffectContext> AttrClient<K, C> {
    /// The UDP guest, if it is one: for the game's own messages.
    #[cfg(feature = "udp")]
    pub fn udp_mut(&mut self) -> Option<&mut Guest<K, C>> {
        if let Transport::Udp(guest) = &mut self.0 { Some(guest) } else { None }
    }

    /// Gives it the server's next message, for the next [`AttrSystems::Receive`]. One that cannot be read
    /// ends the connection. On UDP it does nothing.
    pub fn insert_received(&mut self, message: impl Into<Vec<u8>>) {
        match &mut self.0 {
            Transport::Game { received, .. } => received.push(message.into()),
            #[cfg(feature = "udp")]
            Transport::Udp(_) => {}
        }
    }

    /// Takes out the messages that [`AttrSystems::Send`] wrote, oldest first. On UDP there are none.
    #[must_use = "each must reach the server"]
    pub fn take_sent(&mut self) -> Vec<Vec<u8>> {
        match &mut self.0 {
            Transport::Game { sent, .. } => mem::take(sent),
            #[cfg(feature = "udp")]
            Transport::Udp(_) => Vec::new(),
        }
    }
}

impl<K: AttributeType, C: EffectContext> Deref for AttrClient<K, C> {
    type Target = Client<K, C>;

    fn deref(&self) -> &Client<K, C> {
        match &self.0 {
            Transport::Game { client, .. } => client,
            #[cfg(feature = "udp")]
            Transport::Udp(guest) => guest,
        }
    }
}

impl<K: AttributeType, C: EffectContext> DerefMut for AttrClient<K, C> {
    fn deref_mut(&mut self) -> &mut Client<K, C> {
        match &mut self.0 {
            Transport::Game { client, .. } => client,
            #[cfg(feature = "udp")]
            Transport::Udp(guest) => guest,
        }
    }
}

impl<K: AttributeType, C: EffectContext> AttrWorld<K, C> {
    /// Makes this a copy of a server's world, and returns the old world, as [`replace`](Self::replace)
    /// does. The client's rules must have the server's content, so wait until that has loaded.
    pub fn join(&mut self, client: impl Into<AttrClient<K, C>>) -> world::World<K, C> {
        let old = self.leave();
        self.client = Some(client.into());
        old
    }

    /// Drops the client, if there is one, and starts an empty world with the plugin's seed and the rules
    /// that the app had before it joined. It returns the old world, as [`replace`](Self::replace) does.
    pub fn leave(&mut self) -> world::World<K, C> {
        self.replace(world::World::new(self.world.rules().clone(), self.seed))
    }

    /// The client, from [`join`](Self::join) until [`leave`](Self::leave), even if its connection has ended.
    #[must_use]
    pub fn client(&self) -> Option<&AttrClient<K, C>> {
        self.client.as_ref()
    }

    /// The client, for its transport and for requests that [`ActorCommands`](crate::ActorCommands) lack.
    pub fn client_mut(&mut self) -> Option<&mut AttrClient<K, C>> {
        self.client.as_mut()
    }
}

fn receive<K: AttributeType, C: EffectContext>(
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    real: Res<Time<Real>>,
    time: Res<Time<Virtual>>,
) {
    AttrWorld::edit(&mut world, |world| {
        let Some(client) = &mut world.client else { return };
        match &mut client.0 {
            Transport::Game { client, received, .. } => {
                for message in received.drain(..) {
                    if let Err(error) = client.receive(&message)
                        && client.closed().is_none()
                    {
                        log::warn!("leaving the server: {error}");
                        client.disconnect();
                    }
                }
            }
            #[cfg(feature = "udp")]
            Transport::Udp(guest) => guest.poll(real.delta()).unwrap_or_else(|error| log::error!("{error}")),
        }
        // No step will come, and a client that falls silent is dropped.
        if time.is_paused() || time.relative_speed() == 0.0 {
            client.advance(real.delta());
        }
    });
}

fn advance<K: AttributeType, C: EffectContext>(If(mut world): If<ResMut<AttrWorld<K, C>>>, time: Res<Time>) {
    AttrWorld::edit(&mut world, |world| {
        world.client.iter_mut().for_each(|client| client.advance(time.delta()));
    });
}

fn notify<K: AttributeType, C: EffectContext>(
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    mut commands: Commands,
) {
    let world = world.bypass_change_detection();
    while let Some(notice) = world.client.as_mut().and_then(|client| client.next_notice()) {
        if let ClientNotice::Refused { ability, reason, .. } = &notice
            && let Some(entity) = world.entity_of(ability.actor())
            && let Ok(ability) = world.ability(*ability)
        {
            commands.trigger(CastRefused { entity, name: ability.name().into(), reason: reason.clone() });
        }
        commands.trigger(ClientEvent(notice));
    }
}

fn send<K: AttributeType, C: EffectContext>(If(mut world): If<ResMut<AttrWorld<K, C>>>) {
    match world.bypass_change_detection().client.as_mut().map(|client| &mut client.0) {
        Some(Transport::Game { client, sent, .. }) => client.send(|bytes| sent.push(bytes.to_vec())),
        #[cfg(feature = "udp")]
        Some(Transport::Udp(guest)) => guest.flush().unwrap_or_else(|error| log::error!("{error}")),
        None => {}
    }
}

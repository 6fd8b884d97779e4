//! A host's guests.

use std::{borrow::Cow, collections::BTreeMap, net::SocketAddr};

use attr_core::{
    net::{
        ClientId, ServerNotice,
        udp::{self, Channel, HostConfig},
    },
    prelude::*,
};
use emath::pos2;

use super::message::{MAX_TO_HOST, ToGuest, ToHost};
use crate::{
    Failure, Stat, aim,
    fight::{Fight, STEP},
    map::FLOOR,
    scene::Side,
};

const MAX_GUESTS: usize = 16;

#[derive(Debug)]
pub struct Lobby {
    server: udp::Host<Stat>,
    is_pvp: bool,
    /// The host's own player, if it has one.
    player: Option<ActorId>,
    seats: BTreeMap<ClientId, Seat>,
    /// How many have ever joined, for their names.
    arrivals: u64,
}

#[derive(Debug)]
struct Seat {
    actor: ActorId,
    /// The guest's step at its newest steering, so that an older one cannot overtake it.
    steered: u64,
}

impl Lobby {
    pub fn open(
        fight: &mut Fight,
        address: SocketAddr,
        is_pvp: bool,
        player: Option<ActorId>,
    ) -> Result<Self, Failure> {
        let mut config = HostConfig::default();
        (config.address, config.max_clients) = (address, MAX_GUESTS);
        let server = udp::Host::listen(&mut fight.world, config)
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        Ok(Self { server, is_pvp, player, seats: BTreeMap::new(), arrivals: 0 })
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Steps the fight, between hearing from the guests and telling them of it.
    pub fn step(
        &mut self,
        fight: &mut Fight,
        notices: &mut Vec<String>,
    ) -> Result<Vec<Event<Stat>>, Failure> {
        self.server.poll(&mut fight.world, STEP)?;
        while let Some(event) = self.server.next_notice() {
            notices.extend(self.meet(event, fight)?);
        }
        while let Some((client, bytes)) = self.server.next_message() {
            self.hear(client, &bytes, fight)?;
        }
        let events = fight.step_with(|world, scene| {
            self.server.advance_with(world, STEP, |world, request| {
                // Of a guest's aim only the point is believed. Where it stands, and whom it can
                // reach from there, the host works out for itself.
                let pointer = request.aim.point.map(|point| FLOOR.clamp(pos2(point.x, point.y)));
                request.aim = aim::of(request.ability(), pointer, world, scene).ok_or(Refusal::NotGranted)?;
                Ok(())
            });
        })?;
        let scene = postcard::to_allocvec(&ToGuest::Scene(Cow::Borrowed(&fight.scene)))?;
        self.server.broadcast(Channel::Unreliable, &scene);
        self.server.flush(&mut fight.world);
        Ok(events)
    }

    /// Gives a guest a fighter or takes it away, and says so.
    fn meet(&mut self, event: ServerNotice, fight: &mut Fight) -> Result<Option<String>, WorldError> {
        Ok(Some(match event {
            ServerNotice::Joined(client) => {
                self.arrivals += 1;
                let (name, side) = (format!("Guest {}", self.arrivals), self.side_to_join(fight));
                let actor = fight.add_fighter(&name, side)?;
                self.server.set_owner(actor, client);
                self.seats.insert(client, Seat { actor, steered: 0 });
                format!("{name} joins {side}")
            }
            ServerNotice::Left(client, reason) => match self.seats.remove(&client) {
                Some(Seat { actor, .. }) => {
                    let notice = format!("{} leaves: {reason}", fight.world.actor(actor)?);
                    self.server.set_owner(actor, None);
                    fight.remove(actor)?;
                    notice
                }
                None => format!("A guest was turned away: {reason}"),
            },
            _ => return Ok(None),
        }))
    }

    fn side_to_join(&self, fight: &Fight) -> Side {
        let players = || self.seats.values().map(|seat| seat.actor).chain(self.player);
        let count = |side| players().filter(|actor| fight.scene.bodies[actor].side == side).count();
        if self.is_pvp && count(Side::Red) < count(Side::Blue) { Side::Red } else { Side::Blue }
    }

    fn hear(&mut self, client: ClientId, bytes: &[u8], fight: &mut Fight) -> Result<(), Failure> {
        let Some(seat) = self.seats.get_mut(&client).filter(|_| bytes.len() <= MAX_TO_HOST) else {
            return Ok(());
        };
        match postcard::from_bytes(bytes) {
            Ok(ToHost::Steer(step, steering)) if step > seat.steered => {
                seat.steered = step;
                fight.steer(seat.actor, steering);
            }
            Ok(ToHost::Steer(..)) => {}
            Ok(ToHost::Equip(loadout)) => {
                for complaint in loadout.equip(&mut fight.world, seat.actor) {
                    let notice = postcard::to_allocvec(&ToGuest::ClientNotice(complaint))?;
                    // A guest that has no room for it goes without.
                    _ = self.server.send_message(client, Channel::Reliable, &notice);
                }
            }
            Err(_) => self.server.disconnect(client),
        }
        Ok(())
    }
}

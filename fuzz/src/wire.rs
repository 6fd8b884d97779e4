//! A server and a client that talk through memory, and edits to what they say.
//!
//! Two sessions run side by side, and one is spared every message that the other refuses. If they
//! stay alike, a refusal has changed nothing.

use std::time::Duration;

use attr_core::{
    net::{Client, ClientId, NetError, Server, Settings},
    prelude::*,
};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use crate::{
    fight::{Blow, Fight, Random, Stat},
    game::{GAMES, Game, skirmish},
    laws::assert_world_round_trips,
    play::{hear, inspect},
};

const PLAYER: ClientId = ClientId(1);
const TICK: Duration = Duration::from_millis(100);
const MOST_TICKS: u64 = 12;

/// Who is sent the edited messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Server,
    Client,
}

struct Session {
    game: &'static Game,
    world: Fight,
    server: Server<Stat, Blow>,
    client: Client<Stat, Blow>,
}

impl Session {
    fn new(game: &'static Game) -> Self {
        let mut world = game.world.clone();
        let mut server = Server::new(&mut world, Settings::default());
        server.connect(PLAYER);
        server.set_owner(world.actors().next().unwrap().id(), PLAYER);
        Self { game, server, client: Client::new(world.rules().clone(), Settings::default()), world }
    }

    /// Gives the other end its turn, and returns what that says to `end`.
    fn messages_for(&mut self, end: End, seed: u64) -> Vec<Vec<u8>> {
        let mut messages = Vec::new();
        if end == End::Server {
            self.client.advance(TICK);
            self.ask(&mut Random::new(seed));
            self.client.send(|message| messages.push(message.to_vec()));
            hear(self.client.drain_events());
        } else {
            self.server.advance(&mut self.world, if seed % 17 == 3 { Duration::ZERO } else { TICK });
            skirmish(&mut self.world, seed, 4);
            if seed % 61 == 5 {
                self.world.reload(self.game.patch.clone()).unwrap();
            } else if seed % 13 == 7 {
                _ = self.server.set_visible(PLAYER, self.world.actors().take(2).map(|actor| actor.id()));
            }
            self.server.send(&mut self.world, |_, message| messages.push(message.to_vec()));
        }
        messages
    }

    fn ask(&mut self, random: &mut Random) -> Option<()> {
        let world = self.client.world();
        let abilities = world.actor(self.client.owned().next()?).ok()?.abilities();
        let (ability, target) = (random.pick(abilities)?.id(), random.pick(world.actors())?.id());
        let aim = Cause::at(target).origin([0.0, 0.0]).point([1.0, 2.0]).given("power", 3.0);
        let aim = aim.context(Blow { critical: true, pierce: 0.5 });
        match random.below(8) {
            0 => self.client.release(ability),
            1 => self.client.cancel(ability),
            2 => self.client.aim(ability, aim),
            3 => self.client.cast(ability, aim),
            _ => self.client.press(ability, aim),
        }
        .ok()
    }

    /// Whether the message was taken. One that ends the connection is.
    fn deliver(&mut self, end: End, message: &[u8]) -> bool {
        let outcome = match end {
            End::Server => self.server.receive(&mut self.world, PLAYER, message),
            End::Client => self.client.receive(message),
        };
        matches!(outcome, Ok(()) | Err(NetError::Closed(_)))
    }
}

/// Plays a session in which `data` chooses what happens, and edits the messages to `victim`.
pub fn converse(victim: End, data: &[u8]) -> Result<()> {
    let (edits, mut is_true) = (&mut Unstructured::new(data), true);
    let game = edits.choose(&*GAMES)?;
    let (mut session, mut spared) = (Session::new(game), Session::new(game));
    let (seed, true_ticks) = (u64::from(edits.arbitrary::<u16>()?), edits.int_in_range(0..=3)?);
    let mut last_edit = true_ticks;
    for tick in 0..MOST_TICKS {
        if tick > last_edit + 1 {
            break;
        }
        let mut was_refused = false;
        for end in [End::Server, End::Client] {
            let messages = session.messages_for(end, seed + tick);
            assert_eq!(messages, spared.messages_for(end, seed + tick));
            'messages: for message in messages {
                // A refusal costs little, so the edits go on until one is taken.
                while end == victim && tick >= true_ticks && !edits.is_empty() {
                    last_edit = tick;
                    let edited = edit(&message, edits)?;
                    if session.deliver(end, &edited) {
                        assert!(spared.deliver(end, &edited));
                        is_true &= edited == message;
                        continue 'messages;
                    }
                    was_refused = true;
                }
                let is_taken = session.deliver(end, &message);
                assert_eq!(spared.deliver(end, &message), is_taken);
                assert!(is_taken || !is_true, "a true message was refused");
            }
        }
        assert!(session.world == spared.world);
        if victim == End::Client && was_refused {
            // What is hidden from a client is NaN, which equals nothing.
            assert_eq!(format!("{:?}", session.client.world()), format!("{:?}", spared.client.world()));
        }
        if victim == End::Client && tick == last_edit && !is_true {
            inspect(session.client.world());
        }
    }
    if victim == End::Server && !is_true {
        assert_world_round_trips(&session.world, Clone::clone);
    }
    Ok(())
}

fn edit(message: &[u8], edits: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    let mut bytes = message.to_vec();
    for _ in 0..edits.int_in_range(0..=3)? {
        let at = usize::from(edits.arbitrary::<u16>()?) % (bytes.len() + 1);
        let end = bytes.len().min(at + edits.int_in_range(0..=8)?);
        let replacement = match edits.int_in_range(0..=4)? {
            0 => {
                bytes[at..end].iter().map(|old| Ok(old ^ edits.arbitrary::<u8>()?)).collect::<Result<_>>()?
            }
            // A varint at the edge of some width.
            1 => postcard::to_allocvec(&(u64::MAX >> edits.int_in_range(0..=63)?)).unwrap(),
            2 => bytes[at..end].repeat(edits.int_in_range(0..=3)?),
            3 => {
                bytes.truncate(at);
                continue;
            }
            _ => {
                let length = edits.int_in_range(0..=64)?.min(edits.len());
                edits.bytes(length)?.to_vec()
            }
        };
        bytes.splice(at..end, replacement);
    }
    Ok(bytes)
}

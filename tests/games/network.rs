//! Generated games on a server with three clients, over links with delay and stalls.
//!
//! The first two actors belong to the first two clients, and their keys are worked from there. The third
//! client starts with no actor. Owners, sight and connections change as the game goes on.

#[path = "../net/describe.rs"]
mod describe;
#[path = "../net/mirror.rs"]
mod mirror;

use std::{cell::Cell, collections::VecDeque, time::Duration};

use attr_core::{
    net::{Client, ClientId, Server, Settings},
    prelude::*,
};

use self::{describe::describe, mirror::Mirror};
use crate::{
    check::{Verdict, check, ensure},
    game::{Loaded, events},
    lifetimes::Lifetimes,
    random::Random,
    schema::{GameWorld, Shot, Stat},
    show::{Show, difference},
    step::{AbilityCall, ActorCall, Step, Who},
};

const TICK: Duration = Duration::from_millis(50);

/// One direction of a reliable, ordered connection. Times are in ticks.
#[derive(Default)]
struct Link {
    delay: u32,
    stalled_until: u32,
    messages: VecDeque<(u32, Vec<u8>)>,
}

impl Link {
    fn push(&mut self, now: u32, message: &[u8]) {
        self.messages.push_back((now + self.delay, message.to_vec()));
    }

    fn pop(&mut self, now: u32) -> Option<Vec<u8>> {
        self.messages
            .pop_front_if(|message| message.0.max(self.stalled_until) <= now)
            .map(|message| message.1)
    }
}

struct Player {
    id: ClientId,
    client: Client<Stat, Shot>,
    mirror: Mirror,
    up: Link,
    down: Link,
}

impl Player {
    fn new(id: ClientId, world: &GameWorld, delay: u32) -> Self {
        let client = Client::new(world.rules().clone(), Settings::default());
        let [up, down] = [(); 2].map(|()| Link { delay, ..Link::default() });
        Self { id, client, mirror: Mirror::default(), up, down }
    }

    fn read_events(&mut self) -> Verdict {
        while let Some(event) = self.client.next_event() {
            let is_paired = self.mirror.follow(&event, self.client.world().rules().content());
            ensure(is_paired, "a client gets a second start or end", || {
                format!("{}: {}", self.id, event.show())
            })?;
        }
        Ok(())
    }

    /// Makes the call as a request. Returns false if it is not one that this client can make.
    fn request(&mut self, ability: AbilityId, call: &AbilityCall, world: &GameWorld) -> bool {
        _ = match call {
            _ if !self.client.owns(ability.actor()) => return false,
            AbilityCall::Cast(aim) => self.client.cast(ability, aim.cause(world)),
            AbilityCall::Press(aim) => self.client.press(ability, aim.cause(world)),
            AbilityCall::Aim(aim) => self.client.aim(ability, aim.cause(world)),
            AbilityCall::Release => self.client.release(ability),
            AbilityCall::Cancel => self.client.cancel(ability),
            _ => return false,
        };
        true
    }
}

struct Session<'a> {
    game: &'a Loaded<'a>,
    world: GameWorld,
    server: Server<Stat, Shot>,
    lifetimes: Lifetimes,
    players: Vec<Player>,
    /// In ticks.
    now: u32,
    /// The world's clock stands still between `Advance` steps, as in a game of turns.
    has_turns: bool,
}

impl<'a> Session<'a> {
    fn new(game: &'a Loaded<'a>) -> Self {
        let (mut world, mut random) = (game.world(), Random::new(game.seed).fork("links"));
        let server = Server::new(&mut world, Settings::default());
        let players = (0..3).map(|id| Player::new(ClientId(id), &world, random.below(4))).collect();
        let (lifetimes, has_turns) = (Lifetimes::default(), random.chance(15));
        let mut session = Self { game, world, server, lifetimes, players, now: 0, has_turns };
        (0..3).for_each(|place| session.connect(place));
        session
    }

    /// Gives a player a new client. Its handshake skips the link, so that no reload can overtake it.
    fn connect(&mut self, place: usize) {
        let player = &mut self.players[place];
        *player = Player::new(player.id, &self.world, player.up.delay);
        self.server.connect(player.id);
        player.client.send(|hello| self.server.receive(&mut self.world, player.id, hello).unwrap());
    }

    fn tick(&mut self, step: Duration) -> Verdict {
        for Player { id, client, up, .. } in &mut self.players {
            client.send(|message| up.push(self.now, message));
            while let Some(message) = up.pop(self.now) {
                let outcome = self.server.receive(&mut self.world, *id, &message);
                ensure(outcome.is_ok(), "the server refuses a message", || format!("{outcome:?}"))?;
            }
        }
        self.now += 1;
        self.server.advance(&mut self.world, step);
        self.read_events()?;
        self.server
            .send(&mut self.world, |id, message| self.players[id.0 as usize].down.push(self.now, message));
        for player in &mut self.players {
            player.client.advance(TICK);
            player.read_events()?;
            while let Some(message) = player.down.pop(self.now) {
                let outcome = player.client.receive(&message);
                ensure(outcome.is_ok(), "a client refuses a message", || format!("{outcome:?}"))?;
                player.read_events()?;
            }
        }
        Ok(())
    }

    fn run(&mut self, ticks: u32) -> Verdict {
        (0..ticks).try_for_each(|_| self.tick(if self.has_turns { Duration::ZERO } else { TICK }))
    }

    fn read_events(&mut self) -> Verdict {
        let events = events(&mut self.world);
        events.iter().try_for_each(|event| self.lifetimes.hear(event, self.world.rules().content()))
    }

    fn play(&mut self, step: &Step) -> Verdict {
        // What happens around a step depends on no other step, so that shrinking keeps it.
        let mut random = Random::new(self.game.seed).fork(&format!("{step:?}"));
        let is_spawn = matches!(step, Step::SpawnHero(_));
        match step {
            Step::Advance(time) => {
                let ticks = (time.as_nanos() / TICK.as_nanos()) as u32;
                (0..ticks).try_for_each(|_| self.tick(TICK))?;
                self.tick(*time - TICK * ticks)?;
            }
            Step::Ability(who, name, call) if random.chance(85) && self.request(*who, name, call) => {}
            _ => {
                // A full update would wipe out whatever a client has got wrong.
                if step.version().is_some() && random.chance(40) {
                    self.compare()?;
                }
                _ = self.game.play(step, &mut self.world);
            }
        }
        if let Step::Actor(_, ActorCall::Duplicate) = step {
            // `Spawned` alone announces a restored actor, with all that it holds.
            events(&mut self.world);
            self.lifetimes = Lifetimes::of(&self.world);
        }
        self.read_events()?;
        self.lifetimes.agrees_with(&self.world)?;
        if is_spawn && self.world.actors().count() <= 2 {
            let place = self.world.actors().count() as u32 - 1;
            self.server.set_owner(Who::Nth(place).find(&self.world), ClientId(place.into()));
            self.run(8)?;
        }
        self.disturb(&mut random);
        self.run(random.pick(&[0, 0, 1, 1, 2]))
    }

    fn request(&mut self, who: Who, name: &str, call: &AbilityCall) -> bool {
        let Some(ability) = who.ability(&self.world, name) else { return false };
        self.players.iter_mut().any(|player| player.request(ability, call, &self.world))
    }

    /// Now and then stalls a link, or changes an owner, what a client sees, or its connection.
    fn disturb(&mut self, random: &mut Random) {
        let place = random.below(3) as usize;
        let (player, until) = (&mut self.players[place], self.now + 2 + random.below(10));
        match random.below(100) {
            0..12 => player.up.stalled_until = until,
            12..18 => player.down.stalled_until = until,
            18 | 19 => self.server.set_owner(Who::Nth(random.below(3)).find(&self.world), player.id),
            20..23 => {
                let seen = self.world.actors().map(|actor| actor.id()).filter(|_| random.chance(50));
                self.server.set_visible(player.id, seen).unwrap();
            }
            23..29 => self.server.set_all_visible(player.id).unwrap(),
            29 => self.connect(place),
            _ => {}
        }
    }

    /// Stops the clock until every message has arrived. Each client must then have the server's world,
    /// and its events must add up to that world.
    fn compare(&mut self) -> Verdict {
        for player in &mut self.players {
            self.server.set_all_visible(player.id).unwrap();
            (player.up.stalled_until, player.down.stalled_until) = (0, 0);
        }
        let longest = self.players.iter().map(|player| player.up.delay).max().unwrap_or(0);
        (0..2 * longest + 2).try_for_each(|_| self.tick(Duration::ZERO))?;
        for Player { id, client, mirror, .. } in &self.players {
            ensure(client.unconfirmed() == 0, "a request is never answered", || id.to_string())?;
            let owns = |actor| self.server.owner(actor) == Some(*id);
            let [seen, real] = [client.world(), &self.world].map(|world| describe(world, owns));
            ensure(seen == real, "a client's world differs", || {
                format!("{id}: {}", difference(&seen, &real))
            })?;
            for actor in client.owned() {
                let [seen, real] =
                    [client.world(), &self.world].map(|it| it.actor(actor).unwrap().attributes());
                ensure(seen == real, "an owner's bases or modifiers differ", || {
                    format!("{seen:?}\n{real:?}")
                })?;
            }
            let state = Mirror::of(client.world());
            ensure(*mirror == state, "a client's events do not add up to its world", || {
                format!("{id}: {}", difference(&format!("{mirror:#?}"), &format!("{state:#?}")))
            })?;
        }
        Ok(())
    }
}

#[test]
fn clients_converge_and_every_start_has_exactly_one_end() {
    let ticks = Cell::new(0);
    check(|game| {
        let mut session = Session::new(game);
        game.steps.iter().try_for_each(|step| session.play(step))?;
        ticks.set(ticks.get() + u64::from(session.now));
        session.compare()
    });
    println!("{} ticks were played", ticks.get());
}

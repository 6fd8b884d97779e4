//! What replication costs in bytes, and in the server's time.

use std::time::Duration;

use attr_core::{
    files::Loader,
    net::{Client, ClientId, Server, Settings},
    prelude::*,
    world::Topic,
};

use crate::{
    harness::{ATTR, BASELINE, Goal, Row},
    report::Report,
    work::Work,
};

const ACTORS: usize = 2_000;
const CLIENTS: usize = 64;
const SEEN: usize = 200;
const RATE: u32 = 30;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);
const WARM_TICKS: u32 = 5 * RATE;
const TICKS: u32 = 20 * RATE;

#[derive(AttributeData)]
struct Soldier {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool, replicate = "owner")]
    mana: f32,
    #[attribute(replicate = "owner")]
    mana_regen: f32,
    #[attribute]
    attack: f32,
    #[attribute]
    armour: f32,
    #[attribute(min = 0)]
    speed: f32,
    #[attribute(replicate = "never")]
    threat: f32,
}

use SoldierAttribute as Stat;

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Blow {
    critical: bool,
    headshot: bool,
    from_behind: bool,
    bone: u8,
    material: u8,
    pierce: f32,
    distance: f32,
    #[context(default = 1.0)]
    multiplier: f32,
}

const CONTENT: &str = r#"
tags = ["Bleeding"]
regeneration = { pool = "Mana", rate = "ManaRegen", period = 0.5 }

[combat]
vital = "Health"
calculation = [
    { amount = "hit.amount * 100 / (100 + target.Armour)" },
    { amount = "hit.amount * 2", chance = 0.2, writes = { field = "critical" } },
]

[effects.bleed]
duration = 3
period = 1
grants = "Bleeding"
stacking = 3
modifiers = { attribute = "Speed", operator = "multi", amount = -0.1 }
on_tick.damage = "0.2 * source.Attack"

[abilities.strike]
input = "repeat"
cooldown = 1
costs = { pool = "Mana", amount = 5 }
delivery = "target"
on_hit = [{ damage = "source.Attack" }, { cue = "slash" }, { when = { chance = 0.3, then.apply = "bleed" } }]
"#;

struct Game {
    world: World<Stat, Blow>,
    server: Server<Stat, Blow>,
    /// Each with its own ability and target.
    clients: Vec<(Client<Stat, Blow>, AbilityId, ActorId)>,
    soldiers: Vec<(ActorId, AbilityId)>,
    /// The messages on their way to the server, and to each client.
    requests: Vec<(ClientId, Vec<u8>)>,
    updates: Vec<Vec<u8>>,
}

impl Game {
    /// The clients are spread so that every actor is seen.
    fn new(settings: &Settings) -> Self {
        let content = Loader::new().text("network.toml", CONTENT).load().unwrap();
        let mut world = World::new(Rules::builder().actor::<Soldier>().build(content).unwrap(), 1);
        world.listen_to(&[]);
        let soldier = Soldier {
            max_health: 5e3,
            health: 5e3,
            mana: 60.0,
            mana_regen: 5.0,
            attack: 12.0,
            armour: 30.0,
            speed: 5.0,
            threat: 1.0,
        };
        let enlist = |place| {
            let actor = world.spawn(&soldier, Team(place as u32 % 2)).unwrap();
            (actor, world.grant(actor, "strike").unwrap())
        };
        let soldiers: Vec<_> = (0..ACTORS).map(enlist).collect();
        let mut server = Server::new(&mut world, settings.clone());
        let join = |number| {
            let (id, first) = (ClientId(number as u64), number * (ACTORS - SEEN) / (CLIENTS - 1));
            let own = first + SEEN / 2;
            server.connect(id);
            server.set_visible(id, soldiers[first..first + SEEN].iter().map(|soldier| soldier.0)).unwrap();
            server.set_owner(soldiers[own].0, id);
            (Client::new(world.rules().clone(), settings.clone()), soldiers[own].1, soldiers[own ^ 1].0)
        };
        let clients = (0..CLIENTS).map(join).collect();
        Self { world, server, clients, soldiers, requests: Vec::new(), updates: Vec::new() }
    }

    fn run_clients(&mut self) {
        for ((client, ..), update) in self.clients.iter_mut().zip(self.updates.drain(..)) {
            client.advance(TICK);
            client.receive(&update).unwrap();
            _ = client.drain_events();
        }
    }

    fn send_requests(&mut self) {
        self.requests.clear();
        for (id, (client, ..)) in (0..).map(ClientId).zip(&mut self.clients) {
            client.send(|message| self.requests.push((id, message.to_vec())));
        }
    }

    fn run_server(&mut self) {
        for (id, message) in &self.requests {
            self.server.receive(&mut self.world, *id, message).unwrap();
        }
        self.server.advance(&mut self.world, TICK);
        self.server.send(&mut self.world, |_, message| self.updates.push(message.to_vec()));
    }

    /// The bytes to all clients in the last tick.
    fn bytes_down(&self) -> usize {
        self.updates.iter().map(Vec::len).sum()
    }

    /// The bytes to all clients in the tick after `change`, with no client speaking.
    fn bytes_after(&mut self, change: impl FnOnce(&mut World<Stat, Blow>)) -> Vec<usize> {
        let mut lengths = Vec::new();
        change(&mut self.world);
        self.server.advance(&mut self.world, TICK);
        self.server.send(&mut self.world, |_, message| lengths.push(message.len()));
        lengths
    }
}

fn sizes(report: &mut Report) {
    println!("\nBytes on the wire");
    let mut game = Game::new(&Settings::default());
    let (own, other) = (game.clients[CLIENTS - 1].1.actor(), game.soldiers[ACTORS - 1].0);
    for &(actor, _) in &game.soldiers {
        game.world.attributes_mut(actor).unwrap().refill(Stat::Mana).unwrap();
    }
    game.send_requests();
    game.run_server();
    println!("  joining, for {SEEN} actors: {}", game.bytes_down() / CLIENTS);
    game.server.set_visible(ClientId(0), []).unwrap();
    game.bytes_after(|_| {});
    let idle = game.bytes_after(|_| {});
    let (heading, last) = (idle[0], CLIENTS - 1);
    report.goal(
        idle[last] == heading,
        &format!(
            "{} bytes a tick for {SEEN} idle actors, beyond a heading of {heading}",
            idle[last] - heading
        ),
    );
    for (actor, whose) in [(other, "another's"), (own, "the client's own")] {
        for (stat, kind) in [(Stat::Speed, "attribute"), (Stat::Health, "pool")] {
            let cost = game.bytes_after(|world| {
                let mut stats = world.attributes_mut(actor).unwrap();
                if stat == Stat::Speed {
                    stats.set_base(stat, 6.5)
                } else {
                    stats.multiply_pool(stat, 1.0 / 7.0).map(drop)
                }
                .unwrap();
            })[last]
                - heading;
            report.goal(
                (1..=10).contains(&cost),
                &format!("{cost} bytes for {whose} changed {kind}, at most 10"),
            );
        }
    }
    let mut context = Vec::new();
    Blow::default().encode(&mut context).unwrap();
    report.goal(
        context.len() == 1,
        &format!("{} byte for a context of {} fields at its defaults", context.len(), Blow::FIELDS.len()),
    );
}

/// Every actor strikes once a second: those of the clients by request, the rest with a held key.
struct Fight {
    game: Game,
    tick: u32,
}

impl Work for Fight {
    /// The clients run between the timings, and so leave the server's caches cold.
    fn prepare(&mut self) -> bool {
        let (game, tick) = (&mut self.game, self.tick as usize);
        game.run_clients();
        for (client, strike, target) in &game.clients {
            let health = |world: &World<Stat, Blow>| world.get(*target, Stat::Health).unwrap();
            assert!(self.tick < WARM_TICKS || health(client.world()) == health(&game.world), "{strike:?}");
        }
        for place in (tick..ACTORS).step_by(RATE as usize).filter(|_| self.tick < RATE) {
            let ((actor, strike), (target, _)) = (game.soldiers[place], game.soldiers[place ^ 1]);
            if game.server.owner(actor).is_none() {
                game.world.press(strike, Cause::at(target)).unwrap();
            }
        }
        for (client, strike, target) in game.clients.iter_mut().take(1 + 2 * tick) {
            _ = client.cast(*strike, Cause::at(*target));
        }
        game.send_requests();
        true
    }

    fn pass(&mut self) -> u64 {
        self.tick += 1;
        self.game.run_server();
        self.game.updates.len() as u64
    }
}

fn fight(name: &'static str, events: &str, settings: &Settings, report: &mut Report) {
    if !report.wants(name) {
        return;
    }
    let (mut fight, mut down, mut up) = (Fight { game: Game::new(settings), tick: 0 }, 0, 0);
    for tick in 0..WARM_TICKS + TICKS {
        fight.prepare();
        fight.pass();
        if tick >= WARM_TICKS {
            down += fight.game.bytes_down();
            up += fight.game.requests.iter().map(|request| request.1.len()).sum::<usize>();
        }
    }
    let Game { world, clients, .. } = &fight.game;
    assert!(clients.iter().all(|&(.., target)| world.get(target, Stat::Health).unwrap() < 4900.0));
    let [down, up] = [down, up].map(|bytes| bytes * RATE as usize / TICKS as usize / CLIENTS);
    let title = format!(
        "A server's tick, for {CLIENTS} clients that each see {SEEN} of {ACTORS} fighting actors at {RATE} Hz.\n\
         With {events}, a client gets {down} bytes a second and sends {up}"
    );
    let mut row = Row::new(name, &title, 1);
    row.enter(ATTR, fight);
    row.run(&[Goal::Under(Duration::from_millis(2)), Goal::Faster(2.0, BASELINE)], report);
}

pub fn run(report: &mut Report) {
    if report.wants("network/sizes") {
        sizes(report);
    }
    let mut settings = Settings::default();
    fight("network/all-events", "every event", &settings, report);
    settings.topics = vec![Topic::Cues, Topic::Hits, Topic::Deaths];
    fight("network/few-events", "others' cues, hits and deaths", &settings, report);
}

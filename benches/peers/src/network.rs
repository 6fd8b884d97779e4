//! What replication costs in bytes, and in the server's time.

use std::time::Duration;

use attr_core::{
    files::Loader,
    net::{Client, ClientId, Server, Settings},
    prelude::*,
    world::Topic,
};
use cpu_time::ThreadTime;

use crate::{harness::median, report::Report};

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
}

/// One tick: the server's seconds up to its updates and in writing them, and the bytes each way.
struct Cost {
    play: f64,
    send: f64,
    down: usize,
    up: usize,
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
        Self { world, server, clients, soldiers }
    }

    /// The clients run between the timings, and so leave the server's caches cold.
    fn tick(&mut self) -> Cost {
        let mut requests = Vec::new();
        for (id, (client, ..)) in (0..).map(ClientId).zip(&mut self.clients) {
            client.send(|message| requests.push((id, message.to_vec())));
        }
        let (start, mut updates) = (ThreadTime::now(), Vec::with_capacity(CLIENTS));
        requests.iter().for_each(|(id, message)| self.server.receive(&mut self.world, *id, message).unwrap());
        self.server.advance(&mut self.world, TICK);
        let play = start.elapsed();
        self.server.send(&mut self.world, |_, message| updates.push(message.to_vec()));
        let send = start.elapsed() - play;
        for ((client, ..), update) in self.clients.iter_mut().zip(&updates) {
            client.advance(TICK);
            client.receive(update).unwrap();
            _ = client.drain_events();
        }
        let (down, up) =
            (updates.iter().map(Vec::len).sum(), requests.iter().map(|request| request.1.len()).sum());
        Cost { play: play.as_secs_f64(), send: send.as_secs_f64(), down, up }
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
    println!("  joining, for {SEEN} actors: {}", game.tick().down / CLIENTS);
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
fn fight(title: &str, settings: &Settings, report: &mut Report) {
    println!("\n{CLIENTS} clients that each see {SEEN} of {ACTORS} fighting actors at {RATE} Hz, {title}");
    let mut game = Game::new(settings);
    let mut costs = Vec::new();
    for tick in 0..WARM_TICKS + TICKS {
        for place in (tick as usize..ACTORS).step_by(RATE as usize).filter(|_| tick < RATE) {
            let ((actor, strike), (target, _)) = (game.soldiers[place], game.soldiers[place ^ 1]);
            if game.server.owner(actor).is_none() {
                game.world.press(strike, Cause::at(target)).unwrap();
            }
        }
        for (client, strike, target) in game.clients.iter_mut().take(1 + 2 * tick as usize) {
            _ = client.cast(*strike, Cause::at(*target));
        }
        costs.push(game.tick());
    }
    for (client, strike, target) in &game.clients {
        let health = |world: &World<Stat, Blow>| world.get(*target, Stat::Health).unwrap();
        assert!(health(client.world()) == health(&game.world) && health(&game.world) < 4900.0, "{strike:?}");
    }

    let costs = &costs[WARM_TICKS as usize..];
    let milliseconds = |part: fn(&Cost) -> f64| median(costs.iter().map(part)) * 1e3;
    let each_second = |part: fn(&Cost) -> usize| {
        costs.iter().map(part).sum::<usize>() * RATE as usize / costs.len() / CLIENTS
    };
    println!("  requests and the fight {:>8.2} ms", milliseconds(|cost| cost.play));
    println!("  writing the updates    {:>8.2} ms", milliseconds(|cost| cost.send));
    println!("  to each client         {:>8} bytes a second", each_second(|cost| cost.down));
    println!("  from each client       {:>8} bytes a second", each_second(|cost| cost.up));
    let total = milliseconds(|cost| cost.play + cost.send);
    report.goal(total < 2.0, &format!("{total:.2} ms of the server's time in a tick, under 2"));
}

pub fn run(report: &mut Report) {
    if report.wants("network/sizes") {
        sizes(report);
    }
    let mut settings = Settings::default();
    if report.wants("network/all-events") {
        fight("with every event", &settings, report);
    }
    settings.topics = vec![Topic::Cues, Topic::Hits, Topic::Deaths];
    if report.wants("network/few-events") {
        fight("with others' cues, hits and deaths", &settings, report);
    }
}

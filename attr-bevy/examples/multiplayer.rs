//! A listen server and two clients in one process, with no window, on a link that takes 94 ms each way.
//! Three mages fight, and it fails unless every app ends with the same components.
//!
//! `cargo run -p attr-bevy --features net --example multiplayer`

use std::collections::{BTreeMap, VecDeque};

use attr_bevy::prelude::*;
use attr_core::{
    files::Loader,
    net::{Client, ClientId, Settings},
};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

const CONTENT: &str = r#"
tags = ["Stunned", "Scarred"]
combat.vital = "Health"
effects.stun = { duration = "300ms", grants = "Stunned" }
effects.scar = { duration = "forever", grants = "Scarred" }
effects.burn = { duration = 1, period = "250ms", on_tick.damage = 1 }

[abilities.firebolt]
cooldown = 1
delivery.projectiles = { speed = 20, range = 20 }
on_hit = [{ damage = "source.Power" }, { apply = "burn" }, { apply = "stun" }, { apply = "scar" }]
"#;

/// In frames, of which there are 64 to a second.
const DELAY: usize = 6;
const FIGHT: u32 = 6 * 64;
const QUIET: u32 = 3 * 64;
const FLIGHT: u32 = 16;

#[derive(AttributeData)]
struct Mage {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute(min = 0)]
    power: f32,
}

type Stat = MageAttribute;

#[derive(Component, PartialEq)]
struct Health(f32);

#[derive(Component, Default)]
struct Stunned;

#[derive(Component, Default)]
struct Scarred;

#[derive(Component, PartialEq)]
struct Dead;

/// What an observer has counted on this app.
#[derive(Component, Default)]
struct HitsTaken(u32);

#[derive(Component, Default)]
struct FramesFlown(u32);

#[derive(Resource)]
struct Fighting;

/// The game, which is the same for the host and its clients.
fn game(rules: &Rules<Stat>) -> App {
    let attr = AttrPlugin::new(rules.clone())
        .mirror(Stat::Health, Health)
        .mirror_tag::<Stunned>("Stunned")
        .mirror_tag::<Scarred>("Scarred")
        .mirror_with(|actor| actor.is_dead().then_some(Dead));
    let mut app = App::new();
    app.register_required_components::<Actor, HitsTaken>()
        .register_required_components::<Launch, FramesFlown>()
        .add_plugins((TimePlugin, attr))
        .add_plugins((AttrServerPlugin::<Stat>::default(), AttrClientPlugin::<Stat>::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Fighting)
        .add_systems(FixedUpdate, (play.run_if(resource_exists::<Fighting>), fly))
        .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
            let number = joined.client.0 as u32;
            commands.spawn((mage(number), OwnedBy(joined.client))).grant("firebolt");
        })
        .add_observer(|hit: On<HitTaken<Stat>>, mut counts: Query<&mut HitsTaken>| -> Result {
            counts.get_mut(hit.entity)?.0 += 1;
            Ok(())
        });
    app
}

fn mage(number: u32) -> NewActor<Mage> {
    NewActor(Mage { health: 100.0, power: 6.0 + 7.0 * number as f32 }, Team(number))
}

type Able = (With<Controlled>, Without<Stunned>, Without<Dead>);

/// Stands in for a player: it shoots at the next mage in the ring, once all three are there.
fn play(own: Single<(Entity, &Actor), Able>, mages: Query<(Entity, &Actor)>, mut commands: Commands) {
    let ring: Vec<_> = mages.iter().sort::<&Actor>().collect();
    if let Some(place) = ring.iter().position(|mage| *mage == *own).filter(|_| ring.len() == 3) {
        commands.entity(own.0).cast("firebolt", ring[(place + 1) % 3].0);
    }
}

/// Stands in for physics. Only the server's reports count.
fn fly(mut bolts: Query<(Entity, &Launch, &mut FramesFlown)>, mut commands: Commands) {
    for (bolt, launch, mut flown) in &mut bolts {
        flown.0 += 1;
        if let Some(target) = launch.target.filter(|_| flown.0 == FLIGHT) {
            commands.entity(bolt).report_hit(target, [0.0, 0.0]).end_launch([0.0, 0.0]);
        }
    }
}

/// A client's app, and what each of its last frames sent: to the server, and from it.
struct Player {
    id: ClientId,
    app: App,
    link: VecDeque<[Vec<Vec<u8>>; 2]>,
}

impl Player {
    /// This is all that a transport does.
    fn exchange(&mut self, server: &mut AttrServer<Stat>, sent: &[(ClientId, Vec<u8>)]) -> Option<()> {
        let mut world = self.app.world_mut().resource_mut::<AttrWorld<Stat>>();
        let client = world.client_mut()?;
        let updates = sent.iter().filter(|(to, _)| *to == self.id).map(|(_, bytes)| bytes.clone());
        self.link.push_back([client.take_sent(), updates.collect()]);
        let [requests, updates] = self.link.pop_front()?;
        requests.into_iter().for_each(|bytes| server.insert_received(self.id, bytes));
        updates.into_iter().for_each(|bytes| client.insert_received(bytes));
        Some(())
    }
}

#[derive(Debug, PartialEq)]
struct Standing {
    health: f32,
    hits_taken: u32,
    is_scarred: bool,
    is_dead: bool,
}

fn standings(app: &mut App) -> BTreeMap<Actor, Standing> {
    let mut mages = app.world_mut().query::<(&Actor, &Health, &HitsTaken, Has<Scarred>, Has<Dead>)>();
    let standing = |(&actor, &Health(health), &HitsTaken(hits_taken), is_scarred, is_dead)| {
        (actor, Standing { health, hits_taken, is_scarred, is_dead })
    };
    mages.iter(app.world()).map(standing).collect()
}

fn main() -> Result {
    let rules = Rules::new::<Mage>(Loader::new().text("game.toml", CONTENT).load()?)?;
    let mut host = game(&rules);
    let mut server =
        AttrServer::new(&mut host.world_mut().resource_mut::<AttrWorld<Stat>>(), Settings::default());
    let mut players = [1, 2].map(ClientId).map(|id| {
        let mut app = game(&rules);
        app.world_mut()
            .resource_mut::<AttrWorld<Stat>>()
            .join(Client::new(rules.clone(), Settings::default()));
        server.connect(id);
        Player { id, app, link: vec![Default::default(); DELAY].into() }
    });
    host.insert_resource(server).add_systems(Startup, |mut commands: Commands| {
        commands.spawn((mage(0), Controlled)).grant("firebolt");
    });

    for frame in 0..FIGHT + QUIET {
        for app in players.iter_mut().map(|player| &mut player.app).chain([&mut host]) {
            if frame == FIGHT {
                app.world_mut().remove_resource::<Fighting>();
            }
            app.update();
        }
        let mut server = host.world_mut().resource_mut::<AttrServer<Stat>>();
        let sent = server.take_sent();
        players.iter_mut().for_each(|player| _ = player.exchange(&mut server, &sent));
    }

    let truth = standings(&mut host);
    truth.iter().for_each(|(Actor(actor), standing)| println!("{actor}: {standing:?}"));
    if truth.values().filter(|standing| standing.hits_taken > 0).count() != 3 {
        return Err("not every mage was hit".into());
    }
    for Player { id, app, .. } in &mut players {
        let seen = standings(app);
        if seen != truth {
            return Err(format!("{id} disagrees with the server: {seen:?}").into());
        }
    }
    println!("both clients agree with the server");
    Ok(())
}

#[test]
fn clients_agree_with_the_server() -> Result {
    main()
}

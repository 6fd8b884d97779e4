//! A server and its clients, each an app, on a link that takes five frames each way.

use std::collections::VecDeque;

use attr_bevy::prelude::*;
use attr_core::net::{Client, ClientId, Settings};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

use crate::{game::Stat, harness::*};

const DELAY: usize = 5;
/// Enough frames for a message and its answer.
pub const ROUND_TRIP: u32 = 16;

pub struct Network {
    pub server: App,
    /// Each one's id is its place.
    pub clients: Vec<App>,
    /// For each client, what each of the last frames sent: to the server, and to the client.
    links: Vec<VecDeque<[Vec<Vec<u8>>; 2]>>,
}

/// An app that can be either end.
pub fn peer(server: AttrServerPlugin<Stat>) -> App {
    let mut app = app_from(App::new(), mirrored());
    app.add_plugins((server, AttrClientPlugin::<Stat>::default()));
    app
}

impl Network {
    pub fn new(clients: usize) -> Self {
        Self::with(AttrServerPlugin::default(), clients)
    }

    pub fn with(plugin: AttrServerPlugin<Stat>, clients: usize) -> Self {
        let mut server = peer(plugin);
        let resource = AttrServer::new(&mut server.sim(), Settings::default());
        server.insert_resource(resource);
        let mut network = Self { server, clients: Vec::new(), links: Vec::new() };
        (0..clients).for_each(|_| network.add_client());
        network
    }

    pub fn add_client(&mut self) {
        let (id, mut client) = (ClientId(self.clients.len() as u64), peer(AttrServerPlugin::default()));
        self.host().connect(id);
        client.sim().join(Client::new(rules(), Settings::default()));
        self.clients.push(client);
        self.links.push(vec![Default::default(); DELAY].into());
    }

    pub fn host(&mut self) -> Mut<'_, AttrServer<Stat>> {
        self.server.world_mut().resource_mut()
    }

    /// Spawns a hero with every ability, for a client.
    pub fn hero_of(&mut self, client: u32) -> Entity {
        let hero = self.server.spawn(client);
        self.server.order(hero, |hero| {
            hero.insert(OwnedBy(ClientId(client.into()))).grant("sprint").grant("zap").grant("bolt");
        });
        hero
    }

    /// A client's entity for one of the server's.
    pub fn on(&mut self, client: usize, entity: Entity) -> Option<Entity> {
        let Actor(actor) = self.server.get(entity)?;
        self.clients[client].sim().entity_of(actor)
    }

    pub fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.server.update();
            let mut server = self.server.world_mut().resource_mut::<AttrServer<Stat>>();
            let sent = server.take_sent();
            for (id, (app, link)) in (0..).map(ClientId).zip(self.clients.iter_mut().zip(&mut self.links)) {
                app.update();
                let mut sim = app.sim();
                let Some(client) = sim.bypass_change_detection().client_mut() else { continue };
                let down = sent.iter().filter(|(to, _)| *to == id).map(|(_, bytes)| bytes.clone());
                link.push_back([client.take_sent(), down.collect()]);
                let [up, down] = link.pop_front().unwrap();
                up.into_iter().for_each(|bytes| server.insert_received(id, bytes));
                down.into_iter().for_each(|bytes| client.insert_received(bytes));
            }
        }
    }
}

//! A Bevy world of `bevy_gauge` characters, used through its fastest paths: one system parameter
//! for a whole pass, and reads by interned id.

use bevy::{
    app::App,
    ecs::{entity::Entity, query::QueryState, system::SystemState},
};
use bevy_gauge::{
    attribute_id::{AttributeId, Interner},
    prelude::{Attributes, AttributesMut, AttributesPlugin},
};

use crate::harness::checksum;

pub struct Gauge {
    app: App,
    writer: SystemState<AttributesMut<'static, 'static>>,
    reader: QueryState<&'static Attributes>,
    entities: Vec<Entity>,
}

impl Gauge {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let (writer, reader) = (SystemState::new(app.world_mut()), app.world_mut().query());
        Self { app, writer, reader, entities: Vec::new() }
    }

    pub fn id(name: &str) -> AttributeId {
        Interner::global().get_or_intern(name)
    }

    /// Replaces the characters with `count` that have no attributes.
    pub fn respawn(&mut self, count: usize) {
        let world = self.app.world_mut();
        for entity in self.entities.drain(..) {
            world.despawn(entity);
        }
        self.entities.extend(world.spawn_batch((0..count).map(|_| Attributes::new())));
    }

    pub fn writer(&mut self) -> (AttributesMut<'_, '_>, &[Entity]) {
        (self.writer.get_mut(self.app.world_mut()).unwrap(), &self.entities)
    }

    pub fn read_all(&mut self, name: &str) -> u64 {
        let id = Self::id(name);
        checksum(self.reader.iter(self.app.world()).map(|attributes| attributes.get(id)))
    }
}

//! The frame in a Bevy app, where a system applies the buffs again and a query reads mirrors.

use attr_bevy::prelude::*;
use bevy_app::Update;
use bevy_ecs::prelude::*;

use super::{
    attr::{Caster, FRAME, buffed},
    work::{READ, warmed},
};
use crate::{characters::attr::HeroAttribute, harness::checksum};

#[derive(Component, PartialEq)]
struct Read([f32; 2]);

#[derive(Resource, Default)]
struct Expired(u64);

fn apply_again(
    mut messages: MessageReader<ActorMessage<HeroAttribute>>,
    mut world: ResMut<AttrWorld<HeroAttribute>>,
    mut expired: ResMut<Expired>,
) {
    expired.0 = 0;
    for message in messages.read() {
        if let EventKind::Effect { name, .. } = &message.kind {
            world.apply(message.actor, name, ()).unwrap();
            expired.0 += 1;
        }
    }
}

pub fn frames(actors: usize) -> impl FnMut() -> u64 {
    let (world, _) = buffed(actors, Caster::Nobody);
    let plugin = AttrPlugin::new(world.rules().clone())
        .mirror_with(|actor| Some(Read(READ.map(|index| actor.attributes().get(HeroAttribute::ALL[index])))));
    let mut app = crate::plugin::app(plugin, world, FRAME);
    app.init_resource::<Expired>().add_systems(Update, apply_again);
    let mut query = app.world_mut().query::<&Read>();
    warmed(move || {
        app.update();
        // The next frame's first sync, so that the mirrors have the new buffs as the other entrants do.
        app.world_mut().run_schedule(bevy_app::PreUpdate);
        let values = query.iter(app.world()).flat_map(|read| read.0);
        app.world().resource::<Expired>().0 + checksum(values)
    })
}

//! An app with a world, and a clock that the test turns.

use std::time::Duration;

use attr_bevy::prelude::*;
use attr_core::files::Loader;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

use crate::game::{HERO, Hero, Stat};

pub type Sim = AttrWorld<Stat>;

pub const STEP: Duration = Duration::from_millis(20);

const CONTENT: &str = r#"
combat.vital = "Health"
effects.poison = { duration = 5, period = "100ms", on_tick = { damage = 1 } }
effects.hum = { duration = "forever", period = "1ms", on_tick = { cue = "hum" } }
abilities.bolt = { delivery.projectiles = { speed = 1, range = 1 }, on_hit = { damage = 7 } }
"#;

/// Every message that a reader in `Update` has seen.
#[derive(Resource, Default)]
pub struct Heard(pub Vec<ActorMessage<Stat>>);

pub fn rules() -> Rules<Stat> {
    Rules::new::<Hero>(Loader::new().text("game.toml", CONTENT).load().unwrap()).unwrap()
}

pub fn app() -> App {
    app_from(App::new(), AttrPlugin::new(rules()))
}

/// It has had its first frame, in which no time passes. Each later one is one step long.
pub fn app_from(mut app: App, plugin: AttrPlugin<Stat>) -> App {
    app.add_plugins((TimePlugin, plugin))
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .init_resource::<Heard>()
        .add_systems(Update, |mut messages: MessageReader<ActorMessage<Stat>>, mut heard: ResMut<Heard>| {
            heard.0.extend(messages.read().cloned());
        });
    app.update();
    app
}

pub trait Play {
    fn sim(&mut self) -> Mut<'_, Sim>;
    fn actor(&mut self) -> ActorId;
    fn hero(&mut self) -> (Entity, ActorId);
    fn frames(&mut self, count: u32, each: Duration);
    fn exists(&self, entity: Entity) -> bool;
    /// Every entity that has an `Actor`, by actor.
    fn cast(&mut self) -> Vec<(Entity, ActorId)>;
    fn heard(&mut self) -> Vec<ActorMessage<Stat>>;
}

impl Play for App {
    fn sim(&mut self) -> Mut<'_, Sim> {
        self.world_mut().resource_mut()
    }

    fn actor(&mut self) -> ActorId {
        self.sim().spawn(&HERO, Team(0)).unwrap()
    }

    fn hero(&mut self) -> (Entity, ActorId) {
        let actor = self.actor();
        (self.world_mut().spawn(Actor(actor)).id(), actor)
    }

    fn frames(&mut self, count: u32, each: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(each));
        (0..count).for_each(|_| self.update());
    }

    fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    fn cast(&mut self) -> Vec<(Entity, ActorId)> {
        let mut query = self.world_mut().query::<(Entity, &Actor)>();
        let mut cast: Vec<_> = query.iter(self.world()).map(|(entity, actor)| (entity, actor.0)).collect();
        cast.sort_by_key(|pair| pair.1);
        cast
    }

    fn heard(&mut self) -> Vec<ActorMessage<Stat>> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard>().0)
    }
}

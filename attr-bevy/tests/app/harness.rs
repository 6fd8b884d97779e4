//! An app with a world, and a clock that the test turns.

use std::{
    cell::RefCell,
    sync::{Arc, Mutex},
    time::Duration,
};

use attr_bevy::prelude::*;
use attr_core::files::Loader;
use bevy_app::prelude::*;
use bevy_ecs::{error::FallbackErrorHandler, prelude::*};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

use crate::game::{HERO, Hero, Stat};

pub type Sim = AttrWorld<Stat>;

pub const STEP: Duration = Duration::from_millis(20);

const CONTENT: &str = r#"
tags = ["Status.Stunned"]
combat.vital = "Health"
effects.stun = { duration = 1, grants = "Status.Stunned" }
effects.haste = { duration = 1, modifiers = { attribute = "Speed", amount = 5 } }
abilities.sprint = { cooldown = 5, delivery = "self", on_hit = { apply = "haste" } }
abilities.zap = { cooldown = 5, delivery = "target", on_hit = [{ damage = 60 }, { cue = "crackle" }] }
abilities.spit = { input = "repeat", cooldown = "100ms", delivery = "target", on_hit = { damage = 1 } }
effects.poison = { duration = 5, period = "100ms", on_tick = { damage = 1 } }
effects.hum = { duration = "forever", period = "1ms", on_tick = { cue = "hum" } }
abilities.bolt = { delivery.projectiles = { speed = 1, range = 1 }, on_hit = { damage = 7 } }
"#;

/// Every message that a reader in `Update` has seen.
#[derive(Resource, Default)]
pub struct Heard(pub Vec<ActorMessage<Stat>>);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Life(pub f32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Pace(pub f32);

#[derive(Component, Default)]
pub struct Stunned;

/// A plugin with those three as mirrors.
pub fn mirrored() -> AttrPlugin<Stat> {
    AttrPlugin::new(rules())
        .mirror(Stat::Health, Life)
        .mirror(Stat::Speed, Pace)
        .mirror_tag::<Stunned>("Status")
}

/// The events that one observer has seen.
pub struct Seen<E>(Arc<Mutex<Vec<E>>>);

impl<E> Seen<E> {
    pub fn take(&self) -> Vec<E> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Takes out what commands have passed to the error handler in this test.
pub fn errors() -> Vec<String> {
    ERRORS.take()
}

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
    fn spawn(&mut self, team: u32) -> Entity;
    fn get<T: Component + Clone>(&self, entity: Entity) -> Option<T>;
    fn has<T: Component>(&self, entity: Entity) -> bool;
    fn all<T: Component>(&mut self) -> Vec<Entity>;
    /// Queues commands on an entity, and applies them.
    fn order(&mut self, entity: Entity, order: impl FnOnce(&mut EntityCommands));
    fn watch<E: Event + Clone>(&mut self) -> Seen<E>;
    fn keep_errors(&mut self);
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

    fn spawn(&mut self, team: u32) -> Entity {
        self.world_mut().spawn(NewActor(HERO, Team(team))).id()
    }

    fn get<T: Component + Clone>(&self, entity: Entity) -> Option<T> {
        self.world().get(entity).cloned()
    }

    fn has<T: Component>(&self, entity: Entity) -> bool {
        self.world().get::<T>(entity).is_some()
    }

    fn all<T: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<T>>().iter(self.world()).collect()
    }

    fn order(&mut self, entity: Entity, order: impl FnOnce(&mut EntityCommands)) {
        order(&mut self.world_mut().commands().entity(entity));
        self.world_mut().flush();
    }

    fn watch<E: Event + Clone>(&mut self) -> Seen<E> {
        let seen = Seen(Arc::default());
        let list = Arc::clone(&seen.0);
        self.add_observer(move |event: On<E>| list.lock().unwrap().push(event.event().clone()));
        seen
    }

    fn keep_errors(&mut self) {
        self.insert_resource(FallbackErrorHandler(|error, _| {
            ERRORS.with_borrow_mut(|errors| errors.push(error.to_string()));
        }));
    }
}

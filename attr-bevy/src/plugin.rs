//! The plugin, and where its systems run.

use attr_core::{
    AttributeType, EffectContext,
    world::{self, Rules},
};
use bevy_app::{App, FixedPostUpdate, Plugin, PreUpdate};
#[cfg(feature = "asset")]
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};

use crate::{
    actor::Notes,
    sync::{ActorMessage, sync},
    world::AttrWorld,
};

/// Runs an [`AttrWorld<K, C>`] on the fixed timestep, ties its actors to entities, and sends its
/// events as [`ActorMessage<K, C>`]s.
///
/// An app has one, whatever its `K` and `C`. The clock moves only with Bevy's `TimePlugin`.
#[derive(Debug)]
#[must_use = "add it to the app"]
pub struct AttrPlugin<K: AttributeType, C: EffectContext = ()> {
    rules: Rules<K, C>,
    seed: u64,
    #[cfg(feature = "asset")]
    content: Vec<AssetPath<'static>>,
}

/// The plugin's systems. In each schedule they run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrSystems {
    /// In `PreUpdate`, after Bevy has stored new assets: puts changed content files to use. It is
    /// empty without the `asset` feature.
    LoadContent,
    /// In `FixedPostUpdate`: advances the world by one timestep. A run condition on it pauses the
    /// world's clock alone.
    Advance,
    /// In both schedules: spawns an entity for each actor without one, sends the world's events,
    /// and despawns the entities of despawned actors.
    Sync,
}

impl<K: AttributeType, C: EffectContext> AttrPlugin<K, C> {
    /// A plugin whose world starts empty, under `rules`.
    pub fn new(rules: Rules<K, C>) -> Self {
        Self {
            rules,
            seed: 0,
            #[cfg(feature = "asset")]
            content: Vec::new(),
        }
    }

    /// Seeds the world's random numbers. The seed is 0 otherwise, so every run is the same.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Loads these files as assets, and keeps the world's content in step with them. They take the
    /// place of the rules' own content. See [`ContentAssets`](crate::ContentAssets).
    ///
    /// Bevy's `AssetPlugin` must be added first, or adding this plugin panics.
    #[cfg(feature = "asset")]
    pub fn content(mut self, paths: impl IntoIterator<Item: Into<AssetPath<'static>>>) -> Self {
        self.content.extend(paths.into_iter().map(Into::into));
        self
    }
}

impl<K: AttributeType, C: EffectContext> Plugin for AttrPlugin<K, C> {
    fn build(&self, app: &mut App) {
        app.insert_resource(AttrWorld::new(world::World::new(self.rules.clone(), self.seed)))
            .insert_resource(Notes::new::<K, C>())
            .add_message::<ActorMessage<K, C>>()
            .configure_sets(PreUpdate, (AttrSystems::LoadContent, AttrSystems::Sync).chain())
            .configure_sets(FixedPostUpdate, (AttrSystems::Advance, AttrSystems::Sync).chain())
            .add_systems(PreUpdate, sync::<K, C>.in_set(AttrSystems::Sync))
            .add_systems(
                FixedPostUpdate,
                (advance::<K, C>.in_set(AttrSystems::Advance), sync::<K, C>.in_set(AttrSystems::Sync)),
            );
        #[cfg(feature = "asset")]
        crate::content::build::<K, C>(app, &self.content);
    }

    // Without its parameters, so that Bevy refuses a second: `Actor` does not say which world it means.
    fn name(&self) -> &str {
        "attr_bevy::AttrPlugin"
    }
}

fn advance<K: AttributeType, C: EffectContext>(
    mut world: If<ResMut<AttrWorld<K, C>>>,
    time: Res<Time<Fixed>>,
) {
    let step = world.owed.saturating_add(time.delta());
    world.owed = world.advance(step);
}

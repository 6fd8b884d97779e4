//! The plugin, and where its systems run.

use std::sync::Arc;

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorRef, Rules},
};
use bevy_app::{App, FixedPostUpdate, Plugin, PostUpdate, PreUpdate};
#[cfg(feature = "asset")]
use bevy_asset::AssetPath;
use bevy_ecs::{
    component::Mutable,
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};
use bevy_time::{Fixed, Time};

use crate::{
    actor::Notes,
    commands::{Runner, run_waiting},
    message::ActorMessage,
    mirror::{Mirror, Mirrors},
    spawn::Spawner,
    sync::sync,
    world::AttrWorld,
};

/// Runs an [`AttrWorld<K, C>`] on the fixed timestep, ties its actors and launches to entities, and
/// passes its events to [observers](crate::events) and as [`ActorMessage<K, C>`]s.
///
/// An app has one, whatever its `K` and `C`. The clock moves only with Bevy's `TimePlugin`.
#[derive(Debug)]
#[must_use = "add it to the app"]
pub struct AttrPlugin<K: AttributeType, C: EffectContext = ()> {
    rules: Rules<K, C>,
    seed: u64,
    schedule: InternedScheduleLabel,
    mirrors: Vec<Mirror>,
    #[cfg(feature = "asset")]
    content: Vec<AssetPath<'static>>,
    #[cfg(feature = "reflect")]
    is_reflected: bool,
}

/// The plugins' systems. In each schedule the order is `Receive`, `LoadContent`, `Advance`, `Sync`, `Send`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrSystems {
    /// In `PreUpdate`, after Bevy has stored new assets: puts changed content files and sheets to use.
    /// It is empty without the `asset` feature.
    LoadContent,
    /// In `FixedPostUpdate`, or the [chosen schedule](AttrPlugin::in_schedule): advances the world by one
    /// step. A run condition on it pauses the world's clock alone.
    Advance,
    /// In `PreUpdate`, and after each `Advance`: spawns the entities of new actors and launches, updates
    /// the mirrors, passes on the world's events, and despawns the entities of what has ended.
    Sync,
    /// In `PreUpdate`, before all of those: a server or client reads what has arrived.
    Receive,
    /// In `PostUpdate`, after all of those: a server or client writes its messages.
    Send,
}

/// The schedule in which the world advances.
#[cfg(feature = "net")]
#[derive(Resource, Debug)]
pub(crate) struct StepSchedule(InternedScheduleLabel);

#[cfg(feature = "net")]
impl StepSchedule {
    pub(crate) fn of<K: AttributeType, C: EffectContext>(app: &App) -> InternedScheduleLabel {
        let schedule = app.world().get_resource::<Self>();
        let schedule = schedule.filter(|_| app.world().contains_resource::<AttrWorld<K, C>>());
        schedule.expect("add `AttrPlugin` first, with the same attribute and context types").0
    }
}

/// The part of [`AttrSystems::Advance`] for a world that no server or client advances.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AdvanceAlone;

impl<K: AttributeType, C: EffectContext> AttrPlugin<K, C> {
    /// A plugin whose world starts empty, under `rules`.
    pub fn new(rules: Rules<K, C>) -> Self {
        Self {
            rules,
            seed: 0,
            schedule: FixedPostUpdate.intern(),
            mirrors: Vec::new(),
            #[cfg(feature = "asset")]
            content: Vec::new(),
            #[cfg(feature = "reflect")]
            is_reflected: false,
        }
    }

    /// Seeds the world's random numbers. The seed is 0 otherwise, so every run is the same.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Advances the world in this schedule, by the delta of Bevy's `Time` there, in place of
    /// `FixedPostUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Loads these files and folders as assets, and keeps the world's content in step with them. They
    /// take the place of the rules' own content. A path with no extension is a folder. See
    /// [`ContentAssets`](crate::ContentAssets).
    ///
    /// Bevy's `AssetPlugin` must be added first, or adding this plugin panics.
    #[cfg(feature = "asset")]
    pub fn content(mut self, paths: impl IntoIterator<Item: Into<AssetPath<'static>>>) -> Self {
        self.content.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Copies an attribute's value into a component, as in `mirror(Stat::Health, Health)`. An actor that
    /// lacks the attribute, or whose value is hidden from this client, gets none.
    pub fn mirror<T: Component<Mutability = Mutable> + PartialEq>(
        self,
        attribute: K,
        wrap: impl Fn(K::Value) -> T + Send + Sync + 'static,
    ) -> Self {
        self.mirror_with(move |actor| {
            let attributes = actor.attributes();
            (attributes.has(attribute) && !actor.is_hidden(attribute))
                .then(|| wrap(attributes.get(attribute)))
        })
    }

    /// Gives an actor's entity a `T` while it has this tag, or one beneath it. A tag that the content
    /// does not declare is logged once.
    pub fn mirror_tag<T: Component + Default>(mut self, tag: impl Into<String>) -> Self {
        self.mirrors.push(Mirror::of_tag::<K, C, T>(tag.into()));
        self
    }

    /// Keeps each actor's `T` equal to what `read` gives, and removes it on `None`. `read` is called when
    /// the actor has changed, so it should not depend on the clock or on other actors.
    ///
    /// A mirror is written as its entity gets its actor, and then at each [`Sync`](AttrSystems::Sync) at
    /// which it differs. It is a copy: writing to it does not change the actor.
    pub fn mirror_with<T: Component<Mutability = Mutable> + PartialEq>(
        mut self,
        read: impl Fn(ActorRef<'_, K, C>) -> Option<T> + Send + Sync + 'static,
    ) -> Self {
        self.mirrors.push(Mirror::of_value(read));
        self
    }

    /// Mirrors each actor into a [`StatsView`](crate::StatsView), and registers that and
    /// [`Actor`](crate::Actor) for reflection, so that inspectors show them. It builds the view anew at
    /// each change to an actor, so it suits development.
    #[cfg(feature = "reflect")]
    pub fn reflect(self) -> Self {
        Self { is_reflected: true, ..self }.mirror_with(|actor| Some(crate::StatsView::of_actor(actor)))
    }
}

impl<K: AttributeType, C: EffectContext> Plugin for AttrPlugin<K, C> {
    fn build(&self, app: &mut App) {
        use AttrSystems::{Advance, LoadContent, Receive, Send, Sync};

        app.insert_resource(AttrWorld::new(self.rules.clone(), self.seed))
            .insert_resource(Notes::new::<K, C>())
            .insert_resource(Spawner::<K>::new::<C>())
            .insert_resource(Runner::new::<K, C>())
            .insert_resource(Mirrors(Arc::new(self.mirrors.clone())))
            .add_message::<ActorMessage<K, C>>();
        for schedule in [PreUpdate.intern(), PostUpdate.intern(), self.schedule] {
            app.configure_sets(schedule, (Receive, LoadContent, Advance, Sync, Send).chain());
        }
        app.add_systems(PreUpdate, (run_waiting, sync::<K, C>).chain().in_set(Sync))
            .configure_sets(self.schedule, AdvanceAlone.in_set(Advance));
        if self.schedule == FixedPostUpdate.intern() {
            app.add_systems(self.schedule, advance::<K, C, Fixed>.in_set(AdvanceAlone));
        } else {
            app.add_systems(self.schedule, advance::<K, C, ()>.in_set(AdvanceAlone));
        }
        if self.schedule != PreUpdate.intern() {
            app.add_systems(self.schedule, sync::<K, C>.in_set(Sync));
        }
        #[cfg(feature = "net")]
        app.insert_resource(StepSchedule(self.schedule));
        #[cfg(feature = "asset")]
        crate::content::build::<K, C>(app, &self.content);
        #[cfg(feature = "reflect")]
        if self.is_reflected {
            app.register_type::<crate::Actor>().register_type::<crate::StatsView>();
        }
    }

    // Without its parameters, so that Bevy refuses a second: `Actor` does not say which world it means.
    fn name(&self) -> &str {
        "attr_bevy::AttrPlugin"
    }
}

/// A run condition: the game is offline or a host, and so decides what happens. It is false on a network
/// client.
#[must_use]
pub fn has_authority<K: AttributeType, C: EffectContext>(world: Option<Res<AttrWorld<K, C>>>) -> bool {
    world.is_some_and(|world| !world.is_client())
}

/// Whether the world has its content, from files or from code.
pub(crate) fn has_content(_ecs: &World) -> bool {
    cfg_select! {
        feature = "asset" => _ecs.get_resource().is_none_or(crate::ContentAssets::is_loaded),
        _ => true,
    }
}

fn advance<K: AttributeType, C: EffectContext, T: Default + Send + Sync + 'static>(
    If(mut world): If<ResMut<AttrWorld<K, C>>>,
    time: Res<Time<T>>,
) {
    if !world.is_client() && !world.is_served() {
        AttrWorld::edit(&mut world, |world| {
            world.owed = world.world.advance(world.owed.saturating_add(time.delta()));
        });
    }
}

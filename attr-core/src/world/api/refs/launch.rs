//! One launch in progress, to read.

use core::fmt;

use crate::{
    AttributeType, EffectContext,
    content::Ability,
    schema::UnknownName,
    world::{
        ability::launch_list::Launch,
        base::{ActorId, Cause, LaunchId, Shape, Wait},
        view::WorldView,
    },
};

/// One projectile, ray, area or dash, to read.
#[doc(alias = "projectile")]
pub struct LaunchRef<'a, K: AttributeType, C: EffectContext = ()> {
    view: WorldView<'a, K, C>,
    launch: &'a Launch<K, C>,
}

copyable!(LaunchRef);

impl<'a, K: AttributeType, C: EffectContext> LaunchRef<'a, K, C> {
    pub(crate) fn new(view: WorldView<'a, K, C>, launch: &'a Launch<K, C>) -> Self {
        Self { view, launch }
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> LaunchId {
        LaunchId(self.view.state.aliases.shown(self.launch.serial))
    }

    /// The name of the ability whose delivery it is.
    #[must_use]
    pub fn name(self) -> &'a str {
        &self.view.rules.ability(self.launch.def).name
    }

    /// That ability's definition.
    #[must_use]
    pub fn definition(self) -> &'a Ability {
        self.view.rules.ability_content(self.launch.def)
    }

    /// Who launched it. That actor may have been despawned since.
    #[must_use]
    pub fn caster(self) -> ActorId {
        self.launch.caster
    }

    /// Its origin, aim and context.
    #[must_use]
    pub fn cause(self) -> &'a Cause<K, C> {
        &self.launch.cause
    }

    /// What the game must trace or move.
    #[must_use]
    pub fn shape(self) -> Shape {
        self.launch.shape
    }

    /// The wait until the world ends it.
    #[must_use]
    pub fn time_left(self) -> Wait {
        self.view.state.now(self.launch.caster).until(self.launch.ends).into()
    }

    /// One of the ability's stats, as it was at the launch. On a client, one that it was not sent is NaN.
    ///
    /// # Errors
    /// If the ability does not declare the stat.
    pub fn stat(self, name: &str) -> Result<f64, UnknownName> {
        let absent = if self.view.state.hidden.is_empty() { 0.0 } else { f64::NAN };
        Ok(self.launch.cause.stat(self.view.rules.stat_named(self.launch.def, name)?).unwrap_or(absent))
    }

    /// Whether reporting a hit on `target` now would count. Use it to pick the next target of a chain.
    #[must_use]
    pub fn can_hit(self, target: ActorId) -> bool {
        self.view.can_hit(self.launch, target)
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for LaunchRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut launch = f.debug_struct("Launch");
        launch
            .field("id", &self.id())
            .field("name", &self.name())
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}

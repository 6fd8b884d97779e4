//! What the game reports of the things that it moves.

use alloc::sync::Arc;

use super::{refs::LaunchRef, world::World};
use crate::{
    AttributeType, EffectContext,
    world::base::{ActorId, Contact, Impact, LaunchId, LaunchMoment, Point, WorldError},
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// A launch in progress, to read.
    ///
    /// # Errors
    /// If it has ended.
    pub fn launch(&self, launch: LaunchId) -> Result<LaunchRef<'_, K, C>, WorldError> {
        let inner = LaunchId(self.state.aliases.inner(launch.0));
        let started = self.state.launches.get(inner).filter(|launch| launch.starts.is_none());
        started.map(|launch| LaunchRef::new(self.view(), launch)).ok_or(WorldError::StaleLaunch(launch))
    }

    /// Every launch in progress, oldest first.
    pub fn launches(&self) -> impl Iterator<Item = LaunchRef<'_, K, C>> {
        let started = self.state.launches.iter().filter(|launch| launch.starts.is_none());
        started.map(|launch| LaunchRef::new(self.view(), launch))
    }

    /// Reports where a launch is, for its behaviour to hear. Nothing else needs steps.
    ///
    /// # Errors
    /// If it has ended, or the point is not finite.
    pub fn report_step(&mut self, launch: LaunchId, point: impl Into<Point>) -> Result<(), WorldError> {
        let point =
            Some(point.into()).filter(|point| point.is_finite()).ok_or(WorldError::NotFinite("point"))?;
        self.launch(launch)?;
        self.operate(|engine| {
            let live = engine.state.launches.get(launch)?;
            let (def, caster, cause) = (live.def, live.caster, Arc::clone(&live.cause));
            engine.emit_launch(launch, def, caster, &cause, LaunchMoment::Stepped(point));
            Some(())
        });
        Ok(())
    }

    /// Reports that a launch touches an actor. The world decides whether that is a hit, so the game
    /// may report every overlap on every frame.
    ///
    /// # Errors
    /// If the launch has ended, the target is stale, or the point is not finite.
    pub fn report_hit(
        &mut self,
        launch: LaunchId,
        target: ActorId,
        impact: impl Into<Impact<C>>,
    ) -> Result<Contact, WorldError> {
        let impact = impact.into();
        self.launch(launch)?;
        self.view().actor(target)?;
        if !impact.is_finite() {
            return Err(WorldError::NotFinite("point"));
        }
        match self.operate(|engine| engine.report_hit(launch, target, impact)) {
            Some(Contact::Struck) if self.state.launches.get(launch).is_none() => Ok(Contact::Stopped),
            contact => contact.ok_or(WorldError::StaleLaunch(launch)),
        }
    }

    /// Ends a launch at its range or at a wall, and runs its `on_stop` there. The world ends a
    /// projectile, ray or brief area that the game forgets one second late, at the point of its aim.
    ///
    /// # Errors
    /// If it has already ended, or the point is not finite.
    pub fn end_launch(&mut self, launch: LaunchId, impact: impl Into<Impact<C>>) -> Result<(), WorldError> {
        let impact = impact.into();
        self.launch(launch)?;
        if !impact.is_finite() {
            return Err(WorldError::NotFinite("point"));
        }
        self.operate(|engine| engine.stop_launch(launch, impact)).ok_or(WorldError::StaleLaunch(launch))
    }
}

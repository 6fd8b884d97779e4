//! Commands that act on an entity's actor or launch.

use attr_core::{
    AttributeType, EffectContext,
    world::{AbilityId, ActorId, Cause, Hit, Point, Refusal, WorldError},
};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};

use crate::{
    actor::{Actor, AwaitedActor},
    events::{CastRefused, trigger},
    launch::Launch,
    plugin::has_content,
    spawn::missing,
    world::AttrWorld,
};

/// The most commands that wait on one entity.
const MAX_WAITING: usize = 1024;

/// Acts on an entity's [`Actor`] or [`Launch`].
///
/// A command on an entity that has been despawned, or has no actor, does nothing. A mistake, such as an
/// unknown name, goes to Bevy's error handler, which logs it by default.
///
/// On a network client, input is predicted and sent to the server. The other commands do nothing there,
/// so the same systems can run on both.
pub trait ActorCommands: sealed::Sealed {
    /// Applies an effect, by the actor of `instigator` or by nobody. It waits for the entity's row or
    /// awaited actor, and for the content files.
    fn apply_effect(
        &mut self,
        effect: impl Into<String>,
        instigator: impl Into<Option<Entity>>,
    ) -> &mut Self {
        self.order(Order::Apply(effect.into(), instigator.into()))
    }

    /// Grants an ability. It waits as [`apply_effect`](Self::apply_effect) does.
    fn grant(&mut self, ability: impl Into<String>) -> &mut Self {
        self.order(Order::Grant(ability.into()))
    }

    /// Deals damage or healing, as in `hit(Hit::<Stat>::damage(7.0), attacker)`. An instigator that has an
    /// actor takes the place of the hit's own cause.
    fn hit<K: AttributeType, C: EffectContext>(
        &mut self,
        hit: Hit<'static, K, C>,
        instigator: impl Into<Option<Entity>>,
    ) -> &mut Self {
        let instigator = instigator.into();
        self.run(move |ecs, entity| {
            let by = instigator.and_then(|instigator| actor_of::<K, C>(ecs, instigator));
            let target = actor_of::<K, C>(ecs, entity);
            let mut world = ecs.get_resource_mut::<AttrWorld<K, C>>().ok_or_else(missing::<K>)?;
            if let Some((world, target)) = world.try_mut().zip(target) {
                world.hit(target, by.into_iter().fold(hit, Hit::by)).map_err(BevyError::error)?;
            }
            Ok(())
        })
    }

    /// Casts the actor's ability of this name. A refusal triggers [`CastRefused`].
    fn cast(&mut self, ability: impl Into<String>, aim: impl Into<EntityAim>) -> &mut Self {
        self.order(Order::Input(Input::Cast, ability.into(), aim.into()))
    }

    /// Puts the ability's key down, as `World::press` does. A refusal triggers [`CastRefused`].
    fn press(&mut self, ability: impl Into<String>, aim: impl Into<EntityAim>) -> &mut Self {
        self.order(Order::Input(Input::Press, ability.into(), aim.into()))
    }

    /// Lets the ability's key go, as `World::release` does. A refusal triggers [`CastRefused`].
    fn release(&mut self, ability: impl Into<String>) -> &mut Self {
        self.order(Order::Input(Input::Release, ability.into(), EntityAim::default()))
    }

    /// Reports that this entity's launch touches `target`. The world decides whether that is a hit, so
    /// every overlap may be reported in every frame.
    fn report_hit(&mut self, target: Entity, point: impl Into<Point>) -> &mut Self {
        self.order(Order::ReportHit(target, point.into()))
    }

    /// Ends this entity's launch at its range or at a wall, and runs its `on_stop` there.
    fn end_launch(&mut self, point: impl Into<Point>) -> &mut Self {
        self.order(Order::EndLaunch(point.into()))
    }
}

impl ActorCommands for EntityCommands<'_> {}

/// What a cast is aimed at. Commands take `()`, an `Entity` or a point in its place.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntityAim {
    /// The entities of the targets. If one has no actor, the cast is refused.
    pub targets: Vec<Entity>,
    /// Where it is aimed from.
    pub origin: Option<Point>,
    /// Where it is aimed at.
    pub point: Option<Point>,
}

impl EntityAim {
    /// An aim at nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a target.
    #[must_use]
    pub fn target(mut self, target: Entity) -> Self {
        self.targets.push(target);
        self
    }

    /// Sets where it is aimed from.
    #[must_use]
    pub fn origin(self, origin: impl Into<Point>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// Sets where it is aimed at.
    #[must_use]
    pub fn point(self, point: impl Into<Point>) -> Self {
        Self { point: Some(point.into()), ..self }
    }
}

impl From<()> for EntityAim {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl From<Entity> for EntityAim {
    fn from(target: Entity) -> Self {
        Self::new().target(target)
    }
}

macro_rules! aim_at_points {
    ($($type:ty),*) => {$(
        impl From<$type> for EntityAim {
            fn from(point: $type) -> Self {
                Self::new().point(point)
            }
        }
    )*};
}

aim_at_points!(Point, [f32; 2], [f32; 3]);

use sealed::{Input, Order};

mod sealed {
    use super::*;

    #[derive(Debug)]
    pub enum Order {
        Apply(String, Option<Entity>),
        Grant(String),
        Input(Input, String, EntityAim),
        ReportHit(Entity, Point),
        EndLaunch(Point),
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Input {
        Cast,
        Press,
        Release,
    }

    pub trait Sealed {
        fn run(&mut self, command: impl FnOnce(&mut World, Entity) -> Result + Send + 'static) -> &mut Self;

        fn order(&mut self, order: Order) -> &mut Self {
            self.run(|ecs, entity| run_or_keep(ecs, entity, order))
        }
    }

    impl Sealed for EntityCommands<'_> {
        fn run(&mut self, command: impl FnOnce(&mut World, Entity) -> Result + Send + 'static) -> &mut Self {
            let entity = self.id();
            self.commands().queue(move |ecs: &mut World| command(ecs, entity));
            self
        }
    }
}

/// Carries out an order on the [`AttrWorld`], whose types the commands do not name.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Runner(fn(&mut World, Entity, Order) -> Result<(), WorldError>);

impl Runner {
    pub(crate) fn new<K: AttributeType, C: EffectContext>() -> Self {
        Self(run::<K, C>)
    }
}

/// The orders that wait for the entity's actor or for the content, oldest first.
#[derive(Component, Debug, Default)]
pub(crate) struct Waiting(Vec<Order>);

fn must_wait(ecs: &World, entity: EntityRef<'_>) -> bool {
    #[cfg(feature = "asset")]
    if entity.contains::<crate::row::AwaitsRow>() {
        return true;
    }
    entity.contains::<AwaitedActor>() || !has_content(ecs)
}

fn run_or_keep(ecs: &mut World, entity: Entity, order: Order) -> Result {
    let Ok(held) = ecs.get_entity(entity) else { return Ok(()) };
    if matches!(order, Order::Apply(..) | Order::Grant(_))
        && (held.contains::<Waiting>() || must_wait(ecs, held))
    {
        let mut held = ecs.entity_mut(entity);
        let mut waiting = held.entry::<Waiting>().or_default().into_mut();
        if waiting.0.len() == MAX_WAITING {
            return Err(BevyError::error(format!(
                "{entity} has {MAX_WAITING} commands that wait for assets already"
            )));
        }
        waiting.0.push(order);
        return Ok(());
    }
    let runner =
        ecs.get_resource::<Runner>().ok_or_else(|| BevyError::error("the app has no `AttrPlugin`"))?;
    runner.0(ecs, entity, order).map_err(BevyError::error)
}

pub(crate) fn run_waiting(
    ecs: &mut World,
    waiting: &mut QueryState<EntityRef<'_>, (With<Waiting>, Allow<Disabled>)>,
) {
    let ready: Vec<_> =
        waiting.iter(ecs).filter(|&held| !must_wait(ecs, held)).map(|held| held.id()).collect();
    for entity in ready {
        let orders = ecs.get_entity_mut(entity).ok().and_then(|mut held| held.take::<Waiting>());
        for order in orders.unwrap_or_default().0 {
            ecs.commands().queue(move |ecs: &mut World| run_or_keep(ecs, entity, order));
        }
        ecs.flush();
    }
}

/// The entity's actor, unless it has gone or belongs to a world that was replaced.
pub(crate) fn actor_of<K: AttributeType, C: EffectContext>(ecs: &World, entity: Entity) -> Option<ActorId> {
    let &Actor(actor) = ecs.get(entity)?;
    (ecs.get_resource::<AttrWorld<K, C>>()?.entity_of(actor) == Some(entity)).then_some(actor)
}

fn run<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    entity: Entity,
    order: Order,
) -> Result<(), WorldError> {
    let other = match order {
        Order::Input(input, name, aim) => {
            if let Some(Err(reason)) = give_input::<K, C>(ecs, entity, input, &name, &aim) {
                trigger(ecs, || CastRefused { entity, name: name.as_str().into(), reason });
            }
            return Ok(());
        }
        Order::Apply(_, Some(other)) | Order::ReportHit(other, _) => actor_of::<K, C>(ecs, other),
        _ => None,
    };
    let (actor, launch) = (actor_of::<K, C>(ecs, entity), ecs.get::<Launch>(entity).map(|launch| launch.id));
    let Some(mut world) = ecs.get_resource_mut::<AttrWorld<K, C>>() else { return Ok(()) };
    let launch = launch.filter(|&id| world.ties.launch(id) == Some(entity) && world.launch(id).is_ok());
    AttrWorld::edit(&mut world, |world| match (world.try_mut(), order, actor, launch, other) {
        (Some(world), Order::Apply(effect, _), Some(actor), ..) => {
            world.apply(actor, &effect, other.map_or_else(Cause::new, Cause::by)).map(drop)
        }
        (Some(world), Order::Grant(ability), Some(actor), ..) => world.grant(actor, &ability).map(drop),
        (Some(world), Order::ReportHit(_, point), _, Some(launch), Some(target)) => {
            world.report_hit(launch, target, point).map(drop)
        }
        (Some(world), Order::EndLaunch(point), _, Some(launch), _) => world.end_launch(launch, point),
        _ => Ok(()),
    })
}

/// `None` if the entity has no actor.
fn give_input<K: AttributeType, C: EffectContext>(
    ecs: &mut World,
    entity: Entity,
    input: Input,
    name: &str,
    aim: &EntityAim,
) -> Option<Result<(), Refusal<K>>> {
    let actor = actor_of::<K, C>(ecs, entity)?;
    let mut cause = Cause::new();
    (cause.origin, cause.point) = (aim.origin, aim.point);
    let cause = aim
        .targets
        .iter()
        .try_fold(cause, |cause, &target| Some(cause.target(actor_of::<K, C>(ecs, target)?)));
    let mut world = ecs.get_resource_mut::<AttrWorld<K, C>>()?;
    let ability = world.actor(actor).ok()?.ability(name).map(|ability| ability.id());
    Some(match (ability, cause) {
        (None, _) => Err(Refusal::NotGranted),
        (_, None) => Err(Refusal::NoTarget),
        (Some(ability), Some(cause)) => {
            AttrWorld::edit(&mut world, |world| input.give(world, ability, cause))
        }
    })
}

impl Input {
    fn give<K: AttributeType, C: EffectContext>(
        self,
        world: &mut AttrWorld<K, C>,
        ability: AbilityId,
        aim: Cause<K, C>,
    ) -> Result<(), Refusal<K>> {
        #[cfg(feature = "net")]
        if let Some(client) = &mut world.client {
            return match self {
                Self::Cast => client.cast(ability, aim),
                Self::Press => client.press(ability, aim),
                Self::Release => client.release(ability),
            };
        }
        match self {
            Self::Cast => world.cast(ability, aim),
            Self::Press => world.press(ability, aim),
            Self::Release => world.release(ability),
        }
    }
}

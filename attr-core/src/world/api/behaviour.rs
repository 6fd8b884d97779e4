//! The game's own code behind an effect, an ability or the rules of combat.

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

use super::{
    refs::{AbilityRef, ActorRef},
    world::World,
};
use crate::{
    AttributeType, EffectContext,
    content::{KnownAttribute, Path, Problem, ProblemKind, Vocabulary},
    schema::{FieldInfo, Schema},
    world::{
        base::{AbilityId, ActorId, BehaviourIndex, Cause, Event, WorldError},
        binding::Hooks,
        combat::calculation::Calculation,
        defs::HitHook,
        view::WorldView,
    },
};

/// Code that content names in a `behaviour` key. Every method has a default that does nothing.
///
/// A behaviour keeps no state and reads none but the world's, or clones and saves would differ.
/// It runs on the server alone.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Behaviour<K: AttributeType, C: EffectContext = ()>: Send + Sync + 'static {
    /// Hears each event and cue of its effect, ability or launch, and of each hit and death that it
    /// had a say in, even if that topic is turned off. While its effect is active, it also hears of
    /// the holder's values, depleted pools, tags, turns and hits, once however many instances there are.
    ///
    /// It runs once the step that raised the event is complete, and before the next deadline.
    /// Events that it raises in turn are heard after it returns.
    ///
    /// # Errors
    /// An error is recorded as a [`Fault`](crate::world::Fault) event.
    fn on_event(&self, world: &mut World<K, C>, event: &Event<K, C>) -> Result<(), WorldError> {
        Ok(())
    }

    /// Changes a hit that its effect's holder deals, after `combat.outgoing`.
    fn outgoing(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Changes a hit after `combat.calculation`: any hit if it is the combat behaviour, or else
    /// one that its effect or ability deals.
    fn calculate(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Changes a hit that its effect's holder takes, after `combat.incoming`.
    fn incoming(&self, hit: &mut Calculation<'_, K, C>) {}

    /// Whether its ability may be cast; or any ability, if it is the combat behaviour. It is asked
    /// at the start, and again at commit if there was a cast time.
    fn allow_cast(&self, ability: AbilityRef<'_, K, C>, cause: &Cause<K, C>) -> bool {
        true
    }

    /// Keeps its effect's holder alive, or anyone if it is the combat behaviour, by returning what
    /// the vital pool is to be left with.
    fn prevent_death(&self, actor: ActorRef<'_, K, C>, cause: &Cause<K, C>) -> Option<K::Value> {
        None
    }
}

type NamedBehaviour<K, C> = (Box<str>, Arc<dyn Behaviour<K, C>>);

/// The game's structs and behaviours.
#[derive(Clone)]
pub(super) struct Registry<K: AttributeType, C: EffectContext> {
    pub schemas: Vec<&'static Schema<K>>,
    pub behaviours: Vec<NamedBehaviour<K, C>>,
}

impl<K: AttributeType, C: EffectContext> Registry<K, C> {
    pub(crate) fn behaviour(&self, index: BehaviourIndex) -> &Arc<dyn Behaviour<K, C>> {
        &self.behaviours[index.get()].1
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        let attributes = K::ALL.iter().map(|&attribute| {
            let fields = || self.schemas.iter().filter_map(move |schema| schema.field(attribute));
            KnownAttribute {
                name: attribute.name(),
                aliases: fields().flat_map(|field| field.aliases().iter().copied()).collect(),
                pool: fields().any(|field| field.pool().is_some()),
                capped: fields().any(FieldInfo::has_max),
                inputs: fields()
                    .flat_map(|field| [field.formula(), field.moving_min(), field.moving_max()])
                    .flatten()
                    .flat_map(|code| code.inputs().iter().map(|input| input.index()))
                    .collect(),
                share: fields()
                    .any(|field| field.unit() == crate::schema::Unit::Percent || field.range().1 <= 1.0),
                plain: fields().any(|field| field.pool().is_none()),
            }
        });
        Vocabulary::new(
            attributes.collect(),
            self.behaviours.iter().map(|(name, _)| name.clone()).collect(),
            C::FIELDS.iter().map(|field| (field.name(), field.is_number())).collect(),
        )
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        for (place, schema) in self.schemas.iter().enumerate() {
            let name = schema.name();
            if self.schemas[..place].iter().any(|earlier| earlier.name() == name) {
                let message = format!("two structs are called {name}; give one `#[attribute(name = \"…\")]`");
                return Err(Problem::error(ProblemKind::Duplicate, &Path::default(), message));
            }
        }
        Ok(())
    }
}

impl<K: AttributeType, C: EffectContext> Hooks<K, C> for Registry<K, C> {
    fn change_hit(&self, behaviour: BehaviourIndex, hook: HitHook, hit: &mut Calculation<'_, K, C>) {
        let behaviour = self.behaviour(behaviour);
        match hook {
            HitHook::Outgoing => behaviour.outgoing(hit),
            HitHook::Calculate => behaviour.calculate(hit),
            HitHook::Incoming => behaviour.incoming(hit),
        }
    }

    fn allow_cast(
        &self,
        behaviour: BehaviourIndex,
        view: WorldView<'_, K, C>,
        id: AbilityId,
        cause: &Cause<K, C>,
    ) -> bool {
        AbilityRef::find(view, id).is_ok_and(|ability| self.behaviour(behaviour).allow_cast(ability, cause))
    }

    fn prevent_death(
        &self,
        behaviour: BehaviourIndex,
        view: WorldView<'_, K, C>,
        id: ActorId,
        cause: &Cause<K, C>,
    ) -> Option<K::Value> {
        self.behaviour(behaviour).prevent_death(ActorRef::new(view, id, view.state.actors.get(id)?), cause)
    }
}

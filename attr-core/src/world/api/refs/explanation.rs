//! A value's breakdown, with the effects behind its modifiers.

use core::{fmt, ops::Deref};

use super::{actor::ActorRef, effect::EffectRef};
use crate::{
    AttributeType, EffectContext,
    attributes::{Explanation, Source},
    world::base::{EffectId, Serial},
};

/// An [`Explanation`], to which it derefs, whose `Display` names the effect and the actor behind
/// each modifier.
#[derive(Clone, Debug)]
pub struct ActorExplanation<'a, K: AttributeType, C: EffectContext = ()> {
    pub(super) actor: ActorRef<'a, K, C>,
    pub(super) steps: Explanation<K>,
}

impl<'a, K: AttributeType, C: EffectContext> ActorExplanation<'a, K, C> {
    /// The effect that a modifier's source stands for, unless it is one of the game's.
    #[must_use]
    pub fn effect(&self, source: Source) -> Option<EffectRef<'a, K, C>> {
        effect_behind(self.actor, source)
    }

    /// As `Display`, with the game's own names for its sources.
    pub fn display_with<N: fmt::Display>(&self, name: impl Fn(Source) -> Option<N>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", self.steps.display_with(|source| title(self.actor, source, &name)))
        })
    }
}

pub(crate) fn effect_behind<K: AttributeType, C: EffectContext>(
    actor: ActorRef<'_, K, C>,
    source: Source,
) -> Option<EffectRef<'_, K, C>> {
    EffectRef::find(actor.view, EffectId { actor: actor.id(), serial: Serial(source.as_effect()?) }).ok()
}

/// The effect behind a source, or else the game's name for it.
pub(crate) fn title<K: AttributeType, C: EffectContext, N: fmt::Display>(
    actor: ActorRef<'_, K, C>,
    source: Source,
    name: impl Fn(Source) -> Option<N>,
) -> Option<impl fmt::Display> {
    let (effect, own) = (effect_behind(actor, source), source.id().and_then(|_| name(source)));
    (effect.is_some() || own.is_some()).then_some(fmt::from_fn(move |f| {
        effect.iter().try_for_each(|effect| write!(f, "{effect}"))?;
        own.iter().try_for_each(|own| write!(f, "{own}"))
    }))
}

impl<K: AttributeType, C: EffectContext> Deref for ActorExplanation<'_, K, C> {
    type Target = Explanation<K>;

    fn deref(&self) -> &Explanation<K> {
        &self.steps
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Display for ActorExplanation<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_with(|_| None::<&str>).fmt(f)
    }
}

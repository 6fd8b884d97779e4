//! Whose formula or action it is, beyond the source and the target.

use crate::world::base::{
    AbilityIndex, ActorId, AttributeIndex, EffectEnd, EffectId, EffectIndex, Serial, TagIndex,
};

#[derive(Clone, Copy)]
pub(crate) struct About {
    /// If there is none, the source is the holder.
    pub holder: Option<ActorId>,
    pub other: Option<ActorId>,
    pub applier: Option<ActorId>,
    /// The holder's effect.
    pub effect: Option<(Serial, EffectIndex)>,
    pub subject: Subject,
}

/// What a trigger, or the end of an effect, is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    None,
    Cast(AbilityIndex),
    /// The effect that deals a hit.
    Dealer(EffectIndex),
    /// With the instance that it began or joined.
    Applied(EffectIndex, Serial),
    /// With the instance that blocked it.
    Blocked(EffectIndex, Option<Serial>),
    Ended(EffectIndex, EffectEnd),
    Tag(TagIndex),
    Signal(TagIndex, f64),
    Change {
        of: AttributeIndex,
        from: f64,
        to: f64,
    },
}

impl About {
    pub(crate) const NOBODY: Self =
        Self { holder: None, other: None, applier: None, effect: None, subject: Subject::None };

    #[inline]
    pub(crate) fn effect(id: EffectId, def: EffectIndex, applier: Option<ActorId>) -> Self {
        Self { holder: Some(id.actor), applier, effect: Some((id.serial, def)), ..Self::NOBODY }
    }

    /// The subject of a hit that its actions deal.
    #[inline]
    pub(crate) fn dealer(&self) -> Subject {
        self.effect.map_or(Subject::None, |(_, def)| Subject::Dealer(def))
    }

    #[inline]
    pub(crate) fn effect_id(&self) -> Option<EffectId> {
        Some(EffectId { actor: self.holder?, serial: self.effect?.0 })
    }
}

impl Subject {
    pub(crate) fn effect(self) -> Option<EffectIndex> {
        match self {
            Self::Dealer(def) | Self::Applied(def, _) | Self::Blocked(def, _) | Self::Ended(def, _) => {
                Some(def)
            }
            _ => None,
        }
    }
}

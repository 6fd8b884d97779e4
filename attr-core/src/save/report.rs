//! What a load could not bring back as it was.

use alloc::{string::String, vec::Vec};
use core::fmt;

use crate::{
    attributes,
    content::Name,
    world::{AbilityId, ActorId, EffectId, Loss},
};

/// One way in which what was restored differs from its save. Ids are those of the restored world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestoreNote {
    /// An actor's struct has changed, or a pool's limits have.
    Attribute(ActorId, attributes::RestoreNote),
    /// The content has no place for something.
    Lost(Loss),
    /// An effect is still defined, but ended at once under the present rules.
    EffectEnded(EffectId, Name),
    /// An ability is still defined, but the effect that gave it is gone or no longer gives it.
    AbilityRevoked(AbilityId, Name),
    /// A cast in progress ended at once under the present rules.
    CastEnded(AbilityId, Name),
    /// The context type has no field that can take the saved one with this name.
    ContextField(String),
    /// Effects, casts or launches had captured the attribute with this name, which is gone.
    CapturedAttribute(String),
    /// They had captured values from a struct with this name, which the rules do not know. Those
    /// whose attribute kept its name stay.
    CapturedStruct(String),
    /// An actor that was saved alone had a launch of this ability under way.
    LaunchLeftBehind(Name),
    /// An ability had been charging for longer than the actor's new world has run, and now counts
    /// as charging since that began.
    ChargeCut(AbilityId),
    /// The serial numbers of an actor that was saved alone were absurdly high. Its effects and abilities
    /// have new ids, which `on` does not give.
    Renumbered,
    /// A behaviour made the save, and the steps that were waiting for it to return are not in it.
    Unfinished,
}

impl fmt::Display for RestoreNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute(actor, note) => write!(f, "{actor}: {note}"),
            Self::Lost(loss) => loss.fmt(f),
            Self::EffectEnded(id, name) => {
                write!(f, "{} lost the effect `{name}`, which the rules now end", id.actor())
            }
            Self::AbilityRevoked(id, name) => {
                write!(f, "{} lost the ability `{name}`, which nothing gives it now", id.actor())
            }
            Self::CastEnded(id, name) => {
                write!(f, "{} lost its cast of `{name}`, which the rules now end", id.actor())
            }
            Self::ContextField(name) => write!(f, "the context has no place for the saved `{name}`"),
            Self::CapturedAttribute(name) => {
                write!(f, "`{name}` is no longer an attribute, and its captured values were dropped")
            }
            Self::CapturedStruct(name) => {
                write!(f, "values were captured from a `{name}`, which the rules do not know")
            }
            Self::LaunchLeftBehind(name) => write!(f, "a launch of `{name}` stayed in the old world"),
            Self::ChargeCut(id) => {
                write!(f, "{} had charged an ability for longer than this world has run", id.actor())
            }
            Self::Renumbered => {
                f.write_str("the serial numbers were too high, so effects and abilities have new ids")
            }
            Self::Unfinished => {
                f.write_str("a behaviour made the save, which lacks the steps that were waiting")
            }
        }
    }
}

/// Everything that could not be restored as it was saved. `Display` writes one note on each line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RestoreReport(pub(super) Vec<RestoreNote>);

impl RestoreReport {
    /// Whether nothing was lost, defaulted or clamped. Amounts that follow rebalanced content do
    /// not count.
    #[must_use]
    pub fn is_clean(&self) -> bool {
        self.0.is_empty()
    }

    /// The differences.
    #[must_use]
    pub fn notes(&self) -> &[RestoreNote] {
        &self.0
    }
}

impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::schema::write_lines(f, &self.0)
    }
}

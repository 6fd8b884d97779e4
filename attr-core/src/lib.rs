//! Game stats checked at compile time.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod attributes;
#[cfg(feature = "world")]
pub mod content;
#[cfg(feature = "world")]
pub mod context;
#[cfg(feature = "files")]
mod document;
#[cfg(all(feature = "files", feature = "world"))]
pub mod files;
pub mod math;
#[cfg(feature = "world")]
pub mod save;
pub mod schema;
#[cfg(feature = "files")]
pub mod sheet;
#[cfg(feature = "world")]
pub mod world;

pub use attributes::Attributes;
#[cfg(feature = "world")]
pub use context::EffectContext;
pub use schema::{AttributeData, AttributeError, AttributeType};

/// The names that most programs need.
pub mod prelude {
    pub use crate::attributes::{Attributes, Batch, Group, Modifier, ModifierId, Operator, Source};
    #[cfg(feature = "world")]
    pub use crate::context::EffectContext;
    pub use crate::schema::{AttributeData, AttributeError, AttributeType, FieldInfo, Validated};
    #[cfg(feature = "world")]
    pub use crate::{
        content::Content,
        world::{
            AbilityId, AbilityMoment, ActorId, Behaviour, Cause, EffectId, EffectMoment, Event, EventKind,
            Hit, LaunchId, LaunchMoment, Refusal, Rules, Team, Wait, World, WorldError,
        },
    };
}

/// What generated code calls. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "world")]
    pub use crate::context::generated::*;
    pub use crate::schema::generated::*;
}

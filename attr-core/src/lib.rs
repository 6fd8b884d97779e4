//! Game stats checked at compile time.
//!
//! Annotate a struct's fields, and [`AttributeData`] checks them and writes a table that the rest
//! of this crate reads.
//!
//! ```
//! use attr_core::prelude::*;
//!
//! #[derive(AttributeData)]
//! struct Hero {
//!     #[attribute(min = 1)]
//!     max_health: f32,
//!     #[attribute(max = max_health, pool)]
//!     health: f32,
//! }
//!
//! let mut stats = Attributes::new(&Hero { max_health: 100.0, health: 100.0 });
//! stats.add_modifier(Modifier::multi(HeroAttribute::MaxHealth, -0.2))?;
//! assert_eq!(stats.get(HeroAttribute::Health), 80.0);
//! # Ok::<(), AttributeError>(())
//! ```
//!
//! | Feature | Modules |
//! |---|---|
//! | None | [`schema`], [`attributes`], [`math`] |
//! | `world` | `content`, `context`, `world`, `save` |
//! | `files` | `sheet`; with `world`, `files` |
//! | `xlsx` | `files`, and workbooks in `sheet` |
//! | `net` | `net`; with `renet`, its glue for UDP |
//!
//! `std` is the only default feature, and only `files` and `renet` need it.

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
#[cfg(feature = "net")]
pub mod net;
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

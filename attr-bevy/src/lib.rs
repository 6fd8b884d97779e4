//! Game stats, effects and abilities from [`attr_core`], in a Bevy app.
//!
//! | Item | Feature | For |
//! |---|---|---|
//! | [`Stats`] | | One character's attributes as a component. It needs no plugin |
#![cfg_attr(
    feature = "world",
    doc = "| [`AttrPlugin`] | `world` | A world of [`Actor`]s, effects and abilities on the fixed timestep |"
)]
#![cfg_attr(
    all(feature = "world", feature = "asset"),
    doc = "| [`ContentAssets`] | `world` and `asset` | Content files, with hot reload |"
)]
#![cfg_attr(feature = "asset", doc = "| [`SheetPlugin`] | `asset` | Sheets and curves, with hot reload |")]
//!
//! The crate's README is its manual.

#[cfg(feature = "world")]
mod actor;
#[cfg(all(feature = "world", feature = "asset"))]
mod content;
#[cfg(feature = "world")]
mod plugin;
#[cfg(feature = "asset")]
mod sheet;
mod stats;
#[cfg(feature = "world")]
mod sync;
#[cfg(feature = "world")]
mod world;

#[cfg(all(feature = "world", feature = "asset"))]
pub use content::{ContentAssets, ContentFailure, ContentFile, ContentMessage, content_is_loaded};
#[cfg(feature = "asset")]
pub use sheet::{CurvesAsset, SheetAsset, SheetPlugin};
pub use stats::{Stats, StatsMut};
#[cfg(feature = "world")]
pub use {
    actor::Actor,
    plugin::{AttrPlugin, AttrSystems},
    sync::ActorMessage,
    world::AttrWorld,
};

/// The names that most games need, with those of `attr_core`'s prelude.
///
/// It leaves out that crate's `World` and `Event`, which would clash with Bevy's.
pub mod prelude {
    #[cfg(feature = "world")]
    pub use attr_core::prelude::{
        AbilityId, AbilityMoment, ActorId, Behaviour, Cause, Content, EffectContext, EffectId, EffectMoment,
        EventKind, Hit, LaunchId, LaunchMoment, Refusal, Rules, Team, Wait, WorldError,
    };
    pub use attr_core::prelude::{
        AttributeData, AttributeError, AttributeType, Attributes, Batch, FieldInfo, Group, Modifier,
        ModifierId, Operator, Source, Validated,
    };

    #[cfg(feature = "world")]
    pub use crate::{Actor, ActorMessage, AttrPlugin, AttrSystems, AttrWorld};
    #[cfg(all(feature = "world", feature = "asset"))]
    pub use crate::{ContentAssets, ContentMessage, content_is_loaded};
    #[cfg(feature = "asset")]
    pub use crate::{CurvesAsset, SheetAsset, SheetPlugin};
    pub use crate::{Stats, StatsMut};
}

#[cfg(all(doctest, feature = "world", feature = "asset"))]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

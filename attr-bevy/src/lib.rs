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
#![cfg_attr(
    feature = "net",
    doc = "| [`AttrServerPlugin`], [`AttrClientPlugin`] | `net` | Multiplayer, with prediction |"
)]
#![cfg_attr(
    feature = "egui",
    doc = "| [`AttrEditorPlugin`] | `egui` | The content editor and the inspector |"
)]
//!
//! The crate's README is its manual.

#[cfg(feature = "world")]
mod actor;
#[cfg(feature = "net")]
mod client;
#[cfg(feature = "world")]
mod commands;
#[cfg(all(feature = "world", feature = "asset"))]
mod content;
#[cfg(feature = "egui")]
mod editor;
#[cfg(feature = "world")]
pub mod events;
#[cfg(feature = "world")]
mod launch;
#[cfg(feature = "world")]
mod message;
#[cfg(feature = "world")]
mod mirror;
#[cfg(feature = "world")]
mod plugin;
#[cfg(feature = "reflect")]
mod reflect;
#[cfg(all(feature = "world", feature = "asset"))]
mod row;
#[cfg(feature = "net")]
mod server;
#[cfg(feature = "asset")]
mod sheet;
#[cfg(feature = "world")]
mod spawn;
mod stats;
#[cfg(feature = "world")]
mod sync;
#[cfg(feature = "world")]
mod ties;
#[cfg(feature = "world")]
mod world;

#[cfg(feature = "egui")]
pub use editor::{AttrEditor, AttrEditorPlugin};
#[cfg(feature = "reflect")]
pub use reflect::{StatsView, reflect_stats};
#[cfg(feature = "asset")]
pub use sheet::{CurvesAsset, SheetAsset, SheetPlugin};
pub use stats::{Stats, StatsMut};
#[cfg(feature = "world")]
pub use {
    actor::{Actor, AwaitedActor},
    commands::{ActorCommands, EntityAim},
    launch::Launch,
    message::ActorMessage,
    plugin::{AttrPlugin, AttrSystems, has_authority},
    spawn::NewActor,
    world::AttrWorld,
};
#[cfg(feature = "net")]
pub use {
    client::{AttrClient, AttrClientPlugin, ClientEvent, Controlled},
    server::{AttrServer, AttrServerPlugin, ClientJoined, ClientLeft, OwnedBy, RequestContext, VisibleTo},
};
#[cfg(all(feature = "world", feature = "asset"))]
pub use {
    content::{ContentAssets, ContentFailure, ContentFile, ContentMessage, content_is_loaded},
    row::SheetRow,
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
    pub use crate::{
        Actor, ActorCommands, ActorMessage, AttrPlugin, AttrSystems, AttrWorld, AwaitedActor, EntityAim,
        Launch, NewActor, events::*, has_authority,
    };
    #[cfg(feature = "net")]
    pub use crate::{
        AttrClient, AttrClientPlugin, AttrServer, AttrServerPlugin, ClientEvent, ClientJoined, ClientLeft,
        Controlled, OwnedBy, VisibleTo,
    };
    #[cfg(all(feature = "world", feature = "asset"))]
    pub use crate::{ContentAssets, ContentMessage, SheetRow, content_is_loaded};
    #[cfg(feature = "asset")]
    pub use crate::{CurvesAsset, SheetAsset, SheetPlugin};
    pub use crate::{Stats, StatsMut};
}

#[cfg(all(doctest, feature = "world", feature = "asset"))]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

#[cfg(all(doctest, feature = "asset", feature = "udp"))]
#[doc = include_str!("../../docs/bevy-multiplayer.md")]
mod multiplayer_manual {}

//! The game's own messages. Stats, effects and abilities need none: they are replicated.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    loadout::Loadout,
    scene::{Scene, Steering},
};

/// A host ignores a longer message, since what a guest names its keys is kept and sent back.
pub const MAX_TO_HOST: usize = 32 << 10;

#[derive(Debug, Serialize, Deserialize)]
pub enum ToHost {
    /// Sent unreliably at every step, with the number of that step.
    Steer(u64, Steering),
    Equip(Loadout),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToGuest<'a> {
    /// Sent unreliably at every step.
    Scene(Cow<'a, Scene>),
    ClientNotice(String),
}

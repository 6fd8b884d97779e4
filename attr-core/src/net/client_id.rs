//! Who a client is.

use core::fmt;

use serde::{Deserialize, Serialize};

/// A client, by a number of the game's or the transport's choosing. A player who comes back under
/// the same one owns the same actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

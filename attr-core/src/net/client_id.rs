//! The id of a client.

use core::fmt;

use serde::{Deserialize, Serialize};

/// Identifies a client. The game or the transport chooses the number. A player who reconnects with the
/// same id owns the same actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

//! Replication and prediction, over any transport.
//!
//! A [`Server`] watches the game's [`World`](crate::world::World) and encodes its changes for
//! each client. A [`Client`] keeps a world of its own from those messages, predicts the actors that
//! it owns, and writes their requests. Neither does any I/O or reads a clock.
//!
//! Each client needs one **reliable, ordered** channel each way that keeps messages whole. With the
//! feature `renet`, the module `udp` supplies that.

mod client;
mod client_id;
mod error;
mod protocol;
mod request;
mod server;
mod settings;
mod snapshot;
#[cfg(feature = "renet")]
pub mod udp;
mod visibility;
mod wire;

pub use client::{Client, ClientNotice};
pub use client_id::ClientId;
pub use error::{Closed, NetError};
pub use protocol::protocol_hash;
pub use request::{Command, Request};
pub use server::{Server, ServerNotice};
pub use settings::Settings;

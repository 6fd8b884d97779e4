//! The methods of `World`, by subject. Each checks its arguments, and then runs one operation.

mod abilities;
mod actors;
mod casts;
mod clock;
mod combat;
mod effects;
mod launches;

pub use actors::AttributesMut;
pub use effects::Dispelling;

use super::{Wait, WorldError, time::Length};

/// A wait that must not be 0.
fn positive(wait: impl Into<Wait>, what: &'static str) -> Result<Length, WorldError> {
    let length = Length::from(wait.into());
    if length.amount > 0 { Ok(length) } else { Err(WorldError::NotPositive(what)) }
}

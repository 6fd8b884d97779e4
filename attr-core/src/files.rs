//! Content in designers' files: TOML, JSON and RON.
//!
//! ```
//! use attr_core::files::Loader;
//!
//! let content = Loader::new()
//!     .text("tags.json", r#"{ "tags": ["Status.Stun"] }"#)
//!     .text("effects.toml", "effects.stun = { duration = '2s', grants = 'Status.Stun' }")
//!     .load()?;
//! assert_eq!(content.effects.get("stun").unwrap().grants, ["Status.Stun"]);
//! # Ok::<(), attr_core::content::ContentError>(())
//! ```

mod leaf;
mod loader;
mod read;
mod source;

pub use loader::{Loader, load};

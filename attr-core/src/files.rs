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

mod comments;
mod editing;
mod emit;
mod error;
mod layout;
mod leaf;
mod lists;
mod loader;
mod patch;
mod pieces;
mod plan;
mod read;
mod replace;
mod settle;
mod source;
mod trash;
mod typed;

pub use editing::{ContentFiles, to_toml};
pub use error::SaveError;
pub use loader::{Loader, load};
#[doc(hidden)]
pub use replace::replace_file;

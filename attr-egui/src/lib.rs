//! Panels for designers, which drop into any [egui] app. Each takes a `&mut Ui`, so the game
//! chooses its windows.
//!
//! | Panel | Shows |
//! |---|---|
//! | [`Editor`] | Content: a browser, a form for each definition, its problems, undo and saving |
//! | [`Inspector`] | A live actor: its values and their reasons, its bases, its slots and keys |
//! | [`EventLog`] | What has happened |
//! | [`SheetEditor`] | A CSV sheet as a table |
//! | [`Sandbox`] | Two actors to try content on, with no game |
//! | [`edit_struct`], [`edit_attributes`], [`show_attributes`] | Stats that are in no world |

mod editor;
mod inspector;
mod keys;
mod log;
mod sandbox;
mod sheet;
mod values;
mod words;

pub use editor::{Editor, SaveFailure};
pub use inspector::{Inspector, InspectorTab};
pub use keys::key_change;
pub use log::EventLog;
pub use sandbox::Sandbox;
pub use sheet::{SheetEditor, SheetProblem};
pub use values::{edit_attributes, edit_struct, show_attributes};

#[cfg(doctest)]
#[doc = include_str!("../../docs/editor.md")]
mod manual {}

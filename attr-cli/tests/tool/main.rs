//! The tool, run as a designer runs it.

mod check;
#[cfg(feature = "edit")]
mod edit;
mod explain;
mod harness;
mod show;
mod sim;
mod template;
#[cfg(feature = "xlsx")]
mod workbooks;

//! The tool, run as a designer runs it.

mod check;
mod explain;
mod harness;
mod show;
mod sim;
mod template;
#[cfg(feature = "xlsx")]
mod workbooks;

//! The tool, run as a designer runs it.

mod check;
mod harness;
mod sim;

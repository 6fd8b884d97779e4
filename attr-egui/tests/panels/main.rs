//! The panels, driven as a designer drives them, with no window.

mod browser;
mod files;
mod form;
mod inspector;
mod log;
mod studio;
mod undo;
mod walkthrough;

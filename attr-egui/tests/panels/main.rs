//! The panels, driven as a designer drives them, with no window.

mod browser;
mod files;
mod form;
mod inspector;
mod log;
mod sandbox;
mod sheet;
mod studio;
mod typing;
mod undo;
mod walkthrough;

/// Bevy needs this of a resource.
const _: () = {
    const fn is_shared<T: Send + Sync + 'static>() {}
    is_shared::<(attr_egui::Editor, attr_egui::Inspector, attr_egui::EventLog)>();
};

//! The names under which keys and mouse buttons are bound.

use egui::{Event, PointerButton};

/// The name of the key or mouse button that an input event is about, and whether it went down.
/// Other events, and the repeats of a held key, give `None`.
///
/// These are the names that the [`Inspector`](crate::Inspector) binds, so they suit
/// [`ActorRef::ability_for_key`](attr_core::world::ActorRef::ability_for_key). A key has its
/// [`egui::Key::name`], such as `Q`, `1` or `Space`. The buttons are `MouseLeft`, `MouseRight`,
/// `MouseMiddle`, `MouseBack` and `MouseForward`.
#[must_use]
pub fn key_change(event: &Event) -> Option<(&'static str, bool)> {
    match *event {
        Event::Key { key, pressed, repeat: false, .. } => Some((key.name(), pressed)),
        Event::PointerButton { button, pressed, .. } => Some((mouse_name(button), pressed)),
        _ => None,
    }
}

pub(crate) const fn mouse_name(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "MouseLeft",
        PointerButton::Secondary => "MouseRight",
        PointerButton::Middle => "MouseMiddle",
        PointerButton::Extra1 => "MouseBack",
        PointerButton::Extra2 => "MouseForward",
    }
}

//! The names under which keys and mouse buttons are bound.

use egui::{Event, Key, Modifiers, PointerButton, Ui};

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

/// The editing shortcuts that were pressed in this frame.
pub(crate) struct Shortcuts {
    pub saves: bool,
    pub undoes: bool,
    pub redoes: bool,
}

impl Shortcuts {
    /// A text field that has the focus keeps undo and redo for itself.
    pub(crate) fn take(ui: &Ui) -> Self {
        let is_free = !ui.ctx().text_edit_focused();
        let pressed =
            |modifiers, key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND | modifiers, key));
        // The longer shortcut goes first, since Ctrl+Z also matches it.
        let redoes = is_free && (pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y));
        Self {
            redoes,
            undoes: is_free && pressed(Modifiers::NONE, Key::Z),
            saves: pressed(Modifiers::NONE, Key::S),
        }
    }
}

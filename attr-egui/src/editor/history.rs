//! The steps that can be undone and redone.

use std::mem::replace;

use attr_core::content::{Content, Name, NameKind};
use egui::{Context, Id};

use super::entry::Entry;

/// The most steps that can be undone.
const DEPTH: usize = 200;

#[derive(Debug, Default)]
pub(super) struct History {
    pub past: Vec<Step>,
    pub future: Vec<Step>,
    /// The widget that made the last step, while it is still being typed in or dragged.
    gesture: Option<Id>,
}

/// What one step does.
#[derive(Debug)]
pub(super) struct Change {
    pub label: String,
    /// The widget whose further edits join this step.
    pub gesture: Option<Id>,
    pub renamed: Option<Rename>,
}

#[derive(Clone, Debug)]
pub(super) struct Rename {
    pub kind: NameKind,
    pub from: Name,
    pub to: Name,
}

/// The other side of a change.
#[derive(Debug)]
pub(super) struct Step {
    pub content: Content,
    /// What was open on that side.
    pub selected: Option<Entry>,
    pub change: Change,
}

impl Change {
    pub(super) fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), gesture: None, renamed: None }
    }
}

impl History {
    pub(super) fn undo_label(&self) -> Option<&str> {
        self.past.last().map(|step| step.change.label.as_str())
    }

    pub(super) fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|step| step.change.label.as_str())
    }

    pub(super) fn contents(&mut self) -> impl Iterator<Item = &mut Content> {
        self.past.iter_mut().chain(&mut self.future).map(|step| &mut step.content)
    }

    /// Adds a step, unless it goes on with the gesture of the last one.
    pub(super) fn record(&mut self, step: Step) {
        let gesture = step.change.gesture;
        self.future.clear();
        if replace(&mut self.gesture, gesture).is_none_or(|last| Some(last) != gesture) {
            self.past.drain(..self.past.len().saturating_sub(DEPTH - 1));
            self.past.push(step);
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Closes the last step once its widget is let go.
    pub(super) fn watch_gesture(&mut self, ctx: &Context) {
        self.gesture.take_if(|id| !ctx.is_being_dragged(*id) && !ctx.memory(|memory| memory.has_focus(*id)));
    }
}

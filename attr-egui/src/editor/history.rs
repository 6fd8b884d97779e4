//! Undo and redo.

use std::mem::replace;

use attr_core::content::{Content, Name};
use egui::{Context, Id};

use super::{Editor, entry::Entry};

/// The most steps that can be undone.
const DEPTH: usize = 200;

#[derive(Debug, Default)]
pub(super) struct History {
    past: Vec<Step>,
    future: Vec<Step>,
    /// The widget that made the last step, while it is still being typed in or dragged.
    gesture: Option<Id>,
}

/// What one step does.
#[derive(Debug)]
pub(super) struct Change {
    pub label: String,
    /// The widget whose further edits join this step.
    pub gesture: Option<Id>,
    /// An ability's name before and after.
    pub renamed: Option<(Name, Name)>,
}

/// The other side of a change.
#[derive(Debug)]
struct Step {
    content: Content,
    /// What was open on that side.
    selected: Option<Entry>,
    change: Change,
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

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Closes the last step once its widget is let go.
    pub(super) fn watch_gesture(&mut self, ctx: &Context) {
        self.gesture.take_if(|id| !ctx.is_being_dragged(*id) && !ctx.memory(|memory| memory.has_focus(*id)));
    }
}

impl Editor {
    /// Takes back the last step, and returns whether there was one. All that is typed into one field
    /// is one step, and so is one drag. Saving keeps the steps.
    pub fn undo(&mut self) -> bool {
        let step = self.history.past.pop().map(|step| self.cross(step));
        step.map(|step| self.history.future.push(step)).is_some()
    }

    /// Does again what was last undone, and returns whether there was anything.
    pub fn redo(&mut self) -> bool {
        let step = self.history.future.pop().map(|step| self.cross(step));
        step.map(|step| self.history.past.push(step)).is_some()
    }

    /// Goes to the other side of a step, and gives the step that leads back.
    fn cross(&mut self, Step { content, selected, mut change }: Step) -> Step {
        change.renamed = change.renamed.map(|(from, to)| (to, from));
        self.link.renames.extend(change.renamed.clone());
        (self.history.gesture, self.notice) = (None, None);
        // The way back shows the same entry, unless it has another name there or none.
        let here = selected.clone().filter(|entry| entry.exists(&self.content)).or(self.selected.clone());
        let back = Step { content: replace(&mut self.content, content), selected: here, change };
        self.turn_to(selected);
        self.refresh();
        back
    }

    pub(super) fn commit(&mut self, content: Content, change: Change) {
        let (old, history) = (replace(&mut self.content, content), &mut self.history);
        self.link.renames.extend(change.renamed.clone());
        history.future.clear();
        if replace(&mut history.gesture, change.gesture).is_none_or(|last| Some(last) != change.gesture) {
            history.past.drain(..history.past.len().saturating_sub(DEPTH - 1));
            history.past.push(Step { content: old, selected: self.selected.clone(), change });
        }
        self.notice = None;
        self.refresh();
    }
}

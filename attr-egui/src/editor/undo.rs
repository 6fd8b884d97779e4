//! Making a change, undoing it and redoing it.

use std::mem::replace;

use attr_core::content::Content;

use super::{
    Editor,
    history::{Change, Rename, Step},
};

impl Editor {
    /// Takes back the last step, and returns whether there was one. All that is typed into one field
    /// is one step, and so is one drag. Saving keeps the steps.
    pub fn undo(&mut self) -> bool {
        self.finish_typing();
        let step = self.history.past.pop().map(|step| self.cross(step));
        step.map(|step| self.history.future.push(step)).is_some()
    }

    /// Does again what was last undone, and returns whether there was anything.
    pub fn redo(&mut self) -> bool {
        self.finish_typing();
        let step = self.history.future.pop().map(|step| self.cross(step));
        step.map(|step| self.history.past.push(step)).is_some()
    }

    /// Goes to the other side of a step, and gives the step that leads back.
    fn cross(&mut self, Step { content, selected, mut change }: Step) -> Step {
        change.renamed = change.renamed.map(|Rename { kind, from, to }| Rename { kind, from: to, to: from });
        self.link.renames.extend(change.renamed.clone());
        self.history.end_gesture();
        self.notice = None;
        // The way back shows the same entry, unless it has another name there or none.
        let here = selected.clone().filter(|entry| entry.exists(&self.content)).or(self.selected.clone());
        let back = Step { content: replace(&mut self.content, content), selected: here, change };
        self.turn_to(selected);
        self.refresh();
        back
    }

    pub(super) fn commit(&mut self, content: Content, change: Change) {
        let old = replace(&mut self.content, content);
        self.link.renames.extend(change.renamed.clone());
        self.history.record(Step { content: old, selected: self.selected.clone(), change });
        self.notice = None;
        self.refresh();
    }
}

//! Text that is being typed into a field, which reaches the content only when the typing is over.

use attr_core::content::{Content, Data, Name, Path, Segment, part::View};
use egui::{Context, Id, Key, Rect};

use super::{
    Editor,
    history::Change,
    parts::{find, place_of},
};

#[derive(Debug)]
pub(super) struct Typing {
    pub field: Id,
    /// A press outside the field and its list of names ends the typing.
    pub area: Rect,
    pub list: Rect,
    pub path: Path,
    pub target: Target,
    /// What the field showed at first.
    pub original: String,
    pub text: String,
    /// For undo.
    pub label: String,
}

/// What the text becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Value,
    /// The name of a table's entry.
    Name,
}

impl Typing {
    pub(super) fn is_changed(&self) -> bool {
        self.text != self.original
    }

    /// `None` if its part has gone meanwhile.
    fn write(&self, content: &mut Content) -> Option<()> {
        let text = self.text.as_str();
        if self.target == Target::Name {
            let (entry @ Segment::Entry(_), parent) = self.path.split_last()? else { return None };
            let View::List(table) = find(content, parent)?.view() else { return None };
            let place = place_of(table, entry)?;
            *table.name(place)? = Name::from(text.trim());
            return Some(());
        }
        match find(content, &self.path)?.view() {
            View::Text(value) | View::Data(Data::Text(value)) => {
                *value = text.into();
                return Some(());
            }
            View::Magnitude(value) => *value = text.into(),
            View::Span(value) => *value = text.into(),
            View::Lifetime(value) => *value = text.into(),
            _ => return None,
        }
        content.spellings_mut().note(&self.path, text);
        Some(())
    }
}

impl Editor {
    /// Ends the typing once its field is left. Each panel calls this first, so that a click acts on
    /// content that has the typed value.
    pub(super) fn watch_typing(&mut self, ctx: &Context) {
        let Some(Typing { field, area, list, .. }) = self.form.typing else { return };
        let press = ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        if press.is_some_and(|press| !area.contains(press) && !list.contains(press)) {
            ctx.memory_mut(|memory| memory.surrender_focus(field));
        }
        if !ctx.memory(|memory| memory.has_focus(field)) {
            if ctx.input(|input| input.key_pressed(Key::Escape)) {
                self.form.typing = None;
            }
            self.finish_typing();
            ctx.request_repaint();
        }
    }

    pub(super) fn finish_typing(&mut self) {
        let Some(typing) = self.form.typing.take().filter(Typing::is_changed) else { return };
        let mut content = self.content.clone();
        if typing.write(&mut content).is_some() && super::differ(&content, &self.content) {
            self.commit(content, Change::new(typing.label));
        }
    }
}

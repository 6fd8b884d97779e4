//! A panel on one live actor.

pub(crate) mod info;
mod slots;

use attr_core::{
    AttributeType, EffectContext,
    world::{ActorId, ActorRef, World},
};
use egui::{ComboBox, Context, ScrollArea, Ui};
use slots::{Binder, SlotChange};

use crate::{
    values::{edit_bases, write_base},
    words::Described,
};

/// A panel on one actor of a world: its values and the reasons for them, its bases, and its
/// abilities with their keys.
#[derive(Clone, Debug, Default)]
pub struct Inspector {
    actor: Option<ActorId>,
    tab: InspectorTab,
    binder: Binder,
}

/// One page of an [`Inspector`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InspectorTab {
    /// Pools, tags, live effects, and each value with its breakdown.
    #[default]
    Info,
    /// Sliders for the bases.
    Edit,
    /// Slots, keys and gamepad buttons.
    Abilities,
}

/// What the user asked for while the world was borrowed for drawing.
enum Request<K: AttributeType> {
    Base(K, K::Value),
    Slots(SlotChange),
}

impl Inspector {
    /// An inspector on the Info tab of the world's first actor.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers these gamepad buttons for binding. Without any, slots have only keys.
    #[must_use]
    pub fn with_buttons(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.binder.buttons = names.into_iter().map(Into::into).collect();
        self
    }

    /// Refuses to bind these keys, such as those for walking. They are named as by
    /// [`key_change`](crate::key_change).
    #[must_use]
    pub fn with_reserved_keys(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.binder.reserved = names.into_iter().map(Into::into).collect();
        self
    }

    /// The actor that is shown.
    #[must_use]
    pub fn actor(&self) -> Option<ActorId> {
        self.actor
    }

    /// Shows this actor, such as one that was clicked in the game.
    pub fn select(&mut self, actor: ActorId) {
        self.actor = Some(actor);
    }

    /// The tab that is shown.
    #[must_use]
    pub fn tab(&self) -> InspectorTab {
        self.tab
    }

    /// Turns to a tab.
    pub fn set_tab(&mut self, tab: InspectorTab) {
        self.tab = tab;
    }

    /// Whether it waits for a key to bind. The game should ignore keys and clicks meanwhile.
    #[must_use]
    pub fn is_binding(&self, ctx: &Context) -> bool {
        self.binder.waiting(ctx).is_some()
    }

    /// Draws the panel, and makes the changes that the user asks for.
    pub fn show<K: AttributeType, C: EffectContext>(&mut self, ui: &mut Ui, world: &mut World<K, C>) {
        let Some((actor, request)) = self.draw(ui, world, true) else { return };
        match request {
            Request::Base(attribute, value) => {
                if let Ok(mut attributes) = world.attributes_mut(actor)
                    && let Some(field) = attributes.schema().field(attribute)
                {
                    write_base(&mut attributes, field, value);
                }
            }
            Request::Slots(change) => self.binder.make(world, actor, change),
        }
        ui.ctx().request_repaint();
    }

    /// Draws the panel with nothing to change, as for a network client's world.
    pub fn show_read_only<K: AttributeType, C: EffectContext>(&mut self, ui: &mut Ui, world: &World<K, C>) {
        self.draw(ui, world, false);
    }

    fn draw<K: AttributeType, C: EffectContext>(
        &mut self,
        ui: &mut Ui,
        world: &World<K, C>,
        can_write: bool,
    ) -> Option<(ActorId, Request<K>)> {
        let actor = ui.horizontal_wrapped(|ui| self.header(ui, world, can_write)).inner;
        ui.separator();
        let Some(actor) = actor else {
            ui.weak(if self.actor.is_some() { "This actor is gone." } else { "The world has no actors." });
            return None;
        };
        let mut request = None;
        let area = ScrollArea::new([self.tab != InspectorTab::Info, true]);
        area.id_salt(self.tab).auto_shrink([false, true]).show(ui, |ui| match self.tab {
            InspectorTab::Info => info::show(ui, actor),
            InspectorTab::Edit => {
                edit_bases(ui, actor.attributes(), |field, value| {
                    request = Some(Request::Base(field.attribute(), value));
                    true
                });
            }
            InspectorTab::Abilities => {
                let change = ui.add_enabled_ui(can_write, |ui| self.binder.show(ui, world, actor)).inner;
                request = change.map(Request::Slots);
            }
        });
        Some((actor.id(), request?))
    }

    fn header<'a, K: AttributeType, C: EffectContext>(
        &mut self,
        ui: &mut Ui,
        world: &'a World<K, C>,
        can_write: bool,
    ) -> Option<ActorRef<'a, K, C>> {
        self.actor = self.actor.or_else(|| world.actors().next().map(ActorRef::id));
        let shown = self.actor.and_then(|id| world.actor(id).ok());
        let name = shown.map_or_else(|| "Choose an actor".into(), |actor| actor.to_string());
        let menu = ComboBox::from_id_salt("actor").selected_text(name).height(320.0).show_ui(ui, |ui| {
            for actor in world.actors() {
                ui.selectable_value(&mut self.actor, Some(actor.id()), actor.to_string());
            }
        });
        menu.response.named("Actor");
        if !can_write && self.tab == InspectorTab::Edit {
            self.tab = InspectorTab::Info;
        }
        let tabs = [
            (InspectorTab::Info, "Info"),
            (InspectorTab::Edit, "Edit"),
            (InspectorTab::Abilities, "Abilities"),
        ];
        for (tab, name) in tabs.into_iter().filter(|(tab, _)| can_write || *tab != InspectorTab::Edit) {
            ui.selectable_value(&mut self.tab, tab, name).named(format_args!("{name} tab"));
        }
        shown
    }
}

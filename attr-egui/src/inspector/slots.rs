//! The Abilities tab.

use attr_core::{
    AttributeType, EffectContext,
    content::{Input, Name},
    world::{AbilityId, AbilityRef, ActorId, ActorRef, Refusal, Slot, World, WorldError},
};
use egui::{Button, ComboBox, Context, DragValue, Event, Grid, Key, Label, RichText, Ui};

use crate::{
    keys::mouse_name,
    words::{Described, error, patient},
};

/// Fills slots and binds them.
#[derive(Clone, Debug, Default)]
pub(super) struct Binder {
    pub buttons: Vec<String>,
    pub reserved: Vec<String>,
    /// The slot that waits for a key, and the last pass in which it was drawn.
    waiting: Option<(ActorId, u32, u64)>,
    complaint: Option<String>,
}

pub(super) enum SlotChange {
    Fill(u32, Option<Name>),
    Key(u32, Option<&'static str>),
    Button(u32, Option<String>),
    Level(AbilityId, u32),
    Grant(Name),
    Revoke(AbilityId),
}

impl Binder {
    /// A slot that is no longer drawn no longer waits, or a closed window would keep the keyboard.
    pub(super) fn waiting(&self, ctx: &Context) -> Option<(ActorId, u32)> {
        let (actor, slot, pass) = self.waiting?;
        (ctx.cumulative_pass_nr() <= pass + 1).then_some((actor, slot))
    }

    pub(super) fn make<K: AttributeType, C: EffectContext>(
        &mut self,
        world: &mut World<K, C>,
        actor: ActorId,
        change: SlotChange,
    ) {
        let outcome = match change {
            SlotChange::Fill(slot, Some(name)) => fill(world, actor, slot, &name),
            SlotChange::Fill(slot, None) => world.clear_slot(actor, slot),
            SlotChange::Key(slot, key) => world.bind_key(actor, slot, key),
            SlotChange::Button(slot, button) => world.bind_button(actor, slot, button.as_deref()),
            SlotChange::Level(ability, level) => world.set_level(ability, level),
            SlotChange::Grant(name) => world.grant(actor, &name).map(drop),
            SlotChange::Revoke(ability) => world.revoke(ability),
        };
        self.complaint = outcome.err().map(|error| error.to_string());
    }

    pub(super) fn show<K: AttributeType, C: EffectContext>(
        &mut self,
        ui: &mut Ui,
        world: &World<K, C>,
        actor: ActorRef<'_, K, C>,
    ) -> Option<SlotChange> {
        let mut changes = Vec::new();
        Grid::new("slots").striped(true).min_col_width(0.0).show(ui, |ui| {
            let pad = (!self.buttons.is_empty()).then_some("Gamepad");
            for heading in ["Ability", "Key"].into_iter().chain(pad).chain(["Level", ""]) {
                ui.weak(heading);
            }
            ui.end_row();
            for (slot, place) in actor.slots().zip(0..) {
                let held = slot.ability.and_then(|id| world.ability(id).ok());
                changes.extend(choose_ability(ui, world, place, held));
                changes.extend(self.key(ui, actor.id(), place, slot));
                changes.extend(pad.and_then(|_| self.button(ui, place, slot)));
                changes.extend(held.and_then(|ability| level_and_state(ui, ability)));
                ui.end_row();
            }
        });
        if self.waiting(ui.ctx()).is_some() {
            ui.label("Press a key, or click the same place with a mouse button. Backspace unbinds; Escape cancels.");
        }
        if let Some(complaint) = &self.complaint {
            error(ui, complaint);
        }
        ui.separator();
        changes.extend(unslotted(ui, world, actor));
        changes.pop()
    }

    fn key(&mut self, ui: &mut Ui, actor: ActorId, place: u32, slot: &Slot) -> Option<SlotChange> {
        let was_waiting = self.waiting(ui.ctx()) == Some((actor, place));
        let text = match &slot.key {
            _ if was_waiting => RichText::new("Press…"),
            Some(key) => RichText::new(&**key),
            None => RichText::new("none").weak(),
        };
        let button = Button::new(text).selected(was_waiting).min_size([56.0, 0.0].into());
        let response = ui.add(button).named(format_args!("Key of slot {}", place + 1));
        let waiting = Some((actor, place, ui.ctx().cumulative_pass_nr()));
        if !was_waiting {
            if response.on_hover_text("Click, then press a key").clicked() {
                (self.waiting, self.complaint) = (waiting, None);
            }
            return None;
        }
        self.waiting = waiting;
        let pressed = ui.input_mut(|input| {
            let place = input.events.iter().position(|event| match *event {
                Event::Key { pressed, repeat, .. } => pressed && !repeat,
                // A button counts as it comes up, or its click would start another wait.
                Event::PointerButton { pressed, pos, .. } => pressed != response.rect.contains(pos),
                _ => false,
            });
            place.map(|place| input.events.remove(place))
        })?;
        self.waiting = None;
        let name = match pressed {
            Event::Key { key: Key::Escape, .. } => return None,
            Event::Key { key: Key::Backspace | Key::Delete, .. } => {
                return Some(SlotChange::Key(place, None));
            }
            Event::Key { key, .. } => key.name(),
            Event::PointerButton { button, pressed: false, .. } => mouse_name(button),
            _ => return None,
        };
        if self.reserved.iter().any(|reserved| reserved == name) {
            (self.waiting, self.complaint) =
                (waiting, Some(format!("The game uses {name}; press another key.")));
            return None;
        }
        Some(SlotChange::Key(place, Some(name)))
    }

    fn button(&self, ui: &mut Ui, place: u32, slot: &Slot) -> Option<SlotChange> {
        let mut bound = slot.button.as_deref();
        let text = bound.map_or_else(|| RichText::new("none").weak(), RichText::new);
        let menu = ComboBox::from_id_salt(("button", place)).width(60.0).height(320.0).selected_text(text);
        let menu = menu.show_ui(ui, |ui| {
            ui.selectable_value(&mut bound, None, "none");
            self.buttons.iter().for_each(|name| _ = ui.selectable_value(&mut bound, Some(name), name));
        });
        menu.response.named(format_args!("Button of slot {}", place + 1));
        (bound != slot.button.as_deref()).then(|| SlotChange::Button(place, bound.map(Into::into)))
    }
}

/// Moves the ability that the actor has into the slot, or else grants it.
fn fill<K: AttributeType, C: EffectContext>(
    world: &mut World<K, C>,
    actor: ActorId,
    slot: u32,
    name: &str,
) -> Result<(), WorldError> {
    let held = world.actor(actor)?.ability(name).map(AbilityRef::id);
    let ability = held.map_or_else(|| world.grant(actor, name), Ok)?;
    world.fill_slot(slot, ability)
}

/// Lists every ability that the content defines, and gives the one that is clicked.
fn list_abilities<K: AttributeType, C: EffectContext>(
    ui: &mut Ui,
    world: &World<K, C>,
    held: Option<&str>,
) -> Option<Name> {
    let mut abilities: Vec<_> = world.rules().content().abilities.iter().collect();
    abilities.sort_by_cached_key(|(name, _)| name.to_lowercase());
    let clicked = abilities.into_iter().filter(|(name, _)| {
        let item = ui.selectable_label(held == Some(name), name.as_str());
        item.documented_with(|| Some(world.ability_tooltip(name, ()).ok()?.to_string())).clicked()
    });
    clicked.last().map(|(name, _)| name.clone())
}

fn choose_ability<K: AttributeType, C: EffectContext>(
    ui: &mut Ui,
    world: &World<K, C>,
    place: u32,
    held: Option<AbilityRef<'_, K, C>>,
) -> Option<SlotChange> {
    let name = held.map(AbilityRef::name);
    let text = name.map_or_else(|| RichText::new("empty").weak(), RichText::new);
    let menu = ComboBox::from_id_salt(("ability", place))
        .width(84.0)
        .height(420.0)
        .selected_text(text)
        .show_ui(ui, |ui| {
            let emptied = ui.selectable_label(name.is_none(), "empty").clicked().then_some(None);
            list_abilities(ui, world, name).map(Some).or(emptied)
        });
    let description = || Some(held?.tooltip(None).ok()?.to_string());
    menu.response.named(format_args!("Slot {}", place + 1)).documented_with(description);
    Some(SlotChange::Fill(place, menu.inner??))
}

fn level_and_state<K: AttributeType, C: EffectContext>(
    ui: &mut Ui,
    ability: AbilityRef<'_, K, C>,
) -> Option<SlotChange> {
    let mut level = ability.level();
    let drag = DragValue::new(&mut level).range(1..=u32::MAX).clamp_existing_to_range(false).speed(0.05);
    ui.add(patient(ui, drag)).named(format_args!("Level of {}", ability.name()));
    let (charges, readiness) = (ability.charges(), ability.ready());
    let state = match (&readiness, charges.next_in) {
        _ if ability.definition().input == Input::Passive => "passive".into(),
        _ if ability.stage().is_some() => "in use".into(),
        _ if ability.recast().is_some() => "recast".into(),
        (Ok(()), _) if charges.max > 1 => format!("{} of {}", charges.ready, charges.max),
        (Ok(()), _) => "ready".into(),
        (Err(Refusal::OnCooldown(wait)), _) => wait.to_string(),
        (Err(_), Some(wait)) if charges.ready == 0 => wait.to_string(),
        (Err(_), _) => "blocked".into(),
    };
    let label = ui.add_sized([44.0, ui.spacing().interact_size.y], Label::new(state));
    if readiness.is_err() || !ability.definition().stats.is_empty() {
        label.on_hover_ui(|ui| {
            let refusal = readiness.err().map(|refusal| refusal.to_string());
            let stats = ability.stats().filter_map(|(name, _)| Some(ability.explain(name).ok()?.to_string()));
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(refusal.into_iter().chain(stats).collect::<Vec<_>>().join("\n"));
        });
    }
    (level != ability.level()).then_some(SlotChange::Level(ability.id(), level))
}

fn unslotted<K: AttributeType, C: EffectContext>(
    ui: &mut Ui,
    world: &World<K, C>,
    actor: ActorRef<'_, K, C>,
) -> Option<SlotChange> {
    let menu = ui.horizontal(|ui| {
        ui.strong("In no slot");
        ui.menu_button("Grant…", |ui| {
            egui::ScrollArea::vertical()
                .max_height(420.0)
                .show(ui, |ui| list_abilities(ui, world, None))
                .inner
        })
    });
    let mut changes = Vec::from_iter(menu.inner.inner.flatten().map(SlotChange::Grant));
    Grid::new("unslotted").striped(true).show(ui, |ui| {
        for ability in actor.abilities() {
            if actor.slots().all(|slot| slot.ability != Some(ability.id())) {
                ui.label(ability.name()).documented_with(|| Some(ability.tooltip(None).ok()?.to_string()));
                changes.extend(level_and_state(ui, ability));
                if ui.button("Revoke").named(format_args!("Revoke {}", ability.name())).clicked() {
                    changes.push(SlotChange::Revoke(ability.id()));
                }
                ui.end_row();
            }
        }
    });
    changes.pop()
}

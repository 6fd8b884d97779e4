//! The Info tab.

use std::fmt::Write;

use attr_core::{
    AttributeType, EffectContext,
    schema::Number,
    world::{ActorRef, EffectRef},
};
use egui::Ui;

use crate::{
    values::{bar, show_pools, show_values},
    words::{Described, brief},
};

pub(super) fn show<K: AttributeType, C: EffectContext>(ui: &mut Ui, actor: ActorRef<'_, K, C>) {
    let explain = |attribute| actor.explain(attribute).to_string();
    let is_known = |attribute| !actor.is_hidden(attribute);
    let state = if actor.is_dead() { ", dead" } else { "" };
    let owner = actor.owner().map(|owner| format!(", summon of {owner}")).unwrap_or_default();
    ui.weak(format!("{}, team {}{owner}{state}", actor.schema().name(), actor.team().0));
    show_pools(ui, actor.attributes(), explain, is_known);
    ui.separator();
    show_values(ui, actor.attributes(), explain, is_known);
    for variable in actor.variables().filter_map(|(name, _)| actor.explain_variable(name).ok()) {
        ui.label(format!("{} {}", variable.name, shown(variable.value))).on_hover_text(variable.to_string());
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ui.strong("Tags");
        for (tag, count) in actor.tags() {
            ui.code(if count > 1 { format!("{tag} ×{count}") } else { tag.to_string() });
        }
        if actor.tags().next().is_none() {
            ui.weak("none");
        }
    });
    ui.horizontal(|ui| {
        ui.strong("Effects");
        if actor.effects().len() == 0 {
            ui.weak("none");
        }
    });
    actor.effects().for_each(|live| effect(ui, live));
}

/// A client has NaN for a variable that it is not sent.
fn shown(variable: f64) -> String {
    if variable.is_nan() { "hidden".into() } else { brief(variable) }
}

pub(crate) fn effect<K: AttributeType, C: EffectContext>(ui: &mut Ui, effect: EffectRef<'_, K, C>) {
    let mut text = effect.to_string();
    if let Some(left) = effect.time_left() {
        _ = write!(text, ", {left} left");
    }
    if let Some(shield) = effect.shield() {
        _ = write!(text, ", absorbs {}", brief(shield.to_f64()));
    }
    for (name, value) in effect.variables() {
        _ = write!(text, ", {name} {}", shown(value));
    }
    if let others @ 1.. = effect.in_range().count().saturating_sub(1) {
        _ = write!(text, ", {others} in range");
    }
    if effect.is_suspended() {
        text.push_str(", suspended");
    }
    let times = effect.time_left().zip(effect.duration());
    let share = times.map_or(1.0, |(left, whole)| left.amount() / whole.amount());
    ui.add(bar(share).text(text)).documented_with(|| Some(effect.tooltip().to_string()));
}

//! Choosing the rows that the two actors are made from.

use attr_core::{
    AttributeType, EffectContext,
    world::{Team, World},
};
use eframe::egui::{ComboBox, DragValue, PopupCloseBehavior, TextEdit, Ui};

use super::sheet::OpenSheet;
use crate::game::Sheet;

/// The most rows that a list offers. Its search finds the others.
const MOST_LISTED: usize = 200;

/// A place among the sheets, and one among its rows.
type Row = (usize, usize);

#[derive(Default)]
pub(super) struct Actors {
    /// Until the user chooses, they are the first two rows.
    chosen: [Option<Row>; 2],
    level: Option<f64>,
    search: String,
    pub complaint: Option<String>,
}

fn rows<K: AttributeType>(sheets: &[OpenSheet<K>]) -> impl Iterator<Item = (Row, &str)> {
    sheets.iter().enumerate().flat_map(|(file, sheet)| {
        let names = sheet.loaded.iter().flat_map(|sheet| sheet.names.iter().enumerate());
        names.map(move |(place, name)| ((file, place), name.as_str()))
    })
}

impl Actors {
    fn row<'a, K: AttributeType>(&self, sheets: &'a [OpenSheet<K>], side: usize) -> Option<(Row, &'a str)> {
        let chosen = self.chosen[side].and_then(|chosen| rows(sheets).find(|(row, _)| *row == chosen));
        chosen.or_else(|| rows(sheets).take(side + 1).last())
    }

    /// Spawns the two as enemies. `world` has no actors yet.
    pub(super) fn spawn<K: AttributeType, C: EffectContext>(
        &mut self,
        sheets: &[OpenSheet<K>],
        world: &mut World<K, C>,
    ) {
        self.complaint = None;
        let picks: Vec<_> = (0..2).filter_map(|side| self.row(sheets, side)).collect();
        for (&((file, place), name), team) in picks.iter().zip(0..) {
            let Some(sheet) = &sheets[file].loaded else { continue };
            let name = if team > 0 && name == picks[0].1 { format!("{name} 2") } else { name.into() };
            let actor = sheet
                .actor_at(place, self.level)
                .map_err(|faults| faults.into_iter().map(|it| it.message).collect());
            let spawned = actor.and_then(|actor| {
                let named =
                    world.spawn_from(actor, Team(team)).and_then(|actor| world.set_name(actor, &name));
                named.map_err(|error| error.to_string())
            });
            self.complaint = spawned.err().or(self.complaint.take());
        }
    }

    /// Returns whether the two are to be made afresh.
    pub(super) fn show<K: AttributeType>(&mut self, ui: &mut Ui, sheets: &[OpenSheet<K>]) -> bool {
        if rows(sheets).next().is_none() {
            ui.weak("To try things on two actors, name a sheet that has no errors beside the content.");
            return false;
        }
        let before = (self.chosen, self.level);
        for side in 0..2 {
            let name = self.row(sheets, side).map_or("", |(_, name)| name);
            let menu = ComboBox::from_id_salt(("row", side)).height(420.0).selected_text(name).truncate();
            menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show_ui(ui, |ui| self.list(ui, sheets, side));
            if side == 0 {
                ui.label("against");
            }
        }
        let has_levels = |sheet: &Sheet<K>| sheet.is_curves || sheet.schema.field_named("level").is_ok();
        if sheets.iter().filter_map(|sheet| sheet.loaded.as_ref()).any(has_levels) {
            let mut level = self.level.unwrap_or(1.0);
            if ui.add(DragValue::new(&mut level).prefix("level ").speed(0.1).max_decimals(0)).changed() {
                self.level = Some(level);
            }
        }
        ui.button("Start again").on_hover_text("Make both afresh from their rows").clicked()
            || before != (self.chosen, self.level)
    }

    fn list<K: AttributeType>(&mut self, ui: &mut Ui, sheets: &[OpenSheet<K>], side: usize) {
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(160.0));
        let search = self.search.to_lowercase();
        for (row, name) in
            rows(sheets).filter(|(_, name)| name.to_lowercase().contains(&search)).take(MOST_LISTED)
        {
            if ui
                .selectable_value(&mut self.chosen[side], Some(row), name)
                .on_hover_text(sheets[row.0].name())
                .clicked()
            {
                ui.close();
            }
        }
    }
}

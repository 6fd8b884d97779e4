//! The player's health, ammunition and slots.

use attr_core::{
    prelude::*,
    world::{AbilityRef, ActorRef, Slot},
};
use eframe::egui::{
    Align2, Button, Color32, FontId, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType,
    text::LayoutJob, text::TextWrapping, vec2,
};

use super::{
    canvas::{bar, label, pips},
    palette,
};
use crate::Stat;

const HEIGHT: f32 = 58.0;
const POOLS_WIDTH: f32 = 190.0;
const BUTTON_WIDTH: f32 = 64.0;
const SLOT_WIDTH: f32 = 104.0;

/// What a click on the hotbar asks for.
pub enum Request<'a> {
    EditAbility(&'a str),
    EditSlots,
}

pub fn show<'a>(ui: &mut Ui, world: &'a World<Stat>, player: ActorRef<'a, Stat>) -> Option<Request<'a>> {
    let filled: Vec<_> =
        player.slots().filter_map(|slot| Some((slot, world.ability(slot.ability?).ok()?))).collect();
    let (count, gap) = (filled.len() as f32, ui.spacing().item_spacing.x);
    let room = ui.available_width() - POOLS_WIDTH - BUTTON_WIDTH - gap;
    let width = (room / count - gap).clamp(24.0, SLOT_WIDTH);
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.add_space(((room - count * (width + gap)) / 2.0).max(0.0));
        pools(ui, player);
        for (slot, ability) in filled {
            let colour = palette::ability(world.rules().content(), ability.name());
            if cell(ui, width, slot, ability, colour).clicked() {
                clicked = Some(Request::EditAbility(ability.name()));
            }
        }
        let button = ui.add_sized([BUTTON_WIDTH, HEIGHT], Button::new("Slots…").corner_radius(6));
        if button.on_hover_text("Put abilities in slots, and bind them to keys").clicked() {
            clicked = Some(Request::EditSlots);
        }
    });
    clicked
}

fn pools(ui: &mut Ui, player: ActorRef<'_, Stat>) {
    let (rect, _) = ui.allocate_exact_size(vec2(POOLS_WIDTH, HEIGHT), Sense::hover());
    let (top, bottom) = rect.with_max_x(rect.right() - 8.0).split_top_bottom_at_fraction(0.5);
    for (row, pool) in [(top, Stat::Health), (bottom, Stat::Ammo)] {
        let (amount, (_, max)) = (player.get(pool), player.limits(pool));
        label(ui.painter(), row.left_top(), Align2::LEFT_TOP, pool.name(), 13.0, palette::FAINT);
        let text = format!("{} / {max:.0}", amount.ceil());
        label(ui.painter(), row.right_top(), Align2::RIGHT_TOP, &text, 13.0, palette::TEXT);
        let gauge = Rect::from_min_size(row.min + vec2(0.0, 17.0), vec2(row.width(), 8.0));
        match pool {
            Stat::Ammo => pips(ui.painter(), gauge, amount, max, palette::GOLD),
            _ => bar(ui.painter(), gauge, amount / max, palette::HEALTH),
        }
    }
}

fn cell(ui: &mut Ui, width: f32, slot: &Slot, ability: AbilityRef<'_, Stat>, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Edit {}", ability.name())));
    let (painter, charges, readiness) = (ui.painter_at(rect), ability.charges(), ability.ready());
    let is_lit = readiness.is_ok() || ability.stage().is_some();
    painter.rect_filled(rect, 6, palette::BACKDROP);
    let recharged =
        charges.next_in.zip(charges.duration).map(|(left, all)| 1.0 - left.amount() / all.amount());
    let fill = rect.with_min_y(rect.bottom() - HEIGHT * recharged.unwrap_or(1.0) as f32);
    painter.rect_filled(fill, 6, colour.gamma_multiply(if is_lit { 0.2 } else { 0.1 }));
    let edge = match ability.stage() {
        Some(_) => (2.5, palette::TEXT),
        None => (1.0, if is_lit { colour } else { palette::WALL }),
    };
    painter.rect_stroke(rect, 6, edge, StrokeKind::Inside);

    let line = |rise: f32, text: &str, size, colour| {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width(width - 6.0);
        let galley = painter.layout_job(job);
        painter.galley(rect.center() - vec2(0.0, rise) - galley.size() / 2.0, galley, colour);
    };
    line(18.0, slot.key.as_deref().or(slot.button.as_deref()).unwrap_or("unbound"), 11.0, palette::FAINT);
    line(0.0, ability.name(), 15.0, if is_lit { palette::TEXT } else { palette::FAINT });
    match &readiness {
        Ok(()) if charges.max > 1 => line(-18.0, &format!("×{}", charges.ready), 11.0, palette::TEXT),
        Ok(()) => {}
        Err(refusal) => line(-18.0, &in_brief(refusal), 11.0, palette::GOLD),
    }
    response.on_hover_ui(|ui| {
        ui.strong(ability.name());
        ui.label(&ability.definition().description);
        if let Err(refusal) = readiness {
            ui.colored_label(palette::GOLD, refusal.to_string());
        }
        ui.weak("Click to edit it.");
    })
}

/// A word or two for why an ability is not ready.
fn in_brief(refusal: &Refusal<Stat>) -> String {
    match refusal {
        Refusal::OnCooldown(wait) => format!("{:.1} s", wait.amount().max(0.1)),
        Refusal::CannotAfford { pool, .. } => format!("no {pool}"),
        Refusal::BlockedBy(tag) => tag.rsplit('.').next().unwrap_or(tag).to_owned(),
        Refusal::Passive => "passive".into(),
        _ => String::new(),
    }
}

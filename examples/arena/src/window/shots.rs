//! Draws projectiles, rays, areas and dashes from their shapes alone.

use std::time::Duration;

use attr_core::{content::Content, world::Shape};
use eframe::egui::Color32;

use super::{canvas::Canvas, palette};
use crate::{map::BODY_RADIUS, scene::Shot};

/// The ability gives it its colour, and the caster's side its edge.
pub fn draw(canvas: &Canvas, shot: &Shot, content: &Content, now: Duration) {
    let faded =
        shot.ended_at.map_or(0.0, |ended| now.saturating_sub(ended).div_duration_f32(Shot::AFTERGLOW));
    let tint = |colour: Color32, opacity: f32| colour.gamma_multiply(opacity * (1.0 - faded).max(0.0));
    let (colour, side) = (palette::ability(content, &shot.ability), palette::side(shot.side));
    let at = shot.position;
    match shot.shape {
        Shape::Projectile { radius, .. } if shot.ended_at.is_some() => {
            canvas.ring(at, radius + 0.1 + 0.3 * faded, 0.06, tint(colour, 0.8));
        }
        Shape::Projectile { radius, .. } => {
            let radius = radius.max(0.1);
            for tail in [0.4, 0.8, 1.3] {
                let end = at - shot.heading * shot.start.distance(at).min(tail);
                canvas.line(end, at, 1.5 * radius, tint(colour, 0.18));
            }
            canvas.disc(at, radius + 0.06, side);
            canvas.disc(at, radius, colour);
        }
        Shape::Ray { radius, .. } => {
            canvas.line(shot.start, at, 2.0 * radius + 0.2, tint(side, 0.35));
            canvas.line(shot.start, at, (1.2 * radius).max(0.08), tint(colour, 1.0));
        }
        Shape::Area { radius, lasts, .. } => {
            canvas.disc(at, radius, tint(colour, if lasts { 0.16 } else { 0.4 }));
            let ripple = if lasts { now.as_secs_f32().fract() } else { faded };
            canvas.ring(at, radius * ripple, 0.07, tint(colour, 1.0 - ripple));
            canvas.ring(at, radius, 0.06, tint(side, 0.9));
        }
        Shape::Dash { radius, .. } => {
            for ghost in [0.0, 0.2, 0.4, 0.6, 0.8] {
                canvas.disc(shot.start.lerp(at, ghost), BODY_RADIUS, tint(side, 0.08 + 0.3 * ghost));
            }
            canvas.ring(at, radius.max(BODY_RADIUS), 0.1, tint(colour, 0.9));
        }
        _ => {}
    }
}

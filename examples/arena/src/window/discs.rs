//! Draws a fighter: its disc, its status, its bars and its effects.

use std::{f32::consts::TAU, time::Duration};

use attr_core::{
    content::Input,
    world::{AbilityRef, ActorRef, CastStage, EffectRef},
};
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Vec2, vec2};

use super::{
    canvas::{Canvas, Crowd, bar, label, pips},
    palette,
};
use crate::{Stat, aim::estimate, map::BODY_RADIUS, scene::Body};

/// The most effects that are listed beneath a disc. The inspector has them all.
const MAX_CHIPS: usize = 4;

/// One fighter, ready to draw.
pub struct Disc<'a> {
    pub actor: ActorRef<'a, Stat>,
    pub body: &'a Body,
    pub is_player: bool,
    pub is_inspected: bool,
    /// The scene's time.
    pub now: Duration,
}

impl Disc<'_> {
    /// Draws what stands on the floor.
    pub fn body(&self, canvas: &Canvas) {
        let (at, colour) = (self.body.position, palette::side(self.body.side));
        if self.is_inspected {
            for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                let tip = at + corner * BODY_RADIUS * 1.25;
                canvas.line(tip, tip - vec2(corner.x, 0.0) * 0.3, 0.06, palette::TEXT);
                canvas.line(tip, tip - vec2(0.0, corner.y) * 0.3, 0.06, palette::TEXT);
            }
        }
        if self.actor.is_dead() {
            return canvas.ring(at, BODY_RADIUS, 0.07, colour.gamma_multiply(0.45));
        }
        canvas.disc(at + Vec2::splat(0.1), BODY_RADIUS, Color32::from_black_alpha(80));
        canvas.line(at, at + self.body.facing() * BODY_RADIUS * 1.6, 0.22, palette::FAINT);
        canvas.disc(at, BODY_RADIUS, colour);
        canvas.disc(at, BODY_RADIUS * 0.68, colour.lerp_to_gamma(Color32::BLACK, 0.25));
        if self.is_player {
            canvas.disc(at, BODY_RADIUS * 0.36, Color32::WHITE);
        }
        self.status(canvas);
    }

    fn status(&self, canvas: &Canvas) {
        let at = self.body.position;
        let has = |tag| self.actor.has_tag(tag).unwrap_or(false);
        let around = |count: u8, turn: f32| {
            (0..count).map(move |n| Vec2::angled(turn + TAU * f32::from(n) / f32::from(count)))
        };
        if has("Status.Root") {
            for spoke in around(8, 0.0) {
                canvas.line(at + spoke * 0.4, at + spoke * 0.85 + spoke.rot90() * 0.2, 0.11, palette::ROOT);
            }
        }
        if has("Status.Silence") {
            canvas.ring(at, 0.4, 0.11, palette::SILENCE);
            canvas.line(at - Vec2::splat(0.3), at + Vec2::splat(0.3), 0.11, palette::SILENCE);
        }
        if has("Status.Stun") {
            around(4, self.now.as_secs_f32() * 6.0)
                .for_each(|star| canvas.disc(at + star * 0.7, 0.13, palette::GOLD));
        }
        if has("Status.Invincible") {
            canvas.disc(at, 0.8, palette::GOLD.gamma_multiply(0.25));
            canvas.ring(at, 0.8, 0.07, palette::GOLD);
        }
        if self.actor.effects().any(|effect| effect.shield().is_some()) {
            canvas.ring(at, 0.66, 0.1, palette::SHIELD);
        }
    }

    /// Draws what floats over everything on the floor.
    pub fn labels(&self, canvas: &Canvas, crowd: &mut Crowd) {
        let (painter, centre) = (&canvas.painter, canvas.to_screen(self.body.position));
        if let Some(returns_at) = self.body.returns_at {
            let wait = returns_at.saturating_sub(self.now).as_secs_f32().ceil();
            label(painter, centre, Align2::CENTER_CENTER, &wait.to_string(), 13.0, palette::FAINT);
            return;
        }
        let (reach, width) = (canvas.points(0.8), canvas.points(1.5).max(34.0));
        let (name, size) = (self.actor.to_string(), canvas.text_size(13.0));
        let text = painter.layout_no_wrap(name.clone(), FontId::proportional(size), palette::TEXT).size();
        // The name moves with its bars, so that it is clear whose they are.
        let plate = Align2::CENTER_BOTTOM
            .anchor_size(centre - vec2(0.0, reach), vec2(width.max(text.x), text.y + 12.0));
        let foot = crowd.place(plate, true).center_bottom();
        let row = |rise: f32, height| Rect::from_center_size(foot - vec2(0.0, rise), vec2(width, height));
        let get = |stat| self.actor.get(stat);
        pips(painter, row(3.0, 2.0), get(Stat::Ammo), get(Stat::MaxAmmo), palette::GOLD);
        bar(painter, row(8.0, 5.0), get(Stat::Health) / get(Stat::MaxHealth), palette::HEALTH);
        let colour = palette::side(self.body.side).lerp_to_gamma(Color32::WHITE, 0.55);
        label(painter, row(12.0, 0.0).center(), Align2::CENTER_BOTTOM, &name, size, colour);

        let casts = self.actor.abilities().filter_map(|ability| {
            Some((format!("{}…", ability.name()), cast_progress(ability)?, palette::SHIELD))
        });
        let effects = self.actor.effects().filter(|effect| !self.is_innate(*effect)).map(|effect| {
            let stacks = if effect.stacks() > 1 { format!(" ×{}", effect.stacks()) } else { String::new() };
            (format!("{}{stacks}", effect.name()), share_left(effect), palette::effect(effect.definition()))
        });
        let mut top = centre + vec2(0.0, reach + 1.0);
        for (text, share, colour) in casts.chain(effects).take(MAX_CHIPS) {
            top.y = chip(canvas, crowd, top, text, share, colour).bottom() + 3.0;
        }
    }

    /// Whether it comes of a passive ability, and so is always there.
    fn is_innate(&self, effect: EffectRef<'_, Stat>) -> bool {
        let mut passives =
            self.actor.abilities().filter(|ability| ability.definition().input == Input::Passive);
        effect.time_left().is_none() && passives.any(|ability| Some(ability.id()) == effect.cause().ability)
    }
}

/// A word on a bar.
fn chip(canvas: &Canvas, crowd: &mut Crowd, top: Pos2, text: String, share: f32, colour: Color32) -> Rect {
    let galley =
        canvas.painter.layout_no_wrap(text, FontId::proportional(canvas.text_size(12.0)), palette::TEXT);
    let rect = Align2::CENTER_TOP.anchor_size(top, vec2(galley.size().x.max(30.0) + 8.0, galley.size().y));
    let rect = crowd.place(rect, false);
    bar(&canvas.painter, rect, share, colour.gamma_multiply(0.5));
    canvas.painter.galley(rect.center() - galley.size() / 2.0, galley, palette::TEXT);
    rect
}

fn share_left(effect: EffectRef<'_, Stat>) -> f32 {
    effect.time_left().zip(effect.duration()).map_or(1.0, |(left, all)| (left.amount() / all.amount()) as f32)
}

/// How far the present stage of a cast has come, from 0 to 1, if the ability is in use.
fn cast_progress(ability: AbilityRef<'_, Stat>) -> Option<f32> {
    let elapsed = ability.elapsed().unwrap_or_default().as_secs_f32();
    Some(match (ability.stage()?, &ability.definition().input, ability.time_left()) {
        (CastStage::Charging, Input::Charge(most), _) => elapsed / estimate(ability, &most.amount),
        (_, _, Some(left)) => elapsed / (elapsed + left.amount() as f32),
        _ => 1.0,
    })
}

//! The picture of the fight, with the score and messages over it.

use std::{collections::VecDeque, time::Duration};

use attr_core::{prelude::*, world::CastEnd};
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::{
    canvas::{Canvas, Crowd, label},
    discs::Disc,
    palette, shots,
    sparks::Sparks,
};
use crate::{
    Stat,
    map::{BODY_RADIUS, FLOOR},
    scene::Side,
    session::Session,
};

/// The room above the floor for the score, and below it for a hint.
const MARGIN: f32 = 34.0;
const REFUSAL_TIME: Duration = Duration::from_millis(1500);
const NOTICE_TIME: Duration = Duration::from_secs(8);
const MAX_NOTICES: usize = 5;

#[derive(Debug, Default)]
pub struct Stage {
    sparks: Sparks,
    /// Each with the time that it has left.
    notices: VecDeque<(String, Duration)>,
    refusal: Option<(String, Duration)>,
}

/// What the mouse did on the floor.
#[derive(Debug)]
pub struct Pointing {
    pub at: Option<Pos2>,
    pub clicked: Option<ActorId>,
}

impl Stage {
    pub fn hear(&mut self, event: &Event<Stat>, session: &dyn Session) {
        self.sparks.hear(event, session.world().rules().content(), session.scene());
        if let EventKind::Ability { name, moment: AbilityMoment::Ended(CastEnd::Failed(why)), .. } =
            &event.kind
            && Some(event.actor) == session.player()
        {
            self.refuse(name, why);
        }
    }

    /// Tells the player why an ability did not happen.
    pub fn refuse(&mut self, ability: &str, why: &Refusal<Stat>) {
        self.refusal = Some((format!("{ability}: {why}"), REFUSAL_TIME));
    }

    pub fn notify(&mut self, notice: String) {
        self.notices.push_front((notice, NOTICE_TIME));
        self.notices.truncate(MAX_NOTICES);
    }

    /// Messages go by the wall's clock, which runs on while the fight is paused.
    pub fn age(&mut self, elapsed: Duration) {
        let is_over = |(_, left): &mut (String, Duration)| {
            *left = left.saturating_sub(elapsed);
            left.is_zero()
        };
        self.notices.retain_mut(|notice| !is_over(notice));
        self.refusal.take_if(is_over);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &dyn Session,
        inspected: Option<ActorId>,
        hint: &str,
    ) -> Pointing {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let canvas = Canvas::new(painter, response.rect.shrink2(vec2(10.0, MARGIN)));
        let (world, scene, now) = (session.world(), session.scene(), session.scene().time);
        let discs: Vec<_> = (world.actors())
            .filter_map(|actor| {
                let (id, body) = (Some(actor.id()), scene.bodies.get(&actor.id())?);
                Some(Disc {
                    actor,
                    body,
                    is_player: id == session.player(),
                    is_inspected: id == inspected,
                    now,
                })
            })
            .collect();

        canvas.floor();
        let floor = canvas.within_floor();
        scene.shots.iter().for_each(|shot| shots::draw(&floor, shot, world.rules().content(), now));
        canvas.walls();
        discs.iter().for_each(|disc| disc.body(&canvas));
        let mut crowd = Crowd::default();
        discs.iter().for_each(|disc| disc.labels(&canvas, &mut crowd));
        self.sparks.draw(&canvas, world.time());
        self.captions(&canvas, scene.score, hint);

        for disc in &discs {
            let rect =
                canvas.rect(Rect::from_center_size(disc.body.position, Vec2::splat(2.0 * BODY_RADIUS)));
            // For screen readers, and for tests.
            let info = || WidgetInfo::labeled(WidgetType::Image, true, disc.actor);
            ui.interact(rect, response.id.with(disc.actor.id()), Sense::hover()).widget_info(info);
        }

        let at = response.hover_pos().map(|point| canvas.to_floor(point));
        let click = at.filter(|_| ui.input(|input| input.pointer.primary_pressed()));
        let clicked = click.and_then(|at| {
            let (id, body) = scene.nearest(at, |_, _| true)?;
            (body.position.distance(at) < 2.0 * BODY_RADIUS).then_some(id)
        });
        Pointing { at, clicked }
    }

    fn captions(&self, canvas: &Canvas, score: [u32; 2], hint: &str) {
        let (painter, floor) = (&canvas.painter, canvas.rect(FLOOR));
        for (side, anchor, x) in
            [(Side::Blue, Align2::RIGHT_BOTTOM, -14.0), (Side::Red, Align2::LEFT_BOTTOM, 14.0)]
        {
            let text = format!("{side} {}", score[side as usize]);
            label(painter, floor.center_top() + vec2(x, -5.0), anchor, &text, 21.0, palette::side(side));
        }
        let caption = |at: Pos2, anchor: Align2, text: &str, size, colour: Color32| -> Rect {
            let galley =
                painter.layout(text.into(), FontId::proportional(size), colour, floor.width() - 20.0);
            let rect = anchor.anchor_size(at, galley.size());
            painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), 5, palette::BACKDROP.gamma_multiply(0.85));
            painter.galley(rect.min, galley, colour);
            rect
        };
        caption(floor.center_bottom() + vec2(0.0, 8.0), Align2::CENTER_TOP, hint, 13.0, palette::FAINT);
        if let Some((refusal, _)) = &self.refusal {
            caption(
                floor.center_bottom() - vec2(0.0, 14.0),
                Align2::CENTER_BOTTOM,
                refusal,
                17.0,
                palette::GOLD,
            );
        }
        let mut top = floor.center_top() + vec2(0.0, 12.0);
        for (notice, _) in &self.notices {
            top.y = caption(top, Align2::CENTER_TOP, notice, 14.0, palette::TEXT).bottom() + 10.0;
        }
    }
}

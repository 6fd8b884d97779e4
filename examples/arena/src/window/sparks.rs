//! What events leave on the floor for a moment: numbers, words, beams and pulses.

use std::time::Duration;

use attr_core::{
    content::{Delivery, HitKind},
    prelude::*,
    world::{CastEnd, HitOutcome, HitReport},
};
use eframe::egui::{Align2, Color32, Pos2, vec2};

use super::{
    canvas::{Canvas, label},
    palette,
};
use crate::{Stat, scene::Scene};

const LIFETIME: Duration = Duration::from_millis(1000);
const MAX_SPARKS: usize = 256;

#[derive(Debug, Default)]
pub struct Sparks {
    sparks: Vec<Spark>,
    /// Counts words, to fan out those that appear together.
    words: u8,
}

#[derive(Debug)]
struct Spark {
    figure: Figure,
    at: Pos2,
    colour: Color32,
    born: Duration,
}

#[derive(Debug)]
enum Figure {
    Word { text: String, size: f32, drift: f32 },
    Beam { to: Pos2 },
    Pulse,
}

impl Sparks {
    /// Shows an event, if it is worth showing.
    pub fn hear(&mut self, event: &Event<Stat>, content: &Content, scene: &Scene) {
        let Some(body) = scene.bodies.get(&event.actor) else { return };
        let (figure, colour) = match &event.kind {
            EventKind::Hit(report) => {
                let Some((text, size, colour)) = describe(report) else { return };
                (self.word(text, size), colour)
            }
            EventKind::Cue(cue) => (self.word(cue.to_string(), 13.0), palette::SHIELD),
            EventKind::Died { .. } | EventKind::Revived => (Figure::Pulse, palette::side(body.side)),
            EventKind::Ability { moment: AbilityMoment::Ended(CastEnd::Interrupted(_)), .. } => {
                (self.word("interrupted".into(), 13.0), palette::GOLD)
            }
            // These two deliveries hit at once, so they have no shot to be seen by.
            EventKind::Launch { name, moment: LaunchMoment::Hit(target), .. } => {
                let delivery = content.abilities.get(name).map(|ability| &ability.delivery);
                match (delivery, scene.bodies.get(target)) {
                    (Some(Delivery::Target(_)), Some(target)) => {
                        (Figure::Beam { to: target.position }, palette::ability(content, name))
                    }
                    (Some(Delivery::Caster), _) => (Figure::Pulse, palette::ability(content, name)),
                    _ => return,
                }
            }
            _ => return,
        };
        self.add(Spark { figure, at: body.position, colour, born: event.time });
    }

    fn word(&mut self, text: String, size: f32) -> Figure {
        self.words = (self.words + 2) % 5;
        Figure::Word { text, size, drift: f32::from(self.words) - 2.0 }
    }

    fn add(&mut self, spark: Spark) {
        if self.sparks.len() < MAX_SPARKS {
            self.sparks.push(spark);
        }
    }

    pub fn draw(&mut self, canvas: &Canvas, now: Duration) {
        self.sparks.retain(|spark| now < spark.born + LIFETIME);
        for Spark { figure, at, colour, born } in &self.sparks {
            let age = now.saturating_sub(*born).div_duration_f32(LIFETIME);
            let quickly_fading = colour.gamma_multiply((1.0 - 2.0 * age).max(0.0));
            match figure {
                Figure::Word { text, size, drift } => {
                    let flight = vec2(14.0 * drift, -20.0) + vec2(12.0 * drift, -44.0) * age.sqrt();
                    let colour = colour.gamma_multiply((3.0 - 3.0 * age).min(1.0));
                    label(
                        &canvas.painter,
                        canvas.to_screen(*at) + flight,
                        Align2::CENTER_CENTER,
                        text,
                        canvas.text_size(*size),
                        colour,
                    );
                }
                Figure::Beam { to } => {
                    canvas.line(*at, *to, 0.1, quickly_fading);
                    canvas.ring(*to, 0.7 + age, 0.1, quickly_fading);
                }
                Figure::Pulse => canvas.ring(*at, 0.6 + 2.5 * age, 0.14, quickly_fading),
            }
        }
    }
}

/// A hit's text, with its size and colour.
fn describe(hit: &HitReport<Stat>) -> Option<(String, f32, Color32)> {
    let damage = hit.dealt + hit.overkill;
    let colour = palette::element(hit.tags()).unwrap_or(palette::TEXT);
    Some(match (hit.outcome, hit.kind) {
        (HitOutcome::Immune | HitOutcome::Invincible, _) => ("immune".into(), 12.0, palette::GOLD),
        (_, HitKind::Heal) if hit.dealt < 0.5 => return None,
        (_, HitKind::Heal) => (format!("+{:.0}", hit.dealt), 15.0, palette::HEALTH),
        _ if damage == 0.0 && hit.absorbed > 0.0 => (format!("({:.0})", hit.absorbed), 14.0, palette::SHIELD),
        _ if hit.has_tag("Hit.Critical") => (format!("{damage:.0}!"), 22.0, palette::GOLD),
        _ => (format!("{damage:.0}"), 16.0, colour),
    })
}

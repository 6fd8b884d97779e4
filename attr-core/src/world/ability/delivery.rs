//! The shapes and times of the launches that a delivery describes.

use smallvec::SmallVec;

use crate::{
    AttributeType, EffectContext,
    content::{Clock, Delivery, MAX_PROJECTILES, Magnitude, Pattern, Projectiles},
    schema::Number,
    world::{
        base::{Length, MILLISECOND, Rng, Shape},
        script::eval::EvalContext,
    },
};

/// How long past its time a launch waits for the game to end it.
const GRACE: u64 = 1000 * MILLISECOND;

/// One launch as its delivery describes it.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub shape: Shape,
    pub delay: u64,
    pub lasts: Length,
    /// How many actors it hits before it ends.
    pub hits: Option<u32>,
    pub rehit: Option<Length>,
    /// It is the first of a volley that was cut to the limit.
    pub is_cut: bool,
}

impl<K: AttributeType, C: EffectContext> EvalContext<'_, K, C> {
    fn size(&self, magnitude: &Magnitude, rng: &mut Rng) -> Option<f32> {
        Some(f32::from_f64(self.number(magnitude, rng)?.max(0.0)))
    }

    pub(super) fn plans(&self, delivery: &Delivery, rng: &mut Rng) -> Option<SmallVec<[Plan; 4]>> {
        let brief = |shape| Plan {
            shape,
            delay: 0,
            lasts: Length::new(GRACE, Clock::Seconds),
            hits: None,
            rehit: None,
            is_cut: false,
        };
        let plan = match delivery {
            Delivery::Hitscan(ray) => {
                let shape =
                    Shape::Ray { range: self.size(&ray.range, rng)?, radius: self.size(&ray.radius, rng)? };
                Plan { hits: Some(self.count(&ray.pierce, 0, rng)?.saturating_add(1)), ..brief(shape) }
            }
            Delivery::Area(area) => {
                let radius = self.size(&area.radius, rng)?;
                let mut plan = brief(Shape::Area { radius, at: area.at, lasts: area.duration.is_some() });
                if let Some(span) = &area.duration {
                    plan.lasts = self.length(span, rng)?.at_least(1);
                }
                if let Some(span) = &area.rehit {
                    plan.rehit = Some(self.period(span, rng)?);
                }
                plan
            }
            Delivery::Dash(dash) => {
                let shape = Shape::Dash {
                    speed: self.size(&dash.speed, rng)?,
                    radius: self.size(&dash.radius, rng)?,
                };
                Plan { lasts: self.length(&dash.duration, rng)?.at_least(1), ..brief(shape) }
            }
            Delivery::Projectiles(projectiles) => return self.volley(projectiles, rng),
            Delivery::Caster | Delivery::Target(_) => return None,
        };
        Some([plan].into_iter().collect())
    }

    fn volley(&self, def: &Projectiles, rng: &mut Rng) -> Option<SmallVec<[Plan; 4]>> {
        let wanted = self.count(&def.count, 1, rng)?;
        let count = wanted.min(MAX_PROJECTILES);
        let (speed, range, radius) =
            (self.size(&def.speed, rng)?, self.size(&def.range, rng)?, self.size(&def.radius, rng)?);
        let hits = Some(self.count(&def.pierce, 0, rng)?.saturating_add(1));
        let time_for = |distance: f64| {
            if speed > 0.0 { Length::of(distance / speed.to_f64(), Clock::Seconds).amount } else { 0 }
        };
        let lasts = Length::new(time_for(range.to_f64()) + GRACE, Clock::Seconds);
        let (spacing, arc) = match &def.pattern {
            Pattern::Line(spacing) => (self.number(spacing, rng)?, 0.0),
            Pattern::Cone(degrees) => (0.0, self.number(degrees, rng)?.clamp(0.0, 360.0)),
        };
        // In a full circle the two ends of the fan would meet.
        let step = arc.to_radians() / f64::from(if arc < 360.0 { (count - 1).max(1) } else { count });
        let plans = (0..count).map(|index| {
            let angle = ((f64::from(index) - f64::from(count - 1) / 2.0) * step) as f32 + 0.0;
            let shape = Shape::Projectile { index, angle, speed, range, radius };
            Plan {
                shape,
                delay: time_for(spacing * f64::from(index)),
                lasts,
                hits,
                rehit: None,
                is_cut: index == 0 && wanted > count,
            }
        });
        Some(plans.collect())
    }
}

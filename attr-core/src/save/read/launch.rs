//! Launches in progress.

use super::{Checked, Reader, all, ensure, finite, size, span};
use crate::{
    AttributeType, EffectContext,
    content::{Anchor, Clock},
    save::format as saved,
    schema::Number,
    world::{
        Shape,
        ability::launch_list::{Launch, LaunchBoost},
        base::{AbilityIndex, EffectIndex, Length},
        state::State,
    },
};

fn shape(saved: saved::Shape) -> Checked<Shape> {
    let size = |number| size(number).map(f32::from_f64);
    Ok(match saved {
        saved::Shape::Ray { range, radius } => Shape::Ray { range: size(range)?, radius: size(radius)? },
        saved::Shape::Projectile { index, angle, speed, range, radius } => Shape::Projectile {
            index,
            angle: f32::from_f64(finite(angle)?),
            speed: size(speed)?,
            range: size(range)?,
            radius: size(radius)?,
        },
        saved::Shape::Area { radius, on_caster, lasts } => Shape::Area {
            radius: size(radius)?,
            at: if on_caster { Anchor::Caster } else { Anchor::Point },
            lasts,
        },
        saved::Shape::Dash { speed, radius } => Shape::Dash { speed: size(speed)?, radius: size(radius)? },
    })
}

fn length(saved: saved::Length) -> Checked<Length> {
    Ok(match saved {
        saved::Length::Nanoseconds(amount) => Length::new(span(amount)?, Clock::Seconds),
        saved::Length::Turns(amount) => Length::new(span(amount)?, Clock::Turns),
    })
}

impl<K: AttributeType, C: EffectContext> Reader<'_, K, C> {
    /// `state` must have its actors, and the older launches.
    pub(in crate::save) fn launch(
        &mut self,
        state: &State<K, C>,
        saved: &saved::Launch,
    ) -> Checked<Launch<K, C>> {
        let (serial, caster, ends) =
            (self.serial(saved.serial)?, self.id(saved.caster), self.deadline(saved.ends)?);
        ensure(
            state.launches.iter().next_back().is_none_or(|older| older.serial < serial),
            "is out of order",
        )?;
        ensure(saved.hits_left != Some(0), "has no hits left")?;
        ensure(
            ends.clock == Clock::Seconds || state.actors.get(caster).is_some(),
            "counts the turns of an actor that is gone",
        )?;
        let cause = self.cause(saved.cause)?;
        ensure(cause.captured.target.is_none(), "has the cause of an effect")?;
        let struck = saved.struck.iter().map(|hit| (self.id(hit.actor), hit.again.map(|at| self.moment(at))));
        Ok(Launch {
            serial,
            caster,
            ends,
            struck: struck.collect(),
            def: AbilityIndex(self.abilities.index(&saved.ability)),
            cause,
            shape: shape(saved.shape)?,
            starts: self.any_deadline(saved.starts)?,
            hits_left: saved.hits_left,
            rehit: saved.rehit.map(length).transpose()?,
            boosts: all(&saved.boosts, |&saved::Boost { ref effect, place, stacks }| {
                ensure(stacks > 0, "has a boost with no stacks")?;
                Ok(LaunchBoost { effect: EffectIndex(self.effects.index(effect)), place, stacks })
            })?,
        })
    }
}

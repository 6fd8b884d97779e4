//! Checks that an effect suits what applies it.

use alloc::{format, vec::Vec};

use super::Linker;
use crate::content::{
    Action, Apply, Aura, Content, Effect, Magnitude, ProblemKind, Segment, TickEffects, Who, walk::Site,
};

/// What these checks need to know of an effect, while the content is being visited.
#[derive(Clone, Copy)]
pub(super) struct EffectSummary {
    lasts: bool,
    is_aura: bool,
    is_periodic: bool,
    stack_limit: Option<u32>,
}

pub(super) fn summaries(content: &Content) -> Vec<EffectSummary> {
    let effects = content.effects.iter().map(|(_, effect)| EffectSummary {
        lasts: effect.lasts(),
        is_aura: effect.aura.is_some(),
        is_periodic: effect.is_periodic(),
        stack_limit: effect.stacking.as_ref().map(|stacking| stacking.limit),
    });
    effects.collect()
}

impl Linker<'_> {
    pub(super) fn aura(&mut self, site: &Site, aura: &Aura) {
        self.graph.apply(&self.names, site, &aura.effect, &aura.given);
        let (name, at) = (&aura.effect, |key| site.path.join(Segment::Key(key)));
        if aura.affects.is_empty() {
            self.warn(ProblemKind::Unused, &at("affects"), "it affects nobody");
        }
        let message = match self.effects.get(name.index()) {
            Some(effect) if !effect.lasts => format!("`{name}` is instant; give it `duration = \"forever\"`"),
            Some(effect) if effect.is_aura => {
                format!("`{name}` is an aura too; name an effect that has no `aura`")
            }
            _ => return,
        };
        self.error(ProblemKind::WrongType, &at("effect"), message);
    }

    pub(super) fn tick(&mut self, site: &Site, tick: &TickEffects) {
        for name in &tick.effects.names {
            if self.effects.get(name.index()).is_some_and(|effect| !effect.is_periodic) {
                let message = format!("`{name}` has no ticks, so this skips it; give it a `period`");
                self.warn(ProblemKind::Unused, &site.path, message);
            }
        }
    }

    /// Refuses an effect whose every tick ticks it again.
    pub(super) fn own_ticks(&mut self, site: &Site, effect: &Effect) {
        let Some(Segment::Entry(name)) = site.path.last() else { return };
        for (place, action) in effect.on_tick.iter().enumerate() {
            if let Action::Tick(TickEffects { effects, to: Who::Target | Who::Holder, .. }) = action
                && (effects.is_empty() || effects.picks(name, &effect.tags))
            {
                let at = site.path.join(Segment::Key("on_tick")).join(Segment::Item(place));
                let message = format!("this ticks `{name}` itself without end; leave it out of `effects`");
                self.error(ProblemKind::Cycle, &at, message);
            }
        }
    }

    pub(super) fn apply(&mut self, site: &Site, apply: &Apply) {
        self.graph.apply(&self.names, site, &apply.effect, &apply.given);
        let Some(&effect) = self.effects.get(apply.effect.index()) else { return };
        let (name, at) = (&apply.effect, |key| site.path.join(Segment::Key("apply")).join(Segment::Key(key)));
        if apply.duration.is_some() && !effect.lasts {
            let message =
                format!("`{name}` is instant; give it a `duration` of its own, which this replaces");
            self.error(ProblemKind::Unused, &at("duration"), message);
        }
        match (&apply.stacks, effect.stack_limit) {
            (None | Some(Magnitude::Number(1.0)), _) => {}
            (Some(_), None) => {
                let message = format!("`{name}` does not stack; give it a limit, such as `stacking = 10`");
                self.error(ProblemKind::Unused, &at("stacks"), message);
            }
            (Some(Magnitude::Number(stacks)), Some(limit)) if *stacks > f64::from(limit) => {
                let message = format!("`{name}` stops at {limit}; raise its `stacking.limit`");
                self.warn(ProblemKind::OutOfRange, &at("stacks"), message);
            }
            _ => {}
        }
    }
}

//! Checks that an effect suits what applies it.

use alloc::{format, vec::Vec};

use super::Linker;
use crate::content::{Apply, Content, Magnitude, Problem, ProblemKind, Segment, walk::Site};

/// What these checks need to know of an effect, while the content is being visited.
#[derive(Clone, Copy)]
pub(super) struct EffectSummary {
    lasts: bool,
    stack_limit: Option<u32>,
}

pub(super) fn summaries(content: &Content) -> Vec<EffectSummary> {
    let effects = content.effects.iter().map(|(_, effect)| EffectSummary {
        lasts: effect.lasts(),
        stack_limit: effect.stacking.as_ref().map(|stacking| stacking.limit),
    });
    effects.collect()
}

impl Linker<'_> {
    pub(super) fn apply(&mut self, site: &Site, apply: &Apply) {
        self.graph.apply(&self.names, site, apply);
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
                self.problems.push(Problem::warning(ProblemKind::OutOfRange, &at("stacks"), message));
            }
            _ => {}
        }
    }
}

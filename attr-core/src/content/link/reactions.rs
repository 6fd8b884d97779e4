//! Checks that a reaction's keys fit its trigger.

use alloc::format;
use core::any::Any;

use super::Linker;
use crate::content::{
    Credit, HitFilter, ProblemKind, Reaction, Requirement, Segment, Trigger, Who,
    part::{Choice, Field, Rule},
    walk::Site,
};

impl Linker<'_> {
    pub(super) fn note_trigger(&mut self, site: &Site, fields: &[Field<'_>]) {
        let trigger = |field: &Field<'_>| (&*field.part as &dyn Any).downcast_ref::<Trigger>().copied();
        if site.is(Rule::Reactions) {
            self.trigger = fields.iter().find_map(trigger).unwrap_or_default();
        }
    }

    pub(super) fn reaction(&mut self, site: &Site, reaction: &Reaction) {
        let is_everyones = self.own_effect(site).is_none();
        let is_by_applier = reaction.by == Some(Credit::Applier);
        for (key, what, is_set) in
            [("spends", "spends", reaction.spends.is_some()), ("by", "by = \"applier\"", is_by_applier)]
        {
            if is_set && is_everyones {
                let message = format!("`{what}` has no meaning outside an effect; put the reaction in one");
                self.error(ProblemKind::Unused, &site.path.join(Segment::Key(key)), message);
            }
        }
        if reaction.by == Some(Credit::Other)
            && let Some(fault) = self.side_fault(site, Who::Other)
        {
            self.error(ProblemKind::Unused, &site.path.join(Segment::Key("by")), fault);
        }
        if reaction.on == Trigger::Dying {
            self.require_vital(site);
        }
    }

    pub(super) fn hit_filter(&mut self, site: &Site, filter: &HitFilter) {
        let HitFilter {
            hit,
            source: _,
            target: _,
            holder,
            other,
            ability,
            effect,
            tag,
            attribute,
            pool,
            test,
        } = filter;
        let (on, asks) = (self.trigger, |side: &Requirement| *side != Requirement::default());
        let is_reaction = site.is_within(Rule::Reactions);
        // Each key, whether it is set, and whether the trigger has what it asks about.
        let keys = [
            ("hit", asks(hit) && is_reaction, on.has_hit()),
            ("holder", asks(holder), true),
            ("other", asks(other), on.has_other()),
            ("ability", ability.is_some(), on.has_other()),
            ("effect", effect.is_some(), on.has_hit() || on.is_about_effect()),
            ("tag", !tag.is_empty(), on.is_about_tag()),
            ("attribute", !attribute.is_empty(), on.is_about_value()),
            ("pool", !pool.is_empty(), on.is_about_hit()),
            ("test", test.is_some(), true),
        ];
        let fitting = || keys.iter().filter(|key| key.2).map(|key| key.0).collect::<alloc::vec::Vec<_>>();
        for (key, ..) in keys.iter().filter(|&&(_, is_set, fits)| is_set && !(is_reaction && fits)) {
            let message = if is_reaction {
                format!(
                    "`{key}` has no meaning `on` \"{}\", which takes `{}`",
                    on.chosen(),
                    fitting().join("`, `")
                )
            } else {
                format!(
                    "`{key}` is only for a reaction; here write `hit`, `source` or `target`, which each take a `test`"
                )
            };
            self.error(ProblemKind::Unused, &site.path.join(Segment::Key(key)), message);
        }
    }
}

//! Checks of fields against each other, and against the game's attributes.

use alloc::format;
use core::any::Any;

use super::Linker;
use crate::content::{
    Ability, Action, Affects, Change, Combat, Damage, Heal, LaunchOn, Magnitude, Name, Path, Problem,
    ProblemKind, Revive, Segment, Share, Who,
    part::{Field, Part, View},
    walk::{MAX_NESTING, too_deep},
};

impl Linker<'_> {
    /// Reports the fields that are set where they have no meaning.
    pub(super) fn fields(&mut self, path: &Path, fields: &mut [Field<'_>]) {
        let definition = if path.len() == 2 { path.key(0) } else { "" };
        if definition == "abilities" {
            self.own_stats.clear();
            for field in fields.iter_mut().filter(|field| field.name == "stats") {
                if let View::List(stats) = field.part.view() {
                    self.own_stats.extend((0..stats.count()).filter_map(|place| stats.name(place).cloned()));
                }
            }
        }
        let field = |name| fields.iter().find(|field| field.name == name);
        for idle in fields.iter().filter(|field| !field.applies && !field.is_default) {
            let is_set = |name| field(name).is_some_and(|field| !field.is_default);
            let applies = |name| field(name).is_some_and(|field| field.applies);
            let reason = match (definition, idle.name) {
                ("effects", _) if !is_set("duration") => "on an instant effect; give the effect a `duration`",
                ("effects", "period") if is_set("ticks") => continue,
                ("effects", "ticks") if is_set("period") => "beside `period`; keep one of them",
                ("effects", "ticks" | "on_expire") => "on an effect that lasts forever",
                ("effects", "on_full_stacks") => "without `stacking`",
                ("effects", _) => "without a `period` or `ticks`",
                (_, "affects" | "affects_dead" | "affects_only") => "when the `delivery` is \"self\"",
                (_, "on_stop") => "when the `delivery` is \"self\" or \"target\"",
                ("abilities", _) if !applies("costs") => "on a passive ability",
                ("abilities", "period") => "on an ability that ends at once; give it a `duration`",
                ("abilities", "on_tick") => "without a `period`",
                (_, "reapply") => "when each stack has its own timer",
                (_, "of") => "when the `operation` is \"multiply\"",
                (_, "dead" | "shields") => "without a `vital` pool",
                (_, "harmful") => "without an `invincible` tag",
                (_, "through_shields") => "for healing",
                (_, "pattern") => "for one projectile; give a `count`",
                (_, "range") => "unless the area is `at` \"point\"",
                (_, "rehit") => "without a `duration`",
                _ => "beside the other keys here",
            };
            let message = format!("`{}` has no meaning {reason}", idle.name);
            self.error(ProblemKind::Unused, &path.join(Segment::Key(idle.name)), message);
        }
    }

    /// Checks a part whose names are resolved.
    pub(super) fn record(&mut self, path: &Path, part: &dyn Part) {
        let part: &dyn Any = part;
        if let Some(action) = part.downcast_ref() {
            self.action(path, action);
        } else if let Some(ability) = part.downcast_ref() {
            self.ability(path, ability);
        } else if let Some(combat) = part.downcast_ref() {
            self.combat(path, combat);
        }
    }

    fn combat(&mut self, path: &Path, combat: &Combat) {
        let Some(vital) = combat.vital.as_ref().filter(|vital| vital.index() < self.names.attribute_count())
        else {
            return;
        };
        if let Some(place) = combat.shields.iter().position(|shield| shield.pool.index() == vital.index()) {
            let at = path.join(Segment::Key("shields")).join(Segment::Item(place));
            let message = format!("`{vital}` is the vital pool, so it shields nothing; name another pool");
            self.problems.push(Problem::warning(ProblemKind::Unused, &at, message));
        }
    }

    fn action(&mut self, path: &Path, action: &Action) {
        match action {
            Action::Damage(Damage { pool: None, .. }) | Action::Heal(Heal { pool: None, .. })
                if !self.has_vital =>
            {
                self.error(
                    ProblemKind::Missing,
                    path,
                    "this has no pool; set `combat.vital`, or give it a `pool`",
                );
            }
            Action::Revive(_) if !self.has_vital => {
                self.error(
                    ProblemKind::Missing,
                    path,
                    "nothing dies without a vital pool; set `combat.vital`",
                );
            }
            Action::Change(Change { attribute: name, of: Some(Share::Max), .. })
                if (self.names.vocabulary.attributes.get(name.index()))
                    .is_some_and(|attribute| attribute.plain && !attribute.capped) =>
            {
                let message = format!("`{name}` has no maximum; take a share of \"base\" or \"current\"");
                self.error(ProblemKind::WrongAttribute, path, message);
            }
            Action::Apply(apply) => self.graph.apply(&self.names, path, apply),
            Action::When(_)
                if path.iter().filter(|&step| *step == Segment::Key("when")).count() == MAX_NESTING =>
            {
                self.error(ProblemKind::Limit, path, too_deep());
            }
            _ => {}
        }
    }

    fn ability(&mut self, path: &Path, ability: &Ability) {
        let mut warn = |key, message: &str| {
            self.problems.push(Problem::warning(ProblemKind::Unused, &path.join(Segment::Key(key)), message));
        };
        let ticks = ability.period.is_some() || ability.behaviour.is_some();

        match ability.launches {
            LaunchOn::Tick if !ticks => warn("launches", "it never launches, because it has no `period`"),
            LaunchOn::Notify if ability.ends_at_once() => {
                warn("launches", "it ends before any notify; give it `notifies` or a `duration`");
            }
            _ => {}
        }
        if !ticks && ability.costs.iter().any(|cost| cost.each_tick) {
            warn("costs", "a cost for each tick is never paid, because there is no `period`");
        }
        if ability.affects.is_empty() {
            warn("affects", "it can hit nobody");
        }
        let hurts = |action: &Action| matches!(action, Action::Damage(Damage { to: Who::Target, .. }));
        let helps = |action: &Action| {
            matches!(
                action,
                Action::Heal(Heal { to: Who::Target, .. }) | Action::Revive(Revive { to: Who::Target, .. })
            )
        };
        if !ability.reaches_others() {
            if ability.on_hit.iter().any(hurts) {
                warn("on_hit", "it damages its own caster; give it a `delivery`, or write `to = \"source\"`");
            }
            return;
        }
        if ability.affects == [Affects::Hostile]
            && !ability.on_hit.is_empty()
            && ability.on_hit.iter().all(helps)
        {
            warn(
                "on_hit",
                "it only helps, but hits only enemies; write `affects = [\"friendly\", \"self\"]`",
            );
        }
        let reads_target = |amount: &Magnitude| amount.reads().target;
        for (key, is_misread) in [
            ("requires", ability.requires.test.iter().any(reads_target)),
            ("stats", ability.stats.iter().any(|(_, amount)| reads_target(amount))),
            ("costs", ability.costs.iter().any(|cost| reads_target(&cost.amount))),
        ] {
            if is_misread {
                warn(
                    key,
                    "`target` is the caster here; write `source`, or read who is hit in `affects_only` or `on_hit`",
                );
            }
        }
    }

    /// Checks that an attribute is a pool where it must be, and is none where it cannot be.
    pub(super) fn attribute(&mut self, path: &Path, name: &Name) {
        self.warn_if_absent(path, name);
        let Some(attribute) = self.names.vocabulary.attributes.get(name.index()) else { return };
        let message = match (path.last_keys(), attribute.pool, attribute.plain) {
            (("modifiers", _), true, false) => {
                format!(
                    "`{name}` is a pool, which takes no modifiers; modify its maximum, or use a `change` action"
                )
            }
            ((_, "pool" | "vital"), false, true) => {
                format!("`{name}` is not a pool; name one that is, or add `pool` to its annotation")
            }
            _ => return,
        };
        self.error(ProblemKind::WrongAttribute, path, message);
    }

    pub(super) fn warn_if_absent(&mut self, path: &Path, name: &Name) {
        let attribute = self.names.vocabulary.attributes.get(name.index());
        if attribute.is_some_and(|attribute| !attribute.pool && !attribute.plain) {
            let message = format!("no registered struct has `{name}`");
            self.problems.push(Problem::warning(ProblemKind::Unused, path, message));
        }
    }
}

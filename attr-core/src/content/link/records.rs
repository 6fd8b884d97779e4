//! Checks of fields against each other, and against the game's attributes.

use alloc::format;
use core::any::Any;

use hashbrown::HashSet;

use super::Linker;
use crate::content::{
    Ability, Action, Affects, Change, Combat, Conversion, Damage, Dispel, Effect, Heal, LaunchOn, Magnitude,
    Name, ProblemKind, Relation, Revive, Scale, Segment, Share, Who,
    part::{Field, Part, Rule, UNREPORTED, View},
    variable_place,
    walk::{MAX_NESTING, Site, too_deep},
};

/// The names in those tables of a record that declare `rule`.
fn declared_names(fields: &mut [Field<'_>], rule: Rule) -> HashSet<Name> {
    let mut names = HashSet::new();
    for field in fields.iter_mut().filter(|field| field.rules.has(rule)) {
        if let View::List(table) = field.part.view() {
            names.extend((0..table.count()).filter_map(|place| table.name(place).cloned()));
        }
    }
    names
}

impl Linker<'_> {
    /// Notes an ability's stats, and reports the fields that are set where they have no meaning.
    pub(super) fn fields(&mut self, site: &Site, fields: &mut [Field<'_>]) {
        if site.is(Rule::Abilities) {
            self.own_stats = declared_names(fields, Rule::Stats);
        }
        if site.is(Rule::Effects) {
            self.own_variables = declared_names(fields, Rule::EffectVariable);
        }
        self.note_trigger(site, fields);
        for field in
            fields.iter().filter(|field| !field.applies && !field.is_default && field.reason != UNREPORTED)
        {
            let message = format!("`{}` has no meaning {}", field.name, field.reason);
            self.error(ProblemKind::Unused, &site.path.join(Segment::Key(field.name)), message);
        }
    }

    /// Checks a part whose names are resolved.
    pub(super) fn record(&mut self, site: &Site, part: &dyn Part) {
        let part: &dyn Any = part;
        if let Some(action) = part.downcast_ref() {
            self.graph.locals.close(&site.path);
            self.action(site, action);
        } else if let Some(ability) = part.downcast_ref() {
            self.ability(site, ability);
        } else if let Some(combat) = part.downcast_ref() {
            self.combat(site, combat);
        } else if let Some(effect) = part.downcast_ref() {
            self.shield(site, effect);
            self.own_ticks(site, effect);
        } else if site.is(Rule::Local) && part.is::<Magnitude>() {
            self.graph.locals.open(&site.path, &mut self.problems);
        } else if let Some(aura) = part.downcast_ref() {
            self.aura(site, aura);
        } else if let Some(table) = part.downcast_ref() {
            self.lookup_table(site, table);
        } else if let Some(Conversion { from, to, extra: false, .. }) = part.downcast_ref()
            && from.matches(to)
        {
            let message =
                format!("`{from}` is `{to}` already, so nothing is converted; name another tag in `to`");
            self.warn(ProblemKind::Unused, &site.path, message);
        } else if let Some(Scale { attribute, .. }) = part.downcast_ref() {
            // An outgoing scale reads the source as it was captured.
            self.facts.of_source.extend(variable_place(attribute.index()));
        } else if let Some(Relation::Holders(effect)) = part.downcast_ref() {
            self.facts.holders.insert(effect.index());
        } else if let Some(variable) = part.downcast_ref() {
            self.actor_variable(site, variable);
        } else if let Some(reaction) = part.downcast_ref() {
            self.reaction(site, reaction);
        } else if let Some(filter) = part.downcast_ref() {
            self.hit_filter(site, filter);
        } else if let Some(fault) = part.downcast_ref().and_then(|&side| self.side_fault(site, side)) {
            self.error(ProblemKind::Unused, &site.path, fault);
        }
    }

    fn shield(&mut self, site: &Site, effect: &Effect) {
        if effect.shield.as_ref().is_some_and(|shield| shield.decay.is_some()) && !effect.is_periodic() {
            let at = site.path.join(Segment::Key("shield")).join(Segment::Key("decay"));
            self.error(ProblemKind::Unused, &at, "a shield decays at each tick; give the effect a `period`");
        }
    }

    fn combat(&mut self, site: &Site, combat: &Combat) {
        let Some(vital) = combat.vital.as_ref().filter(|vital| vital.index() < self.names.attribute_count())
        else {
            return;
        };
        if let Some(place) = combat.shields.iter().position(|shield| shield.pool.index() == vital.index()) {
            let at = site.path.join(Segment::Key("shields")).join(Segment::Item(place));
            let message = format!("`{vital}` is the vital pool, so it shields nothing; name another pool");
            self.warn(ProblemKind::Unused, &at, message);
        }
    }

    pub(super) fn require_vital(&mut self, site: &Site) {
        if !self.has_vital {
            let message = "nothing dies without a vital pool; set `combat.vital`";
            self.error(ProblemKind::Missing, &site.path, message);
        }
    }

    fn action(&mut self, site: &Site, action: &Action) {
        match action {
            Action::Damage(Damage { pool: None, .. }) | Action::Heal(Heal { pool: None, .. })
                if !self.has_vital =>
            {
                self.error(
                    ProblemKind::Missing,
                    &site.path,
                    "this has no pool; set `combat.vital`, or give it a `pool`",
                );
            }
            Action::Damage(Damage { then, .. })
            | Action::Heal(Heal { then, .. })
            | Action::Dispel(Dispel { then, .. })
                if !then.is_empty() && site.branches == MAX_NESTING =>
            {
                self.error(ProblemKind::Limit, &site.path, too_deep());
            }
            Action::Revive(_) | Action::Kill(_) => self.require_vital(site),
            Action::Change(Change { attribute: name, of: Some(Share::Max), .. })
                if (self.names.vocabulary.attributes.get(name.index()))
                    .is_some_and(|attribute| attribute.plain && !attribute.capped) =>
            {
                let message = format!("`{name}` has no maximum; take a share of \"base\" or \"current\"");
                self.error(ProblemKind::WrongAttribute, &site.path, message);
            }
            Action::Change(Change { attribute: name, of: Some(Share::Max), .. })
                if variable_place(name.index()).is_some() =>
            {
                let message = format!("`{name}` is a variable; take a share of \"base\" or \"current\"");
                self.error(ProblemKind::WrongAttribute, &site.path, message);
            }
            Action::Copy(copy) if copy.from == copy.to => {
                let message =
                    "this copies effects to the actor that has them; name another in `from` or `to`";
                self.error(ProblemKind::Unused, &site.path, message);
            }
            Action::Apply(apply) => self.apply(site, apply),
            Action::Tick(tick) => self.tick(site, tick),
            Action::When(_) | Action::Each(_) | Action::With(_) if site.branches == MAX_NESTING => {
                self.error(ProblemKind::Limit, &site.path, too_deep());
            }
            Action::Pick(_) if (MAX_NESTING - 1..=MAX_NESTING).contains(&site.branches) => {
                self.error(ProblemKind::Limit, &site.path, too_deep() + ", where a `pick` counts twice");
            }
            Action::Pick(outcomes) if outcomes.iter().all(|it| it.weight.number() == Some(0.0)) => {
                let message =
                    "this can pick nothing; give it an outcome such as `{ weight = 1, then.damage = 5 }`";
                self.error(ProblemKind::Missing, &site.path, message);
            }
            _ => {}
        }
    }

    fn ability(&mut self, site: &Site, ability: &Ability) {
        let mut warn = |key, message: &str| {
            self.warn(ProblemKind::Unused, &site.path.join(Segment::Key(key)), message);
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
    pub(super) fn attribute(&mut self, site: &Site, name: &Name) {
        if variable_place(name.index()).is_some() && !site.is(Rule::OrVariable) {
            let message = format!(
                "`{name}` is a variable, and this takes an attribute of the game's; \
                 a variable works in formulas, `change`, modifiers, costs, scales and regeneration"
            );
            return self.error(ProblemKind::WrongAttribute, &site.path, message);
        }
        self.warn_if_absent(site, name);
        let Some(attribute) = self.names.vocabulary.attributes.get(name.index()) else { return };
        let message = match (attribute.pool, attribute.plain) {
            (true, false) if site.is(Rule::NotPool) => {
                format!(
                    "`{name}` is a pool, which takes no modifiers; modify its maximum, or use a `change` action"
                )
            }
            (false, true) if site.is(Rule::Pool) => {
                format!("`{name}` is not a pool; name one that is, or add `pool` to its annotation")
            }
            _ => return,
        };
        self.error(ProblemKind::WrongAttribute, &site.path, message);
    }

    pub(super) fn warn_if_absent(&mut self, site: &Site, name: &Name) {
        let attribute = self.names.vocabulary.attributes.get(name.index());
        if attribute.is_some_and(|attribute| !attribute.pool && !attribute.plain) {
            let message = format!("no registered struct has `{name}`");
            self.warn(ProblemKind::Unused, &site.path, message);
        }
    }
}

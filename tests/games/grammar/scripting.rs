//! Variables, facts, live modifiers, the further triggers with their gates, and selectors.
//!
//! Each function does nothing before edition 3.

use super::{
    actions::actions,
    names::{Kind, any_of, filter, hit_filter, reachable, requirement, tag},
    numbers::{amount, count, share, short_span, steady},
};
use crate::{
    node::Node,
    recipe::{At, Make, Record, any, list, record, word, yes},
    schema::POOLS,
};

fn draws(at: &At<'_>, what: &str, percent: u32) -> bool {
    at.recipe.edition >= 3 && at.random.fork(what).chance(percent)
}

/// Now and then one of the formulas in the rows that are valid here. `EFFECT`, `ABILITY` and `TAG` stand for names.
fn now_and_then(at: &At<'_>, percent: u32, rows: &[(bool, &'static str)]) -> Option<Node> {
    draws(at, "fact", percent).then_some(())?;
    let (is_valid, values) = at.random.fork("row").pick(rows);
    let mut text = any(values)(at.child("fact")).filter(|_| is_valid)?.to_string();
    let names = [
        ("EFFECT", any_of(Kind::Effect)(at.child("effect"))),
        ("ABILITY", any_of(Kind::Ability)(at.child("ability"))),
        ("TAG", tag("Status Busy Holy")(at.child("tag"))),
    ];
    for (word, name) in names {
        if text.contains(word) {
            text = text.replace(word, name?.to_string().trim_matches('\''));
        }
    }
    Some(Node::Literal(text))
}

/// The clock is read only by what is worked out once, since anything else depends on the size of steps.
pub fn fact_amount(at: &At<'_>) -> Option<Node> {
    let (scope, once) = (at.scope, !at.scope.forbids_random);
    let rows = [
        (true, "'1 + source.Souls' | '2 * target.Fury + target.Souls'"),
        (
            true,
            "'1 + 2 * target.stacks(EFFECT)' | '3 + target.own_stacks(EFFECT)' | '2 + 5 * source.has(TAG)'",
        ),
        (
            once,
            "'1 + min(target.time_left(EFFECT), 9)' | '1 + min(source.cooldown(ABILITY), 9)' | '1 + mod(time, 4)'",
        ),
        (
            true,
            "'1 + target.effects(TAG)' | '1 + min(source.shield(), 9)' | '2 + min(target.shield(EFFECT), 9)'",
        ),
        (once, "'2 + source.charges(ABILITY)' | '1 + paid.Mana / 2 + paid.Souls' | '1 + owner.Attack / 4'"),
        (
            scope.has_own_state,
            "'1 + clamp(effect.tally, 0, 20)' | '1 + holder.Attack / 3' | '1 + applier.Souls'",
        ),
        (scope.has_own_state && once, "'1 + min(effect.elapsed, 9) + min(effect.time_left, 9)'"),
    ];
    now_and_then(at, 18, &rows)
}

pub fn fact_test(at: &At<'_>) -> Option<Node> {
    let rows = [
        (true, "'target.Souls < 8' | 'target.stacks(EFFECT) < 2' | 'not source.has(TAG)'"),
        (at.scope.has_own_state, "'effect.tally < 12'"),
    ];
    now_and_then(at, 20, &rows)
}

pub fn variables(r: &mut Record<'_>) {
    if r.at.recipe.edition >= 3 {
        let souls = record(|r| {
            r.need("min", any("0"));
            r.need("max", any("10 | 20"));
            r.key("default", 40, any("3 | 6"));
        });
        let fury = record(|r| r.need("default", any("1 | 2")));
        r.need(
            "variables",
            record(|r| {
                [("Souls", &souls as &dyn Make), ("Fury", &fury)]
                    .into_iter()
                    .for_each(|(name, make)| r.need(name, make));
            }),
        );
    }
}

/// The keys of a lasting effect that its others may use.
pub fn effect(r: &mut Record<'_>) {
    if r.at.recipe.edition >= 3 {
        r.key("variables", 35, record(|r| r.need("tally", amount)));
        r.key("ends_with", 10, list(2, word("cast source source owner")));
        r.key("source_requires", 8, steady(requirement));
        (r.at.scope.in_effect, r.at.scope.has_own_state) = (true, r.has("variables"));
    }
}

/// A live one reads only what no live one changes, so there is no cycle.
pub fn modifier(r: &mut Record<'_>) {
    let rows = [
        (
            true,
            "'target.Rage / 8' | 'source.Ward / 4' | 'holder.Souls / 5' | 'owner.Rage / 9 + source.Souls / 9'",
        ),
        (true, "'holder.stacks(EFFECT) / 2' | 'source.has(TAG)' | 'target.own_stacks(EFFECT) + level'"),
        (r.at.scope.has_own_state, "'clamp(effect.tally / 9, 0, 2)'"),
    ];
    if let Some(amount) = now_and_then(&r.at.child("live"), 25, &rows) {
        r.set("amount", Some(amount));
        r.key("live", 90, yes);
    }
    if r.has("attribute") && !r.has("when") && draws(&r.at, "of a variable", 10) {
        r.need("attribute", word(if r.has("live") { "Fury" } else { "Fury Souls" }));
    }
}

/// Now and then has a cost or a scale use a variable in place of the attribute at `key`.
pub fn or_variable(r: &mut Record<'_>, key: &str, names: &'static str) {
    if draws(&r.at, "of a variable", 15) {
        r.need(key, word(names));
    }
}

pub fn action(at: &At<'_>) -> Option<Node> {
    if at.scope.nesting < 2 && draws(at, "pick", 3) {
        return at.clone().variant("pick", list(3, record(outcome)));
    } else if at.scope.nesting < 2 && draws(at, "with", 3) {
        return at.clone().variant("with", record(with));
    } else if draws(at, "tick", 4) {
        return at.clone().variant("tick", record(tick));
    }
    draws(at, "scripted", 16).then_some(())?;
    let mut at = at.child("scripted");
    let (name, fill): (_, fn(&mut Record<'_>)) = match at.random.below(14) {
        0..3 if at.scope.has_own_state => ("set", |r| {
            r.need("variable", word("tally"));
            r.need("amount", amount);
        }),
        0..5 => ("change", |r| {
            r.need("attribute", word("Souls"));
            r.need("amount", any("1 | 4 | -3"));
            r.key("to", 50, word("holder source owner"));
        }),
        5..7 => ("signal", |r| {
            r.need("tag", tag("Holy Busy"));
            r.key("amount", 50, amount);
            r.key("to", 50, word("holder source"));
        }),
        // An effect that copies itself would double at each tick.
        7 if !at.scope.in_effect => ("copy", |r| {
            r.need("to", word("source"));
            r.key("effects", 50, filter(Kind::Effect));
            r.need("count", any("1 | 2"));
            r.key("newest", 50, yes);
        }),
        8 => ("extend", |r| {
            r.need("by", any("1 | -0.5 | '1 turn'"));
            r.key("from_source", 30, yes);
        }),
        9 if at.random.fork("kill").chance(40) => ("kill", |r| r.need("to", word("target"))),
        10 if at.scope.nesting < 2 => ("dispel", |r| {
            r.at.scope.nesting += 2;
            r.need("count", any("1 | 2"));
            r.key("newest", 60, yes);
            r.key("then", 70, actions);
        }),
        _ if at.scope.nesting < 2 => ("each", each),
        _ => return None,
    };
    at.variant(name, record(fill))
}

fn outcome(r: &mut Record<'_>) {
    r.at.scope.nesting += 2;
    r.key("weight", 70, amount);
    r.key("then", 90, actions);
}

fn with(r: &mut Record<'_>) {
    r.need("given", record(|r| r.need("power", amount)));
    (r.at.scope.nesting, r.at.scope.has_given) = (r.at.scope.nesting + 1, true);
    r.need("then", actions);
}

fn tick(r: &mut Record<'_>) {
    r.need("effects", record(|r| r.need("names", list(4, reachable(Kind::Effect, |_| true)))));
    r.key("share", 50, share);
    r.key("from_source", 20, yes);
    r.key("to", 30, word("source holder"));
}

/// The keys of a reaction that only some triggers take.
pub fn for_trigger(r: &mut Record<'_>) {
    if r.at.recipe.edition < 3 {
        return;
    }
    let is = |words: &str| words.split(' ').any(|word| r.is("on", word));
    let is_hit = is("hit_taken hit_dealt hit_avoided hit_missed heal_taken heal_dealt");
    if !is("tag_gained tag_lost turn_start turn_end changed depleted") && draws(&r.at, "by other", 12) {
        r.need("by", word("other"));
    }
    if is_hit {
        r.key("at_once", 15, yes);
        if !r.has("when") && draws(&r.at, "pool", 15) {
            r.need("when", record(|r| r.need("pool", list(2, word(POOLS)))));
        }
    }
}

fn each(r: &mut Record<'_>) {
    r.at.scope.nesting += 2;
    r.need("of", |mut at: At<'_>| match at.random.chance(20) {
        true => at.variant("holders", any_of(Kind::Effect)),
        false => word("enemies allies everyone summons")(at),
    });
    r.key("whose", 25, word("target holder"));
    r.key("except", 25, word("target source"));
    r.key("among_targets", 10, yes);
    r.key("requires", 25, requirement);
    r.key("affects_dead", 15, yes);
    r.key("lowest", 30, any("'target.Health' | 'random()'"));
    if !r.has("lowest") {
        r.key("highest", 30, amount);
    }
    r.key("count", 70, count);
    r.key("chain", 35, yes);
    r.key("then", 100, actions);
}

/// Gives whether it has chosen one of the further triggers, and filled the reaction in.
pub fn reaction(r: &mut Record<'_>) -> bool {
    if r.at.recipe.edition < 3 {
        return false;
    }
    r.at.scope.in_pipeline = false;
    r.key("every", 12, steady(count));
    r.key("cooldown", 15, short_span);
    if r.at.scope.in_effect {
        r.key("spends", 20, any("1 | 2 | 'stacks'"));
        r.key("by", 15, word("applier holder"));
    }
    r.key("procs", 15, yes);
    if !draws(&r.at, "further trigger", 50) {
        return false;
    }
    let has_hit = r.at.random.fork("has hit").chance(25);
    r.at.scope.after_hit = has_hit;
    let others = "cast cast_started effect_gained effect_given effect_lost effect_blocked tag_gained tag_lost \
                  turn_start turn_end changed depleted signal";
    r.need("on", word(if has_hit { "heal_taken heal_dealt dying" } else { others }));
    let is = |words: &str| words.split(' ').any(|word| r.is("on", word));
    let (about_tag, about_value) = (is("tag_gained tag_lost signal"), is("changed depleted"));
    let (about_effect, is_alone) =
        (is("effect_gained effect_given effect_lost"), is("tag_gained tag_lost turn_start turn_end"));
    let when = record(|r| {
        r.key("holder", 30, requirement);
        if about_tag {
            r.key("tag", 70, tag("Status Busy Holy"));
        } else if about_value {
            r.key("attribute", 95, word("Health Mana Souls Attack"));
        } else if about_effect {
            r.key("effect", 50, filter(Kind::Effect));
        } else if !is_alone {
            r.key("other", 25, requirement);
            r.key("ability", 25, filter(Kind::Ability));
        }
    });
    if has_hit && r.at.random.fork("plain filter").chance(40) {
        r.key("when", 100, hit_filter);
    } else {
        r.key("when", if about_value { 95 } else { 50 }, when);
    }
    r.key("chance", 15, share);
    if draws(&r.at, "pseudo", 12) {
        r.set("chance", Some(Node::Literal("{ pseudo = '40%' }".into())));
    }
    r.key("then", 100, actions);
    true
}

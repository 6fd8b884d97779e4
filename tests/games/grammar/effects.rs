//! The keys of an effect.

use super::{
    actions::{actions, reaction},
    names::{
        AFTER_ABILITIES, DEFINITIONS, ECHO, GIFT, HALO, Kind, SPILL, filter, hit_filter, hit_requirement,
        is_aura, kinds, rare_requirement, reachable, requirement, states,
    },
    numbers::{amount, distance, lifetime, share, short_span, steady},
};
use crate::{
    node::Node,
    recipe::{At, Make, Record, any, list, record, scoped, word, yes},
};

pub fn effect(r: &mut Record<'_>, name: &str) {
    if name == ECHO {
        let again = format!("{{ when = {{ chance = 1, then.apply = '{}' }} }}", r.at.recipe.name(ECHO));
        return r.set("on_apply", Some(Node::Literal(again)));
    }
    r.at.scope.has_given = name == GIFT;
    r.at.scope.has_overkill = name == SPILL;
    r.key("duration", if is_aura(name) { 97 } else { 87 }, lifetime(if is_aura(name) { 75 } else { 15 }));
    r.key("tags", 45, kinds);
    r.key("chance", 10, share);
    r.key("requires", 12, requirement);
    r.key("affects_dead", 15, yes);
    r.key("behaviour", 12, word("guardian"));
    r.key("on_apply", if r.has("duration") { 25 } else { 100 }, actions);
    if r.has("duration") {
        lasting(r);
        if r.at.recipe.edition >= 3 {
            r.key("aura", 25, steady(record(aura)));
        }
    }
}

/// An item takes the keys of an effect that lasts for ever, but for those of its stacks and its death.
pub fn item(r: &mut Record<'_>) {
    r.at.scope.has_given = true;
    r.set("duration", Some(Node::text("forever")));
    r.key("slots", 80, any("'hand' | 'hand' | ['hand', 'hand']"));
    r.need(
        "rolls",
        any("{ power = { min = 1, max = 9 } } | { power = { min = 0.5, max = 'level', step = 0.25 } }"),
    );
    r.key("tags", 45, kinds);
    r.key("requires", 12, requirement);
    r.key("on_apply", 25, actions);
    lasting(r);
    ["duration", "stacking", "last_tick", "on_full_stacks", "persists"]
        .into_iter()
        .for_each(|key| r.remove(key));
}

fn aura(r: &mut Record<'_>) {
    r.need("effect", word(HALO));
    r.need("given", record(|r| r.need("power", amount)));
    r.key("radius", 50, distance);
    r.key("affects", 50, list(2, word("self friendly hostile")));
    r.key("linger", 60, short_span);
}

pub fn halo(r: &mut Record<'_>) {
    (r.at.scope.first_reachable, r.at.scope.has_given) = (DEFINITIONS.len(), true);
    r.need("duration", lifetime(50));
    r.key("tags", 45, kinds);
    r.key("chance", 10, share);
    r.key("requires", 25, requirement);
    r.key("on_apply", 25, actions);
    lasting(r);
    if !r.has("stacking") {
        r.need("stacking", record(stacking));
    }
}

pub fn ranked_group(r: &mut Record<'_>) {
    r.need("weights", any("[1, 0.5] | [1, 0.8691, 0.5706] | '50%'"));
}

fn lasting(r: &mut Record<'_>) {
    super::scripting::effect(r);
    r.key("active_while", 18, steady(requirement));
    r.key("removed_when", 14, steady(rare_requirement));
    r.key("modifiers", 60, list(3, record(modifier)));
    // An effect that grants what it forbids switches itself without end, which should be rare.
    r.key("grants", if r.has("active_while") { 10 } else { 40 }, states);
    r.key("abilities", 20, list(2, reachable(Kind::Ability, |_| true)));
    r.key("stacking", 55, record(stacking));
    r.key("blocks", 10, filter(Kind::Effect));
    r.key("immune_to", 8, kinds);
    r.key("shield", 20, record(shield));
    if r.at.recipe.edition >= 3 {
        r.key("convert", 8, in_pipeline(record(super::combat::conversion)));
        r.key("outgoing", 10, in_pipeline(record(super::combat::step)));
        r.key("incoming", 10, in_pipeline(record(super::combat::step)));
    }
    r.key("boosts", 20, list(2, record(boost)));
    r.key("reactions", 28, list(2, record(reaction)));
    r.key("on_end", 22, actions);
    r.key("persists", 20, yes);
    r.key("period", 38, short_span);
    if r.at.recipe.edition >= 3 && r.has("period") {
        r.key("shield", 10, record(decaying_shield));
    }
    if !r.is("duration", "forever") {
        r.key("on_expire", 22, actions);
        if !r.has("period") {
            r.key("ticks", 22, any("1 | 3 | 7"));
        } else if r.at.recipe.edition >= 3 {
            r.key("last_tick", 50, word("partial"));
        }
    }
    if r.has("period") || r.has("ticks") {
        r.key("tick_on_apply", 30, yes);
        r.key("source_values", 40, word("live live live captured"));
        r.key("on_tick", 90, actions);
    }
    if r.has("stacking") {
        r.key("on_full_stacks", 30, actions);
    }
}

/// The keys that modifiers of attributes and of stats share.
fn operation(r: &mut Record<'_>) {
    r.key("operator", 65, word("add multi multi final_multi compound final_add set at_least at_most"));
    match () {
        () if r.at.random.chance(25) => r.need("amount", any("-0.3 | '-0.1 * level'")),
        () if ["multi", "final_multi", "compound"].iter().any(|it| r.is("operator", it)) => {
            r.need("amount", share);
        }
        () => r.need("amount", amount),
    }
    r.key("layer", 15, any("-1 | 1 | 2"));
    r.key("group", 20, word("songs curses"));
}

fn modifier(r: &mut Record<'_>) {
    r.need(
        "attribute",
        word("Attack Attack Attack Armour Armour Vitality MaxHealth MaxMana Regen Resist Haste"),
    );
    operation(r);
    r.key("when", 22, steady(in_pipeline(hit_filter)));
    super::scripting::modifier(r);
}

fn in_pipeline(make: impl Make) -> impl Make {
    scoped(|scope| (scope.in_pipeline, scope.has_overkill) = (true, false), make)
}

fn stacking(r: &mut Record<'_>) {
    r.key("limit", 75, any("2 | 2 | 3 | 5"));
    r.key("per", 35, word("source source target"));
    r.key("expiry", 55, word("all one one own_timers own_timers"));
    r.key("restart_period", 25, yes);
    if r.at.recipe.edition >= 3 {
        r.key("holders", 25, any("1 | 2"));
        r.key("strength", 25, steady(amount));
    }
    if !r.is("expiry", "own_timers") {
        r.key("reapply", 70, |mut at: At<'_>| {
            if at.recipe.edition >= 3 && at.random.fork("longest").chance(25) {
                word("longest")(at)
            } else if at.random.chance(30) {
                at.variant("carry_over", share)
            } else {
                word("refresh keep extend")(at)
            }
        });
    }
}

fn shield(r: &mut Record<'_>) {
    r.need("amount", amount);
    r.key("absorbs", 30, in_pipeline(hit_requirement));
}

fn decaying_shield(r: &mut Record<'_>) {
    shield(r);
    r.need("decay", amount);
}

fn boost(r: &mut Record<'_>) {
    // A boost's actions run under the cause of the ability, which may be any.
    let scope = &mut r.at.scope;
    scope.first_reachable = scope.first_reachable.max(AFTER_ABILITIES);
    (scope.has_given, scope.has_overkill, scope.has_own_state) = (false, false, false);
    r.key("abilities", 45, filter(Kind::Ability));
    if r.at.scope.has_power {
        let modifier = record(|r| {
            r.need("stat", word("power"));
            operation(r);
            super::scripting::modifier(r);
        });
        r.key("modifiers", 70, list(2, modifier));
    }
    if r.at.recipe.edition >= 3 {
        r.key("cooldown_rate", 35, any("0 | 0.5 | 2 | 3 | '1 + 0.1 * source.Attack'"));
    }
    r.key("on_launch", 30, actions);
    r.key("on_hit", 45, actions);
}

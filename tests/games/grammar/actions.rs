//! Actions and reactions.

use super::{
    names::{
        DEFINITIONS, GIFT, HALO, Kind, SPILL, by_tag, filter, hit_filter, is_aura, kinds, reachable,
        requirement,
    },
    numbers::{amount, count, share, short_span, span},
};
use crate::{
    node::Node,
    recipe::{At, Record, any, list, record, scoped, word, yes},
    schema::POOLS,
};

pub fn actions(at: At<'_>) -> Option<Node> {
    list(2, action)(at)
}

fn action(mut at: At<'_>) -> Option<Node> {
    if at.recipe.edition >= 3 && at.random.fork("cancel").chance(5) {
        return at.variant("cancel", record(cancel));
    }
    if let Some(action) = super::scripting::action(&at) {
        return Some(action);
    }
    let (name, fill): (_, fn(&mut Record<'_>)) = match at.random.below(100) {
        0..26 => ("damage", damage),
        26..35 => ("heal", heal),
        35..44 => ("change", change),
        44..65 => ("apply", apply),
        65..71 => ("dispel", dispel),
        71..77 => ("cooldown", cooldown),
        77..80 => ("revive", |r| r.key("share", 60, share)),
        80..88 => return at.variant("launch", reachable(Kind::Ability, |_| true)),
        88..97 if at.scope.nesting < 2 => return at.variant("when", record(when)),
        _ => ("cue", |r| r.need("name", word("flash thud"))),
    };
    let with_target = record(|r| {
        fill(r);
        r.key("to", 25, word("source source target"));
    });
    at.variant(name, with_target)
}

fn damage(r: &mut Record<'_>) {
    if r.at.recipe.edition >= 3 {
        r.key("parts", 15, by_tag(&["Damage.Fire", "Damage.Cold"], amount));
    }
    hit(r);
}

fn hit(r: &mut Record<'_>) {
    if !r.has("parts") {
        r.need("amount", amount);
    }
    if r.at.recipe.edition >= 3 && r.at.scope.nesting < 2 {
        r.key(
            "then",
            12,
            scoped(|scope| (scope.nesting, scope.after_hit) = (scope.nesting + 1, true), actions),
        );
    }
    r.key("tags", 35, kinds);
    r.key("pool", 12, word(POOLS));
}

fn heal(r: &mut Record<'_>) {
    hit(r);
    r.key("overflow", 50, reachable(Kind::Effect, |name| [SPILL, "mark"].contains(&name)));
}

fn change(r: &mut Record<'_>) {
    r.need("attribute", word("Health Health Mana Rage Ward Attack Vitality"));
    r.key("operation", 40, word("add multiply set"));
    if !r.is("operation", "multiply") {
        r.key("of", 30, word(if r.is("attribute", "Attack") { "current base" } else { "max current base" }));
    }
    match () {
        () if r.has("of") || r.is("operation", "multiply") => r.need("amount", share),
        () if r.at.random.chance(40) => r.need("amount", any("-2 | -15 | '-0.5 * source.Attack'")),
        () => r.need("amount", amount),
    }
}

fn apply(r: &mut Record<'_>) {
    if r.at.recipe.edition >= 3 {
        r.key("level", 15, count);
        if r.at.scope.first_reachable < DEFINITIONS.len() && r.at.random.fork(HALO).chance(20) {
            r.need("effect", word(HALO));
            r.need("given", record(|r| r.need("power", amount)));
            r.key("stacks", 70, count);
            return r.key("duration", 50, span);
        }
    }
    r.need("effect", reachable(Kind::Effect, |name| name != SPILL && !is_aura(name)));
    if r.is("effect", r.at.recipe.name(GIFT)) {
        r.need("given", record(|r| r.need("power", amount)));
    }
}

fn dispel(r: &mut Record<'_>) {
    r.key("effects", 70, filter(Kind::Effect));
    r.key("from_source", 25, yes);
    r.key("count", 50, any("1 | 2"));
    if r.at.recipe.edition >= 3 {
        r.key("stacks", 40, any("1 | 2 | 'level'"));
    }
}

fn cooldown(r: &mut Record<'_>) {
    r.key("change", 85, |mut at: At<'_>| {
        if at.random.chance(45) { at.variant("shorten", short_span) } else { word("reset start start")(at) }
    });
    r.key("abilities", 50, filter(Kind::Ability));
}

fn cancel(r: &mut Record<'_>) {
    let lockout = record(|r| {
        r.need("duration", short_span);
        r.key("tags", 50, kinds);
    });
    r.key("abilities", 30, filter(Kind::Ability));
    r.key("lockout", 70, lockout);
    r.key("to", 25, word("source"));
}

fn when(r: &mut Record<'_>) {
    r.at.scope.nesting += 1;
    r.key("target", 40, requirement);
    r.key("source", 25, requirement);
    r.key("chance", 50, share);
    r.key("then", 90, actions);
    r.key("otherwise", 45, actions);
}

pub fn reaction(r: &mut Record<'_>) {
    if !super::scripting::reaction(r) {
        hit_reaction(r);
    }
    super::scripting::for_trigger(r);
}

fn hit_reaction(r: &mut Record<'_>) {
    r.at.scope.after_hit = true;
    r.need("on", word("hit_taken hit_taken hit_taken hit_dealt hit_dealt kill death"));
    if r.at.recipe.edition >= 3 && r.at.random.fork("miss").chance(8) {
        r.need("on", word("hit_avoided hit_missed"));
    }
    r.key("when", 35, hit_filter);
    r.key("chance", 25, share);
    r.key("then", 100, actions);
}

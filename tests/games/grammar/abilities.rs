//! The keys of an ability and its delivery.

use super::{
    actions::actions,
    names::{ECHO, GIFT, Kind, ORDER, RICOCHET, SPILL, is_aura, kinds, reachable, requirement, states},
    numbers::{amount, count, distance, lifetime, share, short_span, span, steady},
};
use crate::{
    node::Node,
    recipe::{At, Record, any, list, record, word, yes},
};

const FOLLOW_UP: &str = "nova";

pub fn ability(r: &mut Record<'_>, name: &str) {
    if name == RICOCHET {
        let again = format!("{{ when = {{ chance = 1, then.launch = '{}' }} }}", r.at.recipe.name(RICOCHET));
        return r.set("on_hit", Some(Node::Literal(again)));
    }
    r.key("input", 70, input);
    r.key("tags", 45, kinds);
    r.key("stats", 65, steady(record(stats)));
    r.at.scope.has_power = r.get("stats").is_some_and(|stats| stats.get(r.at.recipe.name("power")).is_some());
    r.key("behaviour", 15, word("channel"));
    if r.at.recipe.edition >= 3 {
        r.key("shared", 25, yes);
        // A follow-up cannot be passive.
        if name == FOLLOW_UP && r.is("input", "passive") {
            r.remove("input");
        }
    }
    let is_passive = r.is("input", "passive");
    let holds = is_passive || r.is("input", "toggle") || r.is("input", "hold");
    r.key("effects", if holds { 80 } else { 30 }, list(2, held_effect));
    if !is_passive {
        r.at.scope.has_given = name == ORDER;
        cast(r);
    }
    r.key("delivery", 85, delivery);
    r.key("on_hit", 90, actions);
    r.key("on_launch", 18, actions);
    if r.has("delivery") && !r.is("delivery", "self") {
        r.key("affects", 45, list(3, word("hostile hostile friendly self")));
        r.key("affects_dead", 15, yes);
        if r.at.recipe.edition >= 3 {
            r.key("skips_visited", 20, yes);
        }
        r.key("affects_only", 15, steady(requirement));
        if !r.is("delivery", "target") {
            r.key("on_stop", 30, actions);
        }
    }
}

fn stats(r: &mut Record<'_>) {
    r.set(r.at.recipe.name("power"), r.at.optional("power", 90, amount));
    r.key("spare", 20, amount);
}

fn held_effect(mut at: At<'_>) -> Option<Node> {
    let any_plain = |name: &str| ![GIFT, SPILL, ECHO].contains(&name);
    reachable(Kind::Effect, if at.random.chance(60) { is_aura } else { any_plain })(at)
}

fn input(mut at: At<'_>) -> Option<Node> {
    match at.random.chance(18) {
        true => at.variant("charge", any("0.5 | '1.5s' | [1, 2] | '1 / (1 + source.Haste)'")),
        false => word("press repeat repeat toggle toggle hold hold passive passive")(at),
    }
}

fn cast(r: &mut Record<'_>) {
    r.key("requires", 18, steady(requirement));
    r.key("cancelled_by", 18, states);
    r.key("unstoppable", 20, yes);
    r.key("costs", 50, steady(list(2, record(cost))));
    // With nothing to wait for, a held key would cast a hundred times a second.
    r.key("cooldown", if r.is("input", "repeat") { 97 } else { 55 }, record(cooldown));
    if r.at.recipe.edition >= 3 {
        r.key("global_cooldown", 25, record(global_cooldown));
        r.key("recast", 25, record(recast));
    }
    r.key("cast_time", 30, short_span);
    r.key("duration", 35, lifetime(20));
    r.key("notifies", 22, list(3, short_span));
    r.key("grants", 30, states);
    let stays = r.has("duration") || r.has("notifies") || r.is("input", "toggle") || r.is("input", "hold");
    (r.at.scope.has_held, r.at.scope.has_combo) = (r.is("input", "charge"), stays);
    if stays {
        r.key("period", 50, short_span);
    }
    if r.has("period") {
        r.key("on_tick", 50, actions);
    }
    r.key("launches", if stays { 55 } else { 8 }, word("activation notify tick tick end"));
    r.key("source_values", 30, word("live live captured"));
    r.key("on_activate", 22, actions);
    r.key("on_notify", if stays { 35 } else { 3 }, actions);
    r.key("on_end", 22, actions);
}

fn global_cooldown(r: &mut Record<'_>) {
    r.need("duration", short_span);
    r.key("group", 20, word("potions"));
}

fn recast(r: &mut Record<'_>) {
    r.need("ability", reachable(Kind::Ability, |name| [FOLLOW_UP, RICOCHET].contains(&name)));
    r.need("within", span);
    r.key("delays_cooldown", 25, any("false"));
}

fn cost(r: &mut Record<'_>) {
    r.need("pool", word("Mana Mana Mana Rage Health"));
    r.key("payment", 35, word("spend add multiply set"));
    r.need("amount", if r.is("payment", "multiply") { share } else { amount });
    r.key("each_tick", 25, yes);
    super::scripting::or_variable(r, "pool", "Souls");
}

fn cooldown(r: &mut Record<'_>) {
    r.need("duration", |mut at: At<'_>| if at.random.chance(50) { span(at) } else { short_span(at) });
    r.key("charges", 30, steady(count));
    r.key("starts", 30, word("commit end end end request"));
    r.key("group", 30, word("spells spells bows"));
    if r.at.recipe.edition >= 3 {
        r.key("rate", 25, any("0.5 | 3 | '1 + source.Haste'"));
    }
}

fn delivery(mut at: At<'_>) -> Option<Node> {
    let (name, fill): (_, fn(&mut Record<'_>)) = match at.random.below(20) {
        0 => return Some(Node::text("self")),
        1..7 => ("target", targeted),
        7..9 => ("hitscan", hitscan),
        9..13 => ("projectiles", projectiles),
        13..17 => ("area", area),
        _ => ("dash", dash),
    };
    at.variant(name, record(fill))
}

fn targeted(r: &mut Record<'_>) {
    r.key("count", 40, count);
    r.key("range", 25, distance);
}

fn hitscan(r: &mut Record<'_>) {
    r.need("range", distance);
    r.key("radius", 30, distance);
    r.key("pierce", 40, count);
}

fn projectiles(r: &mut Record<'_>) {
    hitscan(r);
    r.need("speed", distance);
    r.key("count", 55, count);
    if r.has("count") {
        r.key("pattern", 75, |mut at: At<'_>| {
            let pattern = at.random.pick(&["line", "cone"]);
            at.variant(pattern, distance)
        });
    }
}

fn area(r: &mut Record<'_>) {
    r.need("radius", distance);
    r.key("at", 60, word("point point caster"));
    r.key("duration", 60, span);
    if r.is("at", "point") {
        r.key("range", 40, distance);
    }
    if r.has("duration") {
        r.key("rehit", 60, short_span);
    }
}

fn dash(r: &mut Record<'_>) {
    r.need("speed", distance);
    r.need("duration", span);
    r.key("radius", 30, distance);
    r.key("grants", 65, states);
}

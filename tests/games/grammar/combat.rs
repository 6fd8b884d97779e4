//! The keys of `combat` and `regeneration`.

use super::{
    actions::reaction,
    names::{AFTER_ABILITIES, hit_filter, hit_requirement, kinds, requirement, tag},
    numbers::{amount, share, steady},
};
use crate::{
    node::Node,
    recipe::{At, Record, any, list, record, word, yes},
};

pub fn combat(r: &mut Record<'_>) {
    r.at.scope.first_reachable = AFTER_ABILITIES;
    r.at.scope.in_pipeline = true;
    r.need("vital", |mut at: At<'_>| Some(Node::text(if at.random.chance(94) { "Health" } else { "Mana" })));
    r.key("dead", 70, tag("Dead"));
    r.key("invincible", 40, tag("Holy"));
    if r.has("invincible") {
        r.key("harmful", 60, kinds);
    }
    r.key("interrupts", 55, list(2, tag("Status.Stun Status.Stun Status.Stun Status")));
    r.key("outgoing", 45, list(2, record(scale)));
    r.key("calculation", 65, list(3, record(step)));
    r.key("incoming", 45, list(2, record(scale)));
    r.key("finally", 25, list(2, record(step)));
    r.key("shields", 35, list(2, record(shield)));
    r.key("reactions", 30, list(2, record(reaction)));
    r.key("behaviour", 15, word("referee"));
    if r.at.recipe.edition >= 3 {
        r.key("avoid", 25, list(2, record(avoid)));
        r.key("convert", 15, list(2, record(conversion)));
    }
}

fn avoid(r: &mut Record<'_>) {
    r.need("chance", any("0.1 | '25%' | 'target.Haste / 2' | 'if(hit.requested < 2, 1, 0)'"));
    r.key("when", 50, hit_filter);
    r.key("tags", 25, kinds);
}

pub fn conversion(r: &mut Record<'_>) {
    r.need("from", tag("Damage.Fire Damage.Fire Damage Holy"));
    r.need("to", tag("Damage.Cold"));
    r.key("share", 75, share);
    r.key("extra", 25, yes);
    r.key("when", 25, hit_filter);
}

fn scale(r: &mut Record<'_>) {
    r.key("scaling", 85, word("multiplier bonus reduction plus minus"));
    let is_flat = r.is("scaling", "plus") || r.is("scaling", "minus");
    r.need("attribute", word(if is_flat { "Attack Armour Regen" } else { "Resist Haste" }));
    super::scripting::or_variable(r, "attribute", "Fury");
    r.key("kind", 25, word("heal heal damage"));
    r.key("when", 35, hit_filter);
}

pub fn step(r: &mut Record<'_>) {
    let amounts = "'hit.amount * 100 / (100 + target.Armour)' | '2 * hit.amount' | 'round(hit.amount)' \
                   | 'hit.amount + 0.2 * source.Attack' | 'hit.amount * random(0.8, 1.2)' | 'hit.requested - 2'";
    r.key("amount", 70, any(amounts));
    if r.at.recipe.edition >= 3 {
        r.key(
            "amount",
            10,
            any("'hit.amount * table.types(hit, target)' | 'hit.amount / (1 + table.types(hit, source))'"),
        );
    }
    if !r.has("amount") {
        r.key("amount", 25, amount);
    }
    r.key("kind", 20, word("heal heal damage"));
    r.key("when", 35, hit_filter);
    r.key("chance", 30, share);
    r.key("tags", 25, kinds);
    let write = record(|r| {
        r.need("field", word("critical pierce"));
        r.key("value", 50, share);
    });
    r.key("writes", 25, list(2, write));
    if !r.is("kind", "heal") {
        r.key("through_shields", 25, share);
    }
}

fn shield(r: &mut Record<'_>) {
    r.need("pool", word("Ward Ward Ward Rage"));
    r.key("absorbs", 35, hit_requirement);
}

pub fn regenerations(at: At<'_>) -> Option<Node> {
    let for_pool = |pool: &'static str| {
        let regeneration = at.child(pool).record(|r| {
            r.key("pool", 55, word(pool));
            r.need("rate", word("Regen Regen Regen Armour"));
            super::scripting::or_variable(r, "rate", "Fury");
            if pool == "Ward" {
                super::scripting::or_variable(r, "pool", "Souls");
            }
            r.key("period", 85, any("0.25 | 0.5 | 1 | '1 turn' | '2 turns' | '1 / (1 + target.Haste)'"));
            r.key("delay", 45, any("0.5 | 2 | '1 turn' | '1 + target.Haste'"));
            r.key("requires", 35, steady(requirement));
        });
        regeneration.filter(|it| it.get("pool").is_some())
    };
    Some(Node::List(["Health", "Mana", "Rage", "Ward"].into_iter().filter_map(for_pool).collect()))
}

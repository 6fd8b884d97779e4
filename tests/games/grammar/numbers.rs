//! Magnitudes, conditions and lengths of time.

use super::names::by_tag;
use crate::{
    node::Node,
    recipe::{At, Make, Record, any, record, scoped, yes},
};

/// One of the values in the rows that are valid here. A row is a condition and the values for [`any`].
fn valid(mut at: At<'_>, rows: &[(bool, &'static str)]) -> Option<Node> {
    // A draw that is not valid falls back on the first row, so that a patch to the scope moves no other.
    let (is_valid, values) = at.random.pick(rows);
    let power = format!("ability.{}", at.recipe.name("power"));
    let value = any(if is_valid { values } else { rows[0].1 })(at)?;
    Some(Node::Literal(value.to_string().replace("ability.power", &power)))
}

/// For what is worked out many times, and so cannot read `random`.
pub fn steady(make: impl Make) -> impl Make {
    scoped(|scope| scope.forbids_random = true, make)
}

/// The named formulas that [`amount`] uses.
pub fn formulas(r: &mut Record<'_>) {
    r.need("base", any("4 | [3, 6, 9] | '2 + stacks'"));
    r.need("might", any("'formula.base + 0.3 * source.Attack' | 'table.curve(target.Armour)'"));
    r.need("roll", any("'random(1, formula.base)' | '1 + 5 * random()'"));
    r.need("share", any("'0.3 * hit.amount' | '0.4 * hit.requested'"));
}

pub fn tables(r: &mut Record<'_>) {
    let curve = record(|r| {
        r.need("values", any("[2, 5, 12] | [9, 4, 1]"));
        r.key("at", 60, any("[0, 8, 20] | [-5, 2.5, 11]"));
        r.key("interpolate", 50, yes);
    });
    r.need("curve", curve);
    if r.at.recipe.edition >= 3 {
        let row = record(|r| {
            r.need("against", by_tag(&["Status.Wet", "Busy", "Holy", "Dead"], any("0 | 0.5 | 2")));
        });
        let rows = by_tag(&["Damage.Fire", "Damage.Cold", "Holy", "Busy"], row);
        r.need("types", record(|r| r.need("rows", &rows)));
    }
}

/// About 1 to 30, and now and then 0.
pub fn amount(at: At<'_>) -> Option<Node> {
    if let Some(fact) = super::scripting::fact_amount(&at) {
        return Some(fact);
    }
    let scope = at.scope;
    if at.recipe.edition >= 2 && at.random.fork("named").chance(15) {
        let rows = [
            (true, "'formula.base' | 'formula.might' | 'table.curve(level)' | 'table.curve(source.Attack)'"),
            (!scope.forbids_random, "'formula.roll'"),
            (scope.after_hit || scope.in_pipeline, "'formula.share'"),
        ];
        return valid(at, &rows);
    }
    let rows = [
        (true, "1 | 3 | 5 | 7.5 | 12 | 30 | [4, 8, 15] | 0.1"),
        (
            true,
            "'0.5 * source.Attack' | '2 + 0.1 * target.Health' | '0.3 * target.Attack' | 'source.Armour / 3'",
        ),
        (
            true,
            "'2 * level' | '1 + stacks' | '9 / (1 + chain)' | '2 + floor(distance)' | '3 + 8 * context.pierce'",
        ),
        (
            true,
            "'if(context.critical or level > 1, 9, 4)' | 'clamp(source.Attack - target.Armour, 0, 9)' \
             | 'min(sqrt(abs(source.Attack)), pow(1.5, level))' | 'max(ceil(source.Haste), round(target.Rage / 3))'",
        ),
        (!scope.forbids_random, "'random(1, 9)' | '6 * random()'"),
        (scope.has_power, "'ability.power' | '0.5 * ability.power'"),
        (scope.has_power, "'ability.power + level'"),
        (scope.has_given, "'given.power'"),
        (scope.has_held, "'2 + 10 * held'"),
        (scope.has_overkill, "'1 + hit.overkill'"),
        (scope.has_combo, "'1 + 3 * combo'"),
        (scope.after_hit, "'0.5 * hit.dealt' | 'hit.overkill' | 'hit.absorbed + abs(hit.mitigated)'"),
        (scope.after_hit || scope.in_pipeline, "'0.25 * hit.amount' | '0.5 * hit.requested'"),
    ];
    valid(at, &rows)
}

/// From 0 to 1.
pub fn share(at: At<'_>) -> Option<Node> {
    let rows = [
        (true, "0.25 | 0.5 | '80%' | 1 | [0.3, 0.6, 0.9]"),
        (true, "'0.4 + source.Haste / 2' | '0.3 * level' | '0.5 + context.pierce'"),
        (!at.scope.forbids_random, "'random(0.3, 0.9)'"),
    ];
    valid(at, &rows)
}

/// A whole number from 1 to 3.
pub fn count(at: At<'_>) -> Option<Node> {
    let rows = [
        (true, "2 | 3 | [1, 2, 3] | 'min(level + 1, 3)'"),
        (true, "2 | 'if(source.Attack > 11, 3, 2)'"),
        (at.scope.has_power, "'clamp(floor(ability.power / 4), 1, 3)'"),
    ];
    valid(at, &rows)
}

pub fn distance(at: At<'_>) -> Option<Node> {
    any("2 | 5 | 12 | [3, 6] | '4 + level' | '5 + 4 * source.Haste'")(at)
}

pub fn test(at: At<'_>) -> Option<Node> {
    if let Some(fact) = super::scripting::fact_test(&at) {
        return Some(fact);
    }
    let scope = at.scope;
    let rows = [
        (true, "'target.Health > 0.5 * target.MaxHealth' | 'target.Health < 100' | 'target.Mana >= 30'"),
        (
            true,
            "'target.Attack <= 12' | 'source.Attack >= 10 and target.Armour != 0' | 'not (target.Rage == 5)'",
        ),
        (true, "'stacks < 2' | 'level > 1 or source.Health > 60' | 'not context.critical'"),
        (!scope.forbids_random, "'random() < 0.7'"),
        (scope.has_power, "'ability.power < 9'"),
        (scope.after_hit || scope.in_pipeline, "'hit.amount > 4'"),
    ];
    valid(at, &rows)
}

/// At most 5 seconds or 3 turns.
pub fn span(at: At<'_>) -> Option<Node> {
    let rows = [
        (true, "0.5 | 1 | 2 | 3 | 5"),
        (true, "'750ms' | '1.5s' | [1, 2, 4] | 4"),
        (true, "'2 / (1 + source.Haste)' | 'min(1 + level, 4)' | '1 + target.Haste'"),
        (true, "'1 turn' | '2 turns' | '[1, 2, 3] turns' | 'min(level, 2) turns' | 2"),
        (!at.scope.forbids_random, "'random(0.5, 3)' | 3"),
    ];
    valid(at, &rows)
}

/// At most 1 second or 1 turn.
pub fn short_span(at: At<'_>) -> Option<Node> {
    let rows = [
        (true, "0.25 | 0.5 | 1"),
        (true, "'300ms' | [1, 0.5] | '1 turn' | 0.5"),
        (true, "'1 / (1 + source.Haste)' | '1 / 1.5' | '1 / (1 + stacks)' | '0.5 + target.Haste / 2'"),
        (!at.scope.forbids_random, "'random(0.3, 1)' | '1 turn' | 1"),
    ];
    valid(at, &rows)
}

/// `"forever"` in `percent` of 100 draws, and else a span.
pub fn lifetime(percent: u32) -> impl Make {
    move |mut at: At<'_>| if at.random.chance(percent) { Some(Node::text("forever")) } else { span(at) }
}

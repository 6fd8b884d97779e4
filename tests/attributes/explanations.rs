//! `explain` and `preview`.

use attr_core::{
    attributes::{Clamp, Standing},
    prelude::*,
};

use crate::characters::{RING, Stat::*, hero, hero_with_ring, unit};

#[test]
fn an_explanation_lists_every_modifier_and_the_clamp() {
    let mut stats = unit(0.0);
    let haste = |share| Modifier::multi(Speed, share).in_group(Group::new(1));
    let boots = stats.add_modifier(Modifier::add(Speed, 300.0).with_source(RING)).unwrap();
    stats.add_modifiers([haste(0.3), haste(1.0), Modifier::at_least(Speed, 100.0)]).unwrap();

    let explanation = stats.explain(Speed);
    assert_eq!((explanation.base, explanation.unrounded, explanation.value), (400.0, 1100.0, 1000.0));
    assert_eq!((explanation.clamp, explanation.rounded), (Some(Clamp::Max(1000.0)), None));
    assert_eq!(explanation.modifiers[2].id, boots);
    assert_eq!(
        explanation.to_string(),
        "Speed: 1000
  base 400
  multi +30% (outranked in its group)
  multi +100%
  add +300 from source 7
  at_least 100 (already met)
  1100 is lowered to its maximum of 1000"
    );
}

#[test]
fn a_set_overrides_only_what_comes_before_it() {
    let mut stats = unit(100.0);
    let modifiers = [
        Modifier::at_most(Power, 1.0).in_layer(-1),
        Modifier::final_add(Power, 5.0),
        Modifier::set(Power, 2.0),
        Modifier::set(Power, 3.0),
        Modifier::at_least(Power, 4.0),
        Modifier::add(Power, 10.0).in_layer(1),
    ];
    stats.add_modifiers(modifiers).unwrap();
    let explanation = stats.explain(Power);
    let standings: Vec<_> = explanation.modifiers.iter().map(|each| each.standing).collect();
    assert_eq!(standings, [[Standing::Overridden; 3], [Standing::Applied; 3]].concat());
    assert_eq!(explanation.layers, [(-1, 1.0), (0, 4.0), (1, 14.0)]);
    assert!(
        explanation.to_string().ends_with("layer 0 gives 4\n  add +10\n  layer 1 gives 14"),
        "{explanation}"
    );
}

#[test]
fn a_formula_is_shown_with_its_inputs_and_sources_by_name() {
    let mut stats = hero_with_ring(0.0, 100.0, 20.0);
    stats.set_base(Vitality, 5.0).unwrap();
    let explanation = stats.explain(MaxHealth);
    assert_eq!(explanation.formula.as_ref().unwrap().inputs, [(Vitality, 5.0)]);
    assert_eq!(
        explanation.display_with(|source| (source == RING).then_some("Ruby Ring")).to_string(),
        "Max health: 170
  base 100
  formula max_health + 10.0 * vitality = 150
    vitality = 5
  add +20 from Ruby Ring"
    );
}

#[test]
fn rounding_and_the_minimum_are_steps_of_their_own() {
    let mut stats = hero(0.0, 100.0);
    stats.add_modifier(Modifier::add(Vitality, -2.5)).unwrap();
    assert_eq!(
        stats.explain(Vitality).to_string(),
        "Vitality: 0\n  base 0\n  add -2.5\n  -2.5 rounds to -3\n  -3 is raised to its minimum of 0"
    );
}

#[test]
fn percentages_are_shown_without_false_digits() {
    let mut stats = unit(0.0);
    stats.add_modifiers([Modifier::add(Crit, 0.07), Modifier::compound(Crit, -0.1)]).unwrap();
    assert_eq!(stats.explain(Crit).to_string(), "Crit: 28.8%\n  base 25%\n  add +7%\n  compound -10%");
}

#[test]
fn pools_and_missing_attributes_explain_themselves() {
    let stats = hero(50.0, 120.0);
    assert_eq!(stats.explain(Health).to_string(), "Health: 50\n  pool holds 50 of 120");
    assert_eq!(stats.explain(Luck).to_string(), "Luck: 0, as Hero has no such attribute");
}

#[test]
fn a_preview_shows_knock_on_changes_and_makes_none() {
    let stats = hero_with_ring(60.0, 100.0, 20.0);
    let preview = stats.preview(|batch| {
        batch.remove_source(RING);
        batch.add_modifier(Modifier::add(Vitality, 5.0))
    });
    let preview = preview.unwrap();
    let changes: Vec<_> = preview.changes().map(|each| (each.attribute, each.before, each.after)).collect();
    assert_eq!(
        changes,
        [(Mana, 60.0, 75.0), (Stamina, 60.0, 90.0), (MaxHealth, 120.0, 150.0), (Vitality, 0.0, 5.0)]
    );
    assert_eq!((preview.get(Health), preview.attributes().explain(MaxHealth).value), (60.0, 150.0));
    assert_eq!(stats, hero_with_ring(60.0, 100.0, 20.0));
}

#[test]
fn a_preview_fails_as_the_write_would() {
    let stats = unit(0.0);
    let preview = stats.preview(|batch| batch.set_base(Luck, 1.0));
    assert!(matches!(preview, Err(AttributeError::Missing { .. })));
}

//! Labels, data, and descriptions with live numbers.

use attr_core::{content::Data, prelude::*, world::RolledItem};

use crate::harness::*;

const GAME: &str = r#"
item_slots = { hand = 1 }

[combat]
vital = "Health"
outgoing = "Dealt"
incoming = "Taken"
calculation = [
    { chance = "50%", amount = "2 * hit.amount" },
    { amount = "hit.amount * 100 / (100 + target.Armour)", when.hit = "Damage.Physical" },
]
finally = "floor(hit.amount)"

[effects]
weak = { duration = 9, modifiers = { attribute = "Dealt", operator = "multi", amount = "-25%" } }
exposed = { duration = 9, grants = "Debuff", modifiers = [{ attribute = "Taken", amount = 0.5 }, { attribute = "Armour", amount = 100 }] }
bully = { duration = 9, modifiers = { attribute = "Dealt", amount = 1, when.target = "Debuff" } }

[effects.burn]
description = "{stacks} of {limit}: {damage} each {period} s, {Speed:-%} slower, {damage.2} back"
duration = "2 * level"
period = 0.5
stacking = 3
modifiers = { attribute = "Speed", operator = "multi", amount = "-10%" }
reactions = { on = "hit_taken", then.damage = "source.Attack / 10" }
on_tick.damage = "given.heat"

[abilities.strike]
description = "Deals {damage} damage"
delivery = "target"
stats.damage = 8
on_hit.damage = "ability.damage"

[abilities.ignite]
description = "{cost} mana, {cooldown:.1} s: {damage} ({Damage.Fire} fire), and a {chance:%} chance of {burn.damage} for {burn.duration} s"
costs = { pool = "Mana", amount = [4, 7] }
cooldown = 3
delivery = "target"
on_hit = [
    { damage.parts = { "Damage.Physical" = 40, "Damage.Fire" = "random(10, 20)" } },
    { when = { chance = 0.125, then.apply = { effect = "burn", given.heat = "0.1 * source.Attack" } } },
]

[items.sword]
description = "{Attack:+} attack, from a roll of {edge}"
slots = "hand"
rolls.edge = { min = 10, max = 20 }
modifiers = { attribute = "Attack", amount = "given.edge * level" }
"#;

fn text(world: &World<Stat>, ability: AbilityId, target: Option<ActorId>) -> String {
    world.ability(ability).unwrap().tooltip(target).unwrap().to_string()
}

#[test]
fn weakness_shows_in_the_damage_of_a_description() {
    let (mut world, hero, _) = duel(GAME);
    assert_eq!(world.rules().warnings(), []);
    let strike = world.grant(hero, "strike").unwrap();
    assert_eq!(text(&world, strike, None), "Deals 8 damage");
    give(&mut world, hero, "weak");
    assert_eq!(text(&world, strike, None), "Deals 6 damage");
    let tooltip = world.ability(strike).unwrap().tooltip(None).unwrap();
    assert_eq!(tooltip.fill("{damage} Schaden statt {ability.damage}").to_string(), "6 Schaden statt 8");
}

#[test]
fn a_target_brings_in_its_defences_and_the_modifiers_that_ask_about_it() {
    let (mut world, hero, orc) = duel(GAME);
    let strike = world.grant(hero, "strike").unwrap();
    give(&mut world, hero, "bully");
    // The caster's own state must not pass for a target's.
    [hero, orc].into_iter().for_each(|actor| _ = give(&mut world, actor, "exposed"));
    let before = world.clone();
    assert_eq!(text(&world, strike, None), "Deals 8 damage");
    assert_eq!(text(&world, strike, Some(orc)), "Deals 24 damage");
    assert!(world == before);

    world.despawn(orc).unwrap();
    assert!(world.ability(strike).unwrap().tooltip(Some(orc)).is_err());
    assert!(world.ability_tooltip("strike", Cause::at(orc)).is_err());
}

#[test]
fn a_description_reaches_costs_parts_ranges_and_the_effects_that_it_applies() {
    let (mut world, hero, orc) = duel(GAME);
    give(&mut world, orc, "exposed");
    let tooltip = world.ability_tooltip("ignite", Cause::by(hero).level(2).target(orc)).unwrap();
    let expected = "7 mana, 3.0 s: 45–59 (15–29 fire), and a 12.5% chance of 15 for 4 s";
    assert_eq!(tooltip.to_string(), expected);
    let value = tooltip.value("burn.Speed").unwrap();
    assert_eq!((value.min, value.max), (-0.1, -0.1));
    assert!(tooltip.values().iter().any(|value| value.name == "charges" && value.min == 1.0));
}

#[test]
fn a_live_effect_counts_its_stacks_and_answers_as_its_holder() {
    let (mut world, hero, orc) = duel(GAME);
    world.attributes_mut(orc).unwrap().set_base(Stat::Attack, 30.0).unwrap();
    let cause = || Cause::by(hero).given("heat", 5.0);
    let burn = [(); 2].map(|()| world.apply(orc, "burn", cause()).unwrap().id().unwrap())[1];
    assert_eq!(
        world.effect(burn).unwrap().tooltip().to_string(),
        "2 of 3: 10 each 0.5 s, 20% slower, 3 back"
    );
    assert_eq!(
        world.effect_tooltip("burn", cause()).unwrap().to_string(),
        "1 of 3: 5 each 0.5 s, 10% slower, 10 back"
    );
}

#[test]
fn an_item_shows_its_rolls_without_being_worn() {
    let (world, ..) = duel(GAME);
    let sword = world.rules().roll_item(Source::new(1), "sword", 2, || 1.0).unwrap();
    assert_eq!(world.item_tooltip(&sword, None).unwrap().to_string(), "+40 attack, from a roll of 20");
    assert!(world.item_tooltip(&RolledItem::new(Source::new(1), "burn"), None).is_err());
}

#[test]
fn a_description_follows_variables_and_what_an_application_overrides() {
    let (mut world, hero, _) = duel(
        r#"abilities.mark.on_hit.apply = { effect = "tally", duration = 7, level = 3 }
        [effects.tally]
        duration = 5
        variables.taken = "level"
        reactions = { on = "hit_taken", then.set = { variable = "taken", amount = "effect.taken + hit.dealt" } }
        on_expire.heal = "2 * effect.taken""#,
    );
    let mark = world.ability_tooltip("mark", hero).unwrap();
    assert_eq!(mark.fill("{tally.duration} {tally.taken}").to_string(), "7 3");
    let tally = give(&mut world, hero, "tally");
    world.hit(hero, Hit::damage(10.0)).unwrap();
    assert_eq!(world.effect(tally).unwrap().tooltip().fill("{taken} {heal}").to_string(), "11 22");
}

#[test]
fn a_range_reaches_both_of_its_ends() {
    let (world, ..) =
        duel("effects.x.on_apply = [{ heal = 'random(5, 10)' }, { heal = '9 - floor(random(1, 7))' }]");
    let tooltip = world.effect_tooltip("x", ()).unwrap();
    assert_eq!(tooltip.fill("{heal} {heal.2}").to_string(), "5–10 3–8");
    assert_eq!(tooltip.value("heal").unwrap().max, 10.0);
}

#[test]
fn a_wrong_placeholder_is_a_warning_and_stays_in_the_text() {
    let cases = [
        ("{damag}", "did you mean `{damage}`?"),
        ("{damage.2}", "unknown placeholder"),
        ("{y.duraton}", "did you mean `{y.duration}`?"),
        ("{2 * source.Attack}", "`{damage}`, `{level}`, `{y.…}`"),
        ("{damage:x}", "after the `:`"),
        ("é {damage", "is not closed"),
    ];
    for (description, words) in cases {
        let (world, ..) = duel(&format!(
            "effects.y.duration = 1\neffects.x = {{ description = '{description}', on_apply = [{{ damage = 1 }}, {{ apply = 'y' }}] }}"
        ));
        let [warning] = world.rules().warnings() else { panic!("{:?}", world.rules().warnings()) };
        assert!(warning.message().contains(words), "{warning}");
        assert_eq!(warning.path().to_string(), "effects.x.description");
        assert_eq!(world.effect_tooltip("x", ()).unwrap().to_string(), description);
    }
    let (world, ..) = duel("effects.x.description = '{{level}} is { level } :}'");
    assert_eq!(world.rules().warnings(), []);
    assert_eq!(world.effect_tooltip("x", ()).unwrap().to_string(), "{level} is 1 :}");
}

#[test]
fn labels_icons_and_data_are_inherited_and_stored() {
    let content = content(
        r#"[abilities.bolt]
        label = "Bolt"
        icon = "icons/bolt.png"
        data = { price = 120, weight = 2.0, code = "12", rare = false, sounds = [{ name = "zap", at = 0.5 }] }

        [abilities.big_bolt]
        extends = "bolt"
        data.price = 9007199254740993"#,
    );
    let through_text = serde_json::from_str(&serde_json::to_string(&content).unwrap()).unwrap();
    let through_binary = postcard::from_bytes(&postcard::to_allocvec(&content).unwrap()).unwrap();
    for content in [content, through_text, through_binary] {
        let rules = game().build(content).unwrap();
        let bolt = rules.content().abilities.get("big_bolt").unwrap();
        assert_eq!((&*bolt.label, &*bolt.icon), ("Bolt", "icons/bolt.png"));
        let data = |key| bolt.data.get(key).unwrap();
        assert_eq!((data("price").as_i64(), data("weight")), (Some((1 << 53) + 1), &Data::Number(2.0)));
        assert_eq!((data("code").as_str(), data("rare").as_bool()), (Some("12"), Some(false)));
        assert_eq!(serde_json::to_string(data("sounds")).unwrap(), r#"[{"at":0.5,"name":"zap"}]"#);
    }
    assert!(
        refusal(&format!("effects.x.data.deep = {}{}", "[".repeat(18), "]".repeat(18)))
            .contains("limit of 16")
    );
    assert!(refusal("effects.x.data.odd = nan").contains("a finite number"));
}

#[test]
fn modifiers_of_variables_and_of_attributes_each_show_their_own_amount() {
    let toml = r#"
        variables.Fury = 0
        [effects.rage]
        duration = 9
        modifiers = [{ attribute = "Fury", amount = "1 + level" }, { attribute = "Attack", amount = "7 * level" }]
    "#;
    let (mut world, hero, _) = duel(toml);
    give(&mut world, hero, "rage");
    let tooltip = world.actor(hero).unwrap().effect("rage").unwrap().tooltip();
    assert_eq!(["Fury", "Attack"].map(|name| tooltip.value(name).unwrap().min), [2.0, 7.0]);
}

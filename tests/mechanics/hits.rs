//! Hits that have parts, are avoided or converted, or are followed by actions.

use attr_core::{
    content::NameKind,
    prelude::*,
    world::{HitOutcome, HitReport},
};

use crate::harness::*;

const DEFENCES: &str = r#"
[combat]
vital = "Health"
outgoing = "Dealt"
incoming = "Taken"
calculation = [
    { amount = "hit.amount * 100 / (100 + target.Armour)", when.hit = "Damage.Physical" },
    { amount = "hit.amount * 100 / (100 + target.Resistance)", when.hit = "Damage.Magic" },
]
"#;

const EVASION: &str = r#"
[combat]
vital = "Health"
avoid = { chance = "target.Evasion", when.hit = "Attack", when.source.none = "Card" }

[effects]
slow = { duration = 5 }
true_strike = { duration = "forever", grants = "Card" }
riposte = { duration = "forever", reactions = { on = "hit_avoided", then.damage = "0.5 * hit.requested" } }
clumsy = { duration = "forever", reactions = { on = "hit_missed", then.damage = { amount = 1, to = "source" } } }
thorns = { duration = "forever", reactions = { on = "hit_taken", then.damage = 100 } }
barrier = { duration = "forever", shield = 30 }

[abilities.strike]
delivery = "target"
on_hit.damage = { amount = 10, tags = "Attack", then.apply = "slow" }
"#;

fn set(world: &mut World<Stat>, actor: ActorId, stat: Stat, value: f64) {
    world.attributes_mut(actor).unwrap().set_base(stat, value).unwrap();
}

fn hits(world: &mut World<Stat>) -> Vec<HitReport<Stat>> {
    let report =
        |event: Event<Stat>| if let EventKind::Hit(report) = event.kind { Some(report) } else { None };
    world.drain_events().filter_map(report).collect()
}

fn cast(world: &mut World<Stat>, caster: ActorId, ability: &str, target: ActorId) {
    let id = world.grant(caster, ability).unwrap();
    world.cast(id, target).unwrap();
}

/// Each part's tag, and its amounts before and after the pipeline.
fn parts(report: &HitReport<Stat>) -> Vec<(&str, f64, f64)> {
    report.parts().iter().map(|part| (part.tag.as_str(), part.requested, part.amount)).collect()
}

fn physical(world: &mut World<Stat>, source: ActorId, target: ActorId) -> HitReport<Stat> {
    world.hit(target, Hit::damage(100.0).tag("Damage.Physical").by(source)).unwrap()
}

#[test]
fn three_parts_meet_their_own_defences_and_are_one_hit() {
    let (mut world, hero, orc) = duel(&format!(
        r#"{DEFENCES}
        [effects.thorns]
        duration = "forever"
        reactions = {{ on = "hit_taken", then.damage = "0.1 * hit.dealt" }}

        [abilities.strike]
        delivery = "target"
        on_hit.damage.parts = {{ "Damage.Physical" = 142, "Damage.Magic" = 100, "Damage.True" = 30 }}"#
    ));
    set(&mut world, orc, Stat::Armour, 42.0);
    set(&mut world, orc, Stat::Resistance, 25.0);
    give(&mut world, orc, "thorns");
    cast(&mut world, hero, "strike", orc);

    let [strike, thorns] = &hits(&mut world)[..] else { panic!("expected one hit and one reaction") };
    assert_eq!((strike.requested, strike.mitigated, strike.dealt, thorns.dealt), (272.0, 62.0, 210.0, 21.0));
    assert_eq!(
        parts(strike),
        [("Damage.Physical", 142.0, 100.0), ("Damage.Magic", 100.0, 80.0), ("Damage.True", 30.0, 30.0)]
    );
    assert_eq!(strike.tags(), ["Damage.Physical", "Damage.Magic", "Damage.True"]);
    assert_eq!(parts(thorns), []);
    assert_survives(&world);
}

#[test]
fn parts_share_one_roll_of_each_chance() {
    let (mut world, hero, orc) = duel(
        r#"[combat]
        vital = "Health"
        calculation = [
            { chance = "50%", amount = "2 * hit.amount", when.hit = "Damage.Physical" },
            { chance = "25%", amount = "3 * hit.amount", tags = "Card" },
            { amount = "hit.amount * random(1, 1.1)" },
        ]"#,
    );
    let mut counts = [[0_u32; 2]; 2];
    for _ in 0..2000 {
        let hit = Hit::parts(&[("Damage.Physical", 0.01), ("Damage.Magic", 0.01)]).by(hero);
        let report = world.hit(orc, hit).unwrap();
        let [physical, magic] = [0, 1].map(|place| report.parts()[place].amount);
        let is_doubled = (physical / magic - 2.0).abs() < 1e-9;
        assert!(is_doubled || physical == magic, "{physical} and {magic}");
        assert_eq!(magic >= 0.03, report.has_tag("Card"));
        counts[usize::from(is_doubled)][usize::from(report.has_tag("Card"))] += 1;
    }
    // The two chances are independent.
    for [plain, tripled] in counts {
        assert!(plain.abs_diff(750) < 80 && tripled.abs_diff(250) < 55, "{counts:?}");
    }
}

#[test]
fn shields_and_immunities_meet_each_part() {
    let (mut world, hero, orc) = duel(
        r#"[combat]
        vital = "Health"
        shields = "Mana"

        [effects]
        ward = { duration = "forever", shield = { amount = 500, absorbs = "Damage.Magic" } }
        barrier = { duration = "forever", shield = 50 }
        fireproof = { duration = "forever", immune_to = "Damage.Fire" }
        flammable = { duration = "forever", reactions = { on = "hit_taken", when.hit = "Damage.Fire", then.damage = 1 } }"#,
    );
    let [ward, ..] = ["ward", "barrier", "fireproof", "flammable"].map(|name| give(&mut world, orc, name));
    let mixed =
        [("Damage.Physical", 40.0), ("Damage.Magic", 30.0), ("Damage.Fire", 99.0), ("Damage.True", 60.0)];
    let report = world.hit(orc, Hit::parts(&mixed).by(hero)).unwrap();
    assert_eq!((report.outcome, report.mitigated, report.absorbed), (HitOutcome::Landed, 99.0, 130.0));
    assert_eq!((world.effect(ward).unwrap().shield(), value(&world, orc, Stat::Mana)), (Some(470.0), 50.0));
    assert_eq!(effects_on(&world, orc), ["ward", "fireproof", "flammable"]);
    assert_eq!(wounds(&world, hero), 0.0);

    let report = world.hit(orc, Hit::parts(&mixed).by(hero)).unwrap();
    assert_eq!((report.absorbed, report.dealt, value(&world, orc, Stat::Mana)), (80.0, 50.0, 0.0));
    let report = world.hit(orc, Hit::parts(&[("Damage.Fire", 5.0)])).unwrap();
    assert_eq!((report.outcome, parts(&report)), (HitOutcome::Immune, vec![("Damage.Fire", 5.0, 0.0)]));
}

#[test]
fn a_part_reads_the_conditional_modifiers_of_its_own_tag_and_counts_each_stack() {
    let (mut world, hero, orc) = duel(
        r#"[effects.brawn]
        duration = "forever"
        modifiers = { attribute = "Attack", amount = 50, when.hit = "Damage.Physical" }

        [effects.rot]
        duration = 1
        period = 1
        stacking = 2
        on_tick.damage.parts = { "Damage.Physical" = "source.Attack", "Damage.Magic" = "source.Attack" }
        on_tick.damage.then.heal = { amount = "0.1 * hit.dealt", to = "source" }"#,
    );
    give(&mut world, hero, "brawn");
    world.hit(hero, Hit::damage(500.0)).unwrap();
    (0..2).for_each(|_| _ = world.apply(orc, "rot", hero).unwrap());
    wait(&mut world, 1.0);
    assert_eq!((wounds(&world, orc), wounds(&world, hero)), (2.0 * 250.0, 500.0 - 50.0));
}

#[test]
fn bad_parts_are_refused_with_the_cause() {
    let says = |damage: &str, words: &str| {
        let message = refusal(&format!("effects.x.on_apply.damage = {damage}"));
        assert!(message.contains(words), "{message}");
    };
    says(r#"{ parts = { "Damage.Fir" = 1 } }"#, "did you mean `Damage.Fire`");
    says(r#"{ parts = { Damage.Fire = 1 } }"#, r#"in quotes: "Damage.Fire""#);
    says(r#"{ parts = { "Damage.Fire" = -1 } }"#, "0 or more");
    says(r#"{ amount = 3, parts = { "Damage.Fire" = 1 } }"#, "`amount` has no meaning beside `parts`");
    says("{ parts = {} }", "`amount` is missing");
    says(r#""hit.dealt""#, "there is no hit");
    says(&(0..17).fold("1".into(), |inner, _| format!("{{ amount = 1, then.damage = {inner} }}")), "limit");

    let (mut world, _, orc) = duel("");
    assert!(world.hit(orc, Hit::parts(&[("Damage.Fire", 1.0), ("Damage.Ice", 1.0)])).is_err());
    assert!(world.hit(orc, Hit::parts(&[("Damage.Fire", 1.0), ("Damage.True", f64::NAN)])).is_err());
    assert_eq!(wounds(&world, orc), 0.0);
}

#[test]
fn parts_are_stored_and_follow_a_renamed_tag() {
    let mut content =
        content(r#"effects.x.on_apply.damage.parts = { "Damage.Magic" = 1, "Damage.Fire" = 2 }"#);
    content.rename(NameKind::Tag, "Damage", "Harm").unwrap();
    let json = serde_json::to_string(&content).unwrap();
    assert!(json.contains(r#"{"parts":{"Harm.Magic":1.0,"Harm.Fire":2.0}"#), "{json}");
    assert_eq!(serde_json::from_str::<Content>(&json).unwrap(), content);
    game().build(content).unwrap();
}

#[test]
fn a_miss_applies_no_slow_and_raises_its_own_event() {
    let (mut world, hero, orc) = duel(EVASION);
    set(&mut world, orc, Stat::Evasion, 0.35);
    let (strike, mut misses) = (world.grant(hero, "strike").unwrap(), 0_u32);
    for _ in 0..1000 {
        let mut world = {
            world.random();
            world.clone()
        };
        world.cast(strike, orc).unwrap();
        let kinds: Vec<_> = world.drain_events().map(|event| event.kind).collect();
        let has_missed = kinds.iter().any(|kind| matches!(kind, EventKind::HitAvoided(_)));
        assert_ne!(has_missed, kinds.iter().any(|kind| matches!(kind, EventKind::Hit(_))));
        assert_eq!(
            (wounds(&world, orc), effects_on(&world, orc).len()),
            if has_missed { (0.0, 0) } else { (10.0, 1) }
        );
        misses += u32::from(has_missed);
    }
    assert!(misses.abs_diff(350) < 50, "{misses}");
}

#[test]
fn true_strike_spells_and_healing_are_never_evaded() {
    let (mut world, hero, orc) = duel(EVASION);
    set(&mut world, orc, Stat::Evasion, 1.0);
    assert_eq!(world.hit(orc, Hit::damage(7.0).by(hero)).unwrap().dealt, 7.0);
    assert_eq!(world.hit(orc, Hit::heal(7.0).tag("Attack").by(hero)).unwrap().dealt, 7.0);
    give(&mut world, hero, "true_strike");
    cast(&mut world, hero, "strike", orc);
    assert_eq!(wounds(&world, orc), 10.0);
}

#[test]
fn a_miss_sets_off_only_the_reactions_to_misses() {
    let (mut world, hero, orc) = duel(EVASION);
    set(&mut world, orc, Stat::Evasion, 1.0);
    let [barrier, ..] = ["barrier", "riposte", "thorns"].map(|name| give(&mut world, orc, name));
    give(&mut world, hero, "clumsy");
    lines(&mut world);
    let report = world.hit(orc, Hit::damage(10.0).tag("Attack").by(hero)).unwrap();
    assert_eq!((report.outcome, report.requested, report.mitigated), (HitOutcome::Avoided, 10.0, 10.0));
    assert_eq!((wounds(&world, hero), world.effect(barrier).unwrap().shield()), (5.0 + 1.0, Some(30.0)));
    assert_eq!(lines(&mut world)[0], "actor 1 avoids a hit [Attack] from actor 0");
}

#[test]
fn the_first_way_to_avoid_that_succeeds_tags_the_whole_hit() {
    let (mut world, hero, orc) = duel(
        r#"[combat]
        vital = "Health"
        avoid = [{ chance = "target.Evasion", tags = "Card" }, { when.hit = "Damage.Magic", tags = "Debuff" }]

        [effects.nimble]
        duration = "forever"
        modifiers = { attribute = "Evasion", amount = 1, when.hit = "Damage.Physical" }"#,
    );
    let strike = |world: &mut World<Stat>| {
        world.hit(orc, Hit::parts(&[("Damage.Physical", 1.0), ("Damage.Magic", 2.0)]).by(hero)).unwrap()
    };
    assert_eq!(strike(&mut world).tags(), ["Damage.Physical", "Damage.Magic", "Debuff"]);
    give(&mut world, orc, "nimble");
    assert_eq!(strike(&mut world).tags(), ["Damage.Physical", "Damage.Magic", "Card"]);
    assert_eq!(wounds(&world, orc), 0.0);
}

#[test]
fn bonuses_to_either_type_count_on_the_converted_half() {
    let (mut world, hero, orc) = duel(&format!(
        r#"{DEFENCES}
        [effects]
        fiery = {{ duration = 5, convert = {{ from = "Damage.Physical", to = "Damage.Fire", share = "50%" }} }}
        brawn = {{ duration = "forever", modifiers = {{ attribute = "Dealt", amount = 0.2, when.hit = "Damage.Physical" }} }}
        heat = {{ duration = "forever", modifiers = {{ attribute = "Dealt", amount = 0.3, when.hit = "Damage.Fire" }} }}
        tough = {{ duration = "forever", modifiers = {{ attribute = "Taken", amount = -0.5, when.hit = "Damage.Physical" }} }}"#
    ));
    give(&mut world, hero, "fiery");
    let halves = |physical, fire| [("Damage.Physical", 50.0, physical), ("Damage.Fire", 50.0, fire)];
    assert_eq!(parts(&physical(&mut world, hero, orc)), halves(50.0, 50.0));
    assert_eq!(parts(&physical(&mut world, orc, hero)), []);

    ["brawn", "heat"].into_iter().for_each(|name| _ = give(&mut world, hero, name));
    assert_eq!(parts(&physical(&mut world, hero, orc)), halves(60.0, 75.0));

    // The target's defences see only the new type.
    set(&mut world, orc, Stat::Armour, 100.0);
    give(&mut world, orc, "tough");
    assert_eq!(parts(&physical(&mut world, hero, orc)), halves(15.0, 75.0));
    wait(&mut world, 5.0);
    assert_eq!(physical(&mut world, hero, orc).dealt, 30.0);
}

#[test]
fn conversions_share_out_at_most_the_whole_and_never_chain() {
    let (mut world, hero, orc) = duel(
        r#"[combat]
        vital = "Health"
        outgoing = { attribute = "Strength", scaling = "bonus", when.hit = "Damage.Physical" }
        convert = [
            { from = "Damage.Physical", to = "Damage.Magic", share = "source.Haste" },
            { from = "Damage.Fire", to = "Damage.Physical" },
        ]

        [effects]
        fiery = { duration = 5, stacking = 3, convert = { from = "Damage.Physical", to = "Damage.Fire", share = 0.5 } }
        keen = { duration = 5, convert = { from = "Damage", to = "Damage.True", share = "10%", extra = true } }"#,
    );
    assert_eq!(parts(&physical(&mut world, hero, orc)), []);
    set(&mut world, hero, Stat::Haste, 0.5);
    set(&mut world, hero, Stat::Strength, 1.0);
    (0..3).for_each(|_| _ = give(&mut world, hero, "fiery"));
    let report = physical(&mut world, hero, orc);
    assert_eq!(parts(&report), [("Damage.Magic", 25.0, 50.0), ("Damage.Fire", 75.0, 150.0)]);
    assert!(!report.has_tag("Damage.Physical"));

    give(&mut world, orc, "keen");
    let report =
        world.hit(hero, Hit::parts(&[("Damage.Physical", 100.0), ("Damage.Fire", 50.0)]).by(orc)).unwrap();
    assert_eq!(parts(&report), [("Damage.Physical", 150.0, 150.0), ("Damage.True", 15.0, 15.0)]);
    assert_eq!((report.requested, report.dealt), (150.0, 165.0));
}

#[test]
fn a_conversion_that_changes_nothing_is_warned_of() {
    let rules = rules(r#"effects.x = { duration = 1, convert = { from = "Damage.Fire", to = "Damage" } }"#);
    assert!(rules.warnings()[0].message().contains("nothing is converted"));
}

const CHART: &str = r#"
tags = ["Type.Grass", "Type.Steel", "Type.Water"]

[tables.types.rows]
"Damage.Fire".against = { "Type.Grass" = 2, "Type.Steel" = 2, "Type.Water" = "50%" }
"Damage.Physical".against = { Type = 0.25 }
"#;

#[test]
fn a_type_chart_multiplies_for_each_type_of_the_target() {
    let (mut world, [hero, fern, lotus]) = fight(
        &format!(
            r#"{CHART}
            [combat]
            vital = "Health"
            calculation = ["hit.amount * table.types(hit, target)", {{ when.hit.test = "table.types( hit , target ) > 1", tags = "Card" }}]

            [effects]
            fern = {{ duration = "forever", grants = ["Type.Grass", "Type.Steel"] }}
            lotus = {{ duration = "forever", grants = ["Type.Grass", "Type.Water"] }}
            spark = {{ tags = "Damage.Fire", on_apply.damage = "1 + hit.has(Damage) + 10 * hit.has(Damage.Magic)" }}"#
        ),
        [0, 1, 1],
    );
    give(&mut world, fern, "fern");
    give(&mut world, lotus, "lotus");
    for (target, dealt, is_super_effective) in [(fern, 40.0, true), (lotus, 10.0, false), (hero, 10.0, false)]
    {
        let report = world.hit(target, Hit::damage(10.0).tag("Damage.Fire")).unwrap();
        assert_eq!((report.dealt, report.has_tag("Card")), (dealt, is_super_effective));
    }
    let mixed = Hit::parts(&[("Damage.Fire", 10.0), ("Damage.Physical", 8.0), ("Damage.Magic", 1.0)]);
    assert_eq!(world.hit(fern, mixed).unwrap().dealt, 40.0 + 2.0 + 1.0);
    world.apply(hero, "spark", ()).unwrap();
    assert_eq!(wounds(&world, hero), 10.0 + 2.0);
}

#[test]
fn a_type_chart_follows_a_renamed_tag_and_its_mistakes_are_named() {
    let mut content =
        content(&format!("{CHART}[effects.x]\non_apply.damage = 'table.types(source, target)'"));
    content.rename(NameKind::Tag, "Type", "Kind").unwrap();
    assert_eq!(content.uses(NameKind::Tag, "Kind").len(), 4);
    game().build(content).unwrap();

    for (mistake, words) in [
        ("[effects.x]\non_apply.damage = 'table.types(level)'", "as in `table.types(hit, target)`"),
        ("[effects.x]\nduration = 'table.types(hit, target)'", "only while it is worked out"),
        ("Card.against = { 'Type.Gras' = 2 }", "did you mean `Type.Grass`"),
        ("Card.against = { Type = 'level' }", "only plain numbers"),
        ("[tables.types]\nvalues = [1]", "no meaning beside `rows`"),
    ] {
        let message = refusal(&format!("{CHART}{mistake}"));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn whole_damage_is_rounded_after_the_targets_scales() {
    let (mut world, hero, orc) = duel(
        r#"[combat]
        vital = "Health"
        incoming = "Taken"
        finally = "floor(hit.amount)""#,
    );
    set(&mut world, orc, Stat::Taken, 1.5);
    assert_eq!(world.hit(orc, Hit::damage(7.0).by(hero)).unwrap().dealt, 10.0);
    let hit = Hit::parts(&[("Damage.Fire", 7.0), ("Damage.Magic", 3.0)]);
    assert_eq!(world.hit(orc, hit).unwrap().dealt, 10.0 + 4.0);
}

#[test]
fn then_reads_its_own_hit_and_runs_only_if_that_landed() {
    let (mut world, hero, orc) = duel(
        r#"effects.proof = { duration = 1, immune_to = "Damage" }
        effects.ward = { duration = 9, shield = "hit.overkill" }

        [abilities.drain]
        delivery = "target"
        on_hit.damage.amount = 600
        on_hit.damage.tags = "Damage.Magic"
        on_hit.damage.then.heal = { amount = "0.1 * hit.dealt", to = "source", then.apply = { effect = "ward", to = "source" } }"#,
    );
    world.hit(hero, Hit::damage(70.0)).unwrap();
    give(&mut world, orc, "proof");
    cast(&mut world, hero, "drain", orc);
    assert_eq!((wounds(&world, hero), effects_on(&world, hero).len()), (70.0, 0));

    wait(&mut world, 1.0);
    cast(&mut world, hero, "drain", orc);
    assert_eq!(wounds(&world, hero), 10.0);
    // The fatal hit finds only 400 left.
    cast(&mut world, hero, "drain", orc);
    let shields: Vec<_> = world.actor(hero).unwrap().effects().filter_map(|effect| effect.shield()).collect();
    assert_eq!((wounds(&world, hero), shields.last()), (0.0, Some(&30.0)));
    assert_survives(&world);
}

#[test]
fn an_effect_that_applies_itself_through_then_meets_the_limit() {
    let (mut world, _, orc) = duel(r#"effects.echo.on_apply.damage = { amount = 1, then.apply = "echo" }"#);
    world.apply(orc, "echo", ()).unwrap();
    assert!(lines(&mut world).iter().any(|line| line.contains("without end")));
    assert!(wounds(&world, orc) <= 32.0);
}

#[test]
fn a_hit_names_its_ability_and_its_effect() {
    let (mut world, hero, orc) = duel(
        r#"[effects]
        burn = { duration = 1, period = 1, on_tick.damage = 4 }
        thorns = { duration = 1, reactions = { on = "hit_taken", when.hit = "Attack", then.damage = 5 } }
        honed = { duration = 1, boosts = { abilities.names = "ignite", on_hit.damage = 3 } }

        [abilities]
        ignite = { delivery = "target", on_hit = [{ damage = { amount = 1, tags = "Attack" } }, { apply = "burn" }, { launch = "spark" }] }
        spark = { delivery = "target", on_hit.damage = 2 }"#,
    );
    give(&mut world, hero, "honed");
    give(&mut world, orc, "thorns");
    cast(&mut world, hero, "ignite", orc);
    wait(&mut world, 1.0);
    world.hit(orc, Hit::damage(6.0)).unwrap();
    let hits = hits(&mut world);
    let names: Vec<_> = hits
        .iter()
        .map(|hit| {
            (hit.dealt, hit.ability().map(|name| name.as_str()), hit.effect().map(|name| name.as_str()))
        })
        .collect();
    let expected = [
        (1.0, Some("ignite"), None),
        (2.0, Some("spark"), None),
        (3.0, Some("ignite"), Some("honed")),
        (5.0, None, Some("thorns")),
        (4.0, Some("ignite"), Some("burn")),
        (6.0, None, None),
    ];
    assert_eq!(names, expected);
}

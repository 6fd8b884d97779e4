//! Binding content to a game, and swapping it in a running world.

use attr_core::{
    content::ProblemKind,
    prelude::*,
    world::{Loss, Topic},
};

use crate::harness::{Stat::*, content, duel, effects_on, game, give, lines, secs};

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Shot {
    critical: bool,
}

#[test]
fn rules_report_every_name_that_the_game_lacks_at_once() {
    let toml = "[effects.it]
        duration = 1
        modifiers = [{ attribute = 'Sped', amount = 1 },
            { attribute = 'Health', amount = 1 }]
        on_apply.damage = 'source.Atack'
        on_expire.damage = 'context.critcal'
        on_end.damage = { amount = 1, pool = 'Speed' }
        behaviour = 'gaurd'";
    struct Guard;
    impl Behaviour<crate::harness::Stat, Shot> for Guard {}
    let error = game::<Shot>().behaviour("guard", Guard).build(content(toml)).unwrap_err();
    let expected = [
        (3, "did you mean `Speed`?"),
        (4, "`Health` is a pool, which takes no modifiers"),
        (5, "did you mean `Attack`?"),
        (6, "did you mean `critical`?"),
        (7, "`Speed` is not a pool"),
        (8, "did you mean `guard`?"),
    ];
    assert_eq!(error.problems().len(), expected.len(), "{error}");
    for (problem, (line, text)) in error.problems().iter().zip(expected) {
        assert_eq!((problem.file(), problem.line()), (Some("test.toml"), Some(line)));
        assert!(problem.message().contains(text), "{problem}");
    }
}

#[test]
fn rules_refuse_what_could_never_work() {
    for (toml, kind) in [
        ("effects.it = { duration = 1, period = 0 }", ProblemKind::OutOfRange),
        ("effects.it = { duration = 1, ticks = 0 }", ProblemKind::OutOfRange),
        ("effects.it = { duration = 1, stacking = 0 }", ProblemKind::OutOfRange),
        ("effects.a.on_apply.apply = 'b'\neffects.b.on_apply.apply = 'a'", ProblemKind::Cycle),
        (
            "effects.it.on_apply.change = { attribute = 'Attack', amount = 0.1, of = 'max' }",
            ProblemKind::WrongAttribute,
        ),
        ("regeneration = { pool = 'Speed', rate = 'Regen' }", ProblemKind::WrongAttribute),
        (
            "effects.it = { duration = 1, shield = 'given.power' }\nabilities.aura = { input = 'passive', effects = 'it' }",
            ProblemKind::Missing,
        ),
    ] {
        let error = game::<()>().build(content(toml)).expect_err(toml);
        assert_eq!(
            error.problems().iter().map(|problem| problem.kind()).collect::<Vec<_>>(),
            [kind],
            "{error}"
        );
    }
}

#[test]
fn live_effects_keep_their_time_stacks_and_inputs_and_recompute_their_amounts() {
    let hex = |duration, share| {
        format!(
            "effects.hex = {{ duration = {duration}, stacking = 5, \
            modifiers = {{ attribute = 'Armour', amount = '{share} * source.Attack + given.more + level' }} }}"
        )
    };
    let (mut world, hero, foe) = duel(&hex(10, 1));
    let cause = Cause::by(foe).level(2).given("more", 3.0);
    let id = [(); 2].map(|()| world.apply(hero, "hex", &cause).unwrap().id().unwrap())[0];
    world.advance(secs(4.0));
    world.attributes_mut(foe).unwrap().set_base(Attack, 99.0).unwrap();
    assert_eq!(world.reload(content(&format!("effects.earlier = {{}}\n{}", hex(1, 2)))), Ok(vec![]));
    let hex = world.effect(id).unwrap();
    assert_eq!((hex.name(), hex.stacks(), hex.time_left()), ("hex", 2, Some(secs(6.0).into())));
    assert_eq!(world.get(hero, Armour), Ok(50.0));
    world.advance(secs(6.0));
    assert_eq!(world.get(hero, Armour), Ok(0.0));
}

#[test]
fn what_is_no_longer_defined_ends_and_is_reported() {
    let (mut world, hero, _) = duel(
        "tags = 'Marked'
        effects.gone = { duration = 9, grants = 'Harmful', modifiers = { attribute = 'Speed', amount = 5 } }
        effects.brief.duration = 9
        effects.needy.duration = 9",
    );
    ["gone", "brief", "needy"].into_iter().for_each(|name| _ = give(&mut world, hero, name));
    world.add_tag(hero, "Marked").unwrap();
    world.add_timed_modifier(hero, Modifier::add(Speed, 1.0), secs(1.0)).unwrap();
    let losses =
        world.reload(content("effects.brief = {}\neffects.needy = { duration = 9, shield = 'given.power' }"));
    let expected = vec![
        Loss::Tag(hero, "Marked".into()),
        Loss::Effect(hero, "gone".into()),
        Loss::Effect(hero, "brief".into()),
        Loss::Given(hero, "power".into()),
    ];
    assert_eq!(losses, Ok(expected));
    assert_eq!(effects_on(&world, hero), ["needy", "timed modifier"]);
    assert_eq!((world.get(hero, Speed), world.actor(hero).unwrap().tags().count()), (Ok(11.0), 0));
}

#[test]
fn a_failed_reload_keeps_the_old_content() {
    let (mut world, hero, _) = duel("effects.old.duration = 9");
    give(&mut world, hero, "old");
    let before = world.clone();
    let error = world.reload(content("effects.new = { duration = 1, grants = 'Nonsense' }"));
    assert!(matches!(error, Err(WorldError::Content(_))));
    assert_eq!(world, before);
    give(&mut world, hero, "old");
}

#[test]
fn live_effects_take_up_new_tags_periods_and_conditions() {
    let (mut world, hero, _) = duel("effects.it = { duration = 'forever', grants = 'Status.Stun' }");
    give(&mut world, hero, "it");
    world.listen_to(&[Topic::Tags]);
    lines(&mut world);
    let new = "effects.it = { duration = 3, grants = 'Status.Root', period = 1, on_tick.damage = 1 }";
    world.reload(content(new)).unwrap();
    assert_eq!(lines(&mut world), ["actor 0 loses the tag Status.Stun", "actor 0 gains the tag Status.Root"]);

    let mut suspended = world.clone();
    suspended.reload(content(&new.replace("period", "active_while = 'Dead', period"))).unwrap();
    assert_eq!(suspended.actor(hero).unwrap().has_tag("Status"), Ok(false));
    suspended.reload(content(new)).unwrap();
    for mut world in [world, suspended] {
        world.advance(secs(9.0));
        assert_eq!((world.get(hero, Health), effects_on(&world, hero).len()), (Ok(97.0), 0));
    }
}

#[test]
fn an_effect_that_a_reload_ends_leaves_no_modifier_behind() {
    let (mut world, hero, _) = duel(
        "effects.it = { duration = 'forever', modifiers = { attribute = 'Speed', amount = 5 } }
        abilities.aura = { input = 'passive', effects = 'it' }",
    );
    world.grant(hero, "aura").unwrap();
    world.reload(content("effects.it.duration = 'forever'\nabilities.aura.input = 'passive'")).unwrap();
    assert_eq!(world.get(hero, Speed), Ok(10.0));
}

#[test]
fn an_effect_that_no_longer_reads_its_source_live_keeps_its_capture() {
    let toml =
        "effects.it = { duration = 1, period = 1, source_values = 'live', on_tick.damage = 'source.Attack' }";
    let (mut world, hero, foe) = duel(toml);
    world.apply(hero, "it", foe).unwrap();
    world.reload(content(&toml.replace("live", "captured"))).unwrap();
    world.attributes_mut(foe).unwrap().set_base(Attack, 50.0).unwrap();
    world.despawn(foe).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Health), Ok(90.0));
}

#[test]
fn a_reload_settles_pools_once() {
    let toml = |a, b| {
        format!(
            "effects.a = {{ duration = 9, modifiers = {{ attribute = 'MaxHealth', amount = {a} }} }}
            effects.b = {{ duration = 9, modifiers = {{ attribute = 'MaxHealth', amount = {b} }} }}"
        )
    };
    let (mut world, hero, _) = duel(&toml(20, 0));
    ["a", "b"].into_iter().for_each(|name| _ = give(&mut world, hero, name));
    world.attributes_mut(hero).unwrap().refill(Health).unwrap();
    world.reload(content(&toml(0, 20))).unwrap();
    assert_eq!(world.get(hero, Health), Ok(120.0));
}

#[test]
fn regeneration_starts_and_stops_with_its_rule() {
    let (mut world, hero, _) = duel("");
    world.attributes_mut(hero).unwrap().set_base(Regen, -10.0).unwrap();
    for toml in ["regeneration = { pool = 'Mana', rate = 'Regen' }", ""] {
        world.reload(content(toml)).unwrap();
        world.advance(secs(2.0));
        assert_eq!(world.get(hero, Mana), Ok(80.0));
    }
}

#[test]
fn stacks_that_had_their_own_timers_can_come_to_expire_one_at_a_time() {
    let toml = "effects.it = { duration = 1, stacking = { limit = 3, expiry = 'own_timers' } }";
    let (mut world, hero, _) = duel(toml);
    let id = [(); 2].map(|()| give(&mut world, hero, "it"))[0];
    world.reload(content(&toml.replace("own_timers", "one"))).unwrap();
    world.advance(secs(1.0));
    let it = world.effect(id).unwrap();
    assert_eq!((it.stacks(), it.time_left()), (1, Some(secs(1.0).into())));
    world.advance(secs(1.0));
    assert!(world.effect(id).is_err());
}

#[test]
fn a_stat_that_a_reload_adds_reaches_launches_and_effects_that_are_live() {
    let edition = |stats: &str, amount: &str| {
        format!(
            "effects.burn = {{ duration = 2, period = 1, on_tick.damage = '{amount}' }}
            [abilities.bolt]
            stats = {{ {stats} }}
            delivery.projectiles = {{ speed = 1, range = 9, pierce = 1 }}
            on_hit = [{{ damage = '{amount}' }}, {{ apply = 'burn' }}]"
        )
    };
    let (mut world, mage, first) = duel(&edition("", "1"));
    let second = world.spawn(&crate::harness::FIGHTER, Team(1)).unwrap();
    let bolt = world.grant(mage, "bolt").unwrap();
    world.cast(bolt, ()).unwrap();
    let launch = world.launches().next().unwrap().id();
    world.report_hit(launch, first, ()).unwrap();

    world.reload(content(&edition("power = 7", "ability.power"))).unwrap();
    world.report_hit(launch, second, ()).unwrap();
    world.advance(secs(2.0));
    assert_eq!(world.get(first, Health), Ok(100.0 - 1.0 - 2.0 * 7.0));
    assert_eq!(world.get(second, Health), Ok(100.0 - 3.0 * 7.0));
}

//! Durations, ticks, actions and conditions.

use attr_core::{
    content::{Action, Effect, EffectModifier},
    prelude::*,
    world::{Applied, Blocked, Topic},
};

use crate::harness::{
    Barrel, FIGHTER, Stat::*, content, duel, duel_under, effects_on, game, give, lines, secs,
};

#[test]
fn expired_haste_restores_speed() {
    let (mut world, hero, _) = duel("");
    world.add_timed_modifier(hero, Modifier::multi(Speed, 0.3), secs(2.0)).unwrap();
    world.advance(secs(1.999));
    assert_eq!(world.get(hero, Speed), Ok(13.0));
    world.advance(secs(0.001));
    assert_eq!(world.get(hero, Speed), Ok(10.0));
}

#[test]
fn poison_outlives_its_caster() {
    let (mut world, caster, victim) =
        duel("effects.poison = { duration = 6, period = 1, on_tick = { damage = 'source.Attack' } }");
    world.apply(victim, "poison", caster).unwrap();
    world.advance(secs(2.0));
    world.despawn(caster).unwrap();
    world.advance(secs(60.0));
    assert_eq!(world.get(victim, Health), Ok(40.0));
}

#[test]
fn damage_over_time_is_the_same_at_any_frame_rate() {
    for (step, steps) in [(1.0 / 30.0, 1800), (1.0 / 144.0, 8640), (60.0, 1)] {
        let (mut world, hero, _) = duel("effects.burn = { duration = 10.5, period = 1, on_tick.damage = 5 }");
        give(&mut world, hero, "burn");
        (0..steps).for_each(|_| _ = world.advance(secs(step)));
        assert_eq!(world.get(hero, Health), Ok(50.0));
    }
}

/// The nanoseconds at which an effect with these keys ticks.
fn tick_times(keys: &str) -> Vec<u128> {
    let (mut world, hero, _) = duel(&format!("effects.pulse = {{ {keys} }}"));
    world.listen_to(&[Topic::EffectsTicked]);
    give(&mut world, hero, "pulse");
    world.advance(secs(60.0));
    world.drain_events().map(|event| event.time.as_nanos()).collect()
}

#[test]
fn the_last_tick_falls_as_the_effect_ends() {
    assert_eq!(tick_times("duration = 12, period = 3"), [3, 6, 9, 12].map(|s| s * 1_000_000_000));
    assert_eq!(tick_times("duration = 0.3, period = 0.1"), [100_000_000, 200_000_000, 300_000_000]);
}

#[test]
fn a_first_tick_on_application_is_one_more() {
    assert_eq!(
        tick_times("duration = 2, period = 1, tick_on_apply = true"),
        [0, 1_000_000_000, 2_000_000_000]
    );
}

#[test]
fn a_number_of_ticks_is_spread_evenly() {
    assert_eq!(tick_times("duration = 1, ticks = 3"), [333_333_334, 666_666_667, 1_000_000_000]);
    assert_eq!(tick_times("duration = 1, ticks = 3, tick_on_apply = true"), [0, 500_000_000, 1_000_000_000]);
    assert_eq!(tick_times("duration = 1, ticks = 1, tick_on_apply = true"), [0]);
}

#[test]
fn a_tick_that_dispels_a_later_one_at_the_same_instant_stops_it() {
    let (mut world, hero, _) = duel(
        "effects.first = { duration = 1, period = 1, on_tick = [{ damage = 1 }, { dispel.effects.names = 'second' }] }
        effects.second = { duration = 1, period = 1, on_tick.damage = 10, modifiers = { attribute = 'Speed', amount = 5 } }
        effects.third = { duration = 1, period = 1, on_tick.damage = '10 + target.Speed' }",
    );
    ["first", "second", "third"].into_iter().for_each(|name| _ = give(&mut world, hero, name));
    world.advance(secs(1.0));
    assert_eq!((world.get(hero, Health), world.get(hero, Speed)), (Ok(79.0), Ok(10.0)));
}

#[test]
fn at_one_instant_ticks_come_before_expiries_and_each_in_the_order_of_starting() {
    let (mut world, a, b) = duel("effects.brief.duration = 2\neffects.pulse = { duration = 2, period = 2 }");
    world.listen_to(&[Topic::EffectsTicked, Topic::EffectsEnded]);
    for (actor, name) in [(a, "brief"), (b, "pulse"), (a, "pulse")] {
        give(&mut world, actor, name);
    }
    world.advance(secs(2.0));
    let expected = [
        "actor 1's pulse ticks",
        "actor 0's pulse ticks",
        "actor 0's brief ends: expired",
        "actor 1's pulse ends: expired",
        "actor 0's pulse ends: expired",
    ];
    assert_eq!(lines(&mut world), expected);
}

#[test]
fn an_effect_that_lasts_forever_stays_until_it_is_removed() {
    let blessing = Effect::forever()
        .modifiers([EffectModifier::new(Speed, Operator::Add, 5)])
        .on_end([Action::damage(1)]);
    let (mut world, hero, _) =
        duel_under(game::<()>().build(content("").effect("blessing", blessing)).unwrap());
    let id = give(&mut world, hero, "blessing");
    world.advance(secs(1e9));
    assert_eq!((world.get(hero, Speed), world.effect(id).unwrap().time_left()), (Ok(15.0), None));
    world.remove_effect(id).unwrap();
    assert_eq!((world.get(hero, Speed), world.get(hero, Health)), (Ok(10.0), Ok(99.0)));
    give(&mut world, hero, "blessing");
    assert_eq!(world.remove_effect(id), Err(WorldError::StaleEffect(id)));
}

#[test]
fn a_change_adds_multiplies_or_sets_by_an_amount_or_a_share() {
    for (attribute, keys, expected) in [
        (Mana, "amount = -15", 25.0),
        (Mana, "amount = 500", 100.0),
        (Mana, "amount = '10%', of = 'max'", 50.0),
        (Mana, "amount = -0.25, of = 'current'", 30.0),
        (Mana, "operation = 'multiply', amount = 1.5", 60.0),
        (Mana, "operation = 'set', amount = 0.75, of = 'max'", 75.0),
        (Attack, "amount = 2", 24.0),
        (Attack, "amount = -50", 0.0),
        (Attack, "amount = 0.5, of = 'base'", 30.0),
        (Attack, "amount = 0.5, of = 'current'", 40.0),
        (Attack, "operation = 'multiply', amount = 3", 60.0),
        (Attack, "operation = 'set', amount = 7", 14.0),
    ] {
        let (mut world, hero, _) =
            duel(&format!("effects.it.on_apply.change = {{ attribute = '{attribute}', {keys} }}"));
        world.attributes_mut(hero).unwrap().set_pool(Mana, 40.0).unwrap();
        world.attributes_mut(hero).unwrap().add_modifier(Modifier::multi(Attack, 1.0)).unwrap();
        give(&mut world, hero, "it");
        assert_eq!(world.get(hero, attribute), Ok(expected), "{keys}");
        assert!(effects_on(&world, hero).is_empty());
    }
}

#[test]
fn a_change_does_not_fill_the_vital_pool_of_the_dead() {
    let (mut world, hero, _) =
        duel("effects.it.on_apply = [{ damage = 500 }, { change = { attribute = 'Health', amount = 5 } }]");
    give(&mut world, hero, "it");
    assert_eq!((world.actor(hero).unwrap().is_dead(), world.get(hero, Health)), (true, Ok(0.0)));
}

#[test]
fn attributes_that_the_target_lacks_are_skipped() {
    let (mut world, ..) = duel(
        "[effects.frost]
        duration = 1
        modifiers = { attribute = 'Speed', amount = -5 }
        on_apply = [{ change = { attribute = 'Mana', amount = -5 } }, { damage = 5 }]",
    );
    let barrel = world.spawn(&Barrel { health: 50.0 }, Team(0)).unwrap();
    world.listen_to(&[]);
    lines(&mut world);
    give(&mut world, barrel, "frost");
    assert_eq!((world.get(barrel, Health), world.get(barrel, Speed)), (Ok(45.0), Ok(0.0)));
    assert_eq!(lines(&mut world), [""; 0]);
}

#[test]
fn effects_apply_others_at_each_moment() {
    let (mut world, hero, caster) = duel(
        "[effects]
        a = {}
        b = {}
        c = {}
        d = {}
        e = {}
        [effects.it]
        duration = 1
        period = 1
        stacking = 2
        on_apply.apply = 'a'
        on_full_stacks.apply = 'b'
        on_tick.apply = 'c'
        on_expire.apply = { effect = 'd', to = 'source' }
        on_end.apply = 'e'",
    );
    world.listen_to(&[Topic::EffectsApplied]);
    (0..3).for_each(|_| _ = world.apply(hero, "it", caster).unwrap());
    world.advance(secs(1.0));
    let applied = world.drain_events().filter_map(|event| match &event.kind {
        EventKind::Effect { name, .. } if name.as_str() != "it" => {
            assert_eq!(event.cause().unwrap().instigator, Some(caster));
            assert_eq!(event.actor, if name.as_str() == "d" { caster } else { hero });
            Some(name.to_string())
        }
        _ => None,
    });
    assert_eq!(applied.collect::<String>(), "aabacde");
}

#[test]
fn a_requirement_to_apply_reads_tags_and_attributes() {
    let (mut world, hero, _) = duel(
        "[effects.execute.requires]
        all = 'Status'
        any = ['Status.Stun', 'Status.Root']
        none = 'Invincible'
        test = 'target.Health < 30% * target.MaxHealth'",
    );
    for (health, tags, applies) in [
        (29.0, &["Status.Root"][..], true),
        (30.0, &["Status.Root"], false),
        (29.0, &["Status.Burning"], false),
        (29.0, &["Status.Stun", "Invincible"], false),
    ] {
        world.attributes_mut(hero).unwrap().set_pool(Health, health).unwrap();
        let mut world = world.clone();
        tags.iter().for_each(|tag| world.add_tag(hero, tag).unwrap());
        let applied = world.apply(hero, "execute", ()).unwrap();
        assert_eq!(applied != Applied::Blocked(Blocked::Requirement), applies, "{health} {tags:?}");
    }
}

#[test]
fn a_suspended_effect_holds_nothing_and_skips_ticks_while_its_time_runs() {
    let (mut world, hero, _) = duel(
        "[effects.dance]
        duration = 5
        period = 1
        active_while.none = 'Status.Stun'
        modifiers = { attribute = 'Speed', amount = 5 }
        grants = 'Status.Burning'
        on_tick.damage = 1",
    );
    let held =
        |world: &World<_>| (world.get(hero, Speed), world.actor(hero).unwrap().has_tag("Status.Burning"));
    let dance = give(&mut world, hero, "dance");
    world.advance(secs(1.5));
    world.add_tag(hero, "Status.Stun").unwrap();
    assert_eq!(held(&world), (Ok(10.0), Ok(false)));
    assert!(world.effect(dance).unwrap().is_suspended());
    world.advance(secs(2.0));
    world.remove_tag(hero, "Status.Stun").unwrap();
    assert_eq!(held(&world), (Ok(15.0), Ok(true)));
    world.advance(secs(1.5));
    assert_eq!((held(&world), world.get(hero, Health)), ((Ok(10.0), Ok(false)), Ok(97.0)));
}

#[test]
fn conditions_follow_attributes() {
    let (mut world, hero, _) = duel(
        "[effects.frenzy]
        duration = 'forever'
        active_while.test = 'target.Health < 50'
        removed_when.test = 'target.Health < 10'
        modifiers = { attribute = 'Attack', operator = 'multi', amount = 1 }",
    );
    give(&mut world, hero, "frenzy");
    for (health, attack) in
        [(50.0, 10.0), (49.0, 20.0), (80.0, 10.0), (10.0, 20.0), (9.0, 10.0), (20.0, 10.0)]
    {
        world.attributes_mut(hero).unwrap().set_pool(Health, health).unwrap();
        assert_eq!(world.get(hero, Attack), Ok(attack), "at {health}");
    }
}

#[test]
fn an_effect_that_replaces_another_settles_pools_once() {
    let toml = "[effects]
        big = { duration = 1, modifiers = { attribute = 'MaxHealth', amount = 20 } }
        fading = { duration = 1, modifiers = { attribute = 'MaxHealth', amount = 20 }, on_end.apply = 'small' }
        small = { duration = 9, modifiers = { attribute = 'MaxHealth', amount = 5 } }
        swap.on_apply = [{ dispel.effects.names = 'big' }, { apply = 'small' }]";
    for way in ["replace", "swap", "fading"] {
        let (mut world, hero, _) = duel(toml);
        let old = give(&mut world, hero, if way == "fading" { way } else { "big" });
        world.attributes_mut(hero).unwrap().set_pool(Health, 110.0).unwrap();
        world.listen_to(&[Topic::Attributes]);
        lines(&mut world);
        match way {
            "replace" => _ = world.replace_effect(old, "small", ()).unwrap(),
            "swap" => _ = give(&mut world, hero, way),
            _ => _ = world.advance(secs(1.0)),
        }
        let expected = ["actor 0's MaxHealth goes from 120 to 105", "actor 0's Health goes from 110 to 105"];
        assert_eq!(lines(&mut world), expected, "{way}");
    }
}

#[test]
fn a_timed_modifier_ends_with_its_source() {
    let (mut world, hero, _) = duel("");
    let boots = Source::new(7);
    let id =
        world.add_timed_modifier(hero, Modifier::multi(Speed, 0.3).with_source(boots), secs(2.0)).unwrap();
    assert_eq!(world.effect(id).unwrap().cause().item, Some(boots));
    assert_eq!(world.attributes_mut(hero).unwrap().remove_source(boots), 1);
    assert!(world.effect(id).is_err());
}

#[test]
fn a_timed_copy_of_an_effects_modifier_is_its_own() {
    let (mut world, hero, _) =
        duel("effects.haste = { duration = 1, modifiers = { attribute = 'Speed', amount = 5 } }");
    give(&mut world, hero, "haste");
    let (_, modifier) = world.actor(hero).unwrap().modifiers().next().unwrap();
    world.add_timed_modifier(hero, modifier, secs(2.0)).unwrap();
    world.advance(secs(1.0));
    assert_eq!(world.get(hero, Speed), Ok(15.0));
}

#[test]
fn a_bad_timed_modifier_is_refused() {
    let (mut world, hero, _) = duel("");
    let before = world.clone();
    let zero = world.add_timed_modifier(hero, Modifier::add(Speed, 1.0), secs(0.0));
    assert_eq!(zero, Err(WorldError::NotPositive("duration")));
    for modifier in [Modifier::add(Speed, f32::NAN), Modifier::add(Health, 1.0)] {
        assert!(matches!(world.add_timed_modifier(hero, modifier, secs(1.0)), Err(WorldError::Attribute(_))));
    }
    assert_eq!((world == before, lines(&mut world)), (true, vec![]));
}

#[test]
fn explain_names_the_effect_and_the_actor() {
    let (mut world, hero, witch) = duel(
        "effects.hex = { duration = 9, stacking = 3, modifiers = { attribute = 'Speed', amount = -1 } }",
    );
    world.set_name(witch, "Witch").unwrap();
    (0..2).for_each(|_| _ = world.apply(hero, "hex", witch).unwrap());
    world.add_timed_modifier(hero, Modifier::multi(Speed, 0.5), secs(1.0)).unwrap();
    let text = world.actor(hero).unwrap().explain(Speed).to_string();
    assert!(text.contains("hex ×2 by Witch") && text.contains("timed modifier"), "{text}");
    world.despawn(witch).unwrap();
    assert!(world.actor(hero).unwrap().explain(Speed).to_string().contains("hex ×2 by actor 1"));
}

#[test]
fn an_ability_that_an_effect_gives_goes_only_with_the_effect() {
    let (mut world, hero, _) =
        duel("effects.wolf = { duration = 1, abilities = 'howl' }\nabilities.howl = {}");
    let wolf = give(&mut world, hero, "wolf");
    let howl = world.actor(hero).unwrap().ability("howl").unwrap().id();
    assert_eq!(world.revoke(howl), Err(WorldError::GrantedBy(wolf)));
    world.advance(secs(1.0));
    assert_eq!(world.revoke(howl), Err(WorldError::StaleAbility(howl)));
}

#[test]
fn a_period_that_divides_the_duration_keeps_its_last_tick() {
    for (duration, period) in [(10, 2), (12, 3), (2, 1), (18, 3), (7, 1)] {
        for haste in (0..=200).filter(|haste| duration * (100 + haste) % (100 * period) == 0) {
            let period_text = format!("'{period} / (1 + {haste}%)'");
            let (mut world, hero, foe) = duel(&format!(
                "effects.it = {{ duration = {duration}, period = {period_text}, on_tick.damage = 1 }}
                abilities.it = {{ duration = {duration}, period = {period_text}, on_tick.damage = 1 }}"
            ));
            give(&mut world, hero, "it");
            let channel = world.grant(foe, "it").unwrap();
            world.cast(channel, ()).unwrap();
            world.advance(secs(60.0));
            let left = Ok((100 - duration * (100 + haste) / (100 * period)) as f32);
            assert_eq!(
                [hero, foe].map(|actor| world.get(actor, Health)),
                [left.clone(), left],
                "{period_text}"
            );
        }
    }
}

#[test]
fn the_next_deadline_is_the_first_tick_or_expiry() {
    let toml =
        "effects.slow = { duration = 3 }\neffects.burn = { duration = 4, period = 2, on_tick.damage = 1 }";
    let mut world: World<_> = World::new(game().build(content(toml)).unwrap(), 0);
    let actor = world.spawn(&FIGHTER, Team(0)).unwrap();
    assert_eq!(world.next_deadline(), None);
    world.apply(actor, "slow", ()).unwrap();
    world.apply(actor, "burn", ()).unwrap();
    let mut stops = Vec::new();
    while world.actor(actor).unwrap().effects().count() > 0 {
        let deadline = world.next_deadline().unwrap();
        world.advance(deadline - world.time());
        stops.push(deadline.as_secs_f64());
    }
    assert_eq!(stops, [2.0, 3.0, 4.0]);
}

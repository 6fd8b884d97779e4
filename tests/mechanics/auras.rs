//! Auras.

use attr_core::{prelude::*, world::Dispelling};

use crate::harness::*;

const BANNER: &str = r#"
    [effects.banner]
    duration = "forever"
    active_while.none = "Status.Silenced"
    aura = { effect = "inspired", radius = "6 + level", linger = 0.5 }

    [effects.inspired]
    duration = "forever"
    tags = "Card"
    grants = "Attack"
    modifiers = { attribute = "Attack", amount = [2, 5, 9] }

    [effects.deaf]
    duration = 1
    blocks = "Card"
"#;

fn raise(world: &mut World<Stat>, holder: ActorId, level: u32) -> EffectId {
    world.apply(holder, "banner", Cause::by(holder).level(level)).unwrap().id().unwrap()
}

#[track_caller]
fn bonus(world: &World<Stat>, actor: ActorId) -> f64 {
    assert_survives(world);
    value(world, actor, Stat::Attack) - 100.0
}

#[test]
fn the_stronger_of_two_auras_counts_and_lingers() {
    let (mut world, [a, b, x]) = fight(BANNER, [0; 3]);
    let (weak, strong) = (raise(&mut world, a, 1), raise(&mut world, b, 2));
    [weak, strong].into_iter().for_each(|aura| world.enter_aura(aura, x).unwrap());
    assert_eq!(bonus(&world, x), 5.0);
    lines(&mut world);
    wait(&mut world, 60.0);
    assert_eq!(lines(&mut world), [""; 0]);

    world.leave_aura(strong, x).unwrap();
    wait(&mut world, 0.499);
    assert_eq!(bonus(&world, x), 5.0);
    wait(&mut world, 0.001);
    assert_eq!(bonus(&world, x), 2.0);
    assert!(!world.drain_events().any(|event| matches!(event.kind, EventKind::TagLost(_))));
    world.set_in_range(weak, []).unwrap();
    wait(&mut world, 0.5);
    assert_eq!([a, b, x].map(|actor| bonus(&world, actor)), [2.0, 5.0, 0.0]);
}

#[test]
fn coming_back_in_time_keeps_the_same_instance() {
    let (mut world, [a, x]) = fight(BANNER, [0; 2]);
    let aura = raise(&mut world, a, 1);
    world.set_in_range(aura, [x, x]).unwrap();
    lines(&mut world);
    world.leave_aura(aura, x).unwrap();
    wait(&mut world, 0.4);
    world.enter_aura(aura, x).unwrap();
    wait(&mut world, 5.0);
    assert_eq!((bonus(&world, x), lines(&mut world).len()), (2.0, 0));
    let listed = world.auras().map(|it| (it.id(), it.aura_radius(), it.in_range().collect()));
    assert_eq!(listed.collect::<Vec<_>>(), [(aura, Some(7.0), vec![a, x])]);
}

#[test]
fn an_aura_follows_changes_to_either_side_with_no_new_report() {
    let (mut world, [a, x]) = fight(BANNER, [0, 1]);
    let aura = raise(&mut world, a, 1);
    world.enter_aura(aura, x).unwrap();
    let mut after = |change: &dyn Fn(&mut World<Stat>)| {
        change(&mut world);
        wait(&mut world, 0.5);
        bonus(&world, x)
    };
    assert_eq!(after(&|_| ()), 0.0);
    assert_eq!(after(&|world| world.set_hostile(Team(0), Team(1), false)), 2.0);
    assert_eq!(after(&|world| world.set_team(a, Team(2)).unwrap()), 0.0);
    assert_eq!(after(&|world| world.set_team(x, Team(2)).unwrap()), 2.0);
    assert_eq!(after(&|world| world.add_tag(a, "Status.Silenced").unwrap()), 0.0);
    assert_eq!(after(&|world| _ = world.remove_tag(a, "Status.Silenced").unwrap()), 2.0);
    assert_eq!(after(&|world| _ = world.dispel(x, Dispelling::all()).unwrap()), 2.0);
    assert_eq!(after(&|world| _ = world.hit(x, Hit::damage(1000.0)).unwrap()), 0.0);
    assert_eq!(after(&|world| world.revive(x, 1.0).unwrap()), 2.0);
    assert_eq!(after(&|world| world.despawn(a).unwrap()), 0.0);
    assert_eq!(world.auras().count(), 0);
}

#[test]
fn a_blocked_effect_arrives_once_it_can() {
    let (mut world, [a, x]) = fight(BANNER, [0; 2]);
    let aura = raise(&mut world, a, 1);
    give(&mut world, x, "deaf");
    world.enter_aura(aura, x).unwrap();
    assert_eq!(bonus(&world, x), 0.0);
    wait(&mut world, 1.0);
    assert_eq!(bonus(&world, x), 2.0);
}

#[test]
fn a_passive_aura_follows_its_level_and_stops_while_its_holder_is_dead() {
    let toml = format!("abilities.lead = {{ input = 'passive', effects = 'banner' }}\n{BANNER}");
    let (mut world, [a, x]) = fight(&toml.replace(", linger = 0.5", ""), [0; 2]);
    let lead = world.grant(a, "lead").unwrap();
    let aura = world.auras().next().unwrap().id();
    world.enter_aura(aura, x).unwrap();
    world.set_level(lead, 3).unwrap();
    assert_eq!([a, x].map(|actor| bonus(&world, actor)), [9.0; 2]);
    world.hit(a, Hit::damage(1000.0)).unwrap();
    assert_eq!([a, x].map(|actor| bonus(&world, actor)), [0.0; 2]);
    world.revive(a, 1.0).unwrap();
    assert_eq!([a, x].map(|actor| bonus(&world, actor)), [9.0; 2]);
}

#[test]
fn a_hostile_aura_ticks_for_its_holder_and_as_many_count_as_its_effect_stacks() {
    let (mut world, [a, b, c, x]) = fight(
        r#"
        effects.cloak = { duration = 9, aura = { effect = "burn", affects = "hostile", given.heat = "10 * level" } }
        [effects.burn]
        duration = 1
        period = 1
        stacking = { limit = 2, strength = "given.heat" }
        on_tick.damage = "given.heat"
        "#,
        [0, 0, 0, 1],
    );
    for (holder, level) in [(a, 1), (b, 3), (c, 2)] {
        let aura = world.apply(holder, "cloak", Cause::new().level(level)).unwrap().id().unwrap();
        world.set_in_range(aura, [a, b, c, x]).unwrap();
    }
    wait(&mut world, 3.0);
    assert_eq!([a, x].map(|actor| wounds(&world, actor)), [0.0, 150.0]);
    let sources = world.actor(x).unwrap().effects().map(|it| it.cause().instigator.unwrap());
    assert_eq!(sources.collect::<Vec<_>>(), [a, b, c]);
    wait(&mut world, 6.0);
    assert_eq!(effects_on(&world, x), [""; 0]);
}

#[test]
fn auras_with_live_modifiers_change_places() {
    let toml = BANNER.replace("amount = [2, 5, 9]", "amount = 'source.Strength', live = true");
    let (mut world, [a, b, x]) = fight(&toml, [0; 3]);
    for holder in [a, b] {
        let aura = raise(&mut world, holder, 1);
        world.enter_aura(aura, x).unwrap();
    }
    let bonuses = [(a, 3.0), (b, 7.0), (b, 1.0)].map(|(holder, strength)| {
        world.attributes_mut(holder).unwrap().set_base(Stat::Strength, strength).unwrap();
        bonus(&world, x)
    });
    assert_eq!(bonuses, [3.0, 7.0, 3.0]);
}

#[test]
fn a_spent_shield_comes_back_only_on_entering_again() {
    let (mut world, [a, x]) = fight(
        "effects.banner = { duration = 9, aura = 'ward' }\neffects.ward = { duration = 'forever', shield = 10 }",
        [0; 2],
    );
    let aura = raise(&mut world, a, 1);
    let dealt = [vec![x], vec![x], vec![], vec![x]].map(|in_range| {
        world.set_in_range(aura, in_range).unwrap();
        assert_survives(&world);
        world.hit(x, Hit::damage(10.0)).unwrap().dealt
    });
    assert_eq!(dealt, [0.0, 10.0, 10.0, 0.0]);
}

#[test]
fn a_restored_actor_brings_its_own_aura_and_no_others() {
    let (mut world, [a, x]) = fight(BANNER, [0; 2]);
    let aura = raise(&mut world, a, 2);
    world.enter_aura(aura, x).unwrap();
    let [a2, x2] = [a, x].map(|actor| world.restore_actor(world.save_actor(actor).unwrap()).unwrap().0);
    assert_eq!([a2, x2].map(|actor| bonus(&world, actor)), [5.0, 0.0]);
    world.enter_aura(aura.on(a2), x).unwrap();
    world.remove_effect(aura).unwrap();
    wait(&mut world, 1.0);
    assert_eq!([a, x, a2].map(|actor| bonus(&world, actor)), [0.0, 5.0, 5.0]);
}

#[test]
fn a_patch_reaches_those_in_range() {
    let (mut world, [a, x]) = fight(BANNER, [0; 2]);
    let aura = raise(&mut world, a, 1);
    world.enter_aura(aura, x).unwrap();
    let mut after = |toml: String| {
        let (restored, _) = World::restore(rules(&toml), world.save()).unwrap();
        world.reload(content(&toml)).unwrap();
        assert_eq!(effects_on(&restored, x), effects_on(&world, x));
        assert_survives(&world);
        effects_on(&world, x).join(" ")
    };
    assert_eq!(after(BANNER.replace("effect = \"inspired\"", "effect = \"deaf\"")), "deaf");
    assert_eq!(after(BANNER.replace("inspired", "cheered")), "cheered");
    assert_eq!(after(BANNER.replace("inspired", "cheered").replace("aura =", "# ")), "");
    assert_eq!(world.auras().count(), 0);
}

#[test]
fn mistakes_with_auras_are_refused() {
    let with = |keys| format!("effects.banner = {{ duration = 9, aura = 'it' }}\neffects.it = {{ {keys} }}");
    assert!(refusal(&with("")).contains("`it` is instant"));
    assert!(refusal(&with("duration = 1, aura = 'it'")).contains("`it` is an aura too"));

    let (mut world, [a, x, gone]) = fight(BANNER, [0; 3]);
    let (aura, plain) = (raise(&mut world, a, 1), give(&mut world, a, "deaf"));
    world.despawn(gone).unwrap();
    let before = world.clone();
    assert_eq!(world.enter_aura(plain, x), Err(WorldError::NotAura));
    assert_eq!(world.set_in_range(aura, [x, gone]), Err(WorldError::StaleActor(gone)));
    assert_eq!([a, gone].map(|actor| world.leave_aura(aura, actor)), [Ok(()), Ok(())]);
    assert!(world == before);
}

#[test]
fn an_effect_that_its_source_held_back_arrives_when_the_source_is_free() {
    for condition in
        ["source_requires.none = 'Status.Silenced'", "requires.test = 'not source.has(Status.Silenced)'"]
    {
        let (mut world, [singer, holder, x]) = fight(
            &format!(
                "effects.banner = {{ duration = 'forever', aura = 'inspired' }}
                 effects.hush = {{ duration = 2, grants = 'Status.Silenced' }}
                 [effects.inspired]
                 duration = 'forever'
                 modifiers = {{ attribute = 'Attack', amount = 5 }}
                 {condition}"
            ),
            [0; 3],
        );
        give(&mut world, singer, "hush");
        let banner = world.apply(holder, "banner", singer).unwrap().id().unwrap();
        world.enter_aura(banner, x).unwrap();
        wait(&mut world, 1.9);
        assert_eq!([bonus(&world, holder), bonus(&world, x)], [0.0; 2], "{condition}");
        wait(&mut world, 0.1);
        assert_eq!([bonus(&world, holder), bonus(&world, x)], [5.0; 2], "{condition}");
    }
}

#[test]
fn a_live_modifier_from_an_aura_follows_the_source_that_takes_the_aura_over() {
    let (mut world, [a, b, x]) = fight(
        "effects.banner = { duration = 5, stacking = 1, aura = 'inspired' }
         [effects.inspired]
         duration = 'forever'
         modifiers = { attribute = 'Attack', amount = '1 + 4 * source.has(Status.Burning)', live = true }",
        [0; 3],
    );
    world.add_tag(a, "Status.Burning").unwrap();
    world.apply(x, "banner", a).unwrap();
    assert_eq!(bonus(&world, x), 5.0);
    world.apply(x, "banner", b).unwrap();
    assert_eq!(bonus(&world, x), 1.0);
}

#[test]
fn a_passive_aura_that_boosts_what_it_reads_meets_the_limit() {
    let (mut world, hero, _) = duel(
        "abilities.hymn = { input = 'passive', stats.power = 1, effects = 'banner' }
         effects.banner = { duration = 'forever', aura = 'inspired' }
         effects.inspired = { duration = 'forever', boosts.modifiers = { stat = 'power', amount = 'ability.power' } }",
    );
    world.grant(hero, "hymn").unwrap();
    let runaway = EventKind::Fault(attr_core::world::Fault::Runaway);
    assert!(world.drain_events().any(|event| event.kind == runaway));
}

#[test]
fn a_tag_that_comes_and_goes_with_a_rival_leaves_nothing_suspended() {
    let (mut world, hero, _) = duel(
        "effects.banner = { duration = 'forever', aura = 'inspired' }
         effects.mute = { duration = 9, grants = 'Status.Silenced', aura = { effect = 'inspired', linger = 1 } }
         effects.flash.on_apply = [{ apply = 'mute' }, { dispel.effects.names = 'mute' }]
         [effects.inspired]
         duration = 'forever'
         active_while.none = 'Status.Silenced'
         modifiers = { attribute = 'Attack', amount = 5 }",
    );
    give(&mut world, hero, "banner");
    // The second time, the condition comes to what it came to before.
    for _ in 0..2 {
        world.apply(hero, "flash", ()).unwrap();
        assert_eq!(bonus(&world, hero), 5.0);
    }
}

#[test]
fn what_an_aura_gives_on_a_retry_is_judged_too() {
    let (mut world, hero, _) = duel(
        "effects.banner = { duration = 'forever', aura = 'mute' }
         effects.mute = { duration = 'forever', grants = 'Status.Silenced', source_requires.none = 'Status.Silenced' }",
    );
    world.add_tag(hero, "Status.Silenced").unwrap();
    give(&mut world, hero, "banner");
    world.remove_tag(hero, "Status.Silenced").unwrap();
    // It arrives, and its own tag ends it.
    assert_eq!(effects_on(&world, hero), ["banner"]);
    assert_survives(&world);
}

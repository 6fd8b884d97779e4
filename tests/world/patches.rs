//! Each key of a definition, changed under something live.

use attr_core::{
    content::{NameKind, Vocabulary},
    files::Loader,
    prelude::*,
    world::{CastStage, Loss},
};

use crate::harness::{Stat, Stat::*, content, duel, effects_on, give, lines, secs};

const BUFF: &str =
    "effects.buff = { duration = 'forever', modifiers = { attribute = 'Attack', amount = 5 } }\n";

/// Reloads, and checks that a load under the patch agrees and that a second reload changes nothing.
#[track_caller]
fn patch(world: &mut World<Stat>, toml: &str) -> (Vec<Loss>, Vec<String>) {
    _ = world.drain_events();
    let rules = world.rules().with_content(content(toml)).unwrap();
    let (mut loaded, _) = World::restore(rules, world.save()).unwrap();
    let (losses, events) = (world.reload(content(toml)).unwrap(), lines(world));
    assert_eq!((&loaded.clone(), lines(&mut loaded)), (&*world, events.clone()));
    assert_eq!(world.reload(content(toml)), Ok(vec![]));
    assert_eq!((lines(world), &*world), (vec![], &loaded));
    (losses, events)
}

/// A world in which the ability `it` has been pressed.
fn pressed(keys: &str) -> (World<Stat>, ActorId, AbilityId) {
    let (mut world, hero, _) = duel(&ability(keys));
    let it = world.grant(hero, "it").unwrap();
    world.press(it, ()).unwrap();
    (world, hero, it)
}

fn ability(keys: &str) -> String {
    format!("{BUFF}abilities.it = {{ {keys} }}")
}

fn stage(world: &World<Stat>, id: AbilityId) -> Option<CastStage> {
    world.ability(id).unwrap().stage()
}

#[test]
fn a_cast_keeps_only_the_effects_that_are_still_listed() {
    let (mut world, hero, _) = pressed("input = 'toggle', effects = ['buff', 'buff']");
    for (keys, attack) in [(", effects = 'buff'", 15.0), ("", 10.0), (", effects = 'buff'", 15.0)] {
        patch(&mut world, &ability(&format!("input = 'toggle'{keys}")));
        assert_eq!(world.get(hero, Attack), Ok(attack), "{keys}");
    }
}

#[test]
fn a_patch_does_not_bring_back_an_effect_that_a_cast_has_lost() {
    let (mut world, hero, _) = pressed("input = 'toggle', effects = 'buff'");
    world.remove_effect(world.actor(hero).unwrap().effect("buff").unwrap().id()).unwrap();
    patch(&mut world, &ability("input = 'toggle', effects = 'buff', cooldown = 1"));
    assert_eq!(world.get(hero, Attack), Ok(10.0));
}

#[test]
fn a_cast_with_no_end_starts_its_new_duration() {
    for before in ["input = 'toggle'", "input = 'hold'", "duration = 'forever'"] {
        for after in ["duration = 5", "input = 'toggle', duration = 5"] {
            let (mut world, _, it) = pressed(before);
            world.advance(secs(2.0));
            patch(&mut world, &ability(after));
            world.advance(secs(4.999));
            assert_eq!(stage(&world, it), Some(CastStage::Active));
            world.advance(secs(0.001));
            assert_eq!((stage(&world, it), world.press(it, ())), (None, Ok(())));
        }
    }
}

#[test]
fn a_cast_that_nothing_keeps_active_finishes() {
    let (mut world, hero, it) = pressed("input = 'toggle', effects = 'buff'");
    patch(&mut world, &ability("effects = 'buff'"));
    assert_eq!((stage(&world, it), world.get(hero, Attack)), (None, Ok(10.0)));

    let (mut world, _, it) = pressed("duration = 'forever', notifies = 3");
    patch(&mut world, &ability("notifies = 3"));
    assert_eq!(world.ability(it).unwrap().time_left(), Some(secs(3.0).into()));
}

#[test]
fn a_cast_follows_its_new_period() {
    let drain = "input = 'toggle', costs = { pool = 'Mana', amount = 1, each_tick = true }";
    let (mut world, hero, _) = pressed(drain);
    // The tick that is due keeps its time: 1 s after the second patch, and then four more.
    for (period, mana) in [(", period = 1", 97.0), (", period = 0.5", 92.0), ("", 92.0)] {
        patch(&mut world, &ability(&format!("{drain}{period}")));
        world.advance(secs(3.0));
        assert_eq!(world.get(hero, Mana), Ok(mana), "{period}");
    }
}

#[test]
fn ticks_that_the_game_started_outlast_a_patch_of_another_key() {
    let drain = "input = 'toggle', costs = { pool = 'Mana', amount = 1, each_tick = true }";
    let (mut world, hero, it) = pressed(drain);
    world.start_ticking(it, secs(1.0)).unwrap();
    patch(&mut world, &ability(&format!("{drain}, cooldown = 1")));
    world.advance(secs(3.0));
    assert_eq!(world.get(hero, Mana), Ok(97.0));
}

#[test]
fn a_running_cooldown_follows_its_ability_between_groups() {
    let others = "abilities.a.cooldown = { duration = 1, group = 'a' }\nabilities.b.cooldown = { duration = 1, group = 'b' }";
    let (mut world, _, it) = pressed("cooldown = 9");
    for group in [", group = 'a'", ", group = 'b'", ""] {
        patch(
            &mut world,
            &format!("{others}\n{}", ability(&format!("cooldown = {{ duration = 9{group} }}"))),
        );
        assert_eq!(world.cast(it, ()), Err(Refusal::OnCooldown(secs(9.0).into())), "{group}");
    }
    world.advance(secs(9.0));
    assert_eq!(world.cast(it, ()), Ok(()));
}

#[test]
fn a_passive_follows_its_new_stats_and_loses_a_boost_that_is_gone() {
    let game = |power, boost| {
        format!(
            "effects.aura = {{ duration = 'forever', modifiers = {{ attribute = 'Attack', amount = 'ability.power' }} }}
            effects.rune = {{ duration = 'forever'{boost} }}
            abilities.it = {{ input = 'passive', effects = 'aura', stats.power = {power} }}"
        )
    };
    let boost = ", boosts.modifiers = { stat = 'power', amount = 100 }";
    let (mut world, hero, _) = duel(&game(1, boost));
    world.grant(hero, "it").unwrap();
    give(&mut world, hero, "rune");
    for (power, boost, attack) in [(2, boost, 112.0), (2, "", 12.0)] {
        patch(&mut world, &game(power, boost));
        assert_eq!(world.get(hero, Attack), Ok(attack));
    }
}

#[test]
fn the_dead_lose_an_effect_that_no_longer_persists() {
    let (mut world, hero, _) = duel("effects.it = { duration = 'forever', persists = true }");
    give(&mut world, hero, "it");
    world.hit(hero, Hit::damage(100.0)).unwrap();
    patch(&mut world, "effects.it.duration = 'forever'");
    assert_eq!(effects_on(&world, hero), [""; 0]);
}

#[test]
fn an_effect_gives_as_many_abilities_as_it_lists() {
    let game =
        |list| format!("abilities.a = {{}}\neffects.it = {{ duration = 'forever', abilities = {list} }}");
    let (mut world, hero, _) = duel(&game("['a']"));
    give(&mut world, hero, "it");
    for (list, count) in [("['a', 'a']", 2), ("[]", 0)] {
        patch(&mut world, &game(list));
        assert_eq!(world.actor(hero).unwrap().abilities().len(), count);
    }
}

#[test]
fn a_shield_that_is_taken_off_and_put_back_is_whole() {
    let game = |shield| format!("effects.it = {{ duration = 'forever'{shield} }}");
    let (mut world, hero, _) = duel(&game(", shield = 40"));
    let it = give(&mut world, hero, "it");
    world.hit(hero, Hit::damage(30.0)).unwrap();
    patch(&mut world, &game(""));
    patch(&mut world, &game(", shield = 40"));
    assert_eq!(world.effect(it).unwrap().shield(), Some(40.0));
}

#[test]
fn a_load_announces_the_tags_that_a_patch_changes() {
    let (mut world, hero, _) = duel("effects.it = { duration = 9, grants = 'Status.Root' }");
    give(&mut world, hero, "it");
    let (_, events) = patch(&mut world, "effects.it = { duration = 9, grants = 'Status.Burning' }");
    assert_eq!(events, ["actor 0 loses the tag Status.Root", "actor 0 gains the tag Status.Burning"]);
}

#[test]
fn renamed_tags_stats_and_groups_follow_their_aliases() {
    let (mut world, hero, foe) = duel(
        "tags = ['Blessed', 'Mark.Red']
        [abilities.it]
        stats.damage = 1
        cooldown = { duration = 9, group = 'spell' }
        delivery.projectiles = { speed = 1, range = 9 }
        on_hit.damage = 'ability.damage'",
    );
    let it = world.grant(hero, "it").unwrap();
    ["Blessed", "Mark.Red"].into_iter().for_each(|tag| world.add_tag(hero, tag).unwrap());
    world.set_stat(it, "damage", 20.0).unwrap();
    world.cast(it, ()).unwrap();
    world.add_stat_modifier(it, Modifier::add("damage", 3.0)).unwrap();

    let (losses, _) = patch(
        &mut world,
        "tags = ['Holy', 'Sign.Red']
        alias = { tags = { Holy = 'Blessed', Sign = 'Mark' }, stats.power = 'damage', groups.magic = 'spell' }
        abilities.other.stats.damage = 1
        [abilities.it]
        stats.power = 1
        cooldown = { duration = 9, group = 'magic' }
        delivery.projectiles = { speed = 1, range = 9 }
        on_hit.damage = 'ability.power'",
    );
    assert_eq!(losses, []);
    assert_eq!(world.actor(hero).unwrap().has_all(&["Holy", "Sign.Red"]), Ok(true));
    assert_eq!(world.ability(it).unwrap().stat("power"), Ok(23.0));
    assert_eq!(world.cast(it, ()), Err(Refusal::OnCooldown(secs(9.0).into())));
    let shot = world.launches().next().unwrap().id();
    world.report_hit(shot, foe, ()).unwrap();
    assert_eq!(world.get(foe, Health), Ok(80.0));
}

#[test]
fn an_alias_must_belong_to_a_present_name_and_be_an_old_one() {
    let load = |toml| Loader::new().text("a.toml", toml).load().unwrap();
    for (toml, message) in [
        ("tags = 'Holy'\nalias.tags.Blessed = 'Holy'", "there is no tag `Blessed`"),
        ("tags = ['Holy', 'Blessed']\nalias.tags.Holy = 'Blessed'", "`Blessed` is still defined"),
    ] {
        let problems = load(toml).check(&Vocabulary::default());
        assert!(problems[0].to_string().contains(message), "{problems:?}");
    }
    let mut content = load("tags = 'Holy'\nalias.tags.Holy = 'Blessed'");
    content.rename(NameKind::Tag, "Holy", "Sacred").unwrap();
    assert_eq!(content, load("tags = 'Sacred'\nalias.tags.Sacred = 'Blessed'"));
}

#[test]
fn what_an_active_cast_gains_reads_a_stat_that_is_new_too() {
    let (mut world, hero, _) = pressed("input = 'toggle'");
    patch(
        &mut world,
        "effects.aura = { duration = 'forever', modifiers = { attribute = 'Attack', amount = 'ability.power' } }
        abilities.it = { input = 'toggle', effects = 'aura', duration = 'ability.power', stats.power = 30 }",
    );
    world.advance(secs(29.999));
    assert_eq!(world.get(hero, Attack), Ok(40.0));
    world.advance(secs(0.001));
    assert_eq!(world.get(hero, Attack), Ok(10.0));
}

#[test]
fn an_effect_that_the_patch_ends_reads_its_new_stats_and_variables() {
    for (input, amount, damage) in [
        ("passive", "ability.power", 30.0),
        ("toggle", "ability.power", 30.0),
        ("passive", "effect.half", 15.0),
    ] {
        let (mut world, hero, _) = duel(&ability(&format!("input = '{input}', effects = 'buff'")));
        let it = world.grant(hero, "it").unwrap();
        if input == "toggle" {
            world.press(it, ()).unwrap();
        }
        let health = world.get(hero, Health).unwrap();
        patch(
            &mut world,
            &format!(
                "abilities.it = {{ input = '{input}', stats.power = 30 }}
                effects.scar.duration = 'forever'
                [effects.buff]
                duration = 'forever'
                variables.half = 'ability.power / 2'
                on_end = [{{ damage = '{amount}' }}, {{ apply = 'scar' }}]"
            ),
        );
        assert_eq!(world.get(hero, Health), Ok(health - damage), "{input}, {amount}");
        assert_eq!(effects_on(&world, hero), ["scar"]);
    }
}

#[test]
fn the_cooldown_after_a_cancelled_cast_reads_a_stat_that_is_new() {
    let (mut world, _, it) = pressed("input = 'toggle'");
    let keys = "input = 'toggle', stats.rest = 3, cooldown = { duration = 'ability.rest', starts = 'end' }";
    patch(&mut world, &ability(keys));
    world.cancel(it).unwrap();
    world.advance(secs(2.999));
    assert!(world.press(it, ()).is_err());
    world.advance(secs(0.001));
    assert_eq!(world.press(it, ()), Ok(()));
}

#[test]
fn a_passive_whose_stat_reads_what_it_raises_does_not_grow() {
    let toml = |share| {
        format!(
            "effects.aura = {{ duration = 'forever', modifiers = {{ attribute = 'Attack', amount = 'ability.power' }} }}
            abilities.it = {{ input = 'passive', effects = 'aura', stats.power = '{share} * target.Attack' }}"
        )
    };
    let (mut world, hero, _) = duel(&toml(0.5));
    world.grant(hero, "it").unwrap();
    assert_eq!(world.get(hero, Attack), Ok(15.0));
    patch(&mut world, &toml(2.0));
    assert_eq!(world.get(hero, Attack), Ok(30.0));
}

#[test]
fn a_missing_given_value_is_reported_by_the_patch_that_asks_for_it() {
    let (mut world, hero, _) = duel(BUFF);
    give(&mut world, hero, "buff");
    let toml = BUFF.replace('5', "'given.power'");
    assert_eq!(world.reload(content(&toml)), Ok(vec![Loss::Given(hero, "power".into())]));
    assert_eq!(world.reload(content(&toml)), Ok(vec![]));
}

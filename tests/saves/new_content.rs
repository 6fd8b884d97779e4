//! Saves that are loaded after the content has changed.

use attr_core::{
    prelude::*,
    save::{RestoreNote, RestoreReport},
    world::EffectEnd,
};

use crate::{
    formats::{Format, clean, lines},
    harness::{Stat, Stat::*, content, duel, game, secs},
};

fn patched(world: &World<Stat>, toml: &str) -> (World<Stat>, RestoreReport) {
    World::restore(game().build(content(toml)).unwrap(), Format::Postcard.copy(&world.save())).unwrap()
}

#[test]
fn a_rebalanced_effect_keeps_its_time_stacks_and_inputs() {
    let curse = |duration, share| {
        format!(
            "effects.curse = {{ duration = {duration}, stacking = 3, modifiers = {{ attribute = 'Armour', \
             amount = '{share} * source.Attack * given.power' }} }}"
        )
    };
    let (mut world, caster, victim) = duel(&curse(10, -1));
    let cause = Cause::by(caster).given("power", 2.0);
    let [id, _] = [(); 2].map(|()| world.apply(victim, "curse", &cause).unwrap().id().unwrap());
    world.attributes_mut(caster).unwrap().set_base(Attack, 99.0).unwrap();
    world.advance(secs(4.0));
    let world = clean(patched(&world, &format!("effects.added.duration = 1\n{}", curse(2, -3))));
    let live = world.effect(id).unwrap();
    assert_eq!((live.time_left(), live.stacks()), (Some(secs(6.0).into()), 2));
    assert_eq!(world.get(victim, Armour), Ok(-120.0));
}

#[test]
fn reordered_stats_and_groups_keep_their_meaning() {
    let bolt = "abilities.bolt = { stats = { power = 7, reach = 2 }, cooldown = { duration = 9, group = 'm' }, \
                delivery.hitscan = 9, on_hit.damage = 'ability.power' }";
    let (mut world, hero, foe) = duel(bolt);
    let id = world.grant(hero, "bolt").unwrap();
    world.set_stat(id, "power", 30.0).unwrap();
    world.cast(id, ()).unwrap();
    let first = "abilities.axe = { stats.edge = 1, cooldown = { duration = 1, group = 'a' } }";
    let mut world = clean(patched(&world, &format!("{first}\n{bolt}")));
    let ray = world.launches().next().unwrap().id();
    world.report_hit(ray, foe, ()).unwrap();
    assert_eq!((world.get(foe, Health), world.ability(id).unwrap().stat("power")), (Ok(70.0), Ok(30.0)));
    assert_eq!(world.ability(id).unwrap().charges().next_in, Some(secs(9.0).into()));
}

#[test]
fn a_removed_effect_ends_with_that_reason_and_is_reported() {
    let (mut world, hero, _) = duel(
        "effects.haste = { duration = 9, grants = 'Status.Root', modifiers = { attribute = 'Speed', amount = 5 } }",
    );
    let haste = world.apply(hero, "haste", ()).unwrap().id().unwrap();
    let (mut world, report) = patched(&world, "");
    assert_eq!(lines(&report), ["actor 0 lost the effect `haste`, which no longer lasts or exists"]);
    assert_eq!((world.get(hero, Speed), world.actor(hero).unwrap().has_tag("Status")), (Ok(10.0), Ok(false)));
    let EventKind::Effect { id, name, moment, .. } = world.next_event().unwrap().kind else { panic!() };
    assert_eq!((id, name.as_str(), moment), (haste, "haste", EffectMoment::Ended(EffectEnd::Undefined)));
}

#[test]
fn everything_that_has_lost_its_definition_is_reported() {
    let (mut world, hero, _) = duel(
        "tags = ['Old']
         slots = 4
         effects.hone = { duration = 9, boosts.on_hit.damage = 1 }
         effects.mark.duration = 9
         abilities.gone = { cooldown = { duration = 9, group = 'old' }, delivery.hitscan = 5 }
         abilities.kept = { stats.power = 1, delivery.hitscan = 5 }",
    );
    let [gone, kept] = ["gone", "kept"].map(|name| world.grant(hero, name).unwrap());
    world.cast(gone, ()).unwrap();
    ["hone", "mark"].into_iter().for_each(|name| _ = world.apply(hero, name, ()).unwrap());
    world.cast(kept, ()).unwrap();
    world.set_stat(kept, "power", 2.0).unwrap();
    world.fill_slot(3, kept).unwrap();
    world.add_tag(hero, "Old").unwrap();
    let (_, report) = patched(
        &world,
        "slots = 2
         effects.hone.duration = 9
         effects.mark = { duration = 9, shield = 'given.size' }
         abilities.kept.delivery.hitscan = 5",
    );
    let expected = [
        "actor 0 lost a launch of `gone`, which no longer exists",
        "a launch of actor 0 lost a boost from `hone`, which no longer gives it",
        "actor 0 lost the cooldown of `old`, which no longer exists",
        "actor 0 lost the tag `Old`, which is no longer declared",
        "actor 0 lost slot 3, as there are now fewer",
        "actor 0 lost changes to `power`, a stat that `kept` no longer has",
        "actor 0 lost the ability `gone`, which no longer exists",
        "actor 0 was never given `given.size`, which now reads 0",
    ];
    assert_eq!(lines(&report), expected);
}

#[test]
fn what_the_new_rules_end_is_reported() {
    let rest = "abilities.zap = {}\n";
    let (mut world, hero, _) = duel(&format!(
        "{rest}effects = {{ staff = {{ duration = 9, abilities = 'zap' }}, sleep.duration = 9 }}
         abilities.chant.cast_time = 5"
    ));
    let [_, sleep] = ["staff", "sleep"].map(|name| world.apply(hero, name, ()).unwrap().id().unwrap());
    let (zap, chant) =
        (world.actor(hero).unwrap().ability("zap").unwrap().id(), world.grant(hero, "chant").unwrap());
    world.cast(chant, ()).unwrap();
    world.add_tag(hero, "Status.Burning").unwrap();
    let (_, report) = patched(
        &world,
        &format!(
            "{rest}effects = {{ staff.duration = 9, sleep = {{ duration = 9, removed_when = 'Status' }} }}
             abilities.chant = {{ cast_time = 5, cancelled_by = 'Status' }}"
        ),
    );
    let expected = [
        RestoreNote::EffectEnded(sleep, "sleep".into()),
        RestoreNote::AbilityRevoked(zap, "zap".into()),
        RestoreNote::CastEnded(chant, "chant".into()),
    ];
    assert_eq!(report.notes(), expected);
}

#[test]
fn a_pool_moves_once_and_only_a_net_change_is_reported() {
    let items = |belt, helm| {
        format!(
            "effects.belt = {{ duration = 9, modifiers = {{ attribute = 'MaxHealth', amount = {belt} }} }}
             effects.helm = {{ duration = 9, modifiers = {{ attribute = 'MaxHealth', amount = {helm} }} }}"
        )
    };
    let (mut world, hero, _) = duel(&items(30, 10));
    ["belt", "helm"].into_iter().for_each(|name| _ = world.apply(hero, name, ()).unwrap());
    world.hit(hero, Hit::heal(40.0)).unwrap();
    assert_eq!(clean(patched(&world, &items(10, 30))).get(hero, Health), Ok(140.0));
    assert_eq!(
        lines(&patched(&world, &items(10, 20)).1),
        ["actor 0: Health was saved as 140 and is now 130"]
    );
}

#[test]
fn a_save_that_was_edited_is_worked_out_again() {
    let (mut world, hero, _) = duel(
        "effects.fury = { duration = 9, stacking = 5, modifiers = { attribute = 'Attack', amount = 2 } }",
    );
    world.apply(hero, "fury", ()).unwrap();
    let mut saved = serde_json::to_value(world.save()).unwrap();
    saved["saved_world"]["actors"][0]["effects"][0]["stacks"] = 4.into();
    let saved: attr_core::save::SavedWorld = serde_json::from_value(saved).unwrap();
    assert_eq!(clean(World::restore(world.rules().clone(), saved).unwrap()).get(hero, Attack), Ok(18.0));
}

#[test]
fn renamed_definitions_are_found_by_their_aliases() {
    let toml = |effect, ability, aliases: [&str; 2]| {
        format!(
            "effects.{effect} = {{ alias = [{}], duration = 9, modifiers = {{ attribute = 'Armour', amount = 3 }} }}
             abilities.{ability} = {{ alias = [{}], stats.power = 7, cooldown = 9, delivery.hitscan = 9, \
             on_hit.damage = 'ability.power' }}",
            aliases[0], aliases[1]
        )
    };
    let (mut world, hero, foe) = duel(&toml("ward", "bolt", ["", ""]));
    let ward = world.apply(hero, "ward", ()).unwrap().id().unwrap();
    let bolt = world.grant(hero, "bolt").unwrap();
    world.set_stat(bolt, "power", 30.0).unwrap();
    world.cast(bolt, ()).unwrap();
    world.advance(secs(0.5));

    let renamed = toml("aegis", "spark", ["'ward'", "'zap', 'bolt'"]);
    let restored = clean(patched(&world, &renamed));
    assert_eq!(world.reload(content(&renamed)), Ok(vec![]));
    for mut world in [restored, world] {
        let (ward, bolt) = (world.effect(ward).unwrap(), world.ability(bolt).unwrap());
        assert_eq!((ward.name(), ward.time_left()), ("aegis", Some(secs(8.5).into())));
        assert_eq!((bolt.name(), bolt.charges().next_in), ("spark", Some(secs(8.5).into())));
        assert_eq!(world.get(hero, Armour), Ok(3.0));
        let ray = world.launches().next().unwrap().id();
        world.report_hit(ray, foe, ()).unwrap();
        assert_eq!(world.get(foe, Health), Ok(70.0));
        assert!(world.grant(hero, "bolt").is_err());
    }
}

#[test]
fn two_definitions_that_became_one_are_held_as_often_as_they_are_listed() {
    let armour = "duration = 'forever', modifiers = { attribute = 'Armour', amount = 3 }";
    let (mut world, hero, _) = duel(&format!(
        "effects = {{ fur = {{ {armour} }}, fat = {{ {armour} }}, bear = {{ duration = 9, abilities = ['maul', 'claw'] }} }}
         abilities = {{ maul = {{}}, claw = {{}}, hide = {{ input = 'passive', effects = ['fur', 'fat'] }} }}"
    ));
    world.grant(hero, "hide").unwrap();
    world.apply(hero, "bear", ()).unwrap();
    assert_eq!(world.get(hero, Armour), Ok(6.0));
    let (world, _) = patched(
        &world,
        &format!(
            "effects = {{ fur = {{ alias = 'fat', {armour} }}, bear = {{ duration = 9, abilities = 'maul' }} }}
             abilities = {{ maul.alias = 'claw', hide = {{ input = 'passive', effects = 'fur' }} }}"
        ),
    );
    let names: Vec<_> = world.actor(hero).unwrap().abilities().map(|ability| ability.name()).collect();
    assert_eq!((names, world.get(hero, Armour)), (vec!["hide", "maul"], Ok(3.0)));
}

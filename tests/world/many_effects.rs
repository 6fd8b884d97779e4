//! An actor with so many effects that it keeps an index of them.

use attr_core::{
    prelude::*,
    world::{Applied, Dispelling, EffectEnd},
};

use crate::harness::{FIGHTER, Stat, Stat::*, content, duel, effects_on, give, secs};

const TOML: &str = "[effects]
    haste = { duration = 'level', modifiers = { attribute = 'Speed', amount = 1 } }
    might = { duration = 999, persists = true, modifiers = { attribute = 'Attack', amount = 2 } }
    mark = { duration = 999, stacking = { limit = 3, per = 'source' }, modifiers = { attribute = 'Armour', amount = -1 } }
    rally = { duration = 999, stacking = 999, modifiers = { attribute = 'Regen', amount = 1 } }
    shell = { duration = 999, shield = 2 }
    rage = { duration = 999, active_while.none = 'Status.Stun', modifiers = { attribute = 'Speed', amount = 3 } }
    [effects.burn]
    duration = 999
    period = 1
    tags = 'Harmful'
    grants = 'Status.Burning'
    removed_when = 'Invincible'
    on_tick.damage = 0.25
    on_end.change = { attribute = 'Mana', amount = -0.25 }";

/// Sizes on both sides of where the index starts, and far past it.
const COUNTS: [usize; 6] = [15, 16, 17, 32, 33, 200];

/// An actor with `count` of `effect`, each followed by a `might`. It returns the former.
fn laden(effect: &str, count: usize) -> (World<Stat>, ActorId, Vec<EffectId>) {
    let (mut world, hero, _) = duel(TOML);
    let apply = |_| [effect, "might"].map(|effect| give(&mut world, hero, effect))[0];
    let ids = (0..count).map(apply).collect();
    _ = world.drain_events();
    (world, hero, ids)
}

fn ended(world: &mut World<Stat>, why: EffectEnd) -> Vec<EffectId> {
    let id = |event: Event<Stat>| match event.kind {
        EventKind::Effect { id, moment: EffectMoment::Ended(reason), .. } if reason == why => Some(id),
        _ => None,
    };
    world.drain_events().filter_map(id).collect()
}

#[track_caller]
fn assert_only_might_is_left(world: &World<Stat>, hero: ActorId, count: usize) {
    assert_eq!(effects_on(world, hero), vec!["might"; count]);
    assert_eq!([Attack, Speed].map(|stat| world.get(hero, stat).unwrap()), [10.0 + 2.0 * count as f32, 10.0]);
    assert_eq!(world.actor(hero).unwrap().has_tag("Status"), Ok(false));
}

#[test]
fn many_expire_at_one_instant_oldest_first() {
    for count in COUNTS {
        let (mut world, hero, ids) = laden("haste", count);
        assert_eq!(world.get(hero, Speed), Ok(10.0 + count as f32));
        world.advance(secs(1.0));
        assert_eq!(ended(&mut world, EffectEnd::Expired), ids);
        assert_only_might_is_left(&world, hero, count);
    }
}

#[test]
fn many_end_at_once_by_a_condition_a_dispel_or_a_death() {
    for count in COUNTS {
        for why in [EffectEnd::Requirement, EffectEnd::Dispelled, EffectEnd::Died] {
            let (mut world, hero, ids) = laden("burn", count);
            world.advance(secs(1.0));
            let left = 100.0 - 0.25 * count as f32;
            assert_eq!(world.get(hero, Health), Ok(left));
            assert_eq!(world.actor(hero).unwrap().tag_count("Status"), Ok(count as u32));
            match why {
                EffectEnd::Requirement => world.add_tag(hero, "Invincible").unwrap(),
                EffectEnd::Dispelled => {
                    assert_eq!(world.dispel(hero, Dispelling::tagged("Harmful")), Ok(count));
                }
                _ => _ = world.hit(hero, Hit::damage(100.0)).unwrap(),
            }
            assert_eq!((ended(&mut world, why), world.get(hero, Mana)), (ids, Ok(left)), "{count} {why:?}");
            assert_only_might_is_left(&world, hero, count);
        }
    }
}

#[test]
fn one_hit_empties_many_shields_oldest_first() {
    for count in COUNTS {
        let (mut world, hero, ids) = laden("shell", count);
        let all_but_one = 2.0 * count as f32 - 1.0;
        assert_eq!(world.hit(hero, Hit::damage(all_but_one)).unwrap().absorbed, all_but_one);
        assert_eq!(ended(&mut world, EffectEnd::Depleted), ids[..count - 1]);
        assert_eq!(world.hit(hero, Hit::damage(5.0)).unwrap().dealt, 4.0);
        assert_only_might_is_left(&world, hero, count);
    }
}

#[test]
fn many_are_suspended_and_resumed_together_and_removed_in_any_order() {
    for count in COUNTS {
        let (mut world, hero, ids) = laden("rage", count);
        // 7 has no factor in common with any count, so this reaches each effect once.
        for (gone, id) in (0..count).map(|step| ids[step * 7 % count]).enumerate() {
            if gone % 13 == 0 {
                world.add_tag(hero, "Status.Stun").unwrap();
                assert_eq!(world.get(hero, Speed), Ok(10.0));
                world.remove_tag(hero, "Status.Stun").unwrap();
            }
            assert_eq!(world.get(hero, Speed), Ok(10.0 + 3.0 * (count - gone) as f32));
            world.remove_effect(id).unwrap();
            assert_eq!(world.remove_effect(id), Err(WorldError::StaleEffect(id)));
        }
        assert_only_might_is_left(&world, hero, count);
    }
}

#[test]
fn an_application_finds_its_instance_as_the_list_grows_and_shrinks() {
    let (mut world, hero, _) = duel(TOML);
    let rally = give(&mut world, hero, "rally");
    let sources: Vec<_> = (0..100).map(|_| world.spawn(&FIGHTER, Team(1)).unwrap()).collect();
    let mark = |world: &mut World<Stat>, source| world.apply(hero, "mark", source).unwrap();
    let marks: Vec<_> = sources.iter().map(|&source| mark(&mut world, source).id().unwrap()).collect();
    let (loaded, _) = World::restore(world.rules().clone(), world.save()).unwrap();
    let mut reloaded = world.clone();
    reloaded.reload(content(&TOML.replace("[effects]", "[effects]\naid = {}"))).unwrap();

    for mut world in [world, loaded, reloaded] {
        for (&source, &id) in sources.iter().zip(&marks).rev() {
            assert_eq!(mark(&mut world, source), Applied::Joined(id));
            assert_eq!(give(&mut world, hero, "rally"), rally);
        }
        assert_eq!([Armour, Regen].map(|stat| world.get(hero, stat).unwrap()), [-200.0, 101.0]);
        assert_eq!(world.dispel(hero, Dispelling::named("mark").first(95)), Ok(95));
        for (place, (&source, &id)) in sources.iter().zip(&marks).enumerate().rev() {
            assert_eq!(mark(&mut world, source) == Applied::Joined(id), place >= 95);
        }
        assert_eq!((effects_on(&world, hero).len(), world.get(hero, Armour)), (101, Ok(-95.0 - 5.0 * 3.0)));
    }
}

#[test]
fn a_live_modifier_counts_the_stacks_of_many_instances() {
    for count in COUNTS {
        let (mut world, hero, _) = duel(
            "effects.tally = { duration = 999, modifiers = { attribute = 'Speed', amount = 'holder.stacks(mark)', live = true } }
            effects.mark = { duration = 'level', stacking = { limit = 3, per = 'source', expiry = 'one' } }",
        );
        let counted = |world: &World<Stat>| world.get(hero, Speed).unwrap() as usize - 10;
        give(&mut world, hero, "tally");
        let mut marks = Vec::new();
        for _ in 0..count {
            let source = world.spawn(&FIGHTER, Team(1)).unwrap();
            marks.push([(); 4].map(|()| world.apply(hero, "mark", source).unwrap())[0].id().unwrap());
        }
        assert_eq!(counted(&world), 3 * count);
        world.advance(secs(1.0));
        assert_eq!(counted(&world), 2 * count);
        world.reload(world.rules().content().clone()).unwrap();
        for (gone, mark) in marks.into_iter().enumerate() {
            world.remove_stacks(mark, 1).unwrap();
            assert_eq!(counted(&world), 2 * (count - gone) - 1);
            world.remove_effect(mark).unwrap();
        }
        assert_eq!(counted(&world), 0);
    }
}

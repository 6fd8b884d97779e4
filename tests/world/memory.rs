//! A world that runs for long keeps no more memory than one that has just warmed up.

use std::iter;

use allocation_counter::measure;
use attr_core::{prelude::*, world::Contact};

use crate::harness::{FIGHTER, Stat, duel, give, secs};

const TOML: &str = "[effects]
    mark = { duration = 1, stacking.per = 'source' }
    curse = { duration = 1e6, period = 1e5, grants = 'Harmful', modifiers = { attribute = 'Speed', amount = -1 } }
    [abilities]
    field = { delivery.area = { radius = 9, duration = 1e6 }, on_hit.damage = 1 }
    aura = { delivery.area = { radius = 9, duration = 1e6, rehit = 1e5 }, on_hit.damage = 1 }
    bolt = { delivery.projectiles = { speed = 1, range = 1e6 } }
    jab = { input = 'repeat', cooldown = 0.1, delivery = 'target', on_hit.damage = 1 }";

/// Plays 5,000 rounds after a warm-up, and checks that they keep less than 4 bytes each, which is
/// half an id, and add next to nothing to a save.
#[track_caller]
fn assert_flat(world: &mut World<Stat>, mut round: impl FnMut(&mut World<Stat>)) {
    let mut play = |world: &mut World<Stat>, rounds| {
        for _ in 0..rounds {
            round(world);
            world.advance(secs(0.1));
            _ = world.drain_events();
        }
    };
    let save_size = |world: &World<Stat>| postcard::to_allocvec(&world.save()).unwrap().len();
    play(world, 2000);
    let before = save_size(world);
    let kept = measure(|| play(world, 5000)).bytes_current;
    assert!(kept < 5000 * 4, "{kept} bytes were kept");
    assert!(save_size(world) < before + 100, "the save grew from {before} to {}", save_size(world));
}

fn spawn(world: &mut World<Stat>) -> ActorId {
    world.spawn(&FIGHTER, Team(1)).unwrap()
}

fn launch(world: &mut World<Stat>, caster: ActorId, ability: &str) -> LaunchId {
    let ability = world.grant(caster, ability).unwrap();
    world.cast(ability, ()).unwrap();
    world.launches().last().unwrap().id()
}

#[test]
fn a_lasting_area_forgets_its_despawned_victims() {
    for ability in ["field", "aura"] {
        let (mut world, hero, _) = duel(TOML);
        let area = launch(&mut world, hero, ability);
        assert_flat(&mut world, |world| {
            let victim = spawn(world);
            assert_eq!(world.report_hit(area, victim, ()), Ok(Contact::Struck));
            world.despawn(victim).unwrap();
        });
    }
}

#[test]
fn a_held_key_forgets_its_despawned_targets() {
    let (mut world, hero, foe) = duel(TOML);
    let jab = world.grant(hero, "jab").unwrap();
    world.press(jab, foe).unwrap();
    assert_flat(&mut world, |world| {
        let victim = spawn(world);
        world.aim(jab, victim).unwrap();
        world.advance(secs(0.1));
        assert!(world.get(victim, Stat::Health).unwrap() < 100.0);
        world.despawn(victim).unwrap();
    });
}

#[test]
fn keys_that_are_held_as_their_actors_or_abilities_go_are_forgotten() {
    for is_revoked in [false, true] {
        let (mut world, ..) = duel(TOML);
        assert_flat(&mut world, |world| {
            let (holder, victim) = (spawn(world), world.spawn(&FIGHTER, Team(0)).unwrap());
            let jab = world.grant(holder, "jab").unwrap();
            world.press(jab, victim).unwrap();
            if is_revoked {
                world.revoke(jab).unwrap();
            }
            [victim, holder].into_iter().for_each(|actor| world.despawn(actor).unwrap());
        });
    }
}

#[test]
fn effects_and_launches_that_end_early_leave_nothing_behind() {
    let (mut world, hero, _) = duel(TOML);
    (0..40).for_each(|_| _ = give(&mut world, hero, "curse"));
    launch(&mut world, hero, "bolt");
    assert_flat(&mut world, |world| {
        let (visitor, curse) = (spawn(world), give(world, hero, "curse"));
        let bolt = launch(world, visitor, "bolt");
        give(world, visitor, "curse");
        world.apply(hero, "mark", visitor).unwrap();
        world.despawn(visitor).unwrap();
        world.end_launch(bolt, ()).unwrap();
        world.remove_effect(curse).unwrap();
    });
}

#[test]
fn reading_a_burst_of_events_gives_its_memory_back() {
    const HITS: usize = 100_000;
    let readers: [fn(&mut World<Stat>) -> usize; 4] = [
        |world| world.drain_events().count(),
        |world| world.drain_events().len(),
        |world| iter::from_fn(|| world.next_event()).count(),
        |world| {
            let mut count = 0;
            world.read_events(|_| count += 1);
            count
        },
    ];
    for read in readers {
        let (mut world, hero, foe) = duel("");
        let hit = || Hit::damage(0.0).tag("Damage.Fire").by(hero);
        let taken = measure(|| (0..HITS).for_each(|_| _ = world.hit(foe, hit()).unwrap())).bytes_current;
        let kept = taken + measure(|| assert_eq!(read(&mut world), HITS)).bytes_current;
        assert!(kept < taken / 10, "{kept} of {taken} bytes were kept");
    }
}

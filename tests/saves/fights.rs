//! Saving at a random moment of a random fight.

use attr_core::{prelude::*, save::RestoreNote};

use crate::{
    formats::{Format, clean},
    random_fight::{Call, EDITIONS, Fight, Random, Stat, arena, content, rules, script},
};

const SEEDS: u64 = 24;

/// A fight that is under way, with its events drained, and the calls that are still to come.
fn interrupted(seed: u64) -> (Fight, Vec<Call>) {
    let (mut world, mut calls) = (arena(seed), script(seed, 600));
    let rest = calls.split_off(Random::new(!seed).below(400) as usize);
    calls.into_iter().for_each(|call| _ = call.play(&mut world));
    _ = world.drain_events();
    (world, rest)
}

/// Unlike `==`, it tells 0 from -0.
fn bits(world: &Fight) -> Vec<u32> {
    let values =
        world.actors().flat_map(|actor| Stat::ALL.iter().map(move |&stat| actor.attributes().get(stat)));
    values.map(f32::to_bits).collect()
}

#[test]
fn saving_and_loading_never_changes_how_a_fight_ends() {
    for seed in 0..SEEDS {
        let (mut world, rest) = interrupted(seed);
        let (mut loaded, mut random) = (world.clone(), Random::new(seed));
        for (step, call) in rest.into_iter().enumerate() {
            if step == 0 || random.below(60) == 0 {
                let format = if step == 0 { Format::ALL[seed as usize % 4] } else { Format::Postcard };
                let (restored, report) =
                    World::restore(loaded.rules().clone(), format.copy(&loaded.save())).unwrap();
                assert!(report.is_clean() && restored == world, "seed {seed}, step {step}: {report}");
                loaded = restored;
            }
            // Outcomes and events hold ids, so these are the same in both.
            assert_eq!(call.play(&mut loaded), call.play(&mut world), "seed {seed}, step {step}");
            let [heard, expected] =
                [&mut loaded, &mut world].map(|world| world.drain_events().collect::<Vec<_>>());
            assert_eq!(heard, expected, "seed {seed}, step {step}");
        }
        assert_eq!((bits(&loaded), &loaded), (bits(&world), &world), "seed {seed}");
    }
}

#[test]
fn kept_ids_reach_the_same_things() {
    for seed in 0..SEEDS {
        let (world, _) = interrupted(seed);
        let loaded = clean(World::restore(world.rules().clone(), world.save()).unwrap());
        for actor in world.actors() {
            for live in actor.effects() {
                assert_eq!(loaded.effect(live.id()).unwrap().cause(), live.cause());
            }
            for granted in actor.abilities() {
                assert_eq!(loaded.ability(granted.id()).unwrap().charges(), granted.charges());
            }
            for (id, modifier) in actor.attributes().modifiers() {
                assert_eq!(loaded.actor(actor.id()).unwrap().attributes().modifier(id), Some(modifier));
            }
        }
        for launch in world.launches() {
            assert_eq!(loaded.launch(launch.id()).unwrap().shape(), launch.shape());
        }
    }
}

#[test]
fn loading_into_other_content_is_the_same_as_reloading_it() {
    let (editions, mut lost) = ([0, 1, 2].map(rules), 0);
    for seed in 0..SEEDS {
        let (mut world, _) = interrupted(seed);
        let mut others =
            (0..EDITIONS).filter(|&edition| editions[edition].content() != world.rules().content());
        let edition = others.nth(seed as usize % 2).unwrap();
        let (mut loaded, report) = World::restore(editions[edition].clone(), world.save()).unwrap();
        let losses = world.reload(content(edition)).unwrap();
        let reported = report.notes().iter().filter(|note| matches!(note, RestoreNote::Lost(_)));
        assert_eq!(reported.count(), losses.len(), "seed {seed}");
        lost += losses.len();
        for world in [&mut loaded, &mut world] {
            world.advance(std::time::Duration::from_secs(5));
        }
        assert_eq!(loaded, world, "seed {seed}");
    }
    assert!(lost > 0);
}

#[test]
fn an_actor_that_moves_to_another_fight_is_as_it_was() {
    for seed in 0..SEEDS / 2 {
        let (world, rest) = interrupted(seed);
        let mut there = World::new(world.rules().clone(), seed);
        there.advance(world.time() * 3);
        for actor in world.actors() {
            let (id, report) = there.restore_actor(world.save_actor(actor.id()).unwrap()).unwrap();
            assert!(
                report.notes().iter().all(|note| matches!(note, RestoreNote::LaunchLeftBehind(_))),
                "{report}"
            );
            assert_eq!(there.actor(id).unwrap().attributes(), actor.attributes());
            for live in actor.effects() {
                assert_eq!(there.effect(live.id().on(id)).unwrap().time_left(), live.time_left());
            }
            for granted in actor.abilities() {
                let moved = there.ability(granted.id().on(id)).unwrap();
                assert_eq!((moved.charges(), moved.elapsed()), (granted.charges(), granted.elapsed()));
            }
        }
        // Serial numbers now repeat from one actor to the next, which must do no harm.
        rest.into_iter().for_each(|call| _ = call.play(&mut there));
        assert_eq!(clean(World::restore(there.rules().clone(), there.save()).unwrap()), there);
    }
}

//! A random stream for each source of chance.

use attr_core::{prelude::*, save::SavedWorld};

use crate::harness::*;

const CRIT: &str = r#"{ when = { chance = "25%", then.damage = 2, otherwise.damage = 1 } }"#;

fn strike(actions: &str) -> String {
    format!("[effects.strike]\non_apply = [{actions}]")
}

fn world(toml: &str, seed: u64) -> (World<Stat>, [ActorId; 2]) {
    let mut world = World::with_streams(game().build(content(toml)).unwrap(), seed);
    let giant = Fighter { max_health: 1e5, health: 1e5, ..FIGHTER };
    let actors = [0, 1].map(|team| world.spawn(&giant, Team(team)).unwrap());
    (world, actors)
}

/// What each of `count` strikes takes from `to`.
fn strikes(world: &mut World<Stat>, [from, to]: [ActorId; 2], count: usize) -> Vec<f32> {
    let mut strike = || {
        let before = world.actor(to).unwrap().get(Stat::Health);
        world.apply(to, "strike", from).unwrap();
        before - world.actor(to).unwrap().get(Stat::Health)
    };
    (0..count).map(|_| strike()).collect()
}

fn rolls(toml: &str, seed: u64) -> Vec<f32> {
    let (mut world, actors) = world(toml, seed);
    strikes(&mut world, actors, 64)
}

#[test]
fn other_rolls_leave_a_chance_as_it_was() {
    let base = rolls(&strike(CRIT), 3);
    assert!(base.contains(&1.0) && base.contains(&2.0));
    assert_ne!(rolls(&strike(CRIT), 4), base);
    let cue = r#"{ when = { chance = "50%", then.cue = "spark" } }"#;
    let mana = r#"{ change = { attribute = "Mana", amount = "-random()" } }"#;
    for variant in [
        strike(&format!("{cue}, {mana}, {CRIT}, {cue}")),
        strike(&CRIT.replace("then.damage = 2", r#"then = [{ cue = "crit" }, { damage = 2 }]"#)),
        strike(&CRIT.replace(r#""25%""#, "[0.25, 0.5]")),
        strike(&CRIT.replace(r#""25%""#, r#""source.Attack / 40""#)),
        format!("[effects.first]\nchance = 0.5\non_apply.damage = 1\n{}", strike(CRIT)),
    ] {
        assert_eq!(rolls(&variant, 3), base, "{variant}");
    }
}

#[test]
fn a_higher_chance_keeps_every_success() {
    let (low, high) = (rolls(&strike(CRIT), 3), rolls(&strike(&CRIT.replace("25%", "60%")), 3));
    assert!(low != high && low.iter().zip(&high).all(|(low, high)| low <= high));
}

#[test]
fn actors_and_the_game_have_streams_of_their_own() {
    let (mut world, [a, b]) = world(&strike(CRIT), 3);
    let of_b = strikes(&mut world, [b, a], 64);
    world.random();
    let of_a = strikes(&mut world, [a, b], 64);
    assert_eq!(of_a, rolls(&strike(CRIT), 3));
    assert_ne!(of_a, of_b);
}

#[test]
fn chances_that_look_alike_are_independent() {
    let (mut world, actors) = world(&strike(&format!("{CRIT}, {CRIT}")), 3);
    let one_crit = strikes(&mut world, actors, 4000).iter().filter(|&&dealt| dealt == 3.0).count();
    // 2 × 0.25 × 0.75 of 4,000, within four standard deviations.
    assert!(one_crit.abs_diff(1500) < 123, "{one_crit}");
}

#[test]
fn streams_last_through_a_clone_a_save_and_a_reload() {
    let (mut world, actors) = world(&strike(CRIT), 3);
    strikes(&mut world, actors, 20);
    let saved: SavedWorld = postcard::from_bytes(&postcard::to_allocvec(&world.save()).unwrap()).unwrap();
    let (restored, _) = World::restore(game().build(content(&strike(CRIT))).unwrap(), saved).unwrap();
    assert_eq!(restored, world);
    let mut reloaded = world.clone();
    reloaded.reload(content(&strike(&format!("{{ damage = \"0 * random()\" }}, {CRIT}")))).unwrap();
    for mut world in [world.clone(), restored, reloaded] {
        assert_eq!(strikes(&mut world, actors, 44), rolls(&strike(CRIT), 3)[20..]);
    }
    assert_eq!(world.rules().content(), &content(&strike(CRIT)));
}

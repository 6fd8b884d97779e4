//! What a live modifier costs, beside a plain one.

use std::{hint::black_box, time::Duration};

use attr_core::{files::Loader, prelude::*};

use crate::{
    characters::{
        attr::{Hero, HeroAttribute},
        work::bases,
    },
    harness::{ATTR, Goal, Row},
    report::Report,
};

const PLAIN: &str = "a plain modifier";
const BY_HAND: &str = "applied again by hand";

/// 1,000 actors whose attack is raised by the first one's strength. Gives the first, and the others' effects.
fn led_crowd(is_live: bool) -> (World<HeroAttribute>, ActorId, Vec<EffectId>) {
    let content = format!(
        "effects.led = {{ duration = 'forever', modifiers = {{ attribute = 'Attack', amount = 'source.Strength', live = {is_live} }} }}"
    );
    let rules = Rules::new::<Hero>(Loader::new().text("live.toml", &content).load().unwrap()).unwrap();
    let mut world = World::new(rules, 0);
    world.listen_to(&[]);
    let crowd: Vec<_> = (0..=1000).map(|_| world.spawn(&Hero::new(&bases(0)), Team(0)).unwrap()).collect();
    let effects = crowd[1..].iter().map(|&actor| world.apply(actor, "led", crowd[0]).unwrap().id().unwrap());
    let effects = effects.collect();
    (world, crowd[0], effects)
}

fn attack(world: &World<HeroAttribute>, effects: &[EffectId]) -> u64 {
    world.get(effects[effects.len() - 1].actor(), HeroAttribute::Attack).unwrap().to_bits().into()
}

pub fn run(report: &mut Report) {
    if report.wants("live/idle") {
        let mut row = Row::new("live/idle", "A frame and a buff on a source that 1,000 modifiers read", 1);
        for (name, is_live) in [(PLAIN, false), (ATTR, true)] {
            let (mut world, leader, effects) = led_crowd(is_live);
            row.enter(name, move || {
                let (buff, frame) = (Modifier::add(HeroAttribute::Luck, 1.0), Duration::from_millis(16));
                world.add_timed_modifier(leader, buff, frame).unwrap();
                world.advance(black_box(frame));
                attack(&world, &effects)
            });
        }
        row.run(&[Goal::Within(1.5, PLAIN)], report);
    }
    if report.wants("live/change") {
        let mut row = Row::new("live/change", "A modifier follows its source's change", 2000);
        for (name, is_live) in [(BY_HAND, false), (ATTR, true)] {
            let (mut world, leader, mut effects) = led_crowd(is_live);
            row.enter(name, move || {
                [7.0, 9.0].into_iter().fold(0, |sum, strength| {
                    world
                        .attributes_mut(leader)
                        .unwrap()
                        .set_base(HeroAttribute::Strength, strength)
                        .unwrap();
                    for effect in effects.iter_mut().filter(|_| !is_live) {
                        *effect = world.replace_effect(*effect, "led", leader).unwrap().id().unwrap();
                    }
                    sum + attack(&world, &effects)
                })
            });
        }
        row.run(&[Goal::Within(2.0, BY_HAND)], report);
    }
}

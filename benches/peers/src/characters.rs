//! Reading, modifying and creating characters of 17 `f32` attributes, and their size.

mod attr;
#[cfg(feature = "gauge")]
mod bevy_gauge;
mod game_stat;
mod immediate_stats;
mod reference;
mod work;

use std::hint::black_box;

use work::{Bases, Bonus, Crowd, HEALTH};

use crate::{
    allocator,
    harness::{ATTR, Goal, REFERENCE, Report, Row},
};

const CHARACTERS: usize = 10_000;

/// Every library has these two operators, and gives exact results for these amounts.
const WORN: [Bonus; 4] = [Bonus::Flat(20.0), Bonus::Flat(12.0), Bonus::Share(0.25), Bonus::Flat(8.0)];

fn crowds() -> Vec<(&'static str, Box<dyn Crowd>)> {
    vec![
        (REFERENCE, Box::new(reference::Characters::default())),
        (ATTR, Box::new(attr::Characters::default())),
        ("game_stat", Box::new(game_stat::Characters::default())),
        ("immediate_stats", Box::new(immediate_stats::Characters::default())),
        #[cfg(feature = "gauge")]
        ("bevy_gauge", Box::new(bevy_gauge::Characters::new())),
    ]
}

pub fn run(report: &mut Report) {
    let roster: Vec<Bases> = (0..CHARACTERS).map(work::bases).collect();
    let mut crowds = crowds();
    for (_, crowd) in &mut crowds {
        crowd.create(&roster);
        crowd.equip(&WORN.map(|bonus| (HEALTH, bonus)));
    }

    let mut time = |title, without: &[&str], goals: &[Goal], work: &dyn Fn(&mut dyn Crowd) -> u64| {
        let mut row = Row::new(title, CHARACTERS);
        for (name, crowd) in crowds.iter_mut().filter(|(name, _)| !without.contains(name)) {
            row.enter(name, || work(crowd.as_mut()));
        }
        row.run(goals, report);
    };
    time("Read a value", &[], &[Goal::Within(1.3, REFERENCE)], &|crowd| crowd.read());

    let goals = [Goal::Within(2.0, REFERENCE), Goal::NoAllocation];
    let toggle = |amount| move |crowd: &mut dyn Crowd| crowd.add_and_remove(black_box(Bonus::Flat(amount)));
    time("Add, read, remove, read", &[], &goals, &toggle(4.0));
    // A decimal fraction costs attr a division, and immediate_stats cannot hold one.
    time("Add 0.1, read, remove, read", &["immediate_stats"], &goals, &toggle(0.1));

    time("Create a character", &[], &[Goal::Within(3.0, REFERENCE), Goal::NoAllocation], &|crowd| {
        crowd.create(&roster);
        crowd.read()
    });
    drop(crowds);
    sizes(&roster, report);
}

fn sizes(roster: &[Bases], report: &mut Report) {
    println!("\nBytes with 0 and 8 modifiers");
    let eight: [_; 8] = std::array::from_fn(|attribute| (attribute, Bonus::Flat(1.0)));
    let mut ours = None;
    for (name, mut crowd) in crowds() {
        let before = allocator::live_bytes();
        let bytes = || (allocator::live_bytes() - before) as f64 / CHARACTERS as f64;
        crowd.create(roster);
        let bare = bytes();
        crowd.equip(&eight);
        let equipped = bytes();
        println!("  {name:<16} {bare:>10.0} {equipped:>10.0}");
        ours = ours.or((name == ATTR).then_some((bare, equipped)));
    }
    report
        .goal(ours.is_some_and(|(bare, equipped)| bare <= 200.0 && equipped <= 400.0), "at most 200 and 400");
}

//! Reading, modifying and creating characters of 17 `f32` attributes, and their size.

pub mod attr;
#[cfg(feature = "gauge")]
mod bevy_gauge;
pub mod game_stat;
pub mod immediate_stats;
pub mod reference;
pub mod work;

use std::hint::black_box;

use work::{Bases, Bonus, Crowd, HEALTH};

use crate::{
    allocator,
    harness::{ATTR, Goal, REFERENCE, Row},
    report::Report,
};

const CHARACTERS: usize = 10_000;

/// Every library has these two operators, and gives exact results for these amounts.
const WORN: [Bonus; 4] = [Bonus::Flat(20.0), Bonus::Flat(12.0), Bonus::Share(0.25), Bonus::Flat(8.0)];

type Entrant = (&'static str, Box<dyn Crowd>);

fn crowds() -> Vec<Entrant> {
    vec![
        (REFERENCE, Box::new(reference::Characters::default())),
        (ATTR, Box::new(attr::Characters::default())),
        ("game_stat", Box::new(game_stat::Characters::default())),
        ("immediate_stats", Box::new(immediate_stats::Characters::default())),
        #[cfg(feature = "gauge")]
        ("bevy_gauge", Box::new(bevy_gauge::Characters::new())),
    ]
}

/// Times `work` on each crowd.
fn row<'a>(
    name: &'static str,
    title: &'a str,
    crowds: &'a mut [Entrant],
    work: &'a dyn Fn(&mut dyn Crowd) -> u64,
) -> Row<'a> {
    let mut row = Row::new(name, title, CHARACTERS);
    for (name, crowd) in crowds {
        row.enter(name, || work(crowd.as_mut()));
    }
    row
}

pub fn run(report: &mut Report) {
    let roster: Vec<Bases> = (0..CHARACTERS).map(work::bases).collect();
    let mut crowds = crowds();
    for (_, crowd) in &mut crowds {
        crowd.create(&roster);
        crowd.equip(&WORN.map(|bonus| (HEALTH, bonus)));
    }
    row("characters/read", "Read a value", &mut crowds, &|crowd| crowd.read())
        .run(&[Goal::Within(1.3, REFERENCE)], report);

    let goals = [Goal::Within(2.0, REFERENCE), Goal::NoAllocation];
    let toggle = |amount| move |crowd: &mut dyn Crowd| crowd.add_and_remove(black_box(Bonus::Flat(amount)));
    row("characters/add", "Add, read, remove, read", &mut crowds, &toggle(4.0)).run(&goals, report);
    // A decimal fraction costs attr a division, and immediate_stats cannot hold one.
    row("characters/add-decimal", "Add 0.1, read, remove, read", &mut crowds, &toggle(0.1))
        .without("immediate_stats")
        .run(&goals, report);

    // attr keeps modifiers sorted by attribute, so it now has to insert and remove in the middle.
    for (_, crowd) in &mut crowds {
        crowd.equip(&[1, 2, 3, 4].map(|step| (HEALTH + step, Bonus::Flat(1.0))));
    }
    let title = "Add, read, remove, read, with four more modifiers on other attributes";
    row("characters/add-among-others", title, &mut crowds, &toggle(4.0)).run(&goals, report);

    let create = |crowd: &mut dyn Crowd| {
        crowd.create(&roster);
        crowd.read()
    };
    row("characters/create", "Create a character", &mut crowds, &create)
        .run(&[Goal::Within(3.0, REFERENCE), Goal::NoAllocation], report);
    drop(crowds);
    if report.wants("characters/sizes") {
        sizes(&roster, report);
    }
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

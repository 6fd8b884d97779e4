//! One frame of a crowd with timed buffs, and the cost of idle actors.

pub mod attr;
#[cfg(feature = "gauge")]
mod bevy_gauge;
mod peers;
#[cfg(feature = "plugin")]
mod plugin;
mod work;

use std::{hint::black_box, time::Duration};

use attr::Caster;

use crate::{
    harness::{ATTR, Goal, REFERENCE, Row},
    report::Report,
};

const ACTORS: usize = 100_000;

pub fn run(report: &mut Report) {
    for (name, row) in [("frame/buffs", buffs as fn(_, &mut _)), ("frame/idle", idle)] {
        if report.wants(name) {
            row(name, report);
        }
    }
}

fn buffs(name: &'static str, report: &mut Report) {
    let title = "A frame of 100,000 actors, in which 3,000 buffs expire and are applied again";
    let mut row = Row::new(name, title, 1);
    row.enter(REFERENCE, peers::reference(ACTORS));
    row.enter(ATTR, attr::frames(ACTORS, Caster::Nobody));
    row.enter("attr, casters", attr::frames(ACTORS, Caster::Holder));
    row.enter("game_stat", peers::game_stat(ACTORS));
    row.enter("immediate_stats", peers::immediate_stats(ACTORS));
    #[cfg(feature = "gauge")]
    row.enter("bevy_gauge", bevy_gauge::frames(ACTORS));
    let goals = [
        Goal::Within(1.1, REFERENCE),
        Goal::NoAllocation,
        Goal::Faster(1.0, "game_stat"),
        Goal::Faster(1.1, "immediate_stats"),
        Goal::Faster(1.0, "bevy_gauge"),
    ];
    row.run(&goals, report);
}

/// The frame of `buffs`, through `attr-bevy`.
#[cfg(feature = "plugin")]
pub fn run_in_app(name: &'static str, report: &mut Report) {
    let title =
        "A Bevy frame of 100,000 actors, in which 3,000 buffs expire and a query reads two values of each";
    let mut row = Row::new(name, title, 1);
    row.enter("bare world", attr::frames(ACTORS, Caster::Nobody));
    row.enter(ATTR, plugin::frames(ACTORS));
    #[cfg(feature = "gauge")]
    row.enter("bevy_gauge", bevy_gauge::frames(ACTORS));
    row.run(&[Goal::Within(1.5, "bare world"), Goal::Faster(1.0, "bevy_gauge")], report);
}

fn idle(name: &'static str, report: &mut Report) {
    let mut row = Row::new(name, "Advance a million idle actors", 1);
    for (name, actors) in [("ten actors", 10), (ATTR, 1_000_000)] {
        let mut world = attr::idle(actors);
        row.enter(name, move || world.advance(black_box(Duration::from_millis(16))).as_secs());
    }
    row.run(&[Goal::Within(1.2, "ten actors"), Goal::NoAllocation], report);
}

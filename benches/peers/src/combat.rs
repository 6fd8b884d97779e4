//! A hit through modifiers and a shield, the same among ten effects, and an instant cast with a cost and a cooldown.

mod attr;
mod busy;
mod reference;

use crate::{
    harness::{ATTR, BASELINE, Goal, REFERENCE, Row},
    report::Report,
};

const FIGHTERS: usize = 1_000;
/// Enough health, shield and mana for any number of rounds.
const PLENTY: f32 = 16e6;

pub fn run(report: &mut Report) {
    let (mut ours, mut theirs) = (attr::Fight::new(), reference::Fight::new());

    let mut row = Row::new("combat/hit", "A hit through modifiers and a shield", FIGHTERS);
    row.enter(REFERENCE, || theirs.hit_all());
    row.enter(ATTR, || ours.hit_all());
    row.run(&[Goal::Within(6.0, REFERENCE), Goal::NoAllocation], report);

    let mut row =
        Row::new("combat/cast", "An instant cast with a cost and a cooldown, and its recharge", FIGHTERS);
    row.enter(REFERENCE, || theirs.cast_all());
    row.enter(ATTR, || ours.cast_all());
    row.run(&[Goal::Within(7.0, REFERENCE), Goal::NoAllocation], report);

    #[cfg(feature = "recent")]
    {
        let title = "The hit, with a tag's handle and events read by reference";
        let mut row = Row::new("combat/hit-handles", title, FIGHTERS);
        row.enter(REFERENCE, || theirs.hit_all());
        row.enter(ATTR, || ours.hit_all_by_handle());
        row.run(&[Goal::Within(4.0, REFERENCE), Goal::NoAllocation], report);

        let mut row = Row::new("combat/cast-handles", "The cast, with events read by reference", FIGHTERS);
        row.enter(REFERENCE, || theirs.cast_all());
        row.enter(ATTR, || ours.cast_all_and_read());
        row.run(&[Goal::Within(4.0, REFERENCE), Goal::NoAllocation], report);
    }

    let title = "A hit among ten effects, with a conditional modifier and a reaction";
    let mut row = Row::new("combat/busy-hit", title, FIGHTERS);
    row.enter(ATTR, busy::hits());
    row.run(&[Goal::Faster(2.5, BASELINE), Goal::NoAllocation], report);
}

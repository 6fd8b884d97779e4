//! A hit through modifiers and a shield, and an instant cast with a cost and a cooldown.

mod attr;
mod reference;

use crate::harness::{ATTR, Goal, REFERENCE, Report, Row};

const FIGHTERS: usize = 1_000;
/// Enough health, shield and mana for any number of rounds.
const PLENTY: f32 = 16e6;

pub fn run(report: &mut Report) {
    let goals = [Goal::Within(3.0, REFERENCE), Goal::NoAllocation];
    let (mut ours, mut theirs) = (attr::Fight::new(), reference::Fight::new());

    let mut row = Row::new("A hit through modifiers and a shield", FIGHTERS);
    row.enter(REFERENCE, || theirs.hit_all());
    row.enter(ATTR, || ours.hit_all());
    row.run(&goals, report);

    let mut row = Row::new("An instant cast with a cost and a cooldown, and its recharge", FIGHTERS);
    row.enter(REFERENCE, || theirs.cast_all());
    row.enter(ATTR, || ours.cast_all());
    row.run(&goals, report);
}

//! The frame in `bevy_gauge`. Its actors have only the three attributes that are buffed.

use bevy_gauge::prelude::{Modifier, ReduceFn};

use super::{
    peers::count_down,
    work::{BUFFS, READ, frames_left, warmed},
};
use crate::{
    characters::work::{Bonus, bases},
    gauge::Gauge,
};

const NAMES: [&str; 3] = ["Stat0", "Stat1", "Stat2"];

fn term(buff: usize) -> (&'static str, f32) {
    match BUFFS[buff] {
        Bonus::Share(amount) => ("Stat0.share", amount),
        Bonus::Flat(amount) => (NAMES[buff], amount),
    }
}

pub fn frames(actors: usize) -> impl FnMut() -> u64 {
    let mut gauge = Gauge::new();
    gauge.respawn(actors);
    let (mut attributes, entities) = gauge.writer();
    for (actor, &entity) in entities.iter().enumerate() {
        let parts = [("flat", ReduceFn::Sum), ("share", ReduceFn::Sum)];
        attributes.complex_attribute(entity, NAMES[0], &parts, "flat * (1 + share)").unwrap();
        let bases = ["Stat0.flat", NAMES[1], NAMES[2]].into_iter().zip(bases(actor));
        bases
            .chain([0, 1, 2].map(term))
            .for_each(|(name, amount)| attributes.add_modifier(entity, name, amount));
    }
    let (mut left, mut ended) = (frames_left(actors), Vec::new());
    warmed(move || {
        count_down(&mut left, &mut ended);
        let (mut attributes, entities) = gauge.writer();
        let terms = || ended.iter().map(|&(actor, buff)| (entities[actor], term(buff)));
        terms().for_each(|(entity, (name, amount))| {
            attributes.remove_modifier(entity, name, &Modifier::Flat(amount))
        });
        terms().for_each(|(entity, (name, amount))| attributes.add_modifier(entity, name, amount));
        ended.len() as u64 + READ.map(|index| gauge.read_all(NAMES[index])).iter().sum::<u64>()
    })
}

//! Changing the root of a five-deep chain of derived stats, and reading its end.

use attr_core::prelude::*;

use crate::{
    harness::{ATTR, Goal, Row, checksum},
    report::Report,
};

const CHARACTERS: usize = 10_000;
/// Each pass goes through both, so that every write is a change.
const ROOTS: [f32; 2] = [12.0, 20.0];

#[derive(AttributeData, Default)]
struct Chain {
    #[attribute]
    root: f32,
    #[attribute(formula = root * 2.0 + 1.0)]
    first: f32,
    #[attribute(formula = first * 2.0 + 1.0)]
    second: f32,
    #[attribute(formula = second * 2.0 + 1.0)]
    third: f32,
    #[attribute(formula = third * 2.0 + 1.0)]
    fourth: f32,
    #[attribute(formula = fourth * 2.0 + 1.0)]
    fifth: f32,
}

pub fn run(report: &mut Report) {
    let mut row = Row::new(
        "chain/five-deep",
        "Change the root of a five-deep chain, and read its end",
        ROOTS.len() * CHARACTERS,
    );
    let mut crowd = vec![Attributes::new(&Chain::default()); CHARACTERS];
    row.enter(ATTR, move || {
        let mut change = |root| {
            checksum(crowd.iter_mut().map(|character| {
                character.set_base(ChainAttribute::Root, root).unwrap();
                character.get(ChainAttribute::Fifth)
            }))
        };
        std::hint::black_box(ROOTS).map(&mut change).iter().sum()
    });
    #[cfg(feature = "gauge")]
    row.enter("bevy_gauge", gauge_pass());
    row.run(&[Goal::Faster(10.0, "bevy_gauge"), Goal::NoAllocation], report);
}

#[cfg(feature = "gauge")]
fn gauge_pass() -> impl FnMut() -> u64 {
    use crate::gauge::Gauge;

    let mut gauge = Gauge::new();
    gauge.respawn(CHARACTERS);
    let (mut attributes, entities) = gauge.writer();
    for field in Chain::FIELDS {
        let Some(formula) = field.formula() else { continue };
        for &entity in entities {
            attributes.add_expr_modifier(entity, field.name(), formula.text()).unwrap();
        }
    }
    move || {
        let ((mut attributes, entities), fifth) = (gauge.writer(), Gauge::id("fifth"));
        let mut change = |root| {
            checksum(entities.iter().map(|&entity| {
                attributes.set_base(entity, "root", root);
                attributes.get_attributes(entity).unwrap().get(fifth)
            }))
        };
        ROOTS.map(&mut change).iter().sum()
    }
}

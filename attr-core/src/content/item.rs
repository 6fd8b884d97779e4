//! Items: effects that are worn in slots, with numbers that are rolled for each copy.

use alloc::{string::String, vec::Vec};

use super::{
    Effect, ItemName, ItemSlotName, Magnitude,
    inheritance::Inheritance,
    part::{Field, Part, View},
};
use crate::schema::decimal;

/// The keys of an effect that an item lacks. It lasts while it is worn, and each copy stands alone.
const NOT_ON_ITEMS: &[&str] = &[
    "duration",
    "extends",
    "without",
    "chance",
    "ticks",
    "last_tick",
    "stacking",
    "on_full_stacks",
    "on_expire",
    "persists",
    "affects_dead",
];

record! {
    /// Something that an actor wears. In files, the keys of its `effect` stand beside its own.
    pub struct Item as item {
        /// The slots that it takes, all at once. One that is listed twice is taken twice.
        slots: list<ItemSlotName>,
        /// The item that it starts from, as an effect starts from another.
        extends: maybe<ItemName> [Reference],
        /// The keys of its base that it does not inherit, such as `grants`. Dots lead into tables.
        without: list<String>; if item.extends.is_some() => "without `extends`",
        /// Numbers that are rolled once for each copy, and that formulas read as `given.name`.
        rolls: table<Roll> [Rolls],
    } + inheritance: Inheritance<Item>;
    ..effect: Effect = Effect::forever(), effect_keys, "What it does while it is worn. Its timing and stacking are ignored.";

    /// The range of one of an item's numbers. Its formulas can read only the item's `level`.
    pub struct Roll {
        /// The lowest result.
        min: need<Magnitude> [Finite, Public],
        /// The highest result.
        max: need<Magnitude> [Finite, Public],
        /// The gap between results. Left out, it is 1 if both ends are whole, and else there is none.
        step: maybe<Magnitude> [Positive, Public],
    }
}

fn effect_keys(effect: &mut Effect) -> impl Iterator<Item = Field<'_>> {
    let fields = if let View::Record(fields) = effect.view() { fields } else { Vec::new() };
    fields.into_iter().filter(|field| !NOT_ON_ITEMS.contains(&field.name))
}

impl Roll {
    /// The result at `level` for a `draw` from 0, the lowest, to 1, the highest.
    pub(crate) fn result(&self, level: u32, draw: f64) -> f64 {
        let number = |amount: &Magnitude| amount.preview(|_| level.into()).unwrap_or(0.0);
        let (min, max) = (number(&self.min), number(&self.max));
        let width = decimal::sum(max, -min).max(0.0);
        let draw = if draw > 0.0 { draw.min(1.0) } else { 0.0 };
        let is_whole = |end: f64| libm::floor(end) == end;
        let step = self.step.as_ref().map(number).or((is_whole(min) && is_whole(max)).then_some(1.0));
        let above = match step.filter(|&step| step > 0.0) {
            Some(step) => {
                let steps = libm::floor(width / step + 1e-9);
                libm::floor(draw * (steps + 1.0)).min(steps) * step
            }
            None => draw * width,
        };
        decimal::sum(min, decimal::product(above.min(width)))
    }
}

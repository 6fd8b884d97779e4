use attr_core::prelude::*;

#[derive(AttributeData)]
struct NotNumbers {
    #[attribute(min = 0)]
    name: String,
    #[attribute]
    alive: bool,
}

#[derive(AttributeData)]
struct TooPrecise {
    #[attribute]
    mass: f64,
    #[attribute]
    gold: u32,
    #[attribute]
    karma: i64,
    #[attribute(max = 16_777_217)]
    score: u32,
}

#[derive(AttributeData)]
#[attribute(value = f64)]
struct TooPreciseForF64 {
    #[attribute(max = (1 << 53) + 1)]
    gold: u64,
}

fn main() {
    let _ = |data: NotNumbers| (data.alive(), data.validate());
}

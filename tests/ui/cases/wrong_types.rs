use attr_core::prelude::*;

#[derive(AttributeData)]
struct Expressions {
    #[attribute]
    level: u8,
    #[attribute(formula = 10 * level)]
    health: f32,
}

#[derive(AttributeData)]
struct NotConstant {
    #[attribute(max = cap())]
    speed: f32,
}

fn cap() -> f32 {
    1.0
}

#[derive(AttributeData)]
#[attribute(types = Absent)]
struct NoSuchEnum {
    #[attribute]
    speed: f32,
    #[attribute(max = speed)]
    luck: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Underived {
    Speed,
    Luck,
}

#[derive(AttributeData)]
#[attribute(types = Underived)]
struct NoDerive {
    #[attribute]
    speed: f32,
    #[attribute(max = speed)]
    luck: f32,
}

fn main() {}

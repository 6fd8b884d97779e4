use attr_core::prelude::*;

const LOW: f32 = 0.25;
const HIGH: f64 = 2.5;

#[derive(AttributeData)]
struct Crossed {
    #[attribute(min = 10, max = 1, default = 5)]
    literals: f32,
    #[attribute(min = HIGH, max = Self::CAP * LOW)]
    constants: f32,
}

impl Crossed {
    const CAP: f32 = 2.0;
}

#[derive(AttributeData)]
struct NotFinite {
    #[attribute(min = f32::NAN, max = 1)]
    nan: f32,
    #[attribute(max = f64::INFINITY)]
    infinite: f32,
}

#[derive(AttributeData)]
struct CannotHold {
    #[attribute(max = 300)]
    too_high: u8,
    #[attribute(min = 0, max = 0.5)]
    fraction: i32,
    #[attribute(min = -1, max = 10)]
    negative: u32,
    #[attribute(max = 1e39)]
    huge: f32,
    #[attribute(max = 1 / 2)]
    divided: f32,
}

#[derive(AttributeData)]
struct Defaults {
    #[attribute(default = 300)]
    too_high: u8,
    #[attribute(min = 1, default = 0)]
    below: f32,
    #[attribute(max = 1, default = 1.5)]
    above: f32,
    #[attribute(default = above)]
    moving: f32,
}

// Only the bound that names the parameter waits for a full build.
#[derive(AttributeData)]
struct Generic<const N: u8> {
    #[attribute(min = -1, max = N)]
    level: u8,
}

fn main() {}

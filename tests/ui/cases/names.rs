use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    MaxHealth,
    Speed,
    Luck,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct NoSuchVariant {
    #[attribute(type = "MaxHelth", min = 1)]
    max_health: f32,
    #[attribute(max = max_health)]
    sped: f32,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct NoIdentifier {
    #[attribute(type = "Max Health")]
    spaced: f32,
    #[attribute(type = "")]
    empty: f32,
    #[attribute(type = "fn")]
    keyword: f32,
    #[attribute(type = 3)]
    number: f32,
}

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct Twice {
    #[attribute]
    speed: f32,
    #[attribute(type = "Speed")]
    pace: f32,
}

#[derive(AttributeData)]
#[attribute(types = Stat, value = f64)]
struct ValueOfSharedEnum {
    #[attribute]
    speed: f32,
}

#[derive(AttributeData)]
struct Collisions {
    #[attribute]
    bonus: f32,
    #[attribute]
    set_bonus: f32,
    #[attribute(alias = "Bonus")]
    luck: f32,
}

#[derive(AttributeData)]
struct OwnMethod {
    #[attribute]
    speed: f32,
}

impl OwnMethod {
    fn set_speed(&mut self) {}
}

fn main() {
    let _ = |a: NoSuchVariant, b: NoIdentifier, c: Twice| (a.max_health(), b.spaced(), c.pace());
}

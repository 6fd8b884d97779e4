use attr_core::prelude::*;

#[derive(AttributeData)]
enum Enum {
    Speed,
}

#[derive(AttributeData)]
union Union {
    speed: f32,
}

#[derive(AttributeData)]
struct Tuple(#[attribute] f32);

#[derive(AttributeData)]
struct Unannotated {
    speed: f32,
}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum WithData {
    Speed,
    Resistance(u8),
    #[attribute(min = 0)]
    Luck,
}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Empty {}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
struct Struct;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Generic<const N: usize> {
    Speed,
}

#[derive(AttributeType)]
struct MeantAsData {
    name: String,
}

fn main() {
    let _ = (Enum::FIELDS, Union::FIELDS, Tuple::FIELDS, Unannotated::FIELDS);
    let _ = (WithData::ALL, Empty::ALL, Struct::ALL, Generic::<1>::ALL);
}

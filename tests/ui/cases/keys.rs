use attr_core::prelude::*;

#[derive(AttributeData)]
struct Unknown {
    #[attribute(pool, mxa = 1)]
    misspelt: u32,
    #[attribute(maximum = 1)]
    spelt_out: f32,
    #[attribute(colour = "red")]
    unheard_of: f32,
    #[attribute(value = f64)]
    misplaced: f32,
}

#[derive(AttributeData)]
struct Repeated {
    #[attribute(min = 0, min = 1)]
    in_one_list: f32,
    #[attribute(max = 1)]
    #[attribute(max = 2)]
    in_two: f32,
}

#[derive(AttributeData)]
struct Malformed {
    #[attribute(min, max = )]
    no_value: f32,
    #[attribute(min = 0 max = 1)]
    no_comma: f32,
    #[attribute(min: 0, 5)]
    no_key: f32,
    #[attribute = "Speed"]
    no_list: f32,
    #[attribute(min = "0", max = true)]
    no_number: f32,
    #[attribute(round = "floor", label = 3, accessors = "no")]
    wrong_words: f32,
}

#[derive(AttributeData)]
#[attribute(value = u8, max = 1)]
struct OnTheStruct {
    #[attribute]
    speed: f32,
}

fn main() {
    let _ = |unknown: Unknown| (unknown.misspelt(), unknown.validate(), UnknownAttribute::UnheardOf);
}

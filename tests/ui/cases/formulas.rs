use attr_core::prelude::*;

#[derive(AttributeData)]
struct Cycles {
    #[attribute(formula = 2.0 * rage)]
    attack: f32,
    #[attribute(max = fury)]
    rage: f32,
    #[attribute(formula = attack + 1.0)]
    fury: f32,
    #[attribute(max = own + 1.0)]
    own: f32,
}

#[derive(AttributeData)]
struct Pools {
    #[attribute(pool)]
    bottomless: u32,
    #[attribute(pool, max = 10, formula = 2.0 * bottomless)]
    computed: f32,
}

#[derive(AttributeData)]
struct Names {
    #[attribute]
    vitality: f32,
    #[attribute(formula = 10.0 * vitalty)]
    misspelt: f32,
    #[attribute(max = vitallity)]
    misspelt_bound: f32,
    #[attribute(formula = { let vitality = 2.0; vitality })]
    rebound: f32,
    #[attribute(formula = dbg!(vitality))]
    in_macro: f32,
}

fn main() {}

use attr_core::prelude::*;

#[derive(AttributeData, serde::Deserialize)]
pub struct Fighter {
    pub name: String,
    #[attribute(min = 1, max = 99)]
    vitality: u8,
    #[attribute(formula = 10.0 * vitality)]
    max_health: f32,
    #[attribute(max = max_health, pool)]
    health: f32,
    #[attribute(min = 0)]
    attack: f32,
}

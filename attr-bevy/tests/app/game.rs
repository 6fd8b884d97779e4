//! The one kind of character in these tests.

use attr_bevy::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Health,
    Speed,
}

#[derive(AttributeData, Clone, Debug, serde::Deserialize)]
#[attribute(types = Stat)]
pub struct Hero {
    #[attribute(min = 0, max = 100, pool)]
    pub health: f32,
    #[attribute(min = 0, max = 5000)]
    pub speed: f32,
}

pub const HERO: Hero = Hero { health: 100.0, speed: 10.0 };

//! What the fuzz targets share.

#[path = "../../tests/world/random_fight.rs"]
pub mod fight;
#[path = "../../tests/saves/version_1/game.rs"]
pub mod fixture;
pub mod game;
pub mod laws;
pub mod play;
pub mod row;
pub mod tree;
pub mod wire;

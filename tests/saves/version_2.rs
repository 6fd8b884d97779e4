//! The saves directly in `version_2/` hold the same moment as those in `version_1/`, whose tests check its
//! values. They too must load for ever, so they are never edited.

mod mechanics;

use attr_core::{
    prelude::*,
    save::{SavedActor, SavedWorld},
};

use crate::{
    formats::{Format, clean},
    version_1::{self, game::rules},
};

#[test]
fn worlds_load_as_those_of_version_1_do() {
    let load = |format: Format, bytes: &[u8]| {
        clean(World::restore(rules(), format.read::<SavedWorld>(bytes).unwrap()).unwrap())
    };
    let expected = load(Format::Json, version_1::WORLD_JSON);
    assert_eq!(load(Format::Json, include_bytes!("version_2/world.json")), expected);
    assert_eq!(load(Format::Postcard, include_bytes!("version_2/world.bin")), expected);
}

#[test]
fn actors_load_as_those_of_version_1_do() {
    let load = |format: Format, bytes: &[u8]| {
        let mut world = World::new(rules(), 0);
        world.restore_actor(format.read::<SavedActor>(bytes).unwrap()).unwrap();
        world
    };
    let expected = load(Format::Json, version_1::ACTOR_JSON);
    assert_eq!(load(Format::Json, include_bytes!("version_2/actor.json")), expected);
    assert_eq!(load(Format::Postcard, include_bytes!("version_2/actor.bin")), expected);
}

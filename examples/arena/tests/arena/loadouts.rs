//! The player's slots and bindings.

use std::fs;

use arena::{
    loadout::{FILE_NAME, Loadout},
    scene::Side::Blue,
};
use attr_core::prelude::*;

use crate::ring::{Ring, copy_of_content};

fn bound_to(ring: &Ring, player: ActorId, key: &str) -> Option<String> {
    let ability = ring.0.world.actor(player).unwrap().ability_for_key(key)?;
    Some(ring.0.world.ability(ability).unwrap().name().into())
}

/// The starter loadout, with the ability `new` on G.
fn with_new_ability() -> Loadout {
    let mut ring = Ring::new("abilities.new = {}");
    let player = ring.place(Blue, [0.0, 0.0]);
    let world = &mut ring.0.world;
    assert_eq!(Loadout::starter(world.rules().content()).equip(world, player), [""; 0]);
    let ability = world.grant(player, "new").unwrap();
    world.fill_slot(10, ability).unwrap();
    world.bind_key(player, 10, Some("G")).unwrap();
    Loadout::of(world.actor(player).unwrap())
}

#[test]
fn slots_and_bindings_come_back_from_the_file_which_is_not_content() {
    let folder = copy_of_content();
    assert_eq!(Loadout::load(folder.path()).unwrap(), None);
    with_new_ability().save(folder.path()).unwrap();
    attr_core::files::load(folder.path()).unwrap();

    let mut ring = Ring::new("abilities.new = {}");
    let player = ring.place(Blue, [0.0, 0.0]);
    assert_eq!(Loadout::load(folder.path()).unwrap().unwrap().equip(&mut ring.0.world, player), [""; 0]);
    assert_eq!(["G", "Space"].map(|key| bound_to(&ring, player, key).unwrap()), ["new", "dash"]);
}

#[test]
fn an_ability_that_is_gone_is_reported_and_the_rest_are_equipped_once() {
    let mut ring = Ring::new("");
    let player = ring.place(Blue, [0.0, 0.0]);
    for _ in 0..2 {
        let errors = with_new_ability().equip(&mut ring.0.world, player);
        assert!(errors.len() == 1 && errors[0].contains("`new`"), "{errors:?}");
        assert_eq!(["G", "Space"].map(|key| bound_to(&ring, player, key)), [None, Some("dash".into())]);
        assert_eq!(ring.0.world.actor(player).unwrap().abilities().len(), 8);
    }
}

#[test]
fn a_corrupt_or_newer_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (text, reason) in [("slots = [", "line 1"), ("version = 2\nslots = []", "version 2 is newer")] {
        fs::write(folder.path().join(FILE_NAME), text).unwrap();
        let message = Loadout::load(folder.path()).unwrap_err().to_string();
        assert!(message.contains(FILE_NAME) && message.contains(reason), "{message}");
    }
}

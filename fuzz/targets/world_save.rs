//! A save of a world or of one actor, in JSON or binary. What restores is played and saved again.
//!
//! A binary input is a byte for the version, and what lies under the checksum, which is added here.

#![no_main]

use std::sync::LazyLock;

use attr_core::{
    prelude::*,
    save::{SavedActor, SavedWorld},
};
use attr_fuzz::{
    fixture::{self, Game},
    game::{GAMES, skirmish},
    laws::{assert_world_round_trips, through_json, through_postcard},
    play::stir,
    tree::{Grafter, put},
};
use serde::{Serialize, de::DeserializeOwned};

const FIXTURE: &str = include_str!("../../tests/saves/version_1/world.json");
const VERSION_1: [&[u8]; 2] = [
    include_bytes!("../../tests/saves/version_1/world.bin"),
    include_bytes!("../../tests/saves/version_1/actor.bin"),
];

static GAME: LazyLock<Game> = LazyLock::new(|| {
    World::restore(fixture::rules(), serde_json::from_str::<SavedWorld>(FIXTURE).unwrap()).unwrap().0
});

static GRAFTER: LazyLock<Grafter> = LazyLock::new(|| {
    let saves = GAMES.iter().map(|game| serde_json::to_value(game.world.save()).unwrap());
    Grafter::new(saves.chain([serde_json::from_str(FIXTURE).unwrap()]))
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let fresh = seed.is_multiple_of(64).then(|| genuine((seed / 64).into())).flatten();
    let fresh = fresh.and_then(|bytes| put(&bytes, &mut data[..most]));
    fresh.unwrap_or_else(|| GRAFTER.mutate(data, size, most, seed))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let game = &GAMES[data.len() % GAMES.len()];
    let mut fight = game.world.clone();
    if data.len().is_multiple_of(5) {
        fight.reload(game.patch.clone()).unwrap();
    }
    if let Some(saved) = read::<SavedWorld>("SavedWorld", data) {
        restore(&GAME, &saved, |_| {});
        restore(&fight, &saved, |world| skirmish(world, 0, 20));
    }
    if let Some(saved) = read::<SavedActor>("SavedActor", data) {
        restore_actor(&GAME, &saved);
        restore_actor(&fight, &saved);
    }
});

fn restore<K: AttributeType, C: EffectContext>(
    like: &World<K, C>,
    saved: &SavedWorld,
    play: impl Fn(&mut World<K, C>),
) {
    match World::restore(like.rules().clone(), saved) {
        Ok((mut world, report)) => {
            assert_eq!(report.to_string().is_empty(), report.is_clean());
            assert_world_round_trips(&world, through_json);
            stir(&mut world);
            play(&mut world);
            assert_world_round_trips(&world, through_postcard);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

fn restore_actor<K: AttributeType, C: EffectContext>(host: &World<K, C>, saved: &SavedActor) {
    let mut world = host.clone();
    if world.restore_actor(saved).is_ok() {
        stir(&mut world);
        assert_world_round_trips(&world, through_postcard);
    } else {
        assert!(world == *host, "a refused actor changed the world");
    }
}

fn read<T: DeserializeOwned>(name: &str, data: &[u8]) -> Option<T> {
    if data.starts_with(b"{") {
        return serde_json::from_slice(data).ok();
    }
    let (&version, data) = data.split_first()?;
    let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    let checksum = name.as_bytes().iter().chain(data).fold(0xCBF2_9CE4_8422_2325, fnv);
    let sealed =
        postcard::to_allocvec(&(u32::from(version), [data, &checksum.to_le_bytes()].concat())).ok()?;
    postcard::from_bytes(&sealed).ok()
}

/// A true save of a fight or of one of its actors, as an input.
fn genuine(seed: u64) -> Option<Vec<u8>> {
    let mut world = GAMES[seed as usize % GAMES.len()].world.clone();
    skirmish(&mut world, seed, seed as usize % 59);
    let is_text = seed & 1 == 0;
    match seed / 2 % 5 {
        0 => write("SavedWorld", &GAME.save(), is_text),
        1 => unsealed(VERSION_1[seed as usize % 2]),
        2 => write("SavedWorld", &world.save(), is_text),
        _ => write("SavedActor", &world.save_actor(world.actors().next()?.id()).ok()?, is_text),
    }
}

fn write<T: Serialize + DeserializeOwned + PartialEq>(
    name: &str,
    saved: &T,
    is_text: bool,
) -> Option<Vec<u8>> {
    let input = if is_text {
        serde_json::to_vec(saved).ok()?
    } else {
        unsealed(&postcard::to_allocvec(saved).ok()?)?
    };
    assert!(read::<T>(name, &input).as_ref() == Some(saved), "`read` no longer makes the checksum");
    Some(input)
}

/// A binary save as an input.
fn unsealed(save: &[u8]) -> Option<Vec<u8>> {
    let (version, sealed): (u8, Vec<u8>) = postcard::from_bytes(save).ok()?;
    Some([&[version], sealed.split_last_chunk::<8>()?.0].concat())
}

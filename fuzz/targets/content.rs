//! A content file in any format. What loads is written, edited, built into rules and played.

#![no_main]

use std::{fs, sync::LazyLock, time::Duration};

use attr_core::{
    content::{NameKind, Vocabulary},
    files::{ContentFiles, Loader, SaveError},
    prelude::*,
};
use attr_fuzz::{
    fight::{self, Fight, HERO},
    laws::{assert_content_round_trips, assert_world_round_trips, through_postcard},
    play::{FIGHTS, skirmish, stir},
    tree::Grafter,
};

static GRAFTER: LazyLock<Grafter> = LazyLock::new(|| {
    let in_full = serde_json::to_value(fight::content(0)).unwrap();
    Grafter::new([toml::from_str(fight::TOML).unwrap(), in_full])
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    GRAFTER.mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let loaded = ["a.toml", "a.json", "a.ron"].map(|name| Loader::new().bytes(name, file).load());
    for error in loaded.iter().filter_map(|loaded| loaded.as_ref().err()) {
        assert!(!error.problems().is_empty() && !error.to_string().is_empty());
    }
    if loaded[0].is_ok() {
        edit(file);
    }
    // Postcard is how a host sends content to its clients.
    let Some(content) = loaded.into_iter().flatten().next().or_else(|| postcard::from_bytes(file).ok())
    else {
        return;
    };
    assert_content_round_trips(&content);
    if let Ok(rules) = FIGHTS[0].rules().with_content(content.clone()) {
        play(World::new(rules, 1), file.len() as u64);
        let mut world = FIGHTS[0].clone();
        world.reload(content).unwrap();
        world.advance(Duration::from_millis(300));
        assert_world_round_trips(&world, Clone::clone);
    }
});

fn play(mut world: Fight, seed: u64) {
    let content = world.rules().content().clone();
    let heroes = [0, 1].map(|team| world.spawn(&HERO, Team(team)).unwrap());
    for (name, _) in content.abilities.iter() {
        _ = world.grant(heroes[0], name);
    }
    for (place, (name, _)) in content.effects.iter().enumerate() {
        _ = world.apply(heroes[place % 2], name, Cause::by(heroes[0]).given("power", 5.0));
    }
    stir(&mut world);
    skirmish(&mut world, seed, 40);
    assert_world_round_trips(&world, through_postcard);
}

/// An edit to a TOML file is saved whole, or refused with the file as it was.
fn edit(file: &[u8]) -> Option<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    fs::write(&path, file).unwrap();
    let mut files = ContentFiles::open(&path).unwrap();
    let mut edited = files.content().clone();
    let first = edited.effects.iter().next()?.0.to_string();
    edited.effects.get_mut(&first)?.chance = fight::content(0).effects.get("stun")?.chance.clone();
    edited.rename(NameKind::Effect, &first, "renamed").ok()?;
    let wanted = edited.effects.get("renamed").cloned();
    match files.save(&mut edited, &Vocabulary::default()) {
        Ok(()) => assert_eq!(files.reload().unwrap().effects.get("renamed"), wanted.as_ref()),
        Err(error @ SaveError::Layout { .. }) => panic!("{error}"),
        Err(_) => assert_eq!(fs::read(&path).unwrap(), file),
    }
    Some(())
}

//! A content file in any format. What loads is written, edited, built into rules and played.

#![no_main]

use std::{fs, sync::LazyLock, time::Duration};

use attr_core::{
    content::{NameKind, Vocabulary},
    files::{ContentFiles, Loader, SaveError},
    prelude::*,
};
use attr_fuzz::{
    fight,
    game::{self, GAMES, crowd, skirmish},
    laws::{assert_content_round_trips, assert_world_round_trips, through_postcard},
    play::stir,
    tree::Grafter,
};

static COMMON: LazyLock<Content> = LazyLock::new(|| {
    let text = r#"
        tags = [
            "Dead", "Attack", "Card", "Debuff", "Status.Stun", "Status.Silenced", "Status.Burning",
            "Damage.Physical", "Damage.Magic", "Damage.True", "Damage.Fire",
        ]
        combat.vital = "Health"
        variables = { Combo = 2, Strength = 9, Resistance = 0, Evasion = 0.1, Haste = 0, Dealt = 1, Taken = 1 }
    "#;
    Loader::new().text("common.toml", text).load().unwrap()
});

static GRAFTER: LazyLock<Grafter> = LazyLock::new(|| {
    let in_full = serde_json::to_value(&GAMES[0].patch).unwrap();
    Grafter::new([toml::from_str(fight::TOML).unwrap(), toml::from_str(game::TOML).unwrap(), in_full])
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
    let (host, seed) = (&GAMES[file.len() % GAMES.len()].world, file.len() as u64);
    let build = |content| host.rules().with_content(content);
    if let Ok(rules) = build(content.clone()).or_else(|_| build(completed(content))) {
        let mut world = host.clone();
        world.reload(rules.content().clone()).unwrap();
        world.advance(Duration::from_millis(300));
        assert_world_round_trips(&world, Clone::clone);

        let mut world = crowd(World::new(rules, 1));
        stir(&mut world);
        skirmish(&mut world, seed, 40);
        assert_world_round_trips(&world, through_postcard);
    }
});

/// Adds what the seeds from `tests/mechanics` and the manual take for granted.
fn completed(mut content: Content) -> Content {
    for tag in COMMON.tags.iter().filter(|tag| !content.tags.contains(tag)).collect::<Vec<_>>() {
        content.tags.push(tag.clone());
    }
    for (name, variable) in COMMON.variables.iter() {
        content.variables.remove(name);
        content.variables.push(name, variable.clone());
    }
    content.combat.vital = COMMON.combat.vital.clone();
    content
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

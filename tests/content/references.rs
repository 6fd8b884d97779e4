//! What uses a definition, and renaming it.

use attr_core::{
    content::{NameKind, ProblemKind},
    files,
};

use crate::{game, toml};

#[test]
fn uses_are_listed_by_path_and_a_tag_counts_those_beneath_it() {
    let content = files::load(game("toml")).unwrap();
    let uses = |kind, name| content.uses(kind, name).iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(uses(NameKind::Effect, "stun"), ["abilities.fireball.on_hit[1].when.then[0].apply.effect"]);
    assert_eq!(uses(NameKind::Ability, "fireball"), ["ability_sets.mage[0]"]);
    assert_eq!(uses(NameKind::Tag, "Damage"), ["effects.burn.on_tick[0].damage.tags[0]"]);
    assert_eq!(uses(NameKind::Tag, "Dam"), [""; 0]);
}

#[test]
fn a_rename_reaches_every_reference() {
    let text = std::fs::read_to_string(game("toml")).unwrap();
    for (kind, from, to) in [
        (NameKind::Effect, "burn", "scald"),
        (NameKind::Ability, "fireball", "bolt"),
        (NameKind::Tag, "Status", "State"),
    ] {
        let mut content = toml(&text);
        content.rename(kind, from, to).unwrap();
        assert_eq!(content, toml(&text.replace(from, to)));
    }
}

#[test]
fn a_refused_rename_changes_nothing() {
    let original = files::load(game("toml")).unwrap();
    for (from, to, kind) in [
        ("burn", "stun", ProblemKind::Duplicate),
        ("ice", "snow", ProblemKind::UnknownName),
        ("burn", "", ProblemKind::BadName),
    ] {
        let mut content = original.clone();
        assert_eq!(content.rename(NameKind::Effect, from, to).unwrap_err().problems()[0].kind(), kind);
        assert_eq!(content, original);
    }
}

//! Definitions that start from another.

use std::fs;

use attr_core::{
    content::{Ability, Content, Cooldown, Effect, NameKind, ProblemKind, Vocabulary},
    files::{self, Loader},
};

use crate::{game_text, generate::Generator, problems, saving::Project, toml};

const BASE: &str = "tags = ['A', 'B']
[abilities.dart]
alias = 'needle'
tags = ['A']
unstoppable = true
requires = { all = 'A', none = 'B' }
stats = { power = 10, reach = 20 }
cast_time = 1
cooldown = { duration = 4, charges = 2 }
delivery.projectiles = { speed = 12, range = 30 }
on_hit = [{ cue = 'a' }, { cue = 'b' }]
";

fn child(lines: &str) -> String {
    format!("[abilities.heavy]\nextends = 'dart'\n{lines}\n")
}

/// The child without what makes it one.
fn flat(content: &Content, name: &str) -> Ability {
    let mut ability = content.abilities.get(name).unwrap().clone();
    (ability.extends, ability.without) = (None, Vec::new());
    ability
}

/// `BASE` with one piece of its text replaced, and no alias.
fn base_with(old: &str, new: &str) -> Ability {
    assert!(BASE.contains(old));
    flat(&toml(&BASE.replace(old, new).replace("alias = 'needle'", "")), "dart")
}

fn round_trips(content: &Content) -> [Content; 4] {
    [
        toml(&files::to_toml(content).unwrap()),
        postcard::from_bytes(&postcard::to_allocvec(content).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(content).unwrap()).unwrap(),
        Loader::new().text("a.ron", &ron::to_string(content).unwrap()).load().unwrap(),
    ]
}

fn dart(content: &mut Content) -> &mut Ability {
    content.abilities.get_mut("dart").unwrap()
}

fn heavy(content: &mut Content) -> &mut Ability {
    content.abilities.get_mut("heavy").unwrap()
}

#[test]
fn tables_merge_and_anything_else_is_replaced() {
    for (lines, old, new) in [
        ("", "", ""),
        ("cooldown = 9", "duration = 4", "duration = 9"),
        ("cooldown.charges = 1", "charges = 2", "charges = 1"),
        ("requires = []", "all = 'A', ", ""),
        ("stats = { spin = 1, power = 25 }", "power = 10, reach = 20", "power = 25, reach = 20, spin = 1"),
        ("delivery.projectiles.range = 6", "range = 30", "range = 6"),
        ("delivery = 'projectiles'", "", ""),
        ("delivery = 'target'", "delivery.projectiles = { speed = 12, range = 30 }", "delivery = 'target'"),
        ("on_hit.cue = 'c'", "{ cue = 'a' }, { cue = 'b' }", "{ cue = 'c' }"),
        ("tags = []", "tags = ['A']\n", ""),
        ("unstoppable = false", "unstoppable = true", ""),
        ("without = 'cast_time'", "cast_time = 1", ""),
        ("without = ['stats.power']", "power = 10, ", ""),
        ("without = 'cooldown'\ncooldown = 9", "{ duration = 4, charges = 2 }", "9"),
    ] {
        let content = Loader::new().text("a.toml", &child(lines)).text("b.toml", BASE);
        let content = content.load_checked(&Vocabulary::default()).unwrap();
        assert_eq!(flat(&content, "heavy"), base_with(old, new), "{lines}");
        round_trips(&content).iter().for_each(|copy| assert_eq!(*copy, content, "{lines}"));
    }
}

#[test]
fn chains_cross_files_and_formats() {
    let content = Loader::new()
        .text("a.json", r#"{"effects": {"c": {"stacking": {"per": "source"}, "extends": "b"}}}"#)
        .text("b.ron", r#"(effects: {"b": (extends: Some("a"), duration: 7)})"#)
        .text("c.toml", "[effects.a]\nduration = 1\nstacking = 3");
    let expected = toml("[effects.c]\nduration = 7\nstacking = { limit = 3, per = 'source' }");
    let expected = expected.effects.get("c").unwrap().clone().extends("b");
    assert_eq!(content.load().unwrap().effects.get("c"), Some(&expected));
}

#[test]
fn a_child_that_is_built_in_rust_inherits_what_it_leaves_alone() {
    let mut content = toml(BASE).ability("heavy", Ability::default().extends("dart").cooldown(1));
    content.apply_extends();
    assert_eq!(flat(&content, "heavy"), base_with("duration = 4", "duration = 1"));
}

#[test]
fn a_key_stays_the_childs_own_though_it_equals_the_bases() {
    let content = toml(&format!("{BASE}{}", child("cooldown = 4")));
    for mut copy in round_trips(&content).into_iter().chain([content]) {
        dart(&mut copy).cooldown = Some(Cooldown::from(5).charges(3));
        copy.apply_extends();
        assert_eq!(heavy(&mut copy).cooldown, Some(Cooldown::from(4).charges(3)));
    }
}

#[test]
fn each_mistake_is_reported_once_where_it_is() {
    use ProblemKind::*;
    for (text, kind, line, message) in [
        ("[effects.burn]\n[effects.b]\nextends = 'brn'\nperiod = 1", UnknownName, 3, "did you mean `burn`?"),
        ("[abilities.a]\n[effects.b]\nextends = 'a'", UnknownName, 3, "unknown effect `a`"),
        ("[effects.a]\nextends = 'a'", Cycle, 2, "a -> a"),
        (
            "effects.c.extends = 'a'\neffects.a.extends = 'b'\neffects.b.extends = 'a'",
            Cycle,
            2,
            "a -> b -> a",
        ),
        ("[effects.b]\nextends = 'a'\n[effects.a]\ntags = 'X'", UnknownName, 4, "unknown tag `X`"),
        (
            "[abilities.a]\n[abilities.b]\nextends = 'a'\ncooldown.charges = 2",
            Missing,
            4,
            "`cooldown.duration`",
        ),
        (
            "[abilities.a]\n[abilities.b]\nextends = 'a'\ncosts.pool = 'Mana'",
            Missing,
            4,
            "`amount` is missing",
        ),
        (
            "[effects.a]\n[effects.b]\nextends = 'a'\nwithout = 'perod'",
            UnknownKey,
            4,
            "did you mean `period`?",
        ),
        ("[effects.a]\nwithout = 'period'", Unused, 2, "without `extends`"),
        (
            "effects.a = { duration = 1, ticks = 2 }\n[effects.b]\nextends = 'a'\nduration = 'forever'",
            Unused,
            2,
            "inherited from `a`; `without = \"ticks\"`",
        ),
    ] {
        let found = problems(Loader::new().text("a.toml", text));
        let [problem] = &found[..] else { panic!("{text}: {found:#?}") };
        assert_eq!((problem.kind(), problem.line()), (kind, Some(line)), "{problem}");
        assert!(problem.message().contains(message), "{problem}");
    }
    let json = r#"{"abilities":{"a":{"cooldown":{"charges":2}}}}"#;
    assert!(
        serde_json::from_str::<Content>(json).unwrap_err().to_string().contains("missing field `duration`")
    );
}

#[test]
fn a_long_chain_is_followed_and_a_large_copy_is_refused() {
    let chain = |base: Effect, length: usize| {
        let link = |place: usize| Effect::default().extends(&*format!("e{}", place + 1));
        let children =
            (0..length).fold(Content::default(), |all, place| all.effect(&format!("e{place}"), link(place)));
        children.effect(&format!("e{length}"), base)
    };
    let mut content = chain(Effect::lasting(3), 10_000);
    content.apply_extends();
    assert_eq!(content.effects.get("e0"), Some(&Effect::lasting(3).extends("e1")));

    let found = chain(Effect::instant().description("x".repeat(1 << 20)), 1000).check(&Vocabulary::default());
    let [problem] = &found[..] else { panic!("{found:#?}") };
    assert!(problem.message().contains("limit of 200000"), "{problem}");
}

#[test]
fn saving_writes_only_what_a_child_gives_itself() {
    let mut project = Project::new(&[("a.toml", &child("tags = ['A'] # Pinned.")), ("b.toml", BASE)]);
    let mut step = |edit: &dyn Fn(&mut Content), lines: &str| {
        project.save(edit).unwrap();
        let text = fs::read_to_string(project.folder.path().join("a.toml")).unwrap();
        assert_eq!(text.replace('"', "'"), child(lines));
        heavy(&mut files::load(project.folder.path()).unwrap()).clone()
    };
    let saved = step(&|it| dart(it).cooldown = Some(Cooldown::from(5).charges(3)), "tags = ['A'] # Pinned.");
    assert_eq!(saved.cooldown, Some(Cooldown::from(5).charges(3)));
    step(&|it| it.rename(NameKind::Tag, "A", "C").unwrap(), "tags = ['C'] # Pinned.");
    step(&|it| heavy(it).tags.clear(), "tags = [] # Pinned.");
    step(&|it| (heavy(it).tags, heavy(it).unstoppable) = (vec!["C".into()], false), "unstoppable = false");
    step(
        &|it| heavy(it).cooldown = Some(Cooldown::from(5)),
        "unstoppable = false\ncooldown = { charges = 1 }",
    );
    let saved = step(
        &|it| (heavy(it).cooldown, _) = (None, heavy(it).stats.remove("reach")),
        "unstoppable = false\nwithout = ['stats.reach', 'cooldown']",
    );
    assert_eq!((saved.cooldown, saved.stats.len()), (None, 1));

    project.save(|it| it.rename(NameKind::Ability, "dart", "arrow").unwrap()).unwrap();
    let text = fs::read_to_string(project.folder.path().join("a.toml")).unwrap();
    assert!(text.contains("extends = \"arrow\"\nunstoppable = false\nwithout"), "{text}");
}

#[test]
fn a_definition_that_gains_a_base_inherits_the_defaults_that_it_spelt_out() {
    let text = "[abilities.heavy]\nunstoppable = false\ncooldown = { duration = 9, charges = 1 }\n";
    let mut project = Project::new(&[("a.toml", text), ("b.toml", BASE)]);
    project.save(|it| heavy(it).extends = Some("dart".into())).unwrap();
    assert_eq!(flat(project.files.content(), "heavy"), base_with("duration = 4", "duration = 9"));
}

#[test]
fn any_edit_to_a_child_is_kept_and_any_valid_edit_is_saved() {
    let children =
        "[abilities.heavy]\nextends = 'fireball'\ncooldown = 9\n[effects.scald]\nextends = 'burn'\n";
    for seed in 0..80 {
        let mut project = Project::new(&[("a.toml", &game_text()), ("b.toml", children)]);
        let (mut generator, mut expected) = (Generator::new(seed), project.files.content().clone());
        for _ in 0..6 {
            let mut edited = expected.clone();
            match generator.below(4) {
                0 => generator.edit(edited.abilities.get_mut("fireball").unwrap()),
                1 => generator.edit(edited.effects.get_mut("burn").unwrap()),
                2 => generator.edit(edited.effects.get_mut("scald").unwrap()),
                _ => {
                    let parentage = |it: &mut Content| (heavy(it).extends.clone(), heavy(it).without.clone());
                    generator.edit(heavy(&mut edited));
                    let mut wanted = flat(&edited, "heavy");
                    if parentage(&mut edited) == parentage(&mut expected) {
                        edited.apply_extends();
                        // Inherited entries keep the base's order.
                        assert!(
                            wanted
                                .stats
                                .iter()
                                .all(|(name, it)| heavy(&mut edited).stats.get(name) == Some(it))
                        );
                        wanted.stats = heavy(&mut edited).stats.clone();
                        assert_eq!(flat(&edited, "heavy"), wanted, "seed {seed}");
                    }
                }
            }
            edited.apply_extends();
            if !edited.check(&Vocabulary::default()).iter().any(|problem| problem.is_error()) {
                expected = edited;
            }
        }
        round_trips(&expected).iter().for_each(|copy| assert_eq!(*copy, expected, "seed {seed}"));
        project
            .save(|content| *content = expected.clone())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let mut saved = files::load(project.folder.path()).unwrap();
        assert_eq!(saved.effects.get("scald"), expected.effects.get("scald"), "seed {seed}");
        assert_eq!(heavy(&mut saved).cooldown, heavy(&mut expected).cooldown, "seed {seed}");
    }
}

//! Several files, folders, versions and limits.

use attr_core::{
    content::{Content, ProblemKind, Vocabulary},
    files::{self, Loader},
};

use crate::{folder, game, problems, toml};

fn effects(content: &Content) -> Vec<&str> {
    content.effects.iter().map(|(name, _)| name.as_str()).collect()
}

#[test]
fn a_folder_loads_in_the_order_of_its_names_without_other_files() {
    let folder = folder(&[
        ("c.ron", r#"(tags: "C", effects: { "c": () })"#),
        ("b/deep.json", r#"{ "tags": "B", "effects": { "b": {} } }"#),
        ("a.toml", "tags = 'A'\n[effects.z]\n[effects.a]"),
        ("notes.txt", "not content"),
        ("a.toml~", "a backup"),
        (".#a.toml", "a lock"),
        (".git/config.json", "hidden"),
    ]);
    let content = files::load(folder.path()).unwrap();
    assert_eq!(effects(&content), ["z", "a", "b", "c"]);
    assert_eq!(content.tags, ["A", "B", "C"]);
}

#[test]
fn paths_and_texts_load_in_the_order_given_and_each_file_once() {
    let folder = folder(&[("a.toml", "[effects.a]"), ("b.toml", "[effects.b]")]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("loop")).unwrap();
    let loader = Loader::new().path(folder.path().join("b.toml")).text("m.toml", "[effects.m]");
    let content = loader.path(folder.path()).path(folder.path()).load().unwrap();
    assert_eq!(effects(&content), ["b", "m", "a"]);
}

#[test]
fn a_path_with_nothing_to_load_is_named() {
    let folder = folder(&[("notes.txt", "")]);
    for (name, message) in [
        ("", "the folder has no .toml"),
        ("gone.toml", "cannot read the file"),
        ("notes.txt", "ends in .toml"),
    ] {
        let path = folder.path().join(name);
        let [problem] = &problems(Loader::new().path(&path))[..] else { panic!("{name}") };
        assert_eq!((problem.kind(), problem.file()), (ProblemKind::Unreadable, path.to_str()));
        assert!(problem.message().contains(message), "{problem}");
    }
}

#[test]
fn a_definition_or_setting_in_two_files_names_both() {
    let loader = Loader::new()
        .text("a.toml", "slots = 4\n\n[effects.burn]")
        .text("b.json", "{ \"effects\": { \"burn\": {} },\n\"slots\": 5 }");
    assert_eq!(
        loader.load().unwrap_err().to_string(),
        "b.json:1: effects.burn: `burn` is defined twice; the first is at a.toml:3\n\
         b.json:2: slots: `slots` is defined twice; the first is at a.toml:1"
    );
}

#[test]
fn a_newer_version_is_refused_without_complaints_about_its_keys() {
    assert_eq!(toml("version = 1"), Content::default());
    assert_eq!(
        Loader::new().text("a.toml", "novelty = 1\nversion = 2").load().unwrap_err().to_string(),
        "a.toml:2: this content is in format version 2, and this program reads up to version 1"
    );
    assert!(problems(Loader::new().text("a.toml", "version = '1.2'"))[0].message().contains("whole number"));
}

#[test]
fn a_broken_file_hides_no_other_files_keys_and_blames_no_names() {
    let loader = Loader::new()
        .text("a.toml", "tags = ['Stun'\n[effects.a]")
        .text("b.json", "{\n\"effects\": {\n\"b\" {} } }")
        .text("c.ron", "(\neffects: { \"c\": (durtion: 1, grants: \"Stun\") })");
    let found = problems(loader);
    let places: Vec<_> =
        found.iter().map(|problem| (problem.file().unwrap(), problem.line().unwrap())).collect();
    assert_eq!(places, [("a.toml", 2), ("b.json", 3), ("c.ron", 2)]);
}

#[test]
fn loaded_content_is_checked_with_its_files_and_lines() {
    let loader = Loader::new().text("a.toml", "tags = 'A'").text("b.toml", "\ntags = [\n'B',\n'C..D']");
    let found = loader.load().unwrap().check(&Vocabulary::default());
    assert_eq!(found.len(), 1);
    assert!(found[0].to_string().starts_with("b.toml:4: tags[2]: "), "{}", found[0]);
}

#[test]
fn when_nests_sixteen_deep_and_no_deeper() {
    let nested = |depth| {
        let (open, close) = (r#"{"when":{"then":"#.repeat(depth), "}}".repeat(depth));
        Loader::new()
            .text("a.json", &format!(r#"{{"effects":{{"a":{{"on_apply":{open}{{"cue":"x"}}{close}}}}}}}"#))
    };
    nested(16).load_checked(&Vocabulary::default()).unwrap();
    for (depth, limit) in [(17, "limit of 16"), (25, "limit of 16"), (50_000, "limit of 64")] {
        let found = problems(nested(depth));
        assert!(found.len() == 1 && found[0].message().ends_with(limit), "{found:?}");
    }
}

#[test]
fn items_and_listed_mistakes_are_limited() {
    let tags = |item: &str, count| {
        problems(Loader::new().text("a.json", &format!(r#"{{"tags":[{}]}}"#, vec![item; count].join(","))))
    };
    let too_many = tags("\"A\"", 200_001);
    assert!(too_many.len() == 1 && too_many[0].message().contains("limit of 200000"));
    let wrong = tags("1", 5000);
    assert_eq!((wrong.len(), wrong[1000].kind()), (1001, ProblemKind::Limit));
}

#[test]
fn a_file_with_any_piece_missing_loads_or_is_refused_at_a_line() {
    for extension in ["toml", "json", "ron"] {
        let bytes = std::fs::read(game(extension)).unwrap();
        for start in (0..bytes.len() - 9).step_by(5) {
            let cut = [&bytes[..start], &bytes[start + 1 + start % 9..]].concat();
            let result =
                Loader::new().bytes(&format!("a.{extension}"), &cut).load_checked(&Vocabulary::default());
            for problem in result.err().iter().flat_map(|error| error.problems()) {
                assert!(problem.line().is_some(), "{problem}");
            }
        }
    }
}

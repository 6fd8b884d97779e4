//! What a save does to the text of a TOML file.

use std::fs;

use attr_core::{
    content::{Action, Content, Effect, Stacking, Vocabulary},
    files::ContentFiles,
};

use crate::{folder, game, generate::Generator, toml};

#[track_caller]
fn saved(text: &str, edit: impl FnOnce(&mut Content)) -> String {
    let folder = folder(&[("a.toml", text)]);
    let mut files = ContentFiles::open(folder.path().join("a.toml")).unwrap();
    let mut content = files.content().clone();
    edit(&mut content);
    files.save(&mut content, &Vocabulary::default()).unwrap();
    fs::read_to_string(files.path()).unwrap()
}

fn effect<'a>(content: &'a mut Content, name: &str) -> &'a mut Effect {
    content.effects.get_mut(name).unwrap()
}

#[test]
fn only_the_edited_value_changes() {
    let text = fs::read_to_string(game("toml")).unwrap();
    let expected =
        text.replace("\"500ms\"", "\"2s\"").replace("limit = 3", "limit = 4").replace("-0.1", "-0.25");
    let result = saved(&text, |content| {
        let burn = effect(content, "burn");
        burn.period = Some(2.into());
        burn.stacking.as_mut().unwrap().limit = 4;
        burn.modifiers[0].amount = (-0.25).into();
    });
    assert_eq!(result, expected);
}

#[test]
fn line_endings_and_a_byte_order_mark_stay() {
    let result = saved("\u{FEFF}# Note\r\nslots = 2\r\n", |content| content.slots = 3);
    assert_eq!(result, "\u{FEFF}# Note\r\nslots = 3\r\n");
}

#[test]
fn shorthand_grows_in_place() {
    let text = "[effects.a]\nduration = 1\nstacking = 3 # few\non_end = { cue = 'x' } # noise\n";
    let result = saved(text, |content| {
        effect(content, "a").stacking.as_mut().unwrap().restart_period = true;
        effect(content, "a").on_end.push(Action::cue("y"));
    });
    assert_eq!(
        result,
        "[effects.a]\nduration = 1\nstacking = { limit = 3, restart_period = true } # few\n\
         on_end = [{ cue = 'x' }, { cue = \"y\" }] # noise\n"
    );
}

#[test]
fn comments_move_with_their_items() {
    let text = "tags = [ # all\n  'A', # first\n  # Above B\n  'B',\n  'C' # last\n]\n";
    let result = saved(text, |content| {
        content.tags.reverse();
        content.tags.push("D".into());
    });
    assert_eq!(result, "tags = [ # all\n  'C', # last\n  # Above B\n  'B',\n  'A', # first\n  \"D\",\n]\n");
}

#[test]
fn comments_outlive_what_they_were_on() {
    let text = "# Title\n[effects.a]\nchance = 1\n\n[effects.b]\nchance = 0.5 # rare\nduration = 1\n";
    let result = saved(text, |content| {
        content.effects.remove("a");
        effect(content, "b").chance = None;
    });
    assert_eq!(result, "# Title\n\n[effects.b]\n# rare\nduration = 1\n");
}

#[test]
fn a_table_that_only_its_keys_implied_outlives_them() {
    let result = saved("[effects.a]\nduration = 1\nstacking.limit = 3\n", |content| {
        effect(content, "a").stacking = Some(Stacking::default());
    });
    assert_eq!(result, "[effects.a]\nduration = 1\nstacking = {}\n");
    let result =
        saved("[effects.a.requires]\ntest = 1\n", |content| *effect(content, "a") = Effect::instant());
    assert_eq!(result, "[effects.a]\n");
}

#[test]
fn any_valid_edit_is_saved_with_every_comment() {
    let text = fs::read_to_string(game("toml")).unwrap();
    let comments: Vec<_> = text.lines().filter_map(|line| Some(&line[line.find('#')?..])).collect();
    for seed in 0..300 {
        let (mut generator, mut expected) = (Generator::new(seed), toml(&text));
        for _ in 0..8 {
            let mut edited = expected.clone();
            generator.edit(&mut edited);
            if !edited.check(&Vocabulary::default()).iter().any(|problem| problem.is_error()) {
                expected = edited;
            }
        }
        let result = saved(&text, |content| *content = expected.clone());
        // As JSON values, the order of named entries does not count.
        let json = |content| serde_json::to_value(content).unwrap();
        assert_eq!(json(&toml(&result)), json(&expected), "seed {seed}");
        for comment in &comments {
            assert_eq!(result.matches(comment).count(), 1, "{comment} with seed {seed}:\n{result}");
        }
    }
}

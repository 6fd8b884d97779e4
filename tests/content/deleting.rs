//! What a deletion takes out of a file, and what an undo puts back.

use std::fs;

use attr_core::{
    content::{Content, Effect, Vocabulary},
    files,
};

use crate::{game_text, generate::Generator, saving::Project};

impl Project {
    /// Saves an edit, and gives the content from before it.
    #[track_caller]
    fn step(&mut self, edit: impl FnOnce(&mut Content)) -> Content {
        let before = self.files.content().clone();
        self.save(edit).unwrap();
        before
    }

    fn text(&self) -> String {
        fs::read_to_string(self.folder.path().join("a.toml")).unwrap()
    }
}

/// `text` has brackets like ‹these› around what the deletion must take.
#[track_caller]
fn deletes_and_undoes(text: &str, delete: fn(&mut Content)) {
    for end in ["\n", "\r\n"] {
        let text = text.replace('\n', end);
        let whole = text.replace(['‹', '›'], "");
        let mut project = Project::new(&[("a.toml", &whole), ("b.toml", "[abilities.other]\n")]);
        let before = project.step(delete);
        assert_eq!(project.text(), text.split(['‹', '›']).step_by(2).collect::<String>());
        project.step(|content| *content = before);
        assert_eq!(project.text(), whole);
    }
}

#[test]
fn a_definition_goes_and_returns_with_its_comments() {
    for text in [
        "‹# About a\n[effects.a] # same\n# Rare\nchance = 0.5 # why\n\n›# About b\n[effects.b]\n",
        "# Title\n‹\n# About a\n[effects.a]\n›\n# About b\n[effects.b]\n",
        "[effects.b]\n\n# Section\n‹\n# About a\n[effects.a]\n# Numbers\n\nchance = 1\n# period = 2\n›\n[effects.c]\n",
        "[effects.b]\n‹\n# About a\n[effects.a]\n\n# Noise\n[[effects.a.on_apply]]\ncue = 'x'\n›\n[abilities.x]\n",
        "‹# About a\neffects.a.duration = 1\n›# About b\neffects.b.duration = 2\n‹effects.a.chance = 1 # why\n›",
        "[effects]\n# Fire\n‹\n# About a\na = { duration = 1 }\n›\n# About b\nb = {}\n",
        "‹# The only one\n[effects.a]\n›",
    ] {
        deletes_and_undoes(text, |content| _ = content.effects.remove("a"));
    }
}

#[test]
fn a_field_or_an_item_goes_and_returns_with_its_comments() {
    deletes_and_undoes("[effects.a]\n‹# Rare\nchance = 0.5 # why\n›# Short\nduration = 1\n", |content| {
        content.effects.get_mut("a").unwrap().chance = None;
    });
    for text in [
        "tags = [\n‹  # Above A\n  'A', # first\n›  # Above B\n  'B',\n]\n",
        "‹# The only one\ntags = ['A']\n›slots = 2\n",
    ] {
        deletes_and_undoes(text, |content| _ = content.tags.remove(0));
    }
    let step = |name| format!("\n# {name}\n[[combat.calculation]]\namount = 'hit.amount + {name}'\n");
    deletes_and_undoes(&format!("[combat]\nvital = 'Health'\n‹{}›{}", step(1), step(2)), |content| {
        content.combat.calculation.remove(0);
    });
}

const THREE: &str = "# A\n[effects.a]\n\n# B\n[effects.b]\nduration = 1\n\n# C\n[effects.c]\nduration = 2\n";

#[test]
fn one_undo_can_cross_several_saves() {
    for order in [["a", "b", "c"], ["c", "b", "a"], ["a", "c", "b"], ["b", "a", "c"]] {
        let mut project = Project::new(&[("a.toml", THREE)]);
        let [first, ..] = order.map(|name| project.step(|content| _ = content.effects.remove(name)));
        assert_eq!(project.text(), "");
        project.step(|content| *content = first);
        assert_eq!(project.text(), THREE, "{order:?}");
    }
}

#[test]
fn a_comment_returns_after_other_edits_here_and_on_disk() {
    let mut project = Project::new(&[("a.toml", THREE), ("b.toml", "effects = { x = {}, y = {}, z = {} }")]);
    project.step(|content| _ = content.effects.remove("b"));
    project.write("a.toml", &project.text().replace('2', "3"));
    project.files.reload().unwrap();
    project.step(|content| content.effects.push("b", Effect::lasting(5)));
    assert_eq!(project.text(), THREE.replace('2', "3").replace('1', "\"5s\""));
}

#[test]
fn the_last_dotted_definition_returns_beside_one_with_a_header() {
    let mut project = Project::new(&[("a.toml", "# A\neffects.a.duration = 1\n[effects.b]\n")]);
    let before = project.step(|content| _ = content.effects.remove("a"));
    project.step(|content| *content = before);
    assert!(project.text().contains("# A\na.duration = 1\n"), "{}", project.text());
}

#[test]
fn a_returning_definition_is_not_taken_for_a_rename_of_the_one_in_its_place() {
    let mut project = Project::new(&[("a.toml", THREE)]);
    let mut before = project.step(|content| _ = content.effects.remove("b"));
    before.effects.remove("c");
    project.step(|content| *content = before);
    assert_eq!(project.text(), THREE[..THREE.find("\n# C").unwrap()]);
}

#[test]
fn any_valid_edit_is_saved_and_its_undo_brings_back_every_comment() {
    let text = game_text();
    let comments = |text: &str| {
        let mut all: Vec<_> =
            text.lines().filter_map(|line| Some(line[line.find('#')?..].to_owned())).collect();
        all.retain(|comment| !comment.contains(['"', '\'']));
        all.sort();
        all
    };
    // Named entries keep the order of their file, so theirs does not count.
    fn unordered(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Object(map) => {
                map.remove("key_order");
                map.values_mut().for_each(unordered);
            }
            serde_json::Value::Array(items) => items.iter_mut().for_each(unordered),
            _ => {}
        }
    }
    let json = |content: &Content| {
        let mut value = serde_json::to_value(content).unwrap();
        unordered(&mut value);
        value
    };
    for seed in 0..300 {
        let mut project = Project::new(&[("a.toml", &text)]);
        let (mut generator, mut expected) = (Generator::new(seed), project.files.content().clone());
        for _ in 0..8 {
            let mut edited = expected.clone();
            generator.edit(&mut edited);
            // Of two equal tags, a save cannot know which was deleted.
            let has_twins =
                (1..edited.tags.len()).any(|place| edited.tags[..place].contains(&edited.tags[place]));
            if !has_twins && !edited.check(&Vocabulary::default()).iter().any(|problem| problem.is_error()) {
                expected = edited;
            }
        }
        let before = project.step(|content| *content = expected.clone());
        assert_eq!(json(&files::load(project.folder.path()).unwrap()), json(&expected), "seed {seed}");
        let edited = project.text();

        project.step(|content| *content = before.clone());
        assert_eq!(json(&files::load(project.folder.path()).unwrap()), json(&before), "seed {seed}");
        let undone = project.text();
        assert_eq!(comments(&undone), comments(&text), "seed {seed}:\n{edited}\n{undone}");
    }
}

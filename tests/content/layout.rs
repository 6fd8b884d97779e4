//! What a save does to the text of a TOML file.

use std::fs;

use attr_core::{
    content::{Action, Content, Effect, Stacking, Vocabulary},
    files::ContentFiles,
};

use crate::{folder, game_text, toml};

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
    let text = game_text();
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
fn a_table_that_stood_for_a_list_keeps_its_lines() {
    let table = "# Ouch\n[effects.a.on_apply.cue]\nname = 'x' # loud\n";
    let result = saved(table, |content| effect(content, "a").on_apply.push(Action::cue("y")));
    assert_eq!(result, format!("[[effects.a.on_apply]]\n\n{table}\n[[effects.a.on_apply]]\ncue = \"y\"\n"));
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
fn a_table_that_only_its_keys_implied_outlives_them() {
    let result = saved("[effects.a]\nduration = 1\nstacking.limit = 3 # few\n", |content| {
        effect(content, "a").stacking = Some(Stacking::default());
    });
    assert_eq!(result, "[effects.a]\nduration = 1\n# few\nstacking = {}\n");
    let result =
        saved("[effects.a.requires]\ntest = 1\n", |content| *effect(content, "a") = Effect::instant());
    assert_eq!(result, "[effects.a]\n");
}

#[test]
fn one_changed_value_leaves_every_other_line_as_it_was() {
    for text in [
        "# A\neffects.a.duration = 1\n# B\neffects.b.duration = 2\n# How often\neffects.a.period = '7s'\n",
        "[effects.a]\nstacking.limit = 3\n\n# Slow\nperiod = '7s'\n# Why\nstacking.restart_period = true\nduration = 9\n",
        "[effects]\n  a.duration = 1\n  'a'.period = '7s'\n  b.duration = 1\n  \"a\" . chance = 0.5",
        "[effects.a]\r\nperiod = '7s'\r\nduration = 9\n[ 'effects' . b ]\n\n\n# The end\r\n\n",
        "[effects.a.stacking]\nlimit = 2\n[effects.b]\n# Late\n[effects.a]\nperiod = '7s'\nduration = 9\n",
        "effects.a = {\n  stacking.limit = 2,\n  period = '7s', # often\n  stacking.restart_period = true,\n  duration = 9,\n}\n",
    ] {
        let result = saved(text, |content| effect(content, "a").period = Some(8.into()));
        assert_eq!(result, text.replace("'7s'", "\"8s\""));
    }
}

#[test]
fn a_new_dotted_key_follows_the_others_of_its_entry() {
    let text = "effects.a.duration = 1\neffects.b.duration = 2\neffects.a.chance = 0.5\nslots = 2\n";
    let result = saved(text, |content| effect(content, "a").period = Some(8.into()));
    assert_eq!(result, text.replace("slots", "effects.a.period = \"8s\"\nslots"));
}

#[test]
fn one_changed_level_leaves_the_others_as_they_were() {
    let text = "[effects.a]\nchance = [\n  '10%', # weak\n  0.2,\n  0.3, # strong\n]\n";
    let result = saved(text, |content| effect(content, "a").chance = Some([0.1, 0.25, 0.3].into()));
    assert_eq!(result, text.replace("0.2,", "0.25,"));
    let text = "[effects.a]\nduration = [\n  '1 turn', # short\n  '2 turns',\n]\n";
    let result = saved(text, |content| effect(content, "a").duration = "[1, 3] turns".into());
    assert_eq!(result, text.replace("'2 turns'", "\"3 turns\""));
}

#[test]
fn comments_stay_with_a_value_that_is_written_another_way() {
    let text = "[effects.a]\n# Long\nduration = [\n  1, # first\n  2,\n]\n# Noise\non_end.cue = 'x' # loud\nchance = 1\n";
    let result = saved(text, |content| {
        effect(content, "a").duration = 5.into();
        effect(content, "a").on_end.push(Action::cue("y"));
    });
    assert_eq!(
        result,
        "[effects.a]\n# Long\n# first\nduration = \"5s\"\n# Noise\n# loud\n\
         on_end = [{ cue = \"x\" }, { cue = \"y\" }]\nchance = 1\n"
    );
}

#[test]
fn text_of_two_lines_is_saved_with_either_line_end() {
    for end in ["\n", "\r\n"] {
        let text = "[effects.a]\ndescription = '''One\ntwo'''\nduration = 1\n".replace('\n', end);
        let result = saved(&text, |content| effect(content, "a").duration = 2.into());
        assert_eq!(result, text.replace('1', "\"2s\""));
        for description in ["Three\nfour", "Five\r\nsix"] {
            let result = saved(&text, |content| effect(content, "a").description = description.into());
            assert_eq!(toml(&result).effects.get("a").unwrap().description, description);
            assert_eq!(result.matches('\n').count(), result.matches(end).count());
        }
    }
}

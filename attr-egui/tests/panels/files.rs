//! Saving, and files that change beneath the editor.

use std::{fs, thread, time::Duration};

use attr_core::prelude::*;
use attr_egui::{Editor, SaveFailure};
use egui::accesskit::Role;
use egui_kittest::{Harness, kittest::Queryable};

use crate::studio::*;

const NINE: &str = "cooldown = \"9s\"";

fn on_disk(studio: &Studio) -> String {
    fs::read_to_string(studio.state().file()).unwrap()
}

fn write(studio: &mut Studio, text: &str) {
    fs::write(studio.state().file(), text).unwrap();
    studio.state_mut().editor.check_files();
    studio.settle();
}

/// The fireball's cooldown is 9 in the editor, and not saved.
fn edited() -> Studio {
    let mut studio = studio();
    studio.click("Open fireball");
    studio.fill("cooldown duration", "9");
    studio
}

#[test]
fn a_save_changes_only_the_edited_value() {
    let mut studio = edited();
    assert!(studio.shows("Unsaved edits"));
    studio.click("Save");
    assert_eq!(on_disk(&studio), CONTENT.replace("cooldown = 2", NINE));
    assert!(!studio.state().editor.has_unsaved_edits());
    studio.choose("Undo", "Save");
    assert_eq!(attr_core::files::load(studio.state().file()).unwrap(), original());
}

#[test]
fn invalid_content_is_not_saved() {
    let mut studio = edited();
    studio.fill("cooldown duration", "-1");
    studio.click("Save");
    assert!(studio.shows("Not saved: the content has errors"));
    assert_eq!(on_disk(&studio), CONTENT);
}

#[test]
fn sync_alone_takes_a_change_on_disk_to_the_world() {
    let mut game = studio().into_state();
    fs::write(game.file(), CONTENT.replace("amount = 2", "amount = 3")).unwrap();
    thread::sleep(Duration::from_millis(260));
    assert!(game.editor.sync(&mut game.world) && !game.editor.sync(&mut game.world));
    assert_eq!(*game.world.rules().content(), content_with("amount = 2", "amount = 3"));
    assert!(!game.editor.has_unsaved_edits());
}

#[test]
fn a_new_world_gets_the_edits_too() {
    let mut game = edited().into_state();
    let mut next = World::new(Rules::new::<Fighter>(original()).unwrap(), 2);
    assert!(game.editor.sync(&mut next));
    assert_eq!(*next.rules().content(), content_with("cooldown = 2", "cooldown = 9"));
}

#[test]
fn changes_to_different_definitions_are_joined() {
    let mut studio = edited();
    let theirs = CONTENT.replace("amount = 2", "amount = 3").replace("slots = 3", "slots = 4 # More.");
    write(&mut studio, &theirs);
    studio.click("Save");
    assert_eq!(on_disk(&studio), theirs.replace("cooldown = 2", NINE));
}

#[test]
fn a_clash_stops_saving_until_a_side_is_chosen() {
    for (button, cooldown) in [("Keep my fireball", NINE), ("Take the file's fireball", "cooldown = 5")] {
        let mut studio = edited();
        let theirs = CONTENT.replace("cooldown = 2", "cooldown = 5");
        write(&mut studio, &theirs);
        assert!(studio.shows("`fireball` changed both here and on disk"));
        assert!(
            matches!(studio.state_mut().editor.save(), Err(SaveFailure::Clash(name)) if name == "fireball")
        );
        assert_eq!(on_disk(&studio), theirs);
        studio.choose(button, "Save");
        assert_eq!(on_disk(&studio), CONTENT.replace("cooldown = 2", cooldown));
        assert_eq!(*live(&studio), content_with("cooldown = 2", cooldown));
    }
}

#[test]
fn an_edited_definition_that_was_deleted_on_disk_is_a_clash() {
    let mut studio = edited();
    write(&mut studio, CONTENT.split("[abilities").next().unwrap());
    assert!(live(&studio).abilities.get("fireball").is_some());
    studio.click("Take the file's fireball");
    assert!(live(&studio).abilities.is_empty());
}

#[test]
fn a_broken_file_is_reported_and_never_overwritten() {
    let mut studio = edited();
    let broken = CONTENT.replace("duration = 3", "duration = = 3");
    write(&mut studio, &broken);
    assert!(studio.shows("game.toml:14"));
    studio.click("Save");
    assert_eq!(on_disk(&studio), broken);
    write(&mut studio, CONTENT);
    assert!(!studio.shows("game.toml:14"));
    assert_eq!(*live(&studio), content_with("cooldown = 2", "cooldown = 9"));
}

#[test]
fn undoing_an_earlier_edit_keeps_a_later_change_on_disk() {
    let mut studio = edited();
    write(&mut studio, &CONTENT.replace("amount = 2", "amount = 3"));
    studio.click("Undo");
    assert_eq!(*live(&studio), content_with("amount = 2", "amount = 3"));
    assert!(!studio.state().editor.has_unsaved_edits());
}

#[test]
fn a_deleted_entry_takes_its_comment_and_an_undo_brings_both_back() {
    let mut studio = studio();
    let commented = CONTENT.replace("[abilities.fireball]", "# The favourite.\n[abilities.fireball]");
    write(&mut studio, &commented);
    studio.state_mut().editor.edit("delete", |content| _ = content.abilities.remove("fireball"));
    studio.settle();
    studio.click("Save");
    assert!(!on_disk(&studio).contains("favourite"));
    studio.choose("Undo", "Save");
    assert_eq!(on_disk(&studio), commented);
}

#[test]
fn saving_beside_a_syntax_error_names_it_and_the_toolbar_shrinks_again() {
    let mut studio = edited();
    let top = studio.control("Search content").rect().top();
    write(&mut studio, &CONTENT.replace("duration = 3", "duration = = 3"));
    let failure = studio.state_mut().editor.save().unwrap_err().to_string();
    assert!(failure.contains("game.toml:14") && !failure.contains("reload"), "{failure}");
    studio.click("Save");
    assert!(studio.shows("Not saved") && studio.control("Search content").rect().top() > top);
    write(&mut studio, CONTENT);
    assert_eq!(studio.control("Search content").rect().top(), top);
}

#[test]
fn a_clash_shows_both_versions_of_all_that_differs() {
    let mut studio = edited();
    write(
        &mut studio,
        &CONTENT.replace("cooldown = 2", "cooldown = 5").replace("damage = 20", "damage = 77"),
    );
    for row in [["cooldown duration", "9s", "5s"], ["on hit 1 damage amount", "20", "77"]] {
        let cells = row.map(|text| studio.get_by_role_and_label(Role::Label, text).rect());
        assert!(cells.is_sorted_by(|a, b| a.right() <= b.left() && a.y_range().intersects(b.y_range())));
    }
    assert!(studio.query_by_role_and_label(Role::Label, "delivery projectiles speed").is_none());
}

#[test]
fn what_an_entry_inherits_is_no_clash() {
    let with_child = format!("{CONTENT}\n[abilities.comet]\nextends = 'fireball'\ncast_time = 1\n");
    for (entry, field, mine, theirs) in [
        ("fireball", "cooldown duration", ("cooldown = 2", NINE), ("cast_time = 1", "cast_time = 4")),
        ("comet", "cast time", ("cast_time = 1", "cast_time = \"9s\""), ("cooldown = 2", "cooldown = 4")),
    ] {
        let mut studio = studio_with(&with_child);
        studio.click(&format!("Open {entry}"));
        studio.fill(field, "9");
        let theirs = with_child.replace(theirs.0, theirs.1);
        write(&mut studio, &theirs);
        assert!(!studio.shows("changed both"));
        studio.click("Save");
        assert_eq!(on_disk(&studio), theirs.replace(mine.0, mine.1));
        assert_eq!(*live(&studio), attr_core::files::load(studio.state().file()).unwrap());
    }
}

#[test]
fn a_file_that_is_empty_or_gone_for_a_moment_changes_nothing() {
    let mut game = studio().into_state();
    for is_gone in [false, true] {
        if is_gone { fs::remove_file(game.file()) } else { fs::write(game.file(), "") }.unwrap();
        thread::sleep(Duration::from_millis(260));
        assert!(!game.editor.sync(&mut game.world));
        fs::write(game.file(), CONTENT).unwrap();
        thread::sleep(Duration::from_millis(260));
        assert!(!game.editor.sync(&mut game.world));
    }
    fs::write(game.file(), "").unwrap();
    for _ in 0..2 {
        thread::sleep(Duration::from_millis(1010));
        game.editor.sync(&mut game.world);
    }
    assert_eq!(*game.world.rules().content(), Content::default());
}

#[test]
fn the_comments_of_an_entry_are_shown_by_their_fields() {
    let commented = "# Makes you quick.\n[effects.haste]\ndescription = '''\n# No comment.'''";
    let mut studio = studio_with(&CONTENT.replace("[effects.haste]", commented));
    studio.click("Open haste");
    let tops = ["Makes you quick.", "Duration", "Not too long.", "Description"];
    assert!(tops.map(|text| studio.get_by_label(text).rect().top()).is_sorted());
    assert!(!studio.shows("No comment") && !studio.shows("The test game"));
}

#[test]
fn files_that_do_not_load_are_mended_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mended) =
        (folder.path().join("game.toml"), format!("\u{FEFF}{}", CONTENT.replace('\n', "\r\n")));
    fs::write(&path, mended.replace("period = 1", "= 1")).unwrap();
    let mut editor = Editor::open_lenient(folder.path());
    assert!(Editor::open(folder.path()).is_err() && editor.poll().is_none());
    let mut studio = Harness::new_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
    // The cursor waits at the start of the faulty line. A misspelt key is the next mistake.
    for (typed, fault) in [("eriod ", Some("unknown key `eriod`")), ("p", None)] {
        assert!(studio.shows("game.toml:15"));
        studio.event(egui::Event::Text(typed.into()));
        studio.settle();
        studio.click("Save");
        assert_eq!(studio.shows(fault.unwrap_or("do not load")), fault.is_some());
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), mended);
    assert_eq!(studio.state_mut().poll(), Some(original()));
}

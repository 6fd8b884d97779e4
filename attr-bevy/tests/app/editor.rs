use std::fs;

use attr_bevy::{AttrEditor, AttrEditorPlugin, prelude::*};
use attr_core::files::Loader;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use tempfile::TempDir;

use crate::{
    disk::{Disk, wait},
    game::{Hero, Stat},
    harness::*,
};

fn haste(bonus: u32) -> String {
    format!(
        "effects.haste = {{ duration = 'forever', modifiers = {{ attribute = 'Speed', amount = {bonus} }} }}"
    )
}

/// A hasted hero. The editor's folder holds the first of the asset files.
fn game(files: &[(&'static str, &str)]) -> (App, Disk, TempDir, Entity) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(files[0].0), files[0].1).unwrap();
    let (app, disk) = Disk::app(files);
    let plugin = AttrPlugin::new(Rules::new::<Hero>(Content::default()).unwrap());
    let mut app = app_from(app, plugin.content(files.iter().map(|file| file.0)).mirror(Stat::Speed, Pace));
    app.add_plugins(AttrEditorPlugin::<Stat>::open(folder.path()));
    let hero = app.spawn(0);
    app.order(hero, |hero| _ = hero.apply_effect("haste", None));
    wait(&mut app, |app| app.get(hero).filter(|&pace: &Pace| pace == Pace(15.0)));
    (app, disk, folder, hero)
}

fn edit(app: &mut App, bonus: u32) {
    let edited = Loader::new().text("a.toml", &haste(bonus)).load().unwrap();
    app.world_mut().resource_mut::<AttrEditor>().editor.edit("haste", |content| *content = edited);
    app.update();
}

#[test]
fn an_edit_applies_at_once_and_the_asset_loader_does_not_undo_it() {
    let (mut app, disk, folder, hero) = game(&[("a.toml", &haste(5))]);
    edit(&mut app, 7);
    assert_eq!(app.get(hero), Some(Pace(17.0)));

    // The save reaches the asset server after the next edit.
    app.world_mut().resource_mut::<AttrEditor>().editor.save().unwrap();
    edit(&mut app, 9);
    disk.write("a.toml", &fs::read_to_string(folder.path().join("a.toml")).unwrap());
    for _ in 0..30 {
        std::thread::sleep(STEP / 2);
        app.update();
        assert_eq!(app.get(hero), Some(Pace(19.0)));
    }
    assert!(app.world().resource::<AttrEditor>().editor.has_unsaved_edits());
}

#[test]
fn an_editor_that_lacks_some_files_leaves_the_asset_loader_in_charge() {
    let (mut app, disk, _folder, hero) =
        game(&[("a.toml", &haste(5)), ("mod.toml", "effects.extra.duration = 1")]);
    edit(&mut app, 7);
    assert_eq!(app.get(hero), Some(Pace(15.0)));
    disk.write("a.toml", &haste(7));
    wait(&mut app, |app| app.get(hero).filter(|&pace: &Pace| pace == Pace(17.0)));
    assert!(app.sim().rules().effect("extra").is_ok());
}

#[test]
fn the_windows_show_the_content_and_the_actor() {
    let mut app = app();
    app.add_plugins(AttrEditorPlugin::<Stat>::default());
    app.spawn(0);
    app.update();
    let mut primary = app.world_mut().spawn((EguiContext::default(), PrimaryEguiContext));
    let context = primary.get_mut::<EguiContext>().unwrap().get_mut().clone();
    // A window's first pass only measures it.
    let drawn = |app: &mut App| {
        let mut pass = || {
            let mut output = context
                .run_ui(egui::RawInput::default(), |_| app.world_mut().run_schedule(EguiPrimaryContextPass));
            output.textures_delta.clear();
            output.shapes
        };
        let texts = [pass(), pass(), pass()].concat().into_iter().filter_map(|shape| match shape.shape {
            egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    };
    let text = drawn(&mut app);
    assert!(text.contains("bolt") && text.contains("Speed"), "{text}");
    app.world_mut().resource_mut::<AttrEditor>().is_shown = false;
    assert_eq!(drawn(&mut app), "");
}

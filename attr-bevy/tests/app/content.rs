use std::{collections::VecDeque, time::Duration};

use attr_bevy::{ContentFailure, ContentFile, prelude::*};
use attr_core::world::Loss;
use bevy_app::prelude::*;
use bevy_asset::{AssetEvent, AssetServer, Assets};
use bevy_ecs::{prelude::*, system::RunSystemOnce};

use crate::{
    disk::{Disk, wait},
    game::{Hero, Stat::*},
    harness::*,
};

const TAGS: (&str, &str) = ("tags.json", r#"{ "tags": ["Fast"] }"#);

fn haste(bonus: &str) -> String {
    format!(
        "[effects.haste]\nduration = 'forever'\ngrants = 'Fast'\nmodifiers = {{ attribute = 'Speed', amount = {bonus} }}"
    )
}

#[derive(Resource, Default)]
struct Reports(VecDeque<ContentMessage>);

fn game(files: &[(&str, &str)], paths: &[&'static str]) -> (App, Disk) {
    let (mut app, disk) = Disk::app(files);
    app.init_resource::<Reports>().add_systems(
        Update,
        |mut messages: MessageReader<ContentMessage>, mut reports: ResMut<Reports>| {
            reports.0.extend(messages.read().cloned());
        },
    );
    let rules = Rules::new::<Hero>(Content::default()).unwrap();
    (app_from(app, AttrPlugin::new(rules).content(paths.iter().copied())), disk)
}

fn report(app: &mut App) -> Result<Vec<Loss>, ContentFailure> {
    match wait(app, |app| app.world_mut().resource_mut::<Reports>().0.pop_front()) {
        ContentMessage::Loaded { losses, .. } => Ok(losses),
        ContentMessage::Failed(failure) => Err(failure),
        other => panic!("{other:?}"),
    }
}

fn is_loaded(app: &mut App) -> bool {
    app.world_mut().run_system_once(content_is_loaded).unwrap()
}

/// A hero whose haste comes from two files that need each other.
fn hasted() -> (App, Disk, ActorId) {
    let (mut app, disk) = game(&[("haste.toml", &haste("5")), TAGS], &["haste.toml", TAGS.0]);
    let (_, hero) = app.hero();
    assert_eq!(report(&mut app).unwrap(), []);
    app.sim().apply(hero, "haste", ()).unwrap();
    assert_eq!(app.sim().get(hero, Speed), Ok(15.0));
    (app, disk, hero)
}

#[test]
fn files_are_joined_and_reported_once() {
    let (mut app, ..) = hasted();
    app.frames(5, STEP);
    assert!(is_loaded(&mut app) && app.world().resource::<Reports>().0.is_empty());
}

#[test]
fn an_edit_reaches_live_effects() {
    let (mut app, disk, hero) = hasted();
    disk.write("haste.toml", &haste("8"));
    assert_eq!(report(&mut app).unwrap(), []);
    assert_eq!(app.sim().get(hero, Speed), Ok(18.0));
}

#[test]
fn a_bad_edit_keeps_the_old_content_and_says_why() {
    let (mut app, disk, hero) = hasted();
    disk.write("haste.toml", &haste("8").replace("Speed", "Sped"));
    let why = report(&mut app).unwrap_err().to_string();
    assert!(why.starts_with("haste.toml:4: ") && why.contains("did you mean `Speed`?"), "{why}");
    app.frames(5, STEP);
    assert_eq!(app.sim().get(hero, Speed), Ok(15.0));
    assert!(is_loaded(&mut app) && app.world().resource::<Reports>().0.is_empty());
    assert_eq!(app.world().resource::<ContentAssets>().failure().unwrap().to_string(), why);

    disk.write("haste.toml", &haste("8"));
    report(&mut app).unwrap();
    assert_eq!(app.sim().get(hero, Speed), Ok(18.0));
    assert!(app.world().resource::<ContentAssets>().failure().is_none());
}

#[test]
fn an_edit_that_breaks_another_file_is_refused_until_that_follows() {
    let (mut app, disk, hero) = hasted();
    disk.write(TAGS.0, &TAGS.1.replace("Fast", "Quick"));
    assert!(report(&mut app).unwrap_err().to_string().starts_with("haste.toml:3: "));
    disk.write("haste.toml", &haste("5").replace("Fast", "Quick"));
    report(&mut app).unwrap();
    assert_eq!(app.sim().actor(hero).unwrap().has_tag("Quick"), Ok(true));
}

#[test]
fn deleting_a_definition_reports_the_loss_and_sends_its_events() {
    let (mut app, disk, hero) = hasted();
    disk.write("haste.toml", "");
    assert_eq!(report(&mut app).unwrap(), [Loss::Effect(hero, "haste".into())]);
    assert!(app.heard().iter().any(|message| {
        matches!(message.kind, EventKind::AttributeChanged { attribute: Speed, from: 15.0, to: 10.0, .. })
    }));
}

#[test]
fn a_missing_file_is_named_and_loads_when_it_appears() {
    let (mut app, disk) = game(&[TAGS], &[TAGS.0, "haste.toml"]);
    let failure = report(&mut app).unwrap_err();
    assert!(matches!(failure, ContentFailure::Unreadable(_)) && failure.to_string().contains("haste.toml"));
    assert!(!is_loaded(&mut app) && app.sim().rules().content().tags.is_empty());

    disk.write("haste.toml", &haste("5"));
    report(&mut app).unwrap();
    assert!(is_loaded(&mut app));
}

#[test]
fn files_can_join_and_leave_the_list() {
    let (mut app, _disk) = game(&[TAGS], &[]);
    assert!(is_loaded(&mut app));
    let tags = app.world().resource::<AssetServer>().load(TAGS.0);
    let built =
        app.world_mut().resource_mut::<Assets<ContentFile>>().add(ContentFile::new("mod.toml", haste("5")));
    app.world_mut().resource_mut::<ContentAssets>().files = vec![tags.clone(), tags, built];
    assert!(!is_loaded(&mut app));
    report(&mut app).unwrap();
    assert_eq!(app.sim().rules().content().effects.len(), 1);

    app.world_mut().resource_mut::<ContentAssets>().files.pop();
    report(&mut app).unwrap();
    assert_eq!(app.sim().rules().content().effects.len(), 0);
}

#[test]
fn an_actor_spawned_before_the_content_arrives_regenerates() {
    let (mut app, _disk) =
        game(&[("a.toml", "regeneration = { pool = 'Health', rate = 'Speed' }")], &["a.toml"]);
    let (_, hero) = app.hero();
    app.sim().attributes_mut(hero).unwrap().set_pool(Health, 50.0).unwrap();
    report(&mut app).unwrap();
    app.frames(24, Duration::from_millis(250));
    assert_eq!(app.sim().get(hero, Health), Ok(100.0));
}

#[test]
fn content_in_code_needs_no_asset_plugin() {
    assert!(is_loaded(&mut app()));
}

#[test]
#[should_panic = "add `AssetPlugin` before `AttrPlugin`"]
fn files_without_the_asset_plugin_are_refused() {
    App::new().add_plugins(AttrPlugin::new(rules()).content(["game.toml"]));
}

fn speed_bonus(name: &str, bonus: u32) -> String {
    format!(
        "effects.{name} = {{ duration = 'forever', modifiers = {{ attribute = 'Speed', amount = {bonus} }} }}"
    )
}

#[test]
fn files_that_change_together_apply_together() {
    let files = [("a.toml", &*speed_bonus("a", 1)), ("b.toml", &*speed_bonus("b", 2))];
    let (mut app, disk) = game(&files, &["a.toml", "b.toml"]);
    let (_, hero) = app.hero();
    report(&mut app).unwrap();
    ["a", "b"].iter().for_each(|effect| _ = app.sim().apply(hero, effect, ()).unwrap());

    // The second is written only once the first has arrived.
    let handle = app.world().resource::<ContentAssets>().files[0].id();
    app.world_mut().resource_mut::<Messages<AssetEvent<ContentFile>>>().clear();
    disk.write("a.toml", &speed_bonus("a", 100));
    wait(&mut app, |app| {
        let mut events = app.world_mut().resource_mut::<Messages<AssetEvent<ContentFile>>>();
        events.drain().find(|event| event.is_modified(handle))
    });
    disk.write("b.toml", &speed_bonus("b", 200));
    assert_eq!(app.sim().get(hero, Speed), Ok(13.0));
    report(&mut app).unwrap();
    assert_eq!(app.sim().get(hero, Speed), Ok(310.0));
}

#[test]
fn a_folder_stands_for_its_files_as_they_come_and_go() {
    let effects = |app: &mut App| {
        let mut names: Vec<_> =
            app.sim().rules().content().effects.iter().map(|(name, _)| name.to_string()).collect();
        names.sort();
        names
    };
    let files = [
        ("rules/deep/haste.TOML", &*haste("5")),
        ("rules/tags.json", TAGS.1),
        ("rules/notes.txt", "not content"),
        ("rules/.#lock.toml", "not content"),
        ("elsewhere.toml", "not content"),
    ];
    let (mut app, disk) = game(&files, &["rules"]);
    report(&mut app).unwrap();
    assert_eq!(effects(&mut app), ["haste"]);

    disk.write("rules/slow.toml", "effects.slow.duration = 'long'");
    assert!(report(&mut app).unwrap_err().to_string().contains("slow.toml:1: "));
    assert!(is_loaded(&mut app));
    disk.write("rules/slow.toml", &speed_bonus("slow", 1));
    report(&mut app).unwrap();
    assert_eq!(effects(&mut app), ["haste", "slow"]);

    disk.remove("rules/deep/haste.TOML");
    report(&mut app).unwrap();
    assert_eq!(effects(&mut app), ["slow"]);
}

#[test]
fn a_folder_without_content_is_named() {
    for folder in ["art", "missing"] {
        let (mut app, _disk) = game(&[("art/orc.png", "")], &[folder]);
        let failure = report(&mut app).unwrap_err();
        assert!(
            matches!(failure, ContentFailure::Folder { .. }) && failure.to_string().starts_with(folder),
            "{failure}"
        );
        assert!(!is_loaded(&mut app));
    }
}

#[test]
fn a_folder_holds_at_most_10_000_files_and_folders() {
    let load = |count: usize| {
        // The hundred folders count too.
        let notes: Vec<_> = (101..count).map(|number| format!("rules/{}/{number}", number % 100)).collect();
        let files: Vec<_> = notes.iter().map(|name| (&**name, "")).chain([("rules/a.toml", "")]).collect();
        let (mut app, _disk) = game(&files, &["rules"]);
        report(&mut app).map_err(|failure| failure.to_string())
    };
    assert_eq!(load(10_000), Ok(Vec::new()));
    assert_eq!(load(10_001), Err("rules: the folder is past the limit of 10000 files".into()));
}

#[test]
fn commands_wait_for_the_content_up_to_a_limit() {
    let (mut app, disk) = game(&[], &["a.toml"]);
    app.keep_errors();
    let (entity, hero) = app.hero();
    app.order(entity, |entity| (0..1025).for_each(|_| _ = entity.apply_effect("a", None)));
    assert!(matches!(&errors()[..], [error] if error.contains("1024 commands")));
    report(&mut app).unwrap_err();

    disk.write("a.toml", &speed_bonus("a", 1));
    report(&mut app).unwrap();
    assert_eq!((app.sim().get(hero, Speed), errors()), (Ok(1034.0), vec![]));
}

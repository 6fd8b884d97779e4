use attr_bevy::prelude::*;
use bevy_app::prelude::*;
use bevy_asset::{AssetServer, Handle};
use bevy_ecs::prelude::*;

use crate::{
    disk::{Disk, wait},
    game::{Hero, Stat},
    harness::*,
};

fn game() -> (App, Disk, Handle<SheetAsset<Hero>>) {
    let (mut app, disk) = Disk::app(&[("heroes.csv", "Name,Health,Speed\nAda,90,4\nGrub,50,2")]);
    app.add_plugins(SheetPlugin::<Hero>::default());
    let mut app = app_from(app, mirrored());
    app.keep_errors();
    let by_name = |options: &mut attr_core::sheet::Options| *options = options.clone().key("Name");
    let sheet =
        app.world().resource::<AssetServer>().load_builder().with_settings(by_name).load("heroes.csv");
    (app, disk, sheet)
}

fn until_pace(app: &mut App, entity: Entity, pace: f32) {
    wait(app, |app| app.get(entity).filter(|&now: &Pace| now == Pace(pace)));
}

#[test]
fn a_row_makes_its_actor_once_loaded_and_commands_wait_for_it() {
    let (mut app, _disk, sheet) = game();
    let ada = app.world_mut().spawn(SheetRow::new(sheet.clone(), "Ada", Team(2))).id();
    app.order(ada, |ada| _ = ada.grant("zap"));
    until_pace(&mut app, ada, 4.0);
    let Actor(actor) = app.get(ada).unwrap();
    let sim = app.sim();
    let actor = sim.actor(actor).unwrap();
    assert_eq!((actor.team(), actor.ability("zap").is_some()), (Team(2), true));

    let grub = app.world_mut().spawn(SheetRow::new(sheet, "Grub", Team(1))).id();
    assert_eq!((app.get(grub), errors()), (Some(Life(50.0)), vec![]));
}

#[test]
fn a_reload_changes_bases_and_keeps_pools_and_modifiers() {
    let (mut app, disk, sheet) = game();
    let ada = app.world_mut().spawn(SheetRow::new(sheet.clone(), "Ada", Team(0))).id();
    let (saved, _) = app.hero();
    app.world_mut().entity_mut(saved).insert(SheetRow::new(sheet, "Grub", Team(0)));
    until_pace(&mut app, ada, 4.0);
    assert_eq!(app.get(saved), Some(Pace(10.0)), "an actor that was there keeps its bases until a reload");
    let Actor(actor) = app.get(ada).unwrap();
    app.sim().hit(actor, Hit::damage(30.0)).unwrap();
    app.sim().attributes_mut(actor).unwrap().add_modifier(Modifier::multi(Stat::Speed, 1.0)).unwrap();

    disk.write("heroes.csv", "Name,Health,Speed\nGrub,50,3\nAda,95,6");
    until_pace(&mut app, ada, 12.0);
    assert_eq!((app.get(ada), app.get(saved)), (Some(Life(60.0)), Some(Pace(3.0))));
    assert_eq!(app.sim().actors().count(), 2);
}

#[test]
fn a_missing_row_is_named_and_spawns_when_it_is_added() {
    let (mut app, disk, sheet) = game();
    let imp = app.world_mut().spawn(SheetRow::new(sheet, "Imp", Team(0))).id();
    assert!(wait(&mut app, |_| errors().pop()).starts_with("heroes.csv has no row `Imp`"));
    disk.write("heroes.csv", "Name,Health,Speed\nImp,10,7");
    until_pace(&mut app, imp, 7.0);
}

use attr_bevy::prelude::*;
use attr_core::sheet::Options;
use attr_core::sheet::{DecimalMark, SheetError};
use bevy_app::prelude::*;
use bevy_asset::{Asset, AssetLoadError, AssetLoadFailedEvent, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;

use crate::{
    disk::{Disk, wait},
    game::{Hero, Stat::*},
};

type Heroes = SheetAsset<Hero>;

fn game(files: &[(&str, &str)]) -> (App, Disk, AssetServer) {
    let (mut app, disk) = Disk::app(files);
    app.add_plugins(SheetPlugin::<Hero>::default());
    let server = app.world().resource::<AssetServer>().clone();
    (app, disk, server)
}

fn loaded<A: Asset + Clone>(app: &mut App, handle: &Handle<A>) -> A {
    wait(app, |app| app.world().resource::<Assets<A>>().get(handle).cloned())
}

#[test]
fn a_bad_edit_keeps_the_old_sheet_and_a_good_one_replaces_it() {
    let (mut app, disk, server) = game(&[("heroes.csv", "Health,Speed\n90,4")]);
    let handle: Handle<Heroes> = server.load("heroes.csv");
    assert_eq!(loaded(&mut app, &handle).rows()[0].speed(), 4.0);

    disk.write("heroes.csv", "Health,Speed\n90,-6");
    let failure = wait(&mut app, |app| {
        app.world_mut().resource_mut::<Messages<AssetLoadFailedEvent<Heroes>>>().drain().next()
    });
    let AssetLoadError::AssetLoaderError(error) = failure.error else { panic!("{failure:?}") };
    let why = error.error().downcast_ref::<SheetError>().unwrap().to_string();
    assert!(why.starts_with("heroes.csv:2: Speed is -6, below its minimum of 0"), "{why}");
    assert_eq!(loaded(&mut app, &handle).rows()[0].speed(), 4.0);

    disk.write("heroes.csv", "Health,Speed\n90,6");
    wait(&mut app, |app| (loaded(app, &handle).rows()[0].speed() == 6.0).then_some(()));
}

#[test]
fn the_handles_type_chooses_among_structs_and_curves() {
    #[derive(AttributeData, Clone, serde::Deserialize)]
    struct Ship {
        #[attribute]
        hull: f32,
    }
    let (mut app, _disk, server) =
        game(&[("ships.csv", "Hull\n3"), ("levels.csv", "Name,1,11\nSpeed,10,20")]);
    app.add_plugins(SheetPlugin::<Ship>::default());
    let ships: SheetAsset<Ship> = loaded(&mut app, &server.load("ships.csv"));
    let levels: CurvesAsset<Hero> = loaded(&mut app, &server.load("levels.csv"));
    assert_eq!((ships.rows()[0].hull(), levels.value(Speed, 6)), (3.0, Some(15.0)));
}

#[test]
fn settings_reach_the_reader() {
    let toml = "villains = [{ code = 'b', speed = 1 }]\nheroes = [{ code = 'a', speed = '1.200' }]";
    let (mut app, _disk, server) = game(&[("all.toml", toml)]);
    let load = server.load_builder().with_settings(|settings: &mut Options| {
        *settings = Options::new().table("heroes").key("code").decimal_mark(DecimalMark::Comma);
    });
    let heroes: Heroes = loaded(&mut app, &load.load("all.toml"));
    assert_eq!((heroes.rows().len(), heroes.get("a").map(Hero::speed)), (1, Some(1200.0)));
}

#[test]
#[cfg_attr(not(feature = "xlsx"), ignore = "it needs the feature `xlsx`")]
fn a_workbook_loads_as_a_sheet() {
    #[derive(AttributeData, Clone, serde::Deserialize)]
    struct Unit {
        #[attribute(alias = "MaxHP")]
        max_health: f32,
        #[attribute]
        attack: f32,
        #[attribute]
        move_speed: f32,
    }

    let (mut app, disk, server) = game(&[]);
    app.add_plugins(SheetPlugin::<Unit>::default());
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/sheets/samples/game.xlsx");
    disk.write_bytes("units.xlsx", std::fs::read(sample).unwrap());
    let on_units = |options: &mut Options| *options = Options::new().table("Units");
    let handle: Handle<SheetAsset<Unit>> = server.load_builder().with_settings(on_units).load("units.xlsx");
    let attacks: Vec<_> = loaded(&mut app, &handle).iter().map(|unit| unit.attack).collect();
    assert_eq!(attacks, [35.0, 1500.0, 0.0, 7.0]);
}

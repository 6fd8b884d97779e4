//! A duel without a window. The fighters come from a sheet and their spells from a content folder.
//!
//! `cargo run -p attr-bevy --example headless`

use attr_bevy::prelude::*;
use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::{AssetLoadFailedEvent, prelude::*};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    MaxHealth,
    Health,
    Attack,
}

#[derive(AttributeData, serde::Deserialize)]
#[attribute(types = Stat)]
struct Fighter {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0)]
    attack: f32,
}

fn main() -> Result<AppExit> {
    let rules = Rules::new::<Fighter>(Content::default())?;
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    Ok(App::new()
        // `DefaultPlugins` has all that these four do.
        .add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            ScheduleRunnerPlugin::default(),
            AssetPlugin { file_path, ..Default::default() },
        ))
        // One step to a frame, with no waiting for the wall clock.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_plugins((AttrPlugin::new(rules).content(["content"]), SheetPlugin::<Fighter>::default()))
        .add_systems(Startup, enter)
        .add_systems(FixedUpdate, fight)
        .add_systems(Update, quit_on_bad_files)
        .add_observer(tell_hit)
        .add_observer(end)
        .run())
}

fn enter(server: Res<AssetServer>, mut commands: Commands) {
    for (team, name) in (0..).zip(["Ada", "Grub"]) {
        let row = SheetRow::<Fighter>::new(server.load("fighters.csv"), name, Team(team));
        commands.spawn((row, Name::new(name))).grant("scorch");
    }
}

fn fight(fighters: Query<Entity, With<Actor>>, mut commands: Commands) {
    for [a, b] in fighters.iter_combinations() {
        // It is refused while it cools down.
        commands.entity(a).cast("scorch", b);
        commands.entity(b).cast("scorch", a);
    }
}

fn tell_hit(hit: On<HitDealt<Stat>>, names: Query<&Name>) -> Result {
    println!("{} hits {} for {}", names.get(hit.entity)?, names.get(hit.target)?, hit.report.dealt);
    Ok(())
}

fn end(died: On<Died>, names: Query<&Name>, mut exit: MessageWriter<AppExit>) -> Result {
    println!("{} falls", names.get(died.entity)?);
    exit.write(AppExit::Success);
    Ok(())
}

fn quit_on_bad_files(
    content: Res<ContentAssets>,
    mut sheets: MessageReader<AssetLoadFailedEvent<SheetAsset<Fighter>>>,
    mut exit: MessageWriter<AppExit>,
) {
    let sheet_failures = sheets.read().map(|failure| failure.error.to_string());
    for why in sheet_failures.chain(content.failure().map(ToString::to_string)) {
        eprintln!("{why}");
        exit.write(AppExit::error());
    }
}

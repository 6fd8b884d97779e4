//! A duel without a window. The fighters come from a sheet and their spells from content files.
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
    name: String,
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0)]
    attack: f32,
}

#[derive(Resource)]
struct Roster(Handle<SheetAsset<Fighter>>);

#[derive(Component)]
struct Spell(AbilityId);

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
        .add_plugins((
            AttrPlugin::new(rules).content(["rules.toml", "spells.toml"]),
            SheetPlugin::<Fighter>::default(),
        ))
        // Time spent on loading does not count.
        .configure_sets(FixedPostUpdate, AttrSystems::Advance.run_if(any_with_component::<Actor>))
        .add_systems(Startup, load_roster)
        .add_systems(FixedUpdate, fight)
        .add_systems(
            Update,
            (enter.run_if(resource_exists::<Roster>).run_if(content_is_loaded), narrate, quit_on_bad_files),
        )
        .run())
}

fn load_roster(server: Res<AssetServer>, mut commands: Commands) {
    commands.insert_resource(Roster(server.load("fighters.csv")));
}

fn enter(
    roster: Res<Roster>,
    sheets: Res<Assets<SheetAsset<Fighter>>>,
    mut world: ResMut<AttrWorld<Stat>>,
    mut commands: Commands,
) -> Result {
    let Some(sheet) = sheets.get(&roster.0) else { return Ok(()) };
    for (team, fighter) in (0..).zip(sheet.rows()) {
        let actor = world.spawn(fighter, Team(team))?;
        commands.spawn((Actor(actor), Name::new(fighter.name.clone()), Spell(world.grant(actor, "scorch")?)));
    }
    commands.remove_resource::<Roster>();
    Ok(())
}

fn fight(fighters: Query<(&Actor, &Spell)>, mut world: ResMut<AttrWorld<Stat>>) {
    for (me, spell) in &fighters {
        if let Some((foe, _)) = fighters.iter().find(|(other, _)| *other != me) {
            // It is refused while it cools down.
            _ = world.cast(spell.0, foe.0);
        }
    }
}

fn narrate(
    mut messages: MessageReader<ActorMessage<Stat>>,
    names: Query<&Name>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    for message in messages.read() {
        let (time, name) = (message.time.as_secs_f32(), names.get(message.entity)?);
        match (&message.kind, message.instigator) {
            (EventKind::Hit(hit), Some(by)) => {
                println!("{time:.1} s  {} hits {name} for {}", names.get(by)?, hit.dealt);
            }
            (EventKind::Died { .. }, _) => {
                println!("{time:.1} s  {name} falls");
                exit.write(AppExit::Success);
            }
            _ => {}
        }
    }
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

//! Plays a turn-based fight from the files in `examples/data/dungeon`.
//!
//! `cargo run --example dungeon -- 42` plays seed 42. A seed always gives the same fight.

use std::{env, error::Error};

use attr_core::{
    files,
    prelude::*,
    sheet,
    world::{ActorRef, Topic},
};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/dungeon");
const PARTY: Team = Team(0);

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    MaxHealth,
    Health,
    Mana,
    ManaRegen,
    Attack,
    Armour,
    Speed,
}

#[derive(AttributeData, serde::Deserialize)]
#[attribute(types = Stat)]
struct Fighter {
    name: String,
    kit: String,
    team: u32,
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 40, pool)]
    mana: f32,
    #[attribute(default = 4)]
    mana_regen: f32,
    #[attribute(min = 0)]
    attack: f32,
    #[attribute(min = 0)]
    armour: f32,
    #[attribute(min = 0)]
    speed: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let seed = env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    let mut world = World::new(Rules::new::<Fighter>(files::load(DATA)?)?, seed);
    for fighter in sheet::load::<Fighter>(format!("{DATA}/fighters.csv"))?.rows() {
        let id = world.spawn(fighter, Team(fighter.team))?;
        world.set_name(id, &fighter.name)?;
        world.grant_set(id, &fighter.kit)?;
    }
    _ = world.drain_events();
    world.listen_to(&[
        Topic::Hits,
        Topic::Deaths,
        Topic::EffectsApplied,
        Topic::EffectsBlocked,
        Topic::EffectsChanged,
        Topic::EffectsEnded,
    ]);

    for round in 1..=50 {
        println!("Round {round}");
        let mut order: Vec<ActorRef<Stat>> = living(&world).collect();
        order.sort_by(|a, b| b.get(Stat::Speed).total_cmp(&a.get(Stat::Speed)));
        for id in order.into_iter().map(ActorRef::id).collect::<Vec<ActorId>>() {
            take_turn(&mut world, id)?;
            let heroes = living(&world).filter(|actor| actor.team() == PARTY).count();
            if heroes == 0 || heroes == living(&world).count() {
                println!("\nThe party {} in round {round}.", if heroes > 0 { "wins" } else { "falls" });
                return Ok(());
            }
        }
        let health = |actor: ActorRef<Stat>| format!("{actor} {}", actor.get(Stat::Health));
        println!("  Health: {}\n", living(&world).map(health).collect::<Vec<String>>().join(", "));
    }
    println!("Both sides withdraw.");
    Ok(())
}

fn living(world: &World<Stat>) -> impl Iterator<Item = ActorRef<'_, Stat>> {
    world.actors().filter(|actor| !actor.is_dead())
}

fn take_turn(world: &mut World<Stat>, id: ActorId) -> Result<(), Box<dyn Error>> {
    if world.actor(id)?.is_dead() {
        return Ok(());
    }
    world.begin_turn(id)?;
    let actor = world.actor(id)?;
    if let Some((ability, target)) = choose(world, actor) {
        println!("  {actor} uses {}", world.ability(ability)?.name());
        world.cast(ability, target)?;
    } else {
        println!("  {actor} cannot act");
    }
    world.end_turn(id)?;

    while let Some(event) = world.next_event() {
        let name = |id: ActorId| world.actor(id).ok().and_then(ActorRef::name).unwrap_or("someone");
        println!("      {}", event.display_with(name));
    }
    Ok(())
}

/// The first ability that can be cast, at the weakest foe or badly hurt friend that it can reach.
fn choose(world: &World<Stat>, actor: ActorRef<Stat>) -> Option<(AbilityId, ActorId)> {
    let is_hurt = |other: &ActorRef<Stat>| other.get(Stat::Health) < other.get(Stat::MaxHealth) / 2.0;
    let mut targets: Vec<ActorRef<Stat>> =
        living(world).filter(|other| other.team() != actor.team() || is_hurt(other)).collect();
    targets.sort_by(|a, b| a.get(Stat::Health).total_cmp(&b.get(Stat::Health)));
    actor.abilities().find_map(|ability| {
        let target = targets.iter().find(|target| ability.can_cast(target.id()).is_ok())?;
        Some((ability.id(), target.id()))
    })
}

//! A mage fights a knight. The rules are in `data/duel`; this file is the game's side of them: the
//! clock, the fighters' choices, and where things are.

use std::{error::Error, time::Duration};

use attr_core::{
    files,
    prelude::*,
    world::{CastEnd, Impact, Shape},
};

const SEED: u64 = 7;
const FRAME: Duration = Duration::from_millis(100);
/// How far apart the two stand.
const DISTANCE: f32 = 3.0;

#[derive(AttributeData)]
struct Fighter {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool)]
    mana: f32,
    #[attribute(min = 0)]
    armour: f32,
    #[attribute(min = 0, max = 1)]
    critical_rate: f32,
}

/// What only the game's physics can know about a hit. `combat.toml` reads it.
#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Shot {
    through_shield: bool,
    #[context(default = 1.0)]
    shield_multiplier: f32,
}

type Arena = World<FighterAttribute, Shot>;

fn main() -> Result<(), Box<dyn Error>> {
    fight(|line| println!("{line}"))
}

fn fight(mut print: impl FnMut(String)) -> Result<(), Box<dyn Error>> {
    let content = files::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/duel"))?;
    let mut world = Arena::new(Rules::builder().actor::<Fighter>().build(content)?, SEED);
    let mage =
        world.spawn(&Fighter { health: 100.0, mana: 100.0, armour: 0.0, critical_rate: 0.2 }, Team(0))?;
    let knight =
        world.spawn(&Fighter { health: 100.0, mana: 0.0, armour: 20.0, critical_rate: 0.1 }, Team(1))?;
    world.grant_set(mage, "mage")?;
    world.grant_set(knight, "knight")?;
    let name = |actor| if actor == mage { "Mage" } else { "Knight" };
    let foe = |actor| if actor == mage { knight } else { mage };

    let mut arrivals: Vec<(Duration, LaunchId, ActorId)> = Vec::new();
    while world.actors().all(|actor| !actor.is_dead()) && world.time() < Duration::from_secs(60) {
        world.advance(FRAME);
        let now = world.time();
        for (_, projectile, target) in arrivals.extract_if(.., |&mut (due, ..)| due <= now) {
            world.report_hit(projectile, target, ())?;
        }
        for actor in [mage, knight] {
            if let Some(ability) = choose(&world, actor, foe(actor))? {
                world.cast(ability, foe(actor))?;
            }
        }
        while let Some(event) = world.next_event() {
            if is_news(&event.kind) {
                print(format!("{:4.1} s  {}", event.time.as_secs_f32(), event.display_with(name)));
            }
            let EventKind::Launch { id, moment: LaunchMoment::Started(shape), .. } = event.kind else {
                continue;
            };
            let target = foe(event.actor);
            if let Shape::Projectile { speed, .. } = shape {
                arrivals.push((
                    now + FRAME * (DISTANCE / speed / FRAME.as_secs_f32()).ceil() as u32,
                    id,
                    target,
                ));
            } else {
                // A ray passes through a raised shield, at half its strength.
                let through_shield = world.actor(target)?.has_tag("Guarding")?;
                let shot = Shot { through_shield, shield_multiplier: 0.5 };
                world.report_hit(id, target, Impact::new().context(shot))?;
            }
        }
    }
    for actor in world.actors() {
        print(format!("{} ends with {} health", name(actor.id()), actor.get(FighterAttribute::Health)));
    }
    Ok(())
}

/// The first ability that `actor` could cast at `foe`, unless it is busy.
fn choose(world: &Arena, actor: ActorId, foe: ActorId) -> Result<Option<AbilityId>, WorldError> {
    let actor = world.actor(actor)?;
    let is_idle = actor.abilities().all(|ability| ability.stage().is_none());
    let ready = actor.abilities().find(|ability| is_idle && ability.can_cast(foe).is_ok());
    Ok(ready.map(|ability| ability.id()))
}

fn is_news(kind: &EventKind<FighterAttribute>) -> bool {
    use AbilityMoment::{Ended, Started};
    matches!(
        kind,
        EventKind::Ability { moment: Started | Ended(CastEnd::Interrupted(_)), .. }
            | EventKind::Launch { moment: LaunchMoment::Started(_), .. }
            | EventKind::Effect { moment: EffectMoment::Applied, .. }
            | EventKind::Hit(_)
            | EventKind::Died { .. }
            | EventKind::Fault(_)
    )
}

#[test]
fn the_fight_shows_each_mechanic() {
    let mut log = String::new();
    fight(|line| log += &format!("{line}\n")).unwrap();
    let boosted_fireball = "loses 30 Health [Fire]"; // 24 × 1.5, against 20 armour
    let third_swing = "loses 15 Health [Melee]";
    for part in [
        boosted_fireball,
        third_swing,
        "siphon ends: interrupted",
        "Thorns",
        "Lifesteal",
        "ThroughShield",
        "killed",
    ] {
        assert!(log.contains(part), "no `{part}` in:\n{log}");
    }
}

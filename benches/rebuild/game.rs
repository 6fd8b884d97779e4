//! A small game that plays, saves and replicates a world. `run` times its rebuild.

use std::{error::Error, time::Duration};

use attr_core::{
    files::Loader,
    net::{Client, ClientId, Server, Settings},
    prelude::*,
    save::SavedWorld,
};

#[derive(AttributeData)]
struct Hero {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool, replicate = "owner")]
    mana: f32,
    #[attribute(min = 0)]
    strength: f32,
    #[attribute(formula = 10.0 + strength * 2.0)]
    attack: f32,
    // The script changes this bound.
    #[attribute(min = 0, max = 1000)]
    speed: f32,
}

const HERO: Hero =
    Hero { max_health: 100.0, health: 100.0, mana: 100.0, strength: 5.0, attack: 0.0, speed: 5.0 };

const CONTENT: &str = r#"
combat.vital = "Health"
effects.poison = { duration = 3, period = 1, on_tick.damage = 5 }
abilities.strike = { cooldown = 1, delivery = "target", on_hit.damage = "source.Attack" }
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let rules = Rules::new::<Hero>(Loader::new().text("game.toml", CONTENT).load()?)?;
    let mut world = World::new(rules.clone(), 7);
    let (hero, orc) = (world.spawn(&HERO, Team(0))?, world.spawn(&HERO, Team(1))?);
    let strike = world.grant(hero, "strike")?;
    world.apply(orc, "poison", hero)?;
    world.hit(orc, Hit::damage(10.0).by(hero))?;

    let saved: SavedWorld = serde_json::from_str(&serde_json::to_string(&world.save())?)?;
    let (mut world, _) = World::restore(rules.clone(), &saved)?;

    let (tick, player) = (Duration::from_millis(50), ClientId(1));
    let mut server = Server::new(&mut world, Settings::default());
    let mut client = Client::new(rules, Settings::default());
    server.connect(player);
    server.set_owner(hero, player);
    for frame in 0..100 {
        if frame == 10 {
            client.cast(strike, orc)?;
        }
        client.send(|bytes| server.receive(&mut world, player, bytes).unwrap());
        server.advance(&mut world, tick);
        client.advance(tick);
        server.send(&mut world, |_, bytes| client.receive(bytes).unwrap());
        world.drain_events().chain(client.drain_events()).for_each(|event| println!("{event}"));
    }
    // The hit, three ticks of poison and the strike.
    assert_eq!(client.world().get(orc, HeroAttribute::Health)?, 100.0 - 10.0 - 15.0 - 20.0);
    Ok(())
}

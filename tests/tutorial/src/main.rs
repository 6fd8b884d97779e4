use std::{error::Error, time::Duration};

use attr_core::{files, prelude::*, sheet};
use brawl::Fighter;

fn main() -> Result<(), Box<dyn Error>> {
    let fighters = sheet::load::<Fighter>("fighters.csv")?;
    let rules = Rules::new::<Fighter>(files::load("content.toml")?)?;
    let mut world = World::new(rules, 1); // 1 seeds every random number

    let knight = world.spawn(fighters.get("Knight").ok_or("no knight")?, Team(0))?;
    let ogre = world.spawn(fighters.get("Ogre").ok_or("no ogre")?, Team(1))?;
    let slash = world.grant(knight, "slash")?;
    let smash = world.grant(ogre, "smash")?;

    while world.actors().all(|actor| !actor.is_dead()) {
        // Each is refused while its last cast is under way.
        let _ = world.cast(slash, ogre);
        let _ = world.cast(smash, knight);
        world.advance(Duration::from_millis(100));

        for event in world.drain_events() {
            if matches!(event.kind, EventKind::Hit(_) | EventKind::Died { .. }) {
                println!("{}", event.display_with(|id| if id == knight { "Knight" } else { "Ogre" }));
            }
        }
    }
    Ok(())
}

//! The saves in `mechanics/` hold each kind of live state that version 2 added, and are never edited.
//!
//! They were made one second into a fight, on x86-64 and on wasm32. Everyone began with 100 health, 50 mana
//! and 10 attack. `tests/platforms` calls these tests too, so each side loads the other's saves.

use std::time::Duration;

use UnitAttribute::{Attack, Health, Mana};
use attr_core::{
    files::Loader,
    prelude::*,
    save::SavedWorld,
    world::{Dispelling, RolledItem},
};
use serde_json::Value;

#[derive(AttributeData)]
struct Unit {
    #[attribute(min = 0, max = 100, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool)]
    mana: f32,
    #[attribute]
    attack: f32,
}

type Game = World<UnitAttribute>;

fn rules() -> Rules<UnitAttribute> {
    let content = Loader::new().text("content.toml", include_str!("mechanics/content.toml")).load();
    Rules::new::<Unit>(content.unwrap()).unwrap()
}

/// From each file, and as if under other content.
fn worlds() -> [Game; 4] {
    let text = include_str!("mechanics/x86_64.json");
    let mut unsigned: Value = serde_json::from_str(text).unwrap();
    unsigned["saved_under"] = Value::Null;
    let saves: [SavedWorld; 4] = [
        serde_json::from_str(text).unwrap(),
        postcard::from_bytes(include_bytes!("mechanics/x86_64.bin")).unwrap(),
        postcard::from_bytes(include_bytes!("mechanics/wasm32.bin")).unwrap(),
        serde_json::from_value(unsigned).unwrap(),
    ];
    saves.map(|saved| {
        let (world, report) = World::restore(rules(), saved).unwrap();
        assert!(report.is_clean(), "{report}");
        world
    })
}

fn find<const N: usize>(world: &Game, names: [&str; N]) -> [ActorId; N] {
    names.map(|name| world.actors().find(|actor| actor.name() == Some(name)).unwrap().id())
}

fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

#[cfg_attr(test, test)]
pub fn variables_and_what_formulas_read_load() {
    for mut world in worlds() {
        let [reaper, bound, monk, victim] = find(&world, ["reaper", "bound", "monk", "victim"]);
        // 8 of its own, and 2 from the hoard. Pride began when there were 7.
        assert_eq!(world.actor(reaper).unwrap().variable("Souls"), Ok(10.0));
        world.apply(reaper, "pride", ()).unwrap();
        assert_eq!(world.get(reaper, Attack), Ok(10.0 + 2.0 * 7.0));
        // The link's source had 30 attack when it was despawned.
        assert_eq!(world.get(bound, Attack), Ok(40.0));

        // The monk has lost 20, and then 30 under its tally. Its ramp began at 0.5 s.
        // The victim's doom came of a cast that paid 50 mana, by a mage with 3 souls.
        world.advance(secs(4.0));
        assert_eq!([Health, Mana].map(|pool| world.get(monk, pool).unwrap()), [80.0, 54.0]);
        assert_eq!(world.get(victim, Health), Ok(47.0));
    }
}

#[cfg_attr(test, test)]
pub fn reactions_and_chains_load() {
    for mut world in worlds() {
        let [drummer, healed] = find(&world, ["drummer", "healed"]);
        let beat = |world: &mut Game| {
            world.signal(drummer, "Beat", 1.0, ()).unwrap();
            [Attack, Mana].map(|attribute| world.get(drummer, attribute).unwrap())
        };
        // It heard three beats at 0 s. The chance failed each time, and is certain at the fourth.
        assert_eq!(beat(&mut world), [11.0, 60.0]);
        assert_eq!(world.actor(drummer).unwrap().variable("Souls"), Ok(1.0));
        world.advance(secs(3.0));
        assert_eq!(beat(&mut world), [11.0, 70.0]);

        // It was healed from 50 to 60. The echo of that heal has no echo of its own.
        assert_eq!(world.get(healed, Health), Ok(65.0));
        // An arc went from the first to the second, whose spark skips them both.
        let chain = find(&world, ["first", "second", "third"]);
        assert_eq!(chain.map(|actor| world.get(actor, Health).unwrap()), [100.0, 100.0, 99.0]);
    }
}

#[cfg_attr(test, test)]
pub fn auras_and_owners_load() {
    for mut world in worlds() {
        let near @ [captain, wolf, warded, enemy] = find(&world, ["captain", "wolf", "warded", "enemy"]);
        let attacks = |world: &Game| near.map(|actor| world.get(actor, Attack).unwrap());
        assert_eq!(world.actor(wolf).unwrap().owner(), Some(captain));
        assert_eq!(attacks(&world), [15.0, 15.0, 10.0, 10.0]);

        let banner = world.auras().next().unwrap().id();
        world.leave_aura(banner, wolf).unwrap();
        world.dispel(warded, Dispelling::all()).unwrap();
        world.set_team(enemy, Team(0)).unwrap();
        assert_eq!(attacks(&world), [15.0, 10.0, 15.0, 15.0]);
    }
}

#[cfg_attr(test, test)]
pub fn cooldowns_and_random_streams_load() {
    // The seed, after one draw by the game.
    let mut same = World::with_streams(rules(), 0xFEDC_BA98_7654_322F);
    same.random();
    let next = same.random();
    for mut world in worlds() {
        assert_eq!(world.random(), next);

        // Each was cast at 0 s, and at once the dash was frozen and the chant locked out.
        let [mage, victim] = find(&world, ["mage", "victim"]);
        let chant = world.actor(victim).unwrap().ability("chant").unwrap().id();
        let [mark, blink, dash, shout] = ["mark", "blink", "dash", "shout"]
            .map(|name| world.actor(mage).unwrap().ability(name).unwrap().id());
        let wait = |world: &Game, ability| world.ability(ability).unwrap().ready_in();
        assert_eq!(
            [blink, shout, chant].map(|id| wait(&world, id)),
            [4.0, 1.5, 2.0].map(|s| Some(secs(s).into()))
        );
        world.cast(mark, ()).unwrap();
        assert_eq!(world.get(mage, Attack), Ok(17.0));
        world.advance(secs(3.0));
        assert_eq!([mark, dash].map(|id| wait(&world, id)), [7.0, 5.0].map(|s| Some(secs(s).into())));
    }
}

#[cfg_attr(test, test)]
pub fn items_load_worn_or_stored_by_the_game() {
    let mut sword = RolledItem::new(Source::new(7), "sword");
    sword.level = 2;
    sword.rolls.insert("attack".into(), 15.0);
    sword.variables.insert("wear".into(), 3.0);
    for mut world in worlds() {
        let [knight] = find(&world, ["knight"]);
        assert_eq!(world.get(knight, Attack), Ok(25.0));
        assert_eq!(world.unequip(knight, sword.id).unwrap(), sword);
    }
    assert_eq!(serde_json::from_str::<RolledItem>(include_str!("mechanics/item.json")).unwrap(), sword);
    assert_eq!(postcard::from_bytes(include_bytes!("mechanics/item.bin")), Ok(sword));
}

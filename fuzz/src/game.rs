//! The games that the targets play: the tests' random fight, and one on the mechanisms that it lacks.

use std::sync::LazyLock;

use attr_core::{content::NameKind, files::Loader, prelude::*, world::Applying};

use crate::fight::{self, Call, Fight, HERO, Random};

pub const TOML: &str = include_str!("game.toml");

/// A fight that is under way, and a patch to its content.
pub struct Game {
    pub world: Fight,
    pub patch: Content,
}

pub static GAMES: LazyLock<[Game; 3]> = LazyLock::new(|| {
    let load = |text: &str| Loader::new().text("game.toml", text).load().unwrap();
    let rules = fight::rules(0).with_content(load(TOML)).unwrap_or_else(|error| panic!("{error}"));
    let rebalanced = load(&TOML.replace("limit = 9", "limit = 2").replace("max = 20", "max = 3"));
    let mut renamed = load(&TOML.replace("taken = 0", "taken = 0, fresh = 1"));
    for (kind, old, new) in [(NameKind::Effect, "inspired", "bold"), (NameKind::Ability, "kick", "shove")] {
        renamed.rename(kind, old, new).unwrap();
    }
    let mut plain = fight::arena(0);
    skirmish(&mut plain, 0, 200);
    [
        Game { world: crowd(World::new(rules.clone(), 1)), patch: rebalanced },
        Game { world: crowd(World::with_streams(rules, 2)), patch: renamed },
        Game { world: plain, patch: fight::content(1) },
    ]
});

/// Adds three heroes, and shares all of the content out among them. The last is a summon of the first.
pub fn crowd(mut world: Fight) -> Fight {
    let content = world.rules().content().clone();
    let heroes = [0, 1, 0].map(|team| world.spawn(&HERO, Team(team)).unwrap());
    world.set_owner(heroes[2], Some(heroes[0])).unwrap();
    for (name, _) in content.abilities.iter() {
        _ = world.grant(heroes[0], name);
    }
    for (place, (name, _)) in content.effects.iter().enumerate() {
        _ = world.apply(heroes[place % 3], name, Cause::by(heroes[0]).given("power", 5.0));
    }
    for (place, (name, _)) in content.items.iter().enumerate() {
        let item = world.roll_item(Source::new(100 + place as u64), name, 2).unwrap();
        _ = world.equip(heroes[place % 2], &item);
    }
    for aura in world.auras().map(|aura| aura.id()).collect::<Vec<_>>() {
        _ = world.set_in_range(aura, heroes);
    }
    _ = world.drain_events();
    world
}

/// Plays a seeded script without its reloads.
pub fn skirmish(world: &mut Fight, seed: u64, length: usize) {
    let random = &mut Random::new(seed);
    for call in fight::script(seed, length) {
        match call {
            Call::Reload(_) => {}
            Call::Act(_) if random.below(4) == 0 => _ = act(world, random),
            _ => _ = call.play(world),
        }
    }
    _ = world.drain_events();
}

/// Makes one of the calls that the tests' scripts lack.
fn act(world: &mut Fight, random: &mut Random) -> Option<()> {
    let [actor, other] = [(); 2].map(|()| random.pick(world.actors().map(|actor| actor.id())));
    let (actor, other, rules) = (actor?, other?, world.rules().clone());
    let (content, amount) = (rules.content(), random.below(30) as f64);
    let live = random.pick(world.actor(actor).ok()?.effects().map(|live| live.id()));
    let (aura, item) = (random.pick(world.auras().map(|aura| aura.id())), Source::new(100 + random.below(5)));
    match random.below(12) {
        0 => world.set_variable(actor, random.pick(content.variables.iter())?.0, amount),
        1 => world.set_effect_variable(live?, "taken", amount),
        2 => world.set_owner(actor, Some(other).filter(|_| amount > 5.0)),
        3 => world.signal(actor, "Signal.Jump", amount, other),
        4 => world.enter_aura(aura?, actor),
        5 => world.leave_aura(aura?, actor),
        6 => {
            let item = world.roll_item(item, random.pick(content.items.iter())?.0, 1).ok()?;
            world.equip(actor, &item).map(drop)
        }
        7 => world.unequip(actor, item).map(drop),
        8 => world.remove_stacks(live?, 1),
        9 => world.lock_out(actor, "Spell", Wait::Turns(1)),
        10 => {
            let which = Applying::named(random.pick(content.effects.iter())?.0).stacks(3);
            world.apply_with(actor, which, other).map(drop)
        }
        _ => {
            world.hit(actor, Hit::parts(&[("Damage.Fire", 4.0), ("Damage.Poison", 2.0)]).by(other)).map(drop)
        }
    }
    .ok()
}

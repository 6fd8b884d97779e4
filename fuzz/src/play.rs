//! Using a world that came from outside.

use std::{fmt::Write, hint::black_box, sync::LazyLock, time::Duration};

use attr_core::{prelude::*, schema::Number};

use crate::fight::{self, Call, Fight};

/// A fight that is under way, for each edition of the content.
pub static FIGHTS: LazyLock<[Fight; fight::EDITIONS]> = LazyLock::new(|| {
    std::array::from_fn(|edition| {
        let mut world = fight::arena(edition as u64);
        skirmish(&mut world, edition as u64, 200);
        world.reload(fight::content(edition)).unwrap();
        world
    })
});

/// Asks every question that a game's interface would.
pub fn inspect<K: AttributeType, C: EffectContext>(world: &World<K, C>) {
    for actor in world.actors() {
        black_box((actor.tags().count(), actor.slots().count(), actor.when_dealing(&[], &[]).is_ok()));
        for (attribute, _) in actor.attributes().iter() {
            black_box(actor.explain(attribute));
        }
        for live in actor.effects() {
            black_box((live.name(), live.time_left(), live.duration(), live.shield(), live.stacks()));
        }
        for granted in actor.abilities() {
            black_box((granted.ready().is_ok(), granted.charges(), granted.stats().count()));
            black_box((granted.time_left(), granted.elapsed(), granted.modifiers().count()));
        }
    }
    for launch in world.launches() {
        black_box((launch.name(), launch.shape(), launch.time_left(), launch.can_hit(launch.caster())));
    }
}

/// Prints each event, and keeps none.
pub fn hear<K: AttributeType, C: EffectContext>(events: impl Iterator<Item = Event<K, C>>) {
    let mut line = String::new();
    for event in events.take(200) {
        line.clear();
        write!(line, "{event}").unwrap();
    }
}

/// Uses everything that is live, in a game of any kind.
pub fn stir<K: AttributeType, C: EffectContext>(world: &mut World<K, C>) {
    inspect(world);
    let actors: Vec<_> = world.actors().map(|actor| actor.id()).collect();
    let abilities: Vec<_> = world.actors().flat_map(|actor| actor.abilities()).map(|it| it.id()).collect();
    let launches: Vec<_> = world.launches().map(|launch| launch.id()).collect();
    for (&launch, &target) in launches.iter().zip(actors.iter().cycle()) {
        _ = world.report_hit(launch, target, [1.0, 1.0]);
    }
    for &actor in &actors {
        _ = (
            world.end_turn(actor),
            world.begin_turn(actor),
            world.hit(actor, Hit::damage(K::Value::from_f64(15.0))),
        );
    }
    advance(world, Duration::from_millis(700));
    for (&ability, &target) in abilities.iter().zip(actors.iter().rev().cycle()) {
        _ = (world.release(ability), world.shorten_cooldown(ability, Duration::from_secs(1)));
        _ = world.press(ability, Cause::at(target).origin([0.0, 0.0]).point([1.0, 2.0]));
    }
    advance(world, Duration::from_millis(900));
}

fn advance<K: AttributeType, C: EffectContext>(world: &mut World<K, C>, step: Duration) {
    world.advance(step);
    hear(world.drain_events());
}

/// Plays a seeded script, without its reloads.
pub fn skirmish(world: &mut Fight, seed: u64, length: usize) {
    for call in fight::script(seed, length) {
        if !matches!(call, Call::Reload(_)) {
            _ = call.play(world);
        }
    }
    _ = world.drain_events();
}

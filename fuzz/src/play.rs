//! Using a world that came from outside.

use std::{fmt::Write, hint::black_box, time::Duration};

use attr_core::{prelude::*, schema::Number};

/// Asks every question that a game's interface would.
pub fn inspect<K: AttributeType, C: EffectContext>(world: &World<K, C>) {
    for actor in world.actors() {
        black_box((actor.tags().count(), actor.slots().count(), actor.when_dealing(&[], &[]).is_ok()));
        for (attribute, _) in actor.attributes().iter() {
            black_box(actor.explain(attribute));
        }
        for (name, _) in actor.variables() {
            black_box(actor.explain_variable(name).unwrap());
        }
        for item in actor.items() {
            black_box(world.item_tooltip(&item, actor.owner()).map(|tooltip| tooltip.to_string()).ok());
        }
        for live in actor.effects() {
            black_box((live.tooltip().to_string(), live.variables().count()));
            black_box((live.aura_radius(), live.in_range().count()));
            black_box((live.name(), live.time_left(), live.duration(), live.shield(), live.stacks()));
        }
        for granted in actor.abilities() {
            black_box((granted.ready().is_ok(), granted.charges(), granted.stats().count()));
            black_box((granted.time_left(), granted.elapsed(), granted.modifiers().count()));
            black_box((granted.lockout(), granted.recast().is_some(), granted.variable_costs().count()));
            black_box(granted.tooltip(Some(actor.id())).map(|tooltip| tooltip.to_string()).ok());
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

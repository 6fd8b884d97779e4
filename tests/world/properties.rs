//! What holds for every script of calls.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use attr_core::{
    prelude::*,
    world::{ChangeReader, Changes, Topic},
};

use crate::random_fight::{Blow, Call, Fight, Random, Stat, arena, script};

const SEEDS: u64 = 12;
const LENGTH: usize = 400;

/// Runs `check` on a fresh arena and a script for each seed. Set `ATTR_SEEDS` for a longer search.
fn for_each_fight(mut check: impl FnMut(u64, Fight, Vec<Call>)) {
    let seeds = std::env::var("ATTR_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    (0..seeds).for_each(|seed| check(seed, arena(seed), script(seed, LENGTH)));
}

fn events(world: &mut Fight) -> Vec<Event<Stat, Blow>> {
    world.drain_events().collect()
}

fn bits(world: &Fight) -> Vec<u32> {
    world.actors().flat_map(|actor| actor.attributes().iter().map(|(_, value)| value.to_bits())).collect()
}

#[track_caller]
fn assert_alike(a: &mut Fight, b: &mut Fight, seed: u64, call: Call) {
    assert_eq!(events(a), events(b), "seed {seed}, {call:?}");
    assert_eq!(a, b, "seed {seed}, {call:?}");
    assert_eq!(bits(a), bits(b), "seed {seed}, {call:?}");
}

#[test]
fn any_slicing_of_time_gives_the_same_state_and_events() {
    for_each_fight(|seed, mut whole, calls| {
        let (mut sliced, mut random) = (whole.clone(), Random::new(!seed));
        for call in calls {
            let outcome = call.play(&mut whole);
            if let Call::Advance(mut left) = call {
                while !left.is_zero() {
                    let frame = random.pick([0, 1, 6_944_444, 33_333_333, 50_000_000, 250_000_000]).unwrap();
                    let step = Duration::from_nanos(frame).min(left);
                    left -= step - sliced.advance(step);
                }
            } else {
                assert_eq!(call.play(&mut sliced), outcome, "seed {seed}");
            }
            assert_alike(&mut whole, &mut sliced, seed, call);
        }
    });
}

#[test]
fn a_clone_replays_to_the_same_bits() {
    for_each_fight(|seed, mut world, calls| {
        for chapter in calls.chunks(37) {
            let mut clone = world.clone();
            let outcomes: Vec<_> = chapter.iter().map(|call| call.play(&mut world)).collect();
            assert_eq!(chapter.iter().map(|call| call.play(&mut clone)).collect::<Vec<_>>(), outcomes);
            assert_alike(&mut world, &mut clone, seed, chapter[0]);
        }
    });
}

#[test]
fn listening_to_nothing_changes_no_state() {
    for_each_fight(|seed, mut world, calls| {
        let mut deaf = world.clone();
        deaf.listen_to(&[]);
        for call in calls {
            assert_eq!(call.play(&mut deaf), call.play(&mut world), "seed {seed}");
            assert_eq!(deaf, world, "seed {seed}, {call:?}");
        }
    });
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut refused = HashSet::new();
    for_each_fight(|seed, mut world, calls| {
        for call in calls {
            events(&mut world);
            let before = world.clone();
            let Err(error) = call.play(&mut world) else { continue };
            let name = error.split(':').next().unwrap().to_owned();
            // A key goes down or up even if its ability is refused.
            if name != "press" && name != "release" {
                assert_eq!(world, before, "seed {seed}, {error}");
                assert_eq!(events(&mut world), [], "seed {seed}, {error}");
            }
            refused.insert(name);
        }
    });
    assert!(refused.len() > 20, "{refused:?}");
}

#[test]
fn reloading_the_same_content_changes_nothing() {
    for_each_fight(|seed, mut world, calls| {
        let mut reloaded = world.clone();
        for (place, call) in calls.into_iter().enumerate() {
            assert_eq!(call.play(&mut reloaded), call.play(&mut world), "seed {seed}");
            if place % 16 == 0 {
                assert_eq!(reloaded.reload(world.rules().content().clone()), Ok(vec![]), "seed {seed}");
            }
            assert_alike(&mut world, &mut reloaded, seed, call);
        }
    });
}

#[test]
fn ending_every_effect_restores_every_value_and_tag_count() {
    for_each_fight(|seed, mut world, calls| {
        for chapter in calls.chunks(50) {
            chapter.iter().for_each(|call| _ = call.play(&mut world));
            let mut world = world.clone();
            strip(&mut world);
            for actor in world.actors().map(|actor| actor.id()).collect::<Vec<_>>() {
                for tag in ["Busy", "Status.Burning", "Status.Control"] {
                    while world.remove_tag(actor, tag) == Ok(true) {}
                }
                (0..3).for_each(|item| {
                    _ = world.attributes_mut(actor).unwrap().remove_source(Source::new(item));
                });
                let actor = world.actor(actor).unwrap();
                let tags: Vec<_> = actor.tags().map(|(tag, count)| (tag.as_str(), count)).collect();
                assert_eq!(tags, if actor.is_dead() { &[("Dead", 1)][..] } else { &[] }, "seed {seed}");
                assert_eq!(actor.modifiers().len(), 0, "seed {seed}");
                for field in actor.schema().fields().iter().filter(|field| field.pool().is_none()) {
                    let stat = field.attribute();
                    let bonus = if stat == Stat::MaxHealth { 10.0 * actor.base(Stat::Vitality) } else { 0.0 };
                    assert_eq!(world.get(actor.id(), stat), Ok(actor.base(stat) + bonus), "seed {seed}");
                }
            }
        }
    });
}

/// Ends every launch, ability and effect, and those that their ends bring about.
fn strip(world: &mut Fight) {
    loop {
        let launch = world.launches().next().map(|launch| launch.id());
        let effect = world.actors().flat_map(|actor| actor.effects()).next().map(|effect| effect.id());
        let ability = world.actors().flat_map(|actor| actor.abilities()).next().map(|ability| ability.id());
        match (launch, effect, ability) {
            (Some(launch), ..) => world.end_launch(launch, ()).unwrap(),
            (_, Some(effect), _) => world.remove_effect(effect).unwrap(),
            (.., Some(ability)) => world.revoke(ability).unwrap(),
            _ => return,
        }
    }
}

/// A game that reads only events must come to know what one that reads the world does.
#[test]
fn events_tell_of_every_change() {
    for_each_fight(|seed, mut world, calls| {
        let (mut effects, mut tags, mut dead) = (HashSet::new(), HashSet::new(), HashSet::new());
        let mut values = HashMap::new();
        for call in calls {
            let at = format!("seed {seed}, {:?}", call.play(&mut world));
            for event in events(&mut world) {
                let actor = event.actor;
                let is_news = match &event.kind {
                    EventKind::Effect { id, name, moment: EffectMoment::Applied, .. } => {
                        let is_instant = ["cleanse", "raise"].contains(&name.as_str());
                        is_instant || effects.insert(*id)
                    }
                    EventKind::Effect { id, moment: EffectMoment::Ended(_), .. } => effects.remove(id),
                    EventKind::TagGained(tag) => tags.insert((actor, tag.to_string())),
                    EventKind::TagLost(tag) => tags.remove(&(actor, tag.to_string())),
                    EventKind::Died { .. } => dead.insert(actor),
                    EventKind::Revived => dead.remove(&actor),
                    EventKind::AttributeChanged { attribute, from, to, .. } => {
                        from != to
                            && values.insert((actor, attribute.index()), *to).is_none_or(|old| old == *from)
                    }
                    EventKind::Fault(_) => false,
                    _ => true,
                };
                assert!(is_news, "{at}: {event}");
            }
            let live = world.actors().flat_map(|actor| actor.effects()).map(|effect| effect.id());
            assert_eq!(effects, live.collect(), "{at}");
            for actor in world.actors() {
                assert_eq!(actor.is_dead(), dead.contains(&actor.id()), "{at}");
                assert!(actor.is_dead() || actor.get(Stat::Health) > 0.0, "{at}");
                for tag in &world.rules().content().tags {
                    assert_eq!(actor.has_tag(tag), Ok(tags.contains(&(actor.id(), tag.to_string()))), "{at}");
                }
                for (stat, value) in actor.attributes().iter() {
                    assert_eq!(world.get(actor.id(), stat), Ok(value), "{at}");
                    assert_eq!(*values.entry((actor.id(), stat.index())).or_insert(value), value, "{at}");
                }
            }
        }
    });
}

#[test]
fn the_scripts_reach_every_topic_effect_and_ability() {
    let (mut topics, mut lines) = (HashSet::from([Topic::Faults]), String::new());
    for_each_fight(|_, mut world, calls| {
        calls.into_iter().for_each(|call| _ = call.play(&mut world));
        for event in world.drain_events() {
            topics.insert(event.kind.topic());
            lines += &format!("{event}\n");
        }
    });
    assert_eq!(topics.len(), Topic::ALL.len());
    let content = crate::random_fight::content(0);
    for (name, _) in content.effects.iter() {
        assert!(lines.contains(&format!("gets {name}")), "{name}");
    }
    for (name, _) in content.abilities.iter().filter(|(_, ability)| !ability.on_hit.is_empty()) {
        assert!(lines.contains(&format!("{name} hits")), "{name}");
    }
}

#[test]
fn a_copy_that_follows_the_listed_changes_stays_right() {
    let describe = |world: &Fight, id: ActorId| {
        let actor = world.actor(id).ok()?;
        let (values, tags): (Vec<_>, Vec<_>) = (actor.attributes().iter().collect(), actor.tags().collect());
        let effects: Vec<_> = actor.effects().map(|effect| (effect.id(), effect.stacks())).collect();
        let abilities: Vec<_> = actor.abilities().map(|ability| ability.id()).collect();
        Some(format!("{:?}", (values, tags, effects, abilities, actor.team(), actor.is_dead())))
    };
    let everything = |world: &Fight| -> (HashMap<_, _>, HashSet<_>) {
        let actors = world.actors().map(|actor| (actor.id(), describe(world, actor.id())));
        (actors.collect(), world.launches().map(|launch| launch.id()).collect())
    };
    for_each_fight(|seed, mut world, calls| {
        let (mut reader, mut copy) = (ChangeReader::default(), Default::default());
        world.listen_to(&[]);
        for (step, call) in calls.into_iter().enumerate() {
            _ = call.play(&mut world);
            let mut changes = Changes::default();
            world.take_changes(&mut reader, &mut changes);
            if changes.everything {
                assert!(step == 0 || matches!(call, Call::Reload(_)), "seed {seed}, {call:?}");
                copy = everything(&world);
            }
            copy.0.extend(changes.actors.into_iter().map(|id| (id, describe(&world, id))));
            copy.0.retain(|_, actor| actor.is_some());
            for id in changes.launches {
                _ = if world.launch(id).is_ok() { copy.1.insert(id) } else { copy.1.remove(&id) };
            }
            assert_eq!(copy, everything(&world), "seed {seed}, {call:?}");
            assert!(!world.take_changes(&mut reader, &mut Changes::default()));
        }
    });
}

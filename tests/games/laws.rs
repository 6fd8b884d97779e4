//! The laws that the manual states for any game.

use std::{collections::HashMap, iter, time::Duration};

use attr_core::{
    prelude::*,
    save::SavedWorld,
    world::{CastStage, Topic},
};

use crate::{
    check::{Broken, Verdict, check, ensure},
    game::{Loaded, events},
    lifetimes::Lifetimes,
    random::Random,
    schema::{GameWorld, POOLS},
    show::{Show, difference, lines},
    step::{AbilityCall, ActorCall, Outcome, Step},
};

/// Breaks the law unless both worlds hold the same events and the same state. It drains them.
pub fn alike(a: &mut GameWorld, b: &mut GameWorld) -> Verdict {
    let (of_a, of_b) = (events(a), events(b));
    if let Some(place) = (0..of_a.len().max(of_b.len())).find(|&place| of_a.get(place) != of_b.get(place)) {
        let topic = of_a.get(place).or(of_b.get(place)).unwrap().kind.topic();
        let detail = difference(&lines(&of_a), &lines(&of_b));
        return Err(Broken { kind: format!("the events differ at {topic:?}"), detail });
    }
    ensure(a == b, "the state differs", || difference(&a.show(), &b.show()))
}

/// Plays a game plainly on one world, and through `play` on its twin. They must stay alike.
fn twins(game: &Loaded<'_>, mut play: impl FnMut(&Step, &mut GameWorld) -> Outcome) -> Verdict {
    let (mut world, mut twin) = (game.world(), game.world());
    for step in game.steps {
        let outcomes = (game.play(step, &mut world), play(step, &mut twin));
        ensure(outcomes.0 == outcomes.1, "a call's result differs", || format!("{outcomes:?}"))?;
        alike(&mut world, &mut twin)?;
    }
    // `==` takes -0.0 for 0.0, and skips what is derived.
    let (a, b) = (world.show(), twin.show());
    ensure(a == b, "the views differ", || difference(&a, &b))
}

/// Whether to disturb the twin before this step. It depends on no other step, so that shrinking keeps it.
fn is_chosen(game: &Loaded<'_>, step: &Step, percent: u32) -> bool {
    let is_short = game.steps.len() < 40;
    is_short || Random::new(game.seed).fork(&format!("{step:?}")).chance(percent)
}

#[test]
fn step_size_does_not_matter() {
    check(|game| {
        twins(game, |step, world| {
            let Step::Advance(mut left) = *step else { return game.play(step, world) };
            let mut random = Random::new(game.seed ^ left.as_nanos() as u64);
            loop {
                let frame = random.pick(&[0, 1, 6_944_444, 33_333_333, 50_000_000, 250_000_000]);
                let frame = Duration::from_nanos(frame).min(left);
                left -= frame - world.advance(frame);
                if left.is_zero() {
                    return Ok(left.show());
                }
            }
        })
    });
}

#[test]
fn a_clone_continues_alike() {
    check(|game| {
        twins(game, |step, world| {
            *world = world.clone();
            game.play(step, world)
        })
    });
}

fn continues_alike_through(format: fn(&SavedWorld) -> SavedWorld) {
    check(|game| {
        let mut verdict = Ok(());
        let compared = twins(game, |step, world| {
            if verdict.is_ok() && is_chosen(game, step, 8) {
                let (mut restored, report) =
                    World::restore(world.rules().clone(), format(&world.save())).unwrap();
                verdict = ensure(report.is_clean(), "the report is not clean", || report.to_string())
                    .and_then(|()| alike(world, &mut restored));
                *world = restored;
            }
            game.play(step, world)
        });
        verdict.and(compared)
    });
}

#[test]
fn a_text_save_continues_alike() {
    continues_alike_through(|saved| serde_json::from_str(&serde_json::to_string(saved).unwrap()).unwrap());
}

#[test]
fn a_binary_save_continues_alike() {
    continues_alike_through(|saved| postcard::from_bytes(&postcard::to_allocvec(saved).unwrap()).unwrap());
}

#[test]
fn listening_to_nothing_changes_no_state() {
    check(|game| {
        let (mut world, mut deaf) = (game.world(), game.world());
        game.steps.iter().try_for_each(|step| {
            if game.seed % 2 == 0 {
                deaf.listen_to(&[]);
            } else {
                deaf.ignore(Topic::ALL);
            }
            let outcomes = (game.play(step, &mut world), game.play(step, &mut deaf));
            ensure(outcomes.0 == outcomes.1, "a call's result differs", || format!("{outcomes:?}"))?;
            ensure(world == deaf, "the state differs", || difference(&world.show(), &deaf.show()))
        })
    });
}

#[test]
fn reading_events_gives_what_draining_them_gives() {
    check(|game| {
        let (mut world, mut twin) = (game.world(), game.world());
        game.steps.iter().try_for_each(|step| {
            _ = (game.play(step, &mut world), game.play(step, &mut twin));
            let (drained, mut read) = (events(&mut world), Vec::new());
            twin.read_events(|event| read.push(event.clone()));
            ensure(read == drained, "the events differ", || difference(&lines(&drained), &lines(&read)))
        })
    });
}

#[test]
fn a_refused_call_changes_nothing() {
    check(|game| {
        let mut world = game.world();
        game.steps.iter().try_for_each(|step| {
            events(&mut world);
            let mut before = world.clone();
            if game.play(step, &mut world).is_ok() || moves_key(step, &before, &world) {
                return Ok(());
            }
            alike(&mut before, &mut world)
        })
    });
}

/// The manual's exception: a key still goes down or up when its ability is refused.
fn moves_key(step: &Step, before: &GameWorld, after: &GameWorld) -> bool {
    let Step::Ability(who, name, call) = step else { return false };
    let is_down = |world: &GameWorld| {
        let Some(ability) = who.ability(world, name).and_then(|id| world.ability(id).ok()) else {
            return false;
        };
        // While its window is open, the key works the recast.
        let recast = ability.definition().recast.as_ref().map(|recast| recast.ability.as_str());
        let all = world.actor(ability.id().actor()).unwrap().abilities();
        let mut worked = all.filter(|it| it.id() == ability.id() || Some(it.name()) == recast);
        worked.any(|it| it.is_held() || it.stage() == Some(CastStage::Charging))
    };
    match call {
        AbilityCall::Press(_) => is_down(after),
        AbilityCall::Release => is_down(before),
        _ => false,
    }
}

#[test]
fn every_start_has_exactly_one_end() {
    check(|game| {
        let (mut world, mut lifetimes) = (game.world(), Lifetimes::default());
        for step in game.steps {
            _ = game.play(step, &mut world);
            if let Step::Actor(_, ActorCall::Duplicate) = step {
                // `Spawned` alone announces a restored actor, with all that it holds.
                events(&mut world);
                lifetimes = Lifetimes::of(&world);
            }
            while let Some(event) = world.next_event() {
                lifetimes.hear(&event, world.rules().content())?;
            }
            lifetimes.agrees_with(&world)?;
        }
        Ok(())
    });
}

#[test]
fn events_tell_of_every_change_of_value() {
    check(|game| {
        let (mut world, mut told) = (game.world(), HashMap::new());
        for step in game.steps {
            _ = game.play(step, &mut world);
            for event in iter::from_fn(|| world.next_event()) {
                if let EventKind::AttributeChanged { attribute, from, to, .. } = event.kind {
                    let last = told.insert((event.actor, attribute.index()), to).unwrap_or(from);
                    ensure(from == last && from != to, "a change does not follow from the last", || {
                        event.show()
                    })?;
                }
            }
            for actor in world.actors() {
                for (stat, value) in actor.iter() {
                    let last = *told.entry((actor.id(), stat.index())).or_insert(value);
                    let detail = || format!("{stat:?} of {} is {value}, and was told as {last}", actor.id());
                    ensure(last == value, "a value changes with no event", detail)?;
                    ensure(world.get(actor.id(), stat) == Ok(value), "`get` reads another value", detail)?;
                }
            }
        }
        Ok(())
    });
}

#[test]
fn the_accounts_of_a_pool_add_up_to_its_changes() {
    check(|game| {
        let mut world = game.world();
        game.steps.iter().try_for_each(|step| {
            world.listen_to(&[Topic::ALL, &[Topic::PoolChanges]].concat());
            _ = game.play(step, &mut world);
            // A restored world has changed before it can be asked to listen.
            if let Step::Restore(_) = step {
                _ = events(&mut world);
            }
            // For each pool, what is not accounted for, and the size of its values.
            let (mut gaps, events) = (HashMap::<_, (f64, f64)>::new(), events(&mut world));
            for event in &events {
                let (pool, amount, size) = match event.kind {
                    EventKind::AttributeChanged { attribute, from, to, .. } => {
                        (attribute, f64::from(to) - f64::from(from), from.abs().max(to.abs()).into())
                    }
                    EventKind::PoolChanged(ref change) => (change.pool, -change.amount, 0.0),
                    _ => continue,
                };
                let gap = gaps.entry((event.actor, pool.name())).or_default();
                *gap = (gap.0 + amount, gap.1 + size);
            }
            gaps.retain(|(_, name), (gap, size)| {
                POOLS.split(' ').any(|pool| pool == *name) && gap.abs() > 1e-6 * size.max(1.0)
            });
            ensure(gaps.is_empty(), "a change is not accounted for", || {
                format!("{gaps:?}\n{}", lines(&events))
            })
        })
    });
}

#[test]
fn a_tooltip_agrees_with_the_other_views() {
    check(|game| {
        let mut world = game.world();
        game.steps.iter().for_each(|step| _ = game.play(step, &mut world));
        world.actors().try_for_each(|actor| {
            let costs = actor.abilities().flat_map(|ability| {
                [None, Some(actor.id())].map(|target| {
                    let shown = ability.tooltip(target).unwrap().value("cost").map(|cost| cost.min.max(0.0));
                    let is_first = |name: &str| ability.definition().costs[0].pool.as_str() == name;
                    let of_variable = ability.variable_costs().next().filter(|cost| is_first(cost.pool));
                    let of_pool = ability.costs().next().map(|cost| cost.amount);
                    (shown, of_variable.map(|cost| cost.amount).or(of_pool))
                })
            });
            let stacks = actor.effects().map(|effect| {
                (effect.tooltip().value("stacks").map(|stacks| stacks.min), Some(effect.stacks().into()))
            });
            let is_alike = |(a, b): &(Option<f64>, Option<f64>)| {
                a.zip(*b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-9 * b.abs())
            };
            let wrong = costs.chain(stacks).find(|pair| !is_alike(pair));
            ensure(wrong.is_none(), "a tooltip differs", || format!("{wrong:?}"))
        })
    });
}

//! The laws that hold after any patch.

use std::time::Duration;

use attr_core::{
    content::{Input, Lifetime, Trigger},
    prelude::*,
    save::RestoreNote,
    world::{AbilityRef, CastStage, Fault},
};

use crate::{
    check::{Verdict, check, ensure},
    game::{Loaded, events},
    grammar::names::is_aura,
    laws::alike,
    schema::{GameRules, GameWorld, Shot, Stat},
    show::Show,
    step::ITEM,
};

/// Gives `law` a copy of the world before each patch, and the patch. The end of the game counts as a
/// patch that changes nothing.
fn at_each_patch(game: &Loaded<'_>, law: impl Fn(GameWorld, &GameRules) -> Verdict) -> Verdict {
    let mut world = game.world();
    for step in game.steps {
        if let Some(version) = step.version() {
            law(world.clone(), &game.versions[version])?;
        }
        _ = game.play(step, &mut world);
        events(&mut world);
    }
    law(world.clone(), world.rules())
}

fn reloaded(mut world: GameWorld, patch: &GameRules) -> GameWorld {
    world.reload(patch.content().clone()).unwrap();
    events(&mut world);
    world
}

/// Lets time and turns pass for everyone.
fn wait(world: &mut GameWorld, rounds: u32) {
    for _ in 0..rounds {
        world.advance(Duration::from_millis(1500));
        for actor in ids(world) {
            _ = world.begin_turn(actor);
            _ = world.end_turn(actor);
        }
    }
}

fn ids(world: &GameWorld) -> Vec<ActorId> {
    world.actors().map(|actor| actor.id()).collect()
}

fn abilities(world: &GameWorld) -> impl Iterator<Item = AbilityRef<'_, Stat, Shot>> {
    world.actors().flat_map(|actor| actor.abilities())
}

fn ability_ids(world: &GameWorld) -> Vec<AbilityId> {
    abilities(world).map(|ability| ability.id()).collect()
}

/// Two worlds are alike now, and still are once their timers have run.
fn stay_alike(a: &mut GameWorld, b: &mut GameWorld) -> Verdict {
    alike(a, b)?;
    wait(a, 1);
    wait(b, 1);
    alike(a, b).map_err(|mut broken| {
        broken.kind += " later";
        broken
    })
}

/// Whether some actor's conditions were stopped at their limit. The manual has them go on at the next
/// change to that actor, and a reload is one. They may then settle, if a pool has moved meanwhile.
fn is_unsettled(world: &GameWorld) -> bool {
    ids(world).into_iter().any(|actor| {
        let mut world = world.clone();
        world.set_name(actor, "changed").unwrap();
        let mut kinds = world.drain_events().map(|event| event.kind);
        kinds.any(|kind| matches!(kind, EventKind::Fault(Fault::Runaway) | EventKind::Effect { .. }))
    })
}

#[test]
fn reload_and_restore_agree() {
    check(|game| {
        at_each_patch(game, |mut world, patch| {
            // A restore under the same content is no change.
            if patch.content() == world.rules().content() && is_unsettled(&world) {
                return Ok(());
            }
            let (mut restored, report) = World::restore(patch.clone(), world.save()).unwrap();
            let losses = world.reload(patch.content().clone()).unwrap();
            let is_noted =
                losses.iter().all(|loss| report.notes().contains(&RestoreNote::Lost(loss.clone())));
            ensure(is_noted, "the report lacks a loss", || format!("{losses:?}\n{report}"))?;
            stay_alike(&mut world, &mut restored)
        })
    });
}

#[test]
fn a_second_reload_changes_nothing() {
    check(|game| {
        at_each_patch(game, |world, patch| {
            let mut once = reloaded(world, patch);
            if is_unsettled(&once) {
                return Ok(());
            }
            let mut twice = once.clone();
            twice.reload(patch.content().clone()).unwrap();
            stay_alike(&mut once, &mut twice)
        })
    });
}

#[test]
fn when_everything_has_ended_every_value_is_at_its_base() {
    check(|game| at_each_patch(game, |world, patch| ends_clean(reloaded(world, patch))));
}

#[test]
fn every_cast_that_has_an_end_runs_out() {
    check(|game| {
        at_each_patch(game, |world, patch| {
            let mut world = reloaded(world, patch);
            ability_ids(&world).into_iter().for_each(|id| _ = world.release(id));
            // The grammar's longest cast time and duration together are 6 seconds, or 4 turns.
            wait(&mut world, 7);
            for ability in abilities(&world).filter(|ability| ability.stage().is_some()) {
                let definition = ability.definition();
                let has_no_end = match definition.duration {
                    Lifetime::Instant => matches!(definition.input, Input::Toggle | Input::Hold),
                    ref duration => *duration == Lifetime::Forever,
                };
                let may_go_on = has_no_end && ability.stage() == Some(CastStage::Active);
                ensure(may_go_on, "a cast never ends", || ability.show())?;
            }
            ends_clean(world)
        })
    });
}

/// Ends all that the game can be expected to end. Nothing may be left.
fn ends_clean(mut world: GameWorld) -> Verdict {
    // What ends may start something else.
    let has_ended = (0..100).any(|_| !end_everything(&mut world));
    // A rule that answers a change of value may apply again the very effect whose end was that change.
    if !has_ended && world.rules().content().combat.reactions.iter().any(|it| it.on == Trigger::Changed) {
        return Ok(());
    }
    ensure(has_ended, "things keep starting", || world.show())?;
    let dead_tag = world.rules().content().combat.dead.as_ref();
    for actor in world.actors() {
        let left = |is_clean, kind| ensure(is_clean, kind, || actor.show());
        left(actor.effects().len() == 0, "an effect outlives its ability")?;
        left(actor.abilities().len() == 0, "an ability outlives its effect")?;
        let tags: Vec<_> = actor.tags().collect();
        left(tags == Vec::from_iter(dead_tag.filter(|_| actor.is_dead()).zip(Some(1))), "a tag is left")?;
        left(actor.modifiers().len() == 0, "a modifier is left")?;
        for field in actor.schema().fields().iter().filter(|field| field.pool().is_none()) {
            let stat = field.attribute();
            let vitality = actor.base(Stat::Vitality).round();
            let expected = match stat {
                Stat::Vitality => vitality,
                Stat::MaxHealth => actor.base(stat) + 10.0 * vitality,
                _ => actor.base(stat),
            };
            left(actor.get(stat) == expected, "a value is not at its base")?;
        }
    }
    Ok(())
}

/// Returns whether there was anything to end. It leaves auras, which only abilities hold, to end by themselves.
fn end_everything(world: &mut GameWorld) -> bool {
    let mut ended = false;
    for id in ability_ids(world) {
        ended |= world.cancel(id) == Ok(true);
        ended |= world.revoke(id).is_ok();
    }
    for id in world.launches().map(|launch| launch.id()).collect::<Vec<_>>() {
        ended |= world.end_launch(id, ()).is_ok();
    }
    // One that has been copied to another actor belongs to no ability.
    let effects = world.actors().flat_map(|actor| actor.effects());
    let effects = effects.filter(|it| !is_aura(it.name()) || it.cause().instigator != Some(it.id().actor()));
    for id in effects.map(|effect| effect.id()).collect::<Vec<_>>() {
        ended |= world.remove_effect(id).is_ok();
    }
    for id in ids(world) {
        ended |= world.attributes_mut(id).unwrap().remove_source(ITEM) > 0;
        for tag in world.actor(id).unwrap().tags().map(|(tag, _)| tag.clone()).collect::<Vec<_>>() {
            ended |= world.remove_tag(id, &tag) == Ok(true);
        }
    }
    ended
}

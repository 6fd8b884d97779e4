//! A world as text, for comparing a client's with the server's.

use std::fmt::Write;

use attr_core::{content::Magnitude, prelude::*, schema::Replicate, world::ActorRef};

/// All that a game can read of a world, and that a client who `owns` some actors is to be told.
pub fn describe<K: AttributeType, C: EffectContext>(
    world: &World<K, C>,
    owns: impl Fn(ActorId) -> bool,
) -> String {
    let mut text = format!("{:?}\n", world.time());
    let teams = [0, 1, 2].map(Team);
    writeln!(text, "{:?}", teams.map(|a| teams.map(|b| world.is_hostile(a, b)))).unwrap();
    world.actors().for_each(|actor| describe_actor(&mut text, actor, owns(actor.id())).unwrap());
    for launch in world.launches() {
        let (name, caster, cause) = (launch.name(), launch.caster(), launch.cause());
        writeln!(text, "{name} {caster} {:?} {:?} {:?}", launch.shape(), launch.time_left(), cause.point)
            .unwrap();
    }
    text
}

fn describe_actor<K: AttributeType, C: EffectContext>(
    text: &mut String,
    actor: ActorRef<'_, K, C>,
    is_own: bool,
) -> std::fmt::Result {
    writeln!(text, "{} {actor} {:?} {} {}", actor.id(), actor.team(), actor.is_dead(), actor.is_in_turn())?;
    for field in actor.schema().fields() {
        if field.replicate() == Replicate::All || (is_own && field.replicate() == Replicate::Owner) {
            writeln!(text, "  {} {}", field.name(), actor.get(field.attribute()))?;
        }
    }
    writeln!(text, "  {:?}", actor.tags().collect::<Vec<_>>())?;
    writeln!(text, "  {:?}", actor.variables().collect::<Vec<_>>())?;
    for effect in actor.effects() {
        let cause = effect.cause();
        writeln!(
            text,
            "  {effect} {effect:?} {} {:?} {}",
            effect.is_suspended(),
            effect.duration(),
            cause.level
        )?;
    }
    for ability in actor.abilities() {
        let (charges, level, stage) = (ability.charges(), ability.level(), ability.stage());
        write!(text, "  {:?} {} {level} {stage:?} ", ability.id(), ability.name())?;
        write!(text, "{:?} ", [ability.time_left(), charges.next_in, charges.duration])?;
        // A client cannot work out a formula for another's actor, nor a boost that is rolled at random.
        let is_fixed = ability
            .definition()
            .cooldown
            .as_ref()
            .is_none_or(|it| !matches!(it.charges, Magnitude::Formula(_)));
        let is_known = is_fixed || (is_own && !has_random_boost(actor));
        writeln!(text, "{:?} {:?}", ability.elapsed(), is_known.then_some((charges.ready, charges.max)))?;
    }
    if is_own {
        writeln!(text, "  {:?}", actor.slots().collect::<Vec<_>>())?;
        writeln!(text, "  {:?}", actor.abilities().map(|ability| ability.is_held()).collect::<Vec<_>>())?;
    }
    Ok(())
}

fn has_random_boost<K: AttributeType, C: EffectContext>(actor: ActorRef<'_, K, C>) -> bool {
    let boosts = actor.effects().flat_map(|effect| &effect.definition().boosts);
    let mut amounts = boosts.flat_map(|boost| &boost.modifiers).map(|modifier| &modifier.amount);
    // The generated games also name a formula that rolls.
    let rolls = |text: String| text.contains("random") || text.contains("formula.roll");
    amounts.any(|amount| matches!(amount, Magnitude::Formula(it) if rolls(it.to_string())))
}

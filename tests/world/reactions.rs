//! What actors do about hits, kills and deaths.

use attr_core::prelude::*;

use crate::{
    fight::{Fight, parts},
    harness::{Stat::*, duel, give},
};

fn reacts(reaction: &str) -> String {
    format!("[effects.reflex]\nduration = 'forever'\nreactions = {reaction}\n")
}

const THORNS: &str = "{ on = 'hit_taken', then.damage = 'hit.dealt' }";

#[test]
fn a_reflected_hit_is_not_reflected_again() {
    let (mut world, hero, foe) = duel(&reacts(THORNS));
    world.give(hero, "reflex");
    world.give(foe, "reflex");
    world.strike(hero, foe, 20.0);
    assert_eq!((world.health(hero), world.health(foe)), (80.0, 80.0));
}

#[test]
fn lifesteal_takes_no_share_of_overkill() {
    let (mut world, hero, foe) =
        duel(&reacts("{ on = 'hit_dealt', then.heal = { amount = '50% * hit.dealt', to = 'source' } }"));
    world.give(hero, "reflex");
    world.put(hero, Health, 50.0);
    world.put(foe, Health, 20.0);
    assert_eq!(parts(&world.strike(hero, foe, 50.0)), [50.0, 0.0, 0.0, 20.0, 30.0]);
    assert_eq!((world.health(hero), world.deaths()), (60.0, vec![(foe, Some(hero))]));
}

#[test]
fn thorns_answer_a_killing_blow_and_are_credited_with_their_own_kill() {
    let (mut world, hero, foe) = duel(&reacts(THORNS));
    world.give(foe, "reflex");
    world.strike(hero, foe, 100.0);
    assert_eq!(world.deaths(), [(foe, Some(hero)), (hero, Some(foe))]);
}

#[test]
fn thorns_ignore_healing_blocked_hits_and_those_with_no_other_side() {
    let (mut world, hero, foe) = duel(&reacts("{ on = 'hit_taken', then.damage = 7 }"));
    world.give(foe, "reflex");
    world.hit(foe, Hit::damage(10.0)).unwrap();
    world.strike(foe, foe, 10.0);
    world.hit(foe, Hit::heal(5.0).by(hero)).unwrap();
    world.add_tag(foe, "Invincible").unwrap();
    world.strike(hero, foe, 10.0);
    assert_eq!((world.health(hero), world.health(foe)), (100.0, 85.0));
}

#[test]
fn a_reaction_has_a_tag_filter_and_a_chance() {
    let (mut world, hero, foe) =
        duel(&reacts("{ on = 'hit_taken', when.hit = 'Damage.Fire', chance = 0.3, then.damage = 0.1 }"));
    world.give(foe, "reflex");
    let mut answers = |tag| {
        (0..1000).for_each(|_| _ = world.hit(foe, Hit::damage(0.0).by(hero).tag(tag)).unwrap());
        (100.0 - world.health(hero)) * 10.0
    };
    assert_eq!(answers("Damage.Ice"), 0.0);
    assert!((250.0..350.0).contains(&answers("Damage.Fire")));
}

#[test]
fn a_kill_and_a_death_are_each_answered_once() {
    let (mut world, hero, foe) = duel(&reacts(
        "[{ on = 'kill', then.change = { attribute = 'Attack', amount = 1, to = 'source' } },
          { on = 'death', then.damage = 'hit.overkill + source.Attack' }]",
    ));
    world.give(hero, "reflex");
    world.give(foe, "reflex");
    world.strike(hero, foe, 60.0);
    world.strike(hero, foe, 60.0);
    world.strike(hero, foe, 60.0);
    assert_eq!((world.get(hero, Attack), world.health(hero)), (Ok(11.0), 70.0));
}

#[test]
fn every_actor_has_the_reactions_of_combat() {
    let (mut world, hero, foe) = duel(
        "[combat]
        vital = 'Health'
        reactions = { on = 'hit_dealt', then.heal = { amount = 'source.Regen * hit.dealt', to = 'source' } }",
    );
    world.put(hero, Regen, 0.25);
    world.strike(foe, hero, 40.0);
    world.strike(hero, foe, 40.0);
    assert_eq!((world.health(hero), world.health(foe)), (70.0, 60.0));
}

#[test]
fn a_shield_answers_the_hit_that_breaks_it() {
    let (mut world, hero, foe) =
        duel(&(reacts("{ on = 'hit_taken', then.damage = 'hit.absorbed' }") + "shield = 30"));
    world.give(foe, "reflex");
    world.strike(hero, foe, 50.0);
    world.strike(hero, foe, 10.0);
    assert_eq!((world.health(hero), world.health(foe)), (70.0, 70.0));
}

#[test]
fn a_passives_reaction_reads_its_abilitys_stats() {
    let passive = "[abilities.spikes]\ninput = 'passive'\nstats.share = 0.1\neffects = 'reflex'";
    let (mut world, hero, foe) =
        duel(&(reacts("{ on = 'hit_taken', then.damage = 'ability.share * hit.dealt' }") + passive));
    let spikes = world.grant(foe, "spikes").unwrap();
    world.strike(hero, foe, 20.0);
    world.set_stat(spikes, "share", 0.5).unwrap();
    world.strike(hero, foe, 20.0);
    assert_eq!(world.health(hero), 88.0);
}

/// The health of a foe that strikes twice at a hero who has `thorns`, with these keys.
fn after_two_hits(thorns: &str, strike: &str) -> f32 {
    let (mut world, hero, foe) = duel(&format!(
        "effects.thorns = {{ duration = 9, {thorns} }}
        effects.spent = {{ duration = 9, grants = 'Status.Root' }}
        abilities.twice = {{ delivery = 'target', on_hit = [{{ damage = 10 }}, {{ damage = 10 }}]{strike} }}"
    ));
    give(&mut world, hero, "thorns");
    let twice = world.grant(foe, "twice").unwrap();
    world.cast(twice, hero).unwrap();
    world.get(foe, Health).unwrap()
}

#[test]
fn a_reaction_that_undoes_its_own_conditions_runs_once() {
    let spend = "{ apply = { effect = 'spent', to = 'source' } }";
    for (keys, when, then) in [
        ("", "", "{ dispel = { effects.names = 'thorns', to = 'source' } }"),
        ("", "when.target.none = 'Status.Root',", spend),
        ("", "when.source.none = 'Status.Root',", "{ apply = 'spent' }"),
        (
            "",
            "when.target.test = 'target.Mana > 50',",
            "{ change = { attribute = 'Mana', amount = -60, to = 'source' } }",
        ),
        ("removed_when = 'Status.Root',", "", spend),
        ("active_while.none = 'Status.Root',", "", spend),
    ] {
        let thorns =
            format!("{keys} reactions = {{ on = 'hit_taken', {when} then = [{{ damage = 1 }}, {then}] }}");
        assert_eq!(after_two_hits(&thorns, ""), 99.0, "{thorns}");
    }
}

#[test]
fn what_the_hits_themselves_end_does_not_cancel_their_reactions() {
    let thorns = "shield = 15, reactions = { on = 'hit_taken', when.source = 'Harmful', then.damage = 1 }";
    assert_eq!(after_two_hits(thorns, ", grants = 'Harmful'"), 98.0);
    let once = "reactions = { on = 'hit_taken', when.source = { all = 'Harmful', none = 'Status.Root' }, \
        then = [{ damage = 1 }, { apply = 'spent' }] }";
    assert_eq!(after_two_hits(once, ", grants = 'Harmful'"), 99.0);
}

//! Global cooldowns, recasts, lockouts, cooldown rates and shared abilities.

use std::time::Duration;

use attr_core::{prelude::*, world::CastEnd};

use crate::harness::*;

fn seconds(seconds: f64) -> Wait {
    Wait::Time(Duration::from_secs_f64(seconds))
}

fn waits(left: f64) -> Result<(), Refusal<Stat>> {
    Err(Refusal::OnCooldown(seconds(left)))
}

fn ready(world: &World<Stat>, ability: AbilityId) -> Result<(), Refusal<Stat>> {
    world.ability(ability).unwrap().ready()
}

fn grant<const N: usize>(world: &mut World<Stat>, actor: ActorId, names: [&str; N]) -> [AbilityId; N] {
    names.map(|name| world.grant(actor, name).unwrap())
}

fn abilities_of(world: &World<Stat>, actor: ActorId) -> Vec<(&str, u32)> {
    world.actor(actor).unwrap().abilities().map(|ability| (ability.name(), ability.level())).collect()
}

/// Reloads `toml`, after checking that a load under it gives the same world.
#[track_caller]
fn patch(world: &mut World<Stat>, toml: &str) {
    let (loaded, _) = World::restore(rules(toml), world.save()).unwrap();
    world.reload(content(toml)).unwrap();
    assert!(loaded == *world);
    assert_survives(world);
}

const SPELLS: &str = r#"
effects.haste = { duration = "forever", modifiers = { attribute = "Haste", amount = 0.5 } }

[abilities]
spell = { global_cooldown = "1.5 / (1 + source.Haste)" }
nuke = { extends = "spell", cast_time = 0.5, cooldown = 6, delivery = "target", on_hit.damage = 10 }
wand = { extends = "spell", input = "repeat", delivery = "target", on_hit.damage = 1 }
trinket = {}
waiter = { global_cooldown = 0 }
potion = { global_cooldown = { duration = 60, group = "potions" } }
"#;

#[test]
fn a_global_cooldown_reads_haste_and_runs_from_the_start_of_the_cast() {
    let (mut world, mage, orc) = duel(SPELLS);
    let [spell, nuke] = grant(&mut world, mage, ["spell", "nuke"]);
    give(&mut world, mage, "haste");
    world.cast(nuke, orc).unwrap();
    assert_eq!(world.cast(spell, ()), waits(1.0));
    wait(&mut world, 0.5);
    assert_eq!(wounds(&world, orc), 10.0);
    assert_eq!((ready(&world, spell), ready(&world, nuke)), (waits(0.5), waits(6.0)));
    let sweep = world.ability(nuke).unwrap().lockout().unwrap();
    assert_eq!((sweep.left, sweep.duration), (seconds(0.5), seconds(1.0)));
    wait(&mut world, 0.5);
    assert_eq!((ready(&world, spell), ready(&world, nuke)), (Ok(()), waits(5.5)));
    // The refusal gives the longer of the two waits.
    wait(&mut world, 5.25);
    world.cast(spell, ()).unwrap();
    assert_eq!(ready(&world, nuke), waits(1.0));
}

#[test]
fn a_global_cooldown_holds_back_only_its_own_group() {
    let (mut world, mage, _) = duel(SPELLS);
    let [spell, trinket, waiter, potion] = grant(&mut world, mage, ["spell", "trinket", "waiter", "potion"]);
    for ability in [waiter, spell, trinket, potion] {
        world.cast(ability, ()).unwrap();
    }
    assert_eq!([waiter, trinket, potion].map(|id| ready(&world, id)), [waits(1.5), Ok(()), waits(60.0)]);
}

#[test]
fn a_held_key_casts_as_each_global_cooldown_ends() {
    let (mut world, mage, orc) = duel(SPELLS);
    let [wand] = grant(&mut world, mage, ["wand"]);
    world.press(wand, orc).unwrap();
    wait(&mut world, 4.5);
    assert_eq!(wounds(&world, orc), 4.0);
}

const COMBOS: &str = r#"
[abilities]
wave = { cooldown = 10, recast = { ability = "strike", within = 3 }, delivery = "target", on_hit.damage = 1 }
strike = { delivery = "target", on_hit.damage = "10 * level" }
slash = { extends = "wave", recast.ability = "second" }
second = { recast = { ability = "strike", within = 2 }, delivery = "target", on_hit.damage = 100 }
eager = { extends = "wave", recast.delays_cooldown = false }
draw = { extends = "wave", recast.ability = "loose" }
loose = { input.charge = 9, delivery = "target", on_hit.damage = "100 * held" }
"#;

#[test]
fn a_second_press_is_another_ability_and_then_the_cooldown_starts() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [wave] = grant(&mut world, monk, ["wave"]);
    world.set_level(wave, 2).unwrap();
    world.press(wave, orc).unwrap();
    wait(&mut world, 1.0);
    let (next, window) = world.ability(wave).unwrap().recast().unwrap();
    let strike = next.id();
    assert_eq!((next.name(), window.left, ready(&world, wave)), ("strike", seconds(2.0), Ok(())));
    // A refused press leaves the window open.
    assert_eq!(world.press(wave, ()), Err(Refusal::NoTarget));
    world.press(wave, orc).unwrap();
    assert_eq!(wounds(&world, orc), 21.0);
    assert_eq!((world.press(wave, orc), world.cast(strike, orc)), (waits(10.0), Err(Refusal::NoRecast)));
    let log = lines(&mut world).join("\n");
    assert!(log.contains("strike can follow") && log.contains("strike can no longer follow"), "{log}");
}

#[test]
fn an_unused_recast_starts_the_cooldown_as_its_window_closes() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [wave, eager] = grant(&mut world, monk, ["wave", "eager"]);
    world.cast(wave, orc).unwrap();
    world.cast(eager, orc).unwrap();
    wait(&mut world, 3.0);
    assert_eq!((ready(&world, wave), ready(&world, eager)), (waits(10.0), waits(7.0)));
}

#[test]
fn recasts_form_a_series() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [slash] = grant(&mut world, monk, ["slash"]);
    world.cast(slash, orc).unwrap();
    wait(&mut world, 2.5);
    world.cast(slash, orc).unwrap();
    let mut idle = world.clone();
    wait(&mut idle, 3.0);
    assert_eq!(ready(&idle, slash), waits(9.0));
    wait(&mut world, 1.5);
    world.cast(slash, orc).unwrap();
    assert_eq!((wounds(&world, orc), ready(&world, slash)), (111.0, waits(10.0)));
}

#[test]
fn the_first_abilitys_key_releases_a_follow_up_even_after_the_window() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [draw] = grant(&mut world, monk, ["draw"]);
    world.cast(draw, orc).unwrap();
    world.press(draw, orc).unwrap();
    assert_eq!(world.clone().cancel(draw), Ok(true));
    wait(&mut world, 4.0);
    world.release(draw).unwrap();
    assert_eq!((wounds(&world, orc), ready(&world, draw)), (401.0, waits(9.0)));
}

#[test]
fn revoking_in_the_window_takes_the_follow_ups_and_keeps_the_cooldown() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [slash] = grant(&mut world, monk, ["slash"]);
    world.cast(slash, orc).unwrap();
    let second = world.actor(monk).unwrap().ability("second").unwrap().id();
    assert_eq!(world.revoke(second), Err(WorldError::FollowUpOf(slash)));
    world.revoke(slash).unwrap();
    assert_eq!(abilities_of(&world, monk), []);
    let [slash] = grant(&mut world, monk, ["slash"]);
    assert_eq!(ready(&world, slash), waits(10.0));
}

#[test]
fn follow_ups_follow_a_patch() {
    let (mut world, monk, orc) = duel(COMBOS);
    let [wave] = grant(&mut world, monk, ["wave"]);
    world.cast(wave, orc).unwrap();
    patch(&mut world, &COMBOS.replacen("\"strike\"", "\"loose\"", 1));
    assert_eq!(
        (abilities_of(&world, monk), ready(&world, wave)),
        (vec![("wave", 1), ("loose", 1)], waits(10.0))
    );
    patch(&mut world, "abilities.wave = {}");
    assert_eq!(abilities_of(&world, monk), [("wave", 1)]);
}

const KICKS: &str = r#"
[abilities]
fireball = { tags = ["Card", "Damage.Fire"], cast_time = 2, costs = { pool = "Mana", amount = 10 } }
scorch = { tags = ["Card", "Damage.Fire"] }
missile = { tags = ["Card", "Damage.Magic"] }
ritual = { tags = "Damage.Magic", cast_time = 2, unstoppable = true }
kick = { delivery = "target", on_hit.cancel.lockout = { duration = 4, tags = "Damage" } }
focus = { duration = 5, on_activate.cancel = {} }
abort = { on_activate.cancel.abilities.names = "ritual" }
"#;

#[test]
fn an_interrupt_locks_the_school_of_the_spell_that_it_stopped() {
    let (mut world, mage, rogue) = duel(KICKS);
    let [fireball, missile] = grant(&mut world, mage, ["fireball", "missile"]);
    let [kick] = grant(&mut world, rogue, ["kick"]);
    world.cast(kick, mage).unwrap();
    world.cast(fireball, ()).unwrap();
    wait(&mut world, 1.0);
    world.cast(kick, mage).unwrap();
    let moments = world.drain_events().filter_map(|event| match event.kind {
        EventKind::Ability { id, moment, .. } if id == fireball => Some(moment),
        _ => None,
    });
    assert!(
        Vec::from_iter(moments)
            .ends_with(&[AbilityMoment::Ended(CastEnd::Cancelled), AbilityMoment::LockedOut])
    );

    let [scorch] = grant(&mut world, mage, ["scorch"]);
    wait(&mut world, 1.0);
    assert_eq!([fireball, scorch, missile].map(|id| ready(&world, id)), [waits(3.0), waits(3.0), Ok(())]);
    wait(&mut world, 3.0);
    assert_eq!((ready(&world, scorch), value(&world, mage, Stat::Mana)), (Ok(()), 100.0));
}

#[test]
fn cancel_spares_the_unstoppable_and_its_own_cast_unless_it_names_them() {
    let (mut world, mage, _) = duel(KICKS);
    let [fireball, ritual, focus, abort] = grant(&mut world, mage, ["fireball", "ritual", "focus", "abort"]);
    let in_use = |world: &World<Stat>| {
        [fireball, ritual, focus].map(|id| world.ability(id).unwrap().stage().is_some())
    };
    for ability in [fireball, ritual, focus] {
        world.cast(ability, ()).unwrap();
    }
    assert_eq!((in_use(&world), ready(&world, fireball)), ([false, true, true], Ok(())));
    world.cast(abort, ()).unwrap();
    assert_eq!(in_use(&world), [false, false, true]);
}

#[test]
fn the_game_can_lock_out_a_parent_tag_and_the_longer_lockout_stays() {
    let (mut world, mage, _) = duel(KICKS);
    let [scorch, kick] = grant(&mut world, mage, ["scorch", "kick"]);
    for left in [2.0, 5.0, 1.0] {
        world.lock_out(mage, "Damage", seconds(left)).unwrap();
    }
    wait(&mut world, 2.0);
    assert_eq!((ready(&world, scorch), ready(&world, kick)), (waits(3.0), Ok(())));
}

const RATES: &str = r#"
[effects]
rush = { duration = 2, stacking = 2, boosts.cooldown_rate = 2 }
stasis = { duration = 2, boosts = { abilities.names = "blink", cooldown_rate = 0 } }
haste = { duration = 2, modifiers = { attribute = "Haste", amount = 3 } }

[abilities]
blink = { cooldown = 10 }
dash = { cooldown = { duration = 4, charges = 2 } }
heal = { cooldown = { duration = 10, rate = "1 + source.Haste" } }
slowest = { cooldown = { duration = 0.002, rate = 0.001 } }
too_slow = { cooldown = { duration = 0.002, rate = 0.0009 } }
too_fast = { cooldown = { duration = 2e6, rate = 1e12 } }
"#;

/// Casts `name`, applies `effects`, and checks that all charges are back after exactly `expected`.
#[track_caller]
fn assert_back_after(name: &str, effects: &[&str], expected: f64) {
    let (mut world, mage, _) = duel(RATES);
    let [ability] = grant(&mut world, mage, [name]);
    while world.cast(ability, ()).is_ok() {}
    effects.iter().for_each(|effect| _ = give(&mut world, mage, effect));
    wait(&mut world, 1.0);
    wait(&mut world, expected - 1.25);
    assert_eq!(world.ability(ability).unwrap().charges().next_in, Some(seconds(0.25)));
    wait(&mut world, 0.25);
    assert_eq!(world.ability(ability).unwrap().charges().next_in, None);
}

#[test]
fn a_rate_acts_on_a_running_cooldown() {
    assert_back_after("blink", &["rush"], 8.0);
    assert_back_after("blink", &["rush", "rush"], 4.0);
    assert_back_after("heal", &["haste"], 4.0);
    assert_back_after("heal", &["haste", "rush"], 1.25);
    // The first charge is back at the instant that the boost ends.
    assert_back_after("dash", &["rush"], 6.0);
}

#[test]
fn a_rate_is_0_or_from_a_thousandth_to_a_million() {
    assert_back_after("slowest", &[], 2.0);
    assert_back_after("too_fast", &[], 2.0);

    let (mut world, mage, _) = duel(RATES);
    cast(&mut world, mage, "too_slow", ());
    wait(&mut world, 1000.0);
    assert!(world.actor(mage).unwrap().ability("too_slow").unwrap().ready().is_err());
}

#[test]
fn a_rate_of_0_stops_the_cooldowns_that_it_picks() {
    assert_back_after("blink", &["stasis"], 12.0);
    assert_back_after("heal", &["stasis"], 10.0);

    let (mut world, mage, _) = duel(RATES);
    let [blink] = grant(&mut world, mage, ["blink"]);
    give(&mut world, mage, "stasis");
    world.cast(blink, ()).unwrap();
    world.shorten_cooldown(blink, seconds(3.0)).unwrap();
    wait(&mut world, 1.0);
    assert_eq!(ready(&world, blink), waits(7.0));
    patch(&mut world, "abilities.blink.cooldown = 10");
    wait(&mut world, 1.0);
    assert_eq!(ready(&world, blink), waits(6.0));
}

const SHARED: &str = r#"
abilities.blink = { shared = true, cooldown = 10 }
effects.boots = { duration = "forever", abilities = "blink" }
effects.dagger = { duration = "forever", abilities = "blink" }
"#;

#[test]
fn two_effects_give_one_instance_and_one_cooldown_of_a_shared_ability() {
    let (mut world, mage, _) = duel(SHARED);
    let boots = give(&mut world, mage, "boots");
    let blink = world.actor(mage).unwrap().ability("blink").unwrap().id();
    world.cast(blink, ()).unwrap();
    let dagger = world.apply(mage, "dagger", Cause::new().level(3)).unwrap().id().unwrap();
    wait(&mut world, 1.0);
    assert_eq!(abilities_of(&world, mage), [("blink", 3)]);
    for (first, last, level) in [(boots, dagger, 3), (dagger, boots, 1)] {
        let mut world = world.clone();
        world.remove_effect(first).unwrap();
        assert_eq!((abilities_of(&world, mage), ready(&world, blink)), (vec![("blink", level)], waits(9.0)));
        world.remove_effect(last).unwrap();
        assert_eq!(abilities_of(&world, mage), []);
    }
}

#[test]
fn the_games_grant_of_a_shared_ability_counts_as_one_more() {
    let (mut world, mage, _) = duel(SHARED);
    let boots = give(&mut world, mage, "boots");
    let [blink, again] = grant(&mut world, mage, ["blink", "blink"]);
    world.remove_effect(boots).unwrap();
    assert_eq!((again, ready(&world, blink)), (blink, Ok(())));
    let dagger = give(&mut world, mage, "dagger");
    world.revoke(blink).unwrap();
    assert_eq!(world.revoke(blink), Err(WorldError::GrantedBy(dagger)));
    world.remove_effect(dagger).unwrap();
    assert_eq!(abilities_of(&world, mage), []);
}

#[test]
fn instances_part_and_join_as_a_patch_changes_shared() {
    let (mut world, mage, _) = duel(SHARED);
    for effect in ["boots", "dagger"] {
        give(&mut world, mage, effect);
    }
    patch(&mut world, &SHARED.replace("true", "false"));
    assert_eq!(abilities_of(&world, mage).len(), 2);
    patch(&mut world, SHARED);
    assert_eq!(abilities_of(&world, mage).len(), 1);
}

#[test]
fn mistakes_in_recasts_and_cooldowns_say_what_to_write() {
    for (toml, expected) in [
        ("a.recast = { ability = 'a', within = 1 }", "go round in a circle"),
        ("a.recast = { ability = 'b', within = 1 }\nb.input = 'passive'", "`b` is passive"),
        ("a.recast = 'b'\nb = {}", "within"),
        ("a.global_cooldown = 1\nb.cooldown = { duration = 1, group = 'global' }", "rename one of them"),
        ("a.cooldown = { duration = 1, rate = 'time' }", "cannot read the clock"),
        ("a.cooldown = { duration = 1, rate = 'random()' }", "`random` cannot be used here"),
    ] {
        let message = refusal(&format!("[abilities]\n{toml}"));
        assert!(message.contains(expected), "{toml}\n{message}");
    }
}

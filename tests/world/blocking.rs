//! Keeping effects off, taking them off, and changing their time.

use attr_core::{
    prelude::*,
    world::{Applied, Blocked, Dispelling, Topic},
};

use crate::harness::{Stat::*, duel, effects_on, give, lines, secs};

const EFFECTS: &str = "[effects]
    burn = { duration = 9, tags = ['Damage.Fire', 'Harmful'] }
    chill = { duration = 9, tags = 'Damage.Ice' }
    curse = { duration = 9, persists = true }
    haunt = { duration = 9, affects_dead = true }
    ward = { duration = 1, blocks = { tags = 'Damage', names = 'curse' }, active_while.none = 'Status' }
    purge.on_apply.dispel = { effects.tags = 'Damage', from_source = true, count = 1 }
    venom = { duration = 5, stacking = { limit = 3, expiry = 'own_timers' }, on_expire.damage = 1 }";

#[test]
fn a_live_effect_blocks_others_by_tag_or_name() {
    let (mut world, hero, _) = duel(EFFECTS);
    give(&mut world, hero, "burn");
    give(&mut world, hero, "ward");
    for name in ["chill", "curse"] {
        assert_eq!(world.apply(hero, name, ()), Ok(Applied::Blocked(Blocked::By("ward".into()))));
    }
    assert_eq!(lines(&mut world).last().unwrap(), "actor 0 does not get curse: blocked by ward");
    give(&mut world, hero, "haunt");
    world.advance(secs(1.0));
    give(&mut world, hero, "curse");
    assert_eq!(effects_on(&world, hero), ["burn", "haunt", "curse"]);
}

#[test]
fn a_suspended_effect_blocks_nothing() {
    let (mut world, hero, _) = duel(EFFECTS);
    give(&mut world, hero, "ward");
    world.add_tag(hero, "Status.Stun").unwrap();
    assert!(matches!(world.apply(hero, "burn", ()), Ok(Applied::New(_))));
}

#[test]
fn the_invincible_refuse_only_what_is_harmful() {
    let (mut world, hero, _) = duel(EFFECTS);
    world.add_tag(hero, "Invincible").unwrap();
    assert_eq!(world.apply(hero, "burn", ()), Ok(Applied::Blocked(Blocked::Invincible)));
    assert!(matches!(world.apply(hero, "chill", ()), Ok(Applied::New(_))));
}

#[test]
fn the_dead_keep_what_persists_and_take_what_affects_them() {
    let (mut world, hero, _) = duel(EFFECTS);
    give(&mut world, hero, "burn");
    give(&mut world, hero, "curse");
    world.hit(hero, Hit::damage(100.0)).unwrap();
    assert_eq!(world.apply(hero, "curse", ()), Ok(Applied::Blocked(Blocked::Dead)));
    give(&mut world, hero, "haunt");
    assert_eq!(effects_on(&world, hero), ["curse", "haunt"]);
}

#[test]
fn a_dispel_picks_by_tag_name_source_or_item_and_oldest_first() {
    let (mut world, hero, foe) = duel(EFFECTS);
    let wand = Source::new(3);
    world.apply(hero, "burn", hero).unwrap();
    world.apply(hero, "chill", foe).unwrap();
    world.apply(hero, "curse", Cause::by(foe).item(wand)).unwrap();
    world.apply(hero, "burn", foe).unwrap();
    for (which, left) in [
        (Dispelling::all(), &[][..]),
        (Dispelling::tagged("Damage"), &["curse"]),
        (Dispelling::tagged("Damage").first(2), &["curse", "burn"]),
        (Dispelling::named("burn"), &["chill", "curse"]),
        (Dispelling::all().by(foe), &["burn"]),
        (Dispelling::all().item(wand), &["burn", "chill", "burn"]),
        (Dispelling::named("burn").by(foe), &["burn", "chill", "curse"]),
    ] {
        let mut world = world.clone();
        assert_eq!(world.dispel(hero, which), Ok(4 - left.len()));
        assert_eq!(effects_on(&world, hero), left);
    }
    assert!(matches!(world.dispel(hero, Dispelling::named("brun")), Err(WorldError::Unknown(_))));
    world.apply(hero, "purge", foe).unwrap();
    assert_eq!(effects_on(&world, hero), ["burn", "curse", "burn"]);
}

#[test]
fn time_left_can_be_lengthened_shortened_or_moved_to_the_other_clock() {
    let (mut world, hero, _) = duel(EFFECTS);
    let [burn, chill, curse] = ["burn", "chill", "curse"].map(|name| give(&mut world, hero, name));
    world.set_time_left(burn, secs(20.0)).unwrap();
    world.set_time_left(chill, secs(1.0)).unwrap();
    world.set_time_left(curse, Wait::Turns(1)).unwrap();
    world.advance(secs(1.0));
    assert_eq!(effects_on(&world, hero), ["burn", "curse"]);
    world.advance(secs(18.0));
    assert_eq!(world.effect(burn).unwrap().time_left(), Some(secs(1.0).into()));
    world.begin_turn(hero).unwrap();
    world.end_turn(hero).unwrap();
    assert_eq!(effects_on(&world, hero), ["burn"]);
}

#[test]
fn no_time_left_expires_every_timer_at_once() {
    let (mut world, hero, _) = duel(EFFECTS);
    let venom = give(&mut world, hero, "venom");
    world.advance(secs(1.0));
    give(&mut world, hero, "venom");
    world.listen_to(&[Topic::EffectsEnded]);
    lines(&mut world);
    world.set_time_left(venom, secs(0.0)).unwrap();
    assert_eq!(lines(&mut world), ["actor 0's venom ends: expired"]);
    assert_eq!(world.get(hero, Health), Ok(99.0));
}

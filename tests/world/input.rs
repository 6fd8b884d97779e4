//! Keys going down and up, and the slots that they are bound to.

use attr_core::{prelude::*, world::CastEnd};

use crate::{
    fight::{Fight, armed},
    harness::{Stat, duel, secs},
};

fn activations(world: &mut World<Stat>) -> Vec<u128> {
    let moments = world.moments().into_iter();
    moments.filter_map(|(time, moment)| (moment == AbilityMoment::Activated).then_some(time)).collect()
}

#[test]
fn a_press_casts_once_however_long_it_lasts() {
    let (mut world, it, ..) = armed("cooldown = 1");
    world.press(it, ()).unwrap();
    world.advance(secs(5.0));
    world.release(it).unwrap();
    assert_eq!(activations(&mut world), [0]);
}

#[test]
fn a_held_key_repeats_on_the_instant_at_any_frame_rate() {
    for steps in [1, 1800, 8640] {
        let (mut world, it, ..) = armed("input = 'repeat'\ncooldown = 0.5");
        world.press(it, ()).unwrap();
        (1..=steps).for_each(|step| _ = world.advance(secs(60.0) * step / steps - world.time()));
        world.release(it).unwrap();
        world.advance(secs(9.0));
        assert_eq!(activations(&mut world), (0..=120).map(|cast| cast * 500).collect::<Vec<_>>());
    }
}

#[test]
fn a_key_held_through_a_stun_casts_as_it_ends() {
    let (mut world, it, hero, _) =
        armed("input = 'repeat'\ncooldown = 1\n[effects.stun]\nduration = 1.5\ngrants = 'Status.Stun'");
    world.give(hero, "stun");
    assert_eq!(world.press(it, ()), Err(Refusal::BlockedBy("Status.Stun".into())));
    world.advance(secs(3.0));
    assert_eq!(activations(&mut world), [1500, 2500]);
}

#[test]
fn a_held_key_casts_as_soon_as_its_target_may_be_hit() {
    for condition in ["none = 'Status.Stun'", "test = 'target.Armour < 5'"] {
        let (mut world, it, _, foe) = armed(&format!(
            "input = 'repeat'\ncooldown = 1\ndelivery = 'target'\naffects_only.{condition}
            [effects.stone]
            duration = 1.5
            grants = 'Status.Stun'
            modifiers = {{ attribute = 'Armour', amount = 9 }}"
        ));
        world.give(foe, "stone");
        assert_eq!(world.press(it, Cause::at(foe)), Err(Refusal::BadTarget(foe)));
        world.advance(secs(3.0));
        assert_eq!(activations(&mut world), [1500, 2500], "{condition}");
    }
}

#[test]
fn a_held_key_with_no_cooldown_casts_every_ten_milliseconds() {
    let (mut world, it, ..) = armed("input = 'repeat'");
    world.press(it, ()).unwrap();
    world.advance(secs(0.035));
    assert_eq!(activations(&mut world), [0, 10, 20, 30]);
}

#[test]
fn a_charge_grows_until_its_limit_in_any_unit() {
    for limit in ["'1.5s'", "'1500ms'", "1.5", "['1.5s', '3s']", "'0.5 + level'"] {
        let (mut world, it, hero, foe) = armed(&format!(
            "input = {{ charge = {limit} }}
            costs = {{ pool = 'Mana', amount = '10 * held' }}
            delivery = 'target'
            on_hit.damage = '20 * held'"
        ));
        for seconds in [0.5, 9.0] {
            world.press(it, Cause::at(foe)).unwrap();
            world.advance(secs(seconds));
            world.release(it).unwrap();
        }
        assert_eq!((world.health(foe), world.mana(hero)), (60.0, 80.0), "{limit}");
    }
}

#[test]
fn a_stun_spoils_a_charge() {
    let (mut world, it, hero, _) = armed("input.charge = 1");
    world.press(it, ()).unwrap();
    world.add_tag(hero, "Status.Stun").unwrap();
    world.remove_tag(hero, "Status.Stun").unwrap();
    world.release(it).unwrap();
    assert_eq!(world.ends(), [CastEnd::Interrupted("Status.Stun".into())]);
}

#[test]
fn a_toggle_lasts_until_the_next_press_even_on_cooldown() {
    let (mut world, it, hero, _) = armed("input = 'toggle'\ncooldown = 99\ngrants = 'Status.Root'");
    world.press(it, ()).unwrap();
    world.release(it).unwrap();
    world.advance(secs(60.0));
    assert!(world.has(hero, "Status.Root"));
    world.press(it, ()).unwrap();
    assert_eq!((world.has(hero, "Status.Root"), world.ends()), (false, vec![CastEnd::Finished]));
}

#[test]
fn letting_go_cancels_a_held_ability_before_commit_and_finishes_it_after() {
    let (mut world, it, ..) = armed("input = 'hold'\ncast_time = 1");
    for seconds in [0.5, 60.0] {
        world.press(it, ()).unwrap();
        world.advance(secs(seconds));
        world.release(it).unwrap();
    }
    assert_eq!(world.ends(), [CastEnd::Cancelled, CastEnd::Finished]);
}

#[test]
fn dying_lets_go_of_the_key() {
    let (mut world, it, hero, foe) = armed("input = 'repeat'\ncooldown = 1");
    world.press(it, ()).unwrap();
    world.strike(foe, hero, 100.0);
    world.revive(hero, 1.0).unwrap();
    world.advance(secs(5.0));
    assert_eq!(activations(&mut world), [0]);
}

#[test]
fn slots_are_limited_and_keep_their_bindings() {
    let (mut world, hero, _) = duel("slots = 2\nabilities = { jab = {}, kick = {} }");
    let [jab, kick] = ["jab", "kick"].map(|name| world.grant(hero, name).unwrap());
    assert_eq!(world.fill_slot(2, jab), Err(WorldError::NoSuchSlot(2)));
    world.fill_slot(0, jab).unwrap();
    world.bind_key(hero, 0, Some("Q")).unwrap();
    world.bind_button(hero, 0, Some("South")).unwrap();
    let bound = |world: &World<Stat>| {
        let hero = world.actor(hero).unwrap();
        [hero.ability_for_key("Q"), hero.ability_for_button("South")]
    };
    assert_eq!(bound(&world), [Some(jab); 2]);
    world.fill_slot(1, jab).unwrap();
    assert_eq!(bound(&world), [None; 2]);
    world.fill_slot(0, kick).unwrap();
    world.bind_key(hero, 1, Some("Q")).unwrap();
    assert_eq!(bound(&world), [Some(jab), Some(kick)]);
    world.revoke(jab).unwrap();
    world.clear_slot(hero, 0).unwrap();
    assert_eq!((bound(&world), world.actor(hero).unwrap().slots().len()), ([None; 2], 2));
}

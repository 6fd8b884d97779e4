//! On a client every start has exactly one end, and no event comes twice.

use std::time::Duration;

use attr_core::{
    net::{ClientId, Settings},
    prelude::*,
    world::CastEnd,
};

use crate::{
    game::{MAGE, Shot, Stat, TOML, ability, duel, rules},
    harness::{Link, Net, cues},
};

fn cast_edges(events: &[Event<Stat, Shot>]) -> Vec<AbilityMoment<Stat>> {
    let edge = |event: &Event<_, _>| match &event.kind {
        EventKind::Ability {
            moment: moment @ (AbilityMoment::Started | AbilityMoment::Ended(_)), ..
        } => Some(moment.clone()),
        _ => None,
    };
    events.iter().filter_map(edge).collect()
}

fn deaths(events: &[Event<Stat, Shot>]) -> Vec<&'static str> {
    let word = |event: &Event<_, _>| match event.kind {
        EventKind::Died { .. } => Some("died"),
        EventKind::Revived => Some("revived"),
        _ => None,
    };
    events.iter().filter_map(word).collect()
}

#[test]
fn a_cast_that_is_interrupted_after_its_predicted_end_ends_once() {
    let (mut net, a, b) = duel(Link::slow(200));
    let meteor = ability(&net.world, a, "meteor");
    net.client(0).cast(meteor, Cause::at(b)).unwrap();
    net.run(1.04);
    assert!(net.seen(0).ability(meteor).unwrap().stage().is_none());
    net.world.apply(a, "stun", b).unwrap();
    net.run(1.0);
    assert_eq!(cast_edges(&net.events)[1], AbilityMoment::Ended(CastEnd::Interrupted("Stunned".into())));
    assert_eq!(
        cast_edges(&net.players[0].events),
        [AbilityMoment::Started, AbilityMoment::Ended(CastEnd::Finished)]
    );
    assert_eq!(net.seen(0).get(a, Stat::Mana), Ok(100.0));
}

#[test]
fn the_late_end_of_one_cast_does_not_end_the_next() {
    for is_requested in [true, false] {
        let (mut net, a, b) = duel(Link::slow(300));
        let meteor = ability(&net.world, a, "meteor");
        if is_requested {
            net.client(0).cast(meteor, Cause::at(b)).unwrap();
        } else {
            net.world.cast(meteor, Cause::at(b)).unwrap();
            net.run(0.3);
        }
        while net.client(0).cast(meteor, Cause::at(b)).is_err() {
            net.tick();
        }
        assert!(net.world.cancel(meteor).unwrap());
        net.run(2.0);
        let cast = [AbilityMoment::Started, AbilityMoment::Ended(CastEnd::Finished)];
        assert_eq!(cast_edges(&net.players[0].events), [cast.clone(), cast].concat(), "{is_requested}");
    }
}

#[test]
fn a_predicted_cast_ends_before_the_one_that_the_server_started_in_its_place() {
    let (mut net, a, b) = duel(Link::slow(200));
    let meteor = ability(&net.world, a, "meteor");
    net.client(0).cast(meteor, Cause::at(b)).unwrap();
    net.world.cast(meteor, Cause::at(b)).unwrap();
    net.run(2.0);
    let ends = [CastEnd::Cancelled, CastEnd::Finished].map(AbilityMoment::Ended);
    assert_eq!(cast_edges(&net.players[0].events), ends.map(|end| [AbilityMoment::Started, end]).concat());
}

#[test]
fn an_actor_that_comes_into_sight_dead_dies_before_it_is_revived() {
    let (mut net, a, b) = duel(Link::PERFECT);
    net.server.set_visible(ClientId(0), []).unwrap();
    net.world.hit(b, Hit::damage(100.0).by(a)).unwrap();
    net.tick();
    net.server.set_all_visible(ClientId(0)).unwrap();
    net.tick();
    net.world.revive(b, 1.0).unwrap();
    net.tick();
    assert_eq!(deaths(&net.players[0].events), ["died", "revived"]);
}

#[test]
fn a_death_that_a_loaded_world_undoes_ends_with_a_revival() {
    let (mut net, a, b) = duel(Link::PERFECT);
    let earlier = net.world.clone();
    net.world.hit(b, Hit::damage(100.0).by(a)).unwrap();
    net.tick();
    net.world = earlier;
    net.tick();
    assert_eq!(deaths(&net.players[0].events), ["died", "revived"]);
}

#[test]
fn an_actor_that_is_despawned_as_it_comes_into_sight_ends_nothing() {
    let (mut net, a, _) = duel(Link::PERFECT);
    net.server.set_visible(ClientId(0), []).unwrap();
    let stranger = net.world.spawn(&MAGE, Team(2)).unwrap();
    let meteor = net.world.grant(stranger, "meteor").unwrap();
    net.world.cast(meteor, Cause::at(a)).unwrap();
    net.world.apply(stranger, "haste", a).unwrap();
    net.tick();
    net.players[0].events.clear();
    net.server.set_visible(ClientId(0), [stranger]).unwrap();
    net.world.despawn(stranger).unwrap();
    net.tick();
    assert_eq!(net.players[0].events, []);
}

/// A gun that fires twice a second is held for 0.7 s. After 0.3 s its key is pressed again, which the
/// cooldown refuses, and the server hears of that only after the second shot.
#[test]
fn a_late_second_press_of_a_held_key_shows_no_extra_shot() {
    let gun = r#"gun = { input = "repeat", cooldown = 0.5, on_activate.cue = "bang", delivery.projectiles = { speed = 10, range = 20 } }"#;
    let toml = TOML.replace("[abilities]", &format!("[abilities]\n{gun}"));
    for (is_released_first, again) in [(false, 0.3), (true, 0.3), (true, 0.6)] {
        let mut world = World::new(rules(&toml), 7);
        let mage = world.spawn(&MAGE, Team(0)).unwrap();
        let gun = world.grant(mage, "gun").unwrap();
        let mut net = Net::new(world, Settings::default(), 1);
        net.join(mage, Link::slow(100));
        net.run(4.0);

        net.client(0).press(gun, ()).unwrap();
        net.run(0.3);
        net.players[0].up.loss_percent = 100;
        if is_released_first {
            net.client(0).release(gun).unwrap();
        }
        net.run(again - 0.3);
        assert_eq!(net.client(0).press(gun, ()).is_ok(), again > 0.5);
        net.run(0.7 - again);
        net.client(0).release(gun).unwrap();
        net.players[0].up.loss_percent = 0;
        net.run(5.0);

        let shots = |events: &[Event<_, _>]| {
            let is_shot = |event: &&Event<_, _>| {
                matches!(event.kind, EventKind::Launch { moment: LaunchMoment::Started(_), .. })
            };
            (events.iter().filter(is_shot).count(), cues(events, "bang"))
        };
        assert_eq!([shots(&net.events), shots(&net.players[0].events)], [(2, 2); 2], "{again}");
        net.players[0].assert_events_add_up();
    }
}

#[test]
fn a_cast_after_a_refused_one_has_its_own_cue_while_the_clock_is_stopped() {
    let (mut net, a, _) = duel(Link::slow(100));
    let sprint = ability(&net.world, a, "sprint");
    net.step = Duration::ZERO;
    net.run(0.5);
    for verdict in [Err(Refusal::Vetoed), Ok(())] {
        net.check = Box::new(move |_, _| verdict.clone());
        net.client(0).cast(sprint, ()).unwrap();
        net.run(0.5);
    }
    assert_eq!((cues(&net.events, "whoosh"), cues(&net.players[0].events, "whoosh")), (1, 2));
}

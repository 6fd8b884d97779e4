//! What clients are sent, and what it costs.

use std::time::Duration;

use attr_core::{
    net::{ClientId, ClientNotice, Settings},
    prelude::*,
    world::Topic,
};

use crate::{
    game::{MAGE, Shot, Stat, ability, duel, duel_with},
    harness::{Link, Net, cues},
    random_fight::Random,
};

/// The length of client 0's next update that has nothing in its heading but the time.
fn cost_of(net: &mut Net<Stat, Shot>, change: impl FnOnce(&mut World<Stat, Shot>)) -> usize {
    net.players[0].up.loss_percent = 100;
    net.tick();
    change(&mut net.world);
    net.tick();
    net.players[0].heard.last().unwrap().len()
}

#[test]
fn idle_actors_and_passing_time_cost_nothing() {
    let (mut net, a, b) = duel(Link::PERFECT);
    let heading = cost_of(&mut net, |_| {});
    assert_eq!(heading, 9);
    for _ in 0..100 {
        let mage = net.world.spawn(&MAGE, Team(2)).unwrap();
        net.world.apply(mage, "haste", b).unwrap();
    }
    net.world.cast(ability(&net.world, a, "sprint"), ()).unwrap();
    assert_eq!(cost_of(&mut net, |_| {}), heading);
    assert_eq!(cost_of(&mut net, |world| drop(world.attributes_mut(a))), heading);
}

#[test]
fn one_changed_attribute_costs_at_most_ten_bytes() {
    let (mut net, ..) = duel(Link::PERFECT);
    let crowd: Vec<_> = (0..3000).map(|_| net.world.spawn(&MAGE, Team(2)).unwrap()).collect();
    let (own, other) = (crowd[2998], crowd[2999]);
    net.server.set_owner(own, ClientId(0));
    (0..2).for_each(|client| net.server.set_visible(ClientId(client), [other]).unwrap());
    let heading = cost_of(&mut net, |_| {});
    for actor in [own, other] {
        let base = cost_of(&mut net, |world| {
            world.attributes_mut(actor).unwrap().set_base(Stat::Speed, 1.0 / 3.0).unwrap();
        });
        let pool = cost_of(&mut net, |world| {
            _ = world.attributes_mut(actor).unwrap().multiply_pool(Stat::Mana, 1.0 / 7.0);
        });
        assert!([base, pool].iter().all(|cost| (heading + 1..=heading + 10).contains(cost)), "{base} {pool}");
    }
}

#[test]
fn a_stun_and_a_hit_give_the_events_of_a_local_game() {
    let (mut net, a, b) = duel(Link::slow(100));
    net.world.apply(a, "stun", b).unwrap();
    net.world.hit(a, Hit::damage(100.0).by(b)).unwrap();
    net.run(0.5);
    let lines = |events: &[Event<_, _>]| {
        // A tag that comes and goes within one update is never seen.
        let mut lines: Vec<_> =
            events.iter().map(ToString::to_string).filter(|line| !line.contains("Stunned")).collect();
        lines.sort();
        lines
    };
    assert_eq!(lines(&net.events).len(), 7);
    net.players.iter().for_each(|player| assert_eq!(lines(&player.events), lines(&net.events)));
}

#[test]
fn an_effect_arrives_with_its_stacks_time_left_and_instigator() {
    let (mut net, a, b) = duel(Link::PERFECT);
    let ends = net.world.time() + Duration::from_secs(3);
    let poison = [(); 2].map(|()| net.world.apply(a, "poison", b).unwrap().id().unwrap())[0];
    net.run(0.5);
    for world in [net.seen(0), net.seen(1)] {
        let effect = world.effect(poison).unwrap();
        assert_eq!((effect.stacks(), effect.cause().instigator), (2, Some(b)));
        assert_eq!(effect.time_left(), Some((ends - world.time()).into()));
    }
}

#[test]
fn an_owner_can_explain_its_values_and_others_see_the_result() {
    let (mut net, a, b) = duel(Link::PERFECT);
    net.world.apply(a, "haste", b).unwrap();
    net.tick();
    let explain = |world: &World<Stat, Shot>| world.actor(a).unwrap().explain(Stat::Speed).to_string();
    assert_eq!(explain(net.seen(0)), "Speed: 15\n  base 10\n  multi +50% from haste by actor 1");
    assert_eq!(explain(net.seen(1)), "Speed: 15\n  base 15");
    assert_eq!(net.seen(1).actor(a).unwrap().limits(Stat::Health), (0.0, 100.0));
}

#[test]
fn a_cue_arrives_with_its_context() {
    let (mut net, a, b) = duel(Link::AWFUL);
    let shot = Shot { headshot: true, distance: 12.5 };
    net.world.cue(a, "the game's own", Cause::by(b).point([1.0, 2.0]).context(shot.clone())).unwrap();
    net.run(3.0);
    for player in &net.players {
        let [event] = &player.events[..] else { panic!("{:?}", player.events) };
        let cause = event.cause().unwrap();
        assert_eq!(event.kind, EventKind::Cue("the game's own".into()));
        assert_eq!(
            (cause.instigator, cause.point, &cause.context),
            (Some(b), Some([1.0, 2.0].into()), &shot)
        );
    }
}

#[test]
fn a_client_sees_only_its_own_actors_and_those_that_it_is_shown() {
    let (mut net, a, b) = duel(Link::PERFECT);
    net.server.set_visible(ClientId(0), []).unwrap();
    net.tick();
    for name in ["sprint", "bolt"] {
        net.world.cast(ability(&net.world, b, name), ()).unwrap();
    }
    net.run(0.1);
    assert_eq!(net.seen(0).actors().map(|actor| actor.id()).collect::<Vec<_>>(), [a]);
    assert_eq!(
        net.players[0].events.drain(..).map(|event| event.to_string()).collect::<Vec<_>>(),
        ["actor 1 is gone"]
    );

    net.server.set_visible(ClientId(0), [b]).unwrap();
    net.tick();
    let lines: Vec<_> = net.players[0].events.iter().map(ToString::to_string).collect();
    assert_eq!(lines, ["actor 1 appears", "actor 1 launches bolt", "actor 1 gets haste"]);
    net.assert_converges();
}

#[test]
fn clients_follow_a_crowd_whose_members_owners_and_onlookers_change() {
    let (mut net, ..) = duel(Link::PERFECT);
    (0..200).for_each(|_| _ = net.world.spawn(&MAGE, Team(2)).unwrap());
    // What each client has been told to see, if not everything.
    let (mut shown, random) = ([None::<Vec<ActorId>>, None], &mut Random::new(3));
    for tick in 0..300 {
        for _ in 0..random.below(6) {
            let actors: Vec<_> = net.world.actors().map(|actor| actor.id()).collect();
            let (actor, client) = (*random.pick(actors.iter()).unwrap(), random.below(2));
            match random.below(12) {
                0 => {
                    net.world.despawn(actor).unwrap();
                    net.world.spawn(&MAGE, Team(2)).unwrap();
                }
                1 | 2 => net.server.set_owner(actor, ClientId(client)),
                3 => net.server.set_owner(actor, None),
                4 if tick % 5 == 0 => {
                    net.server.set_all_visible(ClientId(client)).unwrap();
                    shown[client as usize] = None;
                }
                4 => {
                    let some: Vec<_> = actors.into_iter().filter(|_| random.below(3) == 0).collect();
                    net.server.set_visible(ClientId(client), some.clone()).unwrap();
                    shown[client as usize] = Some(some);
                }
                _ => net.world.attributes_mut(actor).unwrap().set_base(Stat::Speed, tick as f32).unwrap(),
            }
        }
        net.tick();
        for (player, shown) in net.players.iter().zip(&shown) {
            let owns = |id| net.server.owner(id) == Some(player.id);
            let sees = |id| owns(id) || shown.as_ref().is_none_or(|shown| shown.contains(&id));
            let speeds = |world: &World<Stat, Shot>| -> Vec<_> {
                world.actors().map(|actor| (actor.id(), actor.get(Stat::Speed))).collect()
            };
            let expected: Vec<_> = speeds(&net.world).into_iter().filter(|&(id, _)| sees(id)).collect();
            assert_eq!(speeds(player.client.world()), expected, "tick {tick}");
            let owned = expected.iter().map(|&(id, _)| id).filter(|&id| owns(id));
            assert!(player.client.owned().eq(owned), "tick {tick}");
        }
    }
}

#[test]
fn a_launch_outlives_its_caster_and_a_new_actor_takes_the_place() {
    let (mut net, a, b) = duel(Link::PERFECT);
    net.server.set_visible(ClientId(0), [b]).unwrap();
    net.world.cast(ability(&net.world, b, "bolt"), ()).unwrap();
    net.run(0.5);
    net.world.despawn(b).unwrap();
    let heir = net.world.spawn(&MAGE, Team(1)).unwrap();
    net.server.set_visible(ClientId(0), [b, heir]).unwrap();
    net.run(0.1);
    assert_eq!(
        (net.seen(0).contains(b), net.seen(0).contains(heir), net.seen(0).launches().count()),
        (false, true, 3)
    );
    assert_eq!(net.players[1].notices, [ClientNotice::Lost(b)]);
    let launch = net.world.launches().next().unwrap().id();
    net.world.report_hit(launch, a, ()).unwrap();
    net.tick();
    assert!(net.players[0].events.iter().any(|event| event.to_string() == "actor 1's bolt hits actor 0"));
    net.assert_converges();
}

#[test]
fn others_are_sent_only_the_chosen_topics() {
    let mut settings = Settings::default();
    settings.topics = vec![Topic::Hits];
    let (mut net, a, _) = duel_with(Link::PERFECT, settings, 1);
    net.world.cast(ability(&net.world, a, "sprint"), ()).unwrap();
    net.tick();
    assert_eq!([0, 1].map(|place| cues(&net.players[place].events, "whoosh")), [1, 0]);
    net.assert_converges();
}

#[test]
fn turning_events_off_on_the_host_takes_none_from_clients() {
    let (mut net, a, _) = duel(Link::PERFECT);
    net.world.listen_to(&[]);
    net.client(1).listen_to(&[Topic::Cues]);
    net.world.cast(ability(&net.world, a, "sprint"), ()).unwrap();
    net.tick();
    assert_eq!(
        (net.events.len(), cues(&net.players[0].events, "whoosh"), net.players[1].events.len()),
        (0, 1, 1)
    );
}

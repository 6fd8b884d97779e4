//! What the server checks of a request.

use std::time::Duration;

use attr_core::{
    net::{ClientId, ClientNotice, Settings},
    prelude::*,
};

use crate::{
    game::{Shot, Stat, ability, duel, duel_with},
    harness::{Link, cues, refusals},
};

#[test]
fn a_client_casts_only_for_its_own_actors() {
    let (mut net, a, b) = duel(Link::slow(100));
    let [own, other] = [a, b].map(|mage| ability(&net.world, mage, "sprint"));
    assert_eq!(net.client(0).cast(other, ()), Err(Refusal::NotOwner));
    net.client(0).cast(own, ()).unwrap();
    net.server.set_owner(a, ClientId(1));
    net.run(0.5);
    assert_eq!(refusals(&net.players[0].notices), [Refusal::NotOwner]);
    assert_eq!(
        (&net.players[0].notices[0], &net.players[1].notices[..]),
        (&ClientNotice::Lost(a), &[ClientNotice::Gained(a)][..])
    );
    assert_eq!(net.world.get(a, Stat::Mana), Ok(100.0));
    net.assert_converges();
}

#[test]
fn the_server_checks_cost_and_cooldown_for_itself() {
    let (mut net, a, b) = duel(Link::slow(200));
    let [sprint, meteor] = ["sprint", "meteor"].map(|name| ability(&net.world, a, name));
    [sprint, meteor].into_iter().for_each(|key| net.client(0).cast(key, Cause::at(b)).unwrap());
    net.world.start_cooldown(sprint).unwrap();
    net.world.attributes_mut(a).unwrap().set_pool(Stat::Mana, 25.0).unwrap();
    net.run(0.5);
    let reasons: Vec<_> = refusals(&net.players[0].notices).iter().map(ToString::to_string).collect();
    assert!(reasons[0].starts_with("ready in 2.8"), "{reasons:?}");
    assert_eq!(reasons[1], "needs 30 Mana, but has 25");
}

#[test]
fn requests_past_the_rate_are_refused_but_a_release_is_not() {
    let mut settings = Settings::default();
    settings.requests_per_second = 5;
    let (mut net, a, _) = duel_with(Link::PERFECT, settings, 1);
    let [jab, gamble] = ["jab", "gamble"].map(|name| ability(&net.world, a, name));
    net.client(0).press(jab, ()).unwrap();
    (0..10).for_each(|_| net.client(0).cast(gamble, ()).unwrap());
    net.client(0).release(jab).unwrap();
    net.run(2.0);
    assert_eq!(refusals(&net.players[0].notices), vec![Refusal::TooFast; 6]);
    assert_eq!((cues(&net.events, "jackpot"), cues(&net.events, "jab")), (4, 1));
}

#[test]
fn a_client_holds_back_what_the_server_would_not_take() {
    let (mut net, a, _) = duel(Link::slow(100));
    let gamble = ability(&net.world, a, "gamble");
    let client = net.client(0);
    assert_eq!(client.cast(gamble, Cause::new().given(&"x".repeat(5000), 1.0)), Err(Refusal::Unsendable));
    assert_eq!(
        client.cast(gamble, Cause::new().context(Shot { headshot: true, distance: f32::NAN })),
        Err(Refusal::Unsendable)
    );
    assert_eq!(client.cast(gamble, Cause::new().point([f32::NAN, 0.0])), Err(Refusal::NotFinite));
    let large = Cause::new().given(&"x".repeat(3000), 1.0);
    assert_eq!((0..1000).filter(|_| client.cast(gamble, &large).is_ok()).count(), 128);
    assert_eq!(client.cast(gamble, ()), Err(Refusal::TooFast));
    net.assert_converges();
}

#[test]
fn the_game_can_veto_a_target_or_correct_a_claim() {
    let (mut net, a, b) = duel(Link::slow(100));
    let [sprint, meteor] = ["sprint", "meteor"].map(|name| ability(&net.world, a, name));
    net.check = Box::new(|_, request| {
        assert_eq!(request.client(), ClientId(0));
        request.aim.context.distance = 3.0;
        if request.aim.targets().is_empty() { Ok(()) } else { Err(Refusal::Vetoed) }
    });
    net.client(0).cast(meteor, Cause::at(b)).unwrap();
    let forged =
        Cause::by(b).level(99).item(Source::new(1)).context(Shot { headshot: true, distance: 900.0 });
    net.client(0).cast(sprint, forged).unwrap();
    net.run(1.5);
    assert_eq!(refusals(&net.players[0].notices), [Refusal::Vetoed]);
    assert_eq!(net.world.get(b, Stat::Health), Ok(100.0));
    let cause = net.world.actor(a).unwrap().effect("haste").unwrap().cause();
    assert_eq!((cause.instigator, cause.level, cause.item), (Some(a), 1, None));
    assert_eq!(cause.context, Shot { headshot: true, distance: 3.0 });
}

#[test]
fn a_client_cannot_target_what_it_may_not_see() {
    let (mut net, a, b) = duel(Link::slow(200));
    let meteor = ability(&net.world, a, "meteor");
    net.server.set_visible(ClientId(0), []).unwrap();
    net.client(0).cast(meteor, Cause::at(b)).unwrap();
    net.run(0.5);
    assert_eq!(refusals(&net.players[0].notices), [Refusal::BadTarget(b)]);
}

#[test]
fn a_fast_clock_gains_no_casts() {
    let (mut net, a, _) = duel(Link::slow(100));
    let bolt = ability(&net.world, a, "bolt");
    for _ in 0..500 {
        net.client(0).advance(Duration::from_millis(400));
        _ = net.client(0).cast(bolt, ());
        net.tick();
    }
    assert!((15..=20).contains(&cues(&net.events, "zap")), "{}", cues(&net.events, "zap"));
}

#[test]
fn a_late_request_is_not_backdated() {
    let (mut net, a, _) = duel(Link::slow(100));
    let sprint = ability(&net.world, a, "sprint");
    net.players[0].up.loss_percent = 100;
    net.client(0).cast(sprint, ()).unwrap();
    net.run(0.6);
    net.players[0].up.loss_percent = 0;
    let restored = net.world.time();
    net.run(1.0);
    assert!(net.events[0].time >= restored);
    assert_eq!(cues(&net.players[0].events, "whoosh"), 1);
}

#[test]
fn requests_run_while_the_clock_is_stopped() {
    let (mut net, a, _) = duel(Link::slow(200));
    let (sprint, stopped) = (ability(&net.world, a, "sprint"), net.world.time());
    net.step = Duration::ZERO;
    net.client(0).cast(sprint, ()).unwrap();
    net.run(30.0);
    assert_eq!((net.seen(0).time(), net.world.get(a, Stat::Speed)), (stopped, Ok(15.0)));
    assert_eq!(cues(&net.players[0].events, "whoosh"), 1);
    net.assert_converges();
}

#[test]
fn the_game_can_strike_out_a_target_and_cap_a_given_number() {
    let (mut net, a, b) = duel(Link::slow(100));
    let sprint = ability(&net.world, a, "sprint");
    net.check = Box::new(move |_, request| {
        request.aim.retain_targets(|target| target != b);
        request.aim.given_values_mut().for_each(|(_, number)| *number = number.min(5.0));
        Ok(())
    });
    net.client(0).cast(sprint, Cause::at(b).target(a).given("power", 99.0)).unwrap();
    net.run(1.0);
    let cause = net.world.actor(a).unwrap().effect("haste").unwrap().cause();
    assert_eq!((cause.targets(), cause.given_value("power")), (&[a][..], Some(5.0)));
}

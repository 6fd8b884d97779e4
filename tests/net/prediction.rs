//! What an owner sees before the server has answered, and after.

use std::time::Duration;

use attr_core::{
    net::{ClientNotice, Settings},
    prelude::*,
    world::{CastEnd, EffectEnd},
};

use crate::{
    game::{MAGE, Shot, Stat, ability, duel, duel_with, rules},
    harness::{Link, Net, corrections, cues, refusals},
};

fn launches(events: &[Event<Stat, Shot>], picks: fn(&LaunchMoment) -> bool) -> Vec<LaunchId> {
    let id = |event: &Event<_, _>| match &event.kind {
        EventKind::Launch { id, moment, .. } if picks(moment) => Some(*id),
        _ => None,
    };
    events.iter().filter_map(id).collect()
}

fn started(moment: &LaunchMoment) -> bool {
    matches!(moment, LaunchMoment::Started(_))
}

fn moments(events: &[Event<Stat, Shot>]) -> Vec<(EffectId, EffectMoment)> {
    let moment = |event: &Event<_, _>| {
        if let EventKind::Effect { id, moment, .. } = event.kind { Some((id, moment)) } else { None }
    };
    events.iter().filter_map(moment).collect()
}

#[test]
fn a_cast_shows_its_cost_cooldown_effect_and_cue_at_once() {
    let (mut net, a, _) = duel(Link::slow(200));
    let sprint = ability(&net.world, a, "sprint");
    let client = net.client(0);
    client.cast(sprint, ()).unwrap();
    assert_eq!([Stat::Mana, Stat::Speed].map(|stat| client.world().get(a, stat).unwrap()), [80.0, 15.0]);
    assert_eq!(client.cast(sprint, ()), Err(Refusal::OnCooldown(Duration::from_secs(3).into())));
    assert_eq!(cues(&client.drain_events().collect::<Vec<_>>(), "whoosh"), 1);
    assert_eq!(net.world.get(a, Stat::Mana), Ok(100.0));

    net.run(1.0);
    assert_eq!(net.world.get(a, Stat::Mana), Ok(80.0));
    assert_eq!(net.players[0].events, []);
    assert_eq!(net.players[0].notices, []);
    assert_eq!(cues(&net.players[1].events, "whoosh"), 1);
}

#[test]
fn a_predicted_cooldown_that_is_replayed_is_ready_three_seconds_after_the_cast() {
    let (mut net, a, _) = duel(Link::slow(60));
    let (sprint, cast_at) = (ability(&net.world, a, "sprint"), net.seen(0).time());
    net.client(0).cast(sprint, ()).unwrap();
    let mut replays = 0;
    while let Err(Refusal::OnCooldown(Wait::Time(left))) = net.seen(0).ability(sprint).unwrap().ready() {
        assert_eq!(net.seen(0).time() + left, cast_at + Duration::from_secs(3));
        net.tick();
        replays += net.client(0).unconfirmed();
    }
    assert!(replays >= 3);
    assert!(net.seen(0).time() >= cast_at + Duration::from_secs(3));
}

#[test]
fn a_held_key_gives_the_same_number_of_casts_at_any_latency() {
    for link in [Link::PERFECT, Link::slow(200), Link::AWFUL] {
        let (mut net, a, _) = duel(link);
        let jab = ability(&net.world, a, "jab");
        net.client(0).press(jab, ()).unwrap();
        net.run(60.0);
        net.client(0).release(jab).unwrap();
        net.run(3.0);
        let casts = cues(&net.events, "jab");
        assert!((120..=121).contains(&casts), "{casts} over {link:?}");
        assert!(cues(&net.players[0].events, "jab").abs_diff(casts) <= usize::from(link.loss_percent > 0));
    }
}

#[test]
fn casting_on_every_frame_gives_the_same_number_of_casts_at_any_latency() {
    for link in [Link::PERFECT, Link::slow(200)] {
        let (mut net, a, _) = duel(link);
        let bolt = ability(&net.world, a, "bolt");
        for _ in 0..3000 {
            _ = net.client(0).cast(bolt, ());
            net.tick();
        }
        net.run(1.0);
        assert_eq!((cues(&net.events, "zap"), cues(&net.players[0].events, "zap")), (120, 120), "{link:?}");
    }
}

#[test]
fn late_requests_repeat_no_cue_and_no_launch() {
    for seed in 0..4 {
        let (mut net, a, _) = duel_with(Link::AWFUL, Settings::default(), seed);
        let bolt = ability(&net.world, a, "bolt");
        let mut casts = 0;
        for _ in 0..1000 {
            casts += usize::from(net.client(0).cast(bolt, ()).is_ok());
            net.tick();
        }
        net.run(3.0);
        let player = &net.players[0];
        assert!(casts >= 30, "{casts}");
        assert_eq!(cues(&net.events, "zap") + refusals(&player.notices).len(), casts);
        assert!(refusals(&player.notices).len() <= 1, "seed {seed}: {:?}", refusals(&player.notices));
        assert_eq!(cues(&player.events, "zap"), casts, "seed {seed}");
        assert!(launches(&player.events, started).len() <= 3 * casts, "seed {seed}");
    }
}

#[test]
fn ticks_and_expiry_are_predicted_and_told_once() {
    let (mut net, a, b) = duel(Link::slow(200));
    let applied_at = net.world.time();
    net.world.apply(a, "poison", b).unwrap();
    while net.seen(0).time() < applied_at + Duration::from_secs(3) {
        net.tick();
    }
    assert_eq!((net.seen(0).get(a, Stat::Health), net.world.get(a, Stat::Health)), (Ok(85.0), Ok(90.0)));
    assert_eq!(net.seen(0).actor(a).unwrap().effects().len(), 0);
    net.run(1.0);
    let events = &net.players[0].events;
    assert_eq!(moments(events), moments(&net.events));
    assert_eq!(cues(events, "cough"), 3);
    assert_eq!(events.iter().filter(|event| matches!(event.kind, EventKind::Hit(_))).count(), 3);
    assert_eq!(corrections(&net.players[0].notices), 0);
}

#[test]
fn a_predicted_effect_keeps_its_id_for_life() {
    let (mut net, a, _) = duel(Link::slow(200));
    let sprint = ability(&net.world, a, "sprint");
    net.client(0).cast(sprint, ()).unwrap();
    let id = net.seen(0).actor(a).unwrap().effect("haste").unwrap().id();
    for _ in 0..90 {
        net.tick();
        assert_eq!(net.seen(0).effect(id).unwrap().id(), id);
    }
    let real = net.world.actor(a).unwrap().effect("haste").unwrap().id();
    assert_eq!(net.seen(0).effect(real).unwrap().id(), id);
    net.run(1.0);
    let life = [EffectMoment::Applied, EffectMoment::Expiring, EffectMoment::Ended(EffectEnd::Expired)];
    assert_eq!(moments(&net.players[0].events), life.map(|moment| (id, moment)));
}

#[test]
fn a_predicted_launch_is_matched_with_the_servers() {
    let (mut net, a, b) = duel(Link::slow(200));
    let bolt = ability(&net.world, a, "bolt");
    net.client(0).cast(bolt, Cause::new().point([5.0, 0.0])).unwrap();
    assert_eq!(net.seen(0).launches().count(), 1);
    net.run(1.0);
    let shown = launches(&net.players[0].events, started);
    assert_eq!(shown.len(), 3);
    assert_eq!(net.seen(0).launches().map(|launch| launch.id()).collect::<Vec<_>>(), shown);

    let real = net.world.launches().next().unwrap().id();
    assert_eq!(net.seen(0).launch(real).unwrap().id(), shown[0]);
    net.world.report_hit(real, b, ()).unwrap();
    net.run(4.0);
    let events = &net.players[0].events;
    assert_eq!(launches(events, |moment| matches!(moment, LaunchMoment::Hit(_))), shown[..1]);
    assert_eq!(launches(events, |moment| *moment == LaunchMoment::Ended), shown);
    let hit = events.iter().find(|event| matches!(event.kind, EventKind::Hit(_))).unwrap();
    assert_eq!(hit.cause().unwrap().launch, Some(shown[0]));
    assert_eq!(launches(&net.players[1].events, started), launches(&net.events, started));
}

#[test]
fn a_refused_cast_is_undone_with_its_reason() {
    let (mut net, a, b) = duel(Link::slow(200));
    let keys = ["sprint", "bolt", "meteor"].map(|name| ability(&net.world, a, name));
    net.world.apply(a, "stun", b).unwrap();
    keys.into_iter().for_each(|key| net.client(0).cast(key, Cause::at(b)).unwrap());
    net.run(0.4);

    let (world, player) = (net.seen(0), &net.players[0]);
    assert_eq!(refusals(&player.notices), vec![Refusal::BlockedBy("Stunned".into()); 3]);
    assert!(player.notices.contains(&ClientNotice::Corrected(a)));
    assert_eq!([Stat::Mana, Stat::Speed].map(|stat| world.get(a, stat).unwrap()), [100.0, 10.0]);
    assert_eq!(world.ability(keys[0]).unwrap().charges().ready, 1);
    assert_eq!(world.launches().count(), 0);
    assert_eq!(
        launches(&player.events, |moment| *moment == LaunchMoment::Ended),
        launches(&player.events, started)
    );
    let is_ended = |event: &&Event<_, _>| matches!(event.kind, EventKind::Ability { id, moment: AbilityMoment::Ended(_), .. } if id == keys[2]);
    assert_eq!(player.events.iter().filter(is_ended).count(), 1);
    let haste = moments(&player.events)[0].0;
    assert!(moments(&player.events).contains(&(haste, EffectMoment::Ended(EffectEnd::Removed))));
}

#[test]
fn a_cast_after_a_refused_one_has_its_own_cue() {
    let (mut net, a, b) = duel(Link::slow(100));
    let meteor = ability(&net.world, a, "meteor");
    let sprint = ability(&net.world, a, "sprint");
    net.check =
        Box::new(|_, request| if request.aim.context.headshot { Err(Refusal::Vetoed) } else { Ok(()) });
    let doubtful = Cause::at(b).context(Shot { headshot: true, distance: 0.0 });
    [meteor, sprint].into_iter().for_each(|key| net.client(0).cast(key, &doubtful).unwrap());
    while net.client(0).cast(sprint, ()).is_err() {
        net.tick();
    }
    net.run(1.0);
    assert_eq!((cues(&net.events, "whoosh"), cues(&net.players[0].events, "whoosh")), (1, 2));
    let failed = AbilityMoment::Ended(CastEnd::Failed(Refusal::Vetoed));
    assert!(net.players[0].events.iter().any(|event| matches!(&event.kind, EventKind::Ability { id, moment, .. } if *id == meteor && *moment == failed)));
}

#[test]
fn an_effect_that_was_prolonged_comes_back_after_its_predicted_end() {
    let (mut net, a, b) = duel(Link::slow(200));
    let stun = net.world.apply(a, "stun", b).unwrap().id().unwrap();
    net.run(0.96);
    assert!(net.seen(0).effect(stun).is_err());
    net.world.apply(a, "stun", b).unwrap();
    net.run(0.2);
    assert!(net.seen(0).actor(a).unwrap().has_tag("Stunned").unwrap());
    assert_eq!(moments(&net.players[0].events).last(), Some(&(stun, EffectMoment::Applied)));
}

#[test]
fn chance_waits_for_the_server() {
    let (mut net, a, _) = duel(Link::slow(200));
    let gamble = ability(&net.world, a, "gamble");
    net.client(0).cast(gamble, ()).unwrap();
    net.run(0.1);
    assert_eq!((net.seen(0).get(a, Stat::Speed), cues(&net.players[0].events, "jackpot")), (Ok(10.0), 0));
    net.run(0.5);
    assert_eq!((net.seen(0).get(a, Stat::Speed), cues(&net.players[0].events, "jackpot")), (Ok(15.0), 1));
}

#[test]
fn hits_on_others_and_deaths_wait_for_the_server() {
    let (mut net, a, b) = duel(Link::slow(200));
    net.world.attributes_mut(a).unwrap().set_pool(Stat::Health, 5.0).unwrap();
    net.world.apply(a, "poison", b).unwrap();
    let snipe = ability(&net.world, a, "snipe");
    net.client(0).press(snipe, Cause::at(b)).unwrap();
    net.run(0.5);
    net.client(0).release(snipe).unwrap();
    assert_eq!(net.seen(0).get(b, Stat::Health), Ok(100.0));
    net.run(0.44);
    assert_eq!(net.seen(0).get(b, Stat::Health), Ok(95.0));
    assert_eq!((net.seen(0).get(a, Stat::Health), net.seen(0).actor(a).unwrap().is_dead()), (Ok(0.0), false));
    net.run(0.5);
    assert!(net.seen(0).actor(a).unwrap().is_dead());
}

#[test]
fn a_client_waits_for_a_silent_server() {
    let (mut net, ..) = duel(Link::slow(100));
    assert!((100..=160).contains(&net.client(0).lead().as_millis()), "{:?}", net.client(0).lead());
    net.players[0].down.loss_percent = 100;
    net.run(3.0);
    assert_eq!(net.client(0).lead(), Duration::from_secs(1));
    net.players[0].down.loss_percent = 0;
    net.run(2.0);
    assert!((100..=160).contains(&net.client(0).lead().as_millis()), "{:?}", net.client(0).lead());
}

#[test]
fn a_late_cast_begins_and_ends_once() {
    for lateness in [0.06, 0.16, 0.26, 0.5] {
        let (mut net, a, _) = duel(Link::slow(300));
        let slam = ability(&net.world, a, "slam");
        net.players[0].up.loss_percent = 100;
        net.client(0).cast(slam, ()).unwrap();
        net.run(lateness);
        net.players[0].up.loss_percent = 0;
        net.run(2.0);
        let lines = |events: &[Event<_, _>]| events.iter().map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(lines(&net.players[0].events), lines(&net.events), "{lateness}");
    }
}

#[test]
fn a_pause_that_takes_back_a_predicted_end_does_not_lose_the_true_one() {
    let (mut net, a, b) = duel(Link::slow(300));
    let stun = net.world.apply(a, "stun", b).unwrap().id().unwrap();
    net.run(0.9);
    net.assert_converges();
    net.run(1.0);
    assert_eq!(
        moments(&net.players[0].events).last(),
        Some(&(stun, EffectMoment::Ended(EffectEnd::Expired)))
    );
}

#[test]
fn a_prediction_never_changes_another_actor() {
    let toml = r#"
        tags = ["Dashing"]
        effects.hook = { duration = 1, on_expire.launch = "charge" }
        abilities.charge.delivery.dash = { speed = 10, duration = 5, grants = "Dashing" }
    "#;
    let mut world = World::new(rules(toml), 7);
    let [a, b] = [0, 1].map(|team| world.spawn(&MAGE, Team(team)).unwrap());
    let mut net = Net::new(world, Settings::default(), 1);
    net.join(a, Link::slow(200));
    net.warm_up();
    let hook = net.world.apply(a, "hook", b).unwrap().id().unwrap();
    net.run(0.96);
    assert!(net.seen(0).effect(hook).is_err());
    net.world.remove_effect(hook).unwrap();
    net.run(1.0);
    assert!(!net.seen(0).actor(b).unwrap().has_tag("Dashing").unwrap());
    assert!(net.players[0].events.iter().all(|event| event.actor == a));
    net.assert_converges();
}

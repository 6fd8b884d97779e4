//! Random fights over bad links.

use attr_core::{
    net::{ClientId, Settings},
    prelude::*,
};

use crate::{
    harness::{Link, Net, corrections, cues, seeds},
    random_fight::{Blow, Call, Random, Stat, arena, script},
};

/// A player uses a key of one of its actors.
fn play(net: &mut Net<Stat, Blow>, place: usize, random: &mut Random) -> Option<()> {
    let client = net.client(place);
    let caster = client.world().actor(random.pick(client.owned())?).unwrap();
    let ability = random.pick(caster.abilities())?.id();
    let aim = Cause::at(random.pick(client.world().actors())?.id()).origin([0.0, 0.0]).point([1.0, 1.0]);
    let outcome = match random.below(10) {
        0..3 => client.cast(ability, aim),
        3..6 => client.press(ability, aim),
        6..8 => client.release(ability),
        8 => client.aim(ability, aim),
        _ => client.cancel(ability),
    };
    outcome.ok()
}

/// Three players fight while the server does anything at all, and changes who owns and sees what.
fn fight(seed: u64, link: Link) {
    let mut net = Net::new(arena(seed), Settings::default(), seed);
    let heroes: Vec<_> = net.world.actors().map(|actor| actor.id()).collect();
    heroes[..2].iter().for_each(|&hero| net.join(hero, link));
    let (mut random, mut requests) = (Random::new(!seed), 0);
    for (tick, call) in script(seed, 600).into_iter().enumerate() {
        if !matches!(call, Call::Advance(_)) && tick > 100 {
            _ = call.play(&mut net.world);
        }
        let actors: Vec<_> = net.world.actors().map(|actor| actor.id()).collect();
        match random.below(60) {
            _ if tick == 60 => net.join(heroes[2], link),
            0 => net.server.set_owner(random.pick(actors).unwrap(), ClientId(random.below(3))),
            1 => net
                .server
                .set_visible(ClientId(1), actors.into_iter().filter(|_| random.below(2) == 0))
                .unwrap(),
            _ => {}
        }
        for place in 0..net.players.len() {
            requests += usize::from(random.below(3) == 0 && play(&mut net, place, &mut random).is_some());
        }
        net.tick();
    }
    assert!(requests > 20, "seed {seed} made only {requests} requests");
    net.server.set_all_visible(ClientId(1)).unwrap();
    net.run(2.0);
    net.assert_converges();
    for player in &net.players {
        player.assert_events_add_up();
        for actor in player.client.owned() {
            let [seen, real] =
                [player.client.world(), &net.world].map(|world| world.actor(actor).unwrap().attributes());
            assert_eq!(seen, real, "seed {seed}");
        }
    }
}

#[test]
fn clients_converge_over_a_perfect_link() {
    seeds().for_each(|seed| fight(seed, Link::PERFECT));
}

#[test]
fn clients_converge_over_delay_loss_repeats_and_reordering() {
    seeds().for_each(|seed| fight(1000 + seed, Link::AWFUL));
}

#[test]
fn an_onlooker_hears_every_hit_cue_and_death_once_and_in_order() {
    let told = |events: &[Event<Stat, Blow>]| -> Vec<_> {
        let is_told = |event: &&Event<_, _>| {
            matches!(event.kind, EventKind::Hit(_) | EventKind::Cue(_) | EventKind::Died { .. })
        };
        let tell = |event: &Event<_, Blow>| {
            (
                event.actor,
                event.time,
                event.kind.clone(),
                event.cause().map(|cause| (cause.instigator, cause.context.clone())),
            )
        };
        events.iter().filter(is_told).map(tell).collect()
    };
    for seed in seeds() {
        let mut net = Net::new(arena(seed), Settings::default(), seed);
        net.join(None, Link::AWFUL);
        net.warm_up();
        for call in script(seed, 600).into_iter().filter(|call| !matches!(call, Call::Advance(_))) {
            _ = call.play(&mut net.world);
            net.tick();
        }
        net.assert_converges();
        assert!(told(&net.events).len() > 20);
        assert_eq!(told(&net.players[0].events), told(&net.events), "seed {seed}");
    }
}

#[test]
fn an_undisturbed_owner_is_never_corrected() {
    let (mut net, a, _) = crate::game::duel(Link::slow(200));
    let keys = ["sprint", "jab", "bolt"].map(|name| crate::game::ability(&net.world, a, name));
    let mut random = Random::new(3);
    for _ in 0..1000 {
        let key = random.pick(keys).unwrap();
        _ = if random.below(3) == 0 { net.client(0).release(key) } else { net.client(0).press(key, ()) };
        net.tick();
    }
    net.client(0).release(keys[1]).unwrap();
    net.run(2.0);
    assert_eq!(corrections(&net.players[0].notices), 0);
    for cue in ["whoosh", "jab", "zap"] {
        assert!(cues(&net.events, cue) >= 5);
        assert_eq!(cues(&net.players[0].events, cue), cues(&net.events, cue), "{cue}");
    }
}

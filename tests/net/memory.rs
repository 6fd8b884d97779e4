//! A server with clients that the game stops calling, while the world goes on.

use allocation_counter::measure;
use attr_core::{net::Settings, prelude::*};

use crate::{
    game::{MAGE, Shot, Stat, ability, duel},
    harness::{Link, Net, cues},
};

/// The most events that wait for `send`, as the manual states it.
const LIMIT: usize = 131_072;

/// Raises one event for each of `count` cues, each with a cause of its own.
fn play_cues(net: &mut Net<Stat, Shot>, actor: ActorId, name: &str, count: usize) {
    for _ in 0..count {
        net.world.cue(actor, name, actor).unwrap();
        _ = net.world.drain_events();
    }
}

#[test]
fn a_server_that_is_never_called_stops_growing_and_gives_the_memory_back() {
    let (mut net, a, _) = duel(Link::PERFECT);
    let taken = measure(|| play_cues(&mut net, a, "ping", 2 * LIMIT)).bytes_current;
    let more = measure(|| play_cues(&mut net, a, "ping", LIMIT + 1)).bytes_current;
    assert!(more < taken / 100, "{taken} bytes grew by {more}");
    let kept = taken + more + measure(|| net.run(0.1)).bytes_current;
    assert!(kept < taken / 10, "{kept} of {taken} bytes were kept");
}

#[test]
fn clients_get_every_event_up_to_the_limit() {
    let (mut net, a, _) = duel(Link::PERFECT);
    play_cues(&mut net, a, "ping", LIMIT);
    let Net { world, server, players, .. } = &mut net;
    server.send(world, |id, message| players[id.0 as usize].client.receive(message).unwrap());
    for player in players {
        assert_eq!(cues(&player.client.drain_events().collect::<Vec<_>>(), "ping"), LIMIT);
    }
}

#[test]
fn clients_are_right_after_events_are_dropped() {
    let (world, a, b) = crate::game::world();
    let mut net = Net::new(world, Settings::default(), 1);
    [a, b].into_iter().for_each(|mage| net.join(mage, Link::PERFECT));
    let [dies, leaves] = [(); 2].map(|()| net.world.spawn(&MAGE, Team(2)).unwrap());
    net.run(1.0);
    let ends = net.world.apply(b, "haste", ()).unwrap().id().unwrap();
    net.world.cast(ability(&net.world, b, "meteor"), a).unwrap();
    net.run(0.1);

    // The events of all this are dropped.
    net.world.remove_effect(ends).unwrap();
    net.world.apply(b, "stun", ()).unwrap();
    net.world.cast(ability(&net.world, a, "bolt"), ()).unwrap();
    net.world.hit(dies, Hit::damage(100.0)).unwrap();
    net.world.despawn(leaves).unwrap();
    let straddles = net.world.apply(a, "poison", b).unwrap().id().unwrap();
    play_cues(&mut net, a, "early", 1);
    play_cues(&mut net, a, "filler", LIMIT);
    net.world.remove_effect(straddles).unwrap();
    play_cues(&mut net, a, "late", 1);

    net.assert_converges();
    for player in &net.players {
        assert!(player.client.is_connected());
        assert_eq!(["early", "late"].map(|cue| cues(&player.events, cue)), [0, 1]);
        player.assert_events_add_up();
    }
}

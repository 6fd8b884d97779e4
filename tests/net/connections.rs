//! Joining, leaving, reloading and loading.

use std::{iter, time::Duration};

use attr_core::{
    content::NameKind,
    net::{Client, ClientId, ClientNotice, Closed, NetError, Server, ServerNotice, Settings, protocol_hash},
    prelude::*,
};

use crate::{
    game::{Mage, Shot, Stat, TOML, ability, content, duel, duel_with, rules, world},
    harness::{Link, TICK, cues},
};

/// Why the server turns `client` away, having checked that both ends say the same.
fn refusal_of<K: AttributeType, C: EffectContext>(mut client: Client<K, C>, edit: fn(&mut [u8])) -> Closed {
    let (mut world, ..) = world();
    let (mut server, mut hello) = (Server::new(&mut world, Settings::default()), Vec::new());
    server.connect(ClientId(9));
    client.send(|message| hello = message.to_vec());
    edit(&mut hello);
    let Err(NetError::Closed(reason)) = server.receive(&mut world, ClientId(9), &hello) else {
        panic!("it joined")
    };
    server.send(&mut world, |_, message| assert_eq!(client.receive(message), Err(NetError::Closed(reason))));
    assert_eq!(
        (server.next_notice(), server.clients().count()),
        (Some(ServerNotice::Left(ClientId(9), reason)), 0)
    );
    assert_eq!(
        (client.next_notice(), client.world().actors().count()),
        (Some(ClientNotice::Closed(reason)), 0)
    );
    reason
}

#[test]
fn a_different_build_is_refused_with_the_reason() {
    #[derive(AttributeData)]
    #[attribute(types = Stat, name = "Mage")]
    struct Secretive {
        #[attribute(min = 1)]
        max_health: f32,
        #[attribute(min = 0, max = max_health, pool)]
        health: f32,
        #[attribute(min = 0, max = 100, pool, replicate = "owner")]
        mana: f32,
        #[attribute(min = 0)]
        speed: f32,
    }
    let settings = Settings::default;
    let schema = Rules::<Stat, Shot>::builder().actor::<Secretive>().build(content(TOML)).unwrap();
    assert_eq!(refusal_of(Client::new(schema, settings()), |_| {}), Closed::Schema);
    assert_eq!(
        refusal_of(Client::new(Rules::new::<Mage>(content(TOML)).unwrap(), settings()), |_| {}),
        Closed::Context
    );
    assert_eq!(
        refusal_of(Client::new(rules(&TOML.replace("20", "21")), settings()), |_| {}),
        Closed::Content
    );
    let newer = refusal_of(Client::new(rules(TOML), settings()), |hello| hello[1] = 7);
    assert_eq!(newer.to_string(), "the server speaks version 2 of the protocol, and the client 7");
}

/// If this fails, old and new builds can no longer play together: raise the protocol's version.
#[test]
fn the_protocol_is_pinned() {
    assert_eq!(protocol_hash(&rules(TOML)), 18_305_941_044_298_504_749);
    assert_eq!(protocol_hash(&rules(&format!("# A comment\n{TOML}"))), protocol_hash(&rules(TOML)));

    let (mut net, a, b) = duel(Link::PERFECT);
    for name in ["sprint", "jab", "bolt", "meteor", "gamble", "snipe"] {
        let key = ability(&net.world, a, name);
        net.client(0).press(key, Cause::at(b).point([1.0, 2.0])).unwrap();
    }
    net.world.apply(a, "poison", b).unwrap();
    net.run(4.0);
    let bytes = net.players.iter().flat_map(|player| player.heard.concat());
    assert_eq!(
        bytes.fold(0_u64, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())),
        3_721_889_154_743_167_990
    );
}

#[test]
fn a_late_joiner_gets_the_fight_as_it_stands_and_no_old_cues() {
    let (mut net, a, b) = duel(Link::PERFECT);
    for name in ["sprint", "bolt", "meteor"] {
        net.world.cast(ability(&net.world, a, name), Cause::at(b)).unwrap();
    }
    net.world.apply(b, "poison", a).unwrap();
    net.run(0.2);
    net.join(None, Link::slow(200));
    net.run(0.4);
    net.assert_converges();
    assert_eq!(
        (&net.players[2].notices[..], cues(&net.players[2].events, "whoosh")),
        (&[ClientNotice::Joined][..], 0)
    );
    assert_eq!(net.seen(2).launches().count(), 3);
}

#[test]
fn a_client_that_leaves_lets_go_of_its_keys_and_comes_back_to_its_actor() {
    let (mut net, a, b) = duel(Link::slow(100));
    let [jab, snipe] = ["jab", "snipe"].map(|name| ability(&net.world, a, name));
    [jab, snipe].into_iter().for_each(|key| net.client(0).press(key, Cause::at(b)).unwrap());
    net.run(0.3);
    net.client(0).disconnect();
    net.run(2.0);
    let events: Vec<_> = iter::from_fn(|| net.server.next_notice()).collect();
    assert_eq!(events[2..], [ServerNotice::Left(ClientId(0), Closed::Disconnected)]);
    assert_eq!((cues(&net.events, "jab"), net.world.get(b, Stat::Health)), (1, Ok(100.0)));
    assert_eq!(net.world.ability(snipe).unwrap().stage(), None);

    net.connect(0, Client::new(rules(TOML), Settings::default()), Link::AWFUL);
    net.run(3.0);
    assert_eq!(net.players[0].notices, [ClientNotice::Joined, ClientNotice::Gained(a)]);
    net.client(0).cast(jab, ()).unwrap();
    net.assert_converges();
    assert_eq!(cues(&net.events, "jab"), 2);
}

#[test]
fn a_hosts_reload_reaches_its_clients_or_is_refused() {
    let (mut net, a, b) = duel(Link::slow(100));
    let mut settings = Settings::default();
    settings.follows_reloads = false;
    net.connect(2, Client::new(rules(TOML), settings), Link::slow(100));
    net.world.apply(a, "haste", b).unwrap();
    net.run(0.5);
    let edited = TOML
        .replace("amount = 0.5", "amount = 1")
        .replace("[effects]", "[effects]\nfirst = { duration = 1 }");
    net.world.reload(content(&edited)).unwrap();
    net.run(0.5);
    for place in 0..2 {
        assert!(net.players[place].notices.contains(&ClientNotice::Reloaded));
        assert_eq!(net.seen(place).rules().content(), &content(&edited));
        assert_eq!(net.seen(place).get(a, Stat::Speed), Ok(20.0));
        let lines: Vec<_> = net.players[place].events.iter().map(ToString::to_string).collect();
        assert_eq!(
            lines,
            [
                "actor 0 gets haste from actor 1",
                "actor 0's Speed goes from 10 to 15",
                "actor 0's Speed goes from 15 to 20"
            ]
        );
    }
    assert_eq!(net.client(2).closed(), Some(Closed::Reload));
    assert_eq!(
        iter::from_fn(|| net.server.next_notice()).last(),
        Some(ServerNotice::Left(ClientId(2), Closed::Reload))
    );
}

#[test]
fn clients_follow_a_rename_even_if_its_alias_is_gone_before_they_hear() {
    for keeps_alias in [true, false] {
        let (mut net, a, b) = duel(Link::slow(100));
        let haste = net.world.apply(a, "haste", b).unwrap().id().unwrap();
        net.run(0.5);
        let mut renamed = content(TOML);
        renamed.rename(NameKind::Effect, "haste", "rush").unwrap();
        let mut aliased = renamed.clone();
        aliased.effects.get_mut("rush").unwrap().alias.push("haste".into());
        net.world.reload(aliased).unwrap();
        if !keeps_alias {
            net.world.reload(renamed).unwrap();
        }
        net.run(0.5);
        assert_eq!(net.seen(0).effect(haste).unwrap().name(), "rush");
        assert_eq!(net.seen(0).get(a, Stat::Speed), Ok(15.0));
        assert!(!keeps_alias || net.players[0].events.len() == 2);
    }
}

#[test]
fn clients_follow_a_world_that_is_swapped_for_an_earlier_one() {
    let (mut net, a, b) = duel(Link::slow(100));
    let (earlier, sprint) = (net.world.clone(), ability(&net.world, a, "sprint"));
    net.world.despawn(b).unwrap();
    net.client(0).cast(sprint, ()).unwrap();
    net.run(2.5);
    net.world = earlier;
    net.run(1.0);
    assert!(net.seen(0).contains(b));
    assert!(net.client(0).lead() < Duration::from_millis(200));
    net.client(0).cast(sprint, ()).unwrap();
    net.assert_converges();
    assert_eq!((cues(&net.events, "whoosh"), cues(&net.players[0].events, "whoosh")), (2, 2));
}

#[test]
fn a_silent_client_is_dropped_and_harms_no_other() {
    let (mut net, ..) = duel(Link::PERFECT);
    net.players[0].up.loss_percent = 100;
    net.run(9.5);
    assert_eq!(net.server.clients().count(), 2);
    net.run(1.0);
    assert_eq!(net.server.clients().collect::<Vec<_>>(), [ClientId(1)]);
    assert_eq!((net.client(0).closed(), net.client(1).closed()), (Some(Closed::Stalled), None));
}

#[test]
fn a_client_that_acknowledges_nothing_is_sent_no_more_than_the_backlog() {
    let mut settings = Settings::default();
    settings.max_backlog = 10_000;
    let (mut net, a, _) = duel_with(Link::PERFECT, settings, 1);
    (net.step, net.players[0].up.loss_percent) = (Duration::ZERO, 100);
    net.players[0].heard.clear();
    for _ in 0..1000 {
        net.world.cue(a, &"long".repeat(50), ()).unwrap();
        net.tick();
    }
    assert!(net.players[0].heard.concat().len() <= 10_000);
    assert_eq!((net.client(0).closed(), net.client(1).closed()), (Some(Closed::Stalled), None));
}

#[test]
fn a_connection_that_never_says_hello_is_dropped() {
    let (mut world, ..) = world();
    let mut server = Server::new(&mut world, Settings::default());
    server.connect(ClientId(1));
    for _ in 0..501 {
        server.advance(&mut world, TICK);
        server.send(&mut world, |_, _| {});
    }
    assert_eq!(server.next_notice(), Some(ServerNotice::Left(ClientId(1), Closed::Stalled)));
}

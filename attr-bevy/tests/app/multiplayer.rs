use attr_bevy::prelude::*;
use attr_core::net::{ClientId, ClientNotice, Closed};
use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::RunSystemOnce};
use bevy_time::{Time, Virtual};

use crate::{
    game::{HERO, Stat},
    harness::*,
    network::*,
};

/// Two clients that have joined, and the server's entities of their heroes.
fn duel() -> (Network, [Entity; 2]) {
    let mut network = Network::new(2);
    let heroes = [0, 1].map(|client| network.hero_of(client));
    network.frames(3 * ROUND_TRIP);
    (network, heroes)
}

#[test]
fn the_clock_runs_once_on_the_server_and_a_little_ahead_on_clients() {
    let (mut network, _) = duel();
    let now = network.server.sim().time();
    assert_eq!(now, 3 * ROUND_TRIP * STEP);
    let lead = network.clients[0].sim().time() - now;
    assert!((3 * STEP..=10 * STEP).contains(&lead), "{lead:?}");
}

#[test]
fn what_an_observer_spawns_for_a_joiner_is_in_its_first_update() {
    let mut network = Network::new(1);
    network.server.add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
        commands.spawn((NewActor(HERO, Team(0)), OwnedBy(joined.client)));
    });
    let notices = network.clients[0].watch::<ClientEvent<Stat>>();
    network.clients[0].add_observer(|_: On<ClientEvent<Stat>>, own: Query<&Life, With<Controlled>>| {
        assert_eq!(own.single().unwrap(), &Life(100.0));
    });
    network.frames(ROUND_TRIP);
    assert_eq!(notices.take()[0], ClientEvent(ClientNotice::Joined));
}

#[test]
fn a_cast_is_predicted_and_each_end_sees_it_once() {
    let (mut network, [hero, _]) = duel();
    let (own, other) = (network.on(0, hero).unwrap(), network.on(1, hero).unwrap());
    assert_eq!(network.clients[0].all::<Controlled>(), [own]);
    let mut seen = vec![network.server.watch::<EffectEvent>()];
    seen.extend(network.clients.iter_mut().map(Play::watch));

    network.clients[0].order(own, |own| _ = own.cast("sprint", ()));
    network.frames(1);
    assert_eq!((network.clients[0].get(own), network.server.get(hero)), (Some(Pace(15.0)), Some(Pace(10.0))));
    network.frames(ROUND_TRIP);
    assert_eq!(
        (network.server.get(hero), network.clients[1].get(other)),
        (Some(Pace(15.0)), Some(Pace(15.0)))
    );
    for (seen, entity) in seen.iter().zip([hero, own, other]) {
        assert!(
            matches!(&seen.take()[..], [haste] if (haste.entity, haste.moment) == (entity, EffectMoment::Applied))
        );
    }
}

#[test]
fn a_listen_servers_player_and_a_client_hit_each_other() {
    let (mut network, [guest, _]) = duel();
    let host = network.server.spawn(9);
    network.server.order(host, |host| _ = host.insert(Controlled).grant("zap"));
    network.frames(ROUND_TRIP);
    let [own, enemy] = [guest, host].map(|entity| network.on(0, entity).unwrap());
    let (hits, deaths) = (network.clients[0].watch::<HitTaken<Stat>>(), network.clients[0].watch::<Died>());

    network.server.order(host, |host| _ = host.hit(Hit::<Stat>::damage(50.0), None).cast("zap", guest));
    network.clients[0].order(own, |own| _ = own.cast("zap", enemy));
    network.frames(ROUND_TRIP);
    let mut hits: Vec<_> = hits.take().iter().map(|hit| (hit.instigator, hit.entity)).collect();
    hits.retain(|hit| hit.0.is_some());
    assert_eq!(hits, [(Some(enemy), own), (Some(own), enemy)]);
    assert!(matches!(deaths.take()[..], [died] if (died.entity, died.killer) == (enemy, Some(own))));
    assert_eq!(
        (network.clients[0].get(own), network.server.has::<Controlled>(host)),
        (Some(Life(40.0)), true)
    );

    network.server.world_mut().despawn(host);
    network.frames(ROUND_TRIP);
    assert!(!network.clients[0].exists(enemy));
}

#[test]
fn a_predicted_projectile_keeps_one_entity_until_the_server_ends_it() {
    let (mut network, [hero, target]) = duel();
    let own = network.on(0, hero).unwrap();
    network.clients[0].order(own, |own| _ = own.cast("bolt", [1.0, 0.0]));
    network.frames(1);
    let predicted = network.clients[0].all::<Launch>();
    assert_eq!((predicted.len(), network.server.all::<Launch>().len()), (1, 0));
    for _ in 0..ROUND_TRIP {
        network.frames(1);
        assert_eq!(network.clients[0].all::<Launch>(), predicted);
    }
    assert_eq!(network.clients[1].all::<Launch>().len(), 1);

    let (bolt, hits) = (network.server.all::<Launch>()[0], network.clients[0].watch::<LaunchHit>());
    network.server.order(bolt, |bolt| _ = bolt.report_hit(target, [1.0, 0.0]));
    network.frames(ROUND_TRIP);
    let target = network.on(0, target);
    assert!(matches!(hits.take()[..], [hit] if (hit.entity, hit.target) == (predicted[0], target)));
    assert!(network.clients.iter_mut().all(|client| client.all::<Launch>().is_empty()));
}

#[test]
fn a_check_reads_components_and_its_refusal_undoes_the_prediction() {
    let plugin = AttrServerPlugin::with_check(|request, context| {
        let is_named = context.get::<Name>(request.ability().actor()).is_some();
        if is_named { Ok(()) } else { Err(Refusal::Vetoed) }
    });
    let mut network = Network::with(plugin, 2);
    let heroes = [0, 1].map(|client| network.hero_of(client));
    network.server.world_mut().entity_mut(heroes[1]).insert(Name::new("Ada"));
    network.frames(3 * ROUND_TRIP);
    let own = [0, 1].map(|client| network.on(client, heroes[client]).unwrap());
    let refusals = network.clients[0].watch::<CastRefused<Stat>>();
    (0..2).for_each(|client| network.clients[client].order(own[client], |own| _ = own.cast("sprint", ())));
    network.frames(ROUND_TRIP);
    assert_eq!(
        [0, 1].map(|client| network.clients[client].get(own[client])),
        [Some(Pace(10.0)), Some(Pace(15.0))]
    );
    assert!(matches!(&refusals.take()[..], [it] if (it.entity, &it.reason) == (own[0], &Refusal::Vetoed)));
}

#[test]
fn components_decide_who_sees_and_who_owns() {
    let (mut network, [first, second]) = duel();
    let spy = network.server.world_mut().spawn((NewActor(HERO, Team(5)), VisibleTo(vec![ClientId(1)]))).id();
    network.server.world_mut().entity_mut(first).insert(VisibleTo(Vec::new()));
    network.server.world_mut().entity_mut(second).remove::<OwnedBy>();
    network.add_client();
    let spawned = network.clients[2].watch::<ActorMessage<Stat>>();
    network.frames(ROUND_TRIP);
    let sees = |network: &mut Network, entity| [0, 1, 2].map(|client| network.on(client, entity).is_some());
    assert_eq!(
        (sees(&mut network, spy), sees(&mut network, first)),
        ([false, true, false], [true, false, false])
    );
    assert_eq!((spawned.take().len(), network.clients[1].all::<Controlled>()), (1, vec![]));

    [spy, first]
        .into_iter()
        .for_each(|entity| _ = network.server.world_mut().entity_mut(entity).remove::<VisibleTo>());
    network.frames(ROUND_TRIP);
    assert_eq!((sees(&mut network, spy), sees(&mut network, first)), ([true; 3], [true; 3]));
}

#[test]
fn an_entity_that_arrives_before_its_actor_waits_for_it() {
    let mut network = Network::new(1);
    let hero = network.hero_of(0);
    let actor: Actor = network.server.get(hero).unwrap();
    let early = network.clients[0].world_mut().spawn(actor).id();
    network.frames(ROUND_TRIP);
    assert_eq!(
        (network.clients[0].all::<Actor>(), network.clients[0].all::<Controlled>()),
        (vec![early], vec![early])
    );
}

#[test]
fn a_client_decides_nothing() {
    let (mut network, [hero, enemy]) = duel();
    let [own, other] = [hero, enemy].map(|entity| network.on(0, entity).unwrap());
    let client = &mut network.clients[0];
    let refusals = client.watch::<CastRefused<Stat>>();
    client.order(own, |own| _ = own.apply_effect("haste", None).hit(Hit::<Stat>::damage(9.0), None));
    client.order(other, |other| other.cast("sprint", ()).despawn());
    assert!(!client.world_mut().run_system_once(has_authority::<Stat, ()>).unwrap());
    network.server.order(enemy, |enemy| _ = enemy.apply_effect("poison", None));
    network.frames(ROUND_TRIP);

    let client = &mut network.clients[0];
    assert_eq!((client.get(own), client.get(own)), (Some(Life(100.0)), Some(Pace(10.0))));
    assert_eq!((client.all::<Actor>(), client.sim().actors().count()), (vec![own], 2));
    assert!(matches!(&refusals.take()[..], [refused] if refused.reason == Refusal::NotOwner));
}

#[test]
fn requests_run_while_the_clock_is_paused_either_way() {
    let pauses: [fn(&mut App); 2] = [
        |app| app.world_mut().resource_mut::<Time<Virtual>>().pause(),
        |app| _ = app.configure_sets(FixedPostUpdate, AttrSystems::Advance.run_if(|| false)),
    ];
    for pause in pauses {
        let (mut network, [hero, _]) = duel();
        pause(&mut network.server);
        network.clients.iter_mut().for_each(pause);
        let (own, now) = (network.on(0, hero).unwrap(), network.server.sim().time());
        network.frames(ROUND_TRIP);
        network.clients[0].order(own, |own| _ = own.cast("sprint", ()));
        network.frames(100);
        assert_eq!(
            (network.server.get(hero), network.clients[0].get(own)),
            (Some(Pace(15.0)), Some(Pace(15.0)))
        );
        assert_eq!((network.server.sim().time(), network.clients[1].sim().time()), (now, now));
    }
}

#[test]
fn a_bad_message_ends_only_its_own_connection() {
    let (mut network, _) = duel();
    let left = network.server.watch::<ClientLeft>();
    network.host().insert_received(ClientId(0), [0xff; 9]);
    network.frames(ROUND_TRIP);
    assert!(matches!(left.take()[..], [left] if left.client == ClientId(0)));
    let closed = [0, 1].map(|client| network.clients[client].sim().client().unwrap().closed());
    assert_eq!(closed, [Some(Closed::Disconnected), None]);

    network.clients[1].sim().client_mut().unwrap().insert_received([0xff; 9]);
    network.frames(ROUND_TRIP);
    assert!(matches!(left.take()[..], [left] if left.client == ClientId(1)));
}

#[test]
fn a_client_that_leaves_can_play_alone() {
    let (mut network, _) = duel();
    let client = &mut network.clients[0];
    client.sim().leave();
    let hero = client.spawn(0);
    client.frames(3, STEP);
    assert_eq!((client.all::<Actor>(), client.sim().time()), (vec![hero], 3 * STEP));
}

#[cfg(feature = "udp")]
#[test]
fn a_client_joins_and_casts_over_udp() {
    use attr_core::net::{
        Client,
        udp::{Guest, HostConfig},
    };

    let [mut server, mut client] = [(); 2].map(|()| peer(AttrServerPlugin::default()));
    let mut host = AttrServer::listen(&mut server.sim(), HostConfig::default()).unwrap();
    let guest =
        Guest::join(Client::new(rules(), Default::default()), host.udp_mut().unwrap().address(), ClientId(4));
    client.sim().join(guest.unwrap());
    server.insert_resource(host);
    let (hero, orc) = (server.spawn(0), server.spawn(1));
    server.order(hero, |hero| _ = hero.insert(OwnedBy(ClientId(4))).grant("zap"));
    client.add_systems(
        Update,
        |own: Single<Entity, Added<Controlled>>,
         orc: Single<Entity, (With<Actor>, Without<Controlled>)>,
         mut commands: Commands| {
            commands.entity(*own).cast("zap", *orc);
        },
    );
    let hits = client.watch::<HitTaken<Stat>>();
    let hit = (0..400).find_map(|_| {
        server.update();
        client.update();
        std::thread::sleep(std::time::Duration::from_millis(1));
        hits.take().pop()
    });
    assert_eq!((server.get(orc), client.get(hit.unwrap().entity)), (Some(Life(40.0)), Some(Life(40.0))));
}

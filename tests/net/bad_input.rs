//! Messages that are cut short, damaged, repeated or out of order.

use attr_core::{
    net::{Client, ClientId, Closed, NetError, Server, Settings},
    prelude::*,
};

use crate::{
    game::{MAGE, Shot, Stat, TOML, ability, duel, rules, world},
    harness::{Link, Net, TICK, describe, seeds},
    random_fight::{self, Call, Random},
};

/// A server and a client that are joined by hand.
struct Pair {
    world: World<Stat, Shot>,
    server: Server<Stat, Shot>,
    client: Client<Stat, Shot>,
    mage: ActorId,
}

const ID: ClientId = ClientId(4);

impl Pair {
    fn new() -> Self {
        let (mut world, mage, _) = world();
        let mut server = Server::new(&mut world, Settings::default());
        server.connect(ID);
        server.set_owner(mage, ID);
        let mut pair = Self { world, server, client: Client::new(rules(TOML), Settings::default()), mage };
        pair.client.send(|hello| pair.server.receive(&mut pair.world, ID, hello).unwrap());
        let welcome = pair.update();
        pair.client.receive(&welcome).unwrap();
        pair
    }

    fn update(&mut self) -> Vec<u8> {
        let mut update = Vec::new();
        self.server.advance(&mut self.world, TICK);
        self.server.send(&mut self.world, |_, message| update = message.to_vec());
        update
    }

    fn request(&mut self, name: &str) -> Vec<u8> {
        let aim = Cause::at(self.mage)
            .point([1.0, 2.0])
            .given("x", 0.1)
            .context(Shot { headshot: true, distance: 2.0 });
        let mut request = Vec::new();
        self.client.cast(ability(&self.world, self.mage, name), aim).unwrap();
        self.client.send(|message| request = message.to_vec());
        request
    }

    fn receive(&mut self, message: &[u8]) -> Result<(), NetError> {
        self.server.receive(&mut self.world, ID, message)
    }
}

fn damaged(message: &[u8], random: &mut Random) -> Vec<u8> {
    let mut message = message.to_vec();
    for _ in 0..=random.below(2) {
        let place = random.below(message.len() as u64) as usize;
        match random.below(5) {
            0 => message[place] ^= 1 << random.below(8),
            1 => message[place] = random.below(4) as u8,
            2 => message[place] = random.below(256) as u8,
            3 => drop(message.splice(place..=place, [0xFF; 9].into_iter().chain([1]))),
            _ => message.insert(place, random.below(256) as u8),
        }
    }
    message
}

#[test]
fn the_server_refuses_a_bad_message_and_still_takes_the_good_one() {
    let mut pair = Pair::new();
    let [first, second] = ["sprint", "bolt"].map(|name| pair.request(name));
    (0..first.len()).for_each(|length| assert!(pair.receive(&first[..length]).is_err(), "{length}"));
    assert_eq!(pair.receive(&[&first[..], &[0]].concat()), Err(NetError::Malformed("length")));
    assert!(matches!(pair.receive(&[2; 16_384]), Err(NetError::OutOfOrder { .. } | NetError::Malformed(_))));
    assert_eq!(pair.receive(&[2; 16_385]), Err(NetError::Oversized(16_384)));
    assert!(matches!(pair.receive(&second), Err(NetError::OutOfOrder { expected: 0, found: 1, .. })));
    assert_eq!(
        pair.server.receive(&mut pair.world, ClientId(5), &first),
        Err(NetError::UnknownClient(ClientId(5)))
    );
    pair.update();
    assert_eq!(pair.world.get(pair.mage, Stat::Mana), Ok(100.0));

    pair.receive(&first).unwrap();
    assert!(matches!(pair.receive(&first), Err(NetError::OutOfOrder { expected: 1, found: 0, .. })));
    pair.receive(&second).unwrap();
    pair.update();
    assert_eq!((pair.world.get(pair.mage, Stat::Mana), pair.world.launches().count()), (Ok(80.0), 1));
}

#[test]
fn the_client_refuses_a_bad_message_and_still_takes_the_good_one() {
    let mut pair = Pair::new();
    let request = pair.request("bolt");
    pair.receive(&request).unwrap();
    pair.world.apply(pair.mage, "poison", ()).unwrap();
    pair.world.spawn(&MAGE, Team(3)).unwrap();
    let [first, second] = [(); 2].map(|()| pair.update());
    let client = &mut pair.client;
    _ = client.drain_events();
    let before = describe(client.world(), |_| true);
    (0..first.len()).for_each(|length| assert!(client.receive(&first[..length]).is_err(), "{length}"));
    assert!(matches!(client.receive(&second), Err(NetError::OutOfOrder { .. })));
    assert_eq!(client.receive(&vec![3; (16 << 20) + 1]), Err(NetError::Oversized(16 << 20)));
    assert_eq!(
        (describe(client.world(), |_| true), client.next_event(), client.unconfirmed()),
        (before, None, 1)
    );

    client.receive(&first).unwrap();
    assert!(matches!(client.receive(&first), Err(NetError::OutOfOrder { .. })));
    client.receive(&second).unwrap();
    assert_eq!((client.world().actors().count(), client.unconfirmed()), (3, 0));
}

#[test]
fn damaged_requests_never_panic_or_harm_another_client() {
    let (request, mut random) = (Pair::new().request("bolt"), Random::new(1));
    let (mut net, ..) = duel(Link::PERFECT);
    let (mut hello, mut taken) = (Vec::new(), 0);
    Client::new(rules(TOML), Settings::default()).send(|message| hello = message.to_vec());
    let mage = net.world.actors().next().unwrap().id();
    net.connect(
        ID.0,
        Client::new(rules(TOML), Settings::default()),
        Link { loss_percent: 100, ..Link::PERFECT },
    );
    net.server.set_owner(mage, ID);
    for _ in 0..400 {
        net.server.connect(ID);
        _ = net.server.receive(&mut net.world, ID, &damaged(&hello, &mut random));
        net.server.connect(ID);
        net.server.receive(&mut net.world, ID, &hello).unwrap();
        net.tick();
        taken += usize::from(net.server.receive(&mut net.world, ID, &damaged(&request, &mut random)).is_ok());
        net.tick();
    }
    assert!((20..380).contains(&taken), "{taken}");
    net.server.connect(ID);
    net.players.pop();
    net.assert_converges();
}

#[test]
fn damaged_updates_never_panic_and_refused_ones_change_nothing() {
    let mut net = Net::new(random_fight::arena(5), Settings::default(), 5);
    let hero = net.world.actors().next().unwrap().id();
    for call in random_fight::script(5, 300).into_iter().filter(|call| matches!(call, Call::Act(_))) {
        _ = call.play(&mut net.world);
    }
    net.join(
        net.world.actors().max_by_key(|actor| actor.effects().len()).map(|actor| actor.id()).or(Some(hero)),
        Link::PERFECT,
    );
    net.tick();
    for call in random_fight::script(6, 60).into_iter().filter(|call| matches!(call, Call::Act(_))) {
        _ = call.play(&mut net.world);
    }
    net.tick();
    let (updates, rules, mut random, mut taken) =
        (&net.players[0].heard, net.world.rules(), Random::new(2), 0);
    let rounds = 200 * seeds().end as usize;
    for round in 0..rounds {
        let mut client = Client::new(rules.clone(), Settings::default());
        updates[..round % 2].iter().for_each(|update| client.receive(update).unwrap());
        let before = describe(client.world(), |_| true);
        if client.receive(&damaged(&updates[round % 2], &mut random)).is_err() {
            assert_eq!(describe(client.world(), |_| true), before);
            continue;
        }
        taken += 1;
        let world = client.world();
        let keys: Vec<_> = client
            .owned()
            .flat_map(|actor| world.actor(actor).unwrap().abilities())
            .map(|key| key.id())
            .collect();
        keys.into_iter().for_each(|key| _ = client.press(key, Cause::at(hero)));
        client.advance(30 * TICK);
        describe(client.world(), |_| true);
        client.drain_events().for_each(|event| drop(event.to_string()));
    }
    assert!(taken > rounds / 20, "{taken}");
}

#[test]
fn a_server_cannot_make_a_client_allocate_past_its_limit() {
    let (mut net, ..) = duel(Link::PERFECT);
    let mut settings = Settings::default();
    settings.max_actors = 1;
    let mut client = Client::new(rules(TOML), settings);
    assert_eq!(client.receive(&net.players.remove(0).heard[0]), Err(NetError::TooManyActors(1)));
}

#[test]
fn a_flood_of_requests_ends_the_connection() {
    let mut pair = Pair::new();
    let mut request = pair.request("gamble");
    let mut outcomes = (0..1000_u16).map(|number| {
        request[1..3].copy_from_slice(&number.to_le_bytes());
        pair.receive(&request)
    });
    assert_eq!(
        outcomes.by_ref().position(|outcome| outcome == Err(NetError::Closed(Closed::Flooded))),
        Some(256)
    );
    assert_eq!(outcomes.next(), Some(Err(NetError::UnknownClient(ID))));
}

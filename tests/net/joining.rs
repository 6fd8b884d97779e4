//! Who can join, how large a world may be, and what a newcomer hears.

use std::{collections::VecDeque, sync::Arc};

use attr_core::{
    net::{Client, ClientId, Server, Settings, protocol_hash},
    prelude::*,
};

use crate::{
    game::{MAGE, Mage, Stat, TOML, content, duel, world},
    harness::{Link, Net, TICK, cues},
};

const ID: ClientId = ClientId(1);

/// A server whose messages reach its client at a fixed number of bytes a tick.
struct SlowLink<C: EffectContext> {
    world: World<Stat, C>,
    server: Server<Stat, C>,
    client: Client<Stat, C>,
    /// Each message on its way, with how many of its bytes are still to go.
    queue: VecDeque<(Vec<u8>, usize)>,
}

impl<C: EffectContext> SlowLink<C> {
    fn new(mut world: World<Stat, C>) -> Self {
        let mut server = Server::new(&mut world, Settings::default());
        server.connect(ID);
        let client = Client::new(world.rules().clone(), Settings::default());
        Self { world, server, client, queue: VecDeque::new() }
    }

    fn run(&mut self, ticks: usize, bytes_a_tick: usize) {
        for _ in 0..ticks {
            self.client.send(|message| self.server.receive(&mut self.world, ID, message).unwrap());
            self.server.advance(&mut self.world, TICK);
            self.server.send(&mut self.world, |_, bytes| self.queue.push_back((bytes.to_vec(), bytes.len())));
            self.client.advance(TICK);
            let mut budget = bytes_a_tick;
            while let Some((message, left)) = self.queue.pop_front() {
                if left > budget {
                    self.queue.push_front((message, left - budget));
                    break;
                }
                budget -= left;
                self.client.receive(&message).unwrap();
            }
        }
    }
}

/// Spawns `megabytes` of actors with long names.
fn crowd<C: EffectContext>(world: &mut World<Stat, C>, megabytes: usize) {
    for _ in 0..megabytes * 10 {
        let mage = world.spawn(&MAGE, Team(2)).unwrap();
        world.set_name(mage, &"x".repeat(100_000)).unwrap();
    }
}

#[test]
fn a_large_world_is_joined_over_a_slow_link() {
    // 1 Mbit/s is 2,500 bytes a tick, so 2 MB take 16 s, which is longer than the timeout.
    for (megabytes, bytes_a_tick, ticks) in [(2, 2500, 900), (5, 250_000, 30), (16, 250_000, 80)] {
        let (mut world, ..) = world();
        crowd(&mut world, megabytes);
        let mut link = SlowLink::new(world);
        link.run(ticks, bytes_a_tick);
        assert_eq!(link.client.world().actors().count(), 2 + megabytes * 10);
        assert_eq!(link.server.clients().count(), 1);
    }
}

#[test]
fn a_large_update_or_several_reloads_drop_no_client() {
    let mut link = SlowLink::new(world().0);
    link.run(5, 250_000);
    crowd(&mut link.world, 5);
    for _ in 0..2 {
        link.run(1, 250_000);
        link.world.reload(content(TOML)).unwrap();
    }
    link.run(80, 250_000);
    assert!(link.queue.is_empty() && link.client.is_connected());
    assert_eq!(link.client.world().actors().count(), 52);
}

#[test]
fn a_client_hears_no_event_from_before_it_joined() {
    let (mut with_others, mut alone) = (duel(Link::PERFECT).0, Net::new(world().0, Settings::default(), 1));
    for net in [&mut with_others, &mut alone] {
        let [gone, stays] = [(); 2].map(|()| net.world.spawn(&MAGE, Team(2)).unwrap());
        [gone, stays].into_iter().for_each(|mage| net.world.cue(mage, "old", ()).unwrap());
        net.world.despawn(gone).unwrap();
        let client = Client::new(net.world.rules().clone(), Settings::default());
        net.connect(9, client, Link::PERFECT);
        let newcomer = net.players.len() - 1;
        net.players[newcomer]
            .client
            .send(|hello| net.server.receive(&mut net.world, ClientId(9), hello).unwrap());
        net.world.cue(stays, "welcome", ()).unwrap();
        net.run(0.1);
        assert_eq!(["old", "welcome"].map(|cue| cues(&net.players[newcomer].events, cue)), [0, 1]);
    }
    assert_eq!(cues(&with_others.players[0].events, "old"), 2);
}

/// `u32` and `i32` stand for `usize` and `isize` on a 32-bit machine.
#[test]
fn the_width_of_usize_does_not_change_the_protocol_hash() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
    #[attribute(value = f64)]
    enum Bag {
        Size,
        Items,
        Debt,
    }
    macro_rules! hash {
        ($unsigned:ty, $signed:ty) => {{
            #[derive(AttributeData)]
            #[attribute(types = Bag)]
            struct Porter {
                #[attribute(max = 100)]
                size: u8,
                #[attribute(max = size)]
                items: $unsigned,
                #[attribute(min = -size, max = size)]
                debt: $signed,
            }
            protocol_hash(&Rules::<Bag>::new::<Porter>(Content::default()).unwrap())
        }};
    }
    assert_eq!(hash!(usize, isize), hash!(u32, i32));
    assert_ne!(hash!(usize, isize), hash!(u8, i8));
}

/// The number of references to `token` shows how many causes are kept.
#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Counted {
    #[context(skip)]
    token: Arc<()>,
}

/// Plays `ticks` ticks of 100 cues with no `send`, and returns how many are still kept.
fn kept_cues(link: &mut SlowLink<Counted>, ticks: usize, advances: bool) -> usize {
    let (token, mage) = (Arc::new(()), link.world.spawn(&MAGE, Team(0)).unwrap());
    for _ in 0..ticks {
        // A cause at level 1 would equal the default, which the world does not store.
        for level in 2..102 {
            link.world
                .cue(mage, "ping", Cause::new().level(level).context(Counted { token: Arc::clone(&token) }))
                .unwrap();
        }
        link.world.drain_events().for_each(drop);
        if advances {
            link.server.advance(&mut link.world, std::time::Duration::ZERO);
        }
    }
    Arc::strong_count(&token) - 1
}

fn counted_link() -> SlowLink<Counted> {
    SlowLink::new(World::new(Rules::builder().actor::<Mage>().build(content(TOML)).unwrap(), 7))
}

#[test]
fn a_server_with_no_clients_keeps_no_events() {
    let mut link = counted_link();
    assert!(kept_cues(&mut link, 100, false) < 1000);
    link.run(2, usize::MAX);
    link.server.disconnect(ID);
    assert!(kept_cues(&mut link, 100, false) < 1000);
}

#[test]
fn a_server_that_does_not_send_keeps_a_bounded_number_of_events() {
    let mut link = counted_link();
    link.run(2, usize::MAX);
    assert_eq!(kept_cues(&mut link, 200, true), 20_000);
    // At most 257 ticks wait, and the world keeps up to twice as many causes for reuse.
    assert!(kept_cues(&mut link, 2000, true) < 52_000);
    link.run(2, usize::MAX);
    assert_eq!(link.client.world().actors().count(), 2);
}

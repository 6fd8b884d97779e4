//! A server and its clients on one virtual clock. Their messages go over renet's reliable channel,
//! whose packets are delayed, lost, repeated and reordered by a seeded generator.

use std::time::Duration;

use attr_core::{
    net::{Client, ClientId, ClientNotice, NetError, Request, Server, Settings},
    prelude::*,
};
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

pub use crate::describe::describe;
use crate::{mirror::Mirror, random_fight::Random};

pub const TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub round_trip_ms: u64,
    /// Each packet takes up to this much longer, so that some overtake others.
    pub jitter_ms: u64,
    pub loss_percent: u64,
    pub repeat_percent: u64,
}

impl Link {
    pub const PERFECT: Self = Self::slow(0);
    pub const AWFUL: Self = Self { round_trip_ms: 300, jitter_ms: 60, loss_percent: 20, repeat_percent: 10 };

    pub const fn slow(round_trip_ms: u64) -> Self {
        Self { round_trip_ms, jitter_ms: 0, loss_percent: 0, repeat_percent: 0 }
    }
}

/// One end of a connection, and the packets on their way to it.
struct End {
    renet: RenetClient,
    arriving: Vec<(Duration, Vec<u8>)>,
}

impl End {
    fn new() -> Self {
        let send_type = SendType::ReliableOrdered { resend_time: Duration::from_millis(80) };
        let channels = vec![ChannelConfig { channel_id: 0, max_memory_usage_bytes: 8 << 20, send_type }];
        let mut renet = RenetClient::new(ConnectionConfig {
            server_channels_config: channels.clone(),
            client_channels_config: channels,
            ..ConnectionConfig::default()
        });
        renet.set_connected();
        Self { renet, arriving: Vec::new() }
    }

    fn send_to(&mut self, other: &mut Self, link: Link, now: Duration, random: &mut Random) {
        for packet in self.renet.get_packets_to_send() {
            for _ in 0..1 + u64::from(random.below(100) < link.repeat_percent) {
                if random.below(100) >= link.loss_percent {
                    let delay = link.round_trip_ms / 2 + random.below(link.jitter_ms + 1);
                    other.arriving.push((now + Duration::from_millis(delay), packet.clone()));
                }
            }
        }
    }

    fn messages(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.renet.update(TICK);
        self.arriving.sort_by_key(|packet| packet.0);
        self.arriving
            .extract_if(.., |packet| packet.0 <= now)
            .for_each(|packet| self.renet.process_packet(&packet.1));
        std::iter::from_fn(|| self.renet.receive_message(0)).map(Vec::from).collect()
    }
}

pub struct Player<K: AttributeType, C: EffectContext> {
    pub id: ClientId,
    pub client: Client<K, C>,
    pub events: Vec<Event<K, C>>,
    pub notices: Vec<ClientNotice<K>>,
    /// Every message that the server has written for it.
    pub heard: Vec<Vec<u8>>,
    pub up: Link,
    pub down: Link,
    near: End,
    far: End,
}

impl<K: AttributeType, C: EffectContext> Player<K, C> {
    /// Checks that every start in `events` has exactly one end, or is still going on in the world.
    pub fn assert_events_add_up(&self) {
        let (world, mut mirror) = (self.client.world(), Mirror::default());
        for event in &self.events {
            assert!(mirror.follow(event, world.rules().content()), "a second start or end: {event:?}");
        }
        assert_eq!(mirror, Mirror::of(world));
    }
}

pub type Check<K, C> = Box<dyn FnMut(&World<K, C>, &mut Request<K, C>) -> Result<(), Refusal<K>>>;

pub struct Net<K: AttributeType, C: EffectContext = ()> {
    pub world: World<K, C>,
    pub server: Server<K, C>,
    pub events: Vec<Event<K, C>>,
    pub players: Vec<Player<K, C>>,
    pub check: Check<K, C>,
    /// What the server's clock moves by in a tick.
    pub step: Duration,
    now: Duration,
    random: Random,
}

impl<K: AttributeType, C: EffectContext> Net<K, C> {
    pub fn new(mut world: World<K, C>, settings: Settings, seed: u64) -> Self {
        let (server, check) = (Server::new(&mut world, settings), Box::new(|_: &_, _: &mut _| Ok(())));
        let (events, players, random) = (Vec::new(), Vec::new(), Random::new(seed));
        Self { world, server, events, players, check, step: TICK, now: Duration::ZERO, random }
    }

    /// Starts to connect a client as `id`, in place of any that has it.
    pub fn connect(&mut self, id: u64, client: Client<K, C>, link: Link) {
        let (id, events, notices, heard) = (ClientId(id), Vec::new(), Vec::new(), Vec::new());
        self.server.connect(id);
        let player = Player {
            id,
            client,
            events,
            notices,
            heard,
            up: link,
            down: link,
            near: End::new(),
            far: End::new(),
        };
        match self.players.iter_mut().find(|player| player.id == id) {
            Some(old) => *old = player,
            None => self.players.push(player),
        }
    }

    /// Connects the next client with the server's rules, and gives it `actor`.
    pub fn join(&mut self, actor: impl Into<Option<ActorId>>, link: Link) {
        let id = self.players.len() as u64;
        self.connect(id, Client::new(self.world.rules().clone(), Settings::default()), link);
        actor.into().into_iter().for_each(|actor| self.server.set_owner(actor, ClientId(id)));
    }

    pub fn client(&mut self, place: usize) -> &mut Client<K, C> {
        &mut self.players[place].client
    }

    pub fn seen(&self, place: usize) -> &World<K, C> {
        self.players[place].client.world()
    }

    /// What a client does between two ticks is sent at the start of the second.
    pub fn tick(&mut self) {
        let is_fine = |outcome| {
            assert!(
                matches!(outcome, Ok(()) | Err(NetError::Closed(_) | NetError::UnknownClient(_))),
                "{outcome:?}"
            );
        };
        for player in &mut self.players {
            player.client.send(|message| player.near.renet.send_message(0, message.to_vec()));
            player.near.send_to(&mut player.far, player.up, self.now, &mut self.random);
            for message in player.far.messages(self.now) {
                is_fine(self.server.receive(&mut self.world, player.id, &message));
            }
        }
        self.now += TICK;
        assert_eq!(self.server.advance_with(&mut self.world, self.step, &mut self.check), Duration::ZERO);
        self.events.extend(self.world.drain_events());
        self.server.send(&mut self.world, |id, message| {
            let player = self.players.iter_mut().find(|player| player.id == id).unwrap();
            player.far.renet.send_message(0, message.to_vec());
            player.heard.push(message.to_vec());
        });
        for player in &mut self.players {
            player.far.send_to(&mut player.near, player.down, self.now, &mut self.random);
            player.client.advance(TICK);
            player.near.messages(self.now).iter().for_each(|message| is_fine(player.client.receive(message)));
            player.events.extend(player.client.drain_events());
            player.notices.extend(std::iter::from_fn(|| player.client.next_notice()));
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / TICK.as_secs_f64()).round() as u32).for_each(|_| self.tick());
    }

    /// Runs until the clocks are in step, and forgets what has happened so far.
    pub fn warm_up(&mut self) {
        self.run(4.0);
        self.events.clear();
        for player in &mut self.players {
            assert!(player.client.is_connected());
            player.events.clear();
            player.notices.clear();
        }
    }

    /// Stops the server's clock until every message has arrived, and compares the worlds.
    pub fn assert_converges(&mut self) {
        let step = std::mem::take(&mut self.step);
        self.run(4.0);
        self.step = step;
        for Player { id, client, .. } in &self.players {
            assert_eq!(client.unconfirmed(), 0);
            let owns = |actor| self.server.owner(actor) == Some(*id);
            let [seen, real] = [client.world(), &self.world].map(|world| describe(world, owns));
            let first = seen.lines().zip(real.lines()).find(|(seen, real)| seen != real);
            assert!(seen == real, "{id} differs: {first:#?}\n{seen}\n{real}");
        }
    }
}

pub fn cues<K: AttributeType, C>(events: &[Event<K, C>], name: &str) -> usize {
    events.iter().filter(|event| matches!(&event.kind, EventKind::Cue(cue) if cue == name)).count()
}

pub fn refusals<K: Clone>(notices: &[ClientNotice<K>]) -> Vec<Refusal<K>> {
    let reason = |notice: &ClientNotice<K>| {
        if let ClientNotice::Refused { reason, .. } = notice { Some(reason.clone()) } else { None }
    };
    notices.iter().filter_map(reason).collect()
}

pub fn corrections<K>(notices: &[ClientNotice<K>]) -> usize {
    notices.iter().filter(|notice| matches!(notice, ClientNotice::Corrected(_))).count()
}

/// Set `ATTR_SEEDS` to search further.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ATTR_SEEDS").map_or(4, |count| count.parse().unwrap())
}

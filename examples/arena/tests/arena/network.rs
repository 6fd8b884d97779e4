//! A host and its guests, over loopback sockets and in lockstep.

use std::{
    io::{BufRead, BufReader},
    net::UdpSocket,
    process::{Command, Stdio},
};

use arena::{
    Stat,
    loadout::Loadout,
    options::Options,
    scene::{Side, Steering},
    session::{Guest, Host, Session},
};
use attr_core::prelude::*;
use eframe::egui::Key;
use emath::{Vec2, pos2};

use crate::{
    ring::{content, copy_of_content},
    window::Window,
};

const FAN: &str = "[abilities.fan]
delivery.projectiles = { count = 3, pattern.cone = 60, speed = 20, range = 10 }
on_hit.apply = 'slow'";

struct Party {
    host: Host,
    guests: Vec<Guest>,
    /// What the first guest has been told.
    events: Vec<Event<Stat>>,
}

impl Party {
    fn new(arguments: &str, guests: usize) -> Self {
        let options = Options::parse(format!("--host 127.0.0.1:0 {arguments}").split(' ')).unwrap().unwrap();
        let host = Host::new(content(""), &options).unwrap();
        let mut party = Self { host, guests: Vec::new(), events: Vec::new() };
        for _ in 0..guests {
            let mut guest = Guest::join(content(""), party.host.address().unwrap()).unwrap();
            guest.equip(&Loadout::starter(&content("")));
            party.guests.push(guest);
            party.run(60);
        }
        party
    }

    /// One guest in a duel with the host's player, who stands 4 to its right.
    fn duel() -> (Self, ActorId, ActorId) {
        let mut party = Self::new("--pvp --bots 0", 1);
        let (guest, host) = (party.guests[0].player().unwrap(), party.host.player().unwrap());
        let fight = party.host.fight_mut().unwrap();
        for (actor, x) in [(guest, 0.0), (host, 4.0)] {
            fight.scene.bodies.get_mut(&actor).unwrap().position = pos2(x, 0.0);
            fight.world.attributes_mut(actor).unwrap().set_base(Stat::CriticalRate, 0.0).unwrap();
        }
        party.guests[0].steer(Steering { walk: Vec2::ZERO, aim: pos2(4.0, 0.0) });
        party.run(10);
        (party, guest, host)
    }

    fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.host.step().unwrap();
            let events: Vec<_> = self.guests.iter_mut().map(|guest| guest.step().unwrap()).collect();
            self.events.extend(events.into_iter().next().into_iter().flatten());
        }
    }

    fn key(&self, key: &str) -> AbilityId {
        self.guests[0].world().actor(self.guests[0].player().unwrap()).unwrap().ability_for_key(key).unwrap()
    }

    /// A value as the host and the first guest have it.
    fn both(&self, actor: ActorId, stat: Stat) -> [f32; 2] {
        [self.host.world(), self.guests[0].world()].map(|world| world.get(actor, stat).unwrap())
    }
}

#[test]
fn guests_join_the_host_in_co_op_and_alternate_in_pvp() {
    for (arguments, sides) in [("--bots 1", [Side::Blue; 2]), ("--pvp", [Side::Red, Side::Blue])] {
        let party = Party::new(arguments, 2);
        let side = |guest: &Guest| guest.scene().bodies[&guest.player().unwrap()].side;
        assert_eq!(party.guests.iter().map(side).collect::<Vec<_>>(), sides);
    }
}

#[test]
fn a_guests_shot_is_predicted_and_hurts_at_both_ends() {
    let (mut party, guest, host) = Party::duel();
    let blaster = party.key("MouseLeft");
    party.guests[0].press(blaster).unwrap();
    assert_eq!(party.both(guest, Stat::Ammo), [12.0, 11.0]);
    party.run(20);
    party.guests[0].release(blaster).unwrap();
    party.run(60);
    assert_eq!((party.both(guest, Stat::Ammo), party.both(host, Stat::Health)), ([10.0; 2], [134.0; 2]));
    assert_eq!(party.events.iter().filter(|event| matches!(event.kind, EventKind::Hit(_))).count(), 2);
}

#[test]
fn a_guest_walks_where_the_host_lets_it() {
    let (mut party, guest, _) = Party::duel();
    party.guests[0].steer(Steering { walk: Vec2::LEFT * 50.0, aim: pos2(0.0, 0.0) });
    party.run(60);
    party.guests[0].steer(Steering::default());
    party.run(10);
    for scene in [party.host.scene(), party.guests[0].scene()] {
        assert!(scene.bodies[&guest].position.distance(pos2(-5.0, 0.0)) < 0.2);
    }
}

#[test]
fn an_ability_that_the_host_adds_reaches_a_guest_with_no_network_code() {
    let (mut party, _, host) = Party::duel();
    party.host.fight_mut().unwrap().world.reload(content(FAN)).unwrap();
    party.run(10);
    party.guests[0].equip(&toml::from_str("version = 1\nslots = [{ ability = 'fan', key = 'G' }]").unwrap());
    party.run(10);
    let fan = party.key("G");
    party.guests[0].press(fan).unwrap();
    party.run(10);
    assert_eq!(party.guests[0].scene().shots.len(), 3);
    party.run(20);
    assert_eq!(party.both(host, Stat::MoveSpeed), [2.5; 2]);
}

#[test]
fn a_guest_that_leaves_takes_its_fighter_along() {
    let (mut party, guest, _) = Party::duel();
    party.guests.clear();
    party.run(5);
    assert!(!party.host.world().contains(guest) && !party.host.scene().bodies.contains_key(&guest));
    assert_eq!(party.host.take_notices().last().unwrap(), "Guest 1 leaves: disconnected");
}

#[test]
fn other_content_and_silence_are_each_given_as_the_reason() {
    let mut party = Party::new("--bots 0", 0);
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let cases = [
        (party.host.address().unwrap(), "content differs"),
        (silent.local_addr().unwrap(), "no host answered"),
    ];
    for (address, reason) in cases {
        let mut guest = Guest::join(content(FAN), address).unwrap();
        let failure = (0..400).find_map(|_| party.host.step().and_then(|_| guest.step()).err()).unwrap();
        assert!(failure.to_string().contains(reason), "{failure}");
    }
}

#[test]
fn a_guest_binds_its_own_keys_in_the_window() {
    let mut party = Party::new("--bots 0", 0);
    let folder = copy_of_content();
    let mut window = Window::open(&folder, &format!("--join {}", party.host.address().unwrap()));
    let mut run = |window: &mut Window, steps| {
        for _ in 0..steps {
            party.run(1);
            window.0.step();
        }
    };
    run(&mut window, 60);
    for names in [&["Slots…", "Slot 9", "rage"][..], &["Key of slot 9"]] {
        window.click(names);
        run(&mut window, 10);
    }
    // The first press binds the key, and the second casts.
    for _ in 0..2 {
        window.press(Key::G);
        run(&mut window, 70);
    }
    let guest = window.actor("Guest 1").id();
    assert_eq!(party.host.world().get(guest, Stat::MoveSpeed), Ok(6.5));
    assert_eq!(Loadout::load(folder.path()).unwrap(), Some(Loadout::of(window.actor("Guest 1"))));
}

#[test]
fn both_ends_run_headless() {
    let arena = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
        command.args(arguments.split(' ')).stdout(Stdio::piped());
        command
    };
    let mut host = arena("--headless --seconds 60 --host 127.0.0.1:0").spawn().unwrap();
    let mut lines = BufReader::new(host.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.next().unwrap().replace("Hosting on ", "");
    let guest = arena(&format!("--headless --seconds 4 --join {address}")).output().unwrap();
    host.kill().unwrap();
    host.wait().unwrap();
    let result = String::from_utf8(guest.stdout).unwrap();
    assert!(guest.status.success() && result.contains("Blue  Guest 1"), "{result}");
    assert_eq!(lines.next().unwrap(), "Guest 1 joins Blue");
}

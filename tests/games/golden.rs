//! Golden traces: every result, event and public view of some fixed games, pinned bit for bit.

use std::{collections::HashMap, env, fs, ops::Range};

use crate::{
    game::{Game, events},
    random::hash,
    script::generate,
    show::{Show, lines},
};

/// Each edition of the generators, and the seeds that are pinned under it. A new edition adds a row.
const PINNED: &[(u32, Range<u64>)] = &[(1, 0..150), (2, 150..200), (3, 200..250)];
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/games/golden.txt");

pub fn games() -> impl Iterator<Item = Game> {
    PINNED.iter().flat_map(|(edition, seeds)| seeds.clone().map(|seed| generate(seed, *edition)))
}

/// Each step's result and events, and the state after each patch, every 20 steps and at the end.
pub fn trace(game: &Game) -> String {
    let game = game.load().unwrap();
    let (mut world, mut text) = (game.world(), String::new());
    for (step, number) in game.steps.iter().zip(1..) {
        text += &format!("step {number} (={step:?}\n");
        text += &(game.play(step, &mut world).show() + "\n");
        text += &lines(&events(&mut world));
        if step.version().is_some() || number % 20 == 0 || number == game.steps.len() {
            text += &(world.show() + "\n");
        }
    }
    number_ids(&text)
}

/// Numbers ids in the order in which they first appear, so that how the world counts them is not pinned.
fn number_ids(text: &str) -> String {
    let (mut numbers, mut numbered) = (HashMap::new(), String::new());
    for part in text.split('<') {
        let Some((id, rest)) = part.split_once('>') else {
            numbered += part;
            continue;
        };
        let next = numbers.len();
        numbered += &format!("#{}{rest}", numbers.entry(id).or_insert(next));
    }
    numbered
}

/// Hashes a trace without what is only for the reader: the steps' wording and the floats' decimals.
fn digest(trace: &str) -> u64 {
    let mut pinned = String::new();
    for line in trace.lines() {
        let mut parts = line.split("(=");
        pinned.extend(parts.next());
        if !line.starts_with("step ") {
            pinned.extend(parts.filter_map(|part| Some(part.split_once(')')?.1)));
        }
        pinned.push('\n');
    }
    hash(&pinned)
}

/// A game's line in `golden.txt`: its seed, and digests of its content and its trace.
pub fn row(game: &Game, trace: &str) -> String {
    let content: String = game.versions.iter().map(|version| version.to_toml()).collect();
    format!("{} {:08x} {:016x}", game.seed, hash(&content) as u32, digest(trace))
}

#[test]
fn golden_games_play_as_they_were_pinned() {
    if let Some(seed) = crate::check::variable("ATTR_TRACE") {
        let game = games().find(|game| game.seed == seed).expect("ATTR_TRACE must be a pinned seed");
        return println!("{game}# trace\n{}", trace(&game));
    }
    let (mut found, mut unreached) = (String::new(), Vec::from_iter(REACHED.split(", ")));
    for game in games() {
        let trace = trace(&game);
        unreached.retain(|words| !trace.contains(words));
        found += &(row(&game, &trace) + "\n");
    }
    assert!(unreached.is_empty(), "no golden game reaches {unreached:?}");
    if env::var_os("ATTR_PIN").is_some() {
        return fs::write(FILE, found).unwrap();
    }
    let pinned = fs::read_to_string(FILE).unwrap();
    assert_eq!(pinned.lines().count(), found.lines().count(), "the list of golden games has changed");
    let differing = |column| {
        let rows = pinned
            .lines()
            .zip(found.lines())
            .filter(|(a, b)| a.split(' ').nth(column) != b.split(' ').nth(column));
        rows.filter_map(|(row, _)| row.split(' ').next()).collect::<Vec<_>>().join(" ")
    };
    assert!(
        differing(1).is_empty(),
        "the generator changed without a new edition, for seeds {}",
        differing(1)
    );
    assert!(differing(2).is_empty(), "these seeds play differently; see ATTR_TRACE: {}", differing(2));
}

/// What the golden games must show between them.
const REACHED: &str = "Despawned, TeamChanged, TurnEnded, PoolDepleted, TagLost, Cue flash, DeathPrevented, \
    Revived, Fault Runaway, Fault Error, Reapplied, StacksChanged, Interval, Suspended, Resumed, \
    PreventedDeath, Ended Expired, Ended Removed, Ended Dispelled, Ended Requirement, Ended Depleted, \
    Ended Died, Ended Despawned, Ended Undefined, Blocked Dead, Blocked Requirement, Blocked By, \
    Blocked Invincible, Blocked Chance, Health Killed, Health Immune, Health Invincible, Heal Health Landed, \
    Charging, Notified, Recharged, Ended Finished, Ended Cancelled, Ended Interrupted, Ended Failed, \
    Ended Revoked, Started Ray, Started Projectile, Started Area, Started Dash, Stepped, Struck, Stopped, \
    refused Passive, refused OnCooldown, refused InUse, refused MissingTag, refused BlockedBy, \
    refused Requirement, refused CannotAfford, refused NoRoom, refused NoTarget, refused TooManyTargets, \
    refused BadTarget, refused OutOfRange, refused MissingGiven, refused NotFinite, refused Vetoed, \
    refused GrantedBy, Lost Effect, Lost Ability, LaunchLeftBehind";

//! Who is in the fight.

use std::ops::Range;

use attr_core::{
    AttributeType, EffectContext,
    content::Name,
    world::{AbilityId, ActorId, Team},
};

use crate::{
    dice,
    outcome::{Ledger, Reason},
    setup::{Setup, Time},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Life {
    #[default]
    Awaited,
    Alive,
    Dead,
    Gone,
}

#[derive(Default)]
pub(super) struct Fighter {
    /// `None` for an actor that the game's own code spawned.
    pub group: Option<usize>,
    /// The group that what it deals counts for: its own, or its owner's.
    pub credit: Option<usize>,
    /// Its place in its group.
    pub copy: u32,
    pub id: Option<ActorId>,
    pub team: Team,
    pub life: Life,
    pub distance: Option<f32>,
    /// The key of its own rolls, from the run's seed and its name.
    pub luck: u64,
    /// How many times it has made each kind of roll.
    pub rolls: Ledger<u64, u64>,
    /// How many times it has cast at a random target.
    pub picks: u64,
    /// By their places in its group's `abilities`.
    pub abilities: Vec<AbilityId>,
    /// The cast that it waits for.
    pub casting: Option<Casting>,
    /// Why each line was last refused since its last cast.
    pub refusals: Vec<Option<Reason>>,
    /// Before this, every line is on cooldown.
    pub sleeps_until: Time,
    /// When it judges its conditions again, if nothing happens sooner.
    pub looks_at: Time,
    pub effects: Ledger<Name, Held>,
}

#[derive(Clone, Copy)]
pub(super) struct Casting {
    pub ability: AbilityId,
    pub waits: bool,
    /// When it lets go of the key.
    pub releases: Option<Time>,
}

/// The instances of one effect on one actor.
#[derive(Default)]
pub(super) struct Held {
    pub count: u32,
    pub since: Time,
}

impl Fighter {
    /// The next instant at which it may act with nothing else to prompt it.
    #[inline]
    pub(super) fn wakes(&self, now: Time) -> Time {
        let at = self.casting.map_or(self.looks_at, |casting| casting.releases.unwrap_or(Time::NEVER));
        if self.life == Life::Alive && at > now { at } else { Time::NEVER }
    }

    #[inline]
    pub(super) fn forget_refusals(&mut self) {
        self.refusals.fill(None);
    }

    /// Its next roll of the kind that `name` stands for, from 0 up to 1.
    pub(super) fn roll(&mut self, name: &str) -> f64 {
        let key = dice::mix_name(self.luck, name);
        let count = self.rolls.entry(&key);
        *count += 1;
        dice::fraction(dice::mix(key, *count))
    }
}

pub(crate) struct Roster {
    /// The scenario's in the file's order, and then any others.
    pub(super) fighters: Vec<Fighter>,
    /// Where each group starts among the fighters, and where the last ends.
    starts: Vec<usize>,
    /// The fighter that last had each of the world's places for actors.
    by_place: Vec<usize>,
    /// Someone's life or team has changed since `is_decided` was worked out.
    pub(super) has_changed: bool,
    pub(super) is_decided: bool,
}

/// An id's low half is its place in the world, which is small.
#[inline]
fn place(id: ActorId) -> usize {
    u64::from(id) as u32 as usize
}

impl Roster {
    pub(super) fn new<K: AttributeType, C: EffectContext>(setup: &Setup<K, C>, seed: u64) -> Self {
        let (mut fighters, mut starts) = (Vec::new(), vec![0]);
        for (place, group) in setup.groups.iter().enumerate() {
            fighters.extend((0..group.count).map(|copy| Fighter {
                group: Some(place),
                credit: Some(place),
                copy,
                team: group.team,
                distance: group.space.distance,
                luck: dice::mix(dice::mix_name(seed, &group.name), copy.into()),
                refusals: vec![None; group.priority.len()],
                ..Fighter::default()
            }));
            starts.push(fighters.len());
        }
        Self { fighters, starts, by_place: Vec::new(), has_changed: true, is_decided: false }
    }

    pub(super) fn members(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group + 1]
    }

    pub(super) fn enter(&mut self, who: usize, id: ActorId) {
        self.by_place.resize(self.by_place.len().max(place(id) + 1), usize::MAX);
        self.by_place[place(id)] = who;
        self.fighters[who].id = Some(id);
        self.set_life(who, Life::Alive);
    }

    pub(super) fn set_life(&mut self, who: usize, life: Life) {
        (self.fighters[who].life, self.has_changed) = (life, true);
    }

    #[inline]
    pub(crate) fn find(&self, id: ActorId) -> Option<usize> {
        match self.by_place.get(place(id)).and_then(|&who| Some((who, self.fighters.get(who)?))) {
            Some((who, fighter)) if fighter.id == Some(id) => Some(who),
            // One that has left is still credited with the effects that it applied.
            _ => self.fighters.iter().rposition(|fighter| fighter.id == Some(id)),
        }
    }

    #[inline]
    pub(super) fn living(&self, who: usize) -> Option<ActorId> {
        self.fighters[who].id.filter(|_| self.fighters[who].life == Life::Alive)
    }

    /// A team that has one of the scenario's actors alive or yet to arrive, and whether there are more.
    pub(super) fn teams_left(&self) -> (Option<Team>, bool) {
        let left = self
            .fighters
            .iter()
            .filter(|it| it.group.is_some() && matches!(it.life, Life::Alive | Life::Awaited));
        let mut teams = left.map(|fighter| fighter.team);
        let first = teams.next();
        (first, teams.any(|team| Some(team) != first))
    }

    /// Its group, and its place in that, if it is one of the scenario's.
    pub(crate) fn origin(&self, who: usize) -> Option<(usize, u32)> {
        Some((self.fighters[who].group?, self.fighters[who].copy))
    }

    pub(crate) fn name<K: AttributeType, C: EffectContext>(&self, setup: &Setup<K, C>, who: usize) -> String {
        match self.origin(who).map(|(group, copy)| (&setup.groups[group], copy)) {
            Some((group, _)) if group.count == 1 => group.name.clone(),
            Some((group, copy)) => format!("{} {}", group.name, copy + 1),
            None => self.fighters[who].id.map(|id| id.to_string()).unwrap_or_default(),
        }
    }
}

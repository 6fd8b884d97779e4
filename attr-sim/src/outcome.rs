//! What one fight came to.

use attr_core::{content::Name, world::Team};

/// A short list of entries by name. A fight meets few names, so a search beats a hash.
pub(crate) struct Ledger<N, T>(pub Vec<(N, T)>);

impl<N, T> Default for Ledger<N, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<N: PartialEq + Clone, T: Default> Ledger<N, T> {
    #[inline]
    pub(crate) fn entry(&mut self, name: &N) -> &mut T {
        match self.0.iter().position(|(known, _)| known == name) {
            Some(place) => &mut self.0[place].1,
            None => &mut self.0.push_mut((name.clone(), T::default())).1,
        }
    }
}

pub(crate) struct Outcome {
    /// In seconds or turns.
    pub duration: f64,
    pub winner: Option<Team>,
    /// It reached its `length` with several teams left.
    pub is_unfinished: bool,
    pub events: u64,
    /// One for each group of the setup.
    pub records: Vec<Record>,
}

/// What the actors of one group did and suffered, added up.
#[derive(Default)]
pub(crate) struct Record {
    pub team: Team,
    pub count: u32,
    pub dead: u32,
    pub damage: Hits,
    pub healing: Hits,
    /// For how long its actors had each effect.
    pub uptime: Ledger<Name, f64>,
    pub pools: Ledger<&'static str, Flow>,
    pub lines: Vec<LineRecord>,
}

/// Damage, or healing.
#[derive(Default)]
pub(crate) struct Hits {
    pub dealt: f64,
    pub taken: f64,
    /// By the effect or ability that dealt it.
    pub sources: Ledger<Name, SourceRecord>,
}

#[derive(Default)]
pub(crate) struct SourceRecord {
    pub amount: f64,
    pub hits: u32,
    /// Hits that were avoided, and shots that did not land.
    pub misses: u32,
}

#[derive(Default)]
pub(crate) struct Flow {
    pub gained: f64,
    pub spent: f64,
    pub wasted: f64,
}

#[derive(Clone, Default)]
pub(crate) struct LineRecord {
    pub fired: u32,
    /// By [`Reason`].
    pub refused: [u32; Reason::ALL.len()],
}

/// An enum whose variants have a key in the JSON and words for people.
macro_rules! labelled {
    ($(#[$meta:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $key:literal, $label:literal;)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        pub(crate) enum $name {
            $($(#[$own])* #[serde(rename = $key)] $variant,)*
        }

        impl $name {
            pub(crate) const ALL: [Self; [$($key),*].len()] = [$(Self::$variant),*];

            pub(crate) fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }

            #[allow(dead_code, reason = "not every such enum is read from a file")]
            pub(crate) fn key(self) -> &'static str {
                [$($key),*][self as usize]
            }
        }
    };
}

labelled! {
    /// Why a line of a priority list was passed over.
    Reason {
        Condition = "condition", "its condition";
        Cooldown = "cooldown", "cooldown";
        Cost = "cost", "cost";
        Requirement = "requirement", "a requirement";
        InUse = "in_use", "in use";
        Target = "target", "no target";
        Range = "range", "out of range";
        Vetoed = "vetoed", "vetoed";
    }
}

labelled! {
    /// A figure that each fight gives for each group.
    #[derive(Default)]
    Metric {
        #[default]
        Dps = "dps", "damage per second";
        Hps = "hps", "healing per second";
        WinRate = "win_rate", "win rate";
        DeathRate = "death_rate", "death rate";
        TimeToKill = "time_to_kill", "time to kill";
        DamageDealt = "damage_dealt", "damage dealt";
        DamageTaken = "damage_taken", "damage taken";
        HealingDealt = "healing_dealt", "healing dealt";
        HealingTaken = "healing_taken", "healing taken";
    }
}

impl Metric {
    pub(crate) fn is_share(self) -> bool {
        matches!(self, Self::WinRate | Self::DeathRate)
    }

    pub(crate) fn is_better_low(self) -> bool {
        matches!(self, Self::DeathRate | Self::TimeToKill | Self::DamageTaken)
    }
}

impl Outcome {
    /// `None` if this fight does not measure it: the time to kill without a win, or a rate over no time.
    pub(crate) fn measure(&self, group: usize, metric: Metric) -> Option<f64> {
        let record = &self.records[group];
        let has_won = self.winner == Some(record.team);
        match metric {
            Metric::Dps => self.rate(record.damage.dealt),
            Metric::Hps => self.rate(record.healing.dealt),
            Metric::WinRate => Some(f64::from(has_won)),
            Metric::DeathRate => (record.count > 0).then(|| f64::from(record.dead) / f64::from(record.count)),
            Metric::TimeToKill => has_won.then_some(self.duration),
            Metric::DamageDealt => Some(record.damage.dealt),
            Metric::DamageTaken => Some(record.damage.taken),
            Metric::HealingDealt => Some(record.healing.dealt),
            Metric::HealingTaken => Some(record.healing.taken),
        }
    }

    pub(crate) fn rate(&self, amount: f64) -> Option<f64> {
        (self.duration > 0.0).then(|| amount / self.duration)
    }
}

//! Every row of a sheet against every other.

use std::ops::Range;

use attr_core::{AttributeType, EffectContext};
use indexmap::IndexMap;
use rayon::{ThreadPool, prelude::*};

use crate::{
    dice,
    estimate::{Estimate, Moments},
    fight::{self, Detail, Fault},
    report::{Report, Standing, Standings},
    run::CHECK_EVERY,
    scenario::{Runs, Tournament},
    setup::Setup,
};

/// The results of one pair. They are whole numbers, so the order of adding them does not matter.
#[derive(Clone, Default)]
struct Score {
    wins: [u64; 2],
    draws: u64,
    unfinished: u64,
    events: u64,
    faults: u64,
    /// The first fault, and its run's seed.
    fault: Option<(Fault, u64)>,
}

impl Score {
    fn plus(self, other: Self) -> Self {
        Self {
            wins: [0, 1].map(|side| self.wins[side] + other.wins[side]),
            draws: self.draws + other.draws,
            unfinished: self.unfinished + other.unfinished,
            events: self.events + other.events,
            faults: self.faults + other.faults,
            fault: self.fault.or(other.fault),
        }
    }

    fn rate(&self, count: u64) -> Estimate {
        Moments::of_trials(count, self.wins[0] + self.wins[1] + self.draws).proportion()
    }
}

impl<K: AttributeType, C: EffectContext> Tournament<K, C> {
    pub(crate) fn pair_count(&self) -> u64 {
        (self.entrants.len() * (self.entrants.len() - 1) / 2) as u64
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = self.entrants.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
    }

    fn name(&self, [a, b]: [usize; 2]) -> String {
        format!("{} vs {}", self.entrants[a].0, self.entrants[b].0)
    }

    fn setup(&self, pair: [usize; 2]) -> Setup<K, C> {
        let mut setup = self.setup.clone();
        for (group, entrant) in setup.groups.iter_mut().zip(pair) {
            (group.name, group.attributes) = self.entrants[entrant].clone();
        }
        setup
    }

    /// The fight that is called `Axe vs Zeus`, or the other way round.
    pub(crate) fn setup_named(&self, name: &str) -> Option<Setup<K, C>> {
        let pair = self.pairs().find(|&[a, b]| self.name([a, b]) == name || self.name([b, a]) == name)?;
        Some(self.setup(pair))
    }

    /// Adds its standings to `report`. `progress` is told how many pairs are done.
    pub(crate) fn play(
        &self,
        seed: u64,
        runs: Runs,
        pool: &ThreadPool,
        progress: &mut dyn FnMut(u64),
        report: &mut Report,
    ) {
        let (pairs, mut scores) = (self.pairs().collect::<Vec<_>>(), Vec::new());
        for batch in pairs.chunks(pairs.len().div_ceil(100)) {
            pool.install(|| {
                scores.par_extend(batch.par_iter().map(|&pair| self.play_pair(pair, seed, runs)));
            });
            progress(scores.len() as u64);
        }
        let (mut total, mut most) = (Score::default(), 0);
        for (&pair, score) in pairs.iter().zip(&scores) {
            score
                .fault
                .iter()
                .for_each(|(fault, seed)| report.faults.add(&self.name(pair), fault, *seed, score.faults));
            most = most.max(score.rate(0).runs + score.faults);
            total = total.plus(score.clone());
        }
        let fights = total.rate(0).runs + total.faults;
        (report.fights, report.events) = (report.fights + fights, report.events + total.events);
        if report.base.is_none() {
            report.runs = most;
        }
        if total.unfinished > 0 {
            let count = total.unfinished;
            report.notes.push(format!("{count} of the tournament's {fights} fights were still going at their length, and count as draws."));
        }
        report.tournament = Some(self.standings(&scores));
    }

    fn play_pair(&self, pair: [usize; 2], seed: u64, runs: Runs) -> Score {
        let setup = self.setup(pair);
        // Each pair has luck of its own, which the order of the rows does not change.
        let seed =
            pair.iter().fold(0, |key: u64, &it| key.wrapping_add(dice::mix_name(seed, &self.entrants[it].0)));
        let play = |runs: Range<u64>| {
            let scores = runs.into_par_iter().map(|run| {
                let seed = dice::run_seed(seed, run);
                match fight::play(&setup, seed, Detail::Totals) {
                    Ok(outcome) => Score {
                        wins: [0, 1].map(|side| (outcome.winner == Some(setup.groups[side].team)).into()),
                        draws: outcome.winner.is_none().into(),
                        unfinished: outcome.is_unfinished.into(),
                        events: outcome.events,
                        ..Score::default()
                    },
                    Err(fault) => Score { faults: 1, fault: Some((fault, seed)), ..Score::default() },
                }
            });
            scores.reduce(Score::default, Score::plus)
        };
        let Some(wanted) = runs.error else { return play(0..runs.max) };
        let mut score = Score::default();
        for start in (0..runs.max).step_by(CHECK_EVERY as usize) {
            score = score.plus(play(start..runs.max.min(start + CHECK_EVERY)));
            let is_precise =
                |wins| score.rate(wins).interval.is_none_or(|[low, high]| high - low <= 2.0 * wanted);
            if score.wins.into_iter().all(is_precise) {
                break;
            }
        }
        score
    }

    /// The standings before any fight, which have every key.
    pub(crate) fn no_standings(&self) -> Standings {
        self.standings(&vec![Score::default(); self.pair_count() as usize])
    }

    fn standings(&self, scores: &[Score]) -> Standings {
        let mut against = vec![(IndexMap::new(), Vec::new()); self.entrants.len()];
        for (pair, score) in self.pairs().zip(scores) {
            for side in [0, 1] {
                let (wins, draws) = &mut against[pair[side]];
                wins.insert(self.entrants[pair[1 - side]].0.clone(), score.rate(score.wins[side]));
                draws.push(score.rate(score.draws));
            }
        }
        let rows = self.entrants.iter().zip(against).map(|((name, _), (against, draws))| {
            (
                name.clone(),
                Standing { win_rate: average(against.values()), draw_rate: average(draws.iter()), against },
            )
        });
        let mut rows: IndexMap<String, Standing> = rows.collect();
        rows.sort_by(|a, first, b, second| {
            second.win_rate.mean.total_cmp(&first.win_rate.mean).then(a.cmp(b))
        });
        Standings { rows }
    }
}

/// The mean of independent rates, each opponent counting alike.
fn average<'a>(rates: impl Iterator<Item = &'a Estimate>) -> Estimate {
    let rates: Vec<&Estimate> = rates.filter(|rate| rate.runs > 0).collect();
    let count = rates.len() as f64;
    let mean = rates.iter().map(|rate| rate.mean).sum::<f64>() / count;
    Estimate {
        mean,
        sd: (mean * (1.0 - mean)).sqrt(),
        error: rates.iter().map(|rate| rate.error * rate.error).sum::<f64>().sqrt() / count,
        runs: rates.iter().map(|rate| rate.runs).sum(),
        interval: None,
        difference: None,
    }
}

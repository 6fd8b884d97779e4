//! Plays a scenario's runs on many threads.
//!
//! Threads only play fights. Their outcomes are added up in the order of the runs, so the numbers do
//! not depend on the threads.

use std::{io, ops::Range};

use attr_core::{AttributeType, EffectContext, content::Clock};
use indexmap::IndexMap;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{
    dice,
    fight::{self, Detail, Fault},
    outcome::{Metric, Outcome},
    report::{Distributions, Faults, Report, Run, Sweep, SweepPoint, Weight, Weights},
    sample::Sample,
    scenario::{Role, Scenario},
    tally::Tally,
};

/// The most fights for each thread whose outcomes wait to be added up.
const BATCH: u64 = 256;
/// The wanted error is looked at after each this many runs. Fewer would give no steady variance.
pub(crate) const CHECK_EVERY: u64 = 100;

pub(crate) struct Totals {
    pub tallies: Vec<Tally>,
    sample: Sample,
    faults: Faults,
    runs: u64,
    events: u64,
    is_precise: bool,
}

impl<K: AttributeType, C: EffectContext> Scenario<K, C> {
    /// Plays it on every core.
    ///
    /// # Errors
    /// If the system cannot start the threads.
    pub fn run(&self) -> io::Result<Report> {
        self.run_with(0, |_, _| {})
    }

    /// Plays it on `threads` threads, or on every core if that is 0. The report is the same on any number.
    ///
    /// Now and then, `progress` is told how many fights are done, and the most that there will be.
    ///
    /// # Errors
    /// If the system cannot start the threads.
    pub fn run_with(&self, threads: usize, mut progress: impl FnMut(u64, u64)) -> io::Result<Report> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let pairs = self.tournament.as_ref().map_or(0, |it| it.pair_count());
        let (of_cases, of_pairs) = (self.cases.len() as u64 * self.runs.max, pairs * self.runs.max);
        let totals = self.play_cases(&pool, &mut |done| progress(done, of_cases + of_pairs));
        let mut report = self.report(totals);
        if let Some(tournament) = &self.tournament {
            let progress = &mut |pairs| progress(of_cases + pairs * self.runs.max, of_cases + of_pairs);
            tournament.play(self.seed, self.runs, &pool, progress, &mut report);
        }
        report.timeline = report.notable.and_then(|notable| self.timeline(notable.median));
        self.judge_expectations(&mut report);
        Ok(report)
    }

    pub(crate) fn no_totals(&self) -> Totals {
        let tallies =
            self.cases.iter().enumerate().map(|(place, case)| Tally::new(case, &self.base, place == 0));
        let (sample, faults) = (Sample::new(), Faults::default());
        Totals { tallies: tallies.collect(), sample, faults, runs: 0, events: 0, is_precise: false }
    }

    fn play_cases(&self, pool: &ThreadPool, progress: &mut dyn FnMut(u64)) -> Totals {
        let (mut totals, cases) = (self.no_totals(), self.cases.len() as u64);
        let threads = pool.current_num_threads() as u64;
        // Batches start small, so that slow fights show progress and an early stop wastes little.
        let (mut size, mut next, mut waiting) = (2 * threads, 0, Vec::new());
        while cases > 0 && totals.runs < self.runs.max && !totals.is_precise {
            let batch = next..self.runs.max.min(next + size.div_ceil(cases));
            (next, size) = (batch.end, (2 * size).min(BATCH * threads));
            waiting = pool.join(|| self.add_up(&mut totals, waiting), || self.play_batch(batch)).1;
            progress(next * cases);
        }
        totals
    }

    /// Every case of each run, run by run.
    fn play_batch(&self, runs: Range<u64>) -> Vec<Result<Outcome, Fault>> {
        let cases = self.cases.len();
        let play = |fight: usize| {
            let (case, run) = (&self.cases[fight % cases], runs.start + (fight / cases) as u64);
            let detail = if case.role.has_details() { Detail::Full } else { Detail::Totals };
            fight::play(&case.setup, dice::run_seed(self.seed, run), detail)
        };
        (0..(runs.end - runs.start) as usize * cases).into_par_iter().with_max_len(4).map(play).collect()
    }

    fn add_up(&self, totals: &mut Totals, batch: Vec<Result<Outcome, Fault>>) {
        let focus = self.base.groups.iter().position(|group| group.name == self.focus.actor);
        for outcomes in batch.chunks(self.cases.len()) {
            let (seed, base) = (dice::run_seed(self.seed, totals.runs), outcomes[0].as_ref().ok());
            for ((outcome, tally), case) in outcomes.iter().zip(&mut totals.tallies).zip(&self.cases) {
                match outcome {
                    Ok(outcome) => {
                        tally.add(outcome, base);
                        totals.events += outcome.events;
                    }
                    Err(fault) => totals.faults.add(&case.name, fault, seed, 1),
                }
            }
            if let Some((base, focus)) = base.zip(focus)
                && let Some(value) = base.measure(focus, self.focus.metric)
            {
                totals.sample.add(Run { seed, value, duration: base.duration });
            }
            totals.runs += 1;
            if totals.runs.is_multiple_of(CHECK_EVERY) && self.is_precise(&totals.tallies) {
                totals.is_precise = true;
                return;
            }
        }
    }

    /// Whether the metric has the wanted error in every case. With none named, every actor's damage rate must.
    fn is_precise(&self, tallies: &[Tally]) -> bool {
        let wants = |actor: &str| !self.focus.is_chosen || actor == self.focus.actor;
        let mut estimates = tallies.iter().flat_map(|tally| tally.estimates(self.focus.metric, wants));
        self.runs
            .error
            .is_some_and(|wanted| estimates.all(|it| it.runs == 0 || it.error <= wanted * it.mean.abs()))
    }

    /// All of the report that comes of the cases.
    pub(crate) fn report(&self, totals: Totals) -> Report {
        let Totals { tallies, mut sample, faults, runs, events, .. } = totals;
        let (actor, metric) = (&self.focus.actor, self.focus.metric);
        let mut report = Report {
            title: self.title.clone(),
            seed: self.seed,
            runs,
            fights: runs * self.cases.len() as u64,
            events,
            unit: if self.base.clock == Clock::Turns { "turns" } else { "seconds" },
            metric: (!self.cases.is_empty()).then(|| format!("actors.{actor}.{}", metric.key())),
            focus: self.focus.clone(),
            notable: sample.notable(metric.is_better_low()),
            distributions: Distributions {
                metric: sample.histogram(|run| run.value).filter(|_| !metric.is_share()),
                duration: sample.histogram(|run| run.duration).filter(|_| metric != Metric::TimeToKill),
            },
            faults,
            notes: Vec::new(),
            expect: Vec::new(),
            base: None,
            variants: IndexMap::new(),
            sweep: None,
            weights: None,
            tournament: None,
            comparison: None,
            timeline: None,
        };
        for (case, tally) in self.cases.iter().zip(&tallies) {
            let summary = tally.summary();
            match &case.role {
                Role::Base => report.base = Some(summary),
                Role::Variant => _ = report.variants.insert(case.name.clone(), summary),
                Role::Sweep { key, value, variant } => {
                    let sweep =
                        report.sweep.get_or_insert_with(|| Sweep { key: key.clone(), points: Vec::new() });
                    match variant.as_ref().zip(sweep.points.last_mut()) {
                        Some((name, point)) => _ = point.variants.insert(name.clone(), summary),
                        None => sweep.points.push(SweepPoint {
                            value: *value,
                            base: summary,
                            variants: IndexMap::new(),
                        }),
                    }
                }
                &Role::Weight { ref actor, attribute, point_size, points } => {
                    let gain = report.focus_of(&summary).and_then(|it| it.difference.as_ref());
                    let weight =
                        gain.map(|gain| Weight { worth: gain.scaled(1.0 / points), point_size, points });
                    let empty = || Weights { actor: actor.clone(), attributes: IndexMap::new() };
                    report
                        .weights
                        .get_or_insert_with(empty)
                        .attributes
                        .extend(weight.map(|it| (attribute, it)));
                }
            }
        }
        if !self.cases.is_empty() && self.runs.error.is_some() && !self.is_precise(&tallies) {
            report.notes.push(format!("The wanted error was not reached in {runs} runs."));
        }
        report.note_odd_fights();
        report
    }
}

//! Adds up the outcomes of one case, in memory that does not grow with their number.

use attr_core::{AttributeType, EffectContext, content::Name, world::Team};
use indexmap::IndexMap;

use crate::{
    estimate::{Estimate, Moments},
    outcome::{Hits, Metric, Outcome, Reason},
    report::{ActorReport, LineReport, ResourceReport, SourceReport, Summary},
    scenario::Case,
    setup::Setup,
};

/// A figure, and its difference from the base in the same run.
#[derive(Clone, Copy, Default)]
struct Paired {
    own: Moments,
    difference: Moments,
}

impl Paired {
    #[inline]
    fn add(&mut self, own: Option<f64>, base: Option<f64>) {
        own.into_iter().for_each(|own| self.own.add(own));
        own.zip(base).into_iter().for_each(|(own, base)| self.difference.add(own - base));
    }

    fn estimate(self, is_proportion: bool, is_paired: bool) -> Estimate {
        let own = if is_proportion { self.own.proportion() } else { self.own.estimate() };
        Estimate { difference: is_paired.then(|| self.difference.estimate().into()), ..own }
    }
}

pub(crate) struct Tally {
    is_base: bool,
    has_details: bool,
    /// The duration, whether it was a draw, and whether it was unfinished.
    fight: [Paired; 3],
    groups: Vec<GroupTally>,
}

struct GroupTally {
    name: String,
    team: Team,
    count: u32,
    /// The place of the base's group of the same name.
    in_base: Option<usize>,
    metrics: [Paired; Metric::ALL.len()],
    damage: Sources,
    healing: Sources,
    uptime: IndexMap<Name, Moments>,
    /// Gained, spent and wasted.
    pools: IndexMap<&'static str, [Moments; 3]>,
    lines: Vec<(String, Moments, [Moments; Reason::ALL.len()])>,
}

#[derive(Default)]
struct Sources {
    /// The runs that had any amount to share out.
    runs: u64,
    /// The share, the amount, the hits and the misses.
    by_name: IndexMap<Name, [Moments; 4]>,
}

impl Sources {
    fn add(&mut self, hits: &Hits) {
        self.runs += u64::from(hits.dealt > 0.0);
        for (name, source) in &hits.sources.0 {
            let [share, amount, count, misses] = self.by_name.entry(name.clone()).or_default();
            if hits.dealt > 0.0 {
                share.add(source.amount / hits.dealt);
            }
            amount.add(source.amount);
            count.add(source.hits.into());
            misses.add(source.misses.into());
        }
    }

    fn report(&self, runs: u64) -> IndexMap<String, SourceReport> {
        let report = |(name, [share, rest @ ..]): (&Name, &[Moments; 4])| {
            let [amount, hits, misses] = rest.map(|moments| moments.padded(runs).estimate());
            (
                name.to_string(),
                SourceReport { share: share.padded(self.runs).estimate(), amount, hits, misses },
            )
        };
        let mut sources: IndexMap<_, _> = self.by_name.iter().map(report).collect();
        sources.sort_by(|_, a, _, b| b.amount.mean.total_cmp(&a.amount.mean));
        sources
    }
}

impl Tally {
    pub(crate) fn new<K: AttributeType, C: EffectContext>(
        case: &Case<K, C>,
        base: &Setup<K, C>,
        is_base: bool,
    ) -> Self {
        let has_details = case.role.has_details();
        let groups = case.setup.groups.iter().map(|group| {
            let lines = group.priority.iter().filter(|_| has_details);
            let pools =
                case.setup.pools.resources.iter().filter(|&&it| has_details && group.attributes.has(it));
            GroupTally {
                name: group.name.clone(),
                team: group.team,
                count: group.count,
                in_base: base.groups.iter().position(|it| it.name == group.name).filter(|_| !is_base),
                metrics: Default::default(),
                damage: Sources::default(),
                healing: Sources::default(),
                uptime: IndexMap::new(),
                pools: pools.map(|pool| (pool.name(), Default::default())).collect(),
                lines: lines
                    .map(|line| (line.label.clone(), Moments::default(), Default::default()))
                    .collect(),
            }
        });
        Self { is_base, has_details, fight: Default::default(), groups: groups.collect() }
    }

    /// Gives it an empty entry for each of these abilities and effects, so that its report has every
    /// key that a real one could.
    pub(crate) fn expect_names(&mut self, names: &[Name]) {
        for group in self.groups.iter_mut().filter(|_| self.has_details) {
            for sources in [&mut group.damage, &mut group.healing] {
                sources.by_name.extend(names.iter().map(|name| (name.clone(), Default::default())));
            }
            group.uptime.extend(names.iter().map(|name| (name.clone(), Moments::default())));
        }
    }

    pub(crate) fn add(&mut self, outcome: &Outcome, base: Option<&Outcome>) {
        let figures =
            |it: &Outcome| [it.duration, f64::from(it.winner.is_none()), f64::from(it.is_unfinished)];
        let (own, of_base) = (figures(outcome), base.map(figures));
        for (place, paired) in self.fight.iter_mut().enumerate() {
            paired.add(Some(own[place]), of_base.map(|base| base[place]));
        }
        for (place, (group, record)) in self.groups.iter_mut().zip(&outcome.records).enumerate() {
            for (paired, metric) in group.metrics.iter_mut().zip(Metric::ALL) {
                let of_base = base.zip(group.in_base).and_then(|(base, place)| base.measure(place, metric));
                paired.add(outcome.measure(place, metric), of_base);
            }
            if !self.has_details {
                continue;
            }
            group.damage.add(&record.damage);
            group.healing.add(&record.healing);
            for (name, time) in &record.uptime.0 {
                if let Some(share) = outcome.rate(time / f64::from(record.count)) {
                    group.uptime.entry(name.clone()).or_default().add(share);
                }
            }
            for (name, flow) in &record.pools.0 {
                let moments = group.pools.entry(name).or_default().iter_mut();
                moments.zip([flow.gained, flow.spent, flow.wasted]).for_each(|(moments, it)| moments.add(it));
            }
            for ((_, fired, refused), line) in group.lines.iter_mut().zip(&record.lines) {
                fired.add(line.fired.into());
                let counts = refused.iter_mut().zip(line.refused).filter(|(_, count)| *count > 0);
                counts.for_each(|(moments, count)| moments.add(count.into()));
            }
        }
    }

    /// The figure of each group that `wants`.
    pub(crate) fn estimates(
        &self,
        metric: Metric,
        wants: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Estimate> {
        let groups = self.groups.iter().filter(move |group| wants(&group.name));
        groups.map(move |group| group.metrics[metric as usize].own.estimate())
    }

    pub(crate) fn summary(&self) -> Summary {
        let ([duration, draws, unfinished], is_paired) = (self.fight, !self.is_base);
        Summary {
            duration: duration.estimate(false, is_paired),
            draw_rate: draws.estimate(true, is_paired),
            unfinished_rate: unfinished.estimate(true, is_paired),
            actors: self.groups.iter().map(|it| (it.name.clone(), it.report(duration.own.count))).collect(),
        }
    }
}

impl GroupTally {
    fn report(&self, runs: u64) -> ActorReport {
        let metric = |it: Metric| {
            (it, self.metrics[it as usize].estimate(it == Metric::WinRate, self.in_base.is_some()))
        };
        // A fight that took no time has neither a rate nor uptimes.
        let timed_runs = self.metrics[Metric::Dps as usize].own.count;
        let uptime =
            self.uptime.iter().map(|(name, it)| (name.to_string(), it.padded(timed_runs).estimate()));
        let mut uptime: IndexMap<String, Estimate> = uptime.collect();
        uptime.sort_by(|_, a, _, b| b.mean.total_cmp(&a.mean));
        let resource = |(name, flows): (&&'static str, &[Moments; 3])| {
            let [gained, spent, wasted] = flows.map(|moments| moments.padded(runs).estimate());
            (*name, ResourceReport { gained, spent, wasted })
        };
        let line = |(label, fired, refused): &(String, Moments, [Moments; Reason::ALL.len()])| LineReport {
            line: label.clone(),
            fired: fired.estimate(),
            refused: (Reason::ALL.into_iter().zip(refused))
                .filter(|(_, moments)| moments.count > 0 || runs == 0)
                .map(|(reason, moments)| (reason, moments.padded(runs).estimate()))
                .collect(),
        };
        ActorReport {
            team: self.team.0,
            count: self.count,
            metrics: Metric::ALL.map(metric).into(),
            damage: self.damage.report(runs),
            healing: self.healing.report(runs),
            uptime,
            resources: self.pools.iter().map(resource).collect(),
            priority: self.lines.iter().map(line).collect(),
        }
    }
}

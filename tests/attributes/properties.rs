//! Random writes, held to the naive model and to the promises that need none.

use attr_core::prelude::*;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::{
    characters::{
        POOLS,
        Stat::{self, *},
        pools,
    },
    model::{self, Pools},
};

#[derive(AttributeData)]
#[attribute(types = Stat)]
struct Subject {
    #[attribute(max = max_health, pool)]
    health: f32,
    #[attribute(max = max_health, pool = "keep_ratio")]
    mana: f32,
    #[attribute(max = max_health, pool = "grow")]
    stamina: f32,
    #[attribute(min = 1, max = 5000, round = "down", formula = max_health + 10.0 * vitality)]
    max_health: f32,
    #[attribute(min = -20, max = 99)]
    vitality: i8,
    #[attribute(min = 0, max = max_health)]
    speed: f32,
    #[attribute]
    power: f32,
}

/// The attributes that take modifiers.
const STATS: [Stat; 4] = [Power, Vitality, MaxHealth, Speed];

fn subject([power, vitality, max_health, speed]: [f32; 4]) -> Attributes<Stat> {
    let data = Subject { health: 50.0, mana: 50.0, stamina: 50.0, max_health, vitality: 0, speed, power };
    let mut stats = Attributes::new(&data);
    stats.set_base(Vitality, vitality).unwrap();
    stats
}

fn expected([power, vitality, max_health, speed]: [f32; 4], live: &[Modifier<Stat>]) -> [f32; 4] {
    let vitality = model::value(Vitality, vitality.clamp(-20.0, 99.0), live).nearest().clamp(-20.0, 99.0);
    let formula = max_health.clamp(1.0, 5000.0) + 10.0 * vitality;
    let max_health = model::value(MaxHealth, formula, live).down().clamp(1.0, 5000.0);
    let speed = model::value(Speed, speed.max(0.0), live).to_f32().clamp(0.0, max_health);
    [model::value(Power, power, live).to_f32(), vitality, max_health, speed]
}

#[derive(Clone, Copy, Debug)]
enum Write {
    Add(Modifier<Stat>),
    /// One of the handles ever issued, which may be stale.
    Remove(Index),
    RemoveSource(Source),
    /// By place in `STATS`.
    SetBase(usize, f32),
}

#[derive(Clone, Debug)]
enum Step {
    Write(Write),
    Batch(Vec<Write>),
    AddToPools(f32),
    Refill,
    Reload,
}

fn steps(
    flat: impl Strategy<Value = f32> + Clone + 'static,
    share: impl Strategy<Value = f32> + 'static,
) -> impl Strategy<Value = Vec<Step>> {
    let source = || (0..8_u64).prop_map(Source::new);
    let operator = prop_oneof![6 => select(&Operator::ALL[..5]), 1 => select(&Operator::ALL[5..])];
    let layer = prop_oneof![6 => Just(0), 1 => -1..=1_i8];
    let place =
        (select(&STATS[..]), layer, option::of((0..2_u16).prop_map(Group::new)), option::of(source()));
    let modifier = (operator, flat.clone(), share, place).prop_map(|(operator, flat, share, place)| {
        let (stat, layer, group, source) = place;
        let modifier = Modifier::new(stat, operator, if operator.is_share() { share } else { flat });
        let modifier = group.map_or(modifier, |group| modifier.in_group(group)).in_layer(layer);
        source.map_or(modifier, |source| modifier.with_source(source))
    });
    let write = prop_oneof![
        8 => modifier.prop_map(Write::Add),
        4 => any::<Index>().prop_map(Write::Remove),
        1 => source().prop_map(Write::RemoveSource),
        2 => (0..STATS.len(), flat.clone()).prop_map(|(place, base)| Write::SetBase(place, base)),
    ]
    .boxed();
    let step = prop_oneof![
        12 => write.clone().prop_map(Step::Write),
        3 => vec(write, 0..6).prop_map(Step::Batch),
        3 => flat.prop_map(Step::AddToPools),
        1 => Just(Step::Refill),
        1 => Just(Step::Reload),
    ];
    vec(step, 1..80)
}

/// A character, and a plain record of what was done to it.
struct Run {
    stats: Attributes<Stat>,
    bases: [f32; 4],
    /// Every handle ever issued, with its modifier while that lives.
    issued: Vec<(ModifierId, Option<Modifier<Stat>>)>,
}

/// Makes a write through an `Attributes` or a `Batch`, which share no trait.
macro_rules! write_to {
    ($target:expr, $run:ident, $write:expr) => {
        match $write {
            Write::Add(modifier) => {
                $run.issued.push(($target.add_modifier(modifier).unwrap(), Some(modifier)))
            }
            Write::Remove(_) if $run.issued.is_empty() => {}
            Write::Remove(index) => {
                let (id, modifier) = index.get_mut(&mut $run.issued);
                assert_eq!($target.remove_modifier(*id), modifier.take());
            }
            Write::RemoveSource(source) => {
                let slots = $run.issued.iter_mut().map(|(_, slot)| slot);
                let gone = slots.filter_map(|slot| slot.take_if(|each| each.source() == Some(source)));
                assert_eq!($target.remove_source(source), gone.count());
            }
            Write::SetBase(place, base) => {
                $target.set_base(STATS[place], base).unwrap();
                $run.bases[place] = base;
            }
        }
    };
}

impl Run {
    fn new() -> Self {
        let bases = [10.0, 0.0, 100.0, 40.0];
        Self { stats: subject(bases), bases, issued: Vec::new() }
    }

    fn take(&mut self, step: &Step) {
        match *step {
            Step::Write(write) => write_to!(self.stats, self, write),
            Step::Batch(ref writes) => self.stats.batch(|batch| {
                for &write in writes {
                    write_to!(batch, self, write);
                }
            }),
            Step::AddToPools(amount) => {
                assert!(POOLS.iter().all(|&pool| self.stats.add_to_pool(pool, amount).is_ok()));
            }
            Step::Refill => assert!(POOLS.iter().all(|&pool| self.stats.refill(pool).is_ok())),
            Step::Reload => {
                let (loaded, report) = Attributes::restore::<Subject>(self.stats.save()).unwrap();
                assert!(report.is_clean(), "{report}");
                assert_eq!(loaded, self.stats);
                self.stats = loaded;
            }
        }
    }

    fn live(&self) -> Vec<Modifier<Stat>> {
        self.issued.iter().filter_map(|&(_, modifier)| modifier).collect()
    }
}

fn decimal_steps() -> impl Strategy<Value = Vec<Step>> {
    let flat = prop_oneof![-40..120, (-4..12).prop_map(|tens| tens * 10)].prop_map(|whole: i32| whole as f32);
    let tenths = (-400..400).prop_map(|tenths| tenths as f32 / 10.0);
    steps(prop_oneof![flat, tenths], (-24..=30).prop_map(|twentieths| twentieths as f32 / 20.0))
}

fn wild_steps() -> impl Strategy<Value = Vec<Step>> {
    use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};

    let any_finite = POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO;
    let number = prop_oneof![-2.0..2.0_f32, any_finite, select(&[f32::MIN, -1.0, -0.0, f32::MAX][..])];
    steps(number.clone(), number)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn values_and_pools_match_the_naive_model(steps in decimal_steps()) {
        let (mut run, mut naive) = (Run::new(), Pools { amounts: [50.0; 3], max: 100.0, debt: 0.0 });
        for step in &steps {
            run.take(step);
            let values = expected(run.bases, &run.live());
            prop_assert_eq!(STATS.map(|stat| run.stats.get(stat)), values);
            match *step {
                Step::AddToPools(amount) => naive.add(amount.into()),
                Step::Refill => naive.refill(),
                _ => naive.follow(values[2].into()),
            }
            for (actual, expected) in pools(&run.stats).into_iter().zip(naive.amounts) {
                prop_assert!((f64::from(actual) - expected).abs() < 0.01, "{:?} is not {naive:?}", run.stats);
            }
        }
    }

    #[test]
    fn history_leaves_no_trace_in_a_values_bits(steps in prop_oneof![decimal_steps(), wild_steps()]) {
        let mut run = Run::new();
        for step in &steps {
            run.take(step);
            let mut fresh = subject(run.bases);
            fresh.add_modifiers(run.live()).unwrap();
            let bits = |stats: &Attributes<Stat>| STATS.map(|stat| stats.get(stat).to_bits());
            prop_assert_eq!(bits(&run.stats), bits(&fresh));
        }
    }

    #[test]
    fn values_stay_in_range_and_are_explained_and_tracked(steps in prop_oneof![decimal_steps(), wild_steps()]) {
        let mut run = Run::new();
        for step in steps.iter().filter(|step| !matches!(step, Step::Reload)) {
            let before = run.stats.clone();
            run.take(step);
            let changed = run.stats.take_changed();
            for (stat, value) in run.stats.iter() {
                let why = run.stats.explain(stat);
                let (low, high) = why.limits;
                prop_assert!((low..=high).contains(&value), "{why}");
                prop_assert_eq!(why.rounded.unwrap_or(why.unrounded).clamp(low, high), value, "{}", why);
                prop_assert_eq!(changed.contains(stat), value != before.get(stat), "{}", why);
            }
        }
    }

    #[test]
    fn no_item_heals_by_coming_off_and_going_on(steps in decimal_steps(), share in -0.9..3.0_f32) {
        let mut run = Run::new();
        let item = Modifier::compound(MaxHealth, share).in_layer(2);
        let mut worn = run.stats.add_modifier(item).unwrap();
        for step in &steps {
            run.take(step);
            let before = pools(&run.stats);
            run.stats.remove_modifier(worn).unwrap();
            worn = run.stats.add_modifier(item).unwrap();
            let after = pools(&run.stats);
            prop_assert!(after[0] <= before[0] && after[1] == before[1], "{before:?} became {after:?}");
            // An item that lowers the maximum is a gain when it comes off, which `grow` takes once.
            prop_assert!(share < 0.0 || after[2] <= before[2], "{before:?} became {after:?}");
        }
    }
}

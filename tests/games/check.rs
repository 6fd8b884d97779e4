//! Plays a law on many games, and reports the smallest game for each way in which it breaks.

use std::{
    collections::BTreeMap,
    env,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{
    game::{Game, Loaded},
    recipe::EDITION,
    script::generate,
    shrink::shrink,
};

/// How a game broke a law.
#[derive(Clone, Debug)]
pub struct Broken {
    /// What went wrong, in words that are the same for any game. Shrinking keeps this.
    pub kind: String,
    pub detail: String,
}

pub type Verdict = Result<(), Broken>;

/// Breaks the law with this `kind` unless it `holds`.
pub fn ensure(holds: bool, kind: &str, detail: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(Broken { kind: kind.into(), detail: detail() }) }
}

/// A number from the environment.
pub fn variable(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// `ATTR_GAMES` seeds, or else `quick`, from `ATTR_SEED` on.
pub fn seeds(quick: u64) -> Range<u64> {
    let first = variable("ATTR_SEED").unwrap_or(0);
    first..first + variable("ATTR_GAMES").unwrap_or(quick)
}

/// Plays a law on a game. A panic breaks every law.
pub fn judge(game: &Loaded<'_>, law: &impl Fn(&Loaded<'_>) -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(|| law(game))).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Broken { kind: "a panic".into(), detail: message.unwrap_or_default().into() })
    })
}

/// Fails the test if any game breaks the law.
pub fn check(law: impl Fn(&Loaded<'_>) -> Verdict) {
    let report = report(seeds(16), EDITION, &law);
    assert!(report.is_empty(), "\n{report}");
}

/// For each way in which the law breaks, the seeds and the first of their games, shrunk.
pub fn report(seeds: Range<u64>, edition: u32, law: &impl Fn(&Loaded<'_>) -> Verdict) -> String {
    let mut failures: BTreeMap<String, (Broken, Game, Vec<u64>)> = BTreeMap::new();
    let (shuffles, mut played) = (variable("ATTR_SHUFFLES").unwrap_or(0), 0);
    for seed in seeds {
        let game = generate(seed, edition);
        let versions =
            game.load().unwrap_or_else(|error| panic!("invalid content:\n{error}\n{game}")).versions;
        for (order, steps) in (0..=shuffles).map(|number| game.shuffled(number)) {
            played += steps.len();
            if let Err(broken) =
                judge(&Loaded { seed: order, versions: versions.clone(), steps: &steps }, law)
            {
                let game = Game { seed: order, steps, versions: game.versions.clone() };
                failures.entry(broken.kind.clone()).or_insert((broken, game, Vec::new())).2.push(seed);
                break;
            }
        }
    }
    println!("{played} steps were played");
    let describe = |(broken, game, seeds): (Broken, Game, Vec<u64>)| {
        let (game, Broken { kind, detail }) = shrink(game, broken, law);
        let first = &seeds[..seeds.len().min(20)];
        format!("BROKEN: {kind}, in {} games, first {first:?}\n{detail}\n{game}\n", seeds.len())
    };
    failures.into_values().map(describe).collect()
}

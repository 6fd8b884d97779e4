//! Cuts a game down to what it takes to break a law.

use std::collections::BTreeSet;

use attr_core::prelude::*;

use crate::{
    check::{Broken, Verdict, ensure, judge, report},
    game::{Game, Loaded},
    node::Node,
    schema::GameRules,
    step::{AbilityCall, ActorCall, EffectCall, Step, With},
};

struct Shrinker<'a, L> {
    game: Game,
    /// The rules of `game`, which need no loading while only its steps are cut.
    versions: Vec<GameRules>,
    broken: Broken,
    law: &'a L,
    cuts: u32,
}

/// Drops steps, definitions, keys and list items, for as long as the content stays valid and the law
/// breaks in the same way.
pub fn shrink(game: Game, broken: Broken, law: &impl Fn(&Loaded<'_>) -> Verdict) -> (Game, Broken) {
    let versions = game.load().expect("it has been played").versions;
    let mut shrinker = Shrinker { game, versions, broken, law, cuts: 0 };
    loop {
        let cuts = shrinker.cuts;
        shrinker.drop_steps();
        shrinker.drop_versions();
        shrinker.drop_keys();
        shrinker.drop_details();
        if shrinker.cuts == cuts {
            return (shrinker.game, shrinker.broken);
        }
    }
}

impl<L: Fn(&Loaded<'_>) -> Verdict> Shrinker<'_, L> {
    /// Keeps the cut if the law still breaks.
    fn attempt(&mut self, cut: impl FnOnce(&mut Game)) -> bool {
        let mut game = self.game.clone();
        cut(&mut game);
        let loaded = match game.versions == self.game.versions {
            true => Ok(Loaded { seed: game.seed, versions: self.versions.clone(), steps: &game.steps }),
            false => game.load(),
        };
        let Ok(loaded) = loaded else { return false };
        let Some(broken) = judge(&loaded, self.law).err().filter(|it| it.kind == self.broken.kind) else {
            return false;
        };
        (self.versions, self.broken) = (loaded.versions, broken);
        self.game = game;
        self.cuts += 1;
        true
    }

    fn drop_steps(&mut self) {
        for size in [64, 16, 4, 1] {
            let mut end = self.game.steps.len();
            while end > 0 {
                let start = end.saturating_sub(size);
                self.attempt(|game| _ = game.steps.drain(start..end));
                end = start;
            }
        }
    }

    fn drop_versions(&mut self) {
        // The game may as well start with its first patch.
        while let Some((place, version)) =
            self.game.steps.iter().enumerate().find_map(|(place, step)| Some((place, step.version()?)))
            && self.attempt(|game| {
                game.steps.remove(place);
                game.versions[0] = game.versions[version].clone();
            })
        {}
        for version in 0..self.game.versions.len() {
            if !self.game.uses(version) {
                self.game.versions[version] = Node::EMPTY;
            }
        }
    }

    /// Drops each node from all versions at once or, failing that, from each alone.
    fn drop_keys(&mut self) {
        let paths: BTreeSet<_> = self.game.versions.iter().flat_map(Node::paths).collect();
        let mut paths = Vec::from_iter(paths);
        // Large parts go first, and a list's later items before those whose going would move them.
        paths.sort_by(|a, b| a.len().cmp(&b.len()).then(b.cmp(a)));
        for path in paths {
            let has = |game: &Game, version: usize| game.versions[version].clone().remove(&path).is_some();
            let holders: Vec<_> = (0..self.game.versions.len()).filter(|&it| has(&self.game, it)).collect();
            let from_all = |game: &mut Game| game.versions.iter_mut().for_each(|it| _ = it.remove(&path));
            if !holders.is_empty() && !self.attempt(from_all) && holders.len() > 1 {
                for version in holders {
                    self.attempt(|game| _ = game.versions[version].remove(&path));
                }
            }
        }
    }

    fn drop_details(&mut self) {
        for place in 0..self.game.steps.len() {
            for detail in (0..details(&mut self.game.steps[place]).map_or(0, |with| with.0.len())).rev() {
                self.attempt(|game| _ = details(&mut game.steps[place]).map(|with| with.0.remove(detail)));
            }
        }
    }
}

fn details(step: &mut Step) -> Option<&mut With> {
    match step {
        Step::Actor(
            _,
            ActorCall::Apply(_, with)
            | ActorCall::Cue(with)
            | ActorCall::Damage(.., with)
            | ActorCall::Heal(.., with),
        )
        | Step::Effect(.., EffectCall::Replace(_, with))
        | Step::Ability(.., AbilityCall::Cast(with) | AbilityCall::Press(with) | AbilityCall::Aim(with)) => {
            Some(with)
        }
        _ => None,
    }
}

#[test]
fn a_planted_law_shrinks_to_one_effect_and_three_steps() {
    let nothing_stacks = |game: &Loaded<'_>| {
        let mut world = game.world();
        game.steps.iter().try_for_each(|step| {
            let is_apply = matches!(step, Step::Actor(_, ActorCall::Apply(..)));
            _ = game.play(step, &mut world);
            let stacked = world.drain_events().any(|event| {
                matches!(event.kind, EventKind::Effect { moment: EffectMoment::StacksChanged { .. }, .. })
            });
            ensure(!(is_apply && stacked), "an effect stacks", String::new)
        })
    };
    // A fixed edition, so that new keys cannot change which game is found.
    let report = report(0..3, 2, &nothing_stacks);
    let (content, steps) =
        report.split_once("# content, version 0\n").unwrap().1.split_once("# steps\n").unwrap();
    let content: toml::Table = content.parse().unwrap();
    let effects = content["effects"].as_table().unwrap();
    let (name, effect) = effects.iter().next().unwrap();
    let keys = |table: &toml::Value| table.as_table().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!((content.len(), effects.len()), (1, 1), "{report}");
    assert_eq!(keys(effect), ["duration", "stacking"], "{report}");
    assert_eq!(keys(&effect["stacking"]), ["limit"], "{report}");

    let steps: Vec<_> = steps.trim().lines().collect();
    let apply = format!("Apply({name:?}, With([]))");
    assert!(
        matches!(steps[..], [a, b, c] if a.starts_with("Spawn") && b.contains(&apply) && c.contains(&apply)),
        "{report}"
    );
}

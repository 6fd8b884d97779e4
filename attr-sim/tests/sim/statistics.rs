//! Means and intervals that arithmetic confirms.

use crate::harness::*;

/// 100 damage every 2 s, with a 25% chance to double.
fn mage(top: &str) -> String {
    format!("{top}\n{DUMMY}actors.mage = {{ row = 'units.csv:Mage', team = 0, priority = 'bolt' }}\n")
}

#[test]
fn damage_has_a_binomials_spread_and_an_unrelated_proc_leaves_a_difference_sharp() {
    let content = "effects.sparks = { duration = 'forever', reactions = { on = 'hit_dealt', chance = '50%', then.cue = 'spark' } }";
    let variant = "[variants.wand]\n'actors.mage.effects' = ['sparks']\n'actors.mage.set.Attack' = 101";
    let report = run(content, &(mage("length = 300\nruns = 1000") + variant));
    let dps = report.get("actors.mage.dps").unwrap();
    // 150 hits, each with a variance of 100² × 0.25 × 0.75, over 300 s.
    let sd = (150.0_f64 * 1875.0).sqrt() / 300.0;
    assert_near(dps.mean, 62.5, 3.0 * sd / 1000_f64.sqrt());
    assert_near(dps.sd, sd, 0.12);
    assert_near(dps.error, 1.962 * dps.sd / 1000_f64.sqrt(), 1e-4);
    let difference = report.get("variants.wand.actors.mage.dps.difference").unwrap();
    assert_near(difference.mean, 0.625, 0.01);
    // Each run differs by exactly 1%.
    assert_near(difference.error, 0.01 * dps.error, 1e-6);
}

#[test]
fn an_actor_that_a_variant_adds_leaves_the_others_their_luck() {
    let variant = "[variants.help]\nactors.aide = { row = 'units.csv:Mage', team = 0, priority = 'bolt' }";
    let report = run("", &(mage("length = 30\nruns = 20") + variant));
    assert_eq!(report.get("variants.help.actors.mage.dps.difference").unwrap().sd, 0.0);
    assert!(report.get("variants.help.actors.aide.dps").unwrap().difference.is_none());
}

#[test]
fn equal_fighters_win_equally_whichever_is_listed_first() {
    for (length, ability) in [("300", "bolt"), ("300", "jab"), ("'99 turns'", "swing")] {
        let content = "abilities.swing = { delivery = 'target', on_hit.damage = 'source.Attack' }";
        let fighter = |name: &str, team: u32| {
            format!(
                "actors.{name} = {{ row = 'units.csv:Mage', team = {team}, priority = '{ability}', set.Attack = 300 }}\n"
            )
        };
        let rates = |actors: [String; 2]| {
            let report = run(content, &format!("length = {length}\nruns = 400\n{}", actors.concat()));
            ["a", "b"].map(|name| report.get(&format!("actors.{name}.win_rate")).unwrap())
        };
        let [a, b] = rates([fighter("a", 0), fighter("b", 1)]);
        assert_near(a.mean, b.mean, 1.5 * (a.error + b.error));
        assert_near(a.mean + b.mean, 1.0, 1e-9);
        assert_eq!(rates([fighter("b", 1), fighter("a", 0)]), [a, b]);
    }
}

#[test]
fn nineteen_intervals_in_twenty_hold_the_true_mean() {
    let folder = Folder::new("", "");
    let holds = |seed: &u32| {
        folder.write_scenario(&mage(&format!("length = 20\nruns = 12\nseed = {seed}")));
        let dps = folder.run().get("actors.mage.dps").unwrap();
        (dps.mean - 62.5).abs() <= dps.error
    };
    // Three standard deviations of a count of 950 in 1,000.
    assert_near((0..1000).filter(holds).count() as f64, 950.0, 21.0);
}

#[test]
fn any_number_of_threads_gives_the_same_json() {
    let more =
        "variants.strong.actors.mage.set.Attack = 120\ntournament = { rows = 'units.csv', priority = 'jab' }";
    let top = "length = { time = 20, vary = '20%' }\nruns = { error = '2%', max = 300 }";
    let scenario = Folder::new("", &(mage(top) + more)).load().unwrap();
    let [one, four] = [1, 4].map(|threads| scenario.run_with(threads, |_, _| {}).unwrap().to_json());
    assert_eq!(one, four);
}

#[test]
fn it_stops_at_the_wanted_error_or_says_that_it_could_not() {
    let report = run("", &mage("length = 20\nruns = { error = '1%', max = 100000 }"));
    let dps = report.get("actors.mage.dps").unwrap();
    assert!(dps.error <= 0.01 * dps.mean);
    // (1.96 × 6.85 / 0.625)² is 461.
    assert!((400..=600).contains(&dps.runs), "{}", dps.runs);
    assert_eq!(json(&report)["runs"], dps.runs);
    let report = run("", &mage("length = 20\nruns = { error = '1%', max = 150 }"));
    assert_has(&report.to_string(), "The wanted error was not reached in 150 runs");
}

#[test]
fn a_varied_length_is_uniform() {
    let duration =
        run("", &mage("length = { time = 10, vary = '20%' }\nruns = 1000")).get("duration").unwrap();
    assert_near(duration.mean, 10.0, 0.12);
    assert_near(duration.sd, 4.0 / 12_f64.sqrt(), 0.06);
}

#[test]
fn no_wins_still_has_an_interval() {
    let rate = run("", &mage("length = 4\nruns = 100")).get("actors.mage.win_rate").unwrap();
    assert_eq!((rate.mean, rate.error), (0.0, 0.0));
    assert_near(rate.interval.unwrap()[1], 3.8415 / 103.8415, 1e-4);
}

#[test]
fn what_happens_in_some_runs_is_averaged_over_all() {
    let content = "effects.mark.duration = 'forever'
        abilities.try = { cooldown = 99, on_activate.when = { chance = '30%', then.apply = 'mark' } }";
    let scenario = mage("length = 5\nruns = 1000").replace("'bolt'", "'try'");
    let uptime = run(content, &scenario).get("actors.mage.uptime.mark").unwrap();
    assert_near(uptime.mean, 0.3, 0.045);
    assert_near(uptime.sd, (uptime.mean * (1.0 - uptime.mean) * 1000.0 / 999.0).sqrt(), 1e-9);
}

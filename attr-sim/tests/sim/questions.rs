//! Variants, sweeps, weights, tournaments and expectations.

use attr_sim::Baseline;

use crate::harness::*;

#[test]
fn a_variant_changes_any_value_of_the_content() {
    let content =
        "abilities.zap = { extends = 'jab', stats.power = [10, 20], on_hit.damage = 'ability.power' }";
    for (change, dps) in [
        ("'abilities.zap.stats.power' = 30", 30.0),
        ("'content.abilities.zap.stats.power[0]' = 15", 15.0),
        ("abilities.zap.on_hit.damage = [7, 9]", 7.0),
        ("'abilities.zap.on_hit[0].damage.amount' = '3 * source.Attack'", 30.0),
        ("'abilities.jab.cooldown' = 2", 5.0),
        ("'abilities.zap.cooldown.duration' = '500ms'", 20.0),
        ("abilities.zap.cast_time = 1", 5.0),
        ("'combat.calculation.chance' = '100%'", 20.0),
        ("'actors.fighter.abilities' = { zap = 2 }", 20.0),
        ("'actors.fighter.priority[0]' = 'bolt'", 5.0),
    ] {
        let report = drill(content, "10", &format!("priority = ['zap']\n[variants.'v1.2']\n{change}"));
        let found = report.get("variants.v1.2.actors.fighter.dps").unwrap();
        assert_eq!((found.mean, found.difference.unwrap().mean), (dps, dps - 10.0), "{change}");
    }
}

#[test]
fn a_sweep_plays_the_base_and_each_variant_at_each_value() {
    let scenario = format!(
        "length = 10\nruns = 1\n{DUMMY}actors.wolf = {{ row = 'curves.csv:Wolf', team = 0, priority = 'jab' }}
        variants.pack.actors.wolf.count = 2
        sweep = {{ key = 'actors.wolf.level', from = 1, to = 11, step = 5 }}"
    );
    let report = run("", &scenario);
    for (place, (level, dps)) in [(1.0, 10.0), (6.0, 20.0), (11.0, 30.0)].into_iter().enumerate() {
        assert_eq!(json(&report)["sweep"]["points"][place]["value"], level);
        let means = [("actors.wolf.dps", dps), ("variants.pack.actors.wolf.dps", 2.0 * dps)];
        assert_means(&report, &format!("sweep.points[{place}]."), &means);
    }
}

#[test]
fn a_weight_is_the_worth_of_one_point() {
    let scenario = format!(
        "length = 100\nruns = 40\nweights.points = 10\n{DUMMY}
        actors.mage = {{ row = 'units.csv:Mage', team = 0, priority = 'bolt', add.attack = 100 }}"
    );
    let report = run("", &scenario);
    // The rate is attack × (1 + crit) / 2, at 200 attack. A point of a chance is 1%.
    assert_near(mean(&report, "weights.attributes.Attack"), 0.625, 0.015);
    assert_near(mean(&report, "weights.attributes.Crit"), 1.0, 0.2);
    assert_eq!(mean(&report, "weights.attributes.Spirit"), 0.0);
}

#[test]
fn a_tournament_ranks_every_row() {
    let expect = "expect = { 'tournament.rows.*.win_rate' = ['10%', '90%'] }";
    let folder = Folder::new(
        "",
        &format!(
            "length = 99\nruns = 400\ntournament = {{ rows = 'league.csv', priority = 'jab' }}\n{expect}"
        ),
    );
    folder.write("league.csv", "Name,Max Health,Attack,Crit\nWeak,10,1,0\nLucky,20,10,50%\nPlain,20,10,0\n");
    let report = folder.run();
    // Going first, Lucky always wins. Going second, it needs its one hit to be critical.
    assert_near(mean(&report, "tournament.rows.Lucky.against.Plain"), 0.75, 0.065);
    assert_near(mean(&report, "tournament.rows.Lucky.win_rate"), 0.875, 0.035);
    assert_eq!(mean(&report, "tournament.rows.Weak.win_rate"), 0.0);
    assert_eq!(json(&report)["fights"], 3 * 400);
    assert_has(&report.to_string(), "1 Lucky");
    assert_has(&report.to_string(), "FAILED tournament.rows.Weak.win_rate is 0,");
    let mut log = Vec::new();
    folder.load().unwrap().replay(Some("Plain vs Weak"), 1, &mut log).unwrap();
    assert_has(&String::from_utf8(log).unwrap(), "Weak is killed by Plain");
}

#[test]
fn a_mean_outside_its_range_fails() {
    for (expectation, passes) in [
        ("'actors.fighter.dps' = [10, 10]", true),
        ("actors.fighter.dps = [10.1, inf]", false),
        ("'actors.fighter.damage.jab.share' = ['90%', '100%']", true),
        ("'actors.fighter.damage.bolt.share' = [0, 0.1]", true),
        ("'actors.fighter.damage.bolt.share' = [0.1, 1]", false),
        ("'actors.fighter.time_to_kill' = [0, inf]", false),
        ("'actors.*.dps' = [1, 20]", false),
    ] {
        let report = drill("", "10", &format!("priority = 'jab'\n[expect]\n{expectation}"));
        assert_eq!(report.passed(), passes, "{expectation}");
    }
}

#[test]
fn a_comparison_lists_what_chance_does_not_explain() {
    let scenario = |seed: u32, attack: u32| {
        let mage = format!(
            "actors.mage = {{ row = 'units.csv:Mage', team = 0, priority = 'bolt', set.Attack = {attack} }}"
        );
        run("", &format!("length = 40\nruns = 100\nseed = {seed}\n{DUMMY}{mage}"))
    };
    let load = |json: &str| {
        let folder = Folder::new("", "");
        folder.write("old.json", json);
        Baseline::load(folder.0.path().join("old.json"))
    };
    let baseline = load(&scenario(1, 100).to_json()).unwrap();
    let changes = |mut report: attr_sim::Report| {
        report.compare(&baseline);
        let changes = json(&report)["comparison"]["changes"].as_array().unwrap().clone();
        changes.iter().map(|it| it["path"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert!(changes(scenario(2, 100)).is_empty());
    assert_eq!(
        changes(scenario(2, 110)),
        ["actors.mage.dps", "actors.mage.damage_dealt", "actors.dummy.damage_taken"]
    );
    let error = load("[1]").unwrap_err();
    assert_has(&error.to_string(), "old.json: this is not a result");
}

//! Designers have scenarios and results like those in `stored/`. They must load for ever.

use attr_sim::{Baseline, Report, Scenario};

use crate::harness::{assert_means, json};

#[derive(attr_core::AttributeData, serde::Deserialize)]
struct Unit {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0)]
    power: f32,
}

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sim/stored");

fn run(scenario: &str) -> Report {
    Scenario::load::<Unit>(format!("{FOLDER}/{scenario}.toml")).unwrap().run().unwrap()
}

#[test]
fn stored_scenarios_play() {
    // Each of the four jabs waits for the next turn.
    let damage =
        [("actors.fighter.damage_dealt", 40.0), ("variants.strong.actors.fighter.damage_dealt", 120.0)];
    assert_means(&run("turns"), "", &damage);
    // The mage fells the fighter with one jab, and nobody fells the dummy.
    assert_means(&run("tournament"), "tournament.rows.", &[("Mage.win_rate", 0.5), ("Dummy.win_rate", 0.0)]);
    // The boss deals only its events' 3 damage, at 2, 6 and 10 s.
    assert_means(&run("boss"), "actors.boss.", &[("damage_dealt", 9.0)]);
}

#[test]
fn stored_results_can_be_compared_with() {
    for scenario in ["turns", "tournament"] {
        let mut report = run(scenario);
        report.compare(&Baseline::load(format!("{FOLDER}/{scenario}.json")).unwrap());
        let comparison = &json(&report)["comparison"];
        for list in ["changes", "removed"] {
            assert_eq!(comparison[list], serde_json::json!([]), "{scenario}: {list}");
        }
    }
}

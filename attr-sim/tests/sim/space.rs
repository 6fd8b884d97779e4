//! Distance, areas and accuracy.

use crate::harness::*;

const CONTENT: &str = r#"
abilities.arrow = { cooldown = 99, delivery.projectiles = { speed = 10, range = 30 }, on_hit.damage = "100 - distance" }
abilities.lance = { cooldown = 99, delivery.hitscan = { range = 30, pierce = 1 }, on_hit.damage = 1 }
abilities.stomp = { cooldown = 99, delivery.area.radius = 5, on_hit.damage = 1 }
abilities.bomb = { cooldown = 99, delivery.area = { radius = 5, at = "point", range = 25 }, on_hit.damage = 1 }
abilities.pool = { cooldown = 99, delivery.area = { radius = 5, at = "point", duration = 3.5, rehit = 1 }, on_hit.damage = 1 }
abilities.rush = { cooldown = 99, delivery.dash = { speed = 10, duration = 1 }, on_hit.damage = 1 }
abilities.dart = { cooldown = 0.1, delivery.hitscan.range = 30, on_hit.damage = 1 }
"#;

/// What one cast deals to four enemies.
fn dealt(length: &str, ability: &str, keys: &str) -> f64 {
    let keys = format!(
        "priority = '{ability}'\n{keys}\n[actors.crowd]\nrow = 'units.csv:Dummy'\nteam = 1\ncount = 3"
    );
    mean(&drill(CONTENT, length, &keys), "actors.fighter.damage_dealt")
}

#[test]
fn a_projectile_takes_time_and_falls_short_beyond_its_range() {
    assert_eq!(dealt("1.9", "arrow", "distance = 20"), 0.0);
    assert_eq!(dealt("2.1", "arrow", "distance = 20"), 80.0);
    assert_eq!(dealt("9", "arrow", "distance = 31"), 0.0);
    assert_eq!(dealt("'1 turn'", "arrow", "distance = 20"), 80.0);
}

#[test]
fn areas_and_piercing_shots_reach_several() {
    for (ability, keys, expected) in [
        ("stomp", "", 4.0),
        ("stomp", "area_targets = 2", 2.0),
        ("stomp", "distance = 6", 0.0),
        ("bomb", "distance = 20", 4.0),
        ("bomb", "distance = 26", 0.0),
        ("pool", "area_targets = 3", 3.0 * 4.0),
        ("lance", "", 2.0),
        ("rush", "distance = 10", 4.0),
        ("rush", "distance = 11", 0.0),
    ] {
        assert_eq!(dealt("10", ability, keys), expected, "{ability} with {keys}");
    }
}

#[test]
fn an_event_moves_actors_into_range() {
    let keys = "priority = 'bomb'\ndistance = 40\n[[events]]\nat = 5\ndistance = 10";
    let means = [("priority[0].refused.range", 1.0), ("damage_dealt", 1.0)];
    assert_means(&drill(CONTENT, "10", keys), "actors.fighter.", &means);
}

#[test]
fn accuracy_is_the_share_of_shots_that_land() {
    let report = drill(CONTENT, "100", "priority = 'dart'\n[space]\naccuracy = '70%'");
    let [hits, misses] =
        ["hits", "misses"].map(|it| mean(&report, &format!("actors.fighter.damage.dart.{it}")));
    assert_eq!(hits + misses, 1000.0);
    assert_near(hits, 700.0, 32.0);
}

#[test]
fn an_aura_reaches_those_within_its_radius() {
    let content = "effects.dread.duration = 1
        effects.presence = { duration = 'forever', aura = { effect = 'dread', radius = 10, affects = 'hostile' } }";
    let keys = "effects = 'presence'\ndistance = 20\n[[events]]\nat = 6\ndistance = 10";
    assert_means(&drill(content, "10", keys), "actors.dummy.", &[("uptime.dread", 0.4)]);
}

#[test]
fn an_actors_own_distance_comes_before_the_scenarios() {
    assert_eq!(dealt("10", "stomp", "[space]\ndistance = 20"), 0.0);
    assert_eq!(dealt("10", "stomp", "distance = 2\n[space]\ndistance = 20"), 4.0);
}

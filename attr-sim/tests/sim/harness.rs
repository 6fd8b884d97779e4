//! One small game, and a folder to put its scenarios in.

use std::fs;

use attr_core::{content::ContentError, prelude::*};
use attr_sim::{Report, Scenario};
use serde_json::Value;
use tempfile::TempDir;

#[derive(AttributeData, serde::Deserialize)]
pub struct Unit {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, max = 100, pool)]
    mana: f32,
    #[attribute(default = 0)]
    spirit: f32,
    #[attribute(min = 0)]
    attack: f32,
    #[attribute(min = 0, max = 1, default = 0)]
    crit: f32,
}

const UNITS: &str = "Name,Max Health,Attack,Crit\nMage,1000,100,25%\nFighter,100,10,0\nDummy,1000000,0,0\n";
const CURVES: &str = "---,1,11\nWolf.MaxHealth,100,200\nWolf.Attack,10,30\n";

const CONTENT: &str = r#"
regeneration = { pool = "Mana", rate = "Spirit", period = 1 }

[combat]
vital = "Health"
calculation = { amount = "2 * hit.amount", chance = "source.Crit" }

[abilities.bolt]
cast_time = 2
delivery = "target"
on_hit.damage = "source.Attack"

[abilities.jab]
cooldown = 1
delivery = "target"
on_hit.damage = "source.Attack"
"#;

/// A target that outlasts any fight.
pub const DUMMY: &str = "actors.dummy = { row = 'units.csv:Dummy', team = 1 }\n";

pub struct Folder(pub TempDir);

impl Folder {
    /// `content` comes on top of the common content.
    pub fn new(content: &str, scenario: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("units.csv", UNITS);
        folder.write("curves.csv", CURVES);
        folder.write("common.toml", CONTENT);
        folder.write("more.toml", content);
        folder.write_scenario(scenario);
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// The line that names the content is the first, so `scenario` starts on line 2.
    pub fn write_scenario(&self, scenario: &str) {
        self.write("test.toml", format!("content = ['common.toml', 'more.toml']\n{}", scenario.trim_start()));
    }

    pub fn load(&self) -> Result<Scenario<UnitAttribute>, ContentError> {
        Scenario::load::<Unit>(self.0.path().join("test.toml"))
    }

    pub fn run(&self) -> Report {
        self.load().unwrap().run().unwrap()
    }
}

pub fn run(content: &str, scenario: &str) -> Report {
    Folder::new(content, scenario).run()
}

/// One `fighter` with these keys against the dummy, for `length`.
pub fn drill(content: &str, length: &str, keys: &str) -> Report {
    let fighter = format!("[actors.fighter]\nrow = 'units.csv:Fighter'\nteam = 0\n{keys}");
    run(content, &format!("length = {length}\nruns = 2\n{DUMMY}{fighter}"))
}

pub fn json(report: &Report) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

#[track_caller]
pub fn mean(report: &Report, path: &str) -> f64 {
    report.get(path).unwrap_or_else(|| panic!("no {path} in {}", report.to_json())).mean
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

/// Checks the means beneath `start`.
#[track_caller]
pub fn assert_means(report: &Report, start: &str, means: &[(&str, f64)]) {
    for (rest, expected) in means {
        let found = mean(report, &format!("{start}{rest}"));
        assert!((found - expected).abs() < 1e-6, "{start}{rest} is {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

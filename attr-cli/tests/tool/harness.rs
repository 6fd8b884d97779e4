use std::{fs, path::PathBuf, process::ExitCode};

use attr_cli::Tool;
use attr_core::prelude::*;
use serde::Deserialize;
use tempfile::TempDir;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Level,
    MaxHealth,
    Health,
    Attack,
    SpellPower,
    CriticalRate,
}

#[derive(AttributeData, Deserialize)]
#[attribute(types = Stat)]
pub struct Hero {
    #[allow(dead_code)]
    name: String,
    #[attribute(type = "Level", min = 1, max = 60, default = 1)]
    level: u8,
    /// Health before levels add to it.
    #[attribute(type = "MaxHealth", min = 1, formula = max_health + 10.0 * (level - 1.0))]
    max_health: f32,
    #[attribute(type = "Health", min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(type = "Attack", min = 0, max = 100)]
    attack: f32,
    #[attribute(type = "SpellPower", min = 0, default = 0, alias = "Magic")]
    spell_power: f32,
    #[attribute(type = "CriticalRate", min = 0, max = 1, default = 0.05, unit = "percent")]
    critical_rate: f32,
}

#[derive(AttributeData, Deserialize)]
#[attribute(types = Stat)]
pub struct Monster {
    #[allow(dead_code)]
    name: String,
    #[attribute(type = "MaxHealth", min = 1)]
    max_health: f32,
    #[attribute(type = "Health", min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(type = "Attack", min = 0, max = 9000)]
    attack: f32,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
pub struct Shot {
    pierces: bool,
}

struct Thorns;

impl Behaviour<Stat, Shot> for Thorns {}

pub fn tool() -> Tool<Stat, Shot> {
    Tool::new().actor::<Hero>().actor::<Monster>().behaviour("thorns", Thorns)
}

pub const HEROES: &str = "Name,Max Health,Attack,Spell Power\nMage,80,5,40\nKnight,150,20,0\n";

/// A temporary folder of files.
pub struct Folder(TempDir);

/// What a command printed, with the folder's path left out.
#[derive(Debug)]
pub struct Output {
    pub code: u8,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs a command line, in which `./` stands for the folder.
    pub fn run(&self, line: &str) -> Output {
        let root = self.path("").display().to_string();
        let arguments = ["tool"].into_iter().chain(line.split_whitespace()).map(|it| it.replace("./", &root));
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let code = tool().run_with(arguments, &mut out, &mut err);
        let [out, err] = [out, err].map(|bytes| String::from_utf8(bytes).unwrap().replace(&root, ""));
        Output { code: (0..3).find(|&it| ExitCode::from(it) == code).unwrap(), out, err }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

//! A small game's tool for its designers. The game is this struct, and the files in `game/`.
//!
//! ```sh
//! cargo run --release -p balance -- sim examples/balance/game/boss.toml --html report.html
//! ```

#[derive(attr_core::AttributeData, serde::Deserialize)]
struct Fighter {
    #[attribute(min = 1)]
    max_health: f32,
    #[attribute(min = 0, max = max_health, pool)]
    health: f32,
    #[attribute(min = 0, default = 0)]
    max_mana: f32,
    #[attribute(min = 0, max = max_mana, pool)]
    mana: f32,
    /// Mana regained in a second.
    #[attribute(min = 0, default = 0)]
    spirit: f32,
    /// What every ability scales with.
    #[attribute(min = 0)]
    power: f32,
    #[attribute(min = 0, default = 0)]
    armour: f32,
    #[attribute(min = 0, default = 0, unit = "percent")]
    haste: f32,
    #[attribute(min = 0, max = 1, default = 0.05, unit = "percent")]
    critical_rate: f32,
}

fn main() -> std::process::ExitCode {
    attr_cli::run::<Fighter>()
}

#[test]
fn every_file_passes_the_check() {
    let (tool, mut errors) = (attr_cli::Tool::<FighterAttribute>::new().actor::<Fighter>(), Vec::new());
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/game");
    let code = tool.run_with(["balance", "check", folder], &mut Vec::new(), &mut errors);
    assert_eq!(code, std::process::ExitCode::SUCCESS, "{}", String::from_utf8_lossy(&errors));
}

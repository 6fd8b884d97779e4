//! `sim`: plays a scenario, and says who wins, by how much and why.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use attr_core::{AttributeType, EffectContext, content::ContentError};
use attr_sim::{Baseline, Report, Rows, Scenario};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    console::{Console, Failure},
    diagnostic::{self, Diagnostic},
    game::Game,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The scenario, a TOML file
    file: PathBuf,
    /// Write every figure to this file, as JSON
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Write a page with charts to this file
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// How many threads to use. The numbers are the same on any [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Show what has changed since this earlier result of --json
    #[arg(long, value_name = "JSON")]
    compare: Option<PathBuf>,
    /// Print the log of the one run with this seed
    #[arg(long, value_name = "SEED", conflicts_with_all = ["json", "html", "compare"])]
    replay: Option<u64>,
    /// The fight to replay: a variant, or a tournament's "A vs B" [default: the base]
    #[arg(long, value_name = "NAME", requires = "replay")]
    variant: Option<String>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let (scenario, diagnostics) = load(game, &args.file);
    console.report(&diagnostics)?;
    let scenario = scenario.ok_or(Failure::Faults(Vec::new()))?;
    if let Some(seed) = args.replay {
        return scenario.replay(args.variant.as_deref(), seed, console.out).map_err(|error| {
            match error.kind() {
                io::ErrorKind::InvalidInput => Failure::Misuse(error.to_string()),
                _ => error.into(),
            }
        });
    }
    // Read first, so that a wrong file costs no run, and so that `--json` may replace it.
    let baseline = args.compare.as_ref().map(Baseline::load).transpose();
    let baseline = baseline.map_err(|error| diagnostic::of_content(&error))?;
    let bar = if console.has_colour { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.set_style(
        ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} fights, {eta} left")
            .expect("it is valid"),
    );
    let report = scenario.run_with(args.threads.unwrap_or(0).into(), |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    let mut report =
        report.map_err(|error| Diagnostic::error(format!("cannot start the threads: {error}")))?;
    baseline.iter().for_each(|baseline| report.compare(baseline));
    type Render = fn(&Report) -> String;
    let outputs: [(_, Render); 2] = [(&args.json, Report::to_json), (&args.html, Report::to_html)];
    let unwritten = outputs.into_iter().filter_map(|(path, render)| {
        let error = fs::write(path.as_ref()?, render(&report)).err()?;
        Some(Diagnostic::error(format!("cannot write it: {error}")).in_file(path.as_ref()?))
    });
    let unwritten: Vec<Diagnostic> = unwritten.collect();
    let printed = write!(console.out, "{report}");
    if report.passed() && unwritten.is_empty() { Ok(printed?) } else { Err(unwritten.into()) }
}

/// The scenario if it has no mistake, and all that is wrong or doubtful in it and in the files that it names.
pub(crate) fn load<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    path: &Path,
) -> (Option<Scenario<K, C>>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let loaded = Scenario::load_with(path, game.builder(), |path| {
        let mut sheet = game.sheet(path).map_err(|faults| {
            diagnostics.extend(faults);
            "it has mistakes"
        })?;
        diagnostics.append(&mut sheet.warnings);
        let text =
            |faults: Vec<Diagnostic>| faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        Ok::<_, &str>(Rows::from_fn(sheet.names.clone(), move |place, level| {
            sheet.actor_at(place, level).map_err(text)
        }))
    });
    let problems = loaded.as_ref().map_or_else(ContentError::problems, Scenario::warnings);
    diagnostics.extend(problems.iter().map(Diagnostic::from));
    (loaded.ok(), diagnostics)
}

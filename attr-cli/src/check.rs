//! `check`: every mistake in content, sheets, curves and scenarios.

pub(crate) mod files;
mod unused;
mod watch;

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use attr_core::{AttributeType, EffectContext, content::Content};
use serde_json::{Value, json};

use self::files::{Files, Kind};
use crate::{
    console::{Console, Failure, printable},
    diagnostic::{Diagnostic, Severity, Sources},
    game::{Game, Tables},
    sim,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files and folders. All the content among them is checked as one
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    /// Each mistake with its source line
    Text,
    /// One JSON object on one line
    Json,
}

#[derive(Default)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    /// One line for each thing that passed, with what it was read as.
    passed: Vec<String>,
    /// The names that no other content uses, under the top-level key that declares them.
    unused: BTreeMap<&'static str, Vec<String>>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    if args.watch {
        return Err(watch::forever(&args.paths, &mut || {
            check(game, &args.paths).print(args.format, console)
        })
        .into());
    }
    let report = check(game, &args.paths);
    let printed = report.print(args.format, console);
    if report.count(Severity::Error) > 0 { Err(Failure::Faults(Vec::new())) } else { Ok(printed?) }
}

fn check<K: AttributeType, C: EffectContext>(game: &Game<K, C>, paths: &[PathBuf]) -> Report {
    let Files { found, faults } = Files::find(paths);
    let (mut report, mut content) = (Report { diagnostics: faults, ..Report::default() }, Vec::new());
    let mut scenarios = Vec::new();
    for path in found {
        match Kind::of(&path, game) {
            Kind::Content => content.push(path),
            Kind::Scenario => scenarios.push(path),
            Kind::Sheet => report.add_tables(&path, game.tables(&path)),
        }
    }
    if !content.is_empty() {
        match game.rules(&content) {
            Ok(rules) => {
                let Content { effects, abilities, items, .. } = rules.content();
                let mut counts = vec![counted(effects.len(), "effect"), counted(abilities.len(), "ability")];
                counts.extend((!items.is_empty()).then(|| counted(items.len(), "item")));
                report.passed.push(format!(
                    "{}: {}",
                    counted(content.len(), "content file"),
                    counts.join(", ")
                ));
                report.diagnostics.extend(rules.warnings().iter().map(Diagnostic::from));
                report.unused = unused::find(rules.content().clone());
            }
            Err(diagnostics) => report.diagnostics.extend(diagnostics),
        }
    }
    scenarios.iter().for_each(|path| report.add_scenario(game, path));
    report
}

impl Report {
    /// A scenario loads content and sheets of its own, whose mistakes may be listed already.
    fn add_scenario<K: AttributeType, C: EffectContext>(&mut self, game: &Game<K, C>, path: &Path) {
        let (scenario, diagnostics) = sim::load(game, path);
        let identity = |it: &Diagnostic| {
            (it.file.as_ref().and_then(|file| fs::canonicalize(file).ok()), it.line, it.message.clone())
        };
        let listed: HashSet<_> = self.diagnostics.iter().map(identity).collect();
        self.diagnostics.extend(diagnostics.into_iter().filter(|it| !listed.contains(&identity(it))));
        self.passed.extend(scenario.map(|_| format!("{}: a scenario", path.display())));
    }

    fn add_tables<K: AttributeType>(&mut self, path: &Path, Tables { read, skipped }: Tables<K>) {
        for result in read {
            match result {
                Ok(sheet) => {
                    let count =
                        counted(sheet.names.len(), if sheet.is_curves { "curve group" } else { "row" });
                    let table = sheet.table.map(|name| format!(":{}", printable(&name))).unwrap_or_default();
                    self.passed.push(format!(
                        "{}{table}: {count} of {}",
                        path.display(),
                        sheet.schema.name()
                    ));
                    self.diagnostics.extend(sheet.warnings);
                }
                Err(diagnostics) => self.diagnostics.extend(diagnostics),
            }
        }
        if !skipped.is_empty() {
            let names = skipped.join("`, `");
            let message =
                format!("no kind of actor fits the worksheets `{names}`; `--table` shows why for one");
            self.diagnostics.push(Diagnostic::new(Severity::Note, message).in_file(path));
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    fn print(&self, format: Format, console: &mut Console<'_>) -> io::Result<()> {
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        match format {
            Format::Json => {
                let mut sources = Sources::default();
                let diagnostics: Vec<Value> =
                    self.diagnostics.iter().map(|it| it.to_json(&mut sources)).collect();
                let report = json!({ "errors": errors, "warnings": warnings, "diagnostics": diagnostics, "unused": self.unused });
                writeln!(console.out, "{report}")?;
            }
            Format::Text => {
                let note = |(key, names): (&&str, &Vec<String>)| {
                    let message = format!(
                        "{key} unused by other content (the game may use them): {}",
                        names.join(", ")
                    );
                    Diagnostic::new(Severity::Note, message)
                };
                console.report(&self.diagnostics)?;
                console.report(&self.unused.iter().map(note).collect::<Vec<_>>())?;
                self.passed.iter().try_for_each(|line| writeln!(console.out, "{line}"))?;
                match (errors, warnings) {
                    (0, 0) => writeln!(console.out, "All is well.")?,
                    (0, _) => writeln!(console.out, "Passed, with {}.", counted(warnings, "warning"))?,
                    _ => writeln!(
                        console.out,
                        "Failed: {}, {}.",
                        counted(errors, "error"),
                        counted(warnings, "warning")
                    )?,
                }
            }
        }
        console.out.flush()
    }
}

fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

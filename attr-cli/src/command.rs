//! The command line, and the exit code. Each command has a module with its `Args` and its `run`.

use std::{ffi::OsString, io, process::ExitCode};

use attr_core::{AttributeType, EffectContext};
use clap::{Parser, Subcommand};

use crate::{
    check,
    console::{Console, Failure},
    diagnostic::Diagnostic,
    explain,
    game::{Game, SheetOptions},
    schema, show, sim, template,
};

const FAULTS: u8 = 1;
const MISUSE: u8 = 2;

/// Checks and explains this game's content and sheets.
#[derive(Parser)]
#[command(version, after_help = "Exits with 0 on success, 1 for faults in the files, and 2 for misuse.")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    sheets: SheetOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Find the mistakes in content files, sheets, level curves and scenarios
    Check(check::Args),
    /// Print a JSON Schema, with which a text editor completes and checks content files
    Schema(schema::Args),
    /// Make a blank sheet
    Template(template::Args),
    /// Show where a row's values come from, or compare two builds
    Explain(explain::Args),
    /// Print tooltips, with their numbers filled in
    Show(show::Args),
    /// Play a scenario many times, and say who wins, by how much and why
    Sim(sim::Args),
    /// Edit content and sheets in a window, and try them on two actors
    #[cfg(feature = "edit")]
    Edit(crate::edit::Args),
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    arguments: Vec<OsString>,
    console: &mut Console<'_>,
) -> ExitCode {
    let CommandLine { command, sheets } = match CommandLine::try_parse_from(arguments) {
        Ok(line) => line,
        Err(error) => return usage(&error, console),
    };
    let result = game.with_options(sheets).and_then(|game| match command {
        Command::Check(args) => check::run(&game, &args, console),
        Command::Schema(args) => schema::run(&game, &args, console),
        Command::Template(args) => template::run(&game, &args, console),
        Command::Explain(args) => explain::run(&game, &args, console),
        Command::Show(args) => show::run(&game, &args, console),
        Command::Sim(args) => sim::run(&game, &args, console),
        #[cfg(feature = "edit")]
        Command::Edit(args) => crate::edit::run(&game, &args),
    });
    finish(result, console)
}

/// Prints what clap has to say, which is help or a refusal.
fn usage(error: &clap::Error, console: &mut Console<'_>) -> ExitCode {
    let text =
        if console.has_colour { error.render().ansi().to_string() } else { error.render().to_string() };
    let (stream, code): (&mut dyn io::Write, u8) =
        if error.use_stderr() { (console.err, MISUSE) } else { (console.out, 0) };
    _ = stream.write_all(text.as_bytes());
    code.into()
}

fn finish(result: Result<(), Failure>, console: &mut Console<'_>) -> ExitCode {
    let (diagnostics, code) = match result.and_then(|()| Ok(console.out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wants, as with `schema | head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) => (vec![Diagnostic::error(format!("cannot print: {error}"))], FAULTS),
        Err(Failure::Faults(diagnostics)) => (diagnostics, FAULTS),
        Err(Failure::Misuse(message)) => (vec![Diagnostic::error(message)], MISUSE),
    };
    _ = console.report(&diagnostics);
    code.into()
}

//! Starts the arena. `cargo run -p arena -- --help` lists the options.

use std::{env, process::ExitCode};

use arena::{
    Failure, headless,
    options::{Options, USAGE},
    window,
};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("arena: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Failure> {
    let Some(options) = Options::parse(env::args_os().skip(1))? else {
        println!("{USAGE}");
        return Ok(());
    };
    match options.headless {
        Some(length) => headless::run(&options, length),
        None => window::run(&options),
    }
}

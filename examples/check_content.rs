//! Checks content files without the game: `cargo run --example check_content -- PATH...`
//!
//! With `--print` it also prints everything that was read.

use std::{env, process::ExitCode};

use attr_core::{content::Vocabulary, files::Loader};

fn main() -> ExitCode {
    let (print, paths): (Vec<_>, Vec<_>) = env::args_os().skip(1).partition(|argument| argument == "--print");
    if paths.is_empty() {
        eprintln!("usage: check_content [--print] FILE_OR_FOLDER...");
        return ExitCode::from(2);
    }
    let vocabulary = Vocabulary::default();
    match paths.iter().fold(Loader::new(), Loader::path).load_checked(&vocabulary) {
        Ok(content) => {
            content.check(&vocabulary).iter().for_each(|warning| eprintln!("{warning}"));
            if print.is_empty() {
                println!("{} effects and {} abilities", content.effects.len(), content.abilities.len());
            } else {
                println!("{content:#?}");
            }
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

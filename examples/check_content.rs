//! Checks content files without the game: `cargo run --example check_content -- PATH...`
//!
//! With `--print` it also prints everything that was read.

use std::{env, process::ExitCode};

use attr_core::{
    content::{Content, ContentError, Vocabulary},
    files::Loader,
};

fn main() -> ExitCode {
    let (print, paths): (Vec<_>, Vec<_>) = env::args_os().skip(1).partition(|argument| argument == "--print");
    if paths.is_empty() {
        eprintln!("usage: check_content [--print] FILE_OR_FOLDER...");
        return ExitCode::from(2);
    }
    match check(&paths.iter().fold(Loader::new(), Loader::path)) {
        Ok((content, remarks)) => {
            remarks.iter().for_each(|remark| eprintln!("{remark}"));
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

const UNCHECKED: &str = "note: the names of attributes, behaviours and context fields were not checked, \
    since only the game knows them; a tool built with `attr-cli` checks them";

/// The content, with its warnings and a note of what was not checked.
fn check(loader: &Loader) -> Result<(Content, Vec<String>), ContentError> {
    let vocabulary = Vocabulary::default();
    let content = loader.load_checked(&vocabulary)?;
    let remarks =
        content.check(&vocabulary).iter().map(ToString::to_string).chain([UNCHECKED.into()]).collect();
    Ok((content, remarks))
}

#[test]
fn passing_content_comes_with_word_that_attributes_went_unchecked() {
    let text = "combat.vital = 'Health'\nabilities.bolt.on_hit.damage = 'source.SpellPowr'";
    let (_, remarks) = check(&Loader::new().text("a.toml", text)).unwrap();
    assert!(remarks.iter().any(|remark| remark.contains("attributes") && remark.contains("not checked")));
}

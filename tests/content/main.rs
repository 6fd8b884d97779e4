//! Content: formulas, files, serialization and saving.

mod deleting;
mod extends;
mod formats;
mod formulas;
mod generate;
mod layout;
mod limits;
mod loading;
mod manual;
mod mistakes;
mod named;
mod references;
mod round_trips;
mod saving;
mod slips;
mod stored;

use std::{fs, path::PathBuf};

use attr_core::{
    content::{Content, Problem, Vocabulary},
    files::Loader,
};

/// A sample of the same game in each format.
fn game(extension: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/content/game/game").with_extension(extension)
}

/// The TOML sample, with LF however it was checked out.
fn game_text() -> String {
    fs::read_to_string(game("toml")).unwrap().replace("\r\n", "\n")
}

#[track_caller]
fn toml(text: &str) -> Content {
    Loader::new().text("a.toml", text).load().unwrap()
}

/// Everything that is wrong with content that must be refused.
#[track_caller]
fn problems(loader: Loader) -> Vec<Problem> {
    loader.load_checked(&Vocabulary::default()).expect_err("it was accepted").problems().to_vec()
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

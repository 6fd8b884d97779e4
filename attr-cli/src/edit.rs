//! `edit`: the editor in a window of its own.

mod actors;
mod sheet;
mod window;

use std::path::PathBuf;

use attr_core::{AttributeType, EffectContext, content::Content};
use attr_egui::Editor;
use eframe::{NativeOptions, egui::ViewportBuilder};

use self::{sheet::OpenSheet, window::Window};
use crate::{
    check::files::{Files, Kind},
    console::Failure,
    diagnostic::Diagnostic,
    game::Game,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The content's folder or file, and any sheets or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(game: &Game<K, C>, args: &Args) -> Result<(), Failure> {
    let (mut content, mut sheets) = (Vec::new(), Vec::<PathBuf>::new());
    for path in &args.paths {
        path.metadata()
            .map_err(|error| Diagnostic::error(format!("cannot open it: {error}")).in_file(path))?;
        let found = Files::find(std::slice::from_ref(path)).found;
        // An empty folder is a new game's content.
        let mut is_content = found.is_empty();
        for file in found {
            match Kind::of(&file, game) {
                Kind::Sheet if !sheets.contains(&file) => sheets.push(file),
                kind => is_content |= matches!(kind, Kind::Content),
            }
        }
        content.extend(is_content.then_some(path));
    }
    if let [first, second, ..] = content[..] {
        let (first, second) = (first.display(), second.display());
        return Err(Failure::Misuse(format!(
            "both {first} and {second} hold content; name the one folder that has it all"
        )));
    }
    let editor = content.first().map(Editor::open_lenient);
    let sheets = sheets.into_iter().map(|path| OpenSheet::new(game, path)).collect();
    let window = Window::new(game, game.build(Content::default())?, editor, sheets);

    let title = format!("{} - attr", content.first().copied().unwrap_or(&args.paths[0]).display());
    let viewport =
        ViewportBuilder::default().with_inner_size([1400.0, 860.0]).with_min_inner_size([900.0, 560.0]);
    let options = NativeOptions { viewport, ..NativeOptions::default() };
    eframe::run_native(&title, options, Box::new(|_| Ok(Box::new(window))))
        .map_err(|error| Failure::Misuse(format!("cannot open a window: {error}")))
}

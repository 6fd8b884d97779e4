//! `template`: a blank sheet.

#[cfg(feature = "xlsx")]
mod workbook;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use attr_core::{AttributeType, EffectContext};

use crate::{
    console::{Console, Failure},
    diagnostic::Diagnostic,
    game::{ActorType, Game},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A new .csv or .xlsx file [default: print the CSV]
    file: Option<PathBuf>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let Some(path) = &args.file else {
        return Ok(console.out.write_all(csv(game.actor_types())?.as_bytes())?);
    };
    let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => csv(game.actor_types())?.into_bytes(),
        #[cfg(feature = "xlsx")]
        Some("xlsx") => {
            workbook::blank(game.actor_types()).map_err(|it| Diagnostic::error(it).in_file(path))?
        }
        _ if cfg!(feature = "xlsx") => {
            return Err(Failure::Misuse("a template is a .csv or .xlsx file".into()));
        }
        _ => {
            return Err(Failure::Misuse(
                "a template is a .csv file; this tool is built without workbooks".into(),
            ));
        }
    };
    create(path, &bytes)?;
    Ok(writeln!(console.out, "Wrote {}.", path.display())?)
}

fn csv<K: AttributeType>(actor_types: &[ActorType<K>]) -> Result<String, Failure> {
    if let [only] = actor_types {
        return Ok((only.template)());
    }
    let names: Vec<&str> = actor_types.iter().map(|it| it.schema.name()).collect();
    Err(Failure::Misuse(format!(
        "a CSV file holds one kind of actor; choose with `--type`: {}",
        names.join(", ")
    )))
}

fn create(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    File::create_new(path).and_then(|mut file| file.write_all(bytes)).map_err(|error| {
        let message = match error.kind() {
            io::ErrorKind::AlreadyExists => "the file exists, and a template never replaces one".into(),
            _ => format!("cannot write the file: {error}"),
        };
        Diagnostic::error(message).in_file(path)
    })
}

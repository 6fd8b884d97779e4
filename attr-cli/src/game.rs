//! The game's structs and behaviours, and the files that are read against them.

mod fit;
mod sheet;
#[cfg(feature = "xlsx")]
mod workbook;

use std::path::{Path, PathBuf};

use attr_core::{
    AttributeData, AttributeType, EffectContext,
    content::{Content, Vocabulary},
    files::Loader,
    schema::UnknownName,
    world::{Behaviour, Rules, RulesBuilder},
};
use serde::de::DeserializeOwned;

pub(crate) use fit::ActorType;
pub(crate) use sheet::{Sheet, SheetOptions, is_sheet, is_workbook, level_attribute};

use crate::{
    console::Failure,
    diagnostic::{self, Diagnostic},
};

/// What one file holds.
pub(crate) struct Tables<K: AttributeType> {
    /// There is at least one.
    pub read: Vec<Result<Sheet<K>, Vec<Diagnostic>>>,
    /// The worksheets that are of no struct.
    pub skipped: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Game<K: AttributeType, C: EffectContext> {
    builder: RulesBuilder<K, C>,
    actor_types: Vec<ActorType<K>>,
    options: SheetOptions,
}

impl<K: AttributeType, C: EffectContext> Game<K, C> {
    pub(crate) fn new() -> Self {
        Self { builder: Rules::builder(), actor_types: Vec::new(), options: SheetOptions::default() }
    }

    pub(crate) fn actor<T: AttributeData<Attribute = K> + DeserializeOwned + 'static>(mut self) -> Self {
        self.actor_types.push(ActorType::of::<T>());
        Self { builder: self.builder.actor::<T>(), ..self }
    }

    pub(crate) fn behaviour(self, name: &str, behaviour: impl Behaviour<K, C>) -> Self {
        Self { builder: self.builder.behaviour(name, behaviour), ..self }
    }

    /// The same game, reading its sheets as the command line says.
    pub(crate) fn with_options(&self, options: SheetOptions) -> Result<Self, Failure> {
        let mut game = Self { options, ..self.clone() };
        if let Some(name) = &game.options.actor_type {
            game.actor_types.retain(|it| it.schema.name().eq_ignore_ascii_case(name));
            if game.actor_types.is_empty() {
                let known = self.actor_types.iter().map(|it| it.schema.name());
                return Err(Failure::Misuse(UnknownName::new("type", name, known).to_string()));
            }
        }
        Ok(game)
    }

    pub(crate) fn builder(&self) -> &RulesBuilder<K, C> {
        &self.builder
    }

    /// Every struct, or the one that `--type` chose.
    pub(crate) fn actor_types(&self) -> &[ActorType<K>] {
        &self.actor_types
    }

    /// The names that the game's code offers to content.
    pub(crate) fn vocabulary(&self) -> Result<Vocabulary, Vec<Diagnostic>> {
        Ok(self.build(Content::default())?.vocabulary().clone())
    }

    /// Checks content that is already in memory.
    pub(crate) fn build(&self, content: Content) -> Result<Rules<K, C>, Vec<Diagnostic>> {
        self.builder.build(content).map_err(|error| diagnostic::of_content(&error))
    }

    /// Loads files and folders as one content. The warnings are in [`Rules::warnings`], or else
    /// among the errors.
    pub(crate) fn rules(&self, paths: &[PathBuf]) -> Result<Rules<K, C>, Vec<Diagnostic>> {
        let content = paths.iter().fold(Loader::new(), Loader::path).load_checked(&self.vocabulary()?);
        self.build(content.map_err(|error| diagnostic::of_content(&error))?)
    }

    /// Loads rows or level curves, as the struct that the header fits best. A workbook's worksheets
    /// are joined.
    pub(crate) fn sheet(&self, path: &Path) -> Result<Sheet<K>, Vec<Diagnostic>> {
        let sheets = self.tables(path).read.into_iter();
        sheets.reduce(|all, next| Ok(all?.joined(next?))).expect("a file has at least one result")
    }

    /// As [`sheet`](Self::sheet), with each worksheet apart.
    pub(crate) fn tables(&self, path: &Path) -> Tables<K> {
        #[cfg(feature = "xlsx")]
        if is_workbook(path)
            && self.options.table.is_none()
            && let Some(tables) = workbook::read(&self.actor_types, path, &self.options)
        {
            return tables;
        }
        let none = || Err(vec![Diagnostic::error("the tool knows no struct to read this as").in_file(path)]);
        let result =
            fit::best(&self.actor_types, path, &self.options).map_or_else(none, |attempt| attempt.result);
        Tables { read: vec![result], skipped: Vec::new() }
    }

    /// As [`sheet`](Self::sheet), as if the file held `bytes`.
    #[cfg(feature = "edit")]
    pub(crate) fn unsaved_sheet(&self, path: &Path, bytes: Vec<u8>) -> Result<Sheet<K>, Vec<Diagnostic>> {
        let options = SheetOptions { unsaved: Some(bytes), ..self.options.clone() };
        Self { options, ..self.clone() }.sheet(path)
    }

    /// The encoding that the command line names for sheets.
    #[cfg(feature = "edit")]
    pub(crate) fn encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        self.options.encoding
    }

    /// Whether a TOML, JSON or RON file has the shape of a sheet, whatever is wrong with its cells.
    pub(crate) fn fits_sheet(&self, path: &Path) -> bool {
        fit::best(&self.actor_types, path, &self.options).is_some_and(|attempt| attempt.is_recognised)
    }
}

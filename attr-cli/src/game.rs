//! The game's structs and behaviours, and the files that are read against them.

mod fit;
mod sheet;

use std::path::{Path, PathBuf};

use attr_core::{
    AttributeData, AttributeType, Attributes, EffectContext,
    content::{Content, Vocabulary},
    files::Loader,
    schema::UnknownName,
    world::{Behaviour, Rules, RulesBuilder},
};
use serde::de::DeserializeOwned;

pub(crate) use fit::ActorType;
pub(crate) use sheet::{Sheet, SheetOptions, is_sheet, is_workbook};

use crate::{
    console::Failure,
    diagnostic::{self, Diagnostic},
};

#[derive(Clone)]
pub(crate) struct Game<K: AttributeType, C: EffectContext> {
    builder: RulesBuilder<K, C>,
    actor_types: Vec<ActorType<K>>,
    options: SheetOptions,
}

impl<K: AttributeType, C: EffectContext> Game<K, C> {
    pub(crate) fn new(builder: RulesBuilder<K, C>) -> Self {
        Self { builder, actor_types: Vec::new(), options: SheetOptions::default() }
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

    /// Loads rows or level curves, as the struct that the header fits best.
    pub(crate) fn sheet(&self, path: &Path) -> Result<Sheet<K>, Vec<Diagnostic>> {
        let none = || vec![Diagnostic::error("the tool knows no struct to read this as").in_file(path)];
        fit::best(&self.actor_types, path, &self.options).ok_or_else(none)?.result
    }

    /// Whether a TOML, JSON or RON file has the shape of a sheet, whatever is wrong with its cells.
    pub(crate) fn fits_sheet(&self, path: &Path) -> bool {
        fit::best(&self.actor_types, path, &self.options).is_some_and(|attempt| attempt.is_recognised)
    }

    /// The actor that a reference like `heroes.csv:Mage` names, with the file relative to `folder`.
    /// For several actors of one file, load the [`sheet`](Self::sheet) once.
    #[allow(dead_code)]
    pub(crate) fn row(
        &self,
        folder: &Path,
        reference: &str,
        level: Option<f64>,
    ) -> Result<Attributes<K>, Vec<Diagnostic>> {
        let (file, name) = attr_sim::split_reference(reference);
        self.sheet(&folder.join(file))?.actor(name, level)
    }
}

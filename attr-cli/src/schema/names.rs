//! The names that complete in an editor.

use std::path::PathBuf;

use attr_core::{
    AttributeType, EffectContext,
    content::{
        Content, NameKind, Vocabulary,
        part::{Rule, RuleSet},
    },
    files::Loader,
};
use serde_json::Value;

use super::forms::{Word, one_of, suggesting};
use crate::{
    diagnostic::{self, Diagnostic},
    game::Game,
};

pub(super) struct Names {
    vocabulary: Vocabulary,
    attributes: Vec<Attribute>,
    /// Without it no name is refused, since content can declare variables that stand for attributes.
    content: Option<Content>,
}

struct Attribute {
    word: Word,
    /// In some struct.
    is_pool: bool,
    /// In some struct.
    is_plain: bool,
}

impl Names {
    /// The content may have wrong names and formulas.
    pub(super) fn of<K: AttributeType, C: EffectContext>(
        game: &Game<K, C>,
        paths: &[PathBuf],
    ) -> Result<Self, Vec<Diagnostic>> {
        let attribute = |&attribute: &K| {
            let fields = || game.actor_types().iter().filter_map(move |it| it.schema.field(attribute));
            let doc = fields().map(|field| field.doc()).find(|doc| !doc.is_empty());
            let mut word = Word::new(attribute.name(), doc.unwrap_or_default());
            word.aliases.extend(fields().flat_map(|field| field.aliases()));
            // One that no struct has could be either.
            let could_be =
                |is_pool| fields().next().is_none() || fields().any(|it| it.pool().is_some() == is_pool);
            Attribute { word, is_pool: could_be(true), is_plain: could_be(false) }
        };
        let content = (!paths.is_empty()).then(|| paths.iter().fold(Loader::new(), Loader::path).load());
        Ok(Self {
            vocabulary: game.vocabulary()?,
            attributes: K::ALL.iter().map(attribute).collect(),
            content: content.transpose().map_err(|error| diagnostic::of_content(&error))?,
        })
    }

    /// The schema for a name under a key with these rules, and what to call its definition.
    pub(super) fn schema(&self, kind: NameKind, rules: RuleSet) -> (String, Value) {
        let in_content =
            || self.content.iter().flat_map(|it| it.names(kind)).map(|name| Word::new(&name, ""));
        let attributes = |fits: fn(&Attribute) -> bool| {
            self.attributes.iter().filter(|it| fits(it)).map(|it| it.word.clone()).collect()
        };
        let (title, mut words): (&str, Vec<Word>) = match kind {
            NameKind::Attribute if rules.has(Rule::Pool) => ("pool", attributes(|it| it.is_pool)),
            NameKind::Attribute if rules.has(Rule::NotPool) => {
                ("plain attribute", attributes(|it| it.is_plain))
            }
            NameKind::Attribute => (kind.noun(), attributes(|_| true)),
            NameKind::Behaviour | NameKind::Context => {
                (kind.noun(), self.vocabulary.names(kind).iter().map(|name| Word::new(name, "")).collect())
            }
            _ => (kind.noun(), in_content().collect()),
        };
        let mut title = title.replace(' ', "_");
        if kind == NameKind::Attribute && rules.has(Rule::OrVariable) {
            words.extend(
                self.content.iter().flat_map(|it| it.variables.iter()).map(|(name, _)| Word::new(name, "")),
            );
            title.push_str("_or_variable");
        }
        // Tags, effects and the like stay open, since the file in the editor may be adding one.
        let is_in_code = matches!(kind, NameKind::Attribute | NameKind::Behaviour | NameKind::Context);
        let schema = if is_in_code && self.content.is_some() { one_of(&words) } else { suggesting(&words) };
        (title, schema)
    }
}

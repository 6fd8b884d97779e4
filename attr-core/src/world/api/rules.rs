//! Content, bound to the game's code.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

use once_cell::race::OnceBox;

use super::behaviour::{Behaviour, Registry};
use crate::{
    AttributeData, AttributeType, EffectContext,
    content::{Content, ContentError, EffectName, Problem, TagName, Vocabulary},
    schema::{Array, Number, UnknownName, Values},
    world::{
        base::{AttributeIndex, SharedCause},
        binding::Binding,
        defs::Defs,
    },
};

/// Content that has been checked against the game's structs, behaviours and context type.
///
/// It never changes, and a clone shares it, so any number of worlds can run on one.
#[derive(Clone)]
pub struct Rules<K: AttributeType, C: EffectContext = ()> {
    pub(crate) bound: Arc<Binding<K, C>>,
    pub(super) registry: Arc<Registry<K, C>>,
}

impl<K: AttributeType> Rules<K> {
    /// Rules for a game with one kind of actor, no behaviours and no context.
    ///
    /// # Errors
    /// Every mistake in the content.
    pub fn new<T: AttributeData<Attribute = K>>(content: Content) -> Result<Self, ContentError> {
        Self::builder().actor::<T>().build(content)
    }
}

impl<K: AttributeType, C: EffectContext> Rules<K, C> {
    /// Starts a list of the game's structs and behaviours.
    pub fn builder() -> RulesBuilder<K, C> {
        RulesBuilder(Registry { schemas: Vec::new(), behaviours: Vec::new() })
    }

    /// The same structs and behaviours with other content.
    ///
    /// # Errors
    /// Every mistake in the content.
    pub fn with_content(&self, content: Content) -> Result<Self, ContentError> {
        RulesBuilder((*self.registry).clone()).build(content)
    }

    /// The same rules, compiled for a world that has random streams.
    pub(crate) fn with_streams(self) -> Self {
        let Some(cached) = &self.bound.with_streams else { return self };
        let bound = cached.get_or_init(|| {
            let defs = self.bound.defs.with_streams().expect("this content has compiled before");
            let bound = RulesBuilder::bind(&self.registry, defs, self.bound.vocabulary.clone());
            Box::new(Arc::new(Binding { with_streams: None, ..bound }))
        });
        Self { bound: Arc::clone(bound), registry: Arc::clone(&self.registry) }
    }

    /// The content.
    #[must_use]
    pub fn content(&self) -> &Content {
        self.bound.written_content()
    }

    /// What is doubtful in the content, though no mistake.
    #[must_use]
    pub fn warnings(&self) -> &[Problem] {
        &self.bound.linked.warnings
    }

    /// The names that the game's code offers, for checking content as it is edited.
    #[must_use]
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.bound.vocabulary
    }

    /// Looks a tag up once, for the calls that take a [`TagName`]. After a reload it stands for
    /// whichever tag then has that name.
    ///
    /// # Errors
    /// If the content does not declare it.
    pub fn tag(&self, name: &str) -> Result<TagName, UnknownName> {
        Ok(self.bound.tag(self.bound.tag_named(name)?).clone())
    }

    /// Looks an effect up once, for [`Applying::handle`](crate::world::Applying::handle). After a
    /// reload it stands for whichever effect then has that name.
    ///
    /// # Errors
    /// If the content does not define it.
    pub fn effect(&self, name: &str) -> Result<EffectName, UnknownName> {
        Ok(self.bound.effect(self.bound.effect_named(name)?).name.clone())
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Rules<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Content { effects, abilities, .. } = self.content();
        let mut rules = f.debug_struct("Rules");
        rules.field("effects", &effects.len()).field("abilities", &abilities.len()).finish_non_exhaustive()
    }
}

/// The game's side of its [`Rules`].
#[derive(Clone)]
#[must_use = "call `build` with the content"]
pub struct RulesBuilder<K: AttributeType, C: EffectContext = ()>(Registry<K, C>);

impl<K: AttributeType, C: EffectContext> RulesBuilder<K, C> {
    /// Lets actors be spawned from `T`.
    pub fn actor<T: AttributeData<Attribute = K>>(mut self) -> Self {
        if !self.0.schemas.iter().any(|known| known.is_same(T::SCHEMA)) {
            self.0.schemas.push(T::SCHEMA);
        }
        self
    }

    /// Lets content name a behaviour. It replaces an earlier one of that name.
    pub fn behaviour(mut self, name: &str, behaviour: impl Behaviour<K, C>) -> Self {
        self.0.behaviours.retain(|(known, _)| **known != *name);
        self.0.behaviours.push((Box::from(name), Arc::new(behaviour)));
        self
    }

    /// Checks `content` against the game.
    ///
    /// # Errors
    /// Every mistake in the content; or if two structs have one name, which saves could not tell
    /// apart.
    pub fn build(&self, content: Content) -> Result<Rules<K, C>, ContentError> {
        self.0.check().map_err(ContentError::of)?;
        let (registry, vocabulary) = (Arc::new(self.0.clone()), self.0.vocabulary());
        let defs = Defs::compile(content, &vocabulary)?;
        Ok(Rules { bound: Arc::new(Self::bind(&registry, defs, vocabulary)), registry })
    }

    fn bind(registry: &Arc<Registry<K, C>>, defs: Defs, vocabulary: Vocabulary) -> Binding<K, C> {
        let mut unknown = Values::<K>::zeroed();
        unknown.as_mut().fill(Number::from_f64(f64::NAN));
        Binding {
            schemas: registry.schemas.clone(),
            hooks: registry.clone(),
            hit_pool: defs.combat.pool.map(AttributeIndex::variant),
            vital: defs.combat.vital.map(AttributeIndex::variant),
            blank: SharedCause::default(),
            digest: OnceBox::new(),
            with_streams: Some(OnceBox::new()),
            defs,
            vocabulary,
            unknown,
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for RulesBuilder<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actors: Vec<&str> = self.0.schemas.iter().map(|schema| schema.name()).collect();
        f.debug_struct("RulesBuilder").field("actors", &actors).finish_non_exhaustive()
    }
}

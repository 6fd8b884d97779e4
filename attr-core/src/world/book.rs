//! The inside of `Rules`: definitions by index, and indices by name.

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};
use core::iter;

use hashbrown::HashMap;
use once_cell::race::OnceBox;

use super::{
    behaviour::Behaviour,
    cause::Shared,
    ids::{AbilityIndex, EffectIndex, StatIndex, TagIndex},
    profile::{Profile, Traits},
};
use crate::{
    AttributeType, EffectContext,
    content::{
        Ability, AbilityName, AttributeName, BehaviourName, Combat, Content, ContentError, Effect,
        KnownAttribute, Linked, Name, Path, Problem, ProblemKind, TagName, Vocabulary, link,
    },
    schema::{Array, FieldInfo, Number, Schema, UnknownName, Values},
};

type Named<K, C> = (Box<str>, Arc<dyn Behaviour<K, C>>);

/// The game's structs and behaviours.
#[derive(Clone)]
pub(crate) struct Code<K: AttributeType, C: EffectContext> {
    pub schemas: Vec<&'static Schema<K>>,
    pub behaviours: Vec<Named<K, C>>,
}

impl<K: AttributeType, C: EffectContext> Code<K, C> {
    pub(crate) fn knows(&self, schema: &Schema<K>) -> bool {
        self.schemas.iter().any(|known| known.is_same(schema))
    }

    fn vocabulary(&self) -> Vocabulary {
        let attributes = K::ALL.iter().map(|&attribute| {
            let fields = || self.schemas.iter().filter_map(move |schema| schema.field(attribute));
            KnownAttribute {
                name: attribute.name(),
                aliases: fields().flat_map(|field| field.aliases().iter().copied()).collect(),
                pool: fields().any(|field| field.pool().is_some()),
                capped: fields().any(has_max),
                plain: fields().any(|field| field.pool().is_none()),
            }
        });
        Vocabulary::new(
            attributes.collect(),
            self.behaviours.iter().map(|(name, _)| name.clone()).collect(),
            C::FIELDS.iter().map(|field| (field.name(), field.is_number())).collect(),
        )
    }

    fn check(&self) -> Result<(), Problem> {
        for (place, schema) in self.schemas.iter().enumerate() {
            let name = schema.name();
            if self.schemas[..place].iter().any(|earlier| earlier.name() == name) {
                let message = format!("two structs are called {name}; give one `#[attribute(name = \"…\")]`");
                return Err(Problem::error(ProblemKind::Duplicate, &Path::default(), message));
            }
        }
        Ok(())
    }
}

/// The places of one kind of name.
pub(crate) struct Index {
    noun: &'static str,
    pub names: Vec<Name>,
    places: HashMap<Name, u32>,
}

impl Index {
    fn new<'a>(noun: &'static str, names: impl Iterator<Item = &'a Name>) -> Self {
        let names: Vec<Name> = names.cloned().collect();
        Self { noun, places: names.iter().cloned().zip(0..).collect(), names }
    }

    #[inline]
    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.places.get(name).copied()
    }

    #[inline]
    fn require(&self, name: &str) -> Result<u32, UnknownName> {
        self.find(name).ok_or_else(|| UnknownName::new(self.noun, name, self.names.iter().map(Name::as_str)))
    }
}

pub(crate) struct Book<K: AttributeType, C: EffectContext> {
    pub code: Code<K, C>,
    pub vocabulary: Vocabulary,
    pub linked: Linked,
    pub effects: Index,
    pub abilities: Index,
    pub tags: Index,
    pub stats: Index,
    pub groups: Index,
    pub cues: Index,
    sets: Index,
    pub vital: Option<K>,
    pub has_reactions: bool,
    /// Nobody and nothing.
    pub blank: Shared<K, C>,
    /// Of the content, once a save has asked for it.
    pub digest: OnceBox<Option<u64>>,
    /// NaN for every attribute.
    pub unknown: Values<K>,
    profiles: Vec<Profile>,
    parents: Vec<Option<TagIndex>>,
    timed_modifier: (Name, Effect),
}

impl<K: AttributeType, C: EffectContext> Book<K, C> {
    pub(crate) fn new(code: Code<K, C>, content: Content) -> Result<Self, ContentError> {
        code.check().map_err(ContentError::of)?;
        let vocabulary = code.vocabulary();
        let linked = link(content, &vocabulary)?;
        if u16::try_from(linked.groups.len()).is_err() {
            let message = format!("there are more groups than the limit of {}", u16::MAX);
            return Err(ContentError::of(Problem::error(ProblemKind::Limit, &Path::default(), message)));
        }
        let content = &linked.content;
        let tags = Index::new("tag", linked.tags.iter().map(|tag| &tag.0));
        let parent = |tag: &TagName| tags.find(tag.rsplit_once('.')?.0).map(TagIndex);
        let mut unknown = Values::<K>::zeroed();
        unknown.as_mut().fill(Number::from_f64(f64::NAN));
        Ok(Self {
            effects: Index::new("effect", content.effects.iter().map(|(name, _)| name)),
            abilities: Index::new("ability", content.abilities.iter().map(|(name, _)| name)),
            sets: Index::new("ability set", content.ability_sets.iter().map(|(name, _)| name)),
            stats: Index::new("ability stat", linked.stats.iter().map(|stat| &stat.0)),
            groups: Index::new("group", linked.groups.iter().map(|group| &group.0)),
            cues: Index::new("cue", linked.cues.iter().map(|cue| &cue.0)),
            vital: content.combat.vital.as_ref().map(attribute),
            has_reactions: !content.combat.reactions.is_empty()
                || content.effects.iter().any(|(_, effect)| !effect.reactions.is_empty()),
            blank: Shared::default(),
            digest: OnceBox::new(),
            unknown,
            profiles: content.effects.iter().map(|(_, effect)| Profile::of(effect)).collect(),
            parents: linked.tags.iter().map(parent).collect(),
            timed_modifier: ("timed modifier".into(), Effect::forever()),
            tags,
            code,
            vocabulary,
            linked,
        })
    }

    #[inline]
    pub(crate) fn content(&self) -> &Content {
        &self.linked.content
    }

    #[inline]
    pub(crate) fn combat(&self) -> &Combat {
        &self.linked.content.combat
    }

    #[inline]
    pub(crate) fn effect(&self, index: EffectIndex) -> &(Name, Effect) {
        self.linked.content.effects.0.get(index.get()).unwrap_or(&self.timed_modifier)
    }

    #[inline]
    pub(crate) fn profile(&self, index: EffectIndex) -> Profile {
        let timed_modifier = Profile { traits: Traits::TIMED_MODIFIER, ..Profile::default() };
        self.profiles.get(index.get()).copied().unwrap_or(timed_modifier)
    }

    #[inline]
    pub(crate) fn ability(&self, index: AbilityIndex) -> &(Name, Ability) {
        &self.linked.content.abilities.0[index.get()]
    }

    #[inline]
    pub(crate) fn tag(&self, index: TagIndex) -> &TagName {
        &self.linked.tags[index.get()]
    }

    /// The tag, and then each of its parents.
    #[inline]
    pub(crate) fn lineage(&self, tag: TagIndex) -> impl Iterator<Item = TagIndex> {
        iter::successors(Some(tag), |tag| self.parents[tag.get()])
    }

    #[inline]
    pub(crate) fn behaviour(&self, name: &BehaviourName) -> &Arc<dyn Behaviour<K, C>> {
        &self.code.behaviours[name.index()].1
    }

    #[inline]
    pub(crate) fn effect_named(&self, name: &str) -> Result<EffectIndex, UnknownName> {
        self.effects.require(name).map(EffectIndex)
    }

    pub(crate) fn ability_named(&self, name: &str) -> Result<AbilityIndex, UnknownName> {
        self.abilities.require(name).map(AbilityIndex)
    }

    #[inline]
    pub(crate) fn tag_named(&self, name: &str) -> Result<&TagName, UnknownName> {
        self.tags.require(name).map(|index| self.tag(TagIndex(index)))
    }

    pub(crate) fn set_named(&self, name: &str) -> Result<&[AbilityName], UnknownName> {
        Ok(&self.content().ability_sets.0[self.sets.require(name)? as usize].1)
    }

    /// A stat that this ability declares.
    pub(crate) fn stat_named(&self, ability: AbilityIndex, name: &str) -> Result<StatIndex, UnknownName> {
        let names = self.ability(ability).1.stats.iter().map(|(name, _)| name);
        (names.clone().find(|known| *known == name).map(StatIndex::of))
            .ok_or_else(|| UnknownName::new(self.stats.noun, name, names.map(Name::as_str)))
    }
}

pub(crate) fn has_max<K: AttributeType>(field: &FieldInfo<K>) -> bool {
    field.max().is_some() || field.moving_max().is_some()
}

/// The variant that a linked name stands for.
#[inline]
pub(crate) fn attribute<K: AttributeType>(name: &AttributeName) -> K {
    K::ALL[name.index()]
}

//! Content, compiled: names are indices, tags are bit sets, and the damage pipeline is one list.
//!
//! Nothing here is generic, and nothing holds the game's code.

mod ability;
mod action;
mod combat;
mod condition;
mod effect;
mod following;
mod names;
mod reaction;
mod tables;
mod tags;
mod variables;
mod vars;

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

use self::tables::Tables;
use super::base::{AbilityIndex, EffectIndex, ReactionIndex, StatIndex, TagIndex, index_of};
use crate::{
    attributes::{GroupWeights, Ranks},
    content::{
        self, Ability, Content, ContentError, Effect, Item, Linked, Magnitude, Name, Path, Problem,
        ProblemKind, RankedGroup, Requirement, TagName, Vocabulary,
    },
    schema::UnknownName,
};

pub(crate) use self::{
    ability::*, action::*, combat::*, condition::*, effect::*, following::*, names::*, reaction::*, tags::*,
    variables::*, vars::*,
};

/// Every definition, by index.
pub(crate) struct Defs {
    pub linked: Linked,
    pub effects: NameTable,
    pub abilities: NameTable,
    pub tags: NameTable,
    pub stats: NameTable,
    pub groups: NameTable,
    pub ranks: Ranks,
    pub cues: NameTable,
    pub sets: NameTable,
    pub vars: VarTable,
    pub variables: Variables,
    pub combat: CombatDef,
    /// Some ability has a `recast`.
    pub has_recasts: bool,
    /// Some cooldown may run at a rate other than 1.
    pub has_cooldown_rates: bool,
    /// Some held key may wait for its target to meet `affects_only`.
    pub has_conditional_repeats: bool,
    pub regeneration: Box<[RegenerationDef]>,
    /// The table of triggers: every actor's reactions, and then each effect's.
    reactions: Vec<ReactionDef>,
    effect_defs: Box<[EffectDef]>,
    ability_defs: Box<[AbilityDef]>,
    tag_tree: TagTree,
    timed_modifier: EffectDef,
    timed_modifier_content: Effect,
}

impl Defs {
    pub(crate) fn compile(content: Content, vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        Self::from_linked(content::link(content, vocabulary)?)
    }

    /// The same definitions, with the key of a random stream on each source of chance.
    pub(crate) fn with_streams(&self) -> Result<Self, ContentError> {
        let mut keyed = self.linked.clone();
        content::assign_streams(&mut keyed.content);
        Ok(Self { linked: self.linked.clone(), ..Self::from_linked(keyed)? })
    }

    fn from_linked(linked: Linked) -> Result<Self, ContentError> {
        if u16::try_from(linked.groups.len()).is_err() {
            let message = format!("there are more groups than the limit of {}", u16::MAX);
            return Err(ContentError::of(Problem::error(ProblemKind::Limit, &Path::default(), message)));
        }
        let content = &linked.content;
        let tags = NameTable::new("tag", linked.tags.iter().map(|tag| &tag.0));
        let (tree, mut tables) = (TagTree::new(&tags), Tables::new(&linked));
        let combat = CombatDef::compile(content, &tree, &mut tables);
        let mut effect = |name: &Name, def| EffectDef::compile(name, def, &tree, &mut tables);
        let timed_modifier_content = Effect::forever();
        let timed_modifier = effect(&"timed modifier".into(), &timed_modifier_content);
        let mut effect_defs: Box<[_]> = content.effects.iter().map(|(name, def)| effect(name, def)).collect();
        effect_defs[content.first_item()..].iter_mut().for_each(EffectDef::wear);
        let Tables { reactions, vars, variables, .. } = tables;
        let abilities = || content.abilities.iter().map(|(_, ability)| ability);
        let mut boosts = effect_defs.iter().flat_map(|effect| &effect.boosts);
        let has_recasts = abilities().any(|ability| ability.recast.is_some());
        let has_cooldown_rates = boosts.any(|boost| boost.cooldown_rate.is_some())
            || abilities().flat_map(|ability| &ability.cooldown).any(|it| it.rate.number() != Some(1.0));
        let has_conditional_repeats = abilities()
            .any(|it| it.input == content::Input::Repeat && it.affects_only != Requirement::default());
        let weights =
            |(_, group): (_, &RankedGroup)| group.weights.iter().filter_map(Magnitude::number).collect();
        Ok(Self {
            ranks: (!content.groups.is_empty())
                .then(|| Arc::new(GroupWeights(content.groups.iter().map(weights).collect()))),
            has_recasts,
            has_cooldown_rates,
            has_conditional_repeats,
            timed_modifier: EffectDef { flags: EffectFlags::TIMED_MODIFIER, ..timed_modifier },
            ability_defs: content
                .abilities
                .iter()
                .map(|(name, def)| AbilityDef::compile(name, def, &tree))
                .collect(),
            regeneration: content.regeneration.iter().map(RegenerationDef::compile).collect(),
            effects: NameTable::new("effect", content.effects.iter().map(|(name, _)| name)),
            abilities: NameTable::new("ability", content.abilities.iter().map(|(name, _)| name)),
            sets: NameTable::new("ability set", content.ability_sets.iter().map(|(name, _)| name)),
            stats: NameTable::new("ability stat", linked.stats.iter().map(|stat| &stat.0)),
            groups: NameTable::new("group", linked.groups.iter().map(|group| &group.0)),
            cues: NameTable::new("cue", linked.cues.iter().map(|cue| &cue.0)),
            tag_tree: tree,
            timed_modifier_content,
            tags,
            combat,
            effect_defs,
            reactions,
            vars,
            variables,
            linked,
        })
    }

    /// The content in the form that can be linked again.
    pub(crate) fn written_content(&self) -> &Content {
        self.linked.unfolded.as_deref().unwrap_or(&self.linked.content)
    }

    /// The content as the engine reads it, in which `effects` ends with those of the items.
    #[inline]
    pub(crate) fn content(&self) -> &Content {
        &self.linked.content
    }

    #[inline]
    pub(crate) fn effect(&self, index: EffectIndex) -> &EffectDef {
        self.effect_defs.get(index.get()).unwrap_or(&self.timed_modifier)
    }

    #[inline]
    pub(crate) fn ability(&self, index: AbilityIndex) -> &AbilityDef {
        &self.ability_defs[index.get()]
    }

    #[inline]
    pub(crate) fn reaction(&self, index: ReactionIndex) -> &ReactionDef {
        &self.reactions[index.get()]
    }

    /// Compiles an action of this content again, for a tooltip.
    pub(crate) fn compile_action(&self, action: &content::Action) -> Action {
        Action::compile(action, &self.tag_tree)
    }

    /// The effect as it was written.
    pub(crate) fn effect_content(&self, index: EffectIndex) -> &Effect {
        self.content().effects.0.get(index.get()).map_or(&self.timed_modifier_content, |(_, effect)| effect)
    }

    /// The slots and rolls of the item whose effect this is.
    pub(crate) fn item(&self, index: EffectIndex) -> Option<&Item> {
        let content = self.content();
        Some(&content.items.0.get(index.get().checked_sub(content.first_item())?)?.1)
    }

    /// The item that is called `name`, or once was, since games keep items across patches.
    pub(crate) fn item_named(&self, name: &str) -> Result<(EffectIndex, &Item), UnknownName> {
        let index = self.effects.follow(&self.linked.aliases.effects, name).map(EffectIndex);
        let known = || self.content().items.iter().map(|(name, _)| name.as_str());
        index
            .and_then(|index| Some((index, self.item(index)?)))
            .ok_or_else(|| UnknownName::new("item", name, known()))
    }

    /// The ability as it was written.
    pub(crate) fn ability_content(&self, index: AbilityIndex) -> &Ability {
        &self.content().abilities.0[index.get()].1
    }

    /// The `given.*` names that whoever applies the effect must supply.
    #[inline]
    pub(crate) fn effect_needs(&self, index: EffectIndex) -> &[Box<str>] {
        self.linked.effect_needs.get(index.get()).map_or(&[], |needs| needs)
    }

    #[inline]
    pub(crate) fn ability_needs(&self, index: AbilityIndex) -> &[Box<str>] {
        &self.linked.ability_needs[index.get()]
    }

    #[inline]
    pub(crate) fn tag(&self, index: TagIndex) -> &TagName {
        &self.linked.tags[index.get()]
    }

    /// The tag, and then each of its parents.
    #[inline]
    pub(crate) fn lineage(&self, tag: TagIndex) -> &[TagIndex] {
        self.tag_tree.lineage(tag)
    }

    /// The set that holds this one tag.
    #[inline]
    pub(crate) fn tag_set(&self, tag: TagIndex) -> &TagSet {
        self.tag_tree.single(tag)
    }

    #[inline]
    pub(crate) fn effect_named(&self, name: &str) -> Result<EffectIndex, UnknownName> {
        self.effects.require(name).map(EffectIndex)
    }

    #[inline]
    pub(crate) fn tag_named(&self, name: &str) -> Result<TagIndex, UnknownName> {
        self.tags.require(name).map(TagIndex)
    }

    /// A stat that this ability declares.
    pub(crate) fn stat_named(&self, ability: AbilityIndex, name: &str) -> Result<StatIndex, UnknownName> {
        let names = self.ability_content(ability).stats.iter().map(|(name, _)| name);
        (names.clone().find(|known| *known == name).map(index_of))
            .ok_or_else(|| UnknownName::new("ability stat", name, names.map(Name::as_str)))
    }
}

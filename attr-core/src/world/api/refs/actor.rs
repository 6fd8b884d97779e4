//! One actor, to read.

use core::{fmt, ops::Deref};

use super::{ability::AbilityRef, effect::EffectRef, explanation::ActorExplanation};
use crate::{
    AttributeError, AttributeType, Attributes, EffectContext,
    attributes::{Batch, Preview},
    content::{TagName, Who},
    schema::{FieldInfo, Replicate, UnknownName},
    world::{
        ability::state::Slot,
        actor::{
            state::{Actor, Role},
            tags::TagCounts,
        },
        base::{AbilityId, ActorId, Cause, TagIndex, Team, WorldError},
        defs::{NameRef, TagSet},
        effect::state::Modifiers,
        script::eval::HitSides,
        view::WorldView,
    },
};

/// One actor, to read. It derefs to its [`Attributes`], and `Display` writes its name or else its id.
pub struct ActorRef<'a, K: AttributeType, C: EffectContext = ()> {
    pub(super) view: WorldView<'a, K, C>,
    id: ActorId,
    pub(super) actor: &'a Actor<K, C>,
}

copyable!(ActorRef);

impl<'a, K: AttributeType, C: EffectContext> ActorRef<'a, K, C> {
    #[inline]
    pub(crate) fn new(view: WorldView<'a, K, C>, id: ActorId, actor: &'a Actor<K, C>) -> Self {
        Self { view, id, actor }
    }

    /// Its id.
    #[must_use]
    pub fn id(self) -> ActorId {
        self.id
    }

    /// Its team.
    #[must_use]
    pub fn team(self) -> Team {
        self.actor.team
    }

    /// The name that the game gave it.
    #[must_use]
    pub fn name(self) -> Option<&'a str> {
        self.actor.name.as_deref()
    }

    /// The actor whose summon it is, unless that has been despawned.
    #[must_use]
    pub fn owner(self) -> Option<ActorId> {
        self.view
            .owner_of(self.actor)
            .filter(|&id| self.view.state.is_client() || self.view.actor(id).is_ok())
    }

    /// Its values, bases, modifiers and pools.
    #[must_use]
    pub fn attributes(self) -> &'a Attributes<K> {
        &self.actor.attributes
    }

    /// Whether this is a client's world, and the server does not send this value. It then reads 0.
    #[must_use]
    pub fn is_hidden(self, attribute: K) -> bool {
        match (self.actor.role, self.actor.attributes.schema().field(attribute).map(FieldInfo::replicate)) {
            (Role::Authority, _) | (_, None | Some(Replicate::All)) => false,
            (role, Some(Replicate::Owner)) => role == Role::Remote,
            (_, Some(Replicate::Never)) => true,
        }
    }

    /// Whether it has died, and not been revived.
    #[must_use]
    pub fn is_dead(self) -> bool {
        self.actor.is_dead()
    }

    /// Whether its turn has begun and not ended.
    #[must_use]
    pub fn is_in_turn(self) -> bool {
        self.actor.is_in_turn
    }

    /// How often it holds `tag` or those beneath it.
    ///
    /// # Errors
    /// If the content does not declare the tag.
    pub fn tag_count(self, tag: &str) -> Result<u32, UnknownName> {
        Ok(self.actor.tags.count(self.view.rules.tag_named(tag)?))
    }

    /// Whether it has `tag`, or one beneath it.
    ///
    /// # Errors
    /// If the content does not declare the tag, so that a misspelling is not taken for a no.
    pub fn has_tag(self, tag: &str) -> Result<bool, UnknownName> {
        Ok(self.tag_count(tag)? > 0)
    }

    /// As [`has_tag`](Self::has_tag), with no look-up. Get the handle from
    /// [`Rules::tag`](crate::world::Rules::tag), or from an event. A tag that is no longer declared is not held.
    #[inline]
    #[must_use]
    pub fn has_tag_handle(self, tag: &TagName) -> bool {
        self.view
            .rules
            .tags
            .resolve(NameRef::Resolved(tag))
            .is_ok_and(|tag| self.actor.tags.count(TagIndex(tag)) > 0)
    }

    fn count_held(self, tags: &[&str]) -> Result<usize, UnknownName> {
        tags.iter().map(|tag| self.has_tag(tag).map(usize::from)).sum()
    }

    /// Whether it has every one of `tags`.
    ///
    /// # Errors
    /// If the content does not declare one of them.
    pub fn has_all(self, tags: &[&str]) -> Result<bool, UnknownName> {
        Ok(self.count_held(tags)? == tags.len())
    }

    /// Whether it has at least one of `tags`.
    ///
    /// # Errors
    /// If the content does not declare one of them.
    pub fn has_any(self, tags: &[&str]) -> Result<bool, UnknownName> {
        Ok(self.count_held(tags)? > 0)
    }

    /// Whether it has none of `tags`.
    ///
    /// # Errors
    /// If the content does not declare one of them.
    pub fn has_none(self, tags: &[&str]) -> Result<bool, UnknownName> {
        Ok(self.count_held(tags)? == 0)
    }

    /// Each tag that it holds, with how often. A parent is listed only if it is held itself.
    pub fn tags(self) -> impl Iterator<Item = (&'a TagName, u32)> {
        let (rules, counts) = (self.view.rules, self.actor.tags.all());
        counts.iter().filter_map(move |count| {
            let children = counts.iter().filter(|child| rules.lineage(child.tag).get(1) == Some(&count.tag));
            let own = children.fold(count.total, |own, child| own.saturating_sub(child.total));
            (own > 0).then(|| (rules.tag(count.tag), own))
        })
    }

    /// Its live effects, oldest first.
    pub fn effects(self) -> impl ExactSizeIterator<Item = EffectRef<'a, K, C>> {
        self.actor.effects.iter().map(move |live| EffectRef::new(self.view, self.id, live))
    }

    /// The items that it wears, oldest first. Each is also among its [`effects`](Self::effects).
    pub fn items(self) -> impl Iterator<Item = crate::world::RolledItem> {
        self.effects().filter_map(EffectRef::item)
    }

    /// Its oldest live effect of this name.
    #[must_use]
    pub fn effect(self, name: &str) -> Option<EffectRef<'a, K, C>> {
        self.effects().find(|effect| effect.name() == name)
    }

    /// Its abilities, in the order in which they were granted.
    pub fn abilities(self) -> impl ExactSizeIterator<Item = AbilityRef<'a, K, C>> {
        self.actor.abilities.iter().map(move |granted| {
            AbilityRef::new(
                self.view,
                AbilityId { actor: self.id, serial: granted.serial },
                self.actor,
                granted,
            )
        })
    }

    /// Its first ability of this name.
    #[must_use]
    pub fn ability(self, name: &str) -> Option<AbilityRef<'a, K, C>> {
        self.abilities().find(|ability| ability.name() == name)
    }

    /// All of its slots, the empty ones too.
    pub fn slots(self) -> impl ExactSizeIterator<Item = &'a Slot> {
        (0..self.view.rules.content().slots)
            .map(move |slot| self.actor.slots.get(slot as usize).unwrap_or(Slot::EMPTY))
    }

    /// The ability in the slot that is bound to `key`.
    #[must_use]
    pub fn ability_for_key(self, key: &str) -> Option<AbilityId> {
        self.actor.slots.iter().find(|slot| slot.key.as_deref() == Some(key))?.ability
    }

    /// The ability in the slot that is bound to `button`.
    #[must_use]
    pub fn ability_for_button(self, button: &str) -> Option<AbilityId> {
        self.actor.slots.iter().find(|slot| slot.button.as_deref() == Some(button))?.ability
    }

    /// Every step from a base to its value, naming the effect and the actor behind each modifier.
    #[must_use]
    pub fn explain(self, attribute: K) -> ActorExplanation<'a, K, C> {
        ActorExplanation { actor: self, steps: self.actor.attributes.explain(attribute) }
    }

    /// As [`Attributes::preview`], with a result that may outlive this view.
    ///
    /// # Errors
    /// Whatever `write` returns.
    pub fn preview<R>(
        self,
        write: impl FnOnce(&mut Batch<'_, K>) -> Result<R, AttributeError>,
    ) -> Result<Preview<'a, K>, AttributeError> {
        self.attributes().preview(write)
    }

    /// Its attributes as they would be if it dealt a hit with `hit_tags` to someone with
    /// `target_tags`: with the conditional modifiers that would count.
    ///
    /// # Errors
    /// If the content does not declare one of the tags.
    pub fn when_dealing(self, hit_tags: &[&str], target_tags: &[&str]) -> Result<Attributes<K>, WorldError> {
        self.during_hit(hit_tags, target_tags, Who::Source)
    }

    /// As [`when_dealing`](Self::when_dealing), if it took the hit from someone with `source_tags`.
    ///
    /// # Errors
    /// If the content does not declare one of the tags.
    pub fn when_taking(self, hit_tags: &[&str], source_tags: &[&str]) -> Result<Attributes<K>, WorldError> {
        self.during_hit(hit_tags, source_tags, Who::Target)
    }

    fn during_hit(
        self,
        hit_tags: &[&str],
        other_tags: &[&str],
        side: Who,
    ) -> Result<Attributes<K>, WorldError> {
        let rules = self.view.rules;
        let (mut hit, mut other) = (TagSet::EMPTY.clone(), TagCounts::default());
        for tag in hit_tags {
            hit.extend(rules.tag_set(rules.tag_named(tag)?));
        }
        for tag in other_tags {
            rules.lineage(rules.tag_named(tag)?).iter().for_each(|&tag| _ = other.raise(tag, 1));
        }
        let (mut cause, mut sides) = (Cause::new(), [Some(&other), Some(&self.actor.tags)]);
        if side == Who::Source {
            cause.instigator = Some(self.id);
            self.view.capture_source(&mut cause);
            sides.reverse();
        }
        let context = self.view.context(&cause, (side == Who::Target).then_some(self.actor), 1);
        let sides = HitSides { hit: &hit, source: sides[0], target: sides[1] };
        let (mut attributes, mut modifiers) = (self.attributes().clone(), Modifiers::new());
        if self.view.hit_modifiers((self.id, self.actor), &context, sides, &mut modifiers).is_some() {
            attributes.add_modifiers(modifiers)?;
        }
        Ok(attributes)
    }
}

impl<K: AttributeType, C: EffectContext> Deref for ActorRef<'_, K, C> {
    type Target = Attributes<K>;

    #[inline]
    fn deref(&self) -> &Attributes<K> {
        &self.actor.attributes
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Display for ActorRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => self.id.fmt(f),
        }
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for ActorRef<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Actor")
            .field("id", &self.id)
            .field("team", &self.team())
            .field("is_dead", &self.is_dead())
            .field("attributes", self.attributes())
            .field("tags", &fmt::from_fn(|f| f.debug_map().entries(self.tags()).finish()))
            .field("effects", &fmt::from_fn(|f| f.debug_list().entries(self.effects()).finish()))
            .field("abilities", &fmt::from_fn(|f| f.debug_list().entries(self.abilities()).finish()))
            .finish_non_exhaustive()
    }
}

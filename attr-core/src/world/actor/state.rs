//! One actor.

use alloc::{boxed::Box, vec::Vec};

use super::{tags::TagCounts, values::TrackedAttributes};
use crate::{
    AttributeType, Attributes,
    world::{
        ability::state::{Cooldown, GrantedAbility, Slot},
        base::{Cached, Deadline, Deadlines, Due, EffectId, LaunchId, Serial, Team, Vars},
        defs::ActorInputs,
        effect::list::Effects,
    },
};

/// What a world may do to an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It decides.
    Authority,
    /// It is a client's, and predicts.
    Predicted,
    /// It is a client's, and only shows what the server sends.
    Remote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    Dead,
}

/// One pool's regeneration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Regeneration<K> {
    /// Its place in the content's `regeneration`.
    pub rule: u32,
    /// By these it is known after a reload or a restore. `None` is a variable.
    pub pool: Option<K>,
    pub rate: Option<K>,
    pub serial: Serial,
    /// The next gain. It sleeps while it would do nothing.
    pub next: Option<Deadline>,
    /// The length of the period that ends at `next`.
    pub period: u64,
    pub paused_until: Option<Deadline>,
}

/// What the world keeps so as not to search.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct ActorCache {
    /// It is in the list of actors to flush.
    pub is_touched: bool,
    /// False only if none of its keys is held.
    pub may_hold_key: bool,
    /// Where its pools, as they stood before this operation moved their limits, are remembered.
    pub pool_marks: Option<u32>,
    /// How often its conditions have changed something in this flush.
    pub rounds: u32,
    /// Its dashes, and its launches that count its turns.
    pub launches: Vec<LaunchId>,
    /// Effects that follow it, or read it again at each tick. Some may be stale.
    pub live_readers: Vec<EffectId>,
    /// The changes to it that those follow.
    pub reader_inputs: ActorInputs,
}

/// The fields that a buff touches come first, so that they share cache lines.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Actor<K: AttributeType, C> {
    pub attributes: TrackedAttributes<K>,
    pub effects: Effects<K, C>,
    /// The number of turns that it has begun.
    pub turn: u64,
    pub team: Team,
    pub role: Role,
    pub life: Life,
    pub is_in_turn: bool,
    pub tags: TagCounts,
    pub regeneration: Vec<Regeneration<K>>,
    pub cache: Cached<ActorCache>,
    /// By serial.
    pub abilities: Vec<GrantedAbility<K, C>>,
    pub cooldowns: Vec<Cooldown>,
    /// As far as the last one that was ever filled or bound.
    pub slots: Vec<Slot>,
    pub name: Option<Box<str>>,
    pub vars: Vars,
}

impl<K: AttributeType, C> Actor<K, C> {
    /// All of it counts as changed until its first flush.
    pub(crate) fn new(attributes: Attributes<K>, team: Team) -> Self {
        let cache = ActorCache {
            is_touched: false,
            may_hold_key: true,
            pool_marks: None,
            rounds: 0,
            launches: Vec::new(),
            live_readers: Vec::new(),
            reader_inputs: ActorInputs::NONE,
        };
        Self {
            attributes: TrackedAttributes::new(attributes),
            effects: Effects::default(),
            turn: 0,
            team,
            role: Role::Authority,
            life: Life::Alive,
            is_in_turn: false,
            tags: TagCounts::default(),
            regeneration: Vec::new(),
            cache: Cached(cache),
            abilities: Vec::new(),
            cooldowns: Vec::new(),
            slots: Vec::new(),
            name: None,
            vars: Vars::EMPTY,
        }
    }

    #[inline]
    pub(crate) fn is_dead(&self) -> bool {
        self.life == Life::Dead
    }

    /// Whether it is alive with an empty vital pool. A client leaves death to the server.
    #[inline]
    pub(crate) fn is_dying(&self, vital: Option<K>) -> bool {
        vital.is_some_and(|vital| self.attributes.is_empty_pool(vital))
            && (self.life, self.role) == (Life::Alive, Role::Authority)
    }

    #[inline]
    pub(crate) fn has_pool(&self, pool: K) -> bool {
        self.attributes.schema().field(pool).is_some_and(|field| field.pool().is_some())
    }

    #[inline]
    pub(crate) fn ability_place(&self, serial: Serial) -> Option<usize> {
        self.abilities.iter().position(|ability| ability.serial == serial)
    }

    #[inline]
    pub(crate) fn ability(&self, serial: Serial) -> Option<&GrantedAbility<K, C>> {
        self.abilities.iter().find(|ability| ability.serial == serial)
    }

    #[inline]
    #[cfg(feature = "net")]
    pub(crate) fn ability_mut(&mut self, serial: Serial) -> Option<&mut GrantedAbility<K, C>> {
        self.abilities.iter_mut().find(|ability| ability.serial == serial)
    }

    /// The values and tags that have changed since its last flush.
    #[inline]
    pub(crate) fn changes(&self) -> ActorInputs {
        self.attributes.changes() | self.tags.changes()
    }

    /// Reads something from each cache line that a buff touches.
    #[inline]
    pub(crate) fn probe_fields(&self) -> u64 {
        self.attributes.probe_fields()
            ^ self.turn
            ^ u64::from(self.cache.is_touched)
            ^ (self.effects.len() + self.regeneration.len()) as u64
    }

    /// Reads something from its first few effects and modifiers.
    #[inline]
    pub(crate) fn probe_lists(&self) -> u64 {
        let effects = self.effects.iter().take(4);
        let reads =
            effects.map(|live| live.serial.0 ^ u64::from(live.stacks) ^ u64::from(live.owner.is_some()));
        reads.fold(self.attributes.probe_modifiers(), |sum, read| sum ^ read)
    }

    pub(crate) fn deadlines(&self, show: &mut Deadlines<'_>) {
        self.effects.iter().for_each(|effect| effect.deadlines(show));
        self.abilities.iter().for_each(|ability| ability.deadlines(show));
        self.cooldowns.iter().for_each(|cooldown| show(Some(cooldown.next), cooldown.serial, Due::Recharge));
        self.regeneration.iter().for_each(|regen| show(regen.next, regen.serial, Due::Regeneration));
    }
}

//! An actor and its effects.

use alloc::{collections::BTreeSet, vec::Vec};

use super::{Checked, Reader, actor_id, all, ensure, span, within};
use crate::{
    AttributeType, Attributes, EffectContext,
    attributes::{self, PoolMark},
    content::Clock,
    save::{RestoreError, format as saved},
    world::{
        AbilityId, ActorId, Slot, Team,
        ability::state::CooldownKey,
        actor::{
            state::{Actor, Life, Regeneration},
            tags::TagCount,
        },
        base::{END_OF_TIME, EffectIndex, Rng, Serial, TagIndex},
        defs::EffectFlags,
        effect::{
            list::MAX_EFFECTS,
            state::{EffectExtras, EffectOwner, LazyExtras, LiveEffect},
        },
    },
};

/// What is left to do for an actor that has been read.
pub(in crate::save) struct ReadActor {
    pub id: ActorId,
    /// Its pools as they were saved.
    pub pools: Vec<PoolMark>,
    pub notes: Vec<attributes::RestoreNote>,
}

impl<K: AttributeType, C: EffectContext> Reader<'_, K, C> {
    pub(in crate::save) fn actor(
        &mut self,
        saved: &saved::Actor,
    ) -> Result<(ReadActor, Actor<K, C>), RestoreError> {
        let (old, id, holder) = (actor_id(saved.id), self.id(saved.id), saved.attributes.struct_name());
        let schema =
            self.schema(holder).ok_or_else(|| RestoreError::UnknownStruct { name: holder.into() })?;
        let mut pools = Vec::new();
        let (attributes, report) = Attributes::restore_showing(schema, &saved.attributes, |saved| {
            pools.extend(saved.pool_marks());
            saved.start_with_ranks(&self.rules.ranks);
        })
        .map_err(|error| RestoreError::Attributes(old, error))?;
        let mut actor = Actor {
            name: saved.name.as_deref().map(Into::into),
            life: if saved.dead { Life::Dead } else { Life::Alive },
            turn: saved.turn.0,
            is_in_turn: saved.in_turn,
            ..Actor::new(attributes, Team(saved.team))
        };
        for effect in &saved.effects {
            let name = effect.name.as_deref().unwrap_or("timed modifier");
            actor
                .effects
                .push(self.rules, within(format_args!("the effect `{name}` of {old}"), self.effect(effect))?);
        }
        for ability in &saved.abilities {
            let granted = self.ability(id, ability);
            actor.abilities.push(within(format_args!("the ability `{}` of {old}", ability.name), granted)?);
        }
        let cooldowns = all(&saved.cooldowns, |cooldown| self.cooldown(cooldown));
        actor.cooldowns = within(format_args!("a cooldown of {old}"), cooldowns)?;
        for regeneration in &saved.regeneration {
            let regen = self.regen(&actor.attributes, regeneration);
            actor.regeneration.extend(within(format_args!("the regeneration of {old}"), regen)?);
        }
        self.knows_tags &= saved.held_tags.is_some();
        // The counts are made again. Until then a total of 1 marks each tag that it had.
        for name in saved.held_tags.iter().flatten() {
            actor.tags.push(TagCount { tag: TagIndex(self.tags.index(name)), total: 1, by_game: 0 });
        }
        for (name, &count) in &saved.tags {
            within(format_args!("the tag `{name}` of {old}"), ensure(count > 0, "is held 0 times"))?;
            actor.tags.push(TagCount { tag: TagIndex(self.tags.index(name)), total: 0, by_game: count });
        }
        actor.slots.extend(saved.slots.iter().map(|slot| Slot {
            ability: slot.ability.map(|serial| AbilityId { actor: id, serial: Serial(serial.0) }),
            key: slot.key.as_deref().map(Into::into),
            button: slot.button.as_deref().map(Into::into),
        }));
        actor.vars = within(format_args!("a variable of {old}"), self.variables(&saved.variables))?;
        within(old, check_ties(&actor))?;
        Ok((ReadActor { id, pools, notes: report.notes().into() }, actor))
    }

    fn effect(&mut self, saved: &saved::Effect) -> Checked<LiveEffect<K, C>> {
        let owner = match saved.keeper {
            None => None,
            Some(saved::Keeper::Passive(serial)) => Some(EffectOwner::Passive(self.serial(serial)?)),
            Some(saved::Keeper::Cast(serial)) => Some(EffectOwner::Cast(self.serial(serial)?)),
            Some(saved::Keeper::Aura(serial)) => Some(EffectOwner::Aura(self.serial(serial)?)),
            Some(saved::Keeper::Modifier(handle)) => Some(EffectOwner::Modifier(handle)),
        };
        let is_timed_modifier = matches!(owner, Some(EffectOwner::Modifier(_)));
        ensure(saved.name.is_none() == is_timed_modifier, "must have either a name or a modifier")?;
        ensure(!is_timed_modifier || (saved.active && saved.expires.is_some()), "is suspended or endless")?;
        ensure(saved.stacks > 0, "has no stacks")?;

        // An expiry that ran into the depth budget may have passed, and happens only once.
        let expires = saved.expires.map(|expires| self.moment(expires));
        let is_on_the_clock = expires.is_some_and(|first| first.clock == Clock::Seconds);
        let later = saved.later.iter().map(|at| if is_on_the_clock { self.shifted(at.0) } else { at.0 });
        let later: Vec<u64> = later.collect();
        ensure(later.len() < saved.stacks as usize, "has more timers than stacks")?;
        let is_in_order = later.first().is_none_or(|&next| expires.is_some_and(|first| first.at <= next));
        ensure(is_in_order && later.is_sorted(), "has timers that are out of order")?;

        let def = saved.name.as_ref().map(|name| EffectIndex(self.effects.index(name)));
        Ok(LiveEffect {
            serial: self.serial(saved.serial)?,
            def: def.unwrap_or(EffectIndex::TIMED_MODIFIER),
            stacks: saved.stacks,
            flags: EffectFlags::default(),
            is_active: saved.active,
            cause: self.cause(saved.cause)?,
            expires,
            duration: span(saved.duration)?,
            owner,
            extras: LazyExtras::from(EffectExtras {
                later,
                ticker: self.ticker(saved.ticker, u32::MAX)?,
                interval: self.ticker(saved.interval, 1)?,
                vars: self.variables(&saved.variables)?,
                seed: Rng::new(saved.seed.map(|seed| seed.0)),
            }),
        })
    }

    /// `None` if its pool or its rate is gone, which the attributes' own notes tell.
    fn regen(
        &self,
        attributes: &Attributes<K>,
        saved: &saved::Regeneration,
    ) -> Checked<Option<Regeneration<K>>> {
        let (next, period) = (self.any_deadline(saved.next)?, span(saved.period)?);
        // One that has never woken has no serial.
        let serial =
            if next.is_none() && saved.serial.0 == 0 { Serial(0) } else { self.serial(saved.serial)? };
        let paused_until = saved.paused_until.map(|until| self.moment(until));
        // A variable is saved with no name.
        let attribute = |name: &str| match name {
            "" => Some(None),
            _ => attributes.schema().field_named(name).ok().map(|field| Some(field.attribute())),
        };
        let pair = attribute(&saved.pool).zip(attribute(&saved.rate));
        Ok(pair.map(|(pool, rate)| Regeneration { rule: 0, pool, rate, serial, next, period, paused_until }))
    }
}

/// Checks how the parts of an actor refer to each other.
fn check_ties<K: AttributeType, C>(actor: &Actor<K, C>) -> Checked<()> {
    ensure(actor.turn <= END_OF_TIME, "has had more turns than can be counted")?;
    let effects = || actor.effects.iter().map(|live| live.serial);
    let abilities = || actor.abilities.iter().map(|granted| granted.serial);
    ensure(
        effects().is_sorted() && abilities().is_sorted(),
        "has effects or abilities that are out of order",
    )?;

    let casts = actor.abilities.iter().filter_map(|granted| Some(granted.cast.as_ref()?.serial));
    let cooldowns = actor.cooldowns.iter().map(|recharge| recharge.serial);
    let mut seen = BTreeSet::new();
    let mut serials = effects().chain(abilities()).chain(casts).chain(cooldowns);
    ensure(serials.all(|serial| seen.insert(serial)), "has two things with one serial number")?;

    let defined = actor.effects.iter().filter(|live| live.def != EffectIndex::TIMED_MODIFIER);
    ensure(defined.count() <= MAX_EFFECTS, "has more effects than an actor can")?;
    let mut holders = actor.attributes.modifiers().filter_map(|(_, modifier)| modifier.source()?.as_effect());
    ensure(
        holders.all(|serial| actor.effects.get(Serial(serial)).is_some_and(|live| live.is_active)),
        "has a modifier from an effect that is missing or suspended",
    )?;

    let given = actor.abilities.iter().filter(|granted| actor.opener(granted).is_none());
    let mut givers = given.filter_map(|granted| granted.giver);
    ensure(
        givers.all(|giver| actor.effects.get(giver).is_some()),
        "has an ability from an effect that it lacks",
    )?;

    let mut granted: BTreeSet<Serial> = abilities().collect();
    let mut owners = actor.effects.iter().filter_map(|live| live.owner);
    ensure(
        owners.all(|owner| !matches!(owner, EffectOwner::Passive(serial) if !granted.contains(&serial))),
        "has an effect from an ability that it lacks",
    )?;
    let mut keys = actor.cooldowns.iter().map(|recharge| recharge.key);
    ensure(
        keys.all(|key| !matches!(key, CooldownKey::Ability(serial) | CooldownKey::Recast(serial) if !granted.contains(&serial))),
        "has a cooldown of an ability that it lacks",
    )?;
    let mut slotted = actor.slots.iter().filter_map(|slot| slot.ability);
    ensure(slotted.all(|id| granted.remove(&id.serial)), "has a slot whose ability is missing, or in another")
}

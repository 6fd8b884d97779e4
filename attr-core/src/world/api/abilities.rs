//! Granting abilities, crafting them, and putting them in slots.

use alloc::{boxed::Box, vec::Vec};

use super::{refs::AbilityRef, world::World};
use crate::{
    AttributeError, AttributeType, EffectContext,
    attributes::{Modifier, ModifierId, Source, Term},
    world::{
        ability::state::{GrantedAbility, Slot, StatModifier},
        base::{AbilityId, AbilityIndex, ActorId, EffectId, StatIndex, WorldError, index_of},
    },
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Gives an actor a new instance of an ability, at level 1. One can be granted twice, unless
    /// it is `shared`: then this returns the instance that the actor has.
    ///
    /// # Errors
    /// If the id is stale, or the ability is unknown.
    pub fn grant(&mut self, actor: ActorId, ability: &str) -> Result<AbilityId, WorldError> {
        let def = AbilityIndex(self.rules.bound.abilities.require(ability)?);
        self.operate(|engine| engine.grant(actor, def, 1, None)).ok_or(WorldError::StaleActor(actor))
    }

    /// Grants each ability of a set, in order.
    ///
    /// # Errors
    /// If the id is stale, or the set is unknown.
    pub fn grant_set(&mut self, actor: ActorId, set: &str) -> Result<Vec<AbilityId>, WorldError> {
        self.view().actor(actor)?;
        self.operate(|engine| {
            let names =
                engine.rules.content().ability_sets.0[engine.rules.sets.require(set)? as usize].1.iter();
            Ok(names.filter_map(|name| engine.grant(actor, index_of(name), 1, None)).collect())
        })
    }

    /// Takes an ability away, and cancels its cast. A running cooldown passes to the next grant of
    /// the same ability. One that is `shared` stays for as long as an effect gives it too.
    ///
    /// # Errors
    /// If it has already been revoked, or only an effect or another ability gives it.
    pub fn revoke(&mut self, ability: AbilityId) -> Result<(), WorldError> {
        if let Some(serial) = self.state.ability(ability).and_then(|granted| granted.giver) {
            let opener = AbilityId { serial, ..ability };
            return Err(match self.state.ability(opener) {
                Some(_) => WorldError::FollowUpOf(opener),
                None => WorldError::GrantedBy(EffectId { actor: ability.actor, serial }),
            });
        }
        self.operate(|engine| engine.take_back(ability)).ok_or(WorldError::StaleAbility(ability))
    }

    /// A granted ability, to read.
    ///
    /// # Errors
    /// If it has been revoked.
    #[inline]
    pub fn ability(&self, ability: AbilityId) -> Result<AbilityRef<'_, K, C>, WorldError> {
        AbilityRef::find(self.view(), ability)
    }

    /// Changes an instance. A passive one's effects follow.
    fn craft<R>(
        &mut self,
        ability: AbilityId,
        edit: impl FnOnce(&mut GrantedAbility<K, C>) -> R,
    ) -> Result<R, WorldError> {
        self.operate(|engine| {
            let outcome = edit(engine.touch_ability(ability).ok_or(WorldError::StaleAbility(ability))?);
            engine.refresh_passive(ability);
            Ok(outcome)
        })
    }

    /// The stat that `number` may be written to.
    fn stat_for(&self, ability: AbilityId, stat: &str, number: f64) -> Result<StatIndex, WorldError> {
        let granted = self.state.ability(ability).ok_or(WorldError::StaleAbility(ability))?;
        let stat = self.rules.bound.stat_named(granted.def, stat)?;
        if number.is_finite() { Ok(stat) } else { Err(WorldError::NotFinite("stat's number")) }
    }

    /// Sets what an instance's formulas read as `level`.
    ///
    /// # Errors
    /// If it has been revoked.
    pub fn set_level(&mut self, ability: AbilityId, level: u32) -> Result<(), WorldError> {
        self.craft(ability, |granted| granted.level = level)
    }

    /// Replaces the base of one instance's stat. Modifiers and boosts go on applying.
    ///
    /// # Errors
    /// If it has been revoked or does not declare the stat, or `base` is not finite.
    pub fn set_stat(&mut self, ability: AbilityId, stat: &str, base: f64) -> Result<(), WorldError> {
        let stat = self.stat_for(ability, stat, base)?;
        self.craft(ability, |granted| {
            granted.bases.retain(|&(known, _)| known != stat);
            granted.bases.push((stat, base));
        })
    }

    /// Adds a modifier to one instance's stat, such as `Modifier::multi("damage", 0.2)`. The handle
    /// is good for that instance.
    ///
    /// # Errors
    /// If it has been revoked or does not declare the stat, or the amount is not finite.
    pub fn add_stat_modifier(
        &mut self,
        ability: AbilityId,
        modifier: Modifier<&str>,
    ) -> Result<ModifierId, WorldError> {
        let stat = self.stat_for(ability, modifier.attribute(), modifier.amount())?;
        let term = Term {
            operator: modifier.operator(),
            amount: modifier.amount(),
            layer: modifier.layer(),
            group: modifier.group(),
        };
        self.craft(ability, |granted| {
            let id = ModifierId::new(granted.next_modifier);
            granted.next_modifier =
                granted.next_modifier.checked_add(1).ok_or(AttributeError::OutOfHandles)?;
            granted.modifiers.push(StatModifier { id, stat, term, source: modifier.source() });
            Ok(id)
        })?
    }

    /// Removes a stat's modifier, and returns whether it was still there.
    ///
    /// # Errors
    /// If the ability has been revoked.
    pub fn remove_stat_modifier(
        &mut self,
        ability: AbilityId,
        modifier: ModifierId,
    ) -> Result<bool, WorldError> {
        self.craft(ability, |granted| granted.modifiers.extract_if(.., |own| own.id == modifier).count() > 0)
    }

    /// Removes an instance's stat modifiers from `source`, such as a rune's, and counts them.
    ///
    /// # Errors
    /// If the ability has been revoked.
    pub fn remove_stat_source(&mut self, ability: AbilityId, source: Source) -> Result<usize, WorldError> {
        self.craft(ability, |granted| {
            granted.modifiers.extract_if(.., |own| own.source == Some(source)).count()
        })
    }

    fn edit_slots(
        &mut self,
        actor: ActorId,
        slot: u32,
        edit: impl FnOnce(&mut [Slot], usize),
    ) -> Result<(), WorldError> {
        let count = self.rules.content().slots;
        if slot >= count {
            return Err(WorldError::NoSuchSlot(count));
        }
        self.operate(|engine| {
            let slots = &mut engine.touch(actor).ok_or(WorldError::StaleActor(actor))?.slots;
            slots.resize(slots.len().max(slot as usize + 1), Slot::default());
            edit(slots, slot as usize);
            Ok(())
        })
    }

    /// Puts an ability in one of its actor's slots, counted from 0. It leaves any other slot, and
    /// what was in this one stays granted.
    ///
    /// # Errors
    /// If it has been revoked, or there is no such slot.
    pub fn fill_slot(&mut self, slot: u32, ability: AbilityId) -> Result<(), WorldError> {
        self.ability(ability)?;
        self.edit_slots(ability.actor, slot, |slots, place| {
            slots.iter_mut().for_each(|slot| _ = slot.ability.take_if(|held| *held == ability));
            slots[place].ability = Some(ability);
        })
    }

    /// Empties a slot, which keeps its bindings.
    ///
    /// # Errors
    /// If the id is stale, or there is no such slot.
    pub fn clear_slot(&mut self, actor: ActorId, slot: u32) -> Result<(), WorldError> {
        self.edit_slots(actor, slot, |slots, place| slots[place].ability = None)
    }

    /// Binds a slot to a key, which leaves any other slot, or to none.
    ///
    /// # Errors
    /// If the id is stale, or there is no such slot.
    pub fn bind_key(&mut self, actor: ActorId, slot: u32, key: Option<&str>) -> Result<(), WorldError> {
        self.edit_slots(actor, slot, |slots, place| bind(slots, place, key, |slot| &mut slot.key))
    }

    /// Binds a slot to a gamepad button, which leaves any other slot, or to none.
    ///
    /// # Errors
    /// If the id is stale, or there is no such slot.
    pub fn bind_button(&mut self, actor: ActorId, slot: u32, button: Option<&str>) -> Result<(), WorldError> {
        self.edit_slots(actor, slot, |slots, place| bind(slots, place, button, |slot| &mut slot.button))
    }
}

fn bind(
    slots: &mut [Slot],
    place: usize,
    name: Option<&str>,
    binding: fn(&mut Slot) -> &mut Option<Box<str>>,
) {
    slots.iter_mut().for_each(|slot| _ = binding(slot).take_if(|bound| Some(&**bound) == name));
    *binding(&mut slots[place]) = name.map(Into::into);
}

//! Rolling items, putting them on and taking them off.

use alloc::vec::Vec;

use super::{rules::Rules, world::World};
use crate::{
    AttributeType, EffectContext,
    attributes::Source,
    schema::UnknownName,
    world::base::{ActorId, EffectId, RolledItem, WorldError},
};

impl<K: AttributeType, C: EffectContext> Rules<K, C> {
    /// Makes a copy of an item. `random` is asked once for each of its `rolls`, for a number from 0,
    /// the lowest result, to 1, the highest. So `|| 0.5` gives a middling copy.
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn roll_item(
        &self,
        id: Source,
        name: &str,
        level: u32,
        mut random: impl FnMut() -> f64,
    ) -> Result<RolledItem, UnknownName> {
        let (def, item) = self.bound.item_named(name)?;
        let rolls =
            item.rolls.iter().map(|(name, roll)| (name.as_str().into(), roll.result(level, random())));
        Ok(RolledItem { level, rolls: rolls.collect(), ..RolledItem::new(id, &self.bound.effect(def).name) })
    }
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// As [`Rules::roll_item`], with this world's random numbers.
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn roll_item(&mut self, id: Source, name: &str, level: u32) -> Result<RolledItem, WorldError> {
        Ok(self.rules.clone().roll_item(id, name, level, || self.random())?)
    }

    /// Puts an item on, and returns those that came off to make room: the oldest in its slots. It is
    /// one operation, so pools follow only where their limits end up.
    ///
    /// # Errors
    /// If the id is stale, the item is unknown or has a roll that is not finite, someone wears an item
    /// with its id, or the actor fails its `requires` or blocks it. Nothing comes off then.
    pub fn equip(&mut self, actor: ActorId, item: &RolledItem) -> Result<Vec<RolledItem>, WorldError> {
        self.operate(|engine| engine.equip(actor, item, None))
    }

    /// As [`equip`](Self::equip), but `old` comes off in any case. Use it to choose which of two rings
    /// goes, or, with the item's own id, to change the level or rolls of one that is worn.
    ///
    /// # Errors
    /// As [`equip`](Self::equip), or if the actor does not wear `old`.
    pub fn replace_item(
        &mut self,
        actor: ActorId,
        old: Source,
        item: &RolledItem,
    ) -> Result<Vec<RolledItem>, WorldError> {
        self.operate(|engine| engine.equip(actor, item, Some(old)))
    }

    /// Takes an item off, and returns it.
    ///
    /// # Errors
    /// If the id is stale, or the actor does not wear the item.
    pub fn unequip(&mut self, actor: ActorId, item: Source) -> Result<RolledItem, WorldError> {
        let serial = self.view().actor(actor)?.worn_item(item).ok_or(WorldError::NotWorn)?.serial;
        self.operate(|engine| engine.take_off(EffectId { actor, serial })).ok_or(WorldError::NotWorn)
    }
}

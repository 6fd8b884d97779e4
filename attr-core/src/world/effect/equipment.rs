//! Worn items. Each is a live effect whose cause holds the item's id, level and rolls.
//!
//! Which slots are taken follows from the definitions of what is worn, so nothing else is stored.

use alloc::{collections::BTreeSet, vec::Vec};

use super::{apply::Overrides, list::MAX_EFFECTS, state::LiveEffect};
use crate::{
    AttributeType, EffectContext,
    attributes::Source,
    content::Item,
    world::{
        actor::state::Actor,
        base::{
            AbilityId, ActorId, Blocked, Cause, EffectEnd, EffectId, EffectIndex, RolledItem, Serial,
            VarIndex, WorldError,
        },
        defs::{Defs, EffectFlags},
        engine::Engine,
        reload::loss::Loss,
    },
};

/// Who may be wearing each item, so that `equip` need not search the world. Some entries are stale.
#[derive(Clone, Default)]
pub(crate) struct Wearers {
    entries: BTreeSet<(Source, ActorId)>,
    /// Stale entries are dropped when there are more than this in all.
    limit: usize,
}

impl<K: AttributeType, C> Actor<K, C> {
    /// Its items, oldest first, suspended or not.
    pub(crate) fn worn(&self) -> impl Iterator<Item = &LiveEffect<K, C>> {
        self.effects.iter().filter(|live| live.flags.has(EffectFlags::ITEM))
    }

    pub(crate) fn worn_item(&self, id: Source) -> Option<&LiveEffect<K, C>> {
        self.worn().find(|live| live.cause.item == Some(id))
    }
}

impl<K: AttributeType, C> LiveEffect<K, C> {
    /// The item that it is, if it is one.
    pub(crate) fn item(&self, rules: &Defs) -> Option<RolledItem> {
        rules.item(self.def)?;
        Some(RolledItem {
            id: self.cause.item?,
            name: rules.effect(self.def).name.as_str().into(),
            level: self.cause.level,
            rolls: self.cause.given.iter().map(|(name, number)| (name.as_str().into(), *number)).collect(),
            variables: (variables_of(rules, self.def))
                .map(|(name, var)| (name.into(), self.extras.vars.number(var)))
                .collect(),
        })
    }
}

fn variables_of(rules: &Defs, def: EffectIndex) -> impl Iterator<Item = (&str, VarIndex)> {
    let declared = rules.content().effects.0[def.get()].1.variables.iter();
    declared.map(|(name, _)| (name.as_str(), rules.variables.of_effects[name.index()]))
}

/// The items that must come off for `added` to fit, oldest first. The newest keep their slots.
fn displaced<K: AttributeType, C>(
    rules: &Defs,
    actor: &Actor<K, C>,
    added: Option<&Item>,
    replaced: Option<Serial>,
) -> Vec<Serial> {
    let mut free: Vec<i64> = rules.content().item_slots.iter().map(|(_, &count)| count.into()).collect();
    let mut fits = |item: &Item| {
        item.slots.iter().for_each(|slot| free[slot.index()] -= 1);
        let fits = item.slots.iter().all(|slot| free[slot.index()] >= 0);
        item.slots.iter().filter(|_| !fits).for_each(|slot| free[slot.index()] += 1);
        fits
    };
    added.map(&mut fits);
    let worn: Vec<_> = actor.worn().collect();
    let mut stays = |live: &LiveEffect<K, C>| {
        Some(live.serial) != replaced
            && live.cause.item.is_some()
            && rules.item(live.def).is_some_and(&mut fits)
    };
    let mut displaced: Vec<_> =
        worn.into_iter().rev().filter(|live| !stays(live)).map(|live| live.serial).collect();
    displaced.reverse();
    displaced
}

/// Gives `cause` each roll that `item` declares: the one that is `known`, or else the lowest.
pub(crate) fn give_rolls<K: AttributeType, C: EffectContext>(
    cause: &mut Cause<K, C>,
    item: &Item,
    known: impl Fn(&str) -> Option<f64>,
) {
    for (name, roll) in item.rolls.iter() {
        cause.give(name.clone(), known(name).unwrap_or_else(|| roll.result(cause.level, 0.0)));
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Puts an item on, in place of `replaced` and of whatever else is in its way, and returns those.
    pub(crate) fn equip(
        &mut self,
        wearer: ActorId,
        item: &RolledItem,
        replaced: Option<Source>,
    ) -> Result<Vec<RolledItem>, WorldError> {
        let (rules, actor) = (self.rules, self.own(wearer).ok_or(WorldError::StaleActor(wearer))?);
        let (def, definition) = rules.item_named(&item.name)?;
        let old = replaced.map(|id| actor.worn_item(id).ok_or(WorldError::NotWorn)).transpose()?;
        if let Some(other) = self.wearer_of(item.id).filter(|_| replaced != Some(item.id)) {
            return Err(WorldError::AlreadyWorn(other));
        }
        let displaced = displaced(rules, actor, Some(definition), old.map(|live| live.serial));
        let is_full = actor.effects.len() - displaced.len() >= MAX_EFFECTS;

        let mut cause = Cause::by(wearer).item(item.id).level(item.level);
        give_rolls(&mut cause, definition, |name| item.rolls.get(name).copied());
        self.view().accept(&mut cause, &[])?;
        let rng = self.rng.clone();
        let blocked = if is_full { None } else { self.blocked(wearer, def, &cause, None) };
        if let Some(reason) = blocked.unwrap_or(Some(Blocked::Runaway)) {
            // A refusal changes nothing, though `requires` may have drawn at random.
            *self.rng = rng;
            return Err(WorldError::CannotWear(reason));
        }

        let take_off = |serial| self.take_off(EffectId { actor: wearer, serial });
        let taken_off = displaced.into_iter().filter_map(take_off).collect();
        // What it reads of its wearer must not depend on what was worn before.
        let cause = self.derive(&cause, |view, cause| view.capture_source(cause));
        let variables: Vec<_> = variables_of(rules, def)
            .filter_map(|(name, var)| Some((var, *item.variables.get(name).filter(|it| it.is_finite())?)))
            .collect();
        self.begin(wearer, def, &cause, None, &Overrides { variables: &variables, ..Overrides::NONE });
        self.note_wearer(wearer, item.id);
        Ok(taken_off)
    }

    pub(crate) fn take_off(&mut self, id: EffectId) -> Option<RolledItem> {
        let item = self.state.effect(id)?.item(self.rules);
        self.end_effect(id, EffectEnd::Removed);
        item
    }

    fn wearer_of(&self, item: Source) -> Option<ActorId> {
        let entries = self.scratch.wearers.entries.range((item, AbilityId::LOWEST.actor)..);
        let mut wearers = entries.take_while(|(known, _)| *known == item).map(|&(_, actor)| actor);
        wearers.find(|&id| self.state.actors.get(id).is_some_and(|actor| actor.worn_item(item).is_some()))
    }

    pub(crate) fn note_wearer(&mut self, wearer: ActorId, item: Source) {
        let Wearers { entries, limit } = &mut self.scratch.wearers;
        entries.insert((item, wearer));
        if entries.len() > *limit {
            entries.retain(|&(item, id)| {
                self.state.actors.get(id).is_some_and(|it| it.worn_item(item).is_some())
            });
            *limit = 2 * entries.len() + 64;
        }
    }

    /// After a reload or a load: takes off what no longer fits, and gives the rest any new rolls.
    pub(crate) fn reconcile_items(&mut self, id: ActorId, losses: &mut Vec<Loss>) -> Option<()> {
        let (rules, actor) = (self.rules, self.own(id)?);
        actor.worn().next()?;
        for serial in displaced(rules, actor, None, None) {
            let effect = EffectId { actor: id, serial };
            let Some(live) = self.state.effect(effect) else { continue };
            losses.push(Loss::Item(id, rules.effect(live.def).name.0.clone()));
            self.take_off(effect);
        }
        let worn: Vec<(Serial, EffectIndex)> =
            self.own(id)?.worn().map(|live| (live.serial, live.def)).collect();
        for (serial, def) in worn {
            let (live, item) = (self.touch_effect(EffectId { actor: id, serial })?, rules.item(def)?);
            if item.rolls.iter().any(|(name, _)| live.cause.given_value(name).is_none()) {
                let mut cause = (*live.cause).clone();
                give_rolls(&mut cause, item, |name| live.cause.given_value(name));
                live.cause = cause.into();
            }
            let item = live.cause.item?;
            self.note_wearer(id, item);
        }
        Some(())
    }
}

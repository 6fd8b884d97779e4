//! What new content does to a cast in progress, and to a running cooldown.

use alloc::{string::ToString, sync::Arc, vec::Vec};

use super::rename::{AbilityKeys, follow};
use crate::{
    AttributeType, EffectContext,
    content::{EffectName, Lifetime},
    world::{
        engine::{Engine, Scope},
        ids::{AbilityId, EffectIndex, GroupIndex, Serial},
        queue::Due,
        state::{Actor, Keeper, Recharge, RechargeKey, Stage},
        time::Ticker,
    },
};

/// The effects that `keeper` keeps and that are not `listed`, and those listed that it lacks.
pub(super) fn compare_kept<K: AttributeType, C>(
    actor: &Actor<K, C>,
    keeper: Keeper,
    listed: &[EffectName],
) -> (Vec<Serial>, Vec<EffectIndex>) {
    let (mut surplus, mut lacking) =
        (Vec::new(), listed.iter().map(|name| EffectIndex::of(name)).collect::<Vec<_>>());
    for live in actor.effects.iter().filter(|live| live.keeper == Some(keeper)) {
        match lacking.iter().position(|&def| def == live.def) {
            Some(place) => _ = lacking.remove(place),
            None => surplus.push(live.serial),
        }
    }
    (surplus, lacking)
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// A running cooldown follows its ability into a group, or out of one.
    pub(super) fn move_cooldown(&mut self, id: AbilityId, old: Option<&AbilityKeys>) -> Option<()> {
        let (book, new) = (self.book, self.view().recharge_key(self.state.ability(id)?));
        let old = match old.and_then(|old| old.group.as_ref()) {
            Some(name) => {
                RechargeKey::Group(GroupIndex(follow(&book.groups, &book.linked.aliases.groups, name)?))
            }
            None => RechargeKey::Ability(id.serial),
        };
        let recharges = &mut self.touch(id.actor).filter(|_| old != new)?.recharges;
        let running = *recharges.iter().find(|recharge| recharge.key == old)?;
        // Others may still share the old group's.
        recharges.retain(|recharge| recharge.key != RechargeKey::Ability(id.serial));
        if recharges.iter().all(|recharge| recharge.key != new) {
            let serial = self.state.next_serial();
            self.touch(id.actor)?.recharges.push(Recharge { key: new, serial, ..running });
            self.schedule(running.next, id.actor, serial, Due::Recharge);
        }
        Some(())
    }

    /// Gives an active cast the effects, the period and the end that its definition now has.
    pub(super) fn reconcile_cast(&mut self, id: AbilityId, old: Option<&AbilityKeys>) -> Option<()> {
        let (book, actor, now) = (self.book, self.state.actors.get(id.actor)?, self.state.now(id.actor));
        let granted = actor.ability(id.serial)?;
        let (ability, cast) = (&book.ability(granted.def).1, granted.cast.as_ref()?);
        let Stage::Active(active) = cast.stage.clone() else { return None };
        let (serial, cause) = (cast.serial, Arc::clone(&cast.cause));
        let (scope, keeper) = (Scope::new(&cause, Some(id.actor)), Keeper::Cast(serial));
        let lacking = compare_kept(actor, keeper, &ability.effects).1;

        if old.is_some_and(|old| old.period != ability.period.as_ref().map(ToString::to_string)) {
            let period =
                ability.period.as_ref().and_then(|span| self.read(&scope, |at, dice| at.period(span, dice)));
            let ticker = period.map(|period| {
                let pace = Ticker::new(now, period, 1);
                let mut ticker = active.ticker.unwrap_or(pace);
                ticker.keep_pace_with(pace);
                ticker
            });
            self.set_cast_ticker(id, ticker);
        }

        if active.ends.is_none() && ability.duration != Lifetime::Forever {
            let left = match &ability.duration {
                Lifetime::For(span) => Some(self.read(&scope, |at, dice| at.length(span, dice))?),
                _ if ability.follows_key() => None,
                _ => match active.notifies.iter().map(|&at| now.until(at)).max_by_key(|left| left.amount) {
                    None => return self.finish(id),
                    last => last,
                },
            };
            if let Some(left) = left {
                if left.amount == 0 {
                    return self.finish(id);
                }
                let active = self.touch_ability(id)?.active_mut()?;
                (active.ends, active.duration) = (Some(now.after(left)), left.amount);
                self.schedule(now.after(left), id.actor, serial, Due::CastEnd);
            }
        }

        // One that was listed before has been applied already, and may have ended since.
        let old = &old?.effects;
        for def in lacking {
            if old.iter().all(|name| follow(&book.effects, &book.linked.aliases.effects, name) != Some(def.0))
            {
                self.apply(id.actor, def, Arc::clone(&cause), Some(keeper));
                if self.state.ability(id).is_none_or(|granted| granted.cast.is_none()) {
                    return self.drop_kept(id.actor, serial);
                }
            }
        }
        Some(())
    }
}

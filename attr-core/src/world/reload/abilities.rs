//! What new content does to a granted ability, its cast in progress and its running cooldown.

use alloc::{string::ToString, sync::Arc, vec::Vec};

use super::old::AbilityKeys;
use crate::{
    AttributeType, EffectContext,
    content::{Input, Lifetime},
    world::{
        ability::state::{CastPhase, Cooldown, CooldownKey},
        actor::state::Actor,
        base::{AbilityId, CastEnd, Due, EffectEnd, EffectIndex, GroupIndex, Serial, Ticker},
        defs::EffectFlags,
        effect::state::EffectOwner,
        engine::Engine,
        script::actions::ActionScope,
    },
};

/// The effects that `owner` holds and that are not `listed`, and those listed that it lacks.
fn compare_kept<K: AttributeType, C>(
    actor: &Actor<K, C>,
    owner: EffectOwner,
    listed: &[EffectIndex],
) -> (Vec<Serial>, Vec<EffectIndex>) {
    let (mut surplus, mut lacking) = (Vec::new(), listed.to_vec());
    for live in actor.effects.iter().filter(|live| live.owner == Some(owner)) {
        match lacking.iter().position(|&def| def == live.def) {
            Some(place) => _ = lacking.remove(place),
            None => surplus.push(live.serial),
        }
    }
    (surplus, lacking)
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Revokes it if nothing gives it now, and ends what its definition no longer allows.
    pub(super) fn reconcile_ability(&mut self, id: AbilityId) -> Option<()> {
        let (rules, def) = (self.rules, self.state.ability(id)?.def);
        if rules.ability(def).shared {
            self.merge_instances(id.actor, def);
        }
        self.keep_follow_up(id);
        let (ability, actor) = (rules.ability(def), self.state.actors.get(id.actor)?);
        let granted = actor.ability(id.serial)?;
        // Two definitions may have become one, so instances are counted against what is listed.
        let twins = actor.abilities.iter().filter(|other| (other.giver, other.def) == (granted.giver, def));
        let gives = |giver| {
            actor.effects.get(giver).is_some_and(|live| {
                let listed = rules.effect(live.def).abilities.iter().filter(|&&listed| listed == def);
                live.is_active && twins.filter(|other| other.serial <= id.serial).count() <= listed.count()
            })
        };
        if !granted.giver.is_none_or(gives) && actor.opener(granted).is_none() {
            return self.revoke(id);
        }
        let listed = if ability.is_cast { &[] } else { &ability.effects[..] };
        let mut surplus = compare_kept(actor, EffectOwner::Passive(id.serial), listed).0;
        if let Some(cast) = &granted.cast {
            surplus.extend(compare_kept(actor, EffectOwner::Cast(cast.serial), &ability.effects).0);
        }
        if granted.cast.as_ref().is_some_and(|cast| cast.stage == CastPhase::Ending) {
            self.end_cast(id, CastEnd::Finished);
        } else if !ability.is_cast {
            self.end_cast(id, CastEnd::Cancelled);
        }
        if ability.input != Input::Repeat {
            self.hold_key(id, None)?;
        }
        if !surplus.is_empty() {
            self.end_effects(id.actor, EffectEnd::Removed, None, &|live| surplus.contains(&live.serial));
        }
        self.apply_passives(id)
    }

    /// Lets a passive ability's effects follow its stats and its holder's boosts.
    pub(super) fn reconcile_passive(&mut self, id: AbilityId, old: Option<&AbilityKeys>) -> Option<()> {
        let new = self.rules.ability_content(self.state.ability(id)?.def);
        // A boost that reads what it boosts would grow at each reload.
        let has_new_stats = !new.is_cast() && old.is_some_and(|old| old.stats != AbilityKeys::of(new).stats);
        self.refresh_passives(id.actor, &|live| {
            live.owner == Some(EffectOwner::Passive(id.serial))
                && (has_new_stats || !live.flags.has(EffectFlags::BOOSTS))
        })
    }

    /// A running cooldown follows its ability into a group, or out of one.
    pub(super) fn move_cooldown(&mut self, id: AbilityId, old: Option<&AbilityKeys>) -> Option<()> {
        let (rules, new) = (self.rules, self.view().cooldown_key(self.state.ability(id)?));
        let old = match old.and_then(|old| old.group.as_ref()) {
            Some(name) => {
                CooldownKey::Group(GroupIndex(rules.groups.follow(&rules.linked.aliases.groups, name)?))
            }
            None => CooldownKey::Ability(id.serial),
        };
        let cooldowns = &mut self.touch(id.actor).filter(|_| old != new)?.cooldowns;
        let running = *cooldowns.iter().find(|cooldown| cooldown.key == old)?;
        // Others may still share the old group's.
        cooldowns.retain(|cooldown| cooldown.key != CooldownKey::Ability(id.serial));
        if cooldowns.iter().all(|cooldown| cooldown.key != new) {
            let serial = self.state.next_serial();
            self.touch(id.actor)?.cooldowns.push(Cooldown { key: new, serial, ..running });
            self.schedule(running.next, id.actor, serial, Due::Recharge);
        }
        Some(())
    }

    /// Gives an active cast the effects, the period and the end that its definition now has.
    pub(super) fn reconcile_cast(&mut self, id: AbilityId, old: Option<&AbilityKeys>) -> Option<()> {
        let (rules, actor, now) = (self.rules, self.state.actors.get(id.actor)?, self.state.now(id.actor));
        let granted = actor.ability(id.serial)?;
        let (ability, cast) = (rules.ability(granted.def), granted.cast.as_ref()?);
        let CastPhase::Active(active) = cast.stage.clone() else { return None };
        let (serial, cause) = (cast.serial, Arc::clone(&cast.cause));
        let (scope, owner) = (ActionScope::new(&cause, Some(id.actor)), EffectOwner::Cast(serial));
        let lacking = compare_kept(actor, owner, &ability.effects).1;

        if old.is_some_and(|old| old.period != ability.period.as_ref().map(ToString::to_string)) {
            let period = ability
                .period
                .as_ref()
                .and_then(|span| self.eval(&scope, |context, rng| context.period(span, rng)));
            let ticker = period.map(|period| Ticker::following(active.ticker, Ticker::new(now, period, 1)));
            self.set_cast_ticker(id, ticker);
        }

        if active.ends.is_none() && ability.duration != Lifetime::Forever {
            let left = match &ability.duration {
                Lifetime::For(span) => Some(self.eval(&scope, |context, rng| context.length(span, rng))?),
                _ if ability.follows_key => None,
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
            if old.iter().all(|name| rules.effects.follow(&rules.linked.aliases.effects, name) != Some(def.0))
            {
                self.apply(id.actor, def, &cause, Some(owner));
                if self.state.ability(id).is_none_or(|granted| granted.cast.is_none()) {
                    return self.end_cast_effects(id.actor, serial);
                }
            }
        }
        Some(())
    }
}

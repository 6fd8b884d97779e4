//! Abilities, their casts and their cooldowns.

use super::{Checked, Reader, all, ensure, finite, span};
use crate::{
    AttributeType, EffectContext,
    attributes::{ModifierId, Term, Wide},
    save::{RestoreNote, format as saved},
    world::{
        AbilityId, ActorId,
        ability::state::{
            ActiveCast, Cast, CastPhase, Cooldown, CooldownKey, GrantedAbility, Pace, StatModifier,
        },
        base::{AbilityIndex, EffectIndex, GroupIndex, StatIndex, TagIndex},
    },
};

impl<K: AttributeType, C: EffectContext> Reader<'_, K, C> {
    pub(super) fn ability(
        &mut self,
        actor: ActorId,
        saved: &saved::Ability,
    ) -> Checked<GrantedAbility<K, C>> {
        let id = AbilityId { actor, serial: self.serial(saved.serial)? };
        let handles = saved.modifiers.iter().map(|modifier| modifier.id);
        ensure(
            handles.chain([ModifierId::new(saved.next_modifier)]).is_sorted_by(|a, b| a < b),
            "has modifiers whose handles are out of order, or were never issued",
        )?;
        Ok(GrantedAbility {
            serial: id.serial,
            def: AbilityIndex(self.abilities.index(&saved.name)),
            level: saved.level,
            giver: saved.giver.map(|giver| self.serial(giver)).transpose()?,
            bases: all(&saved.bases, |(name, base)| Ok((StatIndex(self.stats.index(name)), finite(*base)?)))?,
            modifiers: all(&saved.modifiers, |modifier| self.stat_term(modifier))?,
            next_modifier: saved.next_modifier,
            passives: saved.passives.iter().map(|name| EffectIndex(self.effects.index(name))).collect(),
            held: saved.held.map(|place| self.cause(place)).transpose()?,
            rests_until: self.any_deadline(saved.rests_until)?,
            cast: saved.cast.as_ref().map(|cast| self.cast(id, cast)).transpose()?,
        })
    }

    fn stat_term(&mut self, saved: &saved::StatModifier) -> Checked<StatModifier> {
        let saved::StatModifier { id, ref stat, operator, amount, layer, group, source } = *saved;
        let term = Term { operator, amount: finite(amount)?, layer, group };
        Ok(StatModifier { id, stat: StatIndex(self.stats.index(stat)), term, source })
    }

    fn since(&self, Wide(since): Wide) -> Checked<u64> {
        ensure(since <= self.time, "has a cast that began in the future").map(|()| self.shifted(since))
    }

    fn cast(&mut self, id: AbilityId, saved: &saved::Cast) -> Checked<Cast<K, C>> {
        let stage = match saved.stage {
            saved::Stage::Charging { since: then } => {
                let since = self.since(then)?;
                if self.shifted(self.time) - since < self.time - then.0 {
                    self.notes.push(RestoreNote::ChargeCut(id));
                }
                CastPhase::Charging(since)
            }
            saved::Stage::Casting { since, commits } => {
                CastPhase::Casting { since: self.since(since)?, commits: self.deadline(commits)? }
            }
            saved::Stage::Active { ref notifies, ticker, ends, duration } => CastPhase::Active(ActiveCast {
                notifies: all(notifies, |&notify| self.deadline(notify))?,
                ticker: self.ticker(ticker, 1)?,
                ends: self.any_deadline(ends)?,
                duration: span(duration)?,
            }),
            saved::Stage::Ending => CastPhase::Ending,
        };
        Ok(Cast { serial: self.serial(saved.serial)?, cause: self.cause(saved.cause)?, stage })
    }

    pub(super) fn cooldown(&mut self, saved: &saved::Cooldown) -> Checked<Cooldown> {
        ensure(saved.spent > 0, "has no charge to give back")?;
        let key = match &saved.of {
            saved::CooldownOf::Ability(serial) => CooldownKey::Ability(self.serial(*serial)?),
            saved::CooldownOf::Group(name) => CooldownKey::Group(GroupIndex(self.groups.index(name))),
            saved::CooldownOf::Revoked(name) => CooldownKey::Orphan(AbilityIndex(self.abilities.index(name))),
            saved::CooldownOf::Lockout(name) => CooldownKey::Lockout(TagIndex(self.tags.index(name))),
            saved::CooldownOf::Recast(serial) => CooldownKey::Recast(self.serial(*serial)?),
        };
        let pace = match saved.pace {
            None => Pace::NORMAL,
            Some(saved::Pace::Rate(rate)) => Pace::Rate(rate),
            Some(saved::Pace::Stopped(left)) => Pace::Stopped(left.0),
        };
        let is_timed = matches!(saved.next, saved::Moment::Nanosecond(_));
        ensure(pace.is_valid() && (is_timed || pace == Pace::NORMAL), "runs at an impossible rate")?;
        Ok(Cooldown {
            pace,
            key,
            serial: self.serial(saved.serial)?,
            spent: saved.spent,
            next: self.deadline(saved.next)?,
            duration: span(saved.duration)?,
        })
    }
}

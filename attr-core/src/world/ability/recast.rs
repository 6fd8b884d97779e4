//! Recasts. A follow-up is an instance of its own, whose `giver` is the ability before it. It can be
//! cast while its window is open, and calls on the first ability then reach it.

use core::iter;

use smallvec::SmallVec;

use super::state::{CooldownKey, GrantedAbility};
use crate::{
    AttributeType, EffectContext,
    world::{
        actor::state::Actor,
        base::{AbilityId, AbilityIndex, AbilityMoment, Refusal, Serial, SharedCause},
        engine::Engine,
        script::actions::ActionScope,
        view::WorldView,
    },
};

/// A giver is always older than what it gives, so these chains end.
impl<K: AttributeType, C> Actor<K, C> {
    fn follow_up(&self, of: Serial) -> Option<&GrantedAbility<K, C>> {
        self.abilities.iter().find(|granted| granted.giver == Some(of) && granted.serial > of)
    }

    /// The ability that `granted` is the follow-up of.
    pub(crate) fn opener(&self, granted: &GrantedAbility<K, C>) -> Option<&GrantedAbility<K, C>> {
        self.ability(granted.giver.filter(|&giver| giver < granted.serial)?)
    }

    /// The follow-up of an ability, then that one's, and so on.
    pub(crate) fn follow_ups(&self, of: Serial) -> impl Iterator<Item = &GrantedAbility<K, C>> {
        iter::successors(self.follow_up(of), |granted| self.follow_up(granted.serial))
    }

    fn is_window_open(&self, granted: &GrantedAbility<K, C>) -> bool {
        self.cooldowns.iter().any(|cooldown| cooldown.key == CooldownKey::Recast(granted.serial))
    }

    fn open_follow_up(&self, of: Serial) -> Option<&GrantedAbility<K, C>> {
        self.follow_ups(of).find(|granted| self.is_window_open(granted))
    }

    /// A follow-up needs its window, and what comes before it waits until that has closed.
    #[inline(never)]
    pub(super) fn check_recast(&self, granted: &GrantedAbility<K, C>) -> Result<(), Refusal<K>> {
        if self.open_follow_up(granted.serial).is_some() {
            Err(Refusal::InUse)
        } else if self.opener(granted).is_some() && !self.is_window_open(granted) {
            Err(Refusal::NoRecast)
        } else {
            Ok(())
        }
    }
}

impl<K: AttributeType, C: EffectContext> WorldView<'_, K, C> {
    /// The ability that a press of `id` casts now.
    #[inline]
    pub(crate) fn pressed(self, id: AbilityId) -> AbilityId {
        let actor = if self.rules.has_recasts { self.state.actors.get(id.actor) } else { None };
        AbilityId {
            serial: actor.and_then(|it| it.open_follow_up(id.serial)).map_or(id.serial, |it| it.serial),
            ..id
        }
    }

    /// The follow-ups of `id` that are being cast or whose key is down.
    pub(crate) fn busy_follow_ups(self, id: AbilityId) -> SmallVec<[AbilityId; 2]> {
        let actor = if self.rules.has_recasts { self.state.actors.get(id.actor) } else { None };
        let follow_ups = actor.into_iter().flat_map(|actor| actor.follow_ups(id.serial));
        let busy = follow_ups.filter(|granted| granted.cast.is_some() || granted.held.is_some());
        busy.map(|granted| AbilityId { serial: granted.serial, ..id }).collect()
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    fn follow_up(&self, id: AbilityId) -> Option<AbilityId> {
        Some(AbilityId { serial: self.state.actors.get(id.actor)?.follow_up(id.serial)?.serial, ..id })
    }

    /// Gives an ability the follow-up that its definition names, and takes away any other.
    pub(crate) fn keep_follow_up(&mut self, id: AbilityId) -> Option<()> {
        let granted = self.state.ability(id)?;
        let (level, wanted) =
            (granted.level, self.rules.ability(granted.def).recast.as_ref().map(|it| it.ability));
        if let Some(present) = self.follow_up(id) {
            if self.state.ability(present).map(|present| present.def) == wanted {
                return Some(());
            }
            self.revoke(present);
        }
        self.state.ability(id)?;
        self.grant_instance(id.actor, wanted?, level, Some(id.serial)).map(drop)
    }

    pub(super) fn revoke_follow_up(&mut self, id: AbilityId) -> Option<()> {
        self.revoke(self.follow_up(id)?)
    }

    pub(super) fn pass_level_to_follow_ups(&mut self, id: AbilityId) -> Option<()> {
        let (level, next) = (self.state.ability(id)?.level, self.follow_up(id)?);
        self.touch_ability(next)?.level = level;
        self.pass_level_to_follow_ups(next)
    }

    /// A cast has been paid for: it uses up its own window, and opens its follow-up's.
    #[inline(never)]
    pub(super) fn advance_recast(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: &SharedCause<K, C>,
    ) -> Option<()> {
        let (actor, granted) = self.view().granted(id).ok()?;
        // A window that ran out during the cast time has ended the series already.
        if actor.opener(granted).is_some() && self.close_window(id).is_none() {
            return self.start_delayed_cooldown(id);
        }
        self.open_window(id, def, cause).or_else(|| self.end_series(id))
    }

    fn open_window(&mut self, id: AbilityId, def: AbilityIndex, cause: &SharedCause<K, C>) -> Option<()> {
        let (recast, next) = (self.rules.ability(def).recast.as_ref()?, self.follow_up(id)?);
        let scope = ActionScope::new(cause, Some(id.actor));
        let length = self.eval(&scope, |context, rng| context.length(&recast.within, rng))?;
        self.start_wait(id.actor, CooldownKey::Recast(next.serial), length)?;
        self.emit_ability(next, recast.ability, Some(cause), AbilityMoment::RecastOpened);
        Some(())
    }

    /// `None` if the follow-up's window was not open.
    fn close_window(&mut self, id: AbilityId) -> Option<()> {
        let (def, cooldowns) = (self.state.ability(id)?.def, &self.own(id.actor)?.cooldowns);
        let place = cooldowns.iter().position(|cooldown| cooldown.key == CooldownKey::Recast(id.serial))?;
        self.touch(id.actor)?.cooldowns.remove(place);
        self.emit_ability(id, def, None, AbilityMoment::RecastClosed);
        Some(())
    }

    /// Closes a follow-up's window, if it is open, though it was not used.
    pub(super) fn drop_window(&mut self, id: AbilityId) -> Option<()> {
        self.close_window(id)?;
        let (actor, granted) = self.view().granted(id).ok()?;
        self.end_series(AbilityId { serial: actor.opener(granted)?.serial, ..id })
    }

    /// Starts the cooldowns that `last`, and each ability before it, had put off.
    fn end_series(&mut self, last: AbilityId) -> Option<()> {
        let (actor, granted) = self.view().granted(last).ok()?;
        let before = actor.opener(granted).map(|opener| AbilityId { serial: opener.serial, ..last });
        self.start_delayed_cooldown(last);
        self.end_series(before?)
    }

    fn start_delayed_cooldown(&mut self, id: AbilityId) -> Option<()> {
        self.rules
            .ability(self.state.ability(id)?.def)
            .recast
            .as_ref()
            .filter(|recast| recast.starts_cooldown)?;
        self.start_cooldown(id)
    }
}

//! Auras: keeping an effect on the actors that are in range.
//!
//! Each aura gives each actor an instance of its own, which has no timer until it lingers. The instance
//! names its aura by its owner's serial and its cause's `causer`, since a restored actor keeps its serials.
//! Only the server knows who is in range.

use alloc::{sync::Arc, vec::Vec};

use super::{
    apply::Applied,
    in_range::Reach,
    state::{EffectOwner, LiveEffect},
};
use crate::{
    AttributeType, EffectContext,
    content::Affects,
    world::{
        base::{ActorId, Blocked, Cause, EffectEnd, EffectId, Rng, SharedCause},
        defs::{AuraDef, EffectFlags},
        engine::Engine,
        script::about::About,
        view::WorldView,
    },
};

impl<K: AttributeType, C> LiveEffect<K, C> {
    /// The aura that gave it, which may have ended.
    pub(crate) fn aura(&self) -> Option<EffectId> {
        let Some(EffectOwner::Aura(serial)) = self.owner else { return None };
        Some(EffectId { actor: self.cause.causer?, serial })
    }
}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    pub(crate) fn aura_def(self, aura: EffectId) -> Option<&'a AuraDef> {
        self.rules.effect(self.state.effect(aura)?.def).aura.as_deref()
    }

    /// Whether the aura is on, and is meant for the actor's side.
    fn aura_affects(self, aura: EffectId, actor: ActorId) -> Option<bool> {
        let (holder, other) = (self.state.actors.get(aura.actor)?, self.state.actors.get(actor)?);
        let side = match () {
            () if actor == aura.actor => Affects::Caster,
            () if self.state.is_hostile(holder.team, other.team) => Affects::Hostile,
            () => Affects::Friendly,
        };
        Some(
            self.state.effect(aura)?.is_active
                && !holder.is_dead()
                && self.aura_def(aura)?.affects.contains(&side),
        )
    }

    /// The instance that the aura gave the actor, even if it lingers.
    fn given_by_aura(self, aura: EffectId, actor: ActorId) -> Option<EffectId> {
        let live = self.state.actors.get(actor)?.effects.iter().find(|live| live.aura() == Some(aura))?;
        Some(EffectId { actor, serial: live.serial })
    }

    /// The cause with which the aura gives its effect.
    fn aura_cause(self, aura: EffectId) -> Option<SharedCause<K, C>> {
        let live = self.state.effect(aura)?;
        let mut cause = Cause::default();
        cause.copy_from(&live.cause);
        cause.causer = Some(aura.actor);
        let about = About::effect(aura, live.def, cause.instigator);
        let context = self.context(&cause, self.state.actors.get(aura.actor), live.stacks).about(&about);
        let given = self.aura_def(aura)?.given.iter();
        let given =
            given.map(|(name, amount)| Some((name.clone(), context.number(amount, &mut { Rng::UNKNOWN })?)));
        for (name, number) in given.collect::<Option<Vec<_>>>()? {
            cause.give(name, number);
        }
        Some(Arc::new(cause))
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// The cause for an aura that nobody applies: its holder is its source.
    #[cold]
    pub(super) fn own_aura_cause(&mut self, holder: ActorId, cause: &Cause<K, C>) -> SharedCause<K, C> {
        self.derive(cause, |view, cause| {
            cause.instigator = Some(holder);
            view.capture_source(cause);
        })
    }

    pub(crate) fn enter_aura(&mut self, aura: EffectId, actor: ActorId) -> Option<()> {
        self.state.actors.get(actor).and(self.view().aura_def(aura))?;
        self.state.in_range.get(aura, actor).is_none().then_some(())?;
        self.state.in_range.set(aura, actor, Reach::Skipped);
        self.update_reach(aura, actor)
    }

    pub(crate) fn leave_aura(&mut self, aura: EffectId, actor: ActorId) -> Option<()> {
        let live = self.state.effect(aura).filter(|_| actor != aura.actor)?;
        let (effect, cause, stacks) = (self.rules.effect(live.def), Arc::clone(&live.cause), live.stacks);
        self.state.in_range.remove(aura, actor).filter(|&reach| reach == Reach::Given)?;
        self.linger(aura, actor, effect.aura.as_ref()?, &cause, stacks)
    }

    /// Gives or takes the effect of an aura, for everyone in range, after a change to the aura or its holder.
    #[inline(never)]
    pub(crate) fn update_aura(&mut self, aura: EffectId) -> Option<()> {
        self.view().aura_def(aura).filter(|_| self.rng.is_authority())?;
        if self.state.in_range.get(aura, aura.actor).is_none() {
            self.state.in_range.set(aura, aura.actor, Reach::Skipped);
        }
        self.state.in_range.actors(aura).into_iter().for_each(|actor| _ = self.update_reach(aura, actor));
        Some(())
    }

    /// As [`update_aura`](Self::update_aura), for an aura that has a new cause to pass on.
    #[inline(never)]
    pub(crate) fn refresh_aura(&mut self, aura: EffectId) -> Option<()> {
        let cause = self.view().aura_cause(aura)?;
        for actor in self.state.in_range.actors(aura) {
            self.view().given_by_aura(aura, actor).and_then(|given| self.pass_on_cause(given, &cause));
        }
        self.update_aura(aura)
    }

    /// Follows a change in an actor's team, or its death or revival.
    pub(crate) fn update_auras_around(&mut self, actor: ActorId) {
        for aura in self.state.in_range.around(actor) {
            if aura.actor == actor {
                self.update_aura(aura)
            } else {
                self.update_reach(aura, actor)
            };
        }
    }

    pub(crate) fn update_all_auras(&mut self) {
        let auras: Vec<_> = self.state.in_range.auras().collect();
        auras.into_iter().for_each(|aura| _ = self.update_aura(aura));
    }

    /// Tries again to give an actor that has changed the effects that it blocked.
    #[inline(never)]
    pub(crate) fn retry_auras(&mut self, actor: ActorId) {
        for aura in self.state.in_range.around(actor) {
            if self.state.in_range.get(aura, actor) == Some(Reach::Blocked) {
                self.update_reach(aura, actor);
            }
        }
    }

    /// Tries again to give the aura's effect to those who wait for it, after a change to its source.
    /// Returns whether it reached its own holder.
    pub(super) fn retry_aura(&mut self, aura: EffectId) -> bool {
        let waiting = self.state.in_range.of(aura).filter(|&(_, reach)| reach == Reach::Blocked);
        let mut has_reached_holder = false;
        for (actor, _) in waiting.collect::<Vec<_>>() {
            self.update_reach(aura, actor);
            has_reached_holder |=
                actor == aura.actor && self.state.in_range.get(aura, actor) == Some(Reach::Given);
        }
        has_reached_holder
    }

    fn update_reach(&mut self, aura: EffectId, actor: ActorId) -> Option<()> {
        let (reach, live) = (self.state.in_range.get(aura, actor)?, self.state.effect(aura)?);
        let def = self.rules.effect(live.def).aura.as_deref()?;
        match (self.view().aura_affects(aura, actor)?, reach) {
            (true, Reach::Given) => None,
            (true, _) => self.give_aura_effect(aura, actor, def, reach),
            (false, _) => {
                let (cause, stacks) = (Arc::clone(&live.cause), live.stacks);
                self.state.in_range.set(aura, actor, Reach::Skipped).filter(|&old| old == Reach::Given)?;
                self.linger(aura, actor, def, &cause, stacks)
            }
        }
    }

    fn give_aura_effect(
        &mut self,
        aura: EffectId,
        actor: ActorId,
        def: &AuraDef,
        reach: Reach,
    ) -> Option<()> {
        let (view, owner) = (self.view(), Some(EffectOwner::Aura(aura.serial)));
        let cause = view.aura_cause(aura)?;
        if let Some(lingering) = view.given_by_aura(aura, actor) {
            self.state.in_range.set(aura, actor, Reach::Given);
            let live = self.touch_effect(lingering)?;
            (live.expires, live.duration) = (None, 0);
            self.update_ticker(lingering);
            return self.pass_on_cause(lingering, &cause);
        }
        // A retry is silent, and draws nothing.
        if reach == Reach::Blocked
            && view.obstacle(actor, def.effect, &cause, owner, &mut { Rng::UNKNOWN })?.is_some()
        {
            return None;
        }
        self.state.in_range.set(aura, actor, Reach::Given);
        let outcome = self.apply(actor, def.effect, &cause, owner);
        if !matches!(outcome, Some(Applied::New(_) | Applied::Blocked(Blocked::Chance))) {
            self.block_again(aura, actor);
        }
        Some(())
    }

    /// Notes that an actor which was to have the aura's effect waits for it.
    fn block_again(&mut self, aura: EffectId, actor: ActorId) {
        if self.state.in_range.get(aura, actor) == Some(Reach::Given) {
            self.state.in_range.set(aura, actor, Reach::Blocked);
        }
    }

    fn pass_on_cause(&mut self, given: EffectId, cause: &Cause<K, C>) -> Option<()> {
        let old = Arc::clone(&self.state.effect(given)?.cause);
        let mut cause = cause.clone();
        cause.captured.target = old.captured.target;
        self.discount_itself(given, &mut cause);
        (cause != *old).then_some(())?;
        if cause.instigator != old.instigator {
            let def = self.state.effect(given)?.def;
            self.unindex_by_source(given, def, old.instigator);
            self.note_live_reader(given, self.rules.effect(def), &cause);
        }
        self.replace_cause(given, cause);
        self.index_by_source(given);
        self.pass_on_level(given, old.level);
        // What it follows may now be another source's.
        self.follow(given);
        self.rank_aura_effects(given.actor)
    }

    /// Starts the last moments of the aura's effect on an actor, or ends it if it has none.
    fn linger(
        &mut self,
        aura: EffectId,
        actor: ActorId,
        def: &AuraDef,
        cause: &Cause<K, C>,
        stacks: u32,
    ) -> Option<()> {
        let given = self.view().given_by_aura(aura, actor)?;
        let about = About { holder: Some(aura.actor), applier: cause.instigator, ..About::NOBODY };
        let context = self.view().context(cause, self.state.actors.get(actor), stacks).about(&about);
        let left = def.linger.as_ref().and_then(|span| context.length(span, &mut { Rng::UNKNOWN }));
        match left.filter(|left| left.amount > 0) {
            Some(left) => self.set_time_left(given, left),
            None => self.end_effect(given, EffectEnd::Removed),
        }
    }

    /// Lets go of everyone in range of an aura that has ended.
    #[inline(never)]
    pub(super) fn end_aura(&mut self, aura: EffectId, live: &LiveEffect<K, C>) -> Option<()> {
        let def = self.rules.effect(live.def).aura.as_deref()?;
        for actor in self.state.in_range.actors(aura) {
            if self.state.in_range.remove(aura, actor) == Some(Reach::Given) {
                self.linger(aura, actor, def, &live.cause, live.stacks);
            }
        }
        Some(())
    }

    /// Follows the end of an effect that an aura gave.
    #[inline(never)]
    pub(super) fn end_aura_effect(&mut self, actor: ActorId, live: &LiveEffect<K, C>, reason: EffectEnd) {
        match reason {
            // It comes back with the actor. Its rivals are ending too.
            EffectEnd::Died => live.aura().into_iter().for_each(|aura| self.block_again(aura, actor)),
            _ => _ = self.rank_aura_effects(actor),
        }
    }

    /// After a reload or a load: brings the actor's auras, and the effects that auras gave it, into line
    /// with the content and with who is in range.
    pub(crate) fn reconcile_auras(&mut self, id: ActorId, is_patched: bool) -> Option<()> {
        for aura in self.state.in_range.around(id) {
            let Some(def) = self.view().aura_def(aura).map(|def| def.effect) else {
                self.state.in_range.remove(aura, id);
                continue;
            };
            let given = self.view().given_by_aura(aura, id);
            let outdated =
                given.filter(|&given| self.state.effect(given).is_some_and(|live| live.def != def));
            outdated.and_then(|given| self.end_effect(given, EffectEnd::Removed));
            if is_patched
                && (given.is_none() || outdated.is_some())
                && self.state.in_range.get(aura, id).is_some()
            {
                self.state.in_range.set(aura, id, Reach::Skipped);
            }
            self.update_reach(aura, id);
        }
        let auras = self.own(id)?.effects.iter().filter(|live| live.flags.has(EffectFlags::AURA));
        for aura in auras.map(|live| EffectId { actor: id, serial: live.serial }).collect::<Vec<_>>() {
            if is_patched {
                self.refresh_aura(aura)
            } else {
                self.update_aura(aura)
            };
        }
        let is_orphan = |live: &&LiveEffect<K, C>| {
            live.is_from_aura()
                && live.expires.is_none()
                && live.aura().and_then(|aura| self.state.in_range.get(aura, id)) != Some(Reach::Given)
        };
        let orphans: Vec<_> =
            self.own(id)?.effects.iter().filter(is_orphan).map(|live| live.serial).collect();
        for serial in orphans {
            self.end_effect(EffectId { actor: id, serial }, EffectEnd::Removed);
        }
        is_patched.then(|| self.rank_aura_effects(id))?
    }
}

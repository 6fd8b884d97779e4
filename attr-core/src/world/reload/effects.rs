//! What new content does to a live effect.

use hashbrown::HashSet;

use crate::{
    AttributeType, EffectContext,
    attributes::ModifierId,
    content::Lifetime,
    world::{
        base::{EffectEnd, EffectId, SharedCause},
        effect::state::EffectOwner,
        engine::Engine,
        script::actions::ActionScope,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// All but its modifiers, which are done for the whole actor at once. `handles` are the actor's.
    pub(super) fn reconcile_effect(&mut self, id: EffectId, handles: &HashSet<ModifierId>) -> Option<()> {
        let actor = self.state.actors.get(id.actor)?;
        let live = actor.effects.get(id.serial)?;
        let effect = self.rules.effect(live.def);
        let has_owner = match live.owner {
            Some(EffectOwner::Passive(serial)) => actor.ability(serial).is_some(),
            Some(EffectOwner::Cast(serial)) => actor
                .abilities
                .iter()
                .any(|granted| granted.cast.as_ref().is_some_and(|cast| cast.serial == serial)),
            Some(EffectOwner::Modifier(handle)) => handles.contains(&handle),
            Some(EffectOwner::Aura(_)) | None => true,
        };
        if !has_owner {
            return self.end_effect(id, EffectEnd::Removed);
        } else if actor.is_dead() && live.owner.is_none() && !effect.persists && !effect.affects_dead {
            return self.end_effect(id, EffectEnd::Died);
        }
        let (mut cause, stacks) = (SharedCause::clone(&live.cause), live.stacks);
        let (needs_seed, needs_timer) = (
            effect.is_random && live.extras.seed.state().is_none(),
            live.expires.is_none() && !live.is_from_aura(),
        );
        let values = *actor.attributes.values();
        if effect.reads_target && cause.captured.target.is_none() {
            cause = self.derive(&cause, |_, cause| cause.captured.target = Some(values));
            self.touch_effect(id)?.cause = cause.clone();
        }
        if needs_seed {
            self.touch_effect(id)?.extras.seed = self.rng.spawn(&effect.name, cause.instigator);
        }
        if needs_timer && matches!(effect.duration, Lifetime::For(_)) {
            let duration = self.duration(effect, &ActionScope::of_effect(effect, &cause, id, stacks))??;
            self.set_time_left(id, duration);
        }
        self.note_live_reader(id, effect, &cause);
        self.fill_in_variables(id);
        self.follow(id);
        self.update_ticker(id);
        self.rescale_shield(id);
        if effect.active_while.is_none() {
            self.enforce(id);
        }
        for (place, &def) in effect.abilities.iter().enumerate() {
            let actor = self.state.actors.get(id.actor)?;
            let given = actor
                .abilities
                .iter()
                .filter(|granted| (granted.giver, granted.def) == (Some(id.serial), def));
            let listed = effect.abilities[..=place].iter().filter(|&&other| other == def);
            if given.count() < listed.count() && actor.effects.get(id.serial)?.is_active {
                self.grant(id.actor, def, cause.level, Some(id.serial));
            }
        }
        Some(())
    }
}

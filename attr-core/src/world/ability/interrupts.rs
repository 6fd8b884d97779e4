//! The tags that stop casts and dashes.

use smallvec::SmallVec;

use crate::{
    AttributeType, EffectContext,
    content::TagName,
    world::{
        actor::tags::TagCounts,
        base::{AbilityId, ActorId, CastEnd, LaunchId, TagIndex, index_of},
        defs::{AbilityDef, CombatDef},
        engine::Engine,
    },
};

/// The tag that keeps an actor from using `ability`. Those that its own use `grants` do not count.
#[inline]
pub(super) fn interrupting<'a>(
    combat: &'a CombatDef,
    ability: &'a AbilityDef,
    tags: &TagCounts,
    grants: &[TagIndex],
) -> Option<&'a TagName> {
    let is_stopped = !ability.unstoppable && combat.interrupts.any_on(tags);
    if !is_stopped && !ability.cancelled_by.any_on(tags) {
        return None;
    }
    let general = if is_stopped { &combat.interrupts.tags[..] } else { &[] };
    general.iter().chain(&ability.cancelled_by.tags).find(|tag| {
        let tag = index_of(tag);
        tags.count(tag) as usize > grants.iter().filter(|&&granted| granted == tag).count()
    })
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Ends every cast and dash that a changed tag forbids, and returns whether there was one.
    #[inline(never)]
    pub(crate) fn interrupt(&mut self, id: ActorId) -> bool {
        let mut has_ended = false;
        while self.interrupt_one(id).is_some() {
            has_ended = true;
        }
        has_ended
    }

    fn interrupt_one(&mut self, id: ActorId) -> Option<()> {
        let (rules, actor) =
            (self.rules, self.state.actors.get(id).filter(|actor| actor.tags.has_changed())?);
        let cast = actor.abilities.iter().filter(|granted| granted.cast.is_some()).find_map(|granted| {
            let ability = rules.ability(granted.def);
            Some((granted.serial, interrupting(&rules.combat, ability, &actor.tags, &ability.grants)?))
        });
        if let Some((serial, tag)) = cast {
            return self.end_cast(AbilityId { actor: id, serial }, CastEnd::Interrupted(tag.clone()));
        }
        let dash = self.state.dashes(actor).find(|dash| {
            let ability = rules.ability(dash.def);
            interrupting(&rules.combat, ability, &actor.tags, &ability.dash_grants).is_some()
        });
        self.end_launch(LaunchId(dash?.serial))
    }

    /// Lets go of every key, and ends every cast and dash.
    pub(crate) fn stop_casting(&mut self, id: ActorId, reason: &CastEnd<K>) -> Option<()> {
        let actor = self.state.actors.get(id)?;
        let busy = actor.abilities.iter().filter(|granted| granted.cast.is_some() || granted.held.is_some());
        let busy: SmallVec<[_; 4]> =
            busy.map(|granted| AbilityId { actor: id, serial: granted.serial }).collect();
        let dashes: SmallVec<[_; 2]> = self.state.dashes(actor).map(|dash| LaunchId(dash.serial)).collect();
        busy.iter().for_each(|&ability| _ = self.hold_key(ability, None));
        dashes.iter().for_each(|&dash| _ = self.end_launch(dash));
        busy.iter().for_each(|&ability| _ = self.end_cast(ability, reason.clone()));
        Some(())
    }
}

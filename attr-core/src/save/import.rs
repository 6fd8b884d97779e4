//! Giving an actor that was saved alone the ids that it will have in its new world.

use alloc::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};
use core::{any::type_name, cell::RefCell};

use super::{
    RestoreNote,
    format::{self as saved, Who},
    write::who,
};
use crate::{
    EffectContext,
    attributes::Wide,
    world::{ActorId, LaunchId},
};

/// No world issues this many serial numbers, and one that skipped to it would not run out.
const HIGHEST_SERIAL: u64 = 1 << 48;

/// Where an actor that was saved alone is going.
pub(super) struct Move {
    /// The new world's clock.
    pub time: u64,
    pub actor: Who,
    /// For the actor, and for everyone that its causes and variables mention.
    pub ids: BTreeMap<Who, ActorId>,
}

impl Move {
    /// Gives each stranger a generation of the place `next`, and the newcomer the one after those. So
    /// their ids differ from each other, and are stale for good. `None` if the generations run out.
    pub(super) fn plan<C: EffectContext>(
        body: &saved::LoneActor,
        mut next: ActorId,
        time: u64,
    ) -> Option<Self> {
        let variables =
            body.actor.effects.iter().map(|effect| &effect.variables).chain([&body.actor.variables]);
        let values = variables.flat_map(BTreeMap::values).chain(body.notes.iter().map(|note| &note.value));
        let linked = values.filter_map(|value| match value {
            saved::Value::Actor(who) => Some(*who),
            _ => None,
        });
        let mentioned =
            RefCell::new(body.causes.iter().flat_map(actors).chain(linked).collect::<BTreeSet<_>>());
        for cause in &body.causes {
            cause.context.restore::<C>(&|kind, number| {
                mentioned.borrow_mut().extend(as_actor(kind, number));
                number
            });
        }
        let (actor, mut ids) = (body.actor.id, BTreeMap::new());
        for stranger in mentioned.into_inner().into_iter().filter(|&other| other != actor) {
            ids.insert(stranger, next);
            next.generation = next.generation.checked_add(1)?;
        }
        ids.insert(actor, next);
        Some(Self { time, actor, ids })
    }

    /// Translates a number in a context, if it is an id. A launch gets the number that none has.
    pub(super) fn translate(&self, kind: &'static str, number: u64) -> u64 {
        match as_actor(kind, number).and_then(|who| self.ids.get(&who)) {
            Some(&id) => id.into(),
            None if kind == type_name::<LaunchId>() => 0,
            None => number,
        }
    }
}

fn as_actor(kind: &'static str, number: u64) -> Option<Who> {
    ActorId::try_from(number).ok().filter(|_| kind == type_name::<ActorId>()).map(who)
}

/// Every actor that a cause mentions outside its context.
fn actors(cause: &saved::Cause) -> impl Iterator<Item = Who> {
    let holders = [cause.ability, cause.boosting].map(|ability| ability.map(|(actor, _)| actor));
    let named = [cause.instigator, cause.causer, cause.source.as_ref().map(|source| source.actor)];
    named.into_iter().chain(holders).flatten().chain(cause.targets.iter().copied())
}

/// The new world goes on counting from the save's last serial number, so one that is absurdly high is
/// lowered. If the actor's own are that high, they are renumbered in their order, with a note.
pub(super) fn lower_serials(
    body: &saved::LoneActor,
    issued: u64,
) -> (Cow<'_, saved::LoneActor>, Option<RestoreNote>) {
    let (last, limit) = (body.footer.serial.0, issued.max(HIGHEST_SERIAL));
    if last <= limit {
        return (Cow::Borrowed(body), None);
    }
    let (mut body, mut used) = (body.clone(), BTreeSet::from([0]));
    each_serial(&mut body, &mut |serial| _ = used.insert(*serial));
    let mut highest = used.last().copied().unwrap_or(0);
    let renumbers = highest > limit && highest <= last;
    if renumbers {
        let ranks: BTreeMap<u64, u64> = used.into_iter().zip(0..).collect();
        each_serial(&mut body, &mut |serial| *serial = ranks[serial]);
        highest = ranks[&highest];
    }
    body.footer.serial = Wide(highest.min(last));
    (Cow::Owned(body), renumbers.then_some(RestoreNote::Renumbered))
}

fn each_serial(body: &mut saved::LoneActor, visit: &mut dyn FnMut(&mut u64)) {
    let actor = &mut body.actor;
    actor.attributes.each_effect_serial(visit);
    let mut visit = |serial: &mut Wide| visit(&mut serial.0);
    for effect in &mut actor.effects {
        visit(&mut effect.serial);
        if let Some(
            saved::Keeper::Passive(serial) | saved::Keeper::Cast(serial) | saved::Keeper::Aura(serial),
        ) = &mut effect.keeper
        {
            visit(serial);
        }
    }
    for ability in &mut actor.abilities {
        let cast = ability.cast.as_mut().map(|cast| &mut cast.serial);
        [Some(&mut ability.serial), ability.giver.as_mut(), cast].into_iter().flatten().for_each(&mut visit);
    }
    for cooldown in &mut actor.cooldowns {
        visit(&mut cooldown.serial);
        if let saved::CooldownOf::Ability(serial) | saved::CooldownOf::Recast(serial) = &mut cooldown.of {
            visit(serial);
        }
    }
    actor.slots.iter_mut().filter_map(|slot| slot.ability.as_mut()).for_each(&mut visit);
    actor.regeneration.iter_mut().for_each(|regeneration| visit(&mut regeneration.serial));
    let abilities =
        body.causes.iter_mut().flat_map(|cause| [&mut cause.ability, &mut cause.boosting]).flatten();
    abilities.filter(|(holder, _)| *holder == actor.id).for_each(|(_, serial)| visit(serial));
}

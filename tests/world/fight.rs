//! Short ways to set up a fight, and to ask what happened in it.

use attr_core::{
    prelude::*,
    world::{CastEnd, HitReport},
};

use crate::harness::{FIGHTER, Stat, content, duel, duel_under, game};

/// A duel in which the first fighter has been granted the ability `it`, defined by `lines`.
pub fn armed(lines: &str) -> (World<Stat>, AbilityId, ActorId, ActorId) {
    let (mut world, hero, foe) = duel(&format!("[abilities.it]\n{lines}"));
    let it = world.grant(hero, "it").unwrap();
    _ = world.drain_events();
    (world, it, hero, foe)
}

pub trait Fight {
    fn recruit(&mut self, team: u32) -> ActorId;
    fn health(&self, actor: ActorId) -> f32;
    fn mana(&self, actor: ActorId) -> f32;
    fn has(&self, actor: ActorId, tag: &str) -> bool;
    fn effect_names(&self, actor: ActorId) -> Vec<&str>;
    /// Sets a pool or a base.
    fn put(&mut self, actor: ActorId, stat: Stat, value: f32);
    fn give(&mut self, actor: ActorId, effect: &str) -> EffectId;
    fn strike(&mut self, source: ActorId, target: ActorId, amount: f32) -> HitReport<Stat>;
    fn in_flight(&self) -> Vec<LaunchId>;
    /// Drains the events, and keeps those of abilities, each with its millisecond.
    fn moments(&mut self) -> Vec<(u128, AbilityMoment<Stat>)>;
    /// Drains the events, and keeps the ends of casts.
    fn ends(&mut self) -> Vec<CastEnd<Stat>>;
    /// Drains the events, and keeps each death's victim and killer.
    fn deaths(&mut self) -> Vec<(ActorId, Option<ActorId>)>;
}

impl<C: EffectContext> Fight for World<Stat, C> {
    fn recruit(&mut self, team: u32) -> ActorId {
        self.spawn(&FIGHTER, Team(team)).unwrap()
    }

    fn health(&self, actor: ActorId) -> f32 {
        self.get(actor, Stat::Health).unwrap()
    }

    fn mana(&self, actor: ActorId) -> f32 {
        self.get(actor, Stat::Mana).unwrap()
    }

    fn has(&self, actor: ActorId, tag: &str) -> bool {
        self.actor(actor).unwrap().has_tag(tag).unwrap()
    }

    fn effect_names(&self, actor: ActorId) -> Vec<&str> {
        self.actor(actor).unwrap().effects().map(|effect| effect.name()).collect()
    }

    fn put(&mut self, actor: ActorId, stat: Stat, value: f32) {
        let mut attributes = self.attributes_mut(actor).unwrap();
        if matches!(stat, Stat::Health | Stat::Mana) {
            attributes.set_pool(stat, value).unwrap();
        } else {
            attributes.set_base(stat, value).unwrap();
        }
    }

    fn give(&mut self, actor: ActorId, effect: &str) -> EffectId {
        self.apply(actor, effect, actor).unwrap().id().unwrap()
    }

    fn strike(&mut self, source: ActorId, target: ActorId, amount: f32) -> HitReport<Stat> {
        self.hit(target, Hit::damage(amount).by(source)).unwrap()
    }

    fn in_flight(&self) -> Vec<LaunchId> {
        self.launches().map(|launch| launch.id()).collect()
    }

    fn moments(&mut self) -> Vec<(u128, AbilityMoment<Stat>)> {
        let moment = |event: Event<Stat, C>| match event.kind {
            EventKind::Ability { moment, .. } => Some((event.time.as_millis(), moment)),
            _ => None,
        };
        self.drain_events().filter_map(moment).collect()
    }

    fn ends(&mut self) -> Vec<CastEnd<Stat>> {
        let end = |(_, moment)| if let AbilityMoment::Ended(end) = moment { Some(end) } else { None };
        self.moments().into_iter().filter_map(end).collect()
    }

    fn deaths(&mut self) -> Vec<(ActorId, Option<ActorId>)> {
        let death = |event: Event<Stat, C>| match event.kind {
            EventKind::Died { killer, .. } => Some((event.actor, killer)),
            _ => None,
        };
        self.drain_events().filter_map(death).collect()
    }
}

/// Requested, mitigated, absorbed, dealt and overkill.
pub fn parts(report: &HitReport<Stat>) -> [f32; 5] {
    [report.requested, report.mitigated, report.absorbed, report.dealt, report.overkill]
}

/// A behaviour that only hears events.
struct Hears<F>(F);

impl<F> Behaviour<Stat> for Hears<F>
where
    F: Fn(&mut World<Stat>, &Event<Stat>) -> Result<(), WorldError> + Send + Sync + 'static,
{
    fn on_event(&self, world: &mut World<Stat>, event: &Event<Stat>) -> Result<(), WorldError> {
        self.0(world, event)
    }
}

/// As [`armed`], with `hook` as the ability's behaviour.
pub fn scripted(
    lines: &str,
    hook: impl Fn(&mut World<Stat>, &Event<Stat>) -> Result<(), WorldError> + Send + Sync + 'static,
) -> (World<Stat>, AbilityId, ActorId, ActorId) {
    let content = content(&format!("[abilities.it]\nbehaviour = 'hook'\n{lines}"));
    let rules = game().behaviour("hook", Hears(hook)).build(content).unwrap();
    let (mut world, hero, foe) = duel_under(rules);
    let it = world.grant(hero, "it").unwrap();
    _ = world.drain_events();
    (world, it, hero, foe)
}

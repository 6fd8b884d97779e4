//! What the scenario makes happen: arrivals, departures and scheduled events.

use attr_core::{
    AttributeType, EffectContext,
    attributes::Source,
    content::HitKind,
    schema::Number,
    world::{ActorId, Applying, Cause, Dispelling, Hit, World, WorldError},
};

use super::{Fault, Fight, fault, roster::Life};
use crate::setup::{Action, Scheduled, Time};

impl<K: AttributeType, C: EffectContext> Fight<'_, K, C> {
    #[inline]
    pub(super) fn run_schedule(&mut self) -> Result<(), Fault> {
        if self.now < self.next_scheduled { Ok(()) } else { self.run_due() }
    }

    fn run_due(&mut self) -> Result<(), Fault> {
        let (setup, now) = (self.setup, self.now);
        let is_due =
            |&who: &usize| self.roster.fighters[who].life == Life::Awaited && self.group(who).arrives <= now;
        let arriving: Vec<usize> = self.order.iter().copied().filter(is_due).collect();
        // The order of spawning chooses each actor's random streams, so a variant should disturb it little.
        let mut spawning = arriving.clone();
        spawning.sort_by_key(|&who| {
            (self.roster.fighters[who].copy, self.group(who).is_added, &self.group(who).name)
        });
        spawning.into_iter().try_for_each(|who| self.spawn(who))?;
        arriving.into_iter().try_for_each(|who| self.equip(who))?;
        for (place, event) in setup.events.iter().enumerate() {
            if self.event_times[place] <= now {
                self.run_event(event)?;
                self.event_times[place] =
                    Some(now + event.every).filter(|&at| at <= event.until).unwrap_or(Time::NEVER);
            }
        }
        for (group, _) in setup.groups.iter().enumerate().filter(|(_, group)| group.leaves == now) {
            for who in self.roster.members(group) {
                self.roster.fighters[who].id.into_iter().for_each(|id| _ = self.world.despawn(id));
            }
        }
        let moves = setup.groups.iter().flat_map(|group| [group.arrives, group.leaves]);
        let times = moves.chain(self.event_times.iter().copied());
        self.next_scheduled = times.filter(|&at| at > now).min().unwrap_or(Time::NEVER);
        self.recorder.are_auras_stale = true;
        self.settle()
    }

    pub(super) fn spawn(&mut self, who: usize) -> Result<(), Fault> {
        let group = self.group(who);
        let id = self.world.spawn_from(group.attributes.clone(), group.team).map_err(fault)?;
        self.roster.enter(who, id);
        Ok(())
    }

    /// Gives a fighter its items, effects and abilities. They fill the pools that were full.
    pub(super) fn equip(&mut self, who: usize) -> Result<(), Fault> {
        let (group, fighter, world) = (self.group(who), &mut self.roster.fighters[who], &mut self.world);
        let Some(id) = fighter.id else { return Ok(()) };
        for (name, number) in &group.variables {
            world.set_variable(id, name, *number).map_err(fault)?;
        }
        for (place, name) in group.items.iter().enumerate() {
            let source = Source::new((who as u64) << 32 | place as u64);
            let item = self
                .setup
                .rules
                .roll_item(source, name, group.level, || fighter.roll(name))
                .map_err(fault)?;
            let displaced =
                world.equip(id, &item).map_err(|error| format!("it cannot wear `{name}`: {error}"))?;
            if !displaced.is_empty() {
                return Err(format!("its other items leave no slot for `{name}`"));
            }
        }
        for effect in &group.effects {
            world
                .apply_with(id, Applying::handle(effect), Cause::by(id).level(group.level))
                .map_err(fault)?;
        }
        for (name, level) in &group.abilities {
            let ability = world.grant(id, name).map_err(fault)?;
            if *level != 1 {
                world.set_level(ability, *level).map_err(fault)?;
            }
            fighter.abilities.push(ability);
        }
        let before = &group.attributes;
        for pool in before.schema().fields().iter().filter(|it| it.pool().is_some()).map(|it| it.attribute())
        {
            let (actor, full) = (world.actor(id).map_err(fault)?, before.limits(pool).1);
            if before.get(pool) == full && actor.get(pool) >= full && actor.get(pool) < actor.limits(pool).1 {
                world.attributes_mut(id).map_err(fault)?.refill(pool).map_err(fault)?;
            }
        }
        Ok(())
    }

    fn run_event(&mut self, event: &Scheduled) -> Result<(), Fault> {
        let first_living = |group| self.roster.members(group).find_map(|who| self.roster.living(who));
        let cause = match event.by.map(|group| (first_living(group), self.setup.groups[group].level)) {
            Some((Some(id), level)) => Cause::by(id).level(level),
            Some((None, _)) => return Ok(()),
            None => Cause::new(),
        };
        for place in 0..self.order.len() {
            let who = self.order[place];
            let fighter = &mut self.roster.fighters[who];
            for action in
                event.actions.iter().filter(|_| fighter.group.is_some_and(|it| event.to.contains(&it)))
            {
                match (action, fighter.id.filter(|&id| self.world.contains(id))) {
                    (Action::Move(distance), _) => fighter.distance = Some(*distance),
                    (_, Some(id)) => act_on(&mut self.world, id, action, &cause).map_err(fault)?,
                    (_, None) => {}
                }
            }
        }
        Ok(())
    }
}

fn act_on<K: AttributeType, C: EffectContext>(
    world: &mut World<K, C>,
    id: ActorId,
    action: &Action,
    cause: &Cause<K, C>,
) -> Result<(), WorldError> {
    match action {
        Action::Apply(effect) => world.apply_with(id, Applying::handle(effect), cause.clone()).map(drop),
        Action::Dispel(effect) => world.dispel(id, Dispelling::named(effect)).map(drop),
        Action::Hit(kind, amount, tags) => {
            let hit = if *kind == HitKind::Heal { Hit::heal } else { Hit::damage };
            let hit = tags.iter().fold(hit(Number::from_f64(*amount)), Hit::tag_handle);
            world.hit(id, hit.by(cause.clone())).map(drop)
        }
        Action::Move(_) => Ok(()),
    }
}

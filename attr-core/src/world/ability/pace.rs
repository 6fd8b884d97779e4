//! How fast cooldowns run. When a rate changes, the deadline moves so that the work left is the same.

use super::state::{Cooldown, GrantedAbility, Pace};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Magnitude},
    world::{
        actor::state::Actor,
        base::{AbilityId, ActorId, Cause, Deadline, Due, Length, Now, Rng},
        effect::modifiers::Held,
        engine::Engine,
        view::WorldView,
    },
};

/// A lower rate stops a cooldown.
const SLOWEST: f64 = 1e-3;
const FASTEST: f64 = 1e6;

impl Pace {
    pub(crate) const NORMAL: Self = Self::Rate(1.0);

    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Rate(rate) => (SLOWEST..=FASTEST).contains(&rate),
            Self::Stopped(left) => Length::new(left, Clock::Seconds).amount == left,
        }
    }

    fn rate(self) -> f64 {
        if let Self::Rate(rate) = self { rate } else { 0.0 }
    }

    /// How long `work` takes. While it is stopped, as long as it would at a rate of 1.
    #[inline]
    pub(crate) fn time_for(self, work: u64, clock: Clock) -> Length {
        match self {
            Self::Rate(rate) if rate != 1.0 => {
                Length::new((work as f64 / rate + 0.5) as u64, clock).at_least(1)
            }
            _ => Length::new(work, clock),
        }
    }
}

impl Cooldown {
    /// The wait that a player is shown.
    pub(crate) fn wait(&self, now: Now) -> Length {
        match self.pace {
            Pace::Rate(_) => now.until(self.next),
            Pace::Stopped(left) => Length::new(left, self.next.clock),
        }
    }

    /// What is left of the wait, as it would be at a rate of 1.
    pub(super) fn work_left(&self, now: Now) -> u64 {
        let wait = self.wait(now);
        match self.pace {
            Pace::Rate(rate) if rate != 1.0 && wait.amount > 0 => {
                Length::new((wait.amount as f64 * rate + 0.5) as u64, wait.clock).at_least(1).amount
            }
            _ => wait.amount,
        }
    }

    /// Makes the next charge come back once `work` is done, counted from `start`.
    #[inline]
    pub(super) fn set_work_left(&mut self, start: Deadline, work: u64) {
        let mut wait = self.pace.time_for(work, start.clock);
        if let Pace::Stopped(left) = &mut self.pace {
            (*left, wait) = (wait.amount, Length::new(u64::MAX, start.clock));
        }
        self.next = start.plus(wait.amount);
    }
}

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The ability's own rate, times those of the boosts that reach it.
    fn cooldown_rate(
        self,
        id: AbilityId,
        caster: &'a Actor<K, C>,
        granted: &GrantedAbility<K, C>,
    ) -> Option<f64> {
        let mut rate = match self.rules.ability(granted.def).cooldown.as_ref().map(|def| &def.rate) {
            None => 1.0,
            Some(&Magnitude::Number(rate)) => rate,
            Some(rate) => {
                let mut cause = Cause::new();
                self.capture_cast(id, caster, granted, &mut cause);
                self.context(&cause, Some(caster), 1).number(rate, &mut { Rng::UNKNOWN })?.max(0.0)
            }
        };
        for (effect, _, boost) in self.boosts(granted.def, Some(granted), caster) {
            let Some(amount) = &boost.cooldown_rate else { continue };
            let times = if amount.reads().stacks { 1 } else { effect.stacks };
            rate *= libm::pow(self.held(effect, amount, Held::Period)?.max(0.0), times.into());
        }
        Some(if rate >= SLOWEST { rate.min(FASTEST) } else { 0.0 })
    }

    /// The highest rate among the abilities that share `cooldown`, or 1 if it is no ability's own.
    fn wanted_rate(self, id: ActorId, actor: &'a Actor<K, C>, cooldown: &Cooldown) -> Option<f64> {
        let mut highest = None::<f64>;
        for granted in actor.abilities.iter().filter(|granted| self.cooldown_key(granted) == cooldown.key) {
            let rate = self.cooldown_rate(AbilityId { actor: id, serial: granted.serial }, actor, granted)?;
            highest = Some(highest.map_or(rate, |highest| highest.max(rate)));
        }
        Some(highest.unwrap_or(1.0))
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Lets an actor's running cooldowns follow their rates. The actor must have been touched.
    #[inline(never)]
    pub(crate) fn update_cooldown_rates(&mut self, id: ActorId) -> Option<()> {
        for place in 0..self.own(id)?.cooldowns.len() {
            let (actor, now) = (self.own(id)?, self.state.now(id));
            let mut cooldown = actor.cooldowns[place];
            if cooldown.next.clock == Clock::Seconds
                && let Some(rate) = self.view().wanted_rate(id, actor, &cooldown)
                && rate != cooldown.pace.rate()
            {
                let work = cooldown.work_left(now);
                cooldown.pace = if rate > 0.0 { Pace::Rate(rate) } else { Pace::Stopped(work) };
                // A charge that is due at this very instant still comes back.
                if work > 0 {
                    cooldown.set_work_left(now.on(Clock::Seconds), work);
                    self.schedule(cooldown.next, id, cooldown.serial, Due::Recharge);
                }
                self.state.actors.get_mut(id)?.cooldowns[place] = cooldown;
            }
        }
        Some(())
    }
}

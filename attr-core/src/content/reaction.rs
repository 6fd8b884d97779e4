//! Reactions, and what sets them off.

use super::{Action, BehaviourName, HitFilter, Magnitude, Span};

record! {
    /// What an actor does when something happens to it. It is the `holder`, and the `other` is whoever
    /// else took part. In `then`, the holder is also the `source`, and the other the `target`.
    pub struct Reaction as reaction {
        /// What sets it off.
        on: need<Trigger>,
        /// Makes it answer only triggers like this.
        when: maybe<HitFilter> [Once, AfterHit if reaction.on.has_hit()],
        /// Whether it also hears damage that came of other reactions. It never answers its own chain.
        procs: one<bool>,
        /// It runs on each nth trigger that passes `when`.
        every: maybe<Magnitude> [FromOne, Public],
        /// The chance, from 0 to 1. As `{ pseudo = "25%" }` it rises with each failure, and averages that.
        chance: maybe<Magnitude> [Fraction, OrPseudo, Once, Public, AfterHit if reaction.on.has_hit()],
        /// After it runs, it hears nothing for this long.
        cooldown: maybe<Span> [NotNegative, Once],
        /// Who is the `source` of its actions, and is credited with them. If this is left out it is
        /// the holder; but at the start or end of a turn the applier, as in a tick.
        by: maybe<Credit>,
        /// What happens. After a hit, formulas can read `hit.*`.
        then: list<Action> [MainList, AfterHit if reaction.on.has_hit()],
        /// After `then`, its effect loses this many stacks, and ends at none.
        spends: maybe<Magnitude> [NotNegative, WholeSteps, Once, Public, AfterHit if reaction.on.has_hit()],
        /// The game's code that is told each time that it runs.
        behaviour: maybe<BehaviourName>,
        /// Whether it runs before the next action of the list that set it off, so that the next hit sees
        /// what it did. One that `spends` always does.
        at_once: one<bool>;
            if reaction.on.can_run_at_once() => "on this trigger; it is for hits, heals and blocked effects",
    }
}

choice! {
    /// On whose behalf a reaction acts.
    #[derive(Copy, Eq)]
    pub enum Credit {
        /// Whoever has the reaction.
        Holder = "holder",
        /// Whoever applied its effect, or the holder if nobody did.
        Applier = "applier",
        /// The other side, such as the attacker, or nobody if the trigger came from nobody.
        Other = "other",
    }

    /// What sets off a reaction.
    #[derive(Copy, Eq)]
    pub enum Trigger {
        /// The actor takes damage that is not itself a reaction.
        HitTaken = "hit_taken",
        /// The actor deals damage that is not itself a reaction.
        HitDealt = "hit_dealt",
        /// The actor kills another.
        Kill = "kill",
        /// The actor dies.
        Death = "death",
        /// The actor avoids a hit.
        HitAvoided = "hit_avoided",
        /// Another actor avoids its hit.
        HitMissed = "hit_missed",
        /// The actor is about to die. If the reaction runs, it is left with 1 in its vital pool.
        Dying = "dying",
        /// The actor is healed.
        HealTaken = "heal_taken",
        /// The actor heals anyone.
        HealDealt = "heal_dealt",
        /// The actor begins a cast.
        CastStarted = "cast_started",
        /// The actor pays for a cast.
        Cast = "cast",
        /// An effect is applied to the actor.
        EffectGained = "effect_gained",
        /// An effect on the actor ends.
        EffectLost = "effect_lost",
        /// The actor applies an effect to anyone.
        EffectGiven = "effect_given",
        /// The actor blocks an effect. An effect that has `blocks` hears only of what it blocks itself.
        EffectBlocked = "effect_blocked",
        /// The actor gains a tag.
        TagGained = "tag_gained",
        /// The actor loses a tag.
        TagLost = "tag_lost",
        /// The actor's turn begins.
        TurnStart = "turn_start",
        /// The actor's turn ends.
        TurnEnd = "turn_end",
        /// One of the actor's attributes or variables changes. Formulas can read `change.*`.
        Changed = "changed",
        /// One of the actor's pools or variables falls to its minimum.
        Depleted = "depleted",
        /// The game or an action signals to the actor. Formulas can read `signal.amount`.
        Signal = "signal",
    }
}

impl Trigger {
    /// Whether it comes with a hit, whose numbers the reaction can read.
    pub(crate) fn has_hit(self) -> bool {
        self.is_about_hit() || matches!(self, Self::Kill | Self::Death | Self::Dying)
    }

    /// Whether each hit of a list of actions sets it off anew.
    pub(crate) fn is_about_hit(self) -> bool {
        matches!(self, Self::HitTaken | Self::HitDealt | Self::HitAvoided | Self::HitMissed)
            || matches!(self, Self::HealTaken | Self::HealDealt)
    }

    /// Whether a reaction to it can run between two actions of a list.
    pub(crate) fn can_run_at_once(self) -> bool {
        self.is_about_hit() || self == Self::EffectBlocked
    }

    pub(crate) fn is_about_value(self) -> bool {
        matches!(self, Self::Changed | Self::Depleted)
    }

    pub(crate) fn is_about_tag(self) -> bool {
        matches!(self, Self::TagGained | Self::TagLost | Self::Signal)
    }

    pub(crate) fn is_about_effect(self) -> bool {
        matches!(self, Self::EffectGained | Self::EffectLost | Self::EffectGiven | Self::EffectBlocked)
    }

    pub(crate) fn is_about_turn(self) -> bool {
        matches!(self, Self::TurnStart | Self::TurnEnd)
    }

    /// Whether another actor can take part in it.
    pub(crate) fn has_other(self) -> bool {
        !(self.is_about_turn() || self.is_about_value() || matches!(self, Self::TagGained | Self::TagLost))
    }
}

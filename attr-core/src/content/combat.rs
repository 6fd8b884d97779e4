//! The game-wide rules of hits, death and regeneration.

use serde::{Deserialize, Serialize};

use super::{
    AttributeName, BehaviourName, ContextName, HitFilter, Magnitude, Reaction, Requirement, Span, TagName,
};

record! {
    /// The rules that every hit follows.
    pub struct Combat as combat {
        /// The pool that hits drain. An actor dies when it is empty.
        vital: maybe<AttributeName> [Pool],
        /// The pool that hits drain and fill in place of the vital one, unless they name their own.
        pool: maybe<AttributeName> [Pool]; if combat.vital.is_some() => "without a `vital` pool",
        /// The tag that the dead have.
        dead: maybe<TagName>; if combat.vital.is_some() => "without a `vital` pool",
        /// An actor with this tag takes no damage.
        invincible: maybe<TagName>,
        /// Effects with any of these tags cannot be applied to the invincible.
        harmful: list<TagName>; if combat.invincible.is_some() => "without an `invincible` tag",
        /// An actor with any of these tags cannot use abilities, and those in use are cancelled.
        interrupts: list<TagName>,
        /// Shares of every actor's damage that become another type.
        convert: list<Conversion> [DuringHit],
        /// Ways in which damage can miss altogether, tried in order.
        avoid: list<Avoid> [DuringHit],
        /// The source's attributes that scale a hit, before the calculation.
        outgoing: list<Scale> [DuringHit],
        /// Armour, criticals and the like, in order.
        calculation: list<Step> [DuringHit],
        /// The target's attributes that scale a hit, after the calculation.
        incoming: list<Scale> [DuringHit],
        /// The last steps, such as rounding. They run after the target's scales, before shields.
        finally: list<Step> [DuringHit],
        /// Pools that take damage in the vital one's place, in order, after the shields of effects.
        shields: list<ShieldPool> [DuringHit]; if combat.vital.is_some() => "without a `vital` pool",
        /// Reactions that every actor has, such as lifesteal from an attribute.
        reactions: list<Reaction> [Reactions],
        /// The game's code that has a say in every hit and death.
        behaviour: maybe<BehaviourName>,
    }

    /// A way for damage to miss, such as a dodge or a parry.
    pub struct Avoid {
        /// The chance, from 0 to 1, that the hit is avoided.
        chance: one<Magnitude> [Fraction, Once, Public] = 1,
        /// Makes it count only for hits like this.
        when: maybe<HitFilter> [Once],
        /// Tags to add to a hit that is avoided in this way.
        tags: list<TagName>,
    }

    /// Turns a share of damage of one type into another.
    pub struct Conversion {
        /// The tag that it loses. The source's bonuses for this tag still count.
        from: need<TagName>,
        /// The tag that it gains.
        to: need<TagName>,
        /// How much of it, from 0 to 1. In an effect, it is for each stack unless it reads `stacks`.
        share: one<Magnitude> [Fraction, Once, StepAmount] = 1,
        /// Whether the share is added to the hit, so that the first type loses nothing.
        extra: one<bool>,
        /// Makes it count only for hits like this.
        when: maybe<HitFilter> [Once],
    }

    /// An attribute that scales hits. An actor that lacks it skips it.
    pub struct Scale {
        /// The attribute or variable.
        attribute: need<AttributeName> [OrVariable],
        /// What its value does to the amount.
        scaling: one<Scaling>,
        /// Whether it scales damage or healing.
        kind: one<HitKind>,
        /// Makes it count only for hits like this.
        when: maybe<HitFilter> [Once],
    }

    /// A pool that absorbs damage aimed at the vital one. An actor that lacks it skips it.
    pub struct ShieldPool {
        /// The pool.
        pool: need<AttributeName> [Pool],
        /// What a hit must be like to be absorbed.
        absorbs: one<Requirement> [Once],
    }

    /// One step of a hit's calculation.
    pub struct Step as step {
        /// The new amount, such as `hit.amount * 100 / (100 + target.Armour)`.
        amount: maybe<Magnitude> [Finite, Once, StepAmount],
        /// Whether it is a step of damage or of healing.
        kind: one<HitKind>,
        /// Makes it run only for hits like this.
        when: maybe<HitFilter> [Once],
        /// The chance, from 0 to 1, that it runs.
        chance: maybe<Magnitude> [Fraction, Once, Public],
        /// The share of the amount, from 0 to 1, that goes past shields.
        through_shields: maybe<Magnitude> [Fraction, Once, StepAmount];
            if step.kind == HitKind::Damage => "for healing",
        /// Tags to add to the hit.
        tags: list<TagName>,
        /// Numbers and flags to write to the game's context.
        writes: list<ContextWrite>,
    }

    /// Writes a number or a flag of the game's context.
    pub struct ContextWrite {
        /// The field.
        field: need<ContextName>,
        /// Its new value. For a flag, anything but 0 is true.
        value: one<Magnitude> [Finite, OrFlag, Once, Guarded] = 1,
    }

    /// Refills a pool by itself, for every living actor that has the pool and the rate.
    pub struct Regeneration {
        /// The pool or variable.
        pool: need<AttributeName> [Pool, OrVariable],
        /// The attribute or variable that gives the gain each second, or each turn. A negative one drains.
        rate: need<AttributeName> [OrVariable],
        /// The time between gains.
        period: one<Span> [Once, Interval] = 0.1,
        /// How long it pauses after the pool loses anything, or the variable moves against the rate.
        delay: maybe<Span> [NotNegative, Once],
        /// What the actor must be like.
        requires: one<Requirement>,
    }
}

choice! {
    /// Whether a hit drains a pool or fills it.
    #[derive(Copy, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum HitKind {
        /// It drains the pool.
        Damage = "damage",
        /// It fills the pool.
        Heal = "heal",
    }

    /// What an attribute's value does to a hit's amount.
    #[derive(Copy, Eq)]
    pub enum Scaling {
        /// Multiplies it: 1 changes nothing.
        Multiplier = "multiplier",
        /// Adds a share of it: 0.2 is +20%.
        Bonus = "bonus",
        /// Takes off a share of it: 0.2 is -20%.
        Reduction = "reduction",
        /// Is added to it.
        Plus = "plus",
        /// Is taken off it.
        Minus = "minus",
    }
}

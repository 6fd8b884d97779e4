//! The things that effects, abilities and reactions do.

use alloc::vec::Vec;

use super::{
    AbilityFilter, AbilityName, AttributeName, CueName, Each, EffectFilter, EffectName, EffectVariableName,
    Magnitude, Requirement, Span, TagName,
};

choice! {
    /// One thing to do. Every list of actions runs in order.
    pub enum Action {
        /// Deals a hit.
        Damage(Damage) = "damage",
        /// Heals, through the same pipeline as a hit.
        Heal(Heal) = "heal",
        /// Changes a base or a pool directly, past armour and shields.
        Change(Change) = "change",
        /// Applies an effect.
        Apply(Apply) = "apply",
        /// Ends effects.
        Dispel(Dispel) = "dispel",
        /// Asks the game for a sound or a visual.
        Cue(Cue) = "cue",
        /// Fires an ability's delivery from where the hit landed, with no cost or cooldown.
        Launch(AbilityName) = "launch",
        /// Starts, shortens or resets cooldowns.
        Cooldown(CooldownAction) = "cooldown",
        /// Brings the dead back.
        Revive(Revive) = "revive",
        /// Runs one list of actions or another.
        When(When) [Branch] = "when",
        /// Writes one of its effect's variables.
        Set(SetEffectVariable) = "set",
        /// Sets off an actor's reactions to a signal.
        Signal(Signal) = "signal",
        /// Runs actions for each of some actors, such as the source's allies.
        Each(Each) [Branch] = "each",
        /// Cancels casts that are under way.
        Cancel(Cancel) = "cancel",
        /// Applies the effects that one actor has to another.
        Copy(CopyEffects) = "copy",
        /// Gives effects more time, or less.
        Extend(ExtendEffects) = "extend",
        /// Kills outright. No shield, tag or `dying` reaction prevents it.
        Kill(Kill) = "kill",
        /// Runs one of several lists of actions, chosen at random by weight.
        Pick(Vec<PickOutcome>) [Branch] = "pick",
        /// Works out numbers once, for a list of actions to share.
        With(WithGiven) [Branch] = "with",
        /// Gives effects an extra tick now.
        Tick(TickEffects) = "tick",
    }

    /// Whom an action is done to.
    #[derive(Copy, Eq)]
    pub enum Who {
        /// An effect's holder, whoever an ability hit, or the other side of a reaction.
        Target = "target",
        /// Whoever applied the effect, cast the ability or is reacting.
        Source = "source",
        /// Whoever has the effect, the ability or the reaction.
        Holder = "holder",
        /// The other side of a reaction.
        Other = "other",
        /// Whoever applied the effect, even in its reactions.
        Applier = "applier",
        /// The holder's owner, if it is a summon.
        Owner = "owner",
    }

    /// How an amount changes a base or a pool.
    #[derive(Copy, Eq)]
    pub enum Operation {
        /// Adds the amount, which may be negative.
        Add = "add",
        /// Multiplies by the amount.
        Multiply = "multiply",
        /// Replaces it with the amount.
        Set = "set",
    }

    /// What an amount is a share of.
    #[derive(Copy, Eq)]
    pub enum Share {
        /// The attribute's maximum.
        Max = "max",
        /// The attribute's current value.
        Current = "current",
        /// The attribute's base.
        Base = "base",
    }

    /// What to do to a cooldown.
    pub enum CooldownChange {
        /// Brings back every charge.
        Reset = "reset",
        /// Takes this much off the wait.
        Shorten(Span) [NotNegative, Once] = "shorten",
        /// Uses up a charge and starts the wait.
        Start = "start",
    }
}

payloads!(Action: Damage(Damage), Heal(Heal), Change(Change), Apply(Apply), Dispel(Dispel), Cue(Cue));
payloads!(Action: Cancel(Cancel), Copy(CopyEffects), Extend(ExtendEffects), Kill(Kill));
payloads!(Action: Cooldown(CooldownAction), Revive(Revive), When(When));
payloads!(Action: Set(SetEffectVariable), Signal(Signal), Each(Each));
payloads!(Action: Pick(Vec<PickOutcome>), With(WithGiven), Tick(TickEffects));

record! {
    /// Deals a hit. It also carries the tags of the effect or ability that deals it.
    pub struct Damage as damage {
        /// How much, before the pipeline.
        amount: need<Magnitude> [NotNegative, Once, HitAmount];
            if damage.parts.is_empty() => "beside `parts`; make it one of them",
        /// In place of `amount`: how much of each type, by tag. Each passes the pipeline with its own tag.
        parts: table<Magnitude> [NotNegative, Once, HitAmount, TagKeys, Alternative],
        /// What kind of hit it is, such as `Damage.Fire`.
        tags: list<TagName>,
        /// The pool that it drains, if not the vital one.
        pool: maybe<AttributeName> [Pool],
        /// Who takes it.
        to: one<Who>,
        /// What happens if it lands. Formulas can read `hit.*`.
        then: list<Action> [AfterHit, Branch, MainList],
    }

    /// Heals. It also carries the tags of the effect or ability that does it.
    pub struct Heal {
        /// How much, before the pipeline.
        amount: need<Magnitude> [NotNegative, Once, HitAmount],
        /// What kind of healing it is.
        tags: list<TagName>,
        /// The pool that it fills, if not the vital one.
        pool: maybe<AttributeName> [Pool],
        /// An effect to apply if the pool cannot take it all. It reads the rest as `hit.overkill`.
        overflow: maybe<EffectName> [AfterHit],
        /// Who is healed.
        to: one<Who>,
        /// What happens if it lands. Formulas can read `hit.*`.
        then: list<Action> [AfterHit, Branch, MainList],
    }

    /// Changes a base or a pool directly. An actor that lacks the attribute is skipped, and so is
    /// the vital pool of the dead.
    pub struct Change as change {
        /// The attribute, pool or variable.
        attribute: need<AttributeName> [OrVariable],
        /// What to do with the amount.
        operation: one<Operation>,
        /// How much.
        amount: need<Magnitude> [Finite, Once, Public],
        /// Makes the amount a share of this: 0.1 is a tenth of it.
        of: maybe<Share>;
            if change.operation != Operation::Multiply => "when the `operation` is \"multiply\"",
        /// Whose attribute changes.
        to: one<Who>,
    }

    /// Applies an effect, with the same source, level and context.
    pub struct Apply {
        /// The effect.
        // The linker records the whole action as the application, with its `given`.
        effect: need<EffectName> [Reference],
        /// Numbers that its formulas read as `given.name`.
        given: table<Magnitude> [Finite, Once, Given],
        /// Who receives it.
        to: one<Who>,
        /// How many stacks it adds, if not one. It is rounded down, and at 0 nothing is applied.
        stacks: maybe<Magnitude> [NotNegative, WholeSteps, Once, Public],
        /// How long it lasts, in place of its own `duration`.
        duration: maybe<Span> [Once],
        /// Its level, in place of this action's.
        level: maybe<Magnitude> [FromOne, Once, Public],
    }

    /// Ends effects, oldest first.
    pub struct Dispel {
        /// Which effects. If it is empty, any.
        effects: one<EffectFilter>,
        /// Only those that this action's source applied.
        from_source: one<bool>,
        /// At most this many.
        count: maybe_int<u32>,
        /// Whose effects end.
        to: one<Who>,
        /// Takes only this many stacks off each, and ends one that has none left.
        stacks: maybe<Magnitude> [NotNegative, WholeSteps, Once, Public],
        /// Whether it begins with the newest.
        newest: one<bool>,
        /// What happens for each effect that it takes. A `when` can ask which, with its `effect`.
        then: list<Action> [Branch, MainList],
    }

    /// Applies effects that one actor has to another, oldest first, with their source, stacks and time left.
    pub struct CopyEffects {
        /// Which effects. If it is empty, any that a dispel could end.
        effects: one<EffectFilter>,
        /// Only those that this action's source applied.
        from_source: one<bool>,
        /// At most this many.
        count: maybe_int<u32>,
        /// Whether it begins with the newest.
        newest: one<bool>,
        /// Who has them.
        from: one<Who>,
        /// Who receives them.
        to: one<Who>,
    }

    /// Changes the time that effects have left. It skips those that last forever or by the other clock.
    pub struct ExtendEffects {
        /// How much to add. A negative time shortens them.
        by: need<Span> [Finite, Once],
        /// Which effects. If it is empty, any that a dispel could end.
        effects: one<EffectFilter>,
        /// Only those that this action's source applied.
        from_source: one<bool>,
        /// Whose effects.
        to: one<Who>,
    }

    /// Gives active effects an extra tick, oldest first. It is credited as their own ticks are, and moves
    /// none of their timers.
    pub struct TickEffects {
        /// Which effects. If it is empty, any that has ticks.
        effects: one<EffectFilter>,
        /// The share of a tick's amounts that counts.
        share: one<Magnitude> [NotNegative, Percentage, Once] = 1,
        /// Only those that this action's source applied.
        from_source: one<bool>,
        /// Whose effects.
        to: one<Who>,
    }

    /// Kills outright.
    pub struct Kill {
        /// Who dies.
        to: one<Who>,
    }

    /// Asks the game for a sound or a visual.
    pub struct Cue {
        /// What the game knows it by.
        name: need<CueName>,
        /// The actor on which it plays.
        to: one<Who>,
    }

    /// Starts, shortens or resets cooldowns.
    pub struct CooldownAction {
        /// What to do.
        change: one<CooldownChange>,
        /// To which abilities.
        abilities: one<AbilityFilter>,
        /// Whose abilities.
        to: one<Who>,
    }

    /// Cancels casts that are under way. Unless they are named, it spares `unstoppable` abilities and
    /// the one that it came from.
    pub struct Cancel {
        /// Which abilities. If it is empty, any.
        abilities: one<AbilityFilter>,
        /// Keeps abilities like the cancelled one from being cast.
        lockout: maybe<Lockout>,
        /// Whose casts.
        to: one<Who>,
    }

    /// Keeps an actor from casting abilities that share a tag with one that was cancelled.
    pub struct Lockout {
        /// For how long.
        duration: need<Span> [NotNegative, Once],
        /// Only the cancelled ability's tags at or beneath these are locked. If it is empty, all are.
        tags: list<TagName>,
    }

    /// Brings the dead back. The living are skipped.
    pub struct Revive {
        /// The share of the vital pool to come back with.
        share: one<Magnitude> [Fraction, Once, Public] = 1,
        /// Who is revived.
        to: one<Who>,
    }

    /// Writes one of the variables that its effect declares.
    pub struct SetEffectVariable {
        /// The variable.
        variable: need<EffectVariableName>,
        /// Its new value, such as `effect.taken + hit.dealt`.
        amount: need<Magnitude> [Finite, Once, EffectVariable],
    }

    /// Sets off an actor's reactions `on` "signal".
    pub struct Signal {
        /// The tag that names it, such as `Signal.Shuffle`.
        tag: need<TagName>,
        /// What the reactions read as `signal.amount`.
        amount: one<Magnitude> [Finite, Once, Guarded] = 1,
        /// Who hears it.
        to: one<Who>,
    }

    /// Runs one list of actions or another.
    pub struct When {
        /// What the target must be like.
        target: one<Requirement> [Once],
        /// What the source must be like.
        source: one<Requirement> [Once],
        /// This comparison is true, such as `effect.taken > 100`.
        test: maybe<Magnitude> [Finite, Once, Public],
        /// The chance, from 0 to 1, if those hold.
        chance: maybe<Magnitude> [Fraction, Once, Public],
        /// What to do if all of that holds.
        then: list<Action> [MainList],
        /// What to do if not.
        otherwise: list<Action>,
        /// What the effect must be that a `dispel` has taken, or that the reaction is about.
        effect: maybe<EffectFilter>,
    }

    /// One of the things that a `pick` may do.
    pub struct PickOutcome {
        /// How likely it is, as against the others. At 0 it is never picked.
        weight: one<Magnitude> [NotNegative, Once, Weight, Public] = 1,
        /// What happens if it is picked.
        then: list<Action> [Branch, MainList],
    }

    /// Works out numbers once, such as a roll, for a list of actions to share.
    pub struct WithGiven {
        /// The numbers, in order. Those after each, and `then`, read it as `given.name`.
        given: table<Magnitude> [Finite, Once, Given, Local],
        /// What happens.
        then: list<Action> [MainList],
    }
}

impl Action {
    /// Hits the target for `amount`.
    #[must_use]
    pub fn damage(amount: impl Into<Magnitude>) -> Self {
        Damage::default().amount(amount).into()
    }

    /// Heals the target by `amount`.
    #[must_use]
    pub fn heal(amount: impl Into<Magnitude>) -> Self {
        Heal::default().amount(amount).into()
    }

    /// Applies `effect` to the target.
    #[must_use]
    pub fn apply(effect: &str) -> Self {
        Apply::default().effect(effect).into()
    }

    /// Plays the cue `name` on the target.
    #[must_use]
    pub fn cue(name: &str) -> Self {
        Cue::default().name(name).into()
    }
}

//! Effects: buffs, debuffs, damage over time and crowd control.

use alloc::string::String;

use super::{
    AbilityFilter, AbilityName, Action, AttributeName, Aura, BehaviourName, Conversion, Data, EffectFilter,
    EffectName, GroupName, HitFilter, Lifetime, Magnitude, Reaction, Requirement, Span, StatName, Step,
    TagName, inheritance::Inheritance, part::UNREPORTED,
};
use crate::attributes::Operator;

const INSTANT: &str = "on an instant effect; give the effect a `duration`";
const FOREVER: &str = "on an effect that lasts forever";
const NO_TICKS: &str = "without a `period` or `ticks`";

record! {
    /// Something that happens to an actor, at once or over time.
    pub struct Effect as effect {
        /// How long it lasts.
        duration: one<Lifetime> [Once, BeforeStart],
        /// The effect that it starts from. Its own tables merge with the base's key by key, and
        /// anything else replaces the base's. `alias` is not inherited.
        extends: maybe<EffectName> [Reference],
        /// The keys of its base that it does not inherit, such as `period`. Dots lead into tables.
        without: list<String>; if effect.extends.is_some() => "without `extends`",
        /// The name that players see.
        label: one<String>,
        /// Text for tooltips. Placeholders such as `{damage}` and `{duration}` stand for its numbers.
        description: one<String>,
        /// What the game knows its picture by.
        icon: one<String>,
        /// Any values that the game wants to keep with it, by name.
        data: table<Data>,
        /// What kind of effect it is, for blocking and dispelling. Its hits carry these too.
        tags: list<TagName>,
        /// The chance, from 0 to 1, that it applies.
        chance: maybe<Magnitude> [Fraction, Once, Public, BeforeStart],
        /// What the target must be like for it to apply.
        requires: one<Requirement> [Once, BeforeStart],
        /// It is suspended whenever its holder is not like this. Its time still runs.
        active_while: maybe<Requirement>; if effect.lasts() => INSTANT,
        /// It ends as soon as its holder is like this.
        removed_when: maybe<Requirement>; if effect.lasts() => INSTANT,
        /// It ends as soon as its source is not like this, and is not applied if so.
        source_requires: maybe<Requirement>; if effect.lasts() => INSTANT,
        /// It ends as soon as any of these does.
        ends_with: list<EndsWith>; if effect.lasts() => INSTANT,
        /// Numbers that each instance has for itself, with their first values. Its formulas read them
        /// as `effect.name`, and `set` writes them.
        variables: table<Magnitude> [EffectVariable, Finite, Once, BeforeStart]; if effect.lasts() => INSTANT,
        /// The modifiers that it holds.
        modifiers: list<EffectModifier>; if effect.lasts() => INSTANT,
        /// The tags that it gives its holder.
        grants: list<TagName>; if effect.lasts() => INSTANT,
        /// The abilities that it gives its holder.
        abilities: list<AbilityName> [Reference]; if effect.lasts() => INSTANT,
        /// The time between ticks.
        period: maybe<Span> [Once, Interval];
            if effect.lasts() => INSTANT;
            if effect.ticks.is_none() => UNREPORTED,
        /// In place of a period: this many ticks in all, evenly spread, the last as it ends.
        ticks: maybe_int<u32>;
            if effect.lasts() => INSTANT;
            if effect.period.is_none() => "beside `period`; keep one of them";
            if effect.is_timed() => FOREVER,
        /// Whether it also ticks as it is applied.
        tick_on_apply: one<bool>; if effect.is_periodic() => effect.instant_or(NO_TICKS),
        /// What becomes of the part of a period that is left when its time runs out.
        last_tick: one<LastTick>;
            if effect.period.is_some() => effect.instant_or("without a `period`");
            if effect.is_timed() => FOREVER,
        /// When `source.*` is read.
        source_values: one<SourceValues>; if effect.is_periodic() => effect.instant_or(NO_TICKS),
        /// How a second application joins the first. Without this, each is separate.
        stacking: maybe<Stacking>; if effect.lasts() => INSTANT,
        /// The effects that cannot be applied to its holder.
        blocks: one<EffectFilter>; if effect.lasts() => INSTANT,
        /// Hits with any of these tags do nothing to its holder.
        immune_to: list<TagName>; if effect.lasts() => INSTANT,
        /// Shares of the damage that its holder deals which become another type.
        convert: list<Conversion> [DuringHit]; if effect.lasts() => INSTANT,
        /// Steps that change the hits which its holder deals, before `combat.calculation`.
        outgoing: list<Step> [DuringHit]; if effect.lasts() => INSTANT,
        /// Steps that change the hits which its holder takes, before `combat.finally`.
        incoming: list<Step> [DuringHit]; if effect.lasts() => INSTANT,
        /// Absorbs damage. The effect ends when it is used up.
        shield: maybe<Shield>; if effect.lasts() => INSTANT,
        /// Keeps another effect on the actors near its holder.
        aura: maybe<Aura>; if effect.lasts() => INSTANT,
        /// Changes its holder's abilities.
        boosts: list<Boost>; if effect.lasts() => INSTANT,
        /// What its holder does on hitting, being hit, casting and the like.
        reactions: list<Reaction> [Reactions, Recurring]; if effect.lasts() => INSTANT,
        /// What happens each time that it is applied.
        on_apply: list<Action> [Immediate, EachApplication, MainList],
        /// What happens at each tick. Amounts are for each stack, unless they read `stacks`.
        on_tick: list<Action> [Recurring, Immediate if effect.tick_on_apply];
            if effect.is_periodic() => effect.instant_or(NO_TICKS),
        /// What happens when it reaches its stack limit.
        on_full_stacks: list<Action>; if effect.stacking.is_some() => effect.instant_or("without `stacking`"),
        /// What happens when its time runs out, while its modifiers still apply.
        on_expire: list<Action>; if effect.is_timed() => effect.instant_or(FOREVER),
        /// What happens after it ends for any reason but its holder's despawning. Formulas read the
        /// reason as `end.expired`, `end.dispelled` and so on.
        on_end: list<Action> [AfterEnd]; if effect.lasts() => INSTANT,
        /// Whether it stays when its holder dies.
        persists: one<bool>; if effect.lasts() => INSTANT,
        /// Whether it can be applied to the dead.
        affects_dead: one<bool>,
        /// The game's code that is told of its events.
        behaviour: maybe<BehaviourName>,
        /// Its earlier names, by which saves and reloads still find it.
        alias: list<String>,
    } + inheritance: Inheritance<Effect>;

    /// A modifier that an effect holds. An actor that lacks the attribute skips it.
    pub struct EffectModifier {
        /// The attribute or variable to modify.
        attribute: need<AttributeName> [NotPool, OrVariable],
        /// How the amount enters the value rule.
        operator: one<Operator>,
        /// How much for each stack; or in all, if it reads `stacks`.
        amount: need<Magnitude> [Finite, Once, Guarded],
        /// Whether the amount follows what it reads. Otherwise that is read once, as the effect is applied.
        live: maybe<bool>,
        /// Lower layers are applied first.
        layer: int<i8>,
        /// Only the strongest bonus and the strongest penalty of a group count, unless `groups` ranks it.
        group: maybe<GroupName>,
        /// Makes it count only during hits like this.
        when: maybe<HitFilter> [DuringHit],
    }

    /// How applications of one effect join.
    pub struct Stacking as stacking {
        /// The most stacks.
        limit: int<u32> = 1_u32,
        /// Which applications join.
        per: one<StackPer>,
        /// What a further application does to the time left.
        reapply: one<Reapply>; if stacking.expiry != Expiry::OwnTimers => "when each stack has its own timer",
        /// What is lost when time runs out.
        expiry: one<Expiry>,
        /// Whether a further application puts the next tick a whole period away.
        restart_period: one<bool>,
        /// The most actors on which one source can keep it. The oldest loses it.
        holders: maybe_int<u32>,
        /// How strong an application is, such as `level`. One that is weaker than the last is blocked.
        strength: maybe<Magnitude> [Finite, Public],
    }

    /// Absorbs damage before it reaches a pool. The oldest shield absorbs first.
    pub struct Shield {
        /// How much it absorbs for each stack; or in all, if it reads `stacks`.
        amount: need<Magnitude> [NotNegative, Once, ShieldAmount],
        /// What a hit must be like to be absorbed.
        absorbs: one<Requirement> [Once, DuringHit],
        /// How much it loses at each tick of its effect, for each stack unless it reads `stacks`.
        decay: maybe<Magnitude> [NotNegative, Once, ShieldAmount],
    }

    /// Changes some of the holder's abilities.
    pub struct Boost {
        /// Which abilities.
        abilities: one<AbilityFilter>,
        /// Modifiers on their stats. An ability that lacks the stat skips it.
        modifiers: list<StatModifier>,
        /// Multiplies how fast their cooldowns run, once for each stack; or once, if it reads `stacks`.
        cooldown_rate: maybe<Magnitude> [NotNegative, Public],
        /// What else happens when they launch.
        on_launch: list<Action> [InBoost],
        /// What else happens to whoever they hit.
        on_hit: list<Action> [InBoost, MainList],
    }

    /// A modifier on an ability's stat.
    pub struct StatModifier {
        /// The stat to modify.
        stat: need<StatName>,
        /// How the amount enters the value rule.
        operator: one<Operator>,
        /// How much for each stack; or in all, if it reads `stacks`.
        amount: need<Magnitude> [Finite, Once, Guarded],
        /// Whether the amount follows what it reads. Otherwise that is read once, as the effect is applied.
        live: maybe<bool>,
        /// Lower layers are applied first.
        layer: int<i8>,
        /// Only the strongest bonus and the strongest penalty of a group count, unless `groups` ranks it.
        group: maybe<GroupName>,
    }
}

choice! {
    /// When a periodic effect or an ability's delivery reads `source.*`.
    #[derive(Copy, Eq)]
    pub enum SourceValues {
        /// As the effect is applied, or before the cast's own effects and actions.
        Captured = "captured",
        /// Again at each tick of the effect, or just as the delivery is fired.
        Live = "live",
    }

    /// Something that an effect cannot outlast.
    #[derive(Copy, Eq)]
    pub enum EndsWith {
        /// The cast that applied it.
        Cast = "cast",
        /// Its source, which ends by dying or being despawned.
        Source = "source",
        /// Its holder's owner, likewise.
        Owner = "owner",
    }

    /// Which applications of an effect join.
    #[derive(Copy, Eq)]
    pub enum StackPer {
        /// All on one target.
        Target = "target",
        /// Those from one source.
        Source = "source",
    }

    /// What a further application does to the time left.
    pub enum Reapply {
        /// Sets it to the full duration.
        Refresh = "refresh",
        /// Leaves it alone.
        Keep = "keep",
        /// Adds the full duration.
        Extend = "extend",
        /// Refreshes it, and keeps what was left up to this share of the duration.
        CarryOver(Magnitude) [NotNegative, Percentage, Once, Public] = "carry_over",
        /// Refreshes it, unless more than the full duration is left.
        Longest = "longest",
    }

    /// What becomes of the part of a period that is left when an effect's time runs out.
    #[derive(Copy, Eq)]
    pub enum LastTick {
        /// Nothing: only whole periods tick.
        Whole = "whole",
        /// It ticks once more, for that share of each amount.
        Partial = "partial",
    }

    /// What a stacked effect loses when time runs out.
    #[derive(Copy, Eq)]
    pub enum Expiry {
        /// Every stack.
        All = "all",
        /// One stack, and the duration starts again.
        One = "one",
        /// Each stack has its own timer. At the limit, a new stack replaces the first to expire.
        OwnTimers = "own_timers",
    }
}

impl Effect {
    /// An effect that happens and is over.
    #[must_use]
    pub fn instant() -> Self {
        Self::default()
    }

    /// An effect that ends by itself.
    #[must_use]
    pub fn lasting(duration: impl Into<Span>) -> Self {
        Self::default().duration(duration.into())
    }

    /// An effect that lasts until it is removed.
    #[must_use]
    pub fn forever() -> Self {
        Self::default().duration(Lifetime::Forever)
    }

    pub(crate) fn lasts(&self) -> bool {
        !matches!(self.duration, Lifetime::Instant)
    }

    pub(crate) fn is_timed(&self) -> bool {
        matches!(self.duration, Lifetime::For(_))
    }

    pub(crate) fn is_periodic(&self) -> bool {
        self.period.is_some() || self.ticks.is_some()
    }

    /// Why a key has no meaning: a missing duration comes before any other `reason`.
    fn instant_or(&self, reason: &'static str) -> &'static str {
        if self.lasts() { reason } else { INSTANT }
    }
}

impl EffectModifier {
    /// A modifier in layer 0, with no group or condition.
    #[must_use]
    pub fn new(
        attribute: impl Into<AttributeName>,
        operator: Operator,
        amount: impl Into<Magnitude>,
    ) -> Self {
        Self::default().attribute(attribute).operator(operator).amount(amount)
    }
}

impl<K: crate::AttributeType> From<K> for AttributeName {
    fn from(attribute: K) -> Self {
        attribute.name().into()
    }
}

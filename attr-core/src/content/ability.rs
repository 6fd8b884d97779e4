//! Abilities: what an actor can do, from key press to cooldown.

use alloc::{string::String, vec};

use super::{
    AbilityName, Action, Affects, AttributeName, BehaviourName, Data, Delivery, EffectName, GroupName,
    Lifetime, Magnitude, Requirement, SourceValues, Span, TagName, inheritance::Inheritance,
};

const PASSIVE: &str = "on a passive ability";
const SELF_ONLY: &str = "when the `delivery` is \"self\"";

record! {
    /// Something that an actor can do.
    pub struct Ability as ability {
        /// How it answers its key.
        input: one<Input>,
        /// The ability that it starts from. Its own tables merge with the base's key by key, and
        /// anything else replaces the base's. `alias` is not inherited.
        extends: maybe<AbilityName> [Reference],
        /// The keys of its base that it does not inherit, such as `period`. Dots lead into tables.
        without: list<String>; if ability.extends.is_some() => "without `extends`",
        /// The name that players see.
        label: one<String>,
        /// Text for tooltips. Placeholders such as `{damage}` and `{duration}` stand for its numbers.
        description: one<String>,
        /// What the game knows its picture by.
        icon: one<String>,
        /// Any values that the game wants to keep with it, by name.
        data: table<Data>,
        /// What kind of ability it is, for boosts and filters. Its hits carry these too.
        tags: list<TagName>,
        /// Numbers that take modifiers, and that formulas read as `ability.name`.
        stats: table<Magnitude> [Stats, Finite, InLaunch, Guarded],
        /// What the caster must be like.
        requires: one<Requirement>; if ability.is_cast() => PASSIVE,
        /// It cannot be used, and is cancelled, while the caster has any of these tags.
        cancelled_by: list<TagName>; if ability.is_cast() => PASSIVE,
        /// Whether it ignores the tags that interrupt every other ability.
        unstoppable: one<bool>; if ability.is_cast() => PASSIVE,
        /// What it costs. All are paid, or none.
        costs: list<Cost>; if ability.is_cast() => PASSIVE,
        /// The wait before it can be used again.
        cooldown: maybe<Cooldown>; if ability.is_cast() => PASSIVE,
        /// A wait that starts with the cast, and holds back every ability that has this key.
        global_cooldown: maybe<GlobalCooldown>; if ability.is_cast() => PASSIVE,
        /// Another ability that its key casts for a while after it.
        recast: maybe<Recast>; if ability.is_cast() => PASSIVE,
        /// Whether an actor has one instance of it, with one cooldown, however often it is granted.
        shared: one<bool>,
        /// The wait between starting it and paying for it.
        cast_time: maybe<Span> [NotNegative, Once]; if ability.is_cast() => PASSIVE,
        /// How long it stays active. If this is instant, a toggled or held one lasts until its key
        /// ends it, and any other until its last timed notify.
        duration: one<Lifetime> [Once]; if ability.is_cast() => PASSIVE,
        /// The time between ticks while it is active.
        period: maybe<Span> [Once, Interval];
            if ability.is_cast() => PASSIVE;
            if !ability.ends_at_once() => "on an ability that ends at once; give it a `duration`",
        /// When it takes effect, counted from its activation. The game can send notifies too.
        notifies: list<Span> [NotNegative, Once]; if ability.is_cast() => PASSIVE,
        /// The tags that the caster has while it is in use.
        grants: list<TagName>; if ability.is_cast() => PASSIVE,
        /// The effects that the caster has while it is active; if it is passive, while it is granted.
        effects: list<EffectName>,
        /// How it reaches those that it affects.
        delivery: one<Delivery> [InLaunch],
        /// Whom it can hit.
        affects: whole<Affects> = vec![Affects::Hostile]; if ability.reaches_others() => SELF_ONLY,
        /// Whether it can hit the dead.
        affects_dead: one<bool>; if ability.reaches_others() => SELF_ONLY,
        /// What an actor must be like to be hit, or chosen as a target.
        affects_only: one<Requirement> [InLaunch]; if ability.reaches_others() => SELF_ONLY,
        /// Whether it skips whom the chain has visited, when a `launch` action fires it.
        skips_visited: one<bool>; if ability.reaches_others() => SELF_ONLY,
        /// When the delivery is fired.
        launches: one<LaunchOn>; if ability.is_cast() => PASSIVE,
        /// When the delivery reads the caster. If "live", the cast's own `effects` and actions count.
        source_values: one<SourceValues>; if ability.is_cast() => PASSIVE,
        /// What happens to whoever it hits.
        on_hit: list<Action> [InLaunch, MainList, Immediate if !ability.reaches_others()],
        /// What happens to the caster on activation.
        on_activate: list<Action>; if ability.is_cast() => PASSIVE,
        /// What happens to the caster at each notify.
        on_notify: list<Action>; if ability.is_cast() => PASSIVE,
        /// What happens to the caster at each tick.
        on_tick: list<Action>;
            if ability.period.is_some() => if ability.is_cast() { "without a `period`" } else { PASSIVE },
        /// What happens to the caster each time that the delivery is fired.
        on_launch: list<Action> [InLaunch, Immediate],
        /// What happens to the caster as each ray, projectile, area or dash stops. A `launch` starts
        /// from that place.
        on_stop: list<Action> [InLaunch, Immediate];
            if ability.starts_launches() => "when the `delivery` is \"self\" or \"target\"",
        /// What happens to the caster when it ends without being cancelled.
        on_end: list<Action>; if ability.is_cast() => PASSIVE,
        /// The game's code that is told of its events, and can veto it.
        behaviour: maybe<BehaviourName>,
        /// Its earlier names, by which saves and reloads still find it.
        alias: list<String>,
    } + inheritance: Inheritance<Ability>;

    /// What an ability takes from a pool.
    pub struct Cost {
        /// The pool or variable.
        pool: need<AttributeName> [Pool, OrVariable],
        /// How much.
        amount: need<Magnitude> [NotNegative, CostAmount],
        /// What to do with the amount.
        payment: one<Payment>,
        /// Whether it is paid at each tick, not at commit. The ability ends when it cannot be.
        each_tick: one<bool>,
    }

    /// The wait before an ability can be used again.
    pub struct Cooldown {
        /// How long one charge takes to come back.
        duration: need<Span> [NotNegative, Once],
        /// How many uses can be stored. They come back one at a time.
        charges: one<Magnitude> [FromOne, Public, ChargeCount] = 1,
        /// When a charge is used up.
        starts: one<CooldownStart>,
        /// An actor's abilities in one group share a cooldown.
        group: maybe<GroupName>,
        /// How fast it runs: 2 is twice as fast, and 0 stops it. A wait that is running follows it.
        rate: one<Magnitude> [NotNegative, Public] = 1,
    }

    /// A wait that abilities share, beside their own cooldowns.
    pub struct GlobalCooldown {
        /// How long, from the start of the cast. At 0 the ability waits for it, and does not start it.
        duration: need<Span> [NotNegative, Once],
        /// Only abilities with the same name here hold each other back.
        group: one<GroupName> = "global",
    }

    /// An ability that follows another on the same key.
    pub struct Recast {
        /// The follow-up. It is granted with the first ability, and has its level.
        ability: need<AbilityName> [Reference],
        /// How long it can be cast for, once the first is paid for.
        within: need<Span> [NotNegative, Once],
        /// Whether the first's cooldown waits until the last follow-up is paid for, or time runs out.
        delays_cooldown: one<bool> = true,
    }
}

choice! {
    /// How an ability answers its key.
    pub enum Input {
        /// A press casts it once.
        Press = "press",
        /// It is cast again whenever it can be, while the key is down.
        Repeat = "repeat",
        /// A release casts it. Formulas read the seconds that it was down, up to this time, as `held`.
        Charge(Span) [Once, HoldTime] = "charge",
        /// A press casts it, and the next ends it.
        Toggle = "toggle",
        /// A press casts it, and the release ends it.
        Hold = "hold",
        /// It is never cast.
        Passive = "passive",
    }

    /// When an ability fires its delivery.
    #[derive(Copy, Eq)]
    pub enum LaunchOn {
        /// As it is activated.
        Activation = "activation",
        /// At each notify.
        Notify = "notify",
        /// At each tick.
        Tick = "tick",
        /// When it ends without being cancelled.
        End = "end",
    }

    /// What a cost does to its pool.
    #[derive(Copy, Eq)]
    pub enum Payment {
        /// Takes the amount, which the pool must hold.
        Spend = "spend",
        /// Adds the amount, such as heat, for which the pool must have room.
        Add = "add",
        /// Multiplies the pool by the amount.
        Multiply = "multiply",
        /// Sets the pool to the amount.
        Set = "set",
    }

    /// When a charge of a cooldown is used up.
    #[derive(Copy, Eq)]
    pub enum CooldownStart {
        /// When the costs are paid.
        Commit = "commit",
        /// When an ability that was paid for ends or is cancelled.
        End = "end",
        /// Only when the game or an action asks.
        Request = "request",
    }
}

impl Ability {
    pub(crate) fn is_cast(&self) -> bool {
        !matches!(self.input, Input::Passive)
    }

    /// Whether it stays active until its key ends it, if it has no duration.
    pub(crate) fn follows_key(&self) -> bool {
        matches!(self.input, Input::Toggle | Input::Hold)
    }

    /// Whether nothing keeps it active past its activation.
    #[inline]
    pub(crate) fn ends_at_once(&self) -> bool {
        self.duration == Lifetime::Instant && self.notifies.is_empty() && !self.follows_key()
    }

    pub(crate) fn reaches_others(&self) -> bool {
        !matches!(self.delivery, Delivery::Caster)
    }

    fn starts_launches(&self) -> bool {
        !matches!(self.delivery, Delivery::Caster | Delivery::Target(_))
    }
}

impl Cost {
    /// Spends `amount` of `pool` at commit.
    #[must_use]
    pub fn new(pool: impl Into<AttributeName>, amount: impl Into<Magnitude>) -> Self {
        Self::default().pool(pool).amount(amount)
    }
}

impl<T: Into<Span>> From<T> for Cooldown {
    fn from(duration: T) -> Self {
        Self::default().duration(duration)
    }
}

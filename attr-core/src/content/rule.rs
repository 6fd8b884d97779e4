//! The rules that a key declares in `record!` or `choice!`, in brackets after its type.

/// Something that a key says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    // The range of a number. A magnitude must declare one. Without one, a time is `Positive` and a
    // count is `FromOne`.
    /// Any finite number.
    Finite,
    /// 0 or more.
    NotNegative,
    /// More than 0.
    Positive,
    /// 1 or more.
    FromOne,
    /// From 0 to 1.
    Fraction,

    // Further limits on a number.
    /// The number of ability slots.
    SlotCount,
    /// The number of projectiles in a volley.
    VolleySize,
    /// The time between repeats, which the world raises to 1 ms.
    Interval,
    /// How long a key is held, which cannot be in turns.
    HoldTime,

    // How a number is written and edited.
    /// A file may also write `true` or `false`.
    OrFlag,
    /// A file may also write `{ pseudo = … }`.
    OrPseudo,
    /// The editor shows it as a percentage, as it does a `Fraction`.
    Percentage,
    /// The editor changes it in steps of 1, as it does a `FromOne`.
    WholeSteps,

    // When a formula is evaluated.
    /// Once for each use, so it may call `random`. Any other formula is taken to be evaluated
    /// repeatedly. Declare it on a number or a condition, not on a record that may gain keys.
    Once,
    /// Inside a hit's pipeline, where only `hit.amount` and `hit.requested` are known.
    DuringHit,
    /// After a hit has landed, so it and whatever it starts can read `hit.*`.
    AfterHit,
    /// In each launch of its ability, even one that a `launch` action fires without a cast.
    InLaunch,
    /// In the launches of other abilities, whose callers supply no `given.*` for it.
    InBoost,
    /// Before its effect is there, so it cannot read `effect.*`.
    BeforeStart,
    /// After its effect has ended, so it can read `end.*`.
    AfterEnd,
    /// To find how many charges an ability has, so it cannot ask that.
    ChargeCount,
    /// Just before a draw among the items of its list, so it has a random stream as a `Fraction` does.
    Weight,

    // How clients could learn a hidden value that a magnitude reads. One that declares none of these
    // may reach any of them, so it hides the amounts of all hits, shields and costs.
    /// It is the amount that a hit requests.
    HitAmount,
    /// It changes a hit in progress.
    StepAmount,
    /// It is the amount that a shield absorbs.
    ShieldAmount,
    /// It is the amount of a cost.
    CostAmount,
    /// Formulas read it as `given.name`.
    Given,
    /// Formulas read it as `effect.name`.
    EffectVariable,
    /// `net` has code of its own to hide it.
    Guarded,
    /// Only its outcome is sent, which a game must show anyway.
    Public,

    // What a list or a table declares.
    /// The tags.
    Tags,
    /// The effects.
    Effects,
    /// The abilities.
    Abilities,
    /// Abilities' stats.
    Stats,
    /// The named formulas. Each is worked out only as part of a formula that uses it, by that one's rules.
    Formulas,
    /// The look-up tables.
    Tables,
    /// An item's rolls.
    Rolls,
    /// Each entry is a `given.*` for the rest of its action, and for whatever that starts.
    Local,
    /// Each key of the table is a tag.
    TagKeys,
    /// A record that has this key needs none of those that it otherwise must have.
    Alternative,
    /// The variables that every actor has.
    Variables,
    /// Reactions.
    Reactions,

    // What a name must be, or does.
    /// An attribute that is a pool.
    Pool,
    /// An attribute that is not a pool.
    NotPool,
    /// An attribute, or else one of `[variables]`.
    OrVariable,
    /// It only refers to an effect or an ability. Any other such name applies or launches it.
    Reference,

    // When a list of actions runs.
    /// At once, whenever its effect is applied or its ability is launched.
    Immediate,
    /// At every application of its effect, even one that only adds a stack.
    EachApplication,
    /// Any number of times while its effect lasts.
    Recurring,
    /// Only if a condition holds.
    Branch,
    /// It is the list to suggest for an action that is written outside any list.
    MainList,
}

/// A set of [`Rule`]s, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSet(u64);

impl RuleSet {
    pub(super) const RANGES: Self =
        Self::of(&[Rule::Finite, Rule::NotNegative, Rule::Positive, Rule::FromOne, Rule::Fraction]);

    pub(crate) const fn of(rules: &[Rule]) -> Self {
        match rules {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// Whether it holds `rule`.
    #[must_use]
    pub const fn has(self, rule: Rule) -> bool {
        self.has_any(Self::of(&[rule]))
    }

    pub(crate) const fn has_any(self, rules: Self) -> bool {
        self.0 & rules.0 != 0
    }

    pub(super) fn union(self, rules: Self) -> Self {
        Self(self.0 | rules.0)
    }

    pub(super) fn with_if(self, rule: Rule, holds: bool) -> Self {
        if holds { self.union(Self::of(&[rule])) } else { self }
    }
}

/// Lets the macros ask any type whether it is a magnitude: an inherent constant overrides this one.
pub(super) trait NeedsRange {
    const NEEDS_RANGE: bool = false;
}

impl<T> NeedsRange for T {}

impl super::Magnitude {
    pub(super) const NEEDS_RANGE: bool = true;
}

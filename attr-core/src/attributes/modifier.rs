//! A change to one attribute's value.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::handle::{Group, Source};
use crate::schema::{AttributeData, AttributeType, Float};

/// A modifier's place in the value rule:
///
/// ```text
/// value = (base × (1 + Σ multi) + Σ add) × (1 + Σ final_multi) × Π(1 + compound) + Σ final_add
/// ```
///
/// and then `set`, `at_least` and `at_most`. Each `1 + …` factor is floored at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operator {
    /// Adds a flat amount.
    #[default]
    Add,
    /// Adds a share of the base.
    Multi,
    /// Adds a share of the base and its flat bonuses.
    FinalMulti,
    /// Multiplies by one plus the amount, on top of every other share.
    Compound,
    /// Adds a flat amount that no share scales.
    FinalAdd,
    /// Replaces the value. The newest wins.
    Set,
    /// Raises the value to the amount.
    AtLeast,
    /// Lowers the value to the amount.
    AtMost,
}

impl Operator {
    /// Every operator.
    pub const ALL: &'static [Self] = &[
        Self::Add,
        Self::Multi,
        Self::FinalMulti,
        Self::Compound,
        Self::FinalAdd,
        Self::Set,
        Self::AtLeast,
        Self::AtMost,
    ];

    /// The word for it in files, which is also the name of its [`Modifier`] constructor.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Multi => "multi",
            Self::FinalMulti => "final_multi",
            Self::Compound => "compound",
            Self::FinalAdd => "final_add",
            Self::Set => "set",
            Self::AtLeast => "at_least",
            Self::AtMost => "at_most",
        }
    }

    /// Whether the amount is a share, so that 0.2 stands for +20%.
    #[must_use]
    pub const fn is_share(self) -> bool {
        matches!(self, Self::Multi | Self::FinalMulti | Self::Compound)
    }

    /// Whether the amount is a bonus or a penalty, rather than a value to reach.
    pub(super) const fn is_relative(self) -> bool {
        !matches!(self, Self::Set | Self::AtLeast | Self::AtMost)
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

mod sealed {
    pub trait Sealed {}
    impl<K: super::AttributeType> Sealed for K {}
    impl Sealed for &str {}
}

/// What a [`Modifier`] can point at: an attribute, or an ability's stat by name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name attributes",
    note = "add `#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]` to `{Self}`"
)]
pub trait Modifiable: sealed::Sealed + Copy {
    /// The type of the amount.
    type Value: Float;
}

impl<K: AttributeType> Modifiable for K {
    type Value = <K as AttributeType>::Value;
}

impl Modifiable for &str {
    type Value = f64;
}

/// A change to one attribute's value, which lasts until it is removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modifier<K: Modifiable> {
    pub(super) attribute: K,
    pub(super) operator: Operator,
    pub(super) amount: K::Value,
    pub(super) layer: i8,
    pub(super) group: Option<Group>,
    pub(super) source: Option<Source>,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident => $operator:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[must_use = "a modifier does nothing until it is added"]
        pub const fn $name(attribute: K, amount: K::Value) -> Self {
            Self::new(attribute, Operator::$operator, amount)
        }
    )*};
}

impl<K: Modifiable> Modifier<K> {
    /// A modifier in layer 0, with no group and no source.
    #[inline]
    #[must_use = "a modifier does nothing until it is added"]
    pub const fn new(attribute: K, operator: Operator, amount: K::Value) -> Self {
        Self { attribute, operator, amount, layer: 0, group: None, source: None }
    }

    constructors! {
        /// Adds a flat amount, which `multi` does not scale.
        add => Add;
        /// Adds a share of the base: 0.2 is +20%. Shares add up, so two make +40%.
        multi => Multi;
        /// Adds a share of the value after `multi` and `add`. Shares add up.
        final_multi => FinalMulti;
        /// Multiplies by `1 + amount`. Two of 0.2 make +44%.
        compound => Compound;
        /// Adds a flat amount that no share scales.
        final_add => FinalAdd;
        /// Replaces the value. The newest wins.
        set => Set;
        /// Keeps the value from falling below `amount`.
        at_least => AtLeast;
        /// Keeps the value from rising above `amount`. It beats `at_least`.
        at_most => AtMost;
    }

    /// Marks where it came from, for [`remove_source`](super::Attributes::remove_source) and tooltips.
    #[inline]
    #[must_use = "a modifier does nothing until it is added"]
    pub const fn with_source(self, source: Source) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Moves it to another layer. The value rule runs once for each layer, lowest first, and each
    /// layer's result is the next one's base.
    #[inline]
    #[must_use = "a modifier does nothing until it is added"]
    pub const fn in_layer(self, layer: i8) -> Self {
        Self { layer, ..self }
    }

    /// Keeps it from stacking. Of one attribute's modifiers with the same layer, operator and
    /// group, only the largest bonus and the largest penalty count, or the tightest `at_least` or
    /// `at_most`. The newest `set` wins with or without a group.
    #[inline]
    #[must_use = "a modifier does nothing until it is added"]
    pub const fn in_group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    /// What it changes.
    #[must_use]
    pub const fn attribute(&self) -> K {
        self.attribute
    }

    /// Its place in the value rule.
    #[must_use]
    pub const fn operator(&self) -> Operator {
        self.operator
    }

    /// The flat amount, share or limit.
    #[must_use]
    pub const fn amount(&self) -> K::Value {
        self.amount
    }

    /// Its layer, which is 0 unless it was moved.
    #[must_use]
    pub const fn layer(&self) -> i8 {
        self.layer
    }

    /// Its group, if it has one.
    #[must_use]
    pub const fn group(&self) -> Option<Group> {
        self.group
    }

    /// Its source, if it has one.
    #[must_use]
    pub const fn source(&self) -> Option<Source> {
        self.source
    }
}

impl<K: AttributeType> Modifier<K> {
    /// One modifier for each attribute of a struct, such as an item's row, all under one source.
    /// A bonus of 0 is left out.
    pub fn from_data<T: AttributeData<Attribute = K>>(
        data: &T,
        operator: Operator,
        source: Source,
    ) -> impl Iterator<Item = Self> {
        T::FIELDS.iter().filter_map(move |field| {
            let amount = data.get(field.attribute())?;
            let is_idle = operator.is_relative() && amount == Default::default();
            (!is_idle).then(|| Self::new(field.attribute(), operator, amount).with_source(source))
        })
    }
}

//! One row of the field table.

use core::fmt;

use super::{AttributeType, Number, NumberKind, RangeError, RangeFault, decimal};

/// How a result becomes a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest; ties go away from zero.
    Nearest,
    /// Toward negative infinity.
    Down,
    /// Toward positive infinity.
    Up,
}

impl Rounding {
    /// `scale` is the size of the largest term that went into `value`.
    pub(crate) fn apply(self, value: f64, scale: f64) -> f64 {
        let value = decimal::snap(value, scale);
        // Adding 0 turns -0 into 0.
        0.0 + match self {
            Self::Nearest => libm::round(value),
            Self::Down => libm::floor(value),
            Self::Up => libm::ceil(value),
        }
    }
}

/// What a pool does when its maximum moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PoolPolicy {
    /// It is only clamped.
    Clamp,
    /// It keeps its share.
    KeepRatio,
    /// It gains what the maximum gains, less what earlier falls left owing.
    Grow,
}

/// How a value is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// As it is.
    Plain,
    /// As a percentage: 0.25 is shown as 25%.
    Percent,
}

/// Which clients are sent an attribute, or one of content's variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Replicate {
    /// All that see the actor.
    #[default]
    All,
    /// Only the actor's owner.
    Owner,
    /// None.
    Never,
}

/// A formula or a moving bound.
#[derive(Clone, Copy, Debug)]
pub struct Expression<K: AttributeType> {
    pub(super) text: &'static str,
    pub(super) inputs: &'static [K],
    pub(super) reads_base: bool,
    /// Takes every current value by attribute index, and the field's own base.
    pub(super) evaluate: fn(&[K::Value], K::Value) -> K::Value,
}

impl<K: AttributeType> Expression<K> {
    /// The expression as it was written.
    #[must_use]
    pub const fn text(&self) -> &'static str {
        self.text
    }

    /// The other attributes that it reads.
    #[must_use]
    pub const fn inputs(&self) -> &'static [K] {
        self.inputs
    }

    /// Whether it reads its own field's base.
    #[must_use]
    pub const fn reads_base(&self) -> bool {
        self.reads_base
    }

    /// `None` stands for NaN.
    #[inline]
    pub(crate) fn evaluate(&self, current: &[K::Value], base: K::Value) -> Option<f64> {
        let result = (self.evaluate)(current, base).to_f64();
        (!result.is_nan()).then(|| decimal::saturate(result))
    }
}

/// A `min` or `max` as it was declared.
#[derive(Clone, Copy, Debug)]
pub enum Bound<K: AttributeType> {
    /// Left out.
    None,
    /// Checked to fit the field.
    Constant(f64),
    /// Follows other attributes.
    Moving(Expression<K>),
}

impl<K: AttributeType> Bound<K> {
    const fn constant(&self) -> Option<f64> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    const fn moving(&self) -> Option<&Expression<K>> {
        if let Self::Moving(expression) = self { Some(expression) } else { None }
    }
}

/// What the derive read from one field. [`FieldInfo`]'s methods describe most of it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Declared<K: AttributeType> {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The names that the struct's `Deserialize` accepts, the main one first; none if it skips the field.
    pub serde_names: &'static [&'static str],
    pub attribute: K,
    /// `attribute.index()`, which cannot be called in a constant.
    pub index: u16,
    pub kind: NumberKind,
    pub min: Bound<K>,
    pub max: Bound<K>,
    pub default: Option<f64>,
    pub formula: Option<Expression<K>>,
    pub pool: Option<PoolPolicy>,
    /// How many pools are declared before this field.
    pub pools_before: u16,
    pub round: Option<Rounding>,
    pub label: &'static str,
    pub unit: Unit,
    pub doc: &'static str,
    pub replicate: Replicate,
    /// This field's place in the struct's evaluation order, where inputs come first.
    pub rank: u16,
    /// The ranks of the fields whose formula or bounds read this one.
    pub dependants: &'static [u16],
}

/// All that is declared about one attribute field.
#[derive(Clone, Copy)]
pub struct FieldInfo<K: AttributeType> {
    pub(crate) declared: Declared<K>,
    /// The constant bounds, or else the ends of the field's type.
    low: f64,
    high: f64,
    rounding: Option<Rounding>,
    /// No formula, moving bound, pool or rounding: the result is the clamped value rule.
    pub(crate) plain: bool,
}

impl<K: AttributeType> FieldInfo<K> {
    pub(super) const fn new(declared: Declared<K>) -> Self {
        let kind = declared.kind;
        let (type_low, type_high) = kind.range();
        // An integer under a moving bound stops where the runtime would begin to skip numbers.
        let value_high =
            if kind.is_integer() { K::Value::KIND.last_exact() } else { K::Value::KIND.range().1 };
        let high = match declared.max.constant() {
            Some(max) => kind.represent(max),
            None => type_high.min(value_high),
        };
        let low = match (declared.min, declared.pool) {
            (Bound::Constant(min), _) => kind.represent(min),
            (Bound::None, Some(_)) => high.min(0.0),
            _ => type_low.max(-value_high),
        };
        let rounding = match declared.round {
            None if kind.is_integer() => Some(Rounding::Nearest),
            round => round,
        };
        let moves = declared.min.moving().is_some() || declared.max.moving().is_some();
        let plain = !moves && declared.formula.is_none() && declared.pool.is_none() && rounding.is_none();
        Self { declared, low, high, rounding, plain }
    }

    /// The field's name, without any `r#`.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.declared.name
    }

    /// Other names that files and old saves may use.
    #[must_use]
    pub const fn aliases(&self) -> &'static [&'static str] {
        self.declared.aliases
    }

    /// The attribute that the field holds.
    #[must_use]
    pub const fn attribute(&self) -> K {
        self.declared.attribute
    }

    /// The field's type.
    #[must_use]
    pub const fn kind(&self) -> NumberKind {
        self.declared.kind
    }

    /// The declared minimum, unless it is absent or moving.
    #[must_use]
    pub const fn min(&self) -> Option<f64> {
        self.declared.min.constant()
    }

    /// The declared maximum, unless it is absent or moving.
    #[must_use]
    pub const fn max(&self) -> Option<f64> {
        self.declared.max.constant()
    }

    /// The minimum, if it follows other attributes.
    #[must_use]
    pub const fn moving_min(&self) -> Option<&Expression<K>> {
        self.declared.min.moving()
    }

    /// The maximum, if it follows other attributes.
    #[must_use]
    pub const fn moving_max(&self) -> Option<&Expression<K>> {
        self.declared.max.moving()
    }

    /// The value for a file or an old save that has none.
    #[must_use]
    pub const fn default(&self) -> Option<f64> {
        self.declared.default
    }

    /// The formula whose result takes the base's place in the value rule.
    #[must_use]
    pub const fn formula(&self) -> Option<&Expression<K>> {
        self.declared.formula.as_ref()
    }

    /// The policy, if the field is a pool.
    #[must_use]
    pub const fn pool(&self) -> Option<PoolPolicy> {
        self.declared.pool
    }

    /// How results become whole numbers, if they do.
    #[must_use]
    pub const fn rounding(&self) -> Option<Rounding> {
        self.rounding
    }

    /// The declared `label`, or else the field's name as words: `Max health`.
    #[must_use]
    pub const fn label(&self) -> &'static str {
        self.declared.label
    }

    /// How the value is shown.
    #[must_use]
    pub const fn unit(&self) -> Unit {
        self.declared.unit
    }

    /// The field's doc comment, or an empty string.
    #[must_use]
    pub const fn doc(&self) -> &'static str {
        self.declared.doc
    }

    /// Which clients are sent the value.
    #[must_use]
    pub const fn replicate(&self) -> Replicate {
        self.declared.replicate
    }

    /// The lowest and highest base: the constant bounds, or else the ends of the field's type.
    /// A pool with no `min` stops at 0.
    #[must_use]
    pub const fn range(&self) -> (f64, f64) {
        (self.low, self.high)
    }

    pub(crate) const fn index(&self) -> usize {
        self.declared.index as usize
    }

    pub(crate) const fn has_moving_bound(&self) -> bool {
        self.moving_min().is_some() || self.moving_max().is_some()
    }

    #[cfg(feature = "world")]
    pub(crate) fn has_max(&self) -> bool {
        self.max().is_some() || self.moving_max().is_some()
    }

    /// The `default`, else 0 clamped.
    #[inline]
    pub(crate) const fn fallback(&self) -> f64 {
        match self.declared.default {
            Some(default) => self.declared.kind.represent(default),
            None => self.high.min(0.0).max(self.low),
        }
    }

    /// A stored number as a base: within the constant bounds, and never NaN.
    #[inline(always)]
    pub(crate) fn clamp_base<N: Number>(&self, stored: N) -> N {
        let (low, high) = (N::from_f64(self.low), N::from_f64(self.high));
        if stored >= low {
            if stored > high { high } else { stored }
        } else if stored < low {
            low
        } else {
            N::from_f64(self.fallback())
        }
    }

    /// The range of the result, given every current value. If bounds cross, `min` wins.
    #[inline]
    pub(crate) fn limits(&self, current: &[K::Value]) -> (f64, f64) {
        let follow = |bound: &Bound<K>| {
            let value = self.result_of(bound.moving()?, current, K::Value::default())?;
            Some(value.max(self.low))
        };
        let mut low = follow(&self.declared.min).unwrap_or(self.low);
        let mut high = follow(&self.declared.max).map_or(self.high, |high| high.min(self.high));
        if self.rounding.is_some() {
            (low, high) = (libm::ceil(low), libm::floor(high));
        }
        // A moving minimum beats a declared maximum, but not the end of the field's type.
        low = low.min(self.declared.kind.range().1);
        (low, high.max(low))
    }

    /// What the value rule starts from: the formula's result if it has one, else the base.
    #[inline]
    pub(crate) fn start(&self, base: K::Value, current: &[K::Value]) -> f64 {
        self.formula()
            .and_then(|formula| self.result_of(formula, current, base))
            .unwrap_or_else(|| base.to_f64())
    }

    /// Evaluates this field's formula or one of its bounds. `None` stands for NaN.
    #[inline]
    pub(crate) fn result_of(
        &self,
        expression: &Expression<K>,
        current: &[K::Value],
        base: K::Value,
    ) -> Option<f64> {
        let result = expression.evaluate(current, base)?;
        // 300 × 0.09 is 27.000002 in `f32`, and must not round up to 28.
        Some(match (self.rounding, K::Value::KIND) {
            (None, _) => result,
            (Some(_), NumberKind::F32) => decimal::mend_f32(result),
            (Some(_), _) => decimal::snap(result, result),
        })
    }

    /// `scale` is the size of the largest term that went into `value`.
    #[inline]
    pub(crate) fn round(&self, value: f64, scale: f64) -> f64 {
        self.rounding.map_or(value, |rounding| rounding.apply(value, scale))
    }

    /// Whether the field can hold `value` as it is, between `low` and `high`.
    pub(crate) fn check(&self, value: f64, (low, high): (f64, f64)) -> Result<(), RangeError> {
        let held = self.kind().represent(value);
        let fault = if value.is_nan() {
            RangeFault::NotANumber
        } else if held < self.kind().represent(low) {
            RangeFault::Below(low)
        } else if held > self.kind().represent(high) {
            RangeFault::Above(high)
        } else if self.kind().is_integer() && libm::trunc(value) != value {
            RangeFault::NotWhole
        } else {
            return Ok(());
        };
        Err(RangeError { field: self.name(), attribute: self.attribute().name(), value, fault })
    }
}

impl<K: AttributeType> fmt::Debug for FieldInfo<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldInfo")
            .field("name", &self.name())
            .field("attribute", &self.attribute())
            .field("kind", &self.kind())
            .field("range", &self.range())
            .finish_non_exhaustive()
    }
}

//! An explanation as text.

use core::fmt::{self, Display, Formatter};

use super::{
    explain::{Clamp, Explanation, FormulaResult, Standing},
    handle::Source,
    modifier::{Modifiable, Modifier},
};
use crate::schema::{AttributeType, Brief, Expression, FieldInfo, Float, Number, Unit, decimal};

/// A number in a unit, with no more digits than its type has.
fn shown<V: Float>(value: V, unit: Unit) -> impl Display {
    fmt::from_fn(move |f| match unit {
        Unit::Plain => Brief(value.to_f64()).fmt(f),
        Unit::Percent => {
            let percent = decimal::saturate(value.to_f64() * 100.0);
            write!(f, "{}%", Brief(V::from_f64(decimal::snap(percent, percent)).to_f64()))
        }
    })
}

impl<K: AttributeType> Explanation<K> {
    /// As `Display`, with the game's own names for sources. A source for which `name` gives `None`
    /// is shown by its number.
    pub fn display_with<N: Display>(&self, name: impl Fn(Source) -> Option<N>) -> impl Display {
        fmt::from_fn(move |f| match self.field() {
            Some(field) => self.write(f, field, &name),
            None => {
                write!(f, "{}: 0, as {} has no such attribute", self.attribute.name(), self.schema.name())
            }
        })
    }

    fn write<N: Display>(
        &self,
        f: &mut Formatter<'_>,
        field: &FieldInfo<K>,
        name: &impl Fn(Source) -> Option<N>,
    ) -> fmt::Result {
        let show = |value| shown(value, field.unit());
        write!(f, "{}: {}", field.label(), show(self.value))?;
        if field.pool().is_some() {
            write!(f, "\n  pool holds {} of {}", show(self.base), show(self.limits.1))?;
        } else if field.formula().is_none_or(Expression::reads_base) {
            write!(f, "\n  base {}", show(self.base))?;
        }
        if let Some(formula) = &self.formula {
            self.write_formula(f, formula, field.unit())?;
        }
        let modifiers = self.modifiers.iter().map(|each| ((each.modifier, each.standing), each.weight));
        write_layers(f, modifiers, &self.layers, field.unit(), name)?;
        if let Some(rounded) = self.rounded {
            write!(f, "\n  {} rounds to {}", show(self.unrounded), show(rounded))?;
        }
        let (verb, limit, bound) = match self.clamp {
            Some(Clamp::Min(min)) => ("raised to its minimum", min, field.moving_min()),
            Some(Clamp::Max(max)) => ("lowered to its maximum", max, field.moving_max()),
            None => return Ok(()),
        };
        write!(f, "\n  {} is {verb} of {}", show(self.rounded.unwrap_or(self.unrounded)), show(limit))?;
        bound.map_or(Ok(()), |bound| write!(f, " ({})", bound.text()))
    }

    fn write_formula(&self, f: &mut Formatter<'_>, formula: &FormulaResult<K>, unit: Unit) -> fmt::Result {
        write!(f, "\n  formula {}", formula.text)?;
        match formula.result {
            Some(result) => write!(f, " = {}", shown(result, unit))?,
            None => write!(f, " is not a number, so the base of {} stands", shown(self.base, unit))?,
        }
        for &(input, value) in &formula.inputs {
            if let Some(field) = self.schema.field(input) {
                write!(f, "\n    {} = {}", field.name(), shown(value, field.unit()))?;
            }
        }
        Ok(())
    }
}

/// Writes a line for each modifier, and for each layer's result if there are several.
pub(crate) fn write_layers<M: Modifiable, N: Display>(
    f: &mut Formatter<'_>,
    modifiers: impl Iterator<Item = ((Modifier<M>, Standing), Option<f64>)> + Clone,
    layers: &[(i8, M::Value)],
    unit: Unit,
    name: &impl Fn(Source) -> Option<N>,
) -> fmt::Result {
    for &(layer, result) in layers {
        for ((modifier, standing), weight) in
            modifiers.clone().filter(|((modifier, _), _)| modifier.layer == layer)
        {
            write_modifier(f, &modifier, standing, unit, name)?;
            if let Some(weight) = weight.filter(|&weight| weight != 1.0 && standing == Standing::Applied) {
                write!(f, " (counts {} for its rank)", shown(weight, Unit::Percent))?;
            }
        }
        if layers.len() > 1 {
            write!(f, "\n  layer {layer} gives {}", shown(result, unit))?;
        }
    }
    Ok(())
}

fn write_modifier<M: Modifiable, N: Display>(
    f: &mut Formatter<'_>,
    modifier: &Modifier<M>,
    standing: Standing,
    unit: Unit,
    name: &impl Fn(Source) -> Option<N>,
) -> fmt::Result {
    let operator = modifier.operator;
    let sign = if operator.is_relative() && modifier.amount.to_f64().is_sign_positive() { "+" } else { "" };
    let unit = if operator.is_share() { Unit::Percent } else { unit };
    write!(f, "\n  {operator} {sign}{}", shown(modifier.amount, unit))?;
    if let Some(source) = modifier.source {
        match name(source) {
            Some(name) => write!(f, " from {name}")?,
            None => write!(f, " from {source}")?,
        }
    }
    f.write_str(match standing {
        Standing::Applied => "",
        Standing::Outranked => " (outranked in its group)",
        Standing::Overridden => " (overridden by a set)",
        Standing::Slack => " (already met)",
    })
}

impl<K: AttributeType> Display for Explanation<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.display_with(|_| None::<&str>).fmt(f)
    }
}

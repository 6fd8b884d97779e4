//! Working out a magnitude outside a world.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::{
    Content, ContentError, Magnitude, NameKind, Path, Problem, ProblemKind,
    formula::{Fact, Inputs, Named, Scope, Variable, WORDS, spell},
};

impl Magnitude {
    /// Works it out with inputs of the caller's own, for a tooltip, a plot or a test.
    ///
    /// `read` is asked for each variable as a formula spells it, such as `level` or
    /// `source.Attack`, and for `random`, a number from 0 up to 1, at each draw.
    ///
    /// One that is taken from `Rules` knows its named formulas and tables. Any other asks `read` for
    /// them, as `formula.name` and `table.name`; [`Content::preview`] works them out instead.
    ///
    /// ```
    /// # use attr_core::content::Magnitude;
    /// let damage = Magnitude::from("20 + 0.5 * source.Attack * level");
    /// assert_eq!(damage.preview(|name| if name == "level" { 3.0 } else { 10.0 }), Ok(35.0));
    /// ```
    ///
    /// # Errors
    /// If it is a malformed formula. The names of attributes and stats are not checked.
    pub fn preview(&self, read: impl FnMut(&str) -> f64) -> Result<f64, ContentError> {
        self.preview_with(
            if let Self::Formula(formula) = self { formula.named().cloned() } else { None },
            read,
        )
    }

    fn preview_with(
        &self,
        named: Option<Arc<Named>>,
        read: impl FnMut(&str) -> f64,
    ) -> Result<f64, ContentError> {
        let (mut magnitude, mut preview) = (self.clone(), Preview { names: Vec::new(), read });
        if let Self::Formula(formula) = &mut magnitude {
            let faults = formula.compile(&mut preview, named);
            let problem = |message| Problem::error(ProblemKind::Formula, &Path::default(), message);
            ContentError::unless_harmless(
                faults.iter().map(|fault| problem(fault.describe(formula.text()))).collect(),
            )?;
        }
        Ok(magnitude.evaluate(&mut preview))
    }
}

impl Content {
    /// As [`Magnitude::preview`], with this content's named formulas and tables.
    ///
    /// # Errors
    /// If it is a malformed formula, or uses one that is malformed or unknown, or an unknown table.
    pub fn preview(&self, magnitude: &Magnitude, read: impl FnMut(&str) -> f64) -> Result<f64, ContentError> {
        let is_formula = matches!(magnitude, Magnitude::Formula(_));
        magnitude.preview_with(is_formula.then(|| Arc::new(self.named())), read)
    }
}

struct Preview<F> {
    names: Vec<String>,
    read: F,
}

impl<F> Scope for Preview<F> {
    fn resolve(&mut self, _: NameKind, name: &str) -> Result<usize, String> {
        self.names.push(name.into());
        Ok(self.names.len() - 1)
    }

    fn given(&mut self, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn random(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn stand_in(&mut self, word: &str) -> Result<Variable<'static>, String> {
        self.resolve(NameKind::Stat, word).map(Variable::Stat)
    }
}

impl<F: FnMut(&str) -> f64> Inputs for Preview<F> {
    fn read(&mut self, variable: Variable<'_>) -> f64 {
        let (owner, name) = match variable {
            Variable::Source(place) => ("source", &*self.names[place]),
            Variable::Target(place) => ("target", &*self.names[place]),
            // Only a stand-in has a dot in its name.
            Variable::Stat(place) if self.names[place].contains('.') => {
                return (self.read)(&self.names[place]);
            }
            Variable::Stat(place) => ("ability", &*self.names[place]),
            Variable::Context(place) => ("context", &*self.names[place]),
            Variable::Given(name) => ("given", name),
            Variable::Fact(Fact::EffectVariable(place)) => ("effect", &*self.names[place as usize]),
            Variable::Fact(Fact::Paid(place)) => ("paid", &*self.names[place as usize]),
            Variable::Fact(Fact::HitHas(place)) => {
                return (self.read)(&format!("hit.has({})", self.names[place as usize]));
            }
            Variable::Fact(Fact::Of(side, property)) => {
                return (self.read)(&spell(side, property, |_, place| &self.names[place]));
            }
            _ => {
                let word = WORDS.iter().find(|(_, known)| *known == variable);
                return word.map_or(0.0, |(word, _)| (self.read)(word));
            }
        };
        (self.read)(&format!("{owner}.{name}"))
    }

    fn random(&mut self) -> f64 {
        (self.read)("random")
    }
}

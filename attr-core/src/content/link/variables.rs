//! Checks of the variables of actors and of effects.

use alloc::{format, string::String, vec::Vec};

use super::Linker;
use crate::{
    content::{ActorVariable, Name, ProblemKind, Segment, WORDS, part::Rule, walk::Site},
    schema::names::nearest,
};

/// What a formula can read of any effect, as `effect.name`.
fn built_in<'a>() -> impl Iterator<Item = &'a str> {
    WORDS.iter().filter_map(|(word, _)| word.strip_prefix("effect."))
}

impl Linker<'_> {
    /// Why `name` is no variable of the effect at `site`.
    pub(super) fn own_variable_fault(&self, site: &Site, name: &str) -> Option<String> {
        let is_in_effect = self.own_effect(site).is_some();
        if is_in_effect && self.own_variables.contains(name) {
            return None;
        } else if self.names.actor_variables.get(name).is_some() {
            return Some(format!(
                "`{name}` is every actor's; read it as `holder.{name}`, and write it with `change`"
            ));
        } else if !is_in_effect {
            return Some(format!("only an effect has variables of its own; declare `[variables.{name}]`"));
        }
        let mut names: Vec<&str> = self.own_variables.iter().take(256).map(Name::as_str).collect();
        names.sort_unstable();
        Some(match nearest(name, names.into_iter().chain(built_in())) {
            Some(near) => format!("this effect has no variable `{name}`; did you mean `{near}`?"),
            None => format!("this effect has no variable `{name}`; add it to its `variables`"),
        })
    }

    /// What else a variable that is declared at `site` would be taken for.
    pub(super) fn variable_clash(&self, site: &Site, name: &str) -> Option<String> {
        if site.is(Rule::Variables) && self.names.is_attribute(name) {
            Some(format!("the game has an attribute `{name}`; give the variable another name"))
        } else if site.is(Rule::EffectVariable) && built_in().any(|word| word == name) {
            Some(format!("every effect has `effect.{name}`; give the variable another name"))
        } else {
            None
        }
    }

    pub(super) fn actor_variable(&mut self, site: &Site, variable: &ActorVariable) {
        let at = |key| site.path.join(Segment::Key(key));
        let ActorVariable { default, min, max, .. } = variable;
        for (key, amount) in [("default", Some(default)), ("min", min.as_ref()), ("max", max.as_ref())] {
            if amount.is_some_and(|amount| amount.number().is_none()) {
                let message = format!(
                    "`{key}` is a plain number; for a limit that moves, use a live modifier with `at_most` or `at_least`"
                );
                return self.error(ProblemKind::WrongType, &at(key), message);
            }
        }
        let [default, min, max] = variable.numbers();
        if min > max {
            self.error(
                ProblemKind::OutOfRange,
                &at("max"),
                format!("`max` is {max}, below the `min` of {min}"),
            );
        } else if default < min || default > max {
            let message = format!("`default` is {default}, outside `min` and `max`; set it between them");
            self.error(ProblemKind::OutOfRange, &at("default"), message);
        }
    }
}

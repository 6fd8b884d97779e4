//! What an effect remembers of the world, and which changes make it look again.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::{
    condition::{ActorInputs, Condition},
    tables::Tables,
    vars::VarDef,
};
use crate::{
    content::{
        Effect, EndsWith, Fact, Formula, Magnitude, NameKind, Property, Variable, WORDS, Who, spell,
        variable_place,
    },
    world::base::{TagIndex, VarIndex},
};

/// Something that an effect's held amounts read, and that its cause does not hold. The effect keeps it
/// in a variable, so its amounts can be worked out again at any time, on a client too.
pub(crate) struct Input {
    pub read: Variable<'static>,
    /// Reads it from the world.
    pub formula: Magnitude,
    pub var: VarIndex,
    /// It is the copy for live modifiers, which is kept up to date.
    pub is_live: bool,
}

#[derive(Default)]
pub(crate) struct Following {
    pub inputs: Box<[Input]>,
    pub ends_with: Box<[EndsWith]>,
    pub source_requires: Option<Condition>,
    /// Its `active_while` or `removed_when` reads a fact.
    pub has_conditions: bool,
    /// The changes that make it look again: to its holder, its source and its holder's owner.
    pub holder: ActorInputs,
    pub source: ActorInputs,
    pub owner: ActorInputs,
    pub follows_clock: bool,
}

/// The actor that `input` is about, or else the holder.
pub(crate) fn side_of(input: Variable<'_>) -> Who {
    match input {
        Variable::Source(_) | Variable::Fact(Fact::Of(Who::Source | Who::Applier, _)) => Who::Source,
        Variable::Fact(Fact::Of(Who::Owner, _)) => Who::Owner,
        _ => Who::Holder,
    }
}

/// Whether a cause holds it already, as it was when the effect was applied.
fn is_captured(input: Variable<'_>) -> bool {
    !matches!(input, Variable::Fact(_))
        || matches!(input, Variable::Fact(Fact::Paid(_) | Fact::Of(Who::Source, Property::Value(_))))
}

/// Whether a change to its source can lift what keeps the effect from being applied.
fn waits_for_source(effect: &Effect) -> bool {
    let tests = effect.removed_when.iter().chain([&effect.requires]).flat_map(|it| &it.test);
    let mut inputs = tests.flat_map(Magnitude::inputs);
    effect.source_requires.is_some()
        || !effect.ends_with.is_empty()
        || inputs.any(|read| !is_captured(read) && side_of(read) == Who::Source)
}

impl Following {
    /// Whether anything can make it look again.
    pub(super) fn follows(&self) -> bool {
        self.holder | self.source | self.owner != ActorInputs::NONE
    }

    fn wake_on(&mut self, side: Who, changes: ActorInputs) {
        let inputs = match side {
            Who::Source => &mut self.source,
            Who::Owner => {
                // It may get another owner.
                self.holder = ActorInputs::ALL;
                &mut self.owner
            }
            _ => &mut self.holder,
        };
        *inputs = *inputs | changes;
    }

    fn follow(&mut self, input: Variable<'_>) {
        let changes = match input {
            Variable::Source(index) | Variable::Target(index) => ActorInputs::value(index),
            Variable::Fact(Fact::Of(_, Property::Value(index)))
                if variable_place(index as usize).is_none() =>
            {
                ActorInputs::value(index as usize)
            }
            Variable::Fact(Fact::Of(_, Property::Has(tag))) => ActorInputs::tag(TagIndex(tag)),
            _ => ActorInputs::ALL,
        };
        self.wake_on(side_of(input), changes);
        if matches!(input, Variable::Fact(fact) if fact.follows_clock()) {
            (self.follows_clock, self.holder) = (true, ActorInputs::ALL);
        }
    }
}

impl Tables<'_> {
    /// `held` are the effect's held amounts, each with whether it is live. The variables that keep their
    /// inputs go to `declared`.
    pub(super) fn following<'m>(
        &mut self,
        effect: &Effect,
        held: impl Iterator<Item = (&'m Magnitude, bool)>,
        declared: &mut Vec<VarDef>,
    ) -> Following {
        let (mut following, mut inputs) = (Following::default(), Vec::<Input>::new());
        for (amount, is_live) in held {
            for read in
                amount.inputs().into_iter().filter(|read| !matches!(read, Variable::Fact(Fact::Paid(_))))
            {
                if is_live {
                    following.follow(read);
                } else if is_captured(read) {
                    continue;
                }
                let var = self.vars.intern(&format!(
                    "{}.{}",
                    if is_live { "live" } else { "kept" },
                    self.spell(read)
                ));
                if inputs.iter().all(|input| input.var != var) {
                    declared.push(VarDef::holding(var, read));
                    inputs.push(Input {
                        read,
                        formula: Magnitude::Formula(Formula::reading(read)),
                        var,
                        is_live,
                    });
                }
            }
        }
        let tests = effect.active_while.iter().chain(&effect.removed_when).flat_map(|it| &it.test);
        for read in tests.flat_map(Magnitude::inputs).filter(|&read| !is_captured(read)) {
            following.has_conditions = true;
            following.follow(read);
        }
        let source_requires = effect.source_requires.as_ref().map(Condition::compile);
        // A death counts as a change to every tag.
        let any_tag = ActorInputs::tags(!0);
        if let Some(condition) = &source_requires {
            following.wake_on(Who::Source, any_tag);
            condition.test.iter().flat_map(Magnitude::inputs).for_each(|read| following.follow(read));
        }
        for end in &effect.ends_with {
            match end {
                EndsWith::Cast => following.wake_on(Who::Source, ActorInputs::ALL),
                EndsWith::Source => following.wake_on(Who::Source, any_tag),
                EndsWith::Owner => following.wake_on(Who::Owner, any_tag),
            }
        }
        let given = effect.aura.as_ref().map(|aura| &self.linked.content.effects.0[aura.effect.index()].1);
        if given.is_some_and(waits_for_source) {
            following.wake_on(Who::Source, ActorInputs::ALL);
        }
        Following {
            inputs: inputs.into(),
            ends_with: effect.ends_with.as_slice().into(),
            source_requires,
            ..following
        }
    }

    /// As a formula spells it.
    fn spell(&self, read: Variable<'_>) -> String {
        let (linked, content) = (self.linked, &self.linked.content);
        let name = |kind, index: usize| match kind {
            NameKind::Tag => linked.tags[index].as_str(),
            NameKind::Effect => content.effects.0[index].0.as_str(),
            NameKind::Ability => content.abilities.0[index].0.as_str(),
            _ => linked.value_name(index),
        };
        match read {
            Variable::Source(index) => spell(Who::Source, Property::Value(index as u32), name),
            Variable::Target(index) => spell(Who::Target, Property::Value(index as u32), name),
            Variable::Fact(Fact::Of(side, property)) => spell(side, property, name),
            Variable::Fact(Fact::EffectVariable(index)) => {
                format!("effect.{}", linked.effect_variables[index as usize])
            }
            _ => WORDS.iter().filter(|(_, known)| *known == read).map(|&(word, _)| word).collect(),
        }
    }
}

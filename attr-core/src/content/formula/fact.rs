//! What a formula can read of actors, of its own effect and of what set it off.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use crate::content::{NameKind, Who, part::Choice};

/// A number that is looked up in the world as the formula is worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fact {
    Of(Who, Property),
    /// `effect.name`, by the index of its `EffectVariableName`.
    EffectVariable(u32),
    TimeLeft,
    Duration,
    Elapsed,
    Time,
    /// `paid.X`, by the index of its `AttributeName`.
    Paid(u32),
    ChangeFrom,
    ChangeTo,
    ChangeAmount,
    SignalAmount,
    /// `hit.has(tag)`, by the index of the tag.
    HitHas(u32),
    /// 1 if this is why the effect ended.
    Ended(Ending),
}

/// Something about one actor, with the index of the name that it asks about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    /// An attribute or a variable.
    Value(u32),
    Stacks(u32),
    OwnStacks(u32),
    Has(u32),
    TimeLeft(u32),
    Cooldown(u32),
    Charges(u32),
    /// How many different effects have or grant the tag.
    Effects(u32),
    /// How many actors have the effect from it.
    Holders(u32),
    Shield(u32),
    AllShields,
}

/// Why an effect ended, as far as content tells reasons apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Expired,
    Dispelled,
    Depleted,
    Died,
    Requirement,
    Removed,
}

type Question = (&'static str, NameKind, fn(u32) -> Property);

/// What can be asked of a side, as in `target.stacks(poison)`.
pub(crate) const QUESTIONS: [Question; 9] = [
    ("stacks", NameKind::Effect, Property::Stacks),
    ("own_stacks", NameKind::Effect, Property::OwnStacks),
    ("has", NameKind::Tag, Property::Has),
    ("time_left", NameKind::Effect, Property::TimeLeft),
    ("cooldown", NameKind::Ability, Property::Cooldown),
    ("charges", NameKind::Ability, Property::Charges),
    ("effects", NameKind::Tag, Property::Effects),
    ("holders", NameKind::Effect, Property::Holders),
    ("shield", NameKind::Effect, Property::Shield),
];

impl Fact {
    /// Whether it moves with the clock alone.
    pub(crate) fn follows_clock(self) -> bool {
        use Property::{Cooldown, TimeLeft};
        matches!(self, Self::Time | Self::TimeLeft | Self::Elapsed | Self::Of(_, TimeLeft(_) | Cooldown(_)))
    }
}

/// A property of one side, as a formula spells it. `name` gives what an index of some kind stands for.
pub(crate) fn spell<'n>(side: Who, property: Property, name: impl Fn(NameKind, usize) -> &'n str) -> String {
    use Property::{Charges, Cooldown, Effects, Has, Holders, OwnStacks, Shield, Stacks, TimeLeft, Value};

    let side = side.chosen();
    let (Value(index) | Stacks(index) | OwnStacks(index) | Has(index) | TimeLeft(index) | Cooldown(index)
    | Charges(index) | Effects(index) | Holders(index) | Shield(index)) = property
    else {
        return format!("{side}.shield()");
    };
    match QUESTIONS.iter().find(|(.., ask)| ask(index) == property) {
        Some(&(word, kind, _)) => format!("{side}.{word}({})", name(kind, index as usize)),
        None => format!("{side}.{}", name(NameKind::Attribute, index as usize)),
    }
}

pub(super) fn side(word: &str) -> Option<Who> {
    let mut side = Who::default();
    side.choose(word);
    (side.chosen() == word).then_some(side)
}

/// The name that `text` holds before its first `)`, without spaces or quotes; and where that `)` is.
pub(super) fn argument(text: &str) -> Option<(Range<usize>, usize)> {
    let is_padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    let close = text.find(')')?;
    let end = text[..close].trim_end_matches(is_padding).len();
    Some((end - text[..end].trim_start_matches(is_padding).len()..end, close))
}

/// Where the text of a formula names things of this kind.
pub(in crate::content) fn names_in(text: &str, kind: NameKind) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for (open, _) in text.match_indices('(') {
        let asked = text[..open].trim_end().rsplit_once('.').map(|(_, word)| word);
        if QUESTIONS.iter().any(|&(word, known, _)| (Some(word), known) == (asked, kind))
            && found.last().is_none_or(|last| last.end <= open)
            && let Some((name, _)) = argument(&text[open + 1..])
            && !name.is_empty()
        {
            found.push(open + 1 + name.start..open + 1 + name.end);
        }
    }
    found
}

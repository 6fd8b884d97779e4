//! A view of any piece of content by its shape, for editors and other tools.
//!
//! The file loader, the writer, the checks and the editor all walk content through [`Part`], so
//! none of them keeps a list of fields.

use alloc::{string::String, vec::Vec};
use core::{any::Any, fmt};

use super::{
    AbilityName, AttributeName, BehaviourName, ContextName, CueName, Data, EffectName, EffectVariableName,
    GroupName, ItemName, ItemSlotName, Lifetime, Magnitude, Name, NameKind, Span, StatName, TagName,
};
pub use super::{
    rule::{Rule, RuleSet},
    spelling::Spellings,
    written::{is_written_alike, written_values},
};
use crate::{attributes::Operator, schema::Replicate};

mod sealed {
    use core::any::Any;

    pub trait Sealed {}

    /// Compares and copies parts whose type is not known. Both must be of one type.
    pub trait AnyValue {
        fn equals(&self, other: &dyn Any) -> bool;
        fn assign(&mut self, other: &dyn Any);
    }

    impl<T: Any + Clone + PartialEq> AnyValue for T {
        fn equals(&self, other: &dyn Any) -> bool {
            other.downcast_ref() == Some(self)
        }

        fn assign(&mut self, other: &dyn Any) {
            if let Some(other) = other.downcast_ref() {
                self.clone_from(other);
            }
        }
    }
}
pub(super) use sealed::Sealed;

/// A piece of content: a definition, or any field or item within one.
pub trait Part: Sealed + sealed::AnyValue + Any {
    /// Opens it for reading and writing.
    fn view(&mut self) -> View<'_>;
}

/// The shape of a [`Part`].
#[non_exhaustive]
pub enum View<'a> {
    /// Yes or no.
    Flag(&'a mut bool),
    /// A whole number, from 0 up.
    Count(&'a mut u32),
    /// A modifier's layer.
    Layer(&'a mut i8),
    /// Free text.
    Text(&'a mut String),
    /// The name of something of this kind.
    Name(NameKind, &'a mut Name),
    /// A number, a table by level or a formula.
    Magnitude(&'a mut Magnitude),
    /// A length of time, or a number of turns.
    Span(&'a mut Span),
    /// How long something lasts.
    Lifetime(&'a mut Lifetime),
    /// A part that may be left out.
    Optional(&'a mut dyn Optional),
    /// Items in order, with names if it is a [`Table`](super::Table).
    List(&'a mut dyn List),
    /// Fixed fields. A file may give the first one alone in place of the record.
    Record(Vec<Field<'a>>),
    /// One of several variants.
    Choice(&'a mut dyn Choice),
    /// A value of the game's own.
    Data(&'a mut Data),
}

/// One field of a [`View::Record`].
#[non_exhaustive]
pub struct Field<'a> {
    /// Its name, in Rust and in files.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// Whether a file must give it.
    pub required: bool,
    /// The rules that it declares.
    pub rules: RuleSet,
    /// Whether it has any meaning, given the record's other fields.
    pub applies: bool,
    /// If it has none, the words that follow "has no meaning" in the error.
    pub reason: &'static str,
    /// Whether it holds what a file that leaves it out would give.
    pub is_default: bool,
    /// Its value.
    pub part: &'a mut dyn Part,
}

/// Whether one of a record's keys has a value that stands in for its required ones.
pub(crate) fn has_alternative(fields: &mut [Field<'_>]) -> bool {
    let mut alternatives = fields.iter_mut().filter(|field| field.rules.has(Rule::Alternative));
    alternatives.any(|field| matches!(field.part.view(), View::List(list) if list.count() > 0))
}

/// The reason for one of two keys that exclude each other, so that only the other is reported.
pub(super) const UNREPORTED: &str = "";

/// One variant of a [`Choice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// Its name in files.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
}

/// A part that may be left out.
pub trait Optional: Sealed {
    /// The part, if it is there.
    fn get(&mut self) -> Option<&mut dyn Part>;
    /// The part, at its default if it was not there.
    fn fill(&mut self) -> &mut dyn Part;
    /// Leaves it out.
    fn clear(&mut self);
}

/// Items in order. A place past the end gives `None`, or does nothing.
pub trait List: Sealed {
    /// The number of items.
    fn count(&self) -> usize;
    /// The item at `place`.
    fn item(&mut self, place: usize) -> Option<&mut dyn Part>;
    /// Appends an item at its default. In a table its name is empty.
    fn append(&mut self) -> &mut dyn Part;
    /// Removes the item at `place`.
    fn delete(&mut self, place: usize);
    /// Exchanges two items.
    fn exchange(&mut self, a: usize, b: usize);
    /// Whether the items have names.
    fn is_table(&self) -> bool {
        false
    }
    /// The name of the item at `place` in a table.
    fn name(&mut self, _place: usize) -> Option<&mut Name> {
        None
    }
    /// Sorts a table's entries from `start` on as `order` lists them. Any others keep their places.
    fn reorder(&mut self, _start: usize, _order: &[Name]) {}
}

/// One of several variants.
pub trait Choice: Sealed {
    /// Every variant.
    fn variants(&self) -> &'static [Variant];
    /// The name of the present variant.
    fn chosen(&self) -> &'static str;
    /// The rules that the present variant declares.
    fn rules(&self) -> RuleSet {
        RuleSet::default()
    }
    /// Becomes the variant with exactly this name, at its defaults. Any other name does nothing.
    fn choose(&mut self, name: &str);
    /// What the present variant holds.
    fn payload(&mut self) -> Option<&mut dyn Part>;
}

macro_rules! leaves {
    ($($view:ident($type:ty)),*) => {$(
        impl Sealed for $type {}

        impl Part for $type {
            fn view(&mut self) -> View<'_> {
                View::$view(self)
            }
        }
    )*};
}

leaves! {
    Flag(bool), Count(u32), Layer(i8), Text(String), Magnitude(Magnitude), Span(Span), Lifetime(Lifetime),
    Choice(Operator), Choice(Replicate), Data(Data)
}

macro_rules! names {
    ($($kind:ident($type:ty)),*) => {$(
        impl Sealed for $type {}

        impl Part for $type {
            fn view(&mut self) -> View<'_> {
                View::Name(NameKind::$kind, &mut self.0)
            }
        }
    )*};
}

names! {
    Tag(TagName), Effect(EffectName), Ability(AbilityName), Attribute(AttributeName), Stat(StatName),
    Behaviour(BehaviourName), Context(ContextName), Cue(CueName), Group(GroupName), Item(ItemName),
    ItemSlot(ItemSlotName), EffectVariable(EffectVariableName)
}

impl<T> Sealed for Option<T> {}

impl<T: Part + Default + Clone + PartialEq> Part for Option<T> {
    fn view(&mut self) -> View<'_> {
        View::Optional(self)
    }
}

impl<T: Part + Default> Optional for Option<T> {
    fn get(&mut self) -> Option<&mut dyn Part> {
        Some(self.as_mut()?)
    }

    fn fill(&mut self) -> &mut dyn Part {
        self.get_or_insert_default()
    }

    fn clear(&mut self) {
        *self = None;
    }
}

impl<T> Sealed for Vec<T> {}

impl<T: Part + Default + Clone + PartialEq> Part for Vec<T> {
    fn view(&mut self) -> View<'_> {
        View::List(self)
    }
}

impl<T: Part + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&mut self, place: usize) -> Option<&mut dyn Part> {
        Some(self.get_mut(place)?)
    }

    fn append(&mut self) -> &mut dyn Part {
        self.push_mut(T::default())
    }

    fn delete(&mut self, place: usize) {
        if place < self.len() {
            self.remove(place);
        }
    }

    fn exchange(&mut self, a: usize, b: usize) {
        if a.max(b) < self.len() {
            self.swap(a, b);
        }
    }
}

impl Operator {
    /// Whether its amount is a share, such as 30%.
    #[doc(hidden)]
    #[must_use]
    pub fn takes_share(self) -> bool {
        matches!(self, Self::Multi | Self::FinalMulti | Self::Compound)
    }
}

impl Choice for Operator {
    fn variants(&self) -> &'static [Variant] {
        &[
            Variant { name: "add", doc: "Adds the amount, after `multi`." },
            Variant { name: "multi", doc: "Adds a share of the base: 0.2 is +20%." },
            Variant {
                name: "final_multi",
                doc: "Adds a share of the base and its `add` and `multi` modifiers.",
            },
            Variant {
                name: "compound",
                doc: "Multiplies by 1 + the amount, apart from every other modifier.",
            },
            Variant { name: "final_add", doc: "Adds the amount, after every multiplication." },
            Variant { name: "set", doc: "Replaces the value. The newest wins." },
            Variant { name: "at_least", doc: "Raises the value to the amount." },
            Variant { name: "at_most", doc: "Lowers the value to the amount." },
        ]
    }

    fn chosen(&self) -> &'static str {
        self.name()
    }

    fn choose(&mut self, name: &str) {
        *self = Self::ALL.iter().copied().find(|operator| operator.name() == name).unwrap_or(*self);
    }

    fn payload(&mut self) -> Option<&mut dyn Part> {
        None
    }
}

impl Choice for Replicate {
    fn variants(&self) -> &'static [Variant] {
        &[
            Variant { name: "all", doc: "All that see the actor." },
            Variant { name: "owner", doc: "Only the one that owns the actor." },
            Variant { name: "never", doc: "None." },
        ]
    }

    fn chosen(&self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Owner => "owner",
            Self::Never => "never",
        }
    }

    fn choose(&mut self, name: &str) {
        *self =
            [Self::All, Self::Owner, Self::Never].into_iter().find(|it| it.chosen() == name).unwrap_or(*self);
    }

    fn payload(&mut self) -> Option<&mut dyn Part> {
        None
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("View").field(&core::mem::discriminant(self)).finish()
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("name", &self.name).finish_non_exhaustive()
    }
}

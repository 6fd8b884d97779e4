//! `extends`: effects, abilities and items that start from another.
//!
//! A child holds its finished values, so everything that reads content sees whole definitions. Beside
//! them it remembers which keys are its own, and the values that it had when it was last finished.
//! A key that has changed since then was edited, and becomes its own unless it now equals the base's.

mod merge;
mod report;
mod without;

use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::any::Any;

use hashbrown::HashMap;
use merge::{Merge, Side};
use report::Child;
pub(super) use report::Report;

use super::{
    Ability, Content, Effect, Item, Lifetime, Magnitude, Name, Path, Problem, ProblemKind, Segment, Table,
    inheritance::{Finished, Inheritance, Keys},
    part::{Part, View},
    walk::MAX_ITEMS,
};

/// Inherited text counts as one list item for each this many bytes.
const BYTES_PER_ITEM: usize = 128;

/// An effect, an ability or an item.
trait Definition: Part + Clone + Default {
    /// The top-level key of its table.
    const TABLE: &'static str;

    fn base(&self) -> Option<&Name>;
    fn left_out(&mut self) -> &mut Vec<String>;
    fn inheritance(&mut self) -> &mut Inheritance<Self>;
    /// A copy of what its children inherit.
    fn heritable(&self) -> Self;

    fn own(&mut self) -> Option<&Keys> {
        self.inheritance().0.as_ref().map(|finished| &finished.own)
    }

    /// Takes its present values as unedited.
    fn remember(&mut self, own: Keys) {
        self.inheritance().0 = None;
        self.inheritance().0 = Some(Arc::new(Finished { own, values: self.clone() }));
    }
}

macro_rules! definitions {
    ($($type:ident in $table:literal, $($alias:ident).+;)*) => {$(
        impl Definition for $type {
            const TABLE: &'static str = $table;

            fn base(&self) -> Option<&Name> {
                self.extends.as_deref()
            }

            fn left_out(&mut self) -> &mut Vec<String> {
                &mut self.without
            }

            fn inheritance(&mut self) -> &mut Inheritance<Self> {
                &mut self.inheritance
            }

            fn heritable(&self) -> Self {
                let mut copy = Self { extends: None, without: Vec::new(), ..self.clone() };
                copy.$($alias).+.clear();
                copy
            }
        }
    )*};
}

definitions! {
    Effect in "effects", alias;
    Ability in "abilities", alias;
    Item in "items", effect.alias;
}

pub(crate) fn is_definition(part: &dyn Any) -> bool {
    part.is::<Effect>() || part.is::<Ability>() || part.is::<Item>()
}

/// Notes the keys that were read into `part`, if it is a child, and returns whether it is.
pub(crate) fn note_own_keys(part: &mut dyn Any, own: Keys) -> bool {
    fn note<T: Definition>(part: &mut dyn Any, own: Keys) -> bool {
        let child = part.downcast_mut::<T>().filter(|it| it.base().is_some());
        child.map(|child| child.remember(own)).is_some()
    }
    if part.is::<Effect>() {
        note::<Effect>(part, own)
    } else if part.is::<Item>() {
        note::<Item>(part, own)
    } else {
        note::<Ability>(part, own)
    }
}

/// The keys that `part` gives itself, if it is a finished child.
pub(super) fn own_keys(part: &mut dyn Any) -> Option<&Keys> {
    if part.is::<Effect>() {
        part.downcast_mut::<Effect>()?.own()
    } else if part.is::<Item>() {
        part.downcast_mut::<Item>()?.own()
    } else {
        part.downcast_mut::<Ability>()?.own()
    }
}

impl Content {
    /// Fills in every effect, ability and item that `extends` another, from its base as that is now.
    ///
    /// Loading, checking, saving and building rules all do this. Call it only to read a child after
    /// you have built it or changed its base. Any mistakes are left to [`check`](Self::check).
    pub fn apply_extends(&mut self) {
        apply(self);
    }

    /// Makes a change that bases and children share, such as a rename, and that so overrides nothing.
    pub(super) fn change_throughout(&mut self, change: impl FnOnce(&mut Self)) {
        fn remember_all<T: Definition>(table: &mut Table<T>) {
            for (_, definition) in &mut table.0 {
                if let Some(own) = definition.own().cloned() {
                    definition.remember(own);
                }
            }
        }
        apply(self);
        change(self);
        remember_all(&mut self.effects);
        remember_all(&mut self.abilities);
        remember_all(&mut self.items);
    }
}

/// Finishes every child. An unknown base is reported later, as any unknown name is.
pub(super) fn apply(content: &mut Content) -> Report {
    let mut resolver = Resolver::default();
    resolver.table(&mut content.effects);
    resolver.table(&mut content.abilities);
    resolver.table(&mut content.items);
    resolver.report
}

#[derive(Default)]
struct Resolver {
    /// The sum of [`size`] over all that has been inherited.
    inherited: usize,
    report: Report,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    /// It is in the chain that is being followed.
    Started,
    Whole,
    /// A base, however far up, is unknown, in a cycle or past the limit.
    Partial,
}

impl Resolver {
    fn table<T: Definition>(&mut self, table: &mut Table<T>) {
        let entries = &mut table.0;
        let mut states = vec![State::Waiting; entries.len()];
        for ((_, definition), state) in entries.iter_mut().zip(&mut states) {
            if definition.base().is_none() {
                (definition.inheritance().0, *state) = (None, State::Whole);
            }
        }
        if !states.contains(&State::Waiting) {
            return;
        }
        let places: HashMap<&Name, usize> =
            entries.iter().enumerate().rev().map(|(place, (name, _))| (name, place)).collect();
        let bases: Vec<_> = entries.iter().map(|(_, it)| places.get(it.base()?).copied()).collect();
        drop(places);

        for start in 0..entries.len() {
            let (mut chain, mut next) = (Vec::new(), Some(start));
            while let Some(place) = next.filter(|&place| states[place] == State::Waiting) {
                states[place] = State::Started;
                chain.push(place);
                next = bases[place];
            }
            if let Some(first) = chain.iter().position(|&place| Some(place) == next) {
                let names: Vec<&str> =
                    chain[first..].iter().map(|&place| entries[place].0.as_str()).collect();
                self.report.cycle(&path::<T>(&entries[chain[first]].0), &names);
            }
            for &place in chain.iter().rev() {
                let path = path::<T>(&entries[place].0);
                let base = bases[place].filter(|&base| states[base] != State::Started);
                let base = base.filter(|&base| self.admit(&mut entries[base].1, &path));
                let is_whole = base.is_some_and(|base| states[base] == State::Whole);
                let base = base.map(|base| entries[base].1.heritable());
                self.finish(&mut entries[place].1, base, &path, is_whole);
                states[place] = if is_whole { State::Whole } else { State::Partial };
            }
        }
    }

    /// Whether there is room for one more copy of `base`.
    fn admit(&mut self, base: &mut dyn Part, child: &Path) -> bool {
        if self.inherited > MAX_ITEMS {
            return false;
        }
        self.inherited += size(base);
        if self.inherited > MAX_ITEMS {
            let message =
                format!("`extends` copies more than the limit of {MAX_ITEMS} list items and named entries");
            let path = child.join(Segment::Key("extends"));
            self.report.problems.push(Problem::error(ProblemKind::Limit, &path, message));
        }
        self.inherited <= MAX_ITEMS
    }

    fn finish<T: Definition>(&mut self, child: &mut T, base: Option<T>, path: &Path, is_whole: bool) {
        let mut base = base.unwrap_or_default();
        let mut problems = without::apply(&mut base, child.left_out(), path);
        let finished = child.inheritance().0.take();
        let mut before = finished.as_ref().map_or_else(T::default, |finished| finished.values.clone());
        let mut merge = Merge::default();
        let was_own = finished.as_ref().map(|finished| &finished.own);
        let own = merge.part(child, was_own, Side::present(&mut before), Side::present(&mut base));
        let mut own = own.unwrap_or_default();
        if !merge.removed.is_empty() {
            child.left_out().append(&mut merge.removed);
            own.0.insert(Segment::Key("without"), Keys::default());
        }
        let base = child.base().cloned().unwrap_or_default();
        self.report
            .children
            .insert(path.clone(), Child { base, own: own.0.keys().cloned().collect(), is_whole });
        child.remember(own);

        problems.extend(merge.missing.iter().map(|key| {
            let at = path.iter().chain(key.iter()).cloned().collect();
            Problem::error(ProblemKind::Missing, &at, format!("`{key}` is missing, and is not inherited"))
        }));
        if is_whole {
            self.report.problems.append(&mut problems);
        }
    }
}

fn path<T: Definition>(name: &Name) -> Path {
    Path::from_iter([Segment::Key(T::TABLE), Segment::Entry(name.clone())])
}

/// How many list items and named entries `part` has. Long text counts too, since it is copied.
fn size(part: &mut dyn Part) -> usize {
    let amount = |amount: &Magnitude| match amount {
        Magnitude::Number(_) => 0,
        Magnitude::ByLevel(numbers) => size_of_val(&numbers[..]) / BYTES_PER_ITEM,
        Magnitude::Formula(formula) => formula.text().len() / BYTES_PER_ITEM,
    };
    match part.view() {
        View::Text(text) => text.len() / BYTES_PER_ITEM,
        View::Data(data) => data.bytes() / BYTES_PER_ITEM,
        View::Magnitude(magnitude) => amount(magnitude),
        View::Span(span) | View::Lifetime(Lifetime::For(span)) => amount(&span.amount),
        View::Optional(optional) => optional.get().map_or(0, size),
        View::List(list) => (0..list.count()).map(|place| 1 + list.item(place).map_or(0, size)).sum(),
        View::Record(fields) => fields.into_iter().map(|field| size(field.part)).sum(),
        View::Choice(choice) => choice.payload().map_or(0, size),
        View::Flag(_) | View::Count(_) | View::Layer(_) | View::Name(..) | View::Lifetime(_) => 0,
    }
}

//! From the saved form to live state, checking all that the engine relies on.
//!
//! Definitions get their index from the save's own names, and are bound to the content afterwards.

mod ability;
mod actor;
mod cause;
mod launch;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Display;

use hashbrown::HashMap;

pub(super) use actor::ReadActor;

use super::{
    RestoreError, RestoreNote,
    format::{self as saved, CausePlace, Who},
    import::Move,
};
use crate::{
    AttributeType, EffectContext,
    attributes::Wide,
    content::{Clock, Name},
    schema::Schema,
    world::{
        ActorId,
        base::{Deadline, END_OF_TIME, Length, Serial, SharedCause, Ticker, VarIndex, VarValue, Vars},
        binding::Binding,
        reload::old::{AbilityKeys, OldNames},
    },
};

/// An error says what is wrong with a part, to follow its name.
type Checked<T> = Result<T, &'static str>;

pub(super) fn ensure(holds: bool, fault: &'static str) -> Checked<()> {
    if holds { Ok(()) } else { Err(fault) }
}

pub(super) fn within<T>(part: impl Display, checked: Checked<T>) -> Result<T, RestoreError> {
    checked.map_err(|fault| RestoreError::Corrupt { part: part.to_string(), fault })
}

fn finite(number: f64) -> Checked<f64> {
    ensure(number.is_finite(), "holds NaN or infinity").map(|()| number)
}

fn size(number: f64) -> Checked<f64> {
    ensure(finite(number)? >= 0.0, "has a negative size").map(|()| number)
}

fn span(Wide(amount): Wide) -> Checked<u64> {
    ensure(Length::new(amount, Clock::Seconds).amount == amount, "lasts too long").map(|()| amount)
}

fn all<T, U, L: FromIterator<U>>(items: &[T], read: impl FnMut(&T) -> Checked<U>) -> Checked<L> {
    items.iter().map(read).collect()
}

pub(super) fn actor_id((index, generation): Who) -> ActorId {
    ActorId { index, generation }
}

/// Numbers names as they are met.
#[derive(Default)]
struct Numbering {
    names: Vec<Name>,
    places: HashMap<Name, u32>,
}

impl Numbering {
    fn index(&mut self, name: &str) -> u32 {
        self.places.get(name).copied().unwrap_or_else(|| {
            let (name, place) = (Name::from(name), self.names.len() as u32);
            self.names.push(name.clone());
            self.places.insert(name, place);
            place
        })
    }
}

/// Names that nothing answers to. Many causes may hold one, and it is reported once.
#[derive(Default)]
struct Unplaced {
    context_fields: BTreeSet<String>,
    attributes: BTreeSet<String>,
    structs: BTreeSet<String>,
}

pub(super) struct Reader<'a, K: AttributeType, C: EffectContext> {
    rules: &'a Binding<K, C>,
    /// The saved world's clock.
    time: u64,
    serial: u64,
    moved: Option<Move>,
    causes: Vec<SharedCause<K, C>>,
    effects: Numbering,
    abilities: Numbering,
    tags: Numbering,
    stats: Numbering,
    groups: Numbering,
    vars: Numbering,
    unplaced: Unplaced,
    knows_tags: bool,
    pub notes: Vec<RestoreNote>,
}

impl<'a, K: AttributeType, C: EffectContext> Reader<'a, K, C> {
    pub(super) fn new(
        rules: &'a Binding<K, C>,
        footer: &saved::Footer,
        (causes, notes): (&[saved::Cause], &[saved::Note]),
        moved: Option<Move>,
    ) -> Result<Self, RestoreError> {
        let (time, serial) = (footer.time.0, footer.serial.0);
        within("the clock", ensure(time <= END_OF_TIME, "is past the end of time"))?;
        within("the last serial number", ensure(serial <= END_OF_TIME, "is more than a world can reach"))?;
        let mut reader = Self {
            causes: Vec::new(),
            effects: Numbering::default(),
            abilities: Numbering::default(),
            tags: Numbering::default(),
            stats: Numbering::default(),
            groups: Numbering::default(),
            vars: Numbering::default(),
            unplaced: Unplaced::default(),
            knows_tags: true,
            notes: footer.unfinished.then_some(RestoreNote::Unfinished).into_iter().collect(),
            rules,
            time,
            serial,
            moved,
        };
        // Stats keep the content's own numbers, since renumbering a shared cause would copy it.
        rules.stats.names.iter().for_each(|name| _ = reader.stats.index(name));
        for (place, cause) in causes.iter().enumerate() {
            let cause = within(format_args!("cause {place}"), reader.new_cause(cause))?;
            reader.causes.push(cause);
        }
        notes
            .iter()
            .try_for_each(|note| within(format_args!("a note of cause {}", note.cause), reader.note(note)))?;
        Ok(reader)
    }

    /// What the indices stand for, and the notes so far.
    pub(super) fn finish(
        mut self,
        definitions: &BTreeMap<String, saved::AbilityKeys>,
    ) -> (OldNames, Vec<RestoreNote>) {
        let Unplaced { context_fields, attributes, structs } = self.unplaced;
        self.notes.extend(context_fields.into_iter().map(RestoreNote::ContextField));
        self.notes.extend(structs.into_iter().map(RestoreNote::CapturedStruct));
        self.notes.extend(attributes.into_iter().map(RestoreNote::CapturedAttribute));
        let keys = |name: &Name| {
            let saved::AbilityKeys { effects, period, group, stats } = definitions.get(name.as_str())?;
            let effects = effects.iter().map(|name| name.as_str().into()).collect();
            Some(AbilityKeys {
                effects,
                stats: stats.clone(),
                period: period.clone(),
                group: group.as_deref().map(Name::from),
            })
        };
        let old = OldNames {
            keys: self.abilities.names.iter().map(keys).collect(),
            effects: self.effects.names,
            abilities: self.abilities.names,
            tags: self.tags.names,
            stats: self.stats.names,
            groups: self.groups.names,
            vars: self.vars.names,
            knows_tags: self.knows_tags,
            is_unchanged: false,
        };
        (old, self.notes)
    }

    /// A struct's own name beats another's alias.
    fn schema(&self, name: &str) -> Option<&'static Schema<K>> {
        let schemas = || self.rules.schemas.iter().copied();
        let by_alias = || schemas().find(|schema| schema.aliases().contains(&name));
        schemas().find(|schema| schema.name() == name).or_else(by_alias)
    }

    fn id(&self, who: Who) -> ActorId {
        self.moved.as_ref().and_then(|moved| moved.ids.get(&who).copied()).unwrap_or(actor_id(who))
    }

    fn cause(&self, place: CausePlace) -> Checked<SharedCause<K, C>> {
        self.causes.get(place as usize).cloned().ok_or("has a cause that is not in the save")
    }

    fn serial(&self, Wide(serial): Wide) -> Checked<Serial> {
        ensure((1..=self.serial).contains(&serial), "has a serial number that was never issued")?;
        Ok(Serial(serial))
    }

    /// The nanosecond that is as far from the present as `at` was.
    fn shifted(&self, at: u64) -> u64 {
        let now = self.moved.as_ref().map_or(self.time, |moved| moved.time);
        if at < self.time { now.saturating_sub(self.time - at) } else { now.saturating_add(at - self.time) }
    }

    /// One that may have passed.
    fn moment(&self, moment: saved::Moment) -> Deadline {
        match moment {
            saved::Moment::Nanosecond(Wide(at)) => Deadline { at: self.shifted(at), clock: Clock::Seconds },
            saved::Moment::Turn(Wide(at)) => Deadline { at, clock: Clock::Turns },
        }
    }

    fn variables(&mut self, saved: &saved::Variables) -> Checked<Vars> {
        let read = |(name, &value): (&String, _)| {
            let value = match value {
                saved::Value::Number(number) => {
                    let least = self
                        .rules
                        .vars
                        .names
                        .find(name)
                        .map_or(f64::MIN, |var| self.rules.vars.minimums[var as usize]);
                    ensure(finite(number)? >= least, "has a negative size")?;
                    VarValue::Number(number)
                }
                saved::Value::Actor(who) => VarValue::Actor(self.id(who)),
                saved::Value::Deadline(deadline) => VarValue::Deadline(self.moment(deadline)),
            };
            Ok((VarIndex(self.vars.index(name)), value))
        };
        saved.iter().map(read).collect()
    }

    /// A repeating deadline in the past would hold the clock until it had caught up.
    fn deadline(&self, moment: saved::Moment) -> Checked<Deadline> {
        let is_past = matches!(moment, saved::Moment::Nanosecond(Wide(at)) if at < self.time);
        ensure(!is_past, "has a deadline in the past").map(|()| self.moment(moment))
    }

    fn any_deadline(&self, moment: Option<saved::Moment>) -> Checked<Option<Deadline>> {
        moment.map(|moment| self.deadline(moment)).transpose()
    }

    /// Only an effect's `ticks` spread more than one over a span.
    fn ticker(&self, ticker: Option<saved::Ticker>, most_parts: u32) -> Checked<Option<Ticker>> {
        let Some(saved::Ticker { next, span: whole, parts, part }) = ticker else { return Ok(None) };
        let (next, span) = (self.deadline(next)?, span(whole)?);
        let least = if next.clock == Clock::Seconds { parts.into() } else { 1 };
        ensure(span >= least && part < parts && parts <= most_parts, "ticks at an impossible pace")?;
        Ok(Some(Ticker { next, span, parts, part }))
    }
}

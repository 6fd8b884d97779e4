//! Encodes a cause, without the numbers that are hidden from its audience.

use alloc::{boxed::Box, sync::Arc};

use super::{ReadResult, Reader, Wire, Writer};
use crate::{
    AttributeType, EffectContext,
    content::Name,
    net::{
        NetError,
        visibility::{Audience, NetSchema, is_sent},
    },
    schema::{Array, Number, Values},
    world::{
        Cause, Team,
        base::{SharedCause, SourceSnapshot},
    },
};

/// How much of what a cause captured is sent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::net) enum Detail {
    Brief,
    Stats,
    /// Everything that a prediction needs.
    Full,
}

/// Bits that say which fields follow. The commonest are lowest, to keep the varint short.
mod has {
    pub(super) const INSTIGATOR: u32 = 1;
    pub(super) const ABILITY: u32 = 1 << 1;
    pub(super) const TARGETS: u32 = 1 << 2;
    pub(super) const ORIGIN: u32 = 1 << 3;
    pub(super) const POINT: u32 = 1 << 4;
    pub(super) const LAUNCH: u32 = 1 << 5;
    pub(super) const REQUEST: u32 = 1 << 6;
    pub(super) const LEVEL: u32 = 1 << 7;
    pub(super) const CAUSER: u32 = 1 << 8;
    pub(super) const ITEM: u32 = 1 << 9;
    pub(super) const BOOSTING: u32 = 1 << 10;
    pub(super) const GIVEN: u32 = 1 << 11;
    pub(super) const STATS: u32 = 1 << 12;
    pub(super) const CAPTURED: u32 = 1 << 13;
}

pub(in crate::net) fn write_cause<K: AttributeType, C: EffectContext>(
    out: &mut Writer<'_>,
    cause: &Cause<K, C>,
    audience: Audience<'_, K>,
    detail: Detail,
) {
    let (captured, visibility) = (&cause.captured, audience.visibility_of(cause));
    let is_own = cause.instigator.is_some_and(|actor| audience.owns(actor));
    let request = Some(*captured.request).filter(|&request| is_own && request != 0);
    let level = Some(cause.level).filter(|&level| level != 1);
    let present = [
        cause.instigator.is_some(),
        cause.ability.is_some(),
        !cause.targets.is_empty(),
        cause.origin.is_some(),
        cause.point.is_some(),
        cause.launch.is_some(),
        request.is_some(),
        level.is_some(),
        cause.causer.is_some(),
        cause.item.is_some(),
        cause.boosting.is_some(),
        !cause.given.is_empty(),
        detail >= Detail::Stats && !captured.stats.is_empty(),
        detail == Detail::Full,
    ];
    let mask = present.iter().rev().fold(0, |mask: u32, &is_present| mask << 1 | u32::from(is_present));
    out.put(&mask);
    fn some(out: &mut Writer<'_>, value: Option<&impl Wire>) {
        value.into_iter().for_each(|value| value.put(out));
    }
    some(out, cause.instigator.as_ref());
    some(out, cause.ability.as_ref());
    some(out, Some(&cause.targets).filter(|targets| !targets.is_empty()));
    some(out, cause.origin.as_ref());
    some(out, cause.point.as_ref());
    some(out, cause.launch.as_ref());
    some(out, request.as_ref());
    some(out, level.as_ref());
    some(out, cause.causer.as_ref());
    some(out, cause.item.as_ref());
    some(out, cause.boosting.as_ref());
    let unless = |is_hidden: bool, number: f64| if is_hidden { f64::NAN } else { number };
    if mask & has::GIVEN != 0 {
        out.list(cause.given.iter(), |out, (name, number)| {
            out.blob(name.as_bytes());
            out.put(&unless(visibility.hidden_given.contains(name), *number));
        });
    }
    if mask & has::STATS != 0 {
        // Events are written without stats, so these cannot date from before a reload.
        out.list(captured.stats.iter(), |out, &(stat, value)| {
            out.put(&stat).put(&unless(visibility.hidden_stats[stat.get()], value));
        });
    }
    if detail == Detail::Full {
        let source = captured.source.as_ref().filter(|source| Some(source.actor) == cause.instigator);
        out.put(&source.map(|source| (audience.net_schema.place(source.schema), source.team)));
        if let Some(source) = source {
            let is_shown =
                |attribute| source.schema.field(attribute).is_none_or(|field| is_sent(field, is_own));
            write_values::<K>(out, &source.values, is_shown);
        }
        out.put(&captured.target.is_some());
        if let Some(values) = &captured.target {
            write_values::<K>(out, values, |attribute| {
                !audience.net_schema.own.hidden_attributes[attribute.index()]
            });
        }
        captured.hit.iter().for_each(|&number| unless(visibility.hides_captured_hits, number).put(out));
        out.put(&captured.held).put(&captured.combo).put(&captured.chain).put(&captured.is_reaction);
        out.list(captured.notes.numbers.iter(), |out, (name, number)| {
            out.blob(name.as_bytes());
            out.put(&unless(!visibility.shown_notes.contains(name), *number));
        });
        out.list(captured.notes.marks.iter(), |out, (name, actor)| {
            out.blob(name.as_bytes());
            out.put(actor);
        });
    }
    write_context(out, &cause.context, &visibility.hidden_context);
}

fn read_named<T: Wire>(from: &mut Reader<'_>) -> ReadResult<(Name, T)> {
    Ok((Name::from(&*from.take::<Box<str>>()?), from.take()?))
}

fn write_values<K: AttributeType>(out: &mut Writer<'_>, values: &Values<K>, is_shown: impl Fn(K) -> bool) {
    for (&attribute, value) in K::ALL.iter().zip(values.as_ref()) {
        out.put(&if is_shown(attribute) { value.to_f64() } else { f64::NAN });
    }
}

fn read_values<K: AttributeType>(from: &mut Reader<'_>) -> ReadResult<Values<K>> {
    let mut values = Values::<K>::zeroed();
    for value in values.as_mut() {
        *value = Number::from_f64(from.take()?);
    }
    Ok(values)
}

/// Writes the default for each field in `hidden`, and for the whole context if it cannot be encoded.
#[inline]
fn write_context<C: EffectContext>(out: &mut Writer<'_>, context: &C, hidden: &[usize]) {
    let outcome = if hidden.is_empty() {
        context.encode(out.bytes)
    } else {
        let (mut context, defaults) = (context.clone(), C::default());
        hidden.iter().for_each(|&field| context.__set_number(field, defaults.__number(field)));
        context.encode(out.bytes)
    };
    if outcome.is_err() {
        _ = C::default().encode(out.bytes);
    }
}

pub(in crate::net) fn read_cause<K: AttributeType, C: EffectContext>(
    from: &mut Reader<'_>,
    net_schema: &NetSchema<K>,
) -> ReadResult<SharedCause<K, C>> {
    let mask: u32 = from.valid("cause", |&mask| mask < has::CAPTURED << 1)?;
    fn some<T: Wire>(from: &mut Reader<'_>, bit: u32) -> ReadResult<Option<T>> {
        (bit != 0).then(|| from.take()).transpose()
    }
    let mut cause = Cause::<K, C>::new();
    cause.instigator = some(from, mask & has::INSTIGATOR)?;
    cause.ability = some(from, mask & has::ABILITY)?;
    cause.targets = some(from, mask & has::TARGETS)?.unwrap_or_default();
    cause.origin = some(from, mask & has::ORIGIN)?;
    cause.point = some(from, mask & has::POINT)?;
    cause.launch = some(from, mask & has::LAUNCH)?;
    *cause.captured.request = some(from, mask & has::REQUEST)?.unwrap_or(0);
    cause.level = some(from, mask & has::LEVEL)?.unwrap_or(1);
    cause.causer = some(from, mask & has::CAUSER)?;
    cause.item = some(from, mask & has::ITEM)?;
    cause.boosting = some(from, mask & has::BOOSTING)?;
    if mask & has::GIVEN != 0 {
        cause.given = from.list(read_named)?;
    }
    let captured = &mut cause.captured;
    captured.stats = some(from, mask & has::STATS)?.unwrap_or_default();
    if mask & has::CAPTURED != 0 {
        if let Some((place, team)) = from.take()? {
            let actor = cause.instigator.ok_or(NetError::Malformed("cause"))?;
            captured.source = Some(SourceSnapshot {
                actor,
                team,
                schema: net_schema.schema(place)?,
                values: read_values::<K>(from)?,
            });
        }
        captured.target = from.take::<bool>()?.then(|| read_values::<K>(from)).transpose()?;
        for number in &mut captured.hit {
            *number = from.take()?;
        }
        (captured.held, captured.combo) = from.take()?;
        (captured.chain, captured.is_reaction) = from.take()?;
        captured.notes.numbers = from.list(read_named)?;
        captured.notes.marks = from.list(read_named)?;
    } else if let Some(actor) = cause.instigator {
        let mut values = Values::<K>::zeroed();
        values.as_mut().fill(Number::from_f64(f64::NAN));
        captured.source =
            Some(SourceSnapshot { actor, team: Team::default(), schema: net_schema.schema(0)?, values });
    }
    cause.context.decode(&mut from.bytes).map_err(|_| NetError::Malformed("context"))?;
    Ok(Arc::new(cause))
}

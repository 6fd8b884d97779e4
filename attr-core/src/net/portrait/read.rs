//! From an image to a client's actor.

use alloc::{vec, vec::Vec};

use super::pools_first;
use crate::{
    AttributeType, Attributes, EffectContext,
    attributes::{Modifier, ModifierId, Told},
    net::{
        NetError,
        image::{Image, Part},
        secrets::Shelf,
        wire::{Read, Reader, Value, Variant, read_cause, take_bare},
    },
    schema::{Number, Schema},
    world::{
        book::Book,
        ids::Serial,
        state::{Actor, Cast, Granted, LiveEffect, Regrowth, Role, TagCount},
    },
};

const BAD_PART: NetError = NetError::Malformed("actor");

pub(in crate::net) fn read<K: AttributeType, C: EffectContext>(
    image: &Image,
    book: &Book<K, C>,
    shelf: &Shelf<K>,
    role: Role,
) -> Read<Actor<K, C>> {
    let mut parts = image.iter().map(|(key, bytes)| (key, Reader::new(bytes, book))).peekable();
    let (_, mut from) = parts.next_if(|(key, _)| *key == (Part::Identity, 0)).ok_or(BAD_PART)?;
    let (mut workings, team, name) =
        (Workings::new(shelf.schema(from.take()?)?, role), from.take()?, from.take()?);
    from.finish()?;
    while let Some(((part, number), mut from)) = parts.next_if(|(key, _)| key.0 < Part::Status) {
        workings.read(part, number.try_into().map_err(|_| BAD_PART)?, &mut from)?;
        from.finish()?;
    }
    let Workings { schema, told, modifiers, next_handle, .. } = workings;
    let attributes = Attributes::from_told(schema, &told, modifiers, next_handle).ok_or(BAD_PART)?;

    let mut actor = Actor { role, name, ..Actor::new(attributes, team) };
    for ((part, number), mut from) in parts {
        while !from.bytes.is_empty() {
            read_part(&mut actor, (part, Serial(number)), &mut from, book, shelf)?;
            if !matches!(part, Part::Tags | Part::Recharges | Part::Slots | Part::Regrowths) {
                from.finish()?;
            }
        }
    }
    actor.gather_traits();
    Ok(actor)
}

struct Workings<K: AttributeType> {
    schema: &'static Schema<K>,
    /// By field.
    told: Vec<Told<K::Value>>,
    is_pinned: Vec<bool>,
    /// The place of the field behind each value's number.
    places: Vec<usize>,
    modifiers: Vec<(ModifierId, Modifier<K>)>,
    next_handle: u32,
}

impl<K: AttributeType> Workings<K> {
    fn new(schema: &'static Schema<K>, role: Role) -> Self {
        let count = schema.fields().len();
        Self {
            schema,
            told: vec![Told::Value(K::Value::default()); count],
            is_pinned: vec![role == Role::Remote; count],
            places: pools_first(schema).map(|(place, _)| place).collect(),
            modifiers: Vec::new(),
            next_handle: 0,
        }
    }

    fn read(&mut self, part: Part, number: usize, from: &mut Reader<'_>) -> Read<()> {
        match part {
            Part::Pins => {
                while !from.bytes.is_empty() {
                    *self.is_pinned.get_mut(from.take::<usize>()?).ok_or(BAD_PART)? = true;
                }
            }
            Part::Value => {
                let (place, value) =
                    (*self.places.get(number).ok_or(BAD_PART)?, take_bare(from.raw(from.bytes.len())?)?);
                self.told[place] = match self.schema.fields()[place].pool() {
                    _ if self.is_pinned[place] => Told::Value(Number::from_f64(value)),
                    Some(_) => Told::Pool(value, None),
                    None => Told::Base(Number::from_f64(value)),
                };
            }
            Part::Anchor => {
                let Some(Told::Pool(_, anchor)) = self.told.get_mut(number) else { return Err(BAD_PART) };
                *anchor = Some([from.take()?, from.take()?, from.take()?]);
            }
            Part::Modifiers => {
                let attribute = *K::ALL.get(number).ok_or(BAD_PART)?;
                while !from.bytes.is_empty() {
                    let (id, operator, Value(amount)) = (from.take()?, from.take()?, from.take()?);
                    let modifier = Modifier::new(attribute, operator, amount).in_layer(from.take()?);
                    let modifier =
                        from.take::<Option<_>>()?.map_or(modifier, |group| modifier.in_group(group));
                    let modifier =
                        from.take::<Option<_>>()?.map_or(modifier, |source| modifier.with_source(source));
                    self.modifiers.push((id, modifier));
                }
            }
            Part::NextHandle => self.next_handle = from.take()?,
            _ => return Err(BAD_PART),
        }
        Ok(())
    }
}

/// Reads a part, or one item of a part that is a list.
fn read_part<K: AttributeType, C: EffectContext>(
    actor: &mut Actor<K, C>,
    (part, serial): (Part, Serial),
    from: &mut Reader<'_>,
    book: &Book<K, C>,
    shelf: &Shelf<K>,
) -> Read<()> {
    match part {
        Part::Status => (actor.life, (actor.turn, actor.is_in_turn)) = from.take()?,
        Part::Tags => {
            let last = actor.tags.0.last().map(|count| count.tag);
            let (tag, total) = from.valid("tag", |&(tag, total)| Some(tag) > last && total > 0)?;
            actor.tags.0.push(TagCount { tag, total, by_game: 0 });
        }
        Part::Effect => {
            let def = from.take()?;
            actor.effects.push(LiveEffect::new(
                serial,
                def,
                book.profile(def).traits,
                read_cause(from, shelf)?,
            ));
        }
        Part::EffectState => {
            let is_owner = actor.role == Role::Predicted;
            let live = actor.effect_mut(serial).ok_or(BAD_PART)?;
            live.stacks = from.valid("count of stacks", |&stacks| stacks > 0)?;
            (live.is_active, live.expires) = from.take()?;
            live.duration = from.valid("duration", |&duration| duration <= 1 << 62)?;
            live.details.later = from.valid("timer", |later: &Vec<u64>| later.is_sorted())?;
            live.details.shield = from.take::<Option<_>>()?.unwrap_or_default();
            if is_owner {
                (live.keeper, live.details.ticker) = from.take()?;
            }
        }
        Part::Ability => {
            let mut granted = Granted::new(serial, from.take()?, from.take()?, from.take()?);
            (granted.bases, (granted.modifiers, granted.rests_until)) = from.take()?;
            actor.abilities.push(granted);
        }
        Part::Held => actor.ability_mut(serial).ok_or(BAD_PART)?.held = Some(read_cause(from, shelf)?),
        Part::Cast => {
            let cast = Cast { serial: from.take()?, stage: from.take()?, cause: read_cause(from, shelf)? };
            actor.ability_mut(serial).ok_or(BAD_PART)?.cast = Some(cast);
        }
        Part::Recharges => actor.recharges.push(from.take()?),
        Part::Slots => actor.slots.push(from.take()?),
        Part::Regrowths => {
            let rule = from
                .valid("regeneration", |&rule: &u32| (rule as usize) < book.content().regeneration.len())?;
            let (Variant(pool), Variant(rate)) = from.take()?;
            let (serial, next, period, paused_until) =
                (from.take()?, from.take()?, from.take()?, from.take()?);
            actor.regrowths.push(Regrowth { rule, pool, rate, serial, next, period, paused_until });
        }
        _ => return Err(BAD_PART),
    }
    Ok(())
}

//! Decodes a snapshot into a client's actor.

use alloc::{vec, vec::Vec};

use super::pools_first;
use crate::{
    AttributeType, Attributes, EffectContext,
    attributes::{Modifier, ModifierId, Told},
    net::{
        NetError,
        snapshot::{Section, Snapshot},
        visibility::NetSchema,
        wire::{ReadResult, Reader, WireNumber, read_cause, take_float},
    },
    schema::{Number, Schema},
    world::{
        ability::state::{Cast, GrantedAbility},
        actor::{
            state::{Actor, Regeneration, Role},
            tags::TagCount,
        },
        base::Serial,
        binding::Binding,
        effect::state::LiveEffect,
    },
};

const BAD_SECTION: NetError = NetError::Malformed("actor");

pub(in crate::net) fn decode<K: AttributeType, C: EffectContext>(
    snapshot: &Snapshot,
    rules: &Binding<K, C>,
    net_schema: &NetSchema<K>,
    role: Role,
) -> ReadResult<Actor<K, C>> {
    let mut sections = snapshot.iter().map(|(key, bytes)| (key, Reader::new(bytes, rules))).peekable();
    let (_, mut from) = sections.next_if(|(key, _)| *key == (Section::Identity, 0)).ok_or(BAD_SECTION)?;
    let (mut reader, team, name) =
        (AttributeReader::new(net_schema.schema(from.take()?)?, role), from.take()?, from.take()?);
    from.finish()?;
    while let Some(((section, number), mut from)) = sections.next_if(|(key, _)| key.0 < Section::Status) {
        reader.read(section, number.try_into().map_err(|_| BAD_SECTION)?, &mut from)?;
        from.finish()?;
    }
    let AttributeReader { schema, told, modifiers, next_handle, .. } = reader;
    let attributes =
        Attributes::from_told(schema, &told, modifiers, next_handle, &rules.ranks).ok_or(BAD_SECTION)?;

    let mut actor = Actor { role, name, ..Actor::new(attributes, team) };
    for ((section, number), mut from) in sections {
        while !from.bytes.is_empty() {
            read_section(&mut actor, (section, Serial(number)), &mut from, rules, net_schema)?;
            if !matches!(section, Section::Tags | Section::Cooldowns | Section::Slots | Section::Regeneration)
            {
                from.finish()?;
            }
        }
    }
    Ok(actor)
}

struct AttributeReader<K: AttributeType> {
    schema: &'static Schema<K>,
    /// By field.
    told: Vec<Told<K::Value>>,
    is_pinned: Vec<bool>,
    /// For each value's number, the position of its field.
    places: Vec<usize>,
    modifiers: Vec<(ModifierId, Modifier<K>)>,
    next_handle: u32,
}

impl<K: AttributeType> AttributeReader<K> {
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

    fn read(&mut self, section: Section, number: usize, from: &mut Reader<'_>) -> ReadResult<()> {
        match section {
            Section::Pinned => {
                while !from.bytes.is_empty() {
                    *self.is_pinned.get_mut(from.take::<usize>()?).ok_or(BAD_SECTION)? = true;
                }
            }
            Section::Value => {
                let (place, value) =
                    (*self.places.get(number).ok_or(BAD_SECTION)?, take_float(from.raw(from.bytes.len())?)?);
                self.told[place] = match self.schema.fields()[place].pool() {
                    _ if self.is_pinned[place] => Told::Value(Number::from_f64(value)),
                    Some(_) => Told::Pool(value, None),
                    None => Told::Base(Number::from_f64(value)),
                };
            }
            Section::PoolAnchor => {
                let Some(Told::Pool(_, anchor)) = self.told.get_mut(number) else { return Err(BAD_SECTION) };
                *anchor = Some([from.take()?, from.take()?, from.take()?]);
            }
            Section::Modifiers => {
                let attribute = *K::ALL.get(number).ok_or(BAD_SECTION)?;
                while !from.bytes.is_empty() {
                    let (id, operator, WireNumber(amount)) = (from.take()?, from.take()?, from.take()?);
                    let modifier = Modifier::new(attribute, operator, amount).in_layer(from.take()?);
                    let modifier =
                        from.take::<Option<_>>()?.map_or(modifier, |group| modifier.in_group(group));
                    let modifier =
                        from.take::<Option<_>>()?.map_or(modifier, |source| modifier.with_source(source));
                    self.modifiers.push((id, modifier));
                }
            }
            Section::NextHandle => self.next_handle = from.take()?,
            _ => return Err(BAD_SECTION),
        }
        Ok(())
    }
}

/// Reads a section, or one item of a section that is a list.
fn read_section<K: AttributeType, C: EffectContext>(
    actor: &mut Actor<K, C>,
    (section, serial): (Section, Serial),
    from: &mut Reader<'_>,
    rules: &Binding<K, C>,
    net_schema: &NetSchema<K>,
) -> ReadResult<()> {
    match section {
        Section::Status => (actor.life, (actor.turn, actor.is_in_turn)) = from.take()?,
        Section::Tags => {
            let last = actor.tags.all().last().map(|count| count.tag);
            let (tag, total) = from.valid("tag", |&(tag, total)| Some(tag) > last && total > 0)?;
            actor.tags.push(TagCount { tag, total, by_game: 0 });
        }
        Section::Effect => {
            let def = from.take()?;
            let live = LiveEffect::new(serial, def, rules.effect(def).flags, read_cause(from, net_schema)?);
            actor.effects.push(rules, live);
        }
        Section::EffectState => {
            let is_owner = actor.role == Role::Predicted;
            let stacks = from.valid("count of stacks", |&stacks| stacks > 0)?;
            let live = actor.effects.set_stacks(serial, stacks).ok_or(BAD_SECTION)?;
            (live.is_active, live.expires) = from.take()?;
            live.duration = from.valid("duration", |&duration| duration <= 1 << 62)?;
            live.extras.later = from.valid("timer", |later: &Vec<u64>| later.is_sorted())?;
            live.extras.vars = from.take()?;
            if is_owner {
                (live.owner, live.extras.ticker) = from.take()?;
            }
        }
        Section::Ability => {
            let mut granted = GrantedAbility::new(serial, from.take()?, from.take()?, from.take()?);
            (granted.bases, (granted.modifiers, granted.rests_until)) = from.take()?;
            actor.abilities.push(granted);
        }
        Section::Held => {
            actor.ability_mut(serial).ok_or(BAD_SECTION)?.held = Some(read_cause(from, net_schema)?);
        }
        Section::Cast => {
            let cast =
                Cast { serial: from.take()?, stage: from.take()?, cause: read_cause(from, net_schema)? };
            actor.ability_mut(serial).ok_or(BAD_SECTION)?.cast = Some(cast);
        }
        Section::Cooldowns => actor.cooldowns.push(from.take()?),
        Section::Vars => actor.vars = from.take()?,
        Section::Slots => actor.slots.push(from.take()?),
        Section::Regeneration => {
            let rule = from
                .valid("regeneration", |&rule: &u32| (rule as usize) < rules.content().regeneration.len())?;
            let def = &rules.regeneration[rule as usize];
            let (pool, rate) = (def.pool.attribute(), def.rate.attribute());
            let (serial, next, period, paused_until) =
                (from.take()?, from.take()?, from.take()?, from.take()?);
            actor.regeneration.push(Regeneration { rule, pool, rate, serial, next, period, paused_until });
        }
        _ => return Err(BAD_SECTION),
    }
    Ok(())
}

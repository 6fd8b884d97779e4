//! From an actor to its image.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::pools_first;
use crate::{
    AttributeType, EffectContext,
    net::{
        image::{Image, Key, Part},
        secrets::{Audience, is_computable, shows},
        wire::{Detail, Value, Variant, Writer, put_bare, write_cause},
    },
    schema::{Number, NumberKind},
    world::{
        book::{Book, attribute},
        state::{Active, Actor, ShieldState, Stage},
    },
};

struct Easel<'a, K: AttributeType, C: EffectContext> {
    out: Writer<'a>,
    parts: &'a mut Vec<(Key, usize)>,
    book: &'a Book<K, C>,
    actor: &'a Actor<K, C>,
    audience: Audience<'a, K>,
    is_owner: bool,
}

pub(in crate::net) fn draw<K: AttributeType, C: EffectContext>(
    image: &mut Image,
    book: &Book<K, C>,
    actor: &Actor<K, C>,
    audience: Audience<'_, K>,
) {
    image.clear();
    let (out, is_owner) = (Writer::new(&mut image.bytes, book), audience.owner.is_some());
    let mut easel = Easel { out, parts: &mut image.parts, book, actor, audience, is_owner };
    easel.out.put(&audience.shelf.place(actor.attributes.schema())).put(&actor.team).put(&actor.name);
    easel.end(Part::Identity, 0);
    if is_owner {
        easel.workings();
    } else {
        easel.values();
    }
    easel.out.put(&actor.life).put(&actor.turn).put(&actor.is_in_turn);
    easel.end(Part::Status, 0);
    for count in &actor.tags.0 {
        easel.out.put(&count.tag).put(&count.total);
    }
    easel.end(Part::Tags, 0);
    easel.effects();
    easel.abilities();
    if is_owner {
        easel.belongings();
    }
    debug_assert!(image.parts.is_sorted());
}

impl<K: AttributeType, C: EffectContext> Easel<'_, K, C> {
    /// Ends a part, unless nothing has been written to it.
    #[inline]
    fn end(&mut self, part: Part, number: u64) {
        if self.out.bytes.len() > self.parts.last().map_or(0, |last| last.1) {
            self.parts.push(((part, number), self.out.bytes.len()));
        }
    }

    #[inline]
    fn number(&mut self, value: K::Value) {
        if K::Value::KIND == NumberKind::F32 {
            self.out.put(&value.convert::<f32>());
        } else {
            put_bare(value.to_f64(), self.out.bytes);
        }
    }

    fn values(&mut self) {
        let attributes = &self.actor.attributes;
        for (number, (_, field)) in (0..).zip(pools_first(attributes.schema())) {
            if shows(field, false) {
                self.number(attributes.get(field.attribute()));
                self.end(Part::Value, number);
            }
        }
    }

    /// The attributes of which an owner is told only the value, if that.
    fn pinned(&self) -> SmallVec<[K; 8]> {
        let schema = self.actor.attributes.schema();
        let fields = schema.fields().iter().filter(|field| !is_computable(schema, field));
        let mut pinned: SmallVec<_> = fields.map(|field| field.attribute()).collect();
        for live in self.actor.effects.iter().filter(|live| live.is_active) {
            let secrets = self.audience.secrets_of(&live.cause);
            let held = self.book.effect(live.def).1.modifiers.iter().filter(|def| def.when.is_none());
            pinned.extend(
                held.filter(|def| secrets.taint::<C>(&def.amount)).map(|def| attribute::<K>(&def.attribute)),
            );
        }
        pinned
    }

    /// Bases, pools and modifiers, from which an owner works out the values.
    fn workings(&mut self) {
        let (attributes, pinned) = (&self.actor.attributes, self.pinned());
        let fields = || attributes.schema().fields().iter().enumerate();
        for (place, _) in fields().filter(|(_, field)| pinned.contains(&field.attribute())) {
            self.out.put(&place);
        }
        self.end(Part::Pins, 0);
        for (number, (_, field)) in (0..).zip(pools_first(attributes.schema())) {
            match field.attribute() {
                _ if !shows(field, true) => {}
                attribute if pinned.contains(&attribute) => self.number(attributes.get(attribute)),
                pool if field.pool().is_some() => put_bare(attributes.pool_amount(pool), self.out.bytes),
                attribute => self.number(attributes.base(attribute)),
            }
            self.end(Part::Value, number);
        }
        for (place, field) in
            fields().filter(|(_, field)| field.pool().is_some() && !pinned.contains(&field.attribute()))
        {
            attributes.pool_anchor(field).iter().flatten().for_each(|number| _ = self.out.put(number));
            self.end(Part::Anchor, place as u64);
        }
        let mut modifiers =
            attributes.modifiers().filter(|(_, modifier)| !pinned.contains(&modifier.attribute())).peekable();
        while let Some((id, modifier)) = modifiers.next() {
            self.out.put(&id).put(&modifier.operator()).put(&Value(modifier.amount()));
            self.out.put(&modifier.layer()).put(&modifier.group()).put(&modifier.source());
            if modifiers.peek().is_none_or(|(_, next)| next.attribute() != modifier.attribute()) {
                self.end(Part::Modifiers, modifier.attribute().index() as u64);
            }
        }
        self.out.put(&attributes.next_handle());
        self.end(Part::NextHandle, 0);
    }

    fn detail(&self) -> Detail {
        if self.is_owner { Detail::Full } else { Detail::Brief }
    }

    fn effects(&mut self) {
        let (actor, detail) = (self.actor, self.detail());
        for live in &actor.effects {
            self.out.put(&live.def);
            write_cause(&mut self.out, &live.cause, self.audience, detail);
            self.end(Part::Effect, live.serial.0);
        }
        for live in &actor.effects {
            self.out
                .put(&live.stacks)
                .put(&live.is_active)
                .put(&live.expires)
                .put(&live.duration)
                .put(&live.details.later);
            let shield = self.book.effect(live.def).1.shield.as_ref().map(|shield| {
                let is_secret = self.audience.secrets_of(&live.cause).taint::<C>(&shield.amount);
                if is_secret { ShieldState { left: f64::NAN, full: f64::NAN } } else { live.details.shield }
            });
            self.out.put(&shield);
            if self.is_owner {
                self.out.put(&live.keeper).put(&live.details.ticker);
            }
            self.end(Part::EffectState, live.serial.0);
        }
    }

    fn abilities(&mut self) {
        let (actor, detail) = (self.actor, self.detail());
        for granted in &actor.abilities {
            self.out
                .put(&granted.def)
                .put(&granted.level)
                .put(&granted.giver)
                .put(&granted.bases)
                .put(&granted.modifiers);
            self.out.put(&granted.rests_until.filter(|_| self.is_owner));
            self.end(Part::Ability, granted.serial.0);
        }
        for granted in &actor.abilities {
            if let Some(held) = granted.held.as_ref().filter(|_| self.is_owner) {
                write_cause(&mut self.out, held, self.audience, Detail::Brief);
                self.end(Part::Held, granted.serial.0);
            }
        }
        for granted in &actor.abilities {
            let Some(cast) = &granted.cast else { continue };
            self.out.put(&cast.serial);
            match cast.stage {
                Stage::Active(Active { ends, duration, .. }) if !self.is_owner => {
                    self.out.put(&Stage::Active(Active { ends, duration, ..Active::default() }))
                }
                ref stage => self.out.put(stage),
            };
            write_cause(&mut self.out, &cast.cause, self.audience, detail);
            self.end(Part::Cast, granted.serial.0);
        }
        actor.recharges.iter().for_each(|recharge| _ = self.out.put(recharge));
        self.end(Part::Recharges, 0);
    }

    fn belongings(&mut self) {
        let (actor, schema) = (self.actor, self.actor.attributes.schema());
        actor.slots.iter().for_each(|slot| _ = self.out.put(slot));
        self.end(Part::Slots, 0);
        for regrowth in &actor.regrowths {
            // Its timers would tell whether a hidden pool is full.
            let is_known = schema.field(regrowth.pool).is_some_and(|pool| is_computable(schema, pool))
                && schema.field(regrowth.rate).is_some_and(|rate| shows(rate, true));
            if is_known {
                self.out.put(&regrowth.rule).put(&Variant(regrowth.pool)).put(&Variant(regrowth.rate));
                self.out
                    .put(&regrowth.serial)
                    .put(&regrowth.next)
                    .put(&regrowth.period)
                    .put(&regrowth.paused_until);
            }
        }
        self.end(Part::Regrowths, 0);
    }
}

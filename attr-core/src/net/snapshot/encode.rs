//! Encodes an actor as a snapshot for one audience.
//!
//! An owner gets everything that it needs to predict. Others get values without their bases and
//! modifiers, and no timers that only a prediction would read.

use alloc::vec::Vec;
use core::ops::BitXor;

use smallvec::SmallVec;

use super::pools_first;
use crate::{
    AttributeType, EffectContext,
    net::{
        snapshot::{Section, SectionKey, Snapshot},
        visibility::{Audience, is_computable, is_sent},
        wire::{Detail, WireNumber, Writer, put_float, write_cause},
    },
    schema::{FieldInfo, Number, NumberKind},
    world::{
        Cause,
        ability::state::{ActiveCast, CastPhase},
        actor::state::Actor,
        base::{AttributeIndex, Vars},
        binding::Binding,
    },
};

struct SnapshotWriter<'a, K: AttributeType, C: EffectContext> {
    out: Writer<'a>,
    sections: &'a mut Vec<(SectionKey, usize)>,
    rules: &'a Binding<K, C>,
    actor: &'a Actor<K, C>,
    audience: Audience<'a, K>,
    is_owner: bool,
}

pub(in crate::net) fn encode<K: AttributeType, C: EffectContext>(
    snapshot: &mut Snapshot,
    rules: &Binding<K, C>,
    actor: &Actor<K, C>,
    audience: Audience<'_, K>,
) {
    snapshot.clear();
    let (out, is_owner) = (Writer::new(&mut snapshot.bytes, rules), audience.owner.is_some());
    let mut writer =
        SnapshotWriter { out, sections: &mut snapshot.sections, rules, actor, audience, is_owner };
    writer.out.put(&audience.net_schema.place(actor.attributes.schema())).put(&actor.team).put(&actor.name);
    writer.end(Section::Identity, 0);
    if is_owner {
        writer.own_attributes();
    } else {
        writer.values();
    }
    writer.out.put(&actor.life).put(&actor.turn).put(&actor.is_in_turn);
    writer.end(Section::Status, 0);
    for count in actor.tags.all() {
        writer.out.put(&count.tag).put(&count.total);
    }
    writer.end(Section::Tags, 0);
    writer.effects();
    writer.abilities();
    if is_owner {
        writer.slots_and_regeneration();
    }
    let visibility = audience.actor_visibility();
    let vars = visibility.vars::<C>(&actor.vars, &rules.vars.of_actors, visibility);
    if vars != Vars::EMPTY {
        writer.out.put(&vars);
        writer.end(Section::Vars, 0);
    }
    debug_assert!(snapshot.sections.is_sorted());
}

/// Reads from each of the lists that [`encode`] reads.
#[inline]
pub(in crate::net) fn probe<K: AttributeType, C>(actor: &Actor<K, C>) -> u64 {
    let causes = actor.effects.iter().map(|live| {
        let Cause { level, targets, given, captured, .. } = &*live.cause;
        u64::from(*level) + (targets.len() + given.len() + captured.stats.len()) as u64
    });
    let abilities = actor.abilities.iter().map(|it| it.serial.0 ^ u64::from(it.cast.is_some()));
    let tag = actor.tags.all().first().map_or(0, |count| count.total.into());
    causes.chain(abilities).fold(tag ^ actor.cooldowns.first().map_or(0, |it| it.duration), BitXor::bitxor)
}

impl<K: AttributeType, C: EffectContext> SnapshotWriter<'_, K, C> {
    /// Ends the current section, unless it is empty.
    #[inline]
    fn end(&mut self, section: Section, number: u64) {
        if self.out.bytes.len() > self.sections.last().map_or(0, |last| last.1) {
            self.sections.push(((section, number), self.out.bytes.len()));
        }
    }

    #[inline]
    fn number(&mut self, value: K::Value) {
        if K::Value::KIND == NumberKind::F32 {
            self.out.put(&value.convert::<f32>());
        } else {
            put_float(value.to_f64(), self.out.bytes);
        }
    }

    fn values(&mut self) {
        let attributes = &self.actor.attributes;
        for (number, (_, field)) in (0..).zip(pools_first(attributes.schema())) {
            if is_sent(field, false) {
                self.number(attributes.get(field.attribute()));
                self.end(Section::Value, number);
            }
        }
    }

    /// The attributes that the owner cannot compute. It gets at most their values.
    fn pinned(&self) -> SmallVec<[K; 8]> {
        let schema = self.actor.attributes.schema();
        let fields = schema.fields().iter().filter(|field| !is_computable(schema, field));
        let mut pinned: SmallVec<_> = fields.map(|field| field.attribute()).collect();
        for live in self.actor.effects.iter().filter(|live| live.is_active) {
            let visibility = self.audience.visibility_of(&live.cause);
            let held = self.rules.effect(live.def).modifiers.iter().filter(|def| def.when.is_none());
            pinned.extend(
                held.filter(|def| visibility.hides::<C>(&def.amount)).map(|def| def.of.variant::<K>()),
            );
        }
        pinned
    }

    /// Writes the bases, pools and modifiers from which an owner computes the values.
    fn own_attributes(&mut self) {
        let (attributes, pinned) = (&self.actor.attributes, self.pinned());
        let fields = || attributes.schema().fields().iter().enumerate();
        for (place, _) in fields().filter(|(_, field)| pinned.contains(&field.attribute())) {
            self.out.put(&place);
        }
        self.end(Section::Pinned, 0);
        for (number, (_, field)) in (0..).zip(pools_first(attributes.schema())) {
            match field.attribute() {
                _ if !is_sent(field, true) => {}
                attribute if pinned.contains(&attribute) => self.number(attributes.get(attribute)),
                pool if field.pool().is_some() => put_float(attributes.pool_amount(pool), self.out.bytes),
                attribute => self.number(attributes.base(attribute)),
            }
            self.end(Section::Value, number);
        }
        for (place, field) in
            fields().filter(|(_, field)| field.pool().is_some() && !pinned.contains(&field.attribute()))
        {
            attributes.pool_anchor(field).iter().flatten().for_each(|number| _ = self.out.put(number));
            self.end(Section::PoolAnchor, place as u64);
        }
        let mut modifiers =
            attributes.modifiers().filter(|(_, modifier)| !pinned.contains(&modifier.attribute())).peekable();
        while let Some((id, modifier)) = modifiers.next() {
            self.out.put(&id).put(&modifier.operator()).put(&WireNumber(modifier.amount()));
            self.out.put(&modifier.layer()).put(&modifier.group()).put(&modifier.source());
            if modifiers.peek().is_none_or(|(_, next)| next.attribute() != modifier.attribute()) {
                self.end(Section::Modifiers, modifier.attribute().index() as u64);
            }
        }
        self.out.put(&attributes.next_handle());
        self.end(Section::NextHandle, 0);
    }

    fn detail(&self) -> Detail {
        if self.is_owner { Detail::Full } else { Detail::Brief }
    }

    fn effects(&mut self) {
        let (actor, detail) = (self.actor, self.detail());
        for live in actor.effects.iter() {
            self.out.put(&live.def);
            write_cause(&mut self.out, &live.cause, self.audience, detail);
            self.end(Section::Effect, live.serial.0);
        }
        for live in actor.effects.iter() {
            self.out
                .put(&live.stacks)
                .put(&live.is_active)
                .put(&live.expires)
                .put(&live.duration)
                .put(&live.extras.later);
            let vars = self.audience.visibility_of(&live.cause).vars::<C>(
                &live.extras.vars,
                &self.rules.effect(live.def).vars,
                self.audience.actor_visibility(),
            );
            self.out.put(&vars);
            if self.is_owner {
                self.out.put(&live.owner).put(&live.extras.ticker);
            }
            self.end(Section::EffectState, live.serial.0);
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
            self.end(Section::Ability, granted.serial.0);
        }
        for granted in &actor.abilities {
            if let Some(held) = granted.held.as_ref().filter(|_| self.is_owner) {
                write_cause(&mut self.out, held, self.audience, Detail::Brief);
                self.end(Section::Held, granted.serial.0);
            }
        }
        for granted in &actor.abilities {
            let Some(cast) = &granted.cast else { continue };
            self.out.put(&cast.serial);
            match cast.stage {
                CastPhase::Active(ActiveCast { ends, duration, .. }) if !self.is_owner => {
                    self.out.put(&CastPhase::Active(ActiveCast { ends, duration, ..ActiveCast::default() }))
                }
                ref stage => self.out.put(stage),
            };
            write_cause(&mut self.out, &cast.cause, self.audience, detail);
            self.end(Section::Cast, granted.serial.0);
        }
        actor.cooldowns.iter().for_each(|recharge| _ = self.out.put(recharge));
        self.end(Section::Cooldowns, 0);
    }

    fn slots_and_regeneration(&mut self) {
        let (actor, schema) = (self.actor, self.actor.attributes.schema());
        actor.slots.iter().for_each(|slot| _ = self.out.put(slot));
        self.end(Section::Slots, 0);
        for regen in &actor.regeneration {
            // Regeneration timers would reveal whether a hidden pool is full.
            let (def, hidden) =
                (&self.rules.regeneration[regen.rule as usize], self.audience.actor_visibility());
            let is_known =
                |value: AttributeIndex, test: &dyn Fn(&FieldInfo<K>) -> bool| match value.attribute() {
                    Some(attribute) => schema.field(attribute).is_some_and(test),
                    None => !hidden.hides_value(value.get()),
                };
            if is_known(def.pool, &|pool| is_computable(schema, pool))
                && is_known(def.rate, &|rate| is_sent(rate, true))
            {
                self.out.put(&regen.rule);
                self.out.put(&regen.serial).put(&regen.next).put(&regen.period).put(&regen.paused_until);
            }
        }
        self.end(Section::Regeneration, 0);
    }
}

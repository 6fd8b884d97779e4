//! Causes, and the values that they captured.

use alloc::{sync::Arc, vec};

use super::{Checked, Reader, all, finite, size};
use crate::{
    AttributeType, EffectContext,
    attributes::{Wide, fill_in},
    save::format::{self as saved, Who},
    schema::{Array, Number, Schema, Values},
    world::{
        AbilityId, Cause, LaunchId, Point, Team,
        base::{Captured, Notes, Serial, SharedCause, SourceSnapshot, StatIndex, Stats},
    },
};

fn point(point: Option<[f64; 3]>) -> Checked<Option<Point>> {
    point.iter().flatten().try_for_each(|&coordinate| finite(coordinate).map(drop))?;
    Ok(point.map(|point| point.map(f32::from_f64).into()))
}

impl<K: AttributeType, C: EffectContext> Reader<'_, K, C> {
    pub(super) fn new_cause(&mut self, saved: &saved::Cause) -> Checked<SharedCause<K, C>> {
        let (context, lost) = saved.context.restore(&|kind, number| {
            self.moved.as_ref().map_or(number, |moved| moved.translate(kind, number))
        });
        self.unplaced.context_fields.extend(lost);
        let cause = Cause {
            instigator: saved.instigator.map(|who| self.id(who)),
            causer: saved.causer.map(|who| self.id(who)),
            item: saved.item,
            ability: saved.ability.map(|ability| self.ability_id(ability)),
            // A launch stays in its world, and its number may be another's in the new one.
            launch: saved.launch.filter(|_| self.moved.is_none()).map(|serial| LaunchId(Serial(serial.0))),
            level: saved.level,
            origin: point(saved.origin)?,
            point: point(saved.point)?,
            context,
            targets: saved.targets.iter().map(|&who| self.id(who)).collect(),
            given: all(&saved.given, |(name, number)| Ok((name.as_str().into(), finite(*number)?)))?,
            boosting: saved.boosting.map(|ability| self.ability_id(ability)),
            captured: self.captured(saved)?,
        };
        Ok(if cause == *self.rules.blank { Arc::clone(&self.rules.blank) } else { Arc::new(cause) })
    }

    pub(super) fn note(&mut self, saved: &saved::Note) -> Checked<()> {
        let actor = if let saved::Value::Actor(who) = saved.value { Some(self.id(who)) } else { None };
        let cause = self.causes.get_mut(saved.cause as usize).ok_or("belongs to no cause in the save")?;
        let (notes, name) = (&mut Arc::make_mut(cause).captured.notes, saved.name.as_str().into());
        match (saved.value, actor) {
            (saved::Value::Number(number), _) => notes.numbers.push((name, finite(number)?)),
            (_, actor) => notes.mark(name, actor.ok_or("is neither a number nor an actor")?),
        }
        Ok(())
    }

    /// An ability that stays behind gets the serial that none has.
    fn ability_id(&self, (who, Wide(serial)): (Who, Wide)) -> AbilityId {
        let is_here = self.moved.as_ref().is_none_or(|moved| moved.actor == who);
        AbilityId { actor: self.id(who), serial: Serial(if is_here { serial } else { 0 }) }
    }

    fn captured(&mut self, saved: &saved::Cause) -> Checked<Captured<K>> {
        let mut stats = Stats::new();
        for (name, number) in &saved.stats {
            let number = finite(*number)?;
            // No formula can read a stat that is gone, so nothing is lost with it.
            if self.rules.stats.find(name).is_some()
                || self.rules.linked.aliases.stats.contains_key(name.as_str())
            {
                stats.push((StatIndex(self.stats.index(name)), number));
            }
        }
        saved.hit.iter().try_for_each(|&number| finite(number).map(drop))?;
        let source = saved.source.as_ref().map(|source| self.source_snapshot(source)).transpose()?;
        let target = saved.target.as_ref().map(|target| self.values(target)).transpose()?;
        Ok(Captured {
            request: Default::default(),
            notes: Notes::default(),
            source: source.flatten(),
            target: target.map(|(values, _)| values),
            stats,
            hit: saved.hit,
            held: size(saved.held)?,
            combo: saved.combo,
            chain: saved.chain,
            is_reaction: saved.reaction,
        })
    }

    fn source_snapshot(&mut self, saved: &saved::CapturedSource) -> Checked<Option<SourceSnapshot<K>>> {
        let (values, schema) = self.values(&saved.captured)?;
        // A struct tells which of the values count in a hit, so the one most like it stands in.
        let misfits = |schema: &&'static Schema<K>| {
            let was_saved = |attribute: K| saved.captured.values.contains_key(attribute.name());
            schema.fields().iter().filter(|field| !was_saved(field.attribute())).count().cast_signed() * 2
                - schema.fields().len().cast_signed()
        };
        let schema = schema.or_else(|| self.rules.schemas.iter().copied().min_by_key(misfits));
        Ok(schema.map(|schema| SourceSnapshot {
            actor: self.id(saved.actor),
            team: Team(saved.team),
            schema,
            values,
        }))
    }

    /// Names are matched as an actor's own are, and an attribute that is new takes its default.
    fn values(&mut self, saved: &saved::Captured) -> Checked<(Values<K>, Option<&'static Schema<K>>)> {
        let schema = self.schema(&saved.holder);
        if schema.is_none() {
            self.unplaced.structs.insert(saved.holder.clone());
        }
        let (mut values, mut is_known) = (Values::<K>::zeroed(), vec![false; K::COUNT]);
        for (name, &number) in &saved.values {
            let value = Number::from_f64(finite(number)?);
            let field = schema.and_then(|schema| schema.field_named(name).ok());
            let attribute = field.map(|field| field.attribute()).or_else(|| K::from_name(name).ok());
            // If two attributes have been merged, the one that kept its name wins.
            let wins =
                |attribute: &K| attribute.name() == name || !saved.values.contains_key(attribute.name());
            match attribute.filter(wins).map(K::index) {
                Some(index) if !is_known[index] => (values.as_mut()[index], is_known[index]) = (value, true),
                _ => _ = self.unplaced.attributes.insert(name.clone()),
            }
        }
        if let Some(schema) = schema {
            fill_in(schema, &mut values, &is_known);
        }
        Ok((values, schema))
    }
}

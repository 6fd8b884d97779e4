//! A client's copy of a character, built from what it was told.

use alloc::vec::Vec;

use super::{
    handle::ModifierId,
    modifier::Modifier,
    pool_state::{Level, Pending},
    ranks::Ranks,
    set::Bits,
    stack::{Entry, Stack},
    state::Attributes,
};
use crate::schema::{Array, AttributeType, FieldInfo, Number, Schema, Values};

/// What a client is told of one field.
#[derive(Clone, Copy)]
pub(crate) enum Told<V> {
    /// The value alone, which the client leaves as it is.
    Value(V),
    Base(V),
    /// The amount, and the anchor's amount, minimum and maximum.
    Pool(f64, Option<[f64; 3]>),
}

impl<K: AttributeType> Attributes<K> {
    /// Where a pool stood before its limits began to move.
    pub(crate) fn pool_anchor(&self, field: &FieldInfo<K>) -> Option<[f64; 3]> {
        self.pool(field).anchor.map(|Level { amount, min, max }| [amount, min, max])
    }

    pub(crate) fn next_handle(&self) -> u32 {
        self.next_id
    }

    /// `told` is by field, and every number is finite. `None` if the parts do not fit the struct.
    pub(crate) fn from_told(
        schema: &'static Schema<K>,
        told: &[Told<K::Value>],
        modifiers: Vec<(ModifierId, Modifier<K>)>,
        next_id: u32,
        ranks: &Ranks,
    ) -> Option<Self> {
        let mut attributes = Self::unsettled(schema, Values::<K>::zeroed());
        attributes.start_with_ranks(ranks);
        let fields = || schema.fields().iter().zip(told.iter().copied());
        for (field, told) in fields() {
            match told {
                Told::Value(_) => attributes.bases.as_mut()[field.index()] = Number::from_f64(f64::NAN),
                Told::Base(base) => attributes.bases.as_mut()[field.index()] = base,
                Told::Pool(amount, _) => attributes.pool_mut(field).pending = Some(Pending::Start(amount)),
            }
        }
        let fits = |modifier: &Modifier<K>| {
            schema.field(modifier.attribute).is_some_and(|field| field.pool().is_none())
                && !attributes.is_pinned(modifier.attribute)
        };
        let entries =
            modifiers.into_iter().map(|(id, modifier)| fits(&modifier).then(|| Entry::new(id, modifier)));
        let entries = entries.collect::<Option<_>>()?;
        (attributes.stack, attributes.next_id) = (Stack::from_entries(entries), next_id);

        for field in (0..told.len()).map(|rank| schema.by_rank(rank)) {
            match told[schema.place(field)] {
                Told::Value(value) => attributes.pin(field, value),
                _ => _ = attributes.recompute(field),
            }
        }
        for (field, told) in fields() {
            if let Told::Pool(_, Some([amount, min, max])) = told {
                attributes.pool_mut(field).anchor =
                    Some(Some(Level { amount, min, max }).filter(Level::is_sound)?);
            }
        }
        attributes.changed = Bits::empty();
        Some(attributes)
    }

    fn pin(&mut self, field: &FieldInfo<K>, value: K::Value) {
        self.current.as_mut()[field.index()] = value;
        if field.pool().is_some() {
            let (amount, (min, max)) = (value.to_f64(), field.limits(self.current.as_ref()));
            let pool = self.pool_mut(field);
            (pool.level, pool.pending) = (Level { amount, min: min.min(amount), max: max.max(amount) }, None);
        }
    }
}

//! Writing bases and modifiers, one at a time or several at once.

use core::fmt;

use super::{
    handle::{ModifierId, Source},
    modifier::Modifier,
    pool_state::Pending,
    settle::Stale,
    stack::Entry,
    state::Attributes,
};
use crate::schema::{AttributeData, AttributeError, AttributeType, FieldInfo, Float, Number, data};

impl<K: AttributeType> Attributes<K> {
    /// Sets a base, clamped to its constant bounds. Modifiers go on applying. For a pool, this is
    /// [`set_pool`](Self::set_pool).
    ///
    /// # Errors
    /// If the struct lacks the attribute, or `value` is NaN or infinite.
    #[inline]
    pub fn set_base(&mut self, attribute: K, value: K::Value) -> Result<(), AttributeError> {
        let field = self.accept(attribute, value)?;
        self.store_base(field, value);
        self.settle_from(field);
        Ok(())
    }

    /// Takes new bases from a struct, as on a level-up. Modifiers stay, and so do attributes that
    /// the struct lacks. Pools ignore the struct's amounts and follow their policies.
    ///
    /// # Errors
    /// If the struct has an attribute that this character lacks.
    pub fn set_bases<T: AttributeData<Attribute = K>>(&mut self, data: &T) -> Result<(), AttributeError> {
        self.batch(|batch| batch.set_bases(data))
    }

    /// Adds a modifier, and returns the handle that removes it.
    ///
    /// # Errors
    /// If the struct lacks the attribute, the attribute is a pool, the amount is NaN or infinite,
    /// or the handles have run out.
    #[inline(always)]
    pub fn add_modifier(&mut self, modifier: Modifier<K>) -> Result<ModifierId, AttributeError> {
        let (id, field) = self.insert(modifier)?;
        self.settle_from(field);
        Ok(id)
    }

    /// Adds all of the modifiers or none of them, and settles once.
    ///
    /// # Errors
    /// The first that [`add_modifier`](Self::add_modifier) would give.
    pub fn add_modifiers(
        &mut self,
        modifiers: impl IntoIterator<Item = Modifier<K>>,
    ) -> Result<(), AttributeError> {
        self.batch(|batch| batch.add_modifiers(modifiers))
    }

    /// Removes a modifier and returns it, or returns `None` if it has already gone.
    #[inline(always)]
    pub fn remove_modifier(&mut self, id: ModifierId) -> Option<Modifier<K>> {
        let modifier: Modifier<K> = self.stack.remove(id)?;
        self.settle_from(self.schema.field(modifier.attribute)?);
        Some(modifier)
    }

    /// Removes every modifier from `source`, and counts them.
    #[inline]
    pub fn remove_source(&mut self, source: Source) -> usize {
        self.batch(|batch| batch.remove_source(source))
    }

    /// Makes several writes and settles once, so pools see only where their limits end up.
    ///
    /// It is not a transaction: the writes before one that fails stay.
    #[inline]
    pub fn batch<R>(&mut self, write: impl FnOnce(&mut Batch<'_, K>) -> R) -> R {
        write(&mut Batch { attributes: self, stale: Stale::none() })
    }

    /// The field that `number` may be written to.
    #[inline(always)]
    pub(super) fn accept(
        &self,
        attribute: K,
        number: K::Value,
    ) -> Result<&'static FieldInfo<K>, AttributeError> {
        let field = self.schema.require(attribute)?;
        if number.is_finite() {
            Ok(field)
        } else {
            Err(AttributeError::NotFinite { attribute: attribute.name() })
        }
    }

    #[inline]
    fn store_base(&mut self, field: &FieldInfo<K>, value: K::Value) {
        if field.pool().is_some() {
            self.pool_mut(field).pending = Some(Pending::Set(self.as_pool_amount(field, value)));
        } else {
            self.bases.as_mut()[field.index()] = field.clamp_base(value);
        }
    }

    /// Widens `value`, so that writing back what was read from a pool keeps its hidden digits.
    pub(super) fn as_pool_amount(&self, field: &FieldInfo<K>, value: K::Value) -> f64 {
        if value == self.base(field.attribute()) { self.pool(field).level.amount } else { value.to_f64() }
    }

    /// The field that `modifier` would go on, or why it would be refused.
    #[inline(always)]
    pub(crate) fn check_modifier(
        &self,
        modifier: Modifier<K>,
    ) -> Result<&'static FieldInfo<K>, AttributeError> {
        let field = self.accept(modifier.attribute, modifier.amount)?;
        if field.pool().is_some() {
            Err(AttributeError::ModifierOnPool { attribute: modifier.attribute.name() })
        } else if self.next_id == u32::MAX {
            Err(AttributeError::OutOfHandles)
        } else {
            Ok(field)
        }
    }

    #[inline(always)]
    fn insert(
        &mut self,
        modifier: Modifier<K>,
    ) -> Result<(ModifierId, &'static FieldInfo<K>), AttributeError> {
        let (field, id) = (self.check_modifier(modifier)?, ModifierId::new(self.next_id));
        self.next_id += 1;
        self.stack.insert(Entry::new(id, modifier));
        Ok((id, field))
    }
}

/// Writes to an [`Attributes`] that settle together, lent by [`Attributes::batch`].
///
/// It cannot read current values, as they are out of date until it ends.
pub struct Batch<'a, K: AttributeType> {
    attributes: &'a mut Attributes<K>,
    stale: Stale<K>,
}

impl<K: AttributeType> Batch<'_, K> {
    /// As [`Attributes::base`], with this batch's writes. A pool's amount changes only when the
    /// batch ends.
    #[must_use]
    pub fn base(&self, attribute: K) -> K::Value {
        self.attributes.base(attribute)
    }

    /// As [`Attributes::set_base`]. A pool is set at the end, within the limits that it has then.
    ///
    /// # Errors
    /// If the struct lacks the attribute, or `value` is NaN or infinite.
    #[inline]
    pub fn set_base(&mut self, attribute: K, value: K::Value) -> Result<(), AttributeError> {
        let field = self.attributes.accept(attribute, value)?;
        self.attributes.store_base(field, value);
        self.stale.mark(field);
        Ok(())
    }

    /// As [`Attributes::set_bases`].
    ///
    /// # Errors
    /// If the struct has an attribute that this character lacks. No base is set then.
    pub fn set_bases<T: AttributeData<Attribute = K>>(&mut self, data: &T) -> Result<(), AttributeError> {
        let schema = self.attributes.schema;
        T::FIELDS.iter().try_for_each(|field| schema.require(field.attribute()).map(drop))?;
        let bases = data::bases(data);
        for field in T::FIELDS.iter().filter_map(|field| schema.field(field.attribute())) {
            if field.pool().is_none() {
                self.attributes.store_base(field, bases.as_ref()[field.index()]);
                self.stale.mark(field);
            }
        }
        Ok(())
    }

    /// Fills a pool at the end of the batch, to the maximum that it has then.
    ///
    /// # Errors
    /// If the attribute is not one of the struct's pools.
    pub fn refill(&mut self, pool: K) -> Result<(), AttributeError> {
        let (field, _) = self.attributes.accept_pool(pool, K::Value::default())?;
        self.attributes.pool_mut(field).pending = Some(Pending::Refill);
        self.stale.mark(field);
        Ok(())
    }

    /// As [`Attributes::add_modifier`].
    ///
    /// # Errors
    /// If the struct lacks the attribute, the attribute is a pool, the amount is NaN or infinite,
    /// or the handles have run out.
    #[inline]
    pub fn add_modifier(&mut self, modifier: Modifier<K>) -> Result<ModifierId, AttributeError> {
        let (id, field) = self.attributes.insert(modifier)?;
        self.stale.mark(field);
        Ok(id)
    }

    /// Adds all of the modifiers or none of them.
    ///
    /// # Errors
    /// The first that [`add_modifier`](Self::add_modifier) would give.
    pub fn add_modifiers(
        &mut self,
        modifiers: impl IntoIterator<Item = Modifier<K>>,
    ) -> Result<(), AttributeError> {
        let first = self.attributes.next_id;
        let outcome = modifiers.into_iter().try_for_each(|modifier| self.add_modifier(modifier).map(drop));
        if outcome.is_err() {
            self.remove_all(|entry| entry.id() >= ModifierId::new(first));
            self.attributes.next_id = first;
        }
        outcome
    }

    /// As [`Attributes::remove_modifier`].
    #[inline]
    pub fn remove_modifier(&mut self, id: ModifierId) -> Option<Modifier<K>> {
        let modifier: Modifier<K> = self.attributes.stack.remove(id)?;
        self.stale.mark(self.attributes.schema.field(modifier.attribute)?);
        Some(modifier)
    }

    /// As [`Attributes::remove_source`].
    #[inline]
    pub fn remove_source(&mut self, source: Source) -> usize {
        self.remove_all(|entry| entry.is_from(source))
    }

    /// Removes, in one pass, each modifier that `picks` picks by its handle and source.
    #[cfg(feature = "world")]
    pub(crate) fn remove_where(&mut self, picks: &dyn Fn(ModifierId, Option<Source>) -> bool) {
        self.remove_all(|entry| picks(entry.id(), entry.source()));
    }

    #[inline]
    fn remove_all(&mut self, doomed: impl Fn(&Entry) -> bool) -> usize {
        let schema = self.attributes.schema;
        self.attributes.stack.remove_all(doomed, |entry| {
            if let Some(field) = schema.field(entry.attribute()) {
                self.stale.mark(field);
            }
        })
    }
}

impl<K: AttributeType> Drop for Batch<'_, K> {
    #[inline]
    fn drop(&mut self) {
        self.attributes.settle(&mut self.stale);
    }
}

impl<K: AttributeType> fmt::Debug for Batch<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("of", &self.attributes.schema.name()).finish_non_exhaustive()
    }
}

//! Attributes as a component, for games that want no world.

use std::ops::{Deref, DerefMut};

use attr_core::{AttributeData, AttributeType, Attributes, attributes::AttributeSet};
use bevy_ecs::prelude::*;
use smallvec::SmallVec;

/// One character's [`Attributes`], which it dereferences to. It needs no plugin.
///
/// As with any component, `Changed<Stats<K>>` matches after every mutable use. [`StatsMut`] has
/// the ways round that.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Stats<K: AttributeType>(pub Attributes<K>);

impl<K: AttributeType> Stats<K> {
    /// A character with the struct's bases and no modifiers.
    #[must_use]
    pub fn new<T: AttributeData<Attribute = K>>(data: &T) -> Self {
        Self(Attributes::new(data))
    }
}

impl<K: AttributeType> From<Attributes<K>> for Stats<K> {
    fn from(attributes: Attributes<K>) -> Self {
        Self(attributes)
    }
}

impl<K: AttributeType> Deref for Stats<K> {
    type Target = Attributes<K>;

    #[inline]
    fn deref(&self) -> &Attributes<K> {
        &self.0
    }
}

impl<K: AttributeType> DerefMut for Stats<K> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Attributes<K> {
        &mut self.0
    }
}

/// Uses of a query's `&mut Stats<K>` that set off change detection only when a value moves.
pub trait StatsMut<K: AttributeType>: sealed::Sealed {
    /// Runs `write`, and marks the component as changed only if a current value then differs.
    ///
    /// Healing at full health and a refused write go unmarked. So does a new base or modifier
    /// that leaves every value where it was.
    fn edit<R>(&mut self, write: impl FnOnce(&mut Attributes<K>) -> R) -> R;

    /// As [`Attributes::take_changed`], but without marking the component, so that a system which
    /// filters on `Changed` does not wake itself.
    fn take_changed(&mut self) -> AttributeSet<K>;
}

impl<K: AttributeType> StatsMut<K> for Mut<'_, Stats<K>> {
    fn edit<R>(&mut self, write: impl FnOnce(&mut Attributes<K>) -> R) -> R {
        let before: SmallVec<[K::Value; 64]> = values(self).collect();
        let outcome = write(self.bypass_change_detection());
        if !values(self).eq(before) {
            self.set_changed();
        }
        outcome
    }

    fn take_changed(&mut self) -> AttributeSet<K> {
        self.bypass_change_detection().0.take_changed()
    }
}

fn values<K: AttributeType>(attributes: &Attributes<K>) -> impl Iterator<Item = K::Value> {
    K::ALL.iter().map(|&attribute| attributes.get(attribute))
}

mod sealed {
    pub trait Sealed {}

    impl<K: super::AttributeType> Sealed for super::Mut<'_, super::Stats<K>> {}
}

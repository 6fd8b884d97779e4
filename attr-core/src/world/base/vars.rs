//! The one store for live numbers and references.
//!
//! Saves, the wire and reloads handle [`Vars`] without knowing what any variable is for. A mechanism
//! that needs state declares a `VarDef`, and reads and writes it here.

use smallvec::SmallVec;

use super::{
    ids::{ActorId, VarIndex},
    time::Deadline,
};

/// What one variable holds. On a client, a hidden one is a NaN number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VarValue {
    Number(f64),
    Actor(ActorId),
    /// It has no timer: whoever reads it compares it with the clock.
    Deadline(Deadline),
}

/// The variables of one actor or effect that have been written, in the order of their indices.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Vars(SmallVec<[(VarIndex, VarValue); 2]>);

impl Vars {
    pub(crate) const EMPTY: Self = Self(SmallVec::new_const());

    #[inline]
    pub(crate) fn get(&self, var: VarIndex) -> Option<VarValue> {
        self.0.iter().find(|(known, _)| *known == var).map(|&(_, value)| value)
    }

    /// 0 if it was never written.
    #[inline]
    pub(crate) fn number(&self, var: VarIndex) -> f64 {
        if let Some(VarValue::Number(number)) = self.get(var) { number } else { 0.0 }
    }

    #[inline]
    pub(crate) fn set(&mut self, var: VarIndex, value: VarValue) {
        match self.0.iter_mut().find(|(known, _)| *known == var) {
            Some((_, old)) => *old = value,
            None => self.0.insert(self.0.partition_point(|(known, _)| *known < var), (var, value)),
        }
    }

    pub(crate) fn remove(&mut self, var: VarIndex) {
        self.0.retain(|(known, _)| *known != var);
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (VarIndex, VarValue)> + Clone {
        self.0.iter().copied()
    }
}

impl FromIterator<(VarIndex, VarValue)> for Vars {
    fn from_iter<I: IntoIterator<Item = (VarIndex, VarValue)>>(entries: I) -> Self {
        let mut vars = Self::EMPTY;
        entries.into_iter().for_each(|(var, value)| vars.set(var, value));
        vars
    }
}

//! Drawing an actor's image for an audience, and reading an actor back from one.
//!
//! An owner is sent all that it needs to predict. Others are sent values, without the bases and
//! modifiers behind them, and no timer that only a prediction would read.

mod draw;
mod read;

pub(super) use draw::draw;
pub(super) use read::read;

use crate::{
    AttributeType,
    schema::{FieldInfo, Schema},
};

/// The fields with their places, in the order in which their values are numbered.
#[inline]
fn pools_first<K: AttributeType>(schema: &Schema<K>) -> impl Iterator<Item = (usize, &'static FieldInfo<K>)> {
    let fields = schema.fields().iter().enumerate();
    let pools = fields.clone().filter(|(_, field)| field.pool().is_some());
    pools.chain(fields.filter(|(_, field)| field.pool().is_none()))
}

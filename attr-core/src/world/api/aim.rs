//! What a cast is aimed at.

use crate::{
    AttributeType, EffectContext,
    world::base::{ActorId, Cause, Point},
};

/// What a cast is aimed at. Calls take `impl Into<Aim>`:
///
/// | Pass | For |
/// |---|---|
/// | `()` | Nothing |
/// | An [`ActorId`] | That target |
/// | A [`Point`], `[x, y]` or `[x, y, z]` | That point |
/// | A [`Cause`] | Its targets, origin, point, item, `given` values and context |
///
/// The instigator and the level are always the ability's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim<K: AttributeType, C = ()>(pub(crate) Cause<K, C>);

macro_rules! aims {
    ($($name:ident: $type:ty => $cause:expr;)*) => {$(
        impl<K: AttributeType, C: EffectContext> From<$type> for Aim<K, C> {
            #[inline]
            fn from($name: $type) -> Self {
                Self($cause)
            }
        }
    )*};
}

aims! {
    nothing: () => nothing.into();
    target: ActorId => Cause::at(target);
    point: Point => Cause::new().point(point);
    point: [f32; 2] => Cause::new().point(point);
    point: [f32; 3] => Cause::new().point(point);
    cause: Cause<K, C> => cause;
    cause: &Cause<K, C> => cause.clone();
}

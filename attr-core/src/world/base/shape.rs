//! What the world and the game tell each other about a launch.

use serde::{Deserialize, Serialize};

use super::cause::{Cause, Point};
use crate::{AttributeType, content::Anchor};

/// What the game must trace or move. Distances are in the game's own unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// Trace it now from the origin toward the point, report its hits nearest first, and end it.
    #[non_exhaustive]
    Ray {
        /// Its length.
        range: f32,
        /// Half its width.
        radius: f32,
    },
    /// Move it from the origin toward the point, and end it at its range or at a wall.
    #[non_exhaustive]
    Projectile {
        /// Its place in its volley, from 0.
        index: u32,
        /// How far its heading is turned from the aim, in radians.
        angle: f32,
        /// The distance that it covers in a second.
        speed: f32,
        /// How far it goes.
        range: f32,
        /// Its size.
        radius: f32,
    },
    /// Report those who are in it.
    #[non_exhaustive]
    Area {
        /// Its size.
        radius: f32,
        /// Where it is.
        at: Anchor,
        /// If so, the world ends it in time. If not, end it after one round of reports.
        lasts: bool,
    },
    /// Move the caster toward the point until the world ends it.
    #[non_exhaustive]
    Dash {
        /// The distance that it covers in a second.
        speed: f32,
        /// How far to each side it hits.
        radius: f32,
    },
}

/// Where and how a launch met an actor, or stopped. Pass `()`, a point, or build one.
#[derive(Clone, Debug)]
pub struct Impact<C = ()> {
    pub(crate) point: Option<Point>,
    pub(crate) context: Option<C>,
}

impl<C> Impact<C> {
    /// An impact with the launch's own point and context.
    #[must_use]
    pub const fn new() -> Self {
        Self { point: None, context: None }
    }

    /// Says where it hit.
    #[must_use]
    pub fn point(self, point: impl Into<Point>) -> Self {
        Self { point: Some(point.into()), ..self }
    }

    /// Gives this hit a context of its own, in place of the launch's. To change one field, start from
    /// a clone of [`LaunchRef::cause`](crate::world::LaunchRef::cause)'s.
    #[must_use]
    pub fn context(self, context: C) -> Self {
        Self { context: Some(context), ..self }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.point.is_none_or(Point::is_finite)
    }

    /// Makes a launch's cause that of this impact. An area's hit comes from its centre.
    pub(crate) fn write_to<K: AttributeType>(self, shape: Shape, cause: &mut Cause<K, C>) {
        if let Shape::Area { at: Anchor::Point, .. } = shape {
            cause.origin = cause.point.or(cause.origin);
        }
        cause.point = self.point.or(cause.point);
        self.context.into_iter().for_each(|context| cause.context = context);
    }
}

impl<C> Default for Impact<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> From<()> for Impact<C> {
    fn from((): ()) -> Self {
        Self::new()
    }
}

impl<C, P: Into<Point>> From<P> for Impact<C> {
    fn from(point: P) -> Self {
        Self::new().point(point)
    }
}

/// The result of reporting a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contact {
    /// The launch does not affect that actor, or has hit it already.
    Ignored,
    /// It hit, and goes on.
    Struck,
    /// It hit, and has ended.
    Stopped,
}

//! Where everything is. The world knows nothing of space, so this is the game's half of the state.

use std::{collections::BTreeMap, fmt, time::Duration};

use attr_core::{prelude::*, world::Shape};
use emath::{Pos2, Vec2};
use serde::{Deserialize, Serialize};

use crate::map::FLOOR;

/// The bodies, the shots and the score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The world's time at which it is so. A guest's own world runs a little ahead of that.
    pub time: Duration,
    /// Each actor's body.
    pub bodies: BTreeMap<ActorId, Body>,
    /// Each launch's place, oldest first.
    pub shots: Vec<Shot>,
    /// How many enemies have fallen, by [`Side`].
    pub score: [u32; 2],
}

impl Scene {
    /// Whose body is nearest to `point`, among those that `accepts`.
    pub fn nearest(&self, point: Pos2, accepts: impl Fn(ActorId, &Body) -> bool) -> Option<(ActorId, &Body)> {
        let bodies = self.bodies.iter().map(|(&id, body)| (id, body)).filter(|&(id, body)| accepts(id, body));
        bodies.min_by(|(_, a), (_, b)| a.position.distance(point).total_cmp(&b.position.distance(point)))
    }
}

/// One of the two teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// Starts on the left.
    Blue,
    /// Starts on the right.
    Red,
}

impl Side {
    /// Both, in the order of [`Scene::score`].
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    /// The other one.
    #[must_use]
    pub const fn enemy(self) -> Self {
        match self {
            Self::Blue => Self::Red,
            Self::Red => Self::Blue,
        }
    }
}

impl From<Side> for Team {
    fn from(side: Side) -> Self {
        Self(side as u32)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Blue => "Blue",
            Self::Red => "Red",
        })
    }
}

/// A fighter's disc.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its team.
    pub side: Side,
    /// Its centre.
    pub position: Pos2,
    /// What its player or bot asks of it.
    pub steering: Steering,
    /// The world's time at which it comes back, if it has fallen.
    pub returns_at: Option<Duration>,
    /// How many it has felled.
    pub kills: u32,
    /// How often it has fallen.
    pub deaths: u32,
}

impl Body {
    /// The direction of its aim, of length 1.
    #[must_use]
    pub fn facing(&self) -> Vec2 {
        direction(self.position, self.steering.aim).unwrap_or(Vec2::RIGHT)
    }
}

/// The direction from one point to another, unless they are the same.
#[must_use]
pub fn direction(from: Pos2, to: Pos2) -> Option<Vec2> {
    (from.distance(to) > 1e-4).then(|| (to - from).normalized())
}

/// Where a fighter wants to go, and what it points at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steering {
    /// A direction, whose length is a share of full speed.
    pub walk: Vec2,
    /// A point on the floor.
    pub aim: Pos2,
}

impl Steering {
    /// Keeps it to full speed and to the floor, since it may come from another machine.
    #[must_use]
    pub fn within_limits(self) -> Option<Self> {
        (self.walk.is_finite() && self.aim.is_finite())
            .then(|| Self { walk: self.walk / self.walk.length().max(1.0), aim: FLOOR.clamp(self.aim) })
    }
}

/// A projectile, ray, area or dash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The world's name for it.
    pub launch: LaunchId,
    /// The ability that fired it.
    pub ability: String,
    /// Who fired it.
    pub caster: ActorId,
    /// The caster's team.
    pub side: Side,
    /// What it is.
    pub shape: Shape,
    /// Where it began.
    pub start: Pos2,
    /// Where it is: the tip of a ray, or the centre of anything else.
    pub position: Pos2,
    /// Its direction, of length 1.
    pub heading: Vec2,
    /// The world's time at which it ended, if it has.
    pub ended_at: Option<Duration>,
}

impl Shot {
    /// How long one stays in the scene after its end, so that even a ray can be seen.
    pub const AFTERGLOW: Duration = Duration::from_millis(300);
}

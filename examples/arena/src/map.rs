//! The floor and its walls. Distances are in tiles, from the centre.

use emath::{Pos2, Rect, Vec2, pos2};

/// Where fighters can go.
pub const FLOOR: Rect = Rect::from_min_max(pos2(-16.0, -9.0), pos2(16.0, 9.0));
/// What stops fighters, projectiles and rays.
pub const WALLS: [Rect; 6] = [
    Rect::from_min_max(pos2(-9.0, -6.0), pos2(-8.0, -2.0)),
    Rect::from_min_max(pos2(8.0, 2.0), pos2(9.0, 6.0)),
    Rect::from_min_max(pos2(-8.0, 4.0), pos2(-5.0, 5.0)),
    Rect::from_min_max(pos2(5.0, -5.0), pos2(8.0, -4.0)),
    Rect::from_min_max(pos2(-2.0, -5.0), pos2(0.0, -3.0)),
    Rect::from_min_max(pos2(0.0, 3.0), pos2(2.0, 5.0)),
];
/// The size of a fighter's disc.
pub const BODY_RADIUS: f32 = 0.55;
/// No two points of the floor are this far apart.
pub const SPAN: f32 = 40.0;

/// How far a line from `from` runs before it meets a wall or the floor's edge, each made thicker
/// by `margin`. `heading` has length 1.
#[must_use]
pub fn clearance(from: Pos2, heading: Vec2, margin: f32) -> f32 {
    let edge = crossing(FLOOR.shrink(margin), from, heading).map_or(0.0, |(_, exit)| exit);
    let walls = WALLS.iter().filter_map(|wall| crossing(wall.expand(margin), from, heading));
    walls.map(|(entry, _)| entry).fold(edge, f32::min)
}

/// Whether no wall stands between two points.
#[must_use]
pub fn is_in_sight(from: Pos2, to: Pos2) -> bool {
    clearance(from, (to - from).normalized(), 0.0) >= from.distance(to)
}

/// Where a fighter that tries to move by `offset` ends up. It slides along walls.
#[must_use]
pub fn slide(from: Pos2, offset: Vec2) -> Pos2 {
    // Strides shorter than the radius cannot carry its centre into a wall, however fast it is.
    let strides = (offset.length() / (BODY_RADIUS / 2.0)).ceil().max(1.0);
    (0..strides as u32).fold(from, |at, _| {
        let at = FLOOR.shrink(BODY_RADIUS).clamp(at + offset / strides);
        WALLS.iter().fold(at, |at, wall| {
            let gap = at - wall.clamp(at);
            at + gap.normalized() * (BODY_RADIUS - gap.length()).max(0.0)
        })
    })
}

/// The distances at which a ray enters and leaves `rect`.
fn crossing(rect: Rect, from: Pos2, heading: Vec2) -> Option<(f32, f32)> {
    let (mut entry, mut exit) = (0.0_f32, SPAN);
    for axis in 0..2 {
        if heading[axis] != 0.0 {
            let [a, b] = [rect.min, rect.max].map(|corner| (corner[axis] - from[axis]) / heading[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if !rect.range_along(axis).contains(from[axis]) {
            return None;
        }
    }
    (entry <= exit).then_some((entry, exit))
}

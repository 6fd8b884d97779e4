//! How an ability reaches those that it affects. Distances are in the game's own unit.

use super::{Magnitude, Span, TagName};

choice! {
    /// How an ability reaches those that it affects.
    pub enum Delivery {
        /// It hits its caster.
        Caster = "self",
        /// It hits the chosen targets at once.
        Target(Targeted) = "target",
        /// A ray that the game traces at once.
        Hitscan(Hitscan) = "hitscan",
        /// Things that the game moves.
        Projectiles(Projectiles) = "projectiles",
        /// A circle.
        Area(Area) = "area",
        /// The caster itself moves.
        Dash(Dash) = "dash",
    }

    /// How several projectiles leave the caster.
    pub enum Pattern {
        /// One after another, this distance apart.
        Line(Magnitude) [NotNegative, Once, Public] = "line",
        /// Together, fanned out over this many degrees.
        Cone(Magnitude) [NotNegative, WholeSteps, Once, Public] = "cone",
    }

    /// Where an area is.
    #[derive(Copy, Eq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Anchor {
        /// On the caster, wherever it goes.
        Caster = "caster",
        /// At the point that was aimed at.
        Point = "point",
    }

    /// Whom a delivery can hit.
    #[derive(Copy, Eq)]
    pub enum Affects {
        /// The caster's enemies.
        Hostile = "hostile",
        /// The caster's friends, but not the caster.
        Friendly = "friendly",
        /// The caster.
        Caster = "self",
    }
}

payloads!(Delivery: Target(Targeted), Hitscan(Hitscan), Projectiles(Projectiles), Area(Area), Dash(Dash));

record! {
    /// Hits the chosen targets at once.
    pub struct Targeted {
        /// The most targets of one cast.
        count: one<Magnitude> [FromOne, Once, Public] = 1,
        /// How far away they may be. It is checked if the cast has an origin and a point.
        range: maybe<Magnitude> [Positive, Once, Public],
    }

    /// A ray that the game traces at once.
    pub struct Hitscan {
        /// Its length.
        range: need<Magnitude> [Positive, Once, Public] = 10,
        /// Half its width.
        radius: one<Magnitude> [NotNegative, Once, Public],
        /// How many actors it passes through before it stops at one.
        pierce: one<Magnitude> [NotNegative, WholeSteps, Once, Public],
    }

    /// Things that the game moves. Each is a launch of its own.
    pub struct Projectiles as volley {
        /// How many.
        count: one<Magnitude> [FromOne, VolleySize, Once, Public] = 1,
        /// How they leave the caster.
        pattern: one<Pattern>;
            if volley.count != Magnitude::Number(1.0) => "for one projectile; give a `count`",
        /// The distance that each covers in a second.
        speed: need<Magnitude> [Positive, Once, Public] = 10,
        /// The distance at which each ends.
        range: need<Magnitude> [Positive, Once, Public] = 10,
        /// The size of each.
        radius: one<Magnitude> [NotNegative, Once, Public],
        /// How many actors each passes through before it stops at one.
        pierce: one<Magnitude> [NotNegative, WholeSteps, Once, Public],
    }

    /// A circle that hits each actor in it once, or once a period.
    pub struct Area as area {
        /// Its size.
        radius: need<Magnitude> [NotNegative, Once, Public] = 3,
        /// Where it is.
        at: one<Anchor>,
        /// How far away the point may be. It is checked if the cast has an origin and a point.
        range: maybe<Magnitude> [Positive, Once, Public];
            if area.at == Anchor::Point => "unless the area is `at` \"point\"",
        /// How long it stays. Without this it strikes once.
        duration: maybe<Span> [Once],
        /// The time after which it can hit the same actor again.
        rehit: maybe<Span> [Once, Interval]; if area.duration.is_some() => "without a `duration`",
    }

    /// Moves the caster, and hits those in the way.
    pub struct Dash {
        /// The distance covered in a second.
        speed: need<Magnitude> [Positive, Once, Public] = 10,
        /// How long it lasts.
        duration: need<Span> [Once] = 0.25,
        /// How far to each side it hits.
        radius: one<Magnitude> [NotNegative, Once, Public],
        /// The tags that the caster has meanwhile.
        grants: list<TagName>,
    }
}

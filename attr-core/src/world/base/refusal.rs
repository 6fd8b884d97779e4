//! Why an ability cannot be cast.

use alloc::boxed::Box;
use core::{error::Error, fmt};

use super::{error::missing_given, ids::ActorId, time::Wait};
use crate::{
    AttributeType,
    content::{Name, TagName},
    schema::Brief,
};

/// Why an ability cannot be cast.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal<K> {
    /// The ability has been revoked, or its actor despawned.
    NotGranted,
    /// The ability is never cast.
    Passive,
    /// The caster is dead.
    Dead,
    /// It has no charge, or a global cooldown or a lockout holds it back, for this long.
    OnCooldown(Wait),
    /// It is being cast already.
    InUse,
    /// The caster lacks this tag, which it requires.
    MissingTag(TagName),
    /// The caster has this tag, which forbids it.
    BlockedBy(TagName),
    /// The comparison that it requires is false.
    Requirement,
    /// A pool holds too little. A client is given NaN for both numbers if either is hidden from it.
    #[non_exhaustive]
    CannotAfford {
        /// The pool.
        pool: K,
        /// What was asked for.
        cost: f64,
        /// What the pool has to give.
        available: f64,
    },
    /// A pool has too little room for a cost that adds to it.
    #[non_exhaustive]
    NoRoom {
        /// The pool.
        pool: K,
        /// What would be added.
        cost: f64,
        /// What the pool can still take.
        room: f64,
    },
    /// A variable holds too little for a cost, or has too little room. The numbers may be NaN on a client.
    #[non_exhaustive]
    Variable {
        /// The variable.
        name: Name,
        /// What was asked for. It is negative for a cost that adds to the variable.
        cost: f64,
        /// What it can give, or take.
        available: f64,
    },
    /// It needs a target, and was given none.
    NoTarget,
    /// It takes no more than this many targets.
    TooManyTargets(u32),
    /// This target is gone, dead, on the wrong side, or fails `affects_only`.
    BadTarget(ActorId),
    /// The point is farther from the origin than this.
    OutOfRange(f64),
    /// A formula reads `given.*` with this name, and the cause does not supply it.
    MissingGiven(Box<str>),
    /// The cause holds NaN or an infinity.
    NotFinite,
    /// The game's code forbade it.
    Vetoed,
    /// It depends on something that only the server knows.
    Undecided,
    /// The client that asked does not own the caster.
    NotOwner,
    /// The client has made more requests than the server takes.
    TooFast,
    /// The aim is too large for a request, or its context cannot be encoded.
    Unsendable,
    /// It is a follow-up, and its window is not open.
    NoRecast,
}

impl<K: AttributeType> fmt::Display for Refusal<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |number: f64| Brief(libm::floor(number * 100.0 + 1e-6) / 100.0);
        match self {
            Self::NotGranted => f.write_str("the ability is not granted"),
            Self::Passive => f.write_str("the ability is passive"),
            Self::Dead => f.write_str("the caster is dead"),
            Self::OnCooldown(Wait::Turns(0)) => f.write_str("ready next turn"),
            Self::OnCooldown(Wait::Turns(1)) => f.write_str("ready after 1 more turn"),
            Self::OnCooldown(Wait::Turns(turns)) => write!(f, "ready after {turns} more turns"),
            Self::OnCooldown(left) => write!(f, "ready in {left}"),
            Self::InUse => f.write_str("already in use"),
            Self::MissingTag(tag) => write!(f, "needs {tag}"),
            Self::BlockedBy(tag) => write!(f, "blocked by {tag}"),
            Self::Requirement => f.write_str("its requirement is not met"),
            Self::CannotAfford { pool, cost, .. } if cost.is_nan() => write!(f, "needs more {}", pool.name()),
            Self::CannotAfford { pool, cost, available } => {
                write!(f, "needs {} {}, but has {}", shown(*cost), pool.name(), shown(*available))
            }
            Self::NoRoom { pool, cost, .. } if cost.is_nan() => write!(f, "has too much {}", pool.name()),
            Self::NoRoom { pool, cost, room } => {
                write!(f, "adds {} {}, but has room for {}", shown(*cost), pool.name(), shown(*room))
            }
            Self::Variable { name, cost, .. } if cost.is_nan() => write!(f, "cannot pay its {name}"),
            Self::Variable { name, cost, available } if *cost < 0.0 => {
                write!(f, "adds {} {name}, but has room for {}", shown(-cost), shown(*available))
            }
            Self::Variable { name, cost, available } => {
                write!(f, "needs {} {name}, but has {}", shown(*cost), shown(*available))
            }
            Self::NoTarget => f.write_str("needs a target"),
            Self::TooManyTargets(1) => f.write_str("takes one target"),
            Self::TooManyTargets(limit) => write!(f, "takes at most {limit} targets"),
            Self::BadTarget(actor) => write!(f, "{actor} cannot be its target"),
            Self::OutOfRange(range) => write!(f, "out of its range of {}", Brief(*range)),
            Self::MissingGiven(name) => missing_given(f, name),
            Self::NotFinite => f.write_str("its cause holds NaN or an infinity"),
            Self::Vetoed => f.write_str("the game forbids it"),
            Self::Undecided => f.write_str("only the server can tell"),
            Self::NotOwner => f.write_str("the caster is not this client's"),
            Self::TooFast => f.write_str("too many requests"),
            Self::NoRecast => f.write_str("can only follow another cast"),
            Self::Unsendable => f.write_str("its aim is too large to send, or its context cannot be encoded"),
        }
    }
}

impl<K: AttributeType> Error for Refusal<K> {}

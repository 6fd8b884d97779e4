//! Why a save was refused.

use alloc::string::String;
use core::{error::Error, fmt};

use super::format::VERSION;
use crate::{attributes, world::ActorId};

/// Why a save was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// Its format is not one that this release reads.
    #[non_exhaustive]
    UnknownVersion {
        /// The save's format version.
        version: u32,
    },
    /// It is binary, and its bytes do not match their checksum.
    Damaged,
    /// It holds something that no save could.
    #[non_exhaustive]
    Corrupt {
        /// Where, such as "the effect `burn` of actor 3".
        part: String,
        /// What is wrong with that.
        fault: &'static str,
    },
    /// The attributes of the actor with this id in the save were refused.
    Attributes(ActorId, attributes::RestoreError),
    /// An actor was made from a struct that the rules know by no name or `alias`.
    #[non_exhaustive]
    UnknownStruct {
        /// The struct's name in the save.
        name: String,
    },
    /// It was made from a client's world, which lacks the random state and hidden values.
    Replica,
    /// A behaviour cannot restore an actor.
    InBehaviour,
    /// The world has as many actors as it can number.
    Full,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVersion { version } => {
                write!(
                    f,
                    "the save has format version {version}, and this release reads up to version {VERSION}"
                )
            }
            Self::Damaged => f.write_str("the save is damaged, or of another kind: its checksum is wrong"),
            Self::Corrupt { part, fault } => write!(f, "the save is corrupt: {part} {fault}"),
            Self::Attributes(actor, error) => write!(f, "{actor}: {error}"),
            Self::UnknownStruct { name } => write!(
                f,
                "the save has a `{name}`, which the rules do not know; add `.actor::<{name}>()` to their \
                 builder, or give the struct that takes its place `alias = {name:?}`"
            ),
            Self::Replica => f.write_str("a client's world cannot be saved; save the server's"),
            Self::InBehaviour => f.write_str("a behaviour cannot restore an actor"),
            Self::Full => f.write_str("the world has no room for another actor"),
        }
    }
}

impl Error for RestoreError {}

//! Why a message was refused, and why a connection ended.

use core::{error::Error, fmt};

use super::ClientId;

/// Why a message or a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetError {
    /// The message ends too soon.
    Truncated,
    /// The message has an invalid value for the named item.
    Malformed(&'static str),
    /// The message is longer than this many bytes.
    Oversized(usize),
    /// The message is a duplicate, or arrived before an earlier one.
    #[non_exhaustive]
    OutOfOrder {
        /// The sequence number that was expected.
        expected: u16,
        /// The message's sequence number.
        found: u16,
    },
    /// The message names an actor past [`Settings::max_actors`](super::Settings::max_actors).
    TooManyActors(u32),
    /// No client with this id is connected.
    UnknownClient(ClientId),
    /// The connection has ended.
    Closed(Closed),
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("the message is cut short"),
            Self::Malformed(what) => write!(f, "the message has a bad {what}"),
            Self::Oversized(limit) => write!(f, "the message is longer than {limit} bytes"),
            Self::OutOfOrder { expected, found } => {
                write!(
                    f,
                    "message {found} came in place of {expected}; the channel must be reliable and ordered"
                )
            }
            Self::TooManyActors(limit) => {
                write!(
                    f,
                    "the server has more than {limit} actors; raise the client's `Settings::max_actors`"
                )
            }
            Self::UnknownClient(client) => write!(f, "{client} is not connected"),
            Self::Closed(reason) => write!(f, "the connection has ended: {reason}"),
        }
    }
}

impl Error for NetError {}

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closed {
    /// The two ends speak different versions of the protocol.
    #[non_exhaustive]
    Version {
        /// The server's version.
        server: u16,
        /// The client's version.
        client: u16,
    },
    /// The attribute enum or the actors' structs differ.
    Schema,
    /// The context type differs.
    Context,
    /// The content differs.
    Content,
    /// The host reloaded its content, and the client would not or could not follow.
    Reload,
    /// The game or the transport ended the connection.
    Disconnected,
    /// The client stopped answering.
    Stalled,
    /// The client had more unanswered requests than the protocol allows.
    Flooded,
    /// One end sent a message that the other could not read.
    BadMessage,
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Version { server, client } => {
                return write!(
                    f,
                    "the server speaks version {server} of the protocol, and the client {client}"
                );
            }
            Self::Schema => "the client's attributes or actor structs differ from the server's",
            Self::Context => "the client's context type differs from the server's",
            Self::Content => "the client's content differs from the server's",
            Self::Reload => "the client did not take the host's new content",
            Self::Disconnected => "disconnected",
            Self::Stalled => "the client stopped answering",
            Self::Flooded => "the client sent too many requests",
            Self::BadMessage => "a message could not be read",
        })
    }
}

impl Error for Closed {}

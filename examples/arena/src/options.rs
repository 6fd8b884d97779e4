//! The command line.

use std::{
    ffi::OsString,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use lexopt::prelude::*;

use crate::Failure;

/// What `--help` prints.
pub const USAGE: &str = "\
A top-down brawler whose stats, effects and abilities all come from attr.

Usage: arena [OPTIONS]

  --content DIR     The content folder, where the player's slots are kept too
  --bots N          Fighters on each side at the start, the player among them [default: 3]
  --seed N          Decides every chance [default: 1]
  --headless        Runs without a window, and prints the result
  --seconds N       How long a headless fight lasts [default: 60]
  --host [ADDRESS]  Lets others join [default: 127.0.0.1:7450]
  --pvp             With --host: players are shared between the sides, not all on one
  --join ADDRESS    Joins a host, which must have the same content
  -h, --help        Prints this";

const PORT: u16 = 7450;
const MAX_BOTS: u32 = 32;

/// What the user asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The content folder.
    pub content: PathBuf,
    /// How many fighters each side starts with.
    pub bots: u32,
    /// Decides every chance.
    pub seed: u64,
    /// How long to run without a window, if there is to be none.
    pub headless: Option<Duration>,
    /// Who else plays.
    pub company: Company,
}

/// Who else plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Company {
    /// Only bots.
    Alone,
    /// Whoever joins.
    Host {
        /// Where to listen.
        address: SocketAddr,
        /// Whether players are shared between the sides.
        is_pvp: bool,
    },
    /// Those at this address.
    Join(SocketAddr),
}

impl Options {
    /// Reads the arguments that follow the program's name. `None` asks for help.
    ///
    /// # Errors
    /// If one is unknown or malformed, or two do not go together.
    pub fn parse(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Option<Self>, Failure> {
        let mut content = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("content");
        let (mut bots, mut seed, mut seconds, mut host, mut join) = (3, 1, None, None, None);
        let (mut is_headless, mut is_pvp) = (false, false);
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Long("content") => content = parser.value()?.into(),
                Long("bots") => bots = parser.value()?.parse()?,
                Long("seed") => seed = parser.value()?.parse()?,
                Long("headless") => is_headless = true,
                Long("seconds") => seconds = Some(parser.value()?.parse()?),
                Long("host") => match parser.values().ok().and_then(|mut values| values.next()) {
                    Some(given) => host = Some(address(&given.string()?)?),
                    None => host = Some((Ipv4Addr::LOCALHOST, PORT).into()),
                },
                Long("pvp") => is_pvp = true,
                Long("join") => join = Some(address(&parser.value()?.string()?)?),
                Short('h') | Long("help") => return Ok(None),
                _ => return Err(argument.unexpected().into()),
            }
        }
        let company = match (host, join) {
            (Some(_), Some(_)) => return Err("give --host or --join, not both".into()),
            (Some(address), None) => Company::Host { address, is_pvp },
            (None, _) if is_pvp => return Err("--pvp needs --host".into()),
            (None, join) => join.map_or(Company::Alone, Company::Join),
        };
        if seconds.is_some() && !is_headless {
            return Err("--seconds needs --headless".into());
        } else if bots > MAX_BOTS {
            return Err(format!("--bots is at most {MAX_BOTS}").into());
        }
        let length = Duration::try_from_secs_f64(seconds.unwrap_or(60.0))
            .map_err(|_| "--seconds must be a finite number, 0 or more")?;
        Ok(Some(Self { content, bots, seed, headless: is_headless.then_some(length), company }))
    }
}

/// Reads an IP address or a host's name, with or without a port.
fn address(text: &str) -> Result<SocketAddr, Failure> {
    let has_port = text.contains(':') && text.parse::<IpAddr>().is_err();
    let found = if has_port { text.to_socket_addrs() } else { (text, PORT).to_socket_addrs() };
    let found = found.map_err(|error| format!("`{text}` is not an address: {error}"))?;
    Ok(found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| format!("`{text}` has no address"))?)
}

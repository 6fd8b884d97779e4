//! Two bots duel through a server, over real sockets.
//!
//! ```text
//! cargo run --example netplay -- [--latency-ms N] [--loss FRACTION] [--seconds N]
//! cargo run --example netplay -- --host [ADDRESS]    # waits for two to join
//! cargo run --example netplay -- --join ADDRESS
//! ```
//!
//! It exits with 0 only if the clients end in the server's state.

#[path = "netplay/bot.rs"]
mod bot;
#[path = "netplay/game.rs"]
mod game;
#[path = "netplay/referee.rs"]
mod referee;
#[path = "netplay/relay.rs"]
mod relay;

use std::{
    env,
    error::Error,
    net::{Ipv4Addr, SocketAddr},
    process::ExitCode,
    str::FromStr,
    thread,
    time::{Duration, Instant, SystemTime},
};

use attr_core::net::ClientId;
use bot::Bot;
use referee::Referee;
use relay::{Relay, Weather};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const FRAME: Duration = Duration::from_millis(1000 / 30);
const USAGE: &str = "usage: netplay [--host [ADDRESS] | --join ADDRESS] [--latency-ms ROUND_TRIP] [--loss 0..1] [--seconds N]";

enum Mode {
    Together,
    Host(SocketAddr),
    Join(SocketAddr),
}

struct Options {
    mode: Mode,
    weather: Weather,
    length: Duration,
}

fn value<T: FromStr>(flag: &str, text: Option<String>, what: &str) -> Fallible<T> {
    text.and_then(|text| text.parse().ok()).ok_or_else(|| format!("{flag} takes {what}\n{USAGE}").into())
}

fn options() -> Fallible<Options> {
    let mut options =
        Options { mode: Mode::Together, weather: Weather::default(), length: Duration::from_secs(5) };
    let (mut arguments, address) = (env::args().skip(1).peekable(), "an address such as 192.168.1.5:7777");
    while let Some(flag) = arguments.next() {
        let text = arguments.next_if(|next| !next.starts_with("--"));
        match &*flag {
            "--host" if text.is_none() => options.mode = Mode::Host((Ipv4Addr::LOCALHOST, 0).into()),
            "--host" => options.mode = Mode::Host(value(&flag, text, address)?),
            "--join" => options.mode = Mode::Join(value(&flag, text, address)?),
            "--latency-ms" => {
                options.weather.round_trip =
                    Duration::from_millis(value::<u16>(&flag, text, "milliseconds")?.into());
            }
            "--loss" => options.weather.loss = value(&flag, text, "a fraction such as 0.2")?,
            "--seconds" => {
                options.length = Duration::from_secs(value::<u32>(&flag, text, "whole seconds")?.into());
            }
            _ => return Err(format!("unknown option `{flag}`\n{USAGE}").into()),
        }
    }
    if !(0.0..1.0).contains(&options.weather.loss) {
        return Err("--loss takes a fraction from 0 up to 1, such as 0.2".into());
    } else if matches!(options.mode, Mode::Host(_)) && options.weather != Weather::default() {
        return Err("give --latency-ms and --loss to those who join".into());
    }
    Ok(options)
}

fn play() -> Fallible {
    let Options { mode, weather, length } = options()?;
    let (mut referee, mut bots) = (None, Vec::new());
    let mut join = |host, id| -> Fallible {
        let relay = Relay::new(host, weather, id)?;
        bots.push((Bot::join(relay.address()?, ClientId(id))?, relay));
        Ok(())
    };
    match mode {
        Mode::Host(address) => referee = Some(Referee::listen(address, length)?),
        Mode::Join(host) => join(host, SystemTime::UNIX_EPOCH.elapsed()?.subsec_nanos().into())?,
        Mode::Together => {
            let host = referee.insert(Referee::listen((Ipv4Addr::LOCALHOST, 0).into(), length)?).address();
            (1..=2).try_for_each(|id| join(host, id))?;
        }
    }

    let mut last = Instant::now();
    while referee.as_ref().is_some_and(|referee| !referee.is_done())
        || bots.iter().any(|(bot, _)| !bot.is_done())
    {
        while last.elapsed() < FRAME {
            bots.iter_mut().try_for_each(|(_, relay)| relay.pump())?;
            thread::sleep(Duration::from_millis(1));
        }
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut last, now);
        referee.iter_mut().try_for_each(|referee| referee.tick(elapsed))?;
        bots.iter_mut().try_for_each(|(bot, _)| bot.tick(elapsed))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    play().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

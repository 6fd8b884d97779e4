//! A player that casts whatever is ready.

use std::{net::SocketAddr, time::Duration};

use attr_core::{
    net::{
        Client, ClientId, ClientNotice, Settings,
        udp::{Channel, Guest},
    },
    prelude::*,
};

use crate::{
    Fallible,
    game::{Stat, message, rules, summary},
};

/// How long the last updates may take to follow the summary.
const PATIENCE: Duration = Duration::from_secs(10);

enum Stage {
    Playing,
    Stopping,
    Stopped,
    /// With the host's summary, and how long ago it came.
    Comparing(String, Duration),
    Agreed,
}

pub struct Bot {
    guest: Guest<Stat>,
    stage: Stage,
    casts: u32,
    refusals: u32,
    corrections: u32,
    /// The bytes received, and the seconds that they took, while it played.
    traffic: (f64, f64),
    /// Since it agreed. It stays a while, so that the host can hear of that.
    lingered: Duration,
}

impl Bot {
    pub fn join(host: SocketAddr, id: ClientId) -> Fallible<Self> {
        let guest = Guest::join(Client::new(rules()?, Settings::default()), host, id)?;
        Ok(Self {
            guest,
            stage: Stage::Playing,
            casts: 0,
            refusals: 0,
            corrections: 0,
            traffic: (0.0, 0.0),
            lingered: Duration::ZERO,
        })
    }

    pub fn is_done(&self) -> bool {
        self.lingered > Duration::from_secs(2)
    }

    pub fn tick(&mut self, elapsed: Duration) -> Fallible {
        self.guest.poll(elapsed)?;
        self.guest.advance(elapsed);
        let mage = self.guest.owned().next();
        match (mage, self.guest.closed()) {
            _ if matches!(self.stage, Stage::Agreed) => self.lingered += elapsed,
            (_, Some(reason)) => return Err(format!("{} lost its host: {reason}", self.guest.id()).into()),
            (Some(mage), None) => {
                self.act(mage, elapsed)?;
                self.report(mage)?;
            }
            (None, None) => {}
        }
        Ok(self.guest.flush()?)
    }

    fn act(&mut self, mage: ActorId, elapsed: Duration) -> Fallible {
        match self.guest.next_message().as_deref() {
            Some([message::STOP]) => self.stage = Stage::Stopping,
            Some([message::SUMMARY, text @ ..]) => {
                self.stage = Stage::Comparing(str::from_utf8(text)?.into(), Duration::ZERO);
            }
            _ => {}
        }
        let world = self.guest.world();
        match &mut self.stage {
            Stage::Playing => {
                let Some(enemy) = world.actors().map(|actor| actor.id()).find(|&actor| actor != mage) else {
                    return Ok(());
                };
                let abilities: Vec<_> = world.actor(mage)?.abilities().map(|ability| ability.id()).collect();
                self.casts += u32::from(
                    abilities.into_iter().any(|ability| self.guest.cast(ability, Cause::at(enemy)).is_ok()),
                );
                self.traffic.0 += self.guest.bytes_per_second() * elapsed.as_secs_f64();
                self.traffic.1 += elapsed.as_secs_f64();
            }
            Stage::Stopping if self.guest.unconfirmed() == 0 => {
                self.guest.send_message(Channel::Reliable, &[message::STOPPED])?;
                self.stage = Stage::Stopped;
            }
            Stage::Comparing(theirs, waited) => {
                let (ours, name) = (summary(world, mage)?, world.actor(mage)?);
                *waited += elapsed;
                if ours == *theirs {
                    let Self { casts, refusals, corrections, traffic: (bytes, seconds), .. } = *self;
                    let rate = bytes / seconds.max(f64::EPSILON);
                    println!(
                        "{name}: {casts} casts, {refusals} refused, {corrections} corrections, {rate:.0} bytes per second"
                    );
                    println!("{name} agrees with the server {ours}");
                    self.guest.send_message(Channel::Reliable, &[message::AGREED])?;
                    self.stage = Stage::Agreed;
                } else if *waited > PATIENCE {
                    return Err(format!("{name} ended {ours}\nbut the server ended {theirs}").into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&mut self, mage: ActorId) -> Fallible {
        let name = self.guest.world().actor(mage)?.to_string();
        for event in self.guest.drain_events().filter(|event| event.actor == mage) {
            if let EventKind::Ability { name: ability, moment: AbilityMoment::Started, .. } = event.kind {
                println!("{:6.2} s  {name} casts {ability}", event.time.as_secs_f64());
            }
        }
        while let Some(notice) = self.guest.next_notice() {
            match notice {
                ClientNotice::Corrected(_) => self.corrections += 1,
                ClientNotice::Refused { ability, reason, .. } => {
                    let world = self.guest.world();
                    println!(
                        "{:6.2} s  {name}'s {} is undone: {reason}",
                        world.time().as_secs_f64(),
                        world.ability(ability)?.name()
                    );
                    self.refusals += 1;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

//! What a client asks for, and how both ends carry it out.

use alloc::boxed::Box;

use super::{
    ClientId, NetError,
    wire::{Read, Reader, Writer, wire_enum},
};
use crate::{
    AttributeType, EffectContext,
    content::{Input, Name},
    world::{AbilityId, Cause, Refusal, Wait, World},
};

/// The most bytes that one request may take.
pub(super) const MAX_REQUEST: usize = 4 << 10;

/// The method of a [`World`] that a client asks the server to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Command {
    /// [`World::cast`]
    Cast,
    /// [`World::press`]
    Press,
    /// [`World::release`]
    Release,
    /// [`World::aim`]
    Aim,
    /// [`World::cancel`]
    Cancel,
}

wire_enum!([] Command, "command" { 0 => Cast, 1 => Press, 2 => Release, 3 => Aim, 4 => Cancel });

impl Command {
    /// Whether it has an aim. The others let go of a key, and are never refused for their rate.
    pub(super) fn is_aimed(self) -> bool {
        !matches!(self, Self::Release | Self::Cancel)
    }
}

/// A client's request, for the game to check before it is carried out.
#[derive(Clone, Debug, PartialEq)]
pub struct Request<K: AttributeType, C = ()> {
    pub(super) client: ClientId,
    pub(super) command: Command,
    pub(super) ability: AbilityId,
    /// Its targets, origin, point, `given` numbers and context, which are only the client's claims.
    /// The game may change them.
    pub aim: Cause<K, C>,
}

impl<K: AttributeType, C> Request<K, C> {
    /// Who asks. It owns the caster.
    #[must_use]
    pub fn client(&self) -> ClientId {
        self.client
    }

    /// What it asks for.
    #[must_use]
    pub fn command(&self) -> Command {
        self.command
    }

    /// The ability.
    #[must_use]
    pub fn ability(&self) -> AbilityId {
        self.ability
    }
}

/// A request as it is sent.
#[derive(Clone, Debug)]
pub(super) struct Order<K: AttributeType, C> {
    /// Counted from 1 on each connection.
    pub number: u32,
    pub command: Command,
    pub ability: AbilityId,
    /// When, on the world's clock, it is to be carried out.
    pub at: u64,
    pub aim: Cause<K, C>,
}

/// The parts of an aim that a client has a say in.
pub(super) fn claims<K: AttributeType, C: EffectContext>(aim: Cause<K, C>) -> Cause<K, C> {
    let Cause { origin, point, context, targets, given, .. } = aim;
    Cause { origin, point, context, targets, given, ..Cause::default() }
}

impl<K: AttributeType, C: EffectContext> Order<K, C> {
    /// `None` if its context cannot be encoded.
    pub(super) fn write(&self, out: &mut Writer<'_>) -> Option<()> {
        out.put(&self.command).put(&self.ability).put(&self.at);
        if self.command.is_aimed() {
            out.put(&self.aim.origin).put(&self.aim.point).put(&self.aim.targets);
            out.list(self.aim.given.iter(), |out, (name, number)| out.put(number).blob(name.as_bytes()));
            self.aim.context.encode(out.bytes).ok()?;
        }
        Some(())
    }

    pub(super) fn read(from: &mut Reader<'_>, number: u32) -> Read<Self> {
        let start = from.bytes.len();
        let (command, ability, at): (Command, _, _) = (from.take()?, from.take()?, from.take()?);
        let mut aim = Cause::<K, C>::new();
        if command.is_aimed() {
            (aim.origin, aim.point) = from.take()?;
            for _ in 0..from.valid("count of targets", |&count: &usize| count < MAX_REQUEST / 2)? {
                aim = aim.target(from.take()?);
            }
            for _ in 0..from.valid("count of numbers", |&count: &usize| count < MAX_REQUEST / 2)? {
                let number = from.valid("number", |number: &f64| number.is_finite())?;
                aim.give(Name::from(&*from.take::<Box<str>>()?), number);
            }
            aim.context.decode(&mut from.bytes).map_err(|_| NetError::Malformed("context"))?;
        }
        if start - from.bytes.len() > MAX_REQUEST {
            return Err(NetError::Oversized(MAX_REQUEST));
        }
        Ok(Self { number, command, ability, at, aim })
    }

    /// When to try again, if only a cooldown or a cast that ends within `patience` of its own time
    /// is in its way. Its client found the way clear, so an earlier request must have come late.
    pub(super) fn postponed(&self, world: &World<K, C>, patience: u64) -> Option<u64> {
        let ability = world.ability(self.ability).ok()?;
        match (self.command, &ability.definition().input) {
            (Command::Press, Input::Repeat) => return None,
            (Command::Press, Input::Toggle) if ability.stage().is_some() => return None,
            (Command::Cast | Command::Press, _) => {}
            _ => return None,
        }
        let wait = match ability.ready().err()? {
            Refusal::OnCooldown(wait) => wait,
            Refusal::InUse => ability.time_left()?,
            _ => return None,
        };
        let Wait::Time(wait) = wait else { return None };
        let ready = world.state.time.checked_add(wait.as_nanos().try_into().ok()?)?;
        (!wait.is_zero() && ready <= self.at.saturating_add(patience)).then_some(ready)
    }

    /// Carries it out with `aim`, which the game may have changed.
    pub(super) fn perform(&self, world: &mut World<K, C>, mut aim: Cause<K, C>) -> Result<(), Refusal<K>> {
        *aim.captured.request = self.number;
        match self.command {
            Command::Cast => world.cast(self.ability, aim),
            Command::Press => world.press(self.ability, aim),
            Command::Release => world.release(self.ability),
            Command::Cancel => world.cancel(self.ability).map(drop).map_err(|_| Refusal::NotGranted),
            Command::Aim => {
                // A held key's casts stay those of its press, whenever a new aim arrives.
                if let Some(held) =
                    world.state.ability(self.ability).and_then(|granted| granted.held.as_ref())
                {
                    aim.captured.request = held.captured.request;
                }
                world.aim(self.ability, aim)
            }
        }
    }
}

//! A client's requests, and how both ends run them.

use alloc::boxed::Box;

use super::{
    ClientId, NetError,
    wire::{ReadResult, Reader, Writer, wire_enum},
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
    /// Whether the command carries an aim. Those that do not are exempt from the rate limit.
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
    /// The targets, origin, point, `given` numbers and context that the client sent. They are
    /// unverified, and the game may change them.
    pub aim: Cause<K, C>,
}

impl<K: AttributeType, C> Request<K, C> {
    /// The client that made the request. It owns the caster.
    #[must_use]
    pub fn client(&self) -> ClientId {
        self.client
    }

    /// The command that was requested.
    #[must_use]
    pub fn command(&self) -> Command {
        self.command
    }

    /// The ability that it is for.
    #[must_use]
    pub fn ability(&self) -> AbilityId {
        self.ability
    }
}

/// A request as it is sent, and as it waits in either end's queue.
#[derive(Clone, Debug)]
pub(super) struct QueuedRequest<K: AttributeType, C> {
    /// Counted from 1 on each connection.
    pub number: u32,
    pub command: Command,
    pub ability: AbilityId,
    /// The world time at which to run it.
    pub at: u64,
    pub aim: Cause<K, C>,
}

/// Keeps only the fields of an aim that a client may set.
pub(super) fn sendable_aim<K: AttributeType, C: EffectContext>(aim: Cause<K, C>) -> Cause<K, C> {
    let Cause { origin, point, context, targets, given, .. } = aim;
    Cause { origin, point, context, targets, given, ..Cause::default() }
}

impl<K: AttributeType, C: EffectContext> QueuedRequest<K, C> {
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

    pub(super) fn read(from: &mut Reader<'_>, number: u32) -> ReadResult<Self> {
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

    /// When to try again, if the request is blocked only by a cooldown or cast that ends within
    /// `patience` of its time. The client saw no such block, so an earlier request must have arrived
    /// late.
    pub(super) fn retry_at(&self, world: &World<K, C>, patience: u64) -> Option<u64> {
        let ability = world.ability(world.view().pressed(self.ability)).ok()?;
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

    /// Runs the request with `aim`, which the game may have changed.
    pub(super) fn execute(&self, world: &mut World<K, C>, mut aim: Cause<K, C>) -> Result<(), Refusal<K>> {
        *aim.captured.request = self.number;
        match self.command {
            Command::Cast => world.cast(self.ability, aim),
            Command::Press => world.press(self.ability, aim),
            Command::Release => world.release(self.ability),
            Command::Cancel => world.cancel(self.ability).map(drop).map_err(|_| Refusal::NotGranted),
            Command::Aim => {
                // A held key's casts keep the request number of its press, even after a new aim.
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

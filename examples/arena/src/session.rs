//! One player's view of a fight, whether that runs here or on another machine.

mod guest;
mod host;
mod lobby;
mod message;

use std::fmt::Debug;

use attr_core::prelude::*;

pub use self::{guest::Guest, host::Host};
use crate::{
    Failure, Stat,
    fight::Fight,
    loadout::Loadout,
    options::{Company, Options},
    scene::{Scene, Steering},
};

/// Starts the fight that the options ask for, or joins it.
///
/// # Errors
/// If the content has mistakes, or the network cannot be used.
pub fn start(content: Content, options: &Options) -> Result<Box<dyn Session>, Failure> {
    Ok(match options.company {
        Company::Alone | Company::Host { .. } => Box::new(Host::new(content, options)?),
        Company::Join(address) => Box::new(Guest::join(content, address)?),
    })
}

/// What a player sees of a fight, and can do in it.
pub trait Session: Debug {
    /// Stats, effects and abilities.
    fn world(&self) -> &World<Stat>;

    /// Where everything is.
    fn scene(&self) -> &Scene;

    /// The player's own fighter, if there is one.
    fn player(&self) -> Option<ActorId>;

    /// The fight itself, to edit, if it runs here.
    fn fight_mut(&mut self) -> Option<&mut Fight>;

    /// Says where the player walks and points.
    fn steer(&mut self, steering: Steering);

    /// An ability's key goes down.
    ///
    /// # Errors
    /// Why it cannot start.
    fn press(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>>;

    /// An ability's key goes up.
    ///
    /// # Errors
    /// Why a charged ability cannot be cast.
    fn release(&mut self, ability: AbilityId) -> Result<(), Refusal<Stat>>;

    /// Gives the player these slots and bindings.
    fn equip(&mut self, loadout: &Loadout);

    /// Moves on by one [`STEP`](crate::fight::STEP), and returns what has happened.
    ///
    /// # Errors
    /// If the fight cannot go on.
    fn step(&mut self) -> Result<Vec<Event<Stat>>, Failure>;

    /// Takes out the messages that wait for the player.
    fn take_notices(&mut self) -> Vec<String>;
}

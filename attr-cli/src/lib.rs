#![doc = include_str!("../README.md")]

mod check;
mod command;
mod console;
mod diagnostic;
#[cfg(feature = "edit")]
mod edit;
mod explain;
mod game;
mod loadout;
mod number;
mod schema;
mod show;
mod sim;
mod template;

use std::{env, ffi::OsString, fmt, io::Write, process::ExitCode};

use attr_core::{AttributeData, AttributeType, EffectContext, world::Behaviour};
use serde::de::DeserializeOwned;

use crate::{console::Console, game::Game};

/// Runs the tool for a game with one kind of actor, no behaviours and no context.
#[must_use = "return it from `main`"]
pub fn run<T: AttributeData + DeserializeOwned + 'static>() -> ExitCode {
    Tool::<T::Attribute>::new().actor::<T>().run()
}

/// The tool for a game whose attributes are `K` and whose context is `C`.
///
/// ```no_run
/// # use attr_core::prelude::*;
/// # #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)] enum Stat { Attack }
/// # #[derive(AttributeData, serde::Deserialize)] #[attribute(types = Stat)]
/// # struct Hero { #[attribute(type = "Attack")] attack: f32 }
/// # #[derive(AttributeData, serde::Deserialize)] #[attribute(types = Stat)]
/// # struct Monster { #[attribute(type = "Attack")] attack: f32 }
/// # #[derive(EffectContext, Clone, Debug, PartialEq)] struct Shot { pierces: bool }
/// # struct Thorns;
/// # impl Behaviour<Stat, Shot> for Thorns {}
/// fn main() -> std::process::ExitCode {
///     attr_cli::Tool::<Stat, Shot>::new().actor::<Hero>().actor::<Monster>().behaviour("thorns", Thorns).run()
/// }
/// ```
#[must_use = "call `run`"]
pub struct Tool<K: AttributeType, C: EffectContext = ()>(Game<K, C>);

impl<K: AttributeType, C: EffectContext> Tool<K, C> {
    /// A tool that knows no struct and no behaviour yet.
    pub fn new() -> Self {
        Self(Game::new())
    }

    /// Adds a kind of actor. A sheet is read as the struct that its header fits best.
    pub fn actor<T: AttributeData<Attribute = K> + DeserializeOwned + 'static>(self) -> Self {
        Self(self.0.actor::<T>())
    }

    /// Lets content name a behaviour.
    pub fn behaviour(self, name: &str, behaviour: impl Behaviour<K, C>) -> Self {
        Self(self.0.behaviour(name, behaviour))
    }

    /// Runs the command that the program was started with.
    #[must_use = "return it from `main`"]
    pub fn run(&self) -> ExitCode {
        // These streams drop colour unless they are a terminal that wants it.
        let (out, err) = (&mut anstream::stdout(), &mut anstream::stderr());
        command::run(&self.0, env::args_os().collect(), &mut Console { out, err, has_colour: true })
    }

    /// Runs a command line, whose first item is the program's name, and prints to `out` and `err`
    /// without colour. A game's tests can check its files this way.
    #[must_use]
    pub fn run_with(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        out: &mut dyn Write,
        err: &mut dyn Write,
    ) -> ExitCode {
        let arguments = arguments.into_iter().map(Into::into).collect();
        command::run(&self.0, arguments, &mut Console { out, err, has_colour: false })
    }
}

impl<K: AttributeType, C: EffectContext> Default for Tool<K, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: AttributeType, C: EffectContext> fmt::Debug for Tool<K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(self.0.builder()).finish()
    }
}

//! A top-down brawler whose stats, effects and abilities all come from attr.
//!
//! Start with [`fighter`], the only place where a stat is declared, and then [`fight`], which joins
//! a world to a floor.

pub mod aim;
pub mod bot;
pub mod fight;
pub mod fighter;
pub mod headless;
pub mod loadout;
pub mod map;
pub mod options;
pub mod scene;
pub mod session;
pub mod window;

pub use fighter::{Fighter, Stat};

/// Why the program cannot go on, in words for its user.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

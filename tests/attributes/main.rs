//! `Attributes`: modifiers, derived stats, pools, explanations and saves.

mod characters;
mod derived;
mod explanations;
mod model;
mod pools;
mod properties;
mod rounding;
mod saves;
mod values;
mod writes;

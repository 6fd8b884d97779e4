//! Tests of the arena, through its library and its command line.

mod command_line;
mod deliveries;
mod fights;
mod loadouts;
mod network;
mod ring;
mod window;

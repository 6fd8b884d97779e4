//! Loads the pinned saves, and prints each golden game's row of `golden.txt`. Every fifth row also has
//! digests of the game's saves and messages.

// The modules that it borrows hold tests, which belong to the root package.
#![cfg(not(test))]

#[path = "../../games"]
#[expect(unused, reason = "the tests use the rest")]
mod games {
    pub mod game;
    pub mod golden;
    pub mod grammar;
    pub mod node;
    pub mod random;
    pub mod recipe;
    pub mod schema;
    pub mod script;
    pub mod show;
    pub mod step;
}
#[path = "../../saves/version_2/mechanics.rs"]
mod mechanics;

use std::{iter, panic, time::Duration};

use attr_core::{
    net::{Client, ClientId, Server, Settings},
    prelude::*,
    save::SavedWorld,
};
// The modules find one another at the root of the crate.
use games::{game::Loaded, random::hash, show::Show, *};

fn main() {
    panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    mechanics::variables_and_what_formulas_read_load();
    mechanics::reactions_and_chains_load();
    mechanics::auras_and_owners_load();
    mechanics::cooldowns_and_random_streams_load();
    mechanics::items_load_worn_or_stored_by_the_game();
    for game in golden::games() {
        let mut row = golden::row(&game, &golden::trace(&game));
        if game.seed % 5 == 0 {
            let game = game.load().unwrap();
            row += &format!(" saves {:016x} wire {:016x}", saves(&game), wire(&game));
        }
        print(&row);
    }
}

/// A digest of a game's saves, in text and in binary, at every hundredth step.
fn saves(game: &Loaded<'_>) -> u64 {
    let (mut world, mut seen) = (game.world(), String::new());
    for steps in game.steps.chunks(100) {
        steps.iter().for_each(|step| _ = game.play(step, &mut world));
        let (text, binary) = (serde_json::to_string(&world.save()), postcard::to_allocvec(&world.save()));
        let saved: SavedWorld = postcard::from_bytes(binary.as_ref().unwrap()).unwrap();
        world = World::restore(world.rules().clone(), saved).unwrap().0;
        seen += &format!("{}{binary:?}", text.unwrap());
    }
    hash(&seen)
}

/// A digest of the messages between a game's server and a client, and of the world that the client ends with.
fn wire(game: &Loaded<'_>) -> u64 {
    const TICK: Duration = Duration::from_millis(50);
    let (mut world, mut seen) = (game.world(), String::new());
    let mut server = Server::new(&mut world, Settings::default());
    let mut client = Client::new(world.rules().clone(), Settings::default());
    server.connect(ClientId(0));
    for steps in game.steps.chunks(4) {
        steps.iter().for_each(|step| _ = game.play(step, &mut world));
        if let Some(actor) = world.actors().next() {
            server.set_owner(actor.id(), ClientId(0));
        }
        client.send(|message| {
            seen += &format!("{message:?}");
            server.receive(&mut world, ClientId(0), message).unwrap();
        });
        server.advance(&mut world, TICK);
        client.advance(TICK);
        server.send(&mut world, |_, message| {
            seen += &format!("{message:?}");
            client.receive(message).unwrap();
        });
        iter::from_fn(|| client.next_event()).for_each(drop);
    }
    hash(&(seen + &client.world().show()))
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

/// This target has no standard output, so `run.mjs` supplies one.
#[cfg(target_family = "wasm")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(start: *const u8, length: usize);
    }
    print_line(line.as_ptr(), line.len());
}

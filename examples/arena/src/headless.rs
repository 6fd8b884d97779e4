//! A fight with no window.

use std::{
    fmt, thread,
    time::{Duration, Instant},
};

use attr_core::{files::ContentFiles, prelude::*};

use crate::{
    Failure, Stat,
    bot::{Bot, Intent},
    fight::STEP,
    loadout::Loadout,
    options::{Company, Options},
    scene::{Scene, Side},
    session::{self, Session},
};

/// How many steps a host lets pass between looks at its content files.
const STEPS_PER_LOOK: u128 = 30;

/// Runs a fight of bots for `length`, and prints the result. Alone it runs as fast as it can, and
/// in company by the clock.
///
/// # Errors
/// If the content has mistakes, or the network cannot be used.
pub fn run(options: &Options, length: Duration) -> Result<(), Failure> {
    let mut files = ContentFiles::open(&options.content)?;
    let mut session = session::start(files.content().clone(), options)?;
    session.equip(&Loadout::starter(files.content()));
    let mut bot = Bot::new(options.seed);
    let mut due = Instant::now();
    for step in 0..length.as_nanos() / STEP.as_nanos() {
        play(&mut bot, &mut *session);
        let outcome = session.step();
        session.take_notices().iter().for_each(|notice| println!("{notice}"));
        match outcome {
            Ok(_) => {}
            // A guest whose host has left still has a result.
            Err(failure) if session.player().is_some() => {
                println!("{failure}");
                break;
            }
            Err(failure) => return Err(failure),
        }
        if options.company != Company::Alone {
            if step % STEPS_PER_LOOK == 0 {
                follow_files(&mut files, &mut *session).unwrap_or_else(|failure| eprintln!("{failure}"));
            }
            due += STEP;
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
    if let (Company::Join(address), None) = (options.company, session.player()) {
        return Err(format!("no host answered at {address}").into());
    }
    println!("{}", standings(session.world(), session.scene()));
    Ok(())
}

/// Lets a bot take the player's place, if there is a player.
fn play(bot: &mut Bot, session: &mut dyn Session) {
    let Some(player) = session.player() else { return };
    let Intent { steering, release, press } = bot.play(player, session.world(), session.scene());
    session.steer(steering);
    _ = release.map(|ability| session.release(ability));
    _ = press.map(|ability| session.press(ability));
}

fn follow_files(files: &mut ContentFiles, session: &mut dyn Session) -> Result<(), Failure> {
    if let Some(fight) = session.fight_mut()
        && let Some(content) = files.reload_settled()
    {
        let losses = fight.world.reload(content?.clone())?;
        println!("Reloaded the content");
        losses.iter().for_each(|loss| println!("{loss}"));
    }
    Ok(())
}

/// The score, and each fighter's part in it.
fn standings(world: &World<Stat>, scene: &Scene) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let [blue, red] = scene.score;
        write!(f, "After {:.1} s: Blue {blue}, Red {red}. ", world.time().as_secs_f64())?;
        match Side::BOTH.into_iter().find(|&side| scene.score[side as usize] > blue.min(red)) {
            Some(winner) => writeln!(f, "{winner} wins.")?,
            None => writeln!(f, "A draw.")?,
        }
        write!(f, "\nSide  Fighter     Kills  Deaths  Health")?;
        for (actor, body) in world.actors().filter_map(|actor| Some((actor, scene.bodies.get(&actor.id())?)))
        {
            let health = actor.get(Stat::Health);
            write!(
                f,
                "\n{:<4}  {actor:<10}  {:>5}  {:>6}  {health:>6.0}",
                body.side, body.kills, body.deaths
            )?;
        }
        Ok(())
    })
}

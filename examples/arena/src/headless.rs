//! A fight with no window.

use std::{fmt, time::Duration};

use attr_core::{files, prelude::*};

use crate::{
    Failure, Stat,
    fight::Fight,
    options::Options,
    scene::{Scene, Side},
};

/// Runs bots for `length` of the fight's time, and returns the result.
///
/// # Errors
/// If the content has mistakes.
pub fn run(options: &Options, length: Duration) -> Result<String, Failure> {
    let mut fight = Fight::new(files::load(&options.content)?, options.seed)?;
    for side in Side::BOTH {
        (0..options.bots).try_for_each(|_| fight.add_bot(side).map(drop))?;
    }
    while fight.world.time() < length {
        fight.step()?;
    }
    Ok(standings(&fight.world, &fight.scene).to_string())
}

/// The score, and each fighter's part in it.
pub fn standings(world: &World<Stat>, scene: &Scene) -> impl fmt::Display {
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

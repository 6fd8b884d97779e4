//! The frame by hand, and in the libraries that leave timers to the game.

use game_stat::prelude::StatModifierHandle;
use immediate_stats::StatContainer;

use super::work::{BUFFS, LIFE, READ, frames_left, warmed};
use crate::{
    characters::{
        self,
        reference::{Character, term},
        work::{ATTRIBUTES, bases},
    },
    harness::checksum,
};

/// It stores its next deadline, so that a frame looks at its buffs only when one is due.
struct Actor {
    character: Character,
    /// Each buff's modifier and deadline.
    buffs: Vec<(usize, u32, u32)>,
    next_deadline: u32,
}

impl Actor {
    fn apply(&mut self, buff: usize, deadline: u32) {
        let (operator, amount) = term(BUFFS[buff]);
        self.buffs.push((buff, self.character.add(buff, operator, amount), deadline));
        self.next_deadline = self.next_deadline.min(deadline);
    }
}

pub fn reference(actors: usize) -> impl FnMut() -> u64 {
    let spawn = |(place, left): (usize, [u32; 3])| {
        let mut actor =
            Actor { character: Character::new(&bases(place)), buffs: Vec::new(), next_deadline: u32::MAX };
        left.into_iter().enumerate().for_each(|(buff, left)| actor.apply(buff, left));
        actor
    };
    let mut actors: Vec<Actor> = frames_left(actors).into_iter().enumerate().map(spawn).collect();
    let (mut now, mut ended) = (0, Vec::new());
    warmed(move || {
        now += 1;
        for (place, actor) in actors.iter_mut().enumerate().filter(|(_, actor)| actor.next_deadline <= now) {
            for (buff, modifier, _) in actor.buffs.extract_if(.., |&mut (.., deadline)| deadline <= now) {
                actor.character.remove(modifier);
                ended.push((place, buff));
            }
            actor.next_deadline =
                actor.buffs.iter().map(|&(.., deadline)| deadline).min().unwrap_or(u32::MAX);
        }
        let expired = ended.drain(..).map(|(place, buff)| actors[place].apply(buff, now + LIFE)).count();
        let read = |actor: &Actor| checksum(READ.into_iter().map(|index| actor.character.current[index]));
        expired as u64 + actors.iter().map(read).sum::<u64>()
    })
}

/// Counts each buff down, and lists those that expire. They start again.
pub fn count_down(left: &mut [[u32; 3]], ended: &mut Vec<(usize, usize)>) {
    ended.clear();
    for (place, left) in left.as_flattened_mut().iter_mut().enumerate() {
        *left -= 1;
        if *left == 0 {
            ended.push((place / 3, place % 3));
            *left = LIFE;
        }
    }
}

pub fn game_stat(actors: usize) -> impl FnMut() -> u64 {
    type Stats = [game_stat::prelude::Stat<2>; ATTRIBUTES];
    let apply = |stats: &mut Stats, buff: usize| {
        stats[buff].add_modifier(characters::game_stat::modifier(BUFFS[buff]))
    };
    let mut stats: Vec<Stats> =
        (0..actors).map(|actor| bases(actor).map(game_stat::prelude::Stat::new)).collect();
    let mut handles: Vec<[Option<StatModifierHandle>; 3]> =
        stats.iter_mut().map(|stats| [0, 1, 2].map(|buff| Some(apply(stats, buff)))).collect();
    let (mut left, mut ended) = (frames_left(actors), Vec::new());
    warmed(move || {
        count_down(&mut left, &mut ended);
        ended.iter().for_each(|&(actor, buff)| handles[actor][buff] = None);
        ended.iter().for_each(|&(actor, buff)| handles[actor][buff] = Some(apply(&mut stats[actor], buff)));
        let read = |stats: &Stats| checksum(READ.into_iter().map(|index| stats[index].value()));
        ended.len() as u64 + stats.iter().map(read).sum::<u64>()
    })
}

/// Every frame resets every stat and applies every live buff, as that library is meant to be used.
pub fn immediate_stats(actors: usize) -> impl FnMut() -> u64 {
    type Stats = [immediate_stats::Stat; ATTRIBUTES];
    let mut stats: Vec<Stats> =
        (0..actors).map(|actor| bases(actor).map(|base| immediate_stats::Stat::new(base as i32))).collect();
    let buffs = vec![BUFFS.map(characters::immediate_stats::modifier); actors];
    let (mut left, mut ended) = (frames_left(actors), Vec::new());
    warmed(move || {
        count_down(&mut left, &mut ended);
        for (stats, buffs) in stats.iter_mut().zip(&buffs) {
            stats.iter_mut().for_each(StatContainer::reset_modifiers);
            stats.iter_mut().zip(buffs).for_each(|(stat, &buff)| stat.apply(buff));
        }
        let read = |stats: &Stats| checksum(READ.into_iter().map(|index| stats[index].total() as f32));
        ended.len() as u64 + stats.iter().map(read).sum::<u64>()
    })
}

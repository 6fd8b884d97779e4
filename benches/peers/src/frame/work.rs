//! The frame that every library is given.

use crate::characters::work::Bonus;

/// A buff lasts this many frames, so one in a hundred expires in each.
pub const LIFE: u32 = 100;

/// Every actor has all three, each on the attribute with its index.
pub const BUFFS: [Bonus; 3] = [Bonus::Share(0.25), Bonus::Flat(4.0), Bonus::Flat(8.0)];

/// The attributes that are read from every actor.
pub const READ: [usize; 2] = [0, 1];

/// The frames left on each actor's buffs at the start. Each number is equally common, and they are
/// shuffled, so that the expiries of one frame lie scattered through memory.
pub fn frames_left(actors: usize) -> Vec<[u32; 3]> {
    let mut left: Vec<u32> = (1..=LIFE).cycle().take(actors * 3).collect();
    let mut random = 1_u64;
    for place in (1..left.len()).rev() {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        left.swap(place, (random >> 33) as usize % (place + 1));
    }
    left.as_chunks().0.to_vec()
}

/// Runs two whole lives of frames, so that every buffer has reached its size.
pub fn warmed(mut frame: impl FnMut() -> u64) -> impl FnMut() -> u64 {
    (0..2 * LIFE).for_each(|_| _ = frame());
    frame
}

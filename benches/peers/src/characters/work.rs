//! The work that every library is given.

pub const ATTRIBUTES: usize = 17;
/// The attribute that is read.
pub const HEALTH: usize = 0;

/// One character's starting values.
pub type Bases = [f32; ATTRIBUTES];

/// Multiples of four, so that a library that counts in integers gives the same results.
pub fn bases(character: usize) -> Bases {
    std::array::from_fn(|attribute| (100 + 4 * ((character + attribute) % 200)) as f32)
}

#[derive(Clone, Copy)]
pub enum Bonus {
    Flat(f32),
    /// Scales the base and the flat bonuses.
    Share(f32),
}

/// Many characters in one library. The reads return a checksum of [`HEALTH`].
pub trait Crowd {
    /// Replaces the crowd with one character for each row.
    fn create(&mut self, roster: &[Bases]);

    /// Gives every character these lasting bonuses, by attribute.
    fn equip(&mut self, bonuses: &[(usize, Bonus)]);

    fn read(&mut self) -> u64;

    /// For each character: adds the bonus, reads, removes it and reads again.
    fn add_and_remove(&mut self, bonus: Bonus) -> u64;
}

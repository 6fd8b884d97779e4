//! What a programmer would write by hand: two arrays, a list of modifiers, four operators and a clamp.

use super::work::{ATTRIBUTES, Bases, Bonus, Crowd, HEALTH};
use crate::harness::{checksum, rough_checksum};

const RANGES: [(f32, f32); ATTRIBUTES] = [(0.0, 99_999.0); ATTRIBUTES];

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Multi,
    FinalMulti,
    FinalAdd,
}

struct Modifier {
    id: u32,
    attribute: u8,
    operator: Operator,
    amount: f32,
}

pub struct Character {
    bases: Bases,
    pub current: Bases,
    modifiers: Vec<Modifier>,
    next_id: u32,
}

impl Character {
    pub fn new(bases: &Bases) -> Self {
        let bases = std::array::from_fn(|index| bases[index].clamp(RANGES[index].0, RANGES[index].1));
        Self { bases, current: bases, modifiers: Vec::new(), next_id: 0 }
    }

    pub fn add(&mut self, attribute: usize, operator: Operator, amount: f32) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        self.modifiers.push(Modifier { id, attribute: attribute as u8, operator, amount });
        self.recompute(attribute);
        id
    }

    pub fn remove(&mut self, id: u32) {
        if let Some(index) = self.modifiers.iter().position(|modifier| modifier.id == id) {
            let attribute = self.modifiers.remove(index).attribute;
            self.recompute(attribute.into());
        }
    }

    fn recompute(&mut self, attribute: usize) {
        let (mut add, mut multi, mut final_multi, mut final_add) = (0.0, 1.0, 1.0, 0.0);
        for modifier in self.modifiers.iter().filter(|modifier| usize::from(modifier.attribute) == attribute)
        {
            match modifier.operator {
                Operator::Add => add += modifier.amount,
                Operator::Multi => multi += modifier.amount,
                Operator::FinalMulti => final_multi += modifier.amount,
                Operator::FinalAdd => final_add += modifier.amount,
            }
        }
        let value = (self.bases[attribute] * multi + add) * final_multi + final_add;
        self.current[attribute] = value.clamp(RANGES[attribute].0, RANGES[attribute].1);
    }
}

pub fn term(bonus: Bonus) -> (Operator, f32) {
    // The work uses two of the operators. The compiler must not be able to drop the other two.
    let operators = [Operator::Add, Operator::Multi, Operator::FinalMulti, Operator::FinalAdd];
    match (bonus, std::hint::black_box(operators)) {
        (Bonus::Flat(amount), [add, ..]) => (add, amount),
        (Bonus::Share(amount), [_, _, final_multi, _]) => (final_multi, amount),
    }
}

#[derive(Default)]
pub struct Characters(Vec<Character>);

impl Crowd for Characters {
    fn create(&mut self, roster: &[Bases]) {
        self.0.clear();
        self.0.extend(roster.iter().map(Character::new));
    }

    fn equip(&mut self, bonuses: &[(usize, Bonus)]) {
        for character in &mut self.0 {
            for &(attribute, bonus) in bonuses {
                let (operator, amount) = term(bonus);
                character.add(attribute, operator, amount);
            }
        }
    }

    fn read(&mut self) -> u64 {
        checksum(self.0.iter().map(|character| character.current[HEALTH]))
    }

    fn add_and_remove(&mut self, bonus: Bonus) -> u64 {
        let (operator, amount) = term(bonus);
        rough_checksum(self.0.iter_mut().map(|character| {
            let id = character.add(HEALTH, operator, amount);
            let with = character.current[HEALTH];
            character.remove(id);
            with + character.current[HEALTH]
        }))
    }
}

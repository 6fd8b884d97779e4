use attr_core::prelude::*;

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Stat {
    MaxHealth,
    Speed,
    Luck,
}

// The macro finds the first, the type checker the second and constant evaluation the third.
#[derive(AttributeData)]
#[attribute(types = Stat)]
struct Hero {
    #[attribute(mni = 0)]
    speed: f32,
    #[attribute(type = "MaxHelth")]
    max_health: f32,
    #[attribute(max = 300)]
    luck: u8,
}

fn main() {
    let hero = Hero { speed: 1.0, max_health: 1.0, luck: 1 };
    let _ = (hero.speed(), hero.max_health(), hero.luck(), Attributes::new(&hero));
}

//! Formulas and moving bounds.

use std::cell::RefCell;

use attr_core::{math, prelude::*};

thread_local!(static EVALUATED: RefCell<String> = const { RefCell::new(String::new()) });

/// Notes that a formula ran.
fn traced(formula: char, value: f32) -> f32 {
    EVALUATED.with_borrow_mut(|trace| trace.push(formula));
    value
}

/// The formulas that `write` runs, in alphabetical order.
fn evaluated<R>(write: impl FnOnce() -> R) -> String {
    EVALUATED.take();
    write();
    let mut formulas: Vec<char> = EVALUATED.take().chars().collect();
    formulas.sort_unstable();
    formulas.into_iter().collect()
}

#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
enum Node {
    D,
    A,
    E,
    C,
    B,
}

#[derive(AttributeData, Default)]
#[attribute(types = Node)]
struct Diamond {
    #[attribute(max = 10)]
    a: f32,
    #[attribute(formula = traced('b', 2.0 * a))]
    b: f32,
    #[attribute(formula = traced('c', 3.0 * a))]
    c: f32,
    #[attribute(formula = traced('d', b + c))]
    d: f32,
    #[attribute]
    e: f32,
}

#[derive(AttributeData, Default)]
#[attribute(types = Node)]
struct Shuffled {
    #[attribute(formula = 3.0 * a)]
    c: f32,
    #[attribute(formula = b + c)]
    d: f32,
    #[attribute]
    a: f32,
    #[attribute(formula = 2.0 * a)]
    b: f32,
}

#[test]
fn a_diamond_settles_in_any_field_order() {
    let ordered = Attributes::new(&Diamond { a: 1.0, ..Diamond::default() });
    for mut stats in [ordered, Attributes::new(&Shuffled { a: 1.0, ..Shuffled::default() })] {
        assert_eq!(stats.get(Node::D), 5.0);
        stats.set_base(Node::A, 10.0).unwrap();
        assert_eq!(stats.get(Node::D), 50.0);
    }
}

#[test]
fn a_write_recomputes_only_what_follows_from_it_and_each_once() {
    let mut stats = Attributes::new(&Diamond::default());
    assert_eq!(evaluated(|| stats.set_base(Node::A, 10.0)), "bcd");
    assert_eq!(evaluated(|| stats.add_modifier(Modifier::add(Node::C, 1.0))), "cd");
    assert_eq!(evaluated(|| stats.set_base(Node::E, 1.0)), "");
    assert_eq!(evaluated(|| stats.add_modifier(Modifier::add(Node::A, 1.0))), "", "A is at its cap");
    assert_eq!(evaluated(|| stats.get(Node::D)), "");
}

#[test]
fn a_batch_recomputes_each_value_once() {
    let mut stats = Attributes::new(&Diamond::default());
    let modifiers = [Node::D, Node::B, Node::A, Node::A].map(|node| Modifier::add(node, 1.0));
    assert_eq!(evaluated(|| stats.add_modifiers(modifiers)), "bcd");
    assert_eq!(stats.get(Node::D), 12.0);
}

#[test]
fn a_formula_reads_modified_inputs_and_takes_the_bases_place() {
    use crate::characters::{Stat::*, hero};

    let mut stats = hero(0.0, 100.0);
    stats.add_modifiers([Modifier::add(Vitality, 4.6), Modifier::multi(MaxHealth, 0.2)]).unwrap();
    assert_eq!((stats.get(Vitality), stats.get(MaxHealth), stats.base(MaxHealth)), (5.0, 180.0, 100.0));
}

#[test]
fn leagues_soft_speed_cap_is_a_second_attribute() {
    fn soft_cap(speed: f32) -> f32 {
        match speed {
            ..220.0 => 0.5 * speed + 110.0,
            ..=415.0 => speed,
            ..=490.0 => 0.8 * speed + 83.0,
            _ => 0.5 * speed + 230.0,
        }
    }
    #[derive(AttributeData)]
    struct Champion {
        #[attribute]
        raw_speed: f32,
        #[attribute(formula = soft_cap(raw_speed))]
        speed: f32,
    }
    use ChampionAttribute::*;

    let champion = |raw_speed| Attributes::new(&Champion { raw_speed, speed: 0.0 });
    assert_eq!([445.0, 180.0].map(|raw| champion(raw).get(Speed)), [439.0, 200.0]);
    let mut stats = champion(400.0);
    stats.add_modifier(Modifier::multi(RawSpeed, 0.5)).unwrap();
    assert_eq!(stats.get(Speed), 530.0);
}

#[derive(AttributeData, Default)]
struct Bounded {
    #[attribute]
    floor: f32,
    #[attribute]
    cap: f32,
    #[attribute(min = floor, max = cap)]
    armour: f32,
}

#[test]
fn a_moving_bound_limits_the_result_and_spares_the_base() {
    use BoundedAttribute::*;

    let mut stats = Attributes::new(&Bounded { floor: 0.0, cap: 50.0, armour: 80.0 });
    assert_eq!((stats.get(Armour), stats.base(Armour), stats.limits(Armour)), (50.0, 80.0, (0.0, 50.0)));
    stats.add_modifier(Modifier::add(Cap, 100.0)).unwrap();
    assert_eq!(stats.get(Armour), 80.0);
}

#[test]
fn the_minimum_wins_when_bounds_cross() {
    let stats = Attributes::new(&Bounded { floor: 60.0, cap: 50.0, armour: 55.0 });
    assert_eq!(stats.get(BoundedAttribute::Armour), 60.0);
}

#[test]
fn a_formula_that_gives_nan_yields_the_base_and_says_so() {
    #[derive(AttributeData)]
    struct Odd {
        #[attribute]
        input: f32,
        #[attribute(formula = 1.0 / math::sqrt(input))]
        output: f32,
    }
    use OddAttribute::*;

    let mut stats = Attributes::new(&Odd { input: -1.0, output: 7.0 });
    assert_eq!(stats.get(Output), 7.0);
    let explanation = stats.explain(Output);
    assert!(explanation.to_string().contains("is not a number, so the base of 7 stands"), "{explanation}");
    assert_eq!(explanation.formula.unwrap().result, None);

    stats.set_base(Input, 0.0).unwrap();
    assert_eq!(stats.get(Output), f32::MAX);
}

#[test]
fn a_formula_follows_a_pool() {
    #[derive(AttributeData)]
    struct Berserker {
        #[attribute(formula = attack + (max_health - health) / 2.0)]
        attack: f32,
        #[attribute(max = max_health, pool)]
        health: f32,
        #[attribute]
        max_health: f32,
    }
    use BerserkerAttribute::*;

    let mut stats = Attributes::new(&Berserker { attack: 10.0, health: 100.0, max_health: 100.0 });
    stats.add_to_pool(Health, -40.0).unwrap();
    assert_eq!(stats.get(Attack), 30.0);
    stats.set_base(MaxHealth, 50.0).unwrap();
    assert_eq!(stats.get(Attack), 10.0);
}

#[test]
fn changes_cross_from_one_word_of_attributes_to_the_next() {
    macro_rules! wide {
        ($($filler:ident)*) => {
            #[derive(AttributeData, Default)]
            struct Wide {
                #[attribute(formula = last + 1.0)]
                first: f32,
                $(#[attribute] $filler: f32,)*
                #[attribute(formula = a * 2.0)]
                last: f32,
            }
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa bb cc dd ee ff gg hh);
    use WideAttribute::{A, First, Last};

    let mut stats = Attributes::new(&Wide::default());
    stats.set_base(A, 5.0).unwrap();
    assert_eq!(stats.get(First), 11.0);
    assert_eq!(stats.changed().iter().collect::<Vec<_>>(), [First, A, Last]);
}

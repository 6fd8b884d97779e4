//! Which names in an expression are fields, and the order of evaluation.

use attr_core::{math, prelude::*};

#[test]
fn inputs_come_first_in_any_field_order() {
    macro_rules! diamond {
        ($($field:ident $(= $formula:expr)?),*) => {{
            #[derive(AttributeData, Default)]
            struct Diamond {
                $(#[attribute($(formula = $formula)?)] $field: f32,)*
            }
            let mut stats = Attributes::new(&Diamond { a: 1.0, ..Diamond::default() });
            assert_eq!(stats.get(DiamondAttribute::D), 5.0);
            stats.set_base(DiamondAttribute::A, 10.0).unwrap();
            assert_eq!(stats.get(DiamondAttribute::D), 50.0);
        }};
    }
    diamond!(a, b = 2.0 * a, c = 3.0 * a, d = b + c);
    diamond!(d = b + c, c = 3.0 * a, b = 2.0 * a, a);
    diamond!(b = 2.0 * a, d = b + c, a, c = 3.0 * a);
}

#[allow(non_upper_case_globals)]
const level: f32 = 100.0;

fn bonus(input: f32) -> f32 {
    input + 0.5
}

struct Point {
    abs: f32,
}

#[derive(AttributeData, Default)]
struct Names {
    #[attribute]
    level: f32,
    #[attribute]
    bonus: f32,
    #[attribute]
    abs: f32,
    #[attribute(formula = self::level + level)]
    outer_item: f32,
    #[attribute(formula = bonus((-level).abs()))]
    callee_and_method: f32,
    #[attribute(formula = Point { abs }.abs)]
    shorthand: f32,
    #[attribute(formula = { let mut levels = level; levels *= 2.0; if levels >= 4.0 { math::pow(levels, 2.0) } else { -1.0 } })]
    block: f32,
}

#[test]
fn only_a_bare_name_in_value_position_is_a_field() {
    use NamesAttribute as Name;
    let stats = Attributes::new(&Names { level: 3.0, bonus: 1000.0, abs: 7.0, ..Names::default() });
    for (name, inputs, value) in [
        (Name::OuterItem, [Name::Level], 103.0),
        (Name::CalleeAndMethod, [Name::Level], 3.5),
        (Name::Shorthand, [Name::Abs], 7.0),
        (Name::Block, [Name::Level], 36.0),
    ] {
        let formula = Names::SCHEMA.field(name).unwrap().formula().unwrap();
        assert_eq!((formula.inputs(), stats.get(name)), (&inputs[..], value), "{name}");
    }
}

#[test]
fn a_formula_is_shown_as_it_was_written() {
    let texts: Vec<_> = Names::FIELDS.iter().filter_map(|field| Some(field.formula()?.text())).collect();
    let expected = [
        "self::level + level",
        "bonus((-level).abs())",
        "Point { abs }.abs",
        "{ let mut levels = level; levels *= 2.0; if levels >= 4.0 { math::pow(levels, 2.0) } else { -1.0 } }",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn formulas_run_in_the_runtimes_number_type() {
    #[derive(AttributeData)]
    #[attribute(value = f64)]
    struct Idle {
        #[attribute]
        mines: u32,
        #[attribute(formula = mines / 2.0 + 1e12)]
        income: f64,
    }
    let stats = Attributes::new(&Idle { mines: 5, income: 0.0 });
    assert_eq!(stats.get(IdleAttribute::Income), 1_000_000_000_002.5);
}

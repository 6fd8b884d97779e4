//! The language of formulas.

use attr_core::content::{Formula, Magnitude};

fn formula(text: &str) -> Magnitude {
    Magnitude::Formula(Formula::from(text))
}

#[track_caller]
fn gives(cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        let result = formula(text).preview(|name| match name {
            "level" => 3.0,
            "source.Attack" => 10.0,
            "random" => 0.25,
            _ => panic!("`{text}` read `{name}`"),
        });
        assert_eq!(result, Ok(expected), "{text}");
    }
}

#[track_caller]
fn error(text: &str) -> String {
    formula(text).preview(|_| 1.0).expect_err(text).to_string()
}

#[test]
fn numbers_have_fractions_exponents_and_percentages() {
    gives(&[
        ("7", 7.0),
        (".5", 0.5),
        ("2.", 2.0),
        ("1e3", 1000.0),
        ("25E-2", 0.25),
        ("30%", 0.3),
        ("true", 1.0),
    ]);
}

#[test]
fn operators_bind_as_in_arithmetic() {
    gives(&[
        ("20 + 0.5 * source.Attack", 25.0),
        ("(2 + 3) * 4", 20.0),
        ("10 - 3 - 2", 5.0),
        ("24 / 4 / 2", 3.0),
        ("24 / 4 * 2", 12.0),
        ("-2 + 5", 3.0),
        ("2 - -level", 5.0),
        ("+2 * -3", -6.0),
        ("1 + 2 < 2 + 2", 1.0),
        ("1 or 1 and 0", 1.0),
        ("1 || 1 && 0", 1.0),
        ("not 0 and 0", 0.0),
        ("not 1 == 2", 1.0),
        ("!5", 0.0),
        ("\t1\n+ 2 ", 3.0),
    ]);
}

#[test]
fn comparisons_give_one_or_zero() {
    for (operator, results) in [
        ("<", [1, 0, 0]),
        ("<=", [1, 1, 0]),
        ("==", [0, 1, 0]),
        ("!=", [1, 0, 1]),
        (">=", [0, 1, 1]),
        (">", [0, 0, 1]),
    ] {
        for (left, expected) in [2, 3, 4].into_iter().zip(results) {
            gives(&[(&format!("{left} {operator} level"), expected.into())]);
        }
    }
}

#[test]
fn every_function_works() {
    gives(&[
        ("if(level > 2, 10, 20)", 10.0),
        ("if(level > 3, 10, 20)", 20.0),
        ("min(4, level, 5)", 3.0),
        ("max(4, level, 5)", 5.0),
        ("clamp(7, 0, 5)", 5.0),
        ("clamp(-7, 0, 5)", 0.0),
        ("clamp(level, 0, 5)", 3.0),
        ("clamp(level, 5, 0)", 5.0),
        ("floor(-1.5)", -2.0),
        ("ceil(1.2)", 2.0),
        ("round(2.5)", 3.0),
        ("round(-2.5)", -3.0),
        ("abs(-4)", 4.0),
        ("sqrt(16)", 4.0),
        ("round(1000 * exp(1))", 2718.0),
        ("round(1000 * ln(2))", 693.0),
        ("pow(2, level)", 8.0),
        ("random()", 0.25),
        ("random(10, 30)", 15.0),
    ]);
}

#[test]
fn rounding_and_comparing_agree_with_decimal_arithmetic() {
    gives(&[("0.1 + 0.2 == 0.3", 1.0), ("floor(100 * 0.29)", 29.0), ("ceil(100 * 0.07)", 7.0)]);
}

#[test]
fn a_branch_that_is_not_taken_reads_nothing() {
    gives(&[("if(1, 2, target.X)", 2.0), ("0 and target.X", 0.0), ("1 or target.X", 1.0)]);
}

#[test]
fn a_result_is_always_finite() {
    gives(&[("sqrt(-level)", 0.0), ("1 / (level - 3)", f64::MAX), ("-pow(1e300, level)", f64::MIN)]);
}

#[test]
fn each_variable_is_read_by_its_own_name() {
    let names = "level stacks held combo chain source.A target.B ability.c context.d given.e hit.amount \
                 hit.requested hit.mitigated hit.absorbed hit.dealt hit.overkill";
    let mut read = Vec::new();
    let sum = formula(&names.replace(' ', " + ")).preview(|name| {
        read.push(name.to_owned());
        1.0
    });
    assert_eq!((sum, read.join(" ").as_str()), (Ok(16.0), names));
}

#[test]
fn a_table_by_level_holds_beyond_its_ends() {
    let table = Magnitude::from("[10, 20, 30%]");
    let values = [-1.0, 1.0, 2.0, 3.0, 9.0].map(|level| table.preview(|_| level).unwrap());
    assert_eq!(values, [10.0, 10.0, 20.0, 0.3, 0.3]);
}

#[test]
fn an_error_gives_the_column_and_what_to_write() {
    for (text, column, message) in [
        ("", 1, "expected a number, a name or `(`, but the formula ends"),
        ("1 +", 4, "expected a number, a name or `(`, but the formula ends"),
        ("(1 + 2", 7, "expected an operator or `)`, but the formula ends"),
        ("2 level", 3, "expected an operator, found `level`"),
        ("source.é × 2", 10, "expected an operator, found `×`"),
        ("level = 2", 7, "write `==` to compare"),
        ("2 ^ level", 3, "write `pow(x, exponent)` for a power"),
        ("1 < level < 5", 11, "comparisons cannot be chained; join them with `and`"),
        ("level / 0", 9, "this divides by zero"),
        ("1 + 1e999", 5, "`1e999` is not a finite number"),
        ("1.2.3", 1, "`1.2.3` is not a finite number"),
        ("min(1 2)", 7, "expected `,` or `)`, found `2`"),
        ("1 + flor(2)", 5, "unknown function `flor`; did you mean `floor`?"),
        ("clamp(1, 2)", 1, "`clamp` is written `clamp(x, low, high)`"),
        ("2 * levl", 5, "unknown variable `levl`; did you mean `level`?"),
        ("sorce.Attack", 1, "unknown variable `sorce.Attack`; did you mean `source.Attack`?"),
        ("Armour", 1, "unknown variable `Armour`; an attribute is `source.Armour` or `target.Armour`"),
    ] {
        assert_eq!(error(text), format!("in `{text}`, column {column}: {message}"));
    }
}

#[test]
fn every_wrong_name_in_a_formula_is_reported() {
    assert_eq!(error("levl + stack + flor(1)").lines().count(), 3);
}

#[test]
fn depth_and_length_are_limited() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("-", ""), ("not ", "")] {
        let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        gives(&[(&nested(32), 1.0)]);
        assert!(error(&nested(33)).ends_with("nested deeper than the limit of 32"), "{open}");
    }
    let longest = format!("{}11", "1+".repeat(511));
    gives(&[(&longest, 522.0)]);
    assert!(error(&(longest + "1")).ends_with("longer than the limit of 1024 characters"));
}

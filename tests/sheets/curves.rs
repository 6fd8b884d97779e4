//! Level curves.

use attr_core::sheet::{self, Curves, Fault, Warning};

use crate::harness::{UnitAttribute::*, *};

#[track_caller]
fn curves(name: &str, text: &str) -> Curves<Unit> {
    sheet::curves_from_bytes(name, text.as_bytes()).unwrap()
}

#[track_caller]
fn refuse(text: &str) -> sheet::SheetError {
    sheet::curves_from_bytes::<Unit>("c.csv", text.as_bytes()).unwrap_err()
}

#[test]
fn values_are_linear_between_uneven_levels_and_flat_beyond() {
    let curves = curves("c.csv", "Name,1,5,25\nMax Health,100,140,540");
    for (level, value) in [
        (f64::NEG_INFINITY, 100.0),
        (f64::NAN, 100.0),
        (0.0, 100.0),
        (1.0, 100.0),
        (2.5, 115.0),
        (5.0, 140.0),
        (15.0, 340.0),
        (25.0, 540.0),
        (f64::INFINITY, 540.0),
    ] {
        assert_eq!(curves.value(MaxHealth, level), Some(value), "{level}");
    }
    assert_eq!((curves.value(Armor, 1), curves.levels()), (None, vec![1.0, 5.0, 25.0]));
}

#[test]
fn zombie_at_level_15_is_a_whole_struct() {
    let curves = sheet::load_curves::<Unit>(sample_path("levels.csv")).unwrap();
    assert_eq!(curves.groups().map(|(name, _)| name).collect::<Vec<_>>(), ["Wraith", "Zombie"]);
    // A third of the way from level 10 to level 25. Armor is the row that the groups share.
    let max_health = (140.5 + (1200.0 - 140.5) / 3.0_f64) as f32;
    let expected = Unit { attack: 22, armor: 2.5 / 3.0, ..unit("Zombie", max_health) };
    assert_eq!(curves.group("Zombie").unwrap().at(15).unwrap(), expected);
}

#[test]
fn ragged_row_ends_flat_and_a_gap_is_bridged() {
    let curves = curves("c.csv", "---,1,2,3,4\nMaxHP,10,20\nArmor,,2,,8");
    assert_eq!(curves.value(MaxHealth, 4), Some(20.0));
    assert_eq!([1, 3].map(|level| curves.value(Armor, level)), [Some(2.0), Some(5.0)]);
}

#[test]
fn integer_attribute_rounds_as_its_field_does() {
    let curves = curves("c.csv", "---,0,10\nAttack,0,5");
    assert_eq!([2, 3].map(|level| curves.value(Attack, level)), [Some(1.0), Some(2.0)]);
}

#[test]
fn curves_load_as_people_lay_them_out() {
    for (name, text) in [
        ("c.csv", "---,1.000000,11.000000\nZombie.HealthSet.MaxHealth,10.500000,20.500000"),
        ("c.csv", "Monsters 2\r\n\r\nStat;Level 11;Lv.1\r\nZombie.Max Health;20,5;10,5\r\n"),
        ("c.csv", "Monster,Stat,1,11\nZombie,MaxHP,10.5,20.5"),
        ("c.json", r#"[{"Name": "Zombie.MaxHealth", "1": 10.5, "11": 20.5}]"#),
        ("c.json", r#"{"Zombie": {"max_health": {"1": 10.5, "11": 20.5}}}"#),
        ("c.toml", "[Zombie]\nmax_health = { 1 = 10.5, 11 = 20.5 }"),
        ("c.ron", r#"{"Zombie": {"max_health": {1: 10.5, 11: 20.5}}}"#),
    ] {
        assert_eq!(
            curves(name, text).group("Zombie").unwrap().at(6).unwrap(),
            unit("Zombie", 15.5),
            "{text}"
        );
    }
}

#[test]
fn group_named_once_above_its_rows_covers_them() {
    let curves = curves("c.csv", "Monster,Stat,1\n,Armor,3\nZombie,MaxHP,10\n,Attack,4\nImp,MaxHP,5");
    let at = |group| curves.group(group).unwrap().at(1).unwrap();
    assert_eq!(at("Zombie"), Unit { attack: 4, armor: 3.0, ..unit("Zombie", 10.0) });
    assert_eq!(at("Imp"), Unit { armor: 3.0, ..unit("Imp", 5.0) });
    let [warning] = curves.warnings() else { panic!("{:?}", curves.warnings()) };
    assert_eq!((warning.line(), warning.kind()), (Some(4), &Warning::GroupFromAbove("Zombie".into())));
}

#[test]
fn apply_sets_only_what_has_a_curve() {
    let mut ada = Unit { armor: 9.0, ..unit("Ada", 10.0) };
    curves("c.csv", "---,1,3\nHealth,10,30\nMaxHP,10,50").apply(2, &mut ada);
    assert_eq!(ada, Unit { armor: 9.0, health: 20.0, ..unit("Ada", 30.0) });
}

#[test]
fn bad_points_and_repeats_are_all_reported() {
    assert_eq!(
        refuse("---,1,2\nMaxHP,0,2x\nArmor,1,2\nArmor,3,4").to_string().lines().collect::<Vec<_>>(),
        [
            "c.csv:2: MaxHealth is 0, below its minimum of 1 (row `MaxHP`, column B `1`)",
            "c.csv:2: `2x` is not a number (row `MaxHP`, column C `2`)",
            "c.csv:4: this row was already given on line 3 (row `Armor`)",
        ]
    );
    assert!(matches!(refuse("---,1,1.0\nArmor,1,2").errors()[0].kind(), Fault::DuplicateColumn { .. }));
}

#[test]
fn curve_past_a_moving_bound_is_refused() {
    let error = refuse("---,1,2\nMaxHP,10,20\nHealth,10,25");
    assert_eq!(error.to_string(), "c.csv:3: Health is 25, above its maximum of 20 (column `2`)");
}

#[test]
fn unknown_row_and_column_are_warnings() {
    let curves = curves("c.csv", "---,1,(2),Note\nMaxHP,10,20,x\nImp.Atack,1");
    assert_eq!(curves.levels(), [1.0]);
    assert_eq!(
        curves.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "c.csv:1: ignored a column that matches nothing (column C `(2)`)",
            "c.csv:1: ignored a column that matches nothing (column D `Note`)",
            "c.csv:3: ignored a row that matches nothing; did you mean `attack`? (row `Imp.Atack`)",
        ]
    );
}

#[test]
fn struct_needs_a_curve_for_each_field_without_a_default() {
    let error = curves("c.csv", "---,1\nArmor,1").at(1).unwrap_err();
    assert_eq!(error.errors()[0].kind(), &Fault::MissingCurve("max_health".into()));
}

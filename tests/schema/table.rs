//! What the keys put in the field table.

use attr_core::{
    prelude::*,
    schema::{NumberKind, PoolPolicy, Replicate, Rounding, Unit},
};

use crate::hero::{Hero, Stat};

#[test]
fn the_table_holds_annotated_fields_in_declaration_order() {
    let rows: Vec<_> = Hero::FIELDS
        .iter()
        .map(|field| (field.name(), field.attribute(), field.min(), field.max()))
        .collect();
    let expected = [
        ("health", Stat::Health, Some(0.0), None),
        ("vitality", Stat::Vitality, Some(0.0), Some(99.0)),
        ("max_health", Stat::MaxHealth, Some(1.0), None),
        ("critical_rate", Stat::CriticalRate, Some(0.0), Some(1.0)),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn keys_that_are_left_out_have_defaults() {
    let field = &Hero::FIELDS[2];
    assert_eq!((field.label(), field.doc(), field.unit()), ("Max health", "", Unit::Plain));
    assert_eq!((field.default(), field.pool(), field.rounding()), (None, None, None));
    assert_eq!((field.replicate(), field.kind()), (Replicate::All, NumberKind::F32));
    assert_eq!(Hero::FIELDS[1].rounding(), Some(Rounding::Nearest));
    assert_eq!(Hero::SCHEMA.name(), "Hero");
}

#[test]
fn each_key_reaches_the_table() {
    let field = &Hero::FIELDS[3];
    assert_eq!((field.label(), field.unit(), field.default()), ("Crit", Unit::Percent, Some(0.05)));
    assert_eq!(field.replicate(), Replicate::Owner);
    assert_eq!(Hero::FIELDS[0].pool(), Some(PoolPolicy::Clamp));

    #[derive(AttributeData)]
    #[attribute(name = "Wizard", alias = "Mage", alias = "Witch")]
    struct Caster {
        #[attribute(pool = "keep_ratio", max = 9, round = "down", alias = "mp", alias = "magic")]
        mana: f32,
        #[attribute(pool = "grow", max = 9)]
        #[attribute(round = "up", replicate = "never")]
        focus: u8,
    }
    let [mana, focus] = Caster::FIELDS else { panic!("two fields") };
    assert_eq!((Caster::SCHEMA.name(), Caster::SCHEMA.aliases()), ("Wizard", &["Mage", "Witch"][..]));
    assert_eq!((mana.pool(), mana.rounding()), (Some(PoolPolicy::KeepRatio), Some(Rounding::Down)));
    assert_eq!(mana.aliases(), ["mp", "magic"]);
    assert_eq!((focus.pool(), focus.rounding()), (Some(PoolPolicy::Grow), Some(Rounding::Up)));
    assert_eq!(focus.replicate(), Replicate::Never);
}

#[test]
fn doc_comments_reach_the_table() {
    assert_eq!(Hero::FIELDS[1].doc(), "Toughness.\n\nEach point gives 10 health.");

    #[derive(AttributeData)]
    struct Documented {
        /// Metres
        #[doc = concat!("a ", "second.")]
        #[attribute]
        speed: f32,
    }
    assert_eq!(Documented::FIELDS[0].doc(), "Metres\na second.");
}

#[test]
fn an_expression_keeps_its_text_and_inputs() {
    let formula = Hero::FIELDS[2].formula().unwrap();
    assert_eq!(formula.text(), "max_health + 10.0 * vitality");
    assert_eq!((formula.inputs(), formula.reads_base()), (&[Stat::Vitality][..], true));
    let bound = Hero::FIELDS[0].moving_max().unwrap();
    assert_eq!(
        (bound.text(), bound.inputs(), bound.reads_base()),
        ("max_health", &[Stat::MaxHealth][..], false)
    );
}

#[test]
fn a_column_may_use_the_name_that_serde_knows() {
    #[derive(AttributeData, serde::Deserialize)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Row {
        #[attribute]
        move_speed: f32,
        #[attribute]
        #[serde(rename(serialize = "out", deserialize = "atk"), alias = "dmg")]
        attack: f32,
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("rows.csv");
    for header in ["atk", "dmg", "attack"] {
        std::fs::write(&path, format!("Move speed,{header}\n2,3\n")).unwrap();
        let sheet = attr_core::sheet::load::<Row>(&path).unwrap();
        let rows: Vec<_> = sheet.rows().iter().map(|row| (row.move_speed, row.attack)).collect();
        assert_eq!(rows, [(2.0, 3.0)]);
    }
}

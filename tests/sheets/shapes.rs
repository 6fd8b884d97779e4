//! Tables that are not one header above plain rows: turned, grouped, in sections or very wide.

use attr_core::{
    prelude::*,
    sheet::{self, Fault, Options, Sheet, Warning},
};
use serde::Deserialize;

use crate::harness::*;

#[derive(AttributeData, Deserialize, Debug)]
struct Mob {
    name: String,
    #[attribute]
    health: f32,
    #[attribute]
    speed: f32,
}

fn listed(sheet: &Sheet<Mob>) -> String {
    let rows = sheet.iter().map(|mob| format!("{} {} {}", mob.name, mob.health, mob.speed));
    rows.collect::<Vec<_>>().join(", ")
}

#[test]
fn fields_may_run_down_the_side() {
    for text in [
        "name,Imp,Orc\nhealth,10,20\nspeed,2.5,3",
        "health;10;20\r\nSpeed (m/s);2,5;3\r\nName;Imp;Orc\r\n",
        "Stat,Imp,Orc\nhealth,10,20\nspeed,2.5,3",
        ",,Imp,Orc\n\n,health,10,20\n,speed,2.5,3",
        "Attribute\tFirst\tSecond\nname\tImp\tOrc\nhealth\t10\t20\nspeed\t2.5\t3",
        "Name,A,B\nname,Imp,Orc\nhealth,10,20\nspeed,2.5,3",
    ] {
        let sheet = load::<Mob>("m.csv", text);
        assert_eq!((listed(&sheet), warnings(&sheet)), ("Imp 10 2.5, Orc 20 3".into(), vec![]), "{text}");
    }
}

#[test]
fn keys_and_values_may_have_a_title_comments_and_notes() {
    let text = "The player\nAttribute,Value,Notes\nname,Knight\n# combat\nhealth,30,was 25\nspeed,2";
    let sheet = load::<Mob>("m.csv", text);
    assert_eq!((listed(&sheet), skipped(&sheet)), ("Knight 30 2".into(), vec![1, 2, 4]));
}

#[test]
fn errors_in_a_turned_table_name_the_cells_of_the_file() {
    let error = sheet::from_bytes::<Mob>("m.csv", b"name,Imp,Orc\nhealth,10,2x\nspeed,,3").unwrap_err();
    assert_eq!(
        error.to_string().lines().collect::<Vec<_>>(),
        [
            "m.csv:2: `2x` is not a number (row `Orc`, column C `health`)",
            "m.csv:3: `speed` is blank, and has no default (row `Imp`, column B `speed`)",
        ]
    );
}

#[test]
fn rows_that_are_named_like_fields_stay_rows() {
    assert_eq!(csv("Name,MaxHP\nHealth,5\nArmor,6"), [unit("Health", 5.0), unit("Armor", 6.0)]);
}

const GROUPS: &str = ",Hero,,Enemy,\nname,Health,Speed,Health,Speed\nJab,10,2,20,3";

#[test]
fn caption_joins_the_headers_under_it() {
    #[derive(AttributeData, Deserialize)]
    struct Duel {
        #[attribute]
        hero_health: f32,
        #[attribute(alias = "Hero Speed")]
        speed: f32,
        #[attribute]
        health_enemy: f32,
        #[attribute]
        enemy_speed: f32,
    }
    for text in [GROUPS, "name,Hero,,Enemy,\n,Health,Speed,Health,Speed\nJab,10,2,20,3"] {
        let sheet = load::<Duel>("d.csv", text);
        let duel = &sheet.rows()[0];
        assert_eq!(
            [duel.hero_health, duel.speed, duel.health_enemy, duel.enemy_speed],
            [10.0, 2.0, 20.0, 3.0]
        );
    }
}

#[test]
fn alias_with_a_caption_leaves_the_other_group_out() {
    #[derive(AttributeData, Deserialize)]
    struct Enemy {
        #[attribute(alias = "Enemy Health")]
        health: f32,
        #[attribute(alias = "Enemy.Speed")]
        speed: f32,
    }
    let sheet = load::<Enemy>("e.csv", GROUPS);
    assert_eq!((sheet.rows()[0].health, sheet.rows()[0].speed, warnings(&sheet)), (20.0, 3.0, vec![]));
}

#[test]
fn group_is_chosen_as_a_table_or_else_the_error_lists_them() {
    for (group, expected) in [("Hero", "Jab 10 2"), ("enemy", "Jab 20 3")] {
        let sheet = Options::new().table(group).from_bytes("m.csv", GROUPS.as_bytes()).unwrap();
        assert_eq!((listed(&sheet), warnings(&sheet)), (expected.into(), vec![]));
    }
    let error = sheet::from_bytes::<Mob>("m.csv", GROUPS.as_bytes()).unwrap_err();
    assert_eq!(error.errors()[0].kind(), &Fault::SeveralGroups(vec!["Hero".into(), "Enemy".into()]));
}

#[test]
fn names_may_stand_in_either_line_of_a_merged_header() {
    for text in [
        "Name,Stats,\n,Health,Speed\nImp,10,2",
        "Name,Health,Movement\n,,Speed\nImp,10,2",
        "##,name,health,stats\n##,名字,血量,speed\n,Imp,10,2",
    ] {
        let sheet = load::<Mob>("m.csv", text);
        assert_eq!(listed(&sheet), "Imp 10 2", "{text}");
    }
}

#[test]
fn caption_does_not_rename_a_column_that_the_struct_lacks() {
    assert_eq!(csv(",,Armor\nName,MaxHP,Weight\nAda,5,9"), [unit("Ada", 5.0)]);
}

#[test]
fn headings_and_notes_that_make_no_row_are_skipped_with_warnings() {
    let text = "name,health,speed\nBase\nImp,10,2\nExpansion,,\n,-- night --,\nOrc,20,3\n\nDraft\n-----";
    let sheet = load::<Mob>("m.csv", text);
    assert_eq!((listed(&sheet), skipped(&sheet)), ("Imp 10 2, Orc 20 3".into(), vec![2, 4, 5, 8, 9]));
}

#[test]
fn unfinished_rows_are_still_errors() {
    for row in ["Orc,,", "Orc,5,\nElf,1,1", ",2x,\nElf,1,1"] {
        let error =
            sheet::from_bytes::<Mob>("m.csv", format!("name,health,speed\nImp,10,2\n{row}").as_bytes());
        assert_eq!(error.unwrap_err().errors()[0].line(), Some(3), "{row}");
    }
}

#[test]
fn heading_that_makes_a_row_of_defaults_is_kept_with_a_warning() {
    #[derive(AttributeData, Deserialize)]
    struct Plain {
        #[attribute(default = 1)]
        health: f32,
        #[attribute(default = 1)]
        speed: f32,
    }
    let sheet = load::<Plain>("m.tsv", "name\thealth\tspeed\nImp\t10\t2\nExpansion\t\t\nOrc\t20\t3");
    let [warning] = sheet.warnings() else { panic!("{:?}", sheet.warnings()) };
    assert_eq!(
        (sheet.rows().len(), warning.row(), warning.kind()),
        (3, Some("Expansion"), &Warning::LikeHeading)
    );
}

#[test]
fn many_unknown_columns_are_one_warning_that_hides_no_typo() {
    let names: Vec<String> = (0..160).map(|n| format!("extra{n}")).collect();
    let keys: String = names.iter().map(|name| format!("{name} = 0\n")).collect();
    for (name, text) in [
        ("u.csv", format!("Name,MaxHP,{},Atack\nAda,1", names.join(","))),
        ("u.toml", format!("[Ada]\nMaxHP = 1\n{keys}Atack = 1")),
    ] {
        let sheet = load::<Unit>(name, text);
        let [many, typo] = sheet.warnings() else { panic!("{:?}", sheet.warnings()) };
        assert_eq!(many.kind(), &Warning::IgnoredColumns(names.clone()));
        assert!(many.to_string().ends_with("`extra7` and 152 more"), "{many}");
        assert!(typo.to_string().contains("did you mean `attack`?"), "{typo}");
    }
}

#[test]
fn many_unknown_curves_are_one_warning() {
    let others: String = (0..50).map(|n| format!("extra{n},1\n")).collect();
    let curves =
        sheet::curves_from_bytes::<Unit>("c.csv", format!("---,1\nArmor,1\n{others}").as_bytes()).unwrap();
    let [warning] = curves.warnings() else { panic!("{:?}", curves.warnings()) };
    assert!(warning.to_string().starts_with("c.csv:3: ignored 50 rows that match nothing"), "{warning}");
}

#[test]
fn levels_may_run_down_the_side() {
    for text in ["Level,Imp.MaxHP,Armor\n1,50,0\n11,100,4", "Growth\n;Lv;Imp.MaxHP;Armor\n;1;50;0\n;11;100;4"]
    {
        let curves = sheet::curves_from_bytes::<Unit>("c.csv", text.as_bytes()).unwrap();
        assert_eq!(curves.group("Imp").unwrap().at(6).unwrap(), Unit { armor: 2.0, ..unit("Imp", 75.0) });
    }
    let error = sheet::curves_from_bytes::<Unit>("c.csv", b"Level,Armor\n1,0\n1O,4\n20,5").unwrap_err();
    assert_eq!(error.errors()[0].cell().as_deref(), Some("A3"));
}

#[test]
fn first_row_is_not_taken_for_a_second_header() {
    for text in ["---,MaxHP,Best at\nAda,,Armor\nBo,1,7", ",MaxHP,Best at\nAda,,Armor\nBo,1,Attack"] {
        assert_eq!(refuse("u.csv", text).errors()[0].kind(), &Fault::Blank("max_health".into()), "{text}");
    }
}

#[test]
fn mistyped_level_is_an_error() {
    for (header, bad) in [
        ("1,1O,20", "1O"),
        ("1,10,2O", "2O"),
        ("l,10,20", "l"),
        ("1,10,Level 2O", "Level 2O"),
        ("1,,20", ""),
        (",10,20", ""),
        ("#REF!,10,20", "#REF!"),
        ("1,Levle 10,20", "Levle 10"),
    ] {
        let text = format!("Name,{header}\nUnknown,1,2,3\nMaxHealth,50,1100,3000");
        let error = sheet::curves_from_bytes::<Unit>("c.csv", text.as_bytes()).unwrap_err();
        assert_eq!(error.errors()[0].kind(), &Fault::NotALevel(bad.into()));
    }
    let error = sheet::curves_from_bytes::<Unit>("c.toml", b"armor = { 1 = 5, 1O = 6 }").unwrap_err();
    assert!(error.to_string().starts_with("c.toml:1: `1O` is no level"), "{error}");
}

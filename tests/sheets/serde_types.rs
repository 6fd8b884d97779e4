//! Fields that are no attributes read as they do through `ron` and `serde_json`.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    ops::{Range, RangeFrom, RangeInclusive, RangeTo},
};

use attr_core::{prelude::*, sheet};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::harness::*;

/// The field `x` of a row, read as a `$type`, or the error.
macro_rules! field {
    ($(#[$serde:meta])? $type:ty, $name:expr, $text:expr) => {{
        #[derive(AttributeData, Deserialize)]
        struct Row {
            #[attribute]
            hp: f32,
            $(#[$serde])?
            x: $type,
        }
        let sheet = sheet::from_bytes::<Row>($name, $text.as_bytes());
        sheet.map(|sheet| sheet.into_rows().remove(0).x).map_err(|error| error.to_string())
    }};
}

/// Each value, as the `ron` crate writes it in each style, loads as itself.
macro_rules! ron_round_trips {
    ($(#[$serde:meta])? $type:ty, $values:expr) => {
        for value in $values {
            for text in spellings::<$type>(&value) {
                let row = format!("[(hp: 1, x: {text})]");
                assert_eq!(field!($(#[$serde])? $type, "a.ron", row).as_ref(), Ok(&value), "{text}");
            }
        }
    };
}

fn spellings<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> [String; 2] {
    [false, true].map(|is_on| {
        let style = ron::ser::PrettyConfig::new().struct_names(is_on).compact_ranges(is_on);
        let text = ron::ser::to_string_pretty(value, style).unwrap();
        assert_eq!(ron::from_str::<T>(&text).as_ref(), Ok(value));
        text
    })
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Cover {
    None,
    Some(u8),
    #[default]
    Full,
}

#[test]
fn ron_variants_may_be_called_none_and_some() {
    let all = [Cover::None, Cover::Some(3), Cover::Full];
    ron_round_trips!(
        #[serde(default)]
        Cover,
        all
    );
    ron_round_trips!(Cover, all);
    ron_round_trips!(Option<Cover>, all.map(Some).into_iter().chain([None]));
    ron_round_trips!(Vec<Option<Cover>>, [vec![None, Some(Cover::None), Some(Cover::Some(1))]]);
    ron_round_trips!(BTreeMap<Cover, Cover>, [BTreeMap::from(all.map(|cover| (cover, cover)))]);
    ron_round_trips!(Option<Option<u8>>, [None, Some(None), Some(Some(1))]);
    assert_eq!(
        field!(
            #[serde(default)]
            Cover,
            "a.json",
            r#"{"hp": 1, "x": null}"#
        ),
        Ok(Cover::Full)
    );
    assert_eq!(
        field!(
            #[serde(default)]
            u8,
            "a.ron",
            "(hp: 1, x: None)"
        ),
        Ok(0)
    );
}

#[test]
fn a_variant_called_null_is_no_blank() {
    #[derive(Deserialize, Debug, PartialEq)]
    enum Element {
        Null,
    }
    assert_eq!(field!(Option<Element>, "a.csv", "hp,x\n1,Null"), Ok(Some(Element::Null)));
    assert_eq!(field!(Option<Element>, "a.csv", "hp,x\n1,null"), Ok(None));
}

#[test]
fn ron_ranges_load_and_keep_their_kind() {
    ron_round_trips!(Range<i32>, [5..10, -3..-1]);
    ron_round_trips!(RangeInclusive<f32>, [0.5..=1.5, f32::NEG_INFINITY..=f32::INFINITY]);
    ron_round_trips!(Vec<RangeFrom<u8>>, [vec![5.., 6..]]);
    assert_eq!(field!(RangeTo<u8>, "a.ron", "(hp: 1, x: ..7)"), Ok(..7));
    assert_eq!(field!(Range<u8>, "a.csv", "hp,x\n1,5..10"), Ok(5..10));
    assert!(field!(Range<u8>, "a.ron", "(hp: 1, x: 5..=10)").unwrap_err().contains("expected `..`"));
    assert!(field!(RangeInclusive<u8>, "a.ron", "(hp: 1, x: 5..10)").unwrap_err().contains("expected `..=`"));
}

#[test]
fn ron_tagged_enums_load_with_struct_names() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Size {
        side: u8,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "type")]
    enum Inner {
        Point,
        Circle { radius: f32, cover: Option<u8> },
        Square(Size),
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "type", content = "value")]
    enum Adjacent {
        None,
        Circle { radius: f32 },
        Square(Size),
    }
    let circle = Inner::Circle { radius: 1.5, cover: Some(2) };
    ron_round_trips!(Inner, [Inner::Point, circle, Inner::Square(Size { side: 2 })]);
    let circle = Adjacent::Circle { radius: 1.5 };
    ron_round_trips!(Adjacent, [Adjacent::None, circle, Adjacent::Square(Size { side: 2 })]);
}

#[test]
fn ron_keys_may_be_of_any_type_and_bytes_are_numbers() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Id(u8);
    ron_round_trips!(BTreeMap<Id, u8>, [BTreeMap::from([(Id(1), 2)])]);
    ron_round_trips!(BTreeMap<(u8, i8), u8>, [BTreeMap::from([((1, -1), 2)])]);
    assert_eq!(field!((u8, Vec<u8>), "a.ron", r#"(hp: 1, x: (b'a', b"b\xFF"))"#), Ok((97, vec![98, 255])));
}

#[derive(Deserialize, Debug, PartialEq)]
#[serde(untagged)]
enum Either {
    Number(u32),
    Flag(bool),
    Text(String),
}

#[test]
fn a_quoted_number_or_truth_value_stays_text() {
    #[derive(Deserialize, Debug, PartialEq)]
    struct Code {
        x: String,
    }
    for word in ["123", "true", "1.5"] {
        for (name, text) in [
            ("a.json", format!(r#"{{"hp": 1, "x": "{word}"}}"#)),
            ("a.toml", format!("hp = 1\nx = '{word}'")),
            ("a.ron", format!(r#"(hp: 1, x: "{word}")"#)),
        ] {
            assert_eq!(field!(Value, name, text), Ok(json!(word)));
            assert_eq!(field!(Option<Either>, name, text), Ok(Some(Either::Text(word.into()))));
            assert_eq!(
                field!(
                    #[serde(flatten)]
                    Code,
                    name,
                    text
                ),
                Ok(Code { x: word.into() })
            );
        }
    }
    assert_eq!(field!(Vec<Value>, "a.json", r#"{"hp": 1, "x": ["1", 1]}"#), Ok(vec![json!("1"), json!(1)]));
    assert_eq!(field!(Either, "a.csv", "hp,x\n1,123"), Ok(Either::Number(123)));
}

#[test]
fn a_quoted_number_is_a_number_where_text_will_not_do() {
    #[derive(Deserialize, Debug, PartialEq)]
    struct Count {
        x: u32,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum Counts {
        One(u32),
        Many(Vec<u32>),
    }
    let text = r#"{"hp": 1, "x": "123"}"#;
    assert_eq!(
        field!(
            #[serde(flatten)]
            Count,
            "a.json",
            text
        ),
        Ok(Count { x: 123 })
    );
    assert_eq!(field!(Counts, "a.json", text), Ok(Counts::One(123)));
}

#[test]
fn a_comma_in_a_list_of_fractions_may_be_a_decimal_mark() {
    #[derive(AttributeData, Deserialize)]
    struct Row {
        #[attribute]
        hp: f32,
        x: Vec<f32>,
    }
    for (text, expected, is_warned) in [
        ("hp;x\n1;1,5", &[1.5][..], true),
        ("hp;x\n1;1,5, 2,25", &[1.5, 2.25], true),
        ("hp;x\n1,5;1,5, 2", &[1.5, 2.0], false),
        ("hp\tx\n1\t1,5", &[1.0, 5.0], true),
        ("hp;x\n1.5;1,5", &[1.0, 5.0], true),
        ("hp;x\n1;1, 5", &[1.0, 5.0], false),
        ("hp;x\n1;1,2,3", &[1.0, 2.0, 3.0], false),
        ("hp;x\n1;1,5|2", &[1.5, 2.0], false),
        ("hp,x\n1,\"1,5\"", &[1.0, 5.0], false),
    ] {
        let sheet = load::<Row>("a.csv", text);
        assert_eq!((&sheet.rows()[0].x[..], !sheet.warnings().is_empty()), (expected, is_warned), "{text}");
    }
    assert_eq!(field!(Vec<u8>, "a.csv", "hp;x\n1;1,5"), Ok(vec![1, 5]));
}

//! What is written reads back the same, in every format.

use attr_core::{
    content::{Action, Content, Effect, When},
    files::{self, Loader},
};

use crate::{game, generate::Generator, toml};

/// The first few set every field of every record.
fn samples() -> impl Iterator<Item = Content> {
    (0..60).map(|seed| {
        let mut content = Content::default();
        Generator::new(seed).fill(&mut content, 1 + seed as usize / 6, 0);
        content
    })
}

fn from_json(text: &str) -> String {
    serde_json::from_str::<Content>(text).unwrap_err().to_string()
}

#[test]
fn written_toml_loads_as_the_same_content() {
    samples().for_each(|content| assert_eq!(toml(&files::to_toml(&content).unwrap()), content));
}

#[test]
fn serialized_content_deserializes_the_same() {
    for content in samples() {
        assert_eq!(
            postcard::from_bytes::<Content>(&postcard::to_allocvec(&content).unwrap()).unwrap(),
            content
        );
        assert_eq!(
            serde_json::from_str::<Content>(&serde_json::to_string(&content).unwrap()).unwrap(),
            content
        );
        assert_eq!(ron::from_str::<Content>(&ron::to_string(&content).unwrap()).unwrap(), content);
    }
}

#[test]
fn serialized_text_is_a_content_file() {
    for content in samples() {
        for (name, text) in [
            ("a.json", serde_json::to_string(&content).unwrap()),
            ("a.ron", ron::to_string(&content).unwrap()),
            ("a.toml", ::toml::to_string(&content).unwrap()),
        ] {
            assert_eq!(Loader::new().text(name, &text).load().unwrap(), content, "{name}");
        }
    }
}

#[test]
fn equal_content_gives_equal_bytes_wherever_it_came_from() {
    let [a, b] =
        ["toml", "ron"].map(|format| postcard::to_allocvec(&files::load(game(format)).unwrap()).unwrap());
    assert_eq!(a, b);
}

#[test]
fn only_what_is_set_is_written() {
    let content = Content::default().effect("a", Effect::lasting(2).on_end([Action::damage(0)]));
    assert_eq!(
        serde_json::to_string(&content).unwrap(),
        r#"{"version":1,"effects":{"a":{"duration":"2s","on_end":[{"damage":{"amount":0.0}}]}}}"#
    );
    assert_eq!(
        files::to_toml(&content).unwrap(),
        "version = 1\n\n[effects.a]\nduration = \"2s\"\non_end = [{ damage = 0 }]\n"
    );
}

#[test]
fn a_name_that_is_defined_twice_is_not_written_as_one() {
    let content = Content::default().effect("a", Effect::instant()).effect("a", Effect::forever());
    assert_eq!(files::to_toml(&content).unwrap_err().to_string(), "effects.a: `a` is defined twice");
}

#[test]
fn deserializing_names_the_fault() {
    assert!(from_json(r#"{"version":2,"novelty":1}"#).contains("format version 2"));
    assert!(from_json(r#"{"efects":{}}"#).contains("did you mean `effects`?"));
    assert!(from_json(r#"{"slots":1,"slots":2}"#).contains("duplicate field `slots`"));
    assert!(from_json(r#"{"regeneration":[{"pool":"A"}]}"#).contains("missing field `rate`"));
    assert!(from_json(r#"{"abilities":{"a":{"input":"pres"}}}"#).contains("did you mean `press`?"));
}

#[test]
fn size_is_limited_on_reading() {
    assert!(from_json(&format!(r#"{{"tags":[{}""]}}"#, "\"\",".repeat(200_000))).contains("limit of 200000"));
}

#[test]
fn depth_is_limited_on_reading_and_writing() {
    let nested = |depth| {
        let action = (0..depth).fold(Action::cue("x"), |inner, _| When::default().then([inner]).into());
        Content::default().effect("a", Effect::instant().on_apply([action]))
    };
    let bytes = postcard::to_allocvec(&nested(16)).unwrap();
    assert_eq!(postcard::from_bytes::<Content>(&bytes).unwrap(), nested(16));
    assert_eq!(toml(&files::to_toml(&nested(16)).unwrap()), nested(16));
    assert!(serde_json::to_string(&nested(30)).unwrap_err().to_string().contains("limit of 16"));

    let level = b"\x01\x04when\x01\x04then\x01";
    let start = bytes.windows(level.len()).position(|window| window == level).unwrap();
    let deeper = |extra| [&bytes[..start], &level.repeat(extra), &bytes[start..]].concat();
    assert_eq!(postcard::from_bytes::<Content>(&deeper(1)).unwrap(), nested(17));
    assert!(postcard::from_bytes::<Content>(&deeper(100_000)).is_err());
}

#[test]
fn bytes_that_are_cut_short_are_refused() {
    let bytes = postcard::to_allocvec(&files::load(game("toml")).unwrap()).unwrap();
    assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Content>(&bytes[..end]).is_err()));
}

#[test]
fn content_round_trips_where_serde_buffers_it() {
    #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
    #[serde(tag = "kind")]
    enum Message {
        Patch { content: Content },
    }
    for content in samples() {
        let (message, mut bytes) = (Message::Patch { content }, Vec::new());
        ciborium::into_writer(&message, &mut bytes).unwrap();
        assert_eq!(ciborium::from_reader::<Message, _>(&bytes[..]).unwrap(), message);
        assert_eq!(
            serde_json::from_str::<Message>(&serde_json::to_string(&message).unwrap()).unwrap(),
            message
        );
    }
}

#[test]
fn a_long_table_by_level_round_trips_through_cbor() {
    let content = Content::default().effect("a", Effect::instant().chance([0.125; 1000]));
    let mut bytes = Vec::new();
    ciborium::into_writer(&content, &mut bytes).unwrap();
    assert_eq!(ciborium::from_reader::<Content, _>(&bytes[..]).unwrap(), content);
}

const UNSORTED: &str = "[effects.z]\n[effects.a]\n[abilities.x]\nstats = { b = 1, a = [1, 2], c = 3 }";

#[test]
fn formats_that_sort_maps_keep_the_order_of_named_entries() {
    for content in samples().chain([toml(UNSORTED)]) {
        assert_eq!(::toml::from_str::<Content>(&::toml::to_string(&content).unwrap()).unwrap(), content);
        let value = ::toml::Value::try_from(&content).unwrap();
        assert_eq!(toml(&::toml::to_string(&value).unwrap()), content);
        assert_eq!(value.try_into::<Content>().unwrap(), content);
        let value = serde_json::to_value(&content).unwrap();
        assert_eq!(Loader::new().text("a.json", &value.to_string()).load().unwrap(), content);
        assert_eq!(serde_json::from_value::<Content>(value).unwrap(), content);
    }
}

#[test]
fn only_unsorted_tables_in_text_formats_list_their_order() {
    let value = serde_json::to_value(toml(UNSORTED)).unwrap();
    assert_eq!(value["key_order"], serde_json::json!({ "effects": ["z", "a"] }));
    assert_eq!(value["abilities"]["x"]["key_order"], serde_json::json!({ "stats": ["b", "a", "c"] }));
    let content = toml("[effects.z]\n[effects.a]");
    assert_eq!(postcard::to_allocvec(&content).unwrap(), b"\x02\x07version\x01\x07effects\x02\x01z\0\x01a\0");
    assert_eq!(
        serde_json::from_str::<Content>(r#"{"version":1,"effects":{"z":{},"a":{}}}"#).unwrap(),
        content
    );
}

#[test]
fn a_listed_order_moves_only_the_listed_entries_of_its_own_file() {
    let second = "key_order.effects = ['c', 'gone', 'a', 'z']\neffects = { a = {}, b = {}, c = {} }";
    let content = Loader::new().text("a.toml", "[effects.z]").text("b.toml", second).load().unwrap();
    assert_eq!(content.effects.iter().map(|(name, _)| name.as_str()).collect::<String>(), "zcba");

    let wrong = r#"{"key_order":{"tags":[]}}"#;
    assert!(from_json(wrong).contains("`tags`, which is not a table"));
    assert!(Loader::new().text("a.json", wrong).load().unwrap_err().to_string().contains("not a table"));
}

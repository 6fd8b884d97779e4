use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use serde::{Deserialize, Serialize};

use super::{Format::*, *};

impl Node {
    fn to<'de, T: Deserialize<'de>>(&self) -> Result<T, Error> {
        T::deserialize(self).map_err(|error| error.within(self.line))
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Action {
    Instant,
    Flat(f32),
    Between(i8, u64),
    Damage { amount: u8 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Id(u32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Spell {
    name: String,
    id: Id,
    range: Option<f64>,
    cap: Option<u8>,
    pair: (bool, char),
    actions: Vec<Action>,
    ranks: BTreeMap<u8, String>,
}

fn root(text: &str, format: Format) -> Node {
    Document::from_text(text, format).unwrap().root
}

fn fault(text: &str, format: Format) -> (Option<u32>, String) {
    let error = Document::from_text(text, format).unwrap_err();
    (error.line, error.to_string())
}

fn spell() -> Spell {
    Spell {
        name: "É \"x\" // not a comment\n# nor this, ]".into(),
        id: Id(7),
        range: Some(0.1),
        cap: None,
        pair: (true, '\''),
        actions: vec![
            Action::Instant,
            Action::Flat(-2.5),
            Action::Between(-1, (1 << 53) + 1),
            Action::Damage { amount: 5 },
        ],
        ranks: [(1, "one".into())].into(),
    }
}

fn spellings() -> [(String, Format); 4] {
    let named =
        ::ron::ser::PrettyConfig::new().struct_names(true).number_suffixes(true).escape_strings(false);
    [
        (serde_json::to_string_pretty(&spell()).unwrap(), Json),
        (::toml::to_string(&spell()).unwrap(), Toml),
        (::ron::to_string(&spell()).unwrap(), Ron),
        (::ron::ser::to_string_pretty(&spell(), named).unwrap(), Ron),
    ]
}

#[test]
fn what_each_crate_writes_reads_back() {
    for (text, format) in spellings() {
        let document = Document::from_text(&text, format).unwrap();
        assert_eq!(document.root.to::<Spell>().unwrap(), spell(), "{text}");
        assert!(!document.has_comments, "{text}");
    }
}

#[test]
fn a_cut_or_spliced_file_gives_a_tree_or_an_error_with_a_line() {
    for (text, format) in spellings() {
        for (at, _) in text.char_indices() {
            for splice in ["", "\"", "\\", "/*", "(", "é", "r#", "'", "0x"] {
                for text in [[&text[..at], splice].concat(), [&text[..at], splice, &text[at..]].concat()] {
                    let result = Document::from_text(&text, format).and_then(|file| file.root.to::<Spell>());
                    assert!(result.err().is_none_or(|error| error.line.is_some()), "{text}");
                }
            }
        }
    }
}

#[test]
fn keys_and_values_know_their_lines_and_keep_their_order() {
    for (text, format) in [
        ("{ // c\n\"z\": 1,\r\n\"a\": [\n2,],}", Json),
        ("# c\nz = 1\r\na = [\n2]", Toml),
        ("( /* /* c */ */\nz: 1,\r\na: [\n2])", Ron),
    ] {
        let document = Document::from_text(text, format).unwrap();
        let entries = document.root.as_map().unwrap();
        let keys: Vec<_> = entries.iter().map(|entry| (entry.key.as_str(), entry.line)).collect();
        assert_eq!(keys, [("z", 2), ("a", 3)]);
        assert_eq!(entries[1].value.as_list().unwrap()[0].line, 4);
        assert!(document.has_comments);
    }
}

#[test]
fn repeated_keys_are_kept() {
    assert_eq!(root(r#"{"a": 1, "a": 2}"#, Json).as_map().unwrap().len(), 2);
    assert_eq!(root("#![enable(implicit_some)] (a: 1, a: 2)", Ron).as_map().unwrap().len(), 2);
}

#[test]
fn a_syntax_error_has_a_line() {
    assert_eq!(fault("[\n1\n2]", Json), (Some(3), "expected `,` or `]`, at `2]`".into()));
    assert_eq!(fault("[\n1\n2]", Ron), (Some(3), "expected `,` or `]`, found `2]`".into()));
    assert_eq!(fault("a = 1\n\na = 2", Toml), (Some(3), "duplicate key, at `a`".into()));
    assert_eq!(fault("[\n,]", Json).0, Some(2));
}

#[test]
fn a_serde_error_has_the_innermost_line() {
    let error = root("[\nInstant,\nDamage(\namount: 300)]", Ron).to::<Vec<Action>>().unwrap_err();
    assert_eq!(error.line, Some(4));
    let error = root("(\n\nnmae: 1)", Ron).to::<Spell>().unwrap_err();
    assert_eq!(
        (error.line, error.to_string().as_str()),
        (Some(3), "unknown key `nmae`; did you mean `name`?")
    );
}

#[test]
fn numbers_are_exact_in_any_spelling() {
    let numbers: Vec<i128> = root("[0xFF, -0b11, 1_000u16, 5.0, 1.5e3, 100e-2, .0]", Ron).to().unwrap();
    assert_eq!(numbers, [255, -3, 1000, 5, 1500, 1, 0]);
    assert!(root("5.00000000000000000001", Json).to::<u8>().is_err());
    assert!(root("1e39", Json).to::<f32>().is_err());
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth: usize| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    for format in [Json, Ron] {
        assert!(Document::from_text(&nested(MAX_DEPTH), format).is_ok());
        for depth in [MAX_DEPTH + 1, 100_000] {
            assert_eq!(Document::from_text(&nested(depth), format).unwrap_err().kind, ErrorKind::TooDeep);
        }
    }
    let dotted = "a.".repeat(100_000);
    for text in [format!("a = {}", nested(100_000)), format!("{dotted}a = 1"), format!("[{dotted}a]")] {
        assert!(Document::from_text(&text, Toml).is_err());
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "[\"Zoë €\"]";
    let marked = format!("\u{FEFF}{text}");
    let mut files = vec![marked.clone().into_bytes(), b"[\"Zo\xEB \x80\"]".to_vec()];
    for text in [text, &marked] {
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    for bytes in files {
        assert_eq!(decode(&bytes).unwrap().text, text);
    }
    assert_eq!(decode(b"\xEF\xBB\xBFa\n\xFF").unwrap_err(), Error::at(2, ErrorKind::NotText));
}

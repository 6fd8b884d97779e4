//! Games have content like that in `stored/`. It must load for ever, so it is never edited.
//!
//! Each `.json` and `.bin` is what `Serialize` made of some TOML, in the release that it is named after.

use attr_core::content::{Content, Vocabulary};

use crate::toml;

#[track_caller]
fn assert_all_load_alike(written: &str, json: &str, binary: &[u8]) {
    let content = toml(written);
    assert_eq!(content.check(&Vocabulary::default()), []);
    assert_eq!(serde_json::from_str::<Content>(json).unwrap(), content);
    assert_eq!(postcard::from_bytes::<Content>(binary).unwrap(), content);
}

#[test]
fn the_content_of_0_1_0_loads() {
    let written = include_str!("../saves/version_1/content.toml");
    assert_all_load_alike(written, include_str!("stored/0.1.0.json"), include_bytes!("stored/0.1.0.bin"));
}

#[test]
fn the_content_of_0_1_1_loads() {
    let written = include_str!("stored/0.1.1.toml");
    assert_all_load_alike(written, include_str!("stored/0.1.1.json"), include_bytes!("stored/0.1.1.bin"));
}

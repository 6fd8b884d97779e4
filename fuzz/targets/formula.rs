//! One formula, as a magnitude and as a duration.

#![no_main]

use attr_core::{
    content::{Formula, Magnitude},
    files::Loader,
};
use attr_fuzz::laws::assert_content_round_trips;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for input in [0.0, 3.0, -1e300] {
        let value = |text: &str| {
            let formula = Magnitude::Formula(Formula::from(text));
            formula.preview(|name| if name == "random" { 0.25 } else { input })
        };
        let Ok(result) = value(text).inspect_err(|error| assert!(!error.to_string().is_empty())) else {
            break;
        };
        assert!(result.is_finite());
        for (wrapped, expected) in [(format!("( {text} ) * 1"), result), (format!("-({text})"), -result)] {
            match value(&wrapped) {
                Ok(found) => assert_eq!(found, expected, "{wrapped}"),
                Err(error) => assert!(error.to_string().contains("limit"), "{error}"),
            }
        }
    }
    for effect in [json!({ "chance": text }), json!({ "duration": text })] {
        let file = json!({ "effects": { "a": effect } }).to_string();
        if let Ok(content) = Loader::new().text("a.json", &file).load() {
            assert_content_round_trips(&content);
        }
    }
});

//! The ways to write one value, as JSON Schema.
//!
//! The loader reads a map, a list and a single value each in its own way, and most keywords also
//! apply to one type only. So shorthand needs no `anyOf`, and an editor can point at the wrong key
//! itself rather than at the whole definition.

use attr_core::content::part::{Rule, RuleSet};
use serde_json::{Value, json};

/// The keywords for each type that is allowed.
#[derive(Clone, Default)]
pub(super) struct Forms {
    map: Option<Value>,
    list: Option<Value>,
    text: Option<Value>,
    number: Option<Value>,
    is_whole: bool,
    has_flag: bool,
    has_null: bool,
}

impl Forms {
    pub(super) fn anything() -> Self {
        let any = || Some(json!({}));
        Self { map: any(), list: any(), text: any(), number: any(), ..Self::flag() }
    }

    pub(super) fn flag() -> Self {
        Self { has_flag: true, ..Self::default() }
    }

    /// `schema` must let all but text pass, as those of [`one_of`] and [`suggesting`] do.
    pub(super) fn text(schema: Value) -> Self {
        Self { text: Some(schema), ..Self::default() }
    }

    pub(super) fn whole(min: i64, max: i64) -> Self {
        let number = Some(json!({ "minimum": min, "maximum": max }));
        Self { number, is_whole: true, ..Self::text(json!({ "pattern": "^ *[-+]?[0-9]" })) }
    }

    /// A number, a list of them by level, or text: a percentage, a time, a formula or one of `words`.
    pub(super) fn amount(rules: RuleSet, words: &[&str]) -> Self {
        let ranges = [
            (Rule::NotNegative, json!({ "minimum": 0 })),
            (Rule::Positive, json!({ "exclusiveMinimum": 0 })),
            (Rule::FromOne, json!({ "minimum": 1 })),
            (Rule::Fraction, json!({ "minimum": 0, "maximum": 1 })),
        ];
        let range =
            ranges.into_iter().find(|(rule, _)| rules.has(*rule)).map_or(json!({}), |(_, range)| range);
        let by_level = Self { number: Some(range), ..Self::text(json!({})) }.or_list();
        let words: Vec<Word> = words.iter().map(|word| Word::new(word, "")).collect();
        let map = rules.has(Rule::OrPseudo).then(|| {
            let pseudo = by_level.clone().documented("A chance that rises with each failure, and averages this.");
            json!({ "properties": { "pseudo": pseudo }, "required": ["pseudo"], "additionalProperties": false })
        });
        Self { map, text: Some(suggesting(&words)), has_flag: rules.has(Rule::OrFlag), ..by_level }
    }

    /// One of these, or a list of them.
    pub(super) fn or_list(self) -> Self {
        Self { list: Some(json!({ "items": self.clone().schema() })), ..self }
    }

    /// A map has these keywords, in place of any that it had.
    pub(super) fn or_map(self, keywords: Value) -> Self {
        Self { map: Some(keywords), ..self }
    }

    /// JSON's `null` leaves a key out.
    pub(super) fn or_null(self) -> Self {
        Self { has_null: true, ..self }
    }

    pub(super) fn schema(self) -> Value {
        let forms = [
            ("object", self.map),
            ("array", self.list),
            ("string", self.text),
            (if self.is_whole { "integer" } else { "number" }, self.number),
            ("boolean", self.has_flag.then(|| json!({}))),
            ("null", self.has_null.then(|| json!({}))),
        ];
        let (mut schema, mut types, mut references) = (json!({}), Vec::new(), Vec::new());
        for (name, form) in forms {
            let Some(Value::Object(keywords)) = form else { continue };
            types.push(name);
            if keywords.contains_key("$ref") {
                // This draft ignores whatever stands beside a `$ref`.
                references.push(keywords);
            } else {
                keywords.into_iter().for_each(|(keyword, value)| schema[keyword] = value);
            }
        }
        if !references.is_empty() {
            schema["allOf"] = references.into();
        }
        schema["type"] = types.into();
        schema
    }

    pub(super) fn documented(self, doc: &str) -> Value {
        let mut schema = self.schema();
        schema["description"] = doc.into();
        schema
    }
}

pub(super) fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

/// A name that an editor offers.
#[derive(Clone)]
pub(super) struct Word {
    pub text: String,
    doc: &'static str,
    /// Other names, which are taken but not offered.
    pub aliases: Vec<&'static str>,
}

impl Word {
    pub(super) fn new(text: &str, doc: &'static str) -> Self {
        Self { text: text.into(), doc, aliases: Vec::new() }
    }

    fn schema(&self) -> Value {
        match self.doc {
            "" => json!({ "const": self.text }),
            doc => json!({ "const": self.text, "description": doc }),
        }
    }
}

/// Text must be one of `words`, in any letter case and with any punctuation.
pub(super) fn one_of(words: &[Word]) -> Value {
    let spellings = words.iter().flat_map(|word| word.aliases.iter().copied().chain([&*word.text]));
    let patterns: Vec<String> = spellings.map(loose_pattern).collect();
    let others = if patterns.is_empty() {
        json!({ "not": { "type": "string" } })
    } else {
        json!({ "pattern": format!("^({})$", patterns.join("|")) })
    };
    json!({ "anyOf": words.iter().map(Word::schema).chain([others]).collect::<Vec<_>>() })
}

/// Any text will do, and an editor offers `words`.
pub(super) fn suggesting(words: &[Word]) -> Value {
    if words.is_empty() {
        return json!({});
    }
    json!({ "anyOf": words.iter().map(Word::schema).chain([json!({})]).collect::<Vec<_>>() })
}

/// Matches `CarryOver` and `CARRY_OVER`, but not `carry_over` itself.
pub(super) fn capitalised_pattern(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    format!("^{}{}$", first.to_uppercase(), loose_pattern(rest))
}

/// Patterns have no flag for ignoring case.
fn loose_pattern(word: &str) -> String {
    const GAP: &str = "[ _.-]*";
    let mut pattern = String::new();
    for c in word.chars() {
        if !c.is_lowercase() && !pattern.is_empty() && !pattern.ends_with(GAP) {
            pattern.push_str(GAP);
        }
        if c.is_alphanumeric() {
            pattern.push_str(&format!("[{}{}]", c.to_uppercase(), c.to_lowercase()));
        }
    }
    pattern
}

//! `schema`: a JSON Schema for content files.
//!
//! It is made by walking the [`Part`]s that the loader walks, so a new key needs no code here.

mod forms;
mod names;

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    fs,
    path::PathBuf,
};

use attr_core::{
    AttributeType, EffectContext,
    content::{
        Content, Magnitude, NameKind,
        part::{Choice, Field, Part, Rule, RuleSet, View},
    },
};
use serde_json::{Map, Value, json};

use self::{
    forms::{Forms, Word, reference},
    names::Names,
};
use crate::{
    console::{Console, Failure},
    diagnostic::Diagnostic,
    game::Game,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Content whose tags, effects and abilities are to complete too. With it, a misspelt attribute or behaviour is refused
    #[arg(value_name = "CONTENT")]
    content: Vec<PathBuf>,
    /// Write it to this file, in place of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(crate) fn run<K: AttributeType, C: EffectContext>(
    game: &Game<K, C>,
    args: &Args,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let names = Names::of(game, &args.content)?;
    let schema = Generator { names, definitions: Map::new(), defined: HashMap::new() }.root();
    let Some(path) = &args.out else { return Ok(writeln!(console.out, "{schema:#}")?) };
    let failed = |error| Diagnostic::error(format!("cannot write the file: {error}")).in_file(path);
    Ok(fs::write(path, format!("{schema:#}\n")).map_err(failed)?)
}

/// Where a part is.
#[derive(Clone, Copy, Default)]
struct Site {
    /// The nearest key, after which a definition is named.
    key: &'static str,
    /// The rules of that key.
    rules: RuleSet,
    /// Whether required keys may be left out, because `extends` can supply them.
    inherits: bool,
}

struct Generator {
    names: Names,
    definitions: Map<String, Value>,
    /// The name in `definitions` of each record and choice, with and without [`Site::inherits`].
    defined: HashMap<(TypeId, bool), String>,
}

impl Generator {
    fn root(mut self) -> Value {
        let mut content = Content::default();
        let View::Record(mut fields) = content.view() else { unreachable!("content is a record") };
        let mut root = self.record(&mut fields, false);
        root["properties"]["version"] = json!({
            "description": "The version of the file format.",
            "type": "integer", "minimum": 1, "maximum": Content::VERSION,
        });
        root["properties"]["$schema"] =
            json!({ "description": "Where an editor finds this schema.", "type": "string" });
        // Editors know this draft best.
        root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        root["title"] = "attr content".into();
        root["type"] = "object".into();
        root["definitions"] = self.definitions.into();
        root
    }

    /// The forms in which a file may write `part`. It is a blank one, which this fills in to see what it can hold.
    fn forms(&mut self, part: &mut dyn Part, site: Site) -> Forms {
        let id = (&*part as &dyn Any).type_id();
        match part.view() {
            View::Flag(_) => Forms::flag(),
            View::Count(_) => Forms::whole(0, u32::MAX.into()),
            View::Layer(_) => Forms::whole(i8::MIN.into(), i8::MAX.into()),
            View::Text(_) => Forms::text(json!({})),
            View::Name(kind, _) => Forms::text(self.name(kind, site.rules)),
            View::Magnitude(_) | View::Span(_) => Forms::amount(site.rules, &[]),
            View::Lifetime(_) => Forms::amount(site.rules, &["instant", "forever"]),
            View::Optional(optional) => self.forms(optional.fill(), site),
            View::List(table) if table.is_table() => {
                let entry = self.forms(table.append(), site).schema();
                let mut keywords = json!({ "additionalProperties": entry });
                if site.rules.has(Rule::TagKeys) {
                    keywords["propertyNames"] = self.name(NameKind::Tag, site.rules);
                }
                Forms::default().or_map(keywords)
            }
            // A list replaces its base's whole, so its items inherit nothing.
            View::List(list) => self.forms(list.append(), Site { inherits: false, ..site }).or_list(),
            View::Record(mut fields) => {
                let keys = self.define(id, site, |this, _| this.record(&mut fields, site.inherits));
                let has_shorthand = site.inherits || !fields[1..].iter().any(|field| field.required);
                let shorthand = has_shorthand.then(|| self.field(&mut fields[0], site.inherits));
                shorthand.unwrap_or_default().or_map(keys)
            }
            View::Choice(choice) => {
                let words = forms::one_of(&bare_variants(choice, site.inherits));
                let keys = self.define(id, site, |this, name| this.variants(choice, site, name));
                Forms::text(words).or_map(keys)
            }
            _ => Forms::anything(),
        }
    }

    fn name(&mut self, kind: NameKind, rules: RuleSet) -> Value {
        let (title, schema) = self.names.schema(kind, rules);
        self.definitions.insert(title.clone(), schema);
        reference(&title)
    }

    fn field(&mut self, field: &mut Field<'_>, inherits: bool) -> Forms {
        self.forms(field.part, Site { key: field.name, rules: field.rules, inherits })
    }

    /// Refers to a type's definition, and makes it the first time. An action can hold actions.
    fn define(&mut self, id: TypeId, site: Site, make: impl FnOnce(&mut Self, &str) -> Value) -> Value {
        if let Some(name) = self.defined.get(&(id, site.inherits)) {
            return reference(name);
        }
        let name = format!("{}-{}", site.key, self.defined.len());
        self.defined.insert((id, site.inherits), name.clone());
        let definition = make(self, &name);
        self.definitions.insert(name.clone(), definition);
        reference(&name)
    }

    /// The keywords for a record that is written as a map.
    fn record(&mut self, fields: &mut [Field<'_>], inherits: bool) -> Value {
        let can_extend = fields.iter().any(|field| field.name == "extends");
        let (mut properties, mut standalone) = (Map::new(), Map::new());
        for field in &mut *fields {
            let default = default_of(field);
            let forms = self.field(field, inherits || can_extend).or_null();
            if can_extend && has_required_key(field.part) {
                standalone.insert(field.name.into(), self.field(field, false).or_null().schema());
            }
            let mut schema = forms.documented(field.doc);
            default.into_iter().for_each(|default| schema["default"] = default);
            properties.insert(field.name.into(), schema);
        }
        if fields.iter_mut().any(|field| matches!(field.part.view(), View::List(list) if list.is_table())) {
            let order = json!({
                "description": "The order of each table's entries, for formats that sort their keys.",
                "type": "object", "additionalProperties": { "type": "array", "items": { "type": "string" } },
            });
            properties.insert("key_order".into(), order);
        }
        let mut schema = json!({ "properties": properties, "additionalProperties": false });
        let required: Vec<&str> = fields.iter().filter(|it| it.required).map(|it| it.name).collect();
        let excuses = fields.iter().filter(|it| it.name == "extends" || it.rules.has(Rule::Alternative));
        let excuses: Vec<Value> = excuses.map(|field| json!({ "required": [field.name] })).collect();
        match (inherits, excuses.is_empty()) {
            (true, _) => {}
            (false, true) => schema["required"] = required.into(),
            (false, false) => {
                schema["if"] = json!({ "not": { "anyOf": excuses } });
                schema["then"] = json!({ "properties": standalone, "required": required });
            }
        }
        schema
    }

    /// The keywords for a choice that is written as a map of one key. `name` is that of its definition.
    fn variants(&mut self, choice: &mut dyn Choice, site: Site, name: &str) -> Value {
        let (mut properties, mut capitalised) = (Map::new(), Map::new());
        for variant in choice.variants() {
            choice.choose(variant.name);
            let site = Site { key: variant.name, rules: choice.rules(), ..site };
            let nothing = || Forms::default().or_map(json!({ "maxProperties": 0 }));
            let forms = choice.payload().map_or_else(nothing, |payload| self.forms(payload, site));
            properties.insert(variant.name.into(), forms.or_null().documented(variant.doc));
            let same = reference(&format!("{name}/properties/{}", variant.name));
            capitalised.insert(forms::capitalised_pattern(variant.name), same);
        }
        json!({
            "properties": properties, "patternProperties": capitalised, "additionalProperties": false,
            "minProperties": 1, "maxProperties": 1,
        })
    }
}

/// The variants that a word alone can choose: those with no payload, or one that needs no key.
fn bare_variants(choice: &mut dyn Choice, inherits: bool) -> Vec<Word> {
    let variants = choice.variants().iter();
    let bare = variants.filter(|variant| {
        choice.choose(variant.name);
        choice.payload().is_none_or(|payload| match payload.view() {
            View::Record(fields) => inherits || !fields.iter().any(|field| field.required),
            _ => false,
        })
    });
    bare.map(|variant| Word::new(variant.name, variant.doc)).collect()
}

/// Whether `part` holds a required key outside any list.
fn has_required_key(part: &mut dyn Part) -> bool {
    match part.view() {
        View::Optional(optional) => has_required_key(optional.fill()),
        View::List(table) if table.is_table() => has_required_key(table.append()),
        View::Record(fields) => {
            fields.into_iter().any(|field| field.required || has_required_key(field.part))
        }
        View::Choice(choice) => choice.variants().iter().any(|variant| {
            choice.choose(variant.name);
            choice.payload().is_some_and(has_required_key)
        }),
        _ => false,
    }
}

/// What a file that leaves the key out gets, if that is one number, word or flag.
fn default_of(field: &mut Field<'_>) -> Option<Value> {
    if field.required || !field.is_default {
        return None;
    }
    match field.part.view() {
        View::Flag(&mut flag) => Some(flag.into()),
        View::Count(&mut count) => Some(count.into()),
        View::Magnitude(&mut Magnitude::Number(number)) => Some(number.into()),
        View::Choice(choice) => choice.payload().is_none().then(|| choice.chosen().into()),
        _ => None,
    }
}

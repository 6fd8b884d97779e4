//! The annotated struct, as read and checked.

use std::collections::{HashMap, hash_map::Entry};

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::{DeriveInput, Ident, LitStr, Path};

use super::{expression::Scope, field::Field};
use crate::{
    attribute_type::{MOST_ATTRIBUTES, Options},
    errors::Errors,
    input::{is_generic, named_fields},
    keys::{self, Keys, Vocabulary},
    names, serde_names,
    tokens::at,
};

const STRUCT: Vocabulary = Vocabulary {
    attribute: "attribute",
    keys: &["types", "name", "alias", "value", "display", "from_str", "crate"],
    elsewhere: (
        &["min", "max", "default", "formula", "pool", "round", "label", "unit", "replicate"],
        "a field",
    ),
};

/// The enum that names the struct's attributes.
pub enum Types {
    Shared(Path),
    /// To be written.
    Own(Ident, Options),
}

pub struct Struct<'a> {
    pub input: &'a DeriveInput,
    pub library: TokenStream,
    pub types: Types,
    pub name: String,
    pub aliases: Vec<LitStr>,
    /// The attribute fields.
    pub fields: Vec<Field<'a>>,
}

impl<'a> Struct<'a> {
    pub fn read(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut keys = Keys::read(&input.attrs, &STRUCT, errors);
        let library = keys.library();
        let name = keys.string("name").map_or_else(|| names::plain(&input.ident), |name| name.value());
        let aliases = keys.aliases();
        let types = if let Some(path) = keys.value("types", "YourEnum", keys::path) {
            keys.refuse(&["value", "display", "from_str"], "with `types`, it goes on that enum");
            Types::Shared(path)
        } else {
            let name = format_ident!("{}Attribute", input.ident, span = at(input.ident.span()));
            Types::Own(name, Options::read(&mut keys))
        };
        let fields = read_fields(input, errors);
        refuse_shared_names(&fields, errors);
        Self { input, library, types, name, aliases, fields }
    }

    /// Whether `tokens` can only be evaluated once the struct's parameters are known.
    pub fn is_generic(&self, tokens: impl ToTokens) -> bool {
        is_generic(self.input, tokens)
    }
}

fn read_fields<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Field<'a>> {
    let Some(mut annotated) = named_fields(input, "AttributeData", errors) else { return Vec::new() };
    annotated.retain(|(_, field)| field.attrs.iter().any(|attr| attr.path().is_ident("attribute")));
    if annotated.is_empty() {
        let message = format!("`{}` has no attribute field; put `#[attribute]` on its stats", input.ident);
        errors.at(&input.ident, message);
    } else if annotated.len() > MOST_ATTRIBUTES {
        errors.at(&input.ident, format!("a struct holds at most {MOST_ATTRIBUTES} attributes"));
        return Vec::new();
    }
    let scope = Scope::new(annotated.iter().map(|&(ident, _)| ident));
    let rule = serde_names::rule(&input.attrs);
    let read = |(place, &(ident, field))| Field::read(ident, field, place, &scope, rule.as_deref(), errors);
    annotated.iter().enumerate().map(read).collect()
}

/// Refuses one variant on two fields, and an alias that another field answers to.
fn refuse_shared_names(fields: &[Field], errors: &mut Errors) {
    let mut holders: HashMap<String, &str> = HashMap::new();
    let mut owners: HashMap<String, &str> = HashMap::new();
    for field in fields {
        owners.insert(names::fold(&field.name), &field.name);
        let Some(variant) = &field.variant else { continue };
        let text = names::plain(variant);
        owners.entry(names::fold(&text)).or_insert(&field.name);
        match holders.entry(text) {
            Entry::Vacant(entry) => drop(entry.insert(&field.name)),
            Entry::Occupied(entry) => {
                let holder = entry.get();
                errors.at(
                    variant,
                    format!("`{variant}` is already held by `{holder}`; give each field its own `type`"),
                );
            }
        }
    }
    for field in fields {
        for alias in &field.aliases {
            let owner = *owners.entry(names::fold(&alias.value())).or_insert(&field.name);
            if owner != field.name {
                errors
                    .at(alias, format!("the field `{owner}` already answers to this; choose another alias"));
            }
        }
    }
}

impl ToTokens for Types {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Shared(path) => path.to_tokens(tokens),
            Self::Own(name, _) => name.to_tokens(tokens),
        }
    }
}

//! What a struct's `#[serde]` attributes call its fields. Mistakes in them are serde's to report.

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, Meta, Token, punctuated::Punctuated};

use crate::{keys::string, names::pascal};

/// The struct's `rename_all` rule for deserializing.
pub fn rule(attrs: &[Attribute]) -> Option<String> {
    find(&entries(attrs), "rename_all")
}

/// The names that `Deserialize` accepts for a field, the main one first; none if it skips the field.
pub fn of_field(name: &str, attrs: &[Attribute], rule: Option<&str>) -> Vec<String> {
    let entries = entries(attrs);
    if entries.iter().any(|meta| meta.path().is_ident("skip") || meta.path().is_ident("skip_deserializing")) {
        return Vec::new();
    }
    let main = find(&entries, "rename").unwrap_or_else(|| rename(name, rule));
    let aliases = entries.iter().filter(|meta| meta.path().is_ident("alias")).filter_map(text);
    std::iter::once(main).chain(aliases).collect()
}

fn rename(name: &str, rule: Option<&str>) -> String {
    match rule {
        Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => name.to_ascii_uppercase(),
        Some("PascalCase") => pascal(name),
        Some("camelCase") => {
            let mut name = pascal(name);
            if let Some(first) = name.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            name
        }
        Some("kebab-case") => name.replace('_', "-"),
        Some("SCREAMING-KEBAB-CASE") => name.to_ascii_uppercase().replace('_', "-"),
        _ => name.to_owned(),
    }
}

fn entries(attrs: &[Attribute]) -> Vec<Meta> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("serde"));
    lists.filter_map(|attr| attr.meta.require_list().ok()).flat_map(|list| split(&list.tokens)).collect()
}

fn split(tokens: &TokenStream) -> Punctuated<Meta, Token![,]> {
    syn::parse::Parser::parse2(Punctuated::parse_terminated, tokens.clone()).unwrap_or_default()
}

fn find(entries: &[Meta], key: &str) -> Option<String> {
    entries.iter().filter(|meta| meta.path().is_ident(key)).find_map(text)
}

/// The text of `key = "text"` or `key(deserialize = "text")`.
fn text(meta: &Meta) -> Option<String> {
    let value = |expr: &Expr| string(expr).map(|text| text.value());
    match meta {
        Meta::NameValue(pair) => value(&pair.value),
        Meta::List(list) => find(&Vec::from_iter(split(&list.tokens)), "deserialize"),
        Meta::Path(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use syn::{Attribute, parse_quote};

    use super::{of_field, rule};

    #[test]
    fn a_rule_renames_as_serde_does() {
        for (text, expected) in [
            ("lowercase", "move_speed"),
            ("UPPERCASE", "MOVE_SPEED"),
            ("PascalCase", "MoveSpeed"),
            ("camelCase", "moveSpeed"),
            ("kebab-case", "move-speed"),
            ("SCREAMING-KEBAB-CASE", "MOVE-SPEED"),
        ] {
            let rule = rule(&[parse_quote!(#[serde(crate = "x", default, rename_all(deserialize = #text))])]);
            assert_eq!(of_field("move_speed", &[], rule.as_deref()), [expected]);
        }
    }

    #[test]
    fn a_fields_own_keys_beat_the_rule() {
        let names = |attr: Attribute| of_field("attack", &[attr], Some("UPPERCASE"));
        assert_eq!(names(parse_quote!(#[serde(alias = "dmg", rename = "atk")])), ["atk", "dmg"]);
        assert_eq!(names(parse_quote!(#[serde(rename(serialize = "out"))])), ["ATTACK"]);
        assert!(names(parse_quote!(#[serde(skip_deserializing)])).is_empty());
    }
}

//! The `key` and `key = value` entries of one item's helper attributes.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Expr, ExprLit, Ident, Lit, LitStr, Meta, Path, Token,
    ext::IdentExt,
    parse::{ParseStream, discouraged::Speculative},
};

use crate::{errors::Errors, names, tokens::ungroup};

/// The keys that one kind of item takes.
pub struct Vocabulary {
    /// The helper attribute's name.
    pub attribute: &'static str,
    pub keys: &'static [&'static str],
    /// Keys that belong on another kind of item, and what to call that.
    pub elsewhere: (&'static [&'static str], &'static str),
}

pub struct Entry {
    /// The key that was meant, which differs from `key` after a typo.
    name: &'static str,
    pub key: Ident,
    pub value: Option<Expr>,
}

pub struct Keys<'a> {
    entries: Vec<Entry>,
    pub errors: &'a mut Errors,
}

impl<'a> Keys<'a> {
    pub fn read(attrs: &[Attribute], vocabulary: &Vocabulary, errors: &'a mut Errors) -> Self {
        let mut keys = Self { entries: Vec::new(), errors };
        let helper = vocabulary.attribute;
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(helper)) {
            match &attr.meta {
                Meta::Path(_) => {}
                Meta::NameValue(meta) => keys.errors.at(meta, format!("write `#[{helper}(key = value)]`")),
                Meta::List(list) => {
                    let read = list.parse_args_with(|input: ParseStream| keys.read_list(input, vocabulary));
                    keys.errors.keep(read);
                }
            }
        }
        keys
    }

    fn read_list(&mut self, input: ParseStream, vocabulary: &Vocabulary) -> syn::Result<()> {
        while !input.is_empty() {
            let ahead = input.fork();
            if let Some((key, value)) = self.errors.keep(parse_entry(&ahead)) {
                input.advance_to(&ahead);
                self.add(key, value, vocabulary);
            }
            // After a mistake this skips to the next entry, which may have one of its own.
            while !input.is_empty() {
                let is_comma = matches!(input.parse()?, TokenTree::Punct(punct) if punct.as_char() == ',');
                if is_comma {
                    break;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, key: Ident, value: Option<Expr>, vocabulary: &Vocabulary) {
        let written = names::plain(&key);
        let name = if let Some(name) = vocabulary.keys.iter().find(|name| **name == written) {
            let earlier = |entry: &Entry| names::plain(&entry.key) == written;
            if *name != "alias" && self.entries.iter().any(earlier) {
                return self.errors.at(key, format!("`{name}` is given twice; keep one"));
            }
            *name
        } else if vocabulary.elsewhere.0.contains(&&*written) {
            return self.errors.at(key, format!("`{written}` goes on {}", vocabulary.elsewhere.1));
        } else if let Some(near) = names::nearest(&written, vocabulary.keys.iter().copied()) {
            self.errors.at(&key, format!("unknown key `{written}`; did you mean `{near}`?"));
            // Read as what was meant, so that its absence causes no second error.
            near
        } else {
            let known = names::list(vocabulary.keys, '`');
            return self.errors.at(key, format!("unknown key `{written}`; expected {known}"));
        };
        self.entries.push(Entry { name, key, value });
    }

    /// Removes the entry, and prefers one that was spelt right.
    pub fn take(&mut self, name: &str) -> Option<Entry> {
        let is_meant = |entry: &Entry| entry.name == name;
        let exact = self.entries.iter().position(|entry| is_meant(entry) && entry.is_spelt_right());
        let place = exact.or_else(|| self.entries.iter().position(is_meant))?;
        Some(self.entries.remove(place))
    }

    /// Refuses each of `names` that was given, for this reason.
    pub fn refuse(&mut self, names: &[&str], reason: &str) {
        for entry in self.entries.extract_if(.., |entry| names.contains(&entry.name)) {
            if entry.is_spelt_right() {
                self.errors.at(&entry.key, format!("remove `{}`: {reason}", entry.key));
            }
        }
    }

    /// The value of `name`, if `convert` accepts it. `example` shows a value that it would.
    pub fn value<T>(&mut self, name: &str, example: &str, convert: impl Fn(&Expr) -> Option<T>) -> Option<T> {
        let entry = self.take(name)?;
        self.convert(&entry, &format!("expected `{name} = {example}`"), convert)
    }

    fn convert<T>(
        &mut self,
        entry: &Entry,
        message: &str,
        convert: impl Fn(&Expr) -> Option<T>,
    ) -> Option<T> {
        let value = entry.value.as_ref().map(ungroup).and_then(convert);
        if value.is_none() && entry.is_spelt_right() {
            let blamed =
                entry.value.as_ref().map_or_else(|| entry.key.to_token_stream(), Expr::to_token_stream);
            self.errors.at(blamed, message);
        }
        value
    }

    pub fn string(&mut self, name: &str) -> Option<LitStr> {
        self.value(name, "\"some text\"", |expr| string(expr).filter(|text| !text.value().trim().is_empty()))
    }

    /// Every `alias`.
    pub fn aliases(&mut self) -> Vec<LitStr> {
        let count = self.entries.iter().filter(|entry| entry.name == "alias").count();
        (0..count).filter_map(|_| self.string("alias")).collect()
    }

    /// A key that is on when it stands alone or is `true`.
    pub fn flag(&mut self, name: &str) -> Option<bool> {
        let entry = self.take(name)?;
        if entry.value.is_none() {
            return Some(true);
        }
        self.convert(&entry, "expected `true` or `false`", |expr| match expr {
            Expr::Lit(ExprLit { lit: Lit::Bool(flag), .. }) => Some(flag.value),
            _ => None,
        })
    }

    /// The variant that one of `words` stands for: `"keep_ratio"` gives `KeepRatio`.
    pub fn choice(&mut self, entry: &Entry, words: &[&str]) -> Option<Ident> {
        self.convert(entry, &format!("expected {}", names::list(words, '"')), |expr| {
            let word = match expr {
                Expr::Path(path) => path.path.get_ident()?.to_string(),
                other => string(other)?.value(),
            };
            words.contains(&&*word).then(|| quote::format_ident!("{}", names::pascal(&word)))
        })
    }

    /// The path of `attr_core`.
    pub fn library(&mut self) -> TokenStream {
        let names_module =
            |path: &Path| path.segments.iter().all(|part| part.arguments.is_none() && part.ident != "Self");
        let library = self.value("crate", "path::to::attr_core", |expr| path(expr).filter(names_module));
        library.map_or_else(|| quote!(::attr_core), Path::into_token_stream)
    }
}

impl Entry {
    fn is_spelt_right(&self) -> bool {
        names::plain(&self.key) == self.name
    }
}

fn parse_entry(input: ParseStream) -> syn::Result<(Ident, Option<Expr>)> {
    let key = Ident::parse_any(input).map_err(|error| syn::Error::new(error.span(), "expected a key"))?;
    let at_end = || input.is_empty() || input.peek(Token![,]);
    if at_end() {
        return Ok((key, None));
    }
    if input.parse::<Token![=]>().is_err() || at_end() {
        return Err(syn::Error::new(key.span(), format!("expected `{key} = …`")));
    }
    let value = input.parse()?;
    if at_end() { Ok((key, Some(value))) } else { Err(input.error("expected `,`")) }
}

/// The string literal that `expr` is, if it is one.
pub fn string(expr: &Expr) -> Option<LitStr> {
    match ungroup(expr) {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.clone()),
        _ => None,
    }
}

/// The path that `expr` is, with or without quotes.
pub fn path(expr: &Expr) -> Option<Path> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => Some(path.path.clone()),
        other => string(other)?.parse().ok(),
    }
}

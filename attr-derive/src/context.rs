//! `#[derive(EffectContext)]`.

use std::collections::HashMap;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{DeriveInput, Expr, Ident, LitStr, Type};

use crate::{
    errors::Errors,
    input::{is_generic, named_fields},
    keys::{Keys, Vocabulary},
    names,
    tokens::{call, ends, parenthesise, replace_self},
};

const FIELD_KEYS: &[&str] = &["default", "local", "skip", "max_len", "alias"];
const STRUCT: Vocabulary =
    Vocabulary { attribute: "context", keys: &["crate"], elsewhere: (FIELD_KEYS, "a field") };
const FIELD: Vocabulary =
    Vocabulary { attribute: "context", keys: FIELD_KEYS, elsewhere: (&["crate"], "the struct") };

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Sent,
    /// Saved, but not sent.
    Local,
    Skipped,
}

struct Field<'a> {
    ident: &'a Ident,
    ty: &'a Type,
    default: Option<Expr>,
    reach: Reach,
    max_len: Option<Expr>,
    aliases: Vec<LitStr>,
}

pub fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Keys::read(&input.attrs, &STRUCT, errors).library();
    let named = named_fields(input, "EffectContext", errors);
    let mut is_stub = named.is_none();
    let mut fields: Vec<Field> =
        named.into_iter().flatten().map(|(ident, field)| Field::read(ident, field, errors)).collect();
    refuse_shared_names(&fields, errors);
    let mut generics = input.generics.clone();
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.at(lifetime, "a context outlives the call that made it, so it cannot borrow");
        generics.make_where_clause().predicates.push(syn::parse_quote!(Self: 'static));
        fields.clear();
        is_stub = true;
    }

    let name = &input.ident;
    let (params, arguments, bounds) = generics.split_for_impl();
    let defaults = fields.iter().map(Field::default);
    let default = if is_stub { quote!(::core::unreachable!()) } else { quote!(Self { #(#defaults,)* }) };

    fields.retain(|field| field.reach != Reach::Skipped);
    let rows = fields.iter().map(Field::row);
    // `cargo check` evaluates only free constants, and those cannot name a parameter.
    let (mut early_checks, mut late_checks) = (quote!(), quote!());
    for field in &fields {
        let Some(check) = field.check() else { continue };
        if is_generic(input, field.ty) {
            late_checks.extend(quote!(#check;));
        } else {
            early_checks.extend(replace_self(quote!(const _: () = #check;), name));
        }
    }
    let places: Vec<Literal> = (0..fields.len()).map(Literal::usize_unsuffixed).collect();
    let idents: Vec<&Ident> = fields.iter().map(|field| field.ident).collect();
    let probes: Vec<TokenStream> = fields.iter().map(Field::probe).collect();
    let cells: Vec<TokenStream> =
        fields.iter().map(|Field { ty, .. }| quote_spanned!(ends(ty).0=> <#ty as __attr::Cell>)).collect();
    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #library::__private as __attr;
            use __attr::NotScalar as _;
            #early_checks

            #[automatically_derived]
            impl #params ::core::default::Default for #name #arguments #bounds {
                #[inline]
                fn default() -> Self { #default }
            }

            #[automatically_derived]
            impl #params __attr::EffectContext for #name #arguments #bounds {
                const FIELDS: &'static [__attr::ContextField] = { #late_checks &[#(#rows),*] };

                #[inline]
                fn __number(&self, __place: __attr::usize) -> __attr::f64 {
                    match __place { #(#places => #probes::number(&self.#idents),)* _ => 0.0 }
                }

                #[inline]
                fn __set_number(&mut self, __place: __attr::usize, __value: __attr::f64) {
                    match __place { #(#places => #probes::set_number(&mut self.#idents, __value),)* _ => {} }
                }

                #[inline]
                fn __cell(&self, __place: __attr::usize) -> &dyn __attr::Cell {
                    match __place { #(#places => #cells::erase(&self.#idents),)* _ => ::core::unreachable!() }
                }

                #[inline]
                fn __cell_mut(&mut self, __place: __attr::usize) -> &mut dyn __attr::Cell {
                    match __place { #(#places => #cells::erase_mut(&mut self.#idents),)* _ => ::core::unreachable!() }
                }
            }
        };
    }
}

impl<'a> Field<'a> {
    fn read(ident: &'a Ident, field: &'a syn::Field, errors: &mut Errors) -> Self {
        let mut keys = Keys::read(&field.attrs, &FIELD, errors);
        let reach = if keys.flag("skip") == Some(true) {
            keys.refuse(&["local", "max_len", "alias"], "a `skip` field is neither sent nor saved");
            Reach::Skipped
        } else if keys.flag("local") == Some(true) {
            keys.refuse(&["max_len"], "a `local` field is never sent");
            Reach::Local
        } else {
            Reach::Sent
        };
        let default = keys.value("default", "1.0", |expr| Some(parenthesise(expr)));
        Self {
            ident,
            ty: &field.ty,
            default: default.or_else(|| field.default.as_ref().map(|(_, expr)| expr.clone())),
            reach,
            max_len: keys.value("max_len", "16", |expr| Some(parenthesise(expr))),
            aliases: keys.aliases(),
        }
    }

    fn default(&self) -> TokenStream {
        let Self { ident, ty, .. } = self;
        match &self.default {
            Some(default) => quote!(#ident: #default),
            None => quote_spanned!(ends(ty).0=> #ident: <#ty as ::core::default::Default>::default()),
        }
    }

    fn probe(&self) -> TokenStream {
        let ty = self.ty;
        quote!(<__attr::Probe<#ty>>)
    }

    fn row(&self) -> TokenStream {
        let (name, aliases, probe) = (names::plain(self.ident), &self.aliases, self.probe());
        let written_type = self.ty.to_token_stream().to_string().replace(char::is_whitespace, "");
        let local = self.reach == Reach::Local;
        let max_len = self
            .max_len
            .as_ref()
            .map_or_else(|| quote!(__attr::ContextField::DEFAULT_MAX_LEN), Expr::to_token_stream);
        quote!(__attr::context_field(#name, &[#(#aliases),*], #written_type, #probe::SHAPE, #local, #max_len))
    }

    fn check(&self) -> Option<TokenStream> {
        let probe = self.probe();
        Some(call(self.max_len.as_ref()?, "check_max_len", quote!(#probe::SHAPE)))
    }
}

fn refuse_shared_names(fields: &[Field], errors: &mut Errors) {
    let kept = || fields.iter().filter(|field| field.reach != Reach::Skipped);
    let mut owners: HashMap<String, &Ident> =
        kept().map(|field| (names::plain(field.ident), field.ident)).collect();
    for field in kept() {
        for alias in &field.aliases {
            let owner = *owners.entry(alias.value()).or_insert(field.ident);
            if owner != field.ident {
                errors
                    .at(alias, format!("the field `{owner}` already answers to this; choose another alias"));
            }
        }
    }
}

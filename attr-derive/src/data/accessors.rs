//! `x()`, `set_x()` and `try_set_x()`.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{field::Field, model::Struct};
use crate::{
    errors::Errors,
    names,
    tokens::{at, generated, text},
};

pub fn write(model: &Struct, errors: &mut Errors) -> TokenStream {
    let mut owners: HashMap<String, &str> = HashMap::new();
    let mut methods = TokenStream::new();
    for (place, field) in model.fields.iter().enumerate().filter(|(_, field)| field.accessors) {
        let mut collision = None;
        for (name, method) in accessors(model, place, field) {
            let owner = *owners.entry(name.clone()).or_insert(&field.name);
            if owner == field.name {
                methods.extend(method);
            } else {
                collision.get_or_insert((name, owner));
            }
        }
        if let Some((name, owner)) = collision {
            let advice = "rename one, or give it `accessors = false`";
            let message = format!("`{owner}` and `{}` both need a method `{name}`; {advice}", field.name);
            errors.at(field.ident, message);
        }
    }
    let name = &model.input.ident;
    let (params, arguments, bounds) = model.input.generics.split_for_impl();
    quote! {
        const _: () = {
            // Hides any constant of this name, which would turn the parameter into a pattern.
            fn value() {}

            impl #params #name #arguments #bounds { #methods }
        };
    }
}

/// Each method's name and code.
fn accessors(model: &Struct, place: usize, field: &Field) -> [(String, TokenStream); 3] {
    let Field { ident, name, ty, docs, .. } = field;
    // A signature that both starts and ends with the user's tokens would be linted as dead code.
    let visibility = model.input.vis.to_token_stream().into_iter().map(|mut token| {
        token.set_span(at(token.span()));
        token
    });
    let (visibility, stored): (TokenStream, _) = (visibility.collect(), field.stored());
    let get = generated(ident);
    let [set, try_set] =
        ["set", "try_set"].map(|verb| format_ident!("{verb}_{name}", span = at(ident.span())));
    let range = range(field);
    let without_formula = if field.formula.is_some() { " Its formula is not applied." } else { "" };
    let get_doc = format!(" The base of `{name}`, {range}.{without_formula}");
    let set_doc = format!(" Sets `{name}`, clamped to be {range}. NaN is ignored.");
    let try_doc = format!(" Sets `{name}`.\n\n # Errors\n Unless `value` is {range}. Nothing changes then.");
    let gap = (!docs.is_empty()).then(|| quote!(#[doc = ""]));
    let getter = quote! {
        #(#[doc = #docs])* #gap #[doc = #get_doc]
        #[inline]
        #[must_use]
        #visibility fn #get(&self) -> #ty {
            #stored::get(self, #place, self.#ident)
        }
    };
    let setter = quote! {
        #[doc = #set_doc]
        #[inline]
        #visibility fn #set(&mut self, value: #ty) {
            self.#ident = #stored::set(self, #place, self.#ident, value);
        }
    };
    let checked_setter = quote! {
        #[doc = #try_doc]
        #[inline]
        #visibility fn #try_set(&mut self, value: #ty) -> ::core::result::Result<(), __attr::RangeError> {
            #stored::check(self, #place, value).map(|()| self.#ident = value)
        }
    };
    [(name.clone(), getter), (names::plain(&set), setter), (names::plain(&try_set), checked_setter)]
}

fn range(field: &Field) -> String {
    let [min, max] = [&field.min, &field.max].map(|bound| bound.as_ref().map(|bound| text(bound.written())));
    match (min.or_else(|| field.pool.as_ref().map(|_| "0".to_owned())), max) {
        (Some(min), Some(max)) => format!("from `{min}` to `{max}`"),
        (Some(min), None) => format!("at least `{min}`"),
        (None, Some(max)) => format!("at most `{max}`"),
        (None, None) => "a finite number".to_owned(),
    }
}

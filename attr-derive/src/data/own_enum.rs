//! The enum that is written for a struct with no `types`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::model::{Struct, Types};
use crate::{attribute_type::Enum, names, tokens::generated};

pub fn write(model: &Struct) -> Option<TokenStream> {
    let Types::Own(name, options) = &model.types else { return None };
    let mut seen = HashSet::new();
    let (mut variants, mut docs) = (Vec::new(), Vec::new());
    for field in &model.fields {
        // After a mistake, the variant that the user most likely expects.
        let likely =
            || syn::parse_str(&names::pascal(&field.name)).unwrap_or_else(|_| format_ident!("Unnamed"));
        let variant = field.variant.as_ref().map_or_else(likely, generated);
        if seen.insert(names::plain(&variant)) {
            let (written, fallback) = (&field.docs, format!("The attribute in `{}`.", field.name));
            docs.push(if written.is_empty() {
                quote!(#[doc = #fallback])
            } else {
                quote!(#(#[doc = #written])*)
            });
            variants.push(variant);
        }
    }
    let (library, visibility) = (&model.library, &model.input.vis);
    let doc = format!("The attributes of `{}`.", names::plain(&model.input.ident));
    let declaration = quote! {
        #[doc = #doc]
        #[derive(
            ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash,
            ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord,
        )]
        #visibility enum #name { #(#docs #variants,)* }
    };
    let impls = Enum { name, casts_to_index: !variants.is_empty(), variants, options }.impls();
    Some(quote! {
        #declaration
        const _: () = {
            use #library::__private as __attr;
            #impls

            #[automatically_derived]
            impl __attr::serde::Serialize for #name {
                fn serialize<__S: __attr::serde::Serializer>(&self, __to: __S)
                    -> ::core::result::Result<__S::Ok, __S::Error>
                {
                    __attr::serialize_variant(*self, ::core::stringify!(#name), __to)
                }
            }

            #[automatically_derived]
            impl<'de> __attr::serde::Deserialize<'de> for #name {
                fn deserialize<__D: __attr::serde::Deserializer<'de>>(__from: __D)
                    -> ::core::result::Result<Self, __D::Error>
                {
                    __attr::deserialize_variant(::core::stringify!(#name), __from)
                }
            }
        };
    })
}

//! The shape of the item that a derive is put on.

use quote::ToTokens;
use syn::{Data, DeriveInput, Field, Fields, GenericParam, Ident};

use crate::{errors::Errors, tokens::mentions};

/// A struct's fields with their names, or `None` once any other item is refused.
pub fn named_fields<'a>(
    input: &'a DeriveInput,
    derive: &str,
    errors: &mut Errors,
) -> Option<Vec<(&'a Ident, &'a Field)>> {
    let found = match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => "a tuple struct",
        Data::Struct(data) => {
            return data.fields.iter().map(|field| Some((field.ident.as_ref()?, field))).collect();
        }
        Data::Enum(_) => "an enum",
        Data::Union(_) => "a union",
    };
    errors.at(&input.ident, format!("`{derive}` is for a struct with named fields, not {found}"));
    None
}

/// Whether `tokens` name a parameter of `input`, directly or through `Self`.
pub fn is_generic(input: &DeriveInput, tokens: impl ToTokens) -> bool {
    let params = &input.generics.params;
    let is_param = |ident: &Ident| {
        params.iter().any(|param| match param {
            GenericParam::Type(param) => param.ident == *ident,
            GenericParam::Const(param) => param.ident == *ident,
            GenericParam::Lifetime(param) => param.lifetime.ident == *ident,
        })
    };
    !params.is_empty() && mentions(tokens, &|ident| ident == "Self" || is_param(ident))
}

//! The shape of the item that a derive is put on.

use syn::{Data, DeriveInput, Field, Fields, Ident};

use crate::errors::Errors;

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

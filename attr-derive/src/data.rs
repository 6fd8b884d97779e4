//! `#[derive(AttributeData)]`.

mod accessors;
mod constant;
mod expression;
mod field;
mod model;
mod order;
mod own_enum;
mod table;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::errors::Errors;

pub fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let model = model::Struct::read(input, errors);
    let order = order::Order::find(&model.fields, errors);
    let own_enum = own_enum::write(&model);
    let table = table::write(&model, &order);
    let accessors = accessors::write(&model, errors);
    let library = &model.library;
    quote! {
        #own_enum
        #[allow(deprecated)]
        const _: () = {
            use #library::__private as __attr;
            #table
            #accessors
        };
    }
}

//! `#[derive(AttributeType)]`, and the same impls for an enum that is written for a struct.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Expr, Fields};

use crate::{
    errors::Errors,
    keys::{Keys, Vocabulary},
    names,
    tokens::generated,
};

/// Indices are `u16`, and the last one stands for "absent".
pub const MOST_ATTRIBUTES: usize = u16::MAX as usize;

const ENUM: Vocabulary = Vocabulary {
    attribute: "attribute",
    keys: &["value", "display", "from_str", "crate"],
    elsewhere: (&["types", "name", "alias"], "the struct that derives `AttributeData`"),
};

/// The keys that shape an attribute enum.
pub struct Options {
    value: Ident,
    display: bool,
    from_str: bool,
}

impl Options {
    pub fn read(keys: &mut Keys) -> Self {
        let float = |expr: &Expr| match expr {
            Expr::Path(path) => {
                path.path.get_ident().filter(|name| *name == "f32" || *name == "f64").cloned()
            }
            _ => None,
        };
        Self {
            value: keys.value("value", "f32` or `value = f64", float).unwrap_or_else(|| format_ident!("f32")),
            display: keys.flag("display").unwrap_or(true),
            from_str: keys.flag("from_str").unwrap_or(true),
        }
    }
}

/// An attribute enum.
pub struct Enum<'a> {
    pub name: &'a Ident,
    pub variants: Vec<Ident>,
    /// Whether `self as usize` is the variant's place.
    pub casts_to_index: bool,
    pub options: &'a Options,
}

pub fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let mut keys = Keys::read(&input.attrs, &ENUM, errors);
    let (library, options) = (keys.library(), Options::read(&mut keys));
    let name = &input.ident;
    let data = match &input.data {
        Data::Enum(data) if input.generics.params.is_empty() => data,
        Data::Enum(_) => {
            errors.at(&input.generics, "an attribute enum cannot be generic");
            return stub(input, &library);
        }
        _ => {
            errors.at(name, "`AttributeType` is for an enum; a struct derives `AttributeData`");
            return stub(input, &library);
        }
    };
    if !(1..=MOST_ATTRIBUTES).contains(&data.variants.len()) {
        errors.at(name, format!("an attribute enum needs from 1 to {MOST_ATTRIBUTES} variants"));
    }
    let (mut variants, mut casts_to_index) = (Vec::new(), !data.variants.is_empty());
    for variant in &data.variants {
        for attr in variant.attrs.iter().filter(|attr| attr.path().is_ident("attribute")) {
            errors.at(attr, "a variant takes no keys; put them on the struct's field");
        }
        casts_to_index &= variant.discriminant.is_none() && matches!(variant.fields, Fields::Unit);
        if variant.fields.is_empty() {
            variants.push(generated(&variant.ident));
        } else {
            let message = format!("`{}` names an attribute, so it cannot hold data", variant.ident);
            errors.at(&variant.fields, message);
        }
    }
    let impls = Enum { name, variants, casts_to_index, options: &options }.impls();
    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #library::__private as __attr;
            #impls
        };
    }
}

/// An impl for an item that was refused, so that its uses add no errors.
fn stub(input: &DeriveInput, library: &TokenStream) -> TokenStream {
    let name = &input.ident;
    let (params, arguments, bounds) = input.generics.split_for_impl();
    let bounds = bounds.iter().flat_map(|bounds| &bounds.predicates);
    // With `for`, a bound that does not hold is no error until the impl is used.
    quote! {
        impl #params #library::AttributeType for #name #arguments
        where
            #(#bounds,)*
            for<'__any> Self: Copy + Eq + ::core::fmt::Debug + Send + Sync + 'static,
        {
            type Value = f32;
            type __Values = [f32; 0];
            type __Bits = [u32; 0];
            const ALL: &'static [Self] = &[];
            const __NAMES: &'static [&'static str] = &[];
            fn index(self) -> usize { 0 }
            fn __name_index() -> &'static #library::__private::NameIndex { ::core::unreachable!() }
        }
    }
}

impl Enum<'_> {
    /// They expect `attr_core::__private` to be in scope as `__attr`.
    pub fn impls(&self) -> TokenStream {
        let Self { name, variants, options: Options { value, display, from_str }, .. } = self;
        let (count, words) = (variants.len(), variants.len().div_ceil(32));
        let texts = variants.iter().map(names::plain);
        let index = if self.casts_to_index {
            quote!(self as __attr::usize)
        } else {
            let places = (0..count).map(Literal::usize_unsuffixed);
            // The last arm is for variants that were refused.
            quote!(match self { #(Self::#variants {} => #places,)* _ => 0 })
        };
        let display = display.then(|| {
            quote! {
                #[automatically_derived]
                impl ::core::fmt::Display for #name {
                    fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        __f.pad(__attr::AttributeType::name(*self))
                    }
                }
            }
        });
        let from_str = from_str.then(|| {
            quote! {
                #[automatically_derived]
                impl ::core::str::FromStr for #name {
                    type Err = __attr::UnknownName;
                    fn from_str(__name: &__attr::str) -> ::core::result::Result<Self, __attr::UnknownName> {
                        __attr::AttributeType::from_name(__name)
                    }
                }
            }
        });
        quote! {
            impl #name {
                #[doc(hidden)]
                #[inline]
                pub const fn __index(self) -> __attr::usize { #index }
            }

            #[automatically_derived]
            impl __attr::AttributeType for #name {
                type Value = ::core::primitive::#value;
                type __Values = [::core::primitive::#value; #count];
                type __Bits = [::core::primitive::u32; #words];
                const ALL: &'static [Self] = &[#(Self::#variants {}),*];
                const __NAMES: &'static [&'static __attr::str] = &[#(#texts),*];
                #[inline]
                fn index(self) -> __attr::usize { self.__index() }
                fn __name_index() -> &'static __attr::NameIndex {
                    static INDEX: __attr::NameIndex = __attr::NameIndex::new();
                    &INDEX
                }
            }

            #display
            #from_str
        }
    }
}

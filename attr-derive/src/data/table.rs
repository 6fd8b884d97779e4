//! The field table, its compile-time checks and the `AttributeData` impl.
//!
//! Each row and each check is a constant of its own, so that one that fails hides no other. They
//! are free constants wherever they can be, because `cargo check` evaluates only those.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;

use super::{
    constant::Constant,
    expression::{Expression, index_constant},
    field::{Bound, Field},
    model::Struct,
    order::Order,
};
use crate::{
    keys,
    tokens::{call, ends, replace_self, text},
};

pub fn write(model: &Struct, order: &Order) -> TokenStream {
    let mut table =
        Table { model, order, pools: 0, free: quote!(), associated: quote!(), late_checks: quote!() };
    let rows: Vec<TokenStream> = (0..model.fields.len()).map(|place| table.add(place)).collect();
    let Table { free, associated, late_checks, .. } = table;

    let Struct { input, types, name: saved_name, aliases, fields, .. } = model;
    let name = &input.ident;
    let free = replace_self(free, name);
    let (params, arguments, bounds) = input.generics.split_for_impl();
    let associated =
        (!associated.is_empty()).then(|| quote!(impl #params #name #arguments #bounds { #associated }));
    let places: Vec<Literal> = (0..fields.len()).map(Literal::usize_unsuffixed).collect();
    let by_rank = order.places.iter().map(|&place| &places[place]);
    let idents: Vec<_> = fields.iter().map(|field| field.ident).collect();
    let stored: Vec<_> = fields.iter().map(Field::stored).collect();
    let count = quote_spanned!(ends(types).0=> <#types as __attr::AttributeType>::COUNT);
    quote! {
        // Variants are named through the plain alias, because only then does rustc suggest one.
        type __Enum = #types;
        type __Attribute = __attr::Checked<#types, { #count }>;
        type __Row = __attr::FieldInfo<__Attribute>;
        #free
        #associated

        #[automatically_derived]
        impl #params __attr::AttributeData for #name #arguments #bounds {
            #[cfg(doc)]
            type Attribute = #types;
            #[cfg(not(doc))]
            type Attribute = __Attribute;
            #[doc(hidden)]
            const FIELDS: &'static [__Row] = { #late_checks &[#(#rows),*] };
            #[doc(hidden)]
            const SCHEMA: &'static __attr::Schema<__Attribute> = &__attr::schema(
                #saved_name,
                &[#(#aliases),*],
                <Self as __attr::AttributeData>::FIELDS,
                &const {
                    __attr::places::<_, { <__Attribute as __attr::AttributeType>::COUNT }>(
                        <Self as __attr::AttributeData>::FIELDS,
                    )
                },
                &[#(#by_rank),*],
            );

            #[inline]
            fn __read(&self, __place: __attr::usize) -> __attr::f64 {
                match __place { #(#places => #stored::read(self.#idents),)* _ => 0.0 }
            }

            #[inline]
            fn __write(&mut self, __place: __attr::usize, __value: __attr::f64) {
                match __place { #(#places => self.#idents = #stored::write(__value),)* _ => {} }
            }

            #[inline(always)]
            fn __bases(&self, __out: &mut [<__Attribute as __attr::AttributeType>::Value]) {
                let __fields = <Self as __attr::AttributeData>::FIELDS;
                #(#stored::put_base(&__fields[#places], self.#idents, __out);)*
            }
        }
    }
}

struct Table<'a> {
    model: &'a Struct<'a>,
    order: &'a Order,
    pools: usize,
    free: TokenStream,
    /// Rows that name a generic parameter.
    associated: TokenStream,
    /// Checks that name one. They run when the table is built.
    late_checks: TokenStream,
}

impl Table<'_> {
    /// Adds a field's row and checks, and returns the row's path.
    fn add(&mut self, place: usize) -> TokenStream {
        let model = self.model;
        let field = &model.fields[place];
        let name = format_ident!("__FIELD_{place}");
        if !self.order.dependants[place].is_empty() {
            let (index, attribute) = (index_constant(place), field.attribute());
            self.free.extend(quote!(const #index: __attr::usize = __Attribute::__index(#attribute);));
        }

        let row = self.row(place, &|_| true);
        let is_generic = model.is_generic(&row);
        let mut path = name.to_token_stream();
        if is_generic {
            self.associated.extend(quote!(const #name: __Row = #row;));
            path = quote!(Self::#name);
            self.late_checks.extend(checks(field, &path, &|_| true).iter().map(|check| quote!(#check;)));
        }
        if !model.is_generic(field.ty) {
            // Of a generic row, the part that is not is still checked early.
            let is_concrete = |expr: &Expr| !model.is_generic(expr);
            let row = if is_generic { self.row(place, &is_concrete) } else { row };
            let checks = checks(field, &name.to_token_stream(), &is_concrete);
            self.free.extend(quote!(const #name: __Row = #row; #(const _: () = #checks;)*));
        }
        self.pools += usize::from(field.pool.is_some());
        path
    }

    /// The row, with the expressions that `keep` accepts.
    fn row(&self, place: usize, keep: &dyn Fn(&Expr) -> bool) -> TokenStream {
        let field = &self.model.fields[place];
        let Field { name, label, aliases, serde_names, .. } = field;
        let mut keys = TokenStream::new();
        let mut set = |key: &str, value: Option<TokenStream>| {
            let key = format_ident!("{key}");
            keys.extend(value.map(|value| quote!(#key: #value,)));
        };
        let some = |value: TokenStream| quote!(::core::option::Option::Some(#value));
        for (key, bound) in [("min", &field.min), ("max", &field.max)] {
            let bound = bound.as_ref().filter(|bound| keep(bound.written())).map(|bound| match bound {
                Bound::Constant(Constant { value, .. }) => quote!(__attr::Bound::Constant(#value)),
                Bound::Moving(moving) => {
                    let expression = self.expression(moving);
                    quote!(__attr::Bound::Moving(#expression))
                }
            });
            set(key, bound);
        }
        let default = field.default.as_ref().filter(|default| keep(&default.written));
        set("default", default.map(|default| some(default.value.clone())));
        let formula = field.formula.as_ref().filter(|formula| keep(&formula.written));
        set("formula", formula.map(|formula| some(self.expression(formula))));
        set("pool", field.pool.as_ref().map(|policy| some(quote!(__attr::PoolPolicy::#policy))));
        set("round", field.round.as_ref().map(|round| some(quote!(__attr::Rounding::#round))));
        set("unit", field.unit.as_ref().map(|unit| quote!(__attr::Unit::#unit)));
        set("replicate", field.replicate.as_ref().map(|to| quote!(__attr::Replicate::#to)));
        set("aliases", (!aliases.is_empty()).then(|| quote!(&[#(#aliases),*])));
        set("doc", doc(&field.docs));
        set(
            "pools_before",
            (self.pools > 0).then(|| Literal::usize_unsuffixed(self.pools).into_token_stream()),
        );
        let dependants = &self.order.dependants[place];
        let ranks = dependants.iter().copied().map(Literal::usize_unsuffixed);
        set("dependants", (!dependants.is_empty()).then(|| quote!(&[#(#ranks),*])));

        let (attribute, stored) = (field.attribute(), field.stored());
        let rank = Literal::usize_unsuffixed(self.order.ranks[place]);
        quote! {
            __attr::field(__attr::Declared {
                name: #name, label: #label, serde_names: &[#(#serde_names),*], rank: #rank, #keys
                ..__attr::declared::<__Attribute>(#attribute, __Attribute::__index(#attribute), #stored::KIND)
            })
        }
    }

    fn expression(&self, expression: &Expression) -> TokenStream {
        let (text, reads_base, closure) =
            (text(&expression.written), expression.reads_base, expression.closure());
        let inputs = expression.inputs.iter().map(|(place, _)| self.model.fields[*place].attribute());
        quote!(__attr::expression::<__Attribute>(#text, &const { [#(#inputs),*] }, #reads_base, #closure))
    }
}

/// The calls that check the row at `path`, which has the expressions that `keep` accepts.
fn checks(field: &Field, path: &TokenStream, keep: &dyn Fn(&Expr) -> bool) -> Vec<TokenStream> {
    let [min, max] = [&field.min, &field.max].map(|bound| match bound {
        Some(Bound::Constant(constant)) => Some(constant),
        _ => None,
    });
    let mut checks = Vec::new();
    for (check, constant) in
        [("check_min", min), ("check_max", max), ("check_default", field.default.as_ref())]
    {
        let Some(Constant { written, remainders, .. }) = constant.filter(|constant| keep(&constant.written))
        else {
            continue;
        };
        checks.push(call(written, check, quote!(&#path)));
        checks.extend(
            remainders.iter().map(|remainder| call(written, "check_division", quote!(&#path, #remainder))),
        );
    }
    if field.is_sound && [&field.min, &field.max].into_iter().flatten().all(|bound| keep(bound.written())) {
        checks.push(call(field.ty, "check_precision", quote!(&#path)));
    }
    checks
}

/// The doc comment as one string, without the space that follows each `///`.
fn doc(lines: &[Expr]) -> Option<TokenStream> {
    let (first, rest) = lines.split_first()?;
    let literals: Option<Vec<String>> = lines.iter().map(|line| Some(keys::string(line)?.value())).collect();
    let Some(literals) = literals else {
        return Some(quote!(::core::concat!(#first #(, "\n", #rest)*).trim_ascii()));
    };
    let lines: Vec<&str> = literals.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    Some(lines.join("\n").trim().to_token_stream())
}

//! Formulas and bounds: which fields they read, and their code.

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{
    Expr, ExprCall, FieldValue, Ident, Item, Macro, PatIdent, Token, Type,
    visit_mut::{self, VisitMut},
};

use crate::{
    errors::Errors,
    names,
    tokens::{generated, parenthesise, ungroup},
};

/// The attribute fields' places, by name.
pub struct Scope(HashMap<String, usize>);

impl Scope {
    pub fn new<'a>(fields: impl Iterator<Item = &'a Ident>) -> Self {
        Self(fields.map(names::plain).zip(0..).collect())
    }

    fn place(&self, ident: &Ident) -> Option<usize> {
        self.0.get(&names::plain(ident)).copied()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Bound,
    /// In the formula of the field at `place`, its own name is its base.
    Formula {
        place: usize,
    },
}

pub struct Expression {
    /// As the user wrote it, with parentheses for the groups of `macro_rules!`.
    pub written: Expr,
    /// With each field's name replaced by a read of its value.
    pub code: Expr,
    /// The place of each field that it reads, and where it first does.
    pub inputs: Vec<(usize, Ident)>,
    pub reads_base: bool,
}

impl Expression {
    /// `None` after a mistake.
    pub fn read(expr: &Expr, role: Role, scope: &Scope, errors: &mut Errors) -> Option<Self> {
        if let Expr::Lit(literal) = ungroup(expr)
            && !matches!(literal.lit, syn::Lit::Int(_) | syn::Lit::Float(_))
        {
            let quoted = matches!(literal.lit, syn::Lit::Str(_));
            errors.at(literal, if quoted { "write this without quotes" } else { "expected a number" });
            return None;
        }
        let written = parenthesise(expr);
        let mut code = written.clone();
        let earlier_errors = errors.count();
        let mut rewriter =
            Rewriter { scope, role, errors, inputs: Vec::new(), reads_base: false, variables: Vec::new() };
        rewriter.visit_expr_mut(&mut code);
        let Rewriter { inputs, reads_base, .. } = rewriter;
        (errors.count() == earlier_errors).then_some(Self { written, code, inputs, reads_base })
    }

    /// The function that evaluates it.
    pub fn closure(&self) -> TokenStream {
        let (values, base, code) =
            (local("__values", Span::call_site()), local("__base", Span::call_site()), &self.code);
        quote!(|#values, #base| #code)
    }
}

/// The constant that holds the attribute index of the field at `place`.
pub fn index_constant(place: usize) -> Ident {
    format_ident!("__INDEX_{place}")
}

/// A variable that the user's code cannot see.
pub fn local(name: &str, span: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(span))
}

struct Rewriter<'a> {
    scope: &'a Scope,
    role: Role,
    errors: &'a mut Errors,
    inputs: Vec<(usize, Ident)>,
    reads_base: bool,
    /// The names that the expression has bound so far.
    variables: Vec<Ident>,
}

impl Rewriter<'_> {
    fn replacement(&mut self, ident: &Ident) -> Option<TokenStream> {
        let span = ident.span();
        let Some(place) = self.scope.place(ident) else { return self.hint(ident) };
        if self.role == (Role::Formula { place }) {
            self.reads_base = true;
            return Some(local("__base", span).into_token_stream());
        }
        if self.inputs.iter().all(|(input, _)| *input != place) {
            self.inputs.push((place, ident.clone()));
        }
        let (values, index) = (local("__values", span), index_constant(place));
        Some(quote_spanned!(Span::mixed_site().located_at(span)=> #values[#index]))
    }

    /// A name that is close to a field's may still be an outer item, which only
    /// rustc knows. If it is neither, rustc suggests the field's name, which this puts in scope.
    fn hint(&self, ident: &Ident) -> Option<TokenStream> {
        let name = names::plain(ident);
        if name.contains(char::is_uppercase) || self.variables.contains(ident) {
            return None;
        }
        let mut fields: Vec<&str> = self.scope.0.keys().map(String::as_str).collect();
        fields.sort_unstable();
        let near = Ident::new_raw(names::nearest(&name, fields)?, Span::call_site());
        Some(quote!(({ const #near: () = (); #ident })))
    }

    fn refuse_in_macro(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is = |place: Option<usize>, symbol: char| matches!(place.and_then(|place| tokens.get(place)), Some(TokenTree::Punct(p)) if p.as_char() == symbol);
        for (place, token) in tokens.iter().enumerate() {
            let (before, further) = (place.checked_sub(1), place.checked_sub(2));
            let is_member = is(before, '.') && !is(further, '.');
            let in_path =
                is(before, ':') && is(further, ':') || is(Some(place + 1), ':') && is(Some(place + 2), ':');
            match token {
                TokenTree::Group(group) => self.refuse_in_macro(group.stream()),
                TokenTree::Ident(ident) if !is_member && !in_path && self.scope.place(ident).is_some() => {
                    let advice = "pass it to a function instead";
                    self.errors.at(
                        ident,
                        format!("the field `{ident}` cannot be read inside a macro call; {advice}"),
                    );
                }
                _ => {}
            }
        }
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Expr::Path(path) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        if let [_, .., last] = &mut Vec::from_iter(&mut path.path.segments)[..]
            && self.scope.place(&last.ident).is_some()
        {
            // A lint would advise `level` for `self::level`, which here means something else.
            last.ident = generated(&last.ident);
        }
        let ident = path.path.get_ident().filter(|_| path.qself.is_none());
        if let Some(replacement) = ident.and_then(|ident| self.replacement(ident)) {
            *expr = syn::parse2(replacement.clone()).unwrap_or(Expr::Verbatim(replacement));
        }
    }

    fn visit_expr_call_mut(&mut self, call: &mut ExprCall) {
        if !matches!(*call.func, Expr::Path(_)) {
            self.visit_expr_mut(&mut call.func);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    fn visit_field_value_mut(&mut self, field: &mut FieldValue) {
        self.visit_expr_mut(&mut field.expr);
        // `Point { level }` no longer has a bare name for its value.
        if !matches!(field.expr, Expr::Path(_)) {
            field.colon_token.get_or_insert_with(<Token![:]>::default);
        }
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        let ident = &pattern.ident;
        if self.scope.place(ident).is_some() {
            self.errors
                .at(ident, format!("`{ident}` is an attribute field; give this variable another name"));
        }
        self.variables.push(ident.clone());
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.refuse_in_macro(call.tokens.clone());
    }

    // Items and types cannot see a function's variables.
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}
}

//! Spans and text of the user's tokens.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::{
    Attribute, Expr, Meta,
    spanned::Spanned,
    visit_mut::{self, VisitMut},
};

/// A span that errors show at `span`, but that lints know to be generated.
pub fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// A copy of `ident` that lints know to be generated.
pub fn generated(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(at(ident.span()));
    ident
}

/// The spans of the first and last of `tokens`. Stable Rust cannot join them, but an expression
/// that starts with one and ends with the other covers the same ground.
pub fn ends(tokens: impl ToTokens) -> (Span, Span) {
    let mut spans = tokens.into_token_stream().into_iter().map(|token| at(token.span()));
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// `__attr::function(arguments)`, whose errors underline `blamed`.
pub fn call(blamed: impl ToTokens, function: &str, arguments: impl ToTokens) -> TokenStream {
    let (first, last) = ends(blamed);
    let function = Ident::new(function, first);
    let arguments = quote_spanned!(last=> (#arguments));
    quote_spanned!(first=> __attr::#function #arguments)
}

/// The expression inside any invisible groups that `macro_rules!` put around it.
pub fn ungroup(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}

/// `expr` with parentheses for its invisible groups. rustc ignores those when a derive hands them
/// back, so `$sum * 2` would change its meaning.
pub fn parenthesise(expr: &Expr) -> Expr {
    let mut expr = ungroup(expr).clone();
    Parenthesise.visit_expr_mut(&mut expr);
    expr
}

struct Parenthesise;

impl VisitMut for Parenthesise {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr {
            *expr = match &*group.expr {
                inner @ (Expr::Lit(_) | Expr::Path(_) | Expr::Paren(_)) => inner.clone(),
                inner => Expr::Paren(syn::ExprParen {
                    attrs: Vec::new(),
                    paren_token: syn::token::Paren(at(group.span())),
                    expr: Box::new(inner.clone()),
                }),
            };
        }
    }
}

/// Whether any identifier in `tokens` passes `test`.
pub fn mentions(tokens: impl ToTokens, test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

/// `tokens` with `name` for each `Self`, so that they can stand outside an impl.
pub fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut name = name.clone();
            name.set_span(ident.span());
            name.into()
        }
        TokenTree::Group(old) if mentions(old.stream(), &|ident| ident == "Self") => {
            let mut group = Group::new(old.delimiter(), replace_self(old.stream(), name));
            group.set_span(old.span());
            group.into()
        }
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}

/// The text of each `#[doc = …]`, which may be a macro call.
pub fn docs(attrs: &[Attribute]) -> Vec<Expr> {
    let text = |attr: &Attribute| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
        _ => None,
    };
    attrs.iter().filter_map(text).collect()
}

/// An expression as a person would space it. The compiler's own spacing changes between releases.
pub fn text(tokens: impl ToTokens) -> String {
    let mut out = String::new();
    // `operand`: a value has just ended. `tight`: the next token follows with no space.
    let (mut operand, mut tight) = (false, true);
    let mut operator = String::new();
    for token in tokens.into_token_stream() {
        let (word, attaches, ends_operand, holds_next) = match token {
            TokenTree::Punct(punct) => {
                operator.push(punct.as_char());
                if punct.spacing() == Spacing::Joint && punct.as_char() != '\'' {
                    continue;
                }
                let word = std::mem::take(&mut operator);
                let joins = matches!(&*word, "." | "::" | ".." | "..=" | "!");
                let attaches = operand && (joins || matches!(&*word, "," | ";" | ":" | "?"));
                let is_prefix = !operand && matches!(&*word, "-" | "*" | "&" | "'");
                let ends_operand = word == "?";
                (word, attaches, ends_operand, joins || is_prefix)
            }
            TokenTree::Group(group) => {
                let inner = text(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => (format!("({inner})"), operand, true, false),
                    Delimiter::Bracket => (format!("[{inner}]"), operand, true, false),
                    Delimiter::Brace => (format!("{{ {inner} }}"), false, true, false),
                    Delimiter::None => (inner, false, true, false),
                }
            }
            word => {
                let word = word.to_string();
                let is_keyword = matches!(&*word, "if" | "else" | "match" | "let" | "as" | "in" | "return");
                (word, false, !is_keyword, false)
            }
        };
        if !tight && !attaches {
            out.push(' ');
        }
        out += &word;
        (operand, tight) = (ends_operand, holds_next);
    }
    out + &operator
}

//! A constant bound or default, which may have any primitive number type.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{BinOp, Expr, ExprLit, ExprUnary, Lit, LitInt, UnOp};

use super::expression::{Expression, local};
use crate::{errors::Errors, tokens::ends};

pub struct Constant {
    pub written: Expr,
    /// An `f64` expression.
    pub value: TokenStream,
    /// For each `a / b`, the arguments that tell whether it drops a remainder.
    pub remainders: Vec<TokenStream>,
}

impl Constant {
    pub fn read(Expression { written, mut code, .. }: Expression, errors: &mut Errors) -> Option<Self> {
        let mut remainders = Vec::new();
        let value = match literal(&code) {
            Some(number) if number.is_finite() => Literal::f64_suffixed(number).into_token_stream(),
            Some(_) => {
                errors.at(written, "this is too large for any number type");
                return None;
            }
            None => {
                let mut wide = code.clone();
                if widen(&mut wide) {
                    code = wide;
                }
                find_remainders(&code, &mut remainders);
                let (first, last) = ends(&written);
                let value = local("__value", first);
                let float = quote_spanned!(last=> as __attr::f64);
                quote!({
                    let #value = #code;
                    let __float = #value #float;
                    __attr::constant(&#value, __float, #value as __attr::i128)
                })
            }
        };
        Some(Self { written, value, remainders })
    }
}

/// The value of a bare literal, which most bounds are, and which needs no code to convert it.
fn literal(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) if int.suffix().is_empty() => {
            int.base10_parse::<i32>().ok().map(f64::from)
        }
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) if float.suffix().is_empty() => {
            float.base10_parse().ok()
        }
        // Subtracted, so that `-0` is 0.
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => literal(expr).map(|number| 0.0 - number),
        _ => None,
    }
}

/// Gives integer literals the type `i128`. False if anything else has a say in their type.
fn widen(expr: &mut Expr) -> bool {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) if int.suffix().is_empty() => {
            *int = LitInt::new(&format!("{}i128", int.base10_digits()), int.span());
            true
        }
        Expr::Paren(inner) => widen(&mut inner.expr),
        Expr::Unary(unary) => widen(&mut unary.expr),
        Expr::Binary(binary) => {
            widen(&mut binary.left)
                && (matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_)) || widen(&mut binary.right))
        }
        _ => false,
    }
}

/// A division inside a cast or a call is left alone: there the user has chosen the type.
fn find_remainders(expr: &Expr, found: &mut Vec<TokenStream>) {
    match expr {
        Expr::Paren(inner) => find_remainders(&inner.expr, found),
        Expr::Unary(unary) => find_remainders(&unary.expr, found),
        Expr::Binary(binary) => {
            let (left, right) = (&binary.left, &binary.right);
            if matches!(binary.op, BinOp::Div(_)) {
                found.push(quote!((#left) % (#right), ((#left) % (#right)) as __attr::f64));
            }
            find_remainders(left, found);
            find_remainders(right, found);
        }
        _ => {}
    }
}

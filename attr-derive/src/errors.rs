//! Every mistake in one input, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports a mistake at `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value, or `None` once its error is noted.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        // rustc hides the unresolved names of a module in which a macro fails, such as a misspelt
        // field in a formula. So these fail in a module of their own.
        if !self.0.is_empty() {
            let errors = self.0.iter().map(syn::Error::to_compile_error);
            tokens.extend(quote!(const _: () = { mod errors { #(#errors)* } };));
        }
    }
}

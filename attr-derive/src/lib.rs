//! Derive macros of `attr-core`. Depend on that crate, which re-exports them.
//!
//! Each derive reads its input into a model, collecting every mistake on the way, and then writes
//! code for whatever was sound. Code is written even after a mistake, so that the uses of the type
//! add no errors of their own.

mod attribute_type;
mod context;
mod data;
mod errors;
mod input;
mod keys;
mod names;
mod serde_names;
#[cfg(test)]
mod tests;
mod tokens;

use proc_macro::TokenStream;
use syn::DeriveInput;

use errors::Errors;

/// Makes a fieldless enum the list of a game's attributes.
///
/// It implements `AttributeType`, `Display` and `FromStr`. The enum also needs `Clone`, `Copy`,
/// `Debug`, `PartialEq` and `Eq`.
///
/// | Key in `#[attribute(…)]` | Meaning |
/// |---|---|
/// | `value = f64` | The runtime's number type; `f32` by default |
/// | `display = false`, `from_str = false` | Leaves that impl out |
/// | `crate = path` | Where `attr_core` is, if it is renamed or re-exported |
#[proc_macro_derive(AttributeType, attributes(attribute))]
pub fn derive_attribute_type(input: TokenStream) -> TokenStream {
    run(input, attribute_type::derive)
}

/// Writes a static table of a struct's `#[attribute]` fields, and clamped accessors for each:
/// `x()`, `set_x()` and `try_set_x()`.
///
/// | Key on the struct | Meaning |
/// |---|---|
/// | `types = Stat` | The enum that names the attributes. Without it, `Hero` gets an `enum HeroAttribute` |
/// | `name = "…"`, `alias = "…"` | What saves and the wire call the struct, and what they once did |
/// | `value`, `display`, `from_str` | As on `AttributeType`, for the enum that is written |
/// | `crate = path` | Where `attr_core` is, if it is renamed or re-exported |
///
/// | Key on a field | Meaning |
/// |---|---|
/// | `type = "MaxHealth"` | The variant; by default the field's name in `PascalCase` |
/// | `min = 0`, `max = max_health` | A constant, or an expression of other attribute fields |
/// | `default = 1` | The value for a file or an old save that has none |
/// | `formula = 2.0 * strength` | Takes the base's place. The field's own name is its base |
/// | `pool`, `pool = "keep_ratio"`, `pool = "grow"` | A spendable amount under a `max` |
/// | `round = "nearest"`, `"down"`, `"up"` | Whole numbers only |
/// | `label = "…"`, `unit = "percent"` | How it is shown |
/// | `alias = "…"` | Another name that files and old saves may use; may be repeated |
/// | `replicate = "all"`, `"owner"`, `"never"` | Which clients are sent it |
/// | `accessors = false` | No methods for this field |
#[proc_macro_derive(AttributeData, attributes(attribute))]
pub fn derive_attribute_data(input: TokenStream) -> TokenStream {
    run(input, data::derive)
}

/// Makes a struct the game's own context for effects, hits and abilities.
///
/// It implements `EffectContext` and `Default`. The struct also needs `Clone`, `Debug` and
/// `PartialEq`, and its fields need `Serialize` and `Deserialize`.
///
/// | Key in `#[context(…)]` | Meaning |
/// |---|---|
/// | `default = 1.0` | The value that costs no bytes; the type's own default otherwise |
/// | `local` | Saved, but never sent |
/// | `skip` | Neither saved nor sent, so it needs no serde |
/// | `max_len = 16` | The longest list, map or string that is sent; 256 otherwise |
/// | `alias = "…"` | Another name that old saves may use; may be repeated |
/// | `crate = path` | On the struct: where `attr_core` is, if it is renamed or re-exported |
#[proc_macro_derive(EffectContext, attributes(context))]
pub fn derive_effect_context(input: TokenStream) -> TokenStream {
    run(input, context::derive)
}

fn run(input: TokenStream, derive: fn(&DeriveInput, &mut Errors) -> proc_macro2::TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let code = errors.keep(syn::parse(input)).map(|input| derive(&input, &mut errors));
    quote::quote!(#errors #code).into()
}

//! One annotated field, as read and checked.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Ident, LitStr, Type};

use super::{
    constant::Constant,
    expression::{Expression, Role, Scope},
};
use crate::{
    errors::Errors,
    keys::{self, Keys, Vocabulary},
    names, serde_names,
    tokens::{self, ends},
};

const FIELD: Vocabulary = Vocabulary {
    attribute: "attribute",
    keys: &[
        "type",
        "min",
        "max",
        "default",
        "formula",
        "pool",
        "round",
        "label",
        "unit",
        "alias",
        "accessors",
        "replicate",
    ],
    elsewhere: (&["value", "crate", "display", "from_str"], "the struct, or on its enum"),
};

#[allow(clippy::large_enum_variant, reason = "a field has two, and only while the macro runs")]
pub enum Bound {
    Constant(Constant),
    Moving(Expression),
}

pub struct Field<'a> {
    pub ident: &'a Ident,
    pub name: String,
    pub ty: &'a Type,
    pub docs: Vec<Expr>,
    pub serde_names: Vec<String>,
    /// `None` after a mistake.
    pub variant: Option<Ident>,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub default: Option<Constant>,
    pub formula: Option<Expression>,
    /// This and the next three are variants of the runtime's enums.
    pub pool: Option<Ident>,
    pub round: Option<Ident>,
    pub unit: Option<Ident>,
    pub replicate: Option<Ident>,
    pub label: String,
    pub aliases: Vec<LitStr>,
    pub accessors: bool,
    /// No key was refused, so a key that is absent was truly left out.
    pub is_sound: bool,
}

impl<'a> Field<'a> {
    pub fn read(
        ident: &'a Ident,
        field: &'a syn::Field,
        place: usize,
        scope: &Scope,
        serde_rule: Option<&str>,
        errors: &mut Errors,
    ) -> Self {
        let earlier_errors = errors.count();
        let name = names::plain(ident);
        let mut keys = Keys::read(&field.attrs, &FIELD, errors);
        let variant = read_variant(&mut keys, ident, earlier_errors);

        let mut expression = |key: &str, example: &str, role: Role, fallback: Option<&Expr>| {
            let written = keys.value(key, example, |expr| Some(expr.clone())).or(fallback.cloned())?;
            Expression::read(&written, role, scope, keys.errors)
        };
        let min = expression("min", "0", Role::Bound, None);
        let max = expression("max", "100", Role::Bound, None);
        let default = expression("default", "1", Role::Bound, field.default.as_ref().map(|(_, expr)| expr));
        let formula = expression("formula", "2.0 * other_field", Role::Formula { place }, None);
        let [min, max] = [min, max].map(|bound| Bound::read(bound?, keys.errors));
        let default = default.and_then(|default| match Bound::read(default, keys.errors)? {
            Bound::Constant(constant) => Some(constant),
            Bound::Moving(moving) => {
                keys.errors
                    .at(moving.written, "a `default` is a constant; use `formula` to follow other fields");
                None
            }
        });

        let pool_entry = keys.take("pool");
        let pool = pool_entry.as_ref().and_then(|entry| match entry.value {
            None => Some(Ident::new("Clamp", Span::call_site())),
            Some(_) => keys.choice(entry, &["clamp", "keep_ratio", "grow"]),
        });
        let mut choice = |key, words| keys.take(key).and_then(|entry| keys.choice(&entry, words));
        let round = choice("round", &["nearest", "down", "up"]);
        let unit = choice("unit", &["plain", "percent"]);
        let replicate = choice("replicate", &["all", "owner", "never"]);
        let label = keys.string("label").map_or_else(|| names::words(&name), |label| label.value());
        let aliases = keys.aliases();
        let accessors = keys.flag("accessors").unwrap_or(true);

        if let Some(entry) = pool_entry {
            if max.is_none() && errors.count() == earlier_errors {
                errors.at(&entry.key, "a pool needs a `max`, such as `max = 100` or `max = max_health`");
            }
            if let Some(formula) = &formula {
                let message = "a pool is spent and refilled, so it has no `formula`; put that on its maximum";
                errors.at(&formula.written, message);
            }
        }
        Self {
            ident,
            ty: &field.ty,
            docs: tokens::docs(&field.attrs),
            serde_names: serde_names::of_field(&name, &field.attrs, serde_rule),
            is_sound: errors.count() == earlier_errors,
            name,
            variant,
            min,
            max,
            default,
            formula,
            pool,
            round,
            unit,
            replicate,
            label,
            aliases,
            accessors,
        }
    }

    /// The formula and the moving bounds.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let moving = [&self.min, &self.max].into_iter().filter_map(|bound| match bound {
            Some(Bound::Moving(expression)) => Some(expression),
            _ => None,
        });
        self.formula.iter().chain(moving)
    }

    /// The field's variant, as an expression.
    pub fn attribute(&self) -> TokenStream {
        match &self.variant {
            // With braces and the user's span, rustc underlines the name and suggests a variant.
            Some(variant) => quote_spanned!(variant.span()=> __Enum::#variant {}),
            None => quote!(__attr::placeholder::<__Attribute>()),
        }
    }

    /// `<Type as Stored>`. All that needs the type to be a number goes through this, so that rustc
    /// sees one error many times, and prints it once.
    pub fn stored(&self) -> TokenStream {
        let ty = self.ty;
        quote_spanned!(ends(ty).0=> <#ty as __attr::Stored>)
    }
}

impl Bound {
    fn read(expression: Expression, errors: &mut Errors) -> Option<Self> {
        if expression.inputs.is_empty() {
            Constant::read(expression, errors).map(Self::Constant)
        } else {
            Some(Self::Moving(expression))
        }
    }

    pub fn written(&self) -> &Expr {
        match self {
            Self::Constant(constant) => &constant.written,
            Self::Moving(expression) => &expression.written,
        }
    }
}

fn read_variant(keys: &mut Keys, field: &Ident, earlier_errors: usize) -> Option<Ident> {
    let named = keys.value("type", "\"VariantName\"", |expr| match expr {
        Expr::Path(path) => {
            path.path.get_ident().map(|name| (name.to_string(), name.to_token_stream(), name.span()))
        }
        other => keys::string(other).map(|name| (name.value(), name.to_token_stream(), name.span())),
    });
    let (text, blamed, span) = match named {
        Some(named) => named,
        // The entry that was refused may have been the `type`.
        None if keys.errors.count() > earlier_errors => return None,
        None => (names::pascal(&names::plain(field)), field.to_token_stream(), tokens::at(field.span())),
    };
    let identifier = |text: &str| {
        let is_word = text
            .trim_start_matches("r#")
            .chars()
            .all(|c| c == '_' || !(c.is_ascii_punctuation() || c.is_whitespace()));
        is_word.then(|| syn::parse_str::<Ident>(text).ok()).flatten()
    };
    let Some(mut variant) = identifier(&text) else {
        let joined = names::pascal(&text.replace(|c: char| !c.is_alphanumeric(), "_"));
        let example = if identifier(&joined).is_some() { &joined } else { "MaxHealth" };
        keys.errors
            .at(blamed, format!("`{text}` cannot name a variant; write one such as `type = \"{example}\"`"));
        return None;
    };
    variant.set_span(span);
    Some(variant)
}

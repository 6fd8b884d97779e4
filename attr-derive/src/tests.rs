//! No input makes a derive panic or write code that does not parse.

use quote::quote;
use syn::DeriveInput;

use crate::{attribute_type, context, data, errors::Errors};

const KEYS: &str = "type types name alias value crate display min max default formula pool round label unit \
    accessors replicate local skip max_len mxa r#type 5";

const VALUES: &[&str] = &[
    "",
    "=",
    "= 0",
    "= -1.5",
    "= 1e999",
    "= 1 / 0",
    "= 999999999999999999999999999999999999999999 + 1",
    "= 1u8",
    "= true",
    "= 'x'",
    "= b\"x\"",
    "= \"\"",
    "= \" \"",
    "= \"A B\"",
    "= \"r#\"",
    "= \"r#self\"",
    "= \"Self\"",
    "= \"1\"",
    "= \"é€\"",
    "= \"grow\"",
    "= \"(\"",
    "= f64",
    "= ::a::B<u8>",
    "= Self::A",
    "= <T as U>::A",
    "= a",
    "= r#fn",
    "= fnn",
    "= a + set_a",
    "= |a| a",
    "= m!(a, (r#fn))",
    "= S { a }",
    "= a(a).a",
    "= { fn f() {} N }",
    "= a a",
    "= ..",
    "(a = 1)",
];

const ITEMS: &[&str] = &[
    "@ struct S { @ a: f32, @ set_a: u8, @ r#fn: String }",
    "@ pub struct r#if<'a, T, const N: u8 = 1> where T: U, { @ _1: T, @ self_: &'a [u8; N], @ __: (), @ ß: fn() }",
    "@ struct S(@ f32);",
    "@ struct S;",
    "@ enum E { @ A = 1, r#B(@ u8), C {} }",
    "@ enum E<T> {}",
    "@ union U { @ a: f32 }",
];

#[test]
fn any_keys_on_any_item_give_code_that_parses() {
    let keys: Vec<&str> = KEYS.split_whitespace().collect();
    let mut seed = 1_u64;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    for _ in 0..600 {
        let mut source = String::new();
        for part in ITEMS[pick(ITEMS.len())].split('@').skip(1) {
            let entries: Vec<String> = (0..pick(4))
                .map(|_| format!("{} {}", keys[pick(keys.len())], VALUES[pick(VALUES.len())]))
                .collect();
            source += &format!("#[attribute({0})] #[context({0})] #[serde({0})] {part}", entries.join(", "));
        }
        let input: DeriveInput = syn::parse_str(&source).unwrap();
        for derive in [attribute_type::derive, data::derive, context::derive] {
            let mut errors = Errors::default();
            let code = derive(&input, &mut errors);
            if let Err(error) = syn::parse2::<syn::File>(quote!(#errors #code)) {
                panic!("{error} in the output for {source}");
            }
        }
    }
}

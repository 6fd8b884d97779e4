use attr_core::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct NoSerde;

#[derive(Clone, Debug, PartialEq)]
struct NoDefault;

#[derive(EffectContext, Clone, Debug, PartialEq)]
#[context(local)]
struct Keys {
    #[context(defualt = 1.0)]
    misspelt: f32,
    #[context(skip, local)]
    both: u8,
    #[context(local, max_len = 4)]
    never_sent: Vec<u8>,
    #[context(max_len = 4)]
    no_length: f32,
    #[context(alias = "misspelt")]
    taken: bool,
    #[context(default = 1, default = 2)]
    twice: u8,
    #[context(max_len = 2.5)]
    fraction: String,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Types {
    handle: NoSerde,
    #[context(skip)]
    token: NoDefault,
    #[context(default = "yes")]
    critical: bool,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Tuple(bool);

#[derive(EffectContext, Clone, Debug, PartialEq)]
enum Enum {
    Critical,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Borrowing<'a> {
    name: &'a str,
}

#[derive(EffectContext, Debug, PartialEq)]
struct NoClone {
    critical: bool,
}

#[derive(EffectContext, Clone, Debug, Default, PartialEq)]
struct DefaultTwice {
    critical: bool,
}

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Generic<const N: usize> {
    #[context(max_len = N)]
    no_length: u8,
}

fn main() {
    let _ = (Keys::FIELDS, Types::default(), Tuple::FIELDS, Enum::FIELDS, Borrowing::FIELDS);
}

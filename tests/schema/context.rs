//! A context's bytes.

use std::collections::BTreeMap;

use attr_core::{
    context::{ContextError, ContextFault},
    prelude::*,
};
use proptest::{prelude::*, test_runner::RngSeed};
use serde::{Deserialize, Serialize};

type Scale = f32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pellet {
    spread: f32,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Plain,
    Named(String),
    Pair(i8, char),
    Nested { inner: Option<Box<Kind>>, tags: BTreeMap<u8, ()> },
}

#[derive(Clone, Debug, Default, PartialEq)]
struct NoSerde(u8);

#[derive(EffectContext, Clone, Debug, PartialEq)]
struct Shot {
    through_shield: bool,
    #[context(local)]
    frame: u32,
    #[context(default = 1.0)]
    shield_multiplier: Scale,
    #[context(default = true)]
    audible: bool,
    #[context(skip)]
    cache: NoSerde,
    #[context(max_len = 2)]
    pellets: Vec<Pellet>,
    note: String,
}

fn encoded(context: &impl EffectContext) -> Vec<u8> {
    let mut bytes = Vec::new();
    context.encode(&mut bytes).unwrap();
    bytes
}

fn decoded<C: EffectContext>(mut bytes: &[u8]) -> Result<C, ContextError> {
    let mut context = C::default();
    context.decode(&mut bytes).map(|()| context)
}

fn refusal(bytes: &[u8]) -> String {
    decoded::<Shot>(bytes).unwrap_err().to_string()
}

fn with_pellet(kind: Kind) -> Shot {
    Shot { pellets: vec![Pellet { spread: 0.5, kind }], ..Shot::default() }
}

#[test]
fn the_table_sees_through_aliases_and_leaves_out_skipped_fields() {
    let rows: Vec<_> = Shot::FIELDS
        .iter()
        .map(|field| (field.name(), field.type_name(), field.is_number(), field.is_local()))
        .collect();
    let expected = [
        ("through_shield", "bool", true, false),
        ("frame", "u32", true, true),
        ("shield_multiplier", "f32", true, false),
        ("audible", "bool", true, false),
        ("pellets", "Vec<Pellet>", false, false),
        ("note", "String", false, false),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn a_context_at_its_defaults_is_its_presence_bits() {
    assert_eq!(encoded(&()), [0_u8; 0]);
    assert_eq!(encoded(&Shot::default()), [0]);
    assert_eq!(Shot::default().shield_multiplier, 1.0);
}

#[test]
fn a_bool_is_its_bit_alone() {
    let shot = Shot { through_shield: true, audible: false, ..Shot::default() };
    assert_eq!(encoded(&shot), [0b101]);
    assert_eq!(decoded(&[0b101]), Ok(shot));
}

#[test]
fn changed_fields_follow_in_declaration_order() {
    let shot = Shot { shield_multiplier: 0.0, note: "hi".into(), ..Shot::default() };
    assert_eq!(encoded(&shot), [0b1_0010, 0, 0, 0, 0, 2, b'h', b'i']);
}

#[test]
fn a_ninth_field_starts_a_second_byte() {
    macro_rules! flags {
        ($name:ident: $($field:ident)*) => {
            #[derive(EffectContext, Clone, Debug, PartialEq)]
            struct $name { $($field: bool,)* }
        };
    }
    flags!(Eight: a b c d e f g h);
    flags!(Nine: a b c d e f g h i);
    assert_eq!(encoded(&Eight { h: true, ..Eight::default() }), [0x80]);
    assert_eq!(decoded(&[0, 1]), Ok(Nine { i: true, ..Nine::default() }));
}

#[test]
fn local_and_skipped_fields_are_not_sent() {
    assert_eq!(encoded(&Shot { frame: 9, cache: NoSerde(9), ..Shot::default() }), [0]);
}

#[test]
fn reading_resets_absent_fields_and_moves_past_the_context() {
    let mut shot = Shot { shield_multiplier: 5.0, frame: 9, cache: NoSerde(9), ..with_pellet(Kind::Plain) };
    let mut bytes = &[0b1, 42][..];
    shot.decode(&mut bytes).unwrap();
    assert_eq!((shot, bytes), (Shot { through_shield: true, ..Shot::default() }, &[42][..]));
}

#[test]
fn every_shape_of_serde_data_comes_back() {
    let nested = Kind::Nested {
        inner: Some(Box::new(Kind::Pair(-3, 'é'))),
        tags: [(1, ()), (2, ()), (3, ())].into(),
    };
    for kind in [Kind::Plain, Kind::Named("longer than the list's cap".into()), nested] {
        let shot = with_pellet(kind);
        assert_eq!(decoded(&encoded(&shot)), Ok(shot));
    }
}

#[test]
fn a_failed_read_changes_nothing() {
    let whole = encoded(&Shot { through_shield: true, note: "hi".into(), ..with_pellet(Kind::Plain) });
    for len in 0..whole.len() {
        let before = Shot { shield_multiplier: 5.0, ..Shot::default() };
        let (mut shot, mut bytes) = (before.clone(), &whole[..len]);
        assert_eq!(shot.decode(&mut bytes).unwrap_err().fault, ContextFault::Truncated);
        assert_eq!((shot, bytes.len()), (before, len));
    }
}

#[test]
fn a_stray_presence_bit_is_refused() {
    assert_eq!(refusal(&[0b10_0000]), "context has a presence bit for a field that does not exist");
}

#[test]
fn nan_and_infinity_are_refused_at_any_depth() {
    for number in [f32::NAN, f32::INFINITY] {
        let number = number.to_le_bytes();
        assert_eq!(
            refusal(&[&[0b10], &number[..]].concat()),
            "context field `shield_multiplier` holds NaN or infinity"
        );
        assert_eq!(
            refusal(&[&[0b1000, 1], &number[..], &[0]].concat()),
            "context field `pellets` holds NaN or infinity"
        );
    }
}

#[test]
fn an_over_long_list_is_refused_by_its_length_alone() {
    assert_eq!(refusal(&[0b1000, 3]), "context field `pellets` has a length of 3, above its `max_len` of 2");
    let huge = [0b1000, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F];
    assert_eq!(
        refusal(&huge),
        "context field `pellets` has a length of 4294967295, above its `max_len` of 2"
    );
}

#[test]
fn what_would_be_refused_is_not_written() {
    let note = |len| Shot { note: "x".repeat(len), ..Shot::default() };
    assert_eq!(decoded(&encoded(&note(256))), Ok(note(256)));
    for (shot, field) in [
        (note(257), "note"),
        (with_pellet(Kind::Named("x".repeat(257))), "pellets"),
        (Shot { shield_multiplier: f32::NAN, ..Shot::default() }, "shield_multiplier"),
    ] {
        let mut out = vec![7];
        assert_eq!((shot.encode(&mut out).unwrap_err().field, out), (Some(field), vec![7]));
    }
}

#[test]
fn endless_nesting_is_refused_before_the_stack_runs_out() {
    let bytes = [&[0b1000, 1, 0, 0, 0, 0][..], &[3, 1].repeat(100_000)].concat();
    assert_eq!(decoded::<Shot>(&bytes).unwrap_err().fault, ContextFault::TooDeep);
}

#[test]
fn values_nest_64_deep() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Chain(Option<Box<Chain>>);

    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Linked {
        chain: Chain,
    }
    let linked = |depth| Linked { chain: (0..depth).fold(Chain(None), |inner, _| Chain(Some(inner.into()))) };
    assert_eq!(decoded::<Linked>(&encoded(&linked(64))), Ok(linked(64)));
    assert_eq!(linked(65).encode(&mut Vec::new()).unwrap_err().fault, ContextFault::TooDeep);
}

#[test]
fn a_type_that_cannot_be_read_back_is_refused_by_the_sender() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }
    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Holder<
        T: Clone + std::fmt::Debug + PartialEq + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static,
    > {
        value: Option<T>,
    }
    let error = Holder { value: Some(Untagged::Number(1)) }.encode(&mut Vec::new()).unwrap_err();
    assert_eq!(error.fault, ContextFault::Unsupported);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_refused_or_give_a_context_that_can_be_sent_on(presence in 0_u8..40, rest in prop::collection::vec(prop_oneof![0_u8..4, any::<u8>()], 0..24)) {
        if let Ok(shot) = decoded::<Shot>(&[&[presence], &rest[..]].concat()) {
            prop_assert_eq!(decoded(&encoded(&shot)), Ok(shot));
        }
    }
}

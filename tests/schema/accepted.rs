//! Input that the derive must accept.

use std::{fmt::Debug, marker::PhantomData};

use attr_core::{prelude::*, schema::NumberKind};

fn bounds<T: AttributeData>() -> Vec<(f64, f64)> {
    T::FIELDS.iter().map(|field| (field.min().unwrap(), field.max().unwrap())).collect()
}

#[test]
fn literal_bounds_are_as_written() {
    #[derive(AttributeData)]
    struct Literals {
        #[attribute(min = 0, max = 1)]
        a: f32,
        #[attribute(min = -10, max = 1e6)]
        b: f32,
        #[attribute(max = 1_000, min = -10)]
        c: i16,
        #[attribute(min = 0b1, max = 0xFF)]
        d: u8,
        #[attribute(min = -0.5_f32, max = 5_000_000_000)]
        e: f32,
        #[attribute(min = 1.0, max = 1e3)]
        f: u16,
    }
    let expected = [(0.0, 1.0), (-10.0, 1e6), (-10.0, 1000.0), (1.0, 255.0), (-0.5, 5e9), (1.0, 1000.0)];
    assert_eq!(bounds::<Literals>(), expected);
}

#[test]
fn bounds_may_be_constant_expressions_of_any_number_type() {
    const CAP: f32 = 0.1;
    const SLOTS: usize = 8;
    #[derive(AttributeData)]
    struct Constants {
        #[attribute(min = -CAP, max = Self::CAP * 2.0)]
        a: f32,
        #[attribute(min = SLOTS / 2, max = 1 << 40)]
        b: f32,
        #[attribute(min = 7 / 2, max = u8::MAX - 1)]
        c: i32,
        #[attribute(min = 1.0 / 2.0, max = f32::MAX)]
        d: f32,
        #[attribute(min = (SLOTS / 3) as f32, max = if SLOTS > 4 { 2.5 } else { 3.5 })]
        e: f32,
    }
    impl Constants {
        const CAP: f64 = 50.0;
    }
    let expected =
        [(-0.1, 100.0), (4.0, 1_099_511_627_776.0), (3.0, 254.0), (0.5, f32::MAX.into()), (2.0, 2.5)];
    assert_eq!(bounds::<Constants>(), expected);
}

#[test]
fn a_raw_identifier_loses_its_prefix() {
    #[derive(AttributeData)]
    struct Unit {
        #[attribute(max = 9)]
        r#move: f32,
        #[attribute(max = r#move)]
        dash: f32,
    }
    let mut unit = Unit { r#move: 1.0, dash: 50.0 };
    unit.set_move(20.0);
    assert_eq!((unit.r#move(), unit.dash()), (9.0, 9.0));
    assert_eq!((Unit::FIELDS[0].name(), Unit::FIELDS[0].attribute()), ("move", UnitAttribute::Move));
}

#[test]
fn a_struct_may_be_generic() {
    trait Class {
        const POWER: f32;
    }
    impl Class for () {
        const POWER: f32 = 3.0;
    }
    #[derive(AttributeData)]
    struct Generic<'a, C: Class = (), const N: u8 = 5>
    where
        C: Debug,
    {
        _class: PhantomData<&'a C>,
        #[attribute(min = 1, max = N)]
        level: u8,
        #[attribute(max = level * C::POWER)]
        attack: f32,
        #[attribute(max = Self::TWICE)]
        slots: u16,
    }
    impl<C: Class + Debug, const N: u8> Generic<'_, C, N> {
        const TWICE: u8 = 2 * N;
    }
    let five: Generic = Generic { _class: PhantomData, level: 99, attack: 99.0, slots: 99 };
    let seven: Generic<(), 7> = Generic { _class: PhantomData, level: 99, attack: 99.0, slots: 99 };
    assert_eq!((five.level(), five.attack(), five.slots()), (5, 15.0, 10));
    assert_eq!((seven.level(), seven.attack(), seven.slots()), (7, 21.0, 14));
}

#[test]
fn a_field_may_have_any_primitive_number_type_or_an_alias_of_one() {
    type Hp = f32;
    macro_rules! of_each {
        ($($type:ident)*) => {{
            #[derive(AttributeData)]
            #[attribute(value = f64)]
            struct Each {
                #[attribute]
                health: Hp,
                $(#[attribute(min = 0, max = 9)] $type: $type,)*
            }
            let each = Each { health: 0.0, $($type: 100 as $type,)* };
            $(assert_eq!(each.$type(), 9 as $type);)*
            let kinds: Vec<_> = Each::FIELDS.iter().map(|field| field.kind().name()).collect();
            assert_eq!(kinds, ["f32", $(stringify!($type)),*]);
        }};
    }
    of_each!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);
}

#[test]
fn macro_fragments_are_as_if_typed_out() {
    macro_rules! stats {
        ($visibility:vis $name:ident, $types:ty, $field:ident: $type:ty = $variant:literal, $min:literal, $max:expr, $key:meta) => {
            #[derive(AttributeData)]
            #[attribute(types = $types)]
            $visibility struct $name {
                #[attribute(type = $variant, min = $min, max = $max * 2, $key)]
                $field: $type,
                #[attribute(max = $field - ($max) as f32)]
                luck: f32,
            }
        };
    }
    stats!(pub Made, crate::hero::Stat, toughness: i8 = "Vitality", -4, 1 + 2, default = 1);
    let made = Made { toughness: 100, luck: 100.0 };
    let field = &Made::FIELDS[0];
    assert_eq!((field.range(), field.default(), field.kind()), ((-4.0, 6.0), Some(1.0), NumberKind::I8));
    assert_eq!((made.toughness(), made.luck()), (6, 3.0));
}

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
#[no_implicit_prelude]
mod redefined {
    struct Result;
    struct Option;
    struct Ok;
    struct Err;
    struct Some;
    struct None;
    struct Default;
    struct f64;
    struct usize;
    struct str;
    mod core {}
    mod attr_core {}
    const value: () = ();
    const f: () = ();
    const name: () = ();
    const place: () = ();
    const base: f32 = 2.0;
    const values: f32 = 3.0;
    macro_rules! concat {
        () => {};
    }

    #[derive(::attr_core::AttributeData)]
    pub struct Plain {
        #[attribute(min = 1 + 1, max = base * values, default = 2)]
        pub speed: f32,
        #[attribute(max = speed + base + values, pool)]
        pub stamina: u8,
    }

    #[derive(::attr_core::EffectContext, Clone, Debug, PartialEq)]
    pub struct Context {
        #[context(default = base)]
        pub scale: f32,
    }
}

#[test]
fn common_names_may_be_redefined_beside_the_struct() {
    let mut plain = redefined::Plain { speed: 0.0, stamina: 200 };
    plain.set_speed(100.0);
    assert_eq!((plain.speed(), plain.stamina()), (6.0, 11));
    assert_eq!(redefined::Context::default().scale, 2.0);
}

mod engine {
    pub use attr_core as stats;
}

#[test]
fn the_library_may_be_reached_by_another_path() {
    #[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
    #[attribute(crate = engine::stats)]
    enum Stat {
        Speed,
    }
    #[derive(AttributeData)]
    #[attribute(crate = "crate::accepted::engine::stats", types = Stat)]
    struct Boots {
        #[attribute(max = 2)]
        speed: f32,
    }
    assert_eq!(Boots { speed: 3.0 }.get(Stat::Speed), Some(2.0));
}

#[test]
fn fields_may_be_configured_out() {
    #[derive(AttributeData)]
    struct Configured {
        #[cfg(not(test))]
        #[attribute]
        absent: f32,
        #[cfg(test)]
        #[cfg_attr(test, attribute(min = 0, max = 3))]
        present: f32,
    }
    assert_eq!(bounds::<Configured>(), [(0.0, 3.0)]);
}

#[test]
fn any_repr_will_do() {
    #[derive(AttributeData)]
    #[repr(C, packed)]
    struct Packed {
        #[attribute]
        level: u8,
        #[attribute(max = level)]
        speed: f32,
    }
    #[derive(AttributeData)]
    #[repr(transparent)]
    struct Single {
        #[attribute(max = 1)]
        speed: f32,
    }
    let mut packed = Packed { level: 4, speed: 0.0 };
    packed.set_speed(9.0);
    assert_eq!((packed.speed(), Single { speed: 9.0 }.speed()), (4.0, 1.0));
}

#[test]
fn a_context_may_be_generic_recursive_and_use_raw_identifiers() {
    #[derive(EffectContext, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[context(crate = engine::stats)]
    struct Chain {
        #[context(max_len = Self::LINKS)]
        r#move: Vec<Self>,
    }
    impl Chain {
        const LINKS: usize = 2;
    }
    #[derive(EffectContext, Clone, Debug, PartialEq)]
    struct Burst<const N: usize> {
        #[context(max_len = N)]
        pellets: Vec<u8>,
    }
    let rows = [Chain::FIELDS[0], Burst::<5>::FIELDS[0]].map(|field| (field.name(), field.max_len()));
    assert_eq!(rows, [("move", 2), ("pellets", 5)]);
}

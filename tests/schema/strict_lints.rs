//! Generated code raises no warning, however strict the crate around it.

#![deny(warnings, missing_docs, unused, unused_results, unused_qualifications, rust_2018_idioms)]
#![deny(trivial_casts, trivial_numeric_casts, single_use_lifetimes, missing_copy_implementations)]
#![deny(clippy::pedantic, clippy::nursery)]
#![deny(clippy::as_conversions, clippy::indexing_slicing, clippy::panic, clippy::unreachable)]
#![deny(clippy::missing_docs_in_private_items, clippy::allow_attributes, clippy::same_name_method)]
#![forbid(unsafe_code, non_snake_case, non_upper_case_globals, unreachable_patterns)]

use attr_core::prelude::*;

/// A constant bound.
const CAP: u8 = 99;

/// A shared enum.
#[derive(AttributeType, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    /// A constant range.
    Level = 4,
    /// A formula.
    MaxHealth,
    /// A pool.
    Health,
}

/// Uses every kind of expression.
#[derive(AttributeData, Clone, Copy, Debug)]
#[attribute(types = Stat)]
pub struct Hero {
    /// A constant range.
    #[attribute(min = 1, max = CAP, default = 4 / 2)]
    level: u8,
    /// A formula.
    #[attribute(min = 0.5, max = 16_777_216, formula = (10.0 * level).max(max_health))]
    max_health: f32,
    /// A pool.
    #[attribute(max = max_health, pool)]
    health: f32,
}

/// Has its enum written for it, and uses none of its accessors.
#[derive(AttributeData, Clone, Copy, Debug)]
pub struct Item<const N: u8> {
    /// Names the parameter.
    #[attribute(max = N)]
    charges: u8,
    /// Reads no field.
    #[attribute(formula = 1.0)]
    weight: f32,
}

/// Uses every kind of field.
#[derive(EffectContext, Clone, Debug, PartialEq, Eq)]
pub struct Shot {
    /// A flag.
    critical: bool,
    /// A list.
    #[context(max_len = 4)]
    pellets: Vec<u8>,
    /// Never sent.
    #[context(skip, default = 1)]
    frame: u32,
}

/// Has no field.
#[derive(EffectContext, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nothing;

#[test]
fn the_tables_are_written() {
    assert_eq!(
        [Hero::FIELDS.len(), Item::<3>::FIELDS.len(), Shot::FIELDS.len(), Nothing::FIELDS.len()],
        [3, 2, 2, 0]
    );
}

/// Nothing outside can reach these, so the compiler looks for dead code in them.
mod unreachable {
    use attr_core::prelude::*;

    macro_rules! trinket {
        ($name:ident, $field:ident) => {
            /// Has a visibility, and uses none of its accessors.
            #[derive(AttributeData, Clone, Copy, Debug)]
            pub struct $name {
                /// Any attribute.
                #[attribute]
                $field: f32,
            }
        };
    }
    trinket!(Ring, luck);

    /// The same, with no macro around it.
    #[derive(AttributeData, Clone, Copy, Debug)]
    pub struct Amulet {
        /// Any attribute.
        #[attribute]
        luck: f32,
    }

    #[test]
    fn unused_accessors_are_not_dead_code() {
        assert_eq!([Ring::FIELDS.len(), Amulet::FIELDS.len()], [1, 1]);
    }
}

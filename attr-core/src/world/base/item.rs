//! One copy of an item.

use alloc::{collections::BTreeMap, string::String};

use serde::{Deserialize, Serialize};

use crate::attributes::Source;

/// One copy of an [`Item`](crate::content::Item), with its rolled numbers.
///
/// It is plain data, which the game keeps in its inventories and saves. A world knows of it only
/// while it is worn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "equipment", alias = "gear")]
pub struct RolledItem {
    /// The game's number for this copy. All that the item sets off has it as its cause's `item`.
    pub id: Source,
    /// Its definition's name.
    pub name: String,
    /// What its formulas read as `level`.
    pub level: u32,
    /// What its formulas read as `given.name`. One that is missing counts as the lowest roll.
    pub rolls: BTreeMap<String, f64>,
    /// What its formulas read as `effect.name`, such as its wear. One that is missing takes its first value.
    #[serde(default)]
    pub variables: BTreeMap<String, f64>,
}

impl RolledItem {
    /// A copy at level 1, with the lowest rolls.
    #[must_use]
    pub fn new(id: Source, name: &str) -> Self {
        Self { id, name: name.into(), level: 1, rolls: BTreeMap::new(), variables: BTreeMap::new() }
    }
}

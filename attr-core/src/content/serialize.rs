//! Content for any serde format. Fields and variants go by name, so adding one breaks nothing.

use alloc::{collections::BTreeMap, vec::Vec};

use serde::{
    Serialize, Serializer,
    ser::{Error, SerializeMap},
};

use super::{
    Content, Data, Magnitude, Name,
    table::KEY_ORDER,
    written::{Entries, Written},
};

/// Writes a map of the format's `version` and every field that is not at its default.
///
/// Equal content gives equal output, wherever it was loaded from. In JSON, TOML or RON the output
/// is a content file. A text format may sort maps, so there a table whose names are not sorted has
/// them listed under `key_order` as well.
impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Written::content(self).map_err(S::Error::custom)?;
        let version = ("version".into(), Written::Count(Self::VERSION));
        record(&[version].into_iter().chain(fields).collect(), serializer)
    }
}

fn record<S: Serializer>(fields: &Entries, serializer: S) -> Result<S::Ok, S::Error> {
    let mut orders = BTreeMap::<&Name, Vec<&Name>>::new();
    for (key, value) in fields.iter().filter(|_| serializer.is_human_readable()) {
        // TOML writes tables, and lists of them, after plain values.
        let may_move =
            |(_, value): &(Name, Written)| matches!(value, Written::Data(Data::Table(_) | Data::List(_)));
        if let Written::Table(entries) = value
            && (!entries.is_sorted_by_key(|(name, _)| name) || entries.iter().rev().skip(1).any(may_move))
        {
            orders.insert(key, entries.iter().map(|(name, _)| name).collect());
        }
    }
    let mut map = serializer.serialize_map(Some(fields.len() + usize::from(!orders.is_empty())))?;
    fields.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
    if !orders.is_empty() {
        map.serialize_entry(KEY_ORDER, &orders)?;
    }
    map.end()
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A binary format cannot tell its reader which of several types comes next.
        let is_text = serializer.is_human_readable();
        match self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Layer(layer) => layer.serialize(serializer),
            Self::Text(text) | Self::Time(text) => text.serialize(serializer),
            Self::Magnitude(Magnitude::Number(number)) if is_text && number.is_finite() => {
                number.serialize(serializer)
            }
            Self::Magnitude(Magnitude::ByLevel(numbers))
                if is_text && numbers.iter().all(|n| n.is_finite()) =>
            {
                numbers.serialize(serializer)
            }
            Self::Magnitude(magnitude) => serializer.collect_str(magnitude),
            Self::Data(data) => data.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Table(entries) => serializer.collect_map(entries.iter().map(|(name, value)| (name, value))),
            Self::Record { fields, .. } => record(fields, serializer),
            Self::Choice(name, Some(payload)) => serializer.collect_map([(name, payload)]),
            Self::Choice(name, None) if is_text => name.serialize(serializer),
            Self::Choice(name, None) => serializer.collect_map([(name, ())]),
        }
    }
}

//! Reading back what `Serialize` wrote, within the limits of depth and size.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{cell::Cell, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    Content, Data, Lifetime, Magnitude, Name, Segment,
    extends::{is_definition, note_own_keys},
    inheritance::Keys,
    part::{Choice, Field, List, Part, View, has_alternative},
    table::{KEY_ORDER, not_a_table},
    walk::{MAX_ITEMS, MAX_PATH, too_deep, too_many_items},
};
use crate::schema::UnknownName;

/// Reads what `Serialize` writes, and stops at the first fault. The content is not checked.
///
/// It refuses a newer version, an unknown key, and content past the limits of nesting and size.
/// Designers' files, which may use shorthand, are for `files::load`.
impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut content = Self::default();
        let root: &mut dyn Part = &mut content;
        Fill(root, Budget { depth: 0, items: &Cell::new(0), missing: None }).deserialize(deserializer)?;
        content.apply_extends();
        Ok(content)
    }
}

#[derive(Clone, Copy)]
struct Budget<'a> {
    depth: usize,
    items: &'a Cell<usize>,
    /// Where a key could be inherited: a required key that was left out. `extends` may be yet to come.
    missing: Option<&'a Cell<Option<&'static str>>>,
}

impl Budget<'_> {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

/// Reads into something that is already there, and gives the keys that it read.
struct Fill<'a, T>(T, Budget<'a>);

impl<'de> DeserializeSeed<'de> for Fill<'_, &mut dyn Part> {
    type Value = Keys;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Keys, D::Error> {
        let (Self(part, budget), is_text) = (self, from.is_human_readable());
        if budget.depth > MAX_PATH {
            return Err(Error::custom(too_deep()));
        }
        match part.view() {
            View::Flag(flag) => *flag = bool::deserialize(from)?,
            View::Count(count) => *count = u32::deserialize(from)?,
            View::Layer(layer) => *layer = i8::deserialize(from)?,
            View::Text(text) => *text = String::deserialize(from)?,
            View::Data(data) => *data = Data::deserialize(from)?,
            View::Name(_, name) => *name = Name::deserialize(from)?,
            View::Magnitude(magnitude) if is_text => *magnitude = from.deserialize_any(Amount)?,
            View::Magnitude(magnitude) => *magnitude = from.deserialize_string(Amount)?,
            View::Span(span) => *span = String::deserialize(from)?.as_str().into(),
            View::Lifetime(lifetime) => *lifetime = Lifetime::from(String::deserialize(from)?.as_str()),
            View::Optional(optional) => return Fill(optional.fill(), budget).deserialize(from),
            View::List(table) if table.is_table() => return from.deserialize_map(Items(table, budget)),
            View::List(list) => return from.deserialize_seq(Items(list, budget)),
            View::Record(fields) => return from.deserialize_map(Fill(fields, budget)),
            View::Choice(choice) if is_text => return from.deserialize_any(Fill(choice, budget)),
            View::Choice(choice) => return from.deserialize_map(Fill(choice, budget)),
        }
        Ok(Keys::default())
    }
}

impl<'de> Visitor<'de> for Fill<'_, Vec<Field<'_>>> {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Keys, A::Error> {
        let Self(mut fields, budget) = self;
        let (mut given, mut wants_version) = (Keys::default(), budget.depth == 0);
        let mut orders = BTreeMap::<String, Vec<Name>>::new();
        while let Some(key) = map.next_key::<String>()? {
            if key == KEY_ORDER {
                orders = map.next_value()?;
                continue;
            }
            if key == "version" && core::mem::take(&mut wants_version) {
                Content::version_fault(map.next_value()?)
                    .map_or(Ok(()), |fault| Err(Error::custom(fault)))?;
                continue;
            }
            let Some(place) = fields.iter().position(|field| field.name == key) else {
                return Err(Error::custom(UnknownName::new(
                    "key",
                    &key,
                    fields.iter().map(|field| field.name),
                )));
            };
            let Field { name, part, .. } = &mut fields[place];
            if given.0.contains_key(&Segment::Key(name)) {
                return Err(Error::duplicate_field(name));
            }
            given.0.insert(Segment::Key(name), map.next_value_seed(Fill(&mut **part, budget.deeper()))?);
        }
        for (key, order) in orders {
            match fields.iter_mut().find(|field| field.name == key).map(|field| field.part.view()) {
                Some(View::List(table)) if table.is_table() => table.reorder(0, &order),
                _ => return Err(Error::custom(not_a_table(&key))),
            }
        }
        if !has_alternative(&mut fields)
            && let Some(field) =
                fields.iter().find(|it| it.required && !given.0.contains_key(&Segment::Key(it.name)))
        {
            budget.missing.ok_or_else(|| Error::missing_field(field.name))?.set(Some(field.name));
        }
        Ok(given)
    }
}

impl<'de> Visitor<'de> for Fill<'_, &mut dyn Choice> {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a variant's name, or a map from it to its value")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Keys, E> {
        choose(self.0, name)?
            .map_or(Ok(Keys::default()), |_| Err(E::custom(format_args!("`{name}` needs a value"))))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Keys, A::Error> {
        let not_one = || Error::custom("a choice is a map with exactly one key");
        let within = match choose(self.0, &map.next_key::<String>()?.ok_or_else(not_one)?)? {
            Some(payload) => map.next_value_seed(Fill(payload, self.1.deeper()))?,
            None => map.next_value_seed(Nothing).map(|()| Keys::default())?,
        };
        let given = Keys([(Segment::Key(self.0.chosen()), within)].into_iter().collect());
        map.next_key::<IgnoredAny>()?.map_or(Ok(given), |_| Err(not_one()))
    }
}

/// The value of a variant that has none.
struct Nothing;

impl<'de> DeserializeSeed<'de> for Nothing {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        // Serde's buffer for tagged and flattened data passes for text, and holds CBOR's `()` as `None`.
        if from.is_human_readable() {
            Option::<()>::deserialize(from).map(drop)
        } else {
            <()>::deserialize(from)
        }
    }
}

/// Gives the payload of the variant that it chose.
fn choose<'a, E: Error>(choice: &'a mut dyn Choice, name: &str) -> Result<Option<&'a mut dyn Part>, E> {
    choice.choose(name);
    if choice.chosen() == name {
        return Ok(choice.payload());
    }
    Err(E::custom(UnknownName::new("choice", name, choice.variants().iter().map(|variant| variant.name))))
}

/// As a visitor it reads a whole list or table, and as a seed one more item of it.
struct Items<'a>(&'a mut dyn List, Budget<'a>);

impl<'de> DeserializeSeed<'de> for &mut Items<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.1.items.update(|items| items + 1);
        if self.1.items.get() > MAX_ITEMS {
            return Err(Error::custom(too_many_items()));
        }
        let (item, missing) = (self.0.append(), Cell::new(None));
        let budget = Budget { missing: is_definition(item).then_some(&missing), ..self.1.deeper() };
        let given = Fill(&mut *item, budget).deserialize(from)?;
        let is_child = note_own_keys(item, given);
        missing.get().filter(|_| !is_child).map_or(Ok(()), |name| Err(Error::missing_field(name)))
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_table() { "a map from names to values" } else { "a list" })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Keys, A::Error> {
        (0..self.0.count()).rev().for_each(|place| self.0.delete(place));
        while items.next_element_seed(&mut self)?.is_some() {}
        Ok(Keys::default())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Keys, A::Error> {
        let mut given = Keys::default();
        while let Some(key) = entries.next_key::<Name>()? {
            given.0.insert(Segment::Entry(key.clone()), Keys::default());
            entries.next_value_seed(&mut self)?;
            if let Some(name) = self.0.name(self.0.count() - 1) {
                *name = key;
            }
        }
        Ok(given)
    }
}

struct Amount;

impl<'de> Visitor<'de> for Amount {
    type Value = Magnitude;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a list by level or a formula")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Magnitude, E> {
        Ok(number.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Magnitude, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Magnitude, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Magnitude, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut levels: A) -> Result<Magnitude, A::Error> {
        core::iter::from_fn(|| levels.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Magnitude::ByLevel)
    }
}

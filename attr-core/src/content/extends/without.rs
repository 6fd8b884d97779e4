//! `without`: the keys of its base that a child does not inherit.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use crate::{
    content::{
        Path, Problem, ProblemKind, Segment,
        part::{Part, View},
    },
    schema::UnknownName,
};

/// The most keys in one `without`. Each costs a search of the base.
const MAX_KEYS: usize = 256;

/// Takes dotted `keys` out of a copy of the base, and reports those that are no keys.
pub(super) fn apply<T: Part + Default>(base: &mut T, keys: &[String], child: &Path) -> Vec<Problem> {
    let path = || child.join(Segment::Key("without"));
    if keys.len() > MAX_KEYS {
        let message = format!("`without` has more than the limit of {MAX_KEYS} keys");
        return vec![Problem::error(ProblemKind::Limit, &path(), message)];
    }
    let faults = keys.iter().enumerate().filter_map(|(place, key)| {
        let message = remove(base, &mut T::default(), key).err()?;
        Some(Problem::error(ProblemKind::UnknownKey, &path().join(Segment::Item(place)), message))
    });
    faults.collect()
}

/// `blank` is of the same type as `part`, and has the defaults.
fn remove(part: &mut dyn Part, blank: &mut dyn Part, key: &str) -> Result<(), String> {
    let (first, rest) = key.split_once('.').map_or((key, None), |(first, rest)| (first, Some(rest)));
    match (part.view(), blank.view()) {
        (View::Optional(optional), View::Optional(blank)) => {
            optional.get().map_or(Ok(()), |part| remove(part, blank.fill(), key))
        }
        (View::Record(fields), View::Record(blanks)) => {
            let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
            let found = fields.into_iter().zip(blanks).find(|(field, _)| field.name == first);
            let (field, blank) = found.ok_or_else(|| UnknownName::new("key", first, names).to_string())?;
            match rest {
                Some(rest) => return remove(field.part, blank.part, rest),
                None if field.required => {
                    return Err(format!("`{first}` is needed, so it cannot be left out"));
                }
                None => field.part.assign(blank.part),
            }
            Ok(())
        }
        (View::Choice(choice), View::Choice(blank)) => {
            let names = || choice.variants().iter().map(|variant| variant.name);
            if !names().any(|name| name == first) {
                return Err(UnknownName::new("choice", first, names()).to_string());
            }
            let rest =
                rest.ok_or_else(|| format!("`{first}` is a choice; leave out the key that holds it"))?;
            blank.choose(first);
            match (choice.chosen() == first, choice.payload().zip(blank.payload())) {
                (true, Some((payload, blank))) => remove(payload, blank, rest),
                _ => Ok(()),
            }
        }
        (View::List(table), _) if table.is_table() => {
            let place = (0..table.count()).find(|&place| table.name(place).is_some_and(|name| name == key));
            table.delete(place.ok_or_else(|| format!("the base has no entry `{key:.128}`"))?);
            Ok(())
        }
        _ => Err(format!("there is no key `{first:.40}` here; a list or a value is left out whole")),
    }
}

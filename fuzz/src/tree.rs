//! Mutations that keep a document well formed, so that they reach the checks behind its syntax.

use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

use crate::fight::Random;

const NUMBERS: [f64; 12] = [0.0, -1.0, 0.5, 1e-3, 1e-9, 1e-310, 1e9, 1e19, 3e38, 1e39, f64::MAX, f64::MIN];
const COUNTS: [u64; 10] = [0, 1, 2, 33, 257, 65_536, u32::MAX as u64, 1 << 62, 1 << 63, u64::MAX];

/// A value, with the key that it or its list is under.
type Part = (String, Value);

/// Edits documents with the parts of others.
pub struct Grafter(Vec<Part>);

impl Grafter {
    pub fn new(samples: impl IntoIterator<Item = Value>) -> Self {
        let mut parts = Vec::new();
        for sample in samples {
            let at = |(key, pointer): (String, String)| Some((key, sample.pointer(&pointer)?.clone()));
            parts.extend(places(&sample).into_iter().filter_map(at));
        }
        Self(parts)
    }

    /// Mostly makes JSON or TOML into edited JSON. Anything else gets libFuzzer's own mutations.
    pub fn mutate(&self, data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let random = &mut Random::new(seed.into());
        let parse =
            || serde_json::from_slice(&data[..size]).ok().or_else(|| toml::from_slice(&data[..size]).ok());
        let edited = (random.below(4) > 0).then(parse).flatten().and_then(|mut root: Value| {
            self.edit(&mut root, random)?;
            serde_json::to_vec(&root).ok()
        });
        edited
            .and_then(|bytes| put(&bytes, &mut data[..most]))
            .unwrap_or_else(|| fuzzer_mutate(data, size, most))
    }

    fn edit(&self, root: &mut Value, random: &mut Random) -> Option<()> {
        let (key, pointer) = random.pick(places(root))?;
        let value = root.pointer_mut(&pointer)?;
        let alike = random.pick(self.0.iter().filter(|part| part.0 == key)).map(|part| &part.1);
        match value {
            _ if random.below(3) == 0 => *value = alike?.clone(),
            Value::Null => *value = alike?.clone(),
            Value::Bool(flag) => *flag = !*flag,
            Value::Number(number) => {
                *value = match (number.as_u64(), random.below(4)) {
                    (Some(old), 0) => json!(old.wrapping_add(random.below(3)).wrapping_sub(1)),
                    (Some(_), 1 | 2) => json!(random.pick(COUNTS)),
                    _ => json!(random.pick(NUMBERS)),
                };
            }
            Value::String(text) => {
                let (mut bytes, size) = (text.clone().into_bytes(), text.len());
                bytes.resize(size + 32, 0);
                let size = fuzzer_mutate(&mut bytes, size, size + 32);
                *text = String::from_utf8_lossy(&bytes[..size]).into();
            }
            Value::Array(items) => {
                let place = random.pick(0..items.len())?;
                match random.below(3) {
                    0 => drop(items.remove(place)),
                    1 => items.push(items[place].clone()),
                    _ => items.swap(0, place),
                }
            }
            Value::Object(fields) => {
                let own = random.pick(fields.keys())?.clone();
                if random.below(3) == 0 {
                    fields.remove(&own);
                } else {
                    // A record that shares a key with this one is likely to be of its kind.
                    let kin = self.0.iter().filter_map(|part| part.1.as_object());
                    let kin = random.pick(kin.filter(|kin| kin.contains_key(&own)))?;
                    let (key, field) = random.pick(kin)?;
                    fields.insert(key.clone(), field.clone());
                }
            }
        }
        Some(())
    }
}

/// Makes `bytes` the fuzzer's next input, and gives its length, if it fits.
pub fn put(bytes: &[u8], input: &mut [u8]) -> Option<usize> {
    input.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(bytes.len())
}

/// The key and the JSON pointer of every value beneath `root`.
fn places(root: &Value) -> Vec<(String, String)> {
    let (mut all, mut open) = (Vec::new(), vec![(String::new(), String::new(), root)]);
    while let Some((key, at, value)) = open.pop() {
        let items = value.as_array().into_iter().flatten().enumerate();
        open.extend(items.map(|(place, item)| (format!("{key}[]"), format!("{at}/{place}"), item)));
        let fields = value.as_object().into_iter().flatten();
        open.extend(fields.map(|(key, field)| (key.clone(), format!("{at}/{key}"), field)));
        all.push((key, at));
    }
    all
}

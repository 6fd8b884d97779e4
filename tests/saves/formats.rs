//! The formats that every save must suit.

use attr_core::{prelude::*, save::RestoreReport};
use serde::{Serialize, de::DeserializeOwned};

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Ron,
    Toml,
    Postcard,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Json, Self::Ron, Self::Toml, Self::Postcard];

    pub fn write(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Ron => ron::to_string(value).unwrap().into(),
            Self::Toml => toml::to_string(value).unwrap().into(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
        }
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Self::Ron => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
            Self::Toml => toml::from_slice(bytes).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        }
    }

    pub fn copy<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        self.read(&self.write(value)).unwrap_or_else(|error| panic!("{self:?}: {error}"))
    }
}

pub fn clean<T>((restored, report): (T, RestoreReport)) -> T {
    assert!(report.is_clean(), "{report}");
    restored
}

/// Saves to JSON, and loads under the same rules.
pub fn reloaded<K: AttributeType, C: EffectContext>(world: &World<K, C>) -> World<K, C> {
    clean(World::restore(world.rules().clone(), Format::Json.copy(&world.save())).unwrap())
}

pub fn lines(report: &RestoreReport) -> Vec<String> {
    report.to_string().lines().map(String::from).collect()
}

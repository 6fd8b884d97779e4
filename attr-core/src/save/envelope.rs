//! The version around a save, which is read before anything whose layout depends on it.
//!
//! In text it is a key that sorts before the others. In binary it is a number before one run of
//! bytes, so that a reader can step over a layout that it does not know.

use alloc::{boxed::Box, vec::Vec};
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor},
    ser::{self, SerializeStruct},
};

use super::{
    RestoreError,
    digest::checksum,
    format::{self, VERSION},
};
use crate::attributes::Wide;

/// A world as plain data, for any serde format. [`World::restore`](crate::world::World::restore)
/// brings it back.
///
/// A newer save, or a damaged binary one, deserializes, so that `restore` can say what is wrong
/// with it whatever the format. It refuses to be serialized again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedWorld(pub(super) Envelope<format::World>);

/// One actor as plain data, with all that it holds.
/// [`World::restore_actor`](crate::world::World::restore_actor) brings it into any world.
///
/// It serializes as a [`SavedWorld`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedActor(pub(super) Envelope<format::LoneActor>);

pub(super) trait Body: Serialize + DeserializeOwned {
    /// The same in version 1.
    type V1: DeserializeOwned + Into<Self>;
    const NAME: &'static str;
    /// The version's, its own and the fingerprint's.
    const KEYS: &'static [&'static str; 3];
}

impl Body for format::World {
    type V1 = format::v1::World;
    const NAME: &'static str = "SavedWorld";
    const KEYS: &'static [&'static str; 3] = &["format_version", "saved_world", "saved_under"];
}

impl Body for format::LoneActor {
    type V1 = format::v1::LoneActor;
    const NAME: &'static str = "SavedActor";
    const KEYS: &'static [&'static str; 3] = &["format_version", "saved_actor", "saved_under"];
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Envelope<B> {
    Whole { body: Box<B>, fingerprint: Option<Wide> },
    Unusable(RestoreError),
}

impl<B: Body> Envelope<B> {
    pub(super) fn open(&self) -> Result<(&B, Option<Wide>), RestoreError> {
        match self {
            Self::Whole { body, fingerprint } => Ok((body, *fingerprint)),
            Self::Unusable(error) => Err(error.clone()),
        }
    }

    /// Reads a body whose layout is that of `Saved`.
    fn from_bytes<Saved: DeserializeOwned + Into<B>>(bytes: &[u8]) -> Option<Self> {
        let (bytes, _) = bytes.split_last_chunk().filter(|(bytes, sum)| checksum(B::NAME, bytes) == **sum)?;
        let ((body, fingerprint), rest) = postcard::take_from_bytes::<(Saved, _)>(bytes).ok()?;
        rest.is_empty().then(|| Self::Whole { body: Box::new(body.into()), fingerprint })
    }
}

impl<B: Body> Serialize for Envelope<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (body, fingerprint) = self.open().map_err(ser::Error::custom)?;
        if !serializer.is_human_readable() {
            let mut bytes = postcard::to_allocvec(&(body, fingerprint)).map_err(ser::Error::custom)?;
            bytes.extend(checksum(B::NAME, &bytes));
            return (VERSION, Bytes(bytes)).serialize(serializer);
        }
        let mut fields = serializer.serialize_struct(B::NAME, B::KEYS.len())?;
        fields.serialize_field(B::KEYS[0], &VERSION)?;
        fields.serialize_field(B::KEYS[1], body)?;
        fields.serialize_field(B::KEYS[2], &fingerprint)?;
        fields.end()
    }
}

impl<'de, B: Body> Deserialize<'de> for Envelope<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_struct(B::NAME, B::KEYS, Opener(PhantomData))
        } else {
            deserializer.deserialize_tuple(2, Opener(PhantomData))
        }
    }
}

/// The place of a key in [`Body::KEYS`].
struct Key<B>(Option<usize>, PhantomData<B>);

impl<'de, B: Body> Deserialize<'de> for Key<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(Self(None, PhantomData))
    }
}

impl<B: Body> Visitor<'_> for Key<B> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self, E> {
        Ok(Self(B::KEYS.iter().position(|known| *known == key), PhantomData))
    }
}

fn is_known(version: u32) -> bool {
    (1..=VERSION).contains(&version)
}

struct Opener<B>(PhantomData<B>);

impl<'de, B: Body> Visitor<'de> for Opener<B> {
    type Value = Envelope<B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {}", B::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Envelope<B>, A::Error> {
        let (mut version, mut body, mut fingerprint) = (None, None, None);
        while let Some(Key::<B>(place, _)) = map.next_key()? {
            match place.filter(|_| version.is_none_or(is_known)) {
                Some(0) => version = Some(map.next_value()?),
                // Version 1 let the body come before the version.
                Some(1) if version != Some(VERSION) => {
                    body = Some(Box::new(map.next_value::<B::V1>()?.into()));
                }
                Some(1) => body = Some(map.next_value()?),
                Some(_) => fingerprint = map.next_value()?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(match version.ok_or_else(|| de::Error::missing_field(B::KEYS[0]))? {
            1..=VERSION => Envelope::Whole {
                body: body.ok_or_else(|| de::Error::missing_field(B::KEYS[1]))?,
                fingerprint,
            },
            version => Envelope::Unusable(RestoreError::UnknownVersion { version }),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Envelope<B>, A::Error> {
        let version = seq.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let bytes = seq.next_element::<Bytes>();
        if !is_known(version) {
            return Ok(Envelope::Unusable(RestoreError::UnknownVersion { version }));
        }
        let Bytes(bytes) = bytes?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
        let read = if version == 1 { Envelope::from_bytes::<B::V1> } else { Envelope::from_bytes::<B> };
        Ok(read(&bytes).unwrap_or(Envelope::Unusable(RestoreError::Damaged)))
    }
}

/// Serde would take a `Vec<u8>` one number at a time.
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(Self(Vec::new()))
    }
}

impl Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a save")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.into()))
    }
}

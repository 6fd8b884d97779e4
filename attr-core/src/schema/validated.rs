//! Validation for serde formats that the sheet loader does not read.

use core::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use super::{AttributeData, ValidationError};

/// An annotated struct whose fields are all in range. Its `Deserialize` refuses one that is not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Validated<T>(T);

impl<T: AttributeData> Validated<T> {
    /// Checks `data`.
    ///
    /// # Errors
    /// Lists every field that is out of range.
    pub fn new(data: T) -> Result<Self, ValidationError> {
        data.validate().map(|()| Self(data))
    }

    /// The struct.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Validated<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: AttributeData + Deserialize<'de>> Deserialize<'de> for Validated<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(T::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

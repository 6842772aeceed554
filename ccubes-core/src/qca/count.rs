//! Exact numbers of any size, for rows and models.

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A whole number. It is serialized as a number where a double holds it exactly, and else as its decimal digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub BigUint);

impl Count {
    /// The number, if a double holds it exactly.
    pub fn small(&self) -> Option<u64> {
        u64::try_from(&self.0).ok().filter(|&number| number <= 1 << f64::MANTISSA_DIGITS)
    }

    /// The number, or `limit` if that is less.
    pub fn at_most(&self, limit: usize) -> usize {
        usize::try_from(&self.0).map_or(limit, |number| number.min(limit))
    }
}

impl From<usize> for Count {
    fn from(number: usize) -> Self {
        Self(number.into())
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Number(u64),
    Digits(String),
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.small().map_or_else(|| Written::Digits(self.to_string()), Written::Number).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Written::deserialize(from)? {
            Written::Number(number) => Ok(Self(number.into())),
            Written::Digits(digits) => digits.parse().map(Self).map_err(serde::de::Error::custom),
        }
    }
}

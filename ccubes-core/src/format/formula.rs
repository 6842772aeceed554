//! Formulas in QCA's notation.

use crate::{Error, Result, Space, Term};

/// The terms of a sum of products.
pub fn parse_sum(_text: &str, _space: &Space) -> Result<Vec<Term>> {
    Err(Error::Data("the cover is not a PLA file".into()))
}

//! File formats: PLA, CSV and equations.

pub mod csv;
pub mod equations;
pub(crate) mod notation;
pub mod pla;

use std::path::Path;

use crate::solution::plural;
use crate::{Error, Result, Space, Term};

/// The text of a file, which must be UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    decode(&std::fs::read(path).map_err(|source| Error::Io { path: path.display().to_string(), source })?)
}

/// Bytes as text, under the rule of [`read_text`].
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Error::Syntax { line, message: "the text is not UTF-8; save the file with that encoding".into() });
    }
    Ok(text.into_owned())
}

/// A cover over `space` from a PLA file, a formula or equations: for each output whether the terms describe its
/// complement, and the terms.
pub fn parse_cover(text: &str, space: &Space) -> Result<(Vec<bool>, Vec<Term>)> {
    if !pla::is_pla(text) {
        return equations::parse_cover(text, space);
    }
    let (own, terms) = pla::parse_cover(text)?;
    let shape = |space: &Space| {
        (space.inputs().iter().map(|input| input.levels.len()).collect::<Vec<_>>(), space.outputs().len())
    };
    if shape(&own) != shape(space) {
        let sizes = |space: &Space| {
            format!("{} and {}", plural(space.inputs().len(), "input"), plural(space.outputs().len(), "output"))
        };
        return Err(Error::Data(format!(
            "the cover, with {}, does not have the shape of the function, with {}",
            sizes(&own),
            sizes(space)
        )));
    }
    Ok((own.complement().to_vec(), terms))
}

//! `ccubes verify`.

use std::path::PathBuf;

use super::input::{self, Reading};
use super::output::Writer;
use super::terminal::Terminal;
use crate::format::{formula, pla};
use crate::solution::plural;
use crate::{Error, Result, Space, Term};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The function: a PLA or CSV file
    spec: PathBuf,
    /// The cover, as `minimize` writes it: a PLA file or a formula; - for standard input
    cover: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: &Arguments, terminal: &Terminal) -> Result<u8> {
    let in_file = |path: &PathBuf, error| match error {
        Error::Syntax { .. } => Error::Data(format!("{}: {error}", path.display())),
        _ => error,
    };
    let (table, _) =
        arguments.reading.table(Some(&arguments.spec), terminal).map_err(|error| in_file(&arguments.spec, error))?;
    let space = table.space();
    let cover = read_cover(&arguments.cover, space).map_err(|error| in_file(&arguments.cover, error))?;
    let Some(mismatch) = table.verify(&cover) else {
        return Writer::standard()
            .finish(&format!("valid: {}\n", plural(cover.len(), "term")))
            .map(|()| super::SUCCESS);
    };
    let fault = match mismatch.term {
        None => "is ON, but no term covers it".into(),
        Some(term) => format!("is OFF, but term {} covers it: {}", term + 1, cover[term].notation(space)),
    };
    Writer::standard()
        .finish(&format!("invalid: {} {fault}\n", mismatch.point.describe(space)))
        .map(|()| super::FAILURE)
}

fn read_cover(path: &PathBuf, space: &Space) -> Result<Vec<Term>> {
    let text = input::text(Some(path))?;
    if !pla::is_pla(&text) {
        return formula::parse_sum(&text, space);
    }
    let (own, terms) = pla::parse_cover(&text)?;
    let shape = |space: &Space| (space.inputs().len(), space.outputs().len());
    if shape(&own) != shape(space) || !space.inputs().iter().all(crate::Variable::is_binary) {
        let ((inputs, outputs), (own_inputs, own_outputs)) = (shape(space), shape(&own));
        return Err(Error::Data(format!(
            "the cover has {own_inputs} binary inputs and {own_outputs} outputs, which do not match the function's {inputs} inputs and {outputs} outputs"
        )));
    }
    Ok(terms)
}

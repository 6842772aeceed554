//! `ccubes verify`.

use std::path::PathBuf;

use super::input::{self, Reading};
use super::output::Writer;
use super::terminal::Terminal;
use crate::format::{equations, pla};
use crate::solution::plural;
use crate::{Error, Mismatch, Result, Run, Space, Term};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The function: a PLA, CSV or equation file
    #[arg(id = "file", value_name = "SPEC")]
    spec: PathBuf,
    /// The cover, as `minimize` writes it: a PLA file, a formula or equations; - for standard input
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
    let (complement, cover) = read_cover(&arguments.cover, space).map_err(|error| in_file(&arguments.cover, error))?;
    let Some(Mismatch { point, term }) = table.with_complement(&complement, &Run::default())?.verify(&cover) else {
        return Writer::standard()
            .finish(&format!("valid: {}\n", plural(cover.len(), "term")))
            .map(|()| super::SUCCESS);
    };
    let value = if term.is_none() != complement[point.outputs[0]] { "ON" } else { "OFF" };
    let fault = term.map_or("no term covers it".into(), |term| {
        format!("term {} covers it: {}", term + 1, cover[term].notation(space))
    });
    Writer::standard()
        .finish(&format!("invalid: {} is {value}, but {fault}\n", point.describe(space)))
        .map(|()| super::FAILURE)
}

/// For each output whether the terms describe its complement, and the terms.
fn read_cover(path: &PathBuf, space: &Space) -> Result<(Vec<bool>, Vec<Term>)> {
    let text = input::text(Some(path))?;
    if !pla::is_pla(&text) {
        return equations::parse_cover(&text, space);
    }
    let (own, terms) = pla::parse_cover(&text)?;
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

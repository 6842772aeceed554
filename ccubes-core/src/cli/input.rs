//! Reads the table that a command works on.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::terminal::Terminal;
use crate::format::{self, csv, pla};
use crate::{Error, Frame, FrameOptions, Result, Table};

/// How to read a file.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(super) struct Reading {
    #[command(flatten)]
    frame: FrameOptions,
    /// The column of a CSV file that names the cases
    #[arg(long, value_name = "COLUMN")]
    cases: Option<String>,
}

/// The format of the input, which the output follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Pla,
    Csv,
}

/// The text of a file, or of standard input if there is none or it is `-`.
pub(super) fn text(file: Option<&PathBuf>) -> Result<String> {
    if let Some(path) = file.filter(|path| *path != Path::new("-")) {
        return format::read_text(path);
    }
    if file.is_none() && std::io::stdin().is_terminal() {
        return Err(Error::InvalidOption("name a file, or pipe one to standard input".into()));
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).map_err(|source| Error::Io { path: "standard input".into(), source })?;
    format::decode(&bytes)
}

/// Reads CSV text, and says so if a column was taken for the case names unasked.
pub(super) fn frame(text: &str, cases: Option<&str>, terminal: &Terminal) -> Result<Frame> {
    let frame = csv::parse(text, cases)?;
    if let Some(column) = frame.case_column().filter(|_| cases.is_none()) {
        terminal.note(&format!("column {column:?} names the cases"));
    }
    Ok(frame)
}

impl Reading {
    pub fn table(&self, file: Option<&PathBuf>, terminal: &Terminal) -> Result<(Table, Format)> {
        let text = text(file)?;
        let is_for_csv = self.frame.outcome.is_some()
            || self.frame.conditions.is_some()
            || self.cases.is_some()
            || self.frame.drop_missing;
        match (pla::is_pla(&text), is_for_csv) {
            (true, true) => Err(Error::InvalidOption(
                "this is a PLA file; --outcome, --conditions, --cases and --drop-missing are for CSV files".into(),
            )),
            (false, false) if !text.contains([',', ';', '\t']) => {
                Err(Error::Data("this is neither a PLA file, which has .i and .o lines, nor a CSV file".into()))
            }
            (true, false) => Ok((pla::parse(&text, self.frame.conflict)?, Format::Pla)),
            (false, _) => {
                let (table, dropped) = Table::from_frame(&frame(&text, self.cases.as_deref(), terminal)?, &self.frame)?;
                if !dropped.is_empty() {
                    terminal.say(&format!("left out for missing values: {}", dropped.join(", ")));
                }
                Ok((table, Format::Csv))
            }
        }
    }
}

//! Results as tables and lines of text, which can be written as plain text, Markdown, LaTeX or HTML.

mod cases;
mod solutions;
mod style;
mod sweep;

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use super::{
    ConfigurationChart, Conservative, Count, FormulaFit, Intermediate, Kind, Necessity, Parsimonious, PrimeChart,
    Solution, Sweep, TruthTable,
};
use crate::solution::plural;

/// The most models, rows of a list or sweep results that a printed report shows unless told otherwise.
pub const SHOWN: usize = 20;

/// A cell of a [`Sheet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    /// No value.
    Empty,
    /// A whole number.
    Whole(u64),
    /// A figure, printed with three decimals.
    Figure(f64),
    /// Text, or the digits of a number that a double cannot hold.
    Text(String),
}

/// A table, ready to be printed or to become a data frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// The names of the columns, all different.
    pub columns: Vec<String>,
    /// One cell for each column in each row.
    pub rows: Vec<Vec<Cell>>,
}

/// A part of a [`Report`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// A title.
    Heading(String),
    /// Lines that belong together, such as models or notes.
    Lines(Vec<String>),
    /// A table.
    Sheet(Sheet),
}

/// A result as it is printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The parts, from the top.
    pub blocks: Vec<Block>,
}

/// How a report is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Aligned columns
    #[default]
    Text,
    /// Markdown with pipe tables
    Markdown,
    /// LaTeX that needs no package
    Latex,
    /// An HTML fragment
    Html,
}

impl Sheet {
    /// A sheet whose columns are `before`, the user's `names` and `after`. The user's names are kept; one of ours that
    /// clashes with them gets an underscore.
    pub(super) fn around(
        before: &[&str],
        names: &[&str],
        after: &[&str],
        rows: impl Iterator<Item = Vec<Cell>>,
    ) -> Self {
        let ours = |name: &&str| {
            let mut name = name.to_string();
            while names.contains(&name.as_str()) {
                name.push('_');
            }
            name
        };
        let theirs = names.iter().map(|name| name.to_string());
        let columns = before.iter().map(ours).chain(theirs).chain(after.iter().map(ours)).collect();
        Self { columns, rows: rows.collect() }
    }

    pub(super) fn new(columns: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> Self {
        Self::around(columns, &[], &[], rows)
    }
}

impl Report {
    fn titled(title: String) -> Self {
        Self { blocks: vec![Block::Heading(title)] }
    }

    fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        let lines: Vec<_> = lines.into_iter().collect();
        self.blocks.extend((!lines.is_empty()).then_some(Block::Lines(lines)));
        self
    }

    fn sheet(mut self, sheet: Sheet) -> Self {
        self.blocks.extend((!sheet.rows.is_empty()).then_some(Block::Sheet(sheet)));
        self
    }
}

impl From<Option<f64>> for Cell {
    fn from(figure: Option<f64>) -> Self {
        figure.map_or(Self::Empty, Self::Figure)
    }
}

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Whole(number as u64)
    }
}

impl From<&Count> for Cell {
    fn from(count: &Count) -> Self {
        count.small().map_or_else(|| Self::Text(count.to_string()), Self::Whole)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// The most cases that one printed cell names.
const NAMED: usize = 12;

/// The first `most` items, and how many follow.
fn abridged(items: impl ExactSizeIterator<Item = String>, most: usize, separator: &str) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(separator);
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

fn dropped_note(dropped: &[String]) -> Option<String> {
    (!dropped.is_empty()).then(|| format!("Left out for missing values: {}.", dropped.join(", ")))
}

impl Kind {
    fn title(self) -> &'static str {
        ["Conservative", "Parsimonious", "Intermediate"][self as usize]
    }
}

macro_rules! display {
    ($($result:ty: $($shown:ident)?;)*) => {$(
        impl Display for $result {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.report($($shown)?).fmt(f)
            }
        }
    )*};
}

display! {
    TruthTable: ;
    Solution: SHOWN;
    Conservative: SHOWN;
    Parsimonious: SHOWN;
    Intermediate: SHOWN;
    ConfigurationChart: ;
    PrimeChart: ;
    FormulaFit: ;
    Necessity: SHOWN;
    Sweep: SHOWN;
}

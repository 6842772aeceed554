//! One column of cases: numbers or labels, with missing values.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Variable;

/// The code of a missing label.
pub const MISSING: u32 = u32::MAX;

/// Integer codes that span no more than this get a level for every value between their least and their greatest.
const MAX_SPAN: f64 = 64.0;

/// From here on, two whole numbers could become one.
const EXACT: f64 = (1_u64 << 53) as f64;

/// The cells of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Numbers, NaN where missing. Booleans are 0 and 1.
    Numbers(Vec<f64>),
    /// Text, factors and categoricals.
    Labels {
        /// The labels, in the order of their levels.
        levels: Vec<String>,
        /// For each case an index into `levels`, or [`MISSING`].
        codes: Vec<u32>,
    },
}

/// A named column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The name, as the user gave it.
    pub name: String,
    /// The cells.
    pub values: Values,
}

/// Whether a cell of text stands for a missing value.
pub(crate) fn is_missing(cell: &str) -> bool {
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    matches!(cell, "" | "NA" | "." | "NaN" | "nan" | "n/a" | "N/A" | "#N/A" | "null" | "NULL") || is_spreadsheet_error
}

/// The number that a cell of text spells, with a decimal point or comma, or as `true` or `false`.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let boolean = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(cell));
    let value = cell.parse().ok().or_else(|| cell.replacen(',', ".", 1).parse().ok());
    value
        .filter(|value: &f64| value.is_finite() && (value.abs() < EXACT || cell.contains(['.', ',', 'e', 'E'])))
        .or(boolean.map(|value| value as f64))
}

/// Collects cells of text, storing each distinct one once.
#[derive(Default)]
pub(crate) struct Cells {
    index: FxHashMap<Box<str>, u32>,
    codes: Vec<u32>,
}

impl Cells {
    pub(crate) fn push(&mut self, cell: &str) {
        let code = self.index.get(cell).copied().unwrap_or_else(|| {
            self.index.insert(cell.into(), self.index.len() as u32);
            self.index.len() as u32 - 1
        });
        self.codes.push(code);
    }

    /// The cells as they were written.
    pub(crate) fn texts(&self) -> Vec<String> {
        let mut texts = vec![""; self.index.len()];
        self.index.iter().for_each(|(text, &code)| texts[code as usize] = text);
        self.codes.iter().map(|&code| texts[code as usize].to_owned()).collect()
    }

    /// Numbers if every cell that is present spells one, else labels in sorted order. Unless commas are known to be decimal,
    /// `1,000` spells none.
    pub(crate) fn values(&self, decimal_commas: bool) -> Values {
        let may_be_thousands = |text: &str| {
            text.split_once(',')
                .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.trim_start_matches('-').starts_with('0'))
        };
        let number = |text: &str| number(text).filter(|_| decimal_commas || !may_be_thousands(text));
        let mut present: Vec<_> = self.index.iter().filter(|(text, _)| !is_missing(text)).collect();
        let mut numbers = vec![f64::NAN; self.index.len()];
        if present.iter().all(|&(text, &code)| number(text).map(|value| numbers[code as usize] = value).is_some()) {
            return Values::Numbers(self.codes.iter().map(|&code| numbers[code as usize]).collect());
        }
        present.sort_unstable();
        let mut levels = vec![MISSING; self.index.len()];
        present.iter().enumerate().for_each(|(level, &(_, &code))| levels[code as usize] = level as u32);
        Values::Labels {
            levels: present.iter().map(|(text, _)| text.to_string()).collect(),
            codes: self.codes.iter().map(|&code| levels[code as usize]).collect(),
        }
    }
}

impl Column {
    /// A column of numbers.
    pub fn numbers(name: impl Into<String>, values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self { name: name.into(), values: Values::Numbers(values.into_iter().map(Into::into).collect()) }
    }

    /// A column read from text as a CSV file's would be.
    pub fn text(name: impl Into<String>, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut collected = Cells::default();
        cells.into_iter().for_each(|cell| collected.push(cell.as_ref().trim()));
        Self { name: name.into(), values: collected.values(false) }
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        match &self.values {
            Values::Numbers(values) => values.len(),
            Values::Labels { codes, .. } => codes.len(),
        }
    }

    /// Whether a case has no value.
    pub fn is_missing(&self, case: usize) -> bool {
        match &self.values {
            Values::Numbers(values) => values[case].is_nan(),
            Values::Labels { codes, .. } => codes[case] == MISSING,
        }
    }

    pub(crate) fn has_missing(&self) -> bool {
        match &self.values {
            Values::Numbers(values) => values.iter().any(|value| value.is_nan()),
            Values::Labels { codes, .. } => codes.contains(&MISSING),
        }
    }

    /// The first case whose value is a number but not a whole one, and that value.
    pub fn first_fraction(&self) -> Option<(usize, f64)> {
        let Values::Numbers(values) = &self.values else { return None };
        values.iter().copied().enumerate().find(|&(_, value)| !value.is_nan() && value != value as i64 as f64)
    }

    /// The column as a variable, and each case's level or [`MISSING`]. Small integer codes span their least to their
    /// greatest value, and a column within 0 and 1 has both; other numbers have the levels that occur.
    pub fn levels(&self) -> (Variable, Vec<u32>) {
        let values = match &self.values {
            Values::Labels { levels, codes } => return (Variable::new(&self.name, levels), codes.clone()),
            Values::Numbers(values) => values,
        };
        let (least, greatest) = values.iter().fold((f64::MAX, f64::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        let (least, greatest) = if least >= 0.0 && greatest <= 1.0 { (0.0, 1.0) } else { (least, greatest) };
        let codes =
            |level: &dyn Fn(f64) -> u32| values.iter().map(|&v| if v.is_nan() { MISSING } else { level(v) }).collect();
        if greatest - least < MAX_SPAN && self.first_fraction().is_none() {
            return (Variable::new(&self.name, least as i64..=greatest as i64), codes(&|value| (value - least) as u32));
        }
        let mut seen: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        seen.sort_unstable_by(f64::total_cmp);
        seen.dedup();
        (Variable::new(&self.name, &seen), codes(&|value| seen.partition_point(|&other| other < value) as u32))
    }

    /// Whether no two cases share a value, as in a column of case names.
    pub(crate) fn is_distinct(&self) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        match &self.values {
            Values::Numbers(values) => values.iter().all(|value| seen.insert(value.to_bits())),
            Values::Labels { codes, .. } => codes.iter().all(|&code| seen.insert(code.into())),
        }
    }

    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        let values = match &self.values {
            Values::Numbers(values) => Values::Numbers(cases.iter().map(|&case| values[case]).collect()),
            Values::Labels { levels, codes } => {
                Values::Labels { levels: levels.clone(), codes: cases.iter().map(|&case| codes[case]).collect() }
            }
        };
        Self { name: self.name.clone(), values }
    }
}

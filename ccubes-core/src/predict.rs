//! Evaluates terms on new cases.
//!
//! Columns are matched to inputs by name and values to levels by label, so the cases may come in any order of columns,
//! with other columns beside them. Only the inputs that the terms name are read. A missing value matters only where the
//! other values leave the answer open (Kleene's logic). All cases are evaluated at once, as bit sets.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::frame::{self, Column, Frame, Values};
use crate::{Error, Result, Solution, Space, Term, Variable, bits};

impl Solution {
    /// For each output, its value in each case: `None` where that depends on a missing value.
    ///
    /// ```
    /// use ccubes_core::{Column, Frame, Options, Run, Table, minimize};
    ///
    /// let table = Table::from_strings(&["10"], None, &[])?;
    /// let solution = minimize(&table, &Options::default(), &Run::default())?;
    /// let cases = Frame::new(vec![Column::numbers("B", [0.0, 1.0, 0.0]), Column::numbers("A", [1.0, f64::NAN, f64::NAN])])?;
    /// assert_eq!(solution.predict(&cases)?, [[Some(true), Some(false), None]]);
    /// # Ok::<(), ccubes_core::Error>(())
    /// ```
    pub fn predict(&self, frame: &Frame) -> Result<Vec<Vec<Option<bool>>>> {
        predict(&self.space, &self.terms, frame)
    }
}

/// For each output, its value in each case under the cover `terms`: `None` where that depends on a missing value.
///
/// A level that the table never had satisfies no literal, but a 0/1 input with any other value is an error.
pub fn predict(space: &Space, terms: &[Term], frame: &Frame) -> Result<Vec<Vec<Option<bool>>>> {
    let (cases, mut read) = (frame.cases(), FxHashMap::default());
    let none = bits::from_members(cases, []);
    let mut outputs = vec![(none.clone(), none.clone()); space.outputs().len()];
    for term in terms {
        let (mut surely, mut possibly) = (bits::full(cases), bits::full(cases));
        for literal in &term.literals {
            let by_level = match read.entry(literal.input) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let input = &space.inputs()[literal.input];
                    entry.insert(cases_by_level(input, frame.column(&input.name)?, frame)?)
                }
            };
            let mut holds = none.clone();
            literal.levels.iter().for_each(|&level| bits::or(&mut holds, &by_level[level]));
            bits::and(&mut surely, &holds);
            bits::or(&mut holds, &by_level[by_level.len() - 1]);
            bits::and(&mut possibly, &holds);
        }
        for &output in &term.outputs {
            bits::or(&mut outputs[output].0, &surely);
            bits::or(&mut outputs[output].1, &possibly);
        }
    }
    let values = |((surely, possibly), &complement): (&(Vec<u64>, Vec<u64>), &bool)| {
        let is_sure = |case| bits::get(surely, case) == bits::get(possibly, case);
        (0..cases).map(|case| is_sure(case).then(|| bits::get(surely, case) != complement)).collect()
    };
    Ok(outputs.iter().zip(space.complement()).map(values).collect())
}

/// The cases at each level of an input, then those with no value.
pub(crate) fn cases_by_level(input: &Variable, column: &Column, frame: &Frame) -> Result<Vec<Vec<u64>>> {
    let (seen, codes) = column.levels();
    let is_numeric = matches!(column.values, Values::Numbers(_));
    // `1`, `1.0` and `true` are one level where either side holds numbers.
    let level_of = |label: &String| {
        let number = frame::number(label).filter(|_| is_numeric || input.is_binary());
        let by_number = || input.levels.iter().position(|known| number.is_some() && frame::number(known) == number);
        input.levels.iter().position(|known| known == label).or_else(by_number)
    };
    let levels: Vec<_> = seen.levels.iter().map(level_of).collect();
    let mut sets = vec![bits::from_members(codes.len(), []); input.levels.len() + 1];
    for (case, &code) in codes.iter().enumerate() {
        match levels.get(code as usize) {
            None => bits::set(&mut sets[input.levels.len()], case),
            Some(&Some(level)) => bits::set(&mut sets[level], case),
            Some(None) if input.is_binary() => {
                let (place, name, value) = (frame.place(case), &input.name, &seen.levels[code as usize]);
                return Err(Error::Data(format!("{place} has {value:?} in column {name:?}, which must be 0 or 1")));
            }
            Some(None) => {}
        }
    }
    Ok(sets)
}

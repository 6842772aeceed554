//! Cases, rows and terms in the numeric matrices of R's QCA package, whose levels are given and not inferred.

use std::sync::Arc;

use ccubes_core::qca::{Cases, Condition, Out, Row, TableOptions, TruthTable};
use ccubes_core::{Error, Result, Term, Variable};
use extendr_api::prelude::*;

use crate::arguments::Arguments;
use crate::convert::Matrix;

/// How QCA writes a dash among levels counted from 0.
const DASH: f64 = -1.0;

fn level(value: f64, condition: &Condition) -> Result<usize> {
    let Variable { name, levels } = &condition.variable;
    match value {
        DASH => Ok(levels.len()),
        _ if value.fract() == 0.0 && (0.0..levels.len() as f64).contains(&value) => Ok(value as usize),
        _ => Err(Error::Data(format!("{value} is none of the {} levels of {name:?}, counted from 0", levels.len()))),
    }
}

fn condition(name: String, levels: usize, fuzzy: bool, values: &[f64]) -> Result<Condition> {
    if fuzzy && values.iter().any(|&value| value != DASH && !(0.0..=1.0).contains(&value)) {
        return Err(Error::Data(format!("the fuzzy condition {name:?} must lie from 0 to 1")));
    }
    let scores = fuzzy.then(|| values.iter().map(|value| value.max(0.0)).collect());
    let (variable, dash) = (Variable::new(name, 0..levels), values.contains(&DASH));
    let blank = Condition { variable, dash, codes: Vec::new(), scores };
    let code = |&value: &f64| match fuzzy {
        true if value == 0.5 => Ok(None),
        _ => level(if fuzzy { value.round() } else { value }, &blank).map(Some),
    };
    Ok(Condition { codes: values.iter().map(code).collect::<Result<_>>()?, ..blank })
}

/// Reads what `coded_cases()` makes.
pub fn cases(arguments: &mut Arguments) -> Result<Cases> {
    let data = Matrix::new(&arguments.object(".data"))?;
    let (names, levels): (Vec<String>, Vec<usize>) = (arguments.value(".conditions")?, arguments.value(".levels")?);
    let fuzzy: Vec<bool> = arguments.value(".fuzzy")?;
    if [names.len(), levels.len(), fuzzy.len()].iter().any(|&count| count + 1 != data.width) {
        return Err(Error::Data("the data, the levels and the rows do not have the same conditions".into()));
    }
    let scores = data.column(names.len()).to_vec();
    if !scores.iter().all(|score| (0.0..=1.0).contains(score)) {
        return Err(Error::Data("the outcome must lie from 0 to 1".into()));
    }
    let read = |(at, name)| condition(name, levels[at], fuzzy[at], data.column(at));
    let outcome: String = arguments.value(".outcome")?;
    Ok(Cases {
        names: arguments.value(".cases")?,
        conditions: names.into_iter().enumerate().map(read).collect::<Result<_>>()?,
        brackets: outcome.ends_with(']') || levels.iter().any(|&count| count > 2),
        outcome,
        scores,
        dropped: Vec::new(),
    })
}

/// The levels of each of `.rows`, with its output from `.out`.
pub fn rows(arguments: &mut Arguments, cases: &Cases) -> Result<Vec<(Vec<usize>, Out)>> {
    let (rows, outputs) = (Matrix::new(&arguments.object(".rows"))?, arguments.value::<Vec<Out>>(".out")?);
    if (rows.height, rows.width) != (outputs.len(), cases.conditions.len()) {
        return Err(Error::Data("the rows do not match the conditions".into()));
    }
    let levels = |row| -> Result<Vec<_>> {
        rows.row(row).zip(&cases.conditions).map(|(value, condition)| level(value, condition)).collect()
    };
    outputs.into_iter().enumerate().map(|(row, out)| Ok((levels(row)?, out))).collect()
}

/// The truth table that has just the given rows, in their order. They carry no fit.
pub fn table(arguments: &mut Arguments) -> Result<TruthTable> {
    let mut cases = cases(arguments)?;
    let rows = rows(arguments, &cases)?;
    for (at, condition) in cases.conditions.iter_mut().enumerate() {
        condition.dash |= rows.iter().any(|(levels, _)| levels[at] == condition.variable.levels.len());
    }
    let row = |(levels, out): (Vec<usize>, Out)| {
        let is_inside = |&case: &usize| cases.conditions.iter().zip(&levels).all(|(c, &l)| c.codes[case] == Some(l));
        let (number, inside) = (cases.row_number(&levels), (0..cases.names.len()).filter(is_inside).collect());
        Row { number, levels, out, excluded: false, incl: None, pri: None, cases: inside }
    };
    let (rows, options) = (rows.into_iter().map(row).collect(), TableOptions::default());
    Ok(TruthTable { cases: Arc::new(cases), options, rows, excluded: Vec::new(), unplaced: Vec::new() })
}

/// Reads an implicant matrix: a row for each term, with 0 for an absent condition and else one more than its level.
pub fn terms(matrix: &Robj) -> Result<Vec<Term>> {
    let matrix = Matrix::new(matrix)?;
    let literals = |row| matrix.row(row).enumerate().filter(|&(_, code)| code > 0.0);
    Ok((0..matrix.height)
        .map(|row| Term::from_levels(literals(row).map(|(at, code)| (at, code as usize - 1))))
        .collect())
}

pub fn implicant_matrix(terms: &[Term], conditions: usize) -> Robj {
    let mut matrix = RMatrix::new_matrix(terms.len(), conditions, |_, _| 0_i32);
    let cells = matrix.data_mut();
    for (row, term) in terms.iter().enumerate() {
        term.literals
            .iter()
            .for_each(|literal| cells[literal.input * terms.len() + row] = literal.levels[0] as i32 + 1);
    }
    matrix.into()
}

//! The QCA workflow. Sheets, reports and the data of pictures cross as plain data.

pub mod cases;
pub mod charts;
pub mod solution;
pub mod sweep;

use ccubes_core::Space;
use ccubes_core::qca::{self, Calibration, Cases};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::detached;
use crate::keywords;
use crate::term::Term;

/// A calibration written as text, as a dict.
#[pyfunction]
pub fn parse_calibration<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    crate::stored::plain(py, &detached(py, || text.parse::<Calibration>())?)
}

#[pyfunction]
pub fn calibrate<'py>(
    values: PyReadonlyArray1<'py, f64>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, values, calibration) = (options.py(), values.as_slice()?, keywords::take(options)?);
    keywords::finish(options)?;
    Ok(PyArray1::from_vec(py, detached(py, || qca::calibrate(values, &calibration))?))
}

/// Gives terms over these cases their names and QCA's notation.
fn term_maker(cases: &Cases) -> ccubes_core::Result<impl Fn(&ccubes_core::Term) -> Term> {
    let inputs = cases.conditions.iter().map(|condition| condition.variable.clone()).collect();
    let space = Space::new(inputs, vec![cases.outcome.clone()])?;
    Ok(move |term: &ccubes_core::Term| Term {
        term: term.clone(),
        space: space.clone(),
        text: Some(cases.term_text(term)),
    })
}

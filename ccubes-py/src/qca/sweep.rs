//! Robustness sweeps.

use ccubes_core::qca::{self, Axis, Survival, SweepOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Frame;
use crate::call::{detached, run};
use crate::keywords::{read, take};
use crate::stored::{plain, stored};

stored! {
    /// The results of a sweep.
    Sweep(qca::Sweep)
}

#[pymethods]
impl Sweep {
    /// The values of an axis that is written as text.
    #[staticmethod]
    fn parse_axis(py: Python<'_>, text: &str) -> PyResult<Vec<f64>> {
        detached(py, || text.parse().map(|axis: Axis| axis.values))
    }

    #[staticmethod]
    fn find(frame: &Frame, grid: &Bound<'_, PyDict>, options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let grid: SweepOptions = take(grid)?;
        let (data, cuts, chosen) = (take(options)?, take(options)?, take(options)?);
        run(options, |run| qca::sweep(&frame.0, &data, &cuts, &chosen, &grid, run).map(Self))
    }

    fn report<'py>(&self, py: Python<'py>, shown: usize) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &detached(py, || Ok(self.0.report(shown)))?)
    }

    /// The sheets of the settings, of the terms and of the models.
    fn sheets<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let qca::Sweep { terms, models, .. } = &self.0;
        plain(
            py,
            &detached(py, || Ok([self.0.sheet(), Survival::sheet(terms, "term"), Survival::sheet(models, "model")]))?,
        )
    }

    fn heat_map<'py>(&self, x: usize, y: Option<usize>, measure: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, measure) = (measure.py(), read("measure", measure)?);
        plain(py, &detached(py, || self.0.heat_map(x, y, measure))?)
    }
}

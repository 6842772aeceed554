//! The configuration chart and the prime implicant chart.

use ccubes_core::qca;
use pyo3::prelude::*;

use crate::call::detached;
use crate::stored::{plain, stored};

macro_rules! chart {
    ($(#[$meta:meta])* $name:ident) => {
        stored! { $(#[$meta])* $name(qca::$name) }

        #[pymethods]
        impl $name {
            fn report<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                plain(py, &detached(py, || Ok(self.0.report()))?)
            }

            fn sheet<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                plain(py, &detached(py, || Ok(self.0.sheet()))?)
            }
        }
    };
}

chart! {
    /// A model as a grid of conditions and terms.
    ConfigurationChart
}

chart! {
    /// Which prime implicant covers which positive row.
    PrimeChart
}

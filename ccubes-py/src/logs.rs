//! Sends the core's log records to the Python logger `ccubes`.
//!
//! The core logs only while the GIL is released, so any of its threads may take the GIL for a record. There is no queue,
//! and thus no lock that a fork could leave held.

use log::{Level, LevelFilter, Log, Metadata, Record};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// Python's number for each level. It has no name for the last.
const LEVELS: [(Level, i64); 5] =
    [(Level::Error, 40), (Level::Warn, 30), (Level::Info, 20), (Level::Debug, 10), (Level::Trace, 5)];

static LOGGER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

struct Bridge;

impl Log for Bridge {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let (level, message) = (LEVELS[record.level() as usize - 1].1, record.args().to_string());
        Python::try_attach(|py| {
            // Ctrl-C may arrive inside a handler.
            if let Some(Err(error)) = LOGGER.get(py).map(|logger| logger.call_method1(py, "log", (level, message))) {
                crate::call::defer(error);
            }
        });
    }

    fn flush(&self) {}
}

/// Lets the core make just the records that Python wants now. The bridge is installed here and not on import, so that
/// the command can install its own logger.
pub fn follow_level(py: Python<'_>) -> PyResult<()> {
    let logger = LOGGER.get_or_try_init(py, || {
        let _ = log::set_logger(&Bridge);
        py.import("logging")?.call_method1("getLogger", ("ccubes",)).map(Bound::unbind)
    })?;
    let least: i64 = logger.bind(py).call_method0(intern!(py, "getEffectiveLevel"))?.extract()?;
    let finest = LEVELS.iter().rfind(|(_, number)| *number >= least);
    log::set_max_level(finest.map_or(LevelFilter::Off, |(level, _)| level.to_level_filter()));
    Ok(())
}

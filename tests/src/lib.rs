//! What the test suites share.

pub mod brute;

use std::path::PathBuf;

use ccubes_core::{Backend, Resources, Run};

/// Reports a suite that cannot run here. Under `CI=true` that is a failure.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "a suite was skipped in CI: {reason}");
    eprintln!("skipped: {reason}");
}

/// A file of the reference data, which lies in `shared` beside the checkout or where `CCUBES_SHARED` says.
pub fn shared(path: &str) -> Option<PathBuf> {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let path = std::env::var_os("CCUBES_SHARED").map_or_else(beside, PathBuf::from).join(path);
    if !path.exists() {
        skip(&format!("{} is missing", path.display()));
    }
    path.exists().then_some(path)
}

/// A run on that many CPU threads.
pub fn cpu(threads: usize) -> Run {
    Run::new(&Resources { threads: Some(threads), backend: Backend::Cpu, ..Resources::default() }).unwrap()
}

/// A run on the first OpenCL device, with at most `buffer` entries in each of its buffers.
pub fn opencl(buffer: Option<usize>) -> Option<Run> {
    let devices = ccubes_core::devices().map_err(|error| skip(&error.to_string()));
    let resources = Resources { backend: Backend::Opencl, device_buffer: buffer, ..Resources::default() };
    devices.ok().map(|_| Run::new(&resources).unwrap())
}

/// One thread, several threads, a device, and a device whose buffers overflow.
pub fn every_run() -> Vec<Run> {
    [cpu(1), cpu(3)].into_iter().chain(opencl(None)).chain(opencl(Some(1))).collect()
}

/// Runs the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;

//! What the test suites share.

use std::path::PathBuf;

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

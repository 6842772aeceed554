//! The OpenCL sources, embedded at build time. The path is relative to this file, which must stay directly in `src`.

pub(crate) const TASK: &str = include_str!(concat!(env!("CCUBES_KERNELS"), "/ccubes_task.cl"));

//! Logic minimization with proofs.

pub mod bits;
mod budget;
mod chart;
#[cfg(feature = "cli")]
pub mod cli;
pub mod cover;
mod error;
pub mod format;
pub mod frame;
mod kernels;
mod minimize;
mod opencl;
mod options;
mod predict;
mod primes;
pub mod qca;
mod run;
mod search;
mod simd;
mod solution;
pub mod table;
mod term;

pub use chart::Chart;
pub use error::{Error, Result};
pub use frame::{Column, Frame};
pub use minimize::{Models, minimize, models};
pub use num_bigint::BigUint;
pub use opencl::{DeviceInfo, DeviceKind, devices};
pub use options::{Backend, Conflict, CoverKind, Effort, Objective, Options, Resources, Strategy};
pub use predict::predict;
pub use primes::{PrimeCount, PrimeOptions, PrimePages, Primes, count_primes, heaviest_primes, primes};
pub use run::{Progress, Run, Stop};
pub use simd::simd_name;
pub use solution::{Solution, Status};
pub use table::{FrameOptions, Mismatch, RowOptions, Rows, Space, Table, TableBuilder, Value, Variable};
pub use term::{Literal, Term, quote_level, quote_name};

//! Logic minimization with proofs.

pub mod bits;
mod error;
pub mod format;
pub mod frame;
mod kernels;
mod opencl;
mod options;
mod primes;
mod run;
mod search;
mod simd;
pub mod table;
mod term;

pub use error::{Error, Result};
pub use frame::{Column, Frame};
pub use opencl::{DeviceInfo, DeviceKind, devices};
pub use options::{Backend, Conflict, Effort, Objective, Options, Resources, Strategy};
pub use primes::{PrimeCount, PrimeOptions, PrimePages, Primes, count_primes, heaviest_primes, primes};
pub use run::{Progress, Run, Stop};
pub use simd::simd_name;
pub use table::{FrameOptions, Mismatch, Space, Table, TableBuilder, Value, Variable};
pub use term::{Literal, Term, quote_level, quote_name};

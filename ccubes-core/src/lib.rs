//! Logic minimization with proofs.

pub mod bits;
mod error;
pub mod format;
pub mod frame;
mod options;
mod run;
pub mod table;
mod term;

pub use error::{Error, Result};
pub use frame::{Column, Frame};
pub use options::{Backend, Conflict, Effort, Objective, Options, Resources, Strategy};
pub use run::{Progress, Run, Stop};
pub use table::{Space, Variable};
pub use term::{Literal, Term, quote_level, quote_name};

//! The Berkeley PLA format.

mod read;
mod write;

pub use read::{parse, parse_cover};
pub use write::{header, push_row, write};

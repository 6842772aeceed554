//! Functions as ON and OFF sets.

mod space;

pub use space::{MAX_INPUTS, MAX_LEVELS, MAX_OUTPUTS, Space, Variable};

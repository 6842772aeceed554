//! The variables of a table, and where each of their levels lies in a cube.
//!
//! A cube has one bit for each level of each input, set where the cube allows that level. With several outputs, one more
//! field has a bit for each output, so that an output is just another variable.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Error, Result, bits};

/// The most inputs in a table.
pub const MAX_INPUTS: usize = 16_384;
/// The most outputs in a table.
pub const MAX_OUTPUTS: usize = 16_384;
/// The most levels of all inputs together. With the outputs, a cube's bits are then numbered in 16 bits.
pub const MAX_LEVELS: usize = 49_152;

/// An input: its name and the labels of its levels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// The name, as the user gave it.
    pub name: String,
    /// The labels. A level is an index into these.
    pub levels: Vec<String>,
}

impl Variable {
    /// A variable with the levels `0` and `1`.
    pub fn binary(name: impl Into<String>) -> Self {
        Self::new(name, ["0", "1"])
    }

    /// A variable with the given levels.
    pub fn new(name: impl Into<String>, levels: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { name: name.into(), levels: levels.into_iter().map(|level| level.to_string()).collect() }
    }

    /// Whether the levels are `0` and `1`, so that the literals are written `~A` and `A`.
    pub fn is_binary(&self) -> bool {
        self.levels == ["0", "1"]
    }
}

/// The inputs and outputs of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Space {
    inputs: Vec<Variable>,
    outputs: Vec<String>,
    /// The first bit of each field, then the width of a cube.
    starts: Vec<usize>,
    /// The field of each bit.
    fields: Vec<u32>,
    /// The last bit of each field.
    tops: Vec<u64>,
}

impl Space {
    /// Checks the names and the sizes.
    pub fn new(inputs: Vec<Variable>, outputs: Vec<String>) -> Result<Self> {
        Self::check_size(inputs.len(), outputs.len())?;
        let mut names = rustc_hash::FxHashSet::default();
        for input in &inputs {
            if !names.insert(&input.name) {
                return Err(Error::Data(format!("two inputs are named {:?}; rename one", input.name)));
            }
            if input.levels.is_empty() {
                return Err(Error::Data(format!("input {:?} has no level", input.name)));
            }
        }
        let mut sizes: Vec<_> = inputs.iter().map(|input| input.levels.len()).collect();
        let levels: usize = sizes.iter().sum();
        if levels > MAX_LEVELS {
            return Err(Error::Limit(format!("the inputs have {levels} levels in all; the limit is {MAX_LEVELS}")));
        }
        sizes.extend(Some(outputs.len()).filter(|&count| count > 1));
        let (mut starts, mut fields) = (vec![0], Vec::new());
        for (field, size) in sizes.into_iter().enumerate() {
            fields.resize(fields.len() + size, field as u32);
            starts.push(fields.len());
        }
        let tops = bits::from_members(fields.len(), starts[1..].iter().map(|end| end - 1));
        Ok(Self { inputs, outputs, starts, fields, tops })
    }

    /// Binary inputs named `A` to `Z`, or `x0`, `x1` and so on if there are more, and outputs named `Y`, or `y0`, `y1`...
    pub fn binary(inputs: usize, outputs: usize) -> Result<Self> {
        Self::check_size(inputs, outputs)?;
        let input = |i: usize| if inputs <= 26 { char::from(b'A' + i as u8).to_string() } else { format!("x{i}") };
        let output = |j: usize| if outputs == 1 && !(25..=26).contains(&inputs) { "Y".into() } else { format!("y{j}") };
        Self::new((0..inputs).map(|i| Variable::binary(input(i))).collect(), (0..outputs).map(output).collect())
    }

    pub(crate) fn check_size(inputs: usize, outputs: usize) -> Result<()> {
        if inputs > MAX_INPUTS {
            return Err(Error::Limit(format!("{inputs} inputs are too many; the limit is {MAX_INPUTS}")));
        }
        if !(1..=MAX_OUTPUTS).contains(&outputs) {
            return Err(Error::Limit(format!("there are {outputs} outputs; there must be from 1 to {MAX_OUTPUTS}")));
        }
        Ok(())
    }

    /// The inputs, in the table's order.
    pub fn inputs(&self) -> &[Variable] {
        &self.inputs
    }

    /// The names of the outputs.
    pub fn outputs(&self) -> &[String] {
        &self.outputs
    }

    /// The bits in a cube.
    pub(crate) fn width(&self) -> usize {
        self.fields.len()
    }

    /// The inputs, and one more if there are several outputs.
    pub(crate) fn field_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The bits of an input, or of the outputs.
    #[inline]
    pub(crate) fn field(&self, field: usize) -> Range<usize> {
        self.starts[field]..self.starts[field + 1]
    }

    #[inline]
    pub(crate) fn field_of(&self, bit: usize) -> usize {
        self.fields[bit] as usize
    }

    /// The bits of the outputs: none if there is only one.
    pub(crate) fn output_bits(&self) -> Range<usize> {
        self.starts[self.inputs.len()]..self.width()
    }

    /// The cube that holds everything.
    pub(crate) fn universe(&self) -> Vec<u64> {
        bits::full(self.width())
    }

    /// The levels that `cube` allows in `field`.
    pub(crate) fn levels<'a>(&self, cube: &'a [u64], field: usize) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.field(field).enumerate().filter(|&(_, bit)| bits::get(cube, bit)).map(|(level, _)| level)
    }

    /// Narrows the field of `bit` to that one level.
    pub(crate) fn fix(&self, cube: &mut [u64], bit: usize) {
        bits::clear_range(cube, self.field(self.field_of(bit)));
        bits::set(cube, bit);
    }

    /// For each word, the last bits of the fields in which `word(i)` has a bit. Adding all ones below a field's last
    /// bit carries into it exactly when one of them was set, whatever the fields' sizes.
    #[inline(always)]
    pub(crate) fn occupied(&self, word: impl Fn(usize) -> u64) -> impl Iterator<Item = u64> {
        let mut carry = 0;
        self.tops.iter().enumerate().map(move |(i, &tops)| {
            let sum = u128::from(word(i) & !tops) + u128::from(!tops) + carry;
            carry = sum >> 64;
            (sum as u64 | word(i)) & tops
        })
    }

    /// Whether two cubes share a point.
    #[inline]
    pub(crate) fn meets(&self, a: &[u64], b: &[u64]) -> bool {
        self.occupied(|i| a[i] & b[i]).zip(&self.tops).all(|(occupied, &tops)| occupied == tops)
    }

    /// The cube of one point, given as a level for each input.
    pub(crate) fn point(&self, levels: impl IntoIterator<Item = usize>, output: usize) -> Vec<u64> {
        let inputs = levels.into_iter().zip(&self.starts).map(|(level, start)| start + level);
        bits::from_members(self.width(), inputs.chain(self.output_bits().nth(output)))
    }

    /// The parts of a cube, one for each of its outputs.
    pub(crate) fn by_output<'a>(&'a self, cube: &'a [u64]) -> impl Iterator<Item = Vec<u64>> {
        let several = self.output_bits().filter(|&bit| bits::get(cube, bit)).map(|bit| {
            let mut part = cube.to_vec();
            self.fix(&mut part, bit);
            part
        });
        several.chain(self.output_bits().is_empty().then(|| cube.to_vec()))
    }

    /// Whether a cube that is not empty is one point of one output.
    pub(crate) fn is_point(&self, cube: &[u64]) -> bool {
        bits::count(cube) == self.field_count()
    }
}

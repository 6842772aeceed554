//! The variables of a table, and where each of their levels lies in a cube.
//!
//! A cube has one bit for each level of each input, set where the cube allows that level. With several outputs, one more
//! field has a bit for each output, so that an output is just another variable.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bits::{self, BitMatrix};
use crate::{Error, Result};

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
    inputs: Arc<[Variable]>,
    outputs: Arc<[String]>,
    /// For each output, whether terms describe where it is 0.
    pub(crate) complement: Vec<bool>,
    /// Whether a literal may allow any set of an input's levels.
    pub(crate) level_sets: bool,
    /// The first bit of each field, then the width of a cube.
    starts: Arc<[usize]>,
    /// The field of each bit.
    fields: Arc<[u32]>,
    /// The inputs at the front that have two levels.
    pairs: usize,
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
        let complement = vec![false; outputs.len()];
        Ok(Self {
            pairs: inputs.iter().take_while(|input| input.levels.len() == 2).count(),
            inputs: inputs.into(),
            outputs: outputs.into(),
            complement,
            level_sets: false,
            starts: starts.into(),
            fields: fields.into(),
            tops,
        })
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

    /// For each output, whether terms describe its complement: they then cover the points where it is 0, and their
    /// negation is a product of sums.
    pub fn complement(&self) -> &[bool] {
        &self.complement
    }

    /// Lets a literal allow any set of an input's levels, as in `size[low,mid]`, instead of just one.
    pub fn with_level_sets(self) -> Self {
        Self { level_sets: true, ..self }
    }

    /// Whether a literal may allow any set of levels.
    pub fn has_level_sets(&self) -> bool {
        self.level_sets
    }

    /// The same inputs with one of the outputs.
    pub(crate) fn only_output(&self, output: usize) -> Result<Self> {
        let name =
            self.outputs.get(output).ok_or_else(|| Error::InvalidOption(format!("there is no output {output}")))?;
        let space = Self::new(self.inputs.to_vec(), vec![name.clone()])?;
        Ok(Self { complement: vec![self.complement[output]], level_sets: self.level_sets, ..space })
    }

    /// Whether the search's literals in a field say "not this level", as for outputs and sets of levels.
    #[inline]
    pub(crate) fn is_negated(&self, field: usize) -> bool {
        field == self.inputs.len() || self.level_sets && self.field(field).len() > 2
    }

    /// For each of these [parts](Self::push_parts), the literals that keep some of it.
    pub(crate) fn keeping(&self, parts: BitMatrix) -> BitMatrix {
        self.flipped(parts, &self.negated_bits())
    }

    /// For each of these parts, the literals that exclude all of it.
    pub(crate) fn excluding(&self, parts: BitMatrix) -> BitMatrix {
        let mut plain = self.universe();
        bits::and_not(&mut plain, &self.negated_bits());
        self.flipped(parts, &plain)
    }

    fn flipped(&self, mut parts: BitMatrix, flip: &[u64]) -> BitMatrix {
        let sets: Vec<_> =
            (0..self.inputs.len()).filter(|&input| self.is_negated(input)).map(|input| self.field(input)).collect();
        for row in 0..parts.len() {
            let part = parts.row_mut(row);
            // No "not this level" excludes a part that has all levels.
            for field in &sets {
                if field.clone().all(|bit| bits::get(part, bit)) {
                    bits::clear_range(part, field.clone());
                }
            }
            bits::xor(part, flip);
        }
        parts
    }

    /// The bits of the negated fields.
    pub(crate) fn negated_bits(&self) -> Vec<u64> {
        let fields = (self.pairs..self.field_count()).filter(|&field| self.is_negated(field));
        bits::from_members(self.width(), fields.flat_map(|field| self.field(field)))
    }

    /// The number of inputs that a set of the search's literals has literals on.
    pub(crate) fn length_of(&self, literals: &[u64]) -> usize {
        let outputs = self.output_bits();
        let feeds_fewer = !outputs.is_empty() && bits::ones(literals).any(|bit| bit >= outputs.start);
        self.occupied(|i| literals[i]).map(|tops| tops.count_ones() as usize).sum::<usize>() - usize::from(feeds_fewer)
    }

    /// The first output of a cube.
    #[inline]
    pub(crate) fn output_of(&self, cube: &[u64]) -> usize {
        let start = self.output_bits().start;
        let words = cube
            .iter()
            .enumerate()
            .skip(start / 64)
            .map(|(i, word)| (i, if i == start / 64 { word >> (start % 64) << (start % 64) } else { *word }));
        words
            .into_iter()
            .find(|&(_, word)| word != 0)
            .map_or(0, |(i, word)| i * 64 + word.trailing_zeros() as usize - start)
    }

    /// For each output, the cubes that have it.
    pub(crate) fn by_output<'a>(&self, cubes: impl Iterator<Item = &'a [u64]>) -> Vec<Vec<&'a [u64]>> {
        let mut lists = vec![Vec::new(); self.outputs.len()];
        let bits = self.output_bits();
        for cube in cubes {
            let first = self.output_of(cube);
            lists[first].push(cube);
            (first + 1..bits.len())
                .filter(|output| bits::get(cube, bits.start + output))
                .for_each(|output| lists[output].push(cube));
        }
        lists
    }

    /// A cube for each output of `cube`.
    pub(crate) fn split_outputs(&self, cube: &[u64]) -> BitMatrix {
        let mut parts = BitMatrix::from_rows(self.width(), self.output_bits().is_empty().then_some(cube));
        self.output_bits().filter(|&bit| bits::get(cube, bit)).for_each(|bit| self.fix(parts.push_mut(cube), bit));
        parts
    }

    /// For each word, the last bits of the fields in which two cubes share no level.
    #[inline(always)]
    pub(crate) fn conflicts(&self, a: &[u64], b: &[u64]) -> impl Iterator<Item = u64> {
        self.occupied(|i| a[i] & b[i]).zip(&self.tops).map(|(occupied, tops)| occupied ^ tops)
    }

    /// The search's literals that hold on all of a cube.
    pub(crate) fn literals_of(&self, cube: &[u64]) -> Vec<u64> {
        let mut literals = vec![0; cube.len()];
        for field in 0..self.field_count() {
            let (is_negated, is_fixed) = (self.is_negated(field), self.levels(cube, field).count() == 1);
            let holding = self
                .field(field)
                .filter(|&bit| if is_negated { !bits::get(cube, bit) } else { is_fixed && bits::get(cube, bit) });
            holding.for_each(|bit| bits::set(&mut literals, bit));
        }
        literals
    }

    /// The cube of a set of the search's literals.
    pub(crate) fn cube_of(&self, literals: &[u64]) -> Vec<u64> {
        let mut cube = self.universe();
        // Among the binary inputs at the front, a literal bars its neighbour.

        for (i, (word, literals)) in cube.iter_mut().zip(literals).enumerate().take(self.pairs.div_ceil(32)) {
            let even = 0x5555_5555_5555_5555 >> (64 - (2 * self.pairs - 64 * i).min(64));
            *word &= !((literals & even) << 1 | literals >> 1 & even);
        }
        if 2 * self.pairs < self.width() {
            for bit in bits::ones(literals).skip_while(|&bit| bit < 2 * self.pairs) {
                if self.is_negated(self.field_of(bit)) { bits::clear(&mut cube, bit) } else { self.fix(&mut cube, bit) }
            }
        }
        cube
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
        self.conflicts(a, b).all(|conflicts| conflicts == 0)
    }

    /// The cube of one point, given as a level for each input.
    pub(crate) fn point(&self, levels: impl IntoIterator<Item = usize>, output: usize) -> Vec<u64> {
        let inputs = levels.into_iter().zip(self.starts.iter()).map(|(level, start)| start + level);
        bits::from_members(self.width(), inputs.chain(self.output_bits().nth(output)))
    }

    /// Appends the parts of a cube: one for each of its outputs, and with sets of levels one for each level of an input
    /// that it restricts. No single literal of the search could exclude the cube otherwise.
    pub(crate) fn push_parts(&self, cube: &[u64], parts: &mut BitMatrix) {
        let first = parts.len();
        parts.push(cube);
        let fields = if self.level_sets { 0 } else { self.inputs.len() }..self.field_count();
        for field in fields.filter(|&field| self.is_negated(field)) {
            let (start, mut levels) = (self.field(field).start, self.levels(cube, field));
            if field < self.inputs.len() && levels.clone().count() == self.field(field).len() {
                continue;
            }
            let (own, end) = (levels.next().unwrap_or(0), parts.len());
            for (level, part) in levels.flat_map(|level| (first..end).map(move |part| (level, part))) {
                let part = parts.row(part).to_vec();
                self.fix(parts.push_mut(&part), start + level);
            }
            (first..end).for_each(|part| self.fix(parts.row_mut(part), start + own));
        }
    }

    /// The [parts](Self::push_parts) of all the cubes.
    pub(crate) fn parts<'a>(&self, cubes: impl IntoIterator<Item = &'a [u64]>) -> BitMatrix {
        let mut parts = BitMatrix::new(self.width());
        cubes.into_iter().for_each(|cube| self.push_parts(cube, &mut parts));
        parts
    }

    /// Whether a cube that is not empty is one point of one output.
    pub(crate) fn is_point(&self, cube: &[u64]) -> bool {
        bits::count(cube) == self.field_count()
    }
}

//! Collects rows, merges duplicates and settles overlaps.

use serde::{Deserialize, Serialize};

use super::cubes::{self, Index};
use crate::bits::{self, BitMatrix};
use crate::{Conflict, Error, Result, Run, Space, Table, Term};

/// What a row says about its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// A cover must hold them, unless a don't-care row has them too.
    On,
    /// A cover must not hold them.
    Off,
    /// A cover may hold them, unless an OFF row has them too.
    DontCare,
}

/// Builds a [`Table`] row by row.
///
/// ```
/// use ccubes_core::{Space, Table, Value, Variable};
///
/// let inputs = vec![Variable::new("size", ["low", "mid", "high"]), Variable::binary("urban")];
/// let mut builder = Table::builder(Space::new(inputs, vec!["stable".into()])?);
/// builder.add_point(&[2, 1], 0, Value::On)?;
/// builder.add_point(&[0, 1], 0, Value::Off)?;
/// assert_eq!(builder.build()?.on_rows().len(), 1);
/// # Ok::<(), ccubes_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TableBuilder {
    space: Space,
    /// For each [`Value`], its cubes of one output each, and the number of the row that each came from.
    sets: [(BitMatrix, Vec<usize>); 3],
    rows: usize,
    unlisted: Value,
    conflict: Conflict,
    unnamed: Vec<u64>,
}

impl TableBuilder {
    pub(super) fn new(space: Space) -> Self {
        let sets = std::array::from_fn(|_| (BitMatrix::new(space.width()), Vec::new()));
        let unnamed = bits::from_members(space.width(), []);
        Self { space, sets, rows: 0, unlisted: Value::DontCare, conflict: Conflict::Error, unnamed }
    }

    /// Says what the points in no row are. By default they are don't-cares.
    pub fn unlisted(self, unlisted: Value) -> Self {
        Self { unlisted, ..self }
    }

    /// Says what a point is when one row makes it ON and another OFF. By default that is an error.
    pub fn conflict(self, conflict: Conflict) -> Self {
        Self { conflict, ..self }
    }

    /// Forbids literals that name this level, so that only terms without the input hold a row that has it.
    pub fn forbid_level(&mut self, input: usize, level: usize) -> Result<()> {
        self.check_level(input, level)?;
        bits::set(&mut self.unnamed, self.space.field(input).start + level);
        Ok(())
    }

    /// Adds one point of one output, as a level for each input.
    pub fn add_point(&mut self, levels: &[usize], output: usize, value: Value) -> Result<()> {
        self.check_width(levels.len())?;
        levels.iter().enumerate().try_for_each(|(input, &level)| self.check_level(input, level))?;
        self.check_output(output)?;
        self.add_cube(&self.space.point(levels.iter().copied(), output), value);
        Ok(())
    }

    /// Adds all the points of a term.
    pub fn add_term(&mut self, term: &Term, value: Value) -> Result<()> {
        for literal in &term.literals {
            literal.levels.iter().try_for_each(|&level| self.check_level(literal.input, level))?;
        }
        term.outputs.iter().try_for_each(|&output| self.check_output(output))?;
        self.add_cube(&term.to_cube(&self.space), value);
        Ok(())
    }

    /// Adds a row of the first output, written with a digit or `-` for each input.
    pub fn add_string(&mut self, row: &str, value: Value) -> Result<()> {
        self.check_width(row.chars().count())?;
        let mut cube = self.space.universe();
        for (input, symbol) in row.chars().enumerate().filter(|&(_, symbol)| symbol != '-') {
            let unknown = || Error::Data(format!("row {row:?} has the symbol {symbol:?}; use digits and -"));
            let level = symbol.to_digit(10).ok_or_else(unknown)? as usize;
            self.check_level(input, level)?;
            self.space.fix(&mut cube, self.space.field(input).start + level);
        }
        if let Some(first) = self.space.output_bits().next() {
            self.space.fix(&mut cube, first);
        }
        self.add_cube(&cube, value);
        Ok(())
    }

    /// Adds a row as a cube, which may be empty or have several outputs.
    pub(crate) fn add_cube(&mut self, cube: &[u64], value: Value) {
        let (cubes, rows) = &mut self.sets[value as usize];
        if self.space.meets(cube, cube) {
            self.space.push_parts(cube, cubes);
            rows.resize(cubes.len(), self.rows);
        }
        self.rows += 1;
    }

    /// The table. A conflict names its rows by their order of arrival.
    pub fn build(self) -> Result<Table> {
        self.build_with(|row| format!("row {}", row + 1))
    }

    /// The table. A conflict names its rows by `place`, which gets their order of arrival, counted from 0.
    pub fn build_with(self, place: impl Fn(usize) -> String) -> Result<Table> {
        let Self { space, sets: [(mut on, on_rows), (mut off, off_rows), (mut dont_care, _)], .. } = self;
        let off_index = Index::new(&space, off.iter());
        if let Some(first) = on.iter().position(|cube| off_index.meets(cube)) {
            let (on_only, off_only) = (|| cubes::subtract(&space, &on, &off), || cubes::subtract(&space, &off, &on));
            (on, off) = match self.conflict {
                Conflict::On => (on.clone(), off_only()?),
                Conflict::Off => (on_only()?, off.clone()),
                Conflict::DontCare => {
                    dont_care.append(&cubes::subtract(&space, &on, &on_only()?)?);
                    (on_only()?, off_only()?)
                }
                Conflict::Error => {
                    let other =
                        off.iter().position(|cube| space.meets(cube, on.row(first))).expect("the index found it");
                    let mut shared = on.row(first).to_vec();
                    bits::and(&mut shared, off.row(other));
                    let point = Term::from_cube(&space, &shared).describe(&space);
                    return Err(Error::Conflict { on: place(on_rows[first]), off: place(off_rows[other]), point });
                }
            };
        }
        if self.unlisted == Value::On {
            on = cubes::complement(&space, off.iter().chain(dont_care.iter()), &Run::default())?;
        } else if !dont_care.is_empty() {
            on = cubes::subtract(&space, &on, &dont_care)?;
            dont_care = cubes::subtract(&space, &dont_care, &off)?;
        }
        // Subtracting may have left sets of levels.
        if space.level_sets {
            (on, off) = (space.parts(on.iter()), space.parts(off.iter()));
        }
        let off = (self.unlisted != Value::Off).then(|| off.distinct());
        Ok(Table { on: on.distinct(), dont_care, off, unnamed: self.unnamed, space })
    }

    fn check_width(&self, width: usize) -> Result<()> {
        let inputs = self.space.inputs().len();
        self.require(width == inputs, || format!("it has {width} values for {inputs} inputs"))
    }

    fn check_level(&self, input: usize, level: usize) -> Result<()> {
        let variable = self.space.inputs().get(input);
        self.require(variable.is_some_and(|variable| level < variable.levels.len()), || match variable {
            Some(variable) => format!("input {:?} has no level {level}", variable.name),
            None => format!("there is no input {input}"),
        })
    }

    fn check_output(&self, output: usize) -> Result<()> {
        self.require(output < self.space.outputs().len(), || format!("there is no output {output}"))
    }

    fn require(&self, holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::Data(format!("row {}: {}", self.rows + 1, fault()))) }
    }
}

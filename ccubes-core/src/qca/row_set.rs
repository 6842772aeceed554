//! Sets of truth-table rows held as cubes: counted exactly, and listed on demand from any position.
//!
//! Fix the conditions one by one. All that matters about the levels chosen so far is which cubes they still agree with, so
//! partial rows with the same live cubes are one state. Counting carries the number of partial rows in each state from
//! condition to condition. Listing walks down the conditions in order, and steps over a state whose size it has seen.
//!
//! Counting the union of cubes is #P-hard, and the states can be many where dozens of long terms overlap; the run's limits
//! then end it with an error.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cases, Count};
use crate::bits::{self, BitMatrix};
use crate::{Error, Result, Run, Stop, Term};

/// The limits are checked once in this many states.
const POLL: usize = 4096;

/// The rows inside some term of one list and no term of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowSet {
    /// The number of levels of each condition, with the dash.
    radices: Vec<usize>,
    /// The rows lie in these terms.
    pub inside: Vec<Term>,
    /// They lie in none of these.
    pub except: Vec<Term>,
}

/// A row of a [`RowSet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedRow {
    /// Its number in the truth table.
    pub number: Count,
    /// The level of each condition.
    pub levels: Vec<usize>,
}

/// How states change as the conditions are fixed in some order. A state has a bit for each term of `inside`, then for each
/// of `except`, and a last one that stands for all of `inside` once one of them is met.
struct Steps {
    /// For each step and level, the bits that stay.
    keeps: Vec<BitMatrix>,
    /// For each number of steps taken, the terms that have no condition left.
    met: BitMatrix,
    /// The bits of `inside`, with the last one.
    inside: Vec<u64>,
    last: usize,
}

impl Steps {
    fn new(set: &RowSet, order: &[usize]) -> Self {
        let last = set.inside.len() + set.except.len();
        let mut step_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(step, &input)| step_of[input] = step);
        let all = bits::full(last + 1);
        let keep_all = |&input: &usize| BitMatrix::from_rows(last + 1, std::iter::repeat_n(&all, set.radices[input]));
        let (mut keeps, mut met): (Vec<_>, _) =
            (order.iter().map(keep_all).collect(), BitMatrix::zeros(order.len() + 1, last + 1));
        for (bit, term) in set.inside.iter().chain(&set.except).enumerate() {
            for literal in &term.literals {
                let others = (0..set.radices[literal.input]).filter(|level| !literal.levels.contains(level));
                others.for_each(|level| bits::clear(keeps[step_of[literal.input]].row_mut(level), bit));
            }
            bits::set(
                met.row_mut(term.literals.iter().map(|literal| step_of[literal.input] + 1).max().unwrap_or(0)),
                bit,
            );
        }
        Self { keeps, met, inside: bits::from_members(last + 1, (0..set.inside.len()).chain([last])), last }
    }

    fn start(&self) -> Option<Vec<u64>> {
        let mut state = bits::from_members(self.last + 1, 0..self.last);
        self.settle(&mut state, 0).then_some(state)
    }

    /// Fixes a step's level, and says whether the state can still hold a row.
    #[inline]
    fn advance(&self, state: &mut [u64], step: usize, level: usize) -> bool {
        bits::and(state, self.keeps[step].row(level));
        self.settle(state, step + 1)
    }

    #[inline]
    fn settle(&self, state: &mut [u64], taken: usize) -> bool {
        let met = self.met.row(taken);
        if bits::intersects(state, met) {
            // The term that is met is one of `except` if it outlasts this.
            bits::and_not(state, &self.inside);
            bits::set(state, self.last);
            return !bits::intersects(state, met);
        }
        bits::intersects(state, &self.inside)
    }
}

fn within_limits(bytes: usize, run: &Run) -> Result<()> {
    match run.stopped().or((bytes > run.memory()).then_some(Stop::MemoryLimit)) {
        Some(stop) => Err(Error::Limit(format!("{stop} while rows were counted"))),
        None => Ok(()),
    }
}

/// Adds two numbers with the same number of digits, lowest first. The sum must fit.
#[inline]
fn add(sum: &mut [u64], other: &[u64]) {
    sum.iter_mut().zip(other).fold(0, |carry, (digit, &other)| {
        let wide = u128::from(*digit) + u128::from(other) + carry;
        *digit = wide as u64;
        wide >> 64
    });
}

impl RowSet {
    pub(super) fn new(cases: &Cases, inside: Vec<Term>, except: Vec<Term>) -> Self {
        Self { radices: cases.conditions.iter().map(|condition| condition.radix()).collect(), inside, except }
    }

    /// Whether the row with these levels is in the set.
    pub fn contains(&self, levels: &[usize]) -> bool {
        let within = |terms: &[Term]| terms.iter().any(|term| term.matches(levels));
        levels.len() == self.radices.len() && within(&self.inside) && !within(&self.except)
    }

    /// The exact number of rows. It fails only if the run is stopped or its memory limit is reached.
    pub fn count(&self, run: &Run) -> Result<Count> {
        run.phase("counting rows");
        let steps = Steps::new(self, &self.counting_order());
        let Some(mut state) = steps.start() else { return Ok(Count::default()) };
        let digits = self.radices.iter().product::<BigUint>().iter_u64_digits().len();
        let mut states = BitMatrix::from_rows(steps.last + 1, [&state]);
        let mut numbers = FxHashMap::from_iter([(Box::<[u64]>::from(&state[..]), 0)]);
        // For each state, the partial rows that are in it before and after a step.
        let (mut before, mut after) = (bits::from_members(64 * digits, [0]), Vec::new());
        for (step, keeps) in steps.keeps.iter().enumerate() {
            after.clear();
            after.resize(before.len(), 0);
            for (number, rows) in before.chunks_exact(digits).enumerate() {
                if number % POLL == POLL - 1 {
                    within_limits(states.len() * (24 * (state.len() + digits) + 80), run)?;
                }
                for level in (0..keeps.len()).filter(|_| !bits::is_empty(rows)) {
                    state.copy_from_slice(states.row(number));
                    if steps.advance(&mut state, step, level) {
                        let known =
                            if state == states.row(number) { Some(number) } else { numbers.get(&state[..]).copied() };
                        let next = known.unwrap_or_else(|| {
                            numbers.insert(state[..].into(), states.len());
                            states.push(&state);
                            after.resize(after.len() + digits, 0);
                            states.len() - 1
                        });
                        add(&mut after[next * digits..][..digits], rows);
                    }
                }
            }
            std::mem::swap(&mut before, &mut after);
        }
        let mut total = vec![0; digits];
        before.chunks_exact(digits).for_each(|rows| add(&mut total, rows));
        Ok(Count(total.iter().rev().fold(BigUint::ZERO, |number, &digit| (number << 64) + digit)))
    }

    /// An order that keeps the states few: next come the conditions of the term that lacks the fewest, most used first.
    fn counting_order(&self) -> Vec<usize> {
        let width = self.radices.len();
        let terms = self.inside.iter().chain(&self.except).filter(|term| term.literals.len() < width);
        let mut open: Vec<Vec<_>> =
            terms.map(|term| term.literals.iter().map(|literal| literal.input).collect()).collect();
        let (mut uses, mut order) = (vec![0; width], Vec::new());
        open.iter().flatten().for_each(|&input| uses[input] += 1);
        while let Some(mut next) =
            open.iter().filter(|inputs| !inputs.is_empty()).min_by_key(|inputs| inputs.len()).cloned()
        {
            open.iter_mut().for_each(|inputs| inputs.retain(|input| next.binary_search(input).is_err()));
            next.sort_by_key(|&input| std::cmp::Reverse(uses[input]));
            order.extend(next);
        }
        order.extend((0..width).filter(|&input| uses[input] == 0));
        order
    }

    /// The rows at these positions of the set, in the truth table's order; fewer if the set ends first.
    pub fn list(&self, positions: Range<usize>, run: &Run) -> Result<Vec<ListedRow>> {
        let width = self.radices.len();
        let steps = Steps::new(self, &(0..width).collect::<Vec<_>>());
        let (mut rows, mut sizes, mut passed) = (Vec::new(), FxHashMap::<_, usize>::default(), 0);
        // For each condition on the way down: the state before it, the rows passed by then, and its next level.
        let mut path = Vec::from_iter(steps.start().map(|state| (state, 0, 0)));
        for visit in 1.. {
            let step = path.len().saturating_sub(1);
            let Some((state, entered, level)) = path.last_mut().filter(|_| passed < positions.end) else { break };
            if visit % POLL == 0 {
                within_limits(sizes.len() * (8 * state.len() + 100) + rows.len() * (8 * width + 100), run)?;
            }
            let mut state = state.clone();
            if step == width {
                path.pop();
                if passed >= positions.start {
                    let levels: Vec<_> = path.iter().map(|(_, _, next)| next - 1).collect();
                    rows.push(ListedRow { number: row_number(self.radices.iter().copied(), &levels), levels });
                }
                passed += 1;
            } else if *level == self.radices[step] {
                sizes.insert((step, state), passed - *entered);
                path.pop();
            } else {
                *level += 1;
                if steps.advance(&mut state, step, *level - 1) {
                    let key = (step + 1, state);
                    match sizes.get(&key) {
                        Some(&size) if size <= positions.start.saturating_sub(passed) => passed += size,
                        _ => path.push((key.1, passed, 0)),
                    }
                }
            }
        }
        Ok(rows)
    }
}

/// One more than the levels read as digits, the first being the highest.
pub(super) fn row_number(radices: impl Iterator<Item = usize>, levels: &[usize]) -> Count {
    Count(radices.zip(levels).fold(BigUint::ZERO, |number, (radix, &level)| number * radix + level) + 1_u8)
}

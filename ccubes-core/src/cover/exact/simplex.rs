//! The dual simplex method on an explicit inverse, for the small dense LPs of branch and bound.
//!
//! A child differs from its parent by rows that no longer need covering and columns that are barred. Neither makes the
//! parent's duals infeasible, so a few pivots solve it, and the objective only rises, so a hopeless node stops early. The
//! constraints are `Ax - s = b`, where `b` is 1 for an open row and 0 for a covered one. A covered row is dropped once its
//! surplus `s` is basic. Rounding errors can only weaken a bound, since [`crate::cover::bound`] checks the duals.

use crate::bits;
use crate::chart::Chart;
use crate::simd::with_simd;

/// The most rows. Their places then fit in a byte, with one value to spare for padding.
pub(super) const MOST_ROWS: usize = 248;
const PADDING: u8 = u8::MAX;
const PIVOT_TOLERANCE: f64 = 1e-7;
const FEASIBILITY_TOLERANCE: f64 = 1e-6;
/// Costs are lowered by up to this share, differently for each column, so that ties do not stall the method.
const PERTURBATION: f64 = 2e-6;

/// A value for each row's place, and zeros after them.
type Line = [f64; 256];
/// Eight values, which the compiler keeps in vector registers.
type Block = [f64; 8];

/// A basic variable: a column, or the surplus of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variable {
    Column(u32),
    Surplus(u32),
}

#[derive(Clone)]
pub(super) struct Simplex {
    /// The rows of the chart that are still in the LP.
    rows: Vec<u32>,
    basis: Vec<Variable>,
    /// One line for each basic variable, with one entry for each of `rows` and zeros up to a whole block.
    inverse: Vec<Block>,
    duals: Vec<f64>,
}

/// The places of each column's rows, in groups of a fixed size, so that pricing has no branches and no bounds to check.
struct Columns {
    first: Vec<[u8; 8]>,
    /// The further groups of long columns, each after its column.
    more: Vec<(u32, [u8; 4])>,
}

impl Columns {
    fn new(chart: &Chart, places: &[u8], columns: &[u32]) -> Self {
        let mut packed = Self { first: vec![[PADDING; 8]; columns.len()], more: Vec::new() };
        let mut own = [PADDING; 264];
        for (index, &column) in columns.iter().enumerate() {
            let mut length = 0;
            for row in chart.column(column as usize) {
                own[length] = places[row];
                length += usize::from(places[row] != PADDING);
            }
            own[length..length + 8].fill(PADDING);
            packed.first[index].copy_from_slice(&own[..8]);
            packed.more.extend(
                own[8..length.max(8).next_multiple_of(4)].as_chunks().0.iter().map(|&group| (index as u32, group)),
            );
        }
        packed
    }

    /// Each column's sum over `line`.
    #[inline(never)]
    fn price(&self, line: &Line, sums: &mut [f64]) {
        let four = |places: &[u8]| {
            (line[usize::from(places[0])] + line[usize::from(places[1])])
                + (line[usize::from(places[2])] + line[usize::from(places[3])])
        };
        self.first.iter().zip(&mut *sums).for_each(|(places, sum)| *sum = four(&places[..4]) + four(&places[4..]));
        self.more.iter().for_each(|(column, places)| sums[*column as usize] += four(places));
    }
}

#[inline(always)]
fn total(block: Block) -> f64 {
    ((block[0] + block[4]) + (block[2] + block[6])) + ((block[1] + block[5]) + (block[3] + block[7]))
}

#[inline(always)]
fn dot(a: &[Block], b: &[Block]) -> f64 {
    total(a.iter().zip(b).fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i])))
}

/// Subtracts `factor` times `pivot` from `line`, and returns its squared length.
#[inline(always)]
fn eliminate<S: fearless_simd::Simd>(simd: S, line: &mut [Block], pivot: &[Block], factor: f64) -> f64 {
    use fearless_simd::{f64x8, prelude::*};
    let mut squares = f64x8::splat(simd, 0.0);
    for (block, pivot) in line.iter_mut().zip(pivot) {
        let entries = f64x8::from_slice(simd, block) - f64x8::from_slice(simd, pivot) * factor;
        entries.store_slice(block);
        squares += entries * entries;
    }
    total(squares.into())
}

fn line_of(values: impl Iterator<Item = f64>) -> Line {
    let mut line = [0.0; 256];
    line.iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
    line
}

impl Simplex {
    /// The basis of all surpluses.
    pub fn new(open: &[u64]) -> Self {
        let rows: Vec<_> = bits::ones(open).map(|row| row as u32).collect();
        let (size, blocks) = (rows.len(), rows.len().div_ceil(8));
        let mut inverse = vec![[0.0; 8]; size * blocks];
        (0..size).for_each(|place| inverse[place * blocks + place / 8][place % 8] = -1.0);
        Self { basis: rows.iter().map(|&row| Variable::Surplus(row)).collect(), inverse, duals: vec![0.0; size], rows }
    }

    pub fn bytes(&self) -> usize {
        64 * self.inverse.len()
    }

    /// The dual of each row of the chart; 0 unless it is open.
    pub fn duals(&self, chart: &Chart, open: &[u64]) -> Vec<f64> {
        let mut duals = vec![0.0; chart.rows];
        self.rows
            .iter()
            .zip(&self.duals)
            .filter(|&(&row, _)| bits::get(open, row as usize))
            .for_each(|(&row, &dual)| duals[row as usize] = dual);
        duals
    }

    /// Solves the LP of the `open` rows and the `columns`, which are in rising order, or stops once it costs more than
    /// `cutoff`. Returns the value of each of `columns`, and adds to `work`.
    pub fn solve(&mut self, chart: &Chart, open: &[u64], columns: &[u32], cutoff: f64, work: &mut u64) -> Vec<f32> {
        self.drop_covered(open);
        let values = with_simd!(simd => self.iterate(simd, (chart, open, columns), cutoff, work));
        let mut x = vec![0.0; columns.len()];
        for (variable, value) in self.basis.iter().zip(values) {
            if let Variable::Column(column) = variable {
                columns.binary_search(column).into_iter().for_each(|place| x[place] = value as f32);
            }
        }
        x
    }

    fn drop_covered(&mut self, open: &[u64]) {
        let leaving = |variable: &Variable| {
            if let Variable::Surplus(row) = *variable {
                Some(row).filter(|&row| !bits::get(open, row as usize))
            } else {
                None
            }
        };
        let dropped: Vec<_> = self.basis.iter().filter_map(leaving).collect();
        if dropped.is_empty() {
            return;
        }
        let kept: Vec<_> = (0..self.rows.len()).filter(|&place| !dropped.contains(&self.rows[place])).collect();
        let mut inverse = vec![[0.0; 8]; kept.len() * kept.len().div_ceil(8)];
        let lines = self
            .inverse
            .chunks_exact(self.rows.len().div_ceil(8))
            .zip(&self.basis)
            .filter(|(_, variable)| leaving(variable).is_none());
        for ((line, _), shorter) in lines.zip(inverse.chunks_exact_mut(kept.len().div_ceil(8))) {
            shorter
                .as_flattened_mut()
                .iter_mut()
                .zip(&kept)
                .for_each(|(entry, &place)| *entry = line.as_flattened()[place]);
        }
        self.inverse = inverse;
        self.basis.retain(|variable| leaving(variable).is_none());
        (self.rows, self.duals) = kept.iter().map(|&place| (self.rows[place], self.duals[place])).unzip();
    }

    /// Pivots until the solution is feasible. Returns the values of the basic variables.
    #[inline(always)]
    fn iterate<S: fearless_simd::Simd>(
        &mut self,
        simd: S,
        (chart, open, columns): (&Chart, &[u64], &[u32]),
        cutoff: f64,
        work: &mut u64,
    ) -> Vec<f64> {
        let (size, blocks, count) = (self.rows.len(), self.rows.len().div_ceil(8), columns.len());
        let mut places = vec![PADDING; chart.rows];
        self.rows.iter().enumerate().for_each(|(place, &row)| places[row as usize] = place as u8);
        let packed = Columns::new(chart, &places, columns);
        // The reduced costs, and the entries in the leaving variable's line: of the columns, then of the surpluses.
        let (mut reduced, mut alphas) = (vec![0.0; count], vec![0.0; count + size]);
        packed.price(&line_of(self.duals.iter().copied()), &mut reduced);
        for (reduced, &column) in reduced.iter_mut().zip(columns) {
            *reduced = chart.costs[column as usize] as f64
                * (1.0 - PERTURBATION * f64::from(column.wrapping_mul(0x9e37_79b9)) / 2e9)
                - *reduced;
        }
        reduced.extend(&self.duals);
        let demands = line_of(self.rows.iter().map(|&row| f64::from(bits::get(open, row as usize))));
        let (mut values, mut norms) = (vec![0.0; size], vec![0.0; size]);
        for (p, line) in self.inverse.chunks_exact(blocks).enumerate() {
            (values[p], norms[p]) = (dot(line, demands.as_chunks().0), dot(line, line));
        }
        let is_barred = |variable: &Variable| matches!(variable, Variable::Column(column) if columns.binary_search(column).is_err());
        let mut barred: Vec<_> = self.basis.iter().map(is_barred).collect();
        let (mut objective, mut line) =
            (self.duals.iter().zip(demands).map(|(dual, demand)| dual * demand).sum::<f64>(), [0.0; 256]);
        *work += (25 * count + 10 * packed.more.len() + size * (30 + size / 2)) as u64;

        for _ in 0..20 * size + 50 {
            // The leaving variable is the one furthest from its bound, by the dual steepest edge. Its place is kept in the
            // lowest bits of its score.
            let mut best = 0;
            for (p, ((value, norm), &barred)) in values.iter().zip(&norms).zip(&barred).enumerate() {
                let is_violated = (*value < -FEASIBILITY_TOLERANCE) | (barred & (*value > FEASIBILITY_TOLERANCE));
                best =
                    best.max(if is_violated { (value * value / norm).to_bits() & !0xff | 0x100 | p as u64 } else { 0 });
            }
            if best == 0 || objective > cutoff {
                break;
            }
            let leaving = best as u8 as usize;
            let sign = values[leaving].signum();
            line.iter_mut()
                .zip(self.inverse[leaving * blocks..][..blocks].as_flattened())
                .for_each(|(entry, inverse)| *entry = sign * inverse);
            packed.price(&line, &mut alphas[..count]);
            alphas[count..].iter_mut().zip(&line).for_each(|(alpha, entry)| *alpha = -entry);
            let Some(entering) = ratio_test(&reduced, &alphas) else { break };
            let (alpha, step) = (alphas[entering], reduced[entering].max(0.0) / alphas[entering]);
            reduced.iter_mut().zip(&alphas).for_each(|(reduced, alpha)| *reduced -= step * alpha);
            objective += step * values[leaving].abs();

            let (variable, own, scale): (_, Vec<_>, _) = match entering.checked_sub(count) {
                None => (
                    Variable::Column(columns[entering]),
                    chart
                        .column(columns[entering] as usize)
                        .map(|row| places[row])
                        .filter(|&place| place != PADDING)
                        .collect(),
                    1.0,
                ),
                Some(place) => (Variable::Surplus(self.rows[place]), vec![place as u8], -1.0),
            };
            line[..8 * blocks].iter_mut().for_each(|entry| *entry *= 1.0 / alpha);
            let (pivot, value) = (&line.as_chunks().0[..blocks], values[leaving].abs() / alpha);
            for (p, inverse) in self.inverse.chunks_exact_mut(blocks).enumerate() {
                let factor = scale * own.iter().map(|&place| inverse.as_flattened()[usize::from(place)]).sum::<f64>();
                if p == leaving {
                    inverse.copy_from_slice(pivot);
                    (values[p], norms[p]) = (value, dot(pivot, pivot));
                } else if factor.abs() > 1e-12 {
                    norms[p] = eliminate(simd, inverse, pivot, factor).max(1e-12);
                    values[p] -= factor * value;
                }
            }
            (self.basis[leaving], barred[leaving]) = (variable, false);
            *work += (100 + 2 * count + packed.more.len() + size * (6 + blocks / 2)) as u64;
        }
        self.duals.copy_from_slice(&reduced[count..]);
        values
    }
}

/// Harris's ratio test: of the variables that nearly bind first, the one with the largest pivot. Both passes compare the bits
/// of numbers that are not negative, which vectorizes.
#[inline(always)]
fn ratio_test(reduced: &[f64], alphas: &[f64]) -> Option<usize> {
    let mut longest = f64::MAX.to_bits();
    for (&reduced, &alpha) in reduced.iter().zip(alphas) {
        let ratio = (if reduced > 0.0 { reduced } else { 0.0 } + 1e-9) / alpha;
        longest = longest.min(if alpha > PIVOT_TOLERANCE { ratio.to_bits() } else { u64::MAX });
    }
    let mut best = 0;
    for (index, (&reduced, &alpha)) in reduced.iter().zip(alphas).enumerate() {
        let binds = (alpha > PIVOT_TOLERANCE) & (reduced <= f64::from_bits(longest) * alpha);
        best = best.max(if binds { alpha.to_bits() & !0xffff_ffff | index as u64 } else { 0 });
    }
    (best != 0).then_some(best as u32 as usize)
}

//! The dual simplex method on an explicit inverse, for the small dense LPs of branch and bound.
//!
//! A child differs from its parent by rows that no longer need covering and columns that are barred. Neither makes the
//! parent's duals infeasible, so a few pivots solve it, and the objective only rises, so a hopeless node stops early. The
//! constraints are `Ax - s = b`, where `b` is 1 for an open row and 0 for a covered one. A covered row is dropped once its
//! surplus `s` is basic. Rounding errors can only weaken a bound, since [`crate::cover::bound`] checks the duals.

use crate::bits;
use crate::chart::Chart;
use crate::simd::with_simd;

const PIVOT_TOLERANCE: f64 = 1e-7;
const FEASIBILITY_TOLERANCE: f64 = 1e-6;
/// Costs are lowered by up to this share, differently for each column, so that ties do not stall the method.
const PERTURBATION: f64 = 2e-6;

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
    /// One line for each basic variable, with one entry for each of `rows`.
    inverse: Vec<f64>,
    duals: Vec<f64>,
}

#[inline(always)]
fn sum(rows: &[u32], values: &[f64]) -> f64 {
    rows.iter().map(|&row| values[row as usize]).sum()
}

/// Subtracts `factor` times `pivot` from `line`, and returns its squared length.
#[inline(always)]
fn eliminate(line: &mut [f64], pivot: &[f64], factor: f64) -> f64 {
    let ((blocks, rest), (pivot_blocks, pivot_rest)) = (line.as_chunks_mut::<8>(), pivot.as_chunks::<8>());
    let mut squares = [0.0; 8];
    for (block, pivot) in blocks.iter_mut().zip(pivot_blocks) {
        for i in 0..8 {
            block[i] -= factor * pivot[i];
            squares[i] += block[i] * block[i];
        }
    }
    for ((entry, pivot), square) in rest.iter_mut().zip(pivot_rest).zip(&mut squares) {
        *entry -= factor * pivot;
        *square += *entry * *entry;
    }
    ((squares[0] + squares[4]) + (squares[2] + squares[6])) + ((squares[1] + squares[5]) + (squares[3] + squares[7]))
}

impl Simplex {
    /// The basis of all surpluses.
    pub fn new(open: &[u64]) -> Self {
        let rows: Vec<_> = bits::ones(open).map(|row| row as u32).collect();
        let size = rows.len();
        let inverse = (0..size * size).map(|entry| if entry % (size + 1) == 0 { -1.0 } else { 0.0 }).collect();
        Self { basis: rows.iter().map(|&row| Variable::Surplus(row)).collect(), inverse, duals: vec![0.0; size], rows }
    }

    pub fn bytes(&self) -> usize {
        8 * self.inverse.len()
    }

    /// Solves the LP of the `open` rows and the `columns`, which are in rising order, or stops once it costs more than
    /// `cutoff`. Returns the value of each of `columns` and the dual of each row of the chart, and adds to `work`.
    pub fn solve(
        &mut self,
        chart: &Chart,
        open: &[u64],
        columns: &[u32],
        cutoff: f64,
        work: &mut u64,
    ) -> (Vec<f32>, Vec<f64>) {
        self.drop_covered(open);
        let values = with_simd!(_simd => self.iterate(chart, open, columns, cutoff, work));
        let mut x = vec![0.0; columns.len()];
        for (variable, value) in self.basis.iter().zip(values) {
            if let Variable::Column(column) = variable {
                columns.binary_search(column).into_iter().for_each(|place| x[place] = value as f32);
            }
        }
        let mut duals = vec![0.0; chart.rows];
        self.rows
            .iter()
            .zip(&self.duals)
            .filter(|&(&row, _)| bits::get(open, row as usize))
            .for_each(|(&row, &dual)| duals[row as usize] = dual);
        (x, duals)
    }

    fn drop_covered(&mut self, open: &[u64]) {
        let leaves =
            |variable: &Variable| matches!(*variable, Variable::Surplus(row) if !bits::get(open, row as usize));
        if !self.basis.iter().any(leaves) {
            return;
        }
        let size = self.rows.len();
        let kept: Vec<_> = (0..size)
            .filter(|&i| {
                bits::get(open, self.rows[i] as usize) || !self.basis.contains(&Variable::Surplus(self.rows[i]))
            })
            .collect();
        let mut inverse = Vec::with_capacity(kept.len() * kept.len());
        for (line, _) in self.inverse.chunks_exact(size).zip(&self.basis).filter(|(_, variable)| !leaves(variable)) {
            inverse.extend(kept.iter().map(|&i| line[i]));
        }
        self.inverse = inverse;
        self.basis.retain(|variable| !leaves(variable));
        (self.rows, self.duals) = kept.iter().map(|&i| (self.rows[i], self.duals[i])).unzip();
    }

    /// Pivots until the solution is feasible. Returns the values of the basic variables.
    #[inline(always)]
    fn iterate(&mut self, chart: &Chart, open: &[u64], columns: &[u32], cutoff: f64, work: &mut u64) -> Vec<f64> {
        let size = self.rows.len();
        // The columns in terms of places, shortest first so that the loops over them are predictable.
        let mut order = columns.to_vec();
        order.sort_by_key(|&column| chart.columns[column as usize].len());
        let part = chart.part(self.rows.clone(), order);
        let perturbed = |(&column, &cost): (&u32, &u64)| {
            cost as f64 * (1.0 - PERTURBATION * f64::from(column.wrapping_mul(0x9e37_79b9)) / 2e9)
        };
        let costs = part.columns.iter().zip(&part.chart.costs).map(perturbed);
        let mut reduced: Vec<_> =
            part.chart.columns.iter().zip(costs).map(|(rows, cost)| cost - sum(rows, &self.duals)).collect();
        let demands: Vec<_> = self.rows.iter().map(|&row| f64::from(bits::get(open, row as usize))).collect();
        let mut values: Vec<f64> = self.inverse.chunks_exact(size).map(|line| dot(line, &demands)).collect();
        let mut norms: Vec<f64> = self.inverse.chunks_exact(size).map(|line| dot(line, line)).collect();
        let is_barred = |variable: &Variable| matches!(variable, Variable::Column(column) if columns.binary_search(column).is_err());
        let mut barred: Vec<_> = self.basis.iter().map(is_barred).collect();
        let (mut objective, mut alphas, mut line) =
            (dot(&self.duals, &demands), vec![0.0; reduced.len()], vec![0.0; size]);
        let entries = part.chart.columns.entries();
        *work += (4 * entries + 30 * columns.len() + size * size / 2) as u64;

        for _ in 0..20 * size + 50 {
            // The leaving variable is the one furthest from its bound, by the dual steepest edge.
            let violation = |p: usize| if barred[p] { values[p].abs() } else { -values[p] };
            let violated = (0..size).filter(|&p| violation(p) > FEASIBILITY_TOLERANCE);
            let Some(leaving) =
                violated.max_by_key(|&p| (values[p] * values[p] / norms[p]).to_bits()).filter(|_| objective <= cutoff)
            else {
                break;
            };
            let sign = values[leaving].signum();
            line.iter_mut()
                .zip(&self.inverse[leaving * size..][..size])
                .for_each(|(entry, inverse)| *entry = sign * inverse);
            part.chart.columns.iter().zip(&mut alphas).for_each(|(rows, alpha)| *alpha = sum(rows, &line));

            // Harris's ratio test: of the variables that nearly bind first, the one with the largest pivot.
            let surpluses = || self.duals.iter().zip(&line).map(|(&dual, &entry)| (dual, -entry));
            let ratio = |(reduced, alpha): (f64, f64)| {
                if alpha > PIVOT_TOLERANCE { (reduced.max(0.0) + 1e-9) / alpha } else { f64::MAX }
            };
            let all = || reduced.iter().copied().zip(alphas.iter().copied()).chain(surpluses());
            let longest = f64::from_bits(all().fold(u64::MAX, |least, pair| least.min(ratio(pair).to_bits())));
            let mut entering = (usize::MAX, 0.0, PIVOT_TOLERANCE);
            all().enumerate().for_each(|(index, (reduced, alpha))| {
                if reduced <= longest * alpha && alpha > entering.2 {
                    entering = (index, reduced.max(0.0), alpha);
                }
            });
            if entering.0 == usize::MAX {
                break;
            }
            let step = entering.1 / entering.2;
            reduced.iter_mut().zip(&alphas).for_each(|(reduced, alpha)| *reduced -= step * alpha);
            self.duals.iter_mut().zip(&line).for_each(|(dual, entry)| *dual += step * entry);
            objective += step * values[leaving].abs();

            let (variable, rows, scale) = match entering.0.checked_sub(reduced.len()) {
                None => (Variable::Column(part.columns[entering.0]), &part.chart.columns[entering.0], 1.0),
                Some(place) => (Variable::Surplus(self.rows[place]), &[place as u32][..], -1.0),
            };
            line.iter_mut().for_each(|entry| *entry /= entering.2);
            let value = values[leaving].abs() / entering.2;
            for (p, inverse) in self.inverse.chunks_exact_mut(size).enumerate() {
                let factor = scale * sum(rows, inverse);
                if p == leaving {
                    inverse.copy_from_slice(&line);
                    (values[p], norms[p]) = (value, dot(&line, &line));
                } else if factor.abs() > 1e-12 {
                    norms[p] = eliminate(inverse, &line, factor).max(1e-12);
                    values[p] -= factor * value;
                }
            }
            (self.basis[leaving], barred[leaving]) = (variable, false);
            *work += (entries / 2 + 3 * columns.len() + size * (14 + size / 10)) as u64;
        }
        values
    }
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    a_blocks.iter().zip(b_blocks).for_each(|(a, b)| (0..8).for_each(|i| sums[i] += a[i] * b[i]));
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

//! Lower bounds that rest on integer arithmetic alone.
//!
//! Give each row any weight of 0 or more, and call a column's cost less the weight of its rows its reduced cost. A cover
//! pays for every row at least once, so it costs at least the total weight plus the reduced costs of its columns. Negative
//! reduced costs are all added to the total, which leaves the bound valid however good or bad the weights are: the floating
//! point solvers only ever suggest them.

use crate::chart::Chart;

/// Row weights and what they prove, in units of `1 / scale` of a cost.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub scale: i64,
    pub weights: Vec<i64>,
    /// The sum of the weights and of the negative reduced costs.
    pub total: i64,
    /// For each column considered, its reduced cost or 0. A cover with this column costs at least `total` plus this.
    pub reduced: Vec<i64>,
}

impl Bound {
    /// The bound on covers made of `columns`, from approximate duals.
    pub fn new(chart: &Chart, columns: impl Iterator<Item = u32> + Clone, duals: impl Iterator<Item = f64>) -> Self {
        // No cover's cost, and no sum of weights, can then pass 2^62.
        let dearest = columns.clone().map(|column| chart.costs[column as usize]).max().unwrap_or(1);
        let scale = ((1 << 61) / (dearest as i64).saturating_mul(chart.rows as i64 + 1)).clamp(1, 1 << 24);
        let weights: Vec<_> = duals.map(|dual| (dual.clamp(0.0, dearest as f64) * scale as f64) as i64).collect();
        let mut excess = 0_i64;
        let reduce = |column: u32| {
            let load: i64 = chart.columns[column as usize].iter().map(|&row| weights[row as usize]).sum();
            let reduced = chart.costs[column as usize] as i64 * scale - load;
            excess = (excess + (-reduced).max(0)).min(1 << 61);
            reduced.max(0)
        };
        let reduced = columns.map(reduce).collect();
        Self { scale, total: weights.iter().sum::<i64>() - excess, weights, reduced }
    }

    /// No cover costs less than this.
    pub fn least_cost(&self) -> u64 {
        (self.total.max(0) as u64).div_ceil(self.scale as u64)
    }

    /// The reduced cost that a cover of cost `target` can afford in all; negative if there is no such cover.
    pub fn slack(&self, target: u64) -> i64 {
        (target as i64).saturating_mul(self.scale).min(1 << 62) - self.total
    }
}

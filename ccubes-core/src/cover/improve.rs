//! Swap searches side by side, each on its own share of the most promising columns.

use std::sync::Mutex;

use super::swap::{Swap, SwapChart};
use crate::Run;
use crate::budget::{Budget, WORTH_THREADS};
use crate::chart::Chart;
use crate::run::lock;

/// The most ticks of one search between two exchanges of results.
const LONGEST_SLICE: u64 = 40_000_000;

struct Lane {
    /// The chart's columns that the search sees.
    columns: Vec<u32>,
    chart: SwapChart,
    swap: Mutex<Swap>,
}

/// Searches that can be resumed.
pub(crate) struct Improver {
    lanes: Vec<Lane>,
    slice: u64,
}

impl Improver {
    /// One search for each of `sizes`, which start from `cover` and see it and that many of the `ranked` columns.
    pub fn new(chart: &Chart, ranked: &[u32], sizes: &[usize], cover: &[u32], budget: &mut Budget, run: &Run) -> Self {
        let seed = budget.left();
        let lanes = run.map(sizes.len(), chart.columns.entries() > 10_000, |lane| {
            let mut columns = cover.to_vec();
            let taken = crate::bits::from_members(chart.columns(), cover.iter().map(|&column| column as usize));
            // Rows that the ranking neglects still get a few columns of their own.
            let mut counts = vec![0; chart.rows];
            let quota = (sizes[lane] / chart.rows.max(1) / 2).max(2);
            for (rank, &column) in
                ranked.iter().enumerate().filter(|&(_, &column)| !crate::bits::get(&taken, column as usize))
            {
                if rank < sizes[lane] || chart.column(column as usize).any(|row| counts[row] < quota) {
                    chart.column(column as usize).for_each(|row| counts[row] += 1);
                    columns.push(column);
                }
            }
            let chart = SwapChart::new(chart.select(&columns));
            let swap = Swap::new(&chart, &(0..cover.len() as u32).collect::<Vec<_>>(), seed.wrapping_add(lane as u64));
            Lane { columns, chart, swap: Mutex::new(swap) }
        });
        budget.spend(lanes.iter().map(|lane| lane.chart.work() + chart.columns.entries() as u64).sum());
        Self { lanes, slice: WORTH_THREADS / 4 }
    }

    /// The cheapest cover below `below` that the budget finds. Stops at one that costs `goal`.
    pub fn search(&mut self, mut below: u64, goal: u64, budget: &mut Budget, run: &Run) -> Option<Vec<u32>> {
        let mut best = None;
        while below > goal && budget.stopped(run).is_none() {
            let slice = self.slice.min(budget.left().div_ceil(self.lanes.len() as u64));
            let outcomes = run.map(self.lanes.len(), slice >= WORTH_THREADS / 2, |lane| {
                lock(&self.lanes[lane].swap).search(&self.lanes[lane].chart, below, goal, slice, run)
            });
            for ((cover, work), lane) in outcomes.into_iter().zip(&self.lanes) {
                budget.spend(work.max(1));
                if let Some(cover) = cover.filter(|cover| lane.chart.chart.cost_of(cover) < below) {
                    below = lane.chart.chart.cost_of(&cover);
                    best = Some(cover.iter().map(|&column| lane.columns[column as usize]).collect());
                }
            }
            self.slice = (self.slice * 3 / 2).min(LONGEST_SLICE);
        }
        best
    }
}

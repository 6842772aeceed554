//! A first cover: take the column with the most new rows for its cost until all are covered, then drop needless ones.

use std::collections::BinaryHeap;

use crate::chart::Chart;

/// Completes `start` to an irredundant cover. `favour` scales a column's merit, so that an LP solution can guide the choice.
pub(crate) fn complete(chart: &Chart, start: &[u32], favour: impl Fn(usize) -> f32) -> Vec<u32> {
    let mut counts = vec![0_u32; chart.rows];
    let mut cover = start.to_vec();
    start.iter().flat_map(|&column| chart.column(column as usize)).for_each(|row| counts[row] += 1);
    let mut uncovered = counts.iter().filter(|&&count| count == 0).count();
    // Merits are not negative, so their bits order them. They only fall, so a stale one is an upper bound.
    let merit = |column: usize, counts: &[u32]| {
        let fresh = chart.column(column).filter(|&row| counts[row] == 0).count();
        ((fresh as f32 * favour(column) / chart.costs[column] as f32).to_bits(), !(column as u32))
    };
    let mut heap: BinaryHeap<_> =
        (0..if uncovered > 0 { chart.columns() } else { 0 }).map(|column| merit(column, &counts)).collect();
    while let Some(stale) = heap.pop().filter(|_| uncovered > 0) {
        let column = !stale.1;
        match merit(column as usize, &counts) {
            (0, _) => {}
            fresh if fresh < stale => heap.push(fresh),
            _ => {
                cover.push(column);
                for row in chart.column(column as usize) {
                    uncovered -= usize::from(counts[row] == 0);
                    counts[row] += 1;
                }
            }
        }
    }
    cover.reverse();
    cover.sort_by_key(|&column| std::cmp::Reverse(chart.costs[column as usize]));
    cover.retain(|&column| {
        let needed = chart.column(column as usize).any(|row| counts[row] == 1);
        if !needed {
            chart.column(column as usize).for_each(|row| counts[row] -= 1);
        }
        needed
    });
    cover
}

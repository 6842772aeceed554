//! The covering solver on a chart of one's own: the cheapest set of shifts that staffs every day of a week.

use ccubes_core::{Chart, CoverKind, Effort, Run, cover};

fn main() -> ccubes_core::Result<()> {
    // A shift is three days in a row, and costs one more for each of them that falls on the weekend.
    let shifts: Vec<[usize; 3]> = (0..7).map(|first| [first, (first + 1) % 7, (first + 2) % 7]).collect();
    let costs: Vec<_> = shifts.iter().map(|days| 3 + days.iter().filter(|&&day| day >= 5).count() as u32).collect();
    let chart = Chart::new(7, shifts.clone())?.with_costs(&costs)?;

    let all = cover::all(&chart, CoverKind::Minimum, Effort::Default, &Run::default())?;
    println!("{} plans cost {}:", all.count(), all.cost);
    for plan in all.iter() {
        println!("{:?}", plan.iter().map(|&shift| shifts[shift]).collect::<Vec<_>>());
    }
    Ok(())
}

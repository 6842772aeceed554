//! Tables whose rows could never be listed.

use std::ops::ControlFlow;

use ccubes_core::qca::{self, Cases, Count, DataOptions, Out, Solution, TableOptions, TruthTable};
use ccubes_core::{Column, Frame, Run, Status, Stop};
use fastrand::Rng;

use crate::{conservative, intermediate, options, sums};

/// Random crisp cases whose outcome is `X0*~X1 + X2*X3`.
fn planted(width: usize, cases: usize) -> Cases {
    let mut rng = Rng::with_seed(7);
    let rows: Vec<Vec<_>> = (0..cases).map(|_| (0..width).map(|_| rng.bool()).collect()).collect();
    let mut columns: Vec<_> =
        (0..width).map(|i| Column::numbers(format!("X{i}"), rows.iter().map(|row| row[i]))).collect();
    columns.push(Column::numbers("Y", rows.iter().map(|row| row[0] && !row[1] || row[2] && row[3])));
    Cases::new(&Frame::new(columns).unwrap(), &DataOptions::outcome("Y")).unwrap()
}

fn table(width: usize, cases: usize) -> TruthTable {
    TruthTable::new(planted(width, cases), &TableOptions::default(), &Run::default()).unwrap()
}

fn assert_explains(solution: &Solution) {
    let terms = solution.model(0).unwrap().terms;
    for row in &solution.table.rows {
        assert_eq!(terms.iter().any(|term| term.matches(&row.levels)), row.out == Out::Positive);
    }
    assert!(solution.models.complete && solution.models.status == Status::Optimal);
}

#[test]
fn two_hundred_conditions_have_all_three_solutions() {
    let (table, run) = (table(200, 80), Run::default());
    let positive = table.rows_with(Out::Positive).count();
    assert_eq!(conservative(&table).models.size, Some(positive));
    let solution = intermediate(&table, &["1"; 200].join(","));
    assert_eq!(sums(&solution.parsimonious()), ["X0*~X1 + X2*X3"]);
    assert_explains(&solution);
    // The model covers 7 rows in 16.
    let assumed = solution.parsimonious().assumptions(0).unwrap();
    let count = assumed.count(&run).unwrap().0;
    assert_eq!(&count + positive, table.cases.row_count().0 / 16_u8 * 7_u8);
    let (easy, difficult) = (solution.easy(0).unwrap(), solution.difficult(0).unwrap());
    assert_eq!(easy.count(&run).unwrap().0 + difficult.count(&run).unwrap().0, count);
    for rows in [easy, difficult] {
        let listed = rows.list(1_000_000_000..1_000_000_005, &run).unwrap();
        assert!(listed.len() == 5 && listed.is_sorted_by(|a, b| a.number < b.number));
        assert!(listed.iter().all(|row| rows.contains(&row.levels) && assumed.contains(&row.levels)));
        assert_eq!(listed[2..3], rows.list(1_000_000_002..1_000_000_003, &run).unwrap());
    }
}

#[test]
fn rows_are_excluded_at_any_width() {
    let last: Count = planted(200, 1).row_count();
    let cuts = options!("exclude": [last.to_string(), "X0*~X1*X199"]);
    let table = TruthTable::new(planted(200, 40), &cuts, &Run::default()).unwrap();
    assert_eq!(
        table.rows.last().map(|row| (&row.number, row.out, row.levels.clone())),
        Some((&last, Out::Negative, vec![1; 200]))
    );
    assert_explains(&conservative(&table));
}

#[test]
fn a_full_table_has_one_answer_with_and_without_remainders() {
    let table = table(10, 12_000);
    assert!(table.rows_with(Out::Positive).count() > 400);
    assert_eq!(sums(&conservative(&table)), ["X0*~X1 + X2*X3"]);
}

#[test]
fn missing_pairs_leave_the_intermediate_size_unproven() {
    let mut rng = Rng::with_seed(3);
    let columns = (0..11).map(|i| Column::numbers(format!("X{i}"), (0..100).map(|_| rng.bool()))).collect();
    let (frame, run) = (Frame::new(columns).unwrap(), Run::default());
    let table = qca::truth_table(&frame, &DataOptions::outcome("X0"), &TableOptions::default(), &run).unwrap();
    let solution = qca::intermediate(&table, &options!("dir_exp": vec![1; 10], "effort": "fast"), &run).unwrap();
    assert!(solution.parsimonious().models.count > solution.pairs.len().into());
    assert_eq!((solution.models.stopped, solution.models.status), (Some(Stop::Effort), Status::Feasible));
    assert!(solution.summary().contains("PARTIAL"));
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let cases = planted(200, 60);
    let hasty = qca::necessity(&cases, &options!("effort": "fast"), &Run::default()).unwrap();
    assert!(
        matches!(hasty.stopped, Some((1.., Stop::Effort))) && !hasty.complete && hasty.to_string().contains("PARTIAL")
    );
    let run = Run::default().on_progress(|_| ControlFlow::Break(()));
    let cancelled = qca::necessity(&cases, &options!("effort": "exact"), &run).unwrap();
    assert!(matches!(cancelled.stopped, Some((_, Stop::Cancelled))));
    let options = options!("effort": "fast", "pi_cons": 1);
    let solution = qca::parsimonious(&table(200, 60), &options, &Run::default()).unwrap();
    assert!(
        !solution.models.complete
            && solution.models.status == Status::Feasible
            && solution.summary().contains("PARTIAL")
    );
}

//! Every small function against brute force, on both back ends.

use ccubes_core::{Options, PrimeOptions, Run, Status, minimize, primes};
use ccubes_tests::brute::Function;
use ccubes_tests::{cpu, every_run, opencl};

fn check(function: &Function, runs: &[Run]) {
    let (table, expected) = (function.table(), function.primes(usize::MAX));
    let covers = function.minimum_covers(&expected);
    let fewest = covers.iter().map(|cover| cover.iter().map(|&prime| expected[prime].literals.len()).sum()).min();
    for run in runs {
        let found: Vec<_> = primes(&table, &PrimeOptions::default(), run).unwrap().terms().collect();
        assert_eq!(found, expected, "{function:?}");
        let solution = minimize(&table, &Options::default(), run).unwrap();
        assert_eq!(
            (solution.status, solution.size(), Some(solution.literals())),
            (Status::Optimal, covers[0].len(), fewest),
            "{function:?}"
        );
        assert!(function.is_covered_by(&solution.terms), "{function:?}");
    }
}

fn check_all(inputs: usize, values: usize, runs: &[Run]) {
    for code in 0..values.pow(1 << inputs) {
        check(&Function::from_values(inputs, |minterm| code / values.pow(minterm as u32) % values), runs);
    }
}

#[test]
fn every_partial_function_of_up_to_three_inputs() {
    let runs = every_run();
    (0..=3).for_each(|inputs| check_all(inputs, 3, &runs));
}

#[test]
fn every_complete_function_of_four_inputs_on_the_cpu() {
    check_all(4, 2, &[cpu(1), cpu(3)]);
}

#[test]
fn every_complete_function_of_four_inputs_on_a_device_that_overflows() {
    opencl(Some(1)).into_iter().for_each(|run| check_all(4, 2, &[run]));
}

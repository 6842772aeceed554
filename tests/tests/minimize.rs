//! Minima, bounds and models of seeded tables against brute force, with each strategy forced in turn.

use std::ops::ControlFlow;

use ccubes_core::{
    CoverKind, Effort, Error, Objective, Options, Resources, Run, Solution, Status, Stop, Strategy, Table, Term,
    minimize, models,
};
use ccubes_tests::brute::Function;
use ccubes_tests::{cpu, every_run};

const STRATEGIES: [Strategy; 2] = [Strategy::Chart, Strategy::Generate];

fn small(seed: u64) -> Function {
    let mut rng = fastrand::Rng::with_seed(seed);
    let most = if seed.is_multiple_of(3) { 4 } else { 2 };
    let levels: Vec<_> = (0..rng.usize(3..7)).map(|_| rng.usize(2..=most)).collect();
    Function::random(seed, &levels, if seed.is_multiple_of(5) { 3 } else { 1 }, rng.usize(1..8), rng.usize(0..20))
}

fn cost(terms: &[Term], objective: Objective) -> u64 {
    terms.iter().map(|term| if objective == Objective::Terms { 1 } else { term.literals.len() as u64 }).sum()
}

/// All irredundant covers, as terms.
fn all_covers(function: &Function, most_literals: usize) -> Vec<Vec<Term>> {
    let primes = function.primes(most_literals);
    function
        .covers(&primes, usize::MAX)
        .iter()
        .map(|cover| cover.iter().map(|&prime| primes[prime].clone()).collect())
        .collect()
}

#[test]
fn no_bound_passes_the_optimum_and_every_proof_is_right() {
    for seed in 0..300 {
        let (function, max_literals) = (small(seed), (seed % 4 == 1).then_some(2));
        let (table, covers) = (function.table(), all_covers(&function, max_literals.unwrap_or(usize::MAX)));
        for (objective, other) in [(Objective::Terms, Objective::Literals), (Objective::Literals, Objective::Terms)] {
            let optimum = covers.iter().map(|cover| (cost(cover, objective), cost(cover, other))).min();
            for (strategy, effort) in STRATEGIES
                .into_iter()
                .flat_map(|strategy| [Effort::Fast, Effort::Exact].map(|effort| (strategy, effort)))
            {
                let options = Options { effort, objective, strategy, max_literals, ..Options::default() };
                let (solution, (first, second)) = match (minimize(&table, &options, &cpu(1)), optimum) {
                    (Err(Error::NoCover(_)), None) => continue,
                    (solution, optimum) => (solution.unwrap(), optimum.unwrap()),
                };
                assert!(function.is_covered_by(&solution.terms) && solution.lower_bound <= first, "{seed} {options:?}");
                assert_eq!(
                    solution.status == Status::Optimal,
                    solution.lower_bound == cost(&solution.terms, objective)
                );
                assert!(solution.status == Status::Optimal || effort == Effort::Fast, "{seed} {options:?}");
                if strategy == Strategy::Chart
                    && effort == Effort::Exact
                    && (function.outputs == 1 || objective == Objective::Terms)
                {
                    assert_eq!(cost(&solution.terms, other), second, "{seed} {options:?}");
                }
            }
        }
    }
}

#[test]
fn models_equal_brute_force() {
    for seed in 0..200 {
        let function = small(seed);
        let (table, irredundant) = (function.table(), all_covers(&function, usize::MAX));
        let mut cases = vec![(CoverKind::Irredundant, Options::default(), irredundant.clone())];
        for (objective, strategy) in [Objective::Terms, Objective::Literals]
            .into_iter()
            .flat_map(|objective| STRATEGIES.map(|strategy| (objective, strategy)))
        {
            let least = irredundant.iter().map(|cover| cost(cover, objective)).min();
            let minimum = irredundant.iter().filter(|cover| Some(cost(cover, objective)) == least).cloned().collect();
            if objective == Objective::Terms
                || (0..function.outputs).all(|output| function.off.iter().any(|row| row.1 == output))
            {
                cases.push((CoverKind::Minimum, Options { objective, strategy, ..Options::default() }, minimum));
            }
        }
        for (kind, options, expected) in cases {
            let found = models(&table, kind, &options, &cpu(1)).unwrap();
            assert!(found.complete() && found.status() == Status::Optimal, "{seed} {options:?}");
            assert_eq!(found.count(), expected.len().into(), "{seed} {options:?}");
            assert_eq!(found.iter().collect::<Vec<_>>(), expected);
            let having = |term: &Term| expected.iter().filter(|cover| cover.contains(term)).count();
            assert!(
                found
                    .shares()
                    .iter()
                    .all(|(term, share)| (share * expected.len() as f64 - having(term) as f64).abs() < 1e-6)
            );
            assert_eq!(
                found.common(),
                expected[0].iter().filter(|term| having(term) == expected.len()).cloned().collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn both_strategies_prove_the_same_minimum_and_count_the_same_models() {
    for seed in 0..12 {
        let levels = if seed % 2 == 0 { vec![2; 12] } else { vec![3, 2, 4, 3, 2, 5, 3, 3] };
        let table = Function::random(seed, &levels, 1, 30 + 3 * seed as usize, 40).table();
        let objective = if seed % 3 == 0 { Objective::Literals } else { Objective::Terms };
        let [listed, generated] = STRATEGIES.map(|strategy| {
            let options = Options { effort: Effort::Exact, objective, strategy, ..Options::default() };
            let (solution, all) = (
                minimize(&table, &options, &cpu(2)).unwrap(),
                models(&table, CoverKind::Minimum, &options, &cpu(2)).unwrap(),
            );
            assert!(solution.status == Status::Optimal && all.complete() && all.covers.cost == solution.lower_bound);
            (solution.lower_bound, all.count(), all.range(0_u8, 50))
        });
        assert_eq!(listed, generated, "{seed}");
    }
}

#[test]
fn threads_and_back_ends_do_not_change_the_answer() {
    let runs = every_run();
    for (seed, inputs, rows, effort) in [
        (1, 14, 60, Effort::Default),
        (2, 24, 40, Effort::Exact),
        (3, 40, 100, Effort::Fast),
        (4, 13, 130, Effort::Fast),
    ] {
        let table = Function::random(seed, &vec![2; inputs], 1, rows, rows).table();
        for strategy in [Strategy::Auto, Strategy::Generate] {
            let answer = |run| {
                let Solution { terms, lower_bound, .. } =
                    minimize(&table, &Options { effort, strategy, ..Options::default() }, run).unwrap();
                (terms, lower_bound)
            };
            let first = answer(&runs[0]);
            runs[1..].iter().for_each(|run| assert_eq!(answer(run), first, "{seed} {:?}", run.resources()));
        }
    }
}

#[test]
fn separate_outputs_get_their_own_minima() {
    let function = Function::random(1, &[2; 5], 3, 20, 40);
    let solution = minimize(&function.table(), &Options { separate: true, ..Options::default() }, &cpu(1)).unwrap();
    let alone = |output: usize| {
        let rows = |rows: &[(Vec<usize>, usize)]| {
            rows.iter().filter(|row| row.1 == output).map(|row| (row.0.clone(), 0)).collect()
        };
        let alone = Function { outputs: 1, on: rows(&function.on), off: rows(&function.off), ..function.clone() };
        alone.minimum_covers(&alone.primes(5))[0].len()
    };
    assert_eq!((solution.status, solution.size()), (Status::Optimal, (0..3).map(alone).sum()));
    assert!(function.is_covered_by(&solution.terms) && solution.terms.iter().all(|term| term.outputs.len() == 1));
}

fn hard() -> (Function, Table, Options) {
    let function = Function::random(1, &[2; 60], 1, 300, 300);
    let table = function.table();
    (function, table, Options { effort: Effort::Exact, ..Options::default() })
}

#[test]
fn a_time_limit_returns_the_best_so_far() {
    let (function, table, options) = hard();
    for seconds in [0.0, 0.3] {
        let run = Run::new(&Resources { time_limit: Some(seconds), ..Resources::default() }).unwrap();
        let solution = minimize(&table, &options, &run).unwrap();
        assert_eq!((solution.status, solution.stopped), (Status::Feasible, Some(Stop::TimeLimit)));
        assert!(function.is_covered_by(&solution.terms));
    }
}

#[test]
fn the_callback_sees_progress_on_its_own_thread_and_cancels() {
    let ((function, table, options), caller) = (hard(), std::thread::current().id());
    let run = cpu(3).on_progress(move |progress| {
        assert_eq!(std::thread::current().id(), caller);
        if progress.best.is_some() && !progress.phase.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let solution = minimize(&table, &options, &run).unwrap();
    assert_eq!(solution.stopped, Some(Stop::Cancelled));
    assert!(function.is_covered_by(&solution.terms) && solution.summary().contains("cancelled"));
}

#[test]
fn a_memory_limit_returns_the_best_so_far() {
    let function = Function::random(1, &[2; 15], 1, 150, 150);
    let run = Run::new(&Resources { memory_limit: Some(0.1), ..Resources::default() }).unwrap();
    let solution = minimize(&function.table(), &Options { effort: Effort::Exact, ..Options::default() }, &run).unwrap();
    assert_eq!((solution.status, solution.stopped), (Status::Feasible, Some(Stop::MemoryLimit)));
    assert!(function.is_covered_by(&solution.terms));
}

#[test]
fn a_list_of_models_that_a_limit_cuts_is_flagged() {
    let function = Function::random(1, &[2; 12], 1, 40, 40);
    let found = models(
        &function.table(),
        CoverKind::Irredundant,
        &Options { effort: Effort::Fast, ..Options::default() },
        &cpu(2),
    )
    .unwrap();
    assert!(!found.complete() && found.summary().contains("not complete"));
    assert_eq!(found.range(0_u8, 1)[0].len() as u64, found.covers.lower_bound);
    assert!(found.iter().take(50).all(|model| function.is_covered_by(&model)));
}

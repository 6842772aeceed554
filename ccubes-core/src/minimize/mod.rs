//! The driver that joins the search and the cover.

mod circuit;
mod generate;
mod job;
mod listed;
mod models;
mod pool;
mod sparse;
mod ties;

pub use models::{Models, models};

use crate::bits::{self, BitMatrix};
use crate::budget::Budget;
use crate::search::{self, Estimate, Matrix};
use crate::table::cubes;
use crate::{Error, Objective, Options, Result, Run, Solution, Space, Status, Stop, Strategy, Table, Term};
use generate::Generator;
use job::Job;

/// A smallest cover of the table, or the best that the effort and the run's limits find, with a lower bound.
///
/// ```
/// use ccubes_core::{Options, Run, Status, Table, minimize};
///
/// let table = Table::from_strings(&["101111", "011111"], Some(&["000111", "001011", "001101", "001110"]), &[])?;
/// let solution = minimize(&table, &Options::default(), &Run::default())?;
/// assert_eq!((solution.formula(0).as_str(), solution.status), ("C*D*E*F", Status::Optimal));
/// # Ok::<(), ccubes_core::Error>(())
/// ```
pub fn minimize(table: &Table, options: &Options, run: &Run) -> Result<Solution> {
    let table = &*phased(table, options, run)?;
    let outputs = table.space().outputs().len();
    let mut outcome = Outcome::default();
    if options.separate && outputs > 1 {
        for output in 0..outputs {
            let part = Problem::new(&table.output(output)?, options, run).solve(1.0 / (outputs as f64).sqrt())?;
            outcome.terms.extend(part.terms.into_iter().map(|term| Term { outputs: vec![output], ..term }));
            (outcome.lower, outcome.stopped) = (outcome.lower + part.lower, outcome.stopped.or(part.stopped));
        }
    } else {
        outcome = Problem::new(table, options, run).solve(1.0)?;
        if outputs > 1 {
            sparse::trim_outputs(table, &mut outcome.terms, run);
        }
    }
    let Outcome { mut terms, lower, stopped } = outcome;
    terms.sort_unstable();
    let cost = terms.iter().map(|term| options.objective.cost(term.literals.len())).sum();
    if let Some(mismatch) = table.verify(&terms) {
        return Err(Error::Internal(format!("the cover is wrong at {}", mismatch.point.describe(table.space()))));
    }
    if lower > cost {
        return Err(Error::Internal(format!("the bound {lower} is above a cover of cost {cost}")));
    }
    let status = Status::of(cost, lower);
    let stopped = (status == Status::Feasible).then(|| options.effort.reason(stopped));
    Ok(Solution {
        space: table.space().clone(),
        terms,
        status,
        objective: options.objective,
        lower_bound: lower,
        stopped,
        backend: run.backend_used(),
    })
}

/// The table with the outputs' phases that the options ask for.
fn phased<'a>(table: &'a Table, options: &Options, run: &Run) -> Result<std::borrow::Cow<'a, Table>> {
    let complement: Vec<_> = table.space().complement().iter().map(|&given| given || options.product_of_sums).collect();
    table.with_complement(&complement, run)
}

/// The error for an ON point that no permitted prime covers.
fn no_cover(space: &Space, point: &[u64], options: &Options) -> Error {
    let point = Term::from_cube(space, point).describe(space);
    Error::NoCover(match options.max_literals {
        Some(limit) => format!("no term of at most {limit} literals covers {point} and no OFF point; raise the limit"),
        None => format!("no permitted term covers {point} and no OFF point"),
    })
}

#[derive(Default)]
struct Outcome {
    terms: Vec<Term>,
    lower: u64,
    stopped: Option<Stop>,
}

/// A table made ready for the search.
struct Problem<'a> {
    table: &'a Table,
    options: &'a Options,
    run: &'a Run,
    /// The ON cubes that `constant` leaves to be covered.
    on: BitMatrix,

    /// The term without literals, where it costs nothing and covers something: the solvers want costs of at least 1.
    constant: Option<Term>,
}

impl<'a> Problem<'a> {
    fn new(table: &'a Table, options: &'a Options, run: &'a Run) -> Self {
        let (space, mut problem) = (table.space(), Self { table, options, run, on: table.on.clone(), constant: None });
        if options.objective == Objective::Literals {
            let (regions, allowed) = (
                space.split_outputs(&space.universe()),
                space.by_output(table.on.iter().chain(table.dont_care.iter())),
            );
            let off = table.off.as_ref().map(|off| space.by_output(off.iter()));
            let everywhere = |&output: &usize| match &off {
                Some(off) => off[output].is_empty(),
                None => cubes::find_gap(space, regions.row(output), &allowed[output]).is_none(),
            };
            let outputs: Vec<_> = (0..space.outputs().len()).filter(everywhere).collect();
            problem.on = BitMatrix::from_rows(
                space.width(),
                table.on.iter().filter(|row| !outputs.contains(&space.output_of(row))),
            );
            problem.constant = (problem.on.len() < table.on.len()).then_some(Term { literals: Vec::new(), outputs });
        }
        problem
    }

    fn no_cover(&self, point: &[u64]) -> Error {
        no_cover(self.table.space(), point, self.options)
    }

    /// The ticks in which `fast` is done. They grow with the table, though more slowly than other minimizers' times do.
    fn quick(&self) -> f64 {
        let cells = (self.on.len() + self.table.off.as_ref().map_or(0, BitMatrix::len)) as f64
            * self.table.space().width() as f64
            / 2.0;
        (5e6 + 0.16 * cells * cells).min(2e3 * cells + 6e6).min(5e8)
    }

    /// Minimizes with this `share` of the effort.
    fn solve(&self, share: f64) -> Result<Outcome> {
        let observed = self.table.off.as_ref().filter(|_| self.table.has_only_points());
        let mut budget = self.options.effort.budget(if observed.is_some() { self.quick() } else { 3e6 });
        if self.options.effort == crate::Effort::Default {
            budget = Budget::new(budget.left() as f64 * share);
        }
        let mut outcome = match observed {
            Some(off) => self.cover_points(off, budget)?,
            None => circuit::solve(self, &mut budget)?,
        };
        if let Some(constant) = &self.constant {
            let cover: Vec<_> = outcome.terms.iter().map(|term| term.to_cube(self.table.space())).collect();
            let is_needed = self.table.missed(cover.iter().map(Vec::as_slice)).next().is_some();
            outcome.terms.extend(is_needed.then(|| constant.clone()));
        }
        if let Some(stop) = outcome.stopped.filter(|&stop| stop != Stop::Effort) {
            self.patch(&mut outcome.terms, stop)?;
        }
        Ok(outcome)
    }

    /// Covers a table of observed rows. A limit may leave the cover unfinished.
    fn cover_points(&self, off: &BitMatrix, budget: Budget) -> Result<Outcome> {
        let matrix = Matrix::new(self.table, &self.on, off);
        let mut job = Job::new(&matrix, self.options, budget, self.run);
        let is_listed = match self.worth_listing(&job, self.options.effort.pick(5e3, 3e4, 3e4)) {
            Some(estimate) if !job.is_whole => listed::solve(&mut job, &estimate)?,
            _ => job.is_whole,
        };
        if !is_listed {
            Generator::new(&mut job).solve(self.quick() as u64)?;
        }
        let (stopped, spent) = (job.must_stop().filter(|_| !job.is_proven()), budget.left() - job.budget.left());
        let (pool, mut best) = (&job.pool, job.best.clone());
        if job.is_whole {
            let second = |column: usize| self.options.objective.other().cost(matrix.length(pool.terms.row(column)));
            best = ties::resolve(
                &pool.chart,
                second,
                (best, job.lower),
                ties::allowance(self.options.effort, pool.chart.columns.entries(), spent),
                self.run,
            );
        }
        let terms =
            best.iter().map(|&column| Term::from_literals(&matrix.space, pool.terms.row(column as usize))).collect();
        Ok(Outcome { terms, lower: job.lower, stopped })
    }

    /// The size of the search for all primes, if the strategy is to list them. `auto` does if they are at most `few`.
    fn worth_listing(&self, job: &Job, few: f64) -> Option<Estimate> {
        if self.options.strategy == Strategy::Generate {
            return None;
        }
        let affordable = (job.budget.left() as f64 / 3.0).min(few * 3e3 + self.quick());
        let estimate = search::estimate(job.matrix, &job.query(), affordable, self.run);
        log::debug!("there are about {:.2e} primes, at {:.2e} ticks", estimate.total(), estimate.work);
        let is_few = estimate.total() <= few.max(4.0 * job.matrix.on_rows() as f64) && estimate.work <= affordable;
        (is_few || self.options.strategy == Strategy::Chart).then_some(estimate)
    }

    /// Makes a cover that `stop` cut short whole, with the ON cubes that it misses.
    fn patch(&self, terms: &mut Vec<Term>, stop: Stop) -> Result<()> {
        let space = self.table.space();
        let cover: Vec<_> = terms.iter().map(|term| term.to_cube(space)).collect();
        for (cube, _) in self.table.missed(cover.iter().map(Vec::as_slice)) {
            let term = Term::from_cube(space, cube);
            let is_named = |literal: &crate::Literal| {
                space.has_level_sets()
                    || matches!(literal.levels[..], [level] if !bits::get(&self.table.unnamed, space.field(literal.input).start + level))
            };
            if term.literals.len() > self.options.max_literals.unwrap_or(usize::MAX)
                || !term.literals.iter().all(is_named)
            {
                return Err(Error::Limit(format!("{stop} before any cover of permitted terms was found")));
            }
            terms.push(term);
        }
        Ok(())
    }
}

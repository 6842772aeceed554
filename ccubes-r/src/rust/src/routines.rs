//! The steps that R's QCA package leaves to native code, and those that it spends its time on, in its own shapes.

use ccubes_core::qca::{Out, Reason, SolutionOptions, TruthTable};
use ccubes_core::{Chart, CoverKind, Effort, Error, Result, Run, Status, Stop, Term, cover};
use extendr_api::prelude::*;

use crate::arguments::Arguments;
use crate::coded::{self, implicant_matrix};
use crate::convert::{Matrix, to_r};

/// Puts terms in the order that QCA numbers its models by. That is their natural order, except that where all terms name
/// a condition, the last term of the lowest level moves to the end.
fn in_qca_order(mut terms: Vec<Term>, table: &TruthTable) -> Vec<Term> {
    let level = |term: &Term, input| {
        term.literals.iter().find(|literal| literal.input == input).map_or(usize::MAX, |literal| literal.levels[0])
    };
    let inputs = 0..table.cases.conditions.len();
    let is_in_all = |terms: &[Term], input| terms.iter().all(|term| level(term, input) != usize::MAX);
    if terms.is_empty() || !inputs.clone().any(|input| is_in_all(&terms, input)) {
        return terms;
    }
    let first_row = |term: &Term| table.rows.iter().position(|row| term.matches(&row.levels));
    terms.sort_by_cached_key(|term| (term.literals.len(), first_row(term)));
    for input in inputs.rev() {
        terms.sort_by_cached_key(|term| level(term, input));
        if is_in_all(&terms, input) {
            let lowest = terms.partition_point(|term| level(term, input) == level(&terms[0], input));
            terms[lowest - 1..].rotate_left(1);
        }
    }
    terms.sort_by_key(|term| term.literals.len());
    terms
}

fn all_primes(table: &TruthTable, remainders: bool, options: &SolutionOptions, run: &Run) -> Result<Vec<Term>> {
    match table.implicants(remainders, options, run)? {
        (terms, None) => Ok(in_qca_order(terms, table)),
        (_, Some(stop)) => Err(Error::Limit(format!(
            "{stop} before all prime implicants were listed; cc_parsimonious() finds the models without that list"
        ))),
    }
}

fn chart_matrix(terms: &[Term], rows: &[Vec<usize>]) -> Robj {
    RMatrix::new_matrix(terms.len(), rows.len(), |term, row| Rbool::from(terms[term].matches(&rows[row]))).into()
}

/// A column for each model, with positions from 1 and padded with 0; `NULL` for no model.
fn model_matrix(models: &[Vec<usize>]) -> Robj {
    let Some(height) = models.iter().map(Vec::len).max() else { return ().into() };
    RMatrix::new_matrix(height, models.len(), |at, model| models[model].get(at).map_or(0, |&term| term as i32 + 1))
        .into()
}

/// Why a list of which the first `most` are returned is not whole, or `NA`.
fn shortfall(count: impl std::fmt::Display, exceeds: bool, stopped: Option<Stop>) -> Robj {
    to_r(&stopped.map(|stop| stop.to_string()).or(exceeds.then(|| format!("there are {count} models"))))
}

pub fn cubes(arguments: &mut Arguments) -> Result<Robj> {
    let (table, most) = (coded::table(arguments)?, arguments.value::<usize>(".most")?);
    let (options, run) = (arguments.options::<SolutionOptions>()?, arguments.run()?);
    crate::qca::check_witnesses(&table, &options)?;
    let models = ccubes_core::qca::parsimonious(&table, &options, &run)?.0.models;
    // One model needs no list of all primes, which may be vast. Nor does a list that is cut short deserve it.
    let exceeds = models.count > most.into();
    let primes = match models.reason {
        Some(Reason::Tautology | Reason::NothingToExplain) => models.terms.clone(),
        _ if options.first_min || exceeds || !models.complete => in_qca_order(models.terms.clone(), &table),
        _ => all_primes(&table, true, &options, &run)?,
    };
    let mut positions = vec![0; models.terms.len()];
    for (at, prime) in primes.iter().enumerate() {
        models.terms.binary_search(prime).into_iter().for_each(|term| positions[term] = at);
    }
    let mut sets = models.sets(0..most);
    for set in &mut sets {
        set.iter_mut().for_each(|term| *term = positions[*term]);
        set.sort_unstable();
    }
    sets.retain(|set| !set.is_empty());
    sets.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let positive: Vec<_> = table.rows_with(Out::Positive).map(|row| row.levels.clone()).collect();
    Ok(list!(
        primes = implicant_matrix(&primes, table.cases.conditions.len()),
        chart = chart_matrix(&primes, &positive),
        models = model_matrix(&sets),
        shortfall = shortfall(&models.count, exceeds, models.stopped)
    )
    .into())
}

pub fn qmc(arguments: &mut Arguments) -> Result<Robj> {
    let table = coded::table(arguments)?;
    let primes = all_primes(&table, false, &SolutionOptions::default(), &arguments.run()?)?;
    Ok(implicant_matrix(&primes, table.cases.conditions.len()))
}

/// Reads a logical matrix with a column for each prime.
fn chart(arguments: &mut Arguments) -> Result<Chart> {
    let matrix = Matrix::new(&arguments.object(".chart"))?;
    let rows = |prime| matrix.column(prime).iter().enumerate().filter(|&(_, &cell)| cell > 0.0).map(|(row, _)| row);
    Chart::new(matrix.height, (0..matrix.width).map(rows))
}

fn smallest(chart: &Chart, run: &Run) -> Result<Vec<usize>> {
    let cover = cover::minimum(chart, Effort::Exact, run)?;
    match cover.stopped.filter(|_| cover.status != Status::Optimal) {
        Some(stop) => Err(Error::Limit(format!("{stop} before a cover was proven smallest"))),
        None => Ok(cover.columns),
    }
}

pub fn findmin(arguments: &mut Arguments) -> Result<Robj> {
    let chart = chart(arguments)?;
    let cover = smallest(&chart, &arguments.run()?)?;
    Ok((0..chart.columns()).map(|prime| f64::from(cover.contains(&prime))).collect_robj())
}

pub fn solve_chart(arguments: &mut Arguments) -> Result<Robj> {
    let (chart, most) = (chart(arguments)?, arguments.value::<usize>(".most")?);
    let kind = if arguments.value("all_sol")? { CoverKind::Irredundant } else { CoverKind::Minimum };
    let (first_min, run): (bool, _) = (arguments.value("first_min")?, arguments.run()?);
    if first_min {
        return Ok(list!(models = model_matrix(&[smallest(&chart, &run)?]), shortfall = to_r(&())).into());
    }
    let covers = cover::all(&chart, kind, Effort::Exact, &run)?;
    let shortfall = shortfall(covers.count(), covers.count() > most.into(), covers.stopped);
    Ok(list!(models = model_matrix(&covers.range(0_u8, most)), shortfall = shortfall).into())
}

/// Which of `.terms` holds which of `.rows`. Both are implicant matrices; a dash in a row is in no literal.
pub fn covers(arguments: &mut Arguments) -> Result<Robj> {
    let (terms, rows) = (coded::terms(&arguments.object(".terms"))?, Matrix::new(&arguments.object(".rows"))?);
    let levels = |row| rows.row(row).map(|code| (code as usize).wrapping_sub(1)).collect();
    Ok(chart_matrix(&terms, &(0..rows.height).map(levels).collect::<Vec<_>>()))
}

/// The memberships in `.terms`, and the figures of `.models`: a row for each term of each, and a row for each whole.
pub fn fits(arguments: &mut Arguments) -> Result<Robj> {
    let (cases, terms) = (coded::cases(arguments)?, coded::terms(&arguments.object(".terms"))?);
    let positions = |model: Robj| model.as_integer_slice().into_iter().flatten().map(|&at| at as usize - 1).collect();
    let models: Vec<_> = arguments.object(".models").as_list().iter().flat_map(List::values).map(positions).collect();
    let fits = cases.fits(&terms, &models);
    let parts: Vec<_> = fits.iter().flat_map(|fit| &fit.terms).map(|t| [t.incl, t.pri, t.cov, t.unique_cov]).collect();
    let wholes: Vec<_> = fits.iter().map(|fit| [fit.incl, fit.pri, fit.cov]).collect();
    Ok(list!(
        memberships = List::from_values(terms.iter().map(|term| cases.membership(term))),
        terms = RMatrix::new_matrix(parts.len(), 4, |row, at| parts[row][at].unwrap_or(f64::na())),
        models = RMatrix::new_matrix(wholes.len(), 3, |row, at| wholes[row][at].unwrap_or(f64::na()))
    )
    .into())
}

pub fn easy_terms(arguments: &mut Arguments) -> Result<Robj> {
    let cases = coded::cases(arguments)?;
    let expected: Vec<String> = arguments.value(".expected")?;
    let mut terms = |name| coded::terms(&arguments.object(name));
    let easy = cases.easy_terms(&expected, &terms(".conservative")?, &terms(".parsimonious")?)?;
    Ok(implicant_matrix(&easy, cases.conditions.len()))
}

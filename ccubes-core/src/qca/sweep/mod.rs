//! Robustness: one analysis under every setting of a grid of cuts and calibration anchors, and how often each term and
//! each model survives.
//!
//! Settings with the same anchors share their cases and the fit of their rows, and settings that give the rows the same
//! outputs share their models. Most of a fine grid therefore costs no search.

mod axis;
mod tally;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use axis::Axis;
use axis::Parameter;

use super::cases::Selection;
use super::fit::{Scored, Sums, union};
use super::options::refuse;
use super::{Count, DataOptions, Intermediate, Kind, Out, Reason, Solution, SolutionOptions, TableOptions, TruthTable};
use crate::run::lock;
use crate::{Error, Frame, Result, Run, Stop, Term};

const MAX_SETTINGS: usize = 1_000_000;
/// The most settings in one task.
const TASK: usize = 64;

/// What to sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepOptions {
    /// The solution to find under each setting [default: intermediate with `dir_exp`, else parsimonious].
    pub kind: Option<Kind>,
    /// The grid: every combination of these values is tried.
    pub axes: Vec<Axis>,
}

/// One point of the grid, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The value on each axis.
    pub values: Vec<f64>,
    /// Why it was not analysed: its anchors or cuts are out of order, or the run was stopped.
    pub skipped: Option<String>,
    /// The number of positive rows.
    pub positive_rows: usize,
    /// The number of cases in no row.
    pub unplaced: usize,
    /// Why the solution is a constant or has no model.
    pub reason: Option<Reason>,
    /// The number of models.
    pub model_count: Count,
    /// Whether `models` has all the models that there are.
    pub complete: bool,
    /// Its models, as positions in [`Sweep::models`]; none where there is a `reason`. The first is the solution's first.
    pub models: Vec<usize>,
    /// The terms in some model, as positions in [`Sweep::terms`].
    pub terms: Vec<usize>,
    /// The first model's consistency.
    pub incl: Option<f64>,
    /// The first model's PRI.
    pub pri: Option<f64>,
    /// The first model's coverage.
    pub cov: Option<f64>,
}

/// How often a term or a model came up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Survival {
    /// In QCA's notation.
    pub text: String,
    /// The term, or the model's terms.
    pub terms: Vec<Term>,
    /// The number of settings that have it.
    pub settings: usize,
    /// That, as a share of the settings analysed.
    pub share: f64,
    /// The number of settings in which it has no rival: the term is in every model, or the model is the only one.
    pub unrivalled: usize,
}

/// The results of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// The kind of solution.
    pub kind: Kind,
    /// The outcome as it stands in a formula.
    pub outcome: String,
    /// The grid.
    pub axes: Vec<Axis>,
    /// Every setting, with the last axis changing fastest.
    pub settings: Vec<Setting>,
    /// How many of them were not skipped.
    pub analysed: usize,
    /// The terms, most frequent first.
    pub terms: Vec<Survival>,
    /// The models, most frequent first.
    pub models: Vec<Survival>,
    /// Where the cases stood that were left out for a missing value.
    pub dropped: Vec<String>,
    /// What cut the run short, if anything did.
    pub stopped: Option<Stop>,
}

/// The models of one truth table.
struct Solved {
    models: Arc<super::Models>,
    /// The first of them, as positions in their terms; none where there is a reason.
    sets: Vec<Vec<usize>>,
}

/// The rows that are no remainders, with their outputs.
type Signature = Vec<(Vec<usize>, Out)>;

struct Grid<'a> {
    selection: Selection,
    data: &'a DataOptions,
    cuts: &'a TableOptions,
    options: &'a SolutionOptions,
    kind: Kind,
    parameters: Vec<Parameter>,
    known: Mutex<FxHashMap<Signature, Arc<Solved>>>,
}

/// Analyses a frame under every setting of a grid. What the axes do not name stays as the other options have it. The
/// effort limits the models that are tallied for one setting, to 1,000 by default.
pub fn sweep(
    frame: &Frame,
    data: &DataOptions,
    cuts: &TableOptions,
    options: &SolutionOptions,
    sweep: &SweepOptions,
    run: &Run,
) -> Result<Sweep> {
    let kind = sweep.kind.unwrap_or(if options.dir_exp.is_empty() { Kind::Parsimonious } else { Kind::Intermediate });
    cuts.check()?;
    options.check(kind)?;
    let selection = Selection::new(frame, data)?;
    let cases = selection.cases(data)?;
    let parameters = sweep.axes.iter().map(|axis| axis.check(data, &selection)).collect::<Result<Vec<_>>>()?;
    let size = sweep.axes.iter().fold(1_usize, |size, axis| size.saturating_mul(axis.values.len()));
    refuse(&[
        (parameters.is_empty(), "a sweep needs at least one axis"),
        (parameters.iter().enumerate().any(|(at, p)| parameters[..at].contains(p)), "two axes vary the same parameter"),
        (size > MAX_SETTINGS, "the grid has over a million settings; take larger steps or fewer axes"),
    ])?;
    let extended = |points: Vec<Vec<f64>>, axis: &Axis| {
        points.iter().flat_map(|point| axis.values.iter().map(|&value| [&point[..], &[value]].concat())).collect()
    };
    let points: Vec<Vec<f64>> = sweep.axes.iter().fold(vec![Vec::new()], extended);
    let mut by_anchors = BTreeMap::<Vec<u64>, Vec<usize>>::new();
    for (index, point) in points.iter().enumerate() {
        let anchors = point.iter().zip(&parameters).filter(|(_, parameter)| matches!(parameter, Parameter::Anchor(..)));
        by_anchors.entry(anchors.map(|(value, _)| value.to_bits()).collect()).or_default().push(index);
    }
    let tasks: Vec<_> = by_anchors.values().flat_map(|indices| indices.chunks(TASK)).collect();
    let grid = Grid { selection, data, cuts, options, kind, parameters, known: Mutex::default() };
    let done = run.map(tasks.len(), size > TASK, |task| {
        let mut observed = None;
        let analyse = |&index: &usize| Ok((index, grid.analyse(&points[index], &mut observed, run)?));
        let results = tasks[task].iter().map(analyse).collect::<Result<Vec<_>>>();
        run.report(|progress| (progress.phase, progress.fraction) = ("sweep", Some(task as f64 / tasks.len() as f64)));
        results
    });
    let mut results = done.into_iter().collect::<Result<Vec<_>>>()?.concat();
    results.sort_unstable_by_key(|(index, _)| *index);
    let (mut settings, solved): (Vec<_>, Vec<_>) = results.into_iter().map(|(_, result)| result).unzip();
    let (terms, models) = tally::tally(&mut settings, &solved, &cases);
    let analysed = solved.iter().flatten().count();
    let (outcome, dropped, axes) = (cases.outcome, cases.dropped, sweep.axes.clone());
    Ok(Sweep { kind, outcome, axes, settings, analysed, terms, models, dropped, stopped: run.stopped() })
}

impl Grid<'_> {
    /// Analyses one setting. `observed` keeps the uncut table for the next setting with the same anchors.
    fn analyse(
        &self,
        values: &[f64],
        observed: &mut Option<TruthTable>,
        run: &Run,
    ) -> Result<(Setting, Option<Arc<Solved>>)> {
        let blank = Setting { values: values.to_vec(), ..Setting::default() };
        let (mut data, mut cuts) = (self.data.clone(), self.cuts.clone());
        for (&value, parameter) in values.iter().zip(&self.parameters) {
            match *parameter {
                Parameter::InclCut => cuts.incl_cut[0] = value,
                Parameter::PriCut => cuts.pri_cut = value,
                Parameter::NCut => cuts.n_cut = value as usize,
                Parameter::Anchor(column, anchor) => data.calibrate[column].1.thresholds[anchor] = value,
            }
        }
        let ordered = data.calibrate.iter().try_for_each(|(_, calibration)| calibration.check()).and(cuts.check());
        if let Some(why) = ordered.err().map(|error| error.to_string()).or(run.stopped().map(|stop| stop.to_string())) {
            return Ok((Setting { skipped: Some(why), ..blank }, None));
        }
        let analysis = || {
            let uncut = match observed {
                Some(table) => table,
                None => observed.insert(TruthTable::observe(self.selection.cases(&data)?, run)?),
            };
            let table = Arc::new(uncut.clone().cut(&cuts)?);
            Ok((self.solve(&table, run)?, table))
        };
        let (solved, table) = match ({ analysis }(), run.stopped()) {
            (Err(Error::Limit(_)), Some(stop)) => {
                return Ok((Setting { skipped: Some(stop.to_string()), ..blank }, None));
            }
            (result, _) => result?,
        };
        let sums = solved.sets.first().map(|set| {
            let terms: Vec<_> =
                set.iter().map(|&term| Scored::term(&table.cases, &solved.models.terms[term])).collect();
            Sums::new(&union(table.cases.names.len(), &terms), &table.cases.scores)
        });
        let super::Models { reason, count, complete, .. } = &*solved.models;
        let setting = Setting {
            positive_rows: table.rows_with(Out::Positive).count(),
            unplaced: table.unplaced.len(),
            reason: *reason,
            model_count: count.clone(),
            complete: *complete && (reason.is_some() || *count == solved.sets.len().into()),
            incl: sums.and_then(|sums| sums.incl()),
            pri: sums.and_then(|sums| sums.pri()),
            cov: sums.and_then(|sums| sums.cov()),
            ..blank
        };
        Ok((setting, Some(solved)))
    }

    fn solve(&self, table: &Arc<TruthTable>, run: &Run) -> Result<Arc<Solved>> {
        // With a consistency among the options, the models depend on the cases and not on the rows alone.
        let signature = (self.options.pi_cons == 0.0 && self.options.sol_cons == 0.0).then(|| -> Signature {
            table.rows.iter().filter(|row| row.out != Out::Remainder).map(|row| (row.levels.clone(), row.out)).collect()
        });
        if let Some(solved) = signature.as_ref().and_then(|signature| lock(&self.known).get(signature).cloned()) {
            return Ok(solved);
        }
        let models = match self.kind {
            Kind::Intermediate => Intermediate::solve(table.clone(), self.options, run)?.solution.models,
            kind => Solution::solve(kind, table.clone(), self.options, run)?.models,
        };
        let most = if models.reason.is_some() { 0 } else { self.options.effort.pick(100, 1000, 1_000_000) };
        let solved = Arc::new(Solved { sets: models.sets(0..most), models });
        Ok(signature.map_or(solved.clone(), |signature| lock(&self.known).entry(signature).or_insert(solved).clone()))
    }
}

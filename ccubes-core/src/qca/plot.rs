//! The data behind four pictures: the XY plot, the configuration chart, the prime implicant chart and a sweep's heat map.

use serde::{Deserialize, Serialize};

use super::fit::Scored;
use super::implicants::Implicants;
use super::{Count, Fit, FormulaFit, Intermediate, Kind, Out, Reason, Setting, Solution, Sweep, TermFit};
use crate::{Error, Result, Run, Stop, Term};

/// What a case's place in an XY plot says about the claim, in the terms of set-theoretic case selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseKind {
    /// In both sets, and on the right side of the diagonal.
    Typical,
    /// In both sets, but on the wrong side of the diagonal.
    DeviantInDegree,
    /// In the claimed subset, and not in its superset.
    DeviantInKind,
    /// In the claimed superset alone.
    Uncovered,
    /// In neither set.
    Irrelevant,
}

/// A case in an XY plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Its name.
    pub case: String,
    /// Its membership in the expression.
    pub x: f64,
    /// Its membership in the outcome.
    pub y: f64,
    /// Its zone of the plot.
    pub kind: CaseKind,
}

/// Membership in an expression against membership in the outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct XyPlot {
    /// The expression.
    pub x_label: String,
    /// The outcome.
    pub y_label: String,
    /// Whether the claim is necessity, so that consistent cases lie below the diagonal and not above it.
    pub necessity: bool,
    /// The parameters of fit for that claim, under QCA's names.
    pub figures: Vec<(String, Option<f64>)>,
    /// The cases.
    pub points: Vec<Point>,
}

impl FormulaFit {
    /// The parameters of fit of the formula's claim, under QCA's names.
    pub fn figures(&self) -> [(&'static str, Option<f64>); 3] {
        let Fit { incl, pri, cov, ron, .. } = self.fit;
        if self.necessity {
            [("inclN", cov), ("RoN", ron), ("covN", incl)]
        } else {
            [("inclS", incl), ("PRI", pri), ("covS", cov)]
        }
    }

    /// The formula's XY plot.
    pub fn xy_plot(&self) -> XyPlot {
        let point = |((case, &x), &y): ((&String, &f64), &f64)| {
            let (subset, superset) = if self.necessity { (y, x) } else { (x, y) };
            let kind = match (subset > 0.5, superset > 0.5) {
                (true, true) if super::fit::reaches(Some(superset), subset) => CaseKind::Typical,
                (true, true) => CaseKind::DeviantInDegree,
                (true, false) => CaseKind::DeviantInKind,
                (false, true) => CaseKind::Uncovered,
                (false, false) => CaseKind::Irrelevant,
            };
            Point { case: case.clone(), x, y, kind }
        };
        XyPlot {
            x_label: self.fit.text.clone(),
            y_label: self.cases.outcome.clone(),
            necessity: self.necessity,
            figures: self.figures().map(|(name, figure)| (name.into(), figure)).into(),
            points: self.cases.names.iter().zip(&self.scores).zip(&self.cases.scores).map(point).collect(),
        }
    }
}

/// A condition's part in a term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Whether a 0/1 or fuzzy condition is present or absent; none for other conditions.
    pub present: Option<bool>,
    /// The label of the level.
    pub level: String,
    /// Whether the literal is core: it belongs to a parsimonious term that lies within this term. Else it is peripheral.
    pub core: bool,
}

/// A model as a grid of conditions and terms, with its core and peripheral conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConfigurationChart {
    /// The outcome.
    pub outcome: String,
    /// The names of the conditions.
    pub conditions: Vec<String>,
    /// For each term, a mark for each condition that it names.
    pub marks: Vec<Vec<Option<Mark>>>,
    /// The fit of the model and of its terms.
    pub fit: Fit,
    /// The parsimonious model that decides what is core, if one does.
    pub parsimonious: Option<String>,
}

/// A column of a [`PrimeChart`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChartPrime {
    /// The prime implicant.
    pub term: Term,
    /// Its notation and its fit.
    pub fit: TermFit,
    /// The rows that it covers, as positions in [`PrimeChart::rows`].
    pub covers: Vec<usize>,
    /// The share of the models that have it.
    pub share: f64,
    /// Whether all of them do.
    pub essential: bool,
}

/// Which prime implicant covers which positive row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrimeChart {
    /// The numbers of the positive rows.
    pub rows: Vec<Count>,
    /// The prime implicants, in order.
    pub primes: Vec<ChartPrime>,
    /// Why some may be missing.
    pub stopped: Option<Stop>,
}

impl Solution {
    /// A model's XY plot. For one of its terms, see [`Cases::fit`](super::Cases::fit).
    pub fn xy_plot(&self, model: usize) -> Result<XyPlot> {
        Ok(self.table.cases.fit(&self.model(model)?.fit.text)?.xy_plot())
    }

    /// A model's configuration chart. In a parsimonious model all conditions are core, and in others none is; see
    /// [`Solution::configuration_against`] and [`Intermediate::configuration`].
    pub fn configuration(&self, model: usize) -> Result<ConfigurationChart> {
        self.configuration_against(model, (self.kind == Kind::Parsimonious).then_some((self, model)))
    }

    /// A model's configuration chart, with what is core decided by a model of a parsimonious solution of the same table.
    pub fn configuration_against(&self, model: usize, core: Option<(&Solution, usize)>) -> Result<ConfigurationChart> {
        if core.is_some_and(|(other, _)| other.kind != Kind::Parsimonious || other.table != self.table) {
            return Err(Error::InvalidOption(
                "core conditions come from a parsimonious solution of the same table".into(),
            ));
        }
        let (cases, model) = (&self.table.cases, self.model(model)?);
        let core = core.map(|(solution, model)| solution.model(model)).transpose()?;
        let marks = |term: &Term| {
            let within = |short: &&Term| short.literals.iter().all(|literal| term.literals.contains(literal));
            let shorter: Vec<_> = core.iter().flat_map(|model| &model.terms).filter(within).collect();
            let mut marks = vec![None; cases.conditions.len()];
            for literal in &term.literals {
                let (condition, level) = (&cases.conditions[literal.input], literal.levels[0]);
                marks[literal.input] = Some(Mark {
                    present: condition.variable.is_binary().then_some(level == 1),
                    level: condition.label(level).into(),
                    core: shorter.iter().any(|short| short.literals.contains(literal)),
                });
            }
            marks
        };
        Ok(ConfigurationChart {
            outcome: cases.outcome.clone(),
            conditions: cases.conditions.iter().map(|condition| condition.variable.name.clone()).collect(),
            marks: model.terms.iter().map(marks).collect(),
            fit: model.fit,
            parsimonious: core.map(|model| model.fit.text),
        })
    }

    /// The chart of the terms that are in some model. It needs no search.
    pub fn term_chart(&self) -> PrimeChart {
        self.chart(self.models.terms.clone(), self.models.stopped, &Run::default())
    }

    /// The chart of all prime implicants, after `row_dom`. A wide table can have millions.
    pub fn prime_chart(&self, run: &Run) -> Result<PrimeChart> {
        if matches!(self.models.reason, Some(Reason::NothingToExplain | Reason::Tautology)) {
            return Ok(self.term_chart());
        }
        let (mut terms, mut stopped) = (Vec::new(), None);
        for used in self.counterfactuals() {
            let listed = Implicants::list(&self.table, used, &self.options, run)?;
            terms.extend(listed.terms);
            stopped = stopped.or(listed.stopped);
        }
        terms.sort();
        terms.dedup();
        Ok(self.chart(terms, stopped, run))
    }

    fn chart(&self, terms: Vec<Term>, stopped: Option<Stop>, run: &Run) -> PrimeChart {
        let (rows, count): (Vec<_>, _) = (self.table.rows_with(Out::Positive).collect(), terms.len());
        let prime = |term: Term| {
            let position = self.models.terms.binary_search(&term).ok();
            ChartPrime {
                fit: Scored::term(&self.table.cases, &term).fit,
                covers: (0..rows.len()).filter(|&row| term.matches(&rows[row].levels)).collect(),
                share: position.map_or(0.0, |position| self.models.shares[position]),
                essential: position.is_some_and(|position| self.models.essential.contains(&position)),
                term,
            }
        };
        // A stopped run still gets the first primes, which cost next to nothing.
        let timely = terms.into_iter().enumerate().take_while(|(at, _)| at % 1024 < 1023 || run.stopped().is_none());
        let primes: Vec<_> = timely.map(|(_, term)| prime(term)).collect();
        let stopped = stopped.or(run.stopped().filter(|_| primes.len() < count));
        PrimeChart { rows: rows.iter().map(|row| row.number.clone()).collect(), primes, stopped }
    }
}

impl Intermediate {
    /// A model's configuration chart. What is core is decided by the parsimonious model of the first pair that gives it.
    pub fn configuration(&self, model: usize) -> Result<ConfigurationChart> {
        let gives = |&pair: &usize| self.pair_models(pair).is_ok_and(|models| models.contains(&model));
        let (pair, parsimonious) = ((0..self.pairs.len()).find(gives), self.parsimonious());
        self.configuration_against(model, pair.map(|pair| (&*parsimonious, self.pairs[pair].parsimonious)))
    }
}

/// What a heat map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The share of settings that have the model at this position of [`Sweep::models`].
    Model(usize),
    /// The share of settings that have the term at this position of [`Sweep::terms`].
    Term(usize),
    /// The first model's consistency.
    Incl,
    /// The first model's PRI.
    Pri,
    /// The first model's coverage.
    Cov,
    /// The first model's number of terms.
    Size,
    /// The number of positive rows.
    PositiveRows,
}

/// A measure over two axes of a sweep, averaged over the other axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    /// What the cells show.
    pub title: String,
    /// The horizontal axis.
    pub x: super::Axis,
    /// The vertical axis; none for a single row.
    pub y: Option<super::Axis>,
    /// A row for each value of `y`, with a cell for each value of `x`. A cell is empty where no setting has a value.
    pub cells: Vec<Vec<Option<f64>>>,
    /// The same grid with the most frequent model of each cell, as a position in [`Sweep::models`].
    pub models: Vec<Vec<Option<usize>>>,
}

impl Sweep {
    /// The heat map of a measure over the axes at these positions.
    pub fn heat_map(&self, x: usize, y: Option<usize>, measure: Measure) -> Result<HeatMap> {
        let missing = |what: &str, at: usize| Error::InvalidOption(format!("the sweep has no {what} at position {at}"));
        let axis = |at: usize| self.axes.get(at).cloned().ok_or_else(|| missing("axis", at));
        let (across, down) = (axis(x)?, y.map(axis).transpose()?);
        super::options::refuse(&[(y == Some(x), "a heat map needs two different axes")])?;
        let share = |item: Option<&super::Survival>| item.map(|item| format!("Share of settings with {}", item.text));
        let title = match measure {
            Measure::Model(at) => share(self.models.get(at)).ok_or_else(|| missing("model", at))?,
            Measure::Term(at) => share(self.terms.get(at)).ok_or_else(|| missing("term", at))?,
            Measure::Incl => "Consistency".into(),
            Measure::Pri => "PRI".into(),
            Measure::Cov => "Coverage".into(),
            Measure::Size => "Terms in the first model".into(),
            Measure::PositiveRows => "Positive rows".into(),
        };
        let value = |setting: &&Setting| match measure {
            Measure::Model(at) => Some(f64::from(setting.models.contains(&at))),
            Measure::Term(at) => Some(f64::from(setting.terms.contains(&at))),
            Measure::Incl => setting.incl,
            Measure::Pri => setting.pri,
            Measure::Cov => setting.cov,
            Measure::Size => setting.models.first().map(|&model| self.models[model].terms.len() as f64),
            Measure::PositiveRows => Some(setting.positive_rows as f64),
        };
        let place = |index: usize, at: usize| {
            index / self.axes[at + 1..].iter().map(|axis| axis.values.len()).product::<usize>()
                % self.axes[at].values.len()
        };
        let mut grid = vec![vec![Vec::new(); across.values.len()]; down.as_ref().map_or(1, |axis| axis.values.len())];
        for (index, setting) in self.settings.iter().enumerate().filter(|(_, setting)| setting.skipped.is_none()) {
            grid[y.map_or(0, |y| place(index, y))][place(index, x)].push(setting);
        }
        let mean = |cell: &Vec<&Setting>| {
            let values: Vec<_> = cell.iter().filter_map(value).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let commonest = |cell: &Vec<&Setting>| {
            let mut models: Vec<_> = cell.iter().flat_map(|setting| &setting.models).collect();
            models.sort_unstable();
            models.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len()).map(|same| *same[0])
        };
        let cells = grid.iter().map(|row| row.iter().map(mean).collect()).collect();
        let models = grid.iter().map(|row| row.iter().map(commonest).collect()).collect();
        Ok(HeatMap { title, x: across, y: down, cells, models })
    }
}

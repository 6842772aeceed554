//! The sheets and reports of cases, truth tables, formulas and necessity.

use super::{Cell, NAMED, Report, Sheet, abridged, dropped_note, plural};
use crate::qca::{Cases, Count, Fit, FormulaFit, ListedRow, Necessity, Out, Superset, TruthTable};

impl Cases {
    fn condition_names(&self) -> Vec<&str> {
        self.conditions.iter().map(|condition| condition.variable.name.as_str()).collect()
    }

    fn named(&self, cases: &[usize], most: usize) -> Cell {
        abridged(cases.iter().map(|&case| self.names[case].clone()), most, ",").into()
    }

    /// A row's levels: numbers where all of a condition's labels are, and else text.
    fn level_cells<'a>(&'a self, levels: &'a [usize]) -> impl Iterator<Item = Cell> {
        self.conditions.iter().zip(levels).map(|(condition, &level)| {
            let number =
                |level| condition.label(level).parse().ok().filter(|n: &u64| n.to_string() == condition.label(level));
            let numeric = (0..condition.radix()).all(|level| number(level).is_some());
            number(level).filter(|_| numeric).map_or_else(|| condition.label(level).into(), Cell::Whole)
        })
    }

    /// The calibrated data: a row for each case, with its conditions and its membership in the outcome.
    pub fn sheet(&self) -> Sheet {
        let row = |case: usize| {
            let levels: Vec<_> = self.conditions.iter().map(|condition| condition.codes[case].unwrap_or(0)).collect();
            let cells =
                self.level_cells(&levels).zip(&self.conditions).map(|(cell, condition)| match &condition.scores {
                    Some(scores) => Some(scores[case]).filter(|_| condition.codes[case] != Some(2)).into(),
                    None => cell,
                });
            [self.names[case].clone().into()]
                .into_iter()
                .chain(cells)
                .chain([Cell::Figure(self.scores[case])])
                .collect()
        };
        Sheet::around(&["case"], &self.condition_names(), &[&self.outcome], (0..self.names.len()).map(row))
    }

    /// Rows listed from a [`RowSet`](crate::qca::RowSet), with their numbers and levels.
    pub fn rows_sheet(&self, rows: &[ListedRow]) -> Sheet {
        let row =
            |row: &ListedRow| [Cell::from(&row.number)].into_iter().chain(self.level_cells(&row.levels)).collect();
        Sheet::around(&["row"], &self.condition_names(), &[], rows.iter().map(row))
    }

    /// The size of a set of rows, and some of them.
    pub fn rows_report(&self, title: &str, count: &Count, rows: &[ListedRow]) -> Report {
        let hidden = if *count > rows.len().into() { format!(" Shown: {}.", rows.len()) } else { String::new() };
        Report::titled(title.into()).lines([format!("{}.{hidden}", plural(count, "row"))]).sheet(self.rows_sheet(rows))
    }

    /// A row for each term of a fit, and a last one under `label` for the whole. A cell names at most `named` cases.
    pub fn fit_sheet(&self, fit: &Fit, label: &str, named: usize) -> Sheet {
        let terms = fit.terms.iter().map(|term| {
            let figures = [term.incl, term.pri, term.cov, term.unique_cov].map(Cell::from);
            [&[term.text.clone().into()], &figures[..], &[self.named(&term.cases, named)]].concat()
        });
        let whole = vec![label.into(), fit.incl.into(), fit.pri.into(), fit.cov.into(), Cell::Empty, "".into()];
        Sheet::new(&["term", "inclS", "PRI", "covS", "covU", "cases"], terms.chain([whole]))
    }
}

impl TruthTable {
    /// The listed rows. A cell names at most `named` cases.
    pub fn sheet(&self, named: usize) -> Sheet {
        let rows = self.rows.iter().map(|row| {
            let cases = self.cases.named(&row.cases, named);
            let after = [row.out.symbol().into(), row.cases.len().into(), row.incl.into(), row.pri.into(), cases];
            [Cell::from(&row.number)].into_iter().chain(self.cases.level_cells(&row.levels)).chain(after).collect()
        });
        Sheet::around(&["row"], &self.cases.condition_names(), &["OUT", "n", "incl", "PRI", "cases"], rows)
    }

    /// What a reader must know about cases that are in no row, or were left out.
    pub fn notes(&self) -> Vec<String> {
        let names = self.cases.condition_names();
        let unplaced = self.unplaced.iter().map(|unplaced| {
            let conditions: Vec<_> = unplaced.conditions.iter().map(|&input| names[input]).collect();
            format!("{} ({})", self.cases.names[unplaced.case], conditions.join(", "))
        });
        let unplaced = abridged(unplaced, 100, ", ");
        let unplaced = (!unplaced.is_empty()).then(|| format!("In no row, for a score of exactly 0.5: {unplaced}."));
        unplaced.into_iter().chain(dropped_note(&self.cases.dropped)).collect()
    }

    /// The table with its cuts and its notes.
    pub fn report(&self) -> Report {
        let (options, count) = (&self.options, |out| self.rows_with(out).count());
        let cuts: Vec<_> = options.incl_cut.iter().map(f64::to_string).collect();
        let contradictions =
            if cuts.len() > 1 { format!(", {} contradictory", count(Out::Contradiction)) } else { "".into() };
        let summary = format!(
            "{}; {} positive{contradictions} and {} negative among {} rows. Cuts: incl {}, PRI {}, n {}.",
            plural(self.cases.names.len(), "case"),
            count(Out::Positive),
            count(Out::Negative),
            self.cases.row_count(),
            cuts.join(" and "),
            options.pri_cut,
            options.n_cut
        );
        let excluded = (!options.exclude.is_empty()).then(|| format!("Excluded: {}.", options.exclude.join(", ")));
        Report::titled(format!("Truth table for {}", self.cases.outcome))
            .sheet(self.sheet(NAMED))
            .lines([summary].into_iter().chain(excluded).chain(self.notes()))
    }
}

impl FormulaFit {
    /// A row for each term, and one for the whole expression. A claim of necessity has that last row alone.
    pub fn sheet(&self, named: usize) -> Sheet {
        if !self.necessity {
            return self.cases.fit_sheet(&self.fit, "expression", named);
        }
        let Fit { text, incl, cov, ron, .. } = &self.fit;
        necessity_sheet([(text, [*cov, *ron, *incl])].into_iter())
    }

    /// The formula with its fit.
    pub fn report(&self) -> Report {
        let claim = format!("{} {} {}", self.fit.text, if self.necessity { "<-" } else { "->" }, self.cases.outcome);
        Report::titled("Fit".into()).lines([claim]).sheet(self.sheet(NAMED)).lines(dropped_note(&self.cases.dropped))
    }
}

fn necessity_sheet<'a>(rows: impl Iterator<Item = (&'a String, [Option<f64>; 3])>) -> Sheet {
    let rows = rows.map(|(text, figures)| [&[text.clone().into()], &figures.map(Cell::from)[..]].concat());
    Sheet::new(&["expression", "inclN", "RoN", "covN"], rows)
}

impl Superset {
    /// A row for each of these, such as a [`Necessity`]'s `conditions` or its `necessary` expressions.
    pub fn sheet(supersets: &[Self]) -> Sheet {
        necessity_sheet(supersets.iter().map(|set| (&set.text, [set.incl, set.ron, set.cov])))
    }
}

impl Necessity {
    /// The figures of every condition, and the first `shown` necessary expressions.
    pub fn report(&self, shown: usize) -> Report {
        let (options, found) = (&self.options, self.necessary.len());
        let summary = format!(
            "{} with inclN from {}, RoN from {} and covN from {}.",
            plural(found, "expression"),
            options.incl_cut,
            options.ron_cut,
            options.cov_cut
        );
        let partial = self
            .stopped
            .map(|(depth, stop)| format!("The list is PARTIAL beyond {}: {stop}.", plural(depth, "condition")));
        let hidden = (found > shown).then(|| format!("Shown: {}.", plural(shown, "expression")));
        Report::titled(format!("Necessity for {}", self.cases.outcome))
            .sheet(Superset::sheet(&self.conditions))
            .lines([summary].into_iter().chain(partial).chain(hidden).chain(dropped_note(&self.cases.dropped)))
            .sheet(Superset::sheet(&self.necessary[..found.min(shown)]))
    }
}

//! The sheets and reports of solutions and their charts.

use super::{Cell, NAMED, Report, Sheet, abridged, plural};
use crate::qca::{ConfigurationChart, Intermediate, Kind, Mark, Model, PrimeChart, Ranking, Solution};

impl Solution {
    /// One line on the number of models and on what is proven.
    pub fn summary(&self) -> String {
        let models = &self.models;
        let cause = models.stopped.map_or(String::new(), |stop| format!(": {stop}"));
        let Some(size) = models.size.filter(|_| models.reason.is_none()) else {
            return models.reason.map_or(format!("No model was found, and none is ruled out{cause}."), |reason| {
                format!("{}: {reason}.", if models.size.is_some() { "A constant" } else { "No model" })
            });
        };
        let varied = self.options.all_sol || self.options.sol_cons > 0.0 || self.kind == Kind::Intermediate;
        let sizes = format!(
            "{} {}",
            if varied && models.count > 1.into() { "; the smallest has" } else { " of" },
            plural(size, "term")
        );
        let proof = match models.status == crate::Status::Optimal {
            true => "proven minimal".into(),
            false => format!("not proven minimal (lower bound {})", models.lower_bound),
        };
        let list = match (models.complete, self.options.first_min) {
            (true, true) => "Only one was asked for.".into(),
            (true, false) => "The list is complete.".into(),
            (false, _) => format!("The list is PARTIAL{cause}."),
        };
        format!("{}{sizes}, {proof}. {list}", plural(&models.count, "model"))
    }

    /// A row for each of these models.
    pub fn models_sheet(&self, models: &[Model]) -> Sheet {
        let rows = models.iter().map(|Model { index, terms, fit, .. }| {
            let literals: usize = terms.iter().map(|term| term.literals.len()).sum();
            let label = [format!("M{}", index + 1), fit.text.clone()].map(Cell::from);
            [&label[..], &[terms.len().into(), literals.into()], &[fit.incl, fit.pri, fit.cov].map(Cell::from)].concat()
        });
        Sheet::new(&["model", "formula", "terms", "literals", "inclS", "PRI", "covS"], rows)
    }

    /// A row for each term of each of these models.
    pub fn terms_sheet(&self, models: &[Model]) -> Sheet {
        let mut whole = Sheet::new(&["model", "term", "inclS", "PRI", "covS", "covU", "cases"], std::iter::empty());
        for model in models {
            let rows = self.table.cases.fit_sheet(&model.fit, "", usize::MAX).rows.into_iter().take(model.terms.len());
            whole.rows.extend(rows.map(|row| [vec![format!("M{}", model.index + 1).into()], row].concat()));
        }
        whole
    }

    /// The first `shown` models, with their fit.
    pub fn report(&self, shown: usize) -> Report {
        self.report_of(&self.list(0..shown), None, Vec::new())
    }

    /// The models of a ranking, with their fit.
    pub fn ranked_report(&self, ranking: &Ranking) -> Report {
        let by = ["consistency", "PRI", "coverage", "fewest literals"][ranking.by as usize];
        let among =
            ranking.stopped.map_or("all".into(), |stop| format!("only the first {} ({stop})", ranking.compared));
        self.report_of(&ranking.models, Some(format!("Ranked by {by}, among {among}.")), Vec::new())
    }

    fn report_of(&self, models: &[Model], order: Option<String>, origins: Vec<String>) -> Report {
        let hidden =
            (self.models.count > models.len().into()).then(|| format!("Shown: {}.", plural(models.len(), "model")));
        let mut report = Report::titled(format!("{} solution", self.kind.title()))
            .lines(models.iter().map(|model| format!("M{}: {}", model.index + 1, model.formula)))
            .lines([self.summary()].into_iter().chain(order).chain(hidden).chain(origins).chain(self.table.notes()));
        for model in models.iter().filter(|model| !model.terms.is_empty()) {
            report = report.sheet(self.table.cases.fit_sheet(&model.fit, &format!("M{}", model.index + 1), NAMED));
        }
        report
    }
}

impl Intermediate {
    /// A row for each pair, with its models.
    pub fn pairs_sheet(&self) -> Sheet {
        let rows = self.pairs.iter().enumerate().map(|(position, pair)| {
            let models = self.model_labels(position, usize::MAX).into();
            vec![pair.name().into(), (pair.conservative + 1).into(), (pair.parsimonious + 1).into(), models]
        });
        Sheet::new(&["pair", "conservative", "parsimonious", "models"], rows)
    }

    fn model_labels(&self, pair: usize, most: usize) -> String {
        abridged(self.pair_models(pair).unwrap_or_default().iter().map(|model| format!("M{}", model + 1)), most, ", ")
    }

    /// The first `shown` models with their fit, the pairs that they come from, and the configuration chart of the first.
    pub fn report(&self, shown: usize) -> Report {
        let origin = |group: &Vec<usize>| {
            let pairs = abridged(group.iter().map(|&pair| self.pairs[pair].name()), NAMED, ", ");
            format!("From {pairs}: {}", self.model_labels(group[0], NAMED))
        };
        let mut report =
            self.report_of(&self.list(0..shown), None, self.groups().iter().take(shown).map(origin).collect());
        if let Some(chart) = self.configuration(0).ok().filter(|_| self.models.reason.is_none() && shown > 0) {
            report.blocks.extend(chart.titled("Core and peripheral conditions of M1".into()).blocks);
        }
        report
    }
}

impl ConfigurationChart {
    /// A row for each condition that some term names, and a column for each term.
    pub fn sheet(&self) -> Sheet {
        let symbol = |mark: &Option<Mark>| match mark {
            None => String::new(),
            Some(Mark { present: Some(present), core, .. }) => {
                [["×", "⊗"], ["•", "●"]][*present as usize][*core as usize].into()
            }
            Some(Mark { level, core: true, .. }) => format!("[{level}]"),
            Some(Mark { level, .. }) => format!("({level})"),
        };
        let named = (0..self.conditions.len()).filter(|&input| self.marks.iter().any(|marks| marks[input].is_some()));
        let row = |input: usize| {
            let cells = self.marks.iter().map(|marks| symbol(&marks[input]));
            [self.conditions[input].clone()].into_iter().chain(cells).map(Cell::from).collect()
        };
        let numbers: Vec<_> = (1..=self.marks.len()).map(|term| term.to_string()).collect();
        Sheet::around(&["condition"], &numbers.iter().map(String::as_str).collect::<Vec<_>>(), &[], named.map(row))
    }

    /// The chart with the fit of each term, and its legend.
    pub fn report(&self) -> Report {
        self.titled(format!("Configurations for {}", self.outcome))
    }

    fn titled(&self, title: String) -> Report {
        let mut sheet = self.sheet();
        for (at, name) in ["consistency", "raw coverage", "unique coverage"].into_iter().enumerate() {
            let figures = self.fit.terms.iter().map(|term| Cell::from([term.incl, term.cov, term.unique_cov][at]));
            sheet.rows.push([name.into()].into_iter().chain(figures).collect());
        }
        let levels = self.marks.iter().flatten().flatten().any(|mark| mark.present.is_none());
        let (core, peripheral) = if levels { (", [level]", ", (level)") } else { ("", "") };
        let legend = format!("Core: ● present, ⊗ absent{core}. Peripheral: • present, × absent{peripheral}.");
        let source = self.parsimonious.as_ref().map(|model| format!("The core is that of {model}."));
        Report::titled(title).sheet(sheet).lines([legend].into_iter().chain(source))
    }
}

impl PrimeChart {
    /// A row for each prime implicant, with its fit and an `x` under each positive row that it covers.
    pub fn sheet(&self) -> Sheet {
        let rows = self.primes.iter().map(|prime| {
            let figures = [prime.fit.incl, prime.fit.pri, prime.fit.cov, Some(prime.share)].map(Cell::from);
            let marks = (0..self.rows.len()).map(|row| if prime.covers.contains(&row) { "x" } else { "" }.into());
            [prime.fit.text.clone().into()].into_iter().chain(figures).chain(marks).collect()
        });
        let numbers: Vec<_> = self.rows.iter().map(ToString::to_string).collect();
        Sheet::around(
            &["term", "inclS", "PRI", "covS", "share"],
            &numbers.iter().map(String::as_str).collect::<Vec<_>>(),
            &[],
            rows,
        )
    }

    /// The chart, and whether it is whole.
    pub fn report(&self) -> Report {
        let partial = self.stopped.map(|stop| format!("The chart is PARTIAL: {stop}."));
        Report::titled("Prime implicants".into()).sheet(self.sheet()).lines(partial)
    }
}

//! The sheets and the report of a sweep.

use super::{Cell, NAMED, Report, Sheet, abridged, dropped_note, plural};
use crate::qca::{Survival, Sweep};

impl Survival {
    /// A row for each of these, such as a [`Sweep`]'s `terms` or its `models`, with `label` heading their text.
    pub fn sheet(items: &[Self], label: &str) -> Sheet {
        let row = |item: &Self| {
            vec![item.text.clone().into(), item.settings.into(), Cell::Figure(item.share), item.unrivalled.into()]
        };
        Sheet::new(&[label, "settings", "share", "unrivalled"], items.iter().map(row))
    }
}

impl Sweep {
    /// A row for each setting, with its first model.
    pub fn sheet(&self) -> Sheet {
        let rows = self.settings.iter().map(|setting| {
            let first = setting.models.first().map_or(Cell::Empty, |&model| self.models[model].text.clone().into());
            let partial = (!setting.complete).then(|| "the list of models is partial".to_owned());
            let note = setting.skipped.clone().or(setting.reason.map(|reason| reason.to_string())).or(partial);
            let counts = [setting.positive_rows.into(), (&setting.model_count).into(), first];
            let values = setting.values.iter().map(|&value| Cell::Figure(value));
            let figures = [setting.incl, setting.pri, setting.cov].map(Cell::from);
            values.chain(counts).chain(figures).chain([note.map_or(Cell::Empty, Cell::from)]).collect()
        });
        let axes: Vec<_> = self.axes.iter().map(|axis| axis.parameter.as_str()).collect();
        Sheet::around(&[], &axes, &["positive_rows", "models", "first_model", "inclS", "PRI", "covS", "note"], rows)
    }

    /// The grid, and the `shown` terms and models that survive most often.
    pub fn report(&self, shown: usize) -> Report {
        let axes = self.axes.iter().map(|axis| {
            format!("{}: {}", axis.parameter, abridged(axis.values.iter().map(f64::to_string), NAMED, ", "))
        });
        let analysed = || self.settings.iter().filter(|setting| setting.skipped.is_none());
        let cause = self.stopped.map_or("their anchors or cuts are out of order".into(), |stop| stop.to_string());
        let counts = [
            (self.settings.len() - self.analysed, format!("Skipped, as {cause}")),
            (analysed().filter(|setting| setting.reason.is_some()).count(), "With a constant or no model".into()),
            (analysed().filter(|setting| setting.unplaced > 0).count(), "With a case in no row".into()),
            (analysed().filter(|setting| !setting.complete).count(), "With a PARTIAL list of models".into()),
        ];
        let notes = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{what}: {}.", plural(count, "setting")));
        let (terms, models) = (plural(self.terms.len(), "term"), plural(self.models.len(), "model"));
        let summary = format!("{} gave {terms} and {models}.", plural(self.analysed, "setting"));
        Report::titled(format!("Sweep of the {} solution for {}", self.kind.title().to_lowercase(), self.outcome))
            .lines(axes)
            .lines([summary].into_iter().chain(notes).chain(dropped_note(&self.dropped)))
            .sheet(Survival::sheet(&self.terms[..shown.min(self.terms.len())], "term"))
            .sheet(Survival::sheet(&self.models[..shown.min(self.models.len())], "model"))
    }
}

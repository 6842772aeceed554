//! Sweeps against one whole analysis for each setting.

use ccubes_core::qca::{self, Kind, Measure, SolutionOptions, Sweep, SweepOptions, TableOptions};
use ccubes_core::{Resources, Result, Run};
use ccubes_tests::cpu;

use crate::{CYCLING, assert_close, assert_refused, cycling_data, frame, options, sums};

const AXES: [&str; 4] = ["incl_cut=0.6:1:0.1", "lanes:crossover=18,25,33,45", "n_cut=1,2,9", "cycling:1=2,6"];

fn sweep(axes: &[&str], kind: Kind, options: &SolutionOptions, run: &Run) -> Result<Sweep> {
    let grid = SweepOptions { kind: Some(kind), axes: axes.iter().map(|axis| axis.parse()).collect::<Result<_>>()? };
    qca::sweep(&frame(CYCLING), &cycling_data(), &TableOptions::default(), options, &grid, run)
}

#[test]
fn each_setting_has_the_models_of_its_own_analysis() {
    let kinds: [(Kind, SolutionOptions); 4] = [
        (Kind::Conservative, options!()),
        (Kind::Parsimonious, options!()),
        (Kind::Parsimonious, options!("pi_cons": 0.9)),
        (Kind::Intermediate, options!("dir_exp": "1,1,0,1,-,1")),
    ];
    for (kind, options) in kinds {
        let (swept, run) = (sweep(&AXES, kind, &options, &cpu(2)).unwrap(), cpu(1));
        assert_eq!(swept, sweep(&AXES, kind, &options, &run).unwrap());
        // A crossover of 45 lies beyond the anchor of inclusion.
        assert_eq!((swept.settings.len(), swept.analysed), (120, 90));
        let mut solutions = Vec::new();
        for setting in swept.settings.iter().filter(|setting| setting.skipped.is_none()) {
            let [cut, crossover, n_cut, out] = setting.values[..] else { panic!("not four values") };
            let mut data = cycling_data();
            (data.calibrate[0].1.thresholds[1], data.calibrate[6].1.thresholds[0]) = (crossover, out);
            let cuts = TableOptions { n_cut: n_cut as usize, ..TableOptions::incl_cut(cut) };
            let Ok(table) = qca::truth_table(&frame(CYCLING), &data, &cuts, &run) else {
                assert_eq!(setting.reason, Some(qca::Reason::NothingToExplain));
                continue;
            };
            let solution = match kind {
                Kind::Conservative => qca::conservative(&table, &options, &run).unwrap().0,
                Kind::Parsimonious => qca::parsimonious(&table, &options, &run).unwrap().0,
                Kind::Intermediate => qca::intermediate(&table, &options, &run).unwrap().solution,
            };
            assert_eq!((setting.reason, &setting.model_count), (solution.models.reason, &solution.models.count));
            if setting.reason.is_none() {
                assert_eq!(
                    setting.models.iter().map(|&model| swept.models[model].text.clone()).collect::<Vec<_>>(),
                    sums(&solution)
                );
                assert_close(setting.incl, solution.model(0).unwrap().fit.incl);
                solutions.push(solution);
            }
        }
        assert!(swept.models.len() > 2 && swept.models.is_sorted_by(|a, b| a.settings >= b.settings));
        for model in &swept.models {
            assert_eq!(
                model.settings,
                solutions.iter().filter(|solution| sums(solution).contains(&model.text)).count()
            );
        }
        for term in &swept.terms {
            let having = solutions.iter().filter(|solution| solution.models.terms.contains(&term.terms[0]));
            let needing = solutions.iter().filter(|solution| solution.essential().contains(&&term.terms[0]));
            assert_eq!((term.settings, term.unrivalled), (having.count(), needing.count()));
            assert_close(Some(term.share), Some(term.settings as f64 / 90.0));
        }
    }
}

#[test]
fn a_heat_map_averages_over_the_other_axes() {
    let swept = sweep(&AXES, Kind::Parsimonious, &options!(), &Run::default()).unwrap();
    let map = swept.heat_map(0, Some(1), Measure::Term(0)).unwrap();
    assert_eq!(map.x.values, [0.6, 0.7, 0.8, 0.9, 1.0]);
    for (row, &crossover) in map.cells.iter().zip(&map.y.unwrap().values) {
        for (&cell, &cut) in row.iter().zip(&map.x.values) {
            let having = swept.settings.iter().filter(|s| s.values[..2] == [cut, crossover] && s.terms.contains(&0));
            assert_close(cell, (crossover < 40.0).then_some(having.count() as f64 / 6.0));
        }
    }
    assert_refused(swept.heat_map(0, Some(4), Measure::Incl), &["no axis"]);
}

#[test]
fn bad_grids_are_refused() {
    let faults: [(&[&str], _); 7] = [
        (&["incl_cut=80"], "0 to 1"),
        (&["n_cut=1.5"], "whole"),
        (&["lanes:4=1"], "1 to 3"),
        (&["town:1=1"], "calibrate"),
        (&["incl_cut=0.9:0.7:0.1"], "rising"),
        (&["lanes:2=20", "lanes:crossover=30"], "same parameter"),
        (&["incl_cut=0:1:0.0001", "pri_cut=0:1:0.0001"], "million"),
    ];
    for (axes, word) in faults {
        assert_refused(sweep(axes, Kind::Parsimonious, &options!(), &Run::default()), &[word]);
    }
}

#[test]
fn a_stopped_sweep_says_what_it_skipped() {
    let run = Run::new(&Resources { time_limit: Some(0.0), ..Resources::default() }).unwrap();
    let swept = sweep(&AXES, Kind::Parsimonious, &options!(), &run).unwrap();
    assert!(swept.analysed == 0 && swept.to_string().contains("time limit"));
}

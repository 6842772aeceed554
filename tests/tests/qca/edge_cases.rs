//! Kinds of fault that QCA programs are known for, and bad input.

use ccubes_core::qca::{self, Calibration, Cases, DataOptions, Method, Out, Reason, SolutionOptions, TableOptions};
use ccubes_core::{Column, Frame, Run};

use crate::{
    assert_close, assert_refused, conservative, frame, intermediate, options, parsimonious, row_numbers, sums, table,
    try_table,
};

const TWO_ROWS: &str = "A,B,C,Y\n1,1,0,1\n0,1,0,0\n";

fn cases(csv: &str, options: DataOptions) -> ccubes_core::Result<Cases> {
    Cases::new(&frame(csv), &options)
}

#[test]
fn the_three_solutions_differ() {
    let table = table(TWO_ROWS);
    assert_eq!(sums(&conservative(&table)), ["A*B*~C"]);
    assert_eq!(sums(&parsimonious(&table)), ["A"]);
    for expected in ["A, B, C", "A + B + C", "1, 1, 1", "-, -, 1", "C[1]", "B*C, B"] {
        let wanted = if expected.contains('*') { "A" } else { "A*B" };
        assert_eq!(sums(&intermediate(&table, expected)), [wanted], "{expected}");
    }
    let solution = intermediate(&table, "A, B, C");
    assert_eq!(row_numbers(&solution.easy(0).unwrap()), [8]);
    assert_eq!(row_numbers(&solution.difficult(0).unwrap()), [5, 6]);
}

#[test]
fn excluded_rows_are_not_used() {
    for exclude in ["A*~B", "5, 6", "~(~A + B)"] {
        assert_eq!(sums(&parsimonious(&try_table(TWO_ROWS, "Y", options!("exclude": exclude)).unwrap())), ["A*B"]);
    }
    let observed_stays = try_table(TWO_ROWS, "Y", options!("exclude": "A")).unwrap();
    assert_eq!(sums(&parsimonious(&observed_stays)), ["A*B*~C"]);
    assert_refused(try_table(TWO_ROWS, "Y", options!("exclude": 9)), &["row 9", "1 to 8"]);
    assert_refused(try_table(TWO_ROWS, "Y", options!("exclude": "D")), &["\"D\" is not a condition"]);
}

#[test]
fn core_and_peripheral_go_term_by_term() {
    let table = table("A,B,C,D,Y\n1,1,0,0,1\n0,1,1,1,1\n0,1,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,0,1,1,0\n0,1,0,1,0\n");
    let solution = intermediate(&table, "A, B, C, D");
    assert_eq!(sums(&solution), ["A*B + B*C*D"]);
    let marks = solution.configuration(0).unwrap().marks;
    let core: Vec<Vec<_>> =
        marks.iter().map(|term| term.iter().map(|mark| Some(mark.as_ref()?.core)).collect()).collect();
    assert_eq!(core, [[Some(true), Some(false), None, None], [None, Some(true), Some(true), Some(false)]]);
}

#[test]
fn a_case_at_the_crossover_is_named() {
    let table =
        try_table("case,A,B,Y\np,.5,.8,.9\nq,.9,.7,.8\nr,.2,.1,.1\n", "Y", TableOptions::incl_cut(0.8)).unwrap();
    assert_eq!(table.unplaced, [qca::Unplaced { case: 0, conditions: vec![0] }]);
    assert!(table.to_string().contains("p (A)") && parsimonious(&table).to_string().contains("p (A)"));
}

#[test]
fn a_tie_with_the_cut_passes() {
    for rows in [".9,1,.72\n.9,1,.72\n0,0,0", "0,0,0\n.9,1,.72\n.9,1,.72", ".9,1,.72\n0,0,0\n.9,1,.72"] {
        let table = try_table(&format!("A,B,Y\n{rows}"), "Y", TableOptions::incl_cut(0.8)).unwrap();
        assert_eq!(table.rows[1].out, Out::Positive);
    }
}

#[test]
fn names_are_not_formulas() {
    let names = ["GDP-pc", "Educ level", "Éduc", "n", "PRI", "OUT", "A", "AB", "x*y+`z`", "1"];
    let csv = format!("{},Y -> Z\n1,0,1,0,1,0,1,0,1,0,1\n0,1,0,1,0,1,0,1,0,1,0\n", names.join(","));
    let table = try_table(&csv, "Y -> Z", TableOptions::default()).unwrap();
    let model = conservative(&table).model(0).unwrap();
    assert_eq!(model.formula, "`GDP-pc`*~`Educ level`*Éduc*~n*PRI*~OUT*A*~AB*`x*y+``z```*~`1` <-> `Y -> Z`");
    assert_eq!(qca::fit(&frame(&csv), &model.formula, &DataOptions::default()).unwrap().fit, model.fit);
    assert_eq!(table.cases.fit("GDP-pc * ~Educ level").unwrap().fit.text, "`GDP-pc`*~`Educ level`");
    let columns = table.sheet(1).columns;
    assert_eq!(
        (&columns[1..11], &columns[11..]),
        (&names.map(String::from)[..], &["OUT_", "n_", "incl", "PRI_", "cases"].map(String::from)[..])
    );
    assert_refused(try_table("A,A,Y\n1,0,1\n0,1,0\n", "Y", TableOptions::default()), &["two columns", "\"A\""]);
}

#[test]
fn levels_keep_their_labels() {
    for ([low, mid, high], model) in [
        (["0", "1", "2"], "M[1] + M[2]"),
        (["1", "2", "3"], "M[2] + M[3]"),
        (["low", "mid", "high"], "M[high] + M[mid]"),
    ] {
        let table = table(&format!("M,B,Y\n{low},0,0\n{mid},0,1\n{high},0,1\n{high},1,1\n"));
        assert_eq!(table.cases.row_count(), 6.into());
        assert_eq!(sums(&parsimonious(&table)).last().unwrap().replace("B[1]", ""), model);
    }
    let values = ccubes_core::frame::Values::Labels {
        levels: ["low", "mid", "high"].map(String::from).into(),
        codes: vec![0, 1, 2],
    };
    let factor =
        Frame::new(vec![Column { name: "M".into(), values }, Column::text("Y", ["no", "yes", "yes"])]).unwrap();
    let data = options!("outcome": "Y[yes]", "conditions": "M");
    let table = qca::truth_table(&factor, &data, &TableOptions::default(), &Run::default()).unwrap();
    assert_eq!(parsimonious(&table).model(0).unwrap().formula, "M[mid] + M[high] <-> Y[yes]");
}

#[test]
fn constants_carry_their_reason() {
    let nothing = parsimonious(&table("A,B,Y\n1,0,0\n0,1,0\n"));
    assert_eq!((nothing.models.reason, sums(&nothing)), (Some(Reason::NothingToExplain), vec!["0".into()]));
    let everything = table("A,B,Y\n1,0,1\n0,1,1\n");
    assert_eq!(
        (parsimonious(&everything).models.reason, sums(&parsimonious(&everything))),
        (Some(Reason::Tautology), vec!["1".into()])
    );
    assert_eq!(sums(&conservative(&everything)), ["~A*B + A*~B"]);
    assert_eq!(conservative(&table("A,Y\n1,1\n0,1\n")).models.reason, Some(Reason::Tautology));
    let parity = table("A,B,Y\n1,0,1\n0,1,1\n0,0,0\n1,1,0\n");
    let none = qca::parsimonious(&parity, &options!("pi_depth": 1), &Run::default()).unwrap();
    assert_eq!((none.models.reason, sums(&none).len()), (Some(Reason::NoSolution), 0));
    assert_refused(none.model(0), &["no solution"]);
}

#[test]
fn sol_cons_combines_with_the_other_options() {
    let csv = "A,B,Y\n.9,.8,.8\n.7,.9,.6\n.2,.1,.1\n";
    let (table, run) = (try_table(csv, "Y", TableOptions::incl_cut(0.8)).unwrap(), Run::default());
    let solve = |options| sums(&qca::parsimonious(&table, &options, &run).unwrap());
    assert_eq!(solve(options!("sol_cons": 0.8)), ["A", "B"]);
    assert_eq!(solve(options!("sol_cons": 0.8, "first_min": true)), ["A"]);
    // A*B has a consistency of 1.5 / 1.6.
    assert_eq!(sums(&qca::conservative(&table, &options!("sol_cons": 0.93), &run).unwrap()), ["A*B"]);
    let rejected = qca::conservative(&table, &options!("sol_cons": 0.94), &run).unwrap();
    assert_eq!(rejected.models.reason, Some(Reason::NoSolution));
}

#[test]
fn a_negated_outcome_has_its_own_fit() {
    for (formula, incl, pri) in [("A -> Y", 1.2 / 1.8, 0.5), ("A -> ~Y", 1.1 / 1.8, 0.5 / 1.2)] {
        let fit = qca::fit(&frame("A,Y\n.9,.8\n.7,.3\n.2,.1\n"), formula, &DataOptions::default()).unwrap().fit;
        assert_close(fit.incl, Some(incl));
        assert_close(fit.pri, Some(pri));
    }
}

#[test]
fn formulas_are_evaluated_as_fuzzy_sets() {
    let cases = cases(
        "A,B,M,Y\n.9,.3,0,.8\n.4,.8,1,.3\n.2,.1,2,.1\n.7,.6,-,1\n",
        options!("outcome": "Y", "conditions": ["A", "B", "M"]),
    )
    .unwrap();
    let expected = [
        ("~(A + B)", [0.1, 0.2, 0.8, 0.3]),
        ("A*~A", [0.1, 0.4, 0.2, 0.3]),
        ("A*(B + M[0])", [0.9, 0.4, 0.1, 0.6]),
        ("~M[1]", [1.0, 0.0, 1.0, 0.0]),
        ("M[0,1]*1 + 0 <- Y", [1.0, 1.0, 0.0, 0.0]),
    ];
    for (formula, scores) in expected {
        let fit = cases.fit(formula).unwrap();
        fit.scores.iter().zip(scores).for_each(|(&found, wanted)| assert_close(Some(found), Some(wanted)));
        assert_eq!(cases.fit(&fit.fit.text).unwrap().scores, fit.scores);
    }
    let nested = "(".repeat(10_000);
    let faults = [
        ("A +", "a name"),
        ("(A", ")"),
        ("A)", "* or +"),
        ("M", "brackets"),
        ("M[3]", "no level"),
        ("`A", "closing"),
        ("A -> B", "outcome"),
        (&nested, "nested"),
    ];
    faults.into_iter().for_each(|(formula, word)| assert_refused(cases.fit(formula), &[word]));
}

#[test]
fn calibration_holds_at_the_edges() {
    let scores =
        qca::calibrate(&[10.0, 20.0, 50.0, 80.0, 90.0, f64::NAN, 1e300], &"80,50,20".parse().unwrap()).unwrap();
    let rounded: Vec<_> = scores.iter().map(|score| format!("{score:.4}")).collect();
    assert_eq!(rounded, ["0.9807", "0.9500", "0.5000", "0.0500", "0.0193", "NaN", "0.0000"]);
    let bell =
        qca::calibrate(&[0.0, 1.0, 2.0, 4.0, 5.0], &Calibration::new(Method::Logistic, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]))
            .unwrap();
    bell.into_iter()
        .zip([0.05, 0.5, 0.95, 0.5, 0.05])
        .for_each(|(found, wanted)| assert_close(Some(found), Some(wanted)));
    for anchors in ["20,20,80", "20,90,80", "crisp:5,5", "1,2,4,3,5,6", "e=1,c=3,i=2"] {
        assert_refused(anchors.parse::<Calibration>(), &["out of order"]);
    }
    for (text, word) in
        [("1,2", "three anchors"), ("1,2,3,below=2", "linear"), ("1,2,3,idm=1", "idm"), ("e=1,c=2,x=3", "name")]
    {
        assert_refused(text.parse::<Calibration>(), &[word]);
    }
}

#[test]
fn an_option_that_does_nothing_is_refused() {
    let (table, run) = (table(TWO_ROWS), Run::default());
    let idle: [(SolutionOptions, _); 4] = [
        (options!("pi_cons": 0.8), "pi_cons"),
        (options!("pi_depth": 2), "pi_depth"),
        (options!("first_min": true), "first_min"),
        (options!("dir_exp": "A"), "dir_exp"),
    ];
    idle.iter().for_each(|(options, name)| assert_refused(qca::conservative(&table, options, &run), &[name]));
    assert_refused(qca::parsimonious(&table, &options!("sol_depth": 2), &run), &["sol_cons"]);
    assert_refused(qca::parsimonious(&table, &options!("pi_cons": 80), &run), &["0 to 1"]);
    assert_refused(qca::intermediate(&table, &options!(), &run), &["dir_exp"]);
    assert_refused(qca::intermediate(&table, &options!("dir_exp": [1, 0]), &run), &["2 entries", "3 conditions"]);
    assert_refused(try_table(TWO_ROWS, "Y", options!("n_cut": 2)), &["n_cut"]);
    assert_refused(try_table(TWO_ROWS, "Y", options!("incl_cut": [0.5, 0.8])), &["second"]);
}

#[test]
fn raw_or_broken_columns_are_refused() {
    let plain = || options!("outcome": "Y", "conditions": "A");
    assert_refused(cases("A,Y\n12.5,1\n3,0\n40,1\n", plain()), &["line 2", "12.5", "calibrate"]);
    assert_refused(cases("A,Y\n1,1\n30,0\n1,1\n", plain()), &["\"A\"", "calibrate"]);
    assert_refused(cases("A,Y\n0.1,1\n0.o,0\n0.7,1\n", plain()), &["line 3", "0.o"]);
    assert_refused(cases("A,Y\n1,2\n0,0\n1,1\n", plain()), &["Y[2]"]);
    assert_refused(cases("A,Y\n1,1\n0,-\n1,1\n", plain()), &["line 3", "dash"]);
    let declared = cases("A,Y\n10,1\n40,0\n10,1\n", options!("outcome": "Y", "categorical": "A")).unwrap();
    assert_eq!(declared.conditions[0].variable.levels, ["10", "40"]);
    let gaps = "A,B,Y\n1,,1\nNA,1,0\n0,1,0\n";
    assert_refused(cases(gaps, plain()), &["line 3", "\"A\""]);
    let dropped = cases(gaps, DataOptions { drop_missing: true, ..plain() }).unwrap();
    assert_eq!((dropped.names, dropped.dropped), (vec!["1".to_owned(), "3".into()], vec!["line 3".to_owned()]));
}

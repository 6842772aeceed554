//! The worked cases and the traps of the reference data.

use ccubes_core::Run;
use ccubes_core::qca::{self, Intermediate, Solution, SolutionOptions, TruthTable};
use serde_json::{Value, json};

use crate::{assert_close, frame, items, json_lines, row_numbers};

#[test]
fn worked_cases_give_the_true_answer() {
    check_file("qca/cases.jsonl", 174);
}

#[test]
fn traps_give_the_true_answer() {
    check_file("qca/traps.jsonl", 21);
}

fn check_file(name: &str, count: usize) {
    let Some(path) = ccubes_tests::shared(name) else { return };
    let cases: Vec<_> = json_lines(&std::fs::read_to_string(&path).unwrap()).collect();
    assert_eq!(cases.len(), count);
    let fails = |case: &&Value| {
        let file = || std::fs::read_to_string(path.with_file_name(case["data"].as_str().unwrap())).unwrap();
        let csv = case["csv"].as_str().map_or_else(file, str::to_owned);
        std::panic::catch_unwind(|| check(case, &csv)).inspect_err(|_| eprintln!("in {}", case["id"])).is_err()
    };
    let failed: Vec<_> = cases.iter().filter(fails).map(|case| case["id"].as_str().unwrap()).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

/// The case's options that have these names, as ours.
fn pick(case: &Value, names: &[&str]) -> Value {
    let given = case["options"].as_object().unwrap().iter().filter(|(name, _)| names.contains(&name.as_str()));
    given.map(|(name, value)| (name.replace('.', "_"), value.clone())).collect()
}

fn check(case: &Value, csv: &str) {
    let run = Run::default();
    let data = serde_json::from_value(pick(case, &["outcome", "conditions"])).unwrap();
    let cuts = serde_json::from_value(pick(case, &["incl.cut", "n.cut", "pri.cut", "exclude"])).unwrap();
    let table = qca::truth_table(&frame(csv), &data, &cuts, &run).unwrap();
    check_table(&table, case);
    let names =
        ["dir.exp", "all.sol", "row.dom", "first.min", "pi.cons", "pi.depth", "sol.cons", "sol.cov", "sol.depth"];
    let includes = |code: &str| items(&case["options"]["include"]).contains(&json!(code));
    let options = SolutionOptions {
        include_contradictions: includes("C"),
        ..serde_json::from_value(pick(case, &names)).unwrap()
    };
    let solution = if !options.dir_exp.is_empty() {
        let solution = qca::intermediate(&table, &options, &run).unwrap();
        check_pairs(&solution, case);
        solution.parsimonious().0
    } else if includes("?") {
        qca::parsimonious(&table, &options, &run).unwrap().0
    } else {
        qca::conservative(&table, &options, &run).unwrap().0
    };
    assert_eq!(json!(solution.models.reason), case["error"]);
    if case["any_one_model"] == true {
        let [model] = &solution.list(0..2)[..] else { panic!("not one model") };
        let expected = items(&case["models"]).iter().find(|expected| expected["terms"] == texts(model)).unwrap();
        check_model(&solution, model, expected);
    } else if case["error"].is_null() {
        check_solution(&solution, case);
        if options.dir_exp.is_empty() && is_printed_alike(case) {
            assert_eq!(json!(printed(&solution, "M{}: ")), case["qca_printed"]);
        }
    }
}

fn is_printed_alike(case: &Value) -> bool {
    case["qca_printed"].is_array() && case["qca_order_differs"].is_null() && case["qca_differs"].is_null()
}

fn printed(solution: &Solution, label: &str) -> Vec<String> {
    let digits = solution.models.count.to_string().len();
    let line = |model: qca::Model| label.replace("{}", &format!("{:0digits$}", model.index + 1)) + &model.formula;
    solution.list(0..usize::MAX).into_iter().map(line).collect()
}

fn texts(model: &qca::Model) -> Value {
    model.fit.terms.iter().map(|term| term.text.clone()).collect()
}

fn check_table(table: &TruthTable, case: &Value) {
    let conditions = &table.cases.conditions;
    assert_eq!(json!(conditions.iter().map(|c| c.variable.levels.len()).collect::<Vec<_>>()), case["levels"]);
    assert_eq!(json!(conditions.iter().map(|c| c.scores.is_some()).collect::<Vec<_>>()), case["fuzzy"]);
    assert_eq!(table.rows.len(), items(&case["rows"]).len());
    for (row, expected) in table.rows.iter().zip(items(&case["rows"])) {
        let values: Vec<i64> =
            conditions.iter().zip(&row.levels).map(|(c, &l)| c.label(l).parse().unwrap_or(-1)).collect();
        let found = json!([row.number, values, row.cases.len(), row.out]);
        assert_eq!(found, json!([expected["row"], expected["values"], expected["n"], expected["OUT"]]));
        assert_close(row.incl, expected["incl"].as_f64());
        assert_close(row.pri, expected["PRI"].as_f64());
    }
}

fn check_figures(found: [Option<f64>; 3], expected: &Value) {
    found
        .into_iter()
        .zip(["incl", "PRI", "covS"])
        .for_each(|(found, name)| assert_close(found, expected[name].as_f64()));
}

fn check_solution(solution: &Solution, expected: &Value) {
    let chart = solution.prime_chart(&Run::default()).unwrap();
    let terms: Vec<_> = items(&expected["pis"]).iter().map(|prime| &prime["term"]).collect();
    assert_eq!(json!(chart.primes.iter().map(|prime| &prime.fit.text).collect::<Vec<_>>()), json!(terms));
    for (prime, expected) in chart.primes.iter().zip(items(&expected["pis"])) {
        assert_eq!(json!(prime.covers.iter().map(|&row| &chart.rows[row]).collect::<Vec<_>>()), expected["covers"]);
        check_figures([prime.fit.incl, prime.fit.pri, prime.fit.cov], expected);
    }
    let essential: Value = solution.essential().into_iter().map(|term| solution.table.cases.term_text(term)).collect();
    assert_eq!(essential, expected["essential"]);
    assert!(solution.models.complete && solution.models.status == ccubes_core::Status::Optimal);
    assert_eq!(solution.models.count, items(&expected["models"]).len().into());
    for (model, expected) in solution.list(0..usize::MAX).iter().zip(items(&expected["models"])) {
        check_model(solution, model, expected);
    }
}

fn check_model(solution: &Solution, model: &qca::Model, expected: &Value) {
    assert_eq!(texts(model), expected["terms"]);
    check_figures([model.fit.incl, model.fit.pri, model.fit.cov], expected);
    for (term, unique) in model.fit.terms.iter().zip(items(&expected["covU"])) {
        assert_close(term.unique_cov, unique.as_f64());
    }
    let assumptions = solution.assumptions(model.index).unwrap();
    if expected["n_SA"].is_number() {
        assert_eq!(json!(assumptions.count(&Run::default()).unwrap()), expected["n_SA"]);
    }
    if expected["SA"].is_array() {
        assert_eq!(json!(row_numbers(&assumptions)), expected["SA"]);
    }
    let typed = solution.table.cases.fit(&format!("M1: {}", model.formula)).unwrap().fit;
    check_figures([typed.incl, typed.pri, typed.cov], expected);
}

fn check_pairs(solution: &Intermediate, case: &Value) {
    assert_eq!(solution.pairs.len(), items(&case["intermediate"]).len());
    for (at, (pair, expected)) in solution.pairs.iter().zip(items(&case["intermediate"])).enumerate() {
        assert_eq!(pair.name(), expected["name"]);
        assert_eq!(texts(&solution.conservative().model(pair.conservative).unwrap()), expected["conservative"]);
        assert_eq!(texts(&solution.parsimonious().model(pair.parsimonious).unwrap()), expected["parsimonious"]);
        assert_eq!(json!(row_numbers(&solution.easy(at).unwrap())), expected["EC"]);
        assert_eq!(json!(solution.difficult(at).unwrap().count(&Run::default()).unwrap()), expected["n_DC"]);
        check_solution(&solution.pair_solution(at).unwrap(), expected);
        let distinct: Value =
            solution.pair_models(at).unwrap().iter().map(|&m| texts(&solution.model(m).unwrap())).collect();
        assert_eq!(distinct, items(&expected["models"]).iter().map(|model| model["terms"].clone()).collect::<Value>());
    }
    if is_printed_alike(case) {
        let lines = |group: Vec<usize>| {
            let names: Vec<_> = group.iter().map(|&pair| solution.pairs[pair].name()).collect();
            [
                vec![format!("From {}:", names.join(", "))],
                printed(&solution.pair_solution(group[0]).unwrap(), "M{}:    "),
            ]
            .concat()
        };
        assert_eq!(json!(solution.groups().into_iter().flat_map(lines).collect::<Vec<_>>()), case["qca_printed"]);
    }
}

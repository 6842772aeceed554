//! Calibration and necessity against what R's QCA 3.25.1 answered on generated tables; see `data/qca/record.R`.

use ccubes_core::Run;
use ccubes_core::qca::{self, Cases, DataOptions, NecessityOptions};
use serde_json::Value;

use crate::{assert_close, frame, items, json_lines};

fn answers(field: &str, count: usize) -> Vec<Value> {
    let answers = json_lines(include_str!("../../data/qca/answers.jsonl"));
    let answers: Vec<_> = answers.filter(|answer| !answer[field].is_null()).collect();
    assert_eq!(answers.len(), count);
    answers
}

#[test]
fn calibration_agrees_with_qca() {
    for answer in answers("calibration", 22) {
        let raw: Vec<f64> = serde_json::from_value(answer["raw"].clone()).unwrap();
        let scores = qca::calibrate(&raw, &answer["calibration"].as_str().unwrap().parse().unwrap()).unwrap();
        assert_eq!(scores.len(), items(&answer["scores"]).len());
        scores.into_iter().zip(items(&answer["scores"])).for_each(|(a, b)| assert_close(Some(a), b.as_f64()));
    }
}

#[test]
fn necessity_agrees_with_qca() {
    for answer in answers("necessary", 48) {
        let data = DataOptions::outcome(answer["outcome"].as_str().unwrap());
        let cases = Cases::new(&frame(answer["csv"].as_str().unwrap()), &data).unwrap();
        let options =
            NecessityOptions { conjunctions: true, ..serde_json::from_value(answer["options"].clone()).unwrap() };
        let mut found = qca::necessity(&cases, &options, &Run::default()).unwrap().necessary;
        let mut expected = items(&answer["necessary"]).to_vec();
        found.sort_by(|a, b| a.text.cmp(&b.text));
        expected.sort_by(|a, b| a["_row"].as_str().cmp(&b["_row"].as_str()));
        let texts: Vec<_> = found.iter().map(|set| &set.text).collect();
        assert_eq!(texts, expected.iter().map(|set| set["_row"].as_str().unwrap()).collect::<Vec<_>>(), "{answer}");
        for (found, expected) in found.iter().zip(&expected) {
            assert_close(found.incl, expected["inclN"].as_f64());
            assert_close(found.ron, expected["RoN"].as_f64());
            assert_close(found.cov, expected["covN"].as_f64());
        }
    }
}

"""What the QCA functions add in Python."""

import ccubes
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from ccubes import qca
from conftest import ANCHORS, EXPECTATIONS, ROOT, texts


def test_calibration_keeps_the_kind_of_its_input():
    raw, expected = [10, 20, None, 80, 90], [0.9807, 0.95, np.nan, 0.05, 0.0193]
    series = qca.calibrate(pd.Series(raw, list("abcde"), "Int64", "GDP"), (80, 50, 20))
    assert (list(series.index), series.name) == (list("abcde"), "GDP")
    column = qca.calibrate(pl.Series("GDP", raw), "e=80,c=50,i=20")
    assert (column.name, column.null_count()) == ("GDP", 1)
    for scores in [series, column, qca.calibrate(raw, np.array([80, 50, 20]))]:
        np.testing.assert_allclose(scores, expected, atol=1e-4)
    assert qca.calibrate(np.array([[1, 5], [7, 2]]).T, 5, method="crisp").tolist() == [[0, 1], [1, 0]]
    with pytest.raises(ccubes.OptionError, match="out of order"):
        qca.calibrate(raw, (20, 20, 80))
    with pytest.raises(ccubes.DataError, match="only numbers"):
        qca.calibrate(["many"], (1, 2, 3))


def test_every_kind_of_data_gives_one_truth_table(towns, town_table):
    cuts, path = {"outcome": "cycling", "incl_cut": 0.85, "pri_cut": 0.7}, ROOT / "examples/cycling.csv"
    scores = towns.apply(lambda column: qca.calibrate(column, ANCHORS[column.name]))
    spelled = ANCHORS | {"lanes": "10,25,40", "hills": {"thresholds": [1, 4, 7], "method": "logistic"}}
    assert qca.truth_table(scores, **cuts) == town_table
    assert qca.truth_table(path, calibrate=spelled, **cuts) == town_table
    assert qca.truth_table(pl.read_csv(path), cases="town", calibrate=ANCHORS, **cuts) == town_table
    assert town_table.scores.to_pandas().set_index("case").to_numpy() == pytest.approx(scores.to_numpy())


def test_expectations_in_every_spelling(town_table):
    levels = [1, 1, 0, 1, True, 1]
    forms = [EXPECTATIONS, [1, 1, 0, 1, 1, "1"], dict(zip(town_table.conditions, levels, strict=True))]
    models = [qca.intermediate(town_table, dir_exp=form).models[0] for form in forms]
    assert models == [models[0]] * 3
    spellings = [[1, None, 0, "-", None, None], {"lanes": 1, "density": None, "hills": 0}, "lanes, ~hills"]
    assert len({qca.intermediate(town_table, dir_exp=form).models[0].text for form in spellings}) == 1
    assert models[0] != qca.parsimonious(town_table).models[0]


def test_a_model_predicts_its_own_scores_from_raw_numbers(towns, town_table):
    model = qca.parsimonious(town_table).models[0]
    assert model.predict(towns.drop(columns="cycling")) == pytest.approx(model.fit.scores)
    assert model.cases == list(towns.index[model.fit.scores > 0.5])
    assert model.to_sympy() == sympy.sympify("lanes & ~hills | density & students & parking")
    with pytest.raises(ccubes.DataError, match=r'Alderford.*no value in column "hills"'):
        model.predict(towns.assign(hills=np.nan))


def test_multi_value_conditions():
    cases = {"M": pd.Categorical(["low", "mid", "top", "top"]), "B": [0, 0, 0, 1], "Y": [0, 1, 1, 1]}
    model = qca.parsimonious(qca.truth_table(cases, outcome="Y")).models[0]
    assert (texts(model.terms), model.terms[0].literals) == (["M[mid]", "M[top]"], {"M": "mid"})
    assert model.predict({"M": ["top", "low"]}).tolist() == [1, 0]


def test_core_and_peripheral_conditions():
    rows = ["11001", "01111", "01000", "00100", "00010", "00110", "01010"]
    table = qca.truth_table(pd.DataFrame([list(map(int, row)) for row in rows], columns=list("ABCDY")), outcome="Y")
    solution = qca.intermediate(table, dir_exp=[1, 1, 1, 1])
    assert solution.models[0].text == "A*B + B*C*D"
    assert [marks["B"].core for marks in solution.models[0].configuration().marks] == [False, True]
    chart = solution.conservative.models[0].configuration(core=solution.parsimonious.models[0])
    assert [name for name, mark in chart.marks[0].items() if mark.core] == ["B", "C"]


def test_a_case_at_the_crossover_is_named():
    frame = pd.DataFrame([[0.5, 0.8, 0.9], [0.9, 0.7, 0.8], [0.2, 0.1, 0.1]], list("pqr"), list("ABY"))
    table = qca.truth_table(frame, outcome="Y", incl_cut=0.8)
    assert table.unplaced == {"p": ["A"]}
    assert "p (A)" in str(qca.parsimonious(table))


def test_constants_and_no_model_are_results():
    nothing = qca.parsimonious(qca.truth_table({"A": [0, 1], "Y": [0, 0]}, outcome="Y"))
    assert (nothing.reason, nothing.models[0].terms) == ("nothing_to_explain", [])
    assert "nothing to explain" in nothing.models[0].to_text()
    table = qca.truth_table({"A": [1, 1, 0], "B": [1, 0, 1], "Y": [1, 0, 0]}, outcome="Y")
    none = qca.parsimonious(table, pi_depth=1)
    assert (none.reason, list(none.models), none.size, len(none.to_pandas())) == ("no_solution", [], None, 0)
    with pytest.raises(ccubes.OptionError, match="does nothing"):
        qca.conservative(table, pi_cons=0.8)
    with pytest.raises(TypeError, match="truth_table"):
        qca.parsimonious({"A": [1]})


def test_row_numbers_of_a_wide_table():
    cases = {f"C{n}": [0, 1] for n in range(80)} | {"Y": [0, 1]}
    table = qca.truth_table(cases, outcome="Y", exclude=2**79)
    assert [row.number for row in table.rows] == [1, 2**79, 2**80]
    assert (table.remainders.total, table.remainders[0][0]) == (2**80 - 3, 2)


def test_fit_and_necessity_agree(towns):
    found = qca.necessity(towns, outcome="cycling", calibrate=ANCHORS, incl_cut=0.9, ron_cut=0.6)
    first = found.necessary[0]
    fit = qca.fit(towns, f"{first.text} <- cycling", calibrate=ANCHORS)
    assert (fit.necessity, found.complete) == (True, True)
    assert [fit.incl, fit.ron, fit.cov] == pytest.approx([first.incl, first.ron, first.cov])
    assert fit.points.to_dict()["case"] == list(towns.index)
    negated = qca.fit({"A": [0.9, 0.7, 0.2], "Y": [0.8, 0.3, 0.1]}, "A -> ~Y")
    assert [negated.incl, negated.pri] == pytest.approx([0.611, 0.417], abs=1e-3)


def test_ranking(town_table):
    solution = qca.parsimonious(town_table, all_sol=True)
    best = solution.rank("cov", 3)
    assert [model.cov for model in best] == sorted((model.cov for model in solution.models), reverse=True)[:3]
    assert (best.compared, best.stopped) == (solution.model_count, None)


def test_a_sweep_equals_its_single_analyses(towns):
    data = {"outcome": "cycling", "calibrate": ANCHORS}
    sweep = qca.sweep(towns, {"incl_cut": "0.8:0.9:0.05", "pri_cut": np.array([0, 0.7])}, **data)
    assert (sweep.axes["incl_cut"], sweep.analysed) == ([0.8, 0.85, 0.9], 6)
    for setting in sweep.to_pandas().itertuples():
        table = qca.truth_table(towns, incl_cut=setting.incl_cut, pri_cut=setting.pri_cut, **data)
        assert qca.parsimonious(table).models[0].text == setting.first_model

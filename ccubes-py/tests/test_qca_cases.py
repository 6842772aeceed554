"""The worked cases and the traps of the reference data, from pandas frames."""

import io
import json

import pandas as pd
import pytest
from ccubes import qca
from conftest import shared, texts

TABLE_OPTIONS = {"outcome", "conditions", "incl_cut", "n_cut", "pri_cut", "exclude"}


@pytest.mark.parametrize(("name", "count"), [("cases.jsonl", 174), ("traps.jsonl", 21)])
def test_cases_give_the_true_answer(name, count, subtests):
    path = shared("qca") / name
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert len(cases) == count
    for case in cases:
        with subtests.test(case["id"]):
            frame = pd.read_csv(io.StringIO(case["csv"]) if "csv" in case else path.parent / case["data"])
            check(case, frame)


def close(values):
    return pytest.approx(values, abs=1e-6)


def figures(expected):
    return close([expected["incl"], expected["PRI"], expected["covS"]])


def numbers(rows):
    return [number for number, _ in rows]


def check(case, frame):
    options = {name.replace(".", "_"): value for name, value in case["options"].items()}
    options.pop("max_comb", None)  # A limit of R's QCA that has no counterpart here.
    included = options.pop("include", [])
    table = qca.truth_table(frame, **{name: options.pop(name) for name in TABLE_OPTIONS & set(options)})
    assert [len(levels) for levels in table.conditions.values()] == case["levels"]
    for row, expected in zip(table.rows, case["rows"], strict=True):
        levels = [-1 if level == "-" else level for level in row.levels.values()]
        assert [row.number, levels, len(row.cases), row.out] == [expected[key] for key in ("row", "values", "n", "OUT")]
        assert [row.incl, row.pri] == close([expected["incl"], expected["PRI"]])
    solve = qca.intermediate if "dir_exp" in options else qca.parsimonious if "?" in included else qca.conservative
    solution = solve(table, include_contradictions="C" in included, **options)
    if "dir_exp" in options:
        for pair, expected in zip(solution.pairs, case.get("intermediate", []), strict=True):
            check_pair(pair, expected)
        solution = solution.parsimonious
    assert solution.reason == case.get("error")
    if case.get("any_one_model"):
        (model,) = solution.models
        check_model(model, next(expected for expected in case["models"] if expected["terms"] == texts(model.terms)))
    elif not solution.reason:
        check_solution(solution, case)


def check_solution(solution, expected):
    for prime, known in zip(solution.prime_chart().primes, expected["pis"], strict=True):
        assert (prime.text, prime.covers) == (known["term"], known["covers"])
        assert [prime.incl, prime.pri, prime.cov] == figures(known)
    assert (texts(solution.essential), solution.complete, solution.status) == (expected["essential"], True, "optimal")
    assert solution.model_count == len(expected["models"])
    for model, known in zip(solution.models, expected["models"], strict=True):
        check_model(model, known)


def check_model(model, expected):
    assert texts(model.terms) == expected["terms"]
    assert [model.incl, model.pri, model.cov] == figures(expected)
    if expected.get("covU"):
        assert [term.unique_cov for term in model.term_fits] == close(expected["covU"])
    if expected.get("n_SA") is not None:
        assert model.assumptions.total == expected["n_SA"]
    if expected.get("SA") is not None:
        assert numbers(model.assumptions) == expected["SA"]


def check_pair(pair, expected):
    assert pair.name == expected["name"]
    assert texts(pair.conservative.terms) == expected["conservative"]
    assert texts(pair.parsimonious.terms) == expected["parsimonious"]
    assert (numbers(pair.easy), pair.difficult.total) == (expected["EC"], expected["n_DC"])
    assert [texts(model.terms) for model in pair.models] == [model["terms"] for model in expected["models"]]
    check_solution(pair.solution, expected)

"""What can be done with a result."""

import copy
import itertools
import pickle

import ccubes
import numpy as np
import pandas as pd
import pytest
import sympy
from ccubes import qca
from conftest import ANCHORS, EXPECTATIONS, ROOT, python, texts

CYCLE = {"on": [0, 1, 2, 5, 6, 7], "inputs": 3}
RESULTS = {
    "table": lambda towns, table: ccubes.table(**CYCLE),
    "solution": lambda towns, table: ccubes.minimize(ROOT / "examples/seven-segment.pla"),
    "models": lambda towns, table: ccubes.models(**CYCLE),
    "primes": lambda towns, table: ccubes.primes(**CYCLE, progress=lambda _: None),
    "best primes": lambda towns, table: ccubes.primes(**CYCLE, best=2, weights=np.arange(6)),
    "set covers": lambda towns, table: ccubes.set_covers(2, [[0], [1], [0]]),
    "truth table": lambda towns, table: table,
    "remainders": lambda towns, table: table.remainders,
    "conservative": lambda towns, table: qca.conservative(table),
    "intermediate": lambda towns, table: qca.intermediate(table, dir_exp=EXPECTATIONS),
    "QCA models": lambda towns, table: qca.conservative(table).models,
    "model": lambda towns, table: qca.parsimonious(table).models[0],
    "ranking": lambda towns, table: qca.conservative(table).rank("cov"),
    "configuration": lambda towns, table: qca.parsimonious(table).models[0].configuration(),
    "prime chart": lambda towns, table: qca.parsimonious(table).prime_chart(),
    "fit": lambda towns, table: table.fit("lanes + ~hills"),
    "necessity": lambda towns, table: qca.necessity(towns, outcome="cycling", calibrate=ANCHORS, incl_cut=0.9),
    "sweep": lambda towns, table: qca.sweep(towns, {"incl_cut": [0.8, 0.9]}, outcome="cycling", calibrate=ANCHORS),
}


@pytest.mark.parametrize("name", RESULTS)
def test_results_print_compare_pickle_and_become_frames(name, towns, town_table):
    result = RESULTS[name](towns, town_table)
    for twin in [RESULTS[name](towns, town_table), pickle.loads(pickle.dumps(result)), copy.deepcopy(result)]:
        assert twin == result
        assert twin.to_text() == result.to_text()
    assert result != ccubes.minimize(on=["1"])
    assert "object at" not in repr(result)
    assert result._repr_html_().startswith("<")
    assert "~" not in result.to_latex()
    sheet, frame = result.sheet(), result.to_pandas()
    assert list(frame.columns) == result.to_polars().columns == sheet.columns
    assert len(frame) == len(result.to_polars()) == len(sheet.rows) > 0
    assert sheet.to_markdown().count("\n") == len(sheet.rows) + 2
    assert sheet.to_latex().startswith("\\begin{tabular}")


def test_results_of_other_input_differ():
    assert ccubes.minimize(on=["10"]) != ccubes.minimize(on=["11"])
    assert ccubes.primes(**CYCLE) != ccubes.primes(**CYCLE, max_literals=1)
    assert ccubes.primes(**CYCLE) == ccubes.primes(**CYCLE, threads=1)


def test_terms():
    (term,) = ccubes.minimize(on=["1-0"]).terms
    assert (str(term), repr(term), len(term), term.cube) == ("A*~C", "Term(A*~C)", 2, "1-0")
    assert (term.literals, term.outputs) == ({"A": 1, "C": 0}, ("Y",))
    assert {term, pickle.loads(pickle.dumps(term)), *ccubes.primes(on=["1-0-"])} == {term}


def test_html_is_escaped():
    assert "<b>" not in ccubes.minimize(on=["1"], names=["<b>"])._repr_html_()


@pytest.mark.parametrize("product_of_sums", [False, True])
@pytest.mark.parametrize("outputs", [1, 3])
def test_predictions_and_exports_equal_the_function(rng, outputs, product_of_sums, tmp_path):
    points, values = np.array(list(itertools.product([0, 1], repeat=5))), rng.integers(0, 2, (32, outputs))
    table = ccubes.table(points, values)
    found = ccubes.minimize(table, product_of_sums=product_of_sums)
    assert found.complement == (product_of_sums,) * outputs
    frame = pd.DataFrame(points, columns=list("ABCDE")).iloc[:, ::-1]
    for rows in [points, range(32), [f"{n:05b}" for n in range(32)], frame]:
        assert np.array_equal(found.predict(rows).reshape(32, outputs), values)
    for output in range(outputs):
        function = sympy.lambdify(sympy.symbols("A:E"), found.to_sympy(output), "math")
        assert [bool(function(*point)) for point in points] == values[:, output].tolist()
    found.to_pla(tmp_path / "cover.pla")
    found.to_equations(tmp_path / "cover.eqn")
    for cover in [found, found.terms, found.to_pla(), tmp_path / "cover.pla", tmp_path / "cover.eqn"]:
        assert table.verify(cover) is None
    assert np.array_equal(ccubes.minimize(tmp_path / "cover.eqn").predict(points).reshape(32, outputs), values)


def test_one_output_as_a_product_of_sums():
    table = ccubes.table(outputs=[[0, 0], [1, 0], [1, 0], [1, 1]])
    found = ccubes.minimize(table.with_complement([True, False]))
    assert (found.formula(0), found.formula("y1")) == ("(A + B)", "A*B")
    assert ccubes.minimize(table.output("y1")).formula() == "A*B"
    assert "y0" in found.sheet().to_dict()["complement_of"]


def test_a_wrong_cover_is_shown_a_point():
    table = ccubes.table(on=["10", "11"])
    gap, excess = table.verify("A*B"), table.verify("A + B")
    assert (gap.point.cube, gap.term, str(gap)) == ("10", None, "A*~B is ON, but no term covers it")
    assert (excess.point.cube, str(excess.term)) == ("01", "B")
    with pytest.raises(ccubes.DataError, match="other inputs"):
        table.verify(ccubes.minimize(on=["1"]))


def test_predicting_with_labels_and_gaps():
    found = ccubes.minimize({"M": ["a", "b", "b", "c"], "U": [1, 1, 0, 1], "Y": [0, 1, 0, 0]}, outcome="Y")
    assert found.to_sympy() == sympy.Symbol("U") & sympy.Eq(*sympy.symbols("M b"))
    assert found.predict({"M": "b", "U": True}).tolist() == [True]
    assert found.predict([[1, 1], [2, 1]]).tolist() == [True, False]
    cases = {"U": [1, 0, 1], "M": ["new", None, None]}
    assert found.predict(cases, undecided=True).tolist() == [False, False, True]
    with pytest.raises(ccubes.DataError, match="row 3 hinges"):
        found.predict(cases)
    assert ccubes.minimize(on=["10"]).predict([]).shape == (0,)


def test_primes_are_a_sequence():
    primes = ccubes.primes(on=[n for n in range(64) if n not in (0, 63)], inputs=6)
    listed = list(primes)
    assert len(listed) == len(set(listed)) == len(primes) == 30
    for index in [0, 29, -1, slice(3, 9), slice(None, None, -7), slice(-4, None), slice(25, 99), slice(9, 3)]:
        assert primes[index] == listed[index]
    for index in [30, -31, 2**70]:
        with pytest.raises(IndexError):
            primes[index]
    assert listed[5] in primes
    assert primes.weight(-1) == len(primes.covers(29)) == 16
    assert not ccubes.primes(**CYCLE, max_literals=1)


def test_the_heaviest_primes():
    best = ccubes.primes(on=["100", "010", "011"], off=["000"], weights=[5, 2, 1], best=2)
    assert (texts(best), best.weight(0), best.covers(1), best.complete) == (["A", "B"], 5, [1, 2], True)


def test_a_hundred_million_primes_never_fill_memory():
    python("""
        import resource, sys
        import ccubes
        off = ["1" * 10 * block + "0" * 10 + "1" * 10 * (7 - block) for block in range(8)]
        primes = ccubes.primes(on=["1" * 80], off=off)
        assert len(primes) == 10**8
        for position in (0, 31_415_926, 10**8 - 1):
            names = [f"x{10 * block + int(digit)}" for block, digit in enumerate(f"{position:08}")]
            assert list(primes[position].literals) == names
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        assert megabytes < 500, megabytes
    """)


def test_endless_primes_print_and_never_end_silently(endless):
    assert "not counted yet" in repr(ccubes.primes(endless))
    with pytest.raises(ccubes.LimitError, match="time limit"):
        len(ccubes.primes(endless, time_limit=0.05))
    count = ccubes.count_primes(endless, time_limit=0.05)
    assert (count.complete, count.stopped) == (False, "time_limit")


def test_models():
    assert [len(ccubes.models(**CYCLE, kind=kind)) for kind in ("minimum", "irredundant")] == [2, 5]
    models = ccubes.models(on=[1, 3, 9], dont_care=[5, 7, 8, 12], inputs=4)
    assert (texts(models.common), sorted(models.shares.values()), models.complete) == (["~A*D"], [0.5, 0.5, 1], True)
    assert all(model.predict([1, 3, 9, 0]).tolist() == [True, True, True, False] for model in models)


def test_more_models_than_a_machine_word_counts():
    models = ccubes.models(on=np.repeat(np.eye(70, dtype=int), 2, axis=1), off=["0" * 140])
    assert (models.total, models.status) == (2**70, "optimal")
    assert texts(models[-1].terms) == [f"x{2 * pair + 1}" for pair in range(70)]
    assert len(list(itertools.islice(models, 100))) == len(models.to_pandas(100)) == 100
    with pytest.raises(OverflowError, match="total"):
        len(models)
    with pytest.raises(ccubes.LimitError, match="`limit`"):
        models.to_pandas()


def test_set_covers():
    ring = [{row, (row + 1) % 5} for row in range(5)]
    assert (ccubes.set_cover(5, ring).cost, ccubes.set_cover(5, ring, np.full(5, 2)).lower_bound) == (3, 6)
    covers = ccubes.set_covers(5, ring)
    assert (len(covers), covers[0], covers.shares) == (5, [0, 1, 3], pytest.approx([0.6] * 5))
    with pytest.raises(ccubes.NoCoverError, match="row 5"):
        ccubes.set_cover(6, ring)

"""Every way to give a function."""

import sys

import ccubes
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from conftest import ROOT, texts

ON, OFF = ["100", "110", "011"], ["000", "001", "010", "101", "111"]
POINTS = np.array([[int(bit) for bit in row] for row in ON + OFF])
VALUES = np.array([1] * len(ON) + [0] * len(OFF))
COLUMNS = dict(zip("ABC", POINTS.T, strict=True)) | {"Y": VALUES}
A, B, C = sympy.symbols("A B C")
FORMS = {
    "strings": lambda: ccubes.minimize(on=ON, off=OFF),
    "only ON rows": lambda: ccubes.minimize(tuple(ON)),
    "only OFF rows": lambda: ccubes.minimize(off=OFF, unlisted="on"),
    "cubes": lambda: ccubes.minimize(on=(row for row in ["1-0", "011"])),
    "minterms": lambda: ccubes.minimize(on={4, 6, 3}, inputs=3),
    "minterm array": lambda: ccubes.minimize(on=np.array([4, 6, 3], "int16"), inputs=np.int64(3)),
    "string array": lambda: ccubes.minimize(on=np.array(ON)),
    "matrices": lambda: ccubes.minimize(on=POINTS[:3].astype(bool), off=np.asfortranarray(POINTS[3:], float)),
    "dashes": lambda: ccubes.minimize(on=[[1, -1, 0], [0, 1, 1]]),
    "rows and outputs": lambda: ccubes.minimize(POINTS, VALUES),
    "truth vector": lambda: ccubes.minimize(outputs="00011010"),
    "dict of rows": lambda: ccubes.minimize(dict(zip(ON + OFF, VALUES, strict=True))),
    "dict of columns": lambda: ccubes.minimize({k: v.tolist() for k, v in COLUMNS.items()}, outcome="Y"),
    "records": lambda: ccubes.minimize(pd.DataFrame(COLUMNS).to_dict("records"), outcome="Y"),
    "structured array": lambda: ccubes.minimize(pd.DataFrame(COLUMNS).to_records(index=False), outcome="Y"),
    "pandas": lambda: ccubes.minimize(pd.DataFrame(COLUMNS), outcome="Y"),
    "pandas and a series": lambda: ccubes.minimize(pd.DataFrame(POINTS, columns=list("ABC")), pd.Series(VALUES)),
    "polars": lambda: ccubes.minimize(pl.DataFrame(COLUMNS), outcome="Y"),
    "expression": lambda: ccubes.minimize(expression="Y = A & !B & !C | A & B & !C | !A & B & C"),
    "sympy": lambda: ccubes.minimize(expression=A & ~C | B & C & (A ^ C)),
    "PLA text": lambda: ccubes.minimize(ccubes.read_pla(".i 3\n.o 1\n1-0 1\n011 1\n")),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cover(form):
    found = FORMS[form]()
    assert {frozenset(term.literals.items()) for term in found.terms} == {
        frozenset({"A": 1, "C": 0}.items()),
        frozenset({"A": 0, "B": 1, "C": 1}.items()),
    }
    assert (found.status, found.lower_bound, found.size, found.literals) == ("optimal", 2, 2, 5)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "float32", ">i4", "Int64", "boolean", "category", "str"])
def test_pandas_types(dtype):
    assert ccubes.minimize(pd.DataFrame(COLUMNS).astype(dtype), outcome="Y").formula() == "A*~C + ~A*B*C"


@pytest.mark.parametrize("dtype", [pl.Boolean, pl.UInt8, pl.Int16, pl.Float32, pl.String, pl.Decimal(3, 1)])
def test_polars_types(dtype):
    assert ccubes.minimize(pl.DataFrame(COLUMNS).cast(dtype), outcome="Y").formula() == "A*~C + ~A*B*C"


def test_labels_and_their_order_are_kept():
    sizes, order = ["low", "mid", "high", "high"], ["low", "mid", "high", "huge"]
    others = {"B": [0, 0, 0, 1], "Y": ["no", "yes", "yes", "yes"]}
    ordered = [pd.DataFrame({"M": pd.Categorical(sizes, order)} | others)]
    ordered += [pl.DataFrame({"M": pl.Series(sizes, dtype=pl.Enum(order))} | others)]
    for frame in ordered:
        found = ccubes.minimize(frame, outcome="Y=yes")
        assert (found.formula(), found.inputs["M"]) == ("M[mid] + M[high]", tuple(order))
    for frame in [{"M": sizes} | others, pl.DataFrame({"M": pl.Series(sizes, dtype=pl.Categorical)} | others)]:
        assert ccubes.minimize(frame, outcome="Y=yes", level_sets=True).terms[0].literals == {"M": ("high", "mid")}


def test_integer_codes_gain_no_level():
    assert ccubes.table(on=[[3, 0], [2, 1]], off=[[1, 0]]).inputs == {"A": (1, 2, 3), "B": (0, 1)}


@pytest.mark.parametrize(
    "column",
    [
        [1, None, 0, 1],
        np.ma.array([1, 0, 0, 1], mask=[0, 1, 0, 0]),
        ["x", float("nan"), "y", "x"],
        pd.Series([True, None, False, True], dtype="boolean"),
        pd.Series(["x", None, "y", "x"]),
        pd.Categorical(["x", None, "y", "x"]),
        pl.Series([True, None, False, True]),
        pl.Series(["x", None, "y", "x"]),
    ],
)
def test_a_missing_value_is_named_or_dropped(column):
    cases = {"id": ["p", "NA", "r", "s"], "A": column, "Y": [1, 1, 0, 1]}
    with pytest.raises(ccubes.DataError, match=r'case "NA" \(row 2\) has no value in column "A".*`drop_missing`'):
        ccubes.minimize(cases, outcome="Y", cases="id")
    found = ccubes.minimize(cases, outcome="Y", cases="id", drop_missing=True)
    assert found.formula() in ("A", "A[x]")
    assert len(found.inputs["A"]) == 2
    assert found.dropped == ('case "NA" (row 2)',)
    assert "Left out" in str(found)


def test_the_index_names_the_cases_and_unused_columns_do_not_matter():
    frame = pd.DataFrame({"A": [1, 1], "notes": [[1], None], "Y": [1, 0]}, index=["north", "south"])
    with pytest.raises(ccubes.ConflictError, match=r"north.*south"):
        ccubes.minimize(frame, outcome="Y", conditions=["A"])
    assert ccubes.minimize(frame, outcome="Y", conditions=["A"], conflict="off").formula() == "0"
    with pytest.raises(ccubes.DataError, match='no column "Z"; the columns are "A", "notes", "Y"'):
        ccubes.minimize(frame, outcome="Z", conditions=["A"])


def test_names_are_never_parsed():
    frame = pd.DataFrame([[1, 0, 0, 1], [1, 1, 0, 1], [0, 0, 0, 0], [1, 0, 1, 0]], columns=["GDP-pc", 7, "Éduc", "Y"])
    found = ccubes.minimize(frame, outcome="Y")
    assert found.formula() == "`GDP-pc`*~Éduc"
    assert ccubes.table(frame, outcome="Y").verify(found.formula()) is None
    with pytest.raises(ccubes.DataError, match="two columns"):
        ccubes.minimize(frame.set_axis(["A", "A", "B", "Y"], axis=1), outcome="Y")


def test_several_outputs():
    inputs, outputs = (
        pd.DataFrame({"p": [0, 1], "q": [1, 0]}),
        pd.DataFrame({"one": [1, 1], "f": [1, 0], "no": [0, -1]}),
    )
    found = ccubes.minimize(inputs, outputs)
    assert (found.size, found.outputs, found.formula("no")) == (2, ("one", "f", "no"), "0")
    assert found.predict(inputs).tolist() == [[True, True, False], [True, False, False]]
    assert ccubes.table(inputs, outputs) == ccubes.table(
        ["01", "10"], ["110", "10-"], names=["p", "q"], output_names=["one", "f", "no"]
    )
    with pytest.raises(ccubes.OptionError, match="one, f, no"):
        found.formula()


def test_files(tmp_path):
    path = ROOT / "examples/seven-segment.pla"
    assert ccubes.minimize(path) == ccubes.minimize(str(path)) == ccubes.minimize(ccubes.read_pla(path))
    (tmp_path / "cases.csv").write_text("\ufeffid;A;Y\r\n1;1;1\r\n2;0;0\r\n", encoding="utf-8", newline="")
    assert ccubes.minimize(tmp_path / "cases.csv", outcome="Y").formula() == "A"
    with pytest.raises(ccubes.OptionError, match="`outcome`"):
        ccubes.minimize(tmp_path / "cases.csv")
    with pytest.raises(FileNotFoundError) as raised:
        ccubes.read_pla(tmp_path / "absent.pla")
    assert raised.value.filename.endswith("absent.pla")
    with pytest.raises(ccubes.ParseError) as raised:
        ccubes.read_pla(".i 2\n.o 1\n1x 1\n")
    assert raised.value.line == 3


def test_dont_cares_are_not_covered_for_their_own_sake():
    assert texts(ccubes.minimize(on=[2], dont_care=[0, 3, 6, 7], inputs=3).terms) == ["B"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "give the function"),
        ({"on": 5}, TypeError, "list or an array"),
        ({"on": [1, 2]}, ccubes.OptionError, "`inputs` or `names`"),
        ({"on": [8], "inputs": 3}, ccubes.DataError, "minterm 8"),
        ({"on": [-1], "inputs": 3}, ccubes.DataError, "from 0"),
        ({"on": ["10", 3]}, ccubes.DataError, "all strings"),
        ({"on": ["10", "1"]}, ccubes.DataError, "ON row 2"),
        ({"on": [[1, 0], [1]]}, ccubes.DataError, "differ in length"),
        ({"on": [[1, 0.5]]}, ccubes.DataError, "row 1 has 0.5 in column 2"),
        ({"on": [[1, np.nan]]}, ccubes.DataError, "has nan"),
        ({"on": [[2**32 + 1, 0]]}, ccubes.DataError, "4294967297"),
        ({"on": ["10"], "names": ["a"]}, ccubes.DataError, "2 values for 1"),
        ({"outputs": [0, 1, 1]}, ccubes.DataError, "power of two"),
        ({"data": ["10"], "outputs": [2]}, ccubes.DataError, "an output is 2"),
        ({"data": {"A": [1, 0], "Y": [1]}, "outcome": "Y"}, ccubes.DataError, "has 1 values"),
        ({"on": ["1"], "outcome": "Y"}, TypeError, "'outcome' does not apply"),
        ({"on": ["1"], "efort": "fast"}, TypeError, "did you mean 'effort'"),
        ({"on": ["1"], "effort": "slow"}, ccubes.OptionError, "`effort`: unknown value `slow`, expected one of `fast`"),
        ({"on": ["1"], "separate": "no"}, ccubes.OptionError, "`separate`"),
        ({"on": ["1"], "threads": -1}, ccubes.OptionError, "`threads`.*whole number"),
        ({"on": ["1"], "time_limit": float("nan")}, ccubes.OptionError, "`time_limit`"),
        ({"on": ["1"], "progress": "yes"}, ccubes.OptionError, "`progress`"),
        ({"on": ["11"], "max_literals": 1}, ccubes.NoCoverError, "literal"),
        ({"on": ["1" * 20000]}, ccubes.LimitError, "too many"),
        ({"on": ["1"], "off": ["0"], "backend": "opencl", "device": 99}, ccubes.DeviceError, "OpenCL"),
    ],
)
def test_bad_input_gets_a_clear_error(arguments, error, message):
    with pytest.raises(error, match=message):
        ccubes.minimize(**arguments)


@pytest.mark.parametrize("library", [pd, pl])
def test_python_work_does_not_grow_with_the_cases(library):
    def calls(cases):
        bits = np.arange(cases) % 2
        frame = library.DataFrame({"A": bits, "B": bits == 0, "T": np.array(["x", "y"])[bits], "Y": bits})
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            ccubes.table(frame, outcome="Y")
            ccubes.table(np.column_stack([bits, bits]), bits)
        finally:
            sys.setprofile(None)
        return len(events)

    calls(10)
    assert calls(50_000) < calls(10) + 100


def test_frames_are_never_matched_by_position_against_their_labels():
    frame = pd.DataFrame({"p": [1, 0, 1, 0], "q": [1, 1, 0, 0], "Y": [1, 0, 0, 0]})
    inputs = frame[["p", "q"]]
    found = ccubes.minimize(on=inputs[:1], off=inputs[1:])
    assert (found.formula(), found.predict(frame.iloc[0]).tolist()) == ("p*q", [True])
    assert ccubes.minimize(inputs, [1, 0, -1, 0]).formula() == "p"
    assert ccubes.minimize(pd.DataFrame(frame.to_numpy()), outcome=2, conditions=[1, 0]).formula() == "`1`*`0`"
    with pytest.raises(ccubes.DataError, match="in that order"):
        ccubes.minimize(on=inputs[:1], off=frame[["q", "p"]][1:])
    with pytest.raises(ccubes.DataError, match="different indices"):
        ccubes.minimize(inputs, frame.Y[::-1])

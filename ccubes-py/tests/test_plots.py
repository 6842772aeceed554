"""The pictures show their data, and all of it lies on the page."""

import itertools

import ccubes
import matplotlib.pyplot as plt
import numpy as np
import pytest
from ccubes import qca
from conftest import ANCHORS, EXPECTATIONS


def drawn(ax):
    figure = ax.figure
    figure.draw_without_rendering()
    page, content = figure.bbox_inches.padded(0.02), figure.get_tightbbox()
    assert page.contains(*content.min)
    assert page.contains(*content.max)
    return ax


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_xy_plot(town_table):
    fit = town_table.fit("lanes")
    ax = drawn(fit.plot())
    shown = sorted(tuple(point) for line in ax.lines if line.get_label() in legend(ax) for point in line.get_xydata())
    points = fit.points.to_pandas()
    assert shown == sorted(zip(points.x, points.y, strict=True))
    named = {name for text in ax.texts for name in text.get_text().split(", ")}
    assert named == set(points.case[~points.kind.isin(["typical", "irrelevant"])])
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert not any(a.padded(-1).overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert not fit.plot(labels="none").texts


def test_configuration_chart(town_table):
    model = qca.intermediate(town_table, dir_exp=EXPECTATIONS).models[0]
    symbols = [line for line in drawn(model.plot()).lines if len(line.get_xdata()) == 1]
    marks = [mark for own in model.configuration().marks for mark in own.values()]
    assert [(line.get_ms() > 9, line.get_marker() == "o") for line in symbols] == [(m.core, m.present) for m in marks]
    assert legend(drawn(qca.conservative(town_table).models[0].plot())) == ["Present", "Absent"]


def test_prime_charts(town_table):
    chart = qca.parsimonious(town_table).prime_chart()
    ax = drawn(chart.plot())
    assert [[chart.rows[x] for x in line.get_xdata()] for line in ax.lines] == [p.covers for p in chart.primes]
    kept = [label.get_text() for label in chart.plot(limit=2).get_yticklabels()]
    assert kept == [prime.text for prime in chart.primes if prime.essential]
    assert len(drawn(ccubes.primes(on=range(1, 255), inputs=8).plot()).lines) == 40


def test_heat_maps(towns):
    axes = {"incl_cut": [0.8, 0.85, 0.9], "pri_cut": [0, 0.7]}
    sweep = qca.sweep(towns, axes, outcome="cycling", calibrate=ANCHORS)
    cells = drawn(sweep.plot(measure="cov")).collections[0].get_array()
    np.testing.assert_allclose(cells.reshape(2, 3).T.ravel(), sweep.to_pandas().covS)
    assert legend(drawn(sweep.plot()))[0] == "A: " + sweep.models.rows[0][0].replace(" + ", "\xa0+ ")
    assert drawn(sweep.plot(y="incl_cut", term="lanes*~hills")).get_xlabel() == "pri_cut"
    drawn(qca.sweep(towns, {"incl_cut": "0:1:0.01"}, outcome="cycling", calibrate=ANCHORS).plot())
    with pytest.raises(ccubes.OptionError, match="no axis 'n_cut'"):
        sweep.plot("n_cut")


def test_odd_names_constants_and_the_callers_axes():
    cases = {"$a_$": ["x", "y", "z", "z"], "_b": [0, 0, 0, 1], "Y": [0, 1, 1, 1], "never": [0, 0, 0, 0]}
    settings = dict(plt.rcParams)
    for outcome in ["Y", "never"]:
        solution = qca.parsimonious(qca.truth_table(cases, outcome=outcome, conditions=["$a_$", "_b"]))
        for item in [solution.models[0], solution.models[0].fit, solution.prime_chart()]:
            drawn(item.plot())
            _, ax = plt.subplots()
            assert item.plot(ax=ax) is ax
    assert dict(plt.rcParams) == settings

"""Qualitative Comparative Analysis, from raw cases to intermediate solutions. Options keep the names of R's QCA.

>>> from ccubes import qca
>>> cases = {"A": [0.9, 0.1], "B": [0.8, 0.7], "C": [0.2, 0.3], "Y": [0.9, 0.2]}
>>> table = qca.truth_table(cases, outcome="Y", incl_cut=0.8)
>>> qca.intermediate(table, dir_exp="A, B, C").models[0].formula
'A*B -> Y'
"""

from ._charts import ChartPrime, ConfigurationChart, Mark, PrimeChart
from ._data import calibrate
from ._fit import Fit, Necessity, Superset, TermFit, fit, necessity
from ._model import Model, Ranking
from ._solution import Intermediate, Models, Pair, Solution, conservative, intermediate, parsimonious
from ._sweep import Sweep, sweep
from ._truth_table import Row, RowSet, TruthTable, truth_table

__all__ = [
    "ChartPrime",
    "ConfigurationChart",
    "Fit",
    "Intermediate",
    "Mark",
    "Model",
    "Models",
    "Necessity",
    "Pair",
    "PrimeChart",
    "Ranking",
    "Row",
    "RowSet",
    "Solution",
    "Superset",
    "Sweep",
    "TermFit",
    "TruthTable",
    "calibrate",
    "conservative",
    "fit",
    "intermediate",
    "necessity",
    "parsimonious",
    "sweep",
    "truth_table",
]

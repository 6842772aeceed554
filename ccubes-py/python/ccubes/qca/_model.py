"""One model of a solution, and the best of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._display import Report, Result, Sheet, cut, report_of
from .._frames import to_frame
from .._lazy import Lazy
from .._native import Term
from .._sympy import to_sympy
from ._charts import ConfigurationChart
from ._fit import Figures, Fit
from ._truth_table import RowSet

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from ..options import Cases, Stop
    from ._solution import Solution


class Model(Figures, Result):
    """A model with its `terms` and its fit: `incl`, `pri` and `cov`.

    `index` is its position in its solution. `text` is its sum, and `formula` that sum as QCA prints it.
    """

    def __init__(self, solution: Solution, index: int, formula: str, terms: list[Term], fit: dict[str, Any]) -> None:
        super().__init__(fit, solution.table.cases)
        self._solution = solution
        self.index, self.formula, self.terms = index, formula, terms

    @property
    def assumptions(self) -> RowSet:
        """Its simplifying assumptions: the rows that it covers and that are not positive."""
        return RowSet(self._solution._handle.assumptions(self.index), f"Simplifying assumptions of M{self.index + 1}")

    @property
    def fit(self) -> Fit:
        """Its fit with each case's membership, which `plot` draws as an XY plot."""
        return self._solution.table.fit(self.text)

    def configuration(self, core: Model | None = None) -> ConfigurationChart:
        """Its chart of core and peripheral conditions.

        The parsimonious model `core` decides which are core. An intermediate model has one by default.
        """
        against = None if core is None else (core._solution._handle, core.index)
        return ConfigurationChart(self._solution._handle.configuration(self.index, against))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws its configuration chart."""
        return self.configuration().plot(ax=ax)

    def predict(self, cases: Cases) -> NDArray[np.float64]:
        """Each new case's membership in the model. Columns that the truth table calibrated are expected raw."""
        options = {"calibrate": self._solution.table._calibrations}
        return self._solution._handle.predict(self.index, to_frame(cases, {}), options)

    def to_sympy(self) -> Any:
        """As a SymPy expression."""
        return to_sympy(self.terms, self._solution.table.conditions)

    def _identity(self) -> object:
        return self.terms, self._solution.table

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._solution._handle.sheet(self.index, self.index + 1, True), limit)

    def _report(self, shown: int) -> Report:
        heading = report_of([f"M{self.index + 1}: {self.formula}", self._solution._handle.summary()])
        return {"blocks": heading["blocks"] + self.fit.sheet()._report(shown)["blocks"]}

    def __str__(self) -> str:
        return self.formula

    def __repr__(self) -> str:
        return f"Model({self.formula})"


class Ranking(Result, Lazy[Model]):
    """The best models, in order. They were chosen among the first `compared`, and `stopped` says why not among all."""

    def __init__(self, models: list[Model], details: dict[str, Any]) -> None:
        self._models, self._details = models, details
        self.compared: int = details["compared"]
        self.stopped: Stop | None = details["stopped"]

    def _count(self) -> int:
        return len(self._models)

    def _fetch(self, start: int, stop: int) -> list[Model]:
        return self._models[start:stop]

    def _identity(self) -> object:
        return self._models, self._details

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._details["sheet"], limit)

    def _report(self, shown: int) -> Report:
        report: Report = self._details["report"]
        return report

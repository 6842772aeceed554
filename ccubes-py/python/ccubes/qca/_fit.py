"""The fit of a formula, and necessary conditions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .. import _native
from .._display import Report, Result, Sheet, cut
from .._frames import to_frame
from ._data import for_core

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ..options import Cases, DataOptions, NecessityKeywords, Stop

Labels = Literal["deviant", "all", "none"]


@dataclass(frozen=True)
class TermFit:
    """A term's consistency, PRI, raw and unique coverage, and the cases that are more in it than out."""

    text: str
    incl: float | None
    pri: float | None
    cov: float | None
    unique_cov: float | None
    cases: list[str]


class Figures:
    """The parameters of fit of a sum of terms. One whose denominator is 0 is `None`."""

    def __init__(self, figures: dict[str, Any], names: Sequence[str]) -> None:
        self._figures, self._names = figures, names
        self.text: str = figures["text"]
        self.incl: float | None = figures["incl"]
        self.pri: float | None = figures["pri"]
        self.cov: float | None = figures["cov"]
        self.ron: float | None = figures["ron"]

    @property
    def cases(self) -> list[str]:
        """The cases with a membership above 0.5."""
        return self._named(self._figures)

    @property
    def term_fits(self) -> list[TermFit]:
        """The fit of each term."""
        return [TermFit(**term | {"cases": self._named(term)}) for term in self._figures["terms"]]

    def _named(self, figures: dict[str, Any]) -> list[str]:
        return [self._names[case] for case in figures["cases"]]


class Fit(Figures, Result):
    """A formula with its fit. For a claim of `necessity`, `incl` and `cov` are inclN and covN."""

    _handle: _native.Fit

    def __init__(self, handle: _native.Fit) -> None:
        self._handle = handle
        data = handle.data()
        super().__init__(data["fit"], data["cases"]["names"])
        self._scores: list[float] = data["scores"]
        self.necessity: bool = data["necessity"]
        if self.necessity:
            self.incl, self.pri, self.cov = self.cov, None, self.incl

    @property
    def scores(self) -> NDArray[np.float64]:
        """Each case's membership in the expression."""
        import numpy as np

        return np.array(self._scores)

    @property
    def points(self) -> Sheet:
        """Each case's place in the XY plot, and its kind, such as `typical` or `deviant_in_kind`."""
        points = self._handle.xy_plot()["points"]
        return Sheet(list(points[0]), [list(point.values()) for point in points])

    def plot(self, *, labels: Labels = "deviant", ax: Axes | None = None) -> Axes:
        """Draws the XY plot. `labels` says which cases are named."""
        from .._plot.xy import xy_plot

        return xy_plot(self._handle.xy_plot(), labels, ax)

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._handle.sheet(), limit)

    def _report(self, shown: int) -> Report:
        return self._handle.report()


@dataclass(frozen=True)
class Superset:
    """An expression measured as a necessary condition: its inclN, its relevance and its covN."""

    text: str
    incl: float | None
    ron: float | None
    cov: float | None


class Necessity(Result):
    """An analysis of necessity. Its main table has the `necessary` expressions."""

    _handle: _native.Necessity

    def __init__(self, handle: _native.Necessity) -> None:
        self._handle = handle

    @cached_property
    def _sheets(self) -> Any:
        return self._handle.sheets()

    @property
    def conditions(self) -> Sheet:
        """The figures of every level of every condition, necessary or not."""
        return Sheet(**self._sheets[0])

    @property
    def necessary(self) -> list[Superset]:
        """What passes all cuts: single conditions, conjunctions if asked for, and then minimal disjunctions."""
        return [Superset(*row) for row in self._sheets[1]["rows"]]

    @property
    def stopped(self) -> Stop | None:
        """What cut that list short."""
        return (self._handle.data()["stopped"] or (0, None))[1]

    @property
    def complete(self) -> bool:
        """Whether that list is whole."""
        return self.stopped is None

    def fit(self, formula: str) -> Fit:
        """The fit of a formula on these cases, such as `"A + B <- Y"`."""
        return Fit(self._handle.fit(formula))

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._sheets[1], limit)

    def _report(self, shown: int) -> Report:
        return self._handle.report(shown)


def fit(data: Cases, formula: str, **options: Unpack[DataOptions]) -> Fit:
    """The fit of any formula, such as `"A*~B + C -> Y"`, or `"A + B <- Y"` for necessity."""
    rest = for_core(options)
    return Fit(_native.Fit.measure(to_frame(data, {"cases": rest.pop("cases", None)}), formula, rest))


def necessity(data: Cases, **options: Unpack[NecessityKeywords]) -> Necessity:
    """Measures each condition as a necessary one, and finds the minimal disjunctions that pass the cuts.

    The cases are read as by `truth_table`. `incl_cut`, `cov_cut` and `ron_cut` are the least inclN, covN and relevance,
    `depth` is the most conditions in an expression, and `conjunctions` lists the necessary conjunctions too.
    """
    rest = for_core(options)
    return Necessity(_native.Necessity.find(to_frame(data, rest), rest))

"""Robustness: one analysis under every setting of a grid."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .. import _native
from .._display import Report, Result, Sheet, cut
from .._frames import to_frame
from ..errors import OptionError
from ._data import for_core

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

    from ..options import Cases, Stop, SweepKeywords
    from ._solution import Kind

Measure = Literal["incl", "pri", "cov", "size", "positive_rows"]


class Sweep(Result):
    """How often each term and each model survives. Its main table has a row for each setting."""

    _handle: _native.Sweep

    def __init__(self, handle: _native.Sweep) -> None:
        self._handle = handle

    @cached_property
    def _data(self) -> Any:
        return self._handle.data()

    @cached_property
    def _sheets(self) -> Any:
        return self._handle.sheets()

    @property
    def axes(self) -> dict[str, list[float]]:
        """The values of each parameter."""
        return {axis["parameter"]: axis["values"] for axis in self._data["axes"]}

    @property
    def analysed(self) -> int:
        """The number of settings that were not skipped."""
        return int(self._data["analysed"])

    @property
    def stopped(self) -> Stop | None:
        """What cut the run short."""
        stopped: Stop | None = self._data["stopped"]
        return stopped

    @property
    def terms(self) -> Sheet:
        """Each term, most frequent first, with the settings that have it and those in which it is in every model."""
        return Sheet(**self._sheets[1])

    @property
    def models(self) -> Sheet:
        """Each model, most frequent first, with the settings that have it and those in which it is the only one."""
        return Sheet(**self._sheets[2])

    def plot(
        self,
        x: str | None = None,
        y: str | None = None,
        *,
        measure: Measure | None = None,
        model: int | str | None = None,
        term: int | str | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draws a heat map over the axes `x` and `y`, by default the first two, averaged over the others.

        It shows a `measure` of the first model, or the share of settings that have a `model` or a `term`, given as
        text or by its position in `models` or `terms`. By default it shows which model is the most frequent.
        """
        from .._plot.heat_map import heat_map

        if [measure, model, term].count(None) < 2:
            raise OptionError("a heat map shows one of `measure`, `model` and `term`")
        names = list(self.axes)
        across = _position("axis", x or next(name for name in [*names, y] if name != y), names)
        others = [name for name in names if name != names[across]]
        down = _position("axis", y or others[0], names) if y or others else None
        models, terms = ([item["text"] for item in self._data[kind]] for kind in ("models", "terms"))
        wanted: object = measure or "positive_rows"
        if model is not None:
            wanted = {"model": _position("model", model, models)}
        if term is not None:
            wanted = {"term": _position("term", term, terms)}
        is_default = measure is None and model is None and term is None
        return heat_map(self._handle.heat_map(across, down, wanted), models if is_default else None, measure, ax)

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._sheets[0], limit)

    def _report(self, shown: int) -> Report:
        return self._handle.report(shown)


def sweep(
    data: Cases,
    axes: Mapping[str, Iterable[float] | str],
    *,
    kind: Kind | None = None,
    **options: Unpack[SweepKeywords],
) -> Sweep:
    """Repeats an analysis for every combination of the values on the `axes`.

    An axis is `incl_cut`, `pri_cut`, `n_cut`, or an anchor of a column in `calibrate`, such as `"GDP:crossover"`. Its
    values are numbers, or text such as `"0.7:0.9:0.05"` for a range with a step. The `kind` of solution is by default
    intermediate with `dir_exp`, and else parsimonious. The options are those of `truth_table` and of that solution.
    """
    if not isinstance(axes, Mapping):
        raise TypeError("`axes` is a dict from parameters to their values, such as {'incl_cut': [0.8, 0.9]}")
    grid = [
        {
            "parameter": name,
            "values": _native.Sweep.parse_axis(f"{name}={values}") if isinstance(values, str) else values,
        }
        for name, values in axes.items()
    ]
    rest = for_core(options)
    return Sweep(_native.Sweep.find(to_frame(data, rest), {"kind": kind, "axes": grid}, rest))


def _position(what: str, item: int | str | None, known: list[str]) -> int:
    if isinstance(item, int):
        return item
    if item not in known:
        raise OptionError(f"the sweep has no {what} {item!r}; it has {', '.join(map(repr, known[:12]))}")
    return known.index(item)

"""The configuration chart and the prime implicant chart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import _native
from .._display import Report, Result, Sheet, cut

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..options import Stop


class _Chart(Result):
    _handle: _native.ConfigurationChart | _native.PrimeChart

    def __init__(self, handle: _native.ConfigurationChart | _native.PrimeChart) -> None:
        self._handle = handle
        self._data = handle.data()

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._handle.sheet(), limit)

    def _report(self, shown: int) -> Report:
        return self._handle.report()


@dataclass(frozen=True)
class Mark:
    """A condition's part in a term: core or peripheral. `present` is `None` for a multi-value condition."""

    present: bool | None
    level: str
    core: bool


class ConfigurationChart(_Chart):
    """A model as a grid of conditions and terms, with its core and peripheral conditions."""

    @property
    def marks(self) -> list[dict[str, Mark]]:
        """For each term, the mark of each condition that it names."""
        names = self._data["conditions"]
        return [
            {name: Mark(**mark) for name, mark in zip(names, marks, strict=True) if mark}
            for marks in self._data["marks"]
        ]

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws the chart with the fit of its terms."""
        from .._plot.configuration import configuration_chart

        return configuration_chart(self._data, ax)


@dataclass(frozen=True)
class ChartPrime:
    """A prime implicant, the numbers of the positive rows that it `covers`, and its `share` of the models."""

    text: str
    covers: list[int]
    incl: float | None
    pri: float | None
    cov: float | None
    share: float
    essential: bool


class PrimeChart(_Chart):
    """Which prime implicant covers which positive row."""

    @property
    def rows(self) -> list[int]:
        """The numbers of the positive rows."""
        return list(map(int, self._data["rows"]))

    @property
    def primes(self) -> list[ChartPrime]:
        """The prime implicants, in order."""
        rows = self.rows
        return [
            ChartPrime(
                covers=[rows[row] for row in prime["covers"]],
                share=prime["share"],
                essential=prime["essential"],
                **{field: prime["fit"][field] for field in ("text", "incl", "pri", "cov")},
            )
            for prime in self._data["primes"]
        ]

    @property
    def stopped(self) -> Stop | None:
        """Why some prime implicants may be missing."""
        stopped: Stop | None = self._data["stopped"]
        return stopped

    @property
    def complete(self) -> bool:
        """Whether none is missing."""
        return self.stopped is None

    def plot(self, limit: int = 40, *, ax: Axes | None = None) -> Axes:
        """Draws the chart. Of more than `limit` prime implicants, it shows those that are in the most models."""
        from .._plot.primes import prime_chart

        primes = self._data["primes"]
        kept = sorted(sorted(range(len(primes)), key=lambda at: -primes[at]["share"])[:limit])
        notes = [f"{limit} of {len(primes):,} prime implicants"] * (len(primes) > limit)
        notes += ["The list is partial"] * (not self.complete)
        return prime_chart(
            terms=[primes[at]["fit"]["text"] for at in kept],
            rows=list(map(str, self.rows)),
            covers=[primes[at]["covers"] for at in kept],
            shares=[primes[at]["share"] for at in kept],
            row_title="Truth-table row",
            note=". ".join(notes),
            ax=ax,
        )

"""Set covering on a chart of the caller's own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._display import Report, Result, Sheet, report_of
from ._lazy import Lazy

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import CoverKind, Effort, Resources, Status, Stop


@dataclass(frozen=True)
class SetCover:
    """The positions of the chosen `columns`, their `cost`, and what is proven about it."""

    columns: list[int]
    cost: int
    lower_bound: int
    status: Status
    stopped: Stop | None


class SetCovers(Result, Lazy[list[int]]):
    """A lazy sequence of covers, each as the positions of its columns. `cost` is that of the cheapest."""

    _handle: _native.Covers

    def __init__(self, handle: _native.Covers) -> None:
        self._handle = handle
        facts = handle.facts()
        self.cost: int = facts["cost"]
        self.lower_bound: int = facts["lower_bound"]
        self.stopped: Stop | None = facts["stopped"]
        self.complete = self.stopped is None

    @property
    def shares(self) -> list[float]:
        """For each column, the share of the covers that have it."""
        return self._handle.shares()

    def _count(self) -> int:
        return self._handle.count()

    def _fetch(self, start: int, stop: int) -> list[list[int]]:
        length = min(stop, self.total) - start
        return self._handle.range(start, length) if length > 0 else []

    def _sheet(self, limit: int | None) -> Sheet:
        covers = enumerate(self[: self._extent(limit)])
        return Sheet(["cover", "column"], [[number, column] for number, cover in covers for column in cover])

    def _report(self, shown: int) -> Report:
        state = "complete" if self.complete else f"not complete ({self.stopped})"
        summary = f"Covers: {self.total}, {state}. Least cost: {self.cost}, lower bound: {self.lower_bound}."
        return report_of([*map(str, self[:shown]), *["..."] * (self.total > shown), summary])


def set_cover(
    rows: int,
    columns: Iterable[Iterable[int]],
    costs: Iterable[int] | None = None,
    *,
    effort: Effort = "default",
    **resources: Unpack[Resources],
) -> SetCover:
    """A cheapest choice of `columns` that covers the rows 0 to `rows - 1`. A column lists its rows and costs 1 or more.

    >>> set_cover(3, [[0, 1], [1, 2], [0, 1, 2]], costs=[1, 1, 3]).columns
    [0, 1]
    """
    rest: Any = resources
    return SetCover(**_native.set_cover((rows, columns, costs), effort, rest))


def set_covers(
    rows: int,
    columns: Iterable[Iterable[int]],
    costs: Iterable[int] | None = None,
    *,
    kind: CoverKind = "minimum",
    effort: Effort = "default",
    **resources: Unpack[Resources],
) -> SetCovers:
    """All `"minimum"` or all `"irredundant"` covers. The other arguments are those of `set_cover`."""
    rest: Any = resources
    return SetCovers(_native.Covers.find((rows, columns, costs), kind, effort, rest))

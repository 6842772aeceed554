"""All the minimum covers of a table, or all its irredundant ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._display import Report, Result, Sheet, report_of
from ._lazy import Lazy
from ._native import Term
from ._solution import Proven, Solution
from ._table import Source, build, dropped_note

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import CoverKind, MinimizeKeywords, Rows


class Models(Proven, Result, Lazy[Solution]):
    """A lazy sequence of covers, those with fewer terms first. They are counted exactly and built on demand."""

    _handle: _native.Models

    def __init__(self, handle: _native.Models, dropped: Sequence[str] = ()) -> None:
        self._handle = handle
        self.dropped = tuple(dropped)

    @property
    def complete(self) -> bool:
        """Whether the list holds all the models. If not, counts and shares speak of the list alone."""
        return self.stopped is None

    @property
    def common(self) -> list[Term]:
        """The terms that every model has."""
        return self._handle.common()

    @property
    def shares(self) -> dict[Term, float]:
        """For each term that some model has, the share of the models that do."""
        return dict(zip(*self._handle.shares(), strict=True))

    def _count(self) -> int:
        return self._handle.count()

    def _fetch(self, start: int, stop: int) -> list[Solution]:
        length = min(stop, self.total) - start
        return [Solution(model, self.dropped) for model in self._handle.range(start, length)] if length > 0 else []

    def _sheet(self, limit: int | None) -> Sheet:
        models = enumerate(self[: self._extent(limit)], 1)
        return Sheet(
            ["model", "formula", "terms", "literals"],
            [[f"M{number}", _formula(model), model.size, model.literals] for number, model in models],
        )

    def _report(self, shown: int) -> Report:
        lines = [f"M{number}: {_formula(model)}" for number, model in enumerate(self[:shown], 1)]
        more = [f"and {self.total - shown} more"] if self.total > shown else []
        return report_of([*lines, *more, self._facts["summary"], *dropped_note(self.dropped)])


def models(
    data: Source = None,
    outputs: Rows | None = None,
    *,
    kind: CoverKind = "minimum",
    **options: Unpack[MinimizeKeywords],
) -> Models:
    """All `"minimum"` or all `"irredundant"` covers. The other arguments are those of `minimize`.

    >>> models(on=[0, 1, 2, 5, 6, 7], inputs=3)
    M1: ~A*~B + A*C + B*~C
    M2: ~A*~C + A*B + ~B*C
    2 models of 3 terms: optimal; the list is complete
    """
    rest: Any = options
    function = build(data, outputs, rest)
    return Models(_native.Models.find(function._handle, kind, rest), function.dropped)


def _formula(model: Solution) -> str:
    return model.formula() if len(model.outputs) == 1 else "; ".join(model._equations())

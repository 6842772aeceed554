"""Truth tables, and sets of their rows."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .. import _native
from .._display import Cell, Report, Result, Sheet, cut
from .._frames import to_frame
from .._lazy import Lazy
from ..options import Level
from ._data import for_core
from ._fit import Fit

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..options import Cases, TruthTableKeywords


@dataclass(frozen=True)
class Row:
    """A row that has a case, or was excluded by its number. `out` is 1, 0, a Contradiction, or `?` for a remainder."""

    number: int
    levels: dict[str, Level]
    out: Literal["1", "0", "C", "?"]
    excluded: bool
    incl: float | None
    pri: float | None
    cases: list[str]


class RowSet(Result, Lazy[tuple[int, dict[str, Cell]]]):
    """A lazy sequence of truth-table rows, each as its number and its level of every condition."""

    _handle: _native.RowSet

    def __init__(self, handle: _native.RowSet, title: str) -> None:
        self._handle = handle
        self._title = title

    @cached_property
    def _total(self) -> int:
        return self._handle.count({})

    def _count(self) -> int:
        return self._total

    def _fetch(self, start: int, stop: int) -> list[tuple[int, dict[str, Cell]]]:
        sheet = self._handle.sheet(start, min(stop, sys.maxsize), {})
        names = sheet["columns"][1:]
        return [(int(number), dict(zip(names, levels, strict=True))) for number, *levels in sheet["rows"]]

    def _sheet(self, limit: int | None) -> Sheet:
        return Sheet(**self._handle.sheet(0, self._extent(limit), {}))

    def _report(self, shown: int) -> Report:
        return self._handle.report(self._title, shown, {})


class TruthTable(Result):
    """The observed rows, with their fit and their output. Remainders without a case are never listed."""

    _handle: _native.TruthTable

    def __init__(self, handle: _native.TruthTable, calibrations: object) -> None:
        self._handle = handle
        self._calibrations = calibrations

    @cached_property
    def _data(self) -> Any:
        return self._handle.data()

    @property
    def outcome(self) -> str:
        """The outcome as it stands in a formula."""
        return str(self._data["cases"]["outcome"])

    @property
    def conditions(self) -> dict[str, tuple[Level, ...]]:
        """The levels of each condition, by its name. A fuzzy condition has 0 and 1."""
        return self._handle.conditions()

    @cached_property
    def cases(self) -> list[str]:
        """The name of each case, or else its row in the data, counted from 1."""
        return self._handle.case_names()

    @property
    def scores(self) -> Sheet:
        """The calibrated data: each case's conditions and its membership in the outcome."""
        return Sheet(**self._handle.cases_sheet())

    @property
    def rows(self) -> list[Row]:
        """The listed rows, in order."""
        labels = {name: (*levels, "-") for name, levels in self.conditions.items()}
        return [
            Row(
                int(row["number"]),
                {name: labels[name][level] for name, level in zip(labels, row["levels"], strict=True)},
                cases=[self.cases[case] for case in row["cases"]],
                **{field: row[field] for field in ("out", "excluded", "incl", "pri")},
            )
            for row in self._data["rows"]
        ]

    @property
    def unplaced(self) -> dict[str, list[str]]:
        """The cases in no row, each with the conditions in which it scores exactly 0.5."""
        names = list(self.conditions)
        return {self.cases[case["case"]]: [names[at] for at in case["conditions"]] for case in self._data["unplaced"]}

    @property
    def dropped(self) -> tuple[str, ...]:
        """The cases that were left out for a missing value."""
        return tuple(self._data["cases"]["dropped"])

    @property
    def remainders(self) -> RowSet:
        """All remainders, with or without a case."""
        return RowSet(self._handle.remainders(), "Remainders")

    def fit(self, formula: str) -> Fit:
        """The fit of a formula on these cases."""
        return Fit(self._handle.fit(formula))

    def _sheet(self, limit: int | None) -> Sheet:
        return cut(self._handle.sheet(), limit)

    def _report(self, shown: int) -> Report:
        return self._handle.report()


def truth_table(data: Cases, **options: Unpack[TruthTableKeywords]) -> TruthTable:
    """The truth table of a frame, a dict of columns or a CSV file. A pandas index names the cases.

    - `outcome`: a column such as `"Y"`, its negation `"~Y"`, or levels of it as in `"Y[1,2]"`.
    - `conditions`: by default all other columns. `cases`: a column that names the cases.
    - `calibrate`: anchors for raw columns, such as `{"GDP": (20, 50, 80)}`. `categorical`: columns of categories.
    - `incl_cut`: the least consistency of a positive row; rows that reach only a second, lower cut are contradictions.
    - `pri_cut`: its least PRI. `n_cut`: rows with fewer cases are remainders.
    - `exclude`: make negative the rows with these numbers, and the remainders inside these expressions.
    - `drop_missing`: leave out, and list, the cases with a missing value.
    """
    rest = for_core(options)
    calibrations = rest.get("calibrate")
    return TruthTable(_native.TruthTable.build(to_frame(data, rest), rest), calibrations)

"""How results print, compare and become data frames. The core writes every style."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars

Cell: TypeAlias = int | float | str | None
#: The core's form of a printed result: headings, lines and sheets.
Report: TypeAlias = dict[str, list[dict[str, Any]]]

#: The most models, primes or rows of a long list that are printed unless told otherwise.
SHOWN = 20


def optional(module: str) -> Any:
    """Imports a package that ccubes does not depend on."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        raise ModuleNotFoundError(f"this needs {package}; install it with `pip install {package}`") from error


def report_of(lines: Iterable[str]) -> Report:
    """A report of some lines."""
    return {"blocks": [{"lines": list(lines)}]}


class Printable:
    """Something that prints in a terminal and in a notebook. `shown` limits the items of a long list."""

    def _report(self, shown: int) -> Report:
        raise NotImplementedError

    def to_text(self, shown: int = SHOWN) -> str:
        """As it is printed."""
        return _native.render(self._report(shown), "text").rstrip("\n")

    def to_markdown(self, shown: int = SHOWN) -> str:
        """As Markdown with pipe tables."""
        return _native.render(self._report(shown), "markdown")

    def to_latex(self, shown: int = SHOWN) -> str:
        """As LaTeX that needs no package."""
        return _native.render(self._report(shown), "latex")

    def to_html(self, shown: int = SHOWN) -> str:
        """As an HTML fragment."""
        return _native.render(self._report(shown), "html")

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


@dataclass(frozen=True, repr=False)
class Sheet(Printable):
    """A plain table, with `None` in an empty cell."""

    columns: list[str]
    rows: list[list[Cell]]

    def _report(self, shown: int) -> Report:
        rows = [[str(cell) if isinstance(cell, int) and cell < 0 else cell for cell in row] for row in self.rows]
        return {"blocks": [{"sheet": {"columns": self.columns, "rows": rows}}]}

    def to_dict(self) -> dict[str, list[Cell]]:
        """Each column by its name."""
        return {name: [row[column] for row in self.rows] for column, name in enumerate(self.columns)}

    def to_pandas(self) -> pandas.DataFrame:
        """As a pandas frame."""
        frame: pandas.DataFrame = optional("pandas").DataFrame(self.to_dict())
        return frame

    def to_polars(self) -> polars.DataFrame:
        """As a polars frame."""
        frame: polars.DataFrame = optional("polars").DataFrame(self.to_dict(), strict=False)
        return frame


class Result(Printable):
    """What all results share: they print, compare by value, pickle, and have a main table."""

    _handle: Any

    def _sheet(self, limit: int | None) -> Sheet:
        raise NotImplementedError

    def sheet(self, limit: int | None = None) -> Sheet:
        """Its main table, of the first `limit` items if that is given."""
        return self._sheet(limit)

    def to_pandas(self, limit: int | None = None) -> pandas.DataFrame:
        """Its main table as a pandas frame."""
        return self._sheet(limit).to_pandas()

    def to_polars(self, limit: int | None = None) -> polars.DataFrame:
        """Its main table as a polars frame."""
        return self._sheet(limit).to_polars()

    def _identity(self) -> object:
        return self._handle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result) or type(other) is not type(self):
            return NotImplemented
        return self._identity() == other._identity()


def cut(sheet: dict[str, Any], limit: int | None) -> Sheet:
    """The first rows of one of the core's sheets."""
    return Sheet(sheet["columns"], sheet["rows"][:limit])


def term_sheet(terms: Sequence[_native.Term], inputs: Iterable[str], **more: Sequence[Cell]) -> Sheet:
    """A row for each term, with `more` columns and then its level of each input that some term names."""
    literals = [term.literals for term in terms]
    used = set().union(*literals)
    named = [name for name in inputs if name in used]

    def own(heading: str) -> str:
        return own(heading + "_") if heading in used else heading

    def cell(level: Cell | tuple[Cell, ...]) -> Cell:
        return ",".join(map(str, level)) if isinstance(level, tuple) else level

    rows = [
        [str(term), *others, *(cell(levels.get(name)) for name in named)]
        for term, levels, *others in zip(terms, literals, *more.values(), strict=True)
    ]
    return Sheet([*map(own, ["term", *more]), *named], rows)

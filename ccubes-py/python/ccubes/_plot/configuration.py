"""The configuration chart: filled circles for presence, crossed ones for absence, and large ones for the core."""

from __future__ import annotations

from typing import Any

from . import INK, PALE, PLAIN, canvas, figure, inches, legend_below

# isort: split
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.path import Path

ROW_INCHES = 0.27
COLUMN_INCHES = 0.75
_CORNER = 0.5**0.5
CROSSED = Path.make_compound_path(
    Path.unit_circle(), *(Path([(-_CORNER, y), (_CORNER, -y)]) for y in (-_CORNER, _CORNER))
)


def configuration_chart(chart: dict[str, Any], ax: Axes | None) -> Axes:
    conditions, marks, fit = chart["conditions"], chart["marks"], chart["fit"]
    by_term = {"Consistency": "incl", "PRI": "pri", "Raw coverage": "cov", "Unique coverage": "unique_cov"}
    overall = {"Solution consistency": "incl", "Solution PRI": "pri", "Solution coverage": "cov"}
    headings = ["", *conditions, *by_term, *overall]
    margin, body = inches(headings) + 0.1, max(2.0, COLUMN_INCHES * len(marks))
    ax = canvas(ax, margin + body + 0.2, ROW_INCHES * (len(headings) + 1) + 0.6)
    ax.set(xlim=(0, margin + body), ylim=(len(headings) - 0.45, -1.55))
    ax.set_axis_off()

    def write(x: float, row: float, text: str, align: str = "center", **style: Any) -> None:
        ax.text(x, row, text, ha=align, va="center_baseline", **PLAIN | style)

    middle = margin + body / 2
    write(middle, -1, f"Configurations for {chart['outcome']}", weight="bold")
    for row, heading in enumerate(headings):
        write(0.03, row, heading, "left")
    for term, (own, term_fit) in enumerate(zip(marks, fit["terms"], strict=True)):
        x = margin + body * (term + 0.5) / len(marks)
        write(x, 0, str(term + 1))
        for row, mark in enumerate(own, 1):
            if mark and mark["present"] is None:
                write(x, row, mark["level"], **({"weight": "bold"} if mark["core"] else {"style": "italic"}))
            elif mark:
                ax.plot(x, row, **_symbol(mark["present"], mark["core"] or not chart["parsimonious"]))
        for row, field in enumerate(by_term.values(), len(conditions) + 1):
            write(x, row, figure(term_fit[field]))
    for row, field in enumerate(overall.values(), len(headings) - len(overall)):
        write(middle, row, figure(fit[field]))
    for row in range(1, len(conditions)):
        ax.axhline(row + 0.5, color=PALE, linewidth=0.4)
    last = len(headings) - 1
    for row, weight in [(-2, 1.0), (0, 0.5), (len(conditions), 0.5), (last - len(overall), 0.5), (last, 1.0)]:
        ax.axhline(row + 0.5, color=INK, linewidth=weight)
    legend_below(ax, _legend(chart), 2, 4)
    return ax


def _symbol(present: bool, large: bool) -> dict[str, Any]:
    shape = {"marker": "o", "mfc": INK} if present else {"marker": CROSSED, "mfc": "white"}
    return shape | {"ms": 12 if large else 6.5, "mec": INK, "mew": 0.9 if large else 0.7, "linestyle": ""}


def _legend(chart: dict[str, Any]) -> list[Line2D]:
    """Core and peripheral are told apart only where a parsimonious model decides which is which."""
    kinds = {"Core, ": True, "Peripheral, ": False} if chart["parsimonious"] else {"": True}
    used = [mark for own in chart["marks"] for mark in own if mark]
    handles = []
    for kind, large in kinds.items():
        if any(mark["present"] is not None for mark in used):
            states = {"present": True, "absent": False}.items()
            handles += [Line2D([], [], label=(kind + name).capitalize(), **_symbol(on, large)) for name, on in states]
        if kind and any(mark["present"] is None for mark in used):
            handles.append(Line2D([], [], linestyle="", label=f"{kind}level in {'bold' if large else 'italics'}"))
    return handles

"""The prime implicant chart: a line for each prime, with a dot under each row that it covers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import GREY, INK, PALE, PLAIN, TEXT, canvas, inches, legend_below

# isort: split
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

#: By a prime's share of the models: its name and the style of its dots.
STYLES: list[tuple[str, dict[str, Any]]] = [
    ("In every model", {"marker": "o", "mfc": INK, "mec": INK, "ms": 7}),
    ("In some models", {"marker": "o", "mfc": "white", "mec": INK, "ms": 7}),
    ("In no model", {"marker": "o", "mfc": GREY, "mec": GREY, "ms": 3.5}),
]
CELL_INCHES = 0.25
#: With more rows than this, their labels are thinned out and the dots shrink.
MOST_LABELS = 48


def prime_chart(
    terms: list[str],
    rows: list[str],
    covers: Sequence[Sequence[int]],
    shares: Sequence[float] | None,
    row_title: str,
    note: str | None,
    ax: Axes | None,
) -> Axes:
    is_upright = inches(rows) > CELL_INCHES
    width = inches(terms) + max(2.6, CELL_INCHES * min(len(rows), MOST_LABELS)) + (0.9 if shares else 0.3)
    height = CELL_INCHES * max(len(terms), 2) + 0.6 + is_upright * inches(rows) + 0.3 * bool(shares) + 0.2 * bool(note)
    ax = canvas(ax, width, height)
    step, used = -(-len(rows) // MOST_LABELS) or 1, set()
    for line, covered in enumerate(covers):
        kind = 0 if not shares or shares[line] == 1 else 1 if shares[line] > 0 else 2
        used.add(kind)
        style = STYLES[kind][1] | {"ms": STYLES[kind][1]["ms"] / step**0.5}
        ax.plot(covered, [line] * len(covered), linestyle="", mew=0.9, **style)
    ax.set(xlim=(-0.6, max(len(rows), 1) - 0.4), ylim=(max(len(terms), 1) - 0.4, -0.6), axisbelow=True)
    ax.set_xticks(range(0, len(rows), step), rows[::step], rotation=90 * is_upright, **PLAIN)
    ax.set_yticks(range(len(terms)), terms, **PLAIN)
    ax.xaxis.set_label_position("top")
    ax.xaxis.tick_top()
    ax.set_xlabel(row_title, **PLAIN)
    ax.tick_params(length=0)
    ax.grid(color=PALE, linewidth=0.6)
    ax.spines[["left", "right"]].set_visible(False)
    if note:
        ax.set_title(note, loc="left", style="italic", **PLAIN)
    if shares:
        side = ax.secondary_yaxis("right")
        side.set_ticks(range(len(terms)), [_percent(share) for share in shares], fontsize=TEXT)
        side.set_ylabel("Share of models" if len(terms) > 3 else "Share", **PLAIN)
        side.tick_params(length=0)
        side.spines["right"].set_visible(False)
        handles = [Line2D([], [], linestyle="", label=STYLES[kind][0], **STYLES[kind][1]) for kind in sorted(used)]
        legend_below(ax, handles, 3, 4)
    return ax


def _percent(share: float) -> str:
    """Only none and all are written as 0% and 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"

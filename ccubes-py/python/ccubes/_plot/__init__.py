"""Pictures, drawn with matplotlib. Each reads in greyscale, and none changes matplotlib's settings."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from .._display import optional

if TYPE_CHECKING:
    from matplotlib.axes import Axes

optional("matplotlib")

INK = "#1a1a1a"
GREY = "#8c8c8c"
PALE = "#dddddd"
#: Points, for all text but the names of cases.
TEXT = 9
#: Text is the user's data, in which a dollar sign starts no formula.
PLAIN: dict[str, Any] = {"fontsize": TEXT, "parse_math": False}


def canvas(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's axes, or those of a new figure of this size in inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()
    ax.tick_params(labelsize=TEXT, length=3, width=0.6)
    for spine in ax.spines.values():
        spine.set_linewidth(0.6)
    return ax


def inches(texts: list[str]) -> float:
    """About the width of the longest line."""
    return 0.0085 * TEXT * max((len(line) for text in texts for line in text.split("\n")), default=0)


def wrap(formula: str, width: int) -> str:
    """Breaks a long formula between its terms, and cuts it after four lines."""
    unbroken = " + ".join(term.replace(" ", "\xa0") for term in formula.split(" + ")).replace(" + ", "\xa0+ ")
    return textwrap.fill(unbroken, width, break_long_words=False, break_on_hyphens=False, max_lines=4, placeholder=" …")


def figure(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else f"{value:.3f}"


def legend_below(ax: Axes, handles: list[Any], columns: int, points: float) -> None:
    """A legend whose top is that many points below the axes."""
    from matplotlib.transforms import offset_copy

    anchor = offset_copy(ax.transAxes, ax.get_figure(), y=-points, units="points")  # type: ignore[arg-type]
    legend = ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=anchor,
        ncols=columns,
        frameon=False,
        fontsize=TEXT - 1,
        handletextpad=0.4,
        columnspacing=1.2,
        labelspacing=0.8,
        borderaxespad=0,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)

"""A sweep's heat map: a figure, or the most frequent model, over two axes."""

from __future__ import annotations

from collections import Counter
from typing import Any

from . import INK, PALE, PLAIN, TEXT, canvas, inches, legend_below, wrap

# isort: split
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.patches import Patch

#: For the most frequent models. They differ in lightness too, and each cell also carries its model's letter.
COLOURS = ["#1f4e79", "#f2c14e", "#8fc1e3", "#c2410c", "#a8d5a2", "#6b4c9a", "#f4b6c2", "#4d4d4d"]
MOST_TICKS = 12
MOST_WRITTEN_COLUMNS = 24


def heat_map(grid: dict[str, Any], models: list[str] | None, measure: str | None, ax: Axes | None) -> Axes:
    """Shows the most frequent of the `models` if they are given, and else the grid's cells."""
    rows, columns = len(grid["cells"]), len(grid["x"]["values"])
    width, height = min(max(4.8, 0.45 * columns + 1.8), 7.2), min(0.3 * rows + 1.1, 6.0)
    if models is None:
        ax = canvas(ax, width, max(height, 2.0))
        colours, texts = _draw_figures(ax, grid, measure)
    else:
        counts = Counter(model for row in grid["models"] for model in row if model is not None)
        named = [model for model, _ in counts.most_common(len(COLOURS))]
        labels = [f"{chr(ord('A') + at)}: {wrap(models[model], 72)}" for at, model in enumerate(named)]
        lines = sum(label.count("\n") + 1 for label in labels)
        ax = canvas(ax, max(width, 0.85 * inches(labels) + 1.2), height + 0.19 * lines + 0.2)
        colours, texts = _draw_models(ax, grid["models"], named, labels)
    if rows <= MOST_WRITTEN_COLUMNS and columns * max(map(len, texts.flat)) <= 2.5 * MOST_WRITTEN_COLUMNS:
        for (row, column), text in np.ndenumerate(texts):
            is_dark = np.dot(to_rgb(colours[row, column]), (0.3, 0.59, 0.11)) < 0.5 and colours[row, column, 3] > 0
            ax.text(column, row, text, ha="center", va="center", fontsize=TEXT - 2, color="white" if is_dark else INK)
    for axis, swept in [(ax.xaxis, grid["x"]), (ax.yaxis, grid["y"])]:
        values = swept["values"] if swept else []
        step = -(-len(values) // MOST_TICKS) or 1
        axis.set_ticks(range(0, len(values), step), [f"{value:g}" for value in values[::step]])
        axis.set_label_text(swept["parameter"] if swept else "", **PLAIN)
    return ax


def _mesh(ax: Axes, cells: Any, **style: Any) -> Any:
    rows, columns = cells.shape
    edges: dict[str, Any] = {"edgecolors": "white", "linewidth": 0.5} if max(rows, columns) <= 40 else {}
    return ax.pcolormesh(np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5, cells, **edges, **style)


def _draw_figures(ax: Axes, grid: dict[str, Any], measure: str | None) -> tuple[Any, Any]:
    """Returns each cell's colour and text."""
    cells = np.ma.masked_invalid(np.array(grid["cells"], dtype=float))
    mesh = _mesh(ax, cells, cmap="Blues", **({} if measure else {"vmin": 0, "vmax": 1}))
    bar = ax.figure.colorbar(mesh, ax=ax, fraction=0.05, pad=0.03)
    bar.ax.tick_params(labelsize=TEXT - 1, length=2, width=0.6)
    bar.ax.spines["outline"].set_linewidth(0.6)
    ax.set_title(wrap(grid["title"], 60), loc="left", **PLAIN)
    form = ".3g" if measure in ("size", "positive_rows") else ".2f" if measure else ".0%"
    texts = [["" if cell is None else format(cell, form) for cell in row] for row in grid["cells"]]
    return mesh.to_rgba(cells), np.array(texts)


def _draw_models(ax: Axes, models: list[list[int | None]], named: list[int], labels: list[str]) -> tuple[Any, Any]:
    """Returns each cell's colour and text."""
    count = len(named)
    cells = np.array([[count + 1 if m is None else [*named, m].index(m) for m in row] for row in models])
    colours = [*COLOURS[:count], PALE, "white"]
    mesh = _mesh(ax, cells, cmap=ListedColormap(colours), vmin=-0.5, vmax=count + 1.5)
    entries = enumerate(zip(colours, [*labels, "Another model", "A constant, or no model"], strict=True))
    handles = [Patch(fc=colour, ec=INK, lw=0.4, label=label) for at, (colour, label) in entries if at in cells]
    ax.set_title("Most frequent model", loc="left", **PLAIN)
    legend_below(ax, handles, 1, 34)
    return mesh.to_rgba(cells), np.array([*(label[0] for label in labels), "", ""])[cells]

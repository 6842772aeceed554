"""The XY plot: membership in an expression against membership in the outcome."""

from __future__ import annotations

from typing import Any

from ..errors import OptionError
from . import GREY, INK, PALE, PLAIN, canvas, figure, legend_below, wrap

# isort: split
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

NAME_POINTS = 7
MARKER_POINTS = 6
#: Each kind of case: its name, its marker, its face and its edge.
KINDS = {
    "typical": ("Typical", "o", INK, INK),
    "deviant_in_degree": ("Deviant in degree", "o", "white", INK),
    "deviant_in_kind": ("Deviant in kind", "X", "#c2410c", "#c2410c"),
    "uncovered": ("Uncovered", "^", "#6ba3d6", "#1f4e79"),
    "irrelevant": ("Irrelevant", "s", PALE, GREY),
}
LABELLED = {"deviant": {"deviant_in_degree", "deviant_in_kind", "uncovered"}, "all": set(KINDS), "none": set()}
#: Where a name may stand: a direction, at a distance in points.
PLACES = [
    (dx, dy, distance)
    for distance in (4.5, 12, 20, 30)
    for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
]


def xy_plot(plot: dict[str, Any], labels: str, ax: Axes | None) -> Axes:
    if labels not in LABELLED:
        raise OptionError(f"`labels` is one of {', '.join(LABELLED)}, not {labels!r}")
    x_label = wrap(plot["x_label"], 62)
    ax = canvas(ax, 4.6, 5.1 + 0.15 * x_label.count("\n"))
    ax.axline((0, 0), (1, 1), color=GREY, linewidth=0.8, zorder=1)
    for line in (ax.axhline, ax.axvline):
        line(0.5, color=GREY, linewidth=0.5, linestyle=(0, (4, 4)), zorder=1)
    handles = []
    for kind, (name, marker, face, edge) in KINDS.items():
        if points := [(point["x"], point["y"]) for point in plot["points"] if point["kind"] == kind]:
            style: dict[str, Any] = {"ms": MARKER_POINTS - (marker == "s"), "mfc": face, "mec": edge, "mew": 0.7}
            handles += ax.plot(*zip(*points, strict=True), marker, label=name, **style)
    ticks = [0, 0.25, 0.5, 0.75, 1]
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_yticks(ticks, map(str, ticks))
    ax.set_xlabel(x_label, **PLAIN)
    ax.set_ylabel(plot["y_label"], **PLAIN)
    ax.set_title("Necessity" if plot["necessity"] else "Sufficiency", loc="left", weight="bold", **PLAIN)
    ax.set_title("   ".join(f"{name} {figure(value)}" for name, value in plot["figures"]), loc="right", **PLAIN)
    legend_below(ax, handles, 3, 34 + 11 * x_label.count("\n"))
    _name_cases(ax, plot["points"], LABELLED[labels])
    return ax


def _name_cases(ax: Axes, points: list[dict[str, Any]], kinds: set[str]) -> None:
    """Puts each name at the nearest place that is free. Cases at one point share a label."""
    names: dict[tuple[float, float], list[str]] = {}
    for point in points:
        if point["kind"] in kinds:
            names.setdefault((round(point["x"], 3), round(point["y"], 3)), []).append(point["case"])
    if not names:
        return
    sheet: Any = ax.figure
    sheet.figure.draw_without_rendering()
    pixels, frame = sheet.dpi / 72, ax.get_window_extent()
    centres = ax.transData.transform([(point["x"], point["y"]) for point in points])
    taken = [Bbox([centre, centre]).padded(pixels * MARKER_POINTS / 2) for centre in centres]
    for place, cases in names.items():
        text = ", ".join(cases) if len(cases) <= 2 else f"{cases[0]} and {len(cases) - 1} more"
        style: dict[str, Any] = PLAIN | {"fontsize": NAME_POINTS, "textcoords": "offset points", "in_layout": False}
        probe = ax.annotate(text, place, (0, 0), ha="center", va="center", **style)
        box = probe.get_window_extent()
        probe.remove()
        options: list[tuple[bool, int, int, tuple[float, float], float]] = []
        for dx, dy, distance in PLACES:
            reach = pixels * distance / (dx * dx + dy * dy) ** 0.5
            shift = (dx * (reach + box.width / 2), dy * (reach + box.height / 2))
            moved = box.translated(*shift)
            is_inside = frame.contains(*moved.min) and frame.contains(*moved.max)
            options.append((not is_inside, moved.count_overlaps(taken), len(options), shift, distance))
        *_, shift, distance = min(options)
        taken.append(box.translated(*shift).padded(pixels))
        leader = {"arrowstyle": "-", "lw": 0.4, "color": GREY, "shrinkA": 0, "shrinkB": 3} if distance > 5 else None
        offset = (shift[0] / pixels, shift[1] / pixels)
        halo = {"pad": 0.3, "facecolor": "white", "edgecolor": "none", "alpha": 0.7}
        ax.annotate(text, place, offset, ha="center", va="center", arrowprops=leader, bbox=halo, zorder=1.5, **style)

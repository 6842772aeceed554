"""Shows where a long run stands: as a bar in a terminal or a notebook, or to the caller's own function."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

PATIENCE_SECONDS = 0.5
REDRAW_SECONDS = 0.1
BAR_WIDTH = 20


@dataclass(frozen=True)
class Progress:
    """Where a run stands. `fraction` is of the current search; `best` and `lower_bound` are of the first objective."""

    phase: str
    fraction: float | None
    best: int | None
    lower_bound: int | None
    elapsed: float


class Display:
    """The progress of one run. The native module makes it, updates it about 20 times a second, and closes it."""

    def __init__(self, wish: bool | Callable[[Progress], object] | None) -> None:
        self._function = wish if callable(wish) else None
        self._due = PATIENCE_SECONDS
        self._bar: _NotebookBar | _TerminalBar | None = None
        if wish is None or wish is True:
            if _in_notebook():
                self._bar = _NotebookBar()
            elif sys.stderr is not None and (wish or sys.stderr.isatty()):
                self._bar = _TerminalBar()

    def update(self, fields: dict[str, Any], line: str) -> None:
        progress = Progress(**fields)
        if self._function:
            self._function(progress)
        elif self._bar and progress.elapsed >= self._due:
            self._due = progress.elapsed + REDRAW_SECONDS
            self._bar.draw(progress, line)

    def close(self) -> None:
        if self._bar:
            self._bar.erase()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _TerminalBar:
    def __init__(self) -> None:
        self._width = 0

    def draw(self, progress: Progress, line: str) -> None:
        import shutil

        if progress.fraction is None:  # With no measure of the work, a block wanders to and fro.
            bar = " " * abs(int(progress.elapsed * 10) % (2 * BAR_WIDTH - 6) - BAR_WIDTH + 3) + "###"
        else:
            bar = "#" * round(progress.fraction * BAR_WIDTH)
        self._write(f"[{bar:{BAR_WIDTH}}] {line}"[: shutil.get_terminal_size().columns - 1])

    def erase(self) -> None:
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def draw(self, progress: Progress, line: str) -> None:
        value = "" if progress.fraction is None else f' value="{progress.fraction:.3f}"'
        content = {"text/html": f"<progress{value}></progress> {line}", "text/plain": line}
        if self._handle is None:
            self._handle = sys.modules["IPython.display"].display(content, raw=True, display_id=True)
        else:
            self._handle.update(content, raw=True)

    def erase(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/html": "", "text/plain": ""}, raw=True)

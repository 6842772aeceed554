"""Times QCA analyses within the process, from cases to all models with their fit, beside R's QCA."""

from __future__ import annotations

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

from harness import ROOT, SHARED, build, figure, print_header, print_row, read_csv, run_once

LIMIT_SECONDS = 60
EXAMPLE = ROOT / "examples" / "cycling.csv"
ANCHORS = {
    "lanes": "10,25,40",
    "density": "1500,3000,4500",
    "hills": "1,4,7",
    "students": "4,12,20",
    "transit": "8,20,32",
    "parking": "0.5,2,3.5",
    "cycling": "4,12,20",
}


def time_ccubes(timer: Path, job: dict[str, Any]) -> dict[str, Any]:
    """The timer's answer on one thread: the median seconds, and what was found."""
    timing = run_once([timer, json.dumps({**job, "resources": {"threads": 1}})], LIMIT_SECONDS)
    if timing is None:
        raise SystemExit(f"the analysis of {job['file']} failed")
    answer: dict[str, Any] = json.loads(timing.stdout)
    return answer


def time_qca(file: Path, options: str, *anchors: str) -> float | None:
    """The seconds of minimize() on a ready truth table, unless QCA fails or is not installed."""
    program = shutil.which("Rscript")
    timing = program and run_once([program, ROOT / "bench" / "qca.R", file, options, *anchors], LIMIT_SECONDS)
    return float(timing.stdout.split()[-1]) if timing else None


def baseline_job(file: Path, options: str) -> dict[str, Any]:
    """A row of baseline.csv in the timer's terms."""
    given = dict(pair.split("=") for pair in options.split())
    return {
        "file": str(file),
        "data": {"outcome": given["outcome"]},
        "cuts": {"incl_cut": float(given.get("incl.cut", 1))},
        "options": {"first_min": "first.min" in given},
        "kind": "parsimonious" if "include" in given else "conservative",
    }


def analyses(timer: Path, chosen: list[int], live: bool) -> None:
    """A line for each of the chosen rows of baseline.csv, or for all."""
    folder = SHARED / "qca" / "bench"
    baseline = read_csv(folder / "baseline.csv")
    title = f"Analyses, with QCA {'timed alongside' if live else 'as recorded'}"
    print_header(title, ["Table", "Solution", "Terms", "Models", "ccubes, ms", "QCA, s", "Ratio"])
    for row in [baseline[number - 1] for number in chosen] or baseline:
        file = folder / row["file"]
        job = baseline_job(file, row["options"])
        ours, theirs = time_ccubes(timer, job), None
        if row["status"] == "ok":
            theirs = time_qca(file, row["options"]) if live else float(row["minimize_s"])
        kind = "one model" if job["options"]["first_min"] else job["kind"]
        size = f"{ours['size']}{'' if ours['status'] == 'optimal' else ', not proven'}"
        count = f"{int(ours['count']):,}{'' if ours['complete'] else ', partial'}"
        count += "" if ours["built"] == ours["count"] else f" ({ours['built']:,} built)"
        figures = [ours["seconds"] * 1e3, theirs, theirs and theirs / ours["seconds"]]
        print_row([file.stem, kind, size, count, *map(figure, figures)])


def steps(first: float, step: float) -> list[float]:
    """Ten values for an axis."""
    return [first + step * index for index in range(10)]


def sweeps(timer: Path) -> None:
    """A line for each of several grids of 1,000 settings on the example."""
    calibrations = [(name, {"thresholds": json.loads(f"[{text}]")}) for name, text in ANCHORS.items()]
    cuts = {"incl_cut": steps(0.75, 0.02), "pri_cut": steps(0.3, 0.06)}
    anchors = {"lanes:2": steps(16, 2), "hills:2": steps(2.2, 0.4), "density:2": steps(2100, 200)}
    grids = {"two cuts, one anchor": {**cuts, "lanes:2": anchors["lanes:2"]}, "three anchors": anchors}
    theirs = time_qca(EXAMPLE, "outcome=cycling incl.cut=0.85 include=?", *ANCHORS.values())
    print_header("Sweeps", ["Grid", "Solution", "Settings", "Distinct models", "ccubes, ms", "5 calls of QCA, ms"])
    for name, grid in grids.items():
        axes = [{"parameter": parameter, "values": values} for parameter, values in grid.items()]
        for kind in ("conservative", "parsimonious", "intermediate"):
            job = {
                "file": str(EXAMPLE),
                "data": {"outcome": "cycling", "calibrate": calibrations},
                "cuts": {"incl_cut": 0.85},
                "options": {"dir_exp": "1,1,0,1,1,1" if kind == "intermediate" else None},
                "sweep": {"kind": kind, "axes": axes},
            }
            ours = time_ccubes(timer, job)
            figures = [ours["seconds"] * 1e3, theirs and theirs * 5e3]
            print_row([name, kind, f"{ours['settings']:,}", ours["count"], *map(figure, figures)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="only these rows of baseline.csv, from 1, and no sweep")
    parser.add_argument("--live", action="store_true", help="time QCA here instead of reading its recorded times")
    arguments = parser.parse_args()
    timer = build("time_qca")
    analyses(timer, arguments.rows, arguments.live)
    if not arguments.rows:
        sweeps(timer)


if __name__ == "__main__":
    main()

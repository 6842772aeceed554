"""Times ccubes against R's QCA, from a table of cases to all models with their fit.

Build the timer first: cargo build --release --example time_qca
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("CCUBES_SHARED", ROOT.parent / "shared"))
TIMER = ROOT / "target" / "release" / "examples" / "time_qca"
QCA_TIMEOUT_SECONDS = 60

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


def time_ccubes(job: dict[str, Any], threads: int | None) -> dict[str, Any]:
    """The timer's answer: the median seconds, and what was found."""
    argument = json.dumps({**job, "resources": {"threads": threads}})
    output = subprocess.run([TIMER, argument], check=True, stdout=subprocess.PIPE).stdout
    answer: dict[str, Any] = json.loads(output)
    return answer


def time_qca(file: Path, options: str, *anchors: str) -> tuple[float, float] | None:
    """The seconds of truthTable() and of minimize(), unless QCA fails or is missing."""
    command = ["Rscript", str(ROOT / "bench" / "qca.R"), str(file), options, *anchors]
    try:
        done = subprocess.run(command, check=True, capture_output=True, timeout=QCA_TIMEOUT_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return None
    table, solution = map(float, done.stdout.split()[-2:])
    return table, solution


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


def compare(rows: slice, live: bool, threads: int | None) -> None:
    """Prints a line for each chosen row of baseline.csv."""
    folder = SHARED / "qca" / "bench"
    with (folder / "baseline.csv").open(newline="") as stream:
        baseline = list(csv.DictReader(stream))
    print("| Table | Solution | Terms | Models | ccubes, ms | QCA, s | Ratio |")
    print("| :-- | :-- | --: | --: | --: | --: | --: |")
    for row in baseline[rows]:
        file = folder / row["file"]
        job = baseline_job(file, row["options"])
        ours = time_ccubes(job, threads)
        theirs = None
        if row["status"] == "ok":
            recorded = float(row["truthTable_s"]), float(row["minimize_s"])
            theirs = time_qca(file, row["options"]) if live else recorded
        notes = "" if ours["complete"] else ", partial"
        notes += "" if ours["built"] == ours["count"] else f" ({ours['built']:,} built)"
        cells = [
            file.stem,
            "one model" if job["options"]["first_min"] else job["kind"],
            f"{ours['size']}{'' if ours['status'] == 'optimal' else ', not proven'}",
            f"{int(ours['count']):,}{notes}",
            f"{ours['seconds'] * 1000:.2f}",
            f"{sum(theirs):.2f}" if theirs else "no answer",
            f"{sum(theirs) / ours['seconds']:,.0f}" if theirs else "",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def steps(first: float, step: float) -> list[float]:
    """Ten values for an axis."""
    return [first + step * index for index in range(10)]


def sweeps(threads: int | None) -> None:
    """Prints a line for each of several grids of 1,000 settings on the example."""
    calibrations = [(name, {"thresholds": json.loads(f"[{text}]")}) for name, text in ANCHORS.items()]
    cuts = {"incl_cut": steps(0.75, 0.02), "pri_cut": steps(0.3, 0.06)}
    anchors = {"lanes:2": steps(16, 2), "hills:2": steps(2.2, 0.4), "density:2": steps(2100, 200)}
    grids = {"two cuts, one anchor": {**cuts, "lanes:2": anchors["lanes:2"]}, "three anchors": anchors}
    print("| Grid | Solution | Settings | Distinct models | ccubes, ms |")
    print("| :-- | :-- | --: | --: | --: |")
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
            ours = time_ccubes(job, threads)
            print(f"| {name} | {kind} | {ours['settings']:,} | {ours['count']} | {ours['seconds'] * 1000:.1f} |")
    theirs = time_qca(EXAMPLE, "outcome=cycling incl.cut=0.85 include=?", *ANCHORS.values())
    if theirs:
        print(f"\nFive calls of QCA's minimize() on a ready truth table: {5000 * theirs[1]:.0f} ms.")


def main() -> None:
    """Runs the benchmark that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["baseline", "sweep"])
    parser.add_argument("--rows", nargs=2, type=int, default=[0, None], metavar=("FROM", "TO"))
    parser.add_argument("--live", action="store_true", help="time QCA here instead of reading its recorded times")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if arguments.benchmark == "sweep":
        sweeps(arguments.threads)
    else:
        compare(slice(*arguments.rows), arguments.live, arguments.threads)


if __name__ == "__main__":
    main()

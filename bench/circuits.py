"""Minimizes the MCNC circuits beside Espresso (ESPRESSO), and has an independent program check every cover."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import SHARED, build, figure, peer, print_header, print_row, read_csv, run_once

FOLDER = SHARED / "pla" / "mcnc"
LIMIT_SECONDS = 10
OURS = {
    "fast": ["--effort", "fast", "--threads", "2"],
    "default": ["--threads", "2"],
    "exact": ["--effort", "exact", "--threads", "2", "--time-limit", str(LIMIT_SECONDS)],
    "exact-1": ["--effort", "exact", "--threads", "1", "--time-limit", str(LIMIT_SECONDS)],
}
ESPRESSO = {"espresso": [], "espresso-exact": ["-Dexact"]}


@dataclass
class Result:
    cubes: int
    proven: bool
    seconds: float
    megabytes: float


def check(row: dict[str, str], cover: str, summary: str) -> None:
    """Stops unless the cover is valid and neither it nor its bound contradicts what is known."""
    with tempfile.NamedTemporaryFile("w", suffix=".pla") as file:
        print(cover, file=file, flush=True)
        checker: list[str | Path] = [
            sys.executable,
            SHARED / "tools" / "check_cover.py",
            FOLDER / f"{row['name']}.pla",
            file.name,
        ]
        cubes = int(subprocess.run(checker, check=True, stdout=subprocess.PIPE).stdout)
    bound = re.search(r"lower bound of (\d+)", summary)
    if cubes < int(row["lower"] or 0) or (int(bound[1]) if bound else cubes) > int(row["upper"]):
        raise SystemExit(f"{row['name']}: {summary} contradicts {row['lower']} to {row['upper']}")


def run(mode: str, program: str | Path, row: dict[str, str], checked: bool) -> Result | None:
    file = FOLDER / f"{row['name']}.pla"
    if mode in ESPRESSO:
        timing = run_once([program, *ESPRESSO[mode], file], LIMIT_SECONDS)
    else:
        timing = run_once([program, "minimize", file, *OURS[mode]], 6 * LIMIT_SECONDS)
    if timing is None:
        return None
    if checked and mode in OURS:
        check(row, timing.stdout, timing.stderr)
    cubes = len(re.findall(r"^[01-]+ +[01]+$", timing.stdout, re.MULTILINE))
    return Result(cubes, "optimal" in timing.stderr or mode == "espresso-exact", timing.seconds, timing.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="*", help=f"some of {', '.join([*ESPRESSO, *OURS])}")
    parser.add_argument("--unchecked", action="store_true", help="leave out the slow independent check")
    arguments = parser.parse_args()
    espresso, ours, rows = peer("ESPRESSO", "Espresso"), build(), read_csv(FOLDER / "known.csv")
    # The exact modes are compared on the files that Espresso's is known to finish.
    finished = [row for row in rows if row["exact_cubes"].isdigit()]
    columns = ["Mode", "Files", "Cubes", "Proven", "At the known minimum", "Above Espresso", "Seconds", "MB"]
    print_header("Circuits", columns)
    open_cases = []
    for mode in arguments.modes or [*ESPRESSO, *OURS]:
        program = espresso if mode in ESPRESSO else ours
        chosen = finished if mode in ("exact-1", "espresso-exact") else rows
        attempts = [(row, run(mode, program, row, not arguments.unchecked)) for row in chosen] if program else []
        done = [(row, result) for row, result in attempts if result]
        counts = [
            f"{len(done)} of {len(chosen)}",
            f"{sum(result.cubes for _, result in done):,}",
            sum(result.proven for _, result in done),
            sum(str(result.cubes) == row["minimum"] for row, result in done),
            sum(row["heur_cubes"].isdigit() and result.cubes > int(row["heur_cubes"]) for row, result in done),
        ]
        seconds, megabytes = sum(r.seconds for _, r in done), max((r.megabytes for _, r in done), default=None)
        print_row([mode, *counts, figure(seconds), figure(megabytes)])
        if mode == "exact":
            open_cases = [f"{row['name']} ({result.cubes})" for row, result in done if not result.proven]
    if open_cases:
        print(f"\nNot proven by exact: {', '.join(open_cases)}.")


if __name__ == "__main__":
    main()

"""Times the installed R package, through its own functions and through cc_qca_minimize(), beside R's QCA."""

from __future__ import annotations

import argparse
from statistics import geometric_mean
from typing import Any

from harness import ROOT, SHARED, figure, print_header, print_row, read_csv, run_once
from qca import LIMIT_SECONDS, baseline_job, time_qca

FOLDER = SHARED / "qca" / "bench"
ROUTES = {"own": "Our own functions", "hook": "cc_qca_minimize()"}


def time_route(route: str, job: dict[str, Any]) -> tuple[int, float] | None:
    """The number of models and the median seconds."""
    settings = [job["data"]["outcome"], job["cuts"]["incl_cut"], job["kind"], job["options"]["first_min"]]
    timing = run_once(["Rscript", ROOT / "bench" / "r.R", route, job["file"], *map(str, settings)], LIMIT_SECONDS)
    if timing is None:
        return None
    models, seconds = timing.stdout.split()
    return int(models), float(seconds)


def is_slow(row: dict[str, str]) -> bool:
    """Whether QCA takes a second or more, or times out on a planted table."""
    if row["status"] == "ok":
        return float(row["minimize_s"]) >= 1
    return row["file"].startswith("planted") and "timeout" in row["status"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="these rows of baseline.csv, from 1, not the slow ones")
    parser.add_argument("--live", action="store_true", help="time QCA here instead of reading its recorded times")
    arguments = parser.parse_args()
    baseline = read_csv(FOLDER / "baseline.csv")
    columns = ["Table", "Solution", "Models", "QCA, s", "Own, ms", "Ratio", "cc_qca_minimize, ms", "Ratio"]
    print_header(f"R, with QCA {'timed alongside' if arguments.live else 'as recorded'}", columns)
    ratios: dict[str, list[float]] = {route: [] for route in ROUTES}
    for row in [baseline[number - 1] for number in arguments.rows] or filter(is_slow, baseline):
        file, theirs = FOLDER / row["file"], None
        job = baseline_job(file, row["options"])
        if row["status"] == "ok":
            theirs = time_qca(file, row["options"]) if arguments.live else float(row["minimize_s"])
        answers = {route: time_route(route, job) for route in ROUTES}
        counts = {answer[0] for answer in answers.values() if answer}
        if len(counts) != 1:
            raise SystemExit(f"{file}: the numbers of models are {counts or 'unknown; is the package installed?'}")
        figures: list[float | None] = []
        for route, answer in answers.items():
            ratio = theirs / answer[1] if theirs and answer else None
            figures += [answer[1] * 1e3 if answer else None, ratio]
            ratios[route] += [ratio] if ratio else []
        kind = "one model" if job["options"]["first_min"] else job["kind"]
        print_row([file.stem, kind, f"{counts.pop():,}", *map(figure, [theirs, *figures])])
    for route, found in ratios.items():
        if found:
            spread = f"{figure(min(found))} to {figure(max(found))} times as fast on {len(found)} rows"
            print(f"\n{ROUTES[route]}: {spread}, {figure(geometric_mean(found))} in the geometric mean.")


if __name__ == "__main__":
    main()

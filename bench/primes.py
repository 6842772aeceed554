"""Counts primes on one and two threads, within the process, beside the C CCubes (CCUBES_C)."""

from __future__ import annotations

import re
from pathlib import Path

from harness import SHARED, build, figure, peer, print_header, print_row, read_csv, run_once

PEER_LIMIT_SECONDS = 60
# Jobs of over a second, for the gain from a second thread.
LONG_JOBS = [("synthetic/random-100x200.pla", "5"), ("synthetic/random-50x1000.pla", "7")]


def count(timer: Path, file: Path, threads: int, limit: str) -> tuple[int, float, float]:
    """The number of primes, the seconds and the peak megabytes."""
    timing = run_once([timer, file, str(threads), *filter(None, [limit])], 600)
    if timing is None:
        raise SystemExit(f"counting {file} failed")
    primes, seconds = timing.stdout.split()
    return int(primes), float(seconds), timing.megabytes


def peer_seconds(program: str, file: Path, primes: int) -> float | None:
    """The time that the C CCubes reports for its own enumeration."""
    timing = run_once([program, "-c", "-t1", file, "out.pla"], PEER_LIMIT_SECONDS)
    found = timing and re.search(r"_ENUMERATION .*primes=(\d+) .*seconds=([\d.]+)", timing.stdout + timing.stderr)
    return float(found[2]) if found and int(found[1]) == primes else None


def main() -> None:
    timer, program = build("time_primes"), peer("CCUBES_C", "The C CCubes")
    rows = read_csv(SHARED / "tables" / "primes.csv")
    rows += [{"file": file, "max_literals": limit, "primes": "", "ccubes_c_s": ""} for file, limit in LONG_JOBS]
    columns = ["Table", "Literals", "Primes", "1 thread, ms", "2 threads, ms", "Gain", "MB", "C CCubes, ms", "Ratio"]
    print_header("Counting primes", columns)
    for row in rows:
        file, limit = SHARED / "tables" / row["file"], row["max_literals"]
        (primes, one, _), (again, two, megabytes) = (count(timer, file, threads, limit) for threads in (1, 2))
        if primes != again or primes != int(row["primes"] or primes):
            raise SystemExit(f"{file}: counted {primes} and {again}, not {row['primes']}")
        theirs = peer_seconds(program, file, primes) if program and row["ccubes_c_s"] else None
        figures = [one * 1e3, two * 1e3, one / two, megabytes, theirs and theirs * 1e3, theirs and theirs / one]
        print_row([file.stem, limit or "any", f"{primes:,}", *map(figure, figures)])


if __name__ == "__main__":
    main()

"""Times whole runs on the first OpenCL device beside all CPU cores, and checks the known counts on both."""

from __future__ import annotations

from pathlib import Path

from harness import SHARED, Timing, build, figure, print_header, print_row, read_csv, run_once

LIMIT_SECONDS = 120
LONG_JOBS = [
    ("random-100x400", ["--max-literals", "6"]),
    ("random-50x1000", ["--max-literals", "7"]),
    ("random-50x1000", ["--max-literals", "8"]),
    ("random-100x1000", ["--max-literals", "6"]),
    ("random-100x1000", ["--min-weight", "22"]),
    ("planted-60x8000", ["--max-literals", "7"]),
]


def count(program: Path, file: Path, options: list[str], backend: str) -> Timing | None:
    return run_once([program, "primes", file, "--count", "--backend", backend, *options], LIMIT_SECONDS)


def main() -> None:
    program, tables = build(), SHARED / "tables"
    known = [
        (tables / row["file"], ["--max-literals", row["max_literals"]] if row["max_literals"] else [], row["primes"])
        for row in read_csv(tables / "primes.csv")
    ]
    jobs = known + [(tables / "synthetic" / f"{name}.pla", options, "") for name, options in LONG_JOBS]
    print_header(
        "A device beside the CPU", ["Table", "Query", "Primes", "CPU, s", "Device, first, s", "Again, s", "Ratio"]
    )
    for file, options, expected in jobs:
        cpu, first, again = (count(program, file, options, backend) for backend in ("cpu", "opencl", "opencl"))
        counts = {timing.stdout.strip() for timing in (cpu, first, again) if timing} | ({expected} - {""})
        if len(counts) != 1 or again is None:
            raise SystemExit(f"{file.stem}: the device failed, or the counts differ: {counts}")
        seconds = [timing.seconds if timing else None for timing in (cpu, first, again)]
        ratio = cpu.seconds / again.seconds if cpu else None
        print_row([file.stem, " ".join(options), f"{int(counts.pop()):,}", *map(figure, [*seconds, ratio])])


if __name__ == "__main__":
    main()
